"""The other spellings of a model's categories, which `pynb train` lists in its metadata.

An exported file needs them, to take "OAKMART" for "Oakmart". But a category may be somebody's
name, so once it has been pruned or forgotten, it must not stay behind in that list.
"""

from __future__ import annotations

from ..hints import Json
from ..models.counted.tally import Tally
from .state import ModelState
from .undo import UndoLog


def drop_unused_spellings(state: ModelState, undo: UndoLog) -> None:
    """Keep the spellings of only those categories that the model still has."""
    for entry in entries_with_spellings(state.metadata):
        column = state.columns.get(entry["name"])
        known = {}
        if isinstance(column, Tally) and column.kind == "categorical":
            known = column.known
        spellings = entry["spellings"]
        kept = {category: spellings[category] for category in spellings if category in known}
        undo.put(entry, "spellings", kept or None)


def entries_with_spellings(metadata: dict[str, Json]) -> list[dict[str, Json]]:
    """Those that `pynb train` wrote for its columns. Metadata of any other form is the user's."""
    table = metadata.get("table")
    entries = table.get("columns") if isinstance(table, dict) else None
    if not isinstance(entries, list):
        return []
    return [entry for entry in entries if has_spellings(entry)]


def has_spellings(entry: Json) -> bool:
    if not isinstance(entry, dict):
        return False
    return isinstance(entry.get("name"), (str, int)) and isinstance(entry.get("spellings"), dict)
