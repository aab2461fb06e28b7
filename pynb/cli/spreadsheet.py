"""Lines of CSV that are safe to show in a terminal, and to open in a spreadsheet."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ..terminal import printable
from .table.numbers import is_number
from .table.table import Block

# Spreadsheets in many countries start a new cell at a semicolon, so a formula may start there too.
FORMULA_START = re.compile(r"""(^|;)(?=[\s"]*[-+=@].)""")
# Spelled out as \n, a line end would join the next word if a model later learned these lines.
BREAKS = re.compile(r"[\r\n\t]+")
# A word, a date or a number needs neither quotes nor escapes.
PLAIN = re.compile(r"(?:\w[-\w ./:]*)?|-\d+(?:\.\d+)?")


def as_cell(value: object) -> str:
    """A cell of CSV. An apostrophe keeps a spreadsheet from running it as a formula.

    >>> print(as_cell("=1+1"), as_cell("-1.5"), as_cell('5", or so'))
    '=1+1 -1.5 "5"", or so"
    """
    text = printable(BREAKS.sub(" ", str(value)))
    if FORMULA_START.search(text) and not is_number(text):
        text = FORMULA_START.sub(r"\1'", text)
    if "," in text or '"' in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def as_cells(column: Sequence[str]) -> Iterable[str]:
    """Most columns are plain throughout, and seeing that takes a fraction of the time."""
    return column if all(map(PLAIN.fullmatch, column)) else map(as_cell, column)


def lines_beside(block: Block, columns: Sequence[Iterable[str]]) -> Iterator[str]:
    """A line of these columns' cells for each line of the block, so that the two stay in step.

    Where the table has an empty line, so has the output. A row without data gets empty cells.
    """
    no_answer = "," * (len(columns) - 1) or '""'  # A lone empty cell would be an empty line.
    lines = (line or no_answer for line in map(",".join, zip(*columns)))
    n_written = 0
    for row, lines_above in block.gaps.items():
        yield from islice(lines, row - n_written)
        n_written = row
        for has_cells in lines_above:
            yield no_answer if has_cells else ""
    yield from lines
