"""The comment at the top of a predictor: how to call it, and its classes and columns."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby

from .. import __version__
from ..hints import Key
from .layout import listing
from .plan import Plan

Quote = Callable[[Key], str]


def preface(plan: Plan, mark: str, quote: Quote, names: list[str], usage: list[str]) -> str:
    """Lines of comment, each of which starts with the language's `mark`.

    `quote` and the columns' `names` must give ASCII with no line break, so that no text of a
    user's can end a comment.
    """
    # Python would take "coding: x" on the second line for an encoding, so that line is empty.
    lines = [f"Naive Bayes, exported by pynb {__version__}.", "", *usage]
    if "tables" in plan.tags():
        lines.append(f"{quote(None)} is a missing cell.")
    for number in plan.rules.missing_numbers:
        lines.append(f"So is {number:.15g}, in a column of numbers.")
    if any(plan.rules.spellings.values()):
        lines.append("A category that is a word may also be in lower, Title or UPPER case.")
    lines += listing("Classes: ", [quote(label) for label in plan.classes])
    categories = {}
    for part in plan.categories:
        categories[part.column] = [quote(each) for each in plan.learned_categories(part)]
    nouns = [noun_of(plan, column, quote) for column in range(len(names))]
    lines += column_lines(names, nouns, categories)
    return "".join(f"{mark} {line}".rstrip() + "\n" for line in lines) + "\n"


def column_lines(names: list[str], nouns: list[str], categories: dict[int, list[str]]) -> list[str]:
    """Each column of categories has a list of its own. Other neighbours of one noun share one."""
    lines = []
    for noun, columns in groupby(range(len(names)), nouns.__getitem__):
        others = []
        for column in columns:
            if column in categories:
                lines += listing(f"Column {names[column]}, a category: ", categories[column])
            else:
                others.append(names[column])
        if others:
            lines += listing(f"Columns ({noun}): ", others)
    return lines


def noun_of(plan: Plan, column: int, quote: Quote) -> str:
    """What a caller must put in a column."""
    kind = plan.kinds[column]
    if kind == "gaussian":
        return number_noun(plan.rules.units.get(column), quote)
    if kind == "bernoulli":
        return flag_noun(0)
    if plan.is_presence:
        return flag_noun(plan.threshold)
    return "not used" if kind == "ignore" else kind


def number_noun(unit: str | None, quote: Quote) -> str:
    if unit == "%":
        return "share, so 5% is 0.05"
    return f"number of {quote(unit)}" if unit else "number"


def flag_noun(threshold: float | None) -> str:
    return "0 or 1" if threshold is None else f"above {threshold} or not"
