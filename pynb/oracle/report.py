"""What a check found, as text and as JSON."""

from __future__ import annotations

from pprint import pformat
from textwrap import wrap
from typing import NamedTuple

from .cases.case import Json
from .findings import Finding
from .fitted_values import FITTED_KEYS
from .judge import Fault
from .printing import excerpt, strict_json

WIDTH = 100
MOST_NAMES = 8  # of cases, in one list
MOST_LINES = 8  # of one value in an example
INDENT = "    "


class Report(NamedTuple):
    """The result of one check. `str` gives what is printed."""

    title: str
    passed: int
    unsupported: list[str]  # the names of the cases that the port skipped
    unchecked: list[str]  # why too little was checked to call it a pass
    conventions: list[str]
    findings: list[Finding]
    broken: str  # why the run ended early

    @property
    def faults(self) -> list[Fault]:
        return [fault for finding in self.findings for fault in finding.faults]

    @property
    def ok(self) -> bool:
        return self.passed > 0 and not (self.findings or self.unchecked or self.broken)

    def __str__(self) -> str:
        lines = wrapped(self._summary())
        told: set[str] = set()  # Advice is given once.
        for finding in self.findings:
            advice = [each for each in finding.advice if each not in told]
            told.update(advice)
            lines += ["", *wrapped(sentences(finding, advice))]
            if finding.is_shrunk:
                lines += example(finding.faults[0])
        return "\n".join(lines)

    def _summary(self) -> list[str]:
        verdict = "ok" if self.ok else "FAILED"
        if self.broken:
            verdict = "BROKEN OFF"
        counts = (
            f"{self.passed} passed, {len(self.faults)} failed, {len(self.unsupported)} unsupported"
        )
        lines = [f"{verdict}: {self.title}: {counts}", *self.unchecked]
        if self.unsupported:
            lines.append(f"Test cases that the port skipped: {quoted(self.unsupported)}")
        if self.conventions:
            advice = "" if self.ok else " (if you mean to, name them in --allow or allow=)"
            lines.append(f"Conventions followed: {', '.join(self.conventions)}{advice}")
        return lines

    def to_json(self) -> str:
        """The same, with one entry in "faults" for each failed case, and its whole input."""
        return strict_json(
            {
                "ok": self.ok,
                "title": self.title,
                "passed": self.passed,
                "unsupported": self.unsupported,
                "unchecked": self.unchecked,
                "conventions": self.conventions,
                "faults": [as_json(fault, each) for each in self.findings for fault in each.faults],
                "broken": self.broken or None,
            }
        )


def as_json(fault: Fault, finding: Finding) -> Json:
    return {
        "case": fault.case.name,
        "cause": finding.cause or finding.symptom,
        "established": bool(finding.cause),
        "known": finding.facts,
        "hints": finding.hints,
        "next": finding.advice,
        "input": fault.case.request,
        "expected": fault.case.expected,
        "got": fault.got,
    }


def sentences(finding: Finding, advice: list[str]) -> list[str]:
    """The names of the cases come last and in quotes, so that nobody takes one for the cause."""
    return [
        f"Symptom: {finding.symptom}",
        f"Cause: {finding.cause or 'not established'}",
        *(f"Known: {fact}" for fact in finding.facts),
        *(f"Hint: {hint}" for hint in finding.hints),
        *(f"Next: {step}" for step in advice),
        f"Seen in the test cases named {quoted([fault.case.name for fault in finding.faults])}",
    ]


def wrapped(paragraphs: list[str]) -> list[str]:
    """A convention's name is never split at a hyphen, so that it can be copied."""
    return [
        line
        for paragraph in paragraphs
        for line in wrap(paragraph, WIDTH, subsequent_indent="  ", break_on_hyphens=False)
    ]


def quoted(names: list[str]) -> str:
    text = ", ".join(f'"{name}"' for name in names[:MOST_NAMES])
    return f"{text}, ... ({len(names)} in all)" if len(names) > MOST_NAMES else text


def example(fault: Fault) -> list[str]:
    """Python that can be pasted into a test, unless it is too long to read."""
    expected = fault.case.expected or "any valid distribution, or an error"
    got = {key: value for key, value in fault.got.items() if key not in FITTED_KEYS}
    lines = [f"{INDENT}# The first of them, shrunk"]
    for name, value in {**fault.case.request, "expected": expected, "got": got}.items():
        lines += assignment(name, value)
    return lines


def assignment(name: str, value: object) -> list[str]:
    """The lines of `name = value`, cut short if there are too many."""
    start = f"{INDENT}{name} = "
    text = pformat(value, width=WIDTH - len(start), compact=True, sort_dicts=False)
    first, *rest = text.split("\n")
    lines = [start + first, *(" " * len(start) + line for line in rest)]
    if len(lines) > MOST_LINES:
        kept = lines[: MOST_LINES - 1]
        lines = [*kept, f"{INDENT}# ... {len(lines) - len(kept)} more lines, which --json has"]
    return [excerpt(line, WIDTH + 10) for line in lines]  # pformat may run a little over its width.
