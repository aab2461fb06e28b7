"""The names of a model's columns, and their order."""

from __future__ import annotations

from .cells import less, plain
from .errors import PynbError, shown
from .hints import Any, Collection, Counts, Iterable, Key, Sequence
from .journal import Journal

CONTRADICTED = -1
DICTS_KEEP_ORDER = list({2: 0, 1: 0, 0: 0}) == [2, 1, 0]  # MicroPython's do not.


class Header:
    """Either positions, which stay a `range` however many they are, or names.

    A name has a rank, the order in which training met it. A list can be matched with names only once that
    order is *settled*: one row spelled all of it out, and no earlier row, row of the same call or merged
    model contradicted it.
    """

    def __init__(self) -> None:
        self.width = 0  # unless the columns are positions
        self.ranks: dict[Key, int] = {}
        self.next_rank = 0
        self.settled = 0  # Ranks below this are in a settled order.
        self.mentions: Counts = {}  # the weight of the rows that had each name, if only for a gap or a 0
        self.fixed = False  # whether pruning has closed it to new names
        self.token_lists: float = 0  # the weight of the messages that came as lists of tokens
        self.order: Sequence[Key] | None = None  # worked out by `in_order`
        self.list_width = 0  # of a list that needs no matching; also worked out by `in_order`

    @property
    def known(self) -> Collection[Key]:
        return range(self.width) if self.width else self.ranks

    def has(self, key: Key) -> bool:
        """Whether a file's column is known. A `range` would search all of itself for what is no integer."""
        return (type(key) is int or not self.width) and key in self.known

    def in_order(self) -> Sequence[Key]:
        """The column of each cell of a row. The names 0 to n − 1 are positions."""
        if self.order is None:
            ranks: Any = self.ranks
            positions = range(self.width or len(ranks))
            numbered = self.width or (0 in ranks and all(key in ranks for key in positions))
            order = positions if numbered else tuple(sorted(ranks, key=ranks.get))
            self.list_width = (
                len(order) if numbered or (order and ranks[order[-1]] < self.settled) else 0
            )
            self.order = order
        return self.order

    def for_width(self, width: int) -> Sequence[Key]:
        """The columns of rows that come without names."""
        order = self.in_order() or range(width)
        if not 0 < width == len(order):
            raise wrong_width(width, order)
        if self.ranks and not self.list_width:
            doubt = f"training left the order of the columns {shown(list(order))} in doubt"
            raise PynbError(f"without names: {doubt}; pass a dict, such as dict(zip(names, row))")
        return order

    def check_names(self, names: Iterable[Key]) -> None:
        """Refuse names where the columns are positions: none would ever match."""
        for name in names if self.width else ():
            if type(name) is not int and type(plain(name)) is not int:
                raise PynbError(
                    f"column {shown(name)}: the model's columns have no names; use lists"
                )

    def check_spelling(self, names: Collection[Key]) -> None:
        """A query may have extra columns, or lack some. Both at once is probably a slip."""
        known = self.known
        extra = [name for name in names if name not in known]
        if extra and len(names) - len(extra) < len(known):
            lacking = next(name for name in self.in_order() if name not in names)
            problem = f"column {shown(extra[0])}: it is unknown, and {shown(lacking)} is absent"
            raise PynbError(f"{problem}; correct the spelling, or drop the extra columns")

    # Changes

    def change(self, name: str, value: object, journal: Journal) -> None:
        """Set an attribute on which the order depends."""
        journal.assign(self, "order", None)
        journal.assign(self, "list_width", 0)
        journal.assign(self, name, value)

    def meet(
        self, names: Collection[Key], mentions: Counts, earlier: float, journal: Journal
    ) -> None:
        """Note rows that had these names. The rows before them had the weight `earlier`."""
        if self.width:
            if self.fixed or type(names) is range or all(0 <= name < self.width for name in names):
                return
            positions = list(
                range(self.width)
            )  # A dict has a position past the last, so all become names.
            self.change("width", 0, journal)
            self.meet(positions, dict.fromkeys(positions, earlier), 0, journal)
        new = [
            name if type(name) is str else plain(name) for name in names if name not in self.ranks
        ]
        if new and self.fixed:
            mentions = {name: weight for name, weight in mentions.items() if name in self.ranks}
        elif new:
            journal.add(
                self.ranks, dict(zip(new, range(self.next_rank, self.next_rank + len(new))))
            )
            self.change("next_rank", self.next_rank + len(new), journal)
        journal.add(self.mentions, mentions)

    def note_order(
        self, layouts: Iterable[Sequence[Key]], was_settled: bool, journal: Journal
    ) -> None:
        """`layouts` are the orders in which rows gave their names. They cannot undo what `was_settled`."""
        for layout in layouts:
            if (
                self.width
                or self.settled == CONTRADICTED
                or (was_settled and self.next_rank <= self.settled)
            ):
                return
            ranks = [self.ranks[name] for name in layout if name in self.ranks]
            is_rising = ranks == sorted(ranks)
            if is_rising and len(ranks) == len(self.ranks):
                self.change("settled", self.next_rank, journal)
            elif not (is_rising or was_settled):
                self.change("settled", CONTRADICTED, journal)

    def release(self, mentions: Counts, token_lists: float, journal: Journal) -> None:
        """The inverse of `meet`, but for dropping the names that no row has any more."""
        lists = min(token_lists, self.token_lists)
        journal.assign(self, "token_lists", less(self.token_lists, lists, "column", None))
        for name, weight in mentions.items():
            before = self.mentions.get(name)
            if before:
                journal.put(self.mentions, name, less(before, min(weight, before), "column", name))

    def drop(self, names: Iterable[Key], journal: Journal) -> None:
        for name in names:
            self.change("order", None, journal)
            journal.put(self.ranks, name, None)
            journal.put(self.mentions, name, None)

    def merge(self, other: Header, weight: float, other_weight: float, journal: Journal) -> None:
        """Note the columns of a fresh copy of another model. The weights are those of each one's rows."""
        if self.width and other.width and self.width != other.width:
            raise PynbError(
                f"cannot merge a model of {self.width} columns with one of {other.width}"
            )
        self.check_names(other.ranks)
        other.check_names(self.ranks)
        names = (
            range(other.width) if other.width else sorted(other.ranks, key=other.ranks.__getitem__)
        )
        is_named = other.width and not self.width
        self.meet(
            names,
            dict.fromkeys(names, other_weight) if is_named else other.mentions,
            weight,
            journal,
        )
        self.note_order([names[: other.settled]], False, journal)
        if other.settled == CONTRADICTED:
            self.change("settled", CONTRADICTED, journal)
        if other.fixed:
            self.drop([name for name in self.ranks if name not in other.known], journal)
        self.fixed, self.token_lists = (
            self.fixed or other.fixed,
            self.token_lists + other.token_lists,
        )


def wrong_width(width: int, names: Sequence[Key]) -> PynbError:
    return PynbError(f"of width {width}: expected {len(names) or '1 or more'} columns")
