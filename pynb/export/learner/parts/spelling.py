"""Cells as `pynb train` read them: what it called missing, and each category's usual spelling."""

from __future__ import annotations

from collections.abc import Collection

from ....hints import Cell, Json, Key
from .model import PARTS, Cells, Model

MISSING = ("", "?", "na", "n/a", "n.a", "#n/a", "<na>", "nan", "null", "\\n")
NO_NUMBER = ("none", "missing", "-", "--", "---", "\u2212", "\u2013", "\u2014")
YES_NO = {"true": 1, "yes": 1, "y": 1, "false": 0, "no": 0, "n": 0}
SHORT_WORDS = ("no", "ok", "on", "up", "ja", "si", "y", "n")


def tidy(text: str) -> str:
    return " ".join(text.split()).rstrip(".")


def is_word(text: str) -> bool:
    """Letter case may matter in a code, such as AA or aabb, but not in a word."""
    letters = [char for char in text if char.isalpha()]
    is_doubled = all(letter * 2 in text for letter in letters)
    return text in SHORT_WORDS or (len(letters) > 2 and not is_doubled)


def number_in(text: str) -> float | None:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def usual_category(cell: str, known: Collection[Key], entry: Json, table: Json) -> Key:
    for category, spellings in entry.get("spellings", {}).items():
        if cell in spellings:
            return category
    text = tidy(cell)
    ignores_case = not table.get("codes") or is_word(text.lower())
    for category in sorted(known):
        usual = tidy(category)
        if text == usual or (ignores_case and text.lower() == usual.lower()):
            return category
    return cell


def trained_value(cell: Cell, known: Collection[Key], entry: Json, table: Json) -> Cell:
    """`known` are the column's categories, and `entry` is the table's record of the column."""
    kind = entry.get("kind")
    missing = table.get("missing", [])
    if not isinstance(cell, str):
        try:
            return None if cell in [number_in(text) for text in missing] else cell
        except TypeError:  # pandas.NA
            return None
    if kind == "categorical" and cell in known:
        return cell
    text = tidy(cell).lower()
    if text in MISSING or any(text == tidy(each).lower() for each in missing):
        return None
    if kind == "categorical":
        return usual_category(cell, known, entry, table)
    if kind in ("gaussian", "bernoulli", "count") and text in NO_NUMBER:
        return None
    return YES_NO.get(text, cell) if kind in ("bernoulli", "count") else cell


def trained_cells(model: Model, cells: Cells) -> Cells:
    table = model.metadata_["table"]
    if None in cells:  # A message is never missing, but it may be empty.
        return {None: trained_value(cells[None], (), {}, table) or ""}
    entries = table.get("columns", [])
    ignored = [entry["name"] for entry in entries if entry["kind"] == "ignore"]
    used = [entry for entry in entries if entry["kind"] not in ("ignore", "empty")]
    names = range(len(used)) if model.header.width else [entry["name"] for entry in used]
    entry_by_name = dict(zip(names, used))
    found = {}
    for name, cell in cells.items():
        if name not in ignored:
            known = getattr(model.columns.get(name), "known", ())
            found[name] = trained_value(cell, known, entry_by_name.get(name, {}), table)
    return found


PARTS["pynb train"] = trained_cells
