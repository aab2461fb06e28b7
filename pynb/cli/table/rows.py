"""Lines as rows of cells.

`Splitter.rows` is the rule, and reads one row at a time. `Splitter.columns` is a fast path, which
cuts many plain lines at once. Both read CSV, and leave its exceptions to quotes.py.
"""

from __future__ import annotations

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, repeat
from typing import NamedTuple

from ...errors import PynbError
from .delimiter import UNDIVIDED
from .quotes import SingleQuotes, StrayQuotes, csv_reader
from .source import MAX_ROW_CHARACTERS, TOO_LONG

# Files with these delimiters often quote nothing, so a quote in them may be a plain character.
SELDOM_QUOTED = ("\t", UNDIVIDED)


class Record(NamedTuple):
    """A row as its file has it: cells of text, which may take several lines."""

    line: int  # The number of its first line.
    cells: list[str]  # An empty line has none.


class ManyRows(NamedTuple):
    """Rows that were cut from a batch of lines at once."""

    columns: list[Sequence[str]]
    starts: Sequence[int]  # Each row's first line, as an index into the lines that were given.
    n_lines: int  # How many of those lines the rows take.


class Lines:
    """Lines that know their number, and can be put back after a look ahead."""

    def __init__(self, lines: Iterator[str], number: int) -> None:
        self.number = number  # Of the next line.
        self._unread = lines
        self._put_back: deque[str] = deque()

    def __iter__(self) -> Lines:
        return self

    def __next__(self) -> str:
        line = self._put_back.popleft() if self._put_back else next(self._unread)
        self.number += 1
        return line

    def take(self, count: int) -> list[str]:
        lines = [self._put_back.popleft() for _ in range(min(count, len(self._put_back)))]
        lines += islice(self._unread, count - len(lines))
        self.number += len(lines)
        return lines

    def put_back(self, lines: list[str]) -> None:
        self._put_back.extendleft(reversed(lines))
        self.number -= len(lines)


class Splitter:
    """Cuts lines into cells, without the spaces round them. `head` is the file's first lines."""

    def __init__(self, head: list[str], delimiter: str) -> None:
        csv.field_size_limit(MAX_ROW_CHARACTERS)
        self.delimiter = delimiter
        examples = [line for line in _whole_rows(head, delimiter) if delimiter in line]
        self._single_quotes = SingleQuotes(examples, delimiter)
        self._stray_quotes = StrayQuotes(examples, delimiter)

    # One row at a time

    def rows(self, lines: Lines) -> Iterator[Record]:
        for line in lines:
            number = lines.number - 1
            cells = self._cells(line, lines)
            yield Record(number, list(map(str.strip, cells)))

    def _cells(self, line: str, below: Lines) -> list[str]:
        """The row that starts with this line. If it has more lines, they are taken from `below`."""
        if self.delimiter == " ":
            line = line.replace("\t", " ").strip()
            line = line.replace('\\"', '""')  # R escapes a quote with a backslash.
        if not line.replace(self.delimiter, "").strip():  # There may be a million such lines.
            return ["", ""] if self.delimiter in line else []
        line = self._single_quotes.as_csv(line)
        # An empty line is a second row, unless a quote is still open and takes it in.
        rows = list(csv_reader([line, ""], self.delimiter))
        if len(rows) == 1:
            return self._row_with_open_quote(line, below)
        return rows[0]

    def _row_with_open_quote(self, line: str, below: Lines) -> list[str]:
        """The quote opens a cell of several lines, or else is a stray one in somebody's text."""
        number = below.number - 1
        taken = [line]
        try:
            cells = next(csv_reader(_continued(taken, below), self.delimiter, strict=True))
        except csv.Error:
            trouble = "a quote is not closed properly; close it, or remove it"
            if len("\n".join(taken)) > MAX_ROW_CHARACTERS:
                trouble = f"a quote is not closed properly, or {TOO_LONG}"
        else:
            if not self._stray_quotes.have_swallowed_rows(cells):
                return cells
            trouble = (
                f"a quote opens here and closes on line {below.number - 1}, around what look "
                "like other rows; remove the quote, or the line ends if it is all one cell"
            )
        if self.delimiter not in SELDOM_QUOTED:
            raise PynbError(f"line {number}: {trouble}")
        below.put_back(taken[1:])
        return line.split(self.delimiter)

    # Many rows at once

    def columns(self, lines: list[str]) -> ManyRows | None:
        """The rows of many lines at once, or None unless they are plain CSV of one width.

        It takes a tenth of the time of `rows`.
        """
        delimiter = self.delimiter
        text = delimiter.join(lines)
        if delimiter == " " or len(text) > MAX_ROW_CHARACTERS:
            return None
        if self._single_quotes.may_be_in(text):
            return None
        if '"' in text:
            return self._quoted_columns(lines)
        width = lines[0].count(delimiter) + 1
        if set(map(str.count, lines, repeat(delimiter))) != {width - 1}:
            return None
        cells = text.split(delimiter)
        spaces = " \t\v\f".replace(delimiter, "")
        if not text.isascii() or any(space in text for space in spaces):
            cells = list(map(str.strip, cells))
        return ManyRows(_by_column(cells, width), range(len(lines)), len(lines))

    def _quoted_columns(self, lines: list[str]) -> ManyRows | None:
        r"""The rows down to the first quote that is not closed properly within these lines.

        >>> Splitter([], ",")._quoted_columns(['"see', 'you",ham', "win,spam", '"and so'])
        ManyRows(columns=[['see\nyou', 'win'], ['ham', 'spam']], starts=[0, 2], n_lines=3)
        """
        reader = csv_reader([line + "\n" for line in lines], self.delimiter, strict=True)
        rows = []
        starts = [0]
        with suppress(csv.Error):
            for cells in reader:
                rows.append(cells)
                starts.append(reader.line_num)
        n_lines = starts.pop()
        if len(set(map(len, rows))) != 1 or not rows[0]:
            return None
        if n_lines > len(rows) and any(map(self._stray_quotes.have_swallowed_rows, rows)):
            return None
        cells = list(map(str.strip, chain.from_iterable(rows)))
        return ManyRows(_by_column(cells, len(rows[0])), starts, n_lines)


def _whole_rows(lines: list[str], delimiter: str) -> Iterator[str]:
    """The lines that are a row each, and so no part of a cell in quotes."""
    reader = csv_reader(lines, delimiter)
    n_read = 0
    with suppress(csv.Error):  # A cell that is too long is refused when its row is read.
        for _ in reader:
            if reader.line_num == n_read + 1:
                yield lines[n_read]
            n_read = reader.line_num


def _continued(taken: list[str], below: Lines) -> Iterator[str]:
    """The line that is `taken`, and then those below it, which are added to it, up to the limit."""
    size = len(taken[0])
    yield taken[0] + "\n"
    for line in below:
        taken.append(line)
        size += len(line) + 1
        if size > MAX_ROW_CHARACTERS:
            return
        yield line + "\n"


def _by_column(cells: list[str], width: int) -> list[Sequence[str]]:
    return [cells[position::width] for position in range(width)]
