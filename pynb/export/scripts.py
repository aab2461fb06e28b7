"""Predictors in Python and JavaScript. Their data differs only in how values are spelled."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from math import inf, isfinite

from .alphabet import Alphabet
from .layout import LONGEST_EXAMPLE, bracketed, example_row, header, template
from .plan import Plan, TextColumn, unwritable

LINE_OF_WORDS = 250  # characters; each line costs MicroPython an object


def to_python(plan: Plan, name: str) -> str:
    data, needs = constants(plan)
    if plan.texts:
        data["TEXTS"] = [(text.column, word_lines(text), text.required) for text in plan.texts]
    lines = ["CLASSES = " + bracketed("[", list(map(python_value, plan.classes)), "]")]
    lines += [f"{constant} = {python_value(value)}" for constant, value in data.items()]
    before, after = template("py", needs)
    return top(plan, "#", python_value, plan.columns) + before + "\n".join(lines) + "\n" + after


def to_javascript(plan: Plan, name: str) -> str:
    data, needs = constants(plan)
    if plan.texts:
        data["TEXTS"] = plan.texts
    if plan.categories:  # A Map cannot find an array, so the template makes the keys.
        data["CATEGORIES"] = [(*part[:2], list(part.logs.items()), part.unseen) for part in plan.categories]
    if plan.columns:
        data["COLUMNS"] = javascript_keys(plan)
    lines = [f"export const classes = Object.freeze({javascript_value(plan.classes)});"]
    lines += [f"const {constant} = {javascript_value(value)};" for constant, value in data.items()]
    before, after = template("js", needs)
    return top(plan, "//", javascript_value, javascript_keys(plan)) + before + "\n".join(lines) + "\n" + after


def javascript_keys(plan: Plan) -> list[str]:
    """An object's keys are strings, so 1 and "1" would be one column."""
    keys = {str(column): column for column in plan.columns if type(column) in (str, int)}
    if len(keys) < len(plan.columns):
        raise unwritable(plan.columns, "JavaScript as a column's name")
    return list(keys)


def constants(plan: Plan) -> tuple[dict[str, object], set[str]]:
    """The data that both templates read, and the tags of the code that they need."""
    needs = plan.needs()
    tables = {
        "COLUMNS": plan.columns,
        "START": plan.start,
        "CURVES": plan.curves,
        "TWINS": plan.twins,
        "CLIPPED": plan.clipped,
        "BINS": plan.bins,
        "CATEGORIES": plan.categories,
        "GAPS": plan.gaps,
        "COUNTS": plan.counts,
        "REQUIRED": plan.required,
    }
    data: dict[str, object] = {constant: table for constant, table in tables.items() if table}
    if "presence" in needs:
        data["THRESHOLD"] = plan.threshold
    if plan.texts:
        alphabet = Alphabet(plan)
        data |= {"FOLDS": alphabet.folds, "ROLES": alphabet.roles}
        if "words" in needs:
            data["ASCII_ROLES"] = alphabet.ascii_roles
        if "ngrams" in needs:
            data["SHORTEST"], data["LONGEST"] = plan.ngram_range()
            data["GLUE"] = " " if "words" in needs else ""
    return data, needs


def word_lines(text: TextColumn) -> list[str]:
    """The vocabulary as sorted lines of text, since a dict of it would fill a small board's memory."""
    lines = [""]
    for token, logs in sorted((escaped(token) + "\t", logs) for token, logs in text.logs.items()):
        entry = "\n" + token + " ".join([repr(x).removesuffix(".0") for x in logs])
        if lines[-1] and len(lines[-1] + entry) > LINE_OF_WORDS:
            lines.append("")
        lines[-1] += entry
    return lines


def escaped(token: str) -> str:
    """Only a token given in a list can hold these, which mark where the entries start and end."""
    return token.replace("\r", "\rr").replace("\n", "\rn").replace("\t", "\rt")


def top(plan: Plan, mark: str, spell: Callable[[object], str], columns: Sequence[object]) -> str:
    def quote(value: object) -> str:
        return " ".join([line.strip() for line in spell(value).split("\n")])

    names, cells = list(map(quote, columns)), list(map(quote, example_row(plan)[:LONGEST_EXAMPLE]))
    if plan.kinds in ([], ["text"]):
        row = quote("some text")
    elif plan.named:
        row = "{" + ", ".join(map(": ".join, zip(names, cells))) + "}"
    else:
        row = "row" if len(cells) < len(names) else f"[{', '.join(cells)}]"
    return header(plan, mark, quote(None), quote, names, [f"predict([{row}]) gives a label for each row."])


def sequence(opening: str, values: Sequence[object], spell: Callable[[object], str], closing: str) -> str:
    """A tuple is a short record, which is easier to read unbroken."""
    items = list(map(spell, values))
    return (
        opening + ", ".join(items) + closing
        if isinstance(values, tuple)
        else bracketed(opening, items, closing)
    )


def python_value(value: object) -> str:
    """Lists become tuples, which MicroPython can keep in flash."""
    if isinstance(value, dict):
        return bracketed("{", [f"{python_value(k)}: {python_value(v)}" for k, v in value.items()], "}")
    if isinstance(value, (list, tuple)):
        return sequence("(", value, python_value, ",)" if len(value) == 1 else ")")
    if isinstance(value, float) and not isfinite(value):
        return "INF" if value == inf else "-INF"
    if value is None or type(value) in (str, bool, int, float):
        return ascii(value)
    raise unwritable(value, "Python")


def javascript_value(value: object) -> str:
    if isinstance(value, dict):
        return f"new Map({javascript_value(list(value.items()))})"
    if isinstance(value, (list, tuple)):
        return sequence("[", value, javascript_value, "]")
    if value is None or type(value) in (str, bool, float) or type(value) is int and abs(value) < 2**53:
        return json.dumps(value).replace("<", "\\u003c")  # "</script>" would end a page's script.
    raise unwritable(value, "JavaScript")
