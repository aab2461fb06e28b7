"""What the emitters share: the header, wrapped lists, and cutting a template to one model's needs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from pkgutil import get_data

from .. import __version__
from ..hints import Key
from .plan import Plan

WIDTH = 108
MOST_LISTED = 200  # in the header; the tables below it hold them all
LONGEST_EXAMPLE = 12  # columns
TAGS = re.compile(r" +(?:#|//|--): ([a-z_ ]+)$")


def template(suffix: str, needs: set[str]) -> tuple[str, str]:
    """A template's code before its sample data, and after it."""
    source = (get_data(__name__.rpartition(".")[0], f"templates/predictor.{suffix}") or b"").decode()
    _, before, _, after = re.split(r"(?m)^(?:#|//|--) -{4} .*\n", source)
    before, after = cut(before, needs), cut(after, needs)
    between_functions = "\n\n\n" if suffix == "py" else "\n\n"
    return re.sub(r"\n{3,}", "\n\n", before), re.sub(r"\n{3,}", between_functions, after)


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
            while dropped is not None and kept and kept[-1].lstrip().startswith(("# ", "// ", "-- ")):
                kept.pop()
            if dropped is None:
                kept.append(TAGS.sub("", line))
    return "".join([line + "\n" for line in kept])


def wrapped(items: Iterable[str], indent: str = "") -> list[str]:
    """Lines of items with commas between. An item is never broken, so no escape is either."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) + 2 < WIDTH:
            lines[-1] += ", " + item
        else:
            lines[-1:] = [*(line + "," for line in lines[-1:]), indent + item]
    return lines


def bracketed(opening: str, items: Sequence[str], closing: str) -> str:
    """On one line if they fit, and otherwise indented."""
    line = opening + ", ".join(items) + closing
    if len(line) <= WIDTH - 8 and "\n" not in line:
        return line
    return "\n".join([opening, *(line.replace("\n", "\n    ") for line in wrapped(items, "    ")), closing])


def listing(title: str, items: Sequence[str]) -> list[str]:
    first, *rest = items[:MOST_LISTED] or ["none"]
    more = [f"and {len(items) - MOST_LISTED:,} more"] if len(items) > MOST_LISTED else []
    lines = wrapped([title + first, *rest, *more], "    ")
    return [lines[0].lstrip(), *lines[1:]]


def header(
    plan: Plan,
    mark: str,
    missing: str,
    quote: Callable[[Key], str],
    names: Sequence[str],
    usage: Sequence[str],
) -> str:
    """Line comments. `quote` and `names` must give ASCII with no line break, so that none can end one."""
    # Python would take "coding: x" on the second line for an encoding, so that line holds no data.
    lines = [f"Naive Bayes, exported by pynb {__version__}.", "", *usage]
    lines += [f"{missing} is a missing cell."] * ("tables" in plan.needs())
    lines += [f"So is {gap:.15g}, in a column of numbers." for gap in plan.gaps]
    if any(len(part.logs) > len(plan.learned[part.column]) for part in plan.categories):
        lines += ["A category that is a word may also be in lower, Title or UPPER case."]
    lines += listing("Classes: ", list(map(quote, plan.classes)))
    nouns = {"gaussian": "number", "bernoulli": "above 0 or not", "ignore": "not used", "count": "count"}
    if "presence" in plan.rules:
        nouns["count"] = "0 or 1" if "zero_or_one" in plan.rules else f"above {plan.threshold} or not"

    def sort(column: int) -> int | str:
        if unit := plan.units.get(column):
            return "share, so 5% is 0.05" if unit == "%" else f"number of {quote(unit)}"
        return column if column in plan.learned else nouns.get(plan.kinds[column], plan.kinds[column])

    for key, columns in groupby(range(len(names)), sort):
        if isinstance(key, int):
            lines += listing(f"Column {names[key]}, a category: ", list(map(quote, plan.learned[key])))
        else:
            lines += listing(f"Columns ({key}): ", [names[column] for column in columns])
    return "".join([f"{mark} {line}".rstrip() + "\n" for line in lines])


def example_row(plan: Plan) -> list[Key]:
    """Cells to show in a call; None is a missing one."""
    row: list[Key] = [{"count": 1, "text": "some text", "gaussian": 1}.get(kind) for kind in plan.kinds]
    for column, [(mean, _, _), *_] in plan.all_curves().items():
        row[column] = round(mean) if 100 < abs(mean) < 1e15 else float(f"{mean:.2g}")
    for lookup in plan.categories:
        row[lookup.column] = next(iter(lookup.logs), None)
    return row
