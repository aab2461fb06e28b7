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
    usage = [f"predict([{example(plan, python_value)}]) gives a label for each row."]
    usage += ["None is a missing cell."] * ("tables" in needs)
    before, after = template("py", needs)
    top = header(plan, "#", one_line(python_value), list(map(one_line(python_value), plan.columns)), usage)
    return top + before + "\n".join(lines) + "\n" + after


def to_javascript(plan: Plan, name: str) -> str:
    data, needs = constants(plan)
    if plan.texts:
        data["TEXTS"] = plan.texts
    if plan.categories:  # A Map cannot find an array, so the template makes the keys.
        data["CATEGORIES"] = [(*part[:2], list(part.logs.items()), part.unseen) for part in plan.categories]
    names = [column if isinstance(column, str) else json.dumps(column) for column in javascript_keys(plan)]
    if plan.columns:
        data["COLUMNS"] = names
    lines = [f"export const classes = Object.freeze({javascript_value(plan.classes)});"]
    lines += [f"const {constant} = {javascript_value(value)};" for constant, value in data.items()]
    quote = one_line(javascript_value)
    usage = [f"import {{ classes, predict, predictProba }} from {quote(f'./{name}.js')};"]
    usage += [f"predict([{example(plan, javascript_value)}]) gives a label for each row."]
    usage += ["null is a missing cell."] * ("tables" in needs)
    before, after = template("js", needs)
    return (
        header(plan, "//", quote, list(map(quote, names)), usage) + before + "\n".join(lines) + "\n" + after
    )


def javascript_keys(plan: Plan) -> list[object]:
    """An object's keys are strings, so 1 and "1" would be one column."""
    seen = set()
    for column in plan.columns:
        if not isinstance(column, (str, int)) or str(column) in seen:
            raise unwritable(column, "JavaScript as a column's name")
        seen.add(str(column))
    return plan.columns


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
        "COUNTS": plan.counts,
        "REQUIRED": plan.required,
    }
    data: dict[str, object] = {constant: table for constant, table in tables.items() if table}
    if "presence" in needs:
        data["THRESHOLD"] = plan.threshold
    if plan.texts:
        alphabet = Alphabet(plan)
        needs |= alphabet.needs
        data |= {"LOWER": alphabet.lower, "ROLES": alphabet.roles}
        if "words" in needs:
            data["ASCII_ROLES"] = alphabet.ascii_roles
        if alphabet.casing:
            data["CASING"] = alphabet.casing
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


def example(plan: Plan, spell: Callable[[object], str]) -> str:
    quote = one_line(spell)
    if not plan.columns:
        return quote("some text")
    if not plan.named and len(plan.columns) > LONGEST_EXAMPLE:
        return "row"
    cells = list(zip(plan.columns, example_row(plan)))[:LONGEST_EXAMPLE]
    if plan.named:
        return "{" + ", ".join([f"{quote(column)}: {quote(cell)}" for column, cell in cells]) + "}"
    return "[" + ", ".join([quote(cell) for _, cell in cells]) + "]"


def one_line(spell: Callable[[object], str]) -> Callable[[object], str]:
    return lambda value: " ".join([line.strip() for line in spell(value).split("\n")])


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
