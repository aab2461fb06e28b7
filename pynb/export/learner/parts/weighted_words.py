"""Each distinct word of a message gives three terms."""

from __future__ import annotations

from math import log, sqrt

from ....hints import Cell, Counts, Key, Label, Settings
from .calibrated_nb import Weighted
from .features import Features
from .model import PARTS
from .tokenizer import Tokenizer

WORD_PADDING = 0.1
MOST_BOOST = 3  # Among many classes, a word's rarity elsewhere shows less, so it is boosted.


class WeightedWords(Features, Weighted):
    term_count = 3

    def __init__(self, params: Settings) -> None:
        super().__init__(params, Tokenizer(params))

    def read(self, name: Key, cell: Cell) -> Counts:
        return {word: 1 for word in super().read(name, cell)}

    def estimate(self, classes: list[Label]) -> None:
        super().estimate(classes)
        self.totals = [bag.total for bag in self.bags]

    def add_word(self, word: str, sums: list[float]) -> None:
        """How rare it is in the other classes, its excess in this one, and its usual log ratio."""
        counts = self.counts_of(word)
        all_counts = sum(counts)
        all_totals = sum(self.totals)
        one = 1 / self.scale  # observation
        boost = min(len(counts) - 1, MOST_BOOST)
        alpha = WORD_PADDING * one
        padding = alpha * len(self.known)
        chance = (all_counts + alpha) / (all_totals + padding)
        of_rarity, of_excess, of_ratio = self.term_weights
        for k, (count, total) in enumerate(zip(counts, self.totals)):
            share = total / all_totals
            elsewhere = (all_counts - count) / (1 - share) if share < 1 else all_counts
            rarity = boost * log((all_counts + 2 * one) / (abs(elsewhere) + 2 * one))
            excess = 4 * (count - all_counts * share) / (all_counts + one)
            ratio = log((count + alpha) / (total + padding) / chance)
            sums[k] += of_rarity[k] * rarity + of_excess[k] * excess + of_ratio[k] * ratio

    def add_logs(self, words: Counts, scores: list[float]) -> bool:
        """The sum over the known words, divided by the root of their number."""
        used = self.those_in_use(words)
        sums = [0.0] * len(scores)
        for word in used:
            self.add_word(word, sums)
        for k, total in enumerate(sums):
            scores[k] += total / sqrt(len(used) or 1)
        return bool(used)


PARTS["weighted text"] = WeightedWords
