"""The words of a text, in any script. `joined_words` is the rule; what follows it is the same, tuned."""

from __future__ import annotations

from unicodedata import category as unicode_category
from unicodedata import normalize as unicode_normalize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Counts, Sequence

# The roles that a character can play. Only those from LETTER on start a word.
GAP = 0
INVISIBLE = 1  # is dropped, like a soft hyphen or a skin tone
KEYCAP = 2  # makes an emoji of the key before it
JOINER = 3  # shapes letters inside Persian and Indic words, and joins emoji
MARK = 4  # belongs to the character before it, like an accent
LETTER = 5  # or a digit, or an underscore
ALONE = 6  # is a word by itself, as in Han and kana
UNSPACED = 7  # is of a script whose words cannot be told apart without a dictionary
EMOJI = 8
FLAG = 9  # is half of one

KEYS = "#*0123456789"
UNSEEN = "\xad\u2060"  # a soft hyphen and a word joiner
JOINERS = "\u200c\u200d"
HAN_AND_KANA = "\u3005\u30ff \u31f0\u31ff \u3400\u9fff \uf900\ufaff \uff66\uff9d \U0001aff0\U0001b16f"
HAN_AND_KANA += " \U00020000\U0003ffff"
# Each pair is the first and last of a range, and the earliest range wins. They cover code points
# that Unicode has set aside, so a new emoji is a word on an old Python too.
SECOND_RULES = (
    (INVISIBLE, "\ufe00\ufe0f \U0001f3fb\U0001f3ff"),  # variation selectors; skin tones
    (KEYCAP, "\u20e3\u20e3"),
    (MARK, "\U000e0020\U000e007f"),  # the tags that spell the flag of Wales
    (FLAG, "\U0001f1e6\U0001f1ff"),
    (EMOJI, "\u2600\u27bf \U0001f000\U0001faff \U0001fc00\U0001fffd"),
    (EMOJI, "\xa9\xa9 \xae\xae \u203c\u203c \u2049\u2049 \u2122\u2122 \u2139\u2139 \u2194\u2199"),
    (EMOJI, "\u21a9\u21aa \u231a\u231b \u2328\u2328 \u23cf\u23cf \u23e9\u23fa \u24c2\u24c2 \u24dc\u24dc"),
    (EMOJI, "\u25aa\u25ab \u25b6\u25b6 \u25c0\u25c0 \u25fb\u25fe \u2934\u2935 \u2b05\u2b07 \u2b1b\u2b1c"),
    (EMOJI, "\u2b50\u2b55 \u3030\u3030 \u303d\u303d \u3297\u3297 \u3299\u3299"),
    (UNSPACED, "\u0e01\u0e3a \u0e40\u0e4e \u0e81\u0ecf \u0edc\u0edf"),  # Thai and Lao
    (UNSPACED, "\u1780\u17d3 \u17d7\u17d7 \u17dc\u17dd"),  # Khmer
    (UNSPACED, "\u1000\u103f \u1050\u108f \u109a\u109d \ua9e0\ua9ef \ua9fa\ua9fe \uaa60\uaa7f"),  # Burmese
    (ALONE, "\u3400\u4dbf \u4e00\u9fff \U00020000\U0003ffff"),
)
KNOWN_ROLES: dict[int, dict[str, int]] = {1: {}, 2: {}}


def in_ranges(char: str, ranges: str) -> bool:
    return any(pair[0] <= char <= pair[1] for pair in ranges.split(" "))


def role_of(char: str, rules: int) -> int:
    for role, ranges in SECOND_RULES if rules == 2 and char > "\x7f" else ():
        if in_ranges(char, ranges):
            return role
    if char in UNSEEN:
        return INVISIBLE
    if char in JOINERS:
        return JOINER
    category = unicode_category(char)[0]
    if category in "LN" or char == "_":
        return ALONE if in_ranges(char, HAN_AND_KANA) else LETTER
    return MARK if category == "M" else GAP


def folded(text: str, rules: int = 2) -> str:
    """Composed and in lower case. Composing first spares a port that is given composed text the step."""
    return unicode_normalize("NFC", text).lower() if rules == 2 else unicode_normalize("NFC", text.lower())


def joined_words(text: str, rules: int) -> list[str]:
    """The words of folded text: each character joins the word so far, starts one, or ends one."""
    known = KNOWN_ROLES[rules]
    pieces: list[str] = []
    word, previous = GAP, " "  # `word` is the role that started it.
    for char in text:
        role = known.get(char)
        if role is None:
            if len(known) > 20_000:
                known.clear()
            role = known[char] = role_of(char, rules)
        if role == INVISIBLE:
            continue
        if role == KEYCAP and previous in KEYS:
            pieces[-1], word = " " + previous + char, GAP
        elif role == word and (role in (LETTER, UNSPACED, FLAG) or role == EMOJI and previous == "\u200d"):
            pieces.append(char)
            word = ALONE if role == FLAG else role
        elif role in (MARK, JOINER) and word in (LETTER, ALONE, EMOJI):
            pieces.append(char)
        else:
            pieces.append(" " + char if role >= LETTER else " ")
            word = role if role >= LETTER else GAP
        previous = char
    words = []
    for whole in "".join(pieces).split():
        if len(whole) > 3 and (known.get(whole[0]) or role_of(whole[0], rules)) == UNSPACED:
            words += [whole[start : start + 3] for start in range(len(whole) - 2)]
        else:
            end = len(whole)
            while whole[end - 1] in JOINERS:  # MicroPython's `rstrip` knows only bytes.
                end -= 1
            words.append(whole[:end])
    return words


# Lower-cases ASCII and blanks what is in no word. It leaves the rest of UTF-8 alone.
ASCII_WORDS = bytes(
    [c + 32 if 65 <= c <= 90 else c if c == 95 or 48 <= c <= 57 or 97 <= c <= 122 else 32 for c in range(128)]
    + list(range(128, 256))
)
ASCII = bytes(range(128))
TEXTS_AT_ONCE = 50
COMMON_GAPS = "\x91\x92\x93\x94\x96\xa0¡£¥§«°·»¿–—‘’“”„•…€"


def words_of(text: str, rules: int = 2) -> list[str]:
    """Runs of letters, digits and underscores, with the marks that follow them.

    >>> words_of("Café: £3 👍🏽 東京 อร่อย")
    ['café', '3', '👍', '東', '京', 'อร่', 'ร่อ', '่อย']
    """
    if text.isascii():
        return text.encode().translate(ASCII_WORDS).decode().split()
    text = folded(text, rules)
    if "\u20e3" in text:  # A keycap needs the # before it.
        return joined_words(text, rules)
    data, plain = text.encode("utf-8", "replace").translate(ASCII_WORDS), True
    for char in set(data.translate(None, ASCII).decode()):
        if char in COMMON_GAPS:
            data = data.replace(char.encode(), b" ")
        elif not (char.isalnum() and char < "\u0e00"):  # Thai is the first script with a rule of its own.
            plain = False
    chunks = data.decode().split()
    if plain:
        return chunks
    words = []
    for chunk in chunks:
        words += [chunk] if chunk.isascii() else joined_words(chunk, rules)
    return words


def words_of_each(texts: Sequence[str], rules: int) -> list[list[str]]:
    return [
        text.encode().translate(ASCII_WORDS).decode().split() if text.isascii() else words_of(text, rules)
        for text in texts
    ]


def count_in_blocks(texts: Sequence[str], rules: int) -> Counts | None:
    """Texts split quicker when joined, above all if ASCII. A few at a time stay in the processor's cache."""
    from collections import Counter  # Imported late, as it slows start-up.

    texts = sorted(texts, key=str.isascii)
    counts: Counter[str] = Counter()
    for start in range(0, len(texts), TEXTS_AT_ONCE):
        counts.update(words_of(" ".join(texts[start : start + TEXTS_AT_ONCE]), rules))
    return dict(counts)
