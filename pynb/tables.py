"""A fitted model as tables. Each says what the cells of one column add to the score of each class:

    score(class) = start[class] + Σ what each table adds for its column's cell

What is added is a list of logs, one for each class, where −∞ rules a class out. A missing cell adds
nothing, except in `Gaps`. The scorer, `explain`, the report and the predictors all read these
tables, and none of them knows which model made them.

    Table           Its cell                        What the cell adds
    Curves          a number                        the log density of each class's Gaussian
    ClippedCurves   a number                        the same, weighted and limited (CalibratedNB)
    Bins            a number                        the logs of the bin that it falls in
    Lookup          a category                      the logs of that category
    Features        a message, or a row of counts   the logs of each feature, times its count
    Gaps            anything                        the logs of being missing, or of being present
    Formula         anything                        what a kind of the user's own says
    Nothing         anything                        nothing
"""

from __future__ import annotations

from itertools import repeat
from math import fsum, inf, isfinite, log, nan, pi, sqrt

from .hints import Callable, Cell, Collection, Counts, Key, Label, Logs, Sequence
from .inputs.blocks import WHOLE_ROW
from .inputs.values import as_number, is_missing
from .learning.counting import tally

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .inputs.features import FeatureSource

TIE = 1e-12  # Within this gap, even carefully calculated numbers differ by rounding alone.
LONG_SUM = 200  # terms, in a plain sum of which rounding would pile up

ROOT_HALF = sqrt(0.5)
LOG_ROOT_PI = log(pi) / 2


class Term:
    """A feature, and the logs that it adds; or None if it is left out."""

    def __init__(self, feature: Key, logs: Logs | None) -> None:
        self.feature = feature
        self.logs = logs


class Working:
    """How a term is calculated by hand: from which value, and by which formula in each class."""

    def __init__(self, value: Cell = None, formulas: Sequence[str] = ()) -> None:
        self.value = value
        self.formulas = formulas


class Table:
    """What the cells of one column add. A subclass gives `logs`, and may speed up the rest."""

    def __init__(self, column: Key) -> None:
        self.column = column

    def logs(self, cell: Cell) -> Logs | None:
        """What the cell adds to each class, or None if it is left out. A bad cell is refused."""
        return None

    def add(self, scores: list[float], cell: Cell) -> None:
        """Add the cell's logs to a row's scores."""
        logs = self.logs(cell)
        if logs:
            for k, term in enumerate(logs):
                scores[k] += term

    def terms(self, cell: Cell, reference: int | None = None) -> list[Term]:
        """The logs feature by feature.

        `reference` is the position of a class. If it is given, the caller will only subtract that
        class's log from the others. So a table may return those differences, if it can find them
        more precisely than the logs themselves.
        """
        return [Term(self.column, self.logs(cell))]

    def is_evidence(self, cell: Cell) -> bool:
        """Whether the cell has anything that the model knows."""
        return bool(self.logs(cell))

    def working(self, cell: Cell) -> dict[Key, Working]:
        """The calculation by hand of each feature in `terms`."""
        return {self.column: Working(cell)}

    def renew(self, k: int, label: Label) -> bool:
        """Catch up after a single row of this label was learned, and say whether that was done.

        k is the label's position among the classes. A table that says no is made afresh.
        """
        return False


class Nothing(Table):
    """For a column that is ignored."""

    def renew(self, k: int, label: Label) -> bool:
        return True


class Formula(Table):
    """Any function from a cell to its logs. It cannot be exported."""

    def __init__(self, column: Key, logs: Callable[[Cell], Logs | None]) -> None:
        self.column = column
        self._function = logs

    def logs(self, cell: Cell) -> Logs | None:
        return self._function(cell)

    def add(self, scores: list[float], cell: Cell) -> None:
        super().add(scores, cell)
        # A log of +∞ may meet one of −∞. Spoiling all the scores has the row summed with care.
        if not all(score < inf for score in scores):
            scores[:] = [nan] * len(scores)


class Gaps(Table):
    """A missing cell adds `if_missing`, and any other adds `if_present`.

    A row that lacks the column has a missing cell there. The column's other tables check the cell.
    """

    def __init__(self, column: Key, if_missing: Logs, if_present: Logs) -> None:
        self.column = column
        self.if_missing = if_missing
        self.if_present = if_present

    def logs(self, cell: Cell) -> Logs:
        return self.if_missing if is_missing(cell) else self.if_present

    def working(self, cell: Cell) -> dict[Key, Working]:
        return {self.column: Working("(missing)" if is_missing(cell) else None)}


# Numbers


class Curve:
    """The Gaussian of class k, arranged so that its log density takes few steps:

    log N(x; mean, deviation²) = peak − ((x − mean) · scale)²
    """

    __slots__ = ("deviation", "k", "mean", "peak", "scale")

    def __init__(self, k: int, mean: float, deviation: float) -> None:
        self.k = k
        self.move(mean, deviation)

    def move(self, mean: float, deviation: float) -> None:
        self.mean = mean
        self.deviation = deviation
        self.scale = ROOT_HALF / deviation
        self.peak = log(self.scale) - LOG_ROOT_PI

    def weighted(self, weight: float) -> Curve:
        """A curve whose logs are so many times this one's."""
        curve = Curve(self.k, self.mean, self.deviation)
        curve.scale *= sqrt(weight)
        curve.peak *= weight
        return curve


class Curves(Table):
    """A number adds its log density under each class's Gaussian."""

    weight = 1.0  # how much the column counts

    def __init__(self, column: Key, means: Sequence[float], deviations: Sequence[float]) -> None:
        self.column = column
        self.curves = list(map(Curve, range(len(means)), means, deviations))

    @property
    def means(self) -> list[float]:
        return [curve.mean for curve in self.curves]

    @property
    def deviations(self) -> list[float]:
        return [curve.deviation for curve in self.curves]

    def add(self, scores: list[float], cell: Cell) -> None:
        # An infinite float passes here. It spoils the scores, and is refused on a second look.
        x = cell if type(cell) is float and cell == cell else as_number(self.column, cell)
        if x is not None:
            for curve in self.curves:
                z = (x - curve.mean) * curve.scale
                scores[curve.k] += curve.peak - z * z

    def logs(self, cell: Cell) -> Logs | None:
        x = as_number(self.column, cell)
        if x is None:
            return None
        logs = [0.0] * len(self.curves)
        self.add(logs, x)
        return logs

    def terms(self, cell: Cell, reference: int | None = None) -> list[Term]:
        x = as_number(self.column, cell)
        if reference is None or x is None:
            return super().terms(cell)
        ratios = [log_density_ratio(x, curve, self.curves[reference]) for curve in self.curves]
        return [Term(self.column, ratios)]

    def working(self, cell: Cell) -> dict[Key, Working]:
        formulas = [
            f"N({cell}; mean {curve.mean:.10g}, variance {curve.deviation * curve.deviation:.8g})"
            for curve in self.curves
        ]
        return {self.column: Working(cell, formulas)}


def log_density_ratio(x: float, first: Curve, second: Curve) -> float:
    """log(the first density / the second) at x, without subtracting one huge z² from another.

    z₁² − z₂² is (z₁ − z₂)(z₁ + z₂). For equal curves z₁ − z₂ is exactly 0, however far out x is.
    """
    if first.deviation < second.deviation:
        return -log_density_ratio(x, second, first)
    wide = first
    narrow = second
    mean = wide.mean
    deviation = wide.deviation
    # Far out, even the last digit of a parameter would decide. So treat a near tie as a tie.
    if deviation - narrow.deviation <= TIE * deviation:
        deviation = narrow.deviation
        if abs(mean - narrow.mean) <= TIE * deviation:
            mean = narrow.mean
    narrow_z = (x - narrow.mean) / narrow.deviation
    z_sum = (x - mean) / deviation + narrow_z
    z_difference = narrow_z * ((narrow.deviation - deviation) / deviation)
    z_difference += (narrow.mean - mean) / deviation
    return log(narrow.deviation) - log(deviation) - z_difference * z_sum / 2


class ClippedCurves(Curves):
    """A number adds weight · max(its log density − the best class's, −clip).

    A number below `lowest` or above `highest` is left out.
    """

    def __init__(
        self,
        column: Key,
        means: Sequence[float],
        deviations: Sequence[float],
        weight: float,
        clip: float,
        lowest: float = -inf,
        highest: float = inf,
    ) -> None:
        super().__init__(column, means, deviations)
        self.curves = [curve.weighted(weight) for curve in self.curves]
        self.weight = weight
        self.clip = clip
        self.lowest = lowest
        self.highest = highest

    def add(self, scores: list[float], cell: Cell) -> None:
        Table.add(self, scores, cell)  # Clipping needs all the logs, so there is no short cut.

    def logs(self, cell: Cell) -> Logs | None:
        x = as_number(self.column, cell)
        if x is None or not self.lowest <= x <= self.highest:
            return None
        heights = []
        for curve in self.curves:
            z = (x - curve.mean) * curve.scale
            heights.append(curve.peak - z * z)
        best = max(heights)
        floor = -self.clip * self.weight
        return [height - best if height - best > floor else floor for height in heights]

    def terms(self, cell: Cell, reference: int | None = None) -> list[Term]:
        return super().terms(cell)  # Clipped logs are never huge, so they need no reference.


class Bins(Table):
    """A number adds by_bin[i], where it is above i of the rising `edges`.

    A number below `lowest` or above `highest` is left out. With no bins it is only checked.
    """

    def __init__(
        self,
        column: Key,
        edges: Sequence[float] = (),
        by_bin: Sequence[Logs] = (),
        lowest: float = -inf,
        highest: float = inf,
    ) -> None:
        self.column = column
        self.edges = edges
        self.by_bin = by_bin
        self.lowest = lowest
        self.highest = highest

    def bin_of(self, x: float) -> int:
        return len([edge for edge in self.edges if edge < x])

    def logs(self, cell: Cell) -> Logs | None:
        x = as_number(self.column, cell)
        if x is None or not self.by_bin or not self.lowest <= x <= self.highest:
            return None
        return self.by_bin[self.bin_of(x)]


# Categories, counts and words


class Counted(Table):
    """A known feature has the logs weigh(its count in each class).

    They are worked out on first use, so that learning one more row never visits the vocabulary.

    known: the features that give evidence.
    counts: for each class, the count of each feature.
    weigh: the model's formula, from a feature's count in each class to its log in each.
    """

    def __init__(
        self,
        column: Key,
        known: Collection[Key],
        counts: list[Counts],
        weigh: Callable[[Sequence[float]], Logs],
    ) -> None:
        self.column = column
        self.known = known
        self.counts = counts
        self.weigh = weigh
        self._cache: dict[Key, Logs] = {}

    def counts_of(self, feature: Key) -> Sequence[float]:
        by_class = []
        for counts in self.counts:  # For a few classes, a loop is quicker than a comprehension.
            by_class.append(counts.get(feature, 0))
        return by_class

    def look_up(self, feature: Key) -> Logs | None:
        """What one occurrence of the feature adds, or None if it is unknown."""
        logs = self._cache.get(feature)
        if logs is None and feature in self.known:
            logs = self._cache[feature] = self.work_out(feature)
        return logs

    def work_out(self, feature: Key) -> Logs:
        return self.weigh(self.counts_of(feature))

    def is_separable(self) -> bool:
        """Whether a class's log depends on nothing but the feature's count in that class.

        Then a fast path can work out each count once, for all the features that have it.
        """
        return False

    def exceptions(self) -> Collection[Key]:
        """The features of which `is_separable` does not hold."""
        return ()


class Lookup(Counted):
    """A category adds its logs.

    check: refuses an unknown cell that could never be a category, and says whether it has a value.
    unseen: what an unknown category adds, if the smoothing leaves a share for such.
    """

    def __init__(
        self,
        column: Key,
        known: Collection[Key],
        counts: list[Counts],
        weigh: Callable[[Sequence[float]], Logs],
        check: Callable[[Cell], bool] = lambda cell: not is_missing(cell),
        unseen: Logs | None = None,
    ) -> None:
        super().__init__(column, known, counts, weigh)
        self.check = check
        self.unseen = unseen

    def logs(self, cell: Cell) -> Logs | None:
        try:
            logs = self._cache.get(cell)
        except TypeError:  # It cannot be hashed, so it is either missing or refused here.
            self.check(cell)
            return None
        if logs is None:
            logs = self.look_up(cell)
        if logs is None and cell is not None and self.check(cell):
            return self.unseen
        return logs


class Features(Counted):
    """Each known feature of a message, or of a row of counts, adds its logs as often as it occurs.

    source: finds the features in a cell.
    damped: whether the sum is divided by the square root of the number of known features.
    blank: what a cell with no feature adds. It is empty unless absence is evidence, and then the
        subclass adds it.
    """

    def __init__(
        self,
        column: Key,
        known: Collection[Key],
        counts: list[Counts],
        weigh: Callable[[Sequence[float]], Logs],
        source: FeatureSource,
        damped: bool = False,
        blank: Logs = (),
    ) -> None:
        super().__init__(column, known, counts, weigh)
        self.source = source
        self.damped = damped
        self.blank = blank

    def add(self, scores: list[float], cell: Cell) -> None:
        features, counts = self.source.read(cell)
        cached = self._cache.get
        by_feature = []
        for feature, count in zip(features, counts or repeat(1)):
            logs = cached(feature) or self.look_up(feature)
            if logs:
                by_feature.append(logs if count == 1 else [count * x for x in logs])
        total = sum if len(by_feature) < LONG_SUM else exact_sum
        divisor = sqrt(len(by_feature)) if self.damped else 1
        for k, terms in enumerate(zip(*by_feature)):
            scores[k] += total(terms) / divisor

    def terms(self, cell: Cell, reference: int | None = None) -> list[Term]:
        counts = self.counts_in(cell)
        if not counts and self.column is not WHOLE_ROW:
            return [Term(self.column, None)]
        known = [feature for feature in counts if feature in self.known]
        divisor = sqrt(len(known)) if self.damped else 1
        terms = []
        for feature, count in counts.items():
            logs = self.own_logs(feature)
            if logs is not None:
                logs = [count * x / divisor for x in logs]
            terms.append(Term(self.name_of(feature), logs))
        return terms

    def counts_in(self, cell: Cell) -> Counts:
        features, counts = self.source.read(cell)
        return tally(features, counts)

    def name_of(self, feature: Key) -> Key:
        """A word in a table's column of text is named by both."""
        return feature if self.column is WHOLE_ROW else (self.column, feature)

    def own_logs(self, feature: Key) -> Logs | None:
        """log P(feature | class). It is what the feature adds, unless its absence counts too."""
        return self.look_up(feature)

    def is_evidence(self, cell: Cell) -> bool:
        features, _ = self.source.read(cell)
        return any(feature in self.known for feature in features)

    def working(self, cell: Cell) -> dict[Key, Working]:
        workings = {}
        for feature, count in self.counts_in(cell).items():
            is_one_word = count == 1 and self.source.has_words
            value = None if is_one_word else count
            workings[self.name_of(feature)] = Working(value, self.by_hand(feature, count))
        return workings

    def by_hand(self, feature: Key, count: float) -> Sequence[str]:
        """The formula, in each class, of the factor for so many occurrences of a feature."""
        return ()


def exact_sum(values: Sequence[float]) -> float:
    rough = sum(values)
    return fsum(values) if isfinite(rough) else rough  # `fsum` raises where a sum overflows.
