"""`forget` leaves the model that the other rows would have made, or refuses and changes nothing."""

import copy
import random
import re
from fractions import Fraction
from functools import partial
from statistics import pvariance

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import pynb
from pynb import BernoulliNB, CategoricalNB, GaussianNB, MixedNB, MultinomialNB, PynbError, TextNB
from tests.models.test_properties import CELLS, COUNT, MESSAGE, NAME, NUMBER
from tests.support import close_to, sweep


def lists(cells):
    return st.tuples(*cells).map(list)


def dicts(**cells):
    return st.fixed_dictionaries({}, optional=cells)


MODELS = {
    name: (getattr(pynb, name), lists(cells) if cells else MESSAGE) for name, cells in CELLS.items()
}
MODELS |= {
    "Gaussian dicts": (GaussianNB, dicts(u=NUMBER | st.none(), v=st.sampled_from([1 / 3, 0, 7]))),
    "multinomial dicts": (MultinomialNB, dicts(u=COUNT, v=COUNT, w=COUNT)),
    "Bernoulli dicts": (BernoulliNB, dicts(u=COUNT, v=COUNT, w=COUNT)),
    "categorical dicts": (CategoricalNB, dicts(u=NAME | st.none(), v=COUNT)),
    "mixed dicts": (MixedNB, dicts(u=NUMBER | st.none(), v=NAME)),
    "mixed kinds": (
        partial(MixedNB, kinds={0: "text", 1: "bernoulli", 2: "ignore"}),
        lists([MESSAGE, COUNT, COUNT]),
    ),
    "calibrated kinds": (
        partial(pynb.CalibratedNB, kinds={0: "text", 1: "bernoulli", 2: "ignore"}),
        lists([MESSAGE, COUNT, COUNT]),
    ),
    "calibrated dicts": (pynb.CalibratedNB, dicts(u=NUMBER | st.none(), v=NAME)),
    "calibrated messages": (pynb.CalibratedNB, MESSAGE),
    "Bernoulli text": (partial(TextNB, kind="bernoulli", min_count=2), MESSAGE),
    "complement text": (partial(TextNB, kind="complement", ngram_range=(1, 2)), MESSAGE),
    "characters": (partial(TextNB, analyzer="char"), MESSAGE),
}


def facts(model):
    kinds = getattr(model, "kinds_", {})
    names = getattr(model, "feature_names_in_", range(model.n_features_in_))
    categories = dict(zip(names, getattr(model, "categories_", [])))
    return model.classes_, sorted(names), kinds, categories


@pytest.mark.parametrize("name", MODELS)
@given(data=st.data(), weighted=st.booleans(), stored=st.booleans())
def test_forgetting_in_any_order_equals_never_having_learned(name, data, weighted, stored):
    make, row = MODELS[name]
    weight = st.sampled_from([1, 3, 0.1, 2.5]) if weighted else st.just(1)
    examples = st.lists(st.tuples(row, st.sampled_from("abc"), weight), min_size=1, max_size=8)
    kept, unwanted = data.draw(examples), data.draw(examples)

    def arguments(rows):
        X, y, weights = map(list, zip(*rows))
        return {"X": X, "y": y, "sample_weight": weights if weighted else None}

    model, everything = make(), data.draw(st.permutations(kept + unwanted))
    for part in [everything] if data.draw(st.booleans()) else [[each] for each in everything]:
        model.partial_fit(**arguments(part))
    cut = data.draw(st.integers(0, len(unwanted)))
    for part in filter(None, [unwanted[:cut], *([each] for each in unwanted[cut:])]):
        try:
            model.forget(**arguments(part))
        except PynbError as error:
            # Heavy rows may hide whether the light ones left have any spread.
            assume(not (weighted and "only rounding" in str(error)))
            raise
        model = pynb.loads(pynb.dumps(model)) if stored else model
    expected, X = make().partial_fit(**arguments(kept)), [row for row, _, _ in kept]
    assert facts(model) == facts(expected)
    assert model.class_count_ == pytest.approx(expected.class_count_)
    if "calibrated" in name.lower():
        # Its weights and bins are only about the same, as its own tests show.
        for label in model.classes_:
            assert dict(model.top_features(label, 99)) == pytest.approx(
                dict(expected.top_features(label, 99))
            )
        assert list(map(sum, model.predict_proba(X))) == pytest.approx([1] * len(X))
    else:
        assert model.predict_proba(X) == close_to(expected.predict_proba(X), 1e-6)


@pytest.mark.parametrize(
    "model, X, row, label, message",
    [
        (TextNB(), ["a b", "c"], "a b", 7, "class 7"),
        (TextNB(), ["a b", "a", "c"], "a c", 0, "'c': the model has not learned these rows"),
        (TextNB(), ["a b", "c"], "a", 0, "'b'"),
        (TextNB(kind="bernoulli"), ["a a", "b", "c"], "a", 0, "'a'"),
        (TextNB(kind="bernoulli"), ["a b", "a", "c"], "b", 0, "'a'"),
        (MultinomialNB(), [[1, 2], [1, 0], [0, 1]], [3, 0], 0, "feature 0"),
        (BernoulliNB(), [[1, 1], [1, 0], [0, 1]], [0, 1], 0, "feature 0"),
        (CategoricalNB(), [["x"], ["x"], ["y"]], ["y"], 0, "column 0, category 'y'"),
        (CategoricalNB(), [["x"], ["x"], ["y"]], [None], 0, "column 0"),
        (GaussianNB(), [[1], [2], [3], [9]], [50], 0, "column 0"),
        (GaussianNB(), [[1], [2], [9]], [1.4], 0, "column 0"),
        (GaussianNB(), [[1], [9]], [1.001], 0, "column 0"),
        (GaussianNB(), [[1], [2], [9]], [None], 0, "column 0"),
        (GaussianNB(), [{"u": 1}, {"u": 9}], {"u": 1, "v": 2}, 0, "column 'v'"),
        (MixedNB(kinds={0: "text"}), [["a b"], ["c"]], [None], 0, "column 0"),
        (GaussianNB(), [[1], [2], [3], [1e9], [9]], [1e9], 0, "only rounding"),
        (GaussianNB(), [[51.5001], [51.5002], [51.5004], [9999], [9]], [9999], 0, "only rounding"),
        (GaussianNB(), [[-1], [0], [1], [1e9], [9]], [1e9], 0, "only rounding"),
        (GaussianNB(), [[1e-9], [2e-9], [3e-9], [1], [9]], [1], 0, "only rounding"),
    ],
)
def test_a_refusal_changes_nothing(model, X, row, label, message):
    before = pynb.dumps(model.fit(X, [0] * (len(X) - 1) + [1]))
    with pytest.raises(PynbError, match=re.escape(message)):
        model.forget([X[-1], row], [1, label])
    assert pynb.dumps(model) == before


def test_rounding_is_remembered_from_one_call_to_the_next_and_in_the_file():
    model = GaussianNB().fit([[1], [2], [3], [1e3], [1e6], [1e9]], ["a"] * 6).forget([[1e9]], ["a"])
    with pytest.raises(PynbError, match="only rounding"):
        pynb.loads(pynb.dumps(model)).forget([[1e6]], ["a"])


def test_a_variance_is_right_to_a_millionth_or_refused():
    rng, accepted = random.Random(0), 0
    trials = sweep(1500, quick=200)
    for _ in range(trials):
        unit, offset = 10 ** rng.uniform(-20, 20), rng.choice([0, 1, 1e3, 1e6])
        kept = [(offset + rng.gauss(0, 1)) * unit for _ in range(rng.choice([3, 5, 40]))]
        wild = [
            (offset + rng.gauss(0, 10 ** rng.uniform(0, 6))) * unit
            for _ in range(rng.choice([1, 3, 20]))
        ]
        model = GaussianNB().fit(
            [[x] for x in rng.sample(kept + wild, len(kept + wild))], [0] * len(kept + wild)
        )
        try:
            for x in sorted(wild, key=abs, reverse=rng.random() < 0.5):
                model.forget([[x]], [0])
        except PynbError:
            continue
        accepted += 1
        assert model.var_[0][0] == pytest.approx(
            float(pvariance(map(Fraction, kept))), rel=1e-6, abs=0
        )
    assert accepted > trials / 4


@pytest.mark.parametrize("make", [GaussianNB, MixedNB])
@pytest.mark.parametrize("rows", [2, 5, 30, 400])
@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize(
    "centre, spread, slip",
    [
        (1.7e9, 1000, 1.7e12),
        (1.7e9, 1, 1.7e18),
        (0, 1e-4, 1e5),
        (50, 1e-6, 9999),
        (1e-30, 1e-39, 1e-27),
    ],
)
def test_a_spread_that_rounding_hides_is_never_taken_for_none(
    make, rows, together, centre, spread, slip
):
    X = [[centre + spread * (-1) ** i] for i in range(rows)]
    model = make().fit(X + [[slip]] * together, ["a"] * (rows + together))
    with pytest.raises(PynbError, match="only rounding"):
        (model if together else model.partial_fit([[slip]], ["a"])).forget([[slip]], ["a"])


@pytest.mark.parametrize("value", [0, 1 / 3, 1.7e9])
@pytest.mark.parametrize("slips", [[1.7e12], [i / 7 for i in range(1, 90)]])
@pytest.mark.parametrize("form", ["lists", "array"])
def test_one_value_comes_back_to_the_last_bit_whatever_came_between(value, slips, form):
    X, wrong = [[value, i] for i in range(300)], [[x, 1] for x in slips]
    model = GaussianNB().fit(
        X if form == "lists" else pytest.importorskip("numpy").array(X), [0] * 300
    )
    model = pynb.loads(pynb.dumps(model.partial_fit(wrong, [0] * len(wrong)))).forget(
        wrong, [0] * len(wrong)
    )
    assert (model.theta_[0][0], model.var_[0][0]) == (value, 0)


@pytest.mark.parametrize("form", ["lists", "array"])
def test_whole_numbers_can_be_forgotten_down_to_one_value(form):
    X = [[x, i] for i, x in enumerate(list(range(-20, 40)) + [3] * 200)]
    model = GaussianNB().fit(
        X if form == "lists" else pytest.importorskip("numpy").array(X), [0] * 260
    )
    model.forget(X[:30], [0] * 30)
    for row in X[30:60]:
        model.forget([row], [0])
    assert (model.theta_[0][0], model.var_[0][0]) == (3, 0)


def test_a_huge_count_takes_no_fraction_with_it():
    with pytest.raises(PynbError, match="only rounding"):
        MultinomialNB().fit([[1.7e15, 1], [2.1, 1]], [0, 0]).forget([[1.7e15, 1]], [0])
    exact = MultinomialNB().fit([[10**15, 1], [2, 1]], [0, 0]).forget([[10**15, 1]], [0])
    assert exact.feature_count_ == [[2, 1]]


def test_forgetting_its_only_token_list_leaves_a_model_of_texts():
    model = TextNB().fit(["win cash", "see you"], [0, 1])
    before = pynb.dumps(model)
    assert pynb.dumps(model.partial_fit([["x", "y"]], [0]).forget([["x", "y"]], [0])) == before


def test_a_light_row_is_not_taken_for_rounding():
    model = TextNB().fit(["a", "b", "c"], [0, 0, 1], [1, 1e-20, 1])
    with pytest.raises(PynbError, match="only rounding"):
        pynb.loads(pynb.dumps(model)).forget(["a"], [0], [1])


def test_a_sliding_window_goes_on():
    rng = random.Random(1)
    rows = [[rng.gauss(1000, 3), float(rng.random() < 0.05)] for _ in range(sweep(3000, quick=500))]
    model = GaussianNB().fit(rows[:30], [0] * 30)
    for old, new in zip(rows, rows[30:]):
        model.partial_fit([new], [0]).forget([old], [0])
    assert model.var_ == [
        pytest.approx([pvariance(column) for column in zip(*rows[-30:])], rel=1e-6)
    ]


@pytest.mark.parametrize("start, step", [(1.7e9, 0.1), (1.7e9, 120.37), (1e6, 0.1)])
def test_a_window_that_drifts_is_right_until_it_is_refused(start, step):
    rows = [[start + i * step] for i in range(2000)]
    model = GaussianNB().fit(rows[:25], [0] * 25)
    with pytest.raises(PynbError, match="only rounding"):
        for i in range(25, 2000):
            model.partial_fit([rows[i]], [0]).forget([rows[i - 25]], [0])
            assert model.var_[0][0] == pytest.approx(
                pvariance([x for [x] in rows[i - 24 : i + 1]]), rel=1e-6
            )


def test_a_column_of_one_value_is_left_out_again_and_stays_so():
    model = GaussianNB().fit([[1 / 3]] * 4 + [[7.7]], list("aabba")).forget([[7.7]], ["a"])
    assert (
        model.partial_fit([[1 / 3]] * 2, ["a", "b"]).predict_proba([[1 / 3], [5]])
        == [[0.5, 0.5]] * 2
    )


def test_a_heavy_weight_cannot_take_a_light_row_with_it():
    model = TextNB().fit(["a", "a"], [0, 0], [1e30, 1])
    with pytest.raises(PynbError, match="only rounding"):
        model.forget(["a"], [0], [1e30])


def test_forgetting_everything_leaves_a_model_that_is_not_fitted():
    model = MixedNB().fit([[1.5]], ["a"]).forget([[1.5]], ["a"])
    assert not hasattr(model, "classes_")
    assert model.partial_fit([["x", "y"]], [1]).kinds_ == {0: "categorical", 1: "categorical"}


def test_an_emptied_column_may_take_another_kind():
    model = MixedNB().fit([[1, None], [2, "oops"]], ["a", "a"]).forget([[2, "oops"]], ["a"])
    assert model.partial_fit([[3, 0.5]], ["a"]).kinds_ == {0: "gaussian", 1: "gaussian"}


def test_bernoulli_notices_a_feature_that_every_row_left_has():
    model = BernoulliNB().fit([{"x": 1}] * 3 + [{"y": 1}] * 9, [0] * 12)
    for _ in range(9):
        model.forget([{"y": 1}], [0])
    with pytest.raises(PynbError, match="feature 'x'"):
        model.forget([{}], [0])


@pytest.mark.parametrize(
    "columns", [4, [{"spellings": {"a": 1}}], [{"name": [], "spellings": {}}], [{"name": 0}, 7]]
)
def test_metadata_of_the_users_own_is_left_alone(columns):
    model = CategoricalNB().fit([["a"], ["b"], ["c"]], [0, 1, 1])
    model.metadata_["table"] = {"columns": copy.deepcopy(columns)}
    assert model.forget([["c"]], [1]).pruned(1).metadata_ == {"table": {"columns": columns}}
