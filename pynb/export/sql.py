"""A predictor in one query that SQLite, DuckDB and PostgreSQL all run.

It scores each distinct row of cells once for each class, and joins the answers back to the table. Only
so can it drop its working columns, as the three share no way to say "all columns but these". A bad cell
becomes NULL, which joins nothing. PostgreSQL raises where a float overflows or underflows, so no step may.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from math import inf, isfinite

from ..errors import PynbError, shown
from ..hints import Key, Logs
from .layout import bracketed, header, wrapped
from .plan import BinColumn, CategoryColumn, Curve, Plan, spelled_numbers, unwritable

MISSING = "1e308"  # stands for a missing number, as NULL would not join
RULED_OUT = "-1e300"  # stands for log 0
FARTHEST = 1e120  # deviations
MOST_CELLS = 900  # SQLite joins on fewer than 1,000 conditions.
MOST_COLUMNS = 1600  # in one of PostgreSQL's results
LONGEST_NAME = 63  # bytes, in PostgreSQL
ROW = "OVER (PARTITION BY id)"
QUOTED_OR_BREAK = re.compile("""'[^']*'|"[^"]*"|\n""")


def to_sql(plan: Plan, name: str) -> str:
    if plan.texts:
        raise PynbError("SQL cannot split text into words; export this model to Python, JavaScript or C")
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
        "To keep them: CREATE TABLE scored AS, and then this query.",
    ]
    usage += ["A NULL cell is a missing one."] * (not plan.counts)
    top = header(
        plan, "--", lambda value: json.dumps(value, default=str), list(map(json.dumps, names)), usage
    )
    return top + Query(plan, [f"t.{identifier(name)}" for name in names]).text(identifier(name), outputs)


class Query:
    """Column j's cell is called xj, and k is the class."""

    def __init__(self, plan: Plan, columns: list[str]) -> None:
        self.plan, self.columns = plan, columns
        self.cells: dict[int, str] = {}  # how each is read from the table
        self.numbers: dict[str, Logs] = {
            "start": plan.start,
            "zero": plan.nothing,
        }  # each has one for each class
        self.terms = ["start"]
        self.heights: list[str] = []  # of the curves that are clipped
        self.later_terms = ["score"]  # those that compare classes

        for part in plan.curves:
            self.terms.append(self.height(part.column, part.curves))
        for j, curves, clip, low, high in plan.clipped:
            self.heights.append(f"{self.height(j, curves, (low, high))} AS h{j}")
            behind, floor = f"h{j} - max(h{j}) {ROW}", number(-clip)
            self.later_terms.append(f"CASE WHEN {behind} > {floor} THEN {behind} ELSE {floor} END")
        self.twin_heights = [self.height(part.column, part.curves) for part in plan.twins]
        self.terms += map(self.bins, plan.bins)
        self.terms += map(self.category, plan.categories)
        self.terms += [self.count(j, logs) for j, logs in enumerate(plan.counts)]
        self.terms += [
            f"CASE WHEN k = {k} AND x{j} <= {number(plan.threshold)} THEN {RULED_OUT} ELSE zero END"
            for j, k in plan.required
        ]
        width = max(len(self.numbers), len(self.cells) + len(plan.classes))
        if len(self.cells) > MOST_CELLS or width > MOST_COLUMNS:
            raise PynbError("this model has more columns or classes than a query can hold; try Python or C")

    def read_number(self, j: int, low: float = -1e300, high: float = 1e300) -> None:
        """The + keeps SQLite from comparing as text. Only NaN is above everything with either sign."""
        x = self.columns[j]
        missing = f" WHEN {x} IS NULL OR +{x} > 1e308 AND -{x} > 1e308 THEN {MISSING}" * (
            not self.plan.counts
        )
        usual = f"WHEN +{x} BETWEEN {low:.3g} AND {high:.3g} THEN CAST({x} AS DOUBLE PRECISION)"
        self.cells.setdefault(j, f"CASE {usual}{missing} END")

    def height(self, j: int, curves: list[Curve], limits: tuple[float, float] | None = None) -> str:
        means, scales, peaks = zip(*curves)
        reach = 1e300 if limits else min(2 * max(map(abs, means)) + FARTHEST / max(scales), 1e300)
        self.read_number(j, -reach, reach)
        self.numbers |= {f"mean{j}": means, f"scale{j}": scales, f"peak{j}": peaks}
        x = f"x{j}"
        if limits:
            low, high = map(number, limits)
            x = f"CASE WHEN {x} < {low} THEN {low} WHEN {x} > {high} THEN {high} ELSE {x} END"
        return (
            f"CASE WHEN x{j} = {MISSING} THEN zero WHEN abs(x{j} - mean{j}) < {1e-30 / min(scales):.0e} "
            f"THEN peak{j} ELSE peak{j} - power(({x} - mean{j}) * scale{j}, 2) END"
        )

    def log_ratio(self, j: int) -> str:
        """Against the leading class: far out, equally wide curves give huge squares that must cancel."""
        z, leading = f"(x{j} - c.mean{j}) * c.scale{j}", f"(x{j} - b.mean{j}) * b.scale{j}"
        exact = f"WHEN c.scale{j} = b.scale{j} THEN (b.mean{j} - c.mean{j}) * c.scale{j}"
        squares = f"({z} + {leading})\n        * CASE {exact} ELSE {z} - {leading} END"
        return case("", [f"WHEN x{j} = {MISSING} THEN c.zero", f"ELSE c.peak{j} - b.peak{j} - {squares}"])

    def bins(self, part: BinColumn) -> str:
        x = f"x{part.column}"
        self.read_number(part.column)
        arms = [
            f"WHEN {x} <= {number(edge)} THEN {by_class(logs)}" for edge, logs in zip(part.edges, part.logs)
        ]
        return case("", [*arms, f"WHEN {x} < {MISSING} THEN {by_class(part.logs[-1])}", "ELSE zero"])

    def category(self, part: CategoryColumn) -> str:
        j, x = part.column, self.columns[part.column]
        known = {
            key: logs for key, logs in part.logs.items() if not isinstance(key, tuple)
        }  # No cell is one.
        if part.logs and not known:
            raise unwritable(next(iter(part.logs)), "SQL")
        missing = MISSING
        if known and all(isinstance(key, bool) for key in known):
            self.cells[j] = (
                f"CASE WHEN {x} IS NULL THEN 2 WHEN CAST({x} AS TEXT) IN ('1', '1.0', 'true') THEN 1 "
                f"WHEN CAST({x} AS TEXT) IN ('0', '0.0', 'false') THEN 0 END"
            )
            missing = "2"
        elif known and not any(isinstance(key, str) for key in known):
            self.read_number(j)
        else:
            missing = "(missing)"
            while missing in known:
                missing += "*"
            aliases = as_typed_by_a_database(part)
            test = f"WHEN {x} >= '' THEN" if known and not aliases else "ELSE"  # No number passes.
            known, missing = aliases | known, literal(missing)
            self.cells[j] = f"CASE WHEN {x} IS NULL THEN {missing} {test} '' || CAST({x} AS TEXT) END"
        arms = [
            f"WHEN {literal(int(key) if isinstance(key, bool) else key)} THEN {by_class(logs)}"
            for key, logs in known.items()
        ]
        return case(f" x{j}", [*arms, f"WHEN {missing} THEN zero", f"ELSE {by_class(part.unseen)}"])

    def count(self, j: int, logs: Logs) -> str:
        rules, x = self.plan.rules, self.columns[j]
        if "zero_or_one" in rules:
            self.cells[j] = f"CASE WHEN +{x} IN (0, 1) THEN CAST({x} AS DOUBLE PRECISION) END"
        self.read_number(j, 0 if "amounts" in rules else -1e110, 1e110)
        if "presence" in rules:
            return f"CASE WHEN x{j} > {number(self.plan.threshold)} THEN {by_class(logs)} ELSE zero END"
        ruled_out = ", ".join([str(k) for k, log in enumerate(logs) if log == -inf])
        first = f"WHEN x{j} > 0 AND k IN ({ruled_out}) THEN {RULED_OUT} " * bool(ruled_out)
        return f"CASE {first}WHEN x{j} > 1e-100 THEN x{j} * {by_class(logs)} ELSE zero END"

    def text(self, table: str, outputs: list[str]) -> str:
        plan, cells = self.plan, sorted(self.cells.items()) or [(0, "1")]
        xs = ", ".join([f"x{j}" for j, _ in cells])
        classes = [[str(k), *map(number, row)] for k, row in enumerate(zip(*self.numbers.values()))]
        classes[0][1:] = [f"CAST({value} AS DOUBLE PRECISION)" for value in classes[0][1:]]
        steps = {
            bracketed("classes(", ["k", *self.numbers], ")"): "VALUES\n"
            + ",\n".join([bracketed("(", row, ")") for row in classes]),
            "cells": "SELECT row_number() OVER () AS id, d.* FROM (\n    SELECT DISTINCT\n        "
            + ",\n        ".join([f"{cell} AS x{j}" for j, cell in cells])
            + f"\n    FROM {table} AS t\n) AS d\nWHERE "
            + joined([f"x{j} IS NOT NULL" for j, _ in cells], "AND", " "),
        }
        carried = [f"x{part.column}" for part in plan.twins] + self.heights
        if plan.twins:
            carried.append(f"{joined(self.twin_heights, '+')} AS rough")
        scores = ",\n".join([*carried, f"{joined(self.terms, '+')} AS score"])
        steps["scores"], last = f"SELECT id, k,\n{scores}\nFROM pynb_cells CROSS JOIN pynb_classes", "scores"
        if plan.clipped:
            steps["clipped"] = f"SELECT id, k,\n{joined(self.later_terms, '+')} AS score\nFROM pynb_scores"
            last = "clipped"
        if plan.twins:
            leader = "OVER (PARTITION BY id ORDER BY score + rough DESC)"
            steps["led"] = (
                f"SELECT *, first_value(k) {leader} AS leader, first_value(score) {leader} AS lead_score\n"
                "FROM pynb_scores"
            )
            ratios = joined(
                ["(score - lead_score)", *(self.log_ratio(part.column) for part in plan.twins)], "+"
            )
            steps["twins"] = (
                f"SELECT id, s.k,\n{ratios} AS score\nFROM pynb_led AS s JOIN pynb_classes AS c ON c.k = s.k "
                "JOIN pynb_classes AS b ON b.k = leader\nWHERE lead_score > -1e299"
            )
            last = "twins"
        steps["odds"] = (
            "SELECT id, k, best, CASE WHEN score - best > -600 THEN exp(score - best) ELSE 0 END AS odds\n"
            f"FROM (SELECT id, k, score, max(score) {ROW} AS best FROM pynb_{last}) AS s\nWHERE best > -1e299"
        )
        shares = [f"sum(CASE k WHEN {k} THEN odds END) / sum(odds) AS p{k}" for k in range(len(outputs))]
        steps["answers"] = (
            "SELECT id, min(CASE WHEN odds > 1 - 1e-12 THEN k END) AS k,\n"
            + ",\n".join(shares)
            + "\nFROM pynb_odds GROUP BY id\nHAVING abs(max(best)) < 1e10 OR sum(odds) = 1"
        )
        steps["scored"] = f"SELECT {xs}, a.* FROM pynb_cells AS c JOIN pynb_answers AS a ON a.id = c.id"
        labels = case(" s.k", [f"WHEN {k} THEN {label(each)}" for k, each in enumerate(plan.classes)])
        results = wrapped([f"s.p{k} AS {identifier(output)}" for k, output in enumerate(outputs)], "    ")
        return (
            "WITH "
            + ",\n".join(
                [f"pynb_{step} AS MATERIALIZED (\n{indented(sql)}\n)" for step, sql in steps.items()]
            )
            + f"\nSELECT t.*,\n{indented(labels)} AS prediction,\n"
            + "\n".join(results)
            + f"\nFROM {table} AS t LEFT JOIN pynb_scored AS s ON\n"
            + indented(joined([f"s.x{j} = {cell}" for j, cell in cells], "AND"))
            + "\n"
        )


def as_typed_by_a_database(part: CategoryColumn) -> dict[Key, Logs]:
    """Loading a table makes numbers of "1" and "2", and booleans of "yes" and "no". These are their texts."""
    if spelled_numbers(part):
        return {text + ".0": logs for text, logs in part.logs.items()}
    words = {str(category).lower(): logs for category, logs in part.logs.items()}
    if part.sort != "text" or len(part.logs) != 2 or set(words) not in ({"true", "false"}, {"yes", "no"}):
        return {}
    no, yes = [words[word] for word in sorted(words)]
    return {"false": no, "0": no, "true": yes, "1": yes}


def indented(sql: str) -> str:
    """A line break inside quotes is data, so it stays as it is."""
    return "    " + QUOTED_OR_BREAK.sub(lambda match: match[0] if len(match[0]) > 1 else "\n    ", sql)


def joined(terms: Sequence[str], operator: str, gap: str = "\n") -> str:
    """In groups, as a database allows an expression only so deep."""
    if len(terms) <= 100:
        return f"{gap}{operator} ".join(terms)
    groups = [f"({joined(terms[start : start + 100], operator, gap)})" for start in range(0, len(terms), 100)]
    return joined(groups, operator, gap)


def case(subject: str, arms: Sequence[str]) -> str:
    return "\n    ".join([f"CASE{subject}", *arms]) + "\nEND"


def by_class(logs: Logs) -> str:
    """`zero` is a double, which makes the other numbers doubles in PostgreSQL too."""
    arms = [f"WHEN {k} THEN {number(log)}" for k, log in enumerate(logs) if log]
    return f"CASE k {' '.join(arms)} ELSE zero END" if arms else "zero"


def number(x: float) -> str:
    """With an exponent, or DuckDB would read a decimal."""
    return RULED_OUT if x == -inf else repr(float(x)) + "e0" * ("e" not in repr(float(x)))


def label(value: Key) -> str:
    return literal(str(value) if isinstance(value, tuple) else value)


def literal(value: Key) -> str:
    if isinstance(value, str):
        return quoted(value, "'")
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
