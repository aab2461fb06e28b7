"""A file or a pipe as lines of text that can be read again, unless it is in some other format."""

from __future__ import annotations

import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from shutil import copyfileobj
from stat import S_ISREG
from tempfile import TemporaryFile
from typing import Any

from ...errors import PynbError

MAX_ROW_CHARACTERS = 2_000_000
MAX_EMPTY_LINES = 1_100_000  # In long runs. A spreadsheet may save all its 1,048,576 rows.
TOO_LONG = f"the row is longer than the limit of {MAX_ROW_CHARACTERS:,} characters"
HEAD_LINES, CHUNK_CHARACTERS = 200, 2**15
_FILLED = re.compile(r'[^\s,;|"]')

# How files in other formats begin, read as Latin-1, and what to do about them.
_OTHER_FORMATS = {
    r"(?s)PK\x03\x04.*(xl/|\[Content_Types\]|opendocument)|\xd0\xcf\x11\xe0": "a workbook; save it as CSV",
    r"PK\x03\x04|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|\x1f\x8b": "an archive; unpack it",
    r"(?s).{257}ustar[\0 ]": "a tar archive; unpack it",
    r"PAR1\x15|ARROW1\0|SQLite format 3\0": "a Parquet, Arrow or SQLite file; export its table as CSV",
    r"""(?m)\s*(\[\s*)?(\{\s*["'][^"'\n]*["']\s*:[^\t\n]*|\{|\["""
    r"""|\[[-\d"[][^\t\n]*,[^\t\n]*\](,|, ?\[.*)? ?)\r?$""": "JSON; convert it to CSV, a column for each key",
    r"(?i)(%.*\n|\s)*@relation\s": "ARFF; keep the lines after @data, below a row of the columns' names",
    r"(?m).*\t.*\n(((c|d|s|continuous|discrete|string)\b\t?)+\r?\n(\t[cmiw]?)+|.*\n(?=.*\t)(?=.*(class|meta))"
    r"(class|meta|ignore|weight|[miw]\b|[\t ])+)\r?$": "in Orange's .tab format; delete its lines 2 and 3",
    r"(?m)[-+]?\d+( \d+:[-+.\de]+){2,} *\r?$": "in LIBSVM's format; convert it to CSV",
    r"(?i)\s*<(\?xml|!doctype|html|table)\b": "HTML or XML; save its table as CSV",
}


@contextmanager
def open_source(path: str, encoding: str) -> Iterator[Source]:
    name = "standard input" if path == "-" else os.path.basename(path)
    with ExitStack() as stack:
        file: Any = stack.enter_context(open(0 if path == "-" else path, "rb", closefd=path != "-"))
        if (
            not S_ISREG(os.fstat(file.fileno()).st_mode) or file.tell()
        ):  # Windows calls a pipe seekable.
            pipe, file = file, stack.enter_context(TemporaryFile())
            copyfileobj(pipe, file)
            file.seek(0)
        is_gzipped = file.peek(2).startswith(b"\x1f\x8b")
        try:
            yield Source(
                name, gzip.GzipFile("", "rb", fileobj=file) if is_gzipped else file, encoding
            )
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise PynbError(f"{name} is a damaged or incomplete gzip file") from None
        except UnicodeError:
            advice = "save it as UTF-8 CSV, or pass --encoding (often cp1252 or utf-16)"
            raise PynbError(f"{name} is not {encoding} text; {advice}") from None


class Source:
    """`head` holds the first lines, on which the layout is settled."""

    def __init__(self, name: str, file: Any, encoding: str) -> None:
        self.name = name
        self._end: int | None = None
        try:
            self._text = io.TextIOWrapper(file, encoding)
        except LookupError:
            raise PynbError(f"--encoding {encoding}: no text encoding has that name") from None
        start = file.read(CHUNK_CHARACTERS).removeprefix(b"\xef\xbb\xbf").decode("latin-1")
        for pattern, complaint in _OTHER_FORMATS.items():
            if re.match(pattern, start):
                raise PynbError(f"{name} is {complaint}")
        self.head: list[str] = []
        size = n_filled = 0
        for line in self.lines():
            self.head.append(line)
            size, n_filled = size + len(line) + 1, n_filled + bool(_FILLED.search(line))
            if n_filled == HEAD_LINES or size > MAX_ROW_CHARACTERS:
                break

    def lines(self) -> Iterator[str]:
        """From the start, without their line ends."""
        return islice(chain.from_iterable(self._chunks()), self._end)

    def skip_footer(self, n_lines: int) -> None:
        if n_lines:
            last = max(
                (n for n, line in enumerate(self.lines(), 1) if _FILLED.search(line)), default=0
            )
            self._end = max(0, last - n_lines)
            del self.head[self._end :]

    def _chunks(self) -> Iterator[list[str]]:
        number, n_empty = 1, 0
        self._text.seek(0)
        while chunk := self._text.read(CHUNK_CHARACTERS) + self._text.readline(
            MAX_ROW_CHARACTERS + 1
        ):
            if "\0" in chunk:
                number += chunk.count("\n", 0, chunk.index("\0"))
                raise PynbError(
                    f"line {number} holds a NUL; if the file is UTF-16, pass --encoding"
                )
            lines = chunk.replace("\ufeff", "").removesuffix("\n").split("\n")
            number, n_empty = (
                number + len(lines),
                n_empty + len(lines) * (not _FILLED.search(chunk)),
            )
            if len(lines[-1]) > MAX_ROW_CHARACTERS:
                raise PynbError(f"line {number - 1}: {TOO_LONG}")
            if n_empty > MAX_EMPTY_LINES:
                raise PynbError(
                    f"line {number - 1} is past the limit of {MAX_EMPTY_LINES:,} empty lines"
                )
            yield lines
