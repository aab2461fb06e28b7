"""Sort the failed cases into findings, each with its cause if that can be proven.

A cause is proven in one of three ways.

By a repeat.   The port passed the first case, and fails it when asked again. So something outlives
               a model.
By a theory.   A few known conventions or mistakes give the port's very answers, beyond luck.
               `diagnosis.py` has the search and its tests.
By a twin.     A case fails, and fails when asked again. Its twin, which differs from it in just one
               thing, passes, as do its other controls. That thing is then the cause, unless some
               ordinary case fails for an unknown reason, which might be the reason here too.

Any other finding has only its symptom. What its cases were built to expose is given as a hint.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ..hints import Label
from .cases.case import Case
from .diagnosis import diagnose
from .evidence import Observation
from .fitted_values import verdict_on_fitted_values
from .judge import FLOORED, TOLERANCES, Answer, Fault, gives_posteriors, invalidity, objection
from .printing import excerpt
from .quirks import Theory
from .shrink import shrink
from .transcript import Broken, Transcript

MOST_EXAMPLES = 3  # Shrinking is slow, and a porter mends the first faults first.
MOST_HINTS = 2  # More would point nowhere.
LONGEST_ERROR = 200  # characters of a port's message
ROUNDING = TOLERANCES[32]  # the largest error that may be put down to precision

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


class Investigation:
    """Why a port failed. It is held to the conventions that it `followed`, of those `allowed`.

    flaws: what is wrong with each answer that fails, among the cases and their controls.
    has_memory: whether a repeat has proven the cause. No other proof is then tried.
    theory: the quirks that are proven, or else just the conventions that the port follows.
    cause: that theory in words, if one was proven.
    explained: the cases whose answers it gives.
    """

    def __init__(self, transcript: Transcript, followed: Theory, allowed: Theory) -> None:
        self.transcript = transcript
        self.answers = transcript.answers
        self.tolerance = transcript.tolerance
        self.followed = followed
        self.flaws = transcript.flaws(followed)
        self.has_memory = self._fails_on_repeat()
        self.theory = followed
        self.cause = ""
        self.explained: set[Case] = set()
        if not self.has_memory:
            self._seek_theory(allowed)

    def findings(self, failed: list[Case]) -> list[Finding]:
        """The failed cases in groups. Those that the theory explains come first."""
        if self.has_memory:
            faults = [Fault(case, self.answers[case]) for case in failed]
            fact = "it was right when first asked a case, and wrong when asked it again"
            return [Finding(faults, self._symptom(failed[0]), MEMORY, facts=[fact])]
        proven = self._proven_by_twins(failed)
        groups: dict[Group, list[Case]] = {}
        for case in sorted(failed, key=lambda case: case not in self.explained):
            groups.setdefault(self._group(case, proven), []).append(case)
        return [
            self._finding(alike, group.cause, is_shrunk=number < MOST_EXAMPLES)
            for number, (group, alike) in enumerate(groups.items())
        ]

    # Proof by a repeat

    def _fails_on_repeat(self) -> bool:
        first = next(iter(self.answers))
        return first not in self.flaws and self._fails_again(first, ROUNDING + self.tolerance)

    def _fails_again(self, case: Case, tolerance: float) -> bool:
        try:
            answer = self.transcript.ask(case)
        except Broken:
            return case in self.flaws
        return bool(objection(case.under(self.followed), answer, tolerance))

    # Proof by a theory

    def _seek_theory(self, allowed: Theory) -> None:
        transcript = self.transcript
        observations = transcript.observations(self.followed)
        diagnosis = diagnose(list(observations.values()), self.followed, allowed, transcript.ask)
        if diagnosis is None:
            return
        self.theory = diagnosis.theory
        self.cause = diagnosis.cause
        self.explained = {case for case, each in observations.items() if each.fits(self.theory)}
        if self._is_conventional():
            # The exact model has the conventions too, and can answer where floats cannot.
            self.explained |= self.flaws.keys() - transcript.flaws(self.theory).keys()

    # Proof by a twin

    def _proven_by_twins(self, failed: list[Case]) -> list[Case]:
        """The cases whose `difference` from their twin is proven to be why they fail."""
        isolated = [
            case for case in failed if case not in self.explained and self._is_isolated(case)
        ]
        has_other_fault = any(case.suite != "edge" and not case.difference for case in isolated)
        if has_other_fault or not self._is_conventional():
            return []
        return [
            case
            for case in isolated
            if case.difference
            and not self._twin_may_be_lucky(case)
            and self._fails_again(case, self.tolerance)
        ]

    def _is_isolated(self, case: Case) -> bool:
        """Whether the case is plainly wrong, though all its controls pass."""
        return not self._is_close(case) and all(map(self._passes, case.controls))

    def _passes(self, control: Case) -> bool:
        """A control that differs only by a convention is as good as passed."""
        if control not in self.flaws:
            return control in self.answers
        return control in self.explained and self._is_conventional()

    def _is_conventional(self) -> bool:
        return all(quirk.is_convention for quirk in self.theory)

    def _is_close(self, case: Case) -> bool:
        """Whether each posterior is so near that rounding may have spoiled it."""
        answer = self.answers[case]
        flaw = objection(case.under(self.followed), answer, ROUNDING)
        return gives_posteriors(answer) and flaw in (None, FLOORED)

    def _twin_may_be_lucky(self, case: Case) -> bool:
        """Whether the twin may have the same mistake, and have passed by luck.

        A small mistake changes few labels. So if a port gives only labels, its twin's pass proves
        nothing, unless the twin has the very labels that the port got wrong in the case.
        """
        answer = self.answers[case]
        if gives_posteriors(answer) or invalidity(case, answer, self.tolerance):
            return False
        twin = case.controls[0]
        return exact_labels(case) != exact_labels(twin)

    # Telling what was found

    def _group(self, case: Case, proven: list[Case]) -> Group:
        """By its cause if that is proven, and otherwise by what is wrong with its answer."""
        if case in self.explained:
            return Group(cause=self.cause)
        for each in (case, *case.controls):  # A case has all that its controls have.
            if each in proven:
                return Group(cause=each.difference)
        answer = self.answers[case]
        # An edge case is about one thing, unless plainer cases fail too, or all raise one error.
        is_apart = case.suite == "edge" and "error" not in answer and self._is_isolated(case)
        flaw = self.flaws[case] + kind_of_error(answer)
        return Group(flaw=flaw, pitfall=case.catches if is_apart else "")

    def _finding(self, alike: list[Case], cause: str, is_shrunk: bool) -> Finding:
        """All that can be said of one group of cases."""
        faults = [Fault(case.under(self.followed), self.answers[case]) for case in alike]
        if is_shrunk:
            faults[0] = shrink(faults[0], self.transcript.ask, self._signs)
        finding = Finding(faults, self._symptom(alike[0]), cause, is_shrunk)
        if alike[0] not in self.explained:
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
            if case.fix and all(map(self._passes, answered)):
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
        if not self.cause or invalidity(case, answer, self.tolerance):
            return Signs(flaw + kind_of_error(answer))
        return Signs(flaw, Observation(case, answer, self.tolerance).fits(self.theory))

    def _compare_with_controls(self, finding: Finding, alike: list[Case]) -> None:
        """That a plainer case passes is a fact. What the failing one is built for is a hint."""
        if all(self._is_close(case) and self.flaws[case] != FLOORED for case in alike):
            finding.hints.append(FEW_DIGITS)
        pointing: dict[str, Case] = {}  # by the mistake that each is built to expose
        for case in alike:
            if case.controls and self._is_isolated(case):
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


def exact_labels(case: Case) -> list[Label]:
    return [reply.label for reply in case.replies or []]


def kind_of_error(answer: Answer) -> str:
    """Its message without digits, as other numbers in it do not make another error."""
    return re.sub("[0-9]+", "", str(answer.get("error", "")))
