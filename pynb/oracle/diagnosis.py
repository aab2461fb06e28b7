"""Find the quirks that give a port's very answers, and say so only if the evidence is enough.

A theory is up to three quirks. It is a cause if it reproduces every right answer and nearly every wrong one,
if each of its quirks is needed for answers that luck would not give, and if it has at most one rival.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import accumulate, cycle, islice
from math import log2
from typing import NamedTuple

from .cases.case import Case
from .cases.queries import aimed
from .exact.conventions import USUAL
from .exact.mistakes import mistakes
from .exact.model import Quirk, Reply
from .judge import Answer, Claim, agrees, claims, invalidity

Theory = tuple[Quirk, ...]
MOST_QUIRKS, BEAM, RETRIALS, MOST_CASES = 3, 3, 8, 200
TOSS_UP = 0.003  # nearer to a tie than this, a port of few digits may give either label
ENOUGH_BITS, BITS_IN_A_ROW = 24, 10
SMALL_CASE = 3000  # cells or characters
VOCABULARY_PARAMS = {"ngram_range", "min_count"}
UNWORKABLE = (ArithmeticError, ValueError, TypeError, LookupError, StopIteration)


class Observation:
    """A valid answer to one case, and what each theory makes of it."""

    def __init__(self, case: Case, answer: Answer, tolerance: float) -> None:
        self.case, self.tolerance, self.verdicts = case, tolerance, dict[Theory, bool]()
        rows = zip(case.query, claims(case, answer), case.replies or ())
        # Wrong rows come first, as that is where a false theory falls.
        self.rows = sorted(rows, key=lambda row: agrees(row[2], row[1], tolerance))
        self.wrong = not agrees(self.rows[0][2], self.rows[0][1], tolerance)
        self.firm = case.suite != "edge" or not self.wrong  # at the edges, rounding spoils any theory

    def replies(self, theory: Theory) -> Iterator[tuple[Reply | None, Claim]]:
        """The theory's reply to each row beside the port's, ending with None if it has no more."""
        try:
            model = self.case.sketch(theory)
            for row, claim, _ in self.rows:
                yield model.reply(row), claim
        except UNWORKABLE:
            yield None, ([], None)

    def fits(self, theory: Theory) -> bool:
        if theory not in self.verdicts:
            pairs = self.replies(theory)
            self.verdicts[theory] = all(r and agrees(r, claim, self.tolerance) for r, claim in pairs)
        return self.verdicts[theory]

    def is_moved_by(self, quirk: Quirk, theory: Theory) -> bool:
        """Whether the quirk changes the reply to the first row."""
        before, after = (next(self.replies(each))[0] for each in (theory, (*theory, quirk)))
        return bool(before and after and not agrees(after, ([before.proba], None), self.tolerance))

    def evidence(self, theory: Theory, without: Theory) -> float:
        """Bits of luck that it would take to match the rows which only `theory` matches."""
        bits: dict[object, float] = {}
        others = [reply for reply, _ in self.replies(without)] + [None] * len(self.rows)
        for i, (other, (_, claim, _)) in enumerate(zip(others, self.rows)):
            if not (other and agrees(other, claim, self.tolerance)):
                # A label is one bit, and so is a posterior of 0 or 1. A repeated posterior counts once.
                doubt = 1 - max(claim[0][0]) if claim[0] else 0
                telling = doubt > 2 * self.tolerance
                bits[round(doubt / self.tolerance) if telling else str(i)] = (
                    min(log2(doubt / self.tolerance), BITS_IN_A_ROW) if telling else 1
                )
        return sum(bits.values())


class Finding(NamedTuple):
    theory: Theory  # the cause; or, if that is not established, only the conventions that were allowed
    cause: str = ""
    lead: str = ""  # what is known short of a cause


def told(theory: Theory) -> str:
    return "it " + "; and it ".join(q.does + (q.name and f" ({q.name})") for q in theory)


def observed(answers: Iterable[tuple[Case, Answer]], tolerance: float) -> list[Observation]:
    """The answers that theories can be held to: valid ones, to cases on which floats are good enough."""
    found = []
    for case, answer in islice(answers, MOST_CASES):
        if case.replies and "unsupported" not in answer and not invalidity(case, answer, tolerance):
            seen = Observation(case, answer, tolerance)
            pairs = zip(seen.replies(case.conventions), seen.rows)
            if all(r and agrees(r, ([exact.proba], None), tolerance / 10) for (r, _), (*_, exact) in pairs):
                found.append(seen)
    return sorted(found, key=lambda seen: seen.case.cells)


def diagnose(
    seen: list[Observation], followed: Theory, allowed: Theory, ask: Callable[[Case], Answer], shown: set[str]
) -> Finding:
    """`shown` names the failed cases of the report. The others that were `seen` are controls."""
    wrong, right = [o for o in seen if o.wrong], [o for o in seen if not o.wrong]
    if not wrong:
        return Finding(followed)
    where = " ".join([wrong[0].case.model, *sorted({trait for o in wrong for trait in traits(o.case)})])
    quirks = list({q.does: q for q in [*USUAL, *allowed, *mistakes(where)]}.values())
    # An allowed convention may have been taken up by chance, so the search also starts without it.
    explained = {theory: sum(o.fits(theory) for o in wrong) for theory in ((), followed)}
    frontier = list(explained)
    while frontier and max(explained.values()) < len(wrong):
        found = {
            theory: count
            for base in frontier
            for theory in extensions(base, quirks, wrong, right)
            if theory not in explained and (count := sum(o.fits(theory) for o in wrong)) > explained[base]
        }
        explained |= found
        frontier = [t for t in sorted(found, key=lambda t: (-found[t], size(t))) if len(t) < MOST_QUIRKS][
            :BEAM
        ]

    def share(theory: Theory) -> str:
        fits = [o.fits(theory) for o in wrong if o.case.name in shown]
        return f"{sum(fits)} of {len(fits)} wrong answers"

    ranked = sorted(filter(explained.get, explained), key=lambda t: (-explained[t], size(t)))
    for best in [theory for theory in ranked if covers(theory, wrong)][:BEAM]:
        rivals = [t for t in ranked if (explained[t], size(t)) == (explained[best], size(best))]
        if len(rivals) <= 2 and is_supported(best, followed, [o for o in wrong if o.fits(best)], ask):
            cause = "; or else, as the cases cannot tell them apart, ".join(map(told, rivals))
            cause += ", as far as labels can tell" * (not any(o.rows[0][1][0] for o in wrong))
            return Finding(best, cause, f"the cause above explains {share(best)}")
    if not ranked:
        return Finding(followed)
    return Finding(
        followed, lead=f"'{told(ranked[0])}' explains {share(ranked[0])}, on evidence too thin to name it"
    )


def covers(theory: Theory, wrong: list[Observation]) -> bool:
    """A second fault may spoil a few cases. But a formula's parameter may show a rival, alike by default."""
    left = [o.case for o in wrong if o.firm and not o.fits(theory)]
    telling = any(case.params.keys() - VOCABULARY_PARAMS for case in left)
    return len(left) <= sum(o.firm for o in wrong) / 4 and not telling


def traits(case: Case) -> list[str]:
    has = {"weights": case.weights, "stream": case.steps, "missing": "missing" in case.name + case.suite}
    return [case.suite, *filter(has.get, has)]


def size(theory: Theory) -> tuple[int, int, int]:
    """How much a theory claims. "In training only" claims that queries are free of the fault."""
    confined = sum(", in " in quirk.does and quirk.does.endswith("only") for quirk in theory)
    return len(theory), confined, sum(len(quirk.steps) for quirk in theory)


def extensions(
    base: Theory, quirks: list[Quirk], wrong: list[Observation], right: list[Observation]
) -> list[Theory]:
    """The base with one more quirk, or two, such that it explains a further case and spoils none."""

    def joined(*more: Quirk) -> Theory:
        return tuple(sorted({*base, *more}, key=quirks.index))

    open_ = sorted((o for o in wrong if not o.fits(base)), key=lambda o: not o.firm)
    probes = open_[:1] + [
        o for i, o in enumerate(open_[1:]) if o.case.cells < (50 * (not o.firm) if i else SMALL_CASE)
    ]
    # A small case that it passed is the quickest way to dismiss a theory.
    quick = [o for o in right[:1] if o.case.cells < probes[0].case.cells]
    theories = [
        t for t in map(joined, quirks) if all(o.fits(t) for o in quick) and any(o.fits(t) for o in probes)
    ]
    theories, probe = [t for t in theories if all(o.fits(t) for o in right)], probes[0]
    if not theories and not base and probe.firm and probe.case.cells < SMALL_CASE:
        # Two quirks may hide each other. One of the two is then taken to be a convention, or in the prior.
        pool = [q for q in quirks if probe.is_moved_by(q, base) and all(o.fits((q,)) for o in right[:2])]
        pairs = {joined(a, b): None for a in pool if a.name or "prior" in a.steps for b in pool if a != b}
        theories = [t for t in pairs if all(o.fits(t) for o in [probe, *right])]
    return theories


def is_supported(
    theory: Theory, followed: Theory, seen: list[Observation], ask: Callable[[Case], Answer]
) -> bool:
    def bits(quirk: Quirk) -> Iterator[float]:
        return accumulate(o.evidence(theory, tuple(q for q in theory if q != quirk)) for o in seen)

    # Labels say little, so a port that gives no more must also foretell new ones, at the theory's boundary.
    labelled = [o for o in seen if o.case.X and o.firm and not o.case.proves and not o.rows[0][1][0]]
    for round_, old in zip(
        range(RETRIALS), cycle([o for o in labelled if o.case.cells < 1500][-4:] or labelled)
    ):
        with suppress(*UNWORKABLE):
            case = aimed(old.case, old.case.query, theory, str(round_))
            asked = [(case, ask(case))]
            if not all(o.fits(theory) for o in observed(asked, max(old.tolerance, TOSS_UP))):
                return False
            seen = seen + [o for o in observed(asked, old.tolerance) if o.fits(theory)]
    return all(
        any(total >= ENOUGH_BITS for total in bits(quirk)) for quirk in theory if quirk not in followed
    )
