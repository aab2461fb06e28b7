"""Where a table starts in its file, below any titles, and how its header lines up with its rows.

Titles are known by their place and by how few cells they fill, so that they are found alike in a
bank's own file and after a spreadsheet has padded every line to one width.

There are three ways to count them, by what is known of the table:

    nothing, as it is new         count_titles
    a model's names               count_titles_above_names
    that a model has no names     count_titles_by_width
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from itertools import accumulate

from .cells import MISSING, NO_NUMBER, fold, fold_name
from .dates import is_date
from .numbers import is_number
from .rows import Record

MOST_TITLES = 40  # rows; a bank's letterhead may take 25
ROWS_COMPARED = 20  # with a row that may hold the names


class Shape:
    """What the rows of a table usually look like."""

    def __init__(self, rows: list[Record]) -> None:
        self.width = _usual(len(row.cells) for row in rows)
        self.n_filled = _usual(_n_filled(row) for row in rows)

    def is_full(self, row: Record) -> bool:
        return len(row.cells) == self.width and _n_filled(row) >= self.n_filled

    def is_half_empty(self, row: Record) -> bool:
        return _n_filled(row) <= self.n_filled / 2


def _usual(sizes: Iterable[int]) -> int:
    """The size of the row that holds the median cell. Many short titles count for little.

    >>> _usual([1, 2, 2, 2, 9, 9])
    9
    """
    in_order = sorted(sizes)
    half = sum(in_order) / 2
    return next(size for size, total in zip(in_order, accumulate(in_order)) if total >= half)


def _n_filled(row: Record) -> int:
    return sum(map(bool, row.cells))


def _reach(row: Record) -> int:
    """The number of the last filled cell."""
    return max((number for number, cell in enumerate(row.cells, 1) if cell), default=0)


def used_width(rows: Iterable[Record]) -> int:
    """The width without the empty columns on the right, which trailing delimiters make."""
    return max(map(_reach, rows), default=0)


def count_titles(rows: list[Record]) -> int:
    """How many rows stand above the table. They can only be above its first full row.

    If that row holds names, it is the header, and all above it are titles:

    >>> count_titles(_example("Account;XX00 / Balance;1,00 / day;payee;sum / 1.2.2024;Shop;-5"))
    2

    Otherwise the rows above it may be data with gaps, so each must show that it is a title:

    >>> count_titles(_example("Pets /  / cat;small;a / dog;big;b"))
    1
    """
    shape = Shape(rows)
    first_full = _first_full_row(rows, shape)
    if not holds_names(rows, first_full):
        return _count_evident_titles(rows, first_full, shape)
    if first_full > 0 and _spans_columns(rows[first_full - 1], rows[first_full]):
        return first_full - 1  # The header has two rows.
    return first_full


def _first_full_row(rows: list[Record], shape: Shape) -> int:
    """Its index. If none is near the top, the last row that may follow the titles stands in."""
    top = rows[: MOST_TITLES + 1]
    for index, row in enumerate(top):
        if shape.is_full(row):
            return index
    return len(top) - 1


def _count_evident_titles(rows: list[Record], first_full: int, shape: Shape) -> int:
    """The comments and captions on top, and all that an empty line sets apart from the table."""
    n_titles = 0
    for index in range(first_full):
        row = rows[index]
        below = rows[index + 1]
        has_only_titles_above = index == n_titles
        if has_only_titles_above and (_is_comment(row) or _is_caption(row, below, shape)):
            n_titles = index + 1
        elif not shape.is_half_empty(row) and holds_names(rows, index):
            break  # It is a header that leaves some columns without a name.
        elif _is_above_an_empty_line(row, below):
            n_titles = index + 1
    return n_titles


def count_titles_above_names(rows: list[Record], names: Collection[str]) -> int:
    """A model knows the names, as `fold_name` gives them, so its header is the row with the most.

    >>> count_titles_above_names(_example("Size;large / size;colour / 3;red"), {"size", "colour"})
    1
    """
    matches = [
        len(set(map(fold_name, row.cells)).intersection(names)) for row in rows[: MOST_TITLES + 1]
    ]
    return matches.index(max(matches))


def count_titles_by_width(rows: list[Record]) -> int:
    """For a model without names. A row to predict is never a title, however empty it is.

    >>> count_titles_by_width(_example("Next week / red;; / red;3;big / blue;2;small"))
    1
    """
    width = Shape(rows).width
    n_titles = 0
    for index, (row, below) in enumerate(zip(rows[:MOST_TITLES], rows[1:])):
        if len(row.cells) == width:
            break
        is_short = len(row.cells) < width / 2 and _starts_with_a_word(row)
        has_only_titles_above = index == n_titles
        is_title = has_only_titles_above and (is_short or _is_comment(row))
        if is_title or _is_above_an_empty_line(row, below):
            n_titles = index + 1
    return n_titles


def holds_names(rows: list[Record], index: int) -> bool:
    """Whether a row has only words, above rows that mostly have a number or a date.

    >>> [holds_names(_example(f"{top} / Shop;-5"), 0) for top in ("payee;sum", "Cafe;NA")]
    [True, False]
    """
    row = rows[index]
    has_gap = any(fold(cell) in MISSING | NO_NUMBER for cell in row.cells if cell)
    is_ruled_line = not any(map(str.isalpha, "".join(row.cells)))  # *****,*****
    if has_gap or is_ruled_line or _has_figure(row):
        return False
    below = rows[index + 1 : index + 1 + ROWS_COMPARED]
    return sum(map(_has_figure, below)) > len(below) / 2


def _has_figure(row: Record) -> bool:
    return any(is_number(cell) or is_date(cell) for cell in row.cells)


def _spans_columns(row: Record, below: Record) -> bool:
    """A survey's question stands above several columns. Unlike a title, the row reaches the last.

    >>> _spans_columns(*_example("Rank the films;;;Fan? / One;Two;Three;Response"))
    True
    """
    if _n_filled(row) < 2 or _has_figure(row) or _is_above_an_empty_line(row, below):
        return False
    return len(row.cells) == len(below.cells) and _reach(row) >= _reach(below)


def _is_caption(row: Record, below: Record, shape: Shape) -> bool:
    """A title fills few cells, and starts with a word. A sparse row of numbers does not.

    >>> title, numbers, *rows = _example("Pets;;; / 7;;; / 1;cat;small;a / 2;dog;big;b")
    >>> _is_caption(title, numbers, Shape(rows)), _is_caption(numbers, rows[0], Shape(rows))
    (True, False)
    """
    return shape.is_half_empty(row) and _starts_with_a_word(row) and not _spans_columns(row, below)


def _starts_with_a_word(row: Record) -> bool:
    first = row.cells[0]
    return bool(first) and not is_number(first)


def _is_comment(row: Record) -> bool:
    """A lone # is no comment, but the name of a column of row numbers."""
    return row.cells[0].startswith("#") and row.cells[0] != "#"


def _is_above_an_empty_line(row: Record, below: Record) -> bool:
    """Banks set their account details apart from the table in this way.

    >>> _is_above_an_empty_line(*_example("Balance;1,00 /  / day;sum"))
    True
    """
    n_lines = 1 + sum(cell.count("\n") for cell in row.cells)
    return below.line > row.line + n_lines


def lacks_a_name_for_row_names(header: Record, rows: list[Record], delimiter: str) -> bool:
    """R writes its header one cell short, as the first column holds the names of the rows.

    No two of those are alike. None is a measurement, or the whole part of a number like 1,5.

    >>> header, *rows = _example("size;colour / Ann;3;red / Bob;5;blue")
    >>> lacks_a_name_for_row_names(header, rows, ";")
    True
    """
    if {len(row.cells) for row in rows} != {len(header.cells) + 1}:
        return False
    has_trailing_delimiters = not any(row.cells[-1] for row in rows)
    if has_trailing_delimiters or all(map(is_number, header.cells)):
        return False
    are_distinct = len({row.cells[0] for row in rows}) == len(rows)
    n_measured = sum(_starts_with_a_fraction(row, delimiter) for row in rows)
    return are_distinct and n_measured <= len(rows) / 2


def _starts_with_a_fraction(row: Record, delimiter: str) -> bool:
    """Like 1.5, or like 1,5 where commas also divide the cells."""
    line = delimiter.join(row.cells)
    return re.match(r"-?\d+(\.\d|,\d+,)", line) is not None


def is_numpy_header(header: Record, rows: list[Record]) -> bool:
    """NumPy starts its header with a #, which is a cell too many where spaces divide.

    >>> is_numpy_header(Record(1, ["#", "x", "y"]), [Record(2, ["1.5", "0"])])
    True
    """
    widths = {len(row.cells) for row in rows}
    return header.cells[0] == "#" and widths == {len(header.cells) - 1}


def _example(lines: str) -> list[Record]:
    """Rows for the examples above, from lines that slashes divide."""
    numbered = enumerate(lines.split(" / "), 1)
    return [Record(number, line.split(";")) for number, line in numbered if line]
