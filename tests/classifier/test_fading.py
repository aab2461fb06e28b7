"""`fade` leaves a model as if its rows had been lighter."""

import json
import math
import pickle

import pytest

import pynb
from pynb import PynbError
from pynb.column import Column
from tests.samples import LABELS, MESSAGES, ROWS, WEIGHTS, blank, fitted
from tests.support import close_to

PLAIN = [name for name in ROWS if name != "CalibratedNB"]


def times(factor):
    return [weight * factor for weight in WEIGHTS]


@pytest.mark.parametrize("name", PLAIN)
def test_fading_equals_lighter_rows(name):
    rows, model = ROWS[name], fitted(name)
    model.predict(rows)  # What it has estimated must not outlive the fade.
    assert model.fade(0.3) is model
    assert model.predict_proba(rows) == close_to(
        blank(name).fit(rows, LABELS, times(0.3)).predict_proba(rows)
    )

    model.partial_fit(rows[:1], LABELS[-1:]).fade(0.5)
    lighter = blank(name).fit(rows + rows[:1], LABELS + LABELS[-1:], [*times(0.15), 0.5])
    for copy in model, pynb.loads(pynb.dumps(model)):
        assert copy.class_count_ == pytest.approx(lighter.class_count_)
        assert copy.predict_proba(rows) == close_to(lighter.predict_proba(rows))


@pytest.mark.parametrize("kind", ["multinomial", "bernoulli", "complement"])
def test_a_word_fades_below_min_count(kind):
    model = pynb.TextNB(kind=kind, min_count=2).fit(["a a a a b b", "c c c c"], ["x", "y"])
    assert model.feature_names_in_ == ["a", "b", "c"]
    assert model.fade(0.5).feature_names_in_ == ["a", "c"]
    assert model.partial_fit(["b"], ["y"]).feature_names_in_ == ["a", "b", "c"]


@pytest.mark.parametrize("factor", [0, -0.5, 1.01, math.nan, math.inf, None, "0.5", [0.5]])
def test_a_bad_factor_is_refused(factor):
    model = fitted("MixedNB")
    with pytest.raises(PynbError, match="factor must be a number above 0, and at most 1"):
        model.fade(factor)
    assert pynb.dumps(model) == pynb.dumps(fitted("MixedNB"))


def test_a_factor_of_1_changes_nothing():
    assert pynb.dumps(fitted("MixedNB").fade(1)) == pynb.dumps(fitted("MixedNB"))


def test_only_a_fitted_model_fades():
    with pytest.raises(PynbError, match="not fitted"):
        pynb.GaussianNB().fade(0.5)


@pytest.mark.parametrize("name", PLAIN)
def test_what_fades_for_long_is_kept_and_can_be_saved(name):
    rows, model = ROWS[name], fitted(name)
    for _ in range(60):  # Together, the factors are far less than the least float.
        model.fade(1e-10).partial_fit(rows[2:4], LABELS[2:4])
    loaded = pynb.loads(pynb.dumps(model))
    assert loaded.classes_ == fitted(name).classes_
    assert loaded.n_features_in_ == fitted(name).n_features_in_
    assert loaded.class_count_ == pytest.approx([2, 1e-60, 1e-60], rel=1e-6, abs=0)
    lighter = blank(name).fit(rows + rows[2:4], LABELS + LABELS[2:4], [*times(1e-50), 1, 1])
    assert loaded.predict(rows[2:4]) == lighter.predict(rows[2:4])
    assert loaded.predict_proba(rows) == close_to(model.predict_proba(rows))


def test_a_column_that_has_stopped_varying_still_gives_answers():
    model = pynb.GaussianNB().fit([[1, 1], [2, 2], [3, 8], [5, 9]], list("aabb"))
    for _ in range(1200):
        model.fade(0.5).partial_fit([[0, 1], [0, 2], [7, 8], [7, 9]], list("aabb"))
    assert pynb.loads(pynb.dumps(model)).predict([[0, 1.5], [7, 8.5]]) == ["a", "b"]


def test_a_category_that_has_faded_for_long_is_not_ruled_out():
    model = pynb.CategoricalNB(alpha=0).fit([["old"], ["usual"]], ["a", "b"])
    for _ in range(60):
        model.fade(1e-10).partial_fit([["new"], ["usual"]], ["a", "b"])
    assert model.predict([["old"], ["new"], ["usual"]]) == ["a", "a", "b"]


@pytest.mark.parametrize("name", PLAIN)
def test_a_faded_model_forgets_rows_at_their_present_weight(name):
    rows = ROWS[name]
    model = fitted(name).partial_fit(rows[:3], LABELS[:3]).fade(0.25)
    model.forget(rows[:3], LABELS[:3], [0.25] * 3)
    lighter = blank(name).fit(rows, LABELS, times(0.25))
    assert model.predict_proba(rows) == close_to(lighter.predict_proba(rows), 1e-6)


def test_a_faded_model_and_its_copies_do_not_guess_the_weight_of_a_row():
    model = fitted("TextNB").fade(0.9)
    saved, pickled = pynb.loads(pynb.dumps(model)), pickle.loads(pickle.dumps(model))
    for copy in model, saved, pickled, fitted("TextNB").merge(model), model.pruned(3):
        with pytest.raises(PynbError, match=r"has faded.*sample_weight"):
            copy.forget(MESSAGES[1:2], LABELS[1:2])
    assert json.loads(pynb.dumps(model))["state"]["faded"] is True
    model.fit(MESSAGES, LABELS).forget(MESSAGES[1:2], LABELS[1:2])
    assert model.class_count_ == [2, 1, 2]


@pytest.mark.parametrize("name", PLAIN)
def test_a_faded_model_merges(name):
    rows = ROWS[name]
    merged = fitted(name).fade(0.1).merge(blank(name).fit(rows, LABELS[::-1]))
    whole = blank(name).fit(rows * 2, LABELS + LABELS[::-1], times(0.1) + [1] * 6)
    assert merged.predict_proba(rows) == close_to(whole.predict_proba(rows))


class Poisson(Column):
    def summarize(self, values, weights):
        return [sum(weights), sum(x * weight for x, weight in zip(values, weights))]

    def combine(self, first, second):
        return [first[0] + second[0], first[1] + second[1]]

    def log_likelihood(self, value, statistics):
        rate = (statistics[1] + 1) / (statistics[0] + 1)
        return value * math.log(rate) - rate


class FadingPoisson(Poisson):
    def scale(self, statistics, factor):
        return [total * factor for total in statistics]


def test_a_kind_of_ones_own_fades_only_if_it_says_how():
    pynb.register_kind("lasting", Poisson)
    pynb.register_kind("fading", FadingPoisson)
    rows, labels = [[1.5, 1], [2.5, 2], [2, 7], [4, 9]], list("aabb")

    model = pynb.MixedNB(kinds={1: "lasting"}).fit(rows, labels)
    before = pynb.dumps(model)
    with pytest.raises(PynbError, match="column 1: its kind, 'lasting', cannot fade"):
        model.fade(0.5)
    assert pynb.dumps(model) == before

    model = pynb.MixedNB(kinds={1: "fading"}).fit(rows, labels).fade(0.5)
    lighter = pynb.MixedNB(kinds={1: "fading"}).fit(rows, labels, [0.5] * 4)
    assert model.predict_proba(rows) == close_to(lighter.predict_proba(rows))
