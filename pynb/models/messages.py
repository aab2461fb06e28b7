"""Whether a column of strings holds messages, whose words matter, or the names of categories."""

from __future__ import annotations

from ..hints import Collection

# A word starts with two letters, so codes and numbers are none. In a script without spaces, such
# as Thai or Chinese, each character counts as one.
WORD = r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]|(?<!\S)\W?[^\W\d_]{2}"
SENTENCE_WORDS = 5  # Strings this long on average are messages, however often they repeat.
PHRASE_WORDS = 1.5  # Longer strings are messages too, if most cells differ.
FEWEST_PHRASES = 3  # One or two strings do not show that cells differ.
# These bound the work, and are plenty for an average.
STRINGS_READ = 200
CHARACTERS_READ = 200


def holds_messages(strings: Collection[str], distinct: float, cells: float) -> bool:
    """Whether a column should be read as text.

    strings: its different strings, in any order; or a fair sample of them.
    distinct: how many different strings it has.
    cells: how many of its cells are not missing.

    >>> phrases = ["win cash", "see you", "lunch at noon"]
    >>> holds_messages(phrases, distinct=3, cells=3), holds_messages(phrases, distinct=3, cells=90)
    (True, False)
    """
    # Only a space or another script can make a second word. This spares most tables the slow
    # import of `re`.
    if all(string.isascii() and len(string.split()) < 2 for string in strings):
        return False
    import re

    some = sorted(strings)[:: 1 + len(strings) // STRINGS_READ]
    words = sum([len(re.findall(WORD, string[:CHARACTERS_READ])) for string in some]) / len(some)
    if words >= SENTENCE_WORDS:
        return True
    return words > PHRASE_WORDS and distinct >= FEWEST_PHRASES and distinct > cells / 2
