"""The weights of the terms, as a model keeps, forgets, merges and saves them.

    score(class) = log P(class) + trust · (intercept(class) + Σ (weight + offset(class)) · term)

No row is kept. In its place each weight has a *precision*: how sharply the loss of the earlier rows
rose on either side of it. update.py uses that to weigh new rows against the earlier ones.
"""

from __future__ import annotations

from math import sqrt

from ...hints import Collection, Counts, Label, Mapping, Sequence
from ...store.checks import fields, read_counts, read_list, read_mapping, read_number, require

Name = tuple[object, ...]  # (column, which of its terms), or INTERCEPT
INTERCEPT: Name = ()  # a term that is always 1, so that only its offsets matter

PRIOR_ROWS = 3  # With this many rows, one term is trusted by half.
LEAST_TRUST = 1e-9  # keeps trust above 0 in a model that has faded to almost nothing
# Forgetting a share s of the rows moves the weights the share s^1.5 back to their start. So a large
# batch, which may have spoilt them, takes much with it, and many small ones take almost nothing.
FORGETTING_POWER = 1.5

# Bounds for a file, which are wider than any training can reach.
LARGEST_WEIGHT = 1e16
LARGEST_PRECISION = 1e100
MOST_SAVED_ROWS = 1e80
MOST_RECENT_ROWS = 1e6


def starting_weight_for(terms: int) -> float:
    """Between 1, which suits independent terms, and 1 / terms, which suits copies of one."""
    return 1 / sqrt(max(terms, 1))


def trust_in(rows: float, features: int) -> float:
    """A few rows can agree on any number of things by luck. Trust in them nears 1 as rows come.

        trust = (1 − doubt) / features^doubt,   where doubt = PRIOR_ROWS / (rows + PRIOR_ROWS)

    >>> [round(trust_in(rows, features=10), 2) for rows in (3, 30, 300)]
    [0.16, 0.74, 0.97]
    """
    doubt = PRIOR_ROWS / (rows + PRIOR_ROWS)
    luck: float = max(features, 1) ** doubt
    return max(1 - doubt, LEAST_TRUST) / luck


class TermWeight:
    """How much one term counts: in a class, `value` plus that class's entry in `offsets`.

    `precision` says how firmly the earlier rows hold it there.
    """

    def __init__(self, value: float, precision: float, offsets: Counts) -> None:
        self.value = value
        self.precision = precision
        self.offsets = offsets

    def toward(self, other: TermWeight, share: float) -> TermWeight:
        """Moved this share of the way to the other. The precision stays."""

        def between(ours: float, theirs: float) -> float:
            return (1 - share) * ours + share * theirs

        offsets = {}
        for label in {**self.offsets, **other.offsets}:
            offsets[label] = between(self.offsets.get(label, 0), other.offsets.get(label, 0))
        return TermWeight(between(self.value, other.value), self.precision, offsets)

    def with_precision(self, precision: float) -> TermWeight:
        return TermWeight(self.value, precision, self.offsets)


class TermWeights:
    """All of a model's weights. Every change gives a new object.

    rows: how many rows they were fitted to.
    recent: the weight of each class in the last few rows.
    """

    def __init__(self, by_name: Mapping[Name, TermWeight], rows: float, recent: Counts) -> None:
        self.by_name = by_name
        self.rows = rows
        self.recent = recent

    def of(self, name: Name, starting_weight: float) -> TermWeight:
        """A term that has never been fitted has the starting weight."""
        return self.by_name.get(name) or TermWeight(starting_weight, 0.0, {})

    def by_class(self, name: Name, classes: Sequence[Label], starting_weight: float) -> list[float]:
        """How much the term counts in each class, before trust."""
        weight = self.of(name, starting_weight)
        shared = 0.0 if name == INTERCEPT else weight.value
        return [shared + weight.offsets.get(label, 0) for label in classes]

    def with_recent(self, recent: Counts) -> TermWeights:
        return TermWeights(self.by_name, self.rows, recent)

    def faded(self, factor: float) -> TermWeights:
        """The same weights, which earlier rows hold less firmly."""
        by_name = {
            name: weight.with_precision(weight.precision * factor)
            for name, weight in self.by_name.items()
        }
        return TermWeights(by_name, self.rows * factor, self.recent)

    def after_forgetting(self, share: float, starting_weight: float) -> TermWeights:
        """Once this share of the rows is forgotten.

        It only weakens the weights. A step up the gradient of those rows' loss would be more exact
        for one call, but over many calls such steps grow without bound.
        """
        start = TermWeight(starting_weight, 0.0, {})
        by_name = {
            name: weight.toward(start, share**FORGETTING_POWER)
            for name, weight in self.by_name.items()
        }
        return TermWeights(by_name, self.rows, self.recent).faded(1 - share)

    def merged(self, other: TermWeights) -> TermWeights:
        """The mean of the weights, by the rows behind each. Their precisions add."""
        rows = self.rows + other.rows
        share = other.rows / rows if rows else 0.5
        by_name = {**self.by_name, **other.by_name}
        for name, ours in self.by_name.items():
            theirs = other.by_name.get(name)
            if theirs:
                mean = ours.toward(theirs, share)
                by_name[name] = mean.with_precision(ours.precision + theirs.precision)
        return TermWeights(by_name, rows, {})

    def within(self, names: Sequence[Name], labels: Collection[Label]) -> TermWeights:
        """Only what belongs to these terms and classes."""

        def of_labels(counts: Counts) -> Counts:
            return {label: counts[label] for label in labels if label in counts}

        by_name = {}
        for name in [INTERCEPT, *names]:
            weight = self.by_name.get(name)
            if weight:
                offsets = of_labels(weight.offsets)
                by_name[name] = TermWeight(weight.value, weight.precision, offsets)
        return TermWeights(by_name, self.rows, of_labels(self.recent))

    def saved(self) -> dict[str, object]:
        terms = {
            name: [weight.value, weight.precision, weight.offsets]
            for name, weight in self.by_name.items()
        }
        return {"terms": terms, "rows": self.rows, "recent": self.recent}


UNFITTED = TermWeights({}, 0, {})


def read_term_weight(data: object) -> TermWeight:
    entries = read_list(data, lambda entry: entry)
    require(len(entries) == 3, "expected a weight, its precision and its offsets", data)
    value, precision, offsets = entries
    return TermWeight(
        read_number(value, 0, LARGEST_WEIGHT),
        read_number(precision, 0, LARGEST_PRECISION),
        read_mapping(offsets, lambda offset: read_number(offset, -LARGEST_WEIGHT, LARGEST_WEIGHT)),
    )


def read_term_weights(data: object) -> TermWeights:
    """The inverse of `TermWeights.saved`, for data that may come from a file."""
    terms, rows, recent = fields(data, "terms", "rows", "recent")
    return TermWeights(
        read_mapping(terms, read_term_weight),
        read_number(rows, 0, MOST_SAVED_ROWS),
        read_counts(recent, MOST_RECENT_ROWS),
    )
