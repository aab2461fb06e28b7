"""A model's state as plain data, and back. Files, pickles, copies and merges all go this way."""

from __future__ import annotations

from ..column import AnyColumn
from ..errors import PynbError, shown
from ..hints import Json, Key, Label
from ..inputs.lists import copied
from ..inputs.values import one_of
from ..learning.state import ModelState
from ..learning.undo import NoUndo
from .checks import fields, read_key, read_list, read_object, read_weight, require, unique

FORMAT_VERSION = 4


def format_version(data: dict[str, Json]) -> int:
    version = data.get("version")
    if type(version) is not int or not 1 <= version <= FORMAT_VERSION:
        known = f"this pynb reads 1 to {FORMAT_VERSION}"
        raise PynbError(f"format version {shown(version)} is unknown: {known}; upgrade it")
    return version


def state_data(state: ModelState) -> dict[str, Json]:
    columns = [column for column in state.ordered_columns() if not column.is_empty()]
    return {
        "header": state.schema.saved(),
        "classes": [{"label": label, "weight": state.weights[label]} for label in state.classes],
        "columns": [column_data(column, state.classes) for column in columns],
        "state": state.saved_fields(),
        "metadata": state.metadata,
    }


def column_data(column: AnyColumn, classes: list[Label]) -> dict[str, Json]:
    by_class = [column.statistics.get(label) for label in classes]
    saved = [None if statistics is None else column.save(statistics) for statistics in by_class]
    return {"name": column.key, "kind": column.kind, "by_class": saved, **column.saved_fields()}


def restore(state: ModelState, data: dict[str, Json]) -> ModelState:
    """Fill a blank state from data in today's format. All of it is checked, and none is shared."""
    state.metadata.update(copied(read_object(data.get("metadata"))))
    state_fields = read_object(data.get("state"))
    state.restore(state_fields)
    require(not state_fields, "unknown state", state_fields)
    state.schema.restore(read_object(data.get("header")))

    weights = unique(read_list(data.get("classes"), read_class))
    require(weights, "expected a list of classes", data.get("classes"))
    for label, weight in weights.items():
        state.add_to_class(label, weight, NoUndo())

    columns = [
        read_column(each, state, weights) for each in read_list(data.get("columns"), read_object)
    ]
    state.restore_columns(unique([(column.key, column) for column in columns]))
    return state


def read_class(data: object) -> tuple[Label, float]:
    label, weight = fields(data, "label", "weight")
    return read_key(label), read_weight(weight)


def read_column(
    entries: dict[str, Json], state: ModelState, weights: dict[Label, float]
) -> AnyColumn:
    """`weights` has the classes in the file's order."""
    name = entries.pop("name", None)
    key: Key = None if name is None else read_key(name)
    require(state.schema.has_column(key), "a column that the model lacks", key)
    kind = entries.pop("kind", None)
    kind = one_of(f"the kind of column {shown(key)}", kind, state.possible_kinds(key))
    column = state.new_column_of_kind(key, kind)

    by_class = entries.pop("by_class", None)
    is_complete = type(by_class) is list and len(by_class) == len(weights)
    require(is_complete, "expected each class's statistics", by_class)
    for (label, weight), saved in zip(weights.items(), by_class):
        if saved is not None:
            column.add(label, column.load(saved, weight), NoUndo())
    column.restore(entries)
    require(not entries, "unknown entries in a column", entries)
    return column
