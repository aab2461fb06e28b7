"""A fitted model as tables, which know no model:

    score(class) = start[class] + Σ what each table adds for its column's cell

`Logs` have one number for each class, and −∞ rules a class out. A missing cell adds nothing, but
in `Gaps`.
"""

from __future__ import annotations

from math import fsum, inf, log, pi, sqrt

from .cells import as_number, is_missing, tally
from .hints import Any, Callable, Collection, Counts, Formulas, Key, Logs, Sequence, Term

Working = tuple[Any, Formulas]

FAR = 1e5  # Past this size, a score's rounding error would show in the posterior.
CLOSE = 1e-8  # Within this gap, rounding error could pick the label.
TIE = 1e-12  # Within this gap, even careful scores differ by rounding alone.
JOINT, ODDS, WINNERS = "joint", "odds", "winners"  # what a caller needs of the scores
ROOT_HALF, LOG_ROOT_PI = sqrt(0.5), log(pi) / 2


class Table:
    """What the cells of one column add. This one adds nothing. A subclass gives `logs`, or else `add`."""

    damped = False  # whether a sum over features is divided by the square root of their number

    def __init__(self, column: Key) -> None:
        self.column = column

    def logs(self, cell: Any) -> Logs | None:
        """What the cell adds to each class, or None if it is left out. A bad cell is refused."""

    def add(self, scores: list[float], cell: Any) -> None:
        for k, term in enumerate(self.logs(cell) or ()):
            scores[k] += term

    def terms(self, cell: Any, reference: int | None = None) -> list[Term]:
        """The logs feature by feature. Given a reference class, they may lack a constant."""
        return [(self.column, self.logs(cell))]

    def is_evidence(self, cell: Any) -> bool:
        return bool(self.logs(cell))

    def working(self, cell: Any) -> list[Working]:
        """For each term, the value that gave it, and how its factor is calculated by hand in each class."""
        return [(cell, ())]


class Formula(Table):
    """Any function of a cell. It cannot be exported."""

    def __init__(self, column: Key, logs: Callable[[Any], Logs | None]) -> None:
        self.column, self.logs = column, logs  # type: ignore[method-assign, assignment]


class Curves(Table):
    """A number x adds log N(x; mean, deviation²), which is peak − ((x − mean) · scale)²."""

    weight, clip = 1.0, inf

    def __init__(self, column: Key, means: Logs, deviations: Logs) -> None:
        self.column, self.means, self.deviations = column, list(means), list(deviations)
        self.shapes: list[Any] = list(means)
        for k, deviation in enumerate(deviations):
            self.place(k, means[k], deviation)

    def place(self, k: int, mean: float, deviation: float) -> None:
        self.means[k], self.deviations[k], scale = mean, deviation, ROOT_HALF / deviation
        self.shapes[k] = k, mean, scale, log(scale) - LOG_ROOT_PI

    def add(self, scores: list[float], cell: Any) -> None:
        if (type(cell) is float and cell == cell) or (
            cell := as_number(self.column, cell)
        ) is not None:
            for k, mean, scale, peak in self.shapes:
                z = (cell - mean) * scale
                scores[k] += peak - z * z

    def logs(self, cell: Any) -> Logs | None:
        logs, x = [0.0] * len(self.shapes), as_number(self.column, cell)
        self.add(logs, x)
        return None if x is None else logs

    def terms(self, cell: Any, reference: int | None = None) -> list[Term]:
        x = as_number(self.column, cell)
        if reference is None or x is None or self.clip < inf:
            return [(self.column, self.logs(cell))]
        curves = list(zip(self.means, self.deviations))
        return [(self.column, [log_density_ratio(x, curve, curves[reference]) for curve in curves])]

    def working(self, cell: Any) -> list[Working]:
        curves = zip(self.means, self.deviations)
        return [
            (cell, [f"N({cell}; mean {mean:.10g}, variance {sd * sd:.8g})" for mean, sd in curves])
        ]


class ClippedCurves(Curves):
    """Each log has the best class's taken off, is raised to −clip, and is multiplied by the weight.

    A number below `lowest` or above `highest` is left out.
    """

    def __init__(
        self,
        column: Key,
        means: Logs,
        deviations: Logs,
        weight: float,
        clip: float,
        lowest: float = -inf,
        highest: float = inf,
    ) -> None:
        super().__init__(column, means, deviations)
        self.weight, self.clip = weight, clip
        self.lowest, self.highest = lowest, highest
        self.shapes = [
            (k, mean, scale * sqrt(weight), peak * weight) for k, mean, scale, peak in self.shapes
        ]

    def add(self, scores: list[float], cell: Any) -> None:
        x = as_number(self.column, cell)
        if x is not None and self.lowest <= x <= self.highest:
            heights = [
                peak - (x - mean) * scale * (x - mean) * scale
                for _, mean, scale, peak in self.shapes
            ]
            top, floor = max(heights), -self.clip * self.weight
            for k, height in enumerate(heights):
                scores[k] += height - top if height - top > floor else floor

    def logs(self, cell: Any) -> Logs | None:
        x = as_number(self.column, cell)
        if x is None or not self.lowest <= x <= self.highest:
            return None
        return super().logs(x)


def log_density_ratio(x: float, first: tuple[float, float], second: tuple[float, float]) -> float:
    """log(first density / second density) at x, without subtracting one huge z² from another.

    z² − z₂² is (z − z₂)(z + z₂), and z − z₂ is exact for equal curves however far out x is.
    """
    (mean, deviation), (narrow_mean, narrow_deviation) = first, second
    if deviation < narrow_deviation:
        return -log_density_ratio(x, second, first)
    # Far out, even the last digit of a parameter would decide. So what only rounding parts is equal.
    if deviation - narrow_deviation <= TIE * deviation:
        deviation = narrow_deviation
        mean = narrow_mean if abs(mean - narrow_mean) <= TIE * deviation else mean
    narrow_z = (x - narrow_mean) / narrow_deviation
    gap = narrow_z * ((narrow_deviation - deviation) / deviation) + (narrow_mean - mean) / deviation
    return log(narrow_deviation) - log(deviation) - gap * ((x - mean) / deviation + narrow_z) / 2


class Bins(Table):
    """A number adds by_bin[i], where it is above i of the rising `edges`.

    A number below `lowest` or above `highest` is left out. With no bins it is only checked.
    """

    written: Sequence[Formulas] = ()  # the same by hand

    def __init__(
        self,
        column: Key,
        edges: Sequence[float] = (),
        by_bin: Sequence[Logs] = (),
        lowest: float = -inf,
        highest: float = inf,
    ) -> None:
        self.column, self.edges, self.by_bin = column, edges, by_bin
        self.lowest, self.highest = lowest, highest

    def logs(self, cell: Any) -> Logs | None:
        x = as_number(self.column, cell)
        if x is None or not self.by_bin or not self.lowest <= x <= self.highest:
            return None
        return self.by_bin[sum([edge < x for edge in self.edges])]

    def working(self, cell: Any) -> list[Working]:
        logs = self.written and self.logs(cell)
        return [(cell, self.written[self.by_bin.index(logs)] if logs else ())]


class Gaps(Table):
    """A missing cell adds `if_missing`, and any other adds `if_present`.

    A row that lacks the column has a missing cell there. The column's other tables check the cell.
    """

    def __init__(self, column: Key, if_missing: Logs, if_present: Logs) -> None:
        self.column = column
        self.if_missing = if_missing
        self.if_present = if_present

    def logs(self, cell: Any) -> Logs:
        return self.if_missing if is_missing(cell) else self.if_present

    def working(self, cell: Any) -> list[Working]:
        return [("(missing)" if is_missing(cell) else None, ())]


class Counted(Table):
    """A known feature's logs are weigh(its count in each class).

    They are worked out on first use, so that learning one more row never visits the whole vocabulary.
    """

    separable = True  # whether a class's log depends on that class's count alone

    def __init__(
        self, column: Key, known: Collection[Key], counts: list[Counts], weigh: Any
    ) -> None:
        self.column, self.known, self.counts, self.weigh = column, known, counts, weigh
        self.cache: dict[Key, Logs] = {}
        self.packs: dict[int, Any] = {}  # the same, as long batches want it

    def counts_of(self, feature: Key) -> Logs:
        return [counts.get(feature, 0) for counts in self.counts]

    def look_up(self, feature: Key) -> Logs | None:
        if feature in self.known:
            self.cache[feature] = self.weigh(self.counts_of(feature))
        return self.cache.get(feature)

    def by_hand(self, feature: Key, count: float = 1) -> Formulas:
        return (
            self.weigh.written(self.counts_of(feature), count)
            if hasattr(self.weigh, "written")
            else ()
        )


class Lookup(Counted):
    """A category adds its logs. An unknown one adds `unseen`, if `check` takes it for a category at all."""

    check: Callable[[Any], bool]
    unseen: Logs | None = (
        None  # if the smoothing leaves a share for categories that were never seen
    )

    def logs(self, cell: Any) -> Logs | None:
        try:
            logs = self.cache.get(cell) or self.look_up(cell)
        except TypeError:  # It cannot be hashed.
            logs = None
        return logs or (self.unseen if cell is not None and self.check(cell) else None)

    def working(self, cell: Any) -> list[Working]:
        return [(cell, self.by_hand(cell) if self.logs(cell) else ())]


class Features(Counted):
    """Each known feature of a message, or of a row of counts, adds its logs as often as it occurs.

    `source.read(cell)` gives the features, and their counts, or None if each counts once.
    """

    source: Any
    blank: Logs = ()  # what a cell with no feature adds
    irregular: Collection[Key] = ()  # features that are not `separable`, even if the rest are

    def add(self, scores: list[float], cell: Any) -> None:
        features, counts = self.source.read(cell)
        cached, known, vectors = self.cache.get, self.known, []
        for feature, n in zip(features, counts or [1] * len(features)):
            if logs := cached(feature) or (feature in known and self.look_up(feature)):
                vectors.append(logs if n == 1 else [n * x for x in logs])
        total = sum if len(vectors) < 200 else fsum  # Rounding would pile up in a long plain sum.
        divisor = sqrt(len(vectors)) if self.damped else 1
        for k, column in enumerate(zip(*vectors)):
            scores[k] += total(column) / divisor

    def terms(self, cell: Any, reference: int | None = None) -> list[Term]:
        counts, column = tally(*self.source.read(cell)), self.column
        divisor = sqrt(sum([feature in self.known for feature in counts])) if self.damped else 1
        terms: list[Term] = []
        for feature, count in counts.items():
            logs = [count * x / divisor for x in self.own_logs(feature) or ()]
            terms.append((feature if column is None else (column, feature), logs or None))
        return terms if terms or column is None else [(column, None)]

    def working(self, cell: Any) -> list[Working]:
        counts = tally(*self.source.read(cell)).items()
        return [
            (None if n == 1 and self.source.tokenizer else n, self.by_hand(key, n))
            for key, n in counts
        ]

    def dense(self) -> list[Logs]:
        """What a count of 1 adds, at each position of a list."""
        nothing = [0.0] * len(self.counts)
        return [
            self.cache.get(key) or self.look_up(key) or nothing
            for key in self.source.header.in_order()
        ]

    def own_logs(self, feature: Key) -> Logs | None:
        """log P(feature | class)."""
        return self.cache.get(feature) or self.look_up(feature)

    def is_evidence(self, cell: Any) -> bool:
        return any([feature in self.known for feature in self.source.read(cell)[0]])
