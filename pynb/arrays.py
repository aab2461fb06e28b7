"""A NumPy array that the caller passes does its own arithmetic. Nothing here imports NumPy, or knows a model.

Without this file only speed is lost. What is unusual here goes the way of lists.
"""

from __future__ import annotations

from math import e, inf, isfinite

from .cells import BLOCK, as_list, sliced
from .tables import CLOSE, FAR, Bins, Curves, Features

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .hints import Any, Iterator, Label, Logs
    from .tables import Table

TAME = 1e50  # Up to this size, nothing here overflows.
CELLS = 100_000  # in a block, which then stays in the processor's cache
RARE = 16  # values that differ from the rest of their column, and so may all be forgotten


def like(array: Any, values: Any) -> Any:
    """An array of floats, from a list of lists."""
    made = type(array)((len(values), len(values[0])), "f8")
    made[...] = values
    return made


def is_tame(block: Any) -> bool:
    low, high = block.min(), block.max()
    return (
        bool(low > -TAME and high < TAME) if low == low else not (abs(block) >= TAME).any()
    )  # NaN is a gap.


def tame_blocks(array: Any) -> Iterator[Any]:
    for part in sliced(array, max(BLOCK, CELLS // array.shape[1])):
        block = part.astype("f8", copy=False)
        if is_tame(block):
            yield block
        else:
            yield from map(as_list, sliced(part, BLOCK))


# Training


def array_by_class(labels: Any, rows: Any) -> dict[Label, Any]:
    """The rows of each label. Small whole numbers are their own codes."""
    classes: Any = range(256)
    if type(labels) is type(rows) and labels.min() >= 0 and labels.max() < 256:
        codes = labels.astype("u1")
    else:
        labels = as_list(labels)
        classes = list(set(labels))
        numbered = map({label: code for code, label in enumerate(classes)}.__getitem__, labels)
        codes = (
            type(rows)(len(labels), "u1", bytes(numbered))
            if len(classes) <= 256
            else like(rows, [list(numbered)])[0]
        )
    order = codes.argsort(kind="stable")
    ends = [0] + codes[order].searchsorted(range(len(classes)), "right").tolist()
    rows = rows.take(order, 0) if rows.flags.c_contiguous else rows.T.take(order, 1).T
    return {label: rows[start:end] for label, start, end in zip(classes, ends, ends[1:]) if start < end}


class Summed:
    """Stands for a column's cells: their number, their mean, and their sum of squared deviations."""

    def __init__(self, weight: float, mean: float, squares: float) -> None:
        self.weight, self.mean, self.squares = weight, mean, squares


def array_columns(rows: Any) -> list[Any]:
    """Each column summed, or as a list if it has gaps, is nearly constant, or differs by too little to square."""
    size = len(rows)
    first, second, third = rows[0], rows[size // 2], rows[-1]
    common = first.copy()
    common[second == third] = third[second == third]
    gaps = rows - common  # A column of one value is now exactly 0.
    ones = like(rows, [[1.0]])[0].repeat(size)
    doubtful = ((first == second) | (second == third) | (first == third)).nonzero()[0]
    differing = dict(zip(doubtful.tolist(), (ones @ (gaps[:, doubtful] != 0)).tolist()))
    shift = ones @ gaps / size
    gaps -= shift
    gaps *= gaps
    columns: list[Any] = []
    for j, (mean, squares) in enumerate(zip((common + shift).tolist(), (ones @ gaps).tolist())):
        differ = differing.get(j, size)
        is_ordinary = isfinite(mean) and (not differ or (differ > RARE and squares > 1e-280))
        columns.append(Summed(float(size), mean, squares) if is_ordinary else rows[:, j].tolist())
    return columns


# Prediction


def array_scores(start: Logs, placed: list[tuple[int, Table]], block: Any) -> tuple[Any, list[int]] | None:
    """Each row's scores, and the position of its best, or −1 where that is huge or nearly tied."""
    rows, tables = block.rows, [table for _, table in placed]
    by_class = None
    if tables and -inf not in start:
        if all(type(table) is Curves or (type(table) is Bins and not table.by_bin) for table in tables):
            by_class = curve_scores(
                rows, {j: table for j, table in placed if isinstance(table, Curves)}, len(start)
            )
        elif isinstance(tables[0], Features):
            by_class = count_scores(rows, tables[0])
    if by_class is None:
        return None
    by_class += like(rows, [start]).T
    best, classes = by_class.max(0), len(start)
    # Each class within reach of the best adds its position and a step. Two steps are a tie.
    winners = (like(rows, [range(classes, 2 * classes)])[0] @ (by_class >= best - CLOSE)).astype(
        "i8"
    ) - classes
    winners[(winners >= classes) | (abs(best) >= FAR)] = -1
    return by_class.T, winners.tolist()


def curve_scores(rows: Any, tables: dict[int, Curves], classes: int) -> Any:
    """Each log density is peak − bend · (x − mean)². All three are by class and then by column."""
    flat = [(0, 0.0, 0.0, 0.0)] * classes
    shapes = like(
        rows,
        [
            [x for shape in (tables[j].shapes if j in tables else flat) for x in shape]
            for j in range(rows.shape[1])
        ],
    )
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
        return summed(peaks) - like(rows, [away_from(mean) ** 2 @ bend for mean, bend in zip(means, bends)])
    z = away_from(
        centre
    )  # Multiplying the square out serves all classes at once, if they lie close together.
    scores = (2 * bends * offsets) @ z.T
    z *= z
    return scores - bends @ z.T + summed(peaks - bends * offsets * offsets)


def count_scores(rows: Any, table: Features) -> Any:
    amounts, nothing = table.source.array_amounts(rows), [0.0] * len(table.counts)
    weights = like(
        rows,
        [table.cache.get(key) or table.look_up(key) or nothing for key in table.source.header.in_order()],
    )
    if amounts is None or not abs(weights).max() < TAME:
        return None
    return weights.T @ amounts.T + like(rows, [table.blank or nothing]).T


def array_posteriors(table: Any) -> list[list[float]]:
    by_class = table.T
    odds = e ** (by_class - by_class.max(0))
    return (odds / odds.sum(0)).T.tolist()  # type: ignore[no-any-return]
