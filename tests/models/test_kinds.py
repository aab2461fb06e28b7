"""A kind of column that a user writes: the manual's own Poisson example."""

import copy
import json
import re
from array import array
from math import exp, inf

import pytest

import pynb
from pynb import MixedNB, PynbError
from pynb.export import to_predictor, to_source
from pynb.models.mixed import KINDS
from tests.support import ROOT, close_to


@pytest.fixture
def manual():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    kinds, names = dict(KINDS), {"__name__": "page"}
    exec("\n".join(re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)), names)
    yield names
    KINDS.clear()
    KINDS.update(kinds)


def shop():
    rows = [{"calls": 1, "day": "mon"}, {"calls": 7, "day": "sat"}]
    return (
        MixedNB(kinds={"calls": "poisson"}).fit(rows[:1], ["quiet"]).partial_fit(rows[1:], ["busy"])
    )


@pytest.mark.parametrize("copies", [1, 30])
def test_it_is_scored_beside_other_kinds_and_saved(manual, copies):
    busy, quiet = (
        4**2 * exp(-4) * 2 / 3,
        exp(-1) * 1 / 3,
    )  # The rates are (7 + 1) / 2 and (1 + 1) / 2.
    for model in (shop(), pynb.loads(pynb.dumps(shop())), copy.copy(shop())):
        expected = [[busy / (busy + quiet), quiet / (busy + quiet)]] * copies
        assert model.predict_proba([[2, "sat"]] * copies) == close_to(expected)
        assert model.top_features("busy", 1)[0][0] == ("day", "sat")
        assert (model.theta_[0], model.categories_) == ([None, None], [None, ["mon", "sat"]])


def test_what_it_does_not_offer_is_refused_by_name(manual):
    text = pynb.dumps(shop())
    for work in (
        to_source,
        lambda model: to_predictor(model, "c"),
        lambda model: model.forget([[1, "mon"]], ["quiet"]),
    ):
        with pytest.raises(PynbError, match="column 'calls'"):
            work(shop())
    del KINDS["poisson"]
    with pytest.raises(PynbError, match="not 'poisson'"):
        pynb.loads(text)
    with pytest.raises(PynbError, match="pynb's own"):
        pynb.register_kind("gaussian", manual["Poisson"])


def test_a_row_counts_once_even_if_the_kind_combines_in_place(manual):
    class InPlace(manual["Poisson"]):
        def combine(self, first, second):
            first[:] = super().combine(first, second)
            return first

    pynb.register_kind("poisson", InPlace)
    model = pynb.MixedNB(kinds={0: "poisson"}).fit([[1, "mon"]], ["quiet"])
    model.partial_fit([[3, "a new day"]], ["quiet"])
    assert json.loads(pynb.dumps(model))["columns"][0]["by_class"] == [[2, 4]]


def test_a_cell_that_it_cannot_work_with_is_named(manual):
    with pytest.raises(PynbError, match="row 1, column 'calls': 'many'"):
        shop().partial_fit([[1, "mon"], ["many", "mon"]], ["quiet"] * 2)
    with pytest.raises(PynbError, match="row 0, column 'calls': -1"):
        shop().predict([[-1, "mon"]])
    assert shop().merge(shop()).explain([None, "mon"]).skipped == ["calls"]


def test_the_manuals_kind_refuses_to_forget_more_calls_than_it_learned(manual):
    model = MixedNB(kinds={0: "revisable"}).fit([[1], [2]], ["quiet"] * 2)
    with pytest.raises(PynbError, match="never learned"):
        model.forget([[30]], ["quiet"])


def test_a_kind_that_tells_its_weight_refuses_a_gap_in_place_of_a_value(manual):
    class Weighed(manual["Revisable"]):
        def weight_of(self, statistics):
            return statistics[0]

    pynb.register_kind("weighed", Weighed)
    model = MixedNB(kinds={0: "weighed"}).fit([[1], [2]], ["quiet"] * 2)
    with pytest.raises(PynbError, match="has not learned these rows"):
        model.forget([[None]], ["quiet"])


def test_statistics_that_a_file_would_change_are_not_saved(manual):
    class ByNumber(manual["Poisson"]):
        def summarize(self, values, weights):
            return [{values[0]: weights[0]}]

    pynb.register_kind("poisson", ByNumber)
    assert copy.copy(shop()).classes_ == ["busy", "quiet"]
    with pytest.raises(PynbError, match="keys are not all strings; give its kind save and load"):
        pynb.dumps(shop())


def test_arrays_are_not_merged_as_lists(manual):
    class InArrays(manual["Poisson"]):
        def summarize(self, values, weights):
            return array("d", super().summarize(values, weights))

    pynb.register_kind("poisson", InArrays)
    with pytest.raises(PynbError, match="its statistics are arrays, so it needs save and load"):
        shop().merge(shop())


@pytest.mark.parametrize("copies", [1, 30])
@pytest.mark.parametrize("certain", range(3))
def test_a_class_that_is_both_certain_and_impossible_has_no_answer(manual, certain, copies):
    class Spike(manual["Poisson"]):
        def log_likelihood(self, value, statistics):
            return inf if statistics[1] == value else -statistics[1]

    pynb.register_kind("spike", Spike)
    rows = [[k, "rare" if k == certain else "usual"] for k in range(3)]
    model = MixedNB(kinds={0: "spike"}, alpha=0).fit(rows, range(3))
    assert model.predict([[certain, "rare"]] * copies) == [certain] * copies
    with pytest.raises(PynbError, match="no defined answer"):
        model.predict_proba([[certain, "usual"]] * copies)
