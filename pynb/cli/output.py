"""Writing to files and to the terminal. No input is overwritten, and no half result is left."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO

from ..errors import PynbError
from ..store.files import is_stream, open_descriptor, replacing
from ..terminal import printable

Fact = tuple[str, str]  # a line of a summary: its subject, and what is said of it

STANDARD_INPUT = 0
STANDARD_OUTPUT = 1
SECONDS_BEFORE_PROGRESS = 1.0  # A quicker job needs no counter.


@contextmanager
def writing(path: str, *inputs: str | None) -> Iterator[IO[str]]:
    """A file whose text reaches `path` only if the block succeeds. "-" is standard output."""
    if path == "-":
        with _held_back(sys.stdout) as file:
            yield file
        return
    for source in inputs:
        if source and _is_same_file(path, source):
            raise PynbError(
                f"{path} is an input of this command; choose another name for the output"
            )
    with replacing(path) as destination:
        if is_stream(path):
            with _held_back(destination) as file:
                yield file
        else:
            yield destination


def _is_same_file(output: str, source: str) -> bool:
    if not os.path.isfile(output):
        return False
    source_status = os.stat(STANDARD_INPUT if source == "-" else source)
    return os.path.samestat(os.stat(output), source_status)


@contextmanager
def _held_back(stream: IO[str]) -> Iterator[IO[str]]:
    """What a stream has been sent cannot be taken back, so the text waits in a temporary file."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as waiting:
        yield waiting
        waiting.seek(0)
        shutil.copyfileobj(waiting, stream)


def is_standard_output(path: str) -> bool:
    """Whether the path is "-", or another name for standard output, such as /dev/stdout."""
    if path == "-":
        return True
    return path != os.devnull and open_descriptor(path) == STANDARD_OUTPUT


@contextmanager
def progress(unit: str) -> Iterator[Callable[[int], None]]:
    """A counter that appears on a terminal once the work has taken a while, and is then wiped."""
    start = time.monotonic()
    done = 0
    on_screen = ""

    def advance(count: int) -> None:
        nonlocal done, on_screen
        done += count
        if time.monotonic() - start >= SECONDS_BEFORE_PROGRESS and sys.stderr.isatty():
            on_screen = f"{done:,} {unit}"
            print(f"\r{on_screen}", end="", file=sys.stderr, flush=True)

    try:
        yield advance
    finally:
        if on_screen:
            print(f"\r{' ' * len(on_screen)}\r", end="", file=sys.stderr, flush=True)


def facts(entries: Iterable[Fact]) -> str:
    """A summary in two columns. Control codes are spelled out, so a terminal cannot obey them."""
    return "\n".join(f"{subject:<8}  {printable(fact)}" for subject, fact in entries)


def plural(count: int, noun: str) -> str:
    """A count with its noun.

    >>> plural(1, "row"), plural(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shorten(text: str, length: int = 60) -> str:
    """The text, cut at its end if it is too long for a summary.

    >>> shorten("groceries", 9), shorten("groceries", 6)
    ('groceries', 'groce…')
    """
    return text if len(text) <= length else text[: length - 1] + "…"


def some_of(names: Sequence[str], most: int = 30) -> str:
    """The first names, and how many are left out.

    >>> some_of(["red", "green", "blue"], most=2)
    'red, green and 1 more'
    """
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(shorten, names[:most])) + rest
