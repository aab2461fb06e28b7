"""Predictors in Python and JavaScript. Their data differs only in how values are spelled."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from math import inf, isfinite
from string import ascii_lowercase, digits

from .alphabet import Alphabet
from .layout import bracketed, header, in_lines, template
from .plan import DECIMALS, Plan, unwritable

LINE_OF_WORDS = 250  # characters; each line costs MicroPython an object


def to_python(plan: Plan, name: str) -> str:
    raw = "readable" in plan.rules
    lines = ["CLASSES = " + bracketed("[", list(map(python_value, plan.classes)), "]")]
    lines += [
        f"{constant} = {python_value(value, raw)}" for constant, value in constants(plan).items()
    ]
    before, after = template("py", plan.needs())
    return top(plan, "#", python_value, plan.columns, "a dict") + before + "\n".join(lines) + after


def to_javascript(plan: Plan, name: str) -> str:
    data, raw = constants(plan), "readable" in plan.rules
    # An object's keys are strings, so 1 and "1" would be one column.
    keys = list({str(column): 0 for column in plan.columns if type(column) in (str, int)})
    if len(keys) < len(plan.columns):
        raise unwritable(plan.columns, "JavaScript as a column's name")
    if keys:
        data["COLUMNS"] = keys
    if plan.categories:  # A Map cannot find an array, so the template makes the keys.
        data["CATEGORIES"] = [
            (*part[:2], list(part.logs.items()), part.unseen) for part in plan.categories
        ]
    lines = [f"export const classes = Object.freeze({javascript_value(plan.classes)});"]
    lines += [
        f"const {constant} = {javascript_value(value, raw)};" for constant, value in data.items()
    ]
    before, after = template("js", plan.needs())
    return top(plan, "//", javascript_value, keys, "an object") + before + "\n".join(lines) + after


def top(
    plan: Plan, mark: str, spell: Callable[[object], str], columns: Sequence[object], record: str
) -> str:
    def quote(value: object) -> str:
        return " ".join([line.strip() for line in spell(value).split("\n")])

    row = "a message" if plan.kinds in ([], ["text"]) else "a list" + f" or {record}" * plan.named
    usage = f"predict([row]) gives a label for each row. A row is {row}."
    return header(plan, mark, quote, list(map(quote, columns)), [usage])


def constants(plan: Plan) -> dict[str, object]:
    """The data that both templates read."""
    tables = {
        "COLUMNS": plan.columns,
        "CURVES": list(plan.curves.items()),
        "CLIPS": plan.clips,
        "BINS": plan.bins,
        "CATEGORIES": plan.categories,
        "GAPS": plan.gaps,
        "COUNTS": plan.counts,
        "REQUIRED": plan.required,
        "TEXTS": [(column, word_lines(places)) for column, places in plan.texts.items()],
    }
    data: dict[str, object] = {constant: table for constant, table in tables.items() if table}
    data["START"] = plan.start
    if "presence" in plan.rules:
        data["THRESHOLD"] = plan.threshold
    if "ngrams" in plan.rules:
        data["SHORTEST"], data["LONGEST"] = plan.ngram_range()
        data["GLUE"] = " " if "words" in plan.rules else ""
    if plan.texts:
        alphabet = Alphabet(plan)
        data["FOLDS"] = list(map(list, zip(*alphabet.folds)))
        data["STARTS"], data["ROLES"] = alphabet.starts, alphabet.roles
        data["SHARED"] = [" ".join(map(billionths, logs)) for logs in plan.shared]
        rows = [
            str(shared) + "".join([f" {k} {billionths(x)}" for k, x in own])
            for shared, own in plan.own
        ]
        data["OWN"] = [",".join(rows[start : start + 16]) for start in range(0, len(rows), 16)]
    return data


def word_lines(places: dict[str, int]) -> list[str]:
    """The vocabulary as sorted lines of text, since a dict of it would fill a small board's memory."""
    # Only a token given in a list can hold what marks where the entries start and end.
    escapes = str.maketrans({"\r": "\rr", "\n": "\rn", "\t": "\rt"})
    entries = sorted(f"\n{token.translate(escapes)}\t{place}" for token, place in places.items())
    return list(map("".join, in_lines(entries, LINE_OF_WORDS)))


def billionths(log: float) -> str:
    """In base 36, which both languages read. A bare minus rules the class out."""
    count, text = abs(round(log * 10**DECIMALS)) if log > -inf else 0, ""
    while count:
        count, text = count // 36, (digits + ascii_lowercase)[count % 36] + text
    return "-" * (log < 0) + text or "0"


def sequence(opening: str, items: list[str], closing: str, is_record: bool) -> str:
    """A tuple is a short record, which is easier to read unbroken."""
    return opening + ", ".join(items) + closing if is_record else bracketed(opening, items, closing)


def python_value(value: object, raw: bool = False) -> str:
    """Lists become tuples, which MicroPython can keep in flash. With `raw`, letters are not escaped."""
    if isinstance(value, dict):
        return bracketed(
            "{", [f"{python_value(k)}: {python_value(v)}" for k, v in value.items()], "}"
        )
    if isinstance(value, (list, tuple)):
        items = [python_value(item, raw) for item in value]
        return sequence("(", items, ",)" if len(value) == 1 else ")", isinstance(value, tuple))
    if isinstance(value, float) and not isfinite(value):
        return "INF" if value == inf else "-INF"
    if value is None or type(value) in (str, bool, int, float):
        return repr(value) if raw else ascii(value)
    raise unwritable(value, "Python")


def javascript_value(value: object, raw: bool = False) -> str:
    if isinstance(value, dict):
        return f"new Map({javascript_value(list(value.items()))})"
    if isinstance(value, (list, tuple)):
        return sequence(
            "[", [javascript_value(item, raw) for item in value], "]", isinstance(value, tuple)
        )
    if (
        value is None
        or type(value) in (str, bool, float)
        or type(value) is int
        and abs(value) < 2**53
    ):
        text = json.dumps(value, ensure_ascii=not raw).replace(
            "<", "\\u003c"
        )  # </script> ends a page's script.
        return "".join([char if char.isprintable() else json.dumps(char)[1:-1] for char in text])
    raise unwritable(value, "JavaScript")
