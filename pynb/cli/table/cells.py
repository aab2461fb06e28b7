"""How people spell numbers, names and missing values."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Collection, Sequence

MISSING = frozenset({"", "?", "na", "n/a", "n.a", "#n/a", "<na>", "nan", "null", "\\n"})
USUAL_GAPS = MISSING | {gap.upper() for gap in MISSING} | {"NaN"}  # Known without folding.
NO_NUMBER = frozenset(
    {"none", "missing", "-", "--", "---", "−", "–", "—"}
)  # Among words, these are real values.
YES_NO = {"true": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "no": 0.0, "n": 0.0}
CURRENCIES = frozenset("$€£¥₹")
SCALES = frozenset({"%", "‰", "k", "K", "M", "B", "bn"})  # Beside 5k, a bare 5 is no slip of the hand.
_SHORT_WORDS = {"no", "ok", "on", "up", "ja", "si", "sí", "да"}

_NUMBER = r"""(?x)
    (?P<sign> [-+−]? (?: [$€£¥₹] \s* )? | [$€£¥₹] \s* [-−] | (?P<debt> [$€£¥₹]? \s* \( [$€£¥₹]? ) )
    (?P<whole> \d+ | [1-9]\d{0,2} (?: [\s'’%s] \d{3} )+ | [1-9]\d? (?: ,\d\d )+ ,\d{3} | (?= [.,]\d ) )
    (?: [%s] (?P<fraction> \d* ) )?
    (?P<exponent> [eE] [-+]? \d+ )?
    (?: \s* (?P<unit> [%%‰$€£¥₹℃℉"″]
        | (?: [^\W\d_] | °\s? ) (?: [^\W\d_] | [°·] | /\d{0,3} ){0,11} (?: (?<=[ms]) \^?[23] )?
          (?: \s [a-z]{1,4} )? \.? ) )?
    (?(debt) \) )
"""
_NUMBER_WITH = {".": re.compile(_NUMBER % (",", ".")), ",": re.compile(_NUMBER % (".", ","))}
PLAIN_NUMBER = re.compile(r"-?[0-9]{1,99}(?:[.,][0-9]+)?")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_ALIKE_DIGITS = bytes.maketrans(b"0123456789", b"2" * 10)


def quantity(cell: str, mark: str) -> tuple[float, str] | None:
    """The finite number that a cell spells with this decimal mark, if any, and its unit.

    >>> quantity("1.234,5 €", ","), quantity("1.234,5 €", "."), quantity("3 years", ".")
    ((1234.5, '€'), None, (3.0, 'year'))
    """
    match = _NUMBER_WITH[mark].fullmatch(cell if cell.isascii() else cell.translate(_FULL_WIDTH))
    if not match:
        return None
    sign, _, whole, fraction, exponent, unit = match.groups("")
    value = float(f"{''.join(filter(str.isdecimal, whole))}.{fraction}{exponent}")
    value *= -1 if any(map(sign.__contains__, "-−(")) else 1
    unit = unit.rstrip(".") or "".join(filter(CURRENCIES.__contains__, sign))
    singular = unit.removesuffix("s") if len(unit) > 2 and unit.isalpha() else unit
    return None if math.isinf(value) else (value / 100 if unit == "%" else value, singular)


def any_quantity(cell: str) -> tuple[float, str] | None:
    return quantity(cell, ".") or quantity(cell, ",")


def is_number(cell: str, unit: str = "") -> bool:
    """Whether a cell is a number: bare, a sum of money, a percentage, or in this unit."""
    found = any_quantity(cell)
    return found is not None and (found[1] in ("", "%", unit) or found[1] in CURRENCIES)


def shape(text: str) -> str:
    """The text with all its digits alike, so that a column of numbers has few shapes."""
    return text.encode(errors="replace").translate(_ALIKE_DIGITS).decode()


def tidy(cell: str) -> str:
    """A cell without the differences that typing and export make, but for letter case.

    >>> tidy("New  York."), tidy("3.0")
    ('New York', '3')
    """
    plain = " ".join(unicodedata.normalize("NFKC", cell).split()).rstrip(".")
    return plain[:-2] if plain.endswith((".0", ",0")) and plain[:-2].lstrip("-").isdecimal() else plain


def fold(cell: str) -> str:
    return tidy(cell).casefold()


def fold_name(name: str) -> str:
    """A column's name without its letter case and word separators."""
    return re.sub(r"[\s_.-]", "", fold(name))


def is_one_word(spellings: Sequence[str]) -> bool:
    """Whether spellings that differ in letter case are the usual ways to type a word, and no codes.

    >>> is_one_word(["male", "Male", "MALE"]), is_one_word(["AA", "Aa"]), is_one_word(["AaBb", "aabb"])
    (True, False, False)
    """
    runs = [run for spelling in spellings for run in re.findall(r"[^\W\d_]+", spelling)]
    is_usual = all(run in (run.lower(), run.upper(), run.capitalize()) for run in runs)
    # Letters that all come in repeats, as in Aaa or AAbb, are a grade or a genotype.
    words = [run for run in map(str.lower, runs) if not re.fullmatch(r"(?:(.)\1+(?!\1))+", run)]
    return is_usual and any(len(word) > 2 or word in _SHORT_WORDS for word in words)


def codes_like_missing(values: Collection[str]) -> set[str]:
    """NA beside other codes in capitals, or Na among the likes of Cl and Mg.

    >>> codes_like_missing(["NA", "EU", "APAC"]), codes_like_missing(["NA", "YES", "NO"])
    ({'NA'}, set())
    """
    others = [value for value in values if fold(value) not in MISSING and fold(value) not in YES_NO]
    pairs = [value for value in others if len(value) == 2 and value.isalpha()]
    is_code = {
        "NA": any(map(str.isupper, pairs)) and sum(map(str.isupper, others)) > len(others) / 3,
        "Na": sum(map(str.istitle, pairs)) > len(others) / 2,
    }
    return {code for code in is_code if is_code[code]}
