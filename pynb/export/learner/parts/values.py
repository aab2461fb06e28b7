"""Limits, and checks of values."""

from __future__ import annotations

from ....hints import Cell, Container, Key

INFINITY = float("inf")

# These keep every sum within a float, which on many boards has only 32 bits.
HAS_64_BITS = float("1e100") < INFINITY
LARGEST = 1e110 if HAS_64_BITS else 1e10  # value
LIGHTEST = 1e-60 if HAS_64_BITS else 1e-15  # weight; a class stops fading here
FAINTEST = 1e-250 if HAS_64_BITS else 1e-30  # count; it stops fading here


def as_number(name: Key, value: Cell, least: float = -LARGEST, most: float = LARGEST) -> float:
    try:
        number: float = value if type(value) is int else float(value + 0)  # Text cannot add 0.
        if least <= number <= most:
            return number
    except TypeError:
        pass
    raise ValueError("%r: %r is not a number from %g to %g" % (name, value, least, most))


def as_key(value: Cell) -> Key:
    """A value that JSON can hold. A list stands for a tuple."""
    if isinstance(value, (list, tuple)):
        return tuple([as_key(item) for item in value])
    if isinstance(value, (str, int, bool)) or (type(value) is float and abs(value) < INFINITY):
        return value
    raise ValueError("%r cannot be a label, category or name" % (value,))


def as_list(items: Container) -> list[Cell]:
    if getattr(getattr(items, "dtype", None), "names", None):  #: names
        raise ValueError("give dicts, as the names of NumPy's records would be lost")
    if hasattr(items, "tolist"):  # an array
        items = items.tolist()
    try:
        if not (isinstance(items, (str, bytes, set, dict)) or hasattr(items, "columns")):
            return list(items)
    except TypeError:
        pass
    raise ValueError("expected a list, not %r" % (items,))


def faded(amount: float, factor: float, least: float = FAINTEST) -> float:
    return max(amount * factor, min(amount, least))
