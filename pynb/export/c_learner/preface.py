"""The part of the header's first comment that says what a row and a class are."""

from __future__ import annotations

from ..c_syntax import in_comment
from ..layout import listing
from .shipped import Shipped


def classes_and_columns(shipped: Shipped, name: str) -> str:
    """`in_comment` gives ASCII with no line break, so no text of a user's can end the comment."""
    lines = listing("Classes, from 0: ", [in_comment(label) for label in shipped.classes])
    lines += column_lines(shipped)
    if shipped.categories:
        lines.append(f'{name}_category(column, "its name") gives the cell for a category.')
        lines.append("Another category can be predicted, but the state has no room to learn it.")
    if shipped.takes_missing_cells:
        gaps = [f"{gap:.15g}" for gap in shipped.gaps()]
        lines += listing("A missing cell is: ", ["NAN", *gaps])
    else:
        lines.append("No cell may be missing: what is absent is 0.")
    return "\n".join(f"// {line}" for line in lines)


def column_lines(shipped: Shipped) -> list[str]:
    """Other columns that hold the same share a list, and each column of categories has its own."""
    names_by_noun: dict[str, list[str]] = {}
    for position, noun in nouns(shipped).items():
        names_by_noun.setdefault(noun, []).append(column_name(shipped, position))
    lines = []
    for noun, names in names_by_noun.items():
        lines += listing(f"Columns ({noun}): ", names)
    for column in shipped.categories:
        title = f"Column {column_name(shipped, column.position)}, a category: "
        lines += listing(title, [in_comment(category) for category in column.categories])
    return lines


def nouns(shipped: Shipped) -> dict[int, str]:
    """What a caller must put in each column that is not one of categories."""
    found = dict.fromkeys(range(len(shipped.keys)), "not used")
    for numbers in shipped.numbers:
        found[numbers.position] = noun_for_unit(shipped.rules.units.get(numbers.position))
    for flags in shipped.flags:
        threshold = shipped.threshold
        found[flags.position] = "0 or 1" if threshold is None else f"above {threshold} or not"
    for counts in shipped.counts:
        found[counts.position] = "count"
    for categories in shipped.categories:
        del found[categories.position]
    return found


def noun_for_unit(unit: str | None) -> str:
    if unit == "%":
        return "share, so 5% is 0.05"
    return f"number of {in_comment(unit)}" if unit else "number"


def column_name(shipped: Shipped, position: int) -> str:
    if shipped.has_names:
        return f"{position} {in_comment(shipped.keys[position])}"
    return str(position)
