"""How new rows move the weights, though the earlier rows are gone.

Each update is a logistic regression on the new rows. Two things stand in for the earlier ones:

- A Gaussian prior around the old weights, with their precisions. This is a diagonal Laplace
  approximation to the earlier rows' loss.
- The old weights' own answers to the new rows, as soft targets. The prior holds each weight alone,
  and these hold the weights together.
"""

from __future__ import annotations

from math import exp, sqrt

from ...hints import Label, Mapping, Sequence, Vector
from ...vectors import moved
from .calibration_set import CalibrationSet
from .prior import Prior
from .regression import Regression
from .softmax import SoftmaxRegression
from .terms import Feature
from .two_classes import TwoClassRegression
from .weights import INTERCEPT, Name, TermWeight, TermWeights, starting_weight_for

# Precisions before any row: of a weight, of a class's offset from it, and of a class's intercept.
WEIGHT_RIDGE = 3.0
OFFSET_RIDGE = 6.0
INTERCEPT_RIDGE = 1.0
OFFSET_PRECISION = 5  # of a term's offsets in all classes together, over that of its weight

MOST_FITTED_ROWS = 1e5  # More would only blur the arithmetic.
RESTART_POWER = 2  # New rows that are a share s of all move the weights s² back to their start.


def updated(
    old: TermWeights, examples: CalibrationSet, by_name: Mapping[Name, Feature], trust: float
) -> TermWeights:
    """The weights once the examples are learned. `by_name` has each term's values in them."""
    classes = list(examples.shares)
    starting_weight = starting_weight_for(len(by_name))
    ones = [[1.0] * len(examples.truths)] * len(classes)
    names = [INTERCEPT, *by_name]
    features = [Feature(ones, "intercept", has_offsets=True), *by_name.values()]

    # The examples are a sample of the new rows, so the earlier rows are thinned to match.
    fitted_rows = min(sum(examples.counts), MOST_FITTED_ROWS)
    thinning = fitted_rows / examples.size
    unit = fitted_rows / sum(examples.counts)
    counts = [unit * count for count in examples.counts]

    all_rows = old.rows + examples.size
    new_share = examples.size / all_rows
    before = [aged(old.of(name, starting_weight), new_share, starting_weight) for name in names]
    centre = as_point(before, classes)
    precisions = prior_precisions(before, len(classes), thinning)
    prior = Prior(centre, precisions, families_of(features), WEIGHT_RIDGE)

    terms = [feature.values for feature in features]
    shares = list(examples.shares.values())
    regression: Regression
    if len(classes) == 2 and not any(weight.offsets for weight in before[1:]):
        regression = TwoClassRegression(terms, examples.truths, shares, trust)
    else:
        regression = SoftmaxRegression(terms, examples.truths, shares, trust, starting_weight)

    # How many times the old answers count. A few rows cannot speak for all the earlier ones.
    replays = min(old.rows / examples.size, sqrt(fitted_rows) / 2)
    targets = soft_targets(regression, centre, counts, replays)
    totals = [counts[i] * (1 + replays) for i in regression.rows]
    point = regression.fit(targets, totals, prior, freedom(features, examples))

    weights = {}
    for j, curvature in enumerate(regression.curvatures(point, counts)):
        offsets = point[len(names) + j :: len(names)]
        weights[names[j]] = TermWeight(
            value=point[j],
            precision=before[j].precision + curvature / thinning,
            offsets={label: offset for label, offset in zip(classes, offsets) if offset},
        )
    return TermWeights(weights, all_rows, old.recent)


def aged(weight: TermWeight, new_share: float, starting_weight: float) -> TermWeight:
    """What is left of a weight where the new rows are this share of all.

    The terms change with the counts, so what the earlier rows showed of them is worth less.
    """
    start = TermWeight(starting_weight, 0.0, {})
    weight = weight.toward(start, new_share**RESTART_POWER)
    return weight.with_precision(weight.precision * (1 - new_share))


def as_point(weights: Sequence[TermWeight], classes: Sequence[Label]) -> list[float]:
    """The weights as the regression's vector: their values, and then each class's offsets."""
    point = [weight.value for weight in weights]
    for label in classes:
        point += [weight.offsets.get(label, 0.0) for weight in weights]
    return point


def prior_precisions(weights: Sequence[TermWeight], classes: int, thinning: float) -> list[float]:
    """Along each coordinate of a point: the ridge, and what the earlier rows add."""
    earlier = [thinning * weight.precision for weight in weights]
    of_weights = [WEIGHT_RIDGE + precision for precision in earlier]
    offset_ridges = [INTERCEPT_RIDGE] + [OFFSET_RIDGE] * (len(weights) - 1)
    of_offsets = moved(offset_ridges, OFFSET_PRECISION / classes, earlier)
    return of_weights + of_offsets * classes


def families_of(features: Sequence[Feature]) -> list[list[int]]:
    """The positions of the terms of each family."""
    positions: dict[str, list[int]] = {}
    for j, feature in enumerate(features):
        positions.setdefault(feature.family, []).append(j)
    return list(positions.values())


def soft_targets(regression: Regression, centre: Vector, counts: Vector, replays: float) -> Vector:
    """For each candidate, count · (1 if it is the true class + replays · its old probability)."""
    if not replays:
        return [counts[i] * is_true for i, is_true in zip(regression.rows, regression.is_true)]
    old_answers = map(exp, regression.log_probabilities(centre))
    candidates = zip(regression.rows, regression.is_true, old_answers)
    return [counts[i] * (is_true + replays * p) for i, is_true, p in candidates]


def freedom(features: Sequence[Feature], examples: CalibrationSet) -> list[bool]:
    """Which coordinates of a point may move. The intercept comes first.

    The intercept's weight would add the same to every class. Between two classes, a term's offsets
    would do little but repeat its weight.
    """
    classes = len(examples.shares)
    weights = [False] + [True] * (len(features) - 1)
    offsets = [examples.fits_offsets]
    for feature in features[1:]:
        offsets.append(examples.fits_offsets and feature.has_offsets and classes > 2)
    return weights + offsets * classes
