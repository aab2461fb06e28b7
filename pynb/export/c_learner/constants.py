"""A model's sizes, settings and statistics, written as the constants that `learner.h` reads."""

from __future__ import annotations

from collections.abc import Iterable
from math import sqrt
from textwrap import indent

from ...hints import Key
from ..c_syntax import (
    as_float32,
    braced,
    double_literal,
    float_literal,
    in_comment,
    own_cells,
    string_literal,
    utf8,
)
from ..layout import bracketed
from ..plan import unwritable
from .shipped import CategoryColumn, CountColumn, FlagColumn, Moments, NumberColumn, Shipped
from .trained import Reading

LIGHTEST_CLASS = 1e-30  # the header's MODEL_LIGHTEST
LEAST_WEIGHT = 2.0**-126  # C's FLT_MIN
NEGLIGIBLE = 1e-5  # of a deviation; it moves no probability by 1e-4


class Constants:
    def __init__(self, shipped: Shipped, reading: Reading, name: str) -> None:
        self.shipped = shipped
        self.reading = reading
        self.prefix = name
        self.macro = name.upper()

    def column_name(self, position: int) -> str:
        if self.shipped.has_names:
            return f"{position} {in_comment(self.shipped.keys[position])}"
        return str(position)

    # What stands before the types

    def settings(self) -> str:
        shipped = self.shipped
        sizes = {
            "CLASSES": len(shipped.classes),
            "COLUMNS": len(shipped.keys),
            "NUMBERS": len(shipped.numbers),
            "CATEGORY_COLUMNS": len(shipped.categories),
            "CATEGORIES": sum(len(column.categories) for column in shipped.categories),
            "FLAGS": len(shipped.flags),
            "COUNTS": len(shipped.counts),
            "GAPS": len(self.reading.gaps),
        }
        values = {name: str(size) for name, size in sizes.items() if size}
        if shipped.categories:
            names = [name for column in shipped.categories for name in self.cells_by_name(column)]
            values["LONGEST_NAME"] = str(max(len(utf8(name)) for name in names))
        if shipped.categories or shipped.flags or shipped.counts:
            values["ALPHA"] = float_literal(shipped.settings["alpha"])
        if shipped.flags:
            threshold = shipped.settings.get("binarize") or 0
            values["THRESHOLD"] = f"(({self.macro}_CELL){threshold})"
        if shipped.settings.get("var_smoothing") is not None:
            values["VAR_SMOOTHING"] = float_literal(shipped.settings["var_smoothing"])
        if shipped.settings.get("ddof"):
            values["DDOF"] = float_literal(shipped.settings["ddof"])
        return "".join(f"#define {self.macro}_{name} {value}\n" for name, value in values.items())

    # What stands after them

    def tables(self) -> str:
        shipped = self.shipped
        cell_type = f"{self.macro}_CELL"
        means = [braced(self.shipped_means(column)) for column in shipped.numbers]
        number_columns = [] if shipped.has_only_numbers() else positions(shipped.numbers)
        tables = [
            self.class_names(),
            self.table("float", "log_priors[]", map(float_literal, shipped.log_priors or [])),
            self.table(cell_type, "gaps[]", map(self.cell, self.reading.gaps)),
            self.table("int", "number_columns[]", number_columns),
            self.table(cell_type, f"shipped_means[][{self.macro}_CLASSES]", means),
            *self.category_tables(),
            self.table("int", "flag_columns[]", positions(shipped.flags)),
            self.table("int", "count_columns[]", positions(shipped.counts)),
            self.state(),
        ]
        return "\n".join(table + "\n" for table in tables if table)

    def table(self, item_type: str, name: str, values: Iterable[object]) -> str:
        """An array in flash, or nothing if there are no values, as C has no empty arrays."""
        items = [str(value) for value in values]
        if not items:
            return ""
        opening = f"static const {item_type} {self.prefix}_{name} {self.macro}_FLASH = {{"
        return bracketed(opening, items, "};")

    def cell(self, x: float) -> str:
        """The compiler rounds it as it does the caller's cells, so that equal ones stay equal."""
        if as_float32(x) == x:
            return double_literal(float(x)).removesuffix(".0")
        return f"({self.macro}_CELL){double_literal(x)}"

    def shipped_means(self, column: NumberColumn) -> list[str]:
        """A class's only value is written as a cell, so that more of it adds no spread."""
        means = {}
        for k, moments in enumerate(column.by_class):
            if moments.variance:
                means[k] = float_literal(moments.mean)
            elif moments.weight:
                means[k] = self.cell(moments.mean)
        # The header counts on each class that has no value having the same mean as the first.
        first = next(iter(means.values()), "0")
        return [means.get(k, first) for k in range(len(column.by_class))]

    def class_names(self) -> str:
        """They are not in flash, as the caller reads them."""
        labels = [utf8(str(label)) for label in self.shipped.classes]
        room = max(map(len, labels)) + 1
        opening = f"static const char {self.prefix}_class_names[][{room}] = {{"
        return bracketed(opening, [string_literal(label) for label in labels], "};")

    def category_tables(self) -> list[str]:
        columns = []
        cells: list[float] = []
        spellings = []
        for column in self.shipped.categories:
            first = len(cells)
            size = len(column.categories)
            is_coded = not own_cells(column.categories)
            fields = [column.position, first, size, column.outcomes, is_coded, column.is_pruned]
            columns.append(braced(map(int, fields)))
            cells += cells_of(column.categories).values()
            for name, cell in self.cells_by_name(column).items():
                spellings.append(
                    braced([column.position, self.cell(cell), string_literal(utf8(name))])
                )
        return [
            self.table(f"{self.prefix}_category_column", "category_columns[]", columns),
            self.table(f"{self.macro}_CELL", "category_cells[]", map(self.cell, cells)),
            self.table(f"{self.prefix}_spelling", "spellings[]", spellings),
        ]

    def cells_by_name(self, column: CategoryColumn) -> dict[str, float]:
        cells = cells_of(column.categories)
        by_name = {str(category): cell for category, cell in cells.items()}
        if len(by_name) < len(cells):
            raise unwritable(column.categories, "C, which knows categories by their spelling,")
        for spelling, category in self.reading.spellings.get(column.position, {}).items():
            by_name.setdefault(spelling, cells[category])
        return by_name

    def state(self) -> str:
        classes = []
        for k, label in enumerate(self.shipped.classes):
            fields = indent(self.class_fields(k), "    ")
            classes.append(f"{{ // class {k}: {in_comment(label)}\n{fields}}},\n")
        opening = f"static const {self.prefix}_state {self.prefix}_shipped {self.macro}_FLASH"
        body = indent("".join(classes), "    ")
        return f"{opening} = {{{self.macro}_SIGNATURE, 0, {{\n{body}}}}};"

    def class_fields(self, k: int) -> str:
        shipped = self.shipped
        # pynb lets a class fade further than a float can. Its proportions stay as they are.
        scale = max(1.0, LIGHTEST_CLASS / shipped.weights[k])

        def weight(amount: float) -> str:
            return float_literal(max(amount * scale, LEAST_WEIGHT)) if amount else "0"

        def moments(each: Moments) -> str:
            return braced(
                [weight(each.weight), float_literal(shift_of(each)), float_literal(each.variance)]
            )

        flags = [column.by_class[k] for column in shipped.flags]
        arrays = [
            [moments(column.by_class[k]) for column in shipped.numbers],
            [weight(count) for column in shipped.categories for count in column.by_class[k]],
            [braced([weight(flag.present), weight(flag.absent)]) for flag in flags],
            [weight(column.by_class[k]) for column in shipped.counts],
        ]
        fields = [weight(shipped.weights[k]), *(braced(array) for array in arrays if array)]
        return "".join(field + ",\n" for field in fields)


def positions(columns: Iterable[NumberColumn | FlagColumn | CountColumn]) -> list[int]:
    return [column.position for column in columns]


def shift_of(moments: Moments) -> float:
    """What a mean lost when it was written as a float, if that could matter."""
    shift = moments.mean - as_float32(moments.mean)
    return shift if moments.variance and abs(shift) > NEGLIGIBLE * sqrt(moments.variance) else 0.0


def cells_of(categories: list[Key]) -> dict[Key, float]:
    """The cell that stands for each category, as in a predictor."""
    if own_cells(categories):
        return {category: float(category) for category in categories}
    return {category: float(place) for place, category in enumerate(categories)}
