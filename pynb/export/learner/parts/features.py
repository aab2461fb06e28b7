"""What a message and a row of counts share: one cell holds many features."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from ....hints import Cell, Counts, Json, Key, Label, Settings
from .bags import Bags
from .model import Model


class Splitter(Protocol):  #: types
    """See tokenizer.py."""

    rules: int

    def count(self, message: Cell) -> Counts: ...


class Vocabulary(Protocol):  #: types
    def __len__(self) -> int: ...
    def __contains__(self, feature: Key, /) -> bool: ...


class Features(Bags):
    def __init__(self, params: Settings, tokenizer: Splitter | None = None) -> None:
        super().__init__(params)
        self.tokenizer = tokenizer
        self.kind = "text" if tokenizer else "count"
        self.vocabulary: Vocabulary | None = None  # the features that count, if not the known ones
        self.in_use: Vocabulary = self.known

    def read(self, name: Key, cell: Cell) -> Counts:
        assert self.tokenizer, "a model of counts reads its rows itself"  #: types
        return self.tokenizer.count(cell)

    def add_logs(self, features: Counts, scores: list[float], /) -> bool:  #: types
        raise NotImplementedError("see multinomial.py, bernoulli.py and weighted_words.py")

    def blank(self, model: Model) -> Features:
        blank = super().blank(model)
        blank.tokenizer = self.tokenizer
        return blank

    def estimate(self, classes: list[Label]) -> None:
        super().estimate(classes)
        self.in_use = self.known if self.vocabulary is None else self.vocabulary

    def those_in_use(self, features: Iterable[Key]) -> list[Key]:
        return [feature for feature in features if feature in self.in_use]

    def uses(self, word: str) -> float:  #: min_count
        return sum([bag.counts.get(word, 0) for bag in self.statistics.values()])

    def saved(self, name: Key, classes: list[Label]) -> Json:
        saved = super().saved(name, classes)
        if self.tokenizer:
            saved["word_rules"] = self.tokenizer.rules
        return saved

    def load(self, saved: Json, classes: list[Label]) -> None:
        super().load(saved, classes)
        if self.tokenizer:
            self.tokenizer.rules = saved["word_rules"]
