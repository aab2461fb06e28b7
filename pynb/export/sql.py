"""A predictor in one query that SQLite, DuckDB and PostgreSQL all run.

A subquery scores each row by itself, so the table is read once and keeps its order. The three have
no LATERAL in common, and no way to say "all columns but these". But each lets `json_each` read the
row beside it, so that is how the answer comes out. PostgreSQL raises an error where a float
overflows or underflows, so no step may do either.

In the query, k is a class's index. Column j's cell is cj as it is given, and xj once it is read.
"""

from __future__ import annotations

import json
from math import inf

from ..errors import PynbError, shown
from ..hints import Key, Logs
from .layout import bracketed, commas
from .plan import BinColumn, CategoryColumn, ClippedColumn, Curve, CurveColumn, GapColumn, Plan
from .preface import preface
from .sql_cells import IN_DOUBT, category_cell, number_cell
from .sql_syntax import RULED_OUT, case, chained, identifier, indented, is_in, literal, number
from .template import fill, indent_of, read_template

MOST_COLUMNS = 1600  # in one of PostgreSQL's results
LONGEST_NAME = 63  # bytes; PostgreSQL cuts a longer one

# Within these limits, no sum or square overflows or underflows.
LARGEST_NUMBER = 1e300
FARTHEST, NEAREST = 1e120, 1e-30  # from a mean, in deviations
LARGEST_COUNT, SMALLEST_COUNT = 1e110, 1e-100


def to_sql(plan: Plan, name: str) -> str:
    """`name` is the table's. Dots part it from its schema's."""
    if plan.texts:
        text = "a message"
        if plan.columns:
            text = f"column {shown(plan.columns[plan.texts[0].column])}"
        raise PynbError(
            f"SQL cannot split text into words, as {text} needs; try Python, JavaScript or C"
        )
    if "" in name.split("."):
        raise PynbError(f"{shown(name)} is no table's name; write it as birds, or as shop.birds")
    inputs = [str(column) if plan.has_names else f"x{column}" for column in plan.columns]
    outputs = probability_names(plan.classes)
    check_distinct([*inputs, "prediction", *outputs])

    pieces = Query(plan).pieces(inputs) | answer_pieces(plan.classes, outputs)
    pieces["table"] = ".".join(identifier(part) for part in name.split("."))
    tags = plan.tags()
    if "pynb_text_types" in pieces["cells"]:
        tags.add("retyped")
    query = ""
    for line in read_template("predictor.sql", tags).splitlines(keepends=True):
        in_line = {slot: text for slot, text in pieces.items() if f"${slot}" in line}
        query += fill(
            line, {slot: indented(text, indent_of(line)) for slot, text in in_line.items()}
        )

    usage = [
        f"It gives each row of {in_comment(name)} with its prediction and probabilities.",
        "They are NULL if a cell is bad, or the row rules out every class.",
        "To keep them, put CREATE TABLE scored AS before it.",
        "It needs SQLite 3.38, PostgreSQL, or DuckDB 1.3 (but not 1.4.0 to 1.4.2).",
    ]
    return preface(plan, "--", in_comment, [in_comment(each) for each in inputs], usage) + query


def in_comment(value: Key) -> str:
    return "NULL" if value is None else json.dumps(value, default=str)


def as_stored(name: str) -> str:
    """A column's name as far as every database tells it from others."""
    return name.encode("utf-8", "replace")[:LONGEST_NAME].decode("utf-8", "ignore").lower()


def probability_names(classes: list[Key]) -> list[str]:
    """p_cat and p_dog, or else p_0 and p_1 if a database would cut those or confuse them."""
    names = [f"p_{label}" for label in classes]
    are_distinct = len(set(map(as_stored, names))) == len(names)
    are_whole = all(as_stored(name) == name.lower() for name in names)
    if are_distinct and are_whole:
        return names
    return [f"p_{k}" for k in range(len(classes))]


def check_distinct(names: list[str]) -> None:
    """Refuse two columns that a database would take for one."""
    taken: dict[str, str] = {}
    for name in names:
        stored = as_stored(name)
        if stored in taken:
            raise PynbError(
                f"SQL cannot tell the columns {shown(taken[stored])} and {shown(name)} apart, "
                f"as it ignores case and may keep only {LONGEST_NAME} bytes; rename one"
            )
        taken[stored] = name


def answer_pieces(classes: list[Key], outputs: list[str]) -> dict[str, str]:
    """The template's slots that pack a row's answer into JSON, and unpack it into columns."""
    shares = []
    results = []
    for k, output in enumerate(outputs):
        shares.append(f"',' || (sum(CASE k WHEN {k} THEN odds END) / sum(odds))")
        results.append(
            f"CAST(answer.value ->> {k + 1} AS DOUBLE PRECISION) AS {identifier(output)}"
        )
    new_names = [identifier(name) for name in ["prediction", *outputs]]
    return {
        "probabilities": chained(shares, "||"),
        "labels": "\n".join(f"WHEN {k} THEN {literal(label)}" for k, label in enumerate(classes)),
        "results": ",\n".join(results),
        "new_names": commas(f"NULL AS {name}" for name in new_names),
        "only_new": chained([f"{name} IS NULL" for name in new_names], "AND"),
    }


class Query:
    """The expressions that score a row for class k."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.cells: dict[int, str] = {}  # how each column is read
        self.checks: dict[int, str] = {}  # what it must then pass
        # The columns of a table with a row for each class. `zero` is a double, which makes the
        # other numbers of a CASE doubles in PostgreSQL too.
        self.by_class: dict[str, Logs] = {"start": plan.start, "zero": [0.0] * len(plan.classes)}

    def pieces(self, inputs: list[str]) -> dict[str, str]:
        """The template's slots that score a row. `inputs` are the names of the table's columns."""
        plan = self.plan
        terms = ["start"]
        terms += [self.curve_term(part) for part in plan.curves]
        terms += [self.bin_term(part) for part in plan.bins]
        terms += [self.category_term(part) for part in plan.categories]
        terms += [self.gap_term(part) for part in plan.gaps]
        terms += [self.count_term(j, logs or []) for j, logs in enumerate(plan.counts)]
        for j, k in plan.required:
            is_absent = f"x{j} <= {number(plan.threshold or 0)}"
            terms.append(f"CASE WHEN k = {k} AND {is_absent} THEN {RULED_OUT} ELSE zero END")
        heights = [f"{self.unclipped_height(part)} AS h{part.column}" for part in plan.clipped]
        clipped_terms = ["score", *(clipped_term(part) for part in plan.clipped)]

        if max(len(self.by_class), len(plan.columns) + len(plan.classes)) >= MOST_COLUMNS:
            raise PynbError(
                "this model has more columns or classes than a query can hold; try Python or C"
            )
        class_rows = [
            bracketed("(", [str(k), *map(number, numbers)], ")")
            for k, numbers in enumerate(zip(*self.by_class.values()))
        ]
        read = sorted(self.cells)
        return {
            "class_columns": commas(["k", *self.by_class]),
            "class_rows": ",\n".join(class_rows),
            "doubles": commas(
                f"CAST({each} AS DOUBLE PRECISION) AS {each}" for each in self.by_class
            ),
            "given": commas(f"t.{identifier(inputs[j])} AS c{j}" for j in read) or "1",
            "cells": ",\n".join(f"{self.cells[j]} AS x{j}" for j in read) or "1",
            "checks": chained([self.checks[j] for j in sorted(self.checks)], "AND") or "TRUE",
            "terms": chained(terms, "+"),
            "heights": ",\n".join(heights),
            "clipped_terms": chained(clipped_terms, "+"),
            "final_scores": "clipped" if plan.clipped else "scores",
        }

    def read_number(self, j: int, largest: float = LARGEST_NUMBER) -> None:
        takes_yes_no = self.plan.kinds[j] != "gaussian"
        self.cells[j] = number_cell(f"c{j}", self.plan.rules, takes_yes_no)
        self.checks[j] = f"(x{j} IS NULL OR abs(x{j}) <= {largest:.3g})"

    def height(self, j: int, curves: list[Curve], is_left_out: str) -> str:
        """The log of class k's curve at the cell."""
        self.by_class[f"mean{j}"] = [curve.mean for curve in curves]
        self.by_class[f"scale{j}"] = [curve.scale for curve in curves]
        self.by_class[f"peak{j}"] = [curve.peak for curve in curves]
        nearest = NEAREST / max(curve.scale for curve in curves)
        return case(
            [
                f"WHEN {is_left_out} THEN zero",
                f"WHEN abs(x{j} - mean{j}) < {nearest:.0e} THEN peak{j}",
                f"ELSE peak{j} - power((x{j} - mean{j}) * scale{j}, 2)",
            ]
        )

    def curve_term(self, part: CurveColumn) -> str:
        largest_mean = max(abs(curve.mean) for curve in part.curves)
        farthest = FARTHEST / max(curve.scale for curve in part.curves)
        self.read_number(part.column, min(2 * largest_mean + farthest, LARGEST_NUMBER))
        return self.height(part.column, part.curves, f"x{part.column} IS NULL")

    def unclipped_height(self, part: ClippedColumn) -> str:
        self.read_number(part.column)
        return self.height(part.column, part.curves, is_left_out(part))

    def bin_term(self, part: BinColumn) -> str:
        self.read_number(part.column)
        arms = [f"WHEN {is_left_out(part)} THEN zero"]
        for edge, logs in zip(part.edges, part.logs):
            arms.append(f"WHEN x{part.column} <= {number(edge)} THEN {log_of_class(logs)}")
        return case([*arms, f"ELSE {log_of_class(part.logs[-1])}"])

    def category_term(self, part: CategoryColumn) -> str:
        """The log of the cell's category. Categories that have the same logs share an arm."""
        j = part.column
        logs = {str(category): log_of_class(each) for category, each in part.logs.items()}
        is_trimmed = self.plan.is_from_table
        cell = category_cell(f"c{j}", logs, part.sort, self.blanks(part), is_trimmed)
        self.cells[j] = cell.key
        if cell.may_be_in_doubt:
            self.checks[j] = f"(x{j} IS NULL OR x{j} <> '{IN_DOUBT}')"

        keys_by_logs: dict[str, list[str]] = {}
        for key, each in cell.logs.items():
            keys_by_logs.setdefault(each, []).append(key)
        arms = [f"WHEN x{j} IS NULL THEN zero"]
        for each, keys in keys_by_logs.items():
            arms.append(f"WHEN {is_in(f'x{j}', keys)} THEN {each}")
        return case([*arms, f"ELSE {log_of_class(part.unseen)}"])

    def blanks(self, part: CategoryColumn) -> list[str]:
        """Where a gap is evidence, the texts that stand for one. An import makes '' of a gap."""
        for gap in self.plan.gaps:
            if gap.column == part.column:
                return [str(text) for text in gap.blanks or [""] if text not in part.logs]
        return []

    def gap_term(self, part: GapColumn) -> str:
        """The column's other term has read the cell."""
        if_missing = f"WHEN x{part.column} IS NULL THEN {log_of_class(part.if_missing)}"
        return case([if_missing, f"ELSE {log_of_class(part.if_present)}"])

    def count_term(self, j: int, logs: Logs) -> str:
        """The log times the count, or the log alone if a count is only present or absent."""
        plan = self.plan
        self.read_number(j)
        if plan.is_presence:
            if plan.threshold is None:
                self.checks[j] = f"x{j} IN (0, 1)"
            else:
                self.checks[j] = f"abs(x{j}) <= {LARGEST_COUNT}"
            is_present = f"x{j} > {number(plan.threshold or 0)}"
            return f"CASE WHEN {is_present} THEN {log_of_class(logs)} ELSE zero END"
        self.checks[j] = f"x{j} BETWEEN 0 AND {LARGEST_COUNT}"
        arms = []
        if ruled_out := [str(k) for k, log in enumerate(logs) if log == -inf]:
            arms.append(f"WHEN x{j} > 0 AND k IN ({', '.join(ruled_out)}) THEN {RULED_OUT}")
        arms.append(f"WHEN x{j} > {SMALLEST_COUNT} THEN x{j} * {log_of_class(logs)}")
        return case([*arms, "ELSE zero"])


def is_left_out(part: BinColumn | ClippedColumn) -> str:
    """Whether a number is missing, or so far outside all training that it adds nothing."""
    x = f"x{part.column}"
    conditions = [f"{x} IS NULL"]
    if part.lowest > -inf:
        conditions.append(f"{x} < {number(part.lowest)}")
    if part.highest < inf:
        conditions.append(f"{x} > {number(part.highest)}")
    return " OR ".join(conditions)


def clipped_term(part: ClippedColumn) -> str:
    behind = f"h{part.column} - max(h{part.column}) OVER ()"
    floor = number(-part.clip)
    return case([f"WHEN {behind} > {floor} THEN {behind}", f"ELSE {floor}"])


def log_of_class(logs: Logs | None) -> str:
    """Class k's log among these."""
    arms = [f"WHEN {k} THEN {number(log)}" for k, log in enumerate(logs or []) if log]
    return f"CASE k {' '.join(arms)} ELSE zero END" if arms else "zero"
