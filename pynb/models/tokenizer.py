"""From a message to its tokens: words or characters, alone or in runs."""

from __future__ import annotations

from ..cells import one_of, sliced, tally_lists, whole_number
from ..errors import PynbError, shown
from ..hints import Any, Callable, Counts, Iterable, Sequence, Weights
from .words import EMOJI, ZERO_WIDTH_JOINER, folded, role_of, words_of


def pattern_words(token_pattern: object) -> Callable[[str], list[str]]:
    import re  # Imported late, as it slows start-up.

    if not isinstance(token_pattern, str):
        raise PynbError(f"token_pattern must be a string, not {shown(token_pattern)}")
    try:
        pattern = re.compile(token_pattern)
    except Exception as error:  # re raises OverflowError and RecursionError besides its own.
        problem = f"token_pattern {shown(token_pattern)} is not a regular expression"
        raise PynbError(f"{problem}: {error}") from None
    if pattern.groups > 1:
        raise PynbError(
            f"token_pattern {shown(token_pattern)} has several groups; write them as (?:...)"
        )
    return pattern.findall


def single_spaced(text: str) -> str:
    """Each run of white space as one space. The dots keep a run at either end."""
    return " ".join(("." + text + ".").split())[1:-1]


class Tokenizer:
    """With `rules` set to 1, it finds words as models of format 1 do, with no rule for emoji or Thai.

    A `token_pattern` is matched to text that is only lower-cased, as in scikit-learn. Tokens that are
    given in a list are taken as they are.

    >>> Tokenizer(ngram_range=(1, 2)).tokens("You won!")
    ['you', 'won', 'you won']
    >>> Tokenizer(ngram_range=(2, 2), analyzer="char").tokens("Li  Na")
    ['li', 'i ', ' n', 'na']
    """

    rules = 2

    def __init__(
        self, token_pattern: str | None = None, ngram_range: Any = (1, 1), analyzer: str = "word"
    ):
        self.analyzer: str = one_of("analyzer", analyzer, ["word", "char"])
        if analyzer == "char" and token_pattern is not None:
            raise PynbError("analyzer='char' looks for no words, so token_pattern must be None")
        self.pattern = token_pattern
        self.findall = None if token_pattern is None else pattern_words(token_pattern)
        is_pair = isinstance(ngram_range, (list, tuple)) and len(ngram_range) == 2
        sizes = (
            [whole_number("each of ngram_range", size) for size in ngram_range] if is_pair else []
        )
        if not sizes or sizes[0] > sizes[1]:
            raise PynbError(f"ngram_range must be (shortest, longest), not {shown(ngram_range)}")
        self.shortest, self.longest = sizes
        self.usual = analyzer == "word" and token_pattern is None and self.longest == 1

    def tokens(self, message: Iterable[str]) -> list[str]:
        if self.analyzer == "char":
            if not isinstance(message, str):
                raise PynbError(
                    f"{shown(message)}, is not a message: analyzer='char' needs a string"
                )
            return self.runs(single_spaced(folded(message.replace(ZERO_WIDTH_JOINER, ""))))
        if isinstance(message, str):
            message = (
                self.findall(message.lower()) if self.findall else words_of(message, self.rules)
            )
        return (
            list(message)
            if self.longest == 1
            else [" ".join(run) for run in self.runs(list(message))]
        )

    def runs(self, units: Sequence[str]) -> list[Any]:
        sizes = range(self.shortest, min(self.longest, len(units)) + 1)
        return [
            units[start : start + size] for size in sizes for start in range(len(units) - size + 1)
        ]

    def count(self, messages: Sequence[Any], weights: Weights) -> Counts:
        """The weight of each token in all the messages. Texts split quicker when joined, like with like."""
        if self.usual and not weights and len(messages) > 50 and set(map(type, messages)) == {str}:
            messages = list(
                map(" ".join, sliced(sorted(messages, key=getattr(str, "isascii", len)), 50))
            )
        return tally_lists(list(map(self.tokens, messages)), weights)

    def refolded(self, token: str) -> str:
        """Today's spelling of a token that pynb 0.2.0 or earlier found in a text. Several may become one.

        What would vanish stays as it is: no message has it now, but its count is part of a class's total.
        """
        if (
            self.findall or token != token.lower()
        ):  # Only a list of tokens can have given a capital.
            return token
        words = token.split(" ")
        for index, word in enumerate(words):
            if word and not (self.analyzer == "word" and role_of(word[0], 2) == EMOJI):
                words[index] = word.replace(ZERO_WIDTH_JOINER, "")
        return folded(" ".join(words)) or token

    def adopt(self, other: Tokenizer, words: list[str]) -> None:
        """Take the rules for two merged models. They may differ only where that changes none of the words."""
        text = " ".join([word * 4 for word in words]) if self.rules != other.rules else ""
        if text and self.tokens(text) != other.tokens(text):
            cause = (
                "cannot merge: one model is from format 1, which splits emoji and Thai otherwise"
            )
            raise PynbError(f"{cause}; give it the other's rows with partial_fit, or fit it again")
        self.rules = min(self.rules, other.rules)
