"""The logs of many words in little space.

Among many classes, most classes have never seen a given word, and smoothing gives each of them the
same log for every such word. So words share a list of logs, and each keeps only the classes that
differ from it. Words that were counted alike then have equal entries, and share those too.
"""

from __future__ import annotations

from math import fsum, isfinite
from typing import NamedTuple

from ..hints import Logs
from .logs import DECIMALS, lowered, rounded

ROUNDING = 1e-11  # Logs that differ by less are equal.


class OwnLog(NamedTuple):
    k: int  # the class
    log: float


class Word(NamedTuple):
    """A word's logs are those of a shared list, but for the classes that have their own."""

    shared: int  # the index of that list
    own: tuple[OwnLog, ...]


class Group:
    """Words that give the same logs to the classes that lack them."""

    def __init__(self) -> None:
        self.if_lacking: dict[int, float] = {}  # by class
        self.logs: dict[str, Logs] = {}  # by token

    def join(self, token: str, logs: Logs, counts: Logs) -> bool:
        """Take a word, if adding a constant to its logs makes them agree with the group's."""
        lacking = [k for k, count in enumerate(counts) if not count]
        in_common = [k for k in lacking if k in self.if_lacking]
        # With no such class in common, a shift by any other still spares that class its own log.
        shifts = (self.if_lacking[k] - logs[k] for k in [*in_common, *self.if_lacking])
        shift = next(filter(isfinite, shifts), 0.0)
        shifted = [log + shift for log in logs]
        if any(differ(self.if_lacking[k], shifted[k]) for k in in_common):
            return False
        self.logs[token] = shifted
        for k in lacking:
            self.if_lacking.setdefault(k, shifted[k])
        return True

    def shared_logs(self) -> Logs:
        """A class that lacks none of the words gets the first word's log."""
        first = next(iter(self.logs.values()), [])
        return [self.if_lacking.get(k, log) for k, log in enumerate(first)]


class Vocabulary:
    """The words of all a model's text columns."""

    def __init__(self) -> None:
        self.shared: list[Logs] = []
        self.words: dict[Word, int] = {}  # each one's place, from 0

    def add(self, logs: dict[str, Logs], counts: dict[str, Logs]) -> dict[str, int]:
        """Take one column's tokens, and give each one's place among `words`."""
        places = {}
        for group in grouped(logs, counts):
            shared = group.shared_logs()
            for token, token_logs in group.logs.items():
                word = Word(len(self.shared), own_logs(token_logs, shared))
                places[token] = self.words.setdefault(word, len(self.words))
            self.shared.append(rounded(shared))
        return places


def grouped(logs: dict[str, Logs], counts: dict[str, Logs]) -> list[Group]:
    """Equally common words agree, so each, from the rarest on, joins the last group if it can."""
    groups = [Group()]
    for token in sorted(logs, key=lambda token: (fsum(counts[token]), token)):
        token_logs = lowered(logs[token])
        if not groups[-1].join(token, token_logs, counts[token]):
            groups.append(Group())
            groups[-1].join(token, token_logs, counts[token])
    return groups


def own_logs(logs: Logs, shared: Logs) -> tuple[OwnLog, ...]:
    differing = [k for k, log in enumerate(logs) if differ(log, shared[k])]
    return tuple(OwnLog(k, round(logs[k], DECIMALS)) for k in differing)


def differ(a: float, b: float) -> bool:
    return a != b and abs(a - b) > ROUNDING
