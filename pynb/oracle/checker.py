"""Put the cases to a port and report on its answers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import combinations
from typing import Any

from ..cells import one_of
from ..errors import PynbError
from .cases import TOLERANCES, cases, suites_in
from .cases.case import Case
from .cases.queries import aimed
from .diagnosis import Observation, diagnose, observed
from .judge import Answer, invalidity, objection, verdict_on_fitted
from .ports import ask_class
from .program import Broken
from .report import Fault, Report, excerpt
from .shrink import shrink
from .sketch import Theory, conventions_in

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

    A classifier needs `fit(X, y)`, and `predict_proba(X)` or `predict(X)`. The suite "weights" passes
    `sample_weight=`. The suite "stream" calls `partial_fit(X, y)`, with `classes=` if it takes that, and
    `merge(other)`, which returns a model of both trainings, or makes this one so and returns None.

    A case is unsupported if a method is lacking, if the factory refuses its parameters with a TypeError or
    a ValueError, or if anything raises NotImplementedError. Any other exception is the case's answer.

    >>> from pynb import GaussianNB
    >>> check(GaussianNB, suite="edge")
    """
    __tracebackhide__ = True  # pytest then shows the report without this function's source
    if not callable(factory):
        raise PynbError(
            f"check needs a class or a function that makes a classifier, not {factory!r}"
        )
    examiner = Examiner(partial(ask_class, factory, convert), allow, tolerance, precision)
    suites = suites_in(suite)
    report = examiner.examine(", ".join([model, *suites]), cases(model, suites, precision))
    if not report.ok:
        raise AssertionError(str(report))


class Examiner:
    """One run of cases past one port."""

    def __init__(
        self,
        ask: Callable[[Case], Answer],
        allow: str | Iterable[str] = (),
        tolerance: float | None = None,
        precision: int = 64,
    ) -> None:
        usual = TOLERANCES[one_of("precision", precision, list(TOLERANCES))]
        self.tolerance = usual if tolerance is None else tolerance
        if not isinstance(self.tolerance, (int, float)) or not 0 < self.tolerance < 0.5:
            raise PynbError(f"tolerance must be above 0 and below 0.5, not {tolerance!r}")
        self.ask, self.allowed = ask, conventions_in(allow)
        self.answers: dict[Case, Answer] = {}  # those that were not "unsupported"
        self.unsupported: list[Case] = []
        self.cause = self.broken = ""

    def examine(self, title: str, questions: list[Case]) -> Report:
        self._put(questions)
        self.theory = followed = self._followed()
        self._under = cache(lambda case: case.under(followed))
        if followed and not any(map(self._flaw, questions)):
            # The queries lay near the textbook's boundaries. A second mistake would show near the port's own.
            movable = [
                case for case in self.answers if case.suite != "edge" and len(case.query) > 1
            ]
            again = {case: aimed(case, case.query, followed, "again") for case in movable}
            self._put(again.values())
            questions = [
                again[case] if again.get(case) in self.answers else case for case in questions
            ]
        failed = list(filter(self._flaw, questions))
        self._put(control for case in failed for control in case.controls)
        faults = self._faults(failed) if failed else []
        answered = [case for case in questions if case in self.answers]
        return Report(
            title=title,
            passed=len(answered) - len(faults),
            unsupported=[case.name for case in questions if case in self.unsupported],
            unchecked=[] if self.broken else list(self._unchecked(questions)),
            conventions=[quirk.name for quirk in self.theory if quirk.name],
            faults=faults,
            broken=self.broken,
        )

    def _put(self, questions: Iterable[Case]) -> None:
        """Ask those that are new, for as long as the port answers."""
        try:
            for case in questions:
                if not (self.broken or case in self.answers or case in self.unsupported):
                    if "unsupported" in (answer := self.ask(case)):
                        self.unsupported.append(case)
                    else:
                        self.answers[case] = answer
        except Broken as error:
            self.broken = str(error)

    def _followed(self) -> Theory:
        """An allowed convention is not required, but a port that follows it must do so in every case."""
        subsets = [
            each for n in range(len(self.allowed) + 1) for each in combinations(self.allowed, n)
        ]
        seen = observed(self.answers.items(), self.tolerance) if self.allowed else []
        return max(subsets, key=lambda theory: sum(o.fits(theory) for o in seen))

    def _unchecked(self, questions: list[Case]) -> Iterator[str]:
        """Each suite in which nothing was compared. A stream that only calls `fit` does not count."""
        for suite in dict.fromkeys(case.suite for case in questions):
            telling = [
                case for case in questions if case.suite == suite and (case.needs or not case.steps)
            ]
            if not any(case in self.answers and self._under(case).replies for case in telling):
                lacking = sorted(
                    {need for case in telling for need in case.needs if len(case.needs) == 1}
                )
                hint = f", which needs {' or '.join(lacking)}" * all(case.needs for case in telling)
                yield f"Nothing was checked in the suite {suite}{hint}: its cases were unsupported."

    def _flaw(self, case: Case) -> str | None:
        answer = self.answers.get(case)
        return objection(self._under(case), answer, self.tolerance) if answer else None

    def _symptoms(self, case: Case, answer: Answer) -> tuple[str | None, bool]:
        """What is wrong with an answer, and whether the cause that was found gives that very answer."""
        flaw = objection(case, answer, self.tolerance)
        if flaw and "error" in answer:  # other numbers in its message do not make another exception
            return flaw + re.sub("[0-9]+", "", str(answer["error"])), False
        valid = bool(flaw and self.cause) and not invalidity(case, answer, self.tolerance)
        return flaw, valid and Observation(case, answer, self.tolerance).fits(self.theory)

    def _faults(self, failed: list[Case]) -> list[Fault]:
        first = next(iter(self.answers))
        if not self._flaw(first) and self._fails_again(first, ROUNDING + self.tolerance):
            known = ["it was right when first asked a case, and wrong when asked it again"]
            return [Fault(case, self.answers[case], MEMORY, True, known, False) for case in failed]
        seen = observed(zip(map(self._under, self.answers), self.answers.values()), self.tolerance)
        self.theory, self.cause = diagnose(seen, self.theory, self.allowed, self.ask)
        fitting = {o.case for o in seen if self.cause and o.fits(self.theory)}
        self.explained = {case for case in self.answers if self._under(case) in fitting}
        faults = []
        for number, ((cause, _), alike) in enumerate(self._grouped(failed).items()):
            error = self.answers[alike[0]].get("error")
            symptom = f"{self._flaw(alike[0])}" + f" ({excerpt(str(error), 200)})" * (
                error is not None
            )
            known = [] if alike[0] in self.explained else list(self._known(alike, cause, symptom))
            for case in alike:
                small, answer = self._under(case), self.answers[case]
                if shrunk := number < FAULTS_TO_SHRINK and case is alike[0]:
                    small, answer = shrink(small, answer, self.ask, self._symptoms)
                    known += map(excerpt, verdict_on_fitted(small, answer, self.tolerance))
                faults.append(Fault(small, answer, cause or symptom, bool(cause), known, shrunk))
        return faults

    def _grouped(self, failed: list[Case]) -> dict[tuple[str, object], list[Case]]:
        """Cases that fail alike, by their cause; or by "" and their symptoms."""
        unknown = [
            case for case in failed if case not in self.explained and self._is_isolated(case)
        ]
        # A twin proves nothing beside another mistake, of which its case may show one more effect.
        alone = self._is_conventional() and all(
            case.proves or case.suite == "edge" for case in unknown
        )
        groups: dict[tuple[str, object], list[Case]] = {}
        for case in sorted(failed, key=lambda case: case not in self.explained):
            if case in self.explained:
                key: tuple[str, object] = self.cause, None
            elif (
                case.proves
                and case in unknown
                and alone
                and self._fails_again(case, self.tolerance)
            ):
                key = case.catches, None
            elif "error" in self.answers[case]:
                key = "", self._symptoms(self._under(case), self.answers[case])
            else:  # an edge case is about one thing, unless plainer cases fail too
                key = (
                    "",
                    (self._flaw(case), case.catches * (case.suite == "edge" and case in unknown)),
                )
            groups.setdefault(key, []).append(case)
        return groups

    def _fails_again(self, case: Case, tolerance: float) -> bool:
        """A fault that comes and goes is not due to what sets a case apart from its twin."""
        with suppress(Broken):
            return bool(objection(self._under(case), self.ask(case), tolerance))
        return bool(self._flaw(case))

    def _is_conventional(self) -> bool:
        return all(quirk.name for quirk in self.theory)

    def _is_close(self, case: Case) -> bool:
        """Whether rounding alone may have spoiled the posteriors."""
        answer = self.answers[case]
        return bool({"proba", "joint_log"} & {*answer}) and not objection(
            self._under(case), answer, ROUNDING
        )

    def _is_isolated(self, case: Case) -> bool:
        """Whether the case is plainly wrong, though its controls pass or differ only by a convention."""
        return not self._is_close(case) and all(
            each in self.answers
            and (not self._flaw(each) or each in self.explained and self._is_conventional())
            for each in case.controls
        )

    def _known(self, alike: list[Case], cause: str, symptom: str) -> Iterator[str]:
        """What can be said of cases that no quirk explains."""
        isolated = {
            case.catches: case for case in alike[::-1] if case.controls and self._is_isolated(case)
        }
        if cause:
            yield symptom
        if len(isolated) <= (
            1 if "error" in self.answers[alike[0]] else 2
        ):  # more would point nowhere
            for catches, case in isolated.items():
                aim = f", which is built to expose {catches}" * (not cause)
                yield f"{case.controls[0].name!r} is free of this fault, unlike {case.name!r}{aim}"
        if all(map(self._is_close, alike)):
            yield f"each posterior is within {ROUNDING}: has the port 32 bits, or does it print few digits?"
