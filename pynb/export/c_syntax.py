"""How names, numbers and text are written in C."""

from __future__ import annotations

import re
from array import array
from collections.abc import Collection, Iterable
from math import inf, isfinite, isnan

from ..errors import PynbError, shown
from ..hints import Key
from .layout import bracketed
from .plan import unwritable

EXACT_IN_FLOAT = 2**24  # A float of 32 bits holds every whole number below this.
FLOAT_DIGITS = range(6, 10)  # Nine digits tell any such float from its neighbours.
SHORT_INTEGER = re.compile("0|-?[1-9][0-9]{0,6}")


def check_prefix(name: str) -> None:
    if not (isinstance(name, str) and re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name)):
        raise PynbError(f"name {shown(name)} cannot start a name in C; use letters, digits and _")


def with_prefix(code: str, name: str) -> str:
    """A template's code, with this name in place of `model`.

    >>> with_prefix("model_start[MODEL_CLASSES]", "pets")
    'pets_start[PETS_CLASSES]'
    """
    prefixes = {"model_": f"{name}_", "MODEL_": f"{name.upper()}_"}
    return re.sub(r"\b(?:model|MODEL)_", lambda found: prefixes[found[0]], code)


def own_cells(categories: Collection[Key]) -> bool:
    """Whether the categories are numbers that a float tells apart, so that each is its own cell.

    They may be whole numbers written as text, as those from a table are.

    >>> own_cells([1, 2.5]), own_cells(["1", "20"]), own_cells(["01", "20"]), own_cells([2**24])
    (True, True, False, False)
    """
    if all(isinstance(category, str) for category in categories):
        return all(SHORT_INTEGER.fullmatch(category) for category in categories)
    for category in categories:
        if not isinstance(category, (int, float)) or abs(category) >= EXACT_IN_FLOAT:
            return False
    return len(set(map(as_float32, categories))) == len(categories)


def cells_of(categories: Collection[Key]) -> dict[Key, float]:
    """The cell that stands for each category: its own number, or else its place."""
    if own_cells(categories):
        return {category: float(category) for category in categories}
    return {category: float(place) for place, category in enumerate(categories)}


def categories_by_name(categories: list[Key], spellings: dict[str, Key]) -> dict[bytes, Key]:
    """What each name that a caller may give to `model_category` stands for."""
    by_name = {utf8(str(category)): category for category in categories}
    if len(by_name) < len(categories):
        raise unwritable(categories, "C, which knows categories by their spelling,")
    return by_name | {utf8(spelling): category for spelling, category in spellings.items()}


def braced(items: Iterable[object]) -> str:
    return bracketed("{", [str(item) for item in items], "}")


def as_float32(x: float) -> float:
    return array("f", [x])[0]


def float_literal(x: float) -> str:
    """The fewest digits that give the nearest float of 32 bits.

    >>> float_literal(0.1), float_literal(1 / 3), float_literal(1e300)
    ('0.1f', '0.33333334f', 'INFINITY')
    """
    nearest = as_float32(x)
    if not isfinite(nearest):
        return double_literal(nearest)
    if nearest == 0:
        return "0"
    shortened = (float(f"{nearest:.{digits}g}") for digits in FLOAT_DIGITS)
    shortest = next(each for each in shortened if as_float32(each) == nearest)
    return f"{shortest!r}f"


def cell_literal(x: float, name: str) -> str:
    """The compiler rounds it as it does a caller's cell, so that the two stay equal.

    >>> cell_literal(2.0, "pets"), cell_literal(0.1, "pets")
    ('2', '(PETS_CELL)0.1')
    """
    if isfinite(x) and as_float32(x) == x:
        return repr(x).removesuffix(".0")
    return f"({name.upper()}_CELL){double_literal(x)}"


def double_literal(x: float) -> str:
    if isfinite(x):
        return repr(x)
    if isnan(x):
        return "NAN"
    return "INFINITY" if x == inf else "-INFINITY"


def utf8(text: str) -> bytes:
    if "\0" in text:
        raise unwritable(text, "C")
    return text.encode("utf-8", "surrogatepass")


def string_literal(data: bytes, unescaped: bool = False) -> str:
    """With `unescaped`, letters beyond ASCII stay as they are."""
    text = ""
    for char in data.decode("utf-8", "surrogatepass"):
        is_special = char in '"\\?'  # Two question marks could start a trigraph.
        if char.isprintable() and not is_special and (unescaped or char.isascii()):
            text += char
        else:
            text += "".join(f"\\{byte:03o}" for byte in char.encode("utf-8", "surrogatepass"))
    text = re.sub(r"\\000(?![0-7])", r"\\0", text)  # A NUL is shorter where no digit follows it.
    return f'"{text}"'


def in_comment(value: Key) -> str:
    """A cell or a label as a caller would write it, in ASCII and on one line."""
    if value is None:
        return "NAN"
    if isinstance(value, (int, float)):
        return str(value)
    return string_literal(str(value).encode("utf-8", "surrogatepass"))


def column_names(keys: list[Key], has_names: bool) -> list[str]:
    """Each column as a comment lists it: its position, and its name if it has one."""
    if has_names:
        return [f"{position} {in_comment(key)}" for position, key in enumerate(keys)]
    return [str(position) for position in range(len(keys))]
