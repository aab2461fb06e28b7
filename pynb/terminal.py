"""Users' text in a terminal: with no code that it would obey, and measured as it will be shown."""

from __future__ import annotations

from unicodedata import category, east_asian_width

# The first and last of each range.
CONTROLS = (
    (0x00, 0x1F),  # control codes
    (0x7F, 0x9F),
    (0x2028, 0x202E),  # line breaks, and overrides of the writing direction
    (0x2066, 0x2069),
    (0xD800, 0xDFFF),  # halves of characters
)


def printable(value: object) -> str:
    """The value as text, with control codes spelled out so that a terminal cannot obey them."""
    text = str(value)
    if text.isprintable():
        return text
    return "".join([repr(char)[1:-1] if is_control(char) else char for char in text])


def is_control(char: str) -> bool:
    return any(first <= ord(char) <= last for first, last in CONTROLS)


def text_width(text: str) -> int:
    """The cells that text takes: two for a CJK character or an emoji, and none for a mark."""
    spacing = [char for char in text if category(char) not in ("Mn", "Me", "Cf")]
    return sum([2 if east_asian_width(char) in ("W", "F") else 1 for char in spacing])


def shortened(text: str, width: int) -> str:
    """The text cut in the middle, since names often differ only at one end.

    >>> shortened("Expenses:Household:Repairs", 16)
    'Expense..Repairs'
    """
    short = text
    kept = min(len(text), width)
    while text_width(short) > width:
        kept -= 1
        head = kept // 2
        tail = kept - head
        short = text[:head] + ".." + text[len(text) - tail :]
    return short


def aligned(table: list[list[str]]) -> list[str]:
    """The lines of a table. Its first and last columns stand to the left, the rest to the right."""
    widths = [max(map(text_width, column)) for column in zip(*table)]
    lines = []
    for row in table:
        gaps = [" " * (width - text_width(cell)) for cell, width in zip(row, widths)]
        middle = [gap + cell for gap, cell in zip(gaps[1:-1], row[1:-1])]
        lines.append("  ".join([row[0] + gaps[0], *middle, row[-1]]).rstrip())
    return lines
