"""What a predictor must know of Unicode to find pynb's words, packed into a few kilobytes.

It must know two things of a character: its plain form, and its role in a word. Roles are written
as runs: "48g10L7g" says that 48 characters have the role g, the next 10 the role L, and so on. A
length of 1 is left out. The tables come from the Python that exports.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from itertools import groupby
from typing import NamedTuple
from unicodedata import category, normalize

from ..inputs.features import words
from ..inputs.features.tokenizer import Tokenizer
from .layout import in_lines

LINE_OF_RUNS = 92  # characters; a search goes straight to the right line, and reads along it
CODE_POINTS = 0x110000
ASCII = 128
UNASSIGNED, PRIVATE_USE = "Cn", "Co"

# The ways to split text. The rules for words are 1 and 2, as in `Tokenizer.rules`.
LATEST_RULES = 2
CHARACTERS = 0  # analyzer="char"
PATTERN = -1  # scikit-learn's default token_pattern

ROLE_LETTERS = {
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


class Fold(NamedTuple):
    """A range of characters. The first becomes `to`, and the rest follow it in step."""

    first: int
    last: int
    to: int


class Alphabet:
    """The tables for one model.

    folds: in rising order. A character whose plain form has several characters is in several.
    roles: lines of runs.
    starts: the first character of each of those lines.
    ascii_roles: a letter for each character of ASCII.
    """

    def __init__(self, tokenizer: Tokenizer, tokens: Iterable[str]) -> None:
        rules = rules_of(tokenizer)
        self.folds = folds_for(tokens, rules)
        self.starts, self.roles = role_lines(rules)
        self.ascii_roles = "".join(role_letter(chr(code), rules) for code in range(ASCII))


def rules_of(tokenizer: Tokenizer) -> int:
    if tokenizer.pattern:
        return PATTERN
    return tokenizer.rules if tokenizer.analyzer == "word" else CHARACTERS


def folds_for(tokens: Iterable[str], rules: int) -> list[Fold]:
    """Only the folds that could make a known token, or spoil one."""
    letters = "".join(set("".join(tokens)))
    # Keys and İ are always kept, as folding them moves the end of a word.
    used = set(map(ord, letters + normalize("NFD", letters) + words.KEYS + "İ"))
    kept = []
    for folds in all_folds(only_lowered=rules == PATTERN):
        if any(touches(fold, used) for fold in folds):
            kept += folds
    return kept


def touches(fold: Fold, used: set[int]) -> bool:
    steps = range(fold.last - fold.first + 1)
    return any(fold.first + step in used or fold.to + step in used for step in steps)


@cache
def all_folds(only_lowered: bool) -> list[list[Fold]]:
    """For each range of characters that fold in step, a fold for each character of their form."""
    ranges: list[list[Fold]] = []
    for char, form in plain_forms(only_lowered).items():
        code = ord(char)
        if ranges and continues(ranges[-1], code, form):
            ranges[-1] = [fold._replace(last=code) for fold in ranges[-1]]
        else:
            ranges.append([Fold(code, code, ord(letter)) for letter in form])
    return ranges


def continues(folds: list[Fold], code: int, form: str) -> bool:
    in_step = [fold.to + code - fold.first for fold in folds]
    return code == folds[0].last + 1 and in_step == list(map(ord, form))


@cache
def plain_forms(only_lowered: bool) -> dict[str, str]:
    """What folding makes of each character that it changes, but for ASCII and the invisible."""
    forms = {}
    for char in assigned()[ASCII:]:
        may_change = normalize("NFKC", char).casefold() != char or char.lower() != char.upper()
        if may_change:
            form = char.lower() if only_lowered else words.folded(char)
            if form not in (char, ""):
                forms[char] = form
    return forms


@cache
def category_runs() -> list[str]:
    """All the characters in order, in runs of one Unicode category."""
    return ["".join(run) for _, run in groupby(map(chr, range(CODE_POINTS)), category)]


def assigned() -> str:
    unused = (UNASSIGNED, PRIVATE_USE)
    return "".join(run for run in category_runs() if category(run[0]) not in unused)


def role_letter(char: str, rules: int) -> str:
    """A character's role once it is folded."""
    if rules == PATTERN:
        is_in_word = char.isalnum() or char == "_"
        return ROLE_LETTERS[words.LETTER if is_in_word else words.GAP]
    folded = plain_forms(False).get(char, char)[0]
    if rules != CHARACTERS:
        return ROLE_LETTERS[words.role_of(folded, rules)]
    if char.isspace():
        return ROLE_LETTERS[words.GAP]
    is_dropped = words.role_of(folded, LATEST_RULES) in (words.INVISIBLE, words.JOINER)
    return ROLE_LETTERS[words.INVISIBLE if is_dropped else words.ALONE]


def possible_edges() -> list[int]:
    """Where a role can change: where the category does, or at a character that the rules name."""
    named = ["_\t\r\x1c\x85", words.UNSEEN, words.ZERO_WIDTH_JOINER, words.HAN_AND_KANA]
    named += plain_forms(False)
    named += [ranges for _, ranges in words.SECOND_RULES]
    named += [run[0] for run in category_runs()]
    codes = set(map(ord, "".join(named)))
    return sorted(codes | {code + 1 for code in codes})


@cache
def role_lines(rules: int) -> tuple[list[int], list[str]]:
    """The first character of each line of runs, and the lines."""
    firsts = []
    letters = []
    for letter, codes in groupby(possible_edges(), lambda code: role_letter(chr(code), rules)):
        firsts.append(next(codes))
        letters.append(letter)
    runs = []
    for first, end, letter in zip(firsts, [*firsts[1:], CODE_POINTS], letters):
        runs.append(letter if end - first == 1 else f"{end - first}{letter}")
    starts = []
    lines = []
    done = 0
    for line in in_lines(runs, LINE_OF_RUNS):
        starts.append(firsts[done])
        lines.append("".join(line))
        done += len(line)
    return starts, lines
