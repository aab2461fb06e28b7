"""The other spellings of a model's categories, which `pynb train` lists in its metadata.

An exported file needs them, to take "OAKMART" for "Oakmart". But a category may be somebody's
name, so once it has been pruned or forgotten, it must not stay behind in that list.
"""

from __future__ import annotations

from ..models.counted.tally import Tally
from .state import ModelState
from .undo import UndoLog


def drop_unused_spellings(state: ModelState, undo: UndoLog) -> None:
    """Keep the spellings of only those categories that the model still has."""
    table = state.metadata.get("table")
    entries = table.get("columns", []) if isinstance(table, dict) else []
    for entry in entries:
        if isinstance(entry, dict) and "spellings" in entry:  # Metadata may be the user's own.
            column = state.columns.get(entry["name"])
            known = {}
            if isinstance(column, Tally) and column.kind == "categorical":
                known = column.known
            spellings = entry["spellings"]
            kept = {category: spellings[category] for category in spellings if category in known}
            undo.put(entry, "spellings", kept or None)
