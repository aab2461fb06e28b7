"""A fitted model as plain numbers, for code that scores rows and knows no model.

    score(class) = start[class] + Σ what each part adds

A `Logs` has one number for each class, and −∞ rules a class out. A missing cell adds nothing.
"""

from __future__ import annotations

from math import inf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .hints import Any, Key, Label, Logs, Sequence


class Part:
    """One source of evidence."""


class Curves(Part):
    """A number x adds weight · log N(x; mean, deviation²).

    With a finite `clip`, each log first has the best class's taken off, and is raised to −clip.
    """

    def __init__(
        self, column: Key, means: Logs, deviations: Logs, weight: float = 1.0, clip: float = inf
    ) -> None:
        self.column, self.means, self.deviations = column, means, deviations
        self.weight, self.clip = weight, clip


class Bins(Part):
    """A number adds logs[i], where it is above i of the rising `edges`."""

    def __init__(self, column: Key, edges: list[float], logs: list[Logs]) -> None:
        self.column, self.edges, self.logs = column, edges, logs


class Lookup(Part):
    """A category adds its logs. An unknown one adds `unseen`, or nothing if that is None."""

    def __init__(self, column: Key, logs: dict[Key, Logs], unseen: Logs | None = None) -> None:
        self.column, self.logs, self.unseen = column, logs, unseen


class Weights(Part):
    """A whole row of counts: each feature in `logs` adds count · logs.

    With `absent`, a feature adds its logs once if it is above `threshold`, and otherwise its entry
    in `absent`. A threshold of None then allows only 0 and 1.
    """

    def __init__(
        self, logs: dict[Key, Logs], absent: dict[Key, Logs] | None = None, threshold: float | None = None
    ) -> None:
        self.logs, self.absent, self.threshold = logs, absent, threshold


class Words(Part):
    """Each known token of a message adds its logs: every time, or only `once`.

    `column` is None where the row is the message. Each token in `absent` that the message lacks adds
    that entry. If `damped`, the sum is divided by the square root of the number of tokens that added.
    `counts` has each token's count in each class.
    """

    def __init__(
        self,
        column: Key,
        tokenizer: Any,
        logs: dict[str, Logs],
        counts: dict[str, Logs],
        absent: dict[str, Logs] | None = None,
        once: bool = False,
        damped: bool = False,
    ) -> None:
        self.column, self.tokenizer, self.logs, self.counts = column, tokenizer, logs, counts
        self.absent, self.once, self.damped = absent, once, damped


class Tables:
    """`kinds` has every column, in the order of a row's cells, even one that no part reads.

    A kind is one of `MixedNB`'s, or "count". A model of messages has no columns.
    """

    token_lists = False  # whether a row of one cell is a token, and not the message in it

    def __init__(
        self, classes: list[Label], start: Logs, parts: Sequence[Part], kinds: dict[Key, str], named: bool
    ) -> None:
        self.classes, self.start, self.parts = classes, start, parts
        self.kinds, self.named = kinds, named
