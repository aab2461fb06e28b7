"""What must hold for all models, on any data."""

import pickle
from math import exp, isfinite, log, prod
from statistics import NormalDist, mean, pvariance
from typing import NamedTuple

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import pynb
from tests.support import close_to

NUMBER = st.integers(-80, 80).map(lambda n: n / 10)
COUNT = st.integers(0, 4)
NAME = st.sampled_from("pqr")
MESSAGE = st.text("abc ", max_size=8)
CELLS = {
    "GaussianNB": [NUMBER | st.none(), NUMBER, NUMBER],
    "MultinomialNB": [COUNT] * 3,
    "BernoulliNB": [COUNT] * 3,
    "ComplementNB": [COUNT] * 3,
    "CategoricalNB": [NAME | st.none(), NAME, COUNT],
    "TextNB": None,
    "MixedNB": [NUMBER | st.none(), NAME | st.none(), st.booleans(), NUMBER],
}
CELLS["CalibratedNB"] = CELLS["MixedNB"]
TABLES = ["GaussianNB", "CategoricalNB", "MixedNB"]
all_models = pytest.mark.parametrize("name", CELLS)


class Problem(NamedTuple):
    make: type
    X: list
    y: list
    query: list

    def model(self):
        return self.make().fit(self.X, self.y)

    def expect(self, tolerance=1e-9):
        return close_to(self.model().predict_proba(self.query), tolerance)


def draw_problem(data, name, cells=None):
    cells = cells or CELLS[name]
    row = st.tuples(*cells).map(list) if cells else MESSAGE
    X, y = map(
        list,
        zip(*data.draw(st.lists(st.tuples(row, st.sampled_from("abc")), min_size=3, max_size=12))),
    )
    return Problem(getattr(pynb, name), X, y, data.draw(st.lists(row, min_size=1, max_size=3)))


def near(problem):
    """The same problem asked about its own rows: far from every class, rounding is magnified."""
    return problem._replace(query=problem.X)


@all_models
@given(data=st.data())
def test_posteriors_are_a_distribution_and_the_label_is_their_argmax(name, data):
    problem = draw_problem(data, name)
    model = problem.model()
    answers = zip(
        *(
            ask(problem.query)
            for ask in (model.predict, model.predict_proba, model.predict_log_proba)
        )
    )
    for label, proba, logs in answers:
        assert (
            all(map(isfinite, proba))
            and min(proba) >= 0
            and sum(proba) == pytest.approx(1, abs=1e-12)
        )
        assert label == model.classes_[proba.index(max(proba))]
        assert [exp(x) for x in logs] == pytest.approx(proba, abs=1e-12)


@given(
    st.lists(st.lists(st.tuples(NUMBER, NUMBER), min_size=2, max_size=30), min_size=2, max_size=3),
    NUMBER,
)
def test_the_joint_log_is_the_log_of_prior_times_densities(classes, x):
    assume(all(pvariance(column) > 1 for rows in classes for column in zip(*rows)))
    X, y = sum(classes, []), [k for k, rows in enumerate(classes) for _ in rows]
    densities = [
        [NormalDist(mean(c), pvariance(c) ** 0.5).pdf(x) for c in zip(*rows)] for rows in classes
    ]
    expected = [log(len(rows) / len(X) * prod(each)) for rows, each in zip(classes, densities)]
    assert pynb.GaussianNB().fit(X, y).predict_joint_log_proba([[x, x]]) == close_to([expected])


@all_models
@given(data=st.data())
def test_the_explanation_sums_to_the_joint_log_of_one_row_and_of_a_batch(name, data):
    problem = draw_problem(data, name)
    model, row = problem.model(), problem.query[0]
    why = model.explain(row)
    total = [why.log_prior[c] + sum(term[c] for term in why.terms.values()) for c in model.classes_]
    for copies in (1, 30):
        assert model.predict_joint_log_proba([row] * copies)[-1] == pytest.approx(
            total, rel=1e-11, abs=1e-9
        )
        assert model.predict([row] * copies)[-1] == why.label


@all_models
@given(data=st.data())
def test_row_order_and_label_names_change_nothing(name, data):
    problem = near(draw_problem(data, name))
    X, y = zip(*data.draw(st.permutations(list(zip(problem.X, problem.y)))))
    reversed_names = problem.make().fit(X, [-ord(label) for label in y])
    assert [row[::-1] for row in reversed_names.predict_proba(problem.query)] == problem.expect()


@pytest.mark.parametrize("name", [name for name in CELLS if CELLS[name]])
@given(data=st.data())
def test_column_order_and_column_names_change_nothing(name, data):
    problem = near(draw_problem(data, name))
    order = data.draw(st.permutations(range(len(problem.X[0]))))
    shuffled = [[row[j] for j in order] for row in problem.X]
    assert problem.make().fit(shuffled, problem.y).predict_proba(shuffled) == problem.expect()
    named = [{f"c{j}": row[j] for j in order} for row in problem.X]
    backwards = [dict(reversed(row.items())) for row in named]
    assert problem.make().fit(named, problem.y).predict_proba(backwards) == problem.expect()


@pytest.mark.parametrize("name", ["GaussianNB", "MixedNB"])
@given(data=st.data(), unit=st.sampled_from([1e-90, -0.3048, 1e6, 1e90]))
def test_a_columns_unit_changes_nothing(name, data, unit):
    problem = near(draw_problem(data, name))
    if data.draw(st.booleans()):  # A column with no spread in any class.
        problem = near(
            problem._replace(X=[row[:-1] + [ord(c)] for row, c in zip(problem.X, problem.y)])
        )
    scaled = [row[:-1] + [row[-1] * unit] for row in problem.X]
    assert problem.make().fit(scaled, problem.y).predict_proba(scaled) == problem.expect()


@all_models
@given(data=st.data())
def test_any_split_into_partial_fit_or_merge_equals_fit(name, data):
    problem = near(draw_problem(data, name))
    expected = problem.model()
    cuts = sorted({0, len(problem.X), *data.draw(st.sets(st.integers(0, len(problem.X))))})
    parts = [(problem.X[start:end], problem.y[start:end]) for start, end in zip(cuts, cuts[1:])]
    streamed = problem.make()
    for part in parts:
        streamed.partial_fit(*part).predict(part[0])  # A stale estimate would show.
    models = [problem.make().fit(*part) for part in data.draw(st.permutations(parts))]
    merged, *others = models
    before = list(map(pynb.dumps, models))
    for other in others:
        merged = other.merge(merged)
    for model in streamed, merged:
        assert model.class_count_ == expected.class_count_
        if (
            name == "CalibratedNB"
        ):  # Its weights and bins are only about the same, as its own tests show.
            assert (model.kinds_, model.categories_) == (expected.kinds_, expected.categories_)
        else:
            assert model.predict_proba(problem.query) == close_to(
                expected.predict_proba(problem.query), 1e-7
            )
    if others:
        merged.partial_fit(problem.X, problem.y)
    assert list(map(pynb.dumps, models)) == before


@all_models
@given(data=st.data())
def test_weights_are_counts(name, data):
    problem = draw_problem(data, name)
    weights = [3] + [data.draw(st.sampled_from([0, 1, 3, 30])) for _ in problem.X[1:]]
    X, y = (
        [item for item, n in zip(items, weights) for _ in range(n)]
        for items in (problem.X, problem.y)
    )
    weighted, copied = problem.make().fit(problem.X, problem.y, weights), problem.make().fit(X, y)
    assert (weighted.classes_, weighted.class_count_) == (copied.classes_, copied.class_count_)
    assert weighted.predict_proba(X[::7]) == close_to(copied.predict_proba(X[::7]))


@pytest.mark.parametrize("name", TABLES)
@given(data=st.data(), gap=st.sampled_from([None, float("nan")]), copies=st.sampled_from([1, 30]))
def test_a_missing_cell_equals_a_dropped_column(name, data, gap, copies):
    problem = near(draw_problem(data, name))
    narrow = problem._replace(X=[row[:-1] for row in problem.X], query=[problem.X[0][:-1]] * copies)
    assert problem.model().predict_proba([row + [gap] for row in narrow.query]) == narrow.expect()
    assert (
        problem.model().predict_proba([dict(enumerate(row)) for row in narrow.query])
        == narrow.expect()
    )


@all_models
@given(data=st.data(), fault=st.sampled_from(["cell", "label", "weight", "length"]))
def test_a_refused_call_changes_nothing(name, data, fault):
    problem = draw_problem(data, name)
    model = problem.model()
    before = pickle.dumps(model)
    X, y = problem.query + [problem.X[0]], ["new"] * len(problem.query) + ["a"]
    if fault == "cell":
        X[-1] = X[-1][:-1] + [[]] if CELLS[name] else 5
    y = {"label": y[:-1] + [5], "length": y + ["a"]}.get(fault, y)
    weights = [1] * (len(X) - 1) + [-1] if fault == "weight" else None
    for train in (model.partial_fit, model.fit):
        with pytest.raises(pynb.PynbError):
            train(X, y, sample_weight=weights)
        assert pickle.dumps(model) == before


@all_models
@given(data=st.data())
def test_a_loaded_model_predicts_the_same_bits_and_goes_on_learning(name, data):
    problem = draw_problem(data, name)
    weights = [data.draw(st.floats(0.01, 100)) for _ in problem.X]
    model = problem.model().partial_fit(problem.X, problem.y, sample_weight=weights)
    twin = pynb.loads(pynb.dumps(model))
    for _ in range(2):
        assert twin.predict_log_proba(problem.query) == model.predict_log_proba(problem.query)
        for each in (model, twin):
            each.partial_fit(problem.query, ["d"] + ["a"] * (len(problem.query) - 1))


@pytest.mark.parametrize(
    "kind, name, cells",
    [
        ("gaussian", "GaussianNB", [NUMBER] * 2),
        ("categorical", "CategoricalNB", [COUNT] * 2),
        ("bernoulli", "BernoulliNB", [NUMBER] * 2),
        ("text", "TextNB", None),
    ],
)
@given(data=st.data())
def test_mixed_over_one_kind_equals_that_kinds_model(kind, name, cells, data):
    problem = draw_problem(data, name, cells)
    X, query = ([row if cells else [row] for row in rows] for rows in (problem.X, problem.query))
    mixed = pynb.MixedNB(kinds=dict.fromkeys(range(len(X[0])), kind)).fit(X, problem.y)
    assert mixed.predict_proba(query) == problem.expect()
