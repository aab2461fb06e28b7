"""Long lists in lines that fit a screen."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import AnyStr

WIDTH = 92  # With two levels of indentation, that makes 100 columns.
MOST_LISTED = 200  # in a comment; the tables below it hold them all


def in_lines(items: Iterable[AnyStr], width: int, gap: int = 0) -> list[list[AnyStr]]:
    """As many items to a line as fit, where a gap follows each. There is always a line.

    >>> in_lines(["ab", "cd", "ef"], 6, gap=1)
    [['ab', 'cd'], ['ef']]
    """
    lines: list[list[AnyStr]] = [[]]
    used = 0
    for item in items:
        size = len(item) + gap
        if lines[-1] and used + size > width:
            lines.append([])
            used = 0
        lines[-1].append(item)
        used += size
    return lines


def commas(items: Iterable[str]) -> str:
    """The items in lines, with commas. An item is never broken, so no escape is either."""
    lines = in_lines(items, WIDTH, gap=len(", "))
    return ",\n".join(", ".join(line) for line in lines)


def bracketed(opening: str, items: Sequence[str], closing: str) -> str:
    """The items between brackets: on one line if they fit, and otherwise indented."""
    line = opening + ", ".join(items) + closing
    if len(line) <= WIDTH and "\n" not in line:
        return line
    indented = commas(items).replace("\n", "\n    ")
    return f"{opening}\n    {indented}\n{closing}"


def listing(title: str, items: Sequence[str]) -> list[str]:
    """The lines of a comment that lists some items."""
    listed = list(items[:MOST_LISTED]) or ["none"]
    if len(items) > MOST_LISTED:
        listed.append(f"and {len(items) - MOST_LISTED:,} more")
    listed[0] = title + listed[0]
    return commas(listed).replace("\n", "\n    ").split("\n")
