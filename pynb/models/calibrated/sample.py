"""A bounded sample of distinct rows, which is the same whatever order they come in.

Each class keeps the rows whose hashes are lowest. A row is (its columns, its cells), without the gaps.
"""

from __future__ import annotations

from binascii import crc32
from itertools import compress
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
    if type(rows[0]) is dict:
        layouts = [sorted([plain(key) for key in row if key not in ignored], key=repr) for row in rows]
        return [present(own, tidied([row[key] for key in own])) for own, row in zip(layouts, rows)]
    columns = dict(zip(keys, zip(*rows)))
    table = list(zip(*[tidied(columns[key]) for key in used])) or [()] * len(rows)
    return [present(used, cells) if None in cells else (used, cells) for cells in table]


def tidied(cells: Sequence[Any]) -> Sequence[Any]:
    """Plain values that can be hashed, with None for every kind of gap."""
    types = set(map(type, cells)) - {int, bool, type(None)}
    if types <= {str} or (types == {float} and plain_sum(filter(None, cells)) < inf):
        return cells
    return [
        tuple(cell) if isinstance(cell, list) else None if is_missing(cell) else plain(cell) for cell in cells
    ]


def present(keys: Sequence[Key], cells: Sequence[Any]) -> Cells:
    kept = [cell is not None for cell in cells]
    return tuple(compress(keys, kept)), tuple(compress(cells, kept))


def by_column(rows: list[Cells]) -> dict[Key, Sequence[Any]]:
    keys = sorted(set(flattened({own for own, _ in rows})), key=repr)
    whole = [cells if len(own) == len(keys) else map(dict(zip(own, cells)).get, keys) for own, cells in rows]
    return dict(zip(keys, zip(*whole)))


def hashes_of(rows: list[Cells]) -> list[tuple[int, int]]:
    """Two hashes of each row, alike in every process: of its cells in any order, and under their names."""
    names = {keys: crc32(repr(keys).encode()) for keys in {keys for keys, _ in rows}}
    others = {cell for _, cells in rows for cell in cells if type(cell) is not float}
    codes = {cell: code_of(cell) for cell in others}
    found = []
    for keys, cells in rows:
        numbers: Any = list(map(codes.get, cells, cells)) if codes else cells
        layout = f"<{len(cells)}d"
        found.append((crc32(pack(layout, *sorted(numbers))), crc32(pack(layout, *numbers), names[keys])))
    return found


def code_of(cell: Any) -> float:
    return cell if type(cell) in (int, bool) and abs(cell) < 1e300 else crc32(repr(cell).encode())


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
        for row in [row for row, pair in self.hashes.items() if pair[0] >= first and pair[1] >= second]:
            del self.hashes[row], self.weights[row]

    def chosen(self, quota: int) -> Counts:
        """By the hash that ignores the columns' order, unless it clumps, as it does for rows of 0 and 1."""
        if self.size() <= quota:
            return self.weights
        self.trim(quota)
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
            if len(each.weights) > 4 * self.quota:  # Trimming seldom is quicker, and ends the same.
                each.trim(self.quota)

    def chosen(self) -> dict[Label, Counts]:
        rows = {label: each.chosen(self.quota) for label, each in self.classes.items()}
        return {label: weights for label, weights in rows.items() if weights}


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
