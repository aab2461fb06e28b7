"""Counting. A *bag* is {"counts": {feature: count}, "total": what they are shares of}."""

from __future__ import annotations

from math import fsum

from ..cells import amount, less
from ..errors import never_learned, shown
from ..likelihood import TableLikelihood, replacing_entries
from ..saved import LEEWAY, fields, read_counts, read_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Collection, Counts, Edits, Key, Settings, Summary

EMPTY_BAG = {"counts": {}, "total": 0}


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


class Tallied(TableLikelihood):
    """A kind of column whose statistics are a bag of counts."""

    feature = "category"

    def __init__(self, alpha: Any) -> None:
        self.alpha = amount("alpha", alpha)

    @classmethod
    def within(cls, settings: Settings) -> TableLikelihood:
        return cls(settings["alpha"])

    def add(self, total: Summary, part: Summary) -> Edits:
        edits: Edits = [(total.update, {column: bag for column, bag in part.items() if column not in total})]
        for column, bag in part.items():
            if column in total:
                edits += adding_bag(total[column], bag)
        return edits

    def subtract(self, total: Summary, part: Summary, weight_left: float) -> Edits:
        self.check_room(total, part, weight_left)
        edits: Edits = []
        for column, bag in part.items():
            edits += subtracting_bag(
                total[column], bag, f"column {shown(column)}, {self.feature}", not weight_left
            )
            if not less(total[column]["total"], bag["total"], "column", column):
                edits += replacing_entries(total, {column: None})
        for column in total if not weight_left else ():
            if column not in part:
                raise never_learned("column", column)
        return edits

    def weight_of(self, statistics: Any) -> float:
        return statistics["total"]  # type: ignore[no-any-return]

    def load_column(self, column: Key, data: Any, weight: float) -> Summary:
        return read_bag(data, weight)

    def categories_in(self, summary: Summary) -> dict[Key, Collection[Key]]:
        return {column: bag["counts"] for column, bag in summary.items()}


def bags_of(key: Key, summaries: list[Summary]) -> list[Summary]:
    return [summary.get(key, EMPTY_BAG) for summary in summaries]
