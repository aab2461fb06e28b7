"""One answer as evidence: which theories give it, and how much luck that would take."""

from __future__ import annotations

from collections.abc import Iterator
from math import log2
from typing import NamedTuple

from ..hints import Row
from .cases.case import Case
from .exact.model import Reply
from .judge import Answer, Claim, agrees, are_close, claims, gives_posteriors, invalidity
from .quirks import Quirk, Theory

NO_ANSWER = (ArithmeticError, ValueError)  # what a wrong formula raises, as on the log of 0
MOST_BITS_IN_A_ROW = 10  # so that no cause rests on fewer than three rows
SURE_WITHIN = 2  # tolerances; a posterior so near to 1 tells no more than a label
FLOAT_SHARE = 0.1  # of the tolerance: the most that a sketch's own rounding may use up


class AnsweredRow(NamedTuple):
    row: Row
    claim: Claim  # the port's
    exact: Reply


class Observation:
    """A port's valid answer, right or wrong, to a case that the textbook defines."""

    def __init__(self, case: Case, answer: Answer, tolerance: float) -> None:
        self.case = case
        self.tolerance = tolerance
        self.has_only_labels = not gives_posteriors(answer)
        rows = list(map(AnsweredRow, case.query, claims(case, answer), case.replies or []))
        right = [row for row in rows if agrees(row.exact, row.claim, tolerance)]
        wrong = [row for row in rows if not agrees(row.exact, row.claim, tolerance)]
        self.rows = wrong + right  # A false theory falls soonest on a wrong row.
        self.is_wrong = bool(wrong)
        # At the edges, the port's rounding may spoil an answer that a true theory would give.
        self.is_firm = case.suite != "edge"
        self._verdicts: dict[Theory, bool] = {}

    def replies(self, theory: Theory) -> Iterator[Reply]:
        """The theory's reply to each row. They end early if its formulas give none."""
        try:
            model = self.case.sketch(theory)
            for each in self.rows:
                yield model.reply(each.row)
        except NO_ANSWER:
            return

    def fits(self, theory: Theory) -> bool:
        """Whether the theory gives the port's very answer, in every row."""
        if theory not in self._verdicts:
            self._verdicts[theory] = next(self._rows_missed(theory), None) is None
        return self._verdicts[theory]

    def _rows_missed(self, theory: Theory) -> Iterator[AnsweredRow]:
        replies = self.replies(theory)
        for each in self.rows:
            reply = next(replies, None)
            if reply is None or not agrees(reply, each.claim, self.tolerance):
                yield each

    def is_moved_by(self, quirk: Quirk) -> bool:
        """Whether the quirk changes the posteriors of any row."""
        return any(
            not are_close(each.exact.proba, reply.proba, self.tolerance)
            for each, reply in zip(self.rows, self.replies((quirk,)))
        )

    def bits_against(self, theory: Theory) -> float:
        """The bits of luck that it would take to match the rows which this theory misses.

        A label is worth one bit, and so is a posterior of 0 or 1. Any other posterior is worth
        more: if it lies n steps of the tolerance below 1, it is one of about n that could be told
        apart, and so is worth log2(n) bits. A repeated one counts once.
        """
        labels = 0
        bits_by_posterior: dict[int, float] = {}
        for each in self._rows_missed(theory):
            stated = each.claim.distributions
            steps = (1 - max(stated[0])) / self.tolerance if stated else 0
            if steps > SURE_WITHIN:
                bits_by_posterior[round(steps)] = min(log2(steps), MOST_BITS_IN_A_ROW)
            else:
                labels += 1
        return labels + sum(bits_by_posterior.values())

    def suits_floats(self) -> bool:
        """Whether a sketch, which has only floats, can give the exact answer at all."""
        replies = list(self.replies(self.case.conventions))
        return len(replies) == len(self.rows) and all(
            are_close(reply.proba, each.exact.proba, FLOAT_SHARE * self.tolerance)
            for reply, each in zip(replies, self.rows)
        )


def observe(case: Case, answer: Answer, tolerance: float) -> Observation | None:
    """The answer as evidence, or None if no theory can be held to it."""
    if not case.replies or "unsupported" in answer or invalidity(case, answer, tolerance):
        return None
    observation = Observation(case, answer, tolerance)
    return observation if observation.suits_floats() else None
