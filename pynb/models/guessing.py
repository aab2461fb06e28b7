"""The kind of a column that `kinds` does not name: its first value decides, and the rest must fit."""

from __future__ import annotations

from math import isfinite

from ..cells import is_missing, plain, to_float
from ..errors import bad_cell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Key, Sequence

# What files have in place of a value. It is a category, but says nothing of the cells after it.
PLACEHOLDERS = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "missing", "unknown", "\\n")


def kind_of(value: Any) -> str:
    is_number = type(value) is float or not (type(plain(value)) is bool or is_missing(to_float(value)))
    return "gaussian" if is_number else "categorical"


def spells_number(value: str) -> bool:
    try:
        return isfinite(float(value))
    except ValueError:
        return False


def deciding_value(column: Key, values: Sequence[Any], declared: bool) -> tuple[Any, bool]:
    """The first real value, or else a placeholder, or else None; and whether it is a placeholder."""
    placeholder = None
    for value in values:
        if isinstance(value, str) and value.lower().strip(" \t\r\n-–—?.*_") in PLACEHOLDERS:
            placeholder = value
        elif isinstance(value, str) and not declared and spells_number(value):
            raise bad_cell(column, value, "is a number left as text; convert it, or name the column in kinds")
        elif not is_missing(value):
            return value, False
    return placeholder, True


def check_fit(column: Key, values: Sequence[Any], first: Any, kind: str) -> None:
    like = kind_of(first)
    if not set(map(type, values)) <= ({int, float} if like == "gaussian" else {str, bool}) | {type(None)}:
        for value in values:
            if not is_missing(value) and kind_of(value) != like:
                raise bad_cell(column, value, f"does not fit, as the column began as {kind}; set it in kinds")
