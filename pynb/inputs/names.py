"""The names of a model's columns, and their order.

A model that was fitted on lists has *positions*, 0 to width − 1. One that was fitted on dicts or
frames has *names*. Each name has a *rank*: the order in which training met it.

A model with names can take a list too, but only if the order of its names is *settled*: some row
gave every name in the order of their ranks, and no row had contradicted that order.

    Rows learned                          The list [1, 2] is
    {"a": 1, "b": 2}                      a = 1 and b = 2
    {"a": 1}, {"b": 2}                    refused, as no row had both
    {"a": 1, "b": 2}, {"b": 2, "a": 1}    refused, as the rows disagree

Once a call has ended with the order settled, the rows of later calls cannot contradict it.
"""

from __future__ import annotations

from ..errors import PynbError, shown
from ..hints import Collection, Counts, Iterable, Json, Key, Sequence
from ..learning.counting import faded_counts, less
from ..learning.undo import UndoLog
from .values import is_missing, plain

CONTRADICTED = -1  # in place of the number of settled ranks: no order will ever be sure


class Order:
    """The column of each cell of a row, and the width of a list that fits, or 0 if none does."""

    def __init__(self, keys: Sequence[Key], list_width: int) -> None:
        self.keys = keys
        self.list_width = list_width


class ColumnNames:
    """The positions or the names that a model's rows have had.

    width: the number of positions, or 0 if the columns have names.
    ranks: the rank of each name. `next_rank` is the one that a new name will get.
    settled_ranks: how many ranks, from 0, are in a settled order; or else CONTRADICTED.
    mentions: the weight of the rows that had each name, even for a gap. `forget` drops a name when
        this falls to 0.
    is_fixed: whether pruning has closed the model to new names.
    """

    def __init__(self) -> None:
        self.width = 0
        self.ranks: dict[Key, int] = {}
        self.next_rank = 0
        self.settled_ranks = 0
        self.mentions: Counts = {}
        self.is_fixed = False
        self._order: Order | None = None  # worked out on first use

    @property
    def known(self) -> Collection[Key]:
        """Positions stay a `range`, as a sparse matrix may have billions."""
        return range(self.width) if self.width else self.ranks

    def has(self, key: Key) -> bool:
        if self.width:  # A `range` would search all of itself for what is no integer.
            return type(key) is int and 0 <= key < self.width
        return key in self.ranks

    def order(self) -> Order:
        if self._order is None:
            self._order = self._work_out_order()
        return self._order

    def _work_out_order(self) -> Order:
        if self.width:
            return Order(range(self.width), self.width)
        if not self.ranks:
            return Order((), 0)
        positions = range(len(self.ranks))
        if all(position in self.ranks for position in positions):  # The names are 0 to n − 1.
            return Order(positions, len(positions))
        keys = tuple(self._by_rank())
        highest_rank = self.ranks[keys[-1]]
        takes_lists = highest_rank < self.settled_ranks
        return Order(keys, len(keys) if takes_lists else 0)

    def _by_rank(self) -> list[Key]:
        return sorted(self.ranks, key=self.ranks.__getitem__)

    def is_settled(self) -> bool:
        """Whether there are names, and none has come since their order was settled."""
        return 0 < self.next_rank <= self.settled_ranks

    # Checking rows

    def for_width(self, width: int) -> Sequence[Key]:
        """The columns of a row that comes without names."""
        order = self.order()
        keys = order.keys or range(width)
        if width == 0 or width != len(keys):
            raise wrong_width(width, keys)
        if self.ranks and not order.list_width:
            doubt = f"training left the order of the columns {shown(list(keys))} in doubt"
            raise PynbError(f"without names: {doubt}; pass a dict, such as dict(zip(names, row))")
        return keys

    def check_names(self, names: Iterable[Key]) -> None:
        """Refuse names where the columns are positions, as none would ever match."""
        if not self.width:
            return
        for name in names:
            if type(name) is not int and type(plain(name)) is not int:
                problem = "the model's columns have no names; use lists"
                raise PynbError(f"column {shown(name)}: {problem}")

    def check_spelling(self, names: Collection[Key]) -> None:
        """A query may have extra columns, or lack some. Both at once is probably a misspelling."""
        known = self.known
        extra = [name for name in names if name not in known]
        if extra and len(names) - len(extra) < len(known):
            if len(extra) == len(names):
                self.check_names(names)
            lacking = next(name for name in self.order().keys if name not in names)
            problem = f"column {shown(extra[0])}: it is unknown, and {shown(lacking)} is absent"
            raise PynbError(f"{problem}; correct the spelling, or drop the extra columns")

    # Learning

    def register_positions(self, width: int, undo: UndoLog) -> None:
        """Note rows that were lists, in a model that has no names."""
        if not self.width:
            self._change("width", width, undo)

    def register(self, mentions: Counts, earlier_weight: float, undo: UndoLog) -> None:
        """Note the names of some rows, each with the weight of the rows that have it.

        `earlier_weight` is that of all rows before these. If they were lists, each of them
        mentioned every position.
        """
        if self.width:
            if self.is_fixed or all(0 <= name < self.width for name in mentions):
                return
            self._name_the_positions(earlier_weight, undo)
        new = [name for name in mentions if name not in self.ranks]
        if new and self.is_fixed:
            mentions = {name: weight for name, weight in mentions.items() if name in self.ranks}
        elif new:
            self._add_ranks(new, undo)
        undo.add(self.mentions, mentions)

    def _name_the_positions(self, weight: float, undo: UndoLog) -> None:
        """A dict has a position past the last, so all positions become names."""
        positions = range(self.width)
        self._change("width", 0, undo)
        self.register(dict.fromkeys(positions, weight), earlier_weight=0, undo=undo)

    def _add_ranks(self, names: list[Key], undo: UndoLog) -> None:
        names = [name if type(name) is str else as_name(name) for name in names]
        end = self.next_rank + len(names)
        undo.update(self.ranks, dict(zip(names, range(self.next_rank, end))))
        self._change("next_rank", end, undo)

    def register_order(
        self, orders: Iterable[Iterable[Key]], was_settled: bool, undo: UndoLog
    ) -> None:
        """Note the orders in which rows gave their names.

        An order that `was_settled` before this call stands, whatever these rows do.
        """
        if self.width:  # Positions have only one order.
            return
        for names in orders:
            is_lost = self.settled_ranks == CONTRADICTED
            is_final = was_settled and self.is_settled()
            if is_lost or is_final:  # No row can change anything.
                return
            ranks = [self.ranks[name] for name in names if name in self.ranks]
            is_rising = ranks == sorted(ranks)
            if is_rising and len(ranks) == len(self.ranks):
                self._change("settled_ranks", self.next_rank, undo)
            elif not is_rising and not was_settled:
                self._change("settled_ranks", CONTRADICTED, undo)

    def register_whole_row(self, undo: UndoLog) -> None:
        """Note one row, of weight 1, that had every name in the model's order."""
        if self.mentions:
            mentions = {name: weight + 1 for name, weight in self.mentions.items()}
            undo.assign(self, "mentions", mentions)
            if self.settled_ranks < self.next_rank:
                self.register_order([self.order().keys], was_settled=False, undo=undo)

    def _change(self, attribute: str, value: int, undo: UndoLog) -> None:
        """Set an attribute on which the order depends."""
        undo.assign(self, "_order", None)
        undo.assign(self, attribute, value)

    # Forgetting, fading, pruning and merging

    def release(self, mentions: Counts, undo: UndoLog) -> None:
        """The inverse of `register`, except that no name is dropped yet."""
        for name, weight in mentions.items():
            before = self.mentions.get(name)
            if before:
                undo.put(self.mentions, name, less(before, min(weight, before), "column", name))

    def is_mentioned(self, key: Key) -> bool:
        """Whether some row still has this name. Every row has every position."""
        return self.has(key) if self.width else bool(self.mentions.get(key))

    def drop(self, name: Key, undo: UndoLog) -> None:
        undo.assign(self, "_order", None)
        undo.put(self.ranks, name, None)
        undo.put(self.mentions, name, None)

    def fade(self, factor: float, undo: UndoLog) -> None:
        undo.assign(self, "mentions", faded_counts(self.mentions, factor))

    def fix(self, kept: Collection[Key], undo: UndoLog) -> None:
        """Keep only these names, from now on."""
        for name in [name for name in self.ranks if name not in kept]:
            self.drop(name, undo)
        undo.assign(self, "is_fixed", True)

    def merge(self, other: ColumnNames, weight: float, other_weight: float, undo: UndoLog) -> None:
        """Add the columns of a fresh copy of another model. The weights are of each one's rows."""
        if self.width and other.width and self.width != other.width:
            widths = f"a model of {self.width} columns with one of {other.width}"
            raise PynbError(f"cannot merge {widths}")
        self.check_names(other.ranks)
        other.check_names(self.ranks)
        if other.width and not self.width:
            self.register(dict.fromkeys(range(other.width), other_weight), weight, undo)
        elif not other.width:
            names = other._by_rank()
            self.register({name: other.mentions[name] for name in names}, weight, undo)
            self.register_order([names[: other.settled_ranks]], was_settled=False, undo=undo)
        if other.settled_ranks == CONTRADICTED:
            self._change("settled_ranks", CONTRADICTED, undo)
        if other.is_fixed:
            self.fix(other.known, undo)

    # The saved form

    def saved(self) -> dict[str, Json]:
        data: dict[str, Json] = {"fixed": True} if self.is_fixed else {}
        if self.width:
            data["width"] = self.width
        elif self.ranks:
            names = self._by_rank()
            # A file has no ranks, only their order, so dropped names leave no holes in it.
            settled = len([name for name in names if self.ranks[name] < self.settled_ranks])
            data["names"] = names
            data["mentions"] = [self.mentions.get(name, 0) for name in names]
            data["settled"] = CONTRADICTED if self.settled_ranks == CONTRADICTED else settled
        return data

    def restore(self, data: dict[str, Json], widest: int) -> None:
        """The inverse of `saved`, for a blank model."""
        from ..store import checks

        self.is_fixed = checks.take_flag(data, "fixed")
        if "width" in data:
            [width] = checks.fields(data, "width")
            self.width = checks.read_integer(width, 1, widest)
        elif data:
            keys, weights, settled = checks.fields(data, "names", "mentions", "settled")
            names = checks.read_list(keys, checks.read_key)
            mentions = checks.read_list(weights, checks.read_number)
            checks.require(len(names) == len(mentions), "expected a mention for each name", weights)
            self.ranks = checks.unique([(name, rank) for rank, name in enumerate(names)])
            self.next_rank = len(names)
            self.mentions = dict(zip(names, mentions))
            self.settled_ranks = checks.read_integer(settled, CONTRADICTED, len(names))
        self._order = None


def as_name(name: Key) -> Key:
    if is_missing(name):
        raise PynbError(f"column {shown(name)}: a column needs a name; rename it, or leave it out")
    return plain(name)


def wrong_width(width: int, keys: Sequence[Key]) -> PynbError:
    return PynbError(f"of width {width}: expected {len(keys) or '1 or more'} columns")
