"""What a check found, as text and as JSON."""

from __future__ import annotations

import json
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import groupby
from math import isfinite
from pprint import pformat
from textwrap import fill, shorten
from typing import Any, NamedTuple

from .cases.case import Case
from .judge import FITTED_KEYS, Answer, fitted
from .sketch import conventions_in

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
    unsupported: list[str]
    unchecked: list[str]  # a sentence for each suite in which nothing was compared
    conventions: list[str]
    faults: list[Fault]
    broken: str  # why the run ended early

    @property
    def ok(self) -> bool:
        return self.passed > 0 and not (self.faults or self.unchecked or self.broken)

    def __str__(self) -> str:
        wrapped = partial(fill, width=WIDTH, subsequent_indent="  ")
        return "\n".join(line if line.startswith(" ") else wrapped(line) for line in self._lines())

    def to_json(self) -> str:
        """The fields above and `ok`. A fault has its whole `input`, however long."""
        faults = [
            {"case": case.name, "cause": cause, "established": established, "known": known}
            | {"input": case.request, "expected": case.expected, "got": got}
            for case, got, cause, established, known, _ in self.faults
        ]
        return strict_json(
            {"ok": self.ok, **self._asdict(), "faults": faults, "broken": self.broken or None}
        )

    def _lines(self) -> Iterator[str]:
        skipped, answered = len(self.unsupported), self.passed + len(self.faults)
        verdict = "BROKEN OFF" if self.broken else "ok" if self.ok else "FAILED"
        if self.ok and skipped > answered:
            verdict = "MOSTLY UNSUPPORTED, but otherwise ok"
        counts = f"{self.passed} passed, {len(self.faults)} failed, {skipped} unsupported"
        yield f"{verdict}: {self.title}: {counts}"
        yield from self.unchecked
        if self.unsupported:
            yield f"Unsupported: {listed(self.unsupported)}"
        if self.conventions:
            advice = "" if self.ok else " (if intended, name in --allow or allow=)"
            yield f"Conventions followed: {', '.join(self.conventions)}{advice}"
        for _, group in groupby(self.faults, key=lambda fault: id(fault.known)):
            case, got, cause, established, known, shrunk = (alike := list(group))[0]
            yield from ("", f"Cases: {listed([fault.case.name for fault in alike])}")
            yield from (
                [f"Cause: {cause}"]
                if established
                else [f"Symptom: {cause}", "Cause: not established"]
            )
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
    first, *rest = pformat(
        value, width=WIDTH - len(name) - 7, compact=True, sort_dicts=False
    ).split("\n")
    lines = [f"    {name} = {first}", *(" " * (len(name) + 7) + line for line in rest)]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES - 1 :] = [
            f"    # ... {len(lines) - MOST_LINES + 1} more lines, which --json has"
        ]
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


def worked_example(case: Case, conventions: list[str]) -> str:
    """A case as JSON, with every step of its answer, so that a porter can find the first that differs.

    `joint_log` and `proba` are by query row and then class, and log 0 is the string "-Infinity". On a tie,
    `predict` has the first label. Where the textbook has no answer, `defined` is false and they are absent.
    """
    case = case.under(conventions_in(conventions))
    question = {"name": case.name, "suite": case.suite, "catches": case.catches, **case.request}
    is_worked = case.X and case.replies
    steps = (
        {**fitted(case), "joint_log": list(map(case.exact.joint_log, case.query))}
        if is_worked
        else {}
    )
    return strict_json(
        {**question, "defined": bool(case.replies), **steps, **(case.expected or {})}
    )
