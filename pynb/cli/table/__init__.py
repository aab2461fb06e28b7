"""From a file as someone saved it to the rows that a model takes.

`source` gives lines, `rows` splits them, and `Table`, here, finds the data below any titles. A `schema` says
how each of the `columns` is read. It comes from a model, or else `infer` finds it in a `survey` of the cells.
`match` places a model's schema on a new file, and a `reading` reads any table by any schema.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice, takewhile, tee
from operator import contains
from statistics import median_high
from typing import Any, NamedTuple

from ...errors import PynbError
from ..output import plural, progress, some_of
from .cells import fold_name, is_number
from .columns import Block, Gaps
from .rows import DELIMITERS, UNDIVIDED, Lines, Row, Splitter, find_delimiter
from .source import Source
from .survey import Profile, Survey

BLOCK_ROWS, MAX_COLUMNS, MOST_TITLES = 1_000, 20_000, 20
Names = Collection[str]  # As `fold_name` gives them.


class Options(NamedTuple):
    """What the user says of a table. Whatever is left out is found from the file, or from the model."""

    target: str | None = None
    kinds: Sequence[tuple[str, str]] = ()  # Columns, each with its kind.
    header: bool | None = None
    delimiter: str | None = None
    decimal: str | None = None
    missing: frozenset[str] = frozenset()
    skip: int | None = None
    skip_footer: int = 0


class Table:
    """The rows below any title. The `first` counts as the header until `set_header` says otherwise."""

    def __init__(
        self, source: Source, options: Options, delimiter: str = "", names: Names = ()
    ) -> None:
        """A model gives the `delimiter` that it expects, and any `names`."""
        self.source, self.options, self.repeats = source, options, 0
        source.skip_footer(options.skip_footer)
        skip, given = options.skip or 0, options.delimiter or delimiter * (delimiter == UNDIVIDED)
        self.delimiter = given or find_delimiter(source.head[skip:], delimiter)
        self._splitter = Splitter(source.head, self.delimiter)
        rows = takewhile(
            lambda row: row[0] <= len(source.head), self._splitter.rows(self._lines(skip + 1))
        )
        if not (head := [row for row in rows if any(row[1]) or len(row[1]) == 1]):
            raise PynbError(f"{source.name} is empty")
        self.titles = head[
            : 0 if options.skip is not None else _count_titles(head, names, bool(delimiter))
        ]
        (self.first_line, self.first), *below = head[len(self.titles) :]
        self.head = [cells for _, cells in below]
        if len(self.first) > MAX_COLUMNS:
            raise PynbError(
                f"line {self.first_line} has more than the limit of {MAX_COLUMNS:,} columns"
            )
        if options.header is not False and self._has_row_names():
            self.first = ["", *self.first]
        elif self.first[0] == "#" and {len(self.first) - 1} == set(
            map(len, self.head)
        ):  # As NumPy writes.
            self.first = self.first[1:]
        self.width = len(self.first)
        # Cells beyond these are empty so far, and rows may leave them out.
        filled = (
            j for cells in [self.first, *self.head] for j, cell in enumerate(cells, 1) if cell
        )
        self.used_width = min(self.width, max(filled, default=0))
        self.may_be_empty = bool(names)
        self.set_header(True)

    @property
    def has_rows(self) -> bool:
        return bool(self.head) or not self.has_header

    def decide_header(self, is_like_data: bool, is_like_names: bool) -> bool:
        """A row of 0, 1, 2 may be the header that pandas gives to columns without names."""
        is_numbering = self.width > 2 and self.first == list(map(str, range(self.width)))
        if is_numbering if is_like_data else not is_like_names:
            line = self.first_line
            raise PynbError(
                f"cannot tell whether line {line} is a header; pass --header or --no-header"
            )
        return not is_like_data

    def set_header(self, has_header: bool) -> None:
        names: dict[str, None] = {}
        for number, cell in enumerate(self.first, 1):
            name = cell if cell and has_header else f"column {number}"
            while name in names:
                name += f" ({number})"
            names[name] = None
        self.has_header, self.names = has_header, list(names)

    def blocks(self, doing: str = "read") -> Iterator[Block]:
        """The rows of data. Empty rows, and the header of a file that was joined on, are gaps.

        A row of one empty cell is data: that is how a lone column spells a missing value, in quotes.
        """
        lines, self.repeats, is_empty = self._lines(self.first_line), 0, True
        header = next(self._splitter.rows(lines))[1] if self.has_header else []
        gaps: Gaps = {}
        with progress(f"rows {doing}") as advance:
            while batch := list(islice(ahead := tee(lines)[1], BLOCK_ROWS)):
                advance(len(batch))
                numbers, texts = zip(*batch)
                columns = self._splitter.columns(texts, self.width)
                # No row is empty if a column is full, and none is the header if a column lacks its name.
                if any(map(all, columns)) and not (header and all(map(contains, columns, header))):
                    lines = ahead
                else:
                    numbers, columns = self._one_by_one(lines, header, gaps)
                if numbers:
                    waiting = gaps.pop(len(numbers), [])  # No row has followed these yet.
                    yield Block(numbers, columns, gaps)
                    gaps, is_empty = {0: waiting}, False
        if is_empty and not self.may_be_empty:
            advice = "if it is data, pass --no-header"
            raise PynbError(
                f"{self.source.name} has no rows below line {self.first_line}; {advice}"
            )

    def profiles(self, known: Mapping[int, Sequence[str]]) -> dict[int, Profile]:
        """Survey some columns, each with the cells that are `known` to belong in it."""
        surveys = {position: Survey(cells) for position, cells in known.items()}
        self.ends: list[Row] = []  # The first row, and the last three.
        for block in self.blocks("surveyed"):
            for position, survey in surveys.items():
                survey.add(block.columns[position])
            for i in sorted({0, *range(len(block.lines))[-3:]}):
                self.ends.append((block.lines[i], [column[i] for column in block.columns]))
            del self.ends[1:-3]
        return {
            position: Profile(survey, self.options.missing) for position, survey in surveys.items()
        }

    def positions(self, names: Iterable[str]) -> list[int | None]:
        """Where each name is. Letter case and word separators matter only where they tell columns apart."""
        exact = {name: position for position, name in enumerate(self.names)}
        loose: dict[str, int | None] = {}
        for name, position in exact.items():
            loose[fold_name(name)] = None if fold_name(name) in loose else position
        return [exact.get(name, loose.get(fold_name(name))) for name in names]

    def find(self, name: str, option: str) -> int:
        """The position of a column that an option gives by name, or by number from 1."""
        [position] = self.positions([name])
        if position is None and name not in map(str, range(1, self.width + 1)):
            known = f"one of {some_of(self.names)}, or " if self.has_header else ""
            raise PynbError(
                f"{option}: no column is called {name!r}; give {known}one from 1 to {self.width}"
            )
        return int(name) - 1 if position is None else position

    def given_kinds(self) -> dict[int, str]:
        return {self.find(name, "--kind"): kind for name, kind in self.options.kinds}

    def layout(self) -> str:
        separated = f"{DELIMITERS.get(self.delimiter, repr(self.delimiter))}-separated"
        title = f", below {plural(len(self.titles), 'title row')}" if self.titles else ""
        first_row = "the header" if self.has_header else "data"
        return (
            f"{separated if self.width > 1 else 'one column'}; the first row is {first_row}{title}"
        )

    def _lines(self, first: int) -> Lines:
        return tee(islice(enumerate(self.source.lines(), 1), first - 1, None))[0]

    def _one_by_one(self, lines: Lines, header: list[str], gaps: Gaps) -> tuple[Any, list[Any]]:
        """The lines and the columns of the rows that are data. The others are added to `gaps`."""
        kept: dict[int, list[str]] = {}
        for line, cells in islice(self._splitter.rows(lines), BLOCK_ROWS):
            if len(cells) != 1 and (cells == header or not any(cells)):
                self.repeats += any(cells)
                gaps.setdefault(len(kept), []).append(bool(cells))
            elif len(cells) < self.used_width or any(cells[self.width :]):
                found = f"has {plural(len(cells), 'cell')} where line {self.first_line} has {self.width}"
                raise PynbError(
                    f"line {line} {found}; check its quotes, or pass --delimiter or --skip"
                )
            else:
                kept[line] = (cells + [""] * self.width)[: self.width]
        return list(kept), list(zip(*kept.values()))

    def _has_row_names(self) -> bool:
        """R gives no name to its first column, in which no two rows are alike and none has a fraction."""
        rows = self.head
        is_short = set(map(len, rows)) == {len(self.first) + 1} and any(cells[-1] for cells in rows)
        lines = self.source.head[self.first_line :]
        is_measured = (
            sum(bool(re.match(r"\s*-?\d+(\.\d|,\d+,)", line)) for line in lines) > len(lines) / 2
        )
        is_named = len({cells[0] for cells in rows}) == len(rows) and not all(
            map(is_number, self.first)
        )
        return is_short and is_named and not is_measured


def _count_titles(head: list[Row], names: Names, has_model: bool) -> int:
    """The rows above the one with the names, if there are any.

    Otherwise titles are not full rows, and are # comments, at least half empty, or above an empty line.
    """
    if names:
        matches = [
            len({*map(fold_name, cells)}.intersection(names))
            for _, cells in head[: MOST_TITLES + 1]
        ]
        return matches.index(max(matches))
    # A prediction must not lose its first row, however sparse it is.
    sizes = [len(cells) + 1 if has_model else sum(map(bool, cells)) for _, cells in head]
    usual, width, n_titles = median_high(sizes), median_high(len(cells) for _, cells in head), 0
    for n, ((line, cells), (next_line, _)) in enumerate(zip(head[:MOST_TITLES], head[1:])):
        if len(cells) == width and sizes[n] >= usual:
            break
        is_sparse = sizes[n] <= usual / 2 and cells[0] and not is_number(cells[0])
        if next_line > line + 1 or (
            n == n_titles and (is_sparse or "#" == cells[0][:1] != cells[0])
        ):
            n_titles = n + 1
    return n_titles
