"""Ask another program, one line each way, and survive whatever it does."""

from __future__ import annotations

import os
import signal
import sys
from collections import deque
from contextlib import suppress
from subprocess import PIPE, Popen, TimeoutExpired
from threading import Thread
from typing import IO, cast

from ..errors import PynbError
from .cases.case import Case
from .judge import Answer
from .printing import excerpt
from .protocol import parse, request_line
from .transcript import Broken

LONGEST_LINE = 1_000_000  # bytes; a right answer takes a few thousand
LONGEST_TIMEOUT = 24 * 60 * 60  # seconds
GRACE = 0.5  # seconds to exit before being killed
LOG_LINES, LOG_WIDTH = 50, 1000  # So much of the end of its standard error is kept.


class Program:
    """A running port. Its pipes are left to threads, so that no full or silent pipe can block."""

    def __init__(self, command: list[str], timeout: float) -> None:
        if not 0 < timeout <= LONGEST_TIMEOUT:
            raise PynbError(f"--timeout must be above 0 and at most a day, not {timeout:g} seconds")
        self.timeout = timeout
        try:
            # In its own session, it can be killed with its children, and has no terminal.
            self.process = Popen(
                command, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True
            )
        except OSError as error:
            raise PynbError(f"cannot start {command[0]!r}: {error.strerror}") from None
        self.stdin = cast(IO[bytes], self.process.stdin)
        self.stdout = cast(IO[bytes], self.process.stdout)
        self.stderr = cast(IO[bytes], self.process.stderr)
        self.log: deque[bytes] = deque(maxlen=LOG_LINES)
        self.listener = Thread(target=self._listen, daemon=True)
        self.listener.start()
        self.talker = Thread()  # Each request gets a new one.

    def ask(self, case: Case) -> Answer:
        """The program's answer. If it gives none, stop it and raise `Broken` with the reason."""
        if self.process.returncode is not None:
            raise self._broken(case, "had already stopped")
        line = self._exchange(request_line(case))
        if line is None:
            problem = f"gave no answer in {self.timeout:g} s: does it flush each line?"
        elif not line:
            self.close(self.timeout)  # It is on its way out, and its own exit status is wanted.
            problem = f"stopped without answering (exit status {self.process.returncode})"
        elif len(line) >= LONGEST_LINE:
            problem = f"flooded its output with a line of over {LONGEST_LINE:,} bytes"
        elif answer := parse(line):
            return answer
        else:
            problem = f"printed '{shown(line)}', not a JSON object with proba, joint_log or predict"
        raise self._broken(case, problem)

    def finish(self) -> None:
        """End the input. An answer that is left over shows that the others were out of step."""
        if self.process.returncode is None and parse(self._exchange(None) or b""):
            raise Broken("the program printed more than one line for a request")

    def close(self, patience: float = GRACE) -> None:
        """End the input, and then the program and its children."""
        if self.process.returncode is not None:
            return
        try:
            with suppress(OSError, TimeoutExpired):
                if not self.talker.is_alive():  # Otherwise it may hold the pipe.
                    self.stdin.close()
                self.process.wait(patience)
        finally:  # even if we are interrupted while waiting
            self._kill()
        self.process.wait()
        for thread in (self.listener, self.talker):
            if thread.is_alive():
                thread.join(patience)
        if not self.listener.is_alive() and not self.talker.is_alive():
            for pipe in (self.stdin, self.stdout, self.stderr):
                with suppress(OSError):
                    pipe.close()

    def _kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):  # Nothing is left to kill.
            if sys.platform == "win32":
                self.process.kill()
            else:
                os.killpg(self.process.pid, signal.SIGKILL)

    def _broken(self, case: Case, problem: str) -> Broken:
        """Stop the program, and make an error that says all that is known."""
        self.close()
        message = f'at the test case named "{case.name}", the program {problem}'
        if log := shown(b"".join(self.log.copy())):
            message += f"; its stderr: {log}"
        if case.controls and case.catches:
            message += f"; the case is built to expose {case.catches}"
        if case.fix:
            message += f", and ports usually {case.fix}"
        return Broken(message)

    def _listen(self) -> None:
        while line := self.stderr.readline(LOG_WIDTH):
            self.log.append(line)

    def _exchange(self, request: bytes | None) -> bytes | None:
        """Send a request, or with None end the input. Return the next line, or None if late."""
        lines: list[bytes] = []

        def talk() -> None:
            with suppress(OSError):  # A program that has stopped reading may have a last word.
                if request is None:
                    self.stdin.close()
                else:
                    self.stdin.write(request)
                    self.stdin.flush()
            lines.append(self.stdout.readline(LONGEST_LINE))

        self.talker = Thread(target=talk, daemon=True)
        self.talker.start()
        self.talker.join(self.timeout)
        return lines[0] if lines else None


def shown(output: bytes) -> str:
    return excerpt(output.decode(errors="replace").strip())
