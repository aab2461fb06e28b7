"""How to read a table that no model has seen: its header, its target, and each column's kind."""

from __future__ import annotations

import re
from argparse import Namespace

from ...errors import PynbError
from ..output import plural, some_of
from . import Table
from .cells import YES_NO, any_quantity, fold, fold_name, is_number
from .columns import KINDS, Categories
from .reading import Reading
from .source import Source
from .survey import Profile, fitting

_YEAR = re.compile(r"(19|20)\d\d")


def discover(source: Source, args: Namespace) -> Reading:
    table = Table(source, args, names=() if args.header is False else None)
    if table.width == 1:
        raise PynbError(
            f"{source.name} has one column, so no column is left to learn from; check --delimiter"
        )
    profiles = _survey(table, args)
    while table.width > 1 and table.width > table.used_width and not profiles[table.width - 1].size:
        del profiles[table.width - 1], table.names[-1]  # An empty last column is only a trailing delimiter.
        table.width -= 1
    position = table.width - 1 if args.target is None else table.find(args.target, "--target")
    target, given = Categories(table.names[position], position, table.missing), table.given_kinds(args)
    columns = [
        KINDS[given.get(j) or _kind(table, j, profile, args.model)](table.names[j], j, table.missing)
        for j, profile in profiles.items()
        if j != position
    ]
    reading = Reading(table, columns, [column for column in columns if column.is_feature], target)
    if not reading.features:
        unused = some_of([column.name for column in columns]) or "the rest"
        raise PynbError(f"no column is left to learn from besides the target; to use {unused}, pass --kind")
    if given.get(position) != "categorical":
        _check_target(reading, target, profiles[position])
    _check_units_row(table, profiles, position)
    reading.settle_numbers(profiles, args, table.delimiter)
    reading.learn_spellings(profiles)
    if len(set(target.known.values())) < 2:
        raise reading.bad_target("has fewer than two classes")
    return reading


def _survey(table: Table, args: Namespace) -> dict[int, Profile]:
    """Survey the rows below the first. They tell whether it is a header, or one of them."""
    surveys = table.surveys(range(table.width))
    profiles = {j: Profile(survey, table.missing) for j, survey in surveys.items()}
    if args.header is False or not (args.header or _is_header(table, profiles, args.target)):
        table.set_header(False)
        for survey, cell in zip(surveys.values(), table.first):
            survey.add_copies(cell, 1 + table.repeats)
        return {j: Profile(survey, table.missing) for j, survey in surveys.items()}
    if not surveys[0].n_cells:
        raise table.no_rows()
    return profiles


def _is_header(table: Table, profiles: dict[int, Profile], target: str | None) -> bool:
    first, n_below = table.first, profiles[0].n_cells
    numeric = [j for j in profiles if profiles[j].is_numeric]
    numbers_fit = fitting([first[j] for j in numeric], [profiles[j] for j in numeric])
    # A rare copy may be the header of a file that was joined on. Many copies are data.
    is_common = table.repeats > n_below / 20 and all(numbers_fit)
    is_named = any(
        fold_name(cell) == fold_name(target or "") for cell in first if cell and not is_number(cell)
    )
    if is_named and not (is_common and table.repeats > 2):
        return True
    fits = [True] if is_common else fitting(first, profiles.values())
    # Names may be years, but they are not among their columns' categories.
    is_data = all(fits) or (all(numbers_fit) and sum(fits) > max(len(numbers_fit), len(fits) / 2))
    if fits and is_data and not table.numbers_its_columns():
        return False
    has_measurement = all(numbers_fit) and any(
        not _YEAR.fullmatch(first[j]) for j in numeric if is_number(first[j])
    )
    if (sum(fits) < len(fits) / 2 and not has_measurement) or not n_below:
        return True
    raise table.unsure_of_header()


def _kind(table: Table, position: int, profile: Profile, model: str | None) -> str:
    is_index = table.has_header and position == 0 and not table.first[0]
    kind = profile.kind("index" if is_index else table.names[position])
    if model == "text" and table.width == 2:
        return "text"
    if model == "bernoulli" and kind == "categorical" and set(map(fold, profile.counts)) <= set(YES_NO):
        return "bernoulli"
    return "categorical" if model == "categorical" and kind in ("gaussian", "text") else kind


def _check_units_row(table: Table, profiles: dict[int, Profile], target: int) -> None:
    """Below the header, a row without numbers would pass as missing values and a class of its own."""
    cells = dict(zip(profiles, table.head[0] if table.head else []))
    numbers = [any_quantity(cell) for j, cell in cells.items() if profiles[j].is_numeric]
    is_odd = table.has_header and len(numbers) > 1 and not any(numbers)
    if (is_odd or table.has_dashes_on_top()) and profiles[target].counts[cells.get(target, "")] == 1:
        raise table.units_row()


def _check_target(reading: Reading, target: Categories, labels: Profile) -> None:
    most = 30 if labels.is_numeric and labels.whole_numbers() else 10
    if labels.is_numeric and labels.n_values > min(most, max(3, labels.size / 2)):
        trouble = "looks continuous"
    elif labels.n_values > max(20, labels.size / 2):
        trouble = "looks like names or text"
    else:
        return
    about = "" if labels.is_whole else "about "
    raise reading.bad_target(
        f"{trouble}, with {about}{labels.n_values:,} values in {plural(labels.size, 'row')}",
        f", or confirm that these are classes with {target.option('category')}",
    )
