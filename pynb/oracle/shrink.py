"""Cut a failing case down to one that a person can work by hand."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from time import monotonic

from ..errors import PynbError
from .cases.case import Case
from .judge import Answer

# Limits on the work for one case, so that a wide case or a slow port still gets its report soon.
CELLS, SECONDS = 10_000, 5


def shrink(
    case: Case,
    answer: Answer,
    ask: Callable[[Case], Answer],
    symptoms: Callable[[Case, Answer], object],
) -> tuple[Case, Answer]:
    """Drop queries, columns and rows for as long as the port's answer shows the same symptoms."""
    budget, deadline = CELLS, monotonic() + SECONDS
    wanted, candidates = symptoms(case, answer), smaller(case)
    with suppress(PynbError):  # a program that breaks down now still has the fault already found
        while (candidate := next(candidates, None)) and budget > 0 and monotonic() < deadline:
            budget -= candidate.cells
            if is_fair(candidate, case) and symptoms(candidate, got := ask(candidate)) == wanted:
                case, answer, candidates = candidate, got, smaller(candidate)
    return case, answer


def smaller(case: Case) -> Iterator[Case]:
    width = max((len(row.split(" ") if isinstance(row, str) else row) for row in case.X), default=0)
    for drop, length in (
        (case.without_queries, len(case.query)),
        (case.without_columns, width),
        (case.without_rows, len(case.X)),
    ):
        step = length // 2
        while step:
            yield from (drop(slice(start, start + step)) for start in range(0, length, step))
            step //= 2


def is_fair(candidate: Case, case: Case) -> bool:
    """A smaller case must not become an edge case of another kind, which could fail for another reason."""
    return (
        {e.label for e in candidate.examples if e.weight} == set(case.y)
        and (set(candidate.batches) == set(case.batches) or len(case.steps) > 9)
        and (has_gaps(case) or not has_gaps(candidate))
        and (candidate.replies is None) == (case.replies is None)
    )


def has_gaps(case: Case) -> bool:
    columns = ({*codes} - {None} for codes in zip(*(e.row for e in case.examples if e.weight)))
    return case.model == "categorical" and any(
        max(codes, default=0) >= len(codes) for codes in columns
    )
