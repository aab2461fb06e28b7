"""Counting. A *bag* is {"counts": {feature: count}, "total": what they are shares of}."""

from __future__ import annotations

from math import fsum

from ..cells import less
from ..errors import never_learned
from ..likelihood import replacing_entries
from ..saved import LEEWAY, fields, read_counts, read_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Collection, Counts, Edits, Key, Summary


def adding_counts(total: Counts, part: Counts) -> Edits:
    return [(total.update, {key: total.get(key, 0) + count for key, count in part.items()})]


def subtracting_counts(total: Counts, part: Counts, what: str, emptied: bool) -> Edits:
    """If the class is `emptied`, no count may be left."""
    left = {key: less(total.get(key, 0), count, what, key) for key, count in part.items() if count}
    for key in total if emptied else ():
        if left.get(key, total[key]):
            raise never_learned(what, key)
    return replacing_entries(total, left)


def bag_of(counts: Counts) -> Summary:
    return {"counts": counts, "total": sum(counts.values())}


def adding_bag(total: Summary, part: Summary) -> Edits:
    edits = adding_counts(total["counts"], part["counts"])
    return edits + [(total.update, {"total": total["total"] + part["total"]})]


def subtracting_bag(total: Summary, part: Summary, what: str, emptied: bool) -> Edits:
    edits = subtracting_counts(total["counts"], part["counts"], what, emptied)
    return edits + [
        (total.update, {"total": less(total["total"], part["total"], "the total of every", what)})
    ]


def within(counts: Counts, kept: Collection[Key]) -> Counts:
    return {key: count for key, count in counts.items() if key in kept}


def read_bag(data: Any, most: float = 1e300) -> Summary:
    counts, total = fields(data, "counts", "total")
    counts = read_counts(counts)
    expected = fsum(counts.values())
    return {"counts": counts, "total": read_number(total, expected / LEEWAY, min(expected, most) * LEEWAY)}
