"""How new rows move the weights, though the earlier rows are gone.

Each update is a logistic regression on the new rows. Two things stand in for the earlier ones:

- A Gaussian prior around the old weights, with their precisions. This is a diagonal Laplace
  approximation to the earlier rows' loss.
- The old weights' own answers to the new rows, as soft targets. The prior holds each weight alone,
  and these hold the weights together.
"""

from __future__ import annotations

from math import exp, sqrt

from ...hints import ByClass, Counts, Label, Sequence, Vector
from .calibration_set import CalibrationSet
from .regression import Regression
from .vectors import moved
from .weights import INTERCEPT, Name, TermWeight, TermWeights, starting_weight_for

# Precisions before any row: of a weight, of a class's offset from it, and of a class's intercept.
WEIGHT_RIDGE = 3.0
OFFSET_RIDGE = 6.0
INTERCEPT_RIDGE = 1.0
INTERCEPT_PRECISION = 0.12  # that one row adds
OFFSET_PRECISION = 5  # of a term's offsets in all classes together, over that of its weight

MOST_FITTED_ROWS = 1e5  # More would only blur the arithmetic.
RESTART_POWER = 3  # The weights start afresh only where the new rows are most of all rows.
RECENT_ROWS = 30  # over which a run of some classes shows
# For rows in random order, χ² is about the number of classes. It may be this much more.
CHI_SQUARED_MARGIN = 2


class Feature:
    """One term of the regression: `values[k][i]` is its value for class k in example i."""

    def __init__(self, name: Name, values: ByClass, has_offsets: bool) -> None:
        self.name = name
        self.values = values
        self.has_offsets = has_offsets


class RecentClasses:
    """The classes of the last few rows, the new ones included, and the priors that they suggest.

    Those are the model's own priors, unless a χ² test says that the rows come sorted or picked by
    class. Otherwise a day of nothing but spam would teach that all is spam.
    """

    def __init__(self, earlier: Counts, examples: CalibrationSet) -> None:
        classes = list(examples.shares)
        shares = list(examples.shares.values())
        new = [0.0] * len(classes)
        for k, count in zip(examples.truths, examples.counts):
            new[k] += count
        decay = exp(-sum(new) / RECENT_ROWS)
        counts = moved(new, decay, [earlier.get(label, 0) for label in classes])
        total = sum(counts)
        chi_squared = 0.0
        for count, share in zip(counts, shares):
            expected = total * share
            chi_squared += (count - expected) ** 2 / (expected + 1)

        is_skewed = chi_squared > len(classes) + CHI_SQUARED_MARGIN
        self.priors = new if is_skewed else shares
        kept_share = min(RECENT_ROWS / total, 1)
        self.counts = {label: count * kept_share for label, count in zip(classes, counts)}


def updated(
    old: TermWeights, examples: CalibrationSet, features: Sequence[Feature], trust: float
) -> TermWeights:
    """The weights once the examples are learned."""
    recent = RecentClasses(old.recent, examples)
    if sum([prior > 0 for prior in recent.priors]) < 2:  # Rows of one class cannot be got wrong.
        return TermWeights(old.by_name, old.rows, recent.counts)

    classes = list(examples.shares)
    starting_weight = starting_weight_for(len(features))
    ones = [[1.0] * len(examples.truths)] * len(classes)
    features = [Feature(INTERCEPT, ones, True), *features]
    values = [feature.values for feature in features]
    regression = Regression(values, examples.truths, recent.priors, trust, starting_weight)

    rows = old.rows + examples.size
    before = prior_weights(old, features, examples.size / rows, starting_weight)
    start = as_point(before, classes)
    # The examples are a sample of the new rows, so the earlier rows are thinned to match.
    fitted_rows = min(sum(examples.counts), MOST_FITTED_ROWS)
    thinning = fitted_rows / examples.size
    unit = fitted_rows / sum(examples.counts)
    counts = [unit * count for count in examples.counts]
    # How many times the old answers count. It is capped, as they are less sure than labels are.
    replays = min(old.rows / examples.size, sqrt(fitted_rows) / 2)

    targets = soft_targets(regression, start, counts, replays)
    totals = [counts[i] * (1 + replays) for i in regression.rows]
    penalties = penalties_for(before, len(classes), thinning)
    point = regression.fit(targets, totals, start, penalties, freedom(features, examples))

    by_name = {}
    for j, curvature in enumerate(regression.curvatures(point, counts)):
        offsets = point[len(features) + j :: len(features)]
        by_name[features[j].name] = TermWeight(
            value=point[j],
            precision=before[j].precision + curvature / thinning,
            offsets={label: offset for label, offset in zip(classes, offsets) if offset},
        )
    return TermWeights(by_name, rows, recent.counts)


def prior_weights(
    old: TermWeights, features: Sequence[Feature], new_share: float, starting_weight: float
) -> list[TermWeight]:
    """The centre and precision of the prior, where the new rows are this share of all.

    The terms change with the counts, so what the earlier rows showed of them is worth less.
    """
    start = TermWeight(starting_weight, 0.0, {})
    weights = []
    for feature in features:
        weight = old.of(feature.name, starting_weight).toward(start, new_share**RESTART_POWER)
        if feature.name == INTERCEPT:
            weights.append(weight.with_precision(INTERCEPT_PRECISION * old.rows))
        else:
            weights.append(weight.with_precision(weight.precision * (1 - new_share)))
    return weights


def as_point(weights: Sequence[TermWeight], classes: Sequence[Label]) -> list[float]:
    point = [weight.value for weight in weights]
    for label in classes:
        point += [weight.offsets.get(label, 0.0) for weight in weights]
    return point


def soft_targets(regression: Regression, start: Vector, counts: Vector, replays: float) -> Vector:
    """For each candidate, count · (1 if it is the true class + replays · its old probability)."""
    if not replays:
        return [counts[i] * is_true for i, is_true in zip(regression.rows, regression.is_true)]
    old_answers = map(exp, regression.log_probabilities(start))
    candidates = zip(regression.rows, regression.is_true, old_answers)
    return [counts[i] * (is_true + replays * p) for i, is_true, p in candidates]


def penalties_for(weights: Sequence[TermWeight], classes: int, thinning: float) -> list[float]:
    """The precision of the prior along each coordinate of a point. The intercept comes first."""
    precisions = [thinning * weight.precision for weight in weights]
    on_weights = [WEIGHT_RIDGE + precision for precision in precisions]
    offset_ridges = [INTERCEPT_RIDGE] + [OFFSET_RIDGE] * (len(weights) - 1)
    on_offsets = moved(offset_ridges, OFFSET_PRECISION / classes, precisions)
    return on_weights + on_offsets * classes


def freedom(features: Sequence[Feature], examples: CalibrationSet) -> list[bool]:
    """Which coordinates of a point may move. The intercept comes first.

    The intercept's weight would add the same to every class. Offsets need examples of every class,
    and between two classes a term's offsets would only repeat its weight.
    """
    classes = len(examples.shares)
    weights = [False] + [True] * (len(features) - 1)
    offsets = [examples.has_every_class]
    for feature in features[1:]:
        offsets.append(examples.has_every_class and feature.has_offsets and classes > 2)
    return weights + offsets * classes
