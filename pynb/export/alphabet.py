"""What a predictor must know of Unicode to find pynb's words, packed into a few kilobytes.

Every character's role is written as runs: "48g10L7g" says that 48 characters have the role g, the next 10
the role L, and so on. A length of 1 is left out. The tables come from the Python that exports.
"""

from __future__ import annotations

from functools import cache
from itertools import accumulate, groupby
from unicodedata import category, normalize

from ..models import words
from .layout import in_lines
from .plan import Plan

LINE = 96  # A search goes straight to the right line of runs, and reads along it.
END = 0x110000
ROLE_LETTERS = "gikjmLAUEF"  # for the roles in words.py, in order. A capital can start a word.
CHARACTERS, PATTERN = (
    0,
    -1,
)  # Besides the rules for words, 1 and 2: analyzer="char", and scikit-learn's.


class Alphabet:
    """Each of `folds` is (first, last, to): the first character becomes `to`, and the rest follow in step.

    A character that folds to several is in several. Only those are kept that could make a known token.
    """

    def __init__(self, plan: Plan) -> None:
        tokenizer = plan.tokenizer
        rules = (
            PATTERN
            if tokenizer.pattern
            else tokenizer.rules
            if "words" in plan.rules
            else CHARACTERS
        )
        letters = "".join(
            {char for places in plan.texts.values() for token in places for char in token}
        )
        # Keys and İ are always kept, as folding them moves the end of a word.
        used = set(map(ord, letters + normalize("NFD", letters) + words.KEYS + "İ"))
        self.folds = [
            (first, last, to)
            for first, last, *form in folds(rules == PATTERN)
            if any(
                code + step in used for code in (first, *form) for step in range(last - first + 1)
            )
            for to in form
        ]
        self.starts, self.roles = roles(rules)


@cache
def categories() -> list[str]:
    """All the characters in order, in runs of one category."""
    return ["".join(run) for _, run in groupby(map(chr, range(END)), category)]


def assigned() -> str:
    return "".join([run for run in categories() if category(run[0]) not in ("Cn", "Co")])


@cache
def respelled(only_lowered: bool) -> dict[str, str]:
    """What folding makes of each character that it changes, but for ASCII and the invisible."""
    candidates = [
        c
        for c in assigned()[128:]
        if normalize("NFKC", c).casefold() != c or c.lower() != c.upper()
    ]
    forms = zip(candidates, map(str.lower if only_lowered else words.folded, candidates))
    return {char: form for char, form in forms if form not in (char, "")}


@cache
def folds(only_lowered: bool) -> list[list[int]]:
    """The same as rows of [first, last, *form]."""
    rows = [[0, 0, 0]]
    for char, form in respelled(only_lowered).items():
        first, last, *before = rows[-1]
        if ord(char) == last + 1 and list(map(ord, form)) == [
            code + ord(char) - first for code in before
        ]:
            rows[-1][1] += 1
        else:
            rows.append([ord(char), ord(char), *map(ord, form)])
    return rows[1:]


def role(char: str, rules: int) -> str:
    """A character's role once it is folded."""
    if rules == PATTERN:
        return "L" if char.isalnum() or char == "_" else "g"
    letter = ROLE_LETTERS[words.role_of(respelled(False).get(char, char)[0], rules or 2)]
    return (
        letter if rules != CHARACTERS else "g" if char.isspace() else "i" if letter in "ij" else "A"
    )


@cache
def roles(rules: int) -> tuple[list[int], list[str]]:
    """The first character of each line of runs, and the lines."""
    # A role can change only where the category does, or at or after a character that the rules name.
    edges = [
        "_\t\r\x1c\x85",
        words.UNSEEN,
        words.ZERO_WIDTH_JOINER,
        words.HAN_AND_KANA,
        *respelled(False),
    ]
    edges += [ranges for _, ranges in words.SECOND_RULES]
    edges += [run[0] for run in categories()]
    codes = sorted({ord(char) + step for char in "".join(edges) for step in (0, 1)})
    firsts = [next(group) for _, group in groupby(codes, lambda code: role(chr(code), rules))]
    runs = [
        f"{b - a if b - a > 1 else ''}{role(chr(a), rules)}"
        for a, b in zip(firsts, [*firsts[1:], END])
    ]
    lines = in_lines(runs, LINE)
    return [firsts[done] for done in accumulate(map(len, lines[:-1]), initial=0)], list(
        map("".join, lines)
    )
