"""Each distinct word of a message gives three terms."""

from math import log, sqrt

from .features import Features
from .model import PARTS
from .tokenizer import Tokenizer

WORD_PADDING = 0.1
MOST_BOOST = 3  # Among many classes, a word's rarity elsewhere shows less, so it is boosted.


class WeightedWords(Features):
    term_count = 3

    def __init__(self, params):
        super().__init__(params, Tokenizer(params))

    def read(self, name, message):
        return {word: 1 for word in self.tokenizer.count(message)}

    def add_word(self, word, sums):
        """How rare it is in the other classes, its excess in this one, and its usual log ratio."""
        counts = [bag.counts.get(word, 0) for bag in self.bags]
        all_counts, all_totals = sum(counts), sum([bag.total for bag in self.bags])
        one = 1 / self.scale  # observation
        boost = min(len(counts) - 1, MOST_BOOST)
        alpha = WORD_PADDING * one
        padding = alpha * len(self.known)
        chance = (all_counts + alpha) / (all_totals + padding)
        for k, (count, bag) in enumerate(zip(counts, self.bags)):
            share = bag.total / all_totals
            elsewhere = (all_counts - count) / (1 - share) if share < 1 else all_counts
            rarity = boost * log((all_counts + 2 * one) / (abs(elsewhere) + 2 * one))
            excess = 4 * (count - all_counts * share) / (all_counts + one)
            ratio = log((count + alpha) / (bag.total + padding) / chance)
            for term, weights in zip((rarity, excess, ratio), self.term_weights):
                sums[k] += weights[k] * term

    def add_logs(self, words, scores):
        """The sum over the known words, divided by the root of their number."""
        known, sums = self.known_of(words), [0.0] * len(scores)
        for word in known:
            self.add_word(word, sums)
        for k, total in enumerate(sums):
            scores[k] += total / sqrt(len(known) or 1)
        return bool(known)


PARTS["weighted text"] = WeightedWords
