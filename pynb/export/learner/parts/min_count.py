"""With `min_count`, only the words that have been used that often are evidence."""

from __future__ import annotations

from ....hints import Counts, Label
from .features import Features
from .model import PARTS

ROUNDING = 1e-9  # Twenty weights of 0.1 must make 2.


class FrequentWords:
    """Those words of a column, and each class's total of them. Learning keeps both up to date."""

    def __init__(self, column: Features, min_count: float) -> None:
        self.column = column
        self.enough = min_count * (1 - ROUNDING)
        self.words: set[str] = set()
        self.totals: dict[Label, float] = {}
        for word in column.known:
            self.consider(word)

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self.words

    def consider(self, word: str) -> None:
        if self.column.uses(word) >= self.enough:
            self.words.add(word)
            for label, bag in self.column.statistics.items():
                self.totals[label] = self.totals.get(label, 0) + bag.counts.get(word, 0)

    def learn(self, words: Counts, label: Label, weight: float) -> None:
        """Catch up with a message that the column has just learned."""
        for word, times in words.items():
            if word in self.words:
                self.totals[label] = self.totals.get(label, 0) + times * weight
            else:
                self.consider(word)


PARTS["min_count"] = FrequentWords
