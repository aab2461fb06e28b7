"""Plain lists: making them from other libraries' containers, and cutting and joining them."""

from __future__ import annotations

from ..errors import PynbError, shown
from ..hints import Cell, Container, Item, Iterable, Iterator, Json, Key
from .values import is_numpy_time, plain


def as_list(values: Container) -> Container:
    """An array or a series as a list of Python values. Anything else stays as it is."""
    if is_numpy_time(values) and values.ndim:
        return list(values)
    for method in ("tolist", "to_list", "to_pylist"):  # NumPy and pandas; polars; Arrow
        if hasattr(values, method):
            return getattr(values, method)()
    return values


def each(name: str, values: Container) -> Iterator[Cell]:
    """An iterator over the rows, the labels or the weights of a call."""
    if hasattr(type(values), "columns"):
        raise PynbError(f"{name} is a table; pass its one column, as in table[name]")
    items: Iterable[Cell] = values if type(values) is list else as_list(values)
    # Text, sets and dicts can be iterated too, but only by mistake.
    if isinstance(items, (str, bytes, set)) or hasattr(items, "keys"):
        raise not_a_list(name, values)
    try:
        return iter(items)
    except TypeError:
        raise not_a_list(name, values) from None


def not_a_list(name: str, values: object) -> PynbError:
    advice = "pass a list, even if there is only one"
    if isinstance(values, str):
        advice = f"for one row write [{shown(values)}]; names of files and columns are not read"
    elif name == "X" and hasattr(values, "keys"):
        advice = "for one row write [row], and for a dict of columns, zip(*X.values())"
    return PynbError(f"{name} needs one entry for each row, but is {shown(values)}; {advice}")


def copied(data: Json) -> Json:
    """A deep copy in plain dicts and lists. Tuples cannot change, so they are shared."""
    if data is None or type(data) in (str, int, float, bool):
        return data
    if hasattr(data, "keys"):
        return {plain(key): copied(value) for key, value in data.items()}
    data = as_list(data)
    if isinstance(data, list):
        return [copied(item) for item in data]
    return data


def nested(data: Json) -> Iterator[Json]:
    """The data, and every value within it at any depth."""
    yield data
    if isinstance(data, (dict, list, tuple)):
        for item in data.values() if isinstance(data, dict) else data:
            yield from nested(item)


def ordered(values: Iterable[Key]) -> list[Key]:
    """The values sorted, by their spelling if they cannot be compared."""
    values = list(values)
    try:
        return sorted(values)
    except TypeError:
        return sorted(values, key=repr)


def flattened(lists: Iterable[Iterable[Item]]) -> list[Item]:
    items: list[Item] = []
    for part in lists:
        items += part
    return items


def length(X: Container) -> int:
    """The number of rows. A sparse matrix has no `len`."""
    return int(X.shape[0]) if hasattr(X, "shape") else len(X)


def sliced(X: Container, size: int) -> Iterator[Container]:
    """So many rows at a time."""
    by_position = X.iloc if hasattr(X, "iloc") else X  # pandas would otherwise go by name.
    for start in range(0, length(X), size):
        yield by_position[start : start + size]


def grouped(keys: Iterable[Key], items: Iterable[Item]) -> dict[Key, list[Item]]:
    """The items of each key.

    >>> grouped(["cat", "dog", "cat"], [4, 30, 5])
    {'cat': [4, 5], 'dog': [30]}
    """
    groups: dict[Key, list[Item]] = {}
    for key, item in zip(keys, items):
        try:
            groups[key].append(item)
        except KeyError:
            groups[key] = [item]
    return groups
