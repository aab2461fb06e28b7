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
    from ..hints import Any, Callable, Iterator, Key, Sequence
    from ..rows.containers import Container
    from ..scorer import Answers, Scorer
    from .batch import Batch

TAME = 1e50  # Up to this size, nothing here overflows.
CELLS = 40_000  # in a block that stays in the processor's cache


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
        labels = list(each("y", y))
        classes = list(dict.fromkeys(labels))
        if len(classes) > 256:
            return None
        keys = X.names or batch.training.columns.for_width(array.shape[1])
        codes = bytes(map({label: code for code, label in enumerate(classes)}.__getitem__, labels))
        order, start = type(array)(len(codes), "u1", codes).argsort(kind="stable"), 0
        for code, label in enumerate(classes):
            end = start + codes.count(code)
            for members in sliced(order[start:end], max(BLOCK // 10, CELLS // len(keys))):
                block = array[members].astype("f8", copy=False)
                summary = is_tame(block) and batch.likelihood.summarize_array(block, keys)
                summary = summary or batch.likelihood.summarize(array[members].tolist(), None, keys)
                batch.add_class(label, len(members), summary)
            start = end
    except (TypeError, PynbError):  # Lists will name the row.
        return None
    batch.columns.meet(keys, len(array))
    return batch


def column_moments(block: Any) -> tuple[list[float], list[float]] | None:
    """Each column's mean and sum of squared deviations."""
    first, ones = block[0].copy(), block[:, 0] * 0 + 1
    block -= first  # A column of one value is now exactly 0.
    shift = ones @ block / len(block)
    block -= shift
    squares = ones @ (block * block)
    return None if block[:, squares < 1e-280].any() else ((first + shift).tolist(), squares.tolist())


def curve_scores(
    array: Any, parts: Sequence[Any], keys: Sequence[Key], start: Any
) -> Callable[[Any], Any] | None:
    by_key, classes = {part.column: part for part in parts}, start.shape[1]
    if any(part.clip < inf or part.weight != 1 or min(part.deviations) < 1 / TAME for part in parts):
        return None
    curves = [by_key.get(key) for key in keys]
    means = like(array, [part.means if part else [0] * classes for part in curves]).T.copy()
    bends = like(
        array, [[0.5 / sd / sd for sd in part.deviations] if part else [0] * classes for part in curves]
    ).T.copy()
    peaks = like(
        array,
        [
            [-log(sd) - log(2 * pi) / 2 for sd in part.deviations] if part else [0] * classes
            for part in curves
        ],
    )

    def scores(block: Any) -> Any:
        gaps = None
        if not is_tame(block):
            gaps, block = block != block, block.copy()
            block[gaps] = 0
            if not is_tame(block):
                return None
        table = start + (peaks.sum(0) + 0 * block[:, :1] if gaps is None else ~gaps @ peaks)
        for k in range(classes):
            distances = block - means[k]
            distances *= distances
            if gaps is not None:
                distances[gaps] = 0
            table[:, k] -= distances @ bends[k]
        return table

    return scores


def count_scores(array: Any, part: Any, keys: Sequence[Key], start: Any) -> Callable[[Any], Any] | None:
    nothing = [0] * start.shape[1]
    weights, absent = [
        like(array, [logs.get(key, nothing) for key in keys]) for logs in (part.logs, part.absent or {})
    ]
    if not (is_tame(weights) and is_tame(absent)) or (part.absent is not None and part.threshold is None):
        return None
    weights, start = weights - absent, start + absent.sum(0)

    def scores(block: Any) -> Any:
        if part.absent is not None:
            return (block > part.threshold) @ weights + start if is_tame(block) else None
        return block @ weights + start if is_tame(block) and block.min() >= 0 else None

    return scores


def array_answers(scorer: Scorer, X: Container, joint: bool) -> Iterator[Answers] | None:
    array, order = X.numbers(), X.columns.in_order()
    if array is None or array.shape[1] != len(order) or -inf in scorer.log_priors:
        return None
    keys = X.names or (X.columns.list_width and order)
    if not keys or set(keys) != set(order):
        return None
    try:
        parts, start = scorer.parts(), like(array, [scorer.log_priors])
    except PynbError:
        return None
    kinds, scores = set(map(type, parts)), None
    if kinds == {Curves}:
        scores = curve_scores(array, parts, keys, start)
    elif kinds == {Weights}:
        scores = count_scores(array, parts[0], keys, start)
    return scores and in_blocks(scorer, array, scores, None if type(keys) is range else keys, joint)


class ListedRows:
    """A block's rows as a scorer takes them, made only for those that it asks about."""

    def __init__(self, block: Any, keys: Sequence[Key] | None) -> None:
        self.block, self.keys = block, keys

    def __getitem__(self, index: int) -> Any:
        cells = self.block[index].tolist()
        return dict(zip(self.keys, cells)) if self.keys else cells


def in_blocks(scorer: Scorer, array: Any, scores: Any, keys: Any, joint: bool) -> Iterator[Answers]:
    start = 0
    for block in sliced(array, max(BLOCK // 10, CELLS // array.shape[1])):
        table, winners = scores(block.astype("f8", copy=False)), [-1] * len(block)
        if table is None:
            table = like(array, [scorer.log_priors] * len(block))
        else:
            by_class = table.T.copy()
            best, found = by_class.max(0), table.argmax(1)
            found[((by_class >= best - CLOSE).sum(0) != 1) | (abs(best) >= FAR)] = -1
            winners = found.tolist()
        rows = ListedRows(block, keys)
        if -1 in winners:
            scorer.settle(rows, table, winners, start, joint)
        yield rows, table, winners
        start += len(block)


def array_posteriors(table: Any) -> Any:
    by_class = table.T.copy()
    odds = e ** (by_class - by_class.max(0))
    return (odds / odds.sum(0)).T.tolist()
