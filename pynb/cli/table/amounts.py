"""Whether a column's cells are numbers, though they have units or a few words among them."""

from __future__ import annotations

import re
from collections import Counter

from .cells import NO_NUMBER
from .numbers import DEBIT_AND_CREDIT, has_currency_sign, has_prefix, suits
from .survey import Profile, profile_of  # noqa: F401, for the examples

FEW_VALUES = 20  # No more than this may well be categories, whatever they look like.
NEARLY_ALL = 0.9  # as a share of a column's cells or values
MOST_STRAY_WORDS = 10  # different ones
NUMBERS_PER_STRAY_WORD = 3  # With fewer, as in 2, 3, 4 and 5more, the numbers are categories.
MOST_UNITS = 6  # More different words beside the numbers are names, such as those of months.
LONGEST_ABBREVIATION = 3  # letters
MANY_AMOUNTS = 200  # Few buildings have this many rooms, or programs this many versions.

# In lower case, and without the s of a plural. Rarer ones are known by their decimals.
CURRENCIES = frozenset(
    """aed ars aud bdt brl cad chf clp cny cop czk dkk egp eur gbp hkd huf idr ils inr isk jpy kes
    krw lkr mxn myr ngn nok nzd php pkr pln ron rub sar sek sgd thb try twd tzs uah ugx usd vnd xaf
    xof zar dollar euro fr ft kč kr ksh lei peso rp rs rupee yen zł""".split()  # noqa: SIM905
)
ORDINAL_ENDINGS = frozenset({"st", "nd", "rd", "th"})


def holds_numbers(profile: Profile) -> bool:
    """Whether a column is meant to hold numbers, even if some of its cells cannot be read.

    Those are then refused by their line, where another kind would lose the numbers in silence.
    """
    if profile.has_only_bare_numbers:
        return True
    return _holds_numbers_in_one_unit(profile) or _holds_amounts_in_several_units(profile)


def _holds_numbers_in_one_unit(profile: Profile) -> bool:
    """Its values are numbers that are bare or in one unit, but for a few stray words.

    >>> _holds_numbers_in_one_unit(profile_of(["1 kg", "2 kg", "3 kg", "4 kg", "lost"]))
    True
    >>> _holds_numbers_in_one_unit(profile_of(["2", "3", "4", "5more"]))
    False
    """
    fitting_units = {unit for unit in set(profile.units.values()) if suits(unit, profile.unit)}
    numbers = {cell for cell, unit in profile.units.items() if unit in fitting_units}
    if not numbers or (profile.unit and not _is_true_unit(profile)):
        return False
    strays = [cell for cell in profile.counts.keys() - numbers if cell.lower() not in NO_NUMBER]
    if len(strays) <= MOST_STRAY_WORDS and len(strays) * NUMBERS_PER_STRAY_WORD < len(numbers):
        return True
    n_number_cells = sum(map(profile.counts.__getitem__, numbers))
    n_stray_cells = sum(map(profile.counts.__getitem__, strays))
    return n_number_cells >= NEARLY_ALL * (n_number_cells + n_stray_cells)


def _is_true_unit(profile: Profile) -> bool:
    """Whether what stands beside most of the numbers is their unit, and no part of a code.

    A word after a number is its unit, if it goes with other numbers too. A word before a number
    makes a name of it, unless it is a currency.

    >>> columns = ["5 kg|7 kg", "USD 5|USD 7", "Room 140|Room 7", "3 - Low", "18A|19A|19C"]
    >>> [_is_true_unit(profile_of(cells.split("|"))) for cells in columns]
    [True, True, False, False, False]
    """
    unit = profile.unit
    cells = [cell for cell in profile.units if profile.units[cell] == unit]
    if _is_currency(unit) or unit == "%":
        return True
    if has_prefix(min(cells)):
        # These are money in a currency that is not listed, or measurements such as pH 7.15.
        return profile.has_fractions and profile.n_values > min(MANY_AMOUNTS, profile.size / 2)
    if _is_capital(unit) and not profile.has_fractions:  # 5K has a unit, but seat 18A has none.
        return set(profile.units.values()) <= {unit, ""}
    is_street = " " in unit and unit.istitle()  # 140 Main St
    return len(cells) > 1 and not is_street and not _is_ordinal(unit)


def _holds_amounts_in_several_units(profile: Profile) -> bool:
    """Its many values are amounts that cannot be compared as they stand.

    >>> _holds_amounts_in_several_units(profile_of(["5.00 DR", "7.50 CR", "1.20 DR"]))
    True
    >>> _holds_amounts_in_several_units(profile_of(["1st", "2nd", "3rd"]))
    False
    """
    if profile.n_values <= min(FEW_VALUES, profile.size / 2):
        return False
    if len(profile.units) < NEARLY_ALL * len(profile.counts):
        return False
    units = Counter(profile.units.values())
    other_units = [unit for unit in units if unit and not _is_currency(unit)]
    if len(units) < 2 or len(other_units) > MOST_UNITS:
        return False
    is_measured = profile.seldom_repeats or profile.has_fractions
    n_amounts = sum(_is_amount(cell, unit, is_measured) for cell, unit in profile.units.items())
    return n_amounts >= NEARLY_ALL * len(profile.counts)


def _is_amount(cell: str, unit: str, is_measured: bool) -> bool:
    """Whether the letters beside a number are a unit, where the column has several.

    `is_measured` says that the column's numbers have decimals, or seldom repeat.

    >>> [_is_amount(f"18 {unit}", unit, is_measured=False) for unit in ("kg", "EUR", "A", "Cr")]
    [True, True, False, False]
    """
    if not unit or _is_currency(unit):
        return True
    if unit.lower() in DEBIT_AND_CREDIT:
        return is_measured
    if has_prefix(cell) or _is_ordinal(unit) or " " in unit:
        return False
    if re.search(r"\d[.,]\d", cell):
        return True
    if len(unit) <= LONGEST_ABBREVIATION:  # 5 kg, but not seat 18A
        return not _is_capital(unit)
    return is_measured and unit.islower()  # 5 deposit, but not 5 OAKMART


def _is_ordinal(unit: str) -> bool:
    return unit.split()[0] in ORDINAL_ENDINGS


def _is_currency(unit: str) -> bool:
    return has_currency_sign(unit) or unit.lower() in CURRENCIES


def _is_capital(unit: str) -> bool:
    return len(unit) == 1 and unit.isupper()
