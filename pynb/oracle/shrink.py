"""Cut a failing case down to one that a person can work by hand."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from time import monotonic

from ..errors import PynbError
from .cases.case import Case
from .judge import Ask, Fault

# Limits on the work for one case, so that a wide case or a slow port still gets its report soon.
MOST_CELLS = 10_000
MOST_SECONDS = 5
LONG_STREAM = 10  # steps; such a stream repeats one call, and may lose some of them


def shrink(fault: Fault, ask: Ask, signs: Callable[[Fault], object]) -> Fault:
    """Drop queries, columns and rows for as long as the port's answer shows the same signs."""
    wanted = signs(fault)
    cells_left = MOST_CELLS
    deadline = monotonic() + MOST_SECONDS
    candidates = smaller(fault.case)
    while cells_left > 0 and monotonic() < deadline:
        candidate = next(candidates, None)
        if candidate is None:
            break
        cells_left -= candidate.size
        if not is_fair(candidate, fault.case):
            continue
        try:
            shrunk = Fault(candidate, ask(candidate))
        except PynbError:  # A program that breaks down now still has the fault already found.
            break
        if signs(shrunk) == wanted:
            fault = shrunk
            candidates = smaller(fault.case)
    return fault


def smaller(case: Case) -> Iterator[Case]:
    """The case without some of its queries, columns or rows. The largest cuts come first."""
    rows = [row.split(" ") if isinstance(row, str) else row for row in case.X]
    yield from map(case.without_queries, parts(len(case.query)))
    yield from map(case.without_columns, parts(max(map(len, rows), default=0)))
    yield from map(case.without_rows, parts(len(case.X)))


def parts(length: int) -> Iterator[slice]:
    """The halves of a list, then its quarters, and so on down to single items."""
    step = length // 2
    while step:
        for start in range(0, length, step):
            yield slice(start, start + step)
        step //= 2


def is_fair(candidate: Case, case: Case) -> bool:
    """A smaller case must not become an edge case, which could fail for another reason."""
    if {example.label for example in candidate.examples} != set(case.y):
        return False
    if set(candidate.batches) != set(case.batches) and len(case.steps) < LONG_STREAM:
        return False
    if skips_codes(candidate) and not skips_codes(case):
        return False
    return (candidate.replies is None) == (case.replies is None)


def skips_codes(case: Case) -> bool:
    """Whether a column's categories are not 0, 1, 2 and so on. Libraries differ on those."""
    if case.model != "categorical":
        return False
    for column in zip(*(example.row for example in case.examples)):
        codes = set(column) - {None}
        if codes != set(range(len(codes))):
            return True
    return False
