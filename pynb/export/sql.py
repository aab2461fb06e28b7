"""A predictor in one query that SQLite, DuckDB and PostgreSQL all run.

A subquery scores each row by itself, so the table is read once and keeps its order. The three share no
LATERAL, and no way to say "all columns but these". But each lets `json_each` read the row beside it, so that
is how the answer comes out. PostgreSQL raises where a float overflows or underflows, so no step may.

Loading a table gives its columns types that the query cannot foresee. So each cell is read through its
text, which every type has.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from functools import partial
from math import inf, isfinite

from ..errors import PynbError, shown
from ..hints import Key, Logs
from .layout import bracketed, commas, header, template
from .plan import BinColumn, CategoryColumn, Curve, Plan, unwritable

RULED_OUT = "-1e300"  # stands for log 0
FARTHEST = 1e120  # deviations
MOST_COLUMNS = 1600  # in one of PostgreSQL's results
LONGEST_NAME = 63  # bytes; PostgreSQL cuts a longer one
BOOLEANS = {"true": 1, "false": 0}
YES_NO = {**BOOLEANS, "t": 1, "f": 0, "yes": 1, "no": 0, "y": 1, "n": 0, "on": 1, "off": 0}
NUMBER = "^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$"
TEXT_TYPES = ["text", "varchar", "character", "character varying", "enum"]
WHOLE_TYPES = ["double", "double precision", "smallint", "integer", "bigint", "decimal", "numeric"]
FAITHFUL = {  # categories of each shape, and the types that keep them whole
    r"-?\d{1,6}(\.0+)?": [*WHOLE_TYPES, "real", "float"],
    r"-?\d{1,15}(\.0+)?": WHOLE_TYPES,
    r"-?\d{1,11}(\.\d{1,4})?": ["double", "double precision"],
    r"\d{4}-\d\d-\d\d": ["date"],
}
SHARE = "',' || (sum(CASE k WHEN {} THEN odds END) / sum(odds))"
RESULT = "CAST(answer.value ->> {} AS DOUBLE PRECISION) AS {}"
QUOTED_OR_BREAK = re.compile("""'[^']*'|"[^"]*"|\n""")


def to_sql(plan: Plan, name: str) -> str:
    if plan.texts:
        text = f"column {shown(plan.columns[min(plan.texts)])}" if plan.columns else "a message"
        raise PynbError(
            f"SQL cannot split text into words, as {text} needs; try Python, JavaScript or C"
        )
    names = [str(column) if plan.named else f"x{column}" for column in plan.columns]
    outputs = [f"p_{label}" for label in plan.classes]
    if len(set(map(as_stored, outputs))) < len(outputs) or any(
        as_stored(p) != p.lower() for p in outputs
    ):
        outputs = [f"p_{k}" for k in range(len(outputs))]
    taken: dict[str, str] = {}
    for column in [*names, "prediction", *outputs]:
        if as_stored(column) in taken:
            raise PynbError(
                f"SQL cannot tell the columns {shown(taken[as_stored(column)])} and {shown(column)} apart, "
                f"as it ignores case and may keep only {LONGEST_NAME} bytes; rename one"
            )
        taken[as_stored(column)] = column
    usage = [
        f"It gives each row of {json.dumps(name)} with its prediction and each class's probability.",
        "They are NULL if a cell is bad, or the row rules out every class.",
        "To keep them, put CREATE TABLE scored AS before it.",
    ]
    quote = partial(json.dumps, default=str)
    top = header(plan, "--", quote, list(map(quote, names)), usage)
    return top + Query(plan).text(name, names, outputs)


def as_stored(name: str) -> str:
    return name.encode("utf-8", "replace")[:LONGEST_NAME].decode("utf-8", "ignore").lower()


class Query:
    """Column j's cell is called cj as it is given, and xj once it is read. k is the class."""

    def __init__(self, plan: Plan) -> None:
        self.plan, nothing = plan, [0.0] * len(plan.classes)
        self.cells: dict[int, str] = {}  # how each is read
        self.checks: dict[int, str] = {}  # what it must pass
        self.numbers: dict[str, Logs] = {
            "start": plan.start or nothing,
            "zero": nothing,
        }  # by class
        self.terms = ["start"]
        self.heights: list[str] = []  # of the curves that are clipped
        self.clipped_terms = ["score"]

        for j, curves in plan.curves.items():
            if j in plan.clips:
                self.heights.append(f"{self.height(j, curves)} AS h{j}")
                behind, floor = f"h{j} - max(h{j}) OVER ()", number(-plan.clips[j][2])
                self.clipped_terms.append(
                    f"CASE WHEN {behind} > {floor} THEN {behind} ELSE {floor} END"
                )
            else:
                self.terms.append(self.height(j, curves))
        self.terms += map(self.bins, plan.bins)
        self.terms += map(self.category, plan.categories)
        self.terms += [self.count(j, logs or []) for j, logs in enumerate(plan.counts)]
        self.terms += [
            f"CASE WHEN k = {k} AND x{j} <= {number(plan.threshold)} THEN {RULED_OUT} ELSE zero END"
            for j, k in plan.required
        ]
        if max(len(self.numbers), len(plan.columns) + len(plan.classes)) >= MOST_COLUMNS:
            raise PynbError(
                "this model has more columns or classes than a query can hold; try Python or C"
            )

    def read_number(self, j: int, reach: float = 1e300) -> None:
        """What is neither a number, a yes or no, nor missing becomes too large for any check."""
        text = f"CAST(c{j} AS TEXT)"
        in_sqlite = f"CAST(c{j} AS NUMERIC) = c{j} THEN CAST(c{j} AS DOUBLE PRECISION)"
        if_number = by_database(
            in_sqlite, f"{text} ~ '{NUMBER}' THEN CAST({text} AS DOUBLE PRECISION)"
        )
        blank = f"coalesce(lower(trim({text})), '') IN ({listed(['', 'nan', *self.plan.blanks])})"
        words = BOOLEANS if self.plan.kinds[j] == "gaussian" else YES_NO
        meanings = " ".join([f"WHEN '{word}' THEN {value}" for word, value in words.items()])
        word = f"CASE lower(trim({text})) {meanings} ELSE 1e308 END"
        cell = case([f"WHEN {if_number}", f"WHEN {blank} THEN NULL", f"ELSE {word}"])
        for gap in self.plan.gaps:
            cell = f"nullif({cell}, {number(gap)})"
        self.cells[j] = cell
        self.checks.setdefault(j, f"(x{j} IS NULL OR abs(x{j}) <= {reach:.3g})")

    def height(self, j: int, curves: list[Curve]) -> str:
        means, scales, peaks = zip(*curves)
        self.numbers |= {f"mean{j}": means, f"scale{j}": scales, f"peak{j}": peaks}
        x, reach = f"x{j}", min(2 * max(map(abs, means)) + FARTHEST / max(scales), 1e300)
        if j in self.plan.clips:
            low, high, _ = map(number, self.plan.clips[j])
            x, reach = (
                f"CASE WHEN {x} < {low} THEN {low} WHEN {x} > {high} THEN {high} ELSE {x} END",
                1e300,
            )
        self.read_number(j, reach)
        is_central = (
            f"abs(x{j} - mean{j}) < {1e-30 / max(scales):.0e}"  # The square would underflow.
        )
        arms = [f"WHEN x{j} IS NULL THEN zero WHEN {is_central} THEN peak{j}"]
        return case([*arms, f"ELSE peak{j} - power(({x} - mean{j}) * scale{j}, 2)"])

    def bins(self, part: BinColumn) -> str:
        x, (j, edges, logs) = f"x{part.column}", part
        self.read_number(j)
        arms = [
            f"WHEN {x} <= {number(edge)} THEN {by_class(each)}" for edge, each in zip(edges, logs)
        ]
        return case([f"WHEN {x} IS NULL THEN zero", *arms, f"ELSE {by_class(logs[-1])}"])

    def category(self, part: CategoryColumn) -> str:
        """xj is = and the cell if that is text, ~ and its text if it has another type, or ! if in doubt."""
        j, known = part.column, {str(key): by_class(logs) for key, logs in part.logs.items()}
        # After `pynb train`, spaces round a cell do not count. The || drops SQLite's COLLATE NOCASE.
        text = f"trim(CAST(c{j} AS TEXT))" if self.plan.blanks else f"CAST(c{j} AS TEXT)"
        keys = {"=" + category: logs for category, logs in known.items()}
        self.cells[j] = f"'=' || {text}"
        with_digits = [category for category in known if re.search("[0-9]", category)]
        if with_digits or not YES_NO.keys().isdisjoint(map(str.lower, known)):
            typed, is_clear = as_loaded(known)
            keys |= {"~" + spelling: logs for spelling, logs in typed.items()}
            # A typed cell that matches nothing is unseen only if its type cannot have respelled a category.
            shapes = [
                shape
                for shape in FAITHFUL
                if all(re.fullmatch(shape, each) for each in with_digits)
            ]
            faithful = FAITHFUL[shapes[0]] if shapes and is_clear else []
            is_unseen = has_type(j, faithful) + f" AND substr({text}, 5, 1) = '-'" * (
                faithful == ["date"]
            )
            is_unseen = (
                "TRUE" if is_clear and not with_digits and part.sort == "text" else is_unseen
            )
            is_text = has_type(j, TEXT_TYPES if part.sort != "numbers" else [])
            bare = f"CASE replace({text}, '.', '') WHEN {text} THEN {text}"
            bare += f" ELSE rtrim(rtrim({text}, '0'), '.') END"
            arms = [f"WHEN c{j} IS NULL THEN NULL", f"WHEN {is_text} THEN '=' || {text}"]
            arms += [
                f"WHEN {bare}\nIN ({listed(typed)})\nOR {is_unseen} THEN '~' || {bare}",
                "ELSE '!'",
            ]
            self.cells[j], self.checks[j] = case(arms), f"(x{j} IS NULL OR x{j} <> '!')"
        alike: dict[str, list[str]] = {}
        for key, logs in keys.items():
            alike.setdefault(logs, []).append(key)
        arms = [f"WHEN x{j} IN ({listed(keys)}) THEN {logs}" for logs, keys in alike.items()]
        return case([f"WHEN x{j} IS NULL THEN zero", *arms, f"ELSE {by_class(part.unseen)}"])

    def count(self, j: int, logs: Logs) -> str:
        rules = self.plan.rules
        allowed = f"BETWEEN {0 if 'amounts' in rules else -1e110} AND 1e110"
        self.checks[j] = f"x{j} {'IN (0, 1)' if 'zero_or_one' in rules else allowed}"
        self.read_number(j)
        if "presence" in rules:
            return f"CASE WHEN x{j} > {number(self.plan.threshold)} THEN {by_class(logs)} ELSE zero END"
        ruled_out = ", ".join([str(k) for k, log in enumerate(logs) if log == -inf])
        first = f"WHEN x{j} > 0 AND k IN ({ruled_out}) THEN {RULED_OUT} " * bool(ruled_out)
        return f"CASE {first}WHEN x{j} > 1e-100 THEN x{j} * {by_class(logs)} ELSE zero END"

    def text(self, table: str, names: list[str], outputs: list[str]) -> str:
        plan, indexes = self.plan, range(len(outputs))
        rows = [[str(k), *map(number, row)] for k, row in enumerate(zip(*self.numbers.values()))]
        new_names = list(map(identifier, ["prediction", *outputs]))
        pieces = {
            "table": identifier(table),
            "given": commas([f"t.{identifier(names[j])} AS c{j}" for j in sorted(self.cells)])
            or "1",
            "given_columns": commas(["k", *self.numbers]),
            "rows": ",\n".join([bracketed("(", row, ")") for row in rows]),
            "doubles": commas(
                [f"CAST({name} AS DOUBLE PRECISION) AS {name}" for name in self.numbers]
            ),
            "cells": ",\n".join([f"{self.cells[j]} AS x{j}" for j in sorted(self.cells)]) or "1",
            "checks": joined([self.checks[j] for j in sorted(self.checks)], "AND") or "TRUE",
            "heights": ",\n".join(self.heights),
            "terms": joined(self.terms, "+"),
            "clipped_terms": joined(self.clipped_terms, "+"),
            "last": "clipped" if plan.clips else "scores",
            "new_names": commas([f"NULL AS {name}" for name in new_names]),
            "only_new": joined([f"{name} IS NULL" for name in new_names], "AND"),
            "probabilities": joined([SHARE.format(k) for k in indexes], "||"),
            "labels": "\n".join([f"WHEN {k} THEN {literal(plan.classes[k])}" for k in indexes]),
            "results": ",\n".join([RESULT.format(k + 1, identifier(outputs[k])) for k in indexes]),
        }
        lines = template("sql", plan.needs())[1].lstrip().splitlines(keepends=True)
        return "".join([filled(line, pieces) for line in lines])


def filled(line: str, pieces: dict[str, str]) -> str:
    """Each piece is indented as the line is. A line break inside quotes is data, so it stays as it is."""
    new_line = "\n" + " " * (len(line) - len(line.lstrip()))

    def piece(name: re.Match[str]) -> str:
        return QUOTED_OR_BREAK.sub(
            lambda found: new_line if found[0] == "\n" else found[0], pieces[name[1]]
        )

    return re.sub(r"\$(\w+)", piece, line)


def by_database(sqlite: str, others: str) -> str:
    """Comments nest in DuckDB and PostgreSQL, but not in SQLite. This ends its line, and may hold no data."""
    return f"/* /* */ {sqlite} -- */ {others}"


def has_type(j: int, types: list[str]) -> str:
    sqlite = f"replace(typeof(c{j}), 'real', 'double')"
    others = f"split_part(CAST(pg_typeof(c{j}) AS TEXT), '(', 1)"
    return f"{by_database(sqlite, others)}\nIN ({listed(types)})" if types else "FALSE"


def as_loaded(known: dict[str, str]) -> tuple[dict[str, str], bool]:
    """Loading a table may make 2139 of "02139", TRUE of "yes" and 08:00:00 of "08:00".

    Gives what each such text stands for, where that is one thing, and whether it always is.
    """
    found: dict[str, set[str]] = {}
    are_booleans = all(category.lower() in YES_NO for category in known)
    for category, logs in known.items():
        spellings = {category, category.lower(), category.replace("T", " ")}
        spellings.add(category + ":00" * (":" in category))
        if re.search(NUMBER, category):
            spellings.add(f"{float(category) + 0.0:.15g}")
        if (truth := {**YES_NO, "1": 1, "0": 0}.get(category.lower())) is not None:
            spellings = {
                category,
                "true" if truth else "false",
                str(truth) if are_booleans else category,
            }
        for text in spellings:
            found.setdefault(text.rstrip("0").rstrip(".") if "." in text else text, set()).add(logs)
    typed = {text: logs for text, (logs, *others) in sorted(found.items()) if not others}
    return typed, len(typed) == len(found)


def listed(texts: Iterable[str]) -> str:
    return commas(map(literal, dict.fromkeys(texts))) or "NULL"


def joined(terms: Sequence[str], operator: str) -> str:
    """In groups, as a database allows an expression only so deep."""
    if len(terms) <= 100:
        return f"\n{operator} ".join(terms)
    groups = [
        f"({joined(terms[start : start + 100], operator)})" for start in range(0, len(terms), 100)
    ]
    return joined(groups, operator)


def case(arms: Sequence[str]) -> str:
    return "\n    ".join(["CASE", *arms]) + "\nEND"


def by_class(logs: Logs | None) -> str:
    """`zero` is a double, which makes the other numbers doubles in PostgreSQL too."""
    arms = [f"WHEN {k} THEN {number(log)}" for k, log in enumerate(logs or ()) if log]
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
