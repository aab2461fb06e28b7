"""When two cells spell the same thing, and when a cell is missing."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

# These three are spelled as `fold` gives them.
MISSING = frozenset({"", "?", "na", "n/a", "n.a", "#n/a", "<na>", "nan", "null", "\\n"})
# Missing among numbers. Among words, these are real values.
NO_NUMBER = frozenset({"none", "missing", "-", "--", "---", "−", "–", "—"})
YES_NO = {"true": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "no": 0.0, "n": 0.0}

# The spellings of MISSING that programs write, which are known without folding.
USUAL_GAPS = MISSING | {gap.upper() for gap in MISSING} | {"NaN"}
# Any other pair of letters is taken for a code.
TWO_LETTER_WORDS = frozenset({"no", "ok", "on", "up", "ja", "si", "sí", "да"})

_WRAPPED = re.compile(r"""'(.+)'|="(.*)\"""")  # Two ways to make a spreadsheet keep text as it is.
_STRAIGHT_PUNCTUATION = str.maketrans("‘’“”", "''\"\"")
_LETTERS = re.compile(r"[^\W\d_]+")
_DOUBLED_LETTERS = re.compile(r"(?:(.)\1+(?!\1))+")


def tidy(cell: str) -> str:
    """A cell without the differences that typing and export make, but for letter case.

    >>> tidy("New  York."), tidy("3.0"), tidy("'red'"), tidy('="02139"'), tidy("O’Neill")
    ('New York', '3', 'red', '02139', "O'Neill")
    """
    plain = " ".join(unicodedata.normalize("NFKC", cell).split())
    if not plain.isascii():
        plain = plain.translate(_STRAIGHT_PUNCTUATION)
    plain = without_formula_guard(plain.rstrip("."))
    if wrapped := _WRAPPED.fullmatch(plain):
        plain = wrapped[1] or wrapped[2]
    if plain.endswith((".0", ",0")) and plain[:-2].lstrip("-").isdecimal():
        return plain[:-2]
    return plain


def without_formula_guard(cell: str) -> str:
    """Many programs, `pynb predict` among them, put an apostrophe before what looks like a formula.

    >>> [without_formula_guard(cell) for cell in ("'-5 kr", "'@home", "'90s")]
    ['-5 kr', '@home', "'90s"]
    """
    is_guarded = cell.startswith(("'-", "'+", "'=", "'@")) and not cell.endswith("'")
    return cell[1:] if is_guarded else cell


def fold(cell: str) -> str:
    """A tidy cell without its letter case."""
    return tidy(cell).casefold()


def fold_name(name: str) -> str:
    """A column's name without its letter case and word separators.

    >>> fold_name("Body Mass") == fold_name("body_mass")
    True
    """
    return re.sub(r"[\s_.-]", "", fold(name))


def are_one_word(spellings: Sequence[str]) -> bool:
    """Whether spellings that differ in letter case are ways to type one word.

    In codes, such as grades and genotypes, the case may be all that tells two values apart.

    >>> are_one_word(["male", "Male", "MALE"])
    True
    >>> are_one_word(["AA", "Aa"]), are_one_word(["AAA", "Aaa"]), are_one_word(["AbCd", "abcd"])
    (False, False, False)
    """
    runs = [run for spelling in spellings for run in _LETTERS.findall(spelling)]
    has_usual_case = all(run in (run.lower(), run.upper(), run.capitalize()) for run in runs)
    return has_usual_case and any(_is_word(run.lower()) for run in runs)


def _is_word(letters: str) -> bool:
    if _DOUBLED_LETTERS.fullmatch(letters):  # aaa, aabb
        return False
    return len(letters) > 2 or letters in TWO_LETTER_WORDS


def without_missing(counts: Counter[str], also_missing: frozenset[str]) -> Counter[str]:
    """The counts of a column's cells that are not missing.

    >>> list(without_missing(Counter(["red", "N/A", "unknown"]), frozenset(["unknown"])))
    ['red']
    """
    gaps = set()
    given_gaps = set()
    for cell in counts:
        if cell[-1:].isdecimal() and not also_missing:  # No usual spelling ends in a digit.
            continue
        folded = fold(cell)
        if folded in also_missing:
            given_gaps.add(cell)
        elif folded in MISSING:
            gaps.add(cell)
    if "NA" in gaps or "Na" in gaps:
        gaps -= _codes_spelled_na(counts.keys() - gaps)
    present = counts.copy()
    for cell in gaps | given_gaps:
        del present[cell]
    return present


def _codes_spelled_na(other_cells: Collection[str]) -> set[str]:
    """NA is North America among the likes of EU, and Na is sodium beside Cl.

    >>> [_codes_spelled_na(cells.split()) for cells in ("EU APAC", "Cl Mg K", "YES NO")]
    [{'NA'}, {'Na'}, set()]
    """
    others = [cell for cell in other_cells if cell.lower() not in YES_NO]
    pairs = [cell for cell in others if len(cell) == 2 and cell.isalpha()]
    codes = set()
    if any(map(str.isupper, pairs)) and sum(map(str.isupper, others)) > len(others) / 3:
        codes.add("NA")
    if sum(map(str.istitle, pairs)) > len(others) / 2:
        codes.add("Na")
    return codes
