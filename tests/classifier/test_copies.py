"""Copies and pickles: a model is always whole, and shares nothing."""

import copy
import json
import pickle
import pickletools
from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest

import pynb
from tests import samples

all_models = pytest.mark.parametrize("name", samples.ROWS)


@all_models
def test_a_shallow_copy_learns_apart(name):
    model = samples.fitted(name)
    before = pynb.dumps(model)
    twin = copy.copy(model).partial_fit(samples.ROWS[name], ["new"] + samples.LABELS[1:])
    twin.metadata_["note"] = 1
    assert pynb.dumps(model) == before


@all_models
def test_a_pickle_names_nothing_private(name):
    for model in (samples.blank(name), samples.fitted(name)):
        names = {
            argument
            for code, argument, _ in pickletools.genops(pickle.dumps(model, 3))
            if code.name == "GLOBAL"
        }
        assert names == {"pynb new_model"}
        assert repr(pickle.loads(pickle.dumps(model, 0))) == repr(model)


def test_a_pickle_keeps_what_json_cannot_and_what_was_set_since():
    day = date(2020, 1, 1)
    model = pynb.CategoricalNB().fit([{day: b"x"}, {day: b"y"}], [day, date.max])
    model.alpha, model.note = 9, "mine"
    twin = pickle.loads(pickle.dumps(model))
    assert (twin.alpha, twin.note, twin.classes_) == (9, "mine", [day, date.max])
    assert twin.predict_proba([{day: b"x"}]) == [pytest.approx([2 / 3, 1 / 3])]


@all_models
def test_metadata_stays_until_the_next_fit(name):
    model, rows = samples.fitted(name), samples.ROWS[name]
    model.metadata_["source"] = {"file": "a.csv"}
    model = pynb.loads(pynb.dumps(model)).partial_fit(rows[:1], samples.LABELS[:1]).with_params()
    model = pickle.loads(pickle.dumps(samples.fitted(name).merge(model))).forget(
        rows[:1], samples.LABELS[:1]
    )
    assert json.loads(pynb.dumps(model))["metadata"] == {"source": {"file": "a.csv"}}
    assert model.fit(rows, samples.LABELS).metadata_ == {}


@pytest.mark.parametrize("X", [[[Fraction(1, 2), Decimal(1)], [2, 0]], [[True, 0.5], [0, 3]]])
def test_counts_of_any_type_of_number_can_be_copied_and_saved(X):
    expected = pynb.MultinomialNB().fit([list(map(float, row)) for row in X], ["a", "b"])
    model = pynb.MultinomialNB().fit(X, ["a", "b"])
    for twin in (pickle.loads(pickle.dumps(model)), pynb.loads(pynb.dumps(model))):
        assert twin.feature_count_ == expected.feature_count_


@pytest.mark.parametrize("make", [pynb.MultinomialNB, pynb.GaussianNB])
@pytest.mark.parametrize("name", [None, float("nan")])
def test_a_name_that_no_copy_could_hold_is_refused_at_once(make, name):
    model = make().fit([{"x": 1}], ["a"])
    for rows in ([{name: 1}], [{"x": 2}, {"x": 1, name: 1}]):
        with pytest.raises(pynb.PynbError, match="a column needs a name"):
            model.partial_fit(rows, ["a"] * len(rows))
    assert copy.copy(model).feature_names_in_ == ["x"]


class Noted(pynb.CategoricalNB):
    """A user's subclass, with a parameter and an attribute of its own."""

    def __init__(self, *, note="", **params):
        super().__init__(**params)
        self.note = note
        self.calls = ["made"]


@pytest.mark.parametrize(
    "copied",
    [
        lambda model: model.merge(model),
        lambda model: model.with_params(fit_prior=False),
        lambda model: model.pruned(1),
        lambda model: pickle.loads(pickle.dumps(model)),
        copy.deepcopy,
    ],
)
def test_a_subclass_keeps_its_type_and_attributes(copied):
    twin = copied(Noted(note="mine", alpha=2).fit([["sun"], ["rain"]], ["a", "b"]))
    assert (type(twin), twin.note, twin.alpha, twin.calls) == (Noted, "mine", 2, ["made"])
    assert twin.classes_ == ["a", "b"]
