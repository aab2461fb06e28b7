"""A bounded sample of distinct rows, which is the same whatever order they come in.

Each class keeps the rows whose hashes are lowest. A row is (its columns, its cells), without the gaps.
"""

from __future__ import annotations

from binascii import crc32
from math import inf
from struct import pack

from ...cells import is_missing, plain, plain_sum
from ...rows.lists import flattened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...hints import Any, Collection, Counts, Key, Label, Row, Sequence

    Cells = tuple[tuple[Key, ...], tuple[Any, ...]]


def comparable(rows: list[Row], keys: Sequence[Key], ignored: Collection[Key]) -> list[Cells]:
    """The rows in a form that is equal wherever the model cannot tell them apart."""
    used = tuple(sorted([plain(key) for key in keys if key not in ignored], key=repr))
    order = {key: position for position, key in enumerate(used)}

    def without_gaps(items: Any) -> Cells:
        kept = sorted([(order[key], cell) for key, cell in items if key in order and not is_missing(cell)])
        cells = [tuple(cell) if isinstance(cell, list) else plain(cell) for _, cell in kept]
        return tuple([used[position] for position, _ in kept]), tuple(cells)

    if type(rows[0]) is dict or not used:
        return [without_gaps(row.items() if used else ()) for row in rows]
    columns = dict(zip(keys, zip(*rows)))
    for key in used:
        types = set(map(type, columns[key])) - {int, bool, type(None)}
        if not (types <= {str} or types == {float} and plain_sum(filter(None, columns[key])) < inf):
            columns[key] = tuple([(without_gaps([(key, cell)])[1] or [None])[0] for cell in columns[key]])
    table = zip(*[columns[key] for key in used])
    return [without_gaps(zip(used, row)) if None in row else (used, row) for row in table]


def hashes_of(rows: list[Cells]) -> list[tuple[int, int]]:
    """Two hashes of each row, alike in every process: of its cells in any order, and under their names."""
    names = {keys: crc32(repr(keys).encode()) for keys in {keys for keys, _ in rows}}
    others = {cell for cell in flattened([cells for _, cells in rows]) if type(cell) is not float}
    codes = {
        cell: crc32(repr(cell).encode())
        for cell in others
        if not (type(cell) in (int, bool) and abs(cell) < 1e300)
    }
    found = []
    for keys, cells in rows:
        numbers: Any = list(map(codes.get, cells, cells)) if codes else cells
        layout = f"<{len(cells)}d"
        found.append((crc32(pack(layout, *sorted(numbers))), crc32(pack(layout, *numbers), names[keys])))
    return found


class ClassSample:
    """One class's rows with their weights. It has every row for which either hash is below its bar."""

    def __init__(self) -> None:
        self.weights: Counts = {}
        self.hashes: dict[Cells, tuple[int, int]] = {}
        self.bars = [inf, inf]

    def size(self) -> float:
        return inf if self.bars[1] < inf else len(self.weights)

    def trim(self, quota: int) -> None:
        fresh = [row for row in self.weights if row not in self.hashes]
        self.hashes.update(zip(fresh, hashes_of(fresh)))
        for which, hashes in enumerate(zip(*self.hashes.values())):
            self.bars[which] = min(sorted(hashes)[quota : quota + 1] + [self.bars[which]])
        first, second = self.bars
        self.hashes = {row: pair for row, pair in self.hashes.items() if pair[0] < first or pair[1] < second}
        self.weights = {row: self.weights[row] for row in self.hashes}

    def chosen(self, quota: int) -> Counts:
        """By the hash that ignores the columns' order, unless it clumps, as it does for rows of 0 and 1."""
        if self.size() < inf:
            return self.weights
        variety = len({first for first, _ in self.hashes.values() if first < self.bars[0]})
        which = 0 if variety > quota / 4 else 1
        return {row: self.weights[row] for row, pair in self.hashes.items() if pair[which] < self.bars[which]}


class Sample:
    def __init__(self) -> None:
        self.classes: dict[Label, ClassSample] = {}
        self.quota = 10**9

    def add(self, rows: list[Cells], labels: list[Label], weights: Sequence[float], limit: int) -> None:
        """The limit may only fall from one call to the next."""
        for label in set(labels) - set(self.classes):
            self.classes[label] = ClassSample()
        classes = self.classes
        for row, label, weight in zip(rows, labels, weights):
            kept = classes[label].weights
            kept[row] = kept.get(row, 0) + weight
        # Small classes keep every row, and the others share the room that is left.
        sizes = sorted([each.size() for each in classes.values()])
        for index, size in enumerate(sizes):
            if size * (len(sizes) - index) > limit:
                self.quota = max(1, limit // (len(sizes) - index))
                break
            limit -= int(size)
        for each in classes.values():
            if each.size() > self.quota:
                each.trim(self.quota)


def copied_rows(classes: list[Counts]) -> set[Cells]:
    """The rows whose repeats are copies of one observation, which must all be left out together.

    Rows of few, coarse columns also repeat by chance. That shows in there being few distinct rows, or
    in repeats that disagree about their label a good deal.
    """

    def disagreement(weights: Sequence[float]) -> float:
        return 1 - sum([weight * weight for weight in weights]) / sum(weights) ** 2

    by_row: dict[Cells, list[float]] = {}
    for rows in classes:
        for row, weight in rows.items():
            by_row.setdefault(row, []).append(weight)
    repeats = {row: weights for row, weights in by_row.items() if sum(weights) > 1}
    found = sum([sum(weights) * disagreement(weights) for weights in repeats.values() if len(weights) > 1])
    by_chance = sum(map(sum, repeats.values())) * disagreement([sum(rows.values()) for rows in classes])
    are_copies = len(by_row) >= 30 and found < 0.15 * by_chance
    return {row for row, weights in repeats.items() if are_copies and len(weights) == 1}
