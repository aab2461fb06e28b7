"""Writing to files and the terminal without losing data, leaving half a result, or obeying a user's text."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import IO

from ..errors import PynbError
from ..explanation import printable
from ..store.files import is_stream, open_descriptor, replacing

SECONDS_BEFORE_PROGRESS = 1.0


@contextmanager
def writing(path: str, *inputs: str | None) -> Iterator[IO[str]]:
    """A file whose text reaches `path`, or standard output for "-", only if the block succeeds."""
    for source in filter(None, inputs if path != "-" and os.path.isfile(path) else ()):
        if os.path.samestat(os.stat(path), os.stat(0 if source == "-" else source)):
            raise PynbError(
                f"{path} is an input of this command; choose another name for the output"
            )
    with nullcontext(sys.stdout) if path == "-" else replacing(path) as file:
        if path != "-" and not is_stream(path):
            yield file
            return
        with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as spool:
            yield spool
            spool.seek(0)
            shutil.copyfileobj(spool, file)


def is_standard_output(path: str) -> bool:
    return path == "-" or (path != os.devnull and open_descriptor(path) == 1)


@contextmanager
def progress(unit: str) -> Iterator[Callable[[int], None]]:
    """A counter that appears on a terminal once the work has taken a while, and is then wiped."""
    start, done, shown = time.monotonic(), 0, ""

    def advance(count: int) -> None:
        nonlocal done, shown
        done += count
        if time.monotonic() - start >= SECONDS_BEFORE_PROGRESS and sys.stderr.isatty():
            shown = f"{done:,} {unit}"
            print(f"\r{shown}", end="", file=sys.stderr, flush=True)

    try:
        yield advance
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)


def facts(entries: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"{name:<8}  {printable(fact)}" for name, fact in entries)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shorten(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def some_of(names: Sequence[str], most: int = 30) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(shorten, names[:most])) + rest
