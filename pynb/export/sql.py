"""A predictor in one query that SQLite, DuckDB and PostgreSQL all run.

A subquery scores each row by itself, so the table is read once and keeps its order. The three share no
LATERAL, and no way to say "all columns but these". But each lets `json_each` read the row beside it, so that
is how the answer comes out. PostgreSQL raises where a float overflows or underflows, so no step may.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from functools import partial
from math import inf, isfinite

from ..errors import PynbError, shown
from ..hints import Key, Logs
from .layout import bracketed, header, template, wrapped
from .plan import BinColumn, CategoryColumn, Curve, CurveColumn, Plan, unwritable

RULED_OUT = "-1e300"  # stands for log 0
FARTHEST = 1e120  # deviations
MOST_COLUMNS = 1600  # in one of PostgreSQL's results
LONGEST_NAME = 63  # bytes, in PostgreSQL
NO, YES = {"false", "f", "no", "n"}, {"true", "t", "yes", "y"}  # what a database may load as booleans
SHARE = "',' || (sum(CASE k WHEN {} THEN odds END) / sum(odds))"
RESULT = "CAST(answer.value ->> {} AS DOUBLE PRECISION) AS {}"
QUOTED_OR_BREAK = re.compile("""'[^']*'|"[^"]*"|\n""")


def to_sql(plan: Plan, name: str) -> str:
    if plan.texts:
        text = f"column {shown(plan.columns[plan.texts[0].column])}" if plan.columns else "a message"
        raise PynbError(f"SQL cannot split text into words, as {text} needs; try Python, JavaScript or C")
    names = [str(column) if plan.named else f"x{column}" for column in plan.columns]
    if len({name.lower() for name in names}) < len(names):
        raise PynbError(f"SQL cannot tell some of the columns {shown(names)} apart; rename them")
    outputs = [f"p_{label}" for label in plan.classes]
    spellings = {
        output.lower() for output in outputs if len(output.encode("utf-8", "replace")) <= LONGEST_NAME
    }
    if len(spellings) < len(outputs):
        outputs = [f"p_{k}" for k in range(len(outputs))]
    usage = [
        f"It gives each row of {json.dumps(name)} with its prediction and each class's probability.",
        "They are NULL if a cell is bad, or the row rules out every class.",
        "To keep them, put CREATE TABLE scored AS before it.",
    ]
    quote = partial(json.dumps, default=str)
    top = header(plan, "--", "NULL", quote, list(map(quote, names)), usage)
    return top + Query(plan, [f"t.{identifier(name)}" for name in names]).text(identifier(name), outputs)


class Query:
    """Column j's cell is called xj, and k is the class."""

    def __init__(self, plan: Plan, columns: list[str]) -> None:
        self.plan, self.columns = plan, columns
        self.cells: dict[int, str] = {}  # how each is read from the table
        self.checks: dict[int, str] = {}  # what it must pass
        self.numbers: dict[str, Logs] = {"start": plan.start, "zero": plan.nothing}  # by class
        self.terms = ["start"]
        self.heights: list[str] = []  # of the curves that are clipped
        self.clipped_terms = ["score"]

        for part in plan.curves:
            self.terms.append(self.height(part.column, part.curves))
        for j, curves, clip, low, high in plan.clipped:
            self.heights.append(f"{self.height(j, curves, (low, high))} AS h{j}")
            behind, floor = f"h{j} - max(h{j}) OVER ()", number(-clip)
            self.clipped_terms.append(f"CASE WHEN {behind} > {floor} THEN {behind} ELSE {floor} END")
        self.twin_heights = [self.height(part.column, part.curves) for part in plan.twins]
        self.terms += map(self.bins, plan.bins)
        self.terms += map(self.category, plan.categories)
        self.terms += [self.count(j, logs) for j, logs in enumerate(plan.counts)]
        self.terms += [
            f"CASE WHEN k = {k} AND x{j} <= {number(plan.threshold)} THEN {RULED_OUT} ELSE zero END"
            for j, k in plan.required
        ]
        if max(len(self.numbers), len(columns) + len(plan.classes)) >= MOST_COLUMNS:
            raise PynbError("this model has more columns or classes than a query can hold; try Python or C")

    def read_number(self, j: int, reach: float = 1e300) -> None:
        """The + keeps SQLite from comparing as text. Only NaN is above everything with either sign."""
        x = self.columns[j]
        usual = f"+{x} BETWEEN {-reach:.3g} AND {reach:.3g}"
        present = usual + f" AND {x} NOT IN ({', '.join(map(number, self.plan.gaps))})" * bool(self.plan.gaps)
        self.cells.setdefault(j, f"CASE WHEN {present} THEN CAST({x} AS DOUBLE PRECISION) END")
        self.checks.setdefault(j, f"({usual} OR {x} IS NULL OR +{x} > 1e308 AND -{x} > 1e308)")

    def height(self, j: int, curves: list[Curve], limits: tuple[float, float] | None = None) -> str:
        means, scales, peaks = zip(*curves)
        self.read_number(
            j, 1e300 if limits else min(2 * max(map(abs, means)) + FARTHEST / max(scales), 1e300)
        )
        self.numbers |= {f"mean{j}": means, f"scale{j}": scales, f"peak{j}": peaks}
        x = f"x{j}"
        if limits:
            low, high = map(number, limits)
            x = f"CASE WHEN {x} < {low} THEN {low} WHEN {x} > {high} THEN {high} ELSE {x} END"
        return (
            f"CASE WHEN x{j} IS NULL THEN zero WHEN abs(x{j} - mean{j}) < {negligible(curves)} THEN peak{j}\n"
            f"    ELSE peak{j} - power(({x} - mean{j}) * scale{j}, 2) END"
        )

    def bins(self, part: BinColumn) -> str:
        x = f"x{part.column}"
        self.read_number(part.column)
        arms = [
            f"WHEN {x} <= {number(edge)} THEN {by_class(logs)}" for edge, logs in zip(part.edges, part.logs)
        ]
        return case([f"WHEN {x} IS NULL THEN zero", *arms, f"ELSE {by_class(part.logs[-1])}"])

    def category(self, part: CategoryColumn) -> str:
        j, known = part.column, part.logs
        if part.sort == "numbers" and not all(isinstance(key, bool) for key in known):
            self.read_number(j)
            known = {key + 0: logs for key, logs in known.items()}
        else:  # The || drops SQLite's COLLATE NOCASE.
            self.cells[j] = f"'' || CAST({self.columns[j]} AS TEXT)"
            known = {str(key): logs for key, logs in known.items()}
            known |= {text: logs for text, logs in as_loaded(known).items() if text not in known}
        alike: dict[str, list[str]] = {}
        for key, logs in known.items():
            alike.setdefault(by_class(logs), []).append(literal(key))
        arms = [f"WHEN x{j} IN ({listed(keys)}) THEN {logs}" for logs, keys in alike.items()]
        return case([f"WHEN x{j} IS NULL THEN zero", *arms, f"ELSE {by_class(part.unseen)}"])

    def count(self, j: int, logs: Logs) -> str:
        rules, x = self.plan.rules, self.columns[j]
        allowed = f"BETWEEN {0 if 'amounts' in rules else -1e110} AND 1e110"
        self.cells[j] = f"CAST({x} AS DOUBLE PRECISION)"
        self.checks[j] = f"+{x} {'IN (0, 1)' if 'zero_or_one' in rules else allowed}"
        if "presence" in rules:
            return f"CASE WHEN x{j} > {number(self.plan.threshold)} THEN {by_class(logs)} ELSE zero END"
        ruled_out = ", ".join([str(k) for k, log in enumerate(logs) if log == -inf])
        first = f"WHEN x{j} > 0 AND k IN ({ruled_out}) THEN {RULED_OUT} " * bool(ruled_out)
        return f"CASE {first}WHEN x{j} > 1e-100 THEN x{j} * {by_class(logs)} ELSE zero END"

    def text(self, table: str, outputs: list[str]) -> str:
        plan, indexes = self.plan, range(len(outputs))
        rows = [
            bracketed("(", [str(k), *map(number, row)], ")")
            for k, *row in zip(indexes, *self.numbers.values())
        ]
        before_twins = "clipped" if plan.clipped else "scores"
        pieces = {
            "table": table,
            "given_columns": listed(["k", *self.numbers]),
            "rows": ",\n".join(rows),
            "doubles": listed([f"CAST({name} AS DOUBLE PRECISION) AS {name}" for name in self.numbers]),
            "cells": ",\n".join([f"{self.cells[j]} AS x{j}" for j in sorted(self.cells)]) or "1",
            "checks": joined([self.checks[j] for j in sorted(self.checks)], "AND") or "TRUE",
            "heights": ",\n".join(self.heights),
            "terms": joined(self.terms, "+"),
            "clipped_terms": joined(self.clipped_terms, "+"),
            "twin_cells": ",\n".join(map(without_underflow, plan.twins)),
            "twin_names": listed([f"x{part.column}" for part in plan.twins]),
            "twin_heights": joined(self.twin_heights, "+"),
            "log_ratios": joined(["(score - lead_score)", *map(log_ratio, plan.twins)], "+"),
            "before_twins": before_twins,
            "last": "twins" if plan.twins else before_twins,
            "probabilities": joined([SHARE.format(k) for k in indexes], "||"),
            "labels": "\n".join([f"WHEN {k} THEN {literal(plan.classes[k])}" for k in indexes]),
            "results": ",\n".join([RESULT.format(k + 1, identifier(outputs[k])) for k in indexes]),
        }
        lines = template("sql", plan.needs())[1].splitlines(keepends=True)
        return "".join([filled(line, pieces) for line in lines])


def filled(line: str, pieces: dict[str, str]) -> str:
    """Each piece is indented as the line is. A line break inside quotes is data, so it stays as it is."""
    new_line = "\n" + " " * (len(line) - len(line.lstrip()))

    def piece(name: re.Match[str]) -> str:
        return QUOTED_OR_BREAK.sub(lambda found: new_line if found[0] == "\n" else found[0], pieces[name[1]])

    return re.sub(r"\$(\w+)", piece, line)


def without_underflow(part: CurveColumn) -> str:
    x = f"x{part.column}"
    return f"CASE WHEN abs({x}) < {negligible(part.curves)} THEN 0 ELSE {x} END AS {x}"


def negligible(curves: list[Curve]) -> str:
    return f"{1e-30 / max(curve.scale for curve in curves):.0e}"


def log_ratio(part: CurveColumn) -> str:
    j = part.column
    z, leading = f"(x{j} - c.mean{j}) * c.scale{j}", f"(x{j} - b.mean{j}) * b.scale{j}"
    exact = f"WHEN c.scale{j} = b.scale{j} THEN (b.mean{j} - c.mean{j}) * c.scale{j}"
    squares = f"({z} + {leading})\n        * CASE {exact} ELSE {z} - {leading} END"
    return case([f"WHEN x{j} IS NULL THEN c.zero", f"ELSE c.peak{j} - b.peak{j} - {squares}"])


def as_loaded(categories: dict[str, Logs]) -> dict[str, Logs]:
    """Loading a table may make 2139 of "02139", and TRUE of "yes". These are the texts of such values."""
    texts, are_booleans = {}, set(map(str.lower, categories)) <= NO | YES
    for category, logs in categories.items():
        if are_booleans:
            texts["true" if category.lower() in YES else "false"] = logs
            category = "1" if category.lower() in YES else "0"
        if re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", category):
            texts[str(float(category))] = texts[str(float(category)).removesuffix(".0")] = logs
    return texts


def listed(items: Sequence[str]) -> str:
    return "\n".join(wrapped(items))


def joined(terms: Sequence[str], operator: str) -> str:
    """In groups, as a database allows an expression only so deep."""
    if len(terms) <= 100:
        return f"\n{operator} ".join(terms)
    groups = [f"({joined(terms[start : start + 100], operator)})" for start in range(0, len(terms), 100)]
    return joined(groups, operator)


def case(arms: Sequence[str]) -> str:
    return "\n    ".join(["CASE", *arms]) + "\nEND"


def by_class(logs: Logs) -> str:
    """`zero` is a double, which makes the other numbers doubles in PostgreSQL too."""
    arms = [f"WHEN {k} THEN {number(log)}" for k, log in enumerate(logs) if log]
    return f"CASE k {' '.join(arms)} ELSE zero END" if arms else "zero"


def number(x: float) -> str:
    """With an exponent, or DuckDB would read a decimal."""
    return RULED_OUT if x == -inf else repr(float(x)) + "e0" * ("e" not in repr(float(x)))


def literal(value: Key) -> str:
    if isinstance(value, (str, tuple)):
        return quoted(str(value), "'")
    if type(value) is float and isfinite(value):
        return number(value)
    if type(value) is bool or type(value) is int and abs(value) < 2**53:
        return str(value).upper()
    raise unwritable(value, "SQL")


def identifier(name: str) -> str:
    if not name:
        raise unwritable(name, "SQL")
    return quoted(name, '"')


def quoted(text: str, mark: str) -> str:
    if any(char == "\0" or "\ud800" <= char <= "\udfff" for char in text):
        raise unwritable(text, "SQL")
    return mark + text.replace(mark, mark * 2) + mark
