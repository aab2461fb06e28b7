"""The features in one cell: the counts in a row (`counts.py`), or the words in a message.

A column of such cells says how features are weighed. Its *source* says how they are found.
"""

from __future__ import annotations

from ...hints import Cell, Cells, Collection, Counts, Json, Key, Weights

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .tokenizer import Tokenizer


class FeatureSource:
    """Finds the features in the cells of one column."""

    kind: str  # that of its column, in a file
    noun: str  # what an error message calls one feature
    once: bool  # whether a feature counts once in a cell, however often it occurs
    tokenizer: Tokenizer | None = None  # what splits the cells, if they are messages

    @property
    def has_words(self) -> bool:
        return self.tokenizer is not None

    def read(self, cell: Cell) -> tuple[list[Key], list[float] | None]:
        """The features of a cell, and their counts, or None if each entry counts once."""
        raise NotImplementedError

    def count(self, cells: Cells, weights: Weights) -> Counts:
        """The weighted count of each feature in all the cells."""
        raise NotImplementedError

    def occurrences(self, cells: Cells, weights: Weights) -> Counts:
        """The same with each feature's repeats within a cell, even if it counts only `once`."""
        return self.count(cells, weights)

    def merge(self, other: FeatureSource, features: list[Key]) -> None:
        """Agree with another model's source on how to find the features that the two have."""

    def saved_fields(self) -> dict[str, Json]:
        """What a file must hold of the source."""
        return {}

    def restore(self, fields: dict[str, Json], features: Collection[Key]) -> None:
        """Take the entries of `saved_fields` out of a file's, and check the file's features."""
        raise NotImplementedError

    def vocabulary(self, counted: Collection[Key]) -> Collection[Key]:
        """All the features that rows may have, given those that have been counted."""
        return counted
