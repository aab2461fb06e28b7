"""Core cases that chance would seldom draw, and so are written by hand."""

from __future__ import annotations

from dataclasses import replace
from itertools import compress

from ...hints import Row
from .case import Case
from .variations import with_default_twin

# 7e-15: below the floors that ports use. As a power of 2, it is added to a count without rounding.
TINY_ALPHA = 2**-47
# Some libraries refuse a vocabulary of under ten words.
FILLER = "red orange yellow green blue indigo violet black"


def hand_written_cases(model: str, plainest: Case) -> list[Case]:
    """Each starts from a blank core case, whose control is the model's plainest."""
    blank = Case(name="", catches="", X=[], y=[], query=[], model=model, suite="core")
    blank = replace(blank, controls=(plainest,))
    cases = []
    if model in ("gaussian", "mixed"):
        cases.append(tiny_densities(blank))
    if model != "gaussian":
        cases.append(tiny_probabilities(blank))
    if model == "text":
        cases += [one_sided_message(blank), word_repeated_in_a_message(blank)]
    return cases


def tiny_densities(blank: Case) -> Case:
    """Halfway between the classes, each density is 2e-18. At a mean, a posterior is 1e-70."""
    y = [0, 0, 1, 1]
    near = replace(blank, name="small densities", X=[[3], [4], [6], [7]], y=y)
    near = replace(near, query=[[4.94], [4.98], [5.02], [5.06], [3.5]])
    difference = "very small densities, as with a floor under them or a constant added to them"
    return replace(
        near,
        name="tiny densities",
        catches=difference,
        X=[[0], [1], [9], [10]],
        query=[*near.query[:-1], [0.5]],
        controls=(near, *blank.controls),
        difference=difference,
    )


def tiny_probabilities(blank: Case) -> Case:
    """Each class lacks a word. The last two queries have both, so each class has a tiny factor."""
    first_class = [[1, 0, 1, 0], [1, 0, 0, 1], [0, 0, 1, 0]]
    second_class = [[0, 1, 0, 1]] * 2 + [[0, 1, 1, 0], [0, 0, 0, 1]] + [[0, 0, 1, 0]] * 8
    query = [[1, 0, 0, 0], [0, 1, 0, 0], [1, 1, 1, 0], [1, 1, 0, 1]]
    case = replace(
        blank,
        name="smoothed probabilities",
        X=[spelled(row, blank.model) for row in first_class + second_class],
        y=[0] * len(first_class) + [1] * len(second_class),
        query=[spelled(row, blank.model) for row in query],
        params={"alpha": 0.125},
    )
    difference = "very small probabilities, as with a floor under them or a constant added to each"
    return replace(
        case,
        name="tiny probabilities",
        catches=difference,
        params={"alpha": TINY_ALPHA},
        controls=(case, *blank.controls),
        difference=difference,
    )


def spelled(row: list[int], model: str) -> Row:
    """A row of 0 and 1, in the form that the model takes."""
    if model == "mixed":
        return ["yes" if x else "no" for x in row]
    if model == "text":
        return " ".join(compress(["win", "noon", "cash", "lunch"], row))
    return row


def one_sided_message(blank: Case) -> Case:
    """The losing class has a posterior of 1e-15."""
    return replace(
        blank,
        name="one-sided message",
        catches="a floor under posteriors",
        X=["win " * 30 + FILLER, "noon " * 30 + FILLER],
        y=[0, 1],
        query=["win " * 10 + "red", "noon " * 10 + "red"],
    )


def word_repeated_in_a_message(blank: Case) -> Case:
    """Of the rare words, "win" reaches min_count in one message, and "cash" in two classes."""
    case = replace(
        blank,
        name="rare but repeated words",
        catches="min_count compared with the messages that have a word, or with one class's count",
        X=["win win win cash", "cash noon", "noon cash lunch", "noon noon lunch"],
        y=[0, 0, 1, 1],
        query=["win noon", "cash", "lunch cash", "win noon noon noon", "cash cash noon"],
        params={"min_count": 3},
    )
    return with_default_twin(case)
