"""A NumPy array that the caller passes does its own arithmetic. Nothing here imports NumPy.

Each function gives what the same rows would give as lists, or else None, and lists are used.
"""

from __future__ import annotations

from math import e, inf, log, pi

from ..errors import PynbError
from ..rows.containers import BLOCK, each, sliced
from ..scorer import CLOSE, FAR
from ..tables import Curves, Weights

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Callable, Iterator, Key, Label, Sequence
    from ..rows.containers import Container
    from ..scorer import Answers, Scorer
    from .batch import Batch

    Scores = Callable[[Any], Any]  # of a block, by class and then by row; or None if it is unusual

TAME = 1e50  # Up to this size, nothing here overflows.
CELLS = 100_000  # in a block, which then stays in the processor's cache


def like(array: Any, values: Any) -> Any:
    """An array of floats, from a list of lists."""
    made = type(array)((len(values), len(values[0])), "f8")
    made[...] = values
    return made


def is_tame(block: Any) -> bool:
    return bool(block.min() > -TAME and block.max() < TAME)  # False for NaN


def array_batch(batch: Batch, X: Container, y: Any) -> Batch | None:
    array = X.numbers()
    if array is None or not hasattr(y, "__len__") or len(y) != len(array):
        return None
    try:
        keys = X.names or batch.training.columns.for_width(array.shape[1])
        for label, members in class_members(array, y):
            for some in sliced(members, max(BLOCK, CELLS // len(keys))):
                block = array.take(some, 0) if array.flags.c_contiguous else array.T.take(some, 1).T
                block = block.astype("f8", copy=False)
                summary = is_tame(block) and batch.likelihood.summarize_array(block, keys)
                summary = summary or batch.likelihood.summarize(array[some].tolist(), None, keys)
                batch.add_class(label, len(some), summary)
    except (TypeError, ValueError):  # Lists will do it, or name the bad row.
        return None
    batch.meet(keys, len(array), [keys])
    return batch


def class_members(array: Any, y: Any) -> Iterator[tuple[Label, Any]]:
    """Each label, and the numbers of its rows. Small whole numbers are their own codes."""
    classes: Sequence[Label] = range(256)
    if type(y) is type(array) and y.ndim == 1 and y.dtype.kind in "iu" and y.min() >= 0 and y.max() < 256:
        codes = y.astype("u1")
    else:
        labels = y if type(y) is list else list(each("y", y))
        classes = list(set(labels))
        code_of = {label: code for code, label in enumerate(classes)}
        codes = type(array)(len(labels), "u1", bytes(map(code_of.__getitem__, labels)))
    order = codes.argsort(kind="stable")
    ends = [0] + codes[order].searchsorted(range(len(classes)), "right").tolist()
    return ((label, order[start:end]) for label, start, end in zip(classes, ends, ends[1:]))


def column_moments(block: Any) -> tuple[list[float], list[float]] | None:
    """Each column's mean and sum of squared deviations."""
    first, ones = block[0].copy(), block[:, 0] * 0 + 1
    block -= first  # A column of one value is now exactly 0.
    shift = ones @ block / len(block)
    block -= shift
    squares = ones @ (block * block)
    return None if block[:, squares < 1e-280].any() else ((first + shift).tolist(), squares.tolist())


def curve_scores(array: Any, parts: Sequence[Any], keys: Sequence[Key], start: Any) -> Scores | None:
    """Each log density is peak − bend · (x − mean)². All three are by class and then by column."""
    if any(part.clip < inf or part.weight != 1 or min(part.deviations) < 1 / TAME for part in parts):
        return None
    shapes = {
        part.column: [
            (mean, 0.5 / sd / sd, -log(sd) - log(2 * pi) / 2) for mean, sd in zip(part.means, part.deviations)
        ]
        for part in parts
    }
    flat = [(0, 0, 0)] * len(start)
    means, bends, peaks = [
        like(array, [[shape[j] for shape in shapes.get(key, flat)] for key in keys]).T.copy()
        for j in range(3)
    ]
    centre = means.mean(0)
    offsets = means - centre
    slopes, heights = 2 * bends * offsets, peaks - bends * offsets * offsets
    # Multiplying the square out serves all classes at once, but is precise only if they lie close together.
    close = (bends * offsets * offsets).sum(1).max() < 1e4

    def scores(block: Any) -> Any:
        gaps = None
        if not is_tame(block):
            gaps, block = block != block, block.copy()
            block[gaps] = 0
            if not is_tame(block):
                return None

        def away_from(point: Any) -> Any:
            return block - point if gaps is None else (block - point) * ~gaps

        def summed(by_column: Any) -> Any:
            return by_column.sum(1, keepdims=True) if gaps is None else by_column @ ~gaps.T

        if not close:
            squares = [away_from(mean) ** 2 @ bend for mean, bend in zip(means, bends)]
            return start + summed(peaks) - like(array, squares)
        z = away_from(centre)
        table = slopes @ z.T
        z *= z
        return table - bends @ z.T + (start + summed(heights))

    return scores


def count_scores(array: Any, part: Any, keys: Sequence[Key], start: Any) -> Scores | None:
    nothing = [0] * len(start)
    weights, absent = [
        like(array, [logs.get(key, nothing) for key in keys]).T for logs in (part.logs, part.absent or {})
    ]
    if not (is_tame(weights) and is_tame(absent)) or (part.absent is not None and part.threshold is None):
        return None
    weights, start = weights - absent, start + absent.sum(1, keepdims=True)

    def scores(block: Any) -> Any:
        if part.absent is not None:
            return weights @ (block > part.threshold).T + start if is_tame(block) else None
        return weights @ block.T + start if block.min() >= 0 and block.max() < TAME else None

    return scores


def array_answers(scorer: Scorer, X: Container, need: str) -> Iterator[Answers] | None:
    array, order = X.numbers(), X.columns.in_order()
    if array is None or array.shape[1] != len(order) or -inf in scorer.log_priors:
        return None
    keys = X.names or (X.columns.list_width and order)
    if not keys or set(keys) != set(order):
        return None
    try:
        parts, start = scorer.parts(), like(array, [scorer.log_priors]).T
    except PynbError:
        return None
    kinds, scores = set(map(type, parts)), None
    if kinds == {Curves}:
        scores = curve_scores(array, parts, keys, start)
    elif kinds == {Weights}:
        scores = count_scores(array, parts[0], keys, start)
    return scores and in_blocks(scorer, array, scores, None if type(keys) is range else keys, need)


class ListedRows:
    """A block's rows as a scorer takes them, made only for those that it asks about."""

    def __init__(self, block: Any, keys: Sequence[Key] | None) -> None:
        self.block, self.keys = block, keys

    def __getitem__(self, index: int) -> Any:
        cells = self.block[index].tolist()
        return dict(zip(self.keys, cells)) if self.keys else cells


def in_blocks(scorer: Scorer, array: Any, scores: Any, keys: Any, need: str) -> Iterator[Answers]:
    classes = len(scorer.log_priors)
    start, steps = 0, like(array, [range(classes, 2 * classes)])[0]
    for block in sliced(array, max(BLOCK // 10, CELLS // array.shape[1])):
        by_class = scores(block.astype("f8", copy=False))
        if by_class is None:
            table = like(array, [scorer.log_priors] * len(block))
            near = like(array, [[-1] * len(block)])[0].astype("i8")
        else:
            table, best = by_class.T, by_class.max(0)
            # Each class within reach of the best adds its position and a step. Two steps are a tie.
            near = (steps @ (by_class >= best - CLOSE)).astype("i8") - classes
            near[(near >= classes) | (abs(best) >= FAR)] = -1
        rows, winners = ListedRows(block, keys), near.tolist()
        if near.min() < 0:
            scorer.settle(rows, table, winners, start, need)
        yield rows, table, winners
        start += len(block)


def array_posteriors(table: Any) -> Any:
    by_class = table.T
    odds = e ** (by_class - by_class.max(0))
    return (odds / odds.sum(0)).T.tolist()
