"""Sort the failed cases into findings, so that one fault is told once, however many cases it fails.

A finding has a cause only if proofs.py has proven one. Any other has just its symptom, and what its
cases were built to expose is given as a hint.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from .cases.case import Case
from .evidence import Observation
from .fitted_values import verdict_on_fitted_values
from .judge import FLOORED, Answer, Fault, invalidity, objection
from .printing import excerpt
from .proofs import ROUNDING, Investigation
from .shrink import shrink

MOST_EXAMPLES = 3  # Shrinking is slow, and a porter mends the first faults first.
MOST_HINTS = 2  # More would point nowhere.
LONGEST_ERROR = 200  # characters of a port's message

MEMORY = "state that outlives a model: a shared or static variable, or memory that is never cleared"
FEW_DIGITS = (
    f"each posterior is within {ROUNDING}. If the port has 32 bits, check it with that precision; "
    "if it prints few digits, print more"
)
SEND_FITTED_VALUES = (
    "let the port show its fitted values, and this report will say whether the fault is in "
    'training or in prediction. A program adds "priors" and "parameters" to its answer, as --write '
    "saves them. A Python class has class_prior_, theta_, var_ or feature_log_prob_"
)
COMPARE_TERMS = (
    "print what each cell of the example adds to the port's scores, and compare that with the "
    "saved model's explain(row)"
)


@dataclass
class Finding:
    """Cases that fail alike, and all that can be said of them."""

    faults: list[Fault]
    symptom: str
    cause: str = ""  # only if it is proven
    is_shrunk: bool = False  # whether the first fault is cut down, to be shown as the example
    facts: list[str] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)  # guesses, which may be false
    advice: list[str] = field(default_factory=list)


class Group(NamedTuple):
    """Failed cases make one finding if they are alike in all of this."""

    cause: str = ""  # if it is proven; the other two then do not matter
    flaw: str = ""
    pitfall: str = ""  # of an edge case that is about one thing


class Signs(NamedTuple):
    """What must stay the same as a case is shrunk, so that it still shows the same fault."""

    flaw: str
    fits_theory: bool = False


class Reporter:
    """Tells what an investigation has found."""

    def __init__(self, proofs: Investigation) -> None:
        self.proofs = proofs
        self.answers = proofs.answers
        self.flaws = proofs.flaws
        self.tolerance = proofs.tolerance

    def findings(self, failed: list[Case]) -> list[Finding]:
        """The failed cases in groups. Those that the theory explains come first."""
        if self.proofs.has_memory:
            faults = [Fault(case, self.answers[case]) for case in failed]
            fact = "it was right when first asked a case, and wrong when asked it again"
            return [Finding(faults, self._symptom(failed[0]), MEMORY, facts=[fact])]
        proven = self.proofs.proven_by_twins(failed)
        groups: dict[Group, list[Case]] = {}
        for case in sorted(failed, key=lambda case: case not in self.proofs.explained):
            cause = self._cause(case, proven)
            group = Group(cause=cause) if cause else self._group_by_symptom(case)
            groups.setdefault(group, []).append(case)
        return [
            self._finding(alike, group.cause, is_shrunk=number < MOST_EXAMPLES)
            for number, (group, alike) in enumerate(groups.items())
        ]

    # Which cases fail alike

    def _cause(self, case: Case, proven: list[Case]) -> str:
        """Its cause, or "" if none is proven.

        A case has all that its controls have. If one of them fails for its weights, so does it.
        """
        if case in self.proofs.explained:
            return self.proofs.cause
        for each in (case, *case.controls):
            if each in proven:
                return each.difference
        return ""

    def _group_by_symptom(self, case: Case) -> Group:
        """Cases that raise one error go together, and so do those with one flaw.

        But an edge case that fails though its controls pass shows a pitfall of its own.
        """
        answer = self.answers[case]
        if "error" in answer:
            return Group(flaw=self.flaws[case] + kind_of_error(answer))
        if case.suite == "edge" and self.proofs.is_isolated(case):
            return Group(flaw=self.flaws[case], pitfall=case.catches)
        return Group(flaw=self.flaws[case])

    # What is said of them

    def _finding(self, alike: list[Case], cause: str, is_shrunk: bool) -> Finding:
        """All that can be said of one group of cases."""
        faults = [Fault(case.under(self.proofs.followed), self.answers[case]) for case in alike]
        if is_shrunk:
            faults[0] = shrink(faults[0], self.proofs.transcript.ask, self._signs)
        finding = Finding(faults, self._symptom(alike[0]), cause, is_shrunk)
        if alike[0] not in self.proofs.explained:
            self._compare_with_controls(finding, alike)
        if all(case.suite == "edge" for case in alike):
            finding.advice += self._usual_fixes(alike)
        self._locate(finding)
        return finding

    def _usual_fixes(self, edges: list[Case]) -> list[str]:
        """A fix for an edge is no help while a plainer case fails."""
        fixes = []
        for case in edges:
            answered = [control for control in case.controls if control in self.answers]
            if case.fix and all(map(self.proofs.passes, answered)):
                fixes.append(f"ports usually {case.fix}")
        return list(dict.fromkeys(fixes))

    def _symptom(self, case: Case) -> str:
        answer = self.answers[case]
        if "error" in answer:
            return f"{self.flaws[case]} ({excerpt(str(answer['error']), LONGEST_ERROR)})"
        return self.flaws[case]

    def _signs(self, fault: Fault) -> Signs:
        case, answer = fault
        flaw = objection(case, answer, self.tolerance)
        if not flaw:
            return Signs("")
        if not self.proofs.cause or invalidity(case, answer, self.tolerance):
            return Signs(flaw + kind_of_error(answer))
        return Signs(flaw, Observation(case, answer, self.tolerance).fits(self.proofs.theory))

    def _compare_with_controls(self, finding: Finding, alike: list[Case]) -> None:
        """That a plainer case passes is a fact. What the failing one is built for is a hint."""
        if all(self.proofs.is_close(case) and self.flaws[case] != FLOORED for case in alike):
            finding.hints.append(FEW_DIGITS)
        pointing: dict[str, Case] = {}  # by the mistake that each is built to expose
        for case in alike:
            if case.controls and self.proofs.is_isolated(case):
                pointing.setdefault(case.catches, case)
        most = 1 if "error" in self.answers[alike[0]] else MOST_HINTS  # One error has one cause.
        if len(pointing) > most:
            return
        for mistake, case in pointing.items():
            name = f'the test case "{case.name}"'
            control = case.controls[0].name
            finding.facts.append(f'{name} has this fault, and the plainer "{control}" does not')
            if mistake != finding.cause:
                finding.hints.append(
                    f"{name} is built to expose {mistake}, though another fault could fail it too"
                )

    def _locate(self, finding: Finding) -> None:
        """Use the port's fitted values, or else ask for them."""
        case, answer = finding.faults[0]
        if not case.replies:
            return
        if not case.X:  # The port only predicts.
            if not finding.cause:
                finding.advice.append(COMPARE_TERMS)
            return
        verdict = verdict_on_fitted_values(case, answer, self.tolerance)
        if verdict and finding.is_shrunk:
            finding.facts.append(excerpt(verdict))
        if not verdict and not finding.cause:
            finding.advice.append(SEND_FITTED_VALUES)


def kind_of_error(answer: Answer) -> str:
    """Its message without digits, as other numbers in it do not make another error."""
    return re.sub("[0-9]+", "", str(answer.get("error", "")))
