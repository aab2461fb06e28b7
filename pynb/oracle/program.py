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
from queue import Empty, SimpleQueue
from subprocess import PIPE, Popen, TimeoutExpired
from threading import Thread
from typing import IO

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
    """A running port. Each of its pipes has a thread, so that no full or silent pipe can block a check."""

    def __init__(self, command: list[str], timeout: float) -> None:
        try:
            # In a session of its own, it can be killed with its children, and has no terminal to write to.
            self.process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True)
        except OSError as error:
            raise PynbError(f"cannot start {command[0]!r}: {error.strerror}") from None
        self.timeout = timeout
        self.requests: SimpleQueue[bytes] = SimpleQueue()
        self.wanted: SimpleQueue[bool] = SimpleQueue()  # a line is read only when wanted, so no flood is kept
        self.lines: SimpleQueue[bytes] = SimpleQueue()
        self.stderr: deque[bytes] = deque(maxlen=50)
        Thread(target=self._send, args=[self.process.stdin], daemon=True).start()
        Thread(target=self._receive, args=[self.process.stdout], daemon=True).start()
        self.listener = Thread(target=self._listen, args=[self.process.stderr], daemon=True)
        self.listener.start()

    def ask(self, case: Case) -> Answer:
        def broken(what: str) -> Broken:
            self.close()
            said = excerpt(b"".join(self.stderr).decode(errors="replace").strip())
            what += said and f"; its stderr: {said}"
            aim = f"; the case is built to expose {case.catches}" * bool(case.controls)
            return Broken(f"at case {case.name!r} the program {what}{aim}")

        if self.process.returncode is not None:
            raise broken("had already stopped")
        self.requests.put(
            json.dumps(case.request, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"
        )
        self.wanted.put(True)
        try:
            line = self.lines.get(timeout=self.timeout)
        except Empty:
            raise broken(f"gave no answer in {self.timeout:g} s: does it flush each line?") from None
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
        self.requests.put(b"")
        self.wanted.put(True)
        with suppress(Empty):
            if self.process.returncode is None and parse(self.lines.get(timeout=self.timeout)):
                raise Broken("the program printed more than one line for a request")

    def close(self, patience: float = GRACE) -> None:
        if self.process.returncode is not None:
            return
        self.requests.put(b"")
        self.wanted.put(False)
        try:
            with suppress(TimeoutExpired):
                self.process.wait(patience)
        finally:  # even if we are interrupted while waiting
            with suppress(ProcessLookupError, PermissionError):  # nothing is left to kill
                if sys.platform == "win32":
                    self.process.kill()
                else:
                    os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.listener.join(patience)

    def _send(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:  # a program that has stopped reading is reported by ask
            for request in iter(self.requests.get, b""):
                pipe.write(request)
                pipe.flush()

    def _receive(self, pipe: IO[bytes]) -> None:
        with pipe:
            while self.wanted.get():
                self.lines.put(pipe.readline(LONGEST_LINE))
            pipe.read(LONGEST_LINE)  # so that it may say goodbye

    def _listen(self, pipe: IO[bytes]) -> None:
        with pipe:
            for line in iter(partial(pipe.readline, 1000), b""):
                self.stderr.append(line)


def parse(line: bytes) -> Answer:
    """The parts of a reply that the protocol knows; none, if it is not a JSON object."""
    text = line.decode("utf-8-sig", errors="replace")
    try:
        reply = json.loads(re.sub(ODD_NUMBERS, lambda m: m[1] or ("Infinity" if m[2] else "NaN"), text))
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
