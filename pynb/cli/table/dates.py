"""How people spell dates, and whether a column of them shows that the rows are in time order."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from operator import gt, lt
from typing import NamedTuple

from .cells import tidy

# How each month's name begins in English, and then in other languages of Europe.
MONTHS = (
    "jan jän ene gen sty янв",
    "feb fév fev lut фев",
    "mar mär mrz mrt maa мар",
    "apr avr abr kwi апр",
    "may mai mag mei maj мая май",
    "jun juin giu cze июн",
    "jul juil lug lip июл",
    "aug aoû aou ago sie авг",
    "sep set wrz сен",
    "oct okt ott out paź окт",
    "nov lis ноя",
    "dec dez déc dic des gru дек",
)
FIRST_SHORT_YEAR = 69  # As in POSIX, 69 is 1969 and 68 is 2068.
SHORTEST_DATE = 6  # characters, as in 1/2/24
LONGEST_DATE = 80  # characters, with its weekday, time and time zone
# Late entries and joined files put some rows out of place. In no order, half of the steps go back.
MOST_STEPS_BACK = 0.1
LONG_STEP = 0.1  # as a share of the rows

_YEAR = r"(?P<year> (?:1[6-9]|2\d) \d\d )"
_ANY_YEAR = r"(?P<year> (?:1[6-9]|2\d)? \d\d )"
_MONTH = r"(?P<month> \d\d? )"
_DAY = r"(?P<day> \d\d? )"
_WEEKDAY = r"(?: [^\W\d]+ \.?,\s | (?:mon|tue|wed|thu|fri|sat|sun) [a-z]* \s )?"
_MONTH_NAME = r"(?P<month> [^\W\d_]{3,12} ) \.?"
_ORDINAL = r"(?: st|nd|rd|th|er|\. )?"
_BETWEEN = r"(?: \sde\s | ,\s | [-/.\s] )?"
_SPELLINGS = {
    "2024-01-31": rf"{_YEAR} [-/.年년]\s? {_MONTH} [-/.月월]\s? {_DAY} [.日일]?",
    "20240131": r"(?P<year> (?:19|20)\d\d ) (?P<month> \d\d ) (?P<day> \d\d ) (?: t?\d{6}z? )?",
    "31/1/24": rf"{_DAY} [-/] {_MONTH} [-/'] {_ANY_YEAR}",
    "31.1.2024": rf"{_DAY} \.\s? {_MONTH} \.\s? {_YEAR} \.?",
    # Without its leading zeros, this would be a version, such as 3.1.24.
    "31.01.24": r"(?P<day> \d\d ) \. (?P<month> \d\d ) \. (?P<year> \d\d )",
    "31 Jan 2024": rf"{_WEEKDAY} {_DAY} {_ORDINAL} {_BETWEEN} {_MONTH_NAME} {_BETWEEN} {_ANY_YEAR}",
    "Jan 31, 2024": rf"{_WEEKDAY} {_MONTH_NAME} [-/\s] {_DAY} {_ORDINAL} ,?[-/\s]+ {_ANY_YEAR}",
    "2024-Jan-31": rf"{_YEAR} [-/\s] {_MONTH_NAME} [-/\s] {_DAY}",
}
_DAY_PATTERNS = [re.compile(spelling, re.VERBOSE) for spelling in _SPELLINGS.values()]
_CLOCK = re.compile(
    r"""
    (?: ^ | t | (?<= \d{4} ) : | ,?\s (?: at\s | -\s )? )   # between the day and the time
    (?P<hour> \d\d? ) [:h] (?P<minute> \d\d )
    (?: : (?P<second> \d\d ) (?: [.,]\d+ )? )?
    (?: \s? (?P<half> [ap] ) \.?\s?m\.? )?
    (?: \s? [a-z]+ / [a-z_]+ | \s? [a-z]{1,4}\b )?          # Europe/Paris, or UTC
    (?: \s? [-+]\d\d? :? (?:\d\d)? )?                       # +01:00
    (?: \s \( [a-z\s/_]+ \) )?                              # (CET)
    """,
    re.VERBOSE,
)
# Rarer ways to write a time, each with how it is put into the form that _CLOCK reads.
_OTHER_CLOCKS = [
    (re.compile(r"(?<=\d{4}) (\d\d?)\.(\d\d)(?:\.\d\d)?$"), r" \1:\2"),  # 31.1.2024 15.04
    (re.compile(r"(?:上午|오전) ?([\d:]+)$"), r"\1 am"),
    (re.compile(r"(?:下午|오후) ?([\d:]+)$"), r"\1 pm"),
    (re.compile(r"(?<=:\d\d \d{4}) [-+]\d{4}$"), ""),  # Git puts the time zone after the year.
]
_ISO_TIME = re.compile(r"(?P<local>20\d\d-\d\d-\d\d[T ]\d\d:\d\d:\d\d)(\.\d+)?(Z|[-+][\d:]{2,5})?")
_ENGLISH_MONTH = "|".join(beginnings[:3] for beginnings in MONTHS)
_DAY_OF_A_MONTH = re.compile(
    rf"\d\d?[- ]({_ENGLISH_MONTH})|({_ENGLISH_MONTH})[- ]\d\d?|[0-3]\d\.[01]\d\."
)
_DIGITS_OF_A_DATE = re.compile(r"(\d{6}|\d{8})$|\d+[-/ ]\D*\d|\d+\.\d+\.")
# Programs count the seconds or milliseconds from one day, and spreadsheets the days from another.
_UNIX_TIME = re.compile(r"(?P<seconds> 1\d{9} ) (?: \d{3} | [.,]\d+ )?", re.VERBOSE)
_UNIX_EPOCH = datetime(1970, 1, 1)
_SPREADSHEET_DAY = re.compile(r"[34]\d{4}(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


class TimeOrder(NamedTuple):
    """The column by which the rows are in order, rising or falling, and each row's time."""

    column: str
    times: list[datetime]


def is_date(cell: str) -> bool:
    """Whether a cell is a day of the calendar, with or without a time.

    >>> [is_date(cell) for cell in ("1/31/24", "31. März 2024", "3.1.24", "2024-02-30", "May 2024")]
    [True, True, False, False, False]
    """
    return bool(moment(cell, day_first=True) or moment(cell, day_first=False))


def may_be_date(cell: str) -> bool:
    """Whether a cell is a date in some spelling that only its column's name can confirm.

    >>> [may_be_date(cell) for cell in ("45322", "240131", "31 01 2024", "2024-01", "14", "2.5")]
    [True, True, True, True, False, False]
    """
    return counted_moment(cell) is not None or _DIGITS_OF_A_DATE.match(cell) is not None


def is_day_without_year(cell: str) -> bool:
    """Whether a cell is a day and its month, and cannot be a number.

    >>> [is_day_without_year(cell) for cell in ("5 Jan", "Jan-05", "05.01.", "05.01", "5 sets")]
    [True, True, True, False, False]
    """
    return _DAY_OF_A_MONTH.fullmatch(cell.lower()) is not None


def is_time_of_day(cell: str) -> bool:
    """Whether a cell is a time on the clock, without its day.

    >>> [is_time_of_day(cell) for cell in ("14:05:59", "2:05 PM", "2:1")]
    [True, True, False]
    """
    return _CLOCK.fullmatch(cell.lower()) is not None


def counted_moment(cell: str) -> datetime | None:
    """The time that a number would stand for: a Unix time, or a spreadsheet's count of days.

    It knows only recent times, from about 2001 (or 1982) to 2033.

    >>> print(counted_moment("1706659200"), counted_moment("45322"), counted_moment("250"))
    2024-01-31 00:00:00 2024-01-31 00:00:00 None
    """
    if unix_time := _UNIX_TIME.fullmatch(cell):
        return _UNIX_EPOCH + timedelta(seconds=int(unix_time["seconds"]))
    if _SPREADSHEET_DAY.fullmatch(cell):
        return _SPREADSHEET_EPOCH + timedelta(days=float(cell.replace(",", ".")))
    return None


def moment(cell: str, day_first: bool) -> datetime | None:
    """The time that a cell spells, without its time zone. `day_first` settles dates like 1/2/24.

    >>> print(moment("1/2/24 3:04 PM", day_first=True))
    2024-02-01 15:04:00
    """
    if not SHORTEST_DATE <= len(cell) <= LONGEST_DATE:
        return None
    if iso := _ISO_TIME.fullmatch(cell):  # Most programs write this, and it is read much sooner.
        try:
            return datetime.fromisoformat(iso["local"])
        except ValueError:
            return None
    text = tidy(cell).lower()
    for pattern, usual_form in _OTHER_CLOCKS:
        if pattern.search(text):
            text = pattern.sub(usual_form, text)
    clock = _CLOCK.search(text)
    if not clock:
        return _midnight(text, day_first)
    midnight = _midnight(text[: clock.start()] + text[clock.end() :], day_first)
    if midnight is None:
        return None
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    minutes = 60 * hour + int(clock["minute"])
    return midnight + timedelta(0, 60 * minutes + int(clock["second"] or 0))


@lru_cache(maxsize=1_000)
def _midnight(text: str, day_first: bool) -> datetime | None:
    for pattern in _DAY_PATTERNS:
        if found := pattern.fullmatch(text):
            break
    else:
        return None
    year = int(found["year"])
    if year < 100:
        year += 1900 if year >= FIRST_SHORT_YEAR else 2000
    month = _month_number(found["month"])
    day = int(found["day"])
    may_be_swapped = found["month"].isdecimal() and found.start("year") > 0
    if may_be_swapped and not day_first:
        month, day = day, month
    try:
        return datetime(year, month, day)
    except ValueError:
        return None


def _month_number(month: str) -> int:
    """From 1 to 12, or 0 for a word that names no month."""
    if month.isdecimal():
        return int(month)
    for number, beginnings in enumerate(MONTHS, 1):
        if month.startswith(tuple(beginnings.split())):
            return number
    return 0


def times_in_order(cells: Sequence[str]) -> list[datetime] | None:
    """Each cell's time, if the times rise or fall. A cell without one has that of the cell above.

    Of day first and month first, it takes the way that reads more cells, and then the way that
    leaves them in better order.

    >>> [time.day for time in times_in_order(["1/12/24", "", "2/1/24", "2/2/24"])]
    [12, 12, 1, 2]
    >>> times_in_order(["1/12/24", "2/13/24", "1/1/24"]) is None
    True
    """
    distinct = set(cells)
    ways = [_times_by_cell(distinct, day_first=True)]
    if not all(cell[:4].isdecimal() for cell in distinct if cell):  # Some years come last.
        ways.append(_times_by_cell(distinct, day_first=False))
    most_read = max(map(len, ways))
    if not most_read:
        return None
    candidates = [_every_rows_time(cells, way) for way in ways if len(way) == most_read]
    # Days 1 to 12 of one month rise in both ways. The nearer dates are then the likelier ones.
    candidates.sort(key=lambda times: max(times) - min(times))
    disorders = list(map(_disorder, candidates))
    least = min(disorders)
    return candidates[disorders.index(least)] if least <= MOST_STEPS_BACK else None


def _times_by_cell(cells: set[str], day_first: bool) -> dict[str, datetime]:
    times = {}
    for cell in cells:
        if time := moment(cell, day_first) or counted_moment(cell):
            times[cell] = time
    return times


def _every_rows_time(cells: Sequence[str], known: dict[str, datetime]) -> list[datetime]:
    time = next(known[cell] for cell in cells if cell in known)
    times = []
    for cell in cells:
        time = known.get(cell, time)
        times.append(time)
    return times


def _disorder(times: list[datetime]) -> float:
    """Rows may be in order by the second, only by the day, or only when seen from afar.

    A card's statement shows the day of each purchase, but is sorted by the day of its booking. So
    neighbours are often the wrong way round, while rows that lie further apart are not.
    """
    days = list(map(datetime.toordinal, times))
    return min(
        _share_of_steps_back(times, step=1),
        _share_of_steps_back(days, step=1),
        _share_of_steps_back(days, step=math.ceil(LONG_STEP * len(days))),
    )


def _share_of_steps_back(times: Sequence[datetime] | Sequence[int], step: int) -> float:
    """Each row is compared with the one that is `step` rows below it."""
    rises = sum(map(lt, times, times[step:]))
    falls = sum(map(gt, times, times[step:]))
    if rises + falls == 0 or not _has_three_values(times):  # Two are always in some order.
        return 1.0
    return min(rises, falls) / (rises + falls)


def _has_three_values(values: Sequence[object]) -> bool:
    seen = set()
    for value in values:
        seen.add(value)
        if len(seen) == 3:
            return True
    return False
