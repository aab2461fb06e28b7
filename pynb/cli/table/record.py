"""How a model's table was read in training, which `train` keeps in the model's metadata."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from ...classifier import Classifier
from ...errors import PynbError
from . import missing_words
from .cells import fold
from .columns import KINDS, Categories, Column, Numbers
from .reading import Reading


def record_of(reading: Reading) -> dict[str, Any]:
    table, target = reading.table, reading.target
    assert target
    columns = [
        {"name": column.name, "kind": column.kind}
        | ({"decimal": column.mark, "unit": column.unit} if isinstance(column, Numbers) else {})
        for column in reading.columns
    ]
    return {
        "header": table.has_header,
        "delimiter": table.delimiter,
        "missing": sorted(table.missing),
        "codes": True,
        "target": target.position,
        "target_name": target.name,
        "columns": columns,
    }


class Record:
    """`columns` are those besides the target. Unless they are `named`, they are matched by position."""

    def __init__(self, model: Classifier, args: Namespace) -> None:
        try:
            self._load(model, args)
        except (KeyError, TypeError, ValueError, AttributeError):
            raise PynbError("the model file's record of its columns is damaged; train it again") from None
        for key, column in zip(model._kinds(), self.features):
            if isinstance(column, Categories):
                column.know(sorted(model._fitted().columns.categories.get(key, ()), key=str))
        self.target.know(model.classes_)

    def _load(self, model: Classifier, args: Namespace) -> None:
        kinds = model._kinds() or {0: "text"}
        has_names = any(isinstance(key, str) for key in kinds)
        saved = model.metadata_.get("table", {"header": has_names, "columns": [], "codes": True})
        self.named, self.target_position = bool(saved["header"]), saved.get("target")
        self.delimiter = _text(saved.get("delimiter", ""))
        missing = frozenset(map(fold, saved.get("missing", []))) | missing_words(args)
        self.target = Categories(_text(saved.get("target_name", "")), None, missing)
        self.columns = [_column(entry, missing, "codes" in saved) for entry in saved["columns"]]
        # The record lacks the columns of a model fitted in Python, and any that Python has added since.
        recorded = (column for column in self.columns if column.is_feature)
        by_key = {column.name if has_names else j: column for j, column in enumerate(recorded)}
        self.features = []
        for number, (key, kind) in enumerate(kinds.items(), 1):
            reader, column = KINDS[kind], by_key.pop(key, None)
            if column is None:
                column = reader(str(key) if has_names else f"column {number}", None, missing)
                self.columns.append(column)
            elif not issubclass(reader, type(column)) and not isinstance(column, reader):
                raise ValueError
            self.features.append(column)
        if by_key or ("table" in model.metadata_ and not saved["columns"]):
            raise ValueError


def _column(entry: dict[str, Any], missing: frozenset[str], has_codes: bool) -> Column:
    """Format 1 knew no unit but the percent, and no codes that differ in letter case."""
    column = KINDS[entry["kind"]](_text(entry["name"]), None, missing)
    if isinstance(column, Numbers):
        column.mark = {"": "", ".": ".", ",": ","}[entry["decimal"]]
        column.unit = _text(entry.get("unit", "%" if entry.get("percent") else ""))
    elif isinstance(column, Categories):
        column.has_codes = has_codes
    return column


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value
