"""Which decimal mark each column of numbers has. 1.250 and 1,250 do not tell by themselves."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .amounts import holds_numbers
from .numbers import DOUBTFUL
from .survey import Profile, profile_of  # noqa: F401, for the examples

_POINT_AND_THREE_DIGITS = re.compile(r"\d\.\d{3}")
_HUNDREDS = re.compile(r"\D*[1-9]\d\d\D*")


def marks_shown(profiles: Iterable[Profile]) -> set[str]:
    """The marks that columns of numbers show beyond doubt, by a cell such as 2,5."""
    marks = set()
    for profile in profiles:
        if holds_numbers(profile):
            marks |= profile.survey.marks - {DOUBTFUL}
    return marks


def decimal_mark(profile: Profile, trained_mark: str, files_marks: set[str], delimiter: str) -> str:
    """A column's mark, or "" if the signs disagree. A cell that needs it is then refused.

    The column's own cells and its mark in training come first, and then the file's other numbers.

    >>> [decimal_mark(profile_of([cell]), "", set(), ",") for cell in ("2,5", "1.250", "1,250")]
    [',', '.', '']
    >>> [decimal_mark(profile_of(["1.250"]), "", others, ";") for others in (set(), {","})]
    ['', ',']
    """
    marks = marks_shown([profile]) | set(trained_mark)
    if not marks:
        marks = set(files_marks)
        if not _may_have_thousands(profile, delimiter):
            marks.add(".")
    return marks.pop() if len(marks) == 1 else ""


def _may_have_thousands(profile: Profile, delimiter: str) -> bool:
    """1,250 is doubtful anywhere. 1.250 is so between semicolons, and in a column with 950.

    >>> [_may_have_thousands(profile_of(["1.250", other]), ",") for other in ("3.125", "-950")]
    [False, True]
    """
    if delimiter == ";" or DOUBTFUL in profile.survey.marks:
        return True
    has_points = any(map(_POINT_AND_THREE_DIGITS.search, profile.counts))
    return has_points and any(map(_HUNDREDS.fullmatch, profile.counts))


def mark_still_holds(mark: str, trained_delimiter: str, delimiter: str) -> bool:
    """Semicolons go with decimal commas, so a change to or from them may have changed the mark.

    >>> mark_still_holds(".", ",", "\\t"), mark_still_holds(".", ",", ";")
    (True, False)
    """
    is_unusual_pair = (delimiter, mark) in [(";", "."), (",", ",")]
    return delimiter == trained_delimiter or not is_unusual_pair
