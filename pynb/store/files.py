"""Writing a file so that a failure, or a kill, leaves the old one whole."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    """Yield a UTF-8 file beside `path`, and move it there only when all of it is on disk."""
    if os.path.exists(path) and not os.path.isfile(path):  # A pipe or a device must not be replaced.
        with open(path, "w", encoding="utf-8", newline="") as stream:
            yield stream
        return
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".pynb-{os.urandom(8).hex()}.tmp")
    old_mode = os.stat(target).st_mode & 0o777 if os.path.exists(target) else None
    try:
        # A private file's successor is private from its first byte.
        handle = os.open(
            draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), old_mode or 0o666
        )
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    try:
        with open(handle, "w", encoding="utf-8", newline="") as file:
            yield file
            file.flush()
            os.fsync(handle)
        if old_mode is not None:
            os.chmod(draft, old_mode)
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)
