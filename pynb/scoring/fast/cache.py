"""What the fast paths have worked out of a scorer's tables. It is kept until the model changes."""

from __future__ import annotations

from ...hints import Array, Key
from ...inputs.blocks import ArrayRows
from ...tables import Features, Table
from .weighing import logs_by_position


class Cache:
    """Threads may fill it at the same time, as each would store the same.

    packs: by table and by the bits in a lane, the pack of each feature. See packing.py.
    """

    def __init__(self) -> None:
        self.packs: dict[tuple[Table, int], dict[Key, int]] = {}
        self._logs: dict[Features, list[list[float]]] = {}
        self._arrays: dict[Features, Array] = {}

    def logs(self, table: Features) -> list[list[float]]:
        """What a count of 1 adds, by class and then by position in a row."""
        if table not in self._logs:
            self._logs[table] = logs_by_position(table)
        return self._logs[table]

    def array_of_logs(self, table: Features, rows: ArrayRows) -> Array:
        """The same in an array, which the rows are needed to make."""
        if table not in self._arrays:
            self._arrays[table] = rows.new_array(logs_by_position(table))
        return self._arrays[table]
