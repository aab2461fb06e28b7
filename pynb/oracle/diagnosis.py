"""Find the quirks that give a port's very answers, and name them only if the evidence is enough.

First a search finds theories, of up to three quirks, that give every answer which the port got
right and some that it got wrong. The best of these is then the cause if

1. it covers the wrong answers: three in four of those outside the edge suite, and all of those
   that set a formula's parameter;
2. at most one other theory does as well, and then both are told;
3. where the port gave only labels, it foretells the labels of new rows at its own boundary;
4. each of its quirks is needed: without that quirk the theory misses so many answers that to match
   them all by luck is less likely than to call 24 tosses of a coin. `evidence.py` does that sum.
"""

from __future__ import annotations

from typing import NamedTuple

from .cases.queries import aimed
from .evidence import NO_ANSWER, Observation, observe
from .judge import Ask
from .mistakes import mistakes
from .quirks import Quirk, Theory, usual_conventions

MOST_QUIRKS = 3  # mlpack has three.
PROBES = 3  # A second fault may spoil one or two of the cases that a quirk is first tried on.
SHARE_TO_COVER = 0.75  # A second fault, such as a limit on size, may spoil the other cases.
MOST_RIVALS = 2  # Beyond that, a list of possible causes is no help.
ENOUGH_BITS = 24  # Of some 2 ** 12 theories, luck would then pass one in about 4,000 checks.
RETRIALS = 8  # new queries, for a port that gives only labels
RETRIED_CASES = 4
TOSS_UP = 0.003  # Nearer to a tie than this, a port of few digits may give either label.
SMALL_CASE = 1500  # cells or characters, up to which it is quick to aim new queries
MEDIUM_CASE = 3000  # and up to which it is quick to try pairs of quirks
READING_PARAMS = {"ngram_range", "min_count"}  # They choose words, and enter no formula.


class Diagnosis(NamedTuple):
    theory: Theory
    cause: str  # the theory in words, and its rival if it has one


def diagnose(
    observations: list[Observation], followed: Theory, allowed: Theory, ask: Ask
) -> Diagnosis | None:
    """The theory that passes the four tests above, if there is one.

    `followed` are those of the `allowed` conventions that the port seems to follow.
    """
    # The first case is the plainest. After it, the smallest are the quickest to try a theory on.
    ordered = observations[:1] + sorted(observations[1:], key=lambda each: each.case.size)
    wrong = [each for each in ordered if each.is_wrong]
    right = [each for each in ordered if not each.is_wrong]
    if not wrong:
        return None
    quirks = list(dict.fromkeys([*usual_conventions(), *allowed, *mistakes(wrong[0].case.model)]))
    search = Search(quirks, wrong, right)
    theories = [theory for theory in search.theories(followed) if covers(theory, wrong)]
    if not theories:
        return None
    best = min(theories, key=search.rank)
    rivals = [theory for theory in theories if search.rank(theory) == search.rank(best)]
    explained = [each for each in wrong if each.fits(best)]
    if len(rivals) > MOST_RIVALS or not is_beyond_luck(best, followed, explained, ask):
        return None
    cause = "; or else, as the cases cannot tell them apart, ".join(map(told, rivals))
    if all(each.has_only_labels for each in wrong):
        cause += ", as far as labels can tell"
    return Diagnosis(best, cause)


def told(theory: Theory) -> str:
    """The theory in words."""
    clauses = []
    for quirk in theory:
        spelling = f" ({quirk.spelling})" if quirk.is_convention else ""
        clauses.append(f"it {quirk.does}{spelling}")
    return "; and ".join(clauses)


class Rank(NamedTuple):
    """The smaller, the better a theory. Of two that explain as much, the better claims less."""

    unexplained: int
    quirks: int
    confined_quirks: int
    mistakes: int  # A mistake claims more than a convention.


class Search:
    """Grows theories one quirk at a time."""

    def __init__(self, quirks: list[Quirk], wrong: list[Observation], right: list[Observation]):
        self.quirks = quirks
        self.places = {quirk: place for place, quirk in enumerate(quirks)}
        self.wrong = wrong
        self.right = right

    def theories(self, followed: Theory) -> list[Theory]:
        """Those that explain something. At each step, only the best so far is grown further."""
        # An allowed convention may only seem to be followed, so the search also starts without it.
        new = self.extensions(()) + (self.extensions(followed) if followed else [])
        found = list(new)
        while new:
            best = min(new, key=self.rank)
            if len(best) >= MOST_QUIRKS or not self.unexplained(best):
                break
            new = self.extensions(best)
            found += new
        return list(dict.fromkeys(found))

    def unexplained(self, theory: Theory) -> list[Observation]:
        return [each for each in self.wrong if not each.fits(theory)]

    def rank(self, theory: Theory) -> Rank:
        return Rank(
            unexplained=len(self.unexplained(theory)),
            quirks=len(theory),
            confined_quirks=sum(quirk.is_confined for quirk in theory),
            mistakes=sum(not quirk.is_convention for quirk in theory),
        )

    def extensions(self, base: Theory) -> list[Theory]:
        """The base with a quirk or two more, such that it explains more and spoils nothing."""
        left = self.unexplained(base)
        firm = [each for each in left if each.is_firm]
        edges = [each for each in left if not each.is_firm]
        # To try each quirk on every case would be slow. The first few dismiss nearly all of them.
        probes = (firm + edges)[:PROBES]
        theories = [self.joined(base, quirk) for quirk in self.quirks]
        theories = [theory for theory in theories if any(each.fits(theory) for each in probes)]
        theories = list(filter(self.spoils_nothing, theories))
        if not base and firm and not any(map(firm[0].fits, theories)):
            theories += self.pairs(firm[0])
        return [theory for theory in theories if len(self.unexplained(theory)) < len(left)]

    def pairs(self, probe: Observation) -> list[Theory]:
        """Two quirks that both show in every case hide each other, so they are tried together.

        All pairs would be too many. One of the two is taken to be a convention, or in the prior.
        """
        if probe.case.size >= MEDIUM_CASE:
            return []
        showing = [quirk for quirk in self.quirks if probe.is_moved_by(quirk)]
        passed = self.right[:2]  # A quick first test. The pairs that remain get the whole one.
        possible = [quirk for quirk in showing if all(each.fits((quirk,)) for each in passed)]
        common = [quirk for quirk in possible if quirk.is_convention or quirk.step == "score"]
        pairs = [self.joined((a,), b) for a in common for b in possible if a != b]
        return [theory for theory in pairs if probe.fits(theory) and self.spoils_nothing(theory)]

    def spoils_nothing(self, theory: Theory) -> bool:
        return all(each.fits(theory) for each in self.right)

    def joined(self, base: Theory, quirk: Quirk) -> Theory:
        """Quirks keep one order, so that a theory is found only once."""
        return tuple(sorted({*base, quirk}, key=self.places.__getitem__))


def covers(theory: Theory, wrong: list[Observation]) -> bool:
    """Whether the theory gives enough of the wrong answers.

    Two formulas may agree at a parameter's default, so a miss where one is set refutes a theory.
    """
    firm = [each for each in wrong if each.is_firm]
    missed = [each.case for each in firm if not each.fits(theory)]
    if any(set(case.params) - READING_PARAMS for case in missed):
        return False
    return len(firm) - len(missed) >= SHARE_TO_COVER * len(firm)


def is_beyond_luck(
    theory: Theory, followed: Theory, explained: list[Observation], ask: Ask
) -> bool:
    """The last two tests: new rows do not refute the theory, and each quirk is needed."""
    foretold = retrial(theory, explained, ask)
    if foretold is None:
        return False
    evidence = explained + foretold
    return all(is_needed(quirk, theory, evidence) for quirk in theory if quirk not in followed)


def is_needed(quirk: Quirk, theory: Theory, evidence: list[Observation]) -> bool:
    others = tuple(each for each in theory if each != quirk)
    bits = 0.0
    for observation in evidence:
        bits += observation.bits_against(others)
        if bits >= ENOUGH_BITS:
            return True
    return False


def retrial(theory: Theory, explained: list[Observation], ask: Ask) -> list[Observation] | None:
    """Labels say little, so a port that gives no more is asked new rows at the theory's boundary.

    Returns the new answers that the theory foretold, or None if one of them refutes it.
    """
    usable = [
        each
        for each in explained
        if each.has_only_labels and each.is_firm and each.case.X and not each.case.difference
    ]
    # More columns give closer calls, so take the largest that are still quick.
    chosen = [each for each in usable if each.case.size < SMALL_CASE][-RETRIED_CASES:] or usable
    foretold = []
    for attempt in range(RETRIALS if chosen else 0):
        old = chosen[attempt % len(chosen)]
        try:
            case = aimed(old.case, old.case.query, theory, seed=str(attempt))
            answer = ask(case)
        except NO_ANSWER:  # The theory gives no answer here, or the program has broken down.
            continue
        roughly = observe(case, answer, max(old.tolerance, TOSS_UP))
        if roughly and not roughly.fits(theory):
            return None
        exactly = observe(case, answer, old.tolerance)
        if exactly and exactly.fits(theory):
            foretold.append(exactly)
    return foretold
