"""What a check found, as text and as JSON."""

from __future__ import annotations

import json
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby
from math import isfinite
from pprint import pformat
from textwrap import fill, shorten
from typing import Any, NamedTuple

from .cases.case import Case
from .judge import FITTED_KEYS, Answer, fitted

WIDTH, MOST_LINES = 100, 8  # of one value in an example


class Fault(NamedTuple):
    case: Case
    got: Answer
    cause: str  # only the symptom, unless it is established
    established: bool
    known: list[str]  # one list for all the faults that are told together
    shrunk: bool


class Report(NamedTuple):
    title: str
    passed: int
    compared: int  # cases that had both an exact answer and one from the port
    unsupported: list[str]
    conventions: list[str]
    faults: list[Fault]
    broken: str  # why the run ended early

    @property
    def ok(self) -> bool:
        return self.compared > 0 and not self.faults and not self.broken

    def __str__(self) -> str:
        lines = self._lines()
        return "\n".join(
            line if line[:1] in " " else fill(line, WIDTH, subsequent_indent="  ") for line in lines
        )

    def to_json(self) -> str:
        faults = [
            {"case": case.name, "cause": cause, "established": established, "known": known}
            | {"input": case.request, "expected": case.expected, "got": got}
            for case, got, cause, established, known, _ in self.faults
        ]
        counts = {"passed": self.passed, "unsupported": self.unsupported, "broken": self.broken or None}
        return strict_json({"ok": self.ok, "conventions": self.conventions, "faults": faults, **counts})

    def _lines(self) -> Iterator[str]:
        skipped, answered = len(self.unsupported), self.passed + len(self.faults)
        verdict = "BROKEN OFF" if self.broken else "ok" if self.ok else "FAILED"
        if self.ok and skipped > answered:
            verdict = "MOSTLY UNSUPPORTED, but otherwise ok"
        counts = f"{self.passed} passed, {len(self.faults)} failed, {skipped} unsupported"
        yield f"{verdict}: {self.title}: {counts}"
        if not self.compared and not self.broken:
            yield "Nothing was checked: every case with an exact answer was unsupported."
        elif self.unsupported:
            yield f"Unsupported: {listed(self.unsupported)}"
        if self.conventions:
            advice = "" if self.ok else " (if intended, name in --allow or allow=)"
            yield f"Conventions followed: {', '.join(self.conventions)}{advice}"
        for _, group in groupby(self.faults, key=lambda fault: id(fault.known)):
            case, got, cause, established, known, shrunk = (alike := list(group))[0]
            yield from ("", f"Cases: {listed([fault.case.name for fault in alike])}")
            yield from [f"Cause: {cause}"] if established else [f"Symptom: {cause}", "Cause: not established"]
            yield from (f"Known: {fact}" for fact in known)
            if shrunk:
                yield f"    # {case.name}, shrunk"
                expected = case.expected or "any valid distribution, or an error"
                got = {key: value for key, value in got.items() if key not in FITTED_KEYS}
                for key, value in (case.request | {"expected": expected, "got": got}).items():
                    yield from assignment(key, value)


def listed(names: list[str]) -> str:
    return shorten("; ".join(names), 6 * WIDTH, placeholder=f" ... ({len(names)} in all)")


def assignment(name: str, value: object) -> list[str]:
    """Python that can be pasted into a test, unless it is too long to read."""
    first, *rest = pformat(value, width=WIDTH - len(name) - 7, compact=True, sort_dicts=False).split("\n")
    lines = [f"    {name} = {first}", *(" " * (len(name) + 7) + line for line in rest)]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES - 1 :] = [f"    # ... {len(lines) - MOST_LINES + 1} more lines, which --json has"]
    return [excerpt(line, WIDTH + 10) for line in lines]


def excerpt(text: str, limit: int = 400) -> str:
    """Both ends of a port's text, with control codes escaped so that it cannot drive the terminal."""
    if len(text) > limit:
        text = f"{text[: limit // 2]} ... {text[-limit // 2 :]}"
    return "".join(char if " " <= char <= "~" else ascii(char)[1:-1] for char in text)


def strict_json(value: Any) -> str:
    """JSON that any parser reads: fractions are rounded, and NaN and the infinities become strings."""

    def plain(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: plain(inner) for key, inner in item.items()}
        if isinstance(item, (list, tuple)):
            return [plain(inner) for inner in item]
        if isinstance(item, (float, Fraction)):
            return float(item) if isfinite(item) else json.dumps(item)
        return item

    return json.dumps(plain(value))


def worked_example(case: Case) -> dict[str, Any]:
    """A case with every step of its answer, so that a port's author can find the first that differs."""
    question = {"name": case.name, "suite": case.suite, "catches": case.catches, **case.request}
    if case.expected is None:
        return {**question, "defined": False}
    steps = {**fitted(case), "joint_log": list(map(case.exact.joint_log, case.query))} if case.X else {}
    return {**question, "defined": True, **steps, **case.expected}
