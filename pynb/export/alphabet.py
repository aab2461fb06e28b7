"""What a predictor must know of Unicode to find pynb's words, packed into a few kilobytes.

It must know two things of a character, and has a table for each. Both are worked out by asking
pynb's own tokenizer about every character, in the Python that exports.

Its plain form.      To *fold* text is to give it one spelling, so that "É" and "é" are alike.
                     Neighbours often fold in step, as Ａ to Ｚ become a to z, and then take one
                     `Fold`. A model gets only the folds that touch the letters of its words.
Its role in a word.  It may be a letter, a gap, a mark and so on. Neighbours mostly have one role,
                     so roles are written as runs: "48g10L7g" says that 48 characters have the role
                     g, the next 10 the role L, and the next 7 g again. A length of 1 is left out.
"""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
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


class Splitting(Enum):
    """The ways to split text. The numbers are those of `Tokenizer.rules`."""

    FIRST_RULES = 1
    SECOND_RULES = 2
    CHARACTERS = "char"
    PATTERN = "scikit-learn's default token_pattern"


class RoleLine(NamedTuple):
    start: int  # the first character
    runs: str


class Fold(NamedTuple):
    """A range of characters. The first becomes `to`, and the rest follow it in step."""

    first: int
    last: int
    to: int


class Alphabet:
    """The tables for one model.

    folds: in rising order. A character whose plain form has several characters is in several.
    roles: the runs, cut into lines.
    starts: the first character of each of those lines.
    ascii_roles: a letter for each character of ASCII.
    """

    def __init__(self, tokenizer: Tokenizer, tokens: Iterable[str]) -> None:
        splitting = splitting_of(tokenizer)
        self.folds = folds_for(tokens, splitting)
        self.roles = [line.runs for line in role_lines(splitting)]
        self.starts = [line.start for line in role_lines(splitting)]
        self.ascii_roles = "".join(role_letter(chr(code), splitting) for code in range(ASCII))


def splitting_of(tokenizer: Tokenizer) -> Splitting:
    if tokenizer.pattern:
        return Splitting.PATTERN
    return Splitting(tokenizer.rules) if tokenizer.analyzer == "word" else Splitting.CHARACTERS


# Plain forms


def folds_for(tokens: Iterable[str], splitting: Splitting) -> list[Fold]:
    """Only the folds that could make a known token, or spoil one."""
    letters = "".join(set("".join(tokens)))
    # Keys and İ are always kept, as folding them moves the end of a word.
    used = set(map(ord, letters + normalize("NFD", letters) + words.KEYS + "İ"))
    kept = []
    only_lowered = splitting is Splitting.PATTERN  # scikit-learn folds nothing but capitals.
    for folds in all_folds(only_lowered):
        if any(touches(fold, used) for fold in folds):
            kept += folds
    return kept


def touches(fold: Fold, used: set[int]) -> bool:
    """Whether it turns a character into one that is used, or one that is used into another."""
    steps = range(fold.last - fold.first + 1)
    return any(fold.first + step in used or fold.to + step in used for step in steps)


@cache
def all_folds(only_lowered: bool) -> list[list[Fold]]:
    """For each range of characters that fold in step, a fold for each character of their form."""
    ranges: list[list[Fold]] = []
    for char, form in plain_forms(only_lowered=only_lowered).items():
        code = ord(char)
        if ranges and continues(ranges[-1], code, form):
            ranges[-1] = [fold._replace(last=code) for fold in ranges[-1]]
        else:
            ranges.append([Fold(code, code, ord(letter)) for letter in form])
    return ranges


def continues(folds: list[Fold], code: int, form: str) -> bool:
    """Whether a character comes straight after a range, and folds in step with it."""
    in_step = [fold.to + code - fold.first for fold in folds]
    return code == folds[0].last + 1 and in_step == list(map(ord, form))


@cache
def plain_forms(*, only_lowered: bool) -> dict[str, str]:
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
    """All the characters that Unicode has given a meaning."""
    unused = (UNASSIGNED, PRIVATE_USE)
    return "".join(run for run in category_runs() if category(run[0]) not in unused)


# Roles


def role_letter(char: str, splitting: Splitting) -> str:
    """A character's role once it is folded."""
    if splitting is Splitting.PATTERN:
        is_in_word = char.isalnum() or char == "_"
        return ROLE_LETTERS[words.LETTER if is_in_word else words.GAP]
    folded = plain_forms(only_lowered=False).get(char, char)[0]
    if splitting is not Splitting.CHARACTERS:
        return ROLE_LETTERS[words.role_of(folded, splitting.value)]
    if char.isspace():
        return ROLE_LETTERS[words.GAP]
    role_in_words = words.role_of(folded, Splitting.SECOND_RULES.value)
    is_dropped = role_in_words in (words.INVISIBLE, words.JOINER)
    return ROLE_LETTERS[words.INVISIBLE if is_dropped else words.ALONE]


def possible_edges() -> list[int]:
    """Where a role can change: where the category does, or at a character that the rules name.

    There are some ten thousand such places, where Unicode has over a million characters.
    """
    named = ["_\t\r\x1c\x85", words.UNSEEN, words.ZERO_WIDTH_JOINER, words.HAN_AND_KANA]
    named += plain_forms(only_lowered=False)
    named += [ranges for _, ranges in words.SECOND_RULES]
    named += [run[0] for run in category_runs()]
    codes = set(map(ord, "".join(named)))
    return sorted(codes | {code + 1 for code in codes})


@cache
def role_lines(splitting: Splitting) -> list[RoleLine]:
    """The roles of all characters, as lines of runs."""
    firsts = []  # the first character of each run
    letters = []
    for letter, codes in groupby(possible_edges(), lambda code: role_letter(chr(code), splitting)):
        firsts.append(next(codes))
        letters.append(letter)
    runs = []
    for first, end, letter in zip(firsts, [*firsts[1:], CODE_POINTS], letters):
        runs.append(letter if end - first == 1 else f"{end - first}{letter}")
    lines = []
    runs_done = 0
    for line in in_lines(runs, LINE_OF_RUNS):
        lines.append(RoleLine(firsts[runs_done], "".join(line)))
        runs_done += len(line)
    return lines
