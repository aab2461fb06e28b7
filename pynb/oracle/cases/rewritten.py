"""Core cases put in another way, with weights, with gaps or as streams. Each has its origin as a control."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Any

from ..exact.arithmetic import single
from .case import LEARNING, Case, Rows
from .edge import OFFSET
from .queries import aimed


def rewritten(origin: Case, name: str, catches: str, **changes: Any) -> Case:
    changes = {"controls": (origin, *origin.controls), "proves": False, **changes}
    return replace(origin, name=name, catches=catches, **changes)


def one_query(origin: Case) -> Case:
    return rewritten(
        origin,
        "one query row",
        "a query of one row, which it treats unlike a longer one",
        query=origin.query[-1:],
        proves=True,
    )


def rescaled(origin: Case) -> Iterator[Case]:
    """A change of unit changes no Gaussian posterior."""
    small = "the unit of the values: small ones go wrong, as with a fixed floor or fixed point"
    large = "the unit of the values: large ones go wrong, as with a floor under densities or fixed point"
    for name, catches, power in (
        ("thousandths", small, -3),
        ("small scale", small, -5),
        ("large scale", large, 6),
    ):
        X, query = (
            [[float(f"{x:f}e{power}") for x in row] for row in rows] for rows in (origin.X, origin.query)
        )
        yield rewritten(origin, name, catches, X=X, query=query, proves=True)


def with_offset(origin: Case) -> Case:
    """Some 2,000 deviations from 0: 32 bits keep four digits of the spread, and a sum of squares none."""
    X, query = ([[single(x + 3000) for x in row] for row in rows] for rows in (origin.X, origin.query))
    return rewritten(origin, "offset of 3000", OFFSET, X=X, query=query, proves=True)


def weighted(origin: Case) -> Iterator[Case]:
    random, control = Random(origin.model), origin

    def weighing(name: str, catches: str, choices: list[float], extra: Rows) -> Case:
        weights = [0] * len(extra) + random.choices(choices, k=len(origin.y))
        X, y = extra + origin.X, origin.y[: len(extra)] + origin.y
        case = rewritten(control, name, catches, suite="weights", X=X, y=y, weights=weights)
        return aimed(case, origin.X)

    yield (control := weighing("whole weights", "weights left out of a count or a mean", [1, 2, 3, 7], []))
    yield weighing("fractional weights", "weights cut to whole numbers", [0.25, 0.75, 1.5, 2.625], [])
    yield weighing("small weights", "a class whose weights sum to under 1", [1 / 64, 1 / 32, 1 / 16], [])
    yield weighing("large weights", "weights held in small integers", [1, 300, 70_000], [])
    yield (control := weighing("weights of 0", "0/0, or a weight of 0 read as 1", [1, 2, 3], origin.X[-6:]))
    if origin.model in ("categorical", "text"):
        new = ["zebra quartz" if origin.model == "text" else [len(set(xs)) for xs in zip(*origin.X)]]
        yield weighing("new values of weight 0", "a row of weight 0 that adds a word or a code", [1, 2], new)


def with_gaps(origin: Case) -> Iterator[Case]:
    def case(name: str, catches: str, control: Case, X: Rows, asked: Rows) -> Case:
        # The whole rows stay, so that each class keeps its spread and each column its categories.
        y = origin.y[: len(X)] + origin.y
        return aimed(rewritten(control, name, catches, suite="missing", X=X + origin.X, y=y), asked)

    whole, empty = origin.X, [[None] * len(origin.X[0])]
    gaps = [[None if (i + j) % (2 + j) == 0 else x for j, x in enumerate(row)] for i, row in enumerate(whole)]
    yield case("missing in queries", "a missing cell that is scored", origin, [], gaps)
    yield (
        training := case("missing in training", "a missing cell that is counted", origin, gaps[:15], whole)
    )
    yield (both := case("missing in both", "a missing cell that is counted or scored", training, gaps, gaps))
    yield case("empty rows", "a row of no values left out of the prior", both, empty * 3, empty + gaps)


# The name of a stream case, its controls, and its calls: on model 0, or with ' on model 1. After a colon come
# the rows, as slice=classes. "spare" rows are those that model 0 must not hold in the end.
SCRIPTS = {
    "one batch": ("", "add"),
    "two batches": ("one batch", "add:..15 add:15.."),
    "fit then batches": ("two batches", "fit:..12 add:12..16 add:16.."),
    "queries between batches": ("two batches", "add:..15 predict add:15.. predict"),
    "batch of one class": ("two batches", "add:=01,..2=2 add:2..=2"),
    "late last class": ("batch of one class", "add:=01 add:=2"),
    "late first class": ("late last class", "add:=12 add:=0"),
    "late class after a query": ("late first class, queries between batches", "add:=02 predict add:=1"),
    "small first batch": ("late first class", "add:..3 add:3.."),
    "query before new values": ("small first batch, queries between batches", "add:..3 predict add:3.."),
    "row by row": ("late first class", " ".join(f"add:{i}..{i + 1}" for i in range(23))),
    "fit again": ("", "fit:spare fit"),
    "fit after a query": ("fit again, queries between batches", "fit:spare predict fit"),
    "merge": ("", "fit:..15 fit':15.. merge"),
    "merge of a few rows": ("merge", "fit:=12,..2=0 fit':2..=0 merge"),
    "merge after queries": ("merge", "fit:..15 fit':15.. predict predict' merge"),
    "merge of unlike classes": ("merge of a few rows", "fit:=12 fit':=0 merge"),
    "merge into a small model": ("merge of unlike classes", "fit:..3 fit':3.. merge"),
    "batches after a merge": ("merge", "fit:..9 fit':9..17 merge add:17.."),
    "the other learns on": ("merge of unlike classes", "fit:=12 fit':=0 merge add':spare"),
    "merged into another": ("merge of unlike classes", "fit fit':spare=12 merge' add':spare"),
}
# Where the control passes, it leaves only this as the cause.
PROVEN = {
    "queries between batches": "a query between batches, which leaves stale estimates or alters the model",
    "query before new values": "a query between batches, which leaves stale estimates or alters the model",
    "late last class": "a class that first arrives in a later batch",
    "late first class": "a class that arrives late, and sorts before the others",
    "fit again": "a second fit, which does not start afresh",
    "merge after queries": "a query before a merge, which leaves stale estimates or alters the model",
    "merge of unlike classes": "a class that only one of two merged models has",
    "the other learns on": "state that a merge's result shares with its argument",
    "merged into another": "a merge that alters its argument, or shares state with it",
}


def unlike(row: Any) -> Any:
    """A row with another word, or other values."""
    return row + " spare" if isinstance(row, str) else [x + ("er" if isinstance(x, str) else 1) for x in row]


def streamed(origin: Case, only: tuple[str, ...] = (), suffix: str = "") -> list[Case]:
    """The same rows by other routes, which must all lead to the same answer."""
    cases: dict[str, Case] = {}
    # Each class is spread evenly, so that it has a spread in every long slice.
    order = sorted(
        range(len(origin.y)),
        key=lambda i: (origin.y[:i].count(origin.y[i]) + 0.5) / origin.y.count(origin.y[i]),
    )
    for name in only or SCRIPTS:
        plainer, script = SCRIPTS[name]
        controls = [cases[each] for each in plainer.split(", ") if each in cases] or [origin]
        steps, chosen = [], []  # chosen: (step, row, its place in the origin)
        for step, word in enumerate(script.split()):
            call, _, rows = word.replace("add", "partial_fit").partition(":")
            steps.append((call.rstrip("'"), call.count("'")))
            for part in rows.split(",") if steps[-1][0] in LEARNING else ():
                span, _, labels = part.partition("=")
                among = [i for i in order if str(origin.y[i]) in (labels or "012")]
                bounds = [int(end) if end.isdigit() else None for end in span.split("..")]
                X = list(map(unlike, origin.X)) if span == "spare" else origin.X
                chosen += [(step, X[i], i) for i in among[slice(*bounds)]]
        cases[name] = rewritten(
            origin,
            name + suffix,
            PROVEN.get(name, "a slip in joining batches or models"),
            suite="stream" if origin.suite != "edge" else "edge",
            X=[row for _, row, _ in chosen],
            y=[origin.y[i] for _, _, i in chosen],
            weights=[origin.weights[i] for _, _, i in chosen if origin.weights],
            batches=[step for step, _, _ in chosen],
            steps=tuple(steps),
            controls=tuple(each for control in controls for each in (control, *control.controls)),
            proves=name in PROVEN,
        )
    return list(cases.values())
