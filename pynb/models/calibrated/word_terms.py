"""The three terms of a message.

Each is summed over the message's distinct known words, and divided by the square root of their
number, because the words of one message partly repeat each other. For one word in one class:

    rarity = boost · log((all counts + 2) / (count elsewhere + 2))
    excess = 4 · (count − all counts · share) / (all counts + 1)
    multinomial = log(P(word | class) / P(word))

`share` is the class's share of all words. `count elsewhere` is the word's count in the other
classes, divided by their share. Rarity is the idea of complement Naive Bayes.
"""

from __future__ import annotations

from math import log, sqrt

from ...hints import ByClass, Counts, Key, Logs, Sequence, Vector
from ...inputs.lists import flattened
from .terms import Group, Terms, remainder, transposed

TERM_COUNT = 3
ALPHA = 0.1  # is added to each count in the multinomial term
# These bring the other two terms to about its size, so that one starting weight suits all three.
EXCESS_BOOST = 4.0
MOST_RARITY_BOOST = 3.0  # Among many classes, one class takes little from the count elsewhere.

WordCounts = tuple[float, ...]  # a word's count in each class


class WordTerms(Terms):
    """The three terms of the messages in one column.

    A word's terms stand in one list: the first class's three, then the second's, and so on.

    counts: for each class, the weight of its messages that have each word.
    totals: for each class, the sum of its counts.
    """

    def __init__(
        self, counts: Sequence[Counts], totals: Vector, vocabulary_size: int, scale: float
    ) -> None:
        self.counts = counts
        self.totals = totals
        self.vocabulary_size = vocabulary_size
        self.scale = scale

    def terms(
        self, counts: Vector, totals: Vector, all_counts: float, all_totals: float
    ) -> list[float]:
        """The terms of a word, in the classes that have these counts of it and these totals."""
        one = 1 / self.scale  # the count that one observation makes
        two = 2 * one
        alpha = ALPHA * one
        padding = alpha * self.vocabulary_size
        boost = min(len(self.totals) - 1.0, MOST_RARITY_BOOST)
        all_totals = all_totals or 1.0
        overall_chance = (all_counts + alpha) / (all_totals + padding)
        terms = []
        for count, total in zip(counts, totals):
            share = total / all_totals
            elsewhere = abs(all_counts - count) / (1.0 - share) if share < 1.0 else all_counts
            rarity = boost * log((all_counts + two) / (elsewhere + two))
            excess = EXCESS_BOOST * (count - all_counts * share) / (all_counts + one)
            multinomial = log((count + alpha) / (total + padding) / overall_chance)
            terms += [rarity, excess, multinomial]
        return terms

    def weighted_logs(self, counts: Vector, weights: ByClass) -> Logs:
        """What a word with these counts adds. `weights` has each class's three weights."""
        terms = self.terms(counts, self.totals, sum(counts), sum(self.totals))
        by_class = zip(weights, terms[0::TERM_COUNT], terms[1::TERM_COUNT], terms[2::TERM_COUNT])
        return [
            own[0] * rarity + own[1] * excess + own[2] * multinomial
            for own, rarity, excess, multinomial in by_class
        ]

    def leave_one_out(self, groups: Sequence[Group]) -> list[ByClass]:
        """A cell is a list of distinct words, or None.

        Each message is taken to be of average length, so that words with equal counts have equal
        terms. Most words are rare, so that saves most of the work.
        """
        messages = [cell or [] for group in groups for cell in group.cells]
        words = list(set(flattened(messages)))
        by_class = [[own.get(word, 0) for word in words] for own in self.counts]
        counts_of: dict[Key, WordCounts] = dict(zip(words, zip(*by_class)))
        length = mean_length(messages)
        shared: dict[tuple[WordCounts, float], list[float]] = {}
        by_row = []
        for group in groups:
            messages = [cell or [] for cell in group.cells]
            words = list(set(flattened(messages)))
            distinct_counts = set(map(counts_of.__getitem__, words))
            by_counts = self.terms_without(group, distinct_counts, length, shared)
            by_word = {word: by_counts.get(counts_of[word]) for word in words}
            for message in messages:
                by_row.append(self.damped_sum(list(filter(None, map(by_word.get, message)))))
        columns = transposed(by_row)
        return [columns[j::TERM_COUNT] for j in range(TERM_COUNT)]

    def terms_without(
        self,
        group: Group,
        distinct_counts: set[WordCounts],
        length: float,
        shared: dict[tuple[WordCounts, float], list[float]],
    ) -> dict[WordCounts, list[float]]:
        """The terms of words with these counts, less one of the group's messages.

        The other classes' terms are the same whichever class loses the message. They are kept in
        `shared`, for the next group.
        """
        k = group.truth
        own_length = mean_length([cell or [] for cell in group.cells])
        own_total = remainder(self.totals[k], group.left_out * own_length)
        all_totals = remainder(sum(self.totals), group.left_out * length)
        by_counts = {}
        for counts in distinct_counts:
            all_counts = remainder(sum(counts), group.left_out)
            if not all_counts:  # Only this message has the word, so it would be unknown.
                continue
            key = counts, group.left_out
            if key not in shared:
                shared[key] = self.terms(counts, self.totals, all_counts, all_totals)
            terms = shared[key].copy()
            own_count = remainder(counts[k], group.left_out)
            own_terms = self.terms([own_count], [own_total], all_counts, all_totals)
            terms[k * TERM_COUNT : (k + 1) * TERM_COUNT] = own_terms
            by_counts[counts] = terms
        return by_counts

    def damped_sum(self, by_word: Sequence[Vector]) -> list[float]:
        """A message's terms, from those of its known words."""
        if not by_word:
            return [0.0] * TERM_COUNT * len(self.totals)
        root = sqrt(len(by_word))
        return [total / root for total in map(sum, zip(*by_word))]


def mean_length(messages: Sequence[Sequence[Key]]) -> float:
    return sum(map(len, messages)) / len(messages)
