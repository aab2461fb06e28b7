"""A file or a pipe as lines of text that can be read again, unless it is in some other format."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import IO, cast

from ...errors import PynbError

MAX_ROW_CHARACTERS = 2_000_000
TOO_LONG = f"the row is longer than the limit of {MAX_ROW_CHARACTERS:,} characters"
HEAD_LINES, CHUNK_CHARACTERS = 200, 2**15

# How files in other formats begin, read as Latin-1, and what to do about them.
_OTHER_FORMATS = {
    r"PK\x03\x04(?s:.*)(xl/|\[Content_Types\]|opendocument)|\xd0\xcf\x11\xe0": (
        "a workbook; save its sheet as CSV"
    ),
    r"PK\x03\x04|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|\x1f\x8b|(?s:.{257})ustar[\0 ]": (
        "an archive; unpack it, and give the table inside"
    ),
    r"PAR1\x15|ARROW1\0": "a Parquet or Arrow file; export it as CSV",
    r"SQLite format 3\0": "an SQLite database; export a table as CSV",
    r"""(?m)\s*(\[\s*)?(\{\s*["'][^"'\n]*["']\s*:[^\t\n]*|\{|\["""
    r"""|\[[-\d"[][^\t\n]*,[^\t\n]*\](,|, ?\[.*)? ?)\r?$""": (
        "JSON or JSON Lines; convert it to CSV, with a column for each key"
    ),
    r"(?i)(%.*\n|\s)*@relation\s": "ARFF; keep the lines after @data, below a row of the columns' names",
    r"(?m).*\t.*\n(((c|d|s|continuous|discrete|string)\b\t?)+\r?\n(\t[cmiw]?)+"
    r"|.*\n(?=.*\t)(?=.*(class|meta))(class|meta|ignore|weight|[miw]\b|[\t ])+)\r?$": (
        "in Orange's .tab format; delete its second and third header rows"
    ),
    r"(?m)[-+]?\d+( \d+:[-+.\de]+){2,} *\r?$": "in LIBSVM's format; convert it to CSV",
    r"(?i)\s*<(\?xml|!doctype|html|table)\b": "HTML or XML; save its table as CSV",
}


@contextmanager
def open_source(path: str, encoding: str) -> Iterator[Source]:
    with ExitStack() as stack:
        file: IO[bytes] = stack.enter_context(open(0 if path == "-" else path, "rb", closefd=path != "-"))
        if not file.seekable() or file.tell():
            import shutil
            import tempfile

            pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(pipe, file)
        yield Source("standard input" if path == "-" else os.path.basename(path), file, encoding)


class Source:
    """`head` holds the first lines, on which the layout is settled."""

    def __init__(self, name: str, file: IO[bytes], encoding: str) -> None:
        self.name = name
        self.skipped_line = 0  # the latest of only delimiters that had a row after it
        self._damage: tuple[type[Exception], ...] = ()
        file.seek(0)
        if file.read(2) == b"\x1f\x8b":
            import gzip
            import zlib

            file.seek(0)
            file = cast("IO[bytes]", gzip.GzipFile(fileobj=file, mode="rb"))
            self._damage = EOFError, gzip.BadGzipFile, zlib.error
        try:
            self._text = io.TextIOWrapper(file, encoding)
        except LookupError:
            raise PynbError(f"--encoding {encoding}: no text encoding has that name") from None
        with self._decoding():
            file.seek(0)
            start = file.read(CHUNK_CHARACTERS).removeprefix(b"\xef\xbb\xbf").decode("latin-1")
        for pattern, complaint in _OTHER_FORMATS.items():
            if re.match(pattern, start):
                raise PynbError(f"{name} is {complaint}")
        self.head: list[str] = []
        size = n_filled = 0
        for line in self.lines():
            self.head.append(line)
            size, n_filled = size + len(line) + 1, n_filled + bool(line.strip(' \t,;|"'))
            if n_filled == HEAD_LINES or size > MAX_ROW_CHARACTERS:
                break

    def lines(self) -> Iterator[str]:
        """From the start, without their line ends."""
        return chain.from_iterable(self._chunks())

    def _chunks(self) -> Iterator[list[str]]:
        number = 1
        with self._decoding():
            self._text.seek(0)
            while chunk := self._text.read(CHUNK_CHARACTERS) + self._text.readline(MAX_ROW_CHARACTERS + 1):
                if "\0" in chunk:
                    number += chunk.count("\n", 0, chunk.index("\0"))
                    raise PynbError(
                        f"line {number} holds a NUL character; if the file is UTF-16, pass --encoding"
                    )
                lines = chunk.replace("\ufeff", "").removesuffix("\n").split("\n")
                number += len(lines)
                if len(lines[-1]) > MAX_ROW_CHARACTERS:
                    raise PynbError(f"line {number - 1}: {TOO_LONG}")
                yield lines

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError:
            raise PynbError(
                f"the file is not {self._text.encoding.removesuffix('-sig')} text; "
                "save it as UTF-8 CSV, or pass --encoding (often cp1252 or utf-16)"
            ) from None
        except self._damage:
            raise PynbError(f"{self.name} is a damaged or incomplete gzip file") from None
