"""Which character stands between the cells."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from ...errors import PynbError, shown
from .numbers import is_number

# In order of preference. The comma is last, as it also stands in text and numbers.
DELIMITERS = {"\t": "tab", ";": "semicolon", "|": "bar", " ": "space", ",": "comma"}
UNDIVIDED = "\x1f"  # The delimiter of a lone column, whose commas belong to its text.
SINGLE_QUOTED = r"'((?:\\.|''|[^'\\\n])*)'"

# The share of the lines that must hold a delimiter equally often. The others may be titles.
LEAST_AGREEMENT = 1 / 3
LEAST_AGREEMENT_ON_SPACES = 0.8  # Any text has spaces.
NEARLY_AS_MANY = 0.9  # as a share of the lines that agree on the best delimiter

_QUOTED = re.compile(
    rf"""
      " (?: \\" | [^"] )* "
    | (?<= [,;|\t\n] ) " [^"]* $        # the head may end inside a quoted cell
    | (?<! [^,;|\s] ) {SINGLE_QUOTED} (?! [^,;|\s] )
    """,
    re.VERBOSE,
)


class Candidate(NamedTuple):
    """A possible delimiter, and how well the file's first lines agree on it."""

    delimiter: str
    per_line: int  # How often most lines hold it.
    n_lines: int  # How many lines hold it that often.


def find_delimiter(head: list[str], expected: str = "") -> str:
    """The delimiter that most lines hold equally often. A model's `expected` one wins a tie.

    >>> find_delimiter(["payee;amount", "Smith, J.;12,50", "Oak Cafe;3,20"])
    ';'
    >>> find_delimiter(["see you", "win, now, today", "ok", "fine"]) == UNDIVIDED
    True
    """
    unquoted = _QUOTED.sub("x", "\n".join(head))
    lines = [line for line in unquoted.split("\n") if line.strip()]
    candidates = {}
    for delimiter in [*expected, *DELIMITERS]:
        candidate = _candidate(delimiter, lines)
        is_new_space = delimiter == " " and expected != " "
        least = LEAST_AGREEMENT_ON_SPACES if is_new_space else LEAST_AGREEMENT
        if candidate and candidate.n_lines >= least * len(lines):
            candidates[delimiter] = candidate
    if not candidates:
        return UNDIVIDED
    best = max(candidates.values(), key=lambda candidate: candidate.n_lines)
    if best.delimiter == " " and expected != " " and "," in candidates:
        _refuse_a_tie_of_space_and_comma(best, candidates[","], lines[0])
    for preferred in candidates.values():
        if preferred is best or _is_as_good(preferred, best, lines[0]):
            return preferred.delimiter
    return best.delimiter


def _candidate(delimiter: str, lines: list[str]) -> Candidate | None:
    """How many lines agree on the number of these delimiters, or None if no line has one.

    >>> _candidate(";", ["Pets", "cat;small;a", "dog;b;b", "x;y"])
    Candidate(delimiter=';', per_line=2, n_lines=2)
    >>> _candidate(";", ["Pets", "cat;a", "dog;b"]).n_lines
    2
    """
    counts = [_count(delimiter, line) for line in lines]
    if not any(counts):
        return None
    [(per_line, n_lines)] = Counter(filter(None, counts)).most_common(1)
    if 0 < counts[0] == per_line - 1:  # R's header is one cell short.
        n_lines += 1
    return Candidate(delimiter, per_line, n_lines)


def _count(delimiter: str, line: str) -> int:
    if delimiter == " ":
        return _count_spaces(line)
    if delimiter == ",":
        return _count_commas(line)
    return line.count(delimiter)


def _count_spaces(line: str) -> int:
    """Runs of spaces divide no line that has another delimiter, other than a decimal comma.

    >>> _count_spaces("1,5   red a"), _count_spaces("big cat,a")
    (2, 0)
    """
    words = line.split()
    for word in words:
        has_decimal_comma = re.search(r"\d,\d", word) and is_number(word)
        if re.search("[;|,]", word) and not has_decimal_comma:
            return 0
    return len(words) - 1


def _count_commas(line: str) -> int:
    """The comma of a number between other delimiters divides nothing.

    >>> _count_commas("Oak Cafe;-3,20;food"), _count_commas("3,20")
    (0, 1)
    """
    pieces = re.split("[;|\t]", line)
    if len(pieces) == 1:
        return line.count(",")
    return sum(piece.count(",") for piece in pieces if "," in piece and not is_number(piece))


def _is_as_good(preferred: Candidate, best: Candidate, first_line: str) -> bool:
    """A few odd lines do not count against a preferred delimiter that gives as many cells.

    They should be refused by their number, and not make all the other lines look wrong.
    """
    return (
        preferred.n_lines + 1 >= NEARLY_AS_MANY * best.n_lines
        and preferred.per_line >= best.per_line
        and preferred.delimiter in first_line
    )


def _refuse_a_tie_of_space_and_comma(space: Candidate, comma: Candidate, first_line: str) -> None:
    """The line `1,5 a` may hold 1.5 and "a", or 1 and "5 a"."""
    if space.n_lines == comma.n_lines and _count_spaces(first_line) == 1:
        advice = "pass --delimiter space or ,"
        raise PynbError(f"{shown(first_line)} may be split at its space or comma; {advice}")
