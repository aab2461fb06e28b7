"""Lines as rows of cells, and what their quotes mean."""

from __future__ import annotations

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, filterfalse, islice, repeat
from typing import TYPE_CHECKING, NamedTuple

from ...errors import PynbError
from .delimiter import SINGLE_QUOTED, UNDIVIDED
from .numbers import shape
from .source import MAX_ROW_CHARACTERS, TOO_LONG

if TYPE_CHECKING:
    from _csv import Reader

# Files with these delimiters often quote nothing, so a quote in them may be a plain character.
SELDOM_QUOTED = ("\t", UNDIVIDED)
LONGEST_SHORT_CELL = 2  # characters; a cell like 0 or 12 must match exactly to look familiar

Look = tuple[int, str]  # A position in a row, and how the cell there looks.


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
    """Cuts lines into cells, without the spaces round them.

    Double quotes are those of CSV, and may hold line ends. Single quotes, as Weka and SQL write
    them, count only round a whole cell. Where a quote may be a plain character, the file's first
    lines, its `head`, show what a row looks like.
    """

    def __init__(self, head: list[str], delimiter: str) -> None:
        csv.field_size_limit(MAX_ROW_CHARACTERS)
        self.delimiter = delimiter
        other = f"[^{re.escape(delimiter)}]"
        double_quoted = '(?:"[^"]*"?)+'
        self._quoted_cell = re.compile(
            f"(?<!{other}) ?(?:{double_quoted}|{SINGLE_QUOTED} ?(?!{other}))"
        )
        self._examples = [line for line in self._whole_rows(head) if delimiter in line]

    @cached_property
    def _usual_width(self) -> int:
        """The commonest number of cells in the lines that have no single quotes."""
        lines = filterfalse(self._has_single_quotes, self._examples)
        widths = Counter(len(self.split(line)) for line in lines)
        return max(widths, key=widths.__getitem__, default=0)

    @cached_property
    def _familiar(self) -> set[Look]:
        """How the cells look in the lines that have no double quotes."""
        looks: set[Look] = set()
        for line in self._examples:
            if '"' not in line:
                looks |= _looks(line.split(self.delimiter))
        return looks

    def _whole_rows(self, lines: list[str]) -> Iterator[str]:
        """The lines that are a row each, and so no part of a cell in quotes."""
        reader = self._reader(lines)
        n_read = 0
        with suppress(csv.Error):  # A cell that is too long is refused when its row is read.
            for _ in reader:
                if reader.line_num == n_read + 1:
                    yield lines[n_read]
                n_read = reader.line_num

    def rows(self, lines: Lines) -> Iterator[Record]:
        for line in lines:
            number = lines.number - 1
            cells = self._cells(line, lines)
            yield Record(number, list(map(str.strip, cells)))

    def columns(self, lines: list[str]) -> ManyRows | None:
        """The rows of many lines at once, or None unless they are plain CSV of one width.

        It takes a tenth of the time of `rows`.
        """
        delimiter = self.delimiter
        text = delimiter.join(lines)
        if delimiter == " " or len(text) > MAX_ROW_CHARACTERS or self._has_single_quotes(text):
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
        reader = self._reader([line + "\n" for line in lines], strict=True)
        rows = []
        starts = [0]
        with suppress(csv.Error):
            for cells in reader:
                rows.append(cells)
                starts.append(reader.line_num)
        n_lines = starts.pop()
        if len(set(map(len, rows))) != 1 or not rows[0]:
            return None
        if n_lines > len(rows) and any(map(self._swallows_rows, rows)):
            return None
        cells = list(map(str.strip, chain.from_iterable(rows)))
        return ManyRows(_by_column(cells, len(rows[0])), starts, n_lines)

    def _has_single_quotes(self, text: str) -> bool:
        """Whether one may open a cell. Those of O'Brien and it's do not."""
        if "'" not in text:
            return False
        return text[0] == "'" or f"{self.delimiter}'" in text or f"{self.delimiter} '" in text

    def _reader(self, lines: Iterable[str], strict: bool = False) -> Reader:
        return csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=strict)

    def split(self, line: str) -> list[str]:
        """The cells of one line by itself, as plain CSV."""
        return next(self._reader([line]))

    def _cells(self, line: str, below: Lines) -> list[str]:
        if self.delimiter == " ":
            line = line.replace("\t", " ").strip()
            line = line.replace('\\"', '""')  # R escapes a quote with a backslash.
        if not line.replace(self.delimiter, "").strip():  # There may be a million such lines.
            return ["", ""] if self.delimiter in line else []
        if self._has_single_quotes(line) and not self._has_only_apostrophes(line):
            line = self._with_double_quotes(line)
        rows = list(self._reader([line, ""]))
        is_quote_open = len(rows) == 1  # It took in the empty line.
        return self._row_with_open_quote(line, below) if is_quote_open else rows[0]

    def _has_only_apostrophes(self, line: str) -> bool:
        """Single quotes quote nothing where they would spoil a row that has the usual width.

        >>> splitter = Splitter(["song,refrain,year"], ",")
        >>> splitter._has_only_apostrophes("'90s hits,keep rockin',1994")
        True
        >>> splitter._has_only_apostrophes("'Help, please',la la,1965")
        False
        """
        as_apostrophes = len(self.split(line))
        as_quotes = len(self.split(self._with_double_quotes(line)))
        return as_apostrophes == self._usual_width and as_quotes != self._usual_width

    def _with_double_quotes(self, line: str) -> str:
        return self._quoted_cell.sub(_double_quoted, line)

    def _row_with_open_quote(self, line: str, below: Lines) -> list[str]:
        """The quote opens a cell of several lines, or else is a stray one in somebody's text."""
        number = below.number - 1
        taken = [line]
        try:
            cells = next(self._reader(_continued(taken, below), strict=True))
        except csv.Error:
            trouble = "a quote is not closed properly; close it, or remove it"
            if len("\n".join(taken)) > MAX_ROW_CHARACTERS:
                trouble = f"a quote is not closed properly, or {TOO_LONG}"
        else:
            if not self._swallows_rows(cells):
                return cells
            trouble = (
                f"a quote opens here and closes on line {below.number - 1}, around what look "
                "like other rows; remove the quote, or the line ends if it is all one cell"
            )
        if self.delimiter not in SELDOM_QUOTED:
            raise PynbError(f"line {number}: {trouble}")
        below.put_back(taken[1:])
        return line.split(self.delimiter)

    def _swallows_rows(self, cells: list[str]) -> bool:
        r"""Whether most of the lines inside a row's quotes look like rows themselves.

        Such a line has a row's width, and a cell that is familiar in its column, like a label.

        >>> splitter = Splitter(["see you,ham", "win cash,spam"], ",")
        >>> splitter._swallows_rows(["Free offer,spam\nlunch?,ham\nnails of 5", "ham"])
        True
        >>> splitter._swallows_rows(["Hello, Ann\nsee you, then\nBob", "ham"])
        False
        """
        for position, cell in enumerate(cells):
            # Two lines that are like rows hold a row's worth of delimiters between them.
            if "\n" in cell and cell.count(self.delimiter) >= max(1, len(cells) - 1):
                votes = list(self._lines_like_rows(cells, position))
                if sum(votes) > len(votes) / 2:
                    return True
        return False

    def _lines_like_rows(self, cells: list[str], position: int) -> Iterator[bool]:
        """Whether each line of the cell at this position looks like a row, where it can tell."""
        lines = [line.split(self.delimiter) for line in cells[position].split("\n") if line]
        if len(lines) < 2:
            return
        # Empty cells stand in for those outside the quotes, which are no evidence.
        lines[0] = [""] * position + lines[0]
        lines[-1] = lines[-1] + [""] * (len(cells) - position - 1)
        for line in lines:
            if len(line) != len(cells):
                yield False
                continue
            line[position] = ""  # The text itself is no evidence either.
            if looks := _looks(line):
                yield bool(looks & self._familiar or looks & _looks(cells))


def _by_column(cells: list[str], width: int) -> list[Sequence[str]]:
    return [cells[position::width] for position in range(width)]


def _looks(cells: list[str]) -> set[Look]:
    """How each filled cell looks, with its position. Dates and amounts look alike by their shape.

    >>> sorted(_looks(["31.01.24", "", "1"]))
    [(0, '22.22.22'), (2, '1')]
    """
    looks = set()
    for position, cell in enumerate(map(str.strip, cells)):
        if cell:
            looks.add((position, shape(cell) if len(cell) > LONGEST_SHORT_CELL else cell))
    return looks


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


def _double_quoted(quoted_cell: re.Match[str]) -> str:
    """A quoted cell as CSV spells it. Weka escapes with a backslash, and SQL by doubling."""
    text = quoted_cell[1]
    if text is None:  # It has double quotes already.
        return quoted_cell[0]
    text = re.sub(r"(?<!\\)\\[nrt]", " ", text)
    text = re.sub(r"""\\(['"\\%])|'(')""", r"\1\2", text)
    return '"' + text.replace('"', '""') + '"'
