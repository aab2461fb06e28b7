"""Predictors in Python and JavaScript. Their data differs only in how values are spelled."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from math import inf, isfinite
from string import ascii_lowercase, digits

from ..learning.counting import EXACT_INTEGERS
from .alphabet import Alphabet
from .layout import bracketed, in_lines
from .logs import DECIMALS
from .plan import Plan, unwritable
from .preface import preface
from .template import fill, read_template
from .vocabulary import Word

# Each string costs MicroPython an object, so a vocabulary is kept in long ones.
LINE_OF_TOKENS = 250  # characters
WORDS_IN_LINE = 16
BASE_36 = digits + ascii_lowercase


def to_python(plan: Plan) -> str:
    tags = plan.tags()
    pieces = {slot: python_value(value, "unescaped" in tags) for slot, value in data(plan).items()}
    pieces["classes"] = bracketed("[", [python_value(label) for label in plan.classes], "]")
    top = script_preface(plan, "#", python_value, plan.columns, "a dict")
    return top + fill(read_template("predictor.py", tags), pieces)


def to_javascript(plan: Plan) -> str:
    # An object's keys are strings, so 1 and "1" would be one column.
    keys = [str(column) for column in plan.columns if type(column) in (str, int)]
    if len(set(keys)) < len(plan.columns):
        raise unwritable(plan.columns, "JavaScript as a column's name")
    values = data(plan)
    values["columns"] = keys
    tags = plan.tags()
    pieces = {slot: javascript_value(value, "unescaped" in tags) for slot, value in values.items()}
    pieces["classes"] = javascript_value(plan.classes)
    top = script_preface(plan, "//", javascript_value, keys, "an object")
    return top + fill(read_template("predictor.js", tags), pieces)


def script_preface(
    plan: Plan, mark: str, spell: Callable[[object], str], columns: Sequence[object], record: str
) -> str:
    """`record` is what the language calls a row that has names."""

    def on_one_line(value: object) -> str:
        return " ".join(line.strip() for line in spell(value).split("\n"))

    if plan.kinds in ([], ["text"]):
        row = "a message"
    elif plan.has_names:
        row = f"a list or {record}"
    else:
        row = "a list"
    usage = f"predict([row]) gives each row's label. A row is {row}."
    return preface(plan, mark, on_one_line, [on_one_line(column) for column in columns], [usage])


def data(plan: Plan) -> dict[str, object]:
    """What goes in the slots of both templates. They say what each holds."""
    values: dict[str, object] = {
        "columns": plan.columns,
        "start": plan.start,
        "curves": plan.curves,
        "clipped_curves": plan.clipped,
        "bins": plan.bins,
        "categories": plan.categories,
        "gaps": plan.gaps,
        "missing_numbers": plan.rules.missing_numbers,
        "counts": plan.counts,
        "threshold": plan.threshold or 0.0,
        "required": plan.required,
    }
    if plan.texts:
        values |= text_data(plan)
    return values


def text_data(plan: Plan) -> dict[str, object]:
    shortest, longest = plan.ngram_range()
    alphabet = Alphabet(plan.tokenizer, plan.tokens())
    words = [word_entry(word) for word in plan.vocabulary.words]
    line_starts = range(0, len(words), WORDS_IN_LINE)
    return {
        "shortest": shortest,
        "longest": longest,
        "glue": " " if plan.tokenizer.analyzer == "word" else "",
        "texts": [(text.column, token_lines(text.places)) for text in plan.texts],
        "words": [",".join(words[start : start + WORDS_IN_LINE]) for start in line_starts],
        "words_in_line": WORDS_IN_LINE,
        "shared_logs": [" ".join(map(billionths, logs)) for logs in plan.vocabulary.shared],
        "folds": [list(field) for field in zip(*alphabet.folds)],
        "role_runs": alphabet.roles,
        "role_starts": alphabet.starts,
        "ascii_roles": alphabet.ascii_roles,
    }


def token_lines(places: dict[str, int]) -> list[str]:
    """The tokens as sorted lines of text, since a dict of them would fill a board's memory."""
    # Only a token that was given in a list can hold the characters that part the entries.
    escapes = str.maketrans({"\r": "\rr", "\n": "\rn", "\t": "\rt"})
    entries = sorted(f"\n{token.translate(escapes)}\t{place}" for token, place in places.items())
    return ["".join(line) for line in in_lines(entries, LINE_OF_TOKENS)]


def word_entry(word: Word) -> str:
    own = [f"{k} {billionths(log)}" for k, log in word.own]
    return " ".join([str(word.shared), *own])


def billionths(log: float) -> str:
    """A log in base 36, which both languages read. A bare minus rules the class out.

    >>> billionths(-37e-9), billionths(0.0), billionths(-inf)
    ('-11', '0', '-')
    """
    if log == -inf:
        return "-"
    count = abs(round(log * 10**DECIMALS))
    if count == 0:
        return "0"
    text = ""
    while count:
        count, digit = divmod(count, len(BASE_36))
        text = BASE_36[digit] + text
    return "-" + text if log < 0 else text


def sequence(opening: str, items: list[str], closing: str, is_record: bool) -> str:
    """A record has few fields, and is easier to read unbroken."""
    if is_record:
        return opening + ", ".join(items) + closing
    return bracketed(opening, items, closing)


def python_value(value: object, unescaped: bool = False) -> str:
    """Lists become tuples, which MicroPython can keep in flash."""
    if isinstance(value, dict):
        pairs = [f"{python_value(key)}: {python_value(item)}" for key, item in value.items()]
        return bracketed("{", pairs, "}")
    if isinstance(value, (list, tuple)):
        items = [python_value(item, unescaped) for item in value]
        closing = ",)" if len(items) == 1 else ")"
        return sequence("(", items, closing, is_record=isinstance(value, tuple))
    if isinstance(value, float) and not isfinite(value):
        return "INF" if value == inf else "-INF"
    if value is None or type(value) in (str, bool, int, float):
        return repr(value) if unescaped else ascii(value)
    raise unwritable(value, "Python")


def javascript_value(value: object, unescaped: bool = False) -> str:
    """A dict becomes a list of pairs."""
    if isinstance(value, dict):
        return javascript_value(list(value.items()))
    if isinstance(value, (list, tuple)):
        items = [javascript_value(item, unescaped) for item in value]
        return sequence("[", items, "]", is_record=isinstance(value, tuple))
    if type(value) is str:
        return javascript_string(value, unescaped)
    is_exact = type(value) is int and abs(value) < EXACT_INTEGERS
    if value is None or type(value) in (bool, float) or is_exact:
        return json.dumps(value)
    raise unwritable(value, "JavaScript")


def javascript_string(text: str, unescaped: bool) -> str:
    literal = json.dumps(text, ensure_ascii=not unescaped)
    literal = literal.replace("<", "\\u003c")  # or </script> would end a page's script
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in literal)
