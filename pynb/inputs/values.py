"""Single values: what is missing, and what counts as a number, a label or a weight."""

from __future__ import annotations

from math import isfinite, nan

from ..errors import PynbError, bad_cell, shown
from ..hints import Cell, Cells, Item, Iterable, Key, Label, Sequence, Weights

# Within these bounds, a sum of weight × value² cannot overflow.
LARGEST_VALUE = 1e110
LIGHTEST = 1e-60
HEAVIEST = 1e60


def is_missing(value: Cell) -> bool:
    """Whether the value is None, or does not equal itself, like NaN and a masked cell."""
    if value is None:
        return True
    try:
        equals_itself = bool(value == value)
    except (TypeError, ArithmeticError):  # pandas.NA and a signalling NaN will not say.
        return True
    except ValueError:  # Nor will an array, but it is there.
        return False
    return not equals_itself


def plain(value: Cell) -> Cell:
    """A NumPy or Arrow scalar as the Python value that it equals. Anything else stays as it is."""
    is_numpy_scalar = hasattr(value, "dtype") and getattr(value, "shape", None) == ()
    if is_numpy_scalar and value.dtype.kind in "biufcUS":  # booleans, numbers and text
        return value.tolist()
    if hasattr(value, "as_py"):
        return value.as_py()
    return value


def is_numpy_time(value: object) -> bool:
    """Whether it holds dates or durations, which in nanoseconds would pass for integers."""
    dtype = getattr(value, "dtype", None)
    return getattr(dtype, "kind", "") in ("M", "m")


def sort_of(category: Key) -> str:
    """Whether a category is "text", "numbers" or neither. 2 and "2" never match each other."""
    if isinstance(category, str):
        return "text"
    if isinstance(plain(category), (bool, int, float)):
        return "numbers"
    return ""


# Numbers


def to_float(value: Cell) -> float:
    """The value as a float, or NaN if it is no number. Text and times are never numbers."""
    if isinstance(value, (str, bytes, bytearray)) or is_numpy_time(value):
        return nan
    try:
        return float(plain(value))
    except (TypeError, ValueError, OverflowError):
        return nan


def as_number(column: Key, value: Cell) -> float | None:
    """A cell of a numeric column as a finite float, or None if it is missing."""
    if (type(value) is float or type(value) is int) and -LARGEST_VALUE < value < LARGEST_VALUE:
        return float(value)
    if is_missing(value):
        return None
    number = to_float(value)
    if not isfinite(number):
        fix = "convert it with float()" if isinstance(value, str) else "convert it"
        advice = f"{fix}, give None for a gap, or read the column as categories"
        raise bad_cell(column, value, f"is not a finite number; {advice}")
    return number


def as_numbers(column: Key, cells: Cells) -> list[float | None]:
    return [x if type(x) is float and isfinite(x) else as_number(column, x) for x in cells]


def plain_sum(cells: Iterable[Cell]) -> float:
    """The sum, or NaN unless every cell is a Python number. This checks a column at C's speed."""
    try:
        total = sum(cells, 0.0)
    except (TypeError, ValueError, OverflowError):
        return nan
    return total if type(total) is float else nan


def without_gaps(values: Sequence[Item | None], weights: Weights) -> tuple[list[Item], Weights]:
    """The values that are not None, and their weights."""
    present = [value for value in values if value is not None]
    if weights is None:
        return present, None
    return present, [weight for value, weight in zip(values, weights) if value is not None]


# Labels and weights


def as_label(label: Label) -> Label:
    """The label as a plain Python value."""
    if type(label) is str or type(label) is int:
        return label
    label = plain(label)
    try:
        hash(label)
    except TypeError:
        problem = "it is not hashable; y must be a flat list"
        raise PynbError(f"label {shown(label)}: {problem}") from None
    if is_missing(label):
        raise PynbError(f"label {shown(label)}: it is missing; leave out rows that have no label")
    return label


def sorted_labels(labels: list[Label]) -> list[Label]:
    try:
        return sorted(labels)
    except TypeError:
        one_of_each_type = list({type(label): label for label in labels}.values())
        examples = one_of_each_type if len(one_of_each_type) > 1 else labels[-2:]
        problem = "they cannot be sorted; give them one type"
        raise PynbError(f"labels {shown(examples)}: {problem}") from None


def as_weight(value: Cell) -> float:
    weight = value if type(value) is float else to_float(value)
    if weight != 0 and not LIGHTEST <= weight <= HEAVIEST:
        raise PynbError(f"weight {shown(value)}: it must be 0, or from {LIGHTEST} to {HEAVIEST}")
    return weight


# Settings


def amount(name: str, value: object) -> float:
    """A setting that must be a number, 0 or more."""
    number = to_float(value)
    if not 0 <= number <= LARGEST_VALUE:
        raise PynbError(f"{name} must be a number from 0 to {LARGEST_VALUE}, not {shown(value)}")
    return number


def whole_number(name: str, value: object, least: int = 1) -> int:
    """A setting that must be an integer."""
    number = plain(value)
    if type(number) is not int or not least <= number <= LARGEST_VALUE:
        raise PynbError(f"{name} must be a whole number, {least} or more, not {shown(value)}")
    return number


def one_of(name: str, value: object, choices: Sequence[Item]) -> Item:
    """A setting that must be one of the choices."""
    if is_missing(value) or value not in choices:
        listed = ", ".join(map(repr, choices))
        raise PynbError(f"{name} must be one of {listed}, not {shown(value)}")
    return choices[choices.index(value)]
