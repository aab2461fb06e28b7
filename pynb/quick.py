"""The scorer's sums for many rows, with C doing the looping. It knows tables, and no model.

Without this file only speed is lost. What is unusual here raises an error, and is then scored plainly.
"""

from __future__ import annotations

from bisect import bisect_left
from itertools import product, repeat
from math import dist, fsum, hypot, inf, isfinite, log
from operator import add, mul, sub
from struct import unpack
from weakref import proxy

from .cells import as_numbers, flattened, is_missing, plain_sum, sliced
from .hints import Any, Callable, Cells, Iterable, Key, Logs, Sequence
from .models.calibrated.vectors import Matrix
from .rows import Block
from .tables import JOINT, WINNERS, Bins, ClippedCurves, Curves, Features, Gaps, Lookup, Table

FINE, COARSE = 64, 32  # bits in a lane: for probabilities, and for labels
# Within these, no lane overflows.
MOST_TERMS, MOST_CLASSES, LARGEST_TERM, LARGEST_START = 4000, 10_000, 30, 1e4


def quick_scores(start: Logs, placed: Any, block: Block, need: str) -> tuple[Any, list[int]]:
    """Each row's scores, and the position of its best if that was found on the way."""
    if type(block.rows) is not list:
        from .arrays import array_scores

        found = array_scores(start, placed, block.rows)
        if found:
            return found
        block.rows = block.rows.tolist()
    columns, size = list(block.columns()), len(block.rows)
    rest = [[first] * size for first in start]
    sums, bells, packable, others = list[Any](), list[Any](), list[Any](), list[Any]()
    for position, table in placed:
        cells = columns[position]
        is_odd = isinstance(table, (Bins, Curves)) and not isfinite(plain_sum(cells))
        cells = as_numbers(table.column, cells) if is_odd else cells
        if isinstance(table, (Bins, ClippedCurves)):
            cells = in_range(cells, table.lowest, table.highest)
        is_dense = isinstance(table, Features) and not (
            table.source.tokenizer or dict in map(type, cells)
        )
        if type(table) is ClippedCurves and 10 * len(set(cells[:500])) < min(size, 500):
            packable.append((table, cells))  # Each distinct value is worked out once.
        elif (
            type(table) is ClippedCurves
            and need is not JOINT
            and (usual := unclipped(table, cells, rest))
        ):
            bells.append((table, usual))
        elif type(table) is ClippedCurves and (heights := clipped_heights(table, cells)):
            sums.append(heights)
        elif type(table) is Curves and is_centred(table) and not (is_odd and None in cells):
            bells.append((table, cells))
        elif is_dense and (products := dot_products(table, cells)):
            sums.append(products)
        elif isinstance(table, (Bins, Gaps, Lookup, Features)) and not (is_dense or table.damped):
            packable.append((table, cells))
        elif type(table) is not Table:
            others.append((table, cells))

    try:
        if (
            packable
            and need is WINNERS
            and len(start) <= MOST_CLASSES
            and not (sums or bells or others)
        ):
            return [start] * size, coarse_winners(*packed_rows(packable, COARSE), start)
        if packable:
            sums.append(unpacked(packed_rows(packable, FINE)[0], len(start)))
    except OverflowError:
        others += packable
    sums.append([bell_scores(own, k, bells) for k, own in enumerate(rest)] if bells else rest)

    rows: list[Any] = list(zip(*map(added, *sums)))
    rows = list(map(list, rows)) if others else rows
    for table, cells in others:
        for scores, cell in zip(rows, cells):
            table.add(scores, cell)
    return rows, []


def in_range(numbers: Cells, lowest: float, highest: float) -> Cells:
    """The numbers, with None for each that is out of range."""
    if highest == inf:
        return numbers
    if None not in numbers and lowest <= min(numbers) and max(numbers) <= highest:
        return numbers
    return [x if x is not None and lowest <= x <= highest else None for x in numbers]


def added(*parts: Iterable[float]) -> Iterable[float]:
    return (
        parts[0]
        if len(parts) == 1
        else map(add, *parts)
        if len(parts) == 2
        else map(sum, zip(*parts))
    )


# Distances, which C can measure


def is_centred(table: Curves) -> bool:
    """Scaling x before subtracting the mean is precise only where the mean is near 0."""
    return all([abs(mean * scale) < 1e4 for _, mean, scale, _ in table.shapes])


def bell_scores(rest: Logs, k: int, bells: list[tuple[Curves, Cells]]) -> list[float]:
    """Σ z² is the squared distance from the scaled row to class k's scaled means."""
    _, means, scales, peaks = zip(*[table.shapes[k] for table, _ in bells])
    top, centre = fsum(peaks), tuple(map(mul, means, scales))
    scaled = zip(*[map(mul, cells, repeat(scale)) for (_, cells), scale in zip(bells, scales)])
    return [first + top - gap * gap for first, gap in zip(rest, map(dist, scaled, repeat(centre)))]


def clipped_heights(table: Curves, cells: Cells) -> list[list[float]] | None:
    """What the cells add to each class, or None if one is so far out that its square would be imprecise."""
    gaps = (
        [] if isfinite(plain_sum(cells)) else [index for index, x in enumerate(cells) if x is None]
    )
    cells = [table.means[0] if x is None else x for x in cells] if gaps else cells
    if dist(cells, table.means[:1] * len(cells)) > 1e10 * table.deviations[0]:
        return None
    heights = [
        [peak - (z := (x - mean) * scale) * z for x in cells]
        for _, mean, scale, peak in table.shapes
    ]
    tops, floor = heights[0], -table.weight * table.clip
    for own in heights[1:]:  # For few classes, this is quicker than `max`.
        tops = [a if a > b else b for a, b in zip(tops, own)]
    by_class = [[x if x > floor else floor for x in map(sub, own, tops)] for own in heights]
    for own, index in product(by_class, gaps):
        own[index] = 0.0
    return by_class


def unclipped(table: Curves, cells: Cells, rest: list[list[float]]) -> Cells | None:
    """From `low` to `high` no class is clipped, so the curves are plain ones, less a constant.

    If few cells lie outside, each is replaced by `low`, and the difference goes to the `rest` of its scores.
    """
    narrowest = min(table.deviations)
    reaches = [
        sd * max(2 * (table.clip - log(sd / narrowest)), 0) ** 0.5 for sd in table.deviations
    ]
    low, high = max(map(sub, table.means, reaches)), min(map(add, table.means, reaches))
    odd, usual = [i for i, x in enumerate(cells) if x is None or not low < x < high], list(cells)
    heights = 3 * len(odd) < len(cells) and clipped_heights(table, [low] + [cells[i] for i in odd])
    if not (heights and is_centred(table)):
        return None
    for scores, (swapped, *own) in zip(rest, heights):
        for i, x in zip(odd, own):
            usual[i], scores[i] = low, scores[i] + x - swapped
    return usual


def dot_products(table: Features, rows: Cells) -> Sequence[Iterable[float]] | None:
    """For rows of counts. None if they are too long for a `Matrix` to be precise."""
    weights, amounts = (
        list(zip(*table.dense())),
        table.source.amounts(repeat(None), flattened(rows)),
    )
    counts = Matrix(zip(*[iter(amounts)] * len(rows[0])))
    if not 2 * max(counts.half_squares) + hypot(*flattened(weights)) ** 2 / len(weights) < 2e5:
        return None
    return list(map(counts.times, weights, table.blank or repeat(0.0)))


# All classes in one addition. A feature's logs lie side by side in one long integer, each in a lane of its
# own, as a whole number of small units. Python adds such integers exactly, so one `sum` scores every class.


def packed(logs: Logs | None, bits: int, largest: float = LARGEST_TERM) -> int:
    """The logs in lanes of so many bits.

    >>> [list(each) for each in unpacked([packed([-1.5, 2.0], FINE) + packed([-1.0, -4.0], FINE)], 2)]
    [[-2.5], [-2.0]]
    """
    return sum(in_lanes(logs or (), bits, largest))


def in_lanes(logs: Logs, bits: int, largest: float = LARGEST_TERM) -> list[int]:
    if logs and not -largest <= min(logs) <= max(logs) <= largest:
        raise OverflowError("too large to pack")
    units = 2.0 ** (bits - 19)
    return [round(x * units) << bits * lane for lane, x in enumerate(logs)]


def ones(lanes: int, bits: int) -> int:
    return int.from_bytes((1).to_bytes(bits // 8, "little") * lanes, "little")


def unpacked(totals: Iterable[int], classes: int) -> Sequence[Iterable[float]]:
    signs = ones(classes, FINE) << 63  # With every lane above 0, none borrows.
    data = b"".join([((total + signs) ^ signs).to_bytes(8 * classes, "little") for total in totals])
    lanes = unpack(f"<{len(data) // 8}q", data)
    return [map(mul, lanes[k::classes], repeat(2.0 ** (19 - FINE))) for k in range(classes)]


def coarse_winners(totals: list[int], terms: int, start: Logs) -> list[int]:
    """Each total's best lane, or −1 where the rounding of so many terms could have picked it.

    The lanes are regrouped, one integer for each class, so that one subtraction compares all rows.

    >>> coarse_winners([packed([-3, -1, -2], COARSE), packed([-1, -2, -1], COARSE)], 1, [0, 0, 0])
    [1, -1]
    """
    classes, each_row = len(start), ones(len(totals), COARSE)
    first, tops = (
        packed(start, COARSE, LARGEST_START) + (ones(classes, COARSE) << 30),
        each_row << 31,
    )
    data = b"".join([(first + total).to_bytes(4 * classes, "little") for total in totals])
    lanes = memoryview(data).cast("I")
    by_class = [
        int.from_bytes(lanes[k::classes].tobytes(), "little") | tops for k in range(classes)
    ]
    best = 0
    for scores in by_class:
        ahead = (
            scores - best
        ) & tops  # A lane's top bit is borrowed unless its score is at least the best.
        best ^= (best ^ scores) & (ahead - (ahead >> 31))
    # Each class within reach of the best adds its position and a step. Two steps are a tie.
    reach = best - (terms + 2) * each_row
    votes = sum(
        [(((scores - reach) & tops) >> 31) * (classes + k) for k, scores in enumerate(by_class)]
    )
    counted = unpack(f"<{len(totals)}I", votes.to_bytes(4 * len(totals), "little"))
    return [vote - classes if vote < 2 * classes else -1 for vote in counted]


class Packs(dict):  # type: ignore[type-arg]
    """What each feature adds, packed on first use. Only known features are kept."""

    def __init__(self, table: Lookup | Features, bits: int) -> None:
        self.table, self.bits = (
            proxy(table),
            bits,
        )  # The table keeps these, and would never be freed.

    def __missing__(self, feature: Key) -> int:
        table = self.table
        logs = table.logs(feature) if isinstance(table, Lookup) else table.look_up(feature)
        pack = packed(logs, self.bits) if logs else 0
        if feature is None or feature in table.known:
            self[feature] = pack
        return pack


def packer(table: Lookup | Features, bits: int, lookups: int) -> Callable[[Key], int]:
    packs: Packs = table.packs.setdefault(bits, Packs(table, bits))
    if table.separable and len(packs) + 100 < len(table.known) < 3 * lookups:
        packs.update(all_packs(table, bits))
    return packs.__getitem__


def all_packs(table: Lookup | Features, bits: int) -> dict[Key, int]:
    """Most features have a count of 0 in most classes, so each starts from the pack of one that has none."""
    classes, steps = len(table.counts), {}
    zeros = in_lanes(table.weigh([0] * classes), bits)
    for count in set(flattened(set(counts.values()) for counts in table.counts)):
        steps[count] = list(map(sub, in_lanes(table.weigh([count] * classes), bits), zeros))
    packs = dict.fromkeys(table.known, sum(zeros))
    for k, counts in enumerate(table.counts):
        for feature, count in counts.items():
            packs[feature] += steps[count][k]
    for feature in getattr(table, "irregular", ()):
        packs[feature] = packed(table.look_up(feature), bits)
    return packs


def packed_rows(tables: list[tuple[Any, Cells]], bits: int) -> tuple[list[int], int]:
    """Each row's packed sum over the tables, and the most terms in one."""
    by_table: list[Iterable[int]] = []
    terms = len(tables)
    for table, cells in tables:
        if isinstance(table, Features):
            sums, most = packed_features(table, cells, bits)
            by_table.append(sums)
            terms += most
        elif isinstance(table, Lookup):
            by_table.append(map(packer(table, bits, len(cells)), cells))
        elif isinstance(table, Gaps):
            missing, present = packed(table.if_missing, bits), packed(table.if_present, bits)
            by_table.append([missing if is_missing(cell) else present for cell in cells])
        elif isinstance(table, Bins) and table.by_bin:
            packs, edges = [packed(logs, bits) for logs in table.by_bin], table.edges
            by_table.append([0 if x is None else packs[bisect_left(edges, x)] for x in cells])
        else:
            known = {cell: packed(table.logs(cell), bits) for cell in set(cells)}
            by_table.append(map(known.__getitem__, cells))
    if terms > MOST_TERMS:
        raise OverflowError("too many terms to pack")
    return list(by_table[0] if len(by_table) == 1 else map(sum, zip(*by_table))), terms


def packed_features(table: Features, cells: Cells, bits: int) -> tuple[list[int], int]:
    source, blank = table.source, packed(table.blank, bits, LARGEST_START)
    totals: list[int] = []
    most = 0
    for rows in sliced(cells, 100):  # So few rows stay in the processor's cache.
        counts = [] if source.once or source.tokenizer else list(map(dict.values, rows))
        if set(map(type, every := flattened(counts))) - {int} or min(every, default=0) < 0:
            raise OverflowError("only whole counts can be packed")
        features = rows if counts else [source.read(row)[0] for row in rows]
        get = packer(table, bits, sum(map(len, features)) * len(cells) // len(rows))
        if counts:
            totals += [sum(map(mul, map(get, each), own)) for each, own in zip(features, counts)]
        else:
            totals += [sum(map(get, each), blank) for each in features]
        most = max(most, *map(sum, counts) if counts else map(len, features))
    return totals, most
