"""The kind of a column that `kinds` does not name: its first real value decides.

Numbers are Gaussian, and everything else is categorical. A value that would make that guess wrong
in silence is refused instead.
"""

from __future__ import annotations

from math import isfinite, isnan

from ..errors import bad_cell
from ..hints import Cell, Cells, Iterable, Key
from ..inputs.values import is_missing, is_numpy_time, plain, to_float

# What files have in place of a value. It is a category, but says nothing of the cells after it.
PLACEHOLDERS = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "missing", "unknown", "\\n")
PADDING = " \t\r\n-–—?.*_"

# A column of only these types needs no closer look.
USUAL_TYPES = {"gaussian": {int, float, type(None)}, "categorical": {str, bool, type(None)}}

ADVICE = "convert it, or name the column in kinds"


def kind_of(value: Cell) -> str:
    """The kind of a column that begins with this value.

    >>> [kind_of(value) for value in (4.5, 30, True, "tabby")]
    ['gaussian', 'gaussian', 'categorical', 'categorical']
    """
    if type(value) is float:
        return "gaussian"
    if type(plain(value)) is bool or isnan(to_float(value)):
        return "categorical"
    return "gaussian"


def is_placeholder(value: Cell) -> bool:
    return isinstance(value, str) and value.lower().strip(PADDING) in PLACEHOLDERS


def first_real_value(cells: Iterable[Cell]) -> Cell:
    """The first cell that is neither missing nor a placeholder, or None.

    >>> first_real_value([None, "n/a", "tabby", "black"])
    'tabby'
    """
    for cell in cells:
        if not is_missing(cell) and not is_placeholder(cell):
            return cell
    return None


def refuse_number_as_text(column: Key, value: Cell) -> None:
    """A column that begins with "39.1" was probably read from a file, and not converted."""
    if not isinstance(value, str):
        return
    try:
        number = float(value)
    except ValueError:
        return
    if isfinite(number):
        advice = 'convert it with float(), or name the column "categorical" in kinds'
        raise bad_cell(column, value, f"is a number left as text; {advice}")


def refuse_misfits(column: Key, kind: str, first: Cell, cells: Cells, is_declared: bool) -> None:
    """Every value must be like the first. A frame may have declared the column categorical."""
    expected = kind_of(first)
    if set(map(type, cells)) <= USUAL_TYPES[expected]:
        return
    for cell in cells:
        if is_missing(cell):
            continue
        if kind_of(cell) != expected:
            raise bad_cell(column, cell, f"does not fit, as the column began as {kind}; {ADVICE}")
        if not is_declared and measures_time(cell):
            raise bad_cell(column, cell, f"is a time, and no number; {ADVICE}")


def measures_time(value: Cell) -> bool:
    """Whether it is a duration, or a moment within a day. As a category it would hardly recur."""
    if is_numpy_time(value):
        is_duration = value.dtype.kind == "m"
        return bool(is_duration or value != value.astype("M8[D]"))
    if hasattr(value, "total_seconds"):
        return True
    return any(getattr(value, unit, 0) for unit in ("hour", "minute", "second", "microsecond"))
