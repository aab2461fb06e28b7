"""Files that are no table of text, known by how they begin, so that the error can name them."""

from __future__ import annotations

import re
from typing import NamedTuple


class Format(NamedTuple):
    name: str
    advice: str
    beginnings: list[str]  # Patterns, any of which shows the format.


_JSON_KEY = r"""["'][^"'\n]*["']\s*:"""
_ORANGE_TYPES = r"((c|d|s|continuous|discrete|string)\b\t?)+"
_ORANGE_ROLES = r"(class|meta|ignore|weight|[miw]\b|[\t ])+"
FORMATS = [
    Format(
        "a workbook",
        "save it as CSV",
        [r"(?s)PK\x03\x04.*(xl/|\[Content_Types\]|opendocument)", r"\xd0\xcf\x11\xe0"],
    ),
    Format(
        "an archive",
        "unpack it",
        [r"PK\x03\x04", r"BZh\d1AY", r"\xfd7zXZ", r"7z\xbc\xaf", r"Rar!\x1a", r"\x28\xb5\x2f\xfd"],
    ),
    Format("an archive inside an archive", "unpack it", [r"\x1f\x8b"]),
    Format("a tar archive", "unpack it", [r"(?s).{257}ustar[\0 ]"]),
    Format(
        "a Parquet, Arrow or SQLite file",
        "export its table as CSV",
        [r"PAR1\x15", r"ARROW1\0", r"SQLite format 3\0"],
    ),
    Format(
        "JSON",
        "convert it to CSV, a column for each key",
        [
            rf"\s*(\[\s*)?\{{\s*{_JSON_KEY}[^\t\n]*$",  # {"x": 1, ...
            r"\s*(\[\s*)?[{[]\r?$",  # A bracket on a line of its own.
            r"""\s*(\[\s*)?\[[-\d"[][^\t\n]*,[^\t\n]*\](,|, ?\[.*)? ?\r?$""",  # [1.5, "a"]
        ],
    ),
    Format(
        "ARFF",
        "keep the lines after @data, below a row of the columns' names",
        [r"(?i)(%.*\n|\s)*@relation\s"],
    ),
    Format(
        "in Orange's .tab format",
        "delete its lines 2 and 3",
        [
            rf".*\t.*\n{_ORANGE_TYPES}\r?\n(\t[cmiw]?)+\r?$",
            rf".*\t.*\n.*\n(?=.*\t)(?=.*(class|meta)){_ORANGE_ROLES}\r?$",
        ],
    ),
    Format("in LIBSVM's format", "convert it to CSV", [r"[-+]?\d+( \d+:[-+.\de]+){2,} *\r?$"]),
    Format("HTML or XML", "save its table as CSV", [r"(?i)\s*<(\?xml|!doctype|html|table)\b"]),
    Format(
        "a bank statement in OFX or QIF",
        "download it as CSV",
        [r"\s*(OFXHEADER:|<OFX>|!Type:|!Account\r?$)"],
    ),
    Format("a PDF document", "download its table as CSV", [r"%PDF-\d"]),
]


def other_format(start: bytes) -> Format | None:
    """The format of a file that begins with these bytes, or None if it may be a table of text.

    >>> other_format(b'{"x": 1.5, "y": "a"}').name, other_format(b"x,y")
    ('JSON', None)
    """
    text = start.decode("latin-1")  # A character for each byte.
    for candidate in FORMATS:
        if any(re.match(pattern, text, re.MULTILINE) for pattern in candidate.beginnings):
            return candidate
    return None
