"""A core case put in another way: in other units, with weights, with gaps. It is their control."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from random import Random

from .case import OTHER_LABELS, Case, Rows
from .edge import OFFSET
from .queries import aimed, to_32_bits


def variation(control: Case, name: str, catches: str, difference: str = "") -> Case:
    """A copy of the control, for the caller to change."""
    controls = (control, *control.controls)
    return replace(control, name=name, catches=catches, controls=controls, difference=difference)


def twin(control: Case, name: str, difference: str) -> Case:
    """A copy of the control, for the caller to change in the one thing that `difference` names."""
    return variation(control, name, difference, difference)


def with_default_twin(case: Case) -> Case:
    """The case, which sets one parameter, with a twin that does not."""
    (parameter,) = case.params
    plain = replace(case, name=f"{case.name}, without {parameter}", params={})
    difference = f"its use of the parameter {parameter}"
    return replace(case, controls=(plain, *case.controls), difference=difference)


def one_query(origin: Case) -> Case:
    case = twin(origin, "one query row", "a query of one row, which it treats unlike a longer one")
    return replace(case, query=origin.query[-1:])


def other_labels(origin: Case) -> Case:
    """For a Python class. A program's labels are always their own positions."""
    difference = f"{OTHER_LABELS}, as when predict returns a class's position for its label"
    labels = [3, 5, 8]
    return replace(twin(origin, "other labels", difference), y=[labels[c] for c in origin.y])


def repeated_rows(origin: Case) -> Case:
    """Some rows come three times, one comes in every class, and some queries come twice."""
    repeats = 6
    X = origin.X + origin.X[:repeats] * 2 + [origin.X[-1]] * len(origin.labels)
    y = origin.y + origin.y[:repeats] * 2 + origin.labels
    case = variation(origin, "repeated rows", "a repeated row that is dropped or overwritten")
    case = aimed(replace(case, X=X, y=y), origin.X)
    return replace(case, query=case.query[:2] + case.query[:-2])


def repeated_column(origin: Case) -> Case:
    case = variation(origin, "repeated column", "a column dropped because it equals another")
    X = [[*row, row[0]] for row in origin.X]
    return aimed(replace(case, X=X), X)


# Other units. A change of unit changes no Gaussian posterior.


def converted(origin: Case, name: str, difference: str, convert: Callable[[float], float]) -> Case:
    def table(rows: Rows) -> Rows:
        return [[x if isinstance(x, str) else convert(x) for x in row] for row in rows]

    return replace(twin(origin, name, difference), X=table(origin.X), query=table(origin.query))


def rescaled(origin: Case) -> list[Case]:
    """The decimal point is moved in the text, as a product would have seventeen digits."""
    unit = "the unit of the values"
    small = f"{unit}: small ones go wrong, as with a fixed floor or fixed point"
    large = f"{unit}: large ones go wrong, as with a floor under densities or fixed point"
    return [
        converted(origin, "thousandths", small, lambda x: float(f"{x:f}e-3")),
        converted(origin, "small scale", small, lambda x: float(f"{x:f}e-5")),
        converted(origin, "large scale", large, lambda x: float(f"{x:f}e6")),
    ]


def with_offset(origin: Case) -> Case:
    """So far from 0, 32 bits keep four digits of the spread, and a sum of squares keeps none."""
    return converted(origin, "offset of 3000", OFFSET.mistake, lambda x: to_32_bits(x + 3000))


# Weights


def weighted(origin: Case) -> list[Case]:
    """The suite "weights": the origin's rows with weights of each size, and with weights of 0."""
    random = Random(origin.model)

    def weigh(case: Case, choices: list[float], weightless: Rows) -> Case:
        weights: list[float] = [0] * len(weightless)
        weights += random.choices(choices, k=len(origin.y))
        X = weightless + origin.X
        y = origin.y[: len(weightless)] + origin.y
        return aimed(replace(case, suite="weights", X=X, y=y, weights=weights), origin.X)

    catches = "weights left out of a prior, a count or a mean"
    whole = variation(origin, "whole weights", catches, "its use of sample_weight")
    whole = weigh(whole, [1, 2, 3, 7], [])
    fractional = variation(whole, "fractional weights", "weights cut to whole numbers")
    small = variation(whole, "small weights", "a class whose weights sum to under 1")
    large = variation(whole, "large weights", "weights held in small integers")
    cases = [
        whole,
        weigh(fractional, [0.25, 0.75, 1.5, 2.625], []),
        weigh(small, [1 / 64, 1 / 32, 1 / 16], []),
        weigh(large, [1, 300, 70_000], []),
    ]
    zeros = variation(whole, "weights of 0", "0/0, or a weight of 0 read as 1", "rows of weight 0")
    zeros = weigh(zeros, [1, 2, 3], origin.X[-6:])
    cases.append(zeros)
    if origin.model in ("categorical", "text"):
        catches = "a row of weight 0 that adds a word or a code"
        new_codes = [len(set(column)) for column in zip(*origin.X)]
        new_row = "zebra quartz" if origin.model == "text" else new_codes
        cases.append(weigh(variation(zeros, "new values of weight 0", catches), [1, 2], [new_row]))
    return cases


# Missing cells


def with_gaps(origin: Case) -> list[Case]:
    """The suite "missing": gaps in the query, in training and in both, and rows of only gaps."""

    def extend(case: Case, more_rows: Rows, asked: Rows) -> Case:
        # The whole rows stay, so that each class keeps its spread and each column its categories.
        y = origin.y[: len(more_rows)] + origin.y
        return aimed(replace(case, suite="missing", X=more_rows + origin.X, y=y), asked)

    # Column j lacks one cell in every j + 2.
    gaps = [
        [None if (i + j) % (j + 2) == 0 else x for j, x in enumerate(row)]
        for i, row in enumerate(origin.X)
    ]
    empty = [[None] * len(origin.X[0])]

    catches = "a missing cell that is scored"
    asked = variation(origin, "missing in queries", catches, "missing cells in a query")
    catches = "a missing cell that is counted"
    learned = variation(origin, "missing in training", catches, "missing cells in training")
    learned = extend(learned, gaps[:15], origin.X)
    both = variation(learned, "missing in both", "a missing cell that is counted or scored")
    both = extend(both, gaps, gaps)
    empties = variation(both, "empty rows", "a row of no values left out of the prior")
    return [extend(asked, [], gaps), learned, both, extend(empties, empty * 3, empty + gaps)]
