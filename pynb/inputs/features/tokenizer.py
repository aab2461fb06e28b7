"""From a message to its tokens: words or characters, alone or in runs (n-grams)."""

from __future__ import annotations

from ...errors import PynbError, bad_row, shown
from ...hints import Callable, Counts, Sequence, Weights
from ...learning.counting import tally_lists
from ..lists import sliced
from ..values import one_of, whole_number
from .words import EMOJI, NEWEST_RULES, ZERO_WIDTH_JOINER, folded, role_of, words_of

TEXTS_JOINED = 50  # into one, as a long text splits quicker than many short ones


class Tokenizer:
    """Splits messages.

    A `token_pattern` is matched to text that is only lower-cased, as in scikit-learn. Tokens that
    are given in a list are taken as they are.

    >>> Tokenizer(ngram_range=(1, 2)).tokens("You won!")
    ['you', 'won', 'you won']
    >>> Tokenizer(ngram_range=(2, 2), analyzer="char").tokens("Li  Na")
    ['li', 'i ', ' n', 'na']
    """

    def __init__(
        self, token_pattern: str | None = None, ngram_range: object = (1, 1), analyzer: str = "word"
    ) -> None:
        self.analyzer = one_of("analyzer", analyzer, ["word", "char"])
        if analyzer == "char" and token_pattern is not None:
            raise PynbError("analyzer='char' looks for no words, so token_pattern must be None")
        self.pattern = token_pattern
        self._find_all = None if token_pattern is None else compiled(token_pattern)
        self.shortest, self.longest = ngram_sizes(ngram_range)
        self.rules = NEWEST_RULES
        self._finds_plain_words = analyzer == "word" and token_pattern is None and self.longest == 1

    def follow(self, rules: int) -> None:
        """Split by the rules of an earlier release, as a saved model's words were."""
        self.rules = rules

    def tokens(self, message: str | Sequence[str]) -> list[str]:
        if self._finds_plain_words and isinstance(message, str):
            return words_of(message, self.rules)
        if self.analyzer == "char":
            return self._character_runs(message)
        words = self._words(message)
        if self.longest == 1:
            return words
        return [" ".join(words[run]) for run in self._runs(len(words))]

    def _words(self, message: str | Sequence[str]) -> list[str]:
        if not isinstance(message, str):
            return list(message)
        if self._find_all:
            return self._find_all(message.lower())
        return words_of(message, self.rules)

    def _character_runs(self, message: str | Sequence[str]) -> list[str]:
        if not isinstance(message, str):
            raise bad_row(message, "is not a message: analyzer='char' needs a string")
        text = single_spaced(folded(message.replace(ZERO_WIDTH_JOINER, "")))
        return [text[run] for run in self._runs(len(text))]

    def _runs(self, length: int) -> list[slice]:
        """Where each n-gram lies among so many words or characters."""
        runs: list[slice] = []
        for size in range(self.shortest, min(self.longest, length) + 1):
            runs += map(slice, range(length - size + 1), range(size, length + 1))
        return runs

    def count(self, messages: Sequence[str | Sequence[str]], weights: Weights) -> Counts:
        """The weight of each token in all the messages."""
        if self._finds_plain_words and not weights and len(messages) > TEXTS_JOINED:
            texts = [message for message in messages if type(message) is str]
            if len(texts) == len(messages):
                # ASCII texts are kept together, as one other character slows a whole join.
                texts.sort(key=str.isascii)
                messages = list(map(" ".join, sliced(texts, TEXTS_JOINED)))
        return tally_lists(list(map(self.tokens, messages)), weights)

    def refolded(self, token: str) -> str:
        """Today's spelling of a token that an earlier pynb found in a text. Several may become one.

        What would vanish stays as it is: no message has it now, but it is part of a class's total.
        """
        was_given = token != token.lower()  # Only a list of tokens can have given a capital.
        if self.pattern or was_given:
            return token
        words = token.split(" ")
        for index, word in enumerate(words):
            is_emoji = word and self.analyzer == "word" and role_of(word[0], NEWEST_RULES) == EMOJI
            if not is_emoji:
                words[index] = word.replace(ZERO_WIDTH_JOINER, "")
        return folded(" ".join(words)) or token

    def merge(self, other: Tokenizer, words: list[str]) -> None:
        """Take the older rules of two merged models, provided that no word changes by that."""
        if self.rules != other.rules:
            text = " ".join([word * 4 for word in words])  # long enough for Thai to be cut up
            if self.tokens(text) != other.tokens(text):
                raise PynbError(
                    "cannot merge: one model is from format 1, which splits emoji and Thai "
                    "otherwise; give it the other's rows with partial_fit, or fit it again"
                )
        self.follow(min(self.rules, other.rules))


def compiled(token_pattern: object) -> Callable[[str], list[str]]:
    """A function that finds all matches of the pattern."""
    import re  # Imported late, as it slows start-up.

    if not isinstance(token_pattern, str):
        raise PynbError(f"token_pattern must be a string, not {shown(token_pattern)}")
    name = f"token_pattern {shown(token_pattern)}"
    try:
        pattern = re.compile(token_pattern)
    except (re.error, ValueError, OverflowError, RecursionError) as error:
        raise PynbError(f"{name} is not a regular expression: {error}") from None
    if pattern.groups > 1:
        raise PynbError(f"{name} has several groups; write them as (?:...)")
    return pattern.findall


def ngram_sizes(ngram_range: object) -> tuple[int, int]:
    if isinstance(ngram_range, (list, tuple)) and len(ngram_range) == 2:
        shortest, longest = [whole_number("each of ngram_range", size) for size in ngram_range]
        if shortest <= longest:
            return shortest, longest
    raise PynbError(f"ngram_range must be (shortest, longest), not {shown(ngram_range)}")


def single_spaced(text: str) -> str:
    """Each run of white space as one space. The dots keep a run at either end."""
    return " ".join(f".{text}.".split())[1:-1]
