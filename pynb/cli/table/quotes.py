"""Quotes that plain CSV would misread: single ones round a cell, and a stray double one.

Either may be just a character in somebody's text. So both classes here are given `examples`, which
are the file's first lines that hold a row each, and compare a doubtful line with those.
"""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from .delimiter import SINGLE_QUOTED
from .numbers import shape

if TYPE_CHECKING:
    from _csv import Reader

LONGEST_SHORT_CELL = 2  # characters; a cell like 0 or 12 must match exactly to look familiar


def csv_reader(lines: Iterable[str], delimiter: str, strict: bool = False) -> Reader:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def split(line: str, delimiter: str) -> list[str]:
    """The cells of one line by itself, as plain CSV."""
    return next(csv_reader([line], delimiter))


class SingleQuotes:
    """Weka and SQL put a cell in single quotes. They count only round a whole cell."""

    def __init__(self, examples: list[str], delimiter: str) -> None:
        self.examples = examples
        self.delimiter = delimiter
        other = f"[^{re.escape(delimiter)}]"
        cell_start = f"(?<!{other}) ?"
        cell_end = f" ?(?!{other})"
        double_quoted = '(?:"[^"]*"?)+'  # It is matched only to be left as it is.
        self._quoted_cell = re.compile(f"{cell_start}(?:{double_quoted}|{SINGLE_QUOTED}{cell_end})")

    def may_be_in(self, text: str) -> bool:
        """Whether one may open a cell. Those of O'Brien and it's do not."""
        if "'" not in text:
            return False
        return text[0] == "'" or f"{self.delimiter}'" in text or f"{self.delimiter} '" in text

    def as_csv(self, line: str) -> str:
        """The line with double quotes, unless they would spoil a row that has the usual width.

        >>> quotes = SingleQuotes(["song,refrain,year"], ",")
        >>> print(quotes.as_csv("'Help, please',la la,1965"))
        "Help, please",la la,1965
        >>> print(quotes.as_csv("'90s hits,keep rockin',1994"))
        '90s hits,keep rockin',1994
        """
        if not self.may_be_in(line):
            return line
        quoted = self._quoted_cell.sub(_double_quoted, line)
        if self._width(line) == self._usual_width and self._width(quoted) != self._usual_width:
            return line
        return quoted

    def _width(self, line: str) -> int:
        return len(split(line, self.delimiter))

    @cached_property
    def _usual_width(self) -> int:
        """The commonest number of cells in the examples that have no single quotes."""
        widths = Counter(self._width(line) for line in self.examples if not self.may_be_in(line))
        return max(widths, key=widths.__getitem__, default=0)


def _double_quoted(quoted_cell: re.Match[str]) -> str:
    """A quoted cell as CSV spells it. Weka escapes with a backslash, and SQL by doubling."""
    text = quoted_cell[1]
    if text is None:  # It has double quotes already.
        return quoted_cell[0]
    text = re.sub(r"(?<!\\)\\[nrt]", " ", text)
    text = re.sub(r"""\\(['"\\%])|'(')""", r"\1\2", text)
    return '"' + text.replace('"', '""') + '"'


class Look(NamedTuple):
    """How a cell looks, and where in its row. Dates and amounts look alike by their shape."""

    position: int
    text: str


class StrayQuotes:
    """A stray double quote swallows all the rows down to the next one. These are three messages:

        "Free offer,spam
        lunch?,ham
        nails of 5",ham

    But they are also one valid row of CSV, whose first cell has three lines. What gives it away is
    that those lines are as wide as a row, and have a familiar cell, such as a label, in its place.
    """

    def __init__(self, examples: list[str], delimiter: str) -> None:
        self.examples = examples
        self.delimiter = delimiter

    def have_swallowed_rows(self, row: list[str]) -> bool:
        r"""Whether any cell of this row is mostly made of other rows.

        >>> quotes = StrayQuotes(["see you,ham", "win cash,spam"], ",")
        >>> quotes.have_swallowed_rows(["Free offer,spam\nlunch?,ham\nnails of 5", "ham"])
        True
        >>> quotes.have_swallowed_rows(["Hello, Ann\nsee you, then\nBob", "ham"])
        False
        """
        for position, cell in enumerate(row):
            # Two lines that are like rows hold a row's worth of delimiters between them.
            may_hold_rows = "\n" in cell and cell.count(self.delimiter) >= max(1, len(row) - 1)
            if may_hold_rows and self._is_made_of_rows(row, position):
                return True
        return False

    def _is_made_of_rows(self, row: list[str], position: int) -> bool:
        """Whether more lines of the cell at this position are like a row than are unlike one."""
        lines = [line.split(self.delimiter) for line in row[position].split("\n") if line]
        if len(lines) < 2:
            return False
        # The first line began before the quote, and the last goes on after it. Empty cells stand
        # in for those parts, which are no evidence.
        lines[0] = [""] * position + lines[0]
        lines[-1] = lines[-1] + [""] * (len(row) - position - 1)

        familiar = self._familiar | _looks(row)
        n_like = 0
        n_unlike = 0
        for cells in lines:
            # The text itself may look like anything, so only the cells beside it can tell.
            beside = {look for look in _looks(cells) if look.position != position}
            if len(cells) != len(row):
                n_unlike += 1
            elif beside & familiar:
                n_like += 1
            elif beside:
                n_unlike += 1
        return n_like > n_unlike

    @cached_property
    def _familiar(self) -> set[Look]:
        """How the cells look in the examples that have no double quotes."""
        looks: set[Look] = set()
        for line in self.examples:
            if '"' not in line:
                looks |= _looks(line.split(self.delimiter))
        return looks


def _looks(cells: list[str]) -> set[Look]:
    """How each filled cell looks.

    >>> sorted(_looks(["31.01.24", "", "1"]))
    [Look(position=0, text='22.22.22'), Look(position=2, text='1')]
    """
    looks = set()
    for position, cell in enumerate(map(str.strip, cells)):
        if cell:
            looks.add(Look(position, shape(cell) if len(cell) > LONGEST_SHORT_CELL else cell))
    return looks
