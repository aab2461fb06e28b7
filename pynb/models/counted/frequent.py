"""The words that have reached `min_count`, and each class's total of them.

The bags keep every word, so that a rare one can reach `min_count` later. Finding the frequent ones
takes a pass over the whole vocabulary. So the result is kept, and follows each change to the bags:
the words that change are taken out before it, and put back after it.
"""

from __future__ import annotations

from ...hints import Collection, Key, Label
from ...learning.counting import EXACT_INTEGERS, ROUNDING
from ...learning.undo import NoUndo, UndoLog
from .bag import Bag


class FrequentWords:
    """Follows the bags of one column.

    words: those that have occurred `min_count` times, in all classes together.
    totals: each class's count of those words.
    """

    def __init__(self, bags: dict[Label, Bag], vocabulary: Collection[Key], min_count: int) -> None:
        self.bags = bags
        # Twenty weights of 0.1 make 2, however they round.
        self.enough = min_count * (1 - ROUNDING)
        self.words: dict[Key, bool] = {}
        self.totals: dict[Label, float] = {}
        self.put_back(vocabulary, NoUndo())

    def can_follow(self, part: Bag) -> bool:
        """Only whole numbers can be taken out and put back again and again without rounding."""
        amounts = [*self.totals.values(), *part.counts.values()]
        return all(amount % 1 == 0 and amount < EXACT_INTEGERS for amount in amounts)

    def take_out(self, words: Collection[Key], undo: UndoLog) -> None:
        frequent = [word for word in words if word in self.words]
        for word in frequent:
            undo.put(self.words, word, None)
        undo.add(self.totals, {label: -total for label, total in self._totals_of(frequent).items()})

    def put_back(self, words: Collection[Key], undo: UndoLog) -> None:
        by_class = [bag.occurrences() for bag in self.bags.values()]
        frequent = [
            word for word in words if sum([own.get(word, 0) for own in by_class]) >= self.enough
        ]
        undo.update(self.words, dict.fromkeys(frequent, True))
        undo.add(self.totals, self._totals_of(frequent))

    def _totals_of(self, words: list[Key]) -> dict[Label, float]:
        return {
            label: sum([bag.counts.get(word, 0) for word in words])
            for label, bag in self.bags.items()
        }
