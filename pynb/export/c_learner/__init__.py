"""A model that goes on learning, in one C header: `templates/learner.h`, with the model as data."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pkgutil import get_data
from zlib import crc32

from ... import __version__
from ...classifier import Classifier
from ...errors import PynbError, shown
from ..c_syntax import check_prefix, in_comment, with_prefix
from ..layout import listing
from ..template import cut
from .constants import Constants
from .limits import check_fits_floats, is_far_from_zero
from .shipped import Shipped
from .trained import reading_of

# The template has its code in three pieces, each under such a line, and each place for data too.
DIVIDER = re.compile(r"(?m)^// ---- .*\n")

USAGE = """\
    static {name}_state s;
    {name}_init(&s);
    {macro}_CELL row[{macro}_COLUMNS] = {{0}};     // a cell for each column
    {name}_learn(&s, row, 0, 1);     // This row is of class 0, and weighs 1.
    int k = {name}_predict(&s, row);     // the index of a class, or -1
    {name}_fade(&s, 0.5f);     // All that was learned now counts half."""


def to_c_learner(model: Classifier | None, name: str) -> str:
    if not isinstance(model, Classifier):
        raise PynbError(f"the learner in C starts from a fitted model, not {shown(model)}")
    check_prefix(name)
    shipped = Shipped(model)
    check_fits_floats(shipped)
    constants = Constants(shipped, reading_of(model), name)
    settings = constants.settings()
    tables = constants.tables()
    # A stored state fits only the model that it grew from. 0 and all ones are blank memory.
    signature = f"{crc32((settings + tables).encode()) & 0x7FFFFFFF | 1:08X}"
    settings += f"#define {name.upper()}_SIGNATURE UINT32_C(0x{signature})\n"

    opening, types, functions = code_for(tags_of(constants), name)
    # One model may be included twice. Another of the same name meets the #error.
    opening = opening.replace("_LEARNER_H\n", f"_LEARNER_{signature}\n")
    return introduction(constants, name) + opening + settings + types + tables + functions


def code_for(tags: set[str], name: str) -> list[str]:
    """The template's three pieces of code, with only the lines that these tags need."""
    template = get_data(__name__.rpartition(".")[0], "templates/learner.h") or b""
    pieces = DIVIDER.split(template.decode())[1::2]
    return [re.sub(r"\n{3,}", "\n\n", with_prefix(cut(piece, tags), name)) for piece in pieces]


def tags_of(constants: Constants) -> set[str]:
    shipped = constants.shipped
    settings = shipped.settings
    is_smoothed = settings.get("var_smoothing") is not None
    is_bernoulli = shipped.model_name == "BernoulliNB"
    holds = {
        "numbers": shipped.numbers,
        "only_numbers": shipped.has_only_numbers(),
        "some_numbers": shipped.numbers and not shipped.has_only_numbers(),
        "categories": shipped.categories,
        "flags": shipped.flags,
        "counts": shipped.counts,
        "gaps": constants.reading.gaps,
        "learned_priors": shipped.log_priors is None,
        "fixed_priors": shipped.log_priors is not None,
        "far_from_zero": any(map(is_far_from_zero, shipped.numbers)),
        "var_smoothing": is_smoothed,
        "borrowing": shipped.numbers and not is_smoothed,
        "ddof": shipped.numbers and settings.get("ddof"),
        "multinomial": shipped.model_name == "MultinomialNB",
        "complement": shipped.model_name == "ComplementNB",
        "norm": settings.get("norm"),
        "no_missing_cells": shipped.counts or is_bernoulli,
        "zero_or_one": is_bernoulli and settings["binarize"] is None,
    }
    return {tag for tag, is_needed in holds.items() if is_needed}


def introduction(constants: Constants, name: str) -> str:
    """The opening comment. `in_comment` gives ASCII with no line break, so no name can end it."""
    shipped = constants.shipped
    lines = [
        f"Naive Bayes that goes on learning: a {shipped.model_name}, exported by pynb {__version__}.",
        "It is C99 and C++, and uses no heap. Link with -lm.",
        "",
        *aligned_comments(USAGE.format(name=name, macro=name.upper()).splitlines()),
        "",
        "Store the state byte for byte. If its signature is not",
        f"{name.upper()}_SIGNATURE when you restore it, call {name}_init.",
        "",
        *listing("Classes, from 0: ", [in_comment(label) for label in shipped.classes]),
        *column_lines(constants),
    ]
    if shipped.categories:
        lines.append(f'{name}_category(column, "its name") gives the cell for a category.')
        lines.append(
            "A row with any other category can be predicted, but learning has no room for it."
        )
    if shipped.counts or shipped.model_name == "BernoulliNB":
        lines.append("No cell may be missing: what is absent is 0.")
    else:
        spellings = ["NAN", *(f"{gap:.15g}" for gap in constants.reading.gaps)]
        lines += listing("A missing cell is: ", spellings)
    return "".join(f"// {line}".rstrip() + "\n" for line in lines)


def aligned_comments(lines: Sequence[str]) -> list[str]:
    parts = [line.partition("     // ") for line in lines]
    width = max(len(code) for code, _, _ in parts)
    return [f"{code:{width}} // {comment}" if comment else code for code, _, comment in parts]


def column_lines(constants: Constants) -> list[str]:
    """Say what each column holds. Columns that hold the same share a line."""
    shipped = constants.shipped
    meanings = dict.fromkeys(range(len(shipped.keys)), "not used")
    for numbers in shipped.numbers:
        unit = constants.reading.units.get(numbers.position)
        if unit == "%":
            meanings[numbers.position] = "share, so 5% is 0.05"
        else:
            meanings[numbers.position] = f"number of {in_comment(unit)}" if unit else "number"
    threshold = shipped.settings.get("binarize", 0)
    for flags in shipped.flags:
        meanings[flags.position] = "0 or 1" if threshold is None else f"above {threshold} or not"
    for counts in shipped.counts:
        meanings[counts.position] = "count"

    lines = []
    for column in shipped.categories:
        del meanings[column.position]
        title = f"Column {constants.column_name(column.position)}, a category: "
        lines += listing(title, [in_comment(category) for category in column.categories])
    names: dict[str, list[str]] = {}
    for position, meaning in meanings.items():
        names.setdefault(meaning, []).append(constants.column_name(position))
    for meaning, columns in names.items():
        lines += listing(f"Columns ({meaning}): ", columns)
    return lines
