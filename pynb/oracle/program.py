"""Ask another program, one line of JSON each way, and survive whatever it does."""

from __future__ import annotations

import json
import os
import re
import signal
import sys
from collections import deque
from contextlib import suppress
from functools import partial
from subprocess import PIPE, Popen, TimeoutExpired
from threading import Thread
from typing import Any

from ..errors import PynbError
from .cases.case import Case
from .judge import FITTED_KEYS, RESULT_KEYS, Answer
from .ports import plain
from .report import excerpt

LONGEST_LINE = 1_000_000  # bytes; a right answer takes a few thousand
GRACE = 0.5  # seconds to exit before being killed
# As C, Go, Rust and R print them. They are a wrong answer, not a broken protocol.
ODD_NUMBERS = r'(?i)("(?:[^"\\]|\\.)*"?)|[-+]?\bnan?\b(?:\(\w*\))?|\+?\b(inf)\b'


class Broken(PynbError):
    """The program has left the protocol, and can be asked no more."""


class Program:
    """A running port. Its pipes are left to threads, so that no full or silent pipe can block a check."""

    process: Any

    def __init__(self, command: list[str], timeout: float) -> None:
        if not 0 < timeout <= 86_400:
            raise PynbError(f"--timeout must be above 0 and at most a day, not {timeout:g} seconds")
        try:
            # In a session of its own, it can be killed with its children, and has no terminal to write to.
            self.process = Popen(
                command, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True
            )
        except OSError as error:
            raise PynbError(f"cannot start {command[0]!r}: {error.strerror}") from None
        self.timeout, self.stderr = timeout, deque[bytes](maxlen=50)
        logged = iter(partial(self.process.stderr.readline, 1000), b"")
        self.listener = self.talker = Thread(target=self.stderr.extend, args=[logged], daemon=True)
        self.listener.start()

    def ask(self, case: Case) -> Answer:
        def broken(what: str) -> Broken:
            self.close()
            said = excerpt(b"".join(self.stderr.copy()).decode(errors="replace").strip())
            what += said and f"; its stderr: {said}"
            aim = f"; the case is built to expose {case.catches}" * bool(
                case.controls and case.catches
            )
            return Broken(f"at case {case.name!r} the program {what}{aim}")

        if self.process.returncode is not None:
            raise broken("had already stopped")
        request = json.dumps(case.request, ensure_ascii=False).encode(errors="backslashreplace")
        if (line := self._exchange(request + b"\n")) is None:
            raise broken(f"gave no answer in {self.timeout:g} s: does it flush each line?")
        if not line:
            self.close(self.timeout)  # it is on its way out, and its own exit status is wanted
            raise broken(f"stopped without answering (exit status {self.process.returncode})")
        if len(line) >= LONGEST_LINE:
            raise broken(f"flooded its output with a line of over {LONGEST_LINE:,} bytes")
        if not (answer := parse(line)):
            text = excerpt(line.decode(errors="replace").strip())
            raise broken(f"printed '{text}', not a JSON object with proba, joint_log or predict")
        return answer

    def finish(self) -> None:
        """End the input. An answer that is left over shows that the others were out of step."""
        if self.process.returncode is None and parse(self._exchange(b"") or b""):
            raise Broken("the program printed more than one line for a request")

    def close(self, patience: float = GRACE) -> None:
        """End the input, and then the program and its children."""
        if self.process.returncode is not None:
            return
        try:
            with suppress(OSError, TimeoutExpired):
                if not self.talker.is_alive():  # else it may hold the pipe
                    self.process.stdin.close()
                self.process.wait(patience)
        finally:  # even if we are interrupted while waiting
            with suppress(ProcessLookupError, PermissionError):  # nothing is left to kill
                if sys.platform == "win32":
                    self.process.kill()
                else:
                    os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.listener.join(patience)
        self.talker.join(patience)
        if not (self.listener.is_alive() or self.talker.is_alive()):
            with suppress(OSError):
                self.process.__exit__(None, None, None)  # closes the pipes

    def _exchange(self, request: bytes) -> bytes | None:
        """The line that answers a request, or None if it is late. An empty request ends the input."""

        def talk() -> None:
            with suppress(OSError):  # a program that has stopped reading may still have a last word
                self.process.stdin.write(request)
                (self.process.stdin.flush if request else self.process.stdin.close)()
            lines.append(self.process.stdout.readline(LONGEST_LINE))

        lines: list[bytes] = []
        self.talker = Thread(target=talk, daemon=True)
        self.talker.start()
        self.talker.join(self.timeout)
        return lines[0] if lines else None


def parse(line: bytes) -> Answer:
    """The parts of a reply that the protocol knows; none, if it is not a JSON object."""
    text = line.decode("utf-8-sig", errors="replace")
    try:
        reply = json.loads(
            re.sub(ODD_NUMBERS, lambda m: m[1] or ("Infinity" if m[2] else "NaN"), text)
        )
    except (ValueError, RecursionError):
        return {}
    if not isinstance(reply, dict):
        return {}
    if reply.get("unsupported"):
        return {"unsupported": True}
    # Typed languages write null, or an empty string, for a field that is not set.
    answer = {key: plain(reply[key]) for key in RESULT_KEYS if reply.get(key) is not None}
    if reply.get("error") or (not answer and reply.get("error") == ""):
        answer["error"] = plain(reply["error"])
    return answer and answer | {key: plain(reply[key], 7) for key in FITTED_KEYS if key in reply}
