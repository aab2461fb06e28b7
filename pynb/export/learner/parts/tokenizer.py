"""From a message to its tokens. A character that these tables lack is refused, never guessed."""

from __future__ import annotations

from collections.abc import Sequence

from ....hints import Cell, Counts, Settings

# Ranges of Unicode: each is its first and last character.
LETTERS = (
    "09", "az", "__", "\xaa\xaa", "\xb2\xb3", "\xb9\xba", "\xbc\xbe", "\xe0\xf6", "\xf8\u0131",
    "\u0134\u0148", "\u014a\u017e", "\u01a1\u01a1", "\u01b0\u01b0", "\u0219\u021b",
    "\u1ea1\u1ef9",  # the last of Latin
    "\u03ac\u03af", "\u03b1\u03ce", "\u0430\u045f", "\u0491\u0491",  # Greek and Cyrillic
    "\u05d0\u05ea", "\u0621\u063f", "\u0641\u064a", "\u0660\u0669",  # Hebrew and Arabic
    "\uac00\ud7a3",  # Korean
)  # fmt: skip
ALONE = ("\u3041\u3096", "\u30a1\u30fa", "\u30fc\u30fc", "\u4e00\u9fef")  # kana and Han
EMOJI = ("\xa9\xa9", "\xae\xae", "\u2122\u2122", "\u2600\u27bf", "\U0001f300\U0001faff")
# Punctuation and signs of currency. Where the ranges above overlap these, those win.
GAPS = (
    "\x00\xff", "\u060c\u060c", "\u061f\u061f", "\u2010\u2010", "\u2012\u2023", "\u2026\u2027",
    "\u2030\u203b", "\u20a0\u20bf", "\u2116\u2116", "\u3001\u3002", "\u300c\u300f",
)  # fmt: skip
UNSEEN = (
    "\xad\xad", "\u200b\u200c", "\u200e\u200f", "\ufe0e\ufe0f", "\ufeff\ufeff",
    "\U0001f3fb\U0001f3ff",  # skin tones
)  # fmt: skip
SPACES = "\t\n\x0b\x0c\r\x1c\x1d\x1e\x1f\x85\xa0\u2009\u202f\u3000"

# Every so many characters of a range move by an offset, to lower case or to plain ASCII.
SHIFTS = (
    ("\uff01\uff5e", 1, -0xFEE0), ("AZ", 1, 32), ("\xc0\xd6", 1, 32), ("\xd8\xde", 1, 32),
    ("\u0100\u012e", 2, 1), ("\u0134\u0136", 2, 1), ("\u0139\u0147", 2, 1), ("\u014a\u0176", 2, 1),
    ("\u0179\u017d", 2, 1), ("\u01a0\u01af", 15, 1), ("\u0218\u021a", 2, 1), ("\u1ea0\u1ef8", 2, 1),
    ("\u0386\u0386", 1, 38), ("\u0388\u038a", 1, 37), ("\u038c\u038c", 1, 64),
    ("\u038e\u038f", 1, 63), ("\u0391\u03a1", 1, 32), ("\u03a3\u03ab", 1, 32),
    ("\u0400\u040f", 1, 80), ("\u0410\u042f", 1, 32), ("\u0490\u0490", 1, 1),
)  # fmt: skip
RESPELLED = {"\xb5": "\u03bc", "\xdf": "ss", "\u0130": "i", "\u0131": "i", "\u0178": "\xff"}
RESPELLED["\u03c2"] = "\u03c3"  # the sigma that ends a word


def is_in(char: str, ranges: Sequence[str]) -> bool:
    return any(ends[0] <= char <= ends[1] for ends in ranges)


def plain_form(char: str) -> str:
    """One spelling for all the ways to type a character."""
    if char in SPACES:
        return " "
    if char < "\x80":
        return char.lower()
    if is_in(char, UNSEEN):
        return ""
    for ends, step, offset in SHIFTS:
        if ends[0] <= char <= ends[1] and (ord(char) - ord(ends[0])) % step == 0:
            char = chr(ord(char) + offset)
    if char not in RESPELLED and not is_in(char, LETTERS + ALONE + EMOJI + GAPS):
        raise ValueError("this file cannot split text with %r; give a list of tokens" % char)
    return RESPELLED.get(char, char)


class Tokenizer:
    rules = 2  # Models of format 1 have rules of 1, by which an emoji is no word.

    def __init__(self, params: Settings) -> None:
        self.pattern: str | None = params.get("token_pattern")
        self.shortest, self.longest = params.get("ngram_range", (1, 1))
        analyzer = params.get("analyzer", "word")
        if analyzer not in ("word", "char") or not 1 <= self.shortest <= self.longest:
            raise ValueError("analyzer must be 'word' or 'char', and ngram_range a rising pair")
        self.by_character = analyzer == "char"

    def spaced(self, char: str) -> str:
        """What stands for a character, so that the text splits into words at spaces."""
        if "a" <= char <= "z" or char == " ":
            return char
        if char < "\x80":
            return char if char.isdigit() or char == "_" else " "
        if is_in(char, ALONE):
            return " " + char + " "
        if is_in(char, EMOJI):
            if self.rules == 1:
                raise ValueError("this file cannot split emoji for a model of format 1")
            return " " + char + " "
        return char if is_in(char, LETTERS) else " "

    def words(self, text: str) -> list[str]:
        words = []
        for piece in text.split(" "):
            if piece.isalpha() and max(piece) < "\x80":  # Most pieces are one word of ASCII.
                words.append(piece.lower())
            else:
                plain = "".join([plain_form(char) for char in piece])
                words += "".join([self.spaced(char) for char in plain]).split()
        return words

    def units(self, text: str) -> Sequence[str]:
        """The words or the characters of a text."""
        if self.pattern is not None:
            import re

            if not hasattr(re, "findall"):
                raise ValueError("MicroPython cannot run a token_pattern; give a list of tokens")
            return re.findall(self.pattern, text.lower())
        if not self.by_character:
            return self.words(text)
        text = "".join([plain_form(char) for char in text])
        while "  " in text:
            text = text.replace("  ", " ")
        return list(text)

    def count(self, message: Cell) -> Counts:
        """How often each token occurs in a text, or in a list of words."""
        is_words = isinstance(message, (list, tuple)) and not self.by_character
        if isinstance(message, str):
            units = self.units(message)
        elif is_words and all(isinstance(word, str) for word in message):
            units = message
        else:
            raise ValueError("%r is not text" % (message,))
        glue = "" if self.by_character else " "
        counts: Counts = {}
        for size in range(self.shortest, min(self.longest, len(units)) + 1):
            for start in range(len(units) - size + 1):
                token = glue.join(units[start : start + size])
                counts[token] = counts.get(token, 0) + 1
        return counts
