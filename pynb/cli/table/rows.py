"""Lines as rows of cells: the delimiter and the quotes."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, tee

from ...errors import PynbError
from .cells import shape
from .source import MAX_ROW_CHARACTERS, TOO_LONG, Source

Row = tuple[int, list[str]]  # The number of its first line, and its cells.

DELIMITERS = {
    "\t": "tab",
    ";": "semicolon",
    "|": "bar",
    ",": "comma",
    " ": "space",
}  # In order of preference.
UNDIVIDED = "\x1f"  # The delimiter of a lone column, whose commas belong to its text.
_QUOTED = re.compile(r'"[^"]*"|(?<=[,;|\t\n])"[^"]*$')  # The head may end inside a quoted cell.


def find_delimiter(head: list[str], expected: str = "") -> str:
    """The delimiter that most lines hold equally often."""
    lines = [line for line in _QUOTED.sub("x", "\n".join(head)).split("\n") if line.strip()]
    agreement = {}
    for delimiter in dict.fromkeys(chain(expected, DELIMITERS)):
        counts = [_count_gaps(line) if delimiter == " " else line.count(delimiter) for line in lines]
        for usual, n_lines in Counter(filter(None, counts)).most_common(1):
            n_lines += 0 < counts[0] == usual - 1  # R's header is one cell short.
            # Any text has spaces, so nearly all lines must agree on them.
            if n_lines >= len(lines) * (0.8 if delimiter == " " != expected else 1 / 3):
                agreement[delimiter] = n_lines
    return max(agreement, key=agreement.__getitem__, default=UNDIVIDED)


def _count_gaps(line: str) -> int:
    """Spaces divide no line that has another delimiter, other than a decimal comma."""
    return 0 if re.search(r"[;|]|,(?!\d)|(?<!\d),", line) else len(line.split()) - 1


def split_rows(source: Source, delimiter: str) -> Iterator[Row]:
    """The rows that are not empty, without the spaces round their cells."""
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    separator = None if delimiter == " " else delimiter
    may_quote_nothing = delimiter in ("\t", UNDIVIDED)
    lone_quotes = _LoneQuotes(source.head, delimiter)
    (lines,) = tee(enumerate(source.lines(), 1), 1)
    for number, line in lines:
        if '"' not in line or (may_quote_nothing and lone_quotes.are_in(line, lines)):
            cells = line.split(separator)
        else:
            try:
                cells = _unquoted(line, lines, delimiter)
            except csv.Error:
                raise PynbError(f"line {number}: a quote is not closed properly, or {TOO_LONG}") from None
        cells = list(map(str.strip, cells))
        if any(cells) or line == '""':  # That is how a lone column spells a missing value.
            yield number, cells


def _unquoted(line: str, below: Iterable[tuple[int, str]], delimiter: str) -> list[str]:
    """The row that starts on this line, which takes further lines while a quote is open."""
    taken: list[str] = []

    def feed() -> Iterator[str]:
        size = 0
        for _, each in chain([(0, line)], below):
            size += len(each)
            if size > MAX_ROW_CHARACTERS:
                raise csv.Error
            taken.append((each.strip() if delimiter == " " else each) + "\n")
            yield taken[-1]

    cells = next(csv.reader(feed(), delimiter=delimiter, skipinitialspace=True))
    if len(taken) > 1:  # Unless its quotes are exact, it may have swallowed other rows.
        next(csv.reader(taken, delimiter=delimiter, skipinitialspace=True, strict=True))
    return cells


class _LoneQuotes:
    """Many tab-separated files quote nothing, so a quote left open may be only a character."""

    def __init__(self, head: list[str], delimiter: str) -> None:
        self.delimiter = delimiter
        self.plain_lines = [line for line in head if '"' not in line]

    def are_in(self, line: str, lines: Iterator[tuple[int, str]]) -> bool:
        """It is, unless it closes properly, and encloses nothing that looks like the cells of other rows."""
        if line.count('"') % 2 == 0:
            return False
        try:
            cells = _unquoted(line, tee(lines)[1], self.delimiter)
        except csv.Error:
            return True
        enclosed = [cell for cell in cells if "\n" in cell]
        if not all(row.count("\t") == len(cells) - 1 for row in "\t".join(cells).split("\n")):
            return False
        familiar = set(shape("\t".join(self.plain_lines + cells).replace("\n", " ")).split("\t"))
        inner = [piece for cell in enclosed for piece in re.split("[\t\n]", shape(cell))[1:-1]]
        return not enclosed or (len(cells) > 1 and not familiar.isdisjoint(inner))
