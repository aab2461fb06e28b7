"""The words of a text, in any script.

A text is first *folded*, so that case, width and invisible characters make no difference. Each
character then plays a *role*, which decides whether it joins the word before it, starts one or ends
one. `folded` and `joined_words` are the rule, and `words_of` is the same with fast paths.
"""

from __future__ import annotations

from unicodedata import category as unicode_category
from unicodedata import decomposition as unicode_decomposition
from unicodedata import normalize as unicode_normalize

# The rules for words. Models of format 1 have the first, which know no emoji and do not split Thai.
RULES = (1, 2)
NEWEST_RULES = RULES[-1]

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
RUNNING = (LETTER, UNSPACED)  # join their like
MARKED = (LETTER, ALONE, EMOJI)  # take marks

KEYS = "#*0123456789"
ZERO_WIDTH_JOINER = "\u200d"
ENCLOSING_KEYCAP = "\u20e3"
KOREAN_JAMO = "\u1100\u11ff"
FIRST_THAI = "\u0e00"  # No earlier script has a rule of its own.
UNSPACED_RUN = 3  # characters, that stand in for a word where no spaces show the words

# In the following, each pair of characters is the first and the last of a range.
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
    "\u3005\u30ff \u31f0\u31ff \u3400\u9fff \uf900\ufaff \uff66\uff9d"
    " \U0001aff0\U0001b16f \U00020000\U0003ffff"
)
# What the first rules lack. The earliest range wins. They cover code points that Unicode has set
# aside, so that a new emoji is a word on an old Python too.
SECOND_RULES = (
    (KEYCAP, "\u20e3\u20e3"),
    (FLAG, "\U0001f1e6\U0001f1ff"),
    (EMOJI, "\u2600\u27bf \U0001f000\U0001faff \U0001fc00\U0001fffd"),
    (EMOJI, "\xa9\xa9 \xae\xae \u203c\u203c \u2049\u2049 \u2122\u2122 \u2139\u2139 \u2194\u2199"),
    (EMOJI, "\u21a9\u21aa \u231a\u231b \u2328\u2328 \u23cf\u23cf \u23e9\u23fa"),
    (EMOJI, "\u25aa\u25ab \u25b6\u25b6 \u25c0\u25c0 \u25fb\u25fe \u2934\u2935 \u2b05\u2b07"),
    (EMOJI, "\u2b1b\u2b1c \u2b50\u2b55 \u3030\u3030 \u303d\u303d \u3297\u3297 \u3299\u3299"),
    (UNSPACED, "\u0e01\u0e3a \u0e40\u0e4e \u0e81\u0ecf \u0edc\u0edf"),  # Thai and Lao
    (UNSPACED, "\u1780\u17d3 \u17d7\u17d7 \u17dc\u17dd"),  # Khmer
    (UNSPACED, "\u1000\u103f \u1050\u108f \u109a\u109d"),  # Burmese
    (UNSPACED, "\ua9e0\ua9ef \ua9fa\ua9fe \uaa60\uaa7f"),  # and its extensions
    (ALONE, "\u3400\u4dbf \u4e00\u9fff \U00020000\U0003ffff"),
)

# What has been worked out for the characters so far, up to a limit.
MOST_REMEMBERED = 20_000
KNOWN_PLAIN: set[str] = set()  # those that folding leaves alone


def in_ranges(char: str, ranges: str) -> bool:
    return any(pair[0] <= char <= pair[1] for pair in ranges.split(" "))


def role_of(char: str, rules: int) -> int:
    if in_ranges(char, UNSEEN):
        return INVISIBLE
    if rules == NEWEST_RULES and not char.isascii():
        for role, ranges in SECOND_RULES:
            if in_ranges(char, ranges):
                return role
    if char == ZERO_WIDTH_JOINER:
        return JOINER
    category = unicode_category(char)
    if category.startswith(("L", "N")) or char == "_":  # letters and numbers
        return ALONE if in_ranges(char, HAN_AND_KANA) else LETTER
    return MARK if category.startswith("M") else GAP


class Roles(dict[str, int]):
    """The role of each character under some rules, worked out on first use."""

    def __init__(self, rules: int) -> None:
        self.rules = rules

    def __missing__(self, char: str) -> int:
        if len(self) > MOST_REMEMBERED:
            self.clear()
        role = self[char] = role_of(char, self.rules)
        return role


ROLES = {rules: Roles(rules) for rules in RULES}


def plain_form(char: str) -> str:
    """A letter without its width, font, ring or ligature, and in no case.

    This is close to Unicode's NFKC_Casefold, but keeps what that would spoil.
    """
    form = unicode_normalize("NFKC", char)
    would_join_a_word = len(form) > 1 and not (char + form).isalpha()  # as ™ would
    is_raised = unicode_decomposition(char).startswith(("<super>", "<sub>"))  # 10³ is not 103.
    has_own_rule = role_of(char, NEWEST_RULES) in (EMOJI, UNSPACED)
    if would_join_a_word or is_raised or has_own_rule or in_ranges(form[0], KOREAN_JAMO):
        form = char
    return form.casefold().replace("ı", "i")  # A capital I may be either, as in Turkish.


def folded(text: str) -> str:
    """One spelling for all the ways to type a text. Each character folds alone, so ports can too.

    >>> folded("İNDİRİM Ｆｒｅｅ 𝐜𝐚𝐬𝐡 of\u200bﬁce Straße")
    'indirim free cash office strasse'
    """
    text = unicode_normalize("NFC", text).lower()
    for char in set(text) - KNOWN_PLAIN:
        form = "" if in_ranges(char, UNSEEN) else plain_form(char)
        if form != char:
            text = text.replace(char, form)
        elif len(KNOWN_PLAIN) < MOST_REMEMBERED:
            KNOWN_PLAIN.add(char)
    return unicode_normalize("NFC", text)


def joined_words(text: str, rules: int) -> list[str]:
    """The words of folded text."""
    roles = ROLES[rules]
    words = []
    for word in spaced_out(text, roles).split():
        if roles[word[0]] == UNSPACED and len(word) > UNSPACED_RUN:
            starts = range(len(word) - UNSPACED_RUN + 1)
            words += [word[start : start + UNSPACED_RUN] for start in starts]
        else:
            words.append(word)
    return words


def spaced_out(text: str, roles: Roles) -> str:
    """The text with a space before each word, and in place of whatever is in no word."""
    pieces: list[str] = []
    word_role = GAP  # that of the character that started the present word
    previous = " "
    is_after_joiner = False
    for char in text:
        role = roles[char]
        if role == JOINER:
            is_after_joiner = True
            continue
        if role == KEYCAP and previous in KEYS:
            pieces[-1] = " " + previous + char
            word_role = GAP
        elif role == word_role == EMOJI and is_after_joiner:
            pieces.append(ZERO_WIDTH_JOINER + char)
        elif role == word_role == FLAG:
            pieces.append(char)
            word_role = ALONE  # A flag is complete with its second half.
        elif (role == word_role and role in RUNNING) or (role == MARK and word_role in MARKED):
            pieces.append(char)
        elif role >= LETTER:
            pieces.append(" " + char)
            word_role = role
        else:
            pieces.append(" ")
            word_role = GAP
        previous = char
        is_after_joiner = False
    return "".join(pieces)


# The fast paths


def in_ascii_word(byte: int) -> int:
    """A byte of UTF-8 in lower case, or a space if it is ASCII and in no word."""
    char = chr(byte)
    if not char.isascii():
        return byte
    return ord(char.lower() if char.isalnum() or char == "_" else " ")


ASCII_WORDS = bytes(map(in_ascii_word, range(256)))
# Without this punctuation, most English text is ASCII.
COMMON_GAPS = set("\x91\x92\x93\x94\x96\xa0¡£¥§«°·»¿–—‘’“”„•…€")


def words_of(text: str, rules: int = NEWEST_RULES) -> list[str]:
    """Runs of letters, digits and underscores, with the marks that follow them.

    >>> words_of("Café: £3 👍🏽 東京 อร่อย")
    ['café', '3', '👍', '東', '京', 'อร่', 'ร่อ', '่อย']
    """
    if not text.isascii():
        for gap in COMMON_GAPS.intersection(text):
            text = text.replace(gap, " ")
    if text.isascii():
        return text.encode().translate(ASCII_WORDS).decode().split()
    text = folded(text)
    if ENCLOSING_KEYCAP in text:  # It needs the # before it, which would be blanked.
        return joined_words(text, rules)
    words = []
    for chunk in text.encode("utf-8", "replace").translate(ASCII_WORDS).decode().split():
        if chunk.isascii() or (chunk.isalnum() and max(chunk) < FIRST_THAI):
            words.append(chunk)
        else:
            words += joined_words(chunk, rules)
    return words
