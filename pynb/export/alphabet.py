"""What a predictor must know of Unicode to find pynb's words, packed into a few kilobytes.

A property of every character is written as runs: "48g10L7g" says that 48 characters are of kind g, the
next 10 of kind L, and so on. A length of 1 is left out.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from itertools import groupby
from typing import NamedTuple
from unicodedata import category, normalize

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
    """`folds` holds only what matters: a token with any other character is unknown, folded or not."""

    def __init__(self, plan: Plan) -> None:
        tokens = "".join({char for text in plan.texts for token in text.logs for char in token})
        used = set(map(ord, tokens + normalize("NFD", tokens) + words.KEYS))
        self.folds = [
            (first, last, to)
            for first, last, *form in folds()
            if not used.isdisjoint(
                [code + step for code in (first, *form) for step in range(last - first + 1)]
            )
            for to in form
        ]
        self.roles = roles(plan.tokenizer.rules if "words" in plan.rules else None)
        self.ascii_roles = "".join([role(chr(code), plan.tokenizer.rules) for code in range(128)])


@cache
def assigned() -> str:
    return "".join([char for char in map(chr, range(END)) if category(char) not in ("Cn", "Co")])


@cache
def respelled() -> dict[str, str]:
    """What folding makes of each character that it changes, but for ASCII and the invisible."""
    candidates = [char for char in assigned()[128:] if normalize("NFKC", char).casefold() != char]
    forms = {char: words.folded(char) for char in [*candidates, "ı"]}
    return {char: forms[char] for char in sorted(forms) if forms[char] not in (char, "")}


@cache
def folds() -> list[list[int]]:
    """Rows of [first, last, *form]: the first character becomes the form, and the rest follow in step."""
    rows = [[0, 0, 0]]
    for char, form in respelled().items():
        first, last, *before = rows[-1]
        if ord(char) == last + 1 and list(map(ord, form)) == [code + ord(char) - first for code in before]:
            rows[-1][1] += 1
        else:
            rows.append([ord(char), ord(char), *map(ord, form)])
    return rows[1:]


def role(char: str, rules: int | None) -> str:
    """A character's role once it is folded. Without rules, it is a space, invisible, or a token alone."""
    letter = ROLE_LETTERS[words.role_of(respelled().get(char, char)[0], rules or 2)]
    return letter if rules else "g" if char.isspace() else "i" if letter in "ij" else "A"


@cache
def roles(rules: int | None) -> Runs:
    # A role can change only where the category does, or at a character that the rules name.
    edges = ["_\t\r\x1c\x85", words.UNSEEN, words.ZERO_WIDTH_JOINER, words.HAN_AND_KANA, *respelled()]
    edges += [ranges for _, ranges in words.SECOND_RULES]
    edges += [next(group) for _, group in groupby(map(chr, range(END)), category)]
    return runs("".join(edges), lambda char: role(char, rules))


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
