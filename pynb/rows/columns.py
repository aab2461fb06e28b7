"""The columns that a model knows, their order, and the categories and words that each has held."""

from __future__ import annotations

from ..cells import less, plain
from ..errors import PynbError, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Collection, Counts, Edits, Iterable, Key, Sequence

DICTS_KEEP_ORDER = list({2: 0, 1: 0, 0: 0}) == [2, 1, 0]  # MicroPython's do not.
CONTRADICTED = -1


class Columns:
    """Either positions, which stay a `range` however many they are, or names.

    A name has a rank, the order in which training met it. A list can be matched with names only if
    one row spelled out that whole order, and neither a row of the same call nor a merged model
    contradicted it.
    """

    def __init__(self, width: int = 0) -> None:
        self.width = width  # 0 unless the columns are positions
        self.known: Any = range(width) if width else {}  # name: rank
        self.next_rank = 0
        self.settled = 0  # Ranks below this are in a settled order.
        self.mentions: Counts = {}  # the weight of the rows that had each name, if only for a gap or a 0
        self.categories: dict[
            Key, dict[Key, Key]
        ] = {}  # by column; each maps to the spelling that came first
        self.dropped: list[bytes] = []  # for each pruning, a sieve of the features that must not return
        self.token_lists = False  # whether any message came as several tokens
        self.reorder()

    def reorder(self) -> None:
        self.order: Sequence[Key] | None = range(self.width) if self.width else None
        self.list_width = self.width  # of a list that needs no matching; 0 until that is known

    @property
    def positional(self) -> bool:
        return self.width > 0

    def in_order(self) -> Sequence[Key]:
        """The column of each cell of a row. Keys 0 to n − 1 are positions."""
        if self.order is None:
            known, positions = self.known, range(len(self.known))
            numbered = 0 in known and all(key in known for key in positions)
            order = positions if numbered else tuple(sorted(known, key=known.get))
            self.list_width = len(order) if numbered or (order and known[order[-1]] < self.settled) else 0
            self.order = order
        return self.order

    def for_width(self, width: int) -> Sequence[Key]:
        """The columns of rows that come without names."""
        order = self.in_order()
        if not width or (order and width != len(order)):
            raise PynbError(f"of width {width}: expected {len(order) or '1 or more'} columns")
        if order and not self.list_width:
            raise PynbError(
                f"without names: training left the order of the columns {shown(list(order))} in doubt; "
                "pass a dict, such as dict(zip(names, row))"
            )
        return order or range(width)

    def check_names(self, names: Collection[Key]) -> None:
        """Refuse names where the columns are positions: none would ever match."""
        for name in names if self.width else ():
            if type(name) is not int:
                raise PynbError(f"column {shown(name)}: the model's columns have no names; use lists")

    def has(self, column: Key, feature: Key) -> bool:
        """Whether a word of a column, or a feature of a whole row (the column None), is known."""
        return feature in self.categories.get(column, ()) or (column is None and feature in self.known)

    def admits(self, column: Key, feature: Key) -> bool:
        """A common feature that came back after pruning would have counts in few classes, and mislead."""
        if not self.dropped or self.has(column, feature):
            return True
        from .sieve import in_sieve

        is_position = column is None and self.width
        return not (is_position or any([in_sieve(sieve, column, feature) for sieve in self.dropped]))

    def twin(self) -> Columns:
        """A copy that may count further mentions of the same columns."""
        twin = Columns(self.width)
        twin.known, twin.next_rank, twin.settled = self.known, self.next_rank, self.settled
        twin.mentions, twin.categories = dict(self.mentions), self.categories
        twin.order, twin.list_width = self.in_order(), self.list_width
        return twin

    def take(self, new: NewColumns) -> None:
        if new.width != self.width:
            self.known, self.width = range(new.width) if new.width else {}, new.width
        if new.ranks:
            self.known.update(new.ranks)
        self.mentions.update(new.mentions)
        for column, categories in new.categories.items():
            self.categories.setdefault(column, {}).update(categories)
        self.next_rank, self.settled, self.token_lists = new.next_rank, new.settled, new.token_lists
        self.reorder()


class NewColumns:
    """What one training call adds to the columns, kept apart until all of the call is known to be good."""

    def __init__(self, old: Columns, old_weight: Any) -> None:
        self.old, self.old_weight = old, old_weight
        self.width, self.next_rank, self.settled = old.width, old.next_rank, old.settled
        self.token_lists = old.token_lists
        self.stays_settled = 0 < old.next_rank <= old.settled
        self.ranks: dict[Key, int] = {}
        self.mentions: Counts = {}
        self.categories: dict[Key, dict[Key, Key]] = {}

    def meet(
        self, names: Sequence[Key], mentions: Counts | float, layouts: Iterable[Sequence[Key]] = ()
    ) -> None:
        """Note rows that had these names, with the weight of those that had each, or of all."""
        old = self.old
        if type(names) is range and not (old.width or old.known or self.ranks):
            self.width = len(names)
        if self.width and (type(names) is range or all(0 <= name < self.width for name in names)):
            return
        if self.width:  # A dict has a position past the last, so they all become names.
            positions, self.width = list(range(self.width)), 0
            self.meet(positions, sum(self.old_weight.values()))
        known, ranks = {} if old.width else old.known, self.ranks
        for name in names:
            if name not in known and name not in ranks:
                ranks[name if type(name) is str else plain(name)] = self.next_rank
                self.next_rank += 1
        so_far, before = self.mentions, old.mentions
        for name, weight in (
            mentions.items() if isinstance(mentions, dict) else zip(names, [mentions] * len(names))
        ):
            so_far[name] = (so_far.get(name) or before.get(name, 0)) + weight
        for layout in layouts:
            if self.settled == CONTRADICTED or (self.stays_settled and not ranks):
                break
            order = [ranks[name] if name in ranks else known[name] for name in layout]
            if order != sorted(order):
                self.settled = self.settled if self.stays_settled else CONTRADICTED
            elif len(order) == len(known) + len(ranks):
                self.settled = self.next_rank

    def join(self, other: Columns, weight: float) -> None:
        """Note the columns of another model, whose rows had this weight."""
        self.stays_settled, self.token_lists = False, self.token_lists or other.token_lists
        if other.width:
            self.meet(range(other.width), weight)
        elif other.known:
            names = sorted(other.known, key=other.known.get)
            self.meet(names, other.mentions, [[name for name in names if other.known[name] < other.settled]])
        if other.settled == CONTRADICTED:
            self.settled = CONTRADICTED

    def note(self, categories: dict[Key, Collection[Key]]) -> None:
        for column, values in categories.items():
            old, new = self.old.categories.get(column, ()), self.categories.get(column, ())
            fresh = {value: value for value in values if value not in new and value not in old}
            if fresh:
                self.categories.setdefault(column, {}).update(fresh)

    def edits(self) -> Edits:
        old = self.old
        if (
            self.ranks
            or self.categories
            or (self.width, self.settled, self.token_lists) != (old.width, old.settled, old.token_lists)
        ):
            return [(old.take, self)]
        return [(old.mentions.update, self.mentions)]

    def mentions_without(self) -> Counts:
        """The mentions that would be left if these rows were taken away instead."""
        left: Counts = {}
        for name, more in self.mentions.items():
            before = self.old.mentions.get(name, 0)
            left[name] = less(before, min(more - before, before), "column", name)
        return left
