"""The comment at the top of a predictor: how to call it, and its classes and columns."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby

from .. import __version__
from ..hints import Key
from .layout import listing
from .plan import Plan

Quote = Callable[[Key], str]
NOUNS = {"gaussian": "number", "bernoulli": "above 0 or not", "ignore": "not used"}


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
    lines += column_lines(plan, quote, names)
    return "".join(f"{mark} {line}".rstrip() + "\n" for line in lines) + "\n"


def column_lines(plan: Plan, quote: Quote, names: list[str]) -> list[str]:
    """Each column of categories has a list of its own. Other neighbours of one kind share one."""
    categories = {}
    for part in plan.categories:
        spellings = plan.rules.spellings.get(part.column, {})
        categories[part.column] = [quote(each) for each in part.logs if each not in spellings]
    lines = []
    for noun, columns in groupby(range(len(names)), lambda column: noun_of(plan, column, quote)):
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
    unit = plan.rules.units.get(column)
    if unit == "%":
        return "share, so 5% is 0.05"
    if unit:
        return f"number of {quote(unit)}"
    if plan.is_presence:
        return "0 or 1" if plan.threshold is None else f"above {plan.threshold} or not"
    kind = plan.kinds[column]
    return NOUNS.get(kind, kind)
