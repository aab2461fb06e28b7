"""From a message to its words, in any script."""

from __future__ import annotations

from unicodedata import category as unicode_category
from unicodedata import normalize as unicode_normalize

from ..cells import as_list, whole_number
from ..errors import PynbError, shown
from .frequencies import tally, tally_lists

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Callable, Counts, Sequence, Weights

# Han and kana are written without spaces, so each character is a word.
UNSPACED = (
    (0x3005, 0x30FF),
    (0x31F0, 0x31FF),
    (0x3400, 0x9FFF),
    (0xF900, 0xFAFF),
    (0xFF66, 0xFF9D),
    (0x1AFF0, 0x1B16F),
    (0x20000, 0x3FFFF),
)
JOINERS = "\u200c\u200d"  # They shape letters inside Persian and Indic words.
INVISIBLE = "\u00ad\u2060"  # A soft hyphen or word joiner changes no word.
# Blanks the ASCII that is in no word, and leaves the rest of UTF-8 alone.
ASCII_WORDS = bytes(
    [c if c > 127 or c == 95 or chr(c).isalpha() or chr(c).isdigit() else 32 for c in range(256)]
)


def unicode_words(text: str) -> list[str]:
    """Runs of letters, digits and underscores, with the marks that follow them."""
    pieces, state = [], "gap"
    for char in unicode_normalize("NFC", text):
        kind, code = unicode_category(char)[0], ord(char)
        if kind in "LN" or char == "_":
            alone = code >= 0x3005 and any(first <= code <= last for first, last in UNSPACED)
            pieces.append(char if state == "word" and not alone else " " + char)
            state = "alone" if alone else "word"
        elif state != "gap" and (kind == "M" or char in JOINERS):
            pieces.append(char)
        elif char not in INVISIBLE:
            state = "gap"
    return [word.rstrip(JOINERS) for word in "".join(pieces).split()]


def default_words(text: str) -> list[str]:
    """The same words of lower-case text, with C doing the ASCII parts.

    >>> default_words("café costs £3, 東京!")
    ['café', 'costs', '3', '東', '京']
    """
    if text.isascii():
        return text.encode().translate(ASCII_WORDS).decode().split()
    chunks = text.encode("utf-8", "replace").translate(ASCII_WORDS).decode().split()
    words = []
    for chunk in chunks:
        if chunk.isascii():
            words.append(chunk)
        else:
            words += unicode_words(chunk)
    return words


def pattern_words(token_pattern: Any) -> Callable[[str], list[str]]:
    import re  # Imported late, as it slows start-up.

    if not isinstance(token_pattern, str):
        raise PynbError(f"token_pattern must be a string, not {shown(token_pattern)}")
    try:
        pattern = re.compile(token_pattern)
    except Exception as error:  # re raises OverflowError and RecursionError besides its own.
        raise PynbError(
            f"token_pattern {shown(token_pattern)} is not a regular expression: {error}"
        ) from None
    if pattern.groups > 1:
        raise PynbError(f"token_pattern {shown(token_pattern)} has several groups; write them as (?:...)")
    return pattern.findall


class Tokenizer:
    def __init__(self, token_pattern: Any = None, ngram_range: Any = (1, 1)) -> None:
        self.split = default_words if token_pattern is None else pattern_words(token_pattern)
        is_pair = isinstance(ngram_range, (list, tuple)) and len(ngram_range) == 2
        sizes = [whole_number("each of ngram_range", size) for size in ngram_range] if is_pair else []
        if not sizes or sizes[0] > sizes[1]:
            raise PynbError(f"ngram_range must be (shortest, longest), not {shown(ngram_range)}")
        self.shortest, self.longest = sizes

    def tokens(self, message: Any) -> list[str]:
        if isinstance(message, str):
            words = self.split(message.lower())
        else:
            words = as_list(message)
            if not (isinstance(words, (list, tuple)) and all(isinstance(word, str) for word in words)):
                raise PynbError(f"{shown(message)}, is not a message: give a string, or a list of strings")
        if self.longest == 1:
            return words
        sizes = range(self.shortest, min(self.longest, len(words)) + 1)
        return [
            " ".join(words[start : start + size]) for size in sizes for start in range(len(words) - size + 1)
        ]

    def count(self, messages: Sequence[Any], weights: Weights) -> Counts:
        if (
            weights
            or self.split is not default_words
            or self.longest > 1
            or set(map(type, messages)) != {str}
        ):
            return tally_lists(list(map(self.tokens, messages)), weights)
        # One long text is quicker to split than many short ones. ASCII is quicker still, so goes apart.
        texts: tuple[list[str], list[str]] = [], []
        for message in messages:
            texts[len(message) == len(message.encode("utf-8", "replace"))].append(message)
        return tally(self.split(" ".join(texts[0]).lower()) + self.split(" ".join(texts[1]).lower()))
