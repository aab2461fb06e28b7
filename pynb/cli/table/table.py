"""A table in its file: the names of its columns, and its rows of data a block at a time."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import compress, islice
from typing import NamedTuple

from ...errors import PynbError
from ..output import plural, progress, some_of
from . import Options
from .cells import fold_name
from .delimiter import DELIMITERS, UNDIVIDED, find_delimiter
from .layout import (
    MOST_TITLES,
    Shape,
    count_titles,
    count_titles_above_names,
    count_titles_by_width,
    holds_names,
    is_numpy_header,
    lacks_a_name_for_row_names,
    used_width,
)
from .quotes import split
from .rows import Lines, Record, Splitter
from .source import Source, has_content

BLOCK_ROWS = 1_000
MAX_COLUMNS = 20_000
MOST_FOOTER_LINES = 30  # An odd line further from the end is not called a footer.
MOST_FULL_ROWS_IN_A_FOOTER = 2  # A summary may have a row of names and a row of sums.

# For a row's index in its block, the lines without data just above it: whether each has cells.
Gaps = dict[int, list[bool]]


class Block(NamedTuple):
    """Some rows of data, held by column."""

    lines: Sequence[int]
    columns: list[Sequence[str]]
    gaps: Gaps

    def only(self, is_kept: Sequence[bool]) -> Block:
        """Some of the rows, and none of the gaps."""
        columns: list[Sequence[str]] = [list(compress(cells, is_kept)) for cells in self.columns]
        return Block(list(compress(self.lines, is_kept)), columns, {})

    def row(self, index: int) -> Record:
        return Record(self.lines[index], [cells[index] for cells in self.columns])


class Expected(NamedTuple):
    """What a model expects of a table."""

    delimiter: str
    names: Collection[str]  # As `fold_name` gives them. A model without names has none.


class Table:
    """The rows between any titles and any footer.

    first: the first row. It counts as the header until `set_header` says otherwise.
    head: the next rows, up to about 200.
    width: the number of columns.
    used_width: the same without the last columns, if they begin empty. A row may leave those out.
    n_repeats: how often the header came again among the rows that `blocks` has read.
    """

    def __init__(self, source: Source, options: Options, expected: Expected | None = None) -> None:
        self.source = source
        self.options = options
        self._last_line: int | None = None
        if options.skip_footer:
            self._last_line = max(0, source.last_line() - options.skip_footer)
        head_lines = source.head[options.skip : self._last_line]
        self.delimiter = options.delimiter or _delimiter(head_lines, expected)
        self._splitter = Splitter(head_lines, self.delimiter)
        rows = self._top_rows()
        if not rows and (expected is None or expected.names):
            are_skipped = options.skip or options.skip_footer
            but_for = ", but for the lines that you skip" if are_skipped else ""
            raise PynbError(f"{source.name} is empty{but_for}")
        n_titles = _count_titles(rows, expected) if rows and options.skip is None else 0
        self.titles = rows[:n_titles]
        self.head = rows[n_titles + 1 :]
        self.first = self._aligned(rows[n_titles]) if rows else Record(1, [])
        self.width = len(self.first.cells)
        if self.width > MAX_COLUMNS:
            limit = f"the limit of {MAX_COLUMNS:,} columns"
            raise PynbError(f"line {self.first.line} has more than {limit}")
        self.used_width = min(self.width, used_width([self.first, *self.head]))
        self.n_repeats = 0
        self.has_header = bool(rows)
        self.names = _names(self.first.cells)

    def _top_rows(self) -> list[Record]:
        """The rows that start in the file's head, without the empty ones."""
        rows = []
        for row in self._splitter.rows(self._lines_from((self.options.skip or 0) + 1)):
            if row.line > len(self.source.head):
                break
            if not self._is_empty(row):
                rows.append(row)
        return rows

    def _aligned(self, first: Record) -> Record:
        """The first row with each name above its own column."""
        may_be_header = self.options.header is not False
        if may_be_header and lacks_a_name_for_row_names(first, self.head, self.delimiter):
            return Record(first.line, ["", *first.cells])
        if is_numpy_header(first, self.head):
            return Record(first.line, first.cells[1:])
        return first

    def _lines_from(self, number: int) -> Lines:
        return Lines(islice(self.source.lines(), number - 1, self._last_line), number)

    @property
    def has_rows(self) -> bool:
        return bool(self.head) or (self.width > 0 and not self.has_header)

    def layout(self) -> str:
        if not self.width:
            return "empty"
        delimiter = DELIMITERS.get(self.delimiter, repr(self.delimiter))
        text = f"{delimiter}-separated" if self.width > 1 else "one column"
        text += "; the first row is " + ("the header" if self.has_header else "data")
        if self.titles:
            text += f", below {plural(len(self.titles), 'title row')}"
        return text

    # Names

    def set_header(self, has_header: bool) -> None:
        self.has_header = has_header
        self.names = _names(self.first.cells if has_header else [""] * self.width)

    @property
    def headings(self) -> list[str]:
        """The file's own header, in which a name may be empty or come twice, or else `names`."""
        return self.first.cells[: self.width] if self.has_header else self.names

    def repeated_headings(self) -> dict[str, str]:
        """The heading of each column that was given another name, as an earlier one has it."""
        pairs = zip(self.names, self.headings)
        return {name: heading for name, heading in pairs if heading and heading != name}

    def drop_last_column(self) -> None:
        self.width -= 1
        self.names.pop()

    def positions(self, names: Iterable[str]) -> list[int | None]:
        """Where each name is. Letter case and separators matter only if they tell columns apart."""
        exact = {name: position for position, name in enumerate(self.names)}
        loose: dict[str, int | None] = {}
        for name, position in exact.items():
            folded = fold_name(name)
            loose[folded] = None if folded in loose else position
        return [exact.get(name, loose.get(fold_name(name))) for name in names]

    def find(self, name: str, option: str) -> int:
        """The position of a column that an option gives by name, or by number from 1."""
        [position] = self.positions([name])
        if position is not None:
            return position
        if name in map(str, range(1, self.width + 1)):
            return int(name) - 1
        advice = f"one from 1 to {self.width}"
        if self.has_header:
            advice = f"one of {some_of(self.names)}, or {advice}"
        for row in [*self.titles, *self._headers_below()]:
            if name in row.cells:
                advice += f"; if line {row.line} has the names, pass --skip {row.line - 1}"
                break
        raise PynbError(f"{option}: no column is called {name!r}; give {advice}")

    def given_kinds(self) -> dict[int, str]:
        """The kinds from `--kind`, by position."""
        return {self.find(name, "--kind"): kind for name, kind in self.options.kinds}

    # Rows

    def blocks(self, doing: str = "read") -> Iterator[Block]:
        """The rows of data. Empty rows, and the header of a file that was joined on, are gaps."""
        if not self.has_rows:
            return
        lines = self._lines_from(self.first.line)
        header = next(self._splitter.rows(lines)).cells if self.has_header else []
        self.n_repeats = 0
        waiting: list[bool] = []  # The gaps that no row has followed yet.
        with progress(f"rows {doing}") as advance:
            while batch := lines.take(BLOCK_ROWS):
                block = self._block_at_once(batch, lines, header)
                if block is None:
                    lines.put_back(batch)
                    block = self._block_row_by_row(lines, header)
                advance(len(block.lines))
                waiting += block.gaps.pop(0, [])
                if block.lines:
                    gaps = {0: waiting, **block.gaps}
                    waiting = gaps.pop(len(block.lines), [])
                    yield Block(block.lines, block.columns, gaps)

    def _block_at_once(self, batch: list[str], lines: Lines, header: list[str]) -> Block | None:
        """The rows of the lines that were just taken, or None if one needs a closer look."""
        rows = self._splitter.columns(batch)
        if rows is None or len(rows.columns) < self.width or not _has_no_gap(rows.columns, header):
            return None
        if any(any(cells) for cells in rows.columns[self.width :]):
            return None
        first_line = lines.number - len(batch)
        lines.put_back(batch[rows.n_lines :])  # The batch may end in the middle of a row.
        return Block([first_line + start for start in rows.starts], rows.columns[: self.width], {})

    def _block_row_by_row(self, lines: Lines, header: list[str]) -> Block:
        numbers: list[int] = []
        rows: list[list[str]] = []
        gaps: Gaps = {}
        for row in islice(self._splitter.rows(lines), BLOCK_ROWS):
            is_repeat = len(header) > 1 and row.cells == header  # One word alone may be data.
            if is_repeat or self._is_empty(row):
                self.n_repeats += is_repeat
                gaps.setdefault(len(rows), []).append(bool(row.cells))
            else:
                numbers.append(row.line)
                rows.append(self._of_full_width(row))
        return Block(numbers, list(zip(*rows)), gaps)

    def _is_empty(self, row: Record) -> bool:
        """In a table of one column, an empty cell in quotes is a row whose value is missing."""
        if self.delimiter == UNDIVIDED:
            return not row.cells
        return not any(row.cells)

    def _of_full_width(self, row: Record) -> list[str]:
        cells = row.cells
        if len(cells) == self.width:
            return cells
        if len(cells) < self.used_width or any(cells[self.width :]):
            found = f"line {row.line} has {plural(len(cells), 'cell')}"
            advice = self.advice(row.line) or self._advice_on_width(row)
            raise PynbError(f"{found} where line {self.first.line} has {self.width}{advice}")
        return (cells + [""] * self.width)[: self.width]

    # Advice

    def advice(self, line: int) -> str:
        """The end of an error, with the option that passes over a line outside the table, or ""."""
        for header in reversed(self._headers_below()):
            if header.line >= line:
                return f"; if line {header.line} has the names, pass --skip {header.line - 1}"
        if n_lines := self._footer_lines(line):
            return f"; if it is below the table, pass --skip-footer {n_lines}"
        return ""

    def _advice_on_width(self, row: Record) -> str:
        """The odd line may be the first one, and not the one that was found."""
        if self.head and len(row.cells) == Shape(self.head).width:
            return f"; check the delimiter, or pass --skip {row.line - 1} if the table starts there"
        return "; check its delimiters and quotes, or remove it"

    def _headers_below(self) -> list[Record]:
        """Rows near the top that may be the true header, below a summary that is a table too."""
        if not self.head:
            return []
        shape = Shape(self.head)
        return [
            row
            for index, row in enumerate(self.head[:MOST_TITLES])
            if shape.is_full(row) and row.cells != self.first.cells
            if holds_names(self.head, index)
        ]

    def _footer_lines(self, line: int) -> int:
        """The lines from this one to the file's last, or 0 if they hold too much for a footer."""
        n_lines = self.source.last_line() - line + 1
        if not self.head or line <= self.head[0].line or n_lines > MOST_FOOTER_LINES:
            return 0
        shape = Shape(self.head)
        n_full = 0
        for text in filter(has_content, islice(self.source.lines(), line, line + n_lines)):
            n_full += shape.is_full(Record(line, split(text, self.delimiter)))
        return n_lines if n_full <= MOST_FULL_ROWS_IN_A_FOOTER else 0


def _delimiter(head_lines: list[str], expected: Expected | None) -> str:
    if expected is None:
        return find_delimiter(head_lines)
    if expected.delimiter == UNDIVIDED:
        return UNDIVIDED
    found = find_delimiter(head_lines, expected.delimiter)
    if found == UNDIVIDED and expected.names and expected.delimiter in "".join(head_lines):
        return expected.delimiter  # A day's few rows are outnumbered by their titles.
    return found


def _count_titles(rows: list[Record], expected: Expected | None) -> int:
    if expected is None:
        return count_titles(rows)
    if expected.names:
        return count_titles_above_names(rows, expected.names)
    return count_titles_by_width(rows)


def _names(header: list[str]) -> list[str]:
    """A different name for each column.

    >>> _names(["label", "", "label"])
    ['label', 'column 2', 'label (3)']
    """
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell or f"column {number}"
        while name in names:
            name += f" ({number})"
        names[name] = None
    return list(names)


def _has_no_gap(columns: list[Sequence[str]], header: list[str]) -> bool:
    """No row is empty if some column is full, and none is the header if some lacks its name."""
    if not any(all(cells) for cells in columns):
        return False
    return not header or any(name not in cells for name, cells in zip(header, columns))
