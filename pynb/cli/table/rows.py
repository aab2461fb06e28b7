"""Lines as rows of cells: the delimiter and the quotes."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, repeat, takewhile, tee

from ...errors import PynbError, shown
from .cells import is_number, shape
from .source import MAX_ROW_CHARACTERS, TOO_LONG

Row = tuple[int, list[str]]  # The number of its first line, and its cells.
Lines = Iterator[tuple[int, str]]  # With their numbers.

# In order of preference: a comma may be a decimal mark.
DELIMITERS = {"\t": "tab", ";": "semicolon", "|": "bar", " ": "space", ",": "comma"}
UNDIVIDED = "\x1f"  # The delimiter of a lone column, whose commas belong to its text.
_SINGLE_QUOTED = r"'((?:\\.|''|[^'\\\n])*)'"
# The head may end inside a quoted cell.
_QUOTED = re.compile(
    rf'"(?:\\"|[^"])*"|(?<=[,;|\t\n])"[^"]*$|(?<![^,;|\s]){_SINGLE_QUOTED}(?![^,;|\s])'
)


def find_delimiter(head: list[str], expected: str = "") -> str:
    """The delimiter that most lines hold equally often.

    A few odd lines do not count against a preferred one that is in the first line and gives as many cells.
    """
    lines = [line for line in _QUOTED.sub("x", "\n".join(head)).split("\n") if line.strip()]
    agreement, usual = {}, {}
    for each in dict.fromkeys(chain(expected, DELIMITERS)):
        counts = [_count_gaps(line) if each == " " else line.count(each) for line in lines]
        for usual[each], n_lines in Counter(filter(None, counts)).most_common(1):
            n_lines += 0 < counts[0] == usual[each] - 1  # R's header is one cell short.
            # Any text has spaces, so nearly all lines must agree on them.
            if n_lines >= len(lines) * (0.8 if each == " " != expected else 1 / 3):
                agreement[each] = n_lines
    best = max(agreement, key=agreement.__getitem__, default=UNDIVIDED)
    if (
        best == " " != expected
        and agreement[" "] == agreement.get(",")
        and _count_gaps(lines[0]) == 1
    ):
        raise PynbError(
            f"{shown(lines[0])} may be split at its space or comma; pass --delimiter space or ,"
        )
    close = (each for each in agreement if agreement[each] >= 0.9 * agreement[best] - 1)
    return next(
        (d for d in close if d == best or (d in lines[0] and usual[d] >= usual[best])), best
    )


def _count_gaps(line: str) -> int:
    """Spaces divide no line that has another delimiter, other than a decimal comma."""
    words = line.split()
    marked = [word for word in words if re.search("[;|,]", word)]
    return (
        len(words) - 1
        if all(re.search(r"\d,\d", word) and is_number(word) for word in marked)
        else 0
    )


class Splitter:
    """Cuts lines into cells, without the spaces round them. An empty line has no cell.

    Double quotes are CSV's, and may hold line ends. Single quotes count only round a whole cell of one line.
    """

    def __init__(self, head: list[str], delimiter: str) -> None:
        csv.field_size_limit(MAX_ROW_CHARACTERS)
        self.delimiter, self.plain_lines = delimiter, [line for line in head if '"' not in line]
        self.reader = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
        inside = f"[^{re.escape(delimiter)}]"
        self.quoted = re.compile(
            rf'(?<!{inside}) ?(?:(?:"[^"]*"?)+|{_SINGLE_QUOTED} ?(?!{inside}))'
        )

    def rows(self, lines: Lines) -> Iterator[Row]:
        """`lines` comes from `tee`, so that an open quote can look ahead."""
        return ((number, self._cells(number, line, lines)) for number, line in lines)

    def columns(self, lines: Sequence[str], width: int) -> list[Sequence[str]]:
        """Many lines at once, in a tenth of the time. It gives nothing unless each is plainly a whole row."""
        delimiter, text = self.delimiter, self.delimiter.join(["", *lines])
        is_quoted = "'" in text and (f"{delimiter}'" in text or " '" in text)
        if delimiter == " " or is_quoted or len(text) > MAX_ROW_CHARACTERS:
            return []
        if '"' in text:  # An open quote shows by taking the line below.
            *rows, last = self.reader([*lines, ""])
            cells, is_even = (
                ["", *chain(*rows)],
                not last and list(map(len, rows)) == [width] * len(lines),
            )
        else:
            cells, is_even = (
                text.split(delimiter),
                {*map(str.count, lines, repeat(delimiter))} == {width - 1},
            )
        has_spaces = not text.isascii() or any(
            space in text for space in " \t\v\f" if space != delimiter
        )
        cells = list(map(str.strip, cells)) if has_spaces else cells
        return [cells[1 + j :: width] for j in range(width) if is_even]

    def _cells(self, number: int, line: str, below: Lines) -> list[str]:
        if self.delimiter == " ":
            line = line.replace('\\"', '""').replace("\t", " ").strip()  # That is R's escape.
        if not line.replace(self.delimiter, "").strip():  # There may be a million of these.
            return ["", ""] if self.delimiter in line else []
        line = self.quoted.sub(_double_quoted, line) if "'" in line else line
        try:
            cells, *is_closed = self.reader([line, ""])
            if not is_closed:
                is_character = self.delimiter in ("\t", UNDIVIDED) and self._is_character(
                    line, tee(below)[1]
                )
                cells = line.split(self.delimiter) if is_character else self._long_row(line, below)
        except csv.Error:
            raise PynbError(
                f"line {number}: a quote is not closed properly, or {TOO_LONG}"
            ) from None
        return list(map(str.strip, cells))

    def _long_row(self, line: str, below: Lines) -> list[str]:
        """Unless its quotes are exact, it may have swallowed other rows."""
        lines, again = tee(f"{each}\n" for _, each in chain([(0, line)], below))
        sizes = takewhile(lambda size: size <= MAX_ROW_CHARACTERS + 1, accumulate(map(len, again)))
        return next(self.reader((each for _, each in zip(sizes, lines)), strict=True))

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


def _double_quoted(cell: re.Match[str]) -> str:
    """Weka escapes with a backslash, and SQL by doubling."""
    text = re.sub(r"""\\(['"\\%])|'(')""", r"\1\2", re.sub(r"(?<!\\)\\[nrt]", " ", cell[1] or ""))
    return cell[0] if cell[1] is None else '"' + text.replace('"', '""') + '"'
