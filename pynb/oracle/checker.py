"""Ask a port the cases, and report on its answers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

from ..errors import PynbError
from ..inputs.values import one_of
from .cases import cases_for_a_class, suites_in
from .cases.case import Case
from .cases.queries import aimed
from .findings import Finding, Reporter
from .judge import TOLERANCES, Ask
from .ports import ask_class
from .proofs import Investigation
from .quirks import Theory, theory_of
from .report import Report
from .transcript import Transcript

ACCEPT_SKIPS = "unsupported"  # It is allowed like a convention.
LOOSEST_TOLERANCE = 0.5  # At this one, a coin toss would pass.


def check(
    factory: Callable[..., object],
    model: str = "gaussian",
    suite: str | Iterable[str] = "core",
    allow: str | Iterable[str] = (),
    tolerance: float | None = None,
    convert: Callable[[list[Any]], object] | None = None,
    precision: int = 64,
) -> None:
    """Hold a classifier to exact arithmetic. If it fails, raise an AssertionError with a report.

    factory (callable): a class, or a function, that makes an untrained classifier when it is
        called as `factory(**params)`.
    model (str, default "gaussian"): what it should compute: "gaussian", "multinomial",
        "bernoulli", "complement", "categorical", "text" or "mixed".
    suite (str or iterable of str, default "core"): the cases to run: one or more of "core",
        "edge", "all" (those two), "weights", "missing" and "stream".
    allow (str or iterable of str, default ()): conventions to accept, such as
        "variance-ddof-1". With "unsupported", the classifier may also skip cases freely.
    tolerance (float, default None): how far a posterior may be from the exact one. None means
        1e-6, or 1e-3 with `precision=32`.
    convert (callable, default None): is applied to each list that the classifier is given, as
        `numpy.array` would be. With None it gets plain lists.
    precision (int, default 64): the bits in its floats, 64 or 32. With 32, the edge cases keep to
        numbers that 32 bits can hold.

    A classifier needs `fit(X, y)`, and `predict_proba(X)` or `predict(X)`. The suite "weights"
    passes `sample_weight=`. The suite "stream" calls `partial_fit(X, y)`, with `classes=` if it
    takes that, and `merge(other)`, which returns a model of both trainings, or else makes this one
    so and returns None.

    A case is skipped if a method is lacking, if the factory refuses its parameters with a
    TypeError or a ValueError, or if anything raises NotImplementedError. So is the one case whose
    labels are not 0, 1, 2 and so on, if it raises anything. Any other exception is the case's
    answer. The check fails if the classifier skips a case that has no parameters, and needs only
    `fit` and a prediction, or what the classifier does in other cases.

    >>> from pynb import GaussianNB
    >>> check(GaussianNB, suite="edge")
    """
    __tracebackhide__ = True  # pytest then shows the report without this function's source.
    if not callable(factory):
        raise PynbError(
            f"check needs a class or a function that makes a classifier, not {factory!r}"
        )
    # A pass prints nothing, so nobody would see that cases were skipped.
    ask = partial(ask_class, factory, convert)
    examiner = Examiner(ask, allow, tolerance, precision, share_to_skip=0)
    suites = suites_in(suite)
    title = ", ".join([model, *suites])
    report = examiner.examine(title, cases_for_a_class(model, suites, precision))
    if not report.ok:
        raise AssertionError(str(report))


class Allowed(NamedTuple):
    """What the caller accepts in a port."""

    conventions: Theory
    skips: bool


def allowed_by(allow: str | Iterable[str]) -> Allowed:
    words = [allow] if isinstance(allow, str) else list(allow)
    conventions = theory_of(word for word in words if word != ACCEPT_SKIPS)
    return Allowed(conventions, skips=ACCEPT_SKIPS in words)


class Examiner:
    """Checks one port, which may skip `share_to_skip` of the cases that it could answer."""

    def __init__(
        self,
        ask: Ask,
        allow: str | Iterable[str] = (),
        tolerance: float | None = None,
        precision: int = 64,
        share_to_skip: float = 0.5,
    ) -> None:
        one_of("precision", precision, list(TOLERANCES))
        if tolerance is None:
            tolerance = TOLERANCES[precision]
        if not isinstance(tolerance, (int, float)) or not 0 < tolerance < LOOSEST_TOLERANCE:
            raise PynbError(
                f"tolerance must be above 0 and below {LOOSEST_TOLERANCE}, not {tolerance!r}"
            )
        self.transcript = Transcript(ask, tolerance)
        self.allowed = allowed_by(allow)
        self.share_to_skip = 1 if self.allowed.skips else share_to_skip

    def examine(self, title: str, cases: list[Case]) -> Report:
        """Ask the cases, judge the answers, and look for the cause of any that fail."""
        transcript = self.transcript
        transcript.ask_all(cases)
        followed = self._followed()
        flaws = transcript.flaws(followed)
        if followed and not flaws:
            cases = [self._asked_again(case, followed) for case in cases]
            flaws = transcript.flaws(followed)
        failed = [case for case in cases if case in flaws]

        theory = followed
        findings: list[Finding] = []
        if failed:
            transcript.ask_all(control for case in failed for control in case.controls)
            investigation = Investigation(transcript, followed, self.allowed.conventions)
            theory = investigation.theory
            findings = Reporter(investigation).findings(failed)

        answered = [case for case in cases if case in transcript.answers]
        return Report(
            title=title,
            passed=len(answered) - len(failed),
            unsupported=[case.name for case in cases if case in transcript.unsupported],
            unchecked=[] if transcript.broken else self._unchecked(cases),
            conventions=[quirk.spelling for quirk in theory if quirk.is_convention],
            findings=findings,
            broken=transcript.broken,
        )

    def _followed(self) -> Theory:
        """Of the allowed conventions, the fewest that fit the most answers.

        None is required, but a port that follows one must do so in every case.
        """
        allowed = self.allowed.conventions
        if not allowed:
            return ()
        observations = self.transcript.observations(()).values()
        subsets = [subset for n in range(len(allowed) + 1) for subset in combinations(allowed, n)]
        return max(subsets, key=lambda subset: sum(each.fits(subset) for each in observations))

    def _asked_again(self, case: Case, followed: Theory) -> Case:
        """The case with queries near the port's own boundaries, where a second mistake would show.

        Its first queries lay near the textbook's boundaries, which a convention moves.
        """
        if case not in self.transcript.answers or case.suite == "edge" or len(case.query) == 1:
            return case
        again = replace(aimed(case, case.query, followed, seed="again"), difference="")
        self.transcript.ask_all([again])
        return again if again in self.transcript.answers else case

    def _unchecked(self, cases: list[Case]) -> list[str]:
        """Why too little was checked to call it a pass."""
        defined = [case for case in cases if case.replies]
        return self._empty_suites(defined) or self._too_many_skips(defined)

    def _empty_suites(self, cases: list[Case]) -> list[str]:
        """A sentence for each suite whose cases were all skipped."""
        by_suite: dict[str, list[Case]] = {}
        for case in cases:
            if case.needs or not case.steps:  # A stream that only fits says nothing of streams.
                by_suite.setdefault(case.suite, []).append(case)
        return [
            nothing_checked(suite, of_suite)
            for suite, of_suite in by_suite.items()
            if self.transcript.unsupported.issuperset(of_suite)
        ]

    def _too_many_skips(self, cases: list[Case]) -> list[str]:
        """A sentence, if the port skipped too many of the cases that it should be able to answer.

        Those are the cases that need nothing special, or only what the port does in another case.
        A case with parameters is not one, as a port may take some values and refuse others.
        """
        plain = [case for case in cases if not case.params]
        needs_met = [set(), *(case.needs for case in plain if case in self.transcript.answers)]
        within_reach = [case for case in plain if case.needs in needs_met]
        skipped = self.transcript.unsupported.intersection(within_reach)
        if len(skipped) <= self.share_to_skip * len(within_reach):
            return []
        return [
            f"The port skipped {len(skipped)} of the {len(within_reach)} cases that it should be "
            f'able to answer. To accept that, pass allow="{ACCEPT_SKIPS}" or '
            f"--allow {ACCEPT_SKIPS}."
        ]


def nothing_checked(suite: str, cases: list[Case]) -> str:
    where = f"the suite {suite}"
    if all(case.needs for case in cases):
        fewest = min(len(case.needs) for case in cases)
        choices = {" and ".join(sorted(case.needs)) for case in cases if len(case.needs) == fewest}
        where += f", which needs {' or '.join(sorted(choices))}"
    return f"Nothing was checked in {where}: its cases were unsupported."
