"""What a predictor must know of Unicode to find pynb's words, packed into a few kilobytes.

A property of every character is written as runs: "48g10L7g" says that 48 characters are of kind g, the
next 10 of kind L, and so on. A length of 1 is left out.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from itertools import groupby
from typing import NamedTuple
from unicodedata import category

from ..models import words
from .plan import Plan

LINE = 96  # A search goes straight to the right line of runs, and reads along it.
END = 0x110000
ROLE_LETTERS = {  # A capital can start a word.
    words.GAP: "g",
    words.INVISIBLE: "i",
    words.KEYCAP: "k",
    words.JOINER: "j",
    words.MARK: "m",
    words.LETTER: "L",
    words.ALONE: "A",
    words.UNSPACED: "U",
    words.EMOJI: "E",
    words.FLAG: "F",
}


class Runs(NamedTuple):
    starts: list[int]  # the first character of each line
    lines: list[str]


class Alphabet:
    """`lower` holds only the capitals that matter: a token with any other is unknown in either case."""

    def __init__(self, plan: Plan) -> None:
        used = {char for text in plan.texts for token in text.logs for char in token}
        self.lower = {
            char: char.lower()
            for char in assigned()
            if char.lower() != char and char > "\x7f" and not used.isdisjoint(char + char.lower())
        }
        self.casing = casing() if used & set("Σσς") else None
        if self.casing:
            self.lower["Σ"] = "σ"
        self.roles = roles(plan.tokenizer.rules if "words" in plan.rules else None)
        self.ascii_roles = "".join([role(chr(code), plan.tokenizer.rules) for code in range(128)])
        self.needs = {"sigma"} if self.casing else set()


@cache
def assigned() -> str:
    return "".join([char for char in map(chr, range(END)) if category(char) not in ("Cn", "Co")])


def role(char: str, rules: int) -> str:
    return ROLE_LETTERS[words.role_of(char, rules)]


@cache
def roles(rules: int | None) -> Runs:
    """Each character's role in words. Without rules, only whether it is white space."""
    if rules is None:
        return runs(filter(str.isspace, assigned()), lambda char: "g" if char.isspace() else "A")
    # A role can change only where the category does, or at a character that the rules name.
    edges = ["_", words.UNSEEN, words.JOINERS, words.HAN_AND_KANA]
    edges += [ranges for _, ranges in words.SECOND_RULES]
    edges += [next(group) for _, group in groupby(map(chr, range(END)), category)]
    return runs("".join(edges), lambda char: role(char, rules))


@cache
def casing() -> Runs:
    """Σ becomes ς after a cased letter (c) and before none, not counting what is ignored (i)."""

    def kind(char: str) -> str:
        return "c" if f"AΣ{char}".lower()[1] == "σ" else "i" if f"AΣ{char}A".lower()[1] == "σ" else "o"

    return runs([char for char in assigned() if kind(char) != "o"], kind)


def runs(edges: Iterable[str], kind: Callable[[str], str]) -> Runs:
    """The runs of a property that changes only at these characters, or just after them."""
    codes = sorted({0} | {code for char in edges for code in (ord(char), ord(char) + 1)})
    changes = [(next(group), letter) for letter, group in groupby(codes, lambda code: kind(chr(code)))]
    packed = Runs([], [])
    for (start, letter), (end, _) in zip(changes, [*changes[1:], (END, "")]):
        run = letter if end - start == 1 else f"{end - start}{letter}"
        if packed.lines and len(packed.lines[-1] + run) <= LINE:
            packed.lines[-1] += run
        else:
            packed.starts.append(start)
            packed.lines.append(run)
    return packed
