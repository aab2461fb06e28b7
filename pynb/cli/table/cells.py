"""How people spell numbers, names and missing values."""

from __future__ import annotations

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import filterfalse

MISSING = frozenset({"", "?", "na", "n/a", "n.a", "#n/a", "<na>", "nan", "null", "\\n"})
USUAL_GAPS = MISSING | {gap.upper() for gap in MISSING} | {"NaN"}  # Known without folding.
# Among words, these are real values.
NO_NUMBER = frozenset({"none", "missing", "-", "--", "---", "−", "–", "—"})
YES_NO = {"true": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "no": 0.0, "n": 0.0}

# A point after a letter ends an abbreviation, as in Rs.500. A dash after the mark means no cents, as in 5.-
_NUMBER = r"""(?x)
    (?P<before> \D{0,24}? ) (?<! (?<![^\W\d_]) [.,] )
    (?P<whole> \d+ | [1-9]\d{0,2} (?: [\s'’%s] \d{3} )+ | [1-9]\d? (?: ,\d\d )+ ,\d{3}
        | (?<![^\W\d_]) (?= [.,]\d ) )
    (?: [.,][-–—]+ | [%s] (?P<fraction> \d* ) )?
    (?P<exponent> [eE] [-+]? \d+ )?
    (?P<after> \D{0,24} (?: (?<=[ms^]) [23] | (?<=[^\W\d_]/) \d{1,3} \D{0,9} )? )
"""
_NUMBER_WITH = {".": re.compile(_NUMBER % (",", ".")), ",": re.compile(_NUMBER % (".", ","))}
# These match what stands round a number, with a NUL in the number's place.
_MINUS = re.compile(r"^[-−‐-―]|[-−‐-―]\s*(?=\0)|(?<=\0)\s*[-−‐-―](?!\w)|[-−‐-―]$|\((.*\0.*)\)")
_NO_UNIT = re.compile(r"^\+\s*|[\s.+]*\0[\s.,]*|\.$")
PLAIN_NUMBER = re.compile(r"-?[0-9]{1,99}(?:[.,][0-9]+)?")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_ALIKE_DIGITS = bytes.maketrans(b"0123456789", b"2" * 10)


def quantity(cell: str, mark: str = ".,") -> tuple[float, str] | None:
    """The finite number that a cell spells with one of these decimal marks, if any, and its unit.

    The unit is all that stands round the number, but for its sign.

    >>> quantity("1.234,5 €", ","), quantity("1.234,5 €", "."), quantity("3 years"), quantity("R$ 5-")
    ((1234.5, '€'), None, (3.0, 'year'), (-5.0, 'R$'))
    """
    cell = cell if cell.isascii() else cell.translate(_FULL_WIDTH)
    match = _NUMBER_WITH[mark[0]].fullmatch(cell) or _NUMBER_WITH[mark[-1]].fullmatch(cell)
    if not match:
        return None
    before, whole, fraction, exponent, after = match.groups("")
    value = float(f"{''.join(filter(str.isdecimal, whole))}.{fraction}{exponent}")
    unit, sign = _unit_and_sign(
        f"{before}\0{after.lstrip(' +') if fraction else after}"
    )  # 3+ is a range.
    return None if math.isinf(value) else (sign * value / (100 if unit == "%" else 1), unit)


@lru_cache(maxsize=1_000)
def _unit_and_sign(around: str) -> tuple[str, int]:
    unsigned, is_negative = _MINUS.subn(r"\1", around, count=1)
    unit = _NO_UNIT.sub("", unsigned).strip()
    return unit.removesuffix("s") if len(
        unit
    ) > 2 and unit.isalpha() else unit, -1 if is_negative else 1


def sans_currency(unit: str) -> str:
    return "".join(character for character in unit if unicodedata.category(character) != "Sc")


def is_number(cell: str, unit: str = "") -> bool:
    """Whether a cell is a number: bare, a sum of money, a percentage, or in this unit."""
    found = quantity(cell)
    return found is not None and not {found[1], sans_currency(found[1])}.isdisjoint(["", "%", unit])


def shape(text: str) -> str:
    """The text with all its digits alike, so that a column of numbers has few shapes."""
    return text.encode(errors="replace").translate(_ALIKE_DIGITS).decode()


def marks_in(cells: Iterable[str]) -> set[str]:
    """The decimal marks that numbers show, and "doubtful" if one's comma may stand for either.

    >>> sorted(marks_in(["1,250", "0,250", "1.250"]))
    [',', 'doubtful']
    """
    # A leading 0 is kept, as it rules out thousands.
    shapes = shape("\0".join(["", *cells]).replace("\0-", "\0").replace("\x000", "\0\1"))
    return {
        _mark(each.replace("\1", "0")) for each in set(shapes.split("\0")) if len(each) < 40
    } - {""}


@lru_cache(maxsize=1_000)
def _mark(cell: str) -> str:
    by_point, by_comma = quantity(cell, "."), quantity(cell, ",")
    if by_point and by_comma:
        return "doubtful" if by_point != by_comma and "," in cell else ""
    return "." if by_point else "," if by_comma else ""


def tidy(cell: str) -> str:
    """A cell without the differences that typing and export make, but for letter case.

    >>> tidy("New  York."), tidy("3.0"), tidy("'red'")
    ('New York', '3', 'red')
    """
    plain = " ".join(unicodedata.normalize("NFKC", cell).split()).rstrip(".")
    plain = plain[1:-1] if plain[:1] == plain[-1:] == "'" and len(plain) > 2 else plain
    return (
        plain[:-2] if plain.endswith((".0", ",0")) and plain[:-2].lstrip("-").isdecimal() else plain
    )


def fold(cell: str) -> str:
    return tidy(cell).casefold()


def fold_name(name: str) -> str:
    """A column's name without its letter case and word separators."""
    return re.sub(r"[\s_.-]", "", fold(name))


def present(counts: Counter[str], missing: frozenset[str]) -> Counter[str]:
    """The counts of the cells that are not missing. NA is a code among the likes of EU, and Na beside Cl.

    >>> [list(present(Counter(cells.split()), frozenset())) for cells in ("NA EU APAC", "NA YES NO")]
    [['NA', 'EU', 'APAC'], ['YES', 'NO']]
    """
    keys = {
        cell: fold(cell)
        for cell in (counts if missing else filterfalse(PLAIN_NUMBER.fullmatch, counts))
    }
    others = [
        cell for cell in counts if keys.get(cell) not in MISSING and keys.get(cell) not in YES_NO
    ]
    pairs = [cell for cell in others if len(cell) == 2 and cell.isalpha()]
    is_code = {
        "NA": any(map(str.isupper, pairs)) and sum(map(str.isupper, others)) > len(others) / 3,
        "Na": sum(map(str.istitle, pairs)) > len(others) / 2,
    }
    gaps = {
        c for c, key in keys.items() if key in missing or (key in MISSING and not is_code.get(c))
    }
    return Counter({cell: count for cell, count in counts.items() if cell not in gaps})
