"""Core cases put in another way, with weights, with gaps or as streams. Each has its origin as a control."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random
from typing import Any

from .case import LEARNING, Case, Rows
from .edge import OFFSET
from .queries import aimed, single


def rewritten(origin: Case, name: str, catches: str, **changes: Any) -> Case:
    changes = {"controls": (origin, *origin.controls), "proves": False, **changes}
    return replace(origin, name=name, catches=catches, **changes)


def one_query(origin: Case) -> Case:
    catches = "a query of one row, which it treats unlike a longer one"
    return rewritten(origin, "one query row", catches, query=origin.query[-1:], proves=True)


def converted(origin: Case, name: str, catches: str, convert: Callable[[float], float]) -> Case:
    def table(rows: Rows) -> Rows:
        return [[x if isinstance(x, str) else convert(x) for x in row] for row in rows]

    return rewritten(
        origin, name, catches, X=table(origin.X), query=table(origin.query), proves=True
    )


def rescaled(origin: Case) -> Iterator[Case]:
    """A change of unit changes no Gaussian posterior."""
    small = "the unit of the values: small ones go wrong, as with a fixed floor or fixed point"
    large = "the unit of the values: large ones go wrong, as with a floor under densities or fixed point"
    yield converted(origin, "thousandths", small, lambda x: float(f"{x:f}e-3"))
    yield converted(origin, "small scale", small, lambda x: float(f"{x:f}e-5"))
    yield converted(origin, "large scale", large, lambda x: float(f"{x:f}e6"))


def with_offset(origin: Case) -> Case:
    """Some 2,000 deviations from 0: 32 bits keep four digits of the spread, and a sum of squares none."""
    return converted(origin, "offset of 3000", OFFSET, lambda x: single(x + 3000))


def weighted(origin: Case) -> Iterator[Case]:
    random, control = Random(origin.model), origin

    def weighing(name: str, catches: str, choices: list[float], extra: Rows) -> Case:
        weights = [0] * len(extra) + random.choices(choices, k=len(origin.y))
        X, y = extra + origin.X, origin.y[: len(extra)] + origin.y
        case = rewritten(control, name, catches, suite="weights", X=X, y=y, weights=weights)
        return aimed(case, origin.X)

    yield (
        control := weighing(
            "whole weights", "weights left out of a count or a mean", [1, 2, 3, 7], []
        )
    )
    yield weighing(
        "fractional weights", "weights cut to whole numbers", [0.25, 0.75, 1.5, 2.625], []
    )
    yield weighing(
        "small weights", "a class whose weights sum to under 1", [1 / 64, 1 / 32, 1 / 16], []
    )
    yield weighing("large weights", "weights held in small integers", [1, 300, 70_000], [])
    yield (
        control := weighing(
            "weights of 0", "0/0, or a weight of 0 read as 1", [1, 2, 3], origin.X[-6:]
        )
    )
    if origin.model in ("categorical", "text"):
        new = [
            "zebra quartz" if origin.model == "text" else [len(set(xs)) for xs in zip(*origin.X)]
        ]
        yield weighing(
            "new values of weight 0", "a row of weight 0 that adds a word or a code", [1, 2], new
        )


def with_gaps(origin: Case) -> Iterator[Case]:
    def case(name: str, catches: str, control: Case, X: Rows, asked: Rows) -> Case:
        # The whole rows stay, so that each class keeps its spread and each column its categories.
        y = origin.y[: len(X)] + origin.y
        return aimed(rewritten(control, name, catches, suite="missing", X=X + origin.X, y=y), asked)

    whole, empty = origin.X, [[None] * len(origin.X[0])]
    gaps = [
        [None if (i + j) % (2 + j) == 0 else x for j, x in enumerate(row)]
        for i, row in enumerate(whole)
    ]
    yield case("missing in queries", "a missing cell that is scored", origin, [], gaps)
    yield (
        learned := case(
            "missing in training", "a missing cell that is counted", origin, gaps[:15], whole
        )
    )
    yield (
        both := case(
            "missing in both", "a missing cell that is counted or scored", learned, gaps, gaps
        )
    )
    yield case(
        "empty rows", "a row of no values left out of the prior", both, empty * 3, empty + gaps
    )


def streamed(origin: Case) -> list[Case]:
    """The same rows by other routes, which must all lead to one answer. The first three are the usual."""

    def route(control: Case, name: str, script: str, cause: str = "") -> Case:
        found.append(routed(origin, control, name, script, cause))
        return found[-1]

    found: list[Case] = []
    stale = "a query before more is learned, which leaves stale estimates or alters the model"
    shared = "a merge that alters its argument, or shares state with it"
    two = route(origin, "two batches", "add:..15 add:15..")
    route(two, "queries between batches", "add:..15 predict add:15.. predict", stale)
    merge = route(origin, "merge", "fit:..15 fit':15.. merge")
    route(origin, "one batch", "add")
    route(two, "fit then batches", "fit:..12 add:12..16 add:16..")
    alone = route(two, "batch of one class", "add:=01,..2=2 add:2..=2")
    last = route(
        alone, "late last class", "add:=01 add:=2", "a class that first arrives in a later batch"
    )
    first = route(
        last, "late first class", "add:=12 add:=0", "a late class that sorts before the others"
    )
    middle = route(first, "late middle class", "add:=02 add:=1")
    route(middle, "late class after a query", "add:=02 predict add:=1", stale)
    small = route(first, "small first batch", "add:..3 add:3..")
    route(small, "query before new values", "add:..3 predict add:3..", stale)
    again = route(
        origin, "fit again", "fit:spare=12 fit", "a second fit, which does not start afresh"
    )
    route(again, "fit after a query", "fit:spare=12 predict fit", stale)
    route(merge, "merge after queries", "fit:..15 fit':15.. predict predict' merge", stale)
    route(merge, "batches after a merge", "fit:..9 fit':9..17 merge add:17..")
    few = route(merge, "merge of a few rows", "fit:=12,..2=0 fit':2..=0 merge")
    apart = route(
        few, "merge of unlike classes", "fit:=12 fit':=0 merge", "a class that only one model has"
    )
    route(apart, "merge into a small model", "fit:..3 fit':3.. merge")
    route(apart, "the other learns on", "fit:=12 fit':=0 merge add':spare", shared)
    route(apart, "merged into another", "fit fit':spare=12 merge' add':spare", shared)
    return [*found, row_by_row(origin, first)]


def row_by_row(origin: Case, control: Case) -> Case:
    return routed(
        origin, control, "row by row", " ".join(f"add:{i}..{i + 1}" for i in range(len(origin.y)))
    )


def routed(origin: Case, control: Case, name: str, script: str, cause: str = "") -> Case:
    """The origin's rows as a stream. If the control passes, it leaves only `cause`, where one is given.

    A script is the calls: on model 0, or with ' on model 1. After a colon come the rows, as slice=classes.
    "spare" rows are altered ones, which model 0 must not hold in the end.
    """
    y = origin.y
    # Each class is dealt out evenly, so that it has a spread in every long slice.
    order = sorted(range(len(y)), key=lambda i: (y[:i].count(y[i]) + 0.5) / y.count(y[i]))
    steps, chosen = [], []  # chosen: (step, row, its place in the origin)
    for step, word in enumerate(script.split()):
        call, _, rows = word.replace("add", "partial_fit").partition(":")
        steps.append((call.rstrip("'"), call.count("'")))
        for part in rows.split(",") if steps[-1][0] in LEARNING else ():
            span, _, labels = part.partition("=")
            among = [i for i in order if str(y[i]) in (labels or "012")]
            bounds = [int(end) if end.isdigit() else None for end in span.split("..")]
            X = list(map(unlike, origin.X)) if span == "spare" else origin.X
            chosen += [(step, X[i], i) for i in among[slice(*bounds)]]
    batches, X, places = map(list, zip(*chosen))
    y, weights = [y[i] for i in places], [origin.weights[i] for i in places if origin.weights]
    case = rewritten(
        control, name, cause or "a slip in joining batches or models", proves=bool(cause)
    )
    suite = "edge" if origin.suite == "edge" else "stream"
    return replace(
        case, suite=suite, X=X, y=y, weights=weights, batches=batches, steps=tuple(steps)
    )


def unlike(row: Any) -> Any:
    """A row with another word, or other values."""
    return row + " spare" if isinstance(row, str) else [x and x * 2 for x in row]
