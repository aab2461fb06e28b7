"""The weights, and how they follow the data though no row is kept.

Rows are judged as they pass, each as if it alone were held out. The weights then move to suit them, held back
by their *evidence*: how sharply the loss of the earlier rows rose on either side. To forget is to step back.
"""

from __future__ import annotations

from math import exp, sqrt

from ...hints import Any, Collection, Counts, Label, Logs
from ...saved import fields, read_counts, read_mapping, read_number, require
from ..tallies import within
from .regression import Regression, moved
from .sample import Lesson

Name = tuple[Any, ...]  # (column, the term's number), or INTERCEPT
Weight = tuple[float, float, Counts]  # its value, its evidence, and each class's tilt

INTERCEPT = ()  # a term that is always 1, so that only its tilts matter
RIDGE, TILT_RIDGE, INTERCEPT_RIDGE = (
    3.0,
    6.0,
    1.0,
)  # They hold as evidence would, before there is any.
INTERCEPT_EVIDENCE, TILT_EVIDENCE = 0.12, 5  # from one row; in all classes, over the weight's own
MEMORY = 30  # rows, over which a run of some classes shows


def trust_in(rows: float, features: int) -> float:
    """A few rows can agree on any number of things by luck. Trust in them nears 1 as rows come."""
    doubt = 3 / (rows + 3)
    return max(1 - doubt, 1e-9) / max(features, 1) ** doubt  # type: ignore[no-any-return]


class Weighing:
    """It never changes. Learning, forgetting and merging each give a new one.

    rows: the observations that stand behind the weights.
    recent: the weight of each class in the last few rows.
    """

    def __init__(self, weights: dict[Name, Weight], rows: float, recent: Counts) -> None:
        self.weights, self.rows, self.recent = weights, rows, recent

    def of(self, name: Name, first_weight: float) -> Weight:
        return self.weights.get(name) or (first_weight, 0.0, {})

    def after(self, lesson: Lesson, forgotten: float = 0) -> Weighing:
        """The weights once the lesson's rows are learned, or taken back if they were this share of all."""
        classes, names, width = lesson.classes, [INTERCEPT] + lesson.names, 1 + len(lesson.names)
        shares, recent = self.class_shares(lesson)
        is_one_class, held = max(shares) == sum(shares), self.rows * (1 - forgotten)
        # Rows of one class cannot be got wrong, and teach nothing. Few rows left cannot bear a large step.
        size = 0 if is_one_class else min(self.rows - held, held) if forgotten else lesson.size
        sampled = min(sum(lesson.counts), size, 1e5)  # More would only blur the arithmetic.
        unit, thinning = sampled / sum(lesson.counts), sampled / size if size else 1
        counts = [unit * count for count in lesson.counts]
        terms = [[[1.0] * len(classes)] * len(counts)] + lesson.terms

        def doubted(point: Logs, doubt: float) -> list[float]:
            return [
                x + doubt * (lesson.first_weight * (j < width) - x) for j, x in enumerate(point)
            ]

        # The terms change with the counts, so what earlier rows showed of them fades.
        change = forgotten or size / (held + size or 1)
        values, earlier, tilts = zip(*[self.of(name, lesson.first_weight) for name in names])
        start = list(values) + [own.get(label, 0.0) for label in classes for own in tilts]
        start = start if forgotten else doubted(start, change**3)
        evidence = [INTERCEPT_EVIDENCE * held] + [each * (1 - change) for each in earlier[1:]]
        ridges = [INTERCEPT_RIDGE] + [TILT_RIDGE] * (width - 1)
        stiffness = moved([RIDGE] * width, thinning, evidence)
        stiffness += moved(ridges, thinning * TILT_EVIDENCE / len(classes), evidence) * len(classes)
        free = [False] + [True] * (width - 1) + lesson.tilted * len(classes)

        # Evidence holds each weight alone. To hold them together, today's answers echo the earlier rows.
        regression = Regression(terms, lesson.truths, lesson.trust, shares, lesson.first_weight)
        answers, own = (
            map(exp, regression.log_probabilities(start)),
            [counts[i] for i in regression.rows],
        )
        candidates = list(zip(own, answers, regression.hits))
        echo = min(held / (size or 1), sqrt(sampled) / 2)
        echo, sign = (echo + 1, -1) if forgotten else (echo, 1)
        targets = [count * (echo * p + sign * hit) for count, p, hit in candidates]
        point = regression.fit(
            targets, [count * (echo + sign) for count in own], start, stiffness, free
        )

        if (
            forgotten
        ):  # Wrong labels also spoilt the terms that the other rows' weights were fitted to.
            wrong = sum([count * (1 - p) for count, p, hit in candidates if hit]) / (sampled or 1)
            point = doubted(point, forgotten * min(2 * wrong + is_one_class, 1))
        else:
            evidence, held = (
                moved(evidence, 1 / thinning, regression.curvature(point, counts)),
                held + size,
            )
        by_class = [
            {c: x for c, x in zip(classes, point[width + j :: width]) if x} for j in range(width)
        ]
        return Weighing(dict(zip(names, zip(point, evidence, by_class))), held, recent)

    def class_shares(self, lesson: Lesson) -> tuple[Logs, Counts]:
        """The priors that the lesson's rows came with, and the recent classes, these rows included.

        They are the model's, unless rows come sorted or picked by class. Else a day's spam would teach that
        all is spam.
        """
        own = [0.0] * len(lesson.classes)
        for k, count in zip(lesson.truths, lesson.counts):
            own[k] += count
        recent = moved(
            own, exp(-sum(own) / MEMORY), [self.recent.get(label, 0) for label in lesson.classes]
        )
        total = sum(recent)
        surprise = sum(
            [(seen - total * p) ** 2 / (total * p + 1) for seen, p in zip(recent, lesson.priors)]
        )
        kept = {label: seen * min(MEMORY / total, 1) for label, seen in zip(lesson.classes, recent)}
        return own if surprise > len(own) + 2 else lesson.priors, kept

    def merged(self, other: Weighing) -> Weighing:
        """The mean of the weights, by the rows behind each. Their evidence adds."""
        rows, weights = self.rows + other.rows, dict(self.weights)
        share = other.rows / rows if rows else 0.5
        for name, (value, evidence, tilts) in other.weights.items():
            own_value, own_evidence, own_tilts = weights.get(name, (value, 0.0, tilts))
            labels = sorted(set(tilts) | set(own_tilts))
            mean = {c: (1 - share) * own_tilts.get(c, 0) + share * tilts.get(c, 0) for c in labels}
            weights[name] = (1 - share) * own_value + share * value, own_evidence + evidence, mean
        return Weighing(weights, rows, {})

    def saved(self, names: list[Name], labels: Collection[Label]) -> dict[str, Any]:
        """Only what belongs to these terms and classes, as others have been forgotten."""
        kept = [
            (name,) + self.weights[name] for name in [INTERCEPT] + names if name in self.weights
        ]
        terms = {
            name: [value, evidence, within(tilts, labels)] for name, value, evidence, tilts in kept
        }
        return {"terms": terms, "rows": self.rows, "recent": within(self.recent, labels)}


def read_weight(data: Any) -> Weight:
    require(
        type(data) is list and len(data) == 3, "expected a weight, its evidence and its tilts", data
    )
    tilts = read_mapping(data[2], lambda tilt: read_number(tilt, -1e16, 1e16))
    return read_number(data[0], 0, 1e16), read_number(data[1], 0, 1e100), tilts


def read_weighing(data: Any) -> Weighing:
    terms, rows, recent = fields(data, "terms", "rows", "recent")
    return Weighing(
        read_mapping(terms, read_weight), read_number(rows, 0, 1e80), read_counts(recent, 1e6)
    )
