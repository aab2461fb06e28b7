"""Single values and settings: what is missing, what is a number, and what is refused."""

from __future__ import annotations

from math import isfinite, nan

from .errors import PynbError, bad_cell, never_learned, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .hints import Any, Iterable, Key, Sequence, SomeWeights

# Within these bounds, a sum of weight × value² cannot overflow.
LARGEST_VALUE = 1e110
LIGHTEST, HEAVIEST = 1e-60, 1e60


def is_missing(value: Any) -> bool:
    """None, or what does not equal itself: NaN, or a masked cell."""
    try:
        return value is None or not value == value  # noqa: SIM201 (nor is a masked cell unequal to itself)
    except TypeError:  # pandas.NA will not say.
        return True
    except ValueError:  # Nor will an array, but it is there.
        return False


def plain(value: Any) -> Any:
    """A NumPy or Arrow scalar as the Python value that it equals; anything else as it is."""
    if hasattr(value, "dtype") and getattr(value, "shape", None) == () and value.dtype.kind in "biufcUS":
        return value.tolist()
    return value.as_py() if hasattr(value, "as_py") else value


def as_list(values: Any) -> Any:
    """An array or a series as a list of Python values; anything else as it is."""
    if getattr(getattr(values, "dtype", None), "kind", "") in ("M", "m") and values.ndim:
        return list(values)  # `tolist` would turn times in nanoseconds into integers.
    for method in ("tolist", "to_list", "to_pylist"):  # NumPy and pandas, polars, Arrow
        if hasattr(values, method):
            return getattr(values, method)()
    return values


def copied(data: Any) -> Any:
    """A deep copy in plain dicts and lists. Tuples cannot change, so they are shared."""
    if type(data) is dict and set(map(type, data.values())) <= {int, float}:
        return dict(data)
    if hasattr(data, "keys"):
        return {plain(key): copied(value) for key, value in data.items()}
    data = as_list(data)
    return [copied(item) for item in data] if isinstance(data, list) else data


def ordered(values: Iterable[Any]) -> list[Any]:
    """Sorted, by their spelling where they cannot be compared."""
    values = list(values)
    try:
        return sorted(values)
    except TypeError:
        return sorted(values, key=repr)


def to_float(value: Any) -> float:
    """The value as a float, or NaN if it is no number. Text is none, whatever it spells."""
    try:
        return nan if isinstance(value, (str, bytes, bytearray)) else float(plain(value))
    except (TypeError, ValueError, OverflowError):
        return nan


def as_number(column: Key, value: Any) -> float | None:
    """A cell of a numeric column as a finite float, or None if it is missing."""
    if is_missing(value):
        return None
    number = to_float(value)
    if not isfinite(number):
        raise bad_cell(
            column,
            value,
            "is not a finite number; convert it, give None for a gap, or read the column as categories",
        )
    return number


def plain_sum(values: Iterable[Any]) -> float:
    """The sum, which is finite only if every value is a finite Python number: a check at C speed."""
    try:
        total = sum(values, 0.0)
    except (TypeError, ValueError, OverflowError):
        return nan
    return total if type(total) is float else nan


def as_numbers(column: Key, values: Sequence[Any]) -> list[Any]:
    return [x if type(x) is float and isfinite(x) else as_number(column, x) for x in values]


def without_gaps(values: Sequence[Any], weights: SomeWeights) -> tuple[list[Any], SomeWeights]:
    """Drop each None, and its weight with it."""
    kept: Any = weights
    if kept:
        kept = [weight for value, weight in zip(values, kept) if value is not None]
    return [value for value in values if value is not None], kept


def less(total: float, part: float, what: str, key: Any) -> float:
    """What is left of a count when part of it is forgotten. What only rounding leaves is 0."""
    left = total - part
    is_exact = total < 2**53 and total % 1 == 0 == part % 1
    if not is_exact and abs(left) <= 1e-9 * total:
        if abs(left) + 1e-15 * total > 1e-5:
            raise PynbError(f"{what} {shown(key)}: forgetting would leave only rounding; fit the model again")
        return 0
    if left < 0:
        raise never_learned(what, key)
    return left


def amount(name: str, value: Any) -> float:
    """A setting that must be a number, 0 or more."""
    if not 0 <= to_float(value) <= LARGEST_VALUE:
        raise PynbError(f"{name} must be a number from 0 to {LARGEST_VALUE}, not {shown(value)}")
    return float(value)


def whole_number(name: str, value: Any, least: int = 1) -> int:
    if type(plain(value)) is not int or not least <= value <= LARGEST_VALUE:
        raise PynbError(f"{name} must be a whole number, {least} or more, not {shown(value)}")
    return int(value)


def one_of(name: str, value: Any, choices: Sequence[Any]) -> Any:
    if is_missing(value) or value not in choices:
        raise PynbError(f"{name} must be one of {', '.join(map(repr, choices))}, not {shown(value)}")
    return value
