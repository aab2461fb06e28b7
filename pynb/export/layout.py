"""What the emitters share: the header, wrapped lists, and cutting a template to one model's needs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from pkgutil import get_data
from typing import AnyStr

from .. import __version__
from ..hints import Key
from .plan import Plan

WIDTH = 104
MOST_LISTED = 200  # in the header; the tables below it hold them all
TAGS = re.compile(r" +(?:#|//|--): ([a-z_ ]+)$")


def template(suffix: str, needs: set[str]) -> tuple[str, str]:
    """A template's code before the model's data, and after it."""
    source = (
        get_data(__name__.rpartition(".")[0], f"templates/predictor.{suffix}") or b""
    ).decode()
    _, before, _, after = re.split(r"(?m)^(?:#|//|--) -{4} .*\n", source)
    gap = "\n\n\n" if suffix == "py" else "\n\n"  # between functions
    return re.sub(r"\n{3,}", "\n\n", cut(before, needs)), re.sub(
        r"\n{3,}", gap, "\n" + cut(after, needs)
    )


def cut(code: str, needs: set[str]) -> str:
    """A line that ends in tags, as in `#: bins curves`, stays only if one of them is needed.

    The comment above it and the block that it opens go with it.
    """
    kept: list[str] = []
    dropped = None  # the indent of the line whose block is being dropped
    for line in code.splitlines():
        indent = len(line) - len(line.lstrip())
        if not line:
            kept.append(line)
        elif dropped is None or indent < dropped or indent == dropped and line[indent] not in "})":
            tags = TAGS.search(line)
            dropped = indent if tags and needs.isdisjoint(tags[1].split()) else None
            while (
                dropped is not None and kept and kept[-1].lstrip().startswith(("# ", "// ", "-- "))
            ):
                kept.pop()
            if dropped is None:
                kept.append(TAGS.sub("", line))
    return "".join([line + "\n" for line in kept])


def in_lines(items: Iterable[AnyStr], width: int, gap: int = 0) -> list[list[AnyStr]]:
    """As many to a line as fit, where a gap follows each. There is always a line."""
    lines: list[list[AnyStr]] = [[]]
    used = 0
    for item in items:
        used += len(item) + gap
        if lines[-1] and used > width:
            lines.append([])
            used = len(item) + gap
        lines[-1].append(item)
    return lines


def commas(items: Iterable[str]) -> str:
    """An item is never broken, so no escape is either."""
    return ",\n".join(map(", ".join, in_lines(items, WIDTH, 2)))


def bracketed(opening: str, items: Sequence[str], closing: str) -> str:
    """On one line if they fit, and otherwise indented."""
    line = opening + ", ".join(items) + closing
    if len(line) <= WIDTH and "\n" not in line:
        return line
    return f"{opening}\n{commas(items)}".replace("\n", "\n    ") + "\n" + closing


def listing(title: str, items: Sequence[str]) -> list[str]:
    first, *rest = items[:MOST_LISTED] or ["none"]
    more = [f"and {len(items) - MOST_LISTED:,} more"] if len(items) > MOST_LISTED else []
    return commas([title + first, *rest, *more]).replace("\n", "\n    ").split("\n")


def header(
    plan: Plan, mark: str, quote: Callable[[Key], str], names: list[str], usage: list[str]
) -> str:
    """Line comments. `quote` and `names` must give ASCII with no line break, so that none can end one."""
    # Python would take "coding: x" on the second line for an encoding, so that line holds no data.
    lines = [f"Naive Bayes, exported by pynb {__version__}.", "", *usage]
    lines += [f"{quote(None)} is a missing cell."] * ("tables" in plan.needs())
    lines += [f"So is {gap:.15g}, in a column of numbers." for gap in plan.gaps]
    if any(len(part.logs) > len(plan.learned[part.column]) for part in plan.categories):
        lines += ["A category that is a word may also be in lower, Title or UPPER case."]
    lines += listing("Classes: ", list(map(quote, plan.classes)))
    nouns = {
        "gaussian": "number",
        "bernoulli": "above 0 or not",
        "ignore": "not used",
        "count": "count",
    }
    if "presence" in plan.rules:
        nouns["count"] = (
            "0 or 1" if "zero_or_one" in plan.rules else f"above {plan.threshold} or not"
        )

    def sort(column: int) -> int | str:
        if unit := plan.units.get(column):
            return "share, so 5% is 0.05" if unit == "%" else f"number of {quote(unit)}"
        return (
            column if column in plan.learned else nouns.get(plan.kinds[column], plan.kinds[column])
        )

    for key, columns in groupby(range(len(names)), sort):
        if isinstance(key, int):
            lines += listing(
                f"Column {names[key]}, a category: ", list(map(quote, plan.learned[key]))
            )
        else:
            lines += listing(f"Columns ({key}): ", [names[column] for column in columns])
    return "".join([f"{mark} {line}".rstrip() + "\n" for line in lines])
