"""The rows of a core case, learned by other routes. Each must lead to the answer of one `fit`."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from ..exact.model import Example
from .case import Case, Step
from .variations import variation

EARLY_ROWS = 15  # of some 23: the parts are uneven, so that a mean of their means is wrong

BATCHES = "learning in batches, with partial_fit"
STALE = "a query before more is learned, which leaves stale estimates or alters the model"
SHARED = "a merge that alters its argument, or shares state with it"


class Call(NamedTuple):
    """A step of a stream, and the rows that it learns."""

    step: Step
    examples: list[Example]


def fit(examples: list[Example], on: int = 0) -> Call:
    return Call(Step("fit", on), examples)


def partial_fit(examples: list[Example], on: int = 0) -> Call:
    return Call(Step("partial_fit", on), examples)


def predict(on: int = 0) -> Call:
    return Call(Step("predict", on), [])


def merge(on: int = 0) -> Call:
    return Call(Step("merge", on), [])


def route(control: Case, name: str, calls: list[Call], difference: str = "") -> Case:
    """A stream. If only its control passes, the cause is the `difference`, if it has one."""
    catches = difference or "a slip in joining batches or models"
    examples = [example for call in calls for example in call.examples]
    return replace(
        variation(control, name, catches, difference),
        suite="edge" if control.suite == "edge" else "stream",
        X=[example.row for example in examples],
        y=[example.label for example in examples],
        weights=[float(example.weight) for example in examples] if control.weights else [],
        steps=tuple(call.step for call in calls),
        batches=[number for number, call in enumerate(calls) for _ in call.examples],
    )


def dealt(origin: Case) -> list[Example]:
    """Its examples with each class dealt out evenly, so that it has a spread in any long slice."""
    y = origin.y
    places = [(y[:i].count(label) + 0.5) / y.count(label) for i, label in enumerate(y)]
    return [origin.examples[i] for i in sorted(range(len(y)), key=places.__getitem__)]


def of_classes(examples: list[Example], *labels: int) -> list[Example]:
    return [example for example in examples if example.label in labels]


def altered(examples: list[Example]) -> list[Example]:
    """With another word, or other values. Model 0 must not hold these in the end."""
    found = []
    for example in examples:
        if isinstance(example.row, str):
            found.append(example._replace(row=example.row + " spare"))
        else:
            found.append(example._replace(row=[x * 2 for x in example.row]))
    return found


class UsualRoutes(NamedTuple):
    two_batches: Case
    with_queries: Case
    merged: Case


def usual_routes(origin: Case, suffix: str = "") -> UsualRoutes:
    """The suffix ends each route's name."""
    rows = dealt(origin)
    early, late = rows[:EARLY_ROWS], rows[EARLY_ROWS:]
    calls = [partial_fit(early), partial_fit(late)]
    two_batches = route(origin, "two batches" + suffix, calls, BATCHES)
    calls = [partial_fit(early), predict(), partial_fit(late), predict()]
    with_queries = route(two_batches, "queries between batches" + suffix, calls, STALE)
    calls = [fit(early), fit(late, on=1), merge()]
    merged = route(origin, "merge" + suffix, calls, "the way in which it merges two models")
    return UsualRoutes(two_batches, with_queries, merged)


def row_by_row(rows: list[Example], control: Case, suffix: str = "") -> Case:
    return route(control, "row by row" + suffix, [partial_fit([example]) for example in rows])


def all_routes(origin: Case) -> list[Case]:
    """The origin has 23 rows in three classes. Each route's control is the one most like it."""
    usual = usual_routes(origin)
    rows = dealt(origin)
    batch_routes = routes_in_batches(rows, usual.two_batches)
    spare = of_classes(altered(rows), 1, 2)
    difference = "a second fit, which does not start afresh"
    again = route(origin, "fit again", [fit(spare), fit(rows)], difference)
    return [
        *usual,
        route(origin, "one batch", [partial_fit(rows)]),
        *batch_routes,
        again,
        route(again, "fit after a query", [fit(spare), predict(), fit(rows)], STALE),
        *routes_with_merges(rows, usual.merged),
    ]


def routes_in_batches(rows: list[Example], two_batches: Case) -> list[Case]:
    """Batches of unusual shapes, and classes that arrive late."""

    def late(label: int) -> list[Call]:
        others = [example for example in rows if example.label != label]
        return [partial_fit(others), partial_fit(of_classes(rows, label))]

    calls = [fit(rows[:12]), partial_fit(rows[12:16]), partial_fit(rows[16:])]
    after_fit = route(two_batches, "fit then batches", calls)

    last_class = of_classes(rows, 2)
    calls = [partial_fit(of_classes(rows, 0, 1) + last_class[:2]), partial_fit(last_class[2:])]
    one_class = route(two_batches, "batch of one class", calls)

    difference = "a class that first arrives in a later batch"
    last = route(one_class, "late last class", late(2), difference)
    first = route(last, "late first class", late(0), "a late class that sorts before the others")
    middle = route(first, "late middle class", late(1))

    others, middle_class = late(1)
    queried = route(middle, "late class after a query", [others, predict(), middle_class], STALE)

    few, the_rest = partial_fit(rows[:3]), partial_fit(rows[3:])
    small = route(first, "small first batch", [few, the_rest])
    new_values = route(small, "query before new values", [few, predict(), the_rest], STALE)

    single_rows = row_by_row(rows, first)
    return [after_fit, one_class, last, first, middle, queried, small, new_values, single_rows]


def routes_with_merges(rows: list[Example], merged: Case) -> list[Case]:
    """Merges of unlike models, and models that go on learning after one."""
    first_class, others = of_classes(rows, 0), of_classes(rows, 1, 2)
    spare = altered(rows)

    calls = [
        fit(rows[:EARLY_ROWS]),
        fit(rows[EARLY_ROWS:], on=1),
        predict(),
        predict(on=1),
        merge(),
    ]
    queried = route(merged, "merge after queries", calls, STALE)

    calls = [fit(rows[:9]), fit(rows[9:17], on=1), merge(), partial_fit(rows[17:])]
    continued = route(merged, "batches after a merge", calls)

    calls = [fit(others + first_class[:2]), fit(first_class[2:], on=1), merge()]
    few = route(merged, "merge of a few rows", calls)

    calls = [fit(others), fit(first_class, on=1), merge()]
    apart = route(few, "merge of unlike classes", calls, "a class that only one model has")
    learns_on = route(apart, "the other learns on", [*calls, partial_fit(spare, on=1)], SHARED)

    calls = [fit(rows[:3]), fit(rows[3:], on=1), merge()]
    small = route(apart, "merge into a small model", calls)

    calls = [fit(rows), fit(of_classes(spare, 1, 2), on=1), merge(on=1), partial_fit(spare, on=1)]
    into_another = route(apart, "merged into another", calls, SHARED)
    return [queried, continued, few, apart, small, learns_on, into_another]
