"""Whether a column of strings is taken for messages, or for the names of categories."""

import pytest

from pynb.models.messages import holds_messages

PHRASES = ["win cash", "see you", "lunch today"]


@pytest.mark.parametrize(
    "strings, cells, expected",
    [
        (PHRASES, 5, True),
        (PHRASES, 6, False),  # Only half of the cells differ.
        (PHRASES[:2], 2, False),  # too few to tell
        (["north", "south", "east west"], 3, False),
        (["A1 20", "B2 30", "C3 40"], 3, False),  # codes
        (["we will see you soon"], 900, True),
        (["we will see you"], 900, False),
        (["今天一起吃饭"], 900, True),
    ],
)
def test_sentences_are_messages_and_so_are_phrases_that_mostly_differ(strings, cells, expected):
    assert holds_messages(strings, len(strings), cells) == expected
