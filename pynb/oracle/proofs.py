"""Why a port failed, as far as that can be proven. There are three kinds of proof.

By a repeat.   The port passed the first case, and fails it when asked again. So something outlives
               a model.
By a theory.   A few known conventions or mistakes give the port's very answers, beyond luck.
               `diagnosis.py` has the search and its tests.
By a twin.     A case fails, and its twin, which differs from it in just one thing, passes. Say the
               port is wrong with alpha=0.25, and right on the same rows without it. Then the cause
               is its use of alpha.
"""

from __future__ import annotations

from ..hints import Label
from .cases.case import Case
from .diagnosis import diagnose
from .judge import FLOORED, TOLERANCES, gives_posteriors, invalidity, objection
from .quirks import Theory
from .transcript import Broken, Transcript

ROUNDING = TOLERANCES[32]  # the largest error that may be put down to precision


class Investigation:
    """The proofs for one port, which is held to the conventions that it `followed`.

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

    def proven_by_twins(self, failed: list[Case]) -> list[Case]:
        """The cases whose `difference` from their twin is proven to be why they fail.

        A fault in the port's ordinary work could fail any case, and spare its twin by chance. So
        nothing is proven while there is one, whether the theory names it or not.
        """
        if not self._is_conventional():
            return []
        unexplained = [case for case in failed if case not in self.explained]
        isolated = [case for case in unexplained if self.is_isolated(case)]
        if any(case.suite != "edge" and not case.difference for case in isolated):
            return []  # An ordinary case fails, and has no twin to say why.
        return [case for case in isolated if self._twin_proves(case)]

    def _twin_proves(self, case: Case) -> bool:
        """Whether it has a twin, and neither the twin's pass nor its own failure was by chance."""
        if not case.difference or self._twin_may_be_lucky(case):
            return False
        return self._fails_again(case, self.tolerance)

    def is_isolated(self, case: Case) -> bool:
        """Whether the case is plainly wrong, though all its controls pass."""
        return not self.is_close(case) and all(map(self.passes, case.controls))

    def passes(self, control: Case) -> bool:
        """A control that differs only by a convention is as good as passed."""
        if control not in self.flaws:
            return control in self.answers
        return control in self.explained and self._is_conventional()

    def _is_conventional(self) -> bool:
        """Whether the theory finds no mistake in the port, but at most conventions."""
        return all(quirk.is_convention for quirk in self.theory)

    def is_close(self, case: Case) -> bool:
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


def exact_labels(case: Case) -> list[Label]:
    return [reply.label for reply in case.replies or []]
