"""What one port has answered so far."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from ..errors import PynbError
from .cases.case import Case
from .evidence import Observation, observe
from .judge import Answer, Ask, objection
from .quirks import Theory

MOST_OBSERVATIONS = 200  # A long table of queries adds time, and no more evidence.


class Broken(PynbError):
    """The program has left the protocol, and can be asked no more."""


class Transcript:
    """Each case is asked once, and its answer is kept to be judged under any conventions."""

    def __init__(self, ask: Ask, tolerance: float) -> None:
        self.ask = ask
        self.tolerance = tolerance
        self.answers: dict[Case, Answer] = {}  # those that were not "unsupported"
        self.unsupported: set[Case] = set()
        self.broken = ""  # why the port can be asked no more

    def ask_all(self, cases: Iterable[Case]) -> None:
        """Ask those that are new, for as long as the port answers."""
        for case in cases:
            if self.broken or case in self.answers or case in self.unsupported:
                continue
            try:
                answer = self.ask(case)
            except Broken as error:
                self.broken = str(error)
                return
            if "unsupported" in answer:
                self.unsupported.add(case)
            else:
                self.answers[case] = answer

    def flaws(self, conventions: Theory) -> dict[Case, str]:
        """What is wrong with each answer that fails, if the port is held to these conventions."""
        found = {}
        for case, answer in self.answers.items():
            if flaw := objection(case.under(conventions), answer, self.tolerance):
                found[case] = flaw
        return found

    def observations(self, conventions: Theory) -> dict[Case, Observation]:
        """The answers that can serve as evidence."""
        found = {}
        for case, answer in islice(self.answers.items(), MOST_OBSERVATIONS):
            if observation := observe(case.under(conventions), answer, self.tolerance):
                found[case] = observation
        return found
