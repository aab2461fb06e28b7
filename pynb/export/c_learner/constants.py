"""A model's sizes, settings and statistics, written in C for the slots of `learner.h`."""

from __future__ import annotations

from math import sqrt
from textwrap import indent

from ..c_syntax import (
    as_float32,
    braced,
    categories_by_name,
    cell_literal,
    cells_of,
    float_literal,
    in_comment,
    own_cells,
    string_literal,
    utf8,
)
from .shipped import Moments, NumberColumn, Shipped

LIGHTEST_CLASS = 1e-30  # the header's MODEL_LIGHTEST
LEAST_WEIGHT = 2.0**-126  # C's FLT_MIN
NEGLIGIBLE = 1e-5  # of a deviation; a mean that is off by this much gives the same answers
INDENT = "    "


class Constants:
    def __init__(self, shipped: Shipped, name: str) -> None:
        self.shipped = shipped
        self.name = name

    def slots(self) -> dict[str, object]:
        return {**self.sizes(), **self.settings(), **self.tables(), **self.category_tables()}

    def sizes(self) -> dict[str, object]:
        shipped = self.shipped
        return {
            "class_count": len(shipped.classes),
            "column_count": len(shipped.keys),
            "number_count": len(shipped.numbers),
            "flag_count": len(shipped.flags),
            "count_count": len(shipped.counts),
            "category_column_count": len(shipped.categories),
        }

    def settings(self) -> dict[str, object]:
        settings = self.shipped.settings
        return {
            "alpha": float_literal(settings.get("alpha") or 0),
            "var_smoothing": float_literal(settings.get("var_smoothing") or 0),
            "ddof": float_literal(settings.get("ddof") or 0),
            "threshold": self.shipped.threshold or 0,
        }

    def tables(self) -> dict[str, object]:
        shipped = self.shipped
        labels = [utf8(str(label)) for label in shipped.classes]
        classes = "\n".join(self.one_class(k) for k in range(len(labels)))
        return {
            "class_name_size": max(map(len, labels)) + 1,
            "class_names": braced(map(string_literal, labels)),
            "log_priors": braced(map(float_literal, shipped.log_priors or [])),
            "gaps": braced(map(self.cell, shipped.gaps())),
            "number_columns": braced(column.position for column in shipped.numbers),
            "flag_columns": braced(column.position for column in shipped.flags),
            "count_columns": braced(column.position for column in shipped.counts),
            "means": braced(map(self.means, shipped.numbers)),
            "classes": indent(classes, INDENT).lstrip(),
        }

    def cell(self, x: float) -> str:
        return cell_literal(x, self.name)

    def means(self, column: NumberColumn) -> str:
        """A class's only value is written as a cell, so that more of it adds no spread."""
        means = {}
        for k, moments in enumerate(column.by_class):
            if moments.variance:
                means[k] = float_literal(moments.mean)
            elif moments.weight:
                means[k] = self.cell(moments.mean)
        # The header counts on each class that has no value having the same mean as the first.
        first = next(iter(means.values()), "0")
        return braced(means.get(k, first) for k in range(len(column.by_class)))

    def category_tables(self) -> dict[str, object]:
        columns = []
        cells: list[float] = []
        spellings = []
        longest_name = 0
        for column in self.shipped.categories:
            first = len(cells)
            size = len(column.categories)
            is_coded = not own_cells(column.categories)
            # These are the fields of a `model_category_column`, in the header's order.
            fields = [column.position, first, size, column.outcomes, is_coded, column.is_pruned]
            columns.append(braced(map(int, fields)))
            cell_of = cells_of(column.categories)
            cells += cell_of.values()
            others = self.shipped.rules.spellings.get(column.position, {})
            for name, category in categories_by_name(column.categories, others).items():
                cell = self.cell(cell_of[category])
                spellings.append(braced([column.position, cell, string_literal(name)]))
                longest_name = max(longest_name, len(name))
        return {
            "category_count": len(cells),
            "longest_name": longest_name,
            "category_columns": f",\n{INDENT}".join(columns),
            "category_cells": braced(map(self.cell, cells)),
            "spellings": braced(spellings),
        }

    def one_class(self, k: int) -> str:
        """A `model_class`, with each field named in a comment."""
        shipped = self.shipped
        # pynb lets a class fade further than a float can. Its proportions stay as they are.
        scale = max(1.0, LIGHTEST_CLASS / shipped.weights[k])

        def weight(amount: float) -> str:
            return float_literal(max(amount * scale, LEAST_WEIGHT)) if amount else "0"

        def moments(each: Moments) -> str:
            shift = float_literal(shift_of(each))
            return braced([weight(each.weight), shift, float_literal(each.variance)])

        flags = [column.by_class[k] for column in shipped.flags]
        categories = [count for column in shipped.categories for count in column.by_class[k]]
        arrays = {
            "numbers": [moments(column.by_class[k]) for column in shipped.numbers],
            "categories": [weight(count) for count in categories],
            "flags": [braced([weight(flag.present), weight(flag.absent)]) for flag in flags],
            "counts": [weight(column.by_class[k]) for column in shipped.counts],
        }
        fields = f"// weight\n{weight(shipped.weights[k])},\n"
        for field, items in arrays.items():
            if items:
                fields += f"// {field}\n{braced(items)},\n"
        return f"{{ // class {k}: {in_comment(shipped.classes[k])}\n{indent(fields, INDENT)}}},"


def shift_of(moments: Moments) -> float:
    """What a mean lost when it was written as a float, if that could matter."""
    shift = moments.mean - as_float32(moments.mean)
    return shift if moments.variance and abs(shift) > NEGLIGIBLE * sqrt(moments.variance) else 0.0
