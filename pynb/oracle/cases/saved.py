"""Cases for a port that only predicts. A saved model gives the answers and the queries."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from ...classifier import Classifier
from ...hints import Label, Row
from ..exact.model import Reply
from ..quirks import Theory
from ..sketch import Sketch
from . import in_suites
from .case import Case, Json, Rows
from .made_up import EVERY, TYPICAL, RowMaker, Twist, twists_for
from .queries import close_calls, to_32_bits
from .saved_model import SavedModel

MOST_ROWS = 100  # in one request
MOST_CELLS = 20_000  # in one request, or in one answer
FEWEST_ROWS = 20  # with each twist, however many requests that takes
MOST_REQUESTS = 10  # to go through every category and word
SEARCHES = 3  # for rows near a boundary, each from other typical rows

NEAR = Twist("near the boundaries", "a small error in a score", TYPICAL.kinds)
ONE_ROW = Twist("one query row", "a query of one row", TYPICAL.kinds)
GIVEN = Twist("rows", "", TYPICAL.kinds)


@dataclass(frozen=True, eq=False)
class SavedCase(Case):
    """It has no training rows."""

    saved: SavedModel = None  # type: ignore[assignment]  # A field after a default must have one.

    @property
    def request(self) -> Json:
        return {"classes": self.labels, "query": self.query}

    @property
    def labels(self) -> list[Label]:
        return self.saved.classes

    @cached_property
    def replies(self) -> list[Reply]:
        return self.saved.replies(self.query)

    def sketch(self, theory: Theory) -> Sketch:
        return self.saved.sketch.asked_with(theory)


def saved_cases(
    model: Classifier, data: Rows | None, suites: tuple[str, ...], precision: int
) -> list[Case]:
    """The queries are the rows of `data`, or else made up."""
    saved = SavedModel(model)
    if data is not None:
        rows = [list(map(row.get, saved.kinds)) if isinstance(row, dict) else row for row in data]
        return in_requests(saved, {GIVEN: rows})
    queries = Queries(saved, precision)
    typical = queries.made_up(TYPICAL)
    by_twist = {TYPICAL: typical, NEAR: queries.near_boundaries(typical), ONE_ROW: typical[:1]}
    for twist in twists_for(saved):
        by_twist[twist] = queries.made_up(twist)
    return in_suites(in_requests(saved, by_twist), suites)


def rows_in_a_request(saved: SavedModel) -> int:
    width = max(len(saved.kinds), len(saved.classes))
    return max(1, min(MOST_ROWS, MOST_CELLS // width))


def in_requests(saved: SavedModel, by_twist: dict[Twist, Rows]) -> list[Case]:
    """The very first case is the control of the others."""
    size = rows_in_a_request(saved)
    model = saved.sketch.kind if saved.kinds else "text"  # whose mistakes are tried
    blank = SavedCase(name="", catches="", X=[], y=[], query=[], model=model, saved=saved)
    found: list[Case] = []
    for twist, rows in by_twist.items():
        case = replace(blank, catches=twist.catches, suite=twist.suite, fix=twist.fix)
        case = replace(case, controls=tuple(found[:1]))
        for start in range(0, len(rows), size):
            query = rows[start : start + size]
            span = f" {start + 1} to {start + len(query)}" if len(rows) > size else ""
            found.append(replace(case, name=twist.name + span, query=query))
    return found


class Queries:
    """Rows that the model can answer, and that a port of this precision can hold."""

    def __init__(self, saved: SavedModel, precision: int) -> None:
        self.saved = saved
        self.precision = precision
        self.random = Random(0)
        self.measured = [j for j, kind in enumerate(saved.kinds.values()) if kind == "gaussian"]

    def made_up(self, twist: Twist) -> Rows:
        size = rows_in_a_request(self.saved)
        count = max(size, FEWEST_ROWS)
        if twist is EVERY:
            longest = max(map(len, self.saved.logs.values()), default=0)
            count = min(longest, MOST_REQUESTS * size)
        maker = RowMaker(self.saved, twist, count, self.random)
        return self.fair([maker.row(i) for i in range(count)])

    def near_boundaries(self, typical: Rows) -> Rows:
        def scores(row: Row) -> list[float]:
            """A row with no answer gets one score, which has no margin and so is passed over."""
            return self.saved.log_proba(row) or [0.0]

        rows: Rows = []
        for start in range(0, len(typical), MOST_ROWS // SEARCHES + 1):
            rows += close_calls(scores, typical[start:], self.measured, self.random)
        return self.fair(rows)

    def fair(self, rows: Rows) -> Rows:
        if self.precision == 32 and self.measured:
            rows = [self.in_32_bits(row) for row in rows]
        return [row for row in rows if self.saved.log_proba(row)]

    def in_32_bits(self, row: Row) -> Row:
        return [to_32_bits(x) if j in self.measured and x else x for j, x in enumerate(row)]
