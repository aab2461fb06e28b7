"""Each fast path gives what the terms do: for long batches, arrays, and single rows."""

import random
from concurrent.futures import ThreadPoolExecutor
from math import fsum, inf, nan

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pynb
from pynb import (
    BernoulliNB,
    CategoricalNB,
    ComplementNB,
    GaussianNB,
    MixedNB,
    MultinomialNB,
    PynbError,
    TextNB,
)
from pynb.probability import log_sum_exp
from tests.support import close_to, sweep

pytestmark = pytest.mark.filterwarnings("error")


def number(rng, label):
    return rng.gauss(label, 1 + label / 3)


def name(rng, label):
    return rng.choice([None, f"c{rng.randrange(3 + label)}", f"c{label}"])


def message(rng, label):
    return " ".join(f"w{int(60 ** rng.random()) + label}" for _ in range(rng.randrange(9)))


def count(rng, label):
    return rng.randrange(2 + label % 3)


def cells(*makers):
    return lambda rng, label: [make(rng, label) for make in makers]


def bag(rng, label):
    return dict.fromkeys(message(rng, label).split(), 1 + label % 2)


WORK = {
    "numbers": (GaussianNB, {}, cells(*[number] * 5)),
    "offsets": (
        GaussianNB,
        {},
        cells(
            number,
            lambda *a: 3000 + number(*a),
            lambda *a: 7,
            lambda rng, k: k * 1e3 + rng.random(),
        ),
    ),
    "smoothed": (GaussianNB, {"var_smoothing": 0.1}, cells(number, lambda rng, k: k)),
    "categories": (CategoricalNB, {}, cells(name, name, count)),
    "spare categories": (CategoricalNB, {"min_categories": 40, "alpha": 1e-20}, cells(name, count)),
    "numbers and names": (
        MixedNB,
        {"kinds": {2: "ignore"}},
        cells(number, name, count, lambda rng, k: k),
    ),
    "many words": (TextNB, {"ngram_range": (1, 2)}, message),
    "mixed": (MixedNB, {"kinds": {2: "text", 3: "bernoulli"}}, cells(number, name, message, count)),
    **{
        kind: (TextNB, {"kind": kind, "alpha": 0.3}, message)
        for kind in ("multinomial", "bernoulli", "complement")
    },
    **{
        f"{make.__name__} {form}": (make, {}, rows)
        for make in (MultinomialNB, BernoulliNB, ComplementNB)
        for form, rows in {"lists": cells(*[count] * 7), "dicts": bag}.items()
    },
}


def problem(work, seed, classes):
    make, params, row = WORK[work]
    rng, y = random.Random(seed), [k % classes for k in range(90)]
    return make(**params), [row(rng, k) for k in y], y, [row(rng, k) for k in y]


def from_terms(model, row):
    why = model.explain(row)
    joint = [
        fsum([why.log_prior[c]] + [term[c] for term in why.terms.values()]) for c in model.classes_
    ]
    return why.label, joint, [2.718281828459045 ** (score - log_sum_exp(joint)) for score in joint]


def assert_agrees(model, query, rows):
    labels, joint, posteriors = zip(*[from_terms(model, row) for row in rows])
    assert model.predict(query) == list(labels)
    assert model.predict_proba(query) == close_to(posteriors)
    assert model.predict_joint_log_proba(query) == [
        pytest.approx(row, rel=1e-10, abs=1e-9) for row in joint
    ]


@pytest.mark.parametrize("classes", sweep([1, 2, 3, 13], quick=[3]))
@pytest.mark.parametrize("work", WORK)
def test_a_long_batch(work, classes):
    model, X, y, query = problem(work, classes, classes)
    assert_agrees(model.fit(X, y), query, query)


@pytest.mark.parametrize("work", WORK)
@settings(max_examples=5)
@given(seed=st.integers(0, 10**6), classes=st.integers(1, 6), size=st.integers(24, 90))
def test_any_batch_gets_the_plain_sum_of_each_of_its_rows(work, seed, classes, size):
    model, X, y, query = problem(work, seed, classes)
    model, query = model.fit(X, y), query[:size]
    alone = [model.predict_joint_log_proba([row])[0] for row in query]
    assert model.predict_joint_log_proba(query) == [
        pytest.approx(row, rel=1e-10, abs=1e-9) for row in alone
    ]
    assert model.predict(query) == [model.predict([row])[0] for row in query]


@pytest.mark.parametrize("classes", [1, 2, 5])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    "work", ["numbers", "offsets", "MultinomialNB lists", "BernoulliNB lists", "ComplementNB lists"]
)
def test_an_array(work, order, classes):
    np = pytest.importorskip("numpy")
    model, X, y, query = problem(work, 5, classes)
    X, y, query = X * 2, y * 2, query * 2
    array, asked = np.array(X, order=order), np.array(query, order=order)
    expected = model.fit(X, y).predict_proba(query)
    assert model.fit(array, np.array(y)).predict_proba(query) == close_to(expected)
    assert_agrees(model, asked, query)
    assert (array.tolist(), asked.tolist()) == (X, query)
    assert model.fit(array, list(map(str, y))).predict(asked, 0) == model.predict(query, 0)


def test_an_array_with_gaps_ties_and_bad_cells():
    np = pytest.importorskip("numpy")
    model, X, y, query = problem("numbers", 1, 3)
    query[3], query[4][0], query[5][1], X[0][0] = [nan] * 5, nan, 1e40, nan
    assert model.fit(np.array(X), y).theta_ == close_to(GaussianNB().fit(X, y).theta_)
    assert model.predict_proba(np.array(query)) == close_to(model.predict_proba(query))
    assert model.predict(np.array(query), 0)[3:5] == [None, model.predict(query)[4]]
    query[70][2] = inf
    for work in (model.predict, lambda X: model.partial_fit(X, y)):
        with pytest.raises(PynbError, match="row 70, column 2: inf"):
            work(np.array(query))


@pytest.mark.parametrize("asks", sweep([False, True], quick=[True]))
@pytest.mark.parametrize("work", WORK)
def test_a_stream(work, asks):
    model, X, y, query = problem(work, 9, 3)
    for done, (row, label, asked) in enumerate(zip(X, y, query), 1):
        model.partial_fit([row], [label])
        if asks and done % 9 == 0 and done > 3:
            expected = (
                type(model)(**model.get_params()).fit(X[:done], y[:done]).predict_proba([asked])
            )
            assert model.predict_proba([asked]) == close_to(expected)
        elif asks and done > 3:
            model.predict([row])
    streamed = pynb.loads(pynb.dumps(model))
    assert streamed.class_count_ == [30] * 3
    assert streamed.predict_proba(query) == close_to(model.fit(X, y).predict_proba(query))


COUNT = st.sampled_from([0, 1, 1, 2, 2, 0.5, -1, "x"])
SPARSE = st.dictionaries(st.sampled_from("abcd"), COUNT, max_size=4)
MESSAGE = st.text("abc ", max_size=8)
COUNTED = [{"a": 1, "b": 2}, {"b": 1, "c": 0}]
ONE_ROW = {
    "multinomial": (MultinomialNB, COUNTED, SPARSE),
    "bernoulli": (BernoulliNB, COUNTED, SPARSE),
    "settled": (
        ComplementNB,
        [{"a": 1, "b": 2}] * 2,
        SPARSE | st.lists(COUNT, min_size=2, max_size=2),
    ),
    "text": (TextNB, ["a b", "c"], MESSAGE),
    "text, once": (lambda: TextNB(kind="bernoulli", min_count=2), ["a b a", "c b"], MESSAGE),
    "a text column": (
        lambda: MixedNB(kinds={0: "text"}),
        [["a b", "p", None], ["c", "q", None]],
        st.tuples(
            MESSAGE | st.sampled_from([None, nan, 5]),
            st.sampled_from("pqr"),
            st.sampled_from([None, "u"]),
        ),
    ),
}


@pytest.mark.parametrize("work", ONE_ROW)
@given(data=st.data(), pruned=st.booleans())
def test_one_row_is_learned_or_refused_as_the_long_way_would(work, data, pruned):
    make, X, any_row = ONE_ROW[work]

    def outcome(model, rows, label):
        try:
            return pynb.dumps(model.partial_fit(rows, [label])), model.predict_proba(X)
        except PynbError as error:
            return pynb.dumps(model), str(error)

    quick, long = (make().fit(X, [0, 1]).pruned(2 if pruned else 9) for _ in range(2))
    for row, label in data.draw(
        st.lists(st.tuples(any_row, st.integers(0, 2)), min_size=3, max_size=6)
    ):
        assert outcome(quick, [row], label) == outcome(long, iter([row]), label)


def test_a_refilled_row_is_learned_as_it_was_and_read_alike_by_all_threads():
    model, row = GaussianNB().fit([{"x": 0.0}], ["a"]), {}
    for row["x"] in range(1, 9001):
        model.partial_fit([row], ["a"])
    with ThreadPoolExecutor(8) as pool:
        assert (
            list(pool.map(lambda _: (model.class_count_, model.theta_), range(32)))
            == [([9001], [[4500]])] * 32
        )


@given(st.sampled_from([inf, "1", 1e200, [], 10**400]))
def test_a_bad_cell_undoes_the_rest_of_its_row(cell):
    model = GaussianNB().fit([[0, 0]], ["a"])
    with pytest.raises(PynbError, match="row 0, column 1"):
        model.partial_fit([[1, cell]], ["a"])
    assert (model.class_count_, model.theta_) == ([1], [[0, 0]])


@pytest.mark.parametrize("classes", [1, 2, 5])
@pytest.mark.parametrize("apart", [0.2, 1, 30, 1e6])
def test_a_calibrated_batch_with_few_or_many_cells_clipped(apart, classes):
    rng, y = random.Random(0), [k % classes for k in range(150)]

    def row(k):
        far = rng.choice([0] * 20 + [9, -1e4])
        gappy = rng.choice([None, nan] + [number(rng, k)] * 10)
        return [
            rng.gauss(apart * k, 1),
            1e7 + rng.gauss(k, 1),
            rng.random() + far,
            gappy,
            message(rng, k),
        ]

    model = pynb.CalibratedNB(kinds={4: "text"}).fit([row(k) for k in y], y)
    query = [row(k) for k in y[:60]]
    query[0][0] = 1e200
    assert_agrees(model, query, query)
    assert_agrees(model, query[1:], query[1:])
