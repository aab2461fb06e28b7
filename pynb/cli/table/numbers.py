"""How people spell numbers: decimal marks, thousands, signs and units."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from .cells import without_formula_guard

THOUSANDS_MARK = {".": ",", ",": "."}  # For each decimal mark.
DOUBTFUL = "doubtful"  # In place of a decimal mark, for a number such as 1,250.
LONGEST_NUMBER = 40  # characters; a longer cell tells nothing of the decimal mark
DEBIT_AND_CREDIT = frozenset({"d", "c", "dr", "cr", "db"})  # Units, in lower case.
PLAIN_NUMBER = re.compile(r"-?[0-9]{1,99}(?:[.,][0-9]+)?")

_NUMBER = r"""
    (?P<before> \D{0,24}? )
    (?<! (?<! LETTER ) [.,] )                               # the point in Rs.500 is no mark
    (?P<whole>
        \d+
      | [1-9]\d{0,2} (?: [\s'’THOUSANDS] \d{3} )+           # 1,234,567 or 1 234 567
      | [1-9]\d? (?: ,\d\d )+ ,\d{3}                        # 12,34,567, as in India
      | (?<! LETTER ) (?= [.,]\d )                          # nothing, as in .5
    )
    (?: [.,][-–—]+ | [DECIMAL] (?P<fraction> \d* ) )?       # 5.- has no cents
    (?P<exponent> [eE] [-+]? \d+ )?
    (?P<after>
        \D{0,24}
        (?: (?<= [ms^] ) [23] | (?<= LETTER / ) \d{1,3} \D{0,9} )?      # m2, L/100km
    )
""".replace("LETTER", r"[^\W\d_]")
_NUMBER_WITH_MARK = {
    mark: re.compile(_NUMBER.replace("DECIMAL", mark).replace("THOUSANDS", thousands), re.VERBOSE)
    for mark, thousands in THOUSANDS_MARK.items()
}
# The next two match what stands round a number, with a NUL in the number's place.
_MINUS = re.compile(
    r"""
      ^ [-−‐-―]                     # -$5
    | [-−‐-―] \s* (?= \0 )          # $-5
    | (?<= \0 ) \s* [-−‐-―] (?!\w)  # 5- €, but not 5-year
    | [-−‐-―] $                     # 5 €-
    | \( (?P<inside> .*\0.* ) \)    # ($5)
    """,
    re.VERBOSE,
)
_NO_PART_OF_A_UNIT = re.compile(r"^\+\s*|[\s.+]*\0[\s.,]*|\.$")
_DASH_AND_UNIT = re.compile(r"(?P<before>[A-Z]{0,2}\S)\s*-|-\s*(?P<after>\S)")
_FULL_WIDTH_TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_DIGITS_TO_TWO = bytes.maketrans(b"0123456789", b"2" * 10)


class Quantity(NamedTuple):
    value: float
    unit: str  # All that stands round the number, but for its sign.


def quantity(cell: str, marks: str = ".,") -> Quantity | None:
    """The finite number that a cell spells, by the first of these decimal marks that fits.

    >>> quantity("1.234,5 €", ","), quantity("1.234,5 €", ".")
    (Quantity(value=1234.5, unit='€'), None)
    >>> quantity("3 years"), quantity("R$ 5-")
    (Quantity(value=3.0, unit='year'), Quantity(value=-5.0, unit='R$'))
    """
    parts = _parts(cell, marks)
    if parts is None:
        return _accountants_zero(cell)
    before, whole, fraction, exponent, after = parts.groups("")
    digits = "".join(filter(str.isdecimal, whole))
    size = float(f"{digits}.{fraction}{exponent}")
    if math.isinf(size):
        return None
    if fraction:  # The plus of 3.50+ is a sign, and that of 3+ means "or more".
        after = after.lstrip(" +")
    unit, sign = _unit_and_sign(f"{before}\0{after}")
    if unit == "%":
        size /= 100
    return Quantity(sign * size, unit)


def _accountants_zero(cell: str) -> Quantity | None:
    """A spreadsheet's format for accounts writes 0 as a dash beside the currency sign.

    >>> _accountants_zero("$ -"), _accountants_zero("-")
    (Quantity(value=0.0, unit='$'), None)
    """
    found = _DASH_AND_UNIT.fullmatch(cell)
    if found is None:
        return None
    unit = found["before"] or found["after"]
    return Quantity(0.0, unit) if has_currency_sign(unit) else None


def _parts(cell: str, marks: str) -> re.Match[str] | None:
    cell = without_formula_guard(cell)
    if not cell.isascii():
        cell = cell.translate(_FULL_WIDTH_TO_ASCII)
    for mark in marks:
        if parts := _NUMBER_WITH_MARK[mark].fullmatch(cell):
            return parts
    return None


@lru_cache(maxsize=1_000)
def _unit_and_sign(around: str) -> tuple[str, int]:
    unsigned, n_minuses = _MINUS.subn(r"\g<inside>", around, count=1)
    unit = _NO_PART_OF_A_UNIT.sub("", unsigned).strip()
    if len(unit) > 2 and unit.isalpha():  # "1 year" and "2 years" have one unit.
        unit = unit.removesuffix("s")
    return unit, -1 if n_minuses else 1


def has_prefix(cell: str) -> bool:
    """Whether more than a sign stands before a cell's number.

    >>> has_prefix("Room 140"), has_prefix("-140 kg")
    (True, False)
    """
    parts = _parts(cell, ".,")
    return parts is not None and re.search(r"[^-−‐-―+(\s]", parts["before"]) is not None


@lru_cache(maxsize=1_000)
def without_currency_sign(unit: str) -> str:
    return "".join(character for character in unit if unicodedata.category(character) != "Sc")


def has_currency_sign(unit: str) -> bool:
    return without_currency_sign(unit) != unit


def suits(unit: str, columns_unit: str) -> bool:
    """Whether this unit leaves a cell a number: it is none, a currency sign, % or the column's."""
    accepted = ("", "%", columns_unit)
    return unit in accepted or without_currency_sign(unit) in accepted


def is_number(cell: str, unit: str = "") -> bool:
    """Whether a cell is a bare number, a sum of money, a percentage, or a number in this unit.

    >>> is_number("-$5"), is_number("5 kg"), is_number("5 kg", unit="kg")
    (True, False, True)
    """
    found = quantity(cell)
    return found is not None and suits(found.unit, unit)


def shape(text: str) -> str:
    """The text with all its digits alike, so that a column of numbers or dates has few shapes.

    >>> shape("-104.50")
    '-222.22'
    """
    return text.encode(errors="replace").translate(_DIGITS_TO_TWO).decode()


def marks_in(cells: Iterable[str]) -> set[str]:
    """The decimal marks that these cells show, and DOUBTFUL if a comma may stand for thousands.

    >>> marks_in(["2,5", "7"]), marks_in(["0,250"]), marks_in(["1,250"]), marks_in(["1.250"])
    ({','}, {','}, {'doubtful'}, set())
    """
    text = "\0" + "\0".join(cells)
    if "." not in text and "," not in text:
        return set()
    # Each shape is read once. A leading zero rules out thousands, so it hides as \1 meanwhile.
    text = text.replace("\0-", "\0").replace("\0" + "0", "\0\1")
    shapes = set(shape(text).split("\0"))
    marks = {_mark_of(each.replace("\1", "0")) for each in shapes if len(each) < LONGEST_NUMBER}
    return marks - {""}


@lru_cache(maxsize=1_000)
def _mark_of(cell: str) -> str:
    by_point = quantity(cell, ".")
    by_comma = quantity(cell, ",")
    if by_point == by_comma:
        return ""
    if by_point and by_comma:
        return DOUBTFUL if "," in cell else ""
    return "." if by_point else ","
