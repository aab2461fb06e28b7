"""Put the cases to a port and report on its answers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import combinations
from typing import Any

from ..errors import PynbError
from .cases import TOLERANCES, cases, suites_in
from .cases.case import Case
from .diagnosis import Finding, Observation, Theory, diagnose, observed
from .exact.conventions import CONVENTIONS, convention
from .judge import FITTED_KEYS, Answer, differences, fitted, invalidity, objection
from .ports import ask_class
from .program import Broken
from .report import Fault, Report, excerpt
from .shrink import shrink

FAULTS_TO_SHRINK = 3
MEMORY = "state that outlives a model: a shared or static variable, or memory that is never cleared"
ROUNDING = TOLERANCES[32]  # the largest error that may be put down to precision


def check(
    factory: Callable[..., object],
    model: str = "gaussian",
    suite: str | Iterable[str] = "core",
    allow: str | Iterable[str] = (),
    tolerance: float | None = None,
    convert: Callable[[list[Any]], object] | None = None,
    precision: int = 64,
) -> None:
    """Hold the classifiers that `factory(**params)` makes to exact arithmetic.

    A disagreement raises an AssertionError that holds the report. `allow` names conventions to accept,
    and `convert`, such as `numpy.array`, is applied to each list that the classifier is given.

    >>> from pynb import GaussianNB
    >>> check(GaussianNB, suite=["edge", "stream"])
    """
    __tracebackhide__ = True  # pytest then shows the report without this function's source
    if not callable(factory):
        raise PynbError(f"check needs a class or a function that makes a classifier, not {factory!r}")
    examiner = Examiner(partial(ask_class, factory, convert), allow, tolerance, precision)
    suites = suites_in(suite)
    report = examiner.examine(", ".join([model, *suites]), cases(model, suites, precision))
    if not report.ok:
        raise AssertionError(str(report))


def conventions_in(names: str | Iterable[str]) -> Theory:
    """In the order in which they apply: a variance is divided before it is floored."""
    quirks = {convention(name) for name in ([names] if isinstance(names, str) else names)}
    return tuple(sorted(quirks, key=lambda q: (list(CONVENTIONS).index(q.name.partition("=")[0]), q.name)))


class Examiner:
    """One run of cases past one port."""

    def __init__(
        self,
        ask: Callable[[Case], Answer],
        allow: str | Iterable[str] = (),
        tolerance: float | None = None,
        precision: int = 64,
    ) -> None:
        if precision not in TOLERANCES:
            raise PynbError(f"precision must be 32 or 64, not {precision!r}")
        self.tolerance = TOLERANCES[precision] if tolerance is None else tolerance
        if not isinstance(self.tolerance, (int, float)) or not 0 < self.tolerance < 0.5:
            raise PynbError(f"tolerance must be above 0 and below 0.5, not {tolerance!r}")
        self.ask, self.allowed = ask, conventions_in(allow)
        self.answers: dict[Case, Answer] = {}
        self.finding, self.broken = Finding(()), ""

    def examine(self, title: str, questions: list[Case]) -> Report:
        try:
            for case in questions:
                self.answers[case] = self.ask(case)
            self.followed = self._followed()
            for control in [control for case in questions if self._flaw(case) for control in case.controls]:
                self.answers[control] = self.answers.get(control) or self.ask(control)
        except Broken as error:
            self.broken, self.followed = str(error), self._followed()
        asked = [case for case in questions if case in self.answers]
        supported = [case for case in asked if "unsupported" not in self.answers[case]]
        faults = self._faults([case for case in supported if self._flaw(case)])
        return Report(
            title=title,
            passed=len(supported) - len(faults),
            compared=sum(self._under(case).replies is not None for case in supported),
            unsupported=[case.name for case in asked if case not in supported],
            conventions=[
                quirk.name for quirk in self.finding.theory or self.followed if quirk.name and asked[0].X
            ],
            faults=faults,
            broken=self.broken,
        )

    def _followed(self) -> Theory:
        """An allowed convention is not required, but a port that follows it must do so in every case."""
        subsets = [each for n in range(len(self.allowed) + 1) for each in combinations(self.allowed, n)]
        seen = observed(self.answers.items(), self.tolerance) if self.allowed else []
        followed = max(subsets, key=lambda theory: sum(o.fits(theory) for o in seen))
        self._under = cache(lambda case: case.under(followed))
        return followed

    def _flaw(self, case: Case) -> str | None:
        answer = self.answers.get(case, {"unsupported": True})
        return objection(self._under(case), answer, self.tolerance)

    def _symptoms(self, case: Case, answer: Answer) -> tuple[str | None, bool]:
        """What is wrong with an answer, and whether the cause that was found gives that very answer."""
        flaw = objection(case, answer, self.tolerance)
        if flaw and "error" in answer:  # other numbers in its message do not make another exception
            return flaw + re.sub("[0-9]+", "", str(answer["error"])), False
        valid = bool(flaw and self.finding.cause) and not invalidity(case, answer, self.tolerance)
        return flaw, valid and Observation(case, answer, self.tolerance).fits(self.finding.theory)

    def _faults(self, failed: list[Case]) -> list[Fault]:
        if not failed:
            return []
        if self._has_memory():
            known = ["it was right when first asked a case, and wrong when asked it again"]
            return [Fault(case, self.answers[case], MEMORY, True, known, False) for case in failed]
        answers = [(self._under(case), answer) for case, answer in self.answers.items()]
        self.seen = {o.case: o for o in observed(answers, self.tolerance)}
        self.finding = diagnose(
            list(self.seen.values()), self.followed, self.allowed, self.ask, {case.name for case in failed}
        )
        # A control proves nothing beside another mistake, of which its case may show one more effect.
        unknown = [case for case in failed if not self._is_explained(case) and self._is_isolated(case)]
        alone = self._is_conventional() and all(case.proves or case.suite == "edge" for case in unknown)
        groups: dict[tuple[str, object], list[Case]] = {}
        for case in sorted(failed, key=lambda case: not self._is_explained(case)):
            if self._is_explained(case):
                key: tuple[str, object] = self.finding.cause, None
            elif case.proves and case in unknown and alone and self._fails_again(case):
                key = case.catches, None
            elif "error" in self.answers[case]:
                key = "", self._symptoms(self._under(case), self.answers[case])
            else:  # an edge case is about one thing, unless plainer cases fail too
                key = "", (self._flaw(case), case.catches * (case.suite == "edge" and case in unknown))
            groups.setdefault(key, []).append(case)
        faults = []
        for number, ((cause, _), alike) in enumerate(groups.items()):
            error = self.answers[alike[0]].get("error")
            symptom = f"{self._flaw(alike[0])}" + f" ({excerpt(str(error), 200)})" * (error is not None)
            known = [] if self._is_explained(alike[0]) else list(self._known(alike, cause, symptom))
            for case in alike:
                small, answer = self._under(case), self.answers[case]
                if shrunk := number < FAULTS_TO_SHRINK and case is alike[0]:
                    small, answer = shrink(small, answer, self.ask, self._symptoms)
                    known += self._fitted_values(small, answer)
                faults.append(Fault(small, answer, cause or symptom, bool(cause), known, shrunk))
        return faults

    def _has_memory(self) -> bool:
        """Whether the first case that it answered passed, and now fails."""
        case = next(case for case, answer in self.answers.items() if "unsupported" not in answer)
        with suppress(Broken):
            return not self._flaw(case) and bool(
                objection(self._under(case), self.ask(case), ROUNDING + self.tolerance)
            )
        return False

    def _fails_again(self, case: Case) -> bool:
        """A fault that comes and goes is not due to what sets a case apart from its twin."""
        with suppress(Broken):
            return bool(objection(self._under(case), self.ask(case), self.tolerance))
        return True

    def _is_explained(self, case: Case) -> bool:
        seen = self.seen.get(self._under(case))
        return bool(self.finding.cause and seen and seen.fits(self.finding.theory))

    def _is_conventional(self) -> bool:
        return all(quirk.name for quirk in self.finding.theory)

    def _is_close(self, case: Case) -> bool:
        """Whether rounding alone may have spoiled the posteriors."""
        answer = self.answers[case]
        return bool(answer.keys() & {"proba", "joint_log"}) and not objection(
            self._under(case), answer, ROUNDING
        )

    def _is_isolated(self, case: Case) -> bool:
        """Whether the case is plainly wrong, though its controls pass or differ only by a convention."""
        return not self._is_close(case) and all(
            "unsupported" not in self.answers.get(control, {"unsupported": True})
            and (not self._flaw(control) or self._is_explained(control) and self._is_conventional())
            for control in case.controls
        )

    def _known(self, alike: list[Case], cause: str, symptom: str) -> Iterator[str]:
        """What can be said of cases that no quirk explains."""
        isolated = {case.catches: case for case in alike[::-1] if case.controls and self._is_isolated(case)}
        if cause:
            yield symptom
        if len(isolated) <= (1 if "error" in self.answers[alike[0]] else 2):  # more would point nowhere
            for catches, case in isolated.items():
                aim = f", which is built to expose {catches}" * (not cause)
                yield f"{case.controls[0].name!r} is free of this fault, unlike {case.name!r}{aim}"
        if self.finding.lead and not cause and self._under(alike[0]) in self.seen:
            yield self.finding.lead
        if all(map(self._is_close, alike)):
            yield f"each posterior is within {ROUNDING}: has the port 32 bits, or does it print few digits?"

    def _fitted_values(self, case: Case, answer: Answer) -> list[str]:
        if not (answer.keys() & set(FITTED_KEYS) and case.X and case.replies):
            return []
        compared = list(differences(fitted(case), answer, self.tolerance))
        if first := next(filter(None, compared), None):
            return [f"in the example, the first fitted value that differs: {excerpt(first)}"]
        return [f"in the example, the {len(compared)} fitted values that it gave are right"] * bool(compared)
