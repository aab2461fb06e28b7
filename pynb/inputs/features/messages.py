"""The features of a message: its tokens."""

from __future__ import annotations

from ...errors import bad_cell
from ...hints import Cell, Cells, Collection, Counts, Json, Key, Sequence, Settings, Weights
from ...learning.counting import tally_lists
from ..values import is_missing, one_of
from . import FeatureSource
from .tokenizer import Tokenizer
from .words import RULES

TOKENIZER_PARAMETERS = ("token_pattern", "ngram_range", "analyzer")


class Words(FeatureSource):
    """Each token of a message is a feature."""

    kind = "text"
    noun = "word"
    tokenizer: Tokenizer

    def __init__(self, column: Key, settings: Settings, once: bool) -> None:
        options = {name: settings[name] for name in TOKENIZER_PARAMETERS if name in settings}
        self.column = column
        self.tokenizer = Tokenizer(**options)
        self.once = once

    def message(self, cell: Cell) -> str | Sequence[str]:
        """The text or the tokens in a cell. A table's cell may be missing, and then has no word."""
        if isinstance(cell, str):
            return cell
        if isinstance(cell, (list, tuple)) and set(map(type, cell)) <= {str}:
            return cell
        if not is_missing(cell):
            raise bad_cell(self.column, cell, "is not text: give a string, or a list of strings")
        return ""

    def read(self, cell: Cell) -> tuple[list[Key], None]:
        tokens = self.tokenizer.tokens(cell if type(cell) is str else self.message(cell))
        if self.once:
            tokens = list(dict.fromkeys(tokens))
        return tokens, None

    def count(self, cells: Cells, weights: Weights) -> Counts:
        if self.once:
            return tally_lists([self.read(cell)[0] for cell in cells], weights)
        return self.occurrences(cells, weights)

    def occurrences(self, cells: Cells, weights: Weights) -> Counts:
        if set(map(type, cells)) != {str}:
            cells = list(map(self.message, cells))
        return self.tokenizer.count(cells, weights)

    def merge(self, other: FeatureSource, features: list[Key]) -> None:
        assert isinstance(other, Words)
        self.tokenizer.merge(other.tokenizer, features)

    def saved_fields(self) -> dict[str, Json]:
        return {"word_rules": self.tokenizer.rules}

    def restore(self, fields: dict[str, Json], features: Collection[Key]) -> None:
        from ...store.checks import require

        self.tokenizer.follow(one_of("the rules for words", fields.pop("word_rules", None), RULES))
        require(set(map(type, features)) <= {str}, "words must be text", self.column)
