"""A NumPy array that the caller passes does its own arithmetic. Nothing here imports NumPy, or knows a model.

Without this file only speed is lost. What is unusual here goes the way of lists.
"""

from __future__ import annotations

from math import e, inf, isfinite

from .cells import BLOCK, as_list, flattened, sliced
from .hints import Any, Iterator, Label, Logs
from .tables import CLOSE, FAR, Curves, Features

TAME = 1e50  # Up to this size, nothing here overflows.
RARE = 16  # values that differ from the rest of their column, and so may all be forgotten


def like(array: Any, values: Any) -> Any:
    """An array of floats, from a list of lists."""
    made = type(array)((len(values), len(values[0])), "f8")
    made[...] = values
    return made


def tame_blocks(array: Any, is_query: bool) -> Iterator[Any]:
    """Blocks that stay in the processor's cache, with few enough rows to hold each class's scores."""
    for part in sliced(
        array, max(BLOCK, (100_000 if is_query else 200_000) // max(array.shape[1], 5))
    ):
        block = part.astype("f8", copy=False) if is_query or part.dtype.kind == "f" else part
        largest = max(-block.min(), block.max()) if part.dtype.kind == "f" else 0
        is_tame = (
            largest < TAME if largest == largest else not (abs(block) >= TAME).any()
        )  # NaN is a gap.
        yield from [block] if is_tame else map(as_list, sliced(part, BLOCK))


# Training


def array_by_class(labels: Any, rows: Any) -> dict[Label, Any]:
    """The rows of each label."""
    classes = list(set(labels))
    numbered = map(dict(zip(classes, range(len(classes)))).__getitem__, labels)
    is_few = len(classes) <= 256
    codes = (
        type(rows)(len(rows), "u1", bytes(numbered)) if is_few else like(rows, [list(numbered)])[0]
    )
    order = codes.argsort(kind="stable")
    ends = [0] + codes[order].searchsorted(range(len(classes)), "right").tolist()
    members = [order[start:end] for start, end in zip(ends, ends[1:])]
    is_by_row = rows.flags.c_contiguous
    return dict(
        zip(classes, [rows.take(own, 0) if is_by_row else rows.T.take(own, 1).T for own in members])
    )


class Summed:
    """Stands for a column's cells: their number, mean and squared deviations, and whether all are whole."""

    def __init__(self, weight: float, mean: float, squares: float, is_whole: bool) -> None:
        self.weight, self.mean, self.squares, self.is_whole = weight, mean, squares, is_whole


def array_columns(rows: Any) -> list[Any]:
    """Each column summed; or as a list if it has gaps, is nearly constant, or has too little to square."""
    size, rows = len(rows), rows.astype("f8", copy=False)
    first, second, third = rows[0], rows[size // 2], rows[-1]
    common = first.copy()
    common[second == third] = third[second == third]
    gaps = rows - common  # A column of one value is now exactly 0.
    ones = like(rows, [[1.0]])[0].repeat(size)
    doubtful = ((first == second) | (second == third) | (first == third)).nonzero()[0]
    differing = dict(zip(doubtful.tolist(), (ones @ (gaps[:, doubtful] != 0)).tolist()))
    maybe = (second == second.round()).nonzero()[0]
    whole = set(maybe[(rows[:, maybe] == rows[:, maybe].round()).all(0)].tolist())
    shift = ones @ gaps / size
    gaps -= shift
    gaps *= gaps
    columns: list[Any] = []
    for j, (mean, squares) in enumerate(zip((common + shift).tolist(), (ones @ gaps).tolist())):
        differ = differing.get(j, size)
        is_ordinary = isfinite(mean) and (
            not differ or ((differ > RARE or j in whole) and squares > 1e-280)
        )
        columns.append(
            Summed(float(size), mean, squares, j in whole) if is_ordinary else rows[:, j].tolist()
        )
    return columns


# Prediction


def array_scores(start: Logs, placed: Any, rows: Any) -> tuple[Any, list[int]] | None:
    """Each row's scores, and the position of its best, or −1 where that is huge or nearly tied.

    The tables are one of counts, or else curves and columns that add nothing.
    """
    if not placed or -inf in start:
        return None
    curves = {j: table.shapes for j, table in placed if isinstance(table, Curves)}
    is_counts = isinstance(placed[0][1], Features)
    by_class = (
        count_scores(rows, placed[0][1]) if is_counts else curve_scores(rows, curves, len(start))
    )
    if by_class is None:
        return None
    by_class += like(rows, [start]).T
    best, classes = by_class.max(0), len(start)
    # Each class within reach of the best adds its position and a step. Two steps are a tie.
    steps = like(rows, [range(classes, 2 * classes)])[0]
    winners = (steps @ (by_class >= best - CLOSE)).astype("i8") - classes
    winners[(winners >= classes) | (abs(best) >= FAR)] = -1
    return by_class.T, winners.tolist()


def curve_scores(rows: Any, curves: dict[int, Any], classes: int) -> Any:
    """Each log density is peak − bend · (x − mean)². All three are by class and then by column."""
    flat = [(0, 0.0, 0.0, 0.0)] * classes
    shapes = like(rows, [flattened(curves.get(j, flat)) for j in range(rows.shape[1])])
    means, scales, peaks = [shapes[:, part::4].T for part in (1, 2, 3)]
    if max(scales.max(), abs(means).max()) > TAME:
        return None
    bends, gaps = scales * scales, None if isfinite(rows.min()) else rows != rows

    def away_from(point: Any) -> Any:
        distances = rows - point
        if gaps is not None:
            distances[gaps] = 0
        return distances

    def summed(by_column: Any) -> Any:
        return by_column.sum(1, keepdims=True) if gaps is None else by_column @ ~gaps.T

    centre = means.mean(0)
    offsets = means - centre
    if (bends * offsets * offsets).sum(1).max() > 1e4:
        return summed(peaks) - like(
            rows, [away_from(mean) ** 2 @ bend for mean, bend in zip(means, bends)]
        )
    # Multiplying the square out serves all classes at once, and is precise if they lie close together.
    z = away_from(centre)
    scores = (2 * bends * offsets) @ z.T
    z *= z
    return scores - bends @ z.T + summed(peaks - bends * offsets * offsets)


def count_scores(rows: Any, table: Features) -> Any:
    amounts, nothing = table.source.array_amounts(rows), [0.0] * len(table.counts)
    weights = like(rows, table.dense())
    if amounts is None or not abs(weights).max() < TAME:
        return None
    return weights.T @ amounts.T + like(rows, [table.blank or nothing]).T


def array_posteriors(table: Any) -> list[list[float]]:
    by_class = table.T
    odds = e ** (by_class - by_class.max(0))
    return (odds / odds.sum(0)).T.tolist()  # type: ignore[no-any-return]
