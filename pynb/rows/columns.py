"""The columns that a model knows: positions, names or words."""

from __future__ import annotations

from ..cells import plain
from ..errors import PynbError, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Collection, Key, Sequence


class Columns:
    """Keys in the order first seen. Positions stay a `range`, which is free however wide it is."""

    def __init__(self) -> None:
        self.names: Any = []
        self.known: Any = set()
        self.positional = False

    def extend(self, names: Collection[Key]) -> None:
        if names == self.names:
            return
        if type(names) is range and not self.names:
            self.names = self.known = names
            self.positional = True
            return
        fresh = [plain(name) for name in names if name not in self.known]
        if fresh:
            if self.positional:
                self.names, self.known, self.positional = list(self.names), set(self.names), False
            self.names.extend(fresh)
            self.known.update(fresh)

    def in_order(self) -> Sequence[Key]:
        """The column that each cell of a list belongs to. Keys 0 to n − 1 are positions."""
        positions = range(len(self.names))
        if not self.positional and 0 in self.known and all(key in self.known for key in positions):
            return positions
        return self.names  # type: ignore[no-any-return]

    def for_width(self, width: int) -> Sequence[Key]:
        """The columns of rows that come without names."""
        if not width or (self.names and width != len(self.names)):
            raise PynbError(f"of width {width}: expected {len(self.names) or '1 or more'} columns")
        return self.in_order() or range(width)

    def check_names(self, names: Collection[Key]) -> None:
        """Refuse names where the columns are positions: none would ever match."""
        for name in names if self.positional else ():
            if type(name) is not int:
                raise PynbError(f"column {shown(name)}: the model's columns have no names; use lists")
