"""Making and sorting NumPy arrays by their own methods, as NumPy is never imported."""

from __future__ import annotations

from ..hints import Array, Label, Sequence, Vector


def array_like(array: Array, rows: Sequence[Vector]) -> Array:
    """A new array of floats, made by the type of one that the caller passed."""
    made = type(array)((len(rows), len(rows[0])), "f8")
    made[...] = rows
    return made


def array_by_class(labels: Sequence[Label], array: Array) -> dict[Label, Array]:
    """The rows of each label, found by sorting a number for each row's class."""
    classes = list(set(labels))
    number_of = {label: k for k, label in enumerate(classes)}
    numbers = map(number_of.__getitem__, labels)
    if len(classes) <= 256:  # Each fits in a byte, and bytes sort fastest.
        codes = type(array)(len(array), "u1", bytes(numbers))
    else:
        [codes] = array_like(array, [list(numbers)])
    order = codes.argsort(kind="stable")
    ends = codes[order].searchsorted(range(len(classes)), "right").tolist()
    starts = [0, *ends]
    return {
        label: rows_at(array, order[start:end]) for label, start, end in zip(classes, starts, ends)
    }


def rows_at(array: Array, indexes: Array) -> Array:
    """Some rows, taken along the way that the array lies in memory."""
    if array.flags.c_contiguous:
        return array.take(indexes, 0)
    return array.T.take(indexes, 1).T
