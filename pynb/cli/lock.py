"""One update of a model file at a time.

Two updates at once would both load the old model, and the later one's file would lack the other's
rows. So each holds a lock from before it loads until after it has saved.

The lock is on an empty file beside the model, as saving replaces the model's own file. The system
releases it even if the process is killed, so a lock file that is left behind does no harm.
"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..terminal import printable

SECONDS_BETWEEN_TRIES = 0.05

if sys.platform == "win32":
    import msvcrt

    def _try_to_lock(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except OSError:  # With these arguments, it fails only if the byte is locked already.
            return False
        return True

    def _release(descriptor: int, lock_path: str) -> None:
        """Windows deletes no open file. If another process has just opened it, that one will."""
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)
        os.close(descriptor)
        with suppress(OSError):
            os.remove(lock_path)

else:
    import fcntl

    def _try_to_lock(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _release(descriptor: int, lock_path: str) -> None:
        """The file goes while it is still locked, so that it cannot be another process's lock."""
        with suppress(OSError):
            os.remove(lock_path)
        os.close(descriptor)


@contextmanager
def locked(path: str) -> Iterator[None]:
    """Wait until no other process is updating the file, and keep others out during the block."""
    folder, name = os.path.split(os.path.realpath(path))
    lock_path = os.path.join(folder, f".{name}.pynb-lock")
    try:
        descriptor = _try_to_take(lock_path)
        if descriptor is None:
            print(f"waiting for another update of {printable(path)}", file=sys.stderr, flush=True)
        while descriptor is None:
            time.sleep(SECONDS_BETWEEN_TRIES)
            descriptor = _try_to_take(lock_path)
    except OSError as error:  # Name the file that the user knows.
        raise OSError(error.errno, error.strerror, path) from None
    try:
        yield
    finally:
        _release(descriptor, lock_path)


def _try_to_take(lock_path: str) -> int | None:
    """The open and locked file, or None if another process has the lock."""
    descriptor = os.open(lock_path, os.O_RDWR | os.O_CREAT, 0o666)
    if _try_to_lock(descriptor) and _is_still_there(descriptor, lock_path):
        return descriptor
    os.close(descriptor)
    return None


def _is_still_there(descriptor: int, lock_path: str) -> bool:
    """The last holder may have deleted the file after we opened it. That lock keeps nobody out."""
    try:
        return os.path.samestat(os.fstat(descriptor), os.stat(lock_path))
    except FileNotFoundError:
        return False
