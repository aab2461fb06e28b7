"""The exact model in floats, with some port's quirks: quick enough to try a thousand theories."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from copy import copy
from typing import Any, NamedTuple

from ..hints import Label, Row
from .exact.arithmetic import Number
from .exact.columns import Cell, Column, Table, weighted_sum
from .exact.model import (
    Bernoulli,
    Categorical,
    Distribution,
    ExactModel,
    Example,
    Normal,
    Params,
    Reply,
)
from .quirks import Theory, conventions_of

USUAL_WORDS: Callable[[str], list[str]] = re.compile(r"\w+").findall


class Spread(NamedTuple):
    """What a class's variance is estimated from."""

    variance: float  # the right one
    cells: list[Cell]  # the class's own
    column: Column  # those of every class


class Count(NamedTuple):
    """What a probability is estimated from: an outcome that was met x times in n."""

    x: float
    n: float
    outcomes: int
    alpha: float
    classes: int
    columns: int


class WrongFormulas(NamedTuple):
    """The steps at which a port may slip. `mistakes.py` has the formulas. None is the right one."""

    params: Callable[[Params], Params] | None = None
    rows: Callable[[list[Example]], list[Example]] | None = None
    label_order: Callable[[Label], str] | None = None
    letter_case: Callable[[str], str] | None = None
    words: Callable[[str], list[str]] | None = None
    cell: Callable[[float], float] | None = None
    has_prior: Callable[[], bool] | None = None
    prior_weight: Callable[[Example], Number] | None = None
    variance: Callable[[Spread], float] | None = None
    outcomes: Callable[[list[float]], int] | None = None
    class_total: Callable[[list[Example], Label], Number] | None = None
    probability: Callable[[Count], float] | None = None
    density: Callable[[float, float], float] | None = None
    flag: Callable[[float, float, bool], float] | None = None
    terms: Callable[[list[float]], list[float]] | None = None
    score: Callable[[float, list[float]], float] | None = None
    scores: Callable[[list[float]], list[float]] | None = None
    ranking: Callable[[list[float]], list[float]] | None = None


def formulas_of(theory: Theory) -> WrongFormulas:
    by_step: dict[str, Any] = {quirk.step: quirk.formula for quirk in theory if quirk.step}
    return WrongFormulas(**by_step)


class Sketch(ExactModel):
    """Each method uses the wrong formula for its step if there is one, and else the right one."""

    def __init__(
        self, name: str, examples: list[Example], params: Params, theory: Theory = ()
    ) -> None:
        self.wrong = formulas_of(theory)
        if self.wrong.params:
            params = self.wrong.params(params)
        if self.wrong.rows:
            examples = self.wrong.rows(examples)
        super().__init__(name, examples, params, conventions_of(theory))

    def asked_with(self, theory: Theory) -> Sketch:
        """This fitted model, with the mistakes that the theory makes in queries."""
        model = copy(self)
        model.wrong = formulas_of(tuple(quirk for quirk in theory if quirk.in_queries))
        return model

    def number(self, x: Any) -> float:
        return float(x)

    # Reading rows

    def words(self, message: Row) -> list[str]:
        if not self.wrong.letter_case and not self.wrong.words:
            return super().words(message)
        if self.wrong.letter_case:
            message = self.wrong.letter_case(message)
        elif "case-kept" not in self.conventions:
            message = message.lower()
        return (self.wrong.words or USUAL_WORDS)(message)

    def cells(self, row: Row) -> dict[Hashable, Any]:
        cells = super().cells(row)
        if self.wrong.cell:
            return {column: self.wrong.cell(x) for column, x in cells.items()}
        return cells

    # Training

    def ordered(self, labels: list[Label]) -> list[Label]:
        if self.wrong.label_order:
            return sorted(set(labels), key=self.wrong.label_order)
        return super().ordered(labels)

    def has_prior(self) -> bool:
        return self.wrong.has_prior() if self.wrong.has_prior else super().has_prior()

    def prior_weight(self, example: Example) -> Number:
        if self.wrong.prior_weight:
            return self.wrong.prior_weight(example)
        return super().prior_weight(example)

    def normal(self, cells: list[Cell], column: Column, floor: Number | None) -> Normal:
        right = super().normal(cells, column, floor)
        if self.wrong.variance:
            spread = Spread(float(right.variance), cells, column)
            return Normal(right.mean, self.wrong.variance(spread))
        return right

    def shares(self, table: Table, c: int, outcomes: int) -> Categorical:
        if self.wrong.outcomes:
            counts = [float(weighted_sum(column[c])) for column in table.values()]
            outcomes = self.wrong.outcomes(counts)
        return super().shares(table, c, outcomes)

    def class_total(self, counts: dict[Hashable, Number], c: int) -> Number:
        if self.wrong.class_total:
            return self.wrong.class_total(self.examples, self.classes[c])
        return super().class_total(counts, c)

    def probability(self, count: Number, n: Number, outcomes: int) -> Number:
        if self.wrong.probability:
            counted = Count(
                x=float(count),
                n=float(n),
                outcomes=outcomes,
                alpha=float(self.alpha),
                classes=len(self.classes),
                columns=len(self.examples[0].row),
            )
            return self.wrong.probability(counted)
        return super().probability(count, n, outcomes)

    # Scoring

    def log_likelihood(self, distribution: Distribution, x: Any) -> Number:
        if self.wrong.density and isinstance(distribution, Normal):
            return self.wrong.density(x - distribution.mean, float(distribution.variance))
        if self.wrong.flag and isinstance(distribution, Bernoulli):
            return self.wrong.flag(float(distribution.probability), x, x > distribution.threshold)
        return super().log_likelihood(distribution, x)

    def score(self, prior: Number, log_likelihoods: list[Number]) -> Number:
        if self.wrong.terms:
            log_likelihoods = list(self.wrong.terms(floats(log_likelihoods)))
        if self.wrong.score:
            return self.wrong.score(float(prior), floats(log_likelihoods))
        return super().score(prior, log_likelihoods)

    def joint_log(self, row: Row) -> list[Number]:
        scores = super().joint_log(row)
        if self.wrong.scores:
            return list(self.wrong.scores(floats(scores)))
        return scores

    def reply(self, row: Row) -> Reply:
        right = super().reply(row)
        if self.wrong.ranking:
            ranks = self.wrong.ranking(floats(self.joint_log(row)))
            return Reply(right.proba, dict(zip(self.classes, ranks)))
        return right


def floats(numbers: list[Number]) -> list[float]:
    return list(map(float, numbers))
