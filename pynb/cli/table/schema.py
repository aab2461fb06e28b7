"""How a table is read. `train` keeps it in the model's metadata, as JSON."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from ...classifier import Classifier
from ...errors import PynbError
from ...fitted import Fitted
from ...hints import Key
from .cells import fold
from .columns import KINDS, Categories, Column, Empty, Numbers, Spellings, Text

Json = dict[str, Any]  # From a model's file, which may be damaged.


class Schema:
    """A table's columns and their kinds.

    header: whether the columns go by name. Otherwise they go by position.
    columns: all but the target.
    features: the columns that make up a model's row, each under the model's key for it.
    target_position: where the target stood in training, or None for a model fitted in Python.
    repeats: the file's heading for each column that shared it with an earlier one, by name.
    """

    def __init__(
        self,
        header: bool,
        delimiter: str,
        target: Categories,
        columns: list[Column],
        repeats: dict[str, str],
    ) -> None:
        self.header = header
        self.delimiter = delimiter
        self.target = target
        self.target_position = target.position
        self.columns = columns
        self.repeats = repeats
        self.features: dict[Key, Column] = {
            column.name: column for column in columns if column.is_feature
        }

    def number_features(self) -> None:
        """Key the features by their position from 0, as rows without names are quicker."""
        self.features = dict(enumerate(self.features.values()))

    def replace(self, old: Column, new: Column) -> None:
        """Put a column in the place of one that is no feature, and give it that one's name."""
        new.name = old.name
        self.columns[self.columns.index(old)] = new
        if new.is_feature:
            self.features[new.name] = new

    def save_in(self, model: Classifier) -> None:
        """Record the schema in a model that has learned by it."""
        record = {
            "header": self.header,
            "delimiter": self.delimiter,
            "target": self.target_position,
            "target_name": self.target.name,
            "missing": sorted(self.target.missing),
            "codes": self.target.has_codes,
            "columns": list(map(_column_as_json, self.columns)),
        }
        if self.repeats:
            record["repeats"] = self.repeats
        Fitted(model).record_table(record)


def _categories_of(model: Classifier) -> dict[Key, list[Hashable]]:
    by_column = zip(Fitted(model).kinds, getattr(model, "categories_", ()))
    return {key: sorted(categories or (), key=str) for key, categories in by_column}


def _column_as_json(column: Column) -> Json:
    entry: Json = {"name": column.name, "kind": column.kind}
    if isinstance(column, Numbers):
        entry["decimal"] = column.decimal
        entry["unit"] = column.unit
    if isinstance(column, Categories) and (merges := column.merges()):
        entry["spellings"] = dict(sorted(merges.items()))
    return entry


def schema_of(model: Classifier, missing: frozenset[str] = frozenset()) -> Schema:
    """A model's schema, with these further spellings of a missing value.

    A model fitted in Python has saved none, and any model may have gained or lost columns since.
    """
    kinds = Fitted(model).kinds or {0: Text.kind}  # A model of messages has no columns.
    has_names = any(isinstance(key, str) for key in kinds)
    saved = model.metadata_.get("table", {"header": has_names, "codes": True})
    try:
        schema = _from_json(saved, missing)
        spellings = _saved_spellings(saved)
        _take_models_columns(schema, kinds, has_names)
    except (KeyError, TypeError, ValueError, AttributeError):
        trouble = "the model file's record of its columns is damaged"
        raise PynbError(f"{trouble}; train it again") from None
    schema.target.know(model.classes_)
    for key, categories in _categories_of(model).items():
        column = schema.features[key]
        if isinstance(column, Categories):
            column.know(categories, spellings.get(column.name))
    return schema


def _take_models_columns(schema: Schema, kinds: dict[Key, str], has_names: bool) -> None:
    """Make the schema's features those of the model, in the model's order."""
    if not has_names:
        schema.number_features()
    unmatched = schema.features
    schema.features = {}
    for number, (key, kind) in enumerate(kinds.items(), 1):
        reader = KINDS[kind]
        if key in unmatched:
            column = unmatched.pop(key)
        else:
            name = str(key) if has_names else f"column {number}"
            column = reader(name, None, schema.target.missing)
            schema.columns.append(column)
        # Numbers, yes/no and counts are akin, and a model may take one for another.
        if not isinstance(column, reader) and not issubclass(reader, type(column)):
            raise ValueError
        schema.features[key] = column
    for lost in unmatched.values():
        schema.replace(lost, Empty(lost.name, None, lost.missing))


def _from_json(saved: Json, missing: frozenset[str]) -> Schema:
    missing = missing.union(map(fold, saved.get("missing", [])))
    has_codes = bool(saved.get("codes"))  # Format 1 merged all that differ in letter case.
    target_name = _text(saved.get("target_name", ""))
    target = Categories(target_name, saved.get("target"), missing, has_codes)
    columns = [_column_from_json(entry, missing, has_codes) for entry in saved.get("columns", [])]
    if "columns" in saved and not columns:
        raise ValueError
    repeats = {name: _text(heading) for name, heading in saved.get("repeats", {}).items()}
    delimiter = _text(saved.get("delimiter", ""))
    return Schema(bool(saved["header"]), delimiter, target, columns, repeats)


def _column_from_json(entry: Json, missing: frozenset[str], has_codes: bool) -> Column:
    reader = KINDS[entry["kind"]]
    name = _text(entry["name"])
    if issubclass(reader, Numbers):
        if entry["decimal"] not in ("", ".", ","):
            raise ValueError
        unit = "%" if entry.get("percent") else ""  # Format 1 knew no other.
        return reader(name, None, missing, _text(entry.get("unit", unit)), entry["decimal"])
    if issubclass(reader, Categories):
        return reader(name, None, missing, has_codes)
    return reader(name, None, missing)


def _saved_spellings(saved: Json) -> dict[str, Spellings]:
    by_column = {}
    for entry in saved.get("columns", []):
        merges = entry.get("spellings", {})
        by_column[entry["name"]] = {usual: list(map(_text, merges[usual])) for usual in merges}
    return by_column


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value
