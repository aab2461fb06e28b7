"""One column of a model: its statistics in each class, their saved form, and the tables that they give."""

from __future__ import annotations

from .cells import copied, is_missing, plain, without_gaps
from .errors import PynbError, bad_cell, never_learned, shown
from .header import Header
from .hints import Any, Key, Label, Logs, Sequence, Settings, Weights
from .journal import Journal
from .tables import Formula, Table


class Column:
    """A kind of column. One of your own needs only `summarize`, `combine` and `log_likelihood`.

    Statistics hold nothing smoothed, and they add. So fitting, learning more, merging and loading are one
    operation. They are saved as they are, if they are made of lists, numbers and dicts with string keys.
    """

    kind = ""  # its name in `kinds` and in a file

    def __init__(self, key: Key, settings: Settings, header: Header) -> None:
        self.key, self.settings = key, settings
        self.statistics: dict[Label, Any] = {}  # A class that has had no value has none.

    def summarize(self, values: Sequence[Any], weights: Any) -> Any:
        """The statistics of some of one class's values, none of them missing. Bad values are refused here."""
        raise NotImplementedError

    def combine(self, first: Any, second: Any) -> Any:
        """New statistics, for the rows of both."""
        raise NotImplementedError

    def separate(self, total: Any, part: Any) -> Any:
        """The inverse of `combine`, or None if no value is left."""
        raise PynbError(f"column {shown(self.key)}: its kind, {shown(self.kind)}, cannot forget")

    def scale(self, statistics: Any, factor: float) -> Any:
        """New statistics, for the same rows with their weights multiplied by the factor."""
        raise PynbError(f"column {shown(self.key)}: its kind, {shown(self.kind)}, cannot fade")

    def log_likelihood(self, value: Any, statistics: Any) -> float:
        """log P(value | class), from that class's statistics, which are None if it has had no value."""
        raise NotImplementedError

    # pynb's own kinds replace some of what follows.

    def summary(self, cells: Sequence[Any], weights: Weights) -> Any:
        """The statistics of some of one class's cells, or None if all are missing."""
        cells = [None if is_missing(cell) else plain(cell) for cell in cells]
        values, weights = without_gaps(cells, weights or [1] * len(cells))
        return self.trying(values[0], self.summarize, values, weights) if values else None

    def trying(self, cell: Any, function: Any, *arguments: Any) -> Any:
        """A kind of one's own need not check its cells: whatever it cannot work with is refused."""
        try:
            return function(*arguments)
        except (TypeError, ValueError, ArithmeticError) as error:
            raise bad_cell(
                self.key, cell, f"does not suit the kind {shown(self.kind)}: {error}"
            ) from None

    def learn(self, label: Label, cells: Sequence[Any], weights: Weights, journal: Journal) -> None:
        part = self.summary(cells, weights)
        if part is not None:
            self.add(label, part, journal)

    def learn_cell(self, label: Label, cell: Any, journal: Journal) -> None:
        """Learn one cell quickly, or raise ValueError, and its row then goes the long way."""
        raise ValueError("this kind has no short way")

    def renew(self, table: Any, k: int, label: Label) -> bool:
        """Bring its table up to date after class k has learned a cell, if that is quick, and say so."""
        return False

    def add(self, label: Label, part: Any, journal: Journal) -> None:
        total = self.statistics.get(label)
        journal.put(self.statistics, label, part if total is None else self.combine(total, part))

    def forget(
        self, label: Label, cells: Any, weights: Weights, left: float, journal: Journal
    ) -> None:
        """`left` is the weight that the class keeps. It is an int if no row had a weight."""
        part = self.summary(cells, weights)
        if part is not None:
            journal.put(self.statistics, label, self.separate(self.learned(label), part))

    def fade(self, label: Label, factor: float, journal: Journal) -> None:
        if label in self.statistics:
            journal.put(self.statistics, label, self.scale(self.statistics[label], factor))

    def learned(self, label: Label) -> Any:
        if label not in self.statistics:
            raise never_learned("column", self.key)
        return self.statistics[label]

    def is_empty(self) -> bool:
        return not self.statistics

    def weight_of(self, statistics: Any) -> float:
        """The weight of the rows that had a value, or 0 if the statistics do not say."""
        return 0

    def merge(self, other: Any, journal: Journal) -> None:
        """Add the same column of another model, which is used up."""
        for label, part in other.statistics.items():
            self.add(label, part, journal)

    def tables(self, classes: list[Label]) -> list[Table]:
        """The only step that smooths."""
        by_class = [self.statistics.get(label) for label in classes]

        def logs(cell: Any) -> Logs | None:
            if is_missing(cell) or not self.statistics:
                return None
            found = [
                float(self.trying(cell, self.log_likelihood, plain(cell), each))
                for each in by_class
            ]
            if any(map(is_missing, found)):
                raise bad_cell(self.key, cell, "has a log likelihood of NaN")
            return found

        return [Formula(self.key, logs)]

    def strengths(self, label: Label) -> list[tuple[Key, float]]:
        """Each discrete feature's log ratio of its probability in one class to that in the rest."""
        return []

    def save(self, statistics: Any) -> Any:
        """One class's statistics as lists, numbers and dicts."""
        return copied(statistics)

    def load(self, data: Any, weight: float) -> Any:
        """The inverse of `save`, for a class of this weight. The data may be a file's: check and copy it."""
        return copied(data)

    def state(self) -> dict[str, Any]:
        """What must be saved besides the statistics."""
        return {}

    def restore(self, state: dict[str, Any]) -> None:
        """Take the entries that `state` gives out of a file's. Any that are left are refused."""
