"""The words of a text, in any script. `folded` and `joined_words` are the rule, and `words_of` is quick."""

from __future__ import annotations

from unicodedata import category as unicode_category
from unicodedata import decomposition as unicode_decomposition
from unicodedata import normalize as unicode_normalize

# The roles that a character can play. Only those from LETTER on start a word.
GAP = 0
INVISIBLE = 1  # is dropped when text is folded
KEYCAP = 2  # makes an emoji of the key before it
JOINER = 3  # joins two emoji, and is dropped elsewhere
MARK = 4  # belongs to the character before it, like an accent
LETTER = 5  # or a digit, or an underscore
ALONE = 6  # is a word by itself, as in Han and kana
UNSPACED = 7  # is of a script whose words cannot be told apart without a dictionary
EMOJI = 8
FLAG = 9  # is half of one
RUNNING = (LETTER, UNSPACED, FLAG)  # join their like
MARKED = (LETTER, ALONE, EMOJI)  # take marks

KEYS = "#*0123456789"
ZERO_WIDTH_JOINER = "\u200d"
# Each pair is the first and last of a range.
UNSEEN = " ".join(
    [
        # Unicode's default ignorable code points, but for the zero-width joiner:
        "\xad\xad \u034f\u034f \u200b\u200c \u2060\u206f \ufeff\ufeff",  # what has no width
        "\u061c\u061c \u200e\u200f \u202a\u202e",  # marks of direction
        "\u115f\u1160 \u3164\u3164 \uffa0\uffa0 \u17b4\u17b5",  # Korean and Khmer fillers
        "\u180b\u180f \ufe00\ufe0f \U000e0000\U000e0fff",  # variation selectors and tags
        "\ufff0\ufff8 \U0001bca0\U0001bca3 \U0001d173\U0001d17a",  # other controls of layout
        # These show, but make no other word:
        "\U0001f3fb\U0001f3ff",  # skin tones
        "\u0307\u0307",  # the dot that İ leaves in lower case
        "\u0640\u0640",  # the stroke that stretches Arabic
    ]
)
HAN_AND_KANA = (
    "\u3005\u30ff \u31f0\u31ff \u3400\u9fff \uf900\ufaff \uff66\uff9d \U0001aff0\U0001b16f"
)
HAN_AND_KANA += " \U00020000\U0003ffff"
# What models of format 1 lack. The earliest range wins. They cover code points that Unicode has
# set aside, so a new emoji is a word on an old Python too.
SECOND_RULES = (
    (KEYCAP, "\u20e3\u20e3"),
    (FLAG, "\U0001f1e6\U0001f1ff"),
    (EMOJI, "\u2600\u27bf \U0001f000\U0001faff \U0001fc00\U0001fffd"),
    (EMOJI, "\xa9\xa9 \xae\xae \u203c\u203c \u2049\u2049 \u2122\u2122 \u2139\u2139 \u2194\u2199"),
    (EMOJI, "\u21a9\u21aa \u231a\u231b \u2328\u2328 \u23cf\u23cf \u23e9\u23fa"),
    (
        EMOJI,
        "\u25aa\u25ab \u25b6\u25b6 \u25c0\u25c0 \u25fb\u25fe \u2934\u2935 \u2b05\u2b07 \u2b1b\u2b1c",
    ),
    (EMOJI, "\u2b50\u2b55 \u3030\u3030 \u303d\u303d \u3297\u3297 \u3299\u3299"),
    (UNSPACED, "\u0e01\u0e3a \u0e40\u0e4e \u0e81\u0ecf \u0edc\u0edf"),  # Thai and Lao
    (UNSPACED, "\u1780\u17d3 \u17d7\u17d7 \u17dc\u17dd"),  # Khmer
    (
        UNSPACED,
        "\u1000\u103f \u1050\u108f \u109a\u109d \ua9e0\ua9ef \ua9fa\ua9fe \uaa60\uaa7f",
    ),  # Burmese
    (ALONE, "\u3400\u4dbf \u4e00\u9fff \U00020000\U0003ffff"),
)
KNOWN_ROLES: dict[int, dict[str, int]] = {1: {}, 2: {}}
KNOWN_PLAIN: set[str] = set()  # characters that folding leaves alone
MOST_KNOWN = 20_000


def in_ranges(char: str, ranges: str) -> bool:
    return any(pair[0] <= char <= pair[1] for pair in ranges.split(" "))


def role_of(char: str, rules: int) -> int:
    if in_ranges(char, UNSEEN):
        return INVISIBLE
    for role, ranges in SECOND_RULES if rules == 2 and char > "\x7f" else ():
        if in_ranges(char, ranges):
            return role
    if char == ZERO_WIDTH_JOINER:
        return JOINER
    category = unicode_category(char)[0]
    if category in "LN" or char == "_":
        return ALONE if in_ranges(char, HAN_AND_KANA) else LETTER
    return MARK if category == "M" else GAP


def plain_form(char: str) -> str:
    """A letter without its width, font, ring or ligature, and in no case: close to Unicode's NFKC_Casefold.

    That would also join ™ to the word before it, make 10³ 103, and respell Thai and lone Korean letters.
    """
    form = unicode_normalize("NFKC", char)
    if (
        (len(form) > 1 and not (char + form).isalpha())
        or unicode_decomposition(char).startswith(("<super>", "<sub>"))
        or role_of(char, 2) in (EMOJI, UNSPACED)
        or in_ranges(form[0], "\u1100\u11ff")
    ):
        form = char
    return form.casefold().replace("ı", "i")  # A capital I may be either, as in Turkish.


def folded(text: str) -> str:
    """One spelling for all the ways to type a text. Each character folds alone, so a table can port this.

    >>> folded("İNDİRİM Ｆｒｅｅ 𝐜𝐚𝐬𝐡 of\u200bﬁce Straße")
    'indirim free cash office strasse'
    """
    text = unicode_normalize("NFC", text).lower()
    for char in set(text) - KNOWN_PLAIN:
        form = "" if in_ranges(char, UNSEEN) else plain_form(char)
        if form != char:
            text = text.replace(char, form)
        elif len(KNOWN_PLAIN) < MOST_KNOWN:
            KNOWN_PLAIN.add(char)
    return unicode_normalize("NFC", text)


def joined_words(text: str, rules: int) -> list[str]:
    """The words of folded text: each character joins the word so far, starts one, or ends one."""
    known = KNOWN_ROLES[rules]
    pieces: list[str] = []
    word, previous, joiner = GAP, " ", ""  # `word` is the role that started it.
    for char in text:
        role = known.get(char)
        if role is None:
            if len(known) > MOST_KNOWN:
                known.clear()
            role = known[char] = role_of(char, rules)
        if role == JOINER:
            joiner = char
            continue
        if role == KEYCAP and previous in KEYS:
            pieces[-1], word = " " + previous + char, GAP
        elif role == word == EMOJI and joiner:
            pieces.append(joiner + char)
        elif (role == word and role in RUNNING) or (role == MARK and word in MARKED):
            pieces.append(char)
            word = ALONE if role == FLAG else word
        else:
            pieces.append(" " + char if role >= LETTER else " ")
            word = role if role >= LETTER else GAP
        previous, joiner = char, ""
    words = []
    for whole in "".join(pieces).split():
        if len(whole) > 3 and (known.get(whole[0]) or role_of(whole[0], rules)) == UNSPACED:
            words += [whole[start : start + 3] for start in range(len(whole) - 2)]
        else:
            words.append(whole)
    return words


# Lower-cases ASCII and blanks what is in no word. It leaves the rest of UTF-8 alone.
ASCII_WORDS = bytes(
    [
        c + 32 if 65 <= c <= 90 else c if c == 95 or 48 <= c <= 57 or 97 <= c <= 122 else 32
        for c in range(128)
    ]
    + list(range(128, 256))
)
COMMON_GAPS = set(
    "\x91\x92\x93\x94\x96\xa0¡£¥§«°·»¿–—‘’“”„•…€"
)  # Without them, most English is ASCII.


def words_of(text: str, rules: int = 2) -> list[str]:
    """Runs of letters, digits and underscores, with the marks that follow them.

    >>> words_of("Café: £3 👍🏽 東京 อร่อย")
    ['café', '3', '👍', '東', '京', 'อร่', 'ร่อ', '่อย']
    """
    for gap in () if text.isascii() else COMMON_GAPS.intersection(text):
        text = text.replace(gap, " ")
    if text.isascii():
        return text.encode().translate(ASCII_WORDS).decode().split()
    text = folded(text)
    if "\u20e3" in text:  # A keycap needs the # before it.
        return joined_words(text, rules)
    words = []
    for chunk in text.encode("utf-8", "replace").translate(ASCII_WORDS).decode().split():
        # Thai is the first script with a rule of its own.
        is_word = chunk.isascii() or (chunk.isalnum() and max(chunk) < "\u0e00")
        words += [chunk] if is_word else joined_words(chunk, rules)
    return words
