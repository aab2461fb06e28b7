"""What only CalibratedNB does: gaps are evidence, and numbers far outside training are not."""

from math import nan

import pytest

from pynb import CalibratedNB
from pynb.fitted import Fitted
from tests.export.runners import DATABASES, TARGETS
from tests.support import close_to

EVERYWHERE = pytest.mark.parametrize("target", [*TARGETS, "uno"])
SENSOR = [[20 + n % 5 + 6 * (n % 2) + n % 2 * (n % 7)] for n in range(40)], ["cold", "warm"] * 20


@EVERYWHERE
@pytest.mark.parametrize(
    "kind, values, new",
    [
        ("gaussian", [5, 7, 12], 1e6),
        ("categorical", ["a", "b", "c"], "new"),
        ("categorical", [1, 2, 3], 4),
        ("bernoulli", [0, 1, 1], 2),
        ("text", ["a b", "b c", "c"], "new"),
    ],
)
def test_a_gap_is_evidence_in_a_column_that_had_gaps(agree, run, target, kind, values, new):
    if kind == "text" and target in DATABASES:
        pytest.skip("SQL takes no text")
    X = [{"id": 0, "x": x} for x in values * 4 + [None] * 12]
    model = CalibratedNB(kinds={"id": "ignore", "x": kind}).fit(X, ["debit"] * 12 + ["credit"] * 12)
    rows = [{"x": None}, {}, {"x": values[0]}, {"x": new}]
    if kind == "gaussian":
        rows.append({"x": nan})
    agree([(model, rows)])
    [answers] = run([(model, rows[:4])])
    assert [model.classes_[k] for k, *_ in answers] == ["credit", "credit", "debit", "debit"]


@EVERYWHERE
def test_a_number_far_outside_training_is_no_evidence(agree, run):
    model = CalibratedNB().fit(*SENSOR)
    [(lowest, highest)] = Fitted(model).ranges().values()
    inside = [[lowest], [highest]]
    outside = [[lowest - 0.01], [highest + 0.01], [9999], [-1e30]]
    agree([(model, inside + outside)])
    [[gap, low, high, *far]] = run([(model, [[None], *inside, *outside])])
    assert far == [gap] * len(outside)
    assert gap not in (low, high)


@EVERYWHERE
def test_priors_of_ones_own(agree, run):
    rare = CalibratedNB(class_prior={"cold": 0.01, "warm": 0.99}).fit(*SENSOR)
    never = CalibratedNB(class_prior=[0, 1]).fit(*SENSOR)
    equal = CalibratedNB(fit_prior=False).fit(SENSOR[0][:-9], SENSOR[1][:-9])
    agree([(model, [[20], [25], [None]]) for model in (rare, never, equal)])
    [[(_, probabilities, *_)]] = run([(never, [[20]])])
    assert [probabilities] == close_to([[0, 1]], 1e-6)
