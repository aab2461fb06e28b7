"""The part of the header's first comment that says what a row and a class are."""

from __future__ import annotations

from ..c_syntax import column_names, in_comment
from ..layout import listing
from ..preface import column_lines, flag_noun, number_noun
from .shipped import Shipped


def classes_and_columns(shipped: Shipped, name: str) -> str:
    """`in_comment` gives ASCII with no line break, so no text of a user's can end the comment."""
    lines = listing("Classes, from 0: ", [in_comment(label) for label in shipped.classes])
    categories = {
        column.position: [in_comment(category) for category in column.categories]
        for column in shipped.categories
    }
    lines += column_lines(column_names(shipped.keys, shipped.has_names), nouns(shipped), categories)
    if categories:
        lines.append(f'{name}_category(column, "its name") gives the cell for a category.')
        lines.append("Another category can be predicted, but the state has no room to learn it.")
    if shipped.takes_missing_cells:
        gaps = [f"{gap:.15g}" for gap in shipped.gaps()]
        lines += listing("A missing cell is: ", ["NAN", *gaps])
    else:
        lines.append("No cell may be missing: what is absent is 0.")
    return "\n".join(f"// {line}" for line in lines)


def nouns(shipped: Shipped) -> list[str]:
    """What a caller must put in each column."""
    found = ["not used"] * len(shipped.keys)
    for numbers in shipped.numbers:
        found[numbers.position] = number_noun(shipped.rules.units.get(numbers.position), in_comment)
    for flags in shipped.flags:
        found[flags.position] = flag_noun(shipped.threshold)
    for counts in shipped.counts:
        found[counts.position] = "count"
    for categories in shipped.categories:
        found[categories.position] = "category"
    return found
