"""From a file as someone saved it to the rows that a model takes.

`source` gives lines, `rows` splits them, and `Table`, here, finds the data below any `titles`. A first pass
makes a `survey` of each column. From it `discover` chooses a reader in `columns`; with a model, `recipe`
takes them from its `record`. A second pass is the `reading`.
"""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Iterable, Iterator
from itertools import islice, takewhile

from ...errors import PynbError
from ..output import plural, progress, some_of
from .cells import fold, fold_name, is_number
from .columns import Block, parse_kind
from .rows import DELIMITERS, UNDIVIDED, Row, find_delimiter, split_rows
from .source import Source
from .survey import Survey
from .titles import count_titles

BLOCK_ROWS, MAX_COLUMNS = 1_000, 20_000


def add_table_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", help="a CSV or TSV file, perhaps gzipped, or - for standard input")
    add("--target", metavar="COLUMN", help="the labels, by name or number from 1 (default: the last column)")
    kinds = "read a column as number, category, yes/no or text, or ignore it"
    add("--kind", metavar="COLUMN=KIND", action="append", default=[], help=kinds)
    add = parser.add_argument_group("layout, where it is not found from the file").add_argument
    add("--header", action="store_true", default=None, help="the first row names the columns")
    add("--no-header", action="store_false", default=None, dest="header", help="the first row is data")
    add("--delimiter", metavar="C", help="the character between cells, `tab` or `space`")
    add("--decimal", metavar="C", choices=[".", ","], help="the decimal mark: . or ,")
    add("--missing", metavar="TEXT", action="append", default=[], help="one more spelling of a missing value")
    add("--encoding", metavar="NAME", default="utf-8", help="such as cp1252 or utf-16 (default: UTF-8)")


def missing_words(args: Namespace) -> frozenset[str]:
    # Before Python 3.13, argparse turns --missing=-- into [].
    return frozenset(fold("--" if word == [] else word) for word in args.missing)


class Table:
    """The rows below any title. The `first` counts as the header until `set_header` says otherwise."""

    def __init__(
        self, source: Source, args: Namespace, delimiter: str = "", names: Collection[str] | None = None
    ) -> None:
        """A model gives the `delimiter` and the `names` that it expects: none, if it expects no header."""
        self.source, self.has_header, self.repeats = source, True, 0
        self.missing = missing_words(args)
        self.delimiter = _given_delimiter(args.delimiter) or (
            delimiter if delimiter == UNDIVIDED else find_delimiter(source.head, delimiter)
        )
        head = list(takewhile(lambda row: row[0] <= len(source.head), split_rows(source, self.delimiter)))
        if not head:
            raise PynbError(f"{source.name} is empty")
        self.n_titles = count_titles(head, source.head, names, self.missing)
        (self.first_line, self.first), *below = head[self.n_titles :]
        self._header, self.head = self.first, [cells for _, cells in below]
        if len(self.first) > MAX_COLUMNS:
            raise PynbError(f"line {self.first_line} has more than the limit of {MAX_COLUMNS:,} columns")
        if args.header is not False and self._has_row_names():
            self.first = ["", *self.first]
        elif self.first[0] == "#" and {len(self.first) - 1} == set(map(len, self.head)):  # As NumPy writes.
            self.first = self.first[1:]
        self.width = len(self.first)
        # Cells beyond these are empty so far, and rows may leave them out.
        self.used_width = max(_used_width(cells[: self.width]) for cells in [self.first, *self.head])
        self.set_header(True)

    def set_header(self, has_header: bool) -> None:
        self.has_header = has_header
        names: dict[str, None] = {}
        for number, cell in enumerate(self.first, 1):
            name = cell if cell and has_header else f"column {number}"
            while name in names:
                name += f" ({number})"
            names[name] = None
        self.names = list(names)

    def blocks(self, doing: str = "read") -> Iterator[Block]:
        rows = islice(split_rows(self.source, self.delimiter), self.n_titles + self.has_header, None)
        self.repeats = 0
        with progress(f"rows {doing}") as advance:
            while block := list(islice(rows, BLOCK_ROWS)):
                advance(len(block))
                if self.has_header and self.width > 1:  # Files that were joined end to end repeat it.
                    self.repeats += len(block) - len(block := [r for r in block if r[1] != self._header])
                if block:
                    yield self._block(block)

    def surveys(self, positions: Iterable[int]) -> dict[int, Survey]:
        surveys = {position: Survey() for position in positions}
        for block in self.blocks("surveyed") if surveys else ():
            for position, survey in surveys.items():
                survey.add(block.columns[position])
        return surveys

    def position(self, name: str) -> int | None:
        """The position of a column that is given by name, or by number from 1."""
        [position] = self.positions([name])
        return int(name) - 1 if position is None and name in map(str, range(1, self.width + 1)) else position

    def find(self, name: str, option: str) -> int:
        if (position := self.position(name)) is not None:
            return position
        known = f"one of {some_of(self.names)}, or " if self.has_header else ""
        raise PynbError(
            f"{option}: no column is called {name!r}; give {known}a number from 1 to {self.width}"
        )

    def positions(self, names: Iterable[str]) -> list[int | None]:
        """Where each name is. Letter case and word separators matter only where they tell columns apart."""
        exact = {name: position for position, name in enumerate(self.names)}
        loose: dict[str, int | None] = {}
        for name, position in exact.items():
            loose[fold_name(name)] = None if fold_name(name) in loose else position
        return [exact.get(name, loose.get(fold_name(name))) for name in names]

    def given_kinds(self, args: Namespace) -> dict[int, str]:
        return {self.find(name, "--kind"): kind for name, kind in map(parse_kind, args.kind)}

    def layout(self) -> str:
        separated = f"{DELIMITERS.get(self.delimiter, repr(self.delimiter))}-separated"
        title = f", below {plural(self.n_titles, 'title row')}" if self.n_titles else ""
        first_row = "the header" if self.has_header else "data"
        return f"{separated if self.width > 1 else 'one column'}; the first row is {first_row}{title}"

    def numbers_its_columns(self) -> bool:
        """Whether the first row may be the header that pandas gives to columns without names."""
        return self.width > 2 and self.first == list(map(str, range(self.width)))

    def has_dashes_on_top(self) -> bool:
        """Whether the row below the header is a rule, or says that no column has a unit."""
        cells = [cell for cell in self.head[0] if cell not in self.missing] if len(self.head) > 1 else []
        return self.has_header and sum(map(bool, cells)) > 1 and not "".join(cells).strip("-−–—:")

    def units_row(self) -> PynbError:
        return PynbError(
            "the row below the header has no numbers; remove it if it gives units, or move it down"
        )

    def unsure_of_header(self) -> PynbError:
        return PynbError(
            f"cannot tell whether line {self.first_line} is a header; pass --header or --no-header"
        )

    def no_rows(self) -> PynbError:
        return PynbError(
            f"{self.source.name} has no rows below line {self.first_line}; if it is data, pass --no-header"
        )

    def _block(self, rows: list[Row]) -> Block:
        lines, cells_by_row = zip(*rows)
        if set(map(len, cells_by_row)) != {self.width}:
            for line, cells in rows:
                if len(cells) < self.used_width or any(cells[self.width :]):
                    raise PynbError(
                        f"line {line} has {plural(len(cells), 'cell')} where the table has {self.width}; "
                        f"it was split at {self.delimiter!r}, so check its quotes or pass --delimiter"
                    )
                cells[:] = (cells + [""] * self.width)[: self.width]
        return Block(lines, list(zip(*cells_by_row)))

    def _has_row_names(self) -> bool:
        """R gives no name to its first column, in which no two rows are alike and none has a fraction."""
        rows = self.head
        is_short = set(map(len, rows)) == {len(self.first) + 1} and any(cells[-1] for cells in rows)
        lines = self.source.head[self.first_line :]
        is_measured = sum(bool(re.match(r"\s*-?\d+(\.\d|,\d+,)", line)) for line in lines) > len(lines) / 2
        is_named = len({cells[0] for cells in rows}) == len(rows) and not all(map(is_number, self.first))
        return is_short and is_named and not is_measured


def _given_delimiter(word: str | None) -> str | None:
    given = {"tab": "\t", "\\t": "\t", "space": " "}.get(word or "", word)
    if given is not None and (len(given) != 1 or given in '"\r\n'):
        raise PynbError(f"--delimiter takes one character other than a quote, `tab` or `space`, not {word!r}")
    return given


def _used_width(cells: list[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1]), 0)
