"""Lines as rows of cells: the delimiter and the quotes."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, repeat, tee

from ...errors import PynbError, shown
from .cells import any_quantity, shape
from .source import MAX_ROW_CHARACTERS, TOO_LONG, Source

Row = tuple[int, list[str]]  # The number of its first line, and its cells.
Lines = Iterator[tuple[int, str]]  # With their numbers.

# In order of preference: a comma may be a decimal mark.
DELIMITERS = {"\t": "tab", ";": "semicolon", "|": "bar", " ": "space", ",": "comma"}
UNDIVIDED = "\x1f"  # The delimiter of a lone column, whose commas belong to its text.
_QUOTED = re.compile(r'"(?:\\"|[^"])*"|(?<=[,;|\t\n])"[^"]*$')  # The head may end inside a quoted cell.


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
    best = max(agreement, key=agreement.__getitem__, default=UNDIVIDED)
    if best == " " != expected and agreement[" "] == agreement.get(",") and _count_gaps(lines[0]) == 1:
        raise PynbError(
            f"{shown(lines[0])} may be split at its space or comma; pass --delimiter space or --delimiter ,"
        )
    return best


def _count_gaps(line: str) -> int:
    """Spaces divide no line that has another delimiter, other than a decimal comma."""
    words = line.split()
    marked = [word for word in words if re.search("[;|,]", word)]
    return len(words) - 1 if all(re.search(r"\d,\d", word) and any_quantity(word) for word in marked) else 0


def split_rows(source: Source, delimiter: str) -> Iterator[Row]:
    """The rows that are not empty, without the spaces round their cells."""
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    separator = None if delimiter == " " else delimiter
    quotes = _Quotes(source.head, delimiter)
    (lines,) = tee(enumerate(source.lines(), 1), 1)
    skipped = 0
    for number, line in lines:
        try:
            cells = list(map(str.strip, quotes.split(line, lines) if '"' in line else line.split(separator)))
        except csv.Error:
            raise PynbError(f"line {number}: a quote is not closed properly, or {TOO_LONG}") from None
        if any(cells) or line == '""':  # That is how a lone column spells a missing value.
            source.skipped_line = skipped
            yield number, cells
        elif len(cells) > 1:
            skipped = number


class _Quotes:
    """Splits a line that has quotes. While one is open, the row takes further lines from `below`."""

    def __init__(self, head: list[str], delimiter: str) -> None:
        self.delimiter, self.plain_lines = delimiter, [line for line in head if '"' not in line]
        self.reader = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
        self.waiting: list[str] = []
        self.whole_lines = self.reader(map(list.pop, repeat(self.waiting)))

    def split(self, line: str, below: Lines) -> list[str]:
        line = line.strip().replace('\\"', '""') if self.delimiter == " " else line  # R's escape.
        self.waiting.append(line)
        try:
            return next(self.whole_lines)
        except IndexError:  # The reader asked for a second line.
            is_character = self.delimiter in ("\t", UNDIVIDED) and self._is_character(line, tee(below)[1])
            return line.split(self.delimiter) if is_character else self._long_row(line, below)

    def _long_row(self, line: str, below: Lines) -> list[str]:
        def feed() -> Iterator[str]:
            size = 0
            for _, each in chain([(0, line)], below):
                if (size := size + len(each) + 1) > MAX_ROW_CHARACTERS + 1:
                    return
                yield each + "\n"

        # Unless its quotes are exact, it may have swallowed other rows.
        return next(self.reader(feed(), strict=True))

    def _is_character(self, line: str, below: Lines) -> bool:
        """Many tab-separated files quote nothing. There a quote does not close, or encloses whole rows."""
        try:
            cells = self._long_row(line, below)
        except csv.Error:
            return True
        if not all(row.count("\t") == len(cells) - 1 > 0 for row in "\t".join(cells).split("\n")):
            return False
        familiar = set(shape("\t".join(self.plain_lines + cells).replace("\n", " ")).split("\t"))
        inner = [piece for cell in cells for piece in re.split("[\t\n]", shape(cell))[1:-1]]
        return not familiar.isdisjoint(inner)
