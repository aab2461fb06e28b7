"""Find the quirks that give a port's very answers, and say so only if the evidence is enough.

A theory is up to three quirks. It is a cause if it reproduces every right answer and three quarters of the
ordinary wrong ones, if each of its quirks is needed for answers that luck would match less than once in
2 ** 24 times, and if it has at most one rival.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import accumulate, cycle, islice
from math import log2

from .cases.case import Case
from .cases.queries import aimed
from .exact.conventions import CONVENTIONS, NUMBERS
from .exact.model import ExactModel, Reply
from .judge import Answer, Claim, agrees, claims, invalidity
from .mistakes import mistakes
from .sketch import Quirk, Theory, conventions_in

MOST_QUIRKS, BEAM, RETRIALS, MOST_CASES = 3, 3, 8, 200
TOSS_UP = 0.003  # nearer to a tie than this, a port of few digits may give either label
ENOUGH_BITS, BITS_IN_A_ROW = 24, 10
SMALL_CASE = 3000  # cells or characters
NO_ANSWER = (ArithmeticError, ValueError)  # what a wrong formula raises, as on the log of 0
USUAL = conventions_in(
    name + (k and f"={k}") for name in CONVENTIONS for k in NUMBERS.get(name, [""])
)


class Observation:
    """A valid answer to one case, and what each theory makes of it."""

    def __init__(self, case: Case, answer: Answer, tolerance: float) -> None:
        self.case, self.tolerance, self.verdicts = case, tolerance, dict[Theory, bool]()
        rows = zip(case.query, claims(case, answer), case.replies or ())
        # Wrong rows come first, as that is where a false theory falls.
        self.rows = sorted(rows, key=lambda row: agrees(row[2], row[1], tolerance))
        _, claim, exact = self.rows[0]
        self.wrong, self.only_labels = not agrees(exact, claim, tolerance), not claim[0]
        self.firm = (
            case.suite != "edge" or not self.wrong
        )  # at the edges, rounding spoils any theory

    def replies(self, theory: Theory) -> Iterator[tuple[Reply | None, Claim]]:
        """The theory's reply to each row beside the port's, ending with None if it has no more."""
        try:
            model = self.case.sketch(theory)
            for row, claim, _ in self.rows:
                yield model.reply(row), claim
        except NO_ANSWER:
            yield None, ([], None)

    def fits(self, theory: Theory) -> bool:
        if theory not in self.verdicts:
            pairs = self.replies(theory)
            self.verdicts[theory] = all(
                r and agrees(r, claim, self.tolerance) for r, claim in pairs
            )
        return self.verdicts[theory]

    def is_moved_by(self, quirk: Quirk) -> bool:
        """Whether the quirk changes the reply to the first row."""
        before, after = (next(self.replies(theory))[0] for theory in ((), (quirk,)))
        return bool(before and after and not agrees(after, ([before.proba], None), self.tolerance))

    def evidence(self, without: Theory) -> float:
        """Bits of luck that it would take to match the rows which this theory does not."""
        bits: dict[object, float] = {}
        others = [reply for reply, _ in self.replies(without)] + [None] * len(self.rows)
        for i, (other, (_, claim, _)) in enumerate(zip(others, self.rows)):
            if not (other and agrees(other, claim, self.tolerance)):
                # A label is one bit, and so is a posterior of 0 or 1. A repeated posterior counts once.
                doubt = (1 - max(claim[0][0]) if claim[0] else 0) / self.tolerance
                bits |= (
                    {round(doubt): min(log2(doubt), BITS_IN_A_ROW)} if doubt > 2 else {str(i): 1}
                )
        return sum(bits.values())


def observed(answers: Iterable[tuple[Case, Answer]], tolerance: float) -> list[Observation]:
    """The answers that theories can be held to: valid ones, to cases on which floats are good enough."""
    found = []
    for case, answer in islice(answers, MOST_CASES):
        if case.replies and "unsupported" not in answer and not invalidity(case, answer, tolerance):
            seen = Observation(case, answer, tolerance)
            pairs = zip(seen.replies(case.conventions), seen.rows)
            if all(
                r and agrees(r, ([exact.proba], None), tolerance / 10)
                for (r, _), (*_, exact) in pairs
            ):
                found.append(seen)
    return sorted(found, key=lambda seen: seen.case.cells)


def diagnose(
    seen: list[Observation], followed: Theory, allowed: Theory, ask: Callable[[Case], Answer]
) -> tuple[Theory, str]:
    """The theory that is the cause, and its telling; or else the conventions that were followed, and ""."""
    wrong, right = [o for o in seen if o.wrong], [o for o in seen if not o.wrong]
    if not wrong:
        return followed, ""
    quirks = list(dict.fromkeys([*USUAL, *allowed, *mistakes(wrong[0].case.model)]))
    # An allowed convention may have been taken up by chance, so the search also starts without it.
    explained = {theory: sum(o.fits(theory) for o in wrong) for theory in ((), followed)}
    frontier = list(explained)
    while frontier and max(explained.values()) < len(wrong):
        found = {
            theory: count
            for base in frontier
            for theory in extensions(base, quirks, wrong, right)
            if theory not in explained
            and (count := sum(o.fits(theory) for o in wrong)) > explained[base]
        }
        explained |= found
        growing = [theory for theory in found if len(theory) < MOST_QUIRKS]
        frontier = sorted(growing, key=lambda theory: (-found[theory], size(theory)))[:BEAM]
    ranked = sorted(
        (t for t in explained if t and explained[t]), key=lambda t: (-explained[t], size(t))
    )
    for best in [theory for theory in ranked if covers(theory, wrong)][:BEAM]:
        rivals = [t for t in ranked if (explained[t], size(t)) == (explained[best], size(best))]
        if len(rivals) <= 2 and is_supported(
            best, followed, [o for o in wrong if o.fits(best)], ask
        ):
            cause = "; or else, as the cases cannot tell them apart, ".join(map(told, rivals))
            return best, cause + ", as far as labels can tell" * all(o.only_labels for o in wrong)
    return followed, ""


def told(theory: Theory) -> str:
    return "it " + "; and it ".join(q.does + (q.name and f" ({q.name})") for q in theory)


def covers(theory: Theory, wrong: list[Observation]) -> bool:
    """A second fault may spoil a few cases. But a formula's parameter may show a rival, alike by default."""
    left = [o.case for o in wrong if o.firm and not o.fits(theory)]
    telling = any(case.params.keys() - {"ngram_range", "min_count"} for case in left)
    return len(left) <= sum(o.firm for o in wrong) / 4 and not telling


def size(theory: Theory) -> tuple[int, ...]:
    """How much a theory claims. A mistake claims more than a convention, and a confined one more still."""
    return (
        len(theory),
        sum(quirk.confined for quirk in theory),
        sum(not quirk.name for quirk in theory),
    )


def extensions(
    base: Theory, quirks: list[Quirk], wrong: list[Observation], right: list[Observation]
) -> list[Theory]:
    """The base with one more quirk, or two, such that it explains a further case and spoils none."""

    def joined(*more: Quirk) -> Theory:
        return tuple(sorted({*base, *more}, key=quirks.index))

    probe, *others = sorted((o for o in wrong if not o.fits(base)), key=lambda o: not o.firm)
    # The smallest open cases, and the edges, are the quickest way to dismiss a theory.
    probes = [probe, *others[:1], *(o for o in others if not o.firm and o.case.cells < 50)]
    likely = [theory for theory in map(joined, quirks) if any(o.fits(theory) for o in probes)]
    theories = [t for t in likely if all(o.fits(t) for o in right)]
    if not theories and not base and probe.firm and probe.case.cells < SMALL_CASE:
        # Two quirks may hide each other. One of the two is then taken to be a convention, or in the prior.
        pool = [q for q in quirks if probe.is_moved_by(q) and all(o.fits((q,)) for o in right[:2])]
        common = [q for q in pool if q.name or q.method == ExactModel.log_joint.__name__]
        pairs = {joined(a, b): None for a in common for b in pool if a != b}
        theories = [t for t in pairs if all(o.fits(t) for o in [probe, *right])]
    return theories


def is_supported(
    theory: Theory, followed: Theory, seen: list[Observation], ask: Callable[[Case], Answer]
) -> bool:
    def bits(quirk: Quirk) -> Iterator[float]:
        return accumulate(o.evidence(tuple(q for q in theory if q != quirk)) for o in seen)

    # Labels say little, so a port that gives no more must also foretell new ones, at the theory's boundary.
    labelled = [o for o in seen if o.case.X and o.firm and o.only_labels and not o.case.proves]
    small = [o for o in labelled if o.case.cells < SMALL_CASE / 2][-4:] or labelled
    for round_, old in zip(range(RETRIALS), cycle(small)):
        with suppress(*NO_ANSWER):
            case = aimed(old.case, old.case.query, theory, str(round_))
            asked = [(case, ask(case))]
            if not all(o.fits(theory) for o in observed(asked, max(old.tolerance, TOSS_UP))):
                return False
            seen = seen + [o for o in observed(asked, old.tolerance) if o.fits(theory)]
    return all(any(total >= ENOUGH_BITS for total in bits(q)) for q in theory if q not in followed)
