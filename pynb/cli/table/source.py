"""A file or a pipe as lines of text that can be read again."""

from __future__ import annotations

import codecs
import gzip
import io
import os
import re
import shutil
import stat
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import BinaryIO, cast

from ...errors import PynbError
from .formats import other_format

MAX_ROW_CHARACTERS = 2_000_000
MAX_EMPTY_LINES = 1_100_000  # In long runs. A spreadsheet may save all its 1,048,576 rows.
TOO_LONG = f"the row is longer than the limit of {MAX_ROW_CHARACTERS:,} characters"
HEAD_LINES = 200  # Enough to show the layout below the longest titles.
CHUNK_CHARACTERS = 2**15
GZIP_START = b"\x1f\x8b"
_CONTENT = re.compile(r'[^\s,;|"]')


def has_content(text: str) -> bool:
    """Whether there is more than spaces, delimiters and quotes.

    >>> has_content('"";"";""'), has_content(";;0")
    (False, True)
    """
    return _CONTENT.search(text) is not None


@contextmanager
def open_source(path: str, encoding: str) -> Iterator[Source]:
    """Open a file, or standard input for "-". It may be gzipped."""
    name = "standard input" if path == "-" else os.path.basename(path)
    with ExitStack() as stack:
        file: BinaryIO
        if path == "-":
            file = stack.enter_context(open(0, "rb", closefd=False))
        else:
            file = stack.enter_context(open(path, "rb"))
        if not _can_be_read_again(file):
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(file, copy)
            file = copy
        if _first_bytes(file, len(GZIP_START)) == GZIP_START:
            file = cast(BinaryIO, gzip.GzipFile("", "rb", fileobj=file))
        try:
            yield Source(name, file, encoding)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise PynbError(f"{name} is a damaged or incomplete gzip file") from None
        except UnicodeError:
            advice = "save it as UTF-8 CSV, or pass --encoding (often cp1252 or utf-16)"
            raise PynbError(f"{name} is not {encoding} text; {advice}") from None


def _can_be_read_again(file: BinaryIO) -> bool:
    """`seekable` will not do, as Windows calls a pipe seekable."""
    return stat.S_ISREG(os.fstat(file.fileno()).st_mode) and file.tell() == 0


def _first_bytes(file: BinaryIO, count: int) -> bytes:
    file.seek(0)
    start = file.read(count)
    file.seek(0)
    return start


class Source:
    """Lines of text. `head` holds the first ones, on which the layout is settled."""

    def __init__(self, name: str, file: BinaryIO, encoding: str) -> None:
        self.name = name
        try:
            self._text = io.TextIOWrapper(file, encoding)
        except LookupError:
            raise PynbError(f"--encoding {encoding}: no text encoding has that name") from None
        start = _first_bytes(file, CHUNK_CHARACTERS).removeprefix(codecs.BOM_UTF8)
        if found := other_format(start):
            raise PynbError(f"{name} is {found.name}; {found.advice}")
        self.head = self._head()

    def lines(self) -> Iterator[str]:
        """From the start, without their line ends. A new call ends the one before."""
        return chain.from_iterable(self._chunks())

    def last_line(self) -> int:
        """The number of the last line that has content."""
        numbers = (number for number, line in enumerate(self.lines(), 1) if has_content(line))
        return max(numbers, default=0)

    def _head(self) -> list[str]:
        head = []
        n_characters = 0
        n_with_content = 0
        for line in self.lines():
            head.append(line)
            n_characters += len(line) + 1
            n_with_content += has_content(line)
            if n_with_content == HEAD_LINES or n_characters > MAX_ROW_CHARACTERS:
                break
        return head

    def _chunks(self) -> Iterator[list[str]]:
        """Many lines at a time, so that checking the limits costs little."""
        self._text.seek(0)
        n_lines = 0
        n_empty = 0
        while chunk := self._text.read(CHUNK_CHARACTERS):
            chunk += self._text.readline(MAX_ROW_CHARACTERS + 1)
            if "\0" in chunk:
                line = n_lines + 1 + chunk.count("\n", 0, chunk.index("\0"))
                raise PynbError(f"line {line} holds a NUL; if the file is UTF-16, pass --encoding")
            # Files that were joined have a byte-order mark at each seam.
            lines = chunk.replace("\ufeff", "").removesuffix("\n").split("\n")
            n_lines += len(lines)
            if not has_content(chunk):
                n_empty += len(lines)
            if len(lines[-1]) > MAX_ROW_CHARACTERS:
                raise PynbError(f"line {n_lines}: {TOO_LONG}")
            if n_empty > MAX_EMPTY_LINES:
                limit = f"the limit of {MAX_EMPTY_LINES:,} empty lines"
                raise PynbError(f"line {n_lines} is past {limit}")
            yield lines
