"""All classes in one addition.

A feature's logs lie side by side in one long integer, its *pack*. Each log has a *lane* of bits to
itself, and is a whole number of small units. Python adds such integers exactly, so one `sum` over a
row's packs scores every class.

    pack = Σ round(log(class k) / unit) · 2^(k · bits in a lane)
"""

from __future__ import annotations

from bisect import bisect_left
from itertools import repeat
from operator import mul
from struct import unpack

from ...errors import Declined
from ...hints import Callable, Cells, Collection, Iterable, Key, Logs, Sequence
from ...inputs.lists import flattened, sliced
from ...inputs.values import is_missing
from ...tables import Bins, Counted, Features, Gaps, Lookup, Table
from ..scores import UNSURE
from .cache import Cache
from .weighing import logs_by_count

# The bits in a lane: wide for probabilities, and narrow where only the winner matters.
WIDE = 64
NARROW = 32
WHOLE_BITS = 19  # of a lane, for the sign and what stands before the binary point

# Within these, no lane overflows.
LARGEST_TERM = 30
LARGEST_START = 1e4
MOST_TERMS = 4000
MOST_CLASSES = 10_000

ROWS_AT_ONCE = 100  # messages, whose words then stay in the processor's cache

# Packing a whole vocabulary at once pays if so many features are still to be packed, and if the
# block has at least this many lookups for each feature.
FEW_FEATURES = 100
LOOKUPS_PER_FEATURE = 1 / 3


def sums(
    tables: list[tuple[Table, Cells]], class_count: int, cache: Cache
) -> list[Iterable[float]]:
    """What the tables add, by class and then by row."""
    return unpacked(Packer(WIDE, cache).row_totals(tables), class_count)


def winners(tables: list[tuple[Table, Cells]], start: Logs, cache: Cache) -> list[int]:
    """The position of each row's best score, or UNSURE where rounding could have picked it."""
    if len(start) > MOST_CLASSES:
        raise Declined
    packer = Packer(NARROW, cache)
    totals = packer.row_totals(tables)
    return best_lanes(totals, start, packer.most_terms)


# Lanes


def in_units(logs: Logs, bits: int, largest: float = LARGEST_TERM) -> list[int]:
    """Each log as a whole number of units."""
    if logs and not -largest <= min(logs) <= max(logs) <= largest:
        raise Declined
    units = 2.0 ** (bits - WHOLE_BITS)
    return [round(x * units) for x in logs]


def packed(logs: Logs | None, bits: int, largest: float = LARGEST_TERM) -> int:
    """The pack of some logs. What is left out has a pack of 0."""
    pack = 0
    for lane, units in enumerate(in_units(logs or (), bits, largest)):
        pack += units << (bits * lane)
    return pack


def ones(lanes: int, bits: int) -> int:
    """The integer with a 1 in each lane."""
    return int.from_bytes((1).to_bytes(bits // 8, "little") * lanes, "little")


def unpacked(totals: Iterable[int], class_count: int) -> list[Iterable[float]]:
    """The logs in some wide packs, by class and then by pack.

    >>> total = packed([-1.5, 2.0], WIDE) + packed([-1.0, -4.0], WIDE)
    >>> [list(own) for own in unpacked([total], 2)]
    [[-2.5], [-2.0]]
    """
    # A negative lane has borrowed from the next. Adding a top bit to each lane pays that back, and
    # flipping those bits leaves each lane an ordinary signed integer.
    top_bits = ones(class_count, WIDE) << (WIDE - 1)
    size = class_count * WIDE // 8
    data = b"".join([((total + top_bits) ^ top_bits).to_bytes(size, "little") for total in totals])
    lanes = unpack(f"<{len(data) * 8 // WIDE}q", data)
    unit = 2.0 ** (WHOLE_BITS - WIDE)
    return [map(mul, lanes[k::class_count], repeat(unit)) for k in range(class_count)]


def best_lanes(totals: list[int], start: Logs, terms: int) -> list[int]:
    """The best lane of each narrow pack, or UNSURE if the rounding of so many terms could matter.

    >>> best_lanes([packed([-3, -1, -2], NARROW), packed([-1, -2, -1], NARROW)], [0, 0, 0], 1)
    [1, -1]
    """
    class_count = len(start)
    top_bit = NARROW - 1
    each_row = ones(len(totals), NARROW)
    top_bits = each_row << top_bit
    by_class = [scores | top_bits for scores in regrouped(totals, start)]

    # Subtracting compares all rows at once: a lane keeps its top bit if it was at least as large.
    best = 0
    for scores in by_class:
        is_ahead = (scores - best) & top_bits
        mask = is_ahead - (is_ahead >> top_bit)  # all the lower bits of those lanes
        best ^= (best ^ scores) & mask

    # Each class within reach of the best casts a vote of class_count + its position. One vote
    # gives that position back, and two add up to more than any one could.
    reach = best - (terms + 2) * each_row
    votes = 0
    for k, scores in enumerate(by_class):
        is_within_reach = ((scores - reach) & top_bits) >> top_bit
        votes += is_within_reach * (class_count + k)
    by_row = unpack(f"<{len(totals)}I", votes.to_bytes(len(totals) * NARROW // 8, "little"))
    return [vote - class_count if vote < 2 * class_count else UNSURE for vote in by_row]


def regrouped(totals: list[int], start: Logs) -> list[int]:
    """One integer for each class, with a lane for each row's score. All are raised above 0."""
    class_count = len(start)
    quarter_full = ones(class_count, NARROW) << (NARROW - 2)
    raised_start = packed(start, NARROW, LARGEST_START) + quarter_full
    size = class_count * NARROW // 8
    data = b"".join([(raised_start + total).to_bytes(size, "little") for total in totals])
    lanes = memoryview(data).cast("I")
    return [int.from_bytes(lanes[k::class_count].tobytes(), "little") for k in range(class_count)]


# From cells to packs


class Packer:
    """Sums the packs of a block's rows, in lanes of so many bits."""

    def __init__(self, bits: int, cache: Cache) -> None:
        self.bits = bits
        self.cache = cache
        self.most_terms = 0  # that any row's total may have

    def row_totals(self, tables: list[tuple[Table, Cells]]) -> list[int]:
        by_table = [self._packs_of(table, cells) for table, cells in tables]
        self.most_terms += len(tables)
        if self.most_terms > MOST_TERMS:
            raise Declined
        if len(by_table) == 1:
            return by_table[0]
        return list(map(sum, zip(*by_table)))

    def _packs_of(self, table: Table, cells: Cells) -> list[int]:
        """The pack of each cell."""
        if isinstance(table, Features) and not (table.source.once or table.source.has_words):
            return self._count_packs(table, cells)
        if isinstance(table, Features):
            return self._feature_packs(table, cells)
        if isinstance(table, Lookup):
            return self._category_packs(table, cells)
        if isinstance(table, Gaps):
            return self._gap_packs(table, cells)
        if isinstance(table, Bins) and table.by_bin:
            return self._bin_packs(table, cells)
        by_value = {cell: packed(table.logs(cell), self.bits) for cell in set(cells)}
        return list(map(by_value.__getitem__, cells))

    def _gap_packs(self, table: Gaps, cells: Cells) -> list[int]:
        if_missing = packed(table.if_missing, self.bits)
        if_present = packed(table.if_present, self.bits)
        return [if_missing if is_missing(cell) else if_present for cell in cells]

    def _bin_packs(self, table: Bins, numbers: Cells) -> list[int]:
        by_bin = [packed(logs, self.bits) for logs in table.by_bin]
        edges = table.edges
        return [0 if x is None else by_bin[bisect_left(edges, x)] for x in numbers]

    def _category_packs(self, table: Lookup, cells: Cells) -> list[int]:
        pack_of = self._pack_finder(table, len(cells))
        try:
            return list(map(pack_of, cells))
        except TypeError:
            if not are_hashable(cells):
                raise Declined from None
            raise

    def _count_packs(self, table: Features, cells: Cells) -> list[int]:
        """For dicts of counts: Σ count · pack."""
        totals: list[int] = []
        longest = 0
        for rows in sliced(cells, ROWS_AT_ONCE):
            pack_of = self._pack_finder(table, likely_lookups(rows, len(cells)))
            counts = whole_counts(rows)
            totals += [sum(map(mul, map(pack_of, row), own)) for row, own in zip(rows, counts)]
            longest = max(longest, *map(sum, counts))
        self.most_terms += longest
        return totals

    def _feature_packs(self, table: Features, cells: Cells) -> list[int]:
        """For messages, and features that count once: blank + Σ pack."""
        blank = packed(table.blank, self.bits, LARGEST_START)
        totals: list[int] = []
        longest = 0
        for rows in sliced(cells, ROWS_AT_ONCE):
            by_row = [table.source.read(row)[0] for row in rows]
            pack_of = self._pack_finder(table, likely_lookups(by_row, len(cells)))
            totals += [sum(map(pack_of, features), blank) for features in by_row]
            longest = max(longest, *map(len, by_row))
        self.most_terms += longest
        return totals

    def _pack_finder(self, table: Lookup | Features, lookups: int) -> Callable[[Key], int]:
        """A function from a feature to its pack, ready for about so many lookups."""
        packs = self.cache.packs.setdefault((table, self.bits), Packs(table, self.bits))
        size = len(table.known)
        pays = size > len(packs) + FEW_FEATURES and lookups > LOOKUPS_PER_FEATURE * size
        if pays and table.is_separable():
            packs.update(all_packs(table, self.bits))
        return packs.__getitem__


def likely_lookups(some_rows: Sequence[Collection[Key]], row_count: int) -> int:
    """How many features a whole block has, to judge by some of its rows."""
    return sum(map(len, some_rows)) * row_count // len(some_rows)


def are_hashable(cells: Cells) -> bool:
    try:
        hash(tuple(cells))
    except TypeError:
        return False
    return True


def whole_counts(rows: list[dict[Key, int]]) -> list[Iterable[int]]:
    """The counts of each row. A pack can be multiplied only by a whole number."""
    counts: list[Iterable[int]] = list(map(dict.values, rows))
    every = flattened(counts)
    if not set(map(type, every)) <= {int} or min(every, default=0) < 0:
        raise Declined
    return counts


class Packs(dict[Key, int]):
    """The pack of each feature, worked out on first use. Unknown features are not kept."""

    def __init__(self, table: Lookup | Features, bits: int) -> None:
        self.table = table
        self.bits = bits
        self._by_counts: dict[tuple[float, ...], int] = {}

    def __missing__(self, feature: Key) -> int:
        table = self.table
        if isinstance(table, Lookup):
            logs = table.logs(feature)
            pack = packed(logs, self.bits) if logs else 0
        elif feature not in table.known:
            pack = 0
        elif table.is_separable():
            pack = packed(table.look_up(feature), self.bits)
        else:
            pack = self._pack_of_counts(tuple(table.counts_of(feature)))
        if feature is None or feature in table.known:
            self[feature] = pack
        return pack

    def _pack_of_counts(self, counts: tuple[float, ...]) -> int:
        """Most words are rare, so many have the same count in every class, and share a pack."""
        if counts not in self._by_counts:
            self._by_counts[counts] = packed(self.table.weigh(counts), self.bits)
        return self._by_counts[counts]


def all_packs(table: Counted, bits: int) -> dict[Key, int]:
    """The packs of a whole vocabulary.

    Most features have a count of 0 in most classes. So each starts from the pack of a feature that
    has none at all, and takes a step for each count that it does have.
    """
    log_of = logs_by_count(table)
    packs = dict.fromkeys(table.known, packed([own[0] for own in log_of], bits))
    for k, counts in enumerate(table.counts):
        units = dict(zip(log_of[k], in_units(list(log_of[k].values()), bits)))
        steps = {count: (units[count] - units[0]) << (bits * k) for count in units}
        for feature, count in counts.items():
            if feature in packs:  # `min_count` may leave it out.
                packs[feature] += steps[count]
    for feature in table.exceptions():
        packs[feature] = packed(table.look_up(feature), bits)
    return packs
