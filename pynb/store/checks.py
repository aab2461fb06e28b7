"""Checks for data that comes from a file. Each part of a model reads its saved form with these."""

from __future__ import annotations

from math import isfinite

from ..errors import PynbError, shown
from ..hints import Callable, Collection, Counts, Item, Json, Key
from ..inputs.values import one_of, plain_sum

LARGEST = 1e300  # of any number
DEEPEST = 20  # tuples within tuples
# Sums that should be equal may have been rounded differently, on a board even in 32 bits.
LEEWAY = 1 + 1e-3

# A sum of rows' weights, with room for rounding below and for 1e15 of the heaviest rows above.
LEAST_WEIGHT = 1e-61
MOST_WEIGHT = 1e75


def invalid(problem: str, found: object) -> PynbError:
    return PynbError(f"not a valid pynb model: {problem}: {shown(found)}")


def require(condition: object, problem: str, found: object) -> None:
    if not condition:
        raise invalid(problem, found)


def read_number(data: object, least: float = 0, most: float = LARGEST) -> float:
    """An int stays an int, so that counts stay exact."""
    if (type(data) is int or type(data) is float) and least <= data <= most:
        return data
    raise invalid(f"expected {least} to {most}", data)


def read_integer(data: object, least: int, most: int) -> int:
    require(type(data) is int, "expected a whole number", data)
    return int(read_number(data, least, most))


def read_weight(data: object, most: float = MOST_WEIGHT) -> float:
    return read_number(data, LEAST_WEIGHT, most)


def read_about(data: object, expected: float) -> float:
    """A number that must equal another, but for rounding."""
    return read_number(data, expected / LEEWAY, expected * LEEWAY)


def read_key(data: object, depth: int = 0) -> Key:
    """A label, category or column name. A list is never one, so it stands for a tuple."""
    if type(data) is list and depth < DEEPEST:
        return tuple([read_key(item, depth + 1) for item in data])
    if data is None or type(data) in (list, dict):
        raise invalid("bad name", type(data))
    return data


def read_list(data: object, read_item: Callable[[object], Item]) -> list[Item]:
    if type(data) is not list:
        raise invalid("expected a list", data)
    return list(map(read_item, data))


def read_object(data: object) -> dict[str, Json]:
    """A copy, from which a reader may take the entries that it knows."""
    if type(data) is not dict:
        raise invalid("expected an object", data)
    return dict(data)


def fields(data: object, *names: str) -> list[Json]:
    """The values of an object that must have just these fields."""
    if type(data) is not dict or set(data) != set(names):
        raise invalid(f"expected the fields {', '.join(names)}", data)
    return [data[name] for name in names]


def take_flag(entries: dict[str, Json], name: str) -> bool:
    """Take a field out of an object. It is false if it is absent."""
    return one_of(name, entries.pop(name, False), (False, True))


def read_mapping(data: object, read_value: Callable[[object], Item]) -> dict[Key, Item]:
    """JSON's keys are strings, so a mapping with others is a list of [key, value] pairs."""
    if type(data) is dict:
        return {key: read_value(value) for key, value in data.items()}
    if type(data) is not list or not all(type(pair) is list and len(pair) == 2 for pair in data):
        raise invalid("expected an object or a list of pairs", data)
    return unique([(read_key(key), read_value(value)) for key, value in data])


def read_counts(data: object, most: float = LARGEST) -> Counts:
    """A mapping to numbers, each from 0 to `most`."""
    if type(data) is dict and data:  # A vocabulary is long, so let C check it first.
        counts = data.values()
        if are_finite_numbers(counts) and min(counts) >= 0 and max(counts) <= most:
            return dict(data)
    return read_mapping(data, lambda count: read_number(count, 0, most))


def are_finite_numbers(values: Collection[object]) -> bool:
    """Whether they are ints and floats that JSON can hold. It may say no to huge ones."""
    types = set(map(type, values))
    return types <= {int} or (types <= {int, float} and isfinite(plain_sum(values)))


def unique(pairs: list[tuple[Key, Item]]) -> dict[Key, Item]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise invalid("a key is repeated", [key for key, _ in pairs])
    return mapping
