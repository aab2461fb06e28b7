"""Which kind a column is, by its cells and its name. `kind_of` applies the rules in order."""

from __future__ import annotations

import re
from collections import Counter

from ...models.messages import holds_messages
from .amounts import FEW_VALUES, holds_numbers
from .columns import Categories, Column, Dates, Empty, Numbers, Text
from .dates import is_time_of_day, may_be_date
from .survey import Profile, profile_of  # noqa: F401, for the examples

QUARTER_HOURS = 24 * 4  # A timetable may have this many slots.
FEWEST_DIGITS_OF_A_CODE = 10  # Account and telephone numbers have at least this many.
SHARE_OF_SLIPS = 0.1  # Up to this share of numbers may have a leading zero by a slip of the hand.
HANDFUL = 10  # So few rows may hold 1, 2, 3 and so on by chance.
LONG_TABLE = 30  # In this many rows, row numbers can be told even if some are missing.
SHARE_MISSED_BY_A_SAMPLE = 0.02  # at the most, of the first row numbers
SHARE_WITH_REFERENCES = 0.1  # of the rows, which a column of categories would waste
MOST_PROJECTS = 5  # whose tickets, such as OPS-12, share one table

# These match a name as `words_of` gives it.
_IDENTIFIER_NAME = re.compile(
    r"""
      \b (id|uuid|guid|identifier) \b
    | ^ (index|idx|row\ ?names|level\ 0|unnamed\ 0(\ \d)*|issue\ key) $
    | ^ (user|customer|client|patient|subject|student|employee|passenger) id $
    | ^ (order|product|item|sample|row) id $
    """,
    re.VERBOSE,
)
_CODE_NAME = re.compile(
    r"""
      \b (account|acct|card|check|cheque|chq|slip|invoice|receipt) \ (no|nr|num|number) $
    | \b (customer|order|phone|ref|reference|serial|ticket|transaction) \ (no|nr|num|number) $
    | \b (zip|zipcode|postcode|mcc|phone|ref) $
    | (?<! \bof\ ) \b code $            # but not lines of code
    | (?<! p ) r[eé]f[eé]r[eê]n \w* $   # reference, in many languages
    | \B nummer $                       # Kontonummer
    """,
    re.VERBOSE,
)
_SERIAL_NAME = re.compile(r"\b(no|nr|num|number)$|^row$")
_AGE_OR_YEAR_NAME = re.compile(r"\b(age|year)s?\b")
_DATE_NAME = re.compile(r"\b(date|datetime|timestamp|created|fecha|tarih|дата)\b|datum\b")

_TICKET_KEY = re.compile(r"[A-Z]+-\d+")
_MAIL_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+\.[\w.-]+")
_WORD = re.compile(r"\b[^\W\d_]{2,}\b")


def kind_of(name: str, profile: Profile) -> type[Column]:
    """The class that reads a column.

    >>> kind_of("island", profile_of(["Dream", "Biscoe", "Dream", "NA"])).word
    'category'
    """
    name = words_of(name)
    if not profile.size:
        return Empty
    if holds_dates(name, profile) or _holds_times_of_day(profile):
        return Dates
    if _is_named_identifier(name, profile):
        return Categories if profile.n_values <= min(FEW_VALUES, profile.size / 2) else Column
    if holds_numbers(profile):
        if _counts_rows(name, profile):
            return Column
        if _is_named_code(name, profile):
            return Categories if profile.n_values <= profile.size / 2 else Column
        if not _has_leading_zeros(profile) and not _has_long_codes(profile):
            return Numbers
    if holds_messages(profile.counts, profile.n_values, profile.size):
        return Text
    if _holds_names_with_references(profile):
        return Text
    if profile.seldom_repeats and profile.size >= FEW_VALUES:  # No new row would match.
        return Column
    return Categories


def words_of(name: str) -> str:
    """A column's name in lower case, with a space between its words.

    >>> words_of("CustomerId"), words_of("check_#")
    ('customer id', 'check number')
    """
    name = re.sub("(?<=[a-z])(?=[A-Z])", " ", name)
    name = name.replace("#", " number ")
    return " ".join(re.findall(r"[^\W_]+", name)).lower()


def holds_dates(name: str, profile: Profile) -> bool:
    """Most of its values are dates. Under a date's name, it is enough that they may be.

    >>> [holds_dates(name, profile_of(["45322", "45323"])) for name in ("due date", "salary")]
    [True, False]
    """
    if _DATE_NAME.search(name) and profile.is_mostly(may_be_date):
        return True
    return profile.has_dates


def _holds_times_of_day(profile: Profile) -> bool:
    """The other half of a timestamp is ignored too, unless its times come again, as shifts do.

    >>> [_holds_times_of_day(profile_of(["08:00", "17:31"] * times)) for times in (1, 5)]
    [True, False]
    """
    are_many = profile.n_values > min(QUARTER_HOURS, profile.size / 2)
    return are_many and profile.is_mostly(is_time_of_day)


def _is_named_identifier(name: str, profile: Profile) -> bool:
    """An identifier would let the model learn the rows by heart. No identifier has decimals.

    >>> _is_named_identifier("patient id", profile_of(["17", "4"]))
    True
    >>> _is_named_identifier("id match score", profile_of(["0.93", "0.4"]))
    False
    """
    if not _IDENTIFIER_NAME.search(name):
        return False
    return not (holds_numbers(profile) and profile.has_fractions)


def _is_named_code(name: str, profile: Profile) -> bool:
    """The size of an account number or a postcode means nothing.

    >>> [_is_named_code(name, profile_of(["4071"])) for name in ("card no", "reynolds number")]
    [True, False]
    """
    return _CODE_NAME.search(name) is not None and not profile.has_fractions


def _has_leading_zeros(profile: Profile) -> bool:
    """They show codes where they give all the numbers one width, or are too common for slips.

    >>> _has_leading_zeros(profile_of(["02139", "10001"]))
    True
    """
    digits = [cell for cell in profile.counts if cell.isdecimal()]
    n_padded = sum(cell.startswith("0") and cell != "0" for cell in digits)
    has_one_width = len(set(map(len, digits))) == 1
    most_slips = 0 if has_one_width else SHARE_OF_SLIPS * len(digits)
    return n_padded > most_slips and not profile.has_fractions


def _has_long_codes(profile: Profile) -> bool:
    """Long numbers of one width are codes, whatever their name and its language.

    >>> _has_long_codes(profile_of(["5407324931", "1002003004"]))
    True
    """
    digits = [cell.removeprefix("+") for cell in profile.units]
    widths = set(map(len, digits))
    is_long = len(widths) == 1 and min(widths) >= FEWEST_DIGITS_OF_A_CODE
    return is_long and all(map(str.isdecimal, digits))


def _counts_rows(name: str, profile: Profile) -> bool:
    """Row numbers give the label away in a table that is sorted by it.

    They come once each, and run from 0 or 1, or lie close together under a name such as "No."

    >>> numbers = profile_of([str(number) for number in range(1, 40)])
    >>> _counts_rows("x", numbers), _counts_rows("age", numbers)
    (True, False)
    """
    if _AGE_OR_YEAR_NAME.search(name):
        return False
    if not all(cell.isdecimal() and count == 1 for cell, count in profile.counts.items()):
        return False
    lowest = min(profile.numbers, default=0)
    span = max(profile.numbers, default=0) - lowest
    # A long table may have dropped half of its rows, and a sample may lack the first ones.
    widest_span = 2 * profile.size if profile.size >= LONG_TABLE else profile.size
    latest_start = 1 if profile.is_whole else profile.size * SHARE_MISSED_BY_A_SAMPLE
    runs_from_one = lowest <= latest_start and span < widest_span
    is_serial = _SERIAL_NAME.search(name) is not None and span < widest_span + lowest / 2
    if profile.size <= HANDFUL:  # So few measurements may well run from 1 to 5.
        return runs_from_one and is_serial
    return runs_from_one or is_serial


def _holds_names_with_references(profile: Profile) -> bool:
    """A payee with a new number each time is a new category each time, but the same word.

    One word before every number tells nothing, and those of a few projects make identifiers.

    >>> def column(*names):
    ...     return profile_of([f"{name}{number}" for name in names for number in range(20)])
    >>> _holds_names_with_references(column("Oakmart #", "UBER*"))
    True
    >>> [_holds_names_with_references(each) for each in (column("No. "), column("OPS-", "WEB-"))]
    [False, False]
    """
    once = 1 if 1 in profile.counts.values() else 2  # A statement may have been pasted twice.
    seen_once = [cell for cell, count in profile.counts.items() if count == once]
    numbered = [
        cell for cell in seen_once if re.search(r"\d", cell) and not _MAIL_ADDRESS.fullmatch(cell)
    ]
    names = Counter(" ".join(_WORD.findall(cell.lower())) for cell in numbered)
    recurring = [count for name, count in names.items() if name and count > 1]
    are_keys = all(map(_TICKET_KEY.fullmatch, numbered))
    if len(recurring) <= (MOST_PROJECTS if are_keys else 1):
        return False
    n_rows = sum(recurring) / profile.survey.share_sampled
    least_rows = min(FEW_VALUES, profile.size / 4)  # A month's statement may be short.
    return n_rows >= max(least_rows, SHARE_WITH_REFERENCES * profile.size)
