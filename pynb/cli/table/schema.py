"""How a table is read. `train` keeps it in the model's metadata, as JSON."""

from __future__ import annotations

from typing import Any

from ...classifier import Classifier
from ...errors import PynbError
from ...fitted import Fitted
from .cells import fold
from .columns import KINDS, Categories, Column, Empty, Numbers


class Schema:
    """`columns` are those besides the target. Unless there is a `header`, they are matched by position.

    `features` are the columns that make up a model's row, each under the key by which the model knows it.
    """

    def __init__(
        self, header: bool, delimiter: str, target: Categories, columns: list[Column]
    ) -> None:
        self.header, self.delimiter, self.target, self.columns = header, delimiter, target, columns
        self.target_position = target.position  # In training.
        self.features: dict[Any, Column] = {
            column.name: column for column in columns if column.is_feature
        }

    def number_features(self) -> None:
        """Key the features by their position from 0, as rows without names are quicker."""
        self.features = dict(enumerate(self.features.values()))

    def save_in(self, model: Classifier) -> None:
        """Record the schema in the model, with the other spellings of the categories that it has."""
        record = self.as_json()
        categories = dict(zip(Fitted(model).kinds, getattr(model, "categories_", ())))
        entries = dict(zip(self.columns, record["columns"]))
        for key, column in self.features.items():
            if isinstance(column, Categories):
                kept = set(map(str, categories.get(key) or ()))
                merges = {
                    usual: others for usual, others in column.merges().items() if usual in kept
                }
                if merges:
                    entries[column]["spellings"] = merges
        model.metadata_["table"] = record

    def as_json(self) -> dict[str, Any]:
        layout = {"header": self.header, "delimiter": self.delimiter}
        target = {"target": self.target_position, "target_name": self.target.name}
        spellings = {"missing": sorted(self.target.missing), "codes": self.target.has_codes}
        return {
            **layout,
            **target,
            **spellings,
            "columns": [column.as_json() for column in self.columns],
        }


def schema_of(model: Classifier, missing: frozenset[str] = frozenset()) -> Schema:
    """A model's schema, with these further spellings of a missing value.

    A model that was fitted in Python has saved none, and any model may have gained or lost columns since.
    """
    kinds = model._kinds() or {0: "text"}
    has_names = any(isinstance(key, str) for key in kinds)
    try:
        schema = _from_json(
            model.metadata_.get("table", {"header": has_names, "codes": True}), missing
        )
        saved = schema.features if has_names else dict(enumerate(schema.features.values()))
        for number, (key, kind) in enumerate(kinds.items(), 1):
            if key not in saved:
                name = str(key) if has_names else f"column {number}"
                saved[key] = KINDS[kind](name, None, schema.target.missing)
                schema.columns.append(saved[key])
            if not isinstance(saved[key], KINDS[kind]) and not issubclass(
                KINDS[kind], type(saved[key])
            ):
                raise ValueError
    except (KeyError, TypeError, ValueError, AttributeError):
        raise PynbError(
            "the model file's record of its columns is damaged; train it again"
        ) from None
    schema.features = {key: saved.pop(key) for key in kinds}
    schema.columns = [
        Empty(c.name, None, c.missing) if c in saved.values() else c for c in schema.columns
    ]
    schema.target.know(model.classes_)
    for column, categories in zip(schema.features.values(), getattr(model, "categories_", ())):
        if isinstance(column, Categories):
            column.know(sorted(categories or (), key=str))
            for usual, others in column.saved_spellings.items():
                if usual in column.known:
                    column.known.update(dict.fromkeys(others, column.known[usual]))
    return schema


def _from_json(saved: dict[str, Any], missing: frozenset[str]) -> Schema:
    """Format 1 knew no unit but the percent, and no codes that differ in letter case."""
    missing, entries = missing.union(map(fold, saved.get("missing", []))), saved.get("columns", [])
    target = Categories(_text(saved.get("target_name", "")), saved.get("target"), missing)
    columns = [KINDS[entry["kind"]](_text(entry["name"]), None, missing) for entry in entries]
    for column, entry in zip([*columns, target], [*entries, saved]):
        if isinstance(column, Numbers):
            column.decimal = {"": "", ".": ".", ",": ","}[entry["decimal"]]
            column.unit = _text(entry.get("unit", "%" if entry.get("percent") else ""))
        elif isinstance(column, Categories):
            column.has_codes = bool(saved.get("codes"))
            column.saved_spellings = entry.get("spellings", {})
    if "columns" in saved and not columns:
        raise ValueError
    return Schema(bool(saved["header"]), _text(saved.get("delimiter", "")), target, columns)


def _text(value: Any) -> str:
    return "".join([value])  # It refuses all else.
