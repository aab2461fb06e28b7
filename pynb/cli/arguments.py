"""The options that `evaluate`, `train` and `predict` share: the table, and the model."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..errors import PynbError, shown
from .models import DEFAULT, MODELS, Settings, setting_value
from .table import Options
from .table.cells import fold
from .table.columns import CHOICES

MOST_SKIPPED_LINES = 100  # The header must lie among the lines from which the layout is found.
DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


def add_shared_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data", metavar="DATA", help="a CSV or TSV file, perhaps gzipped, or - for standard input"
    )
    _add_model_arguments(parser)
    _add_table_arguments(parser)


def _add_model_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the model")
    group.add_argument(
        "--model",
        metavar="NAME",
        choices=MODELS,
        help=f"one of {', '.join(MODELS)} (default: {DEFAULT}, or that of the saved model)",
    )
    group.add_argument(
        "--set",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="set one of the model's parameters, as in --set ngram_range=1,2",
    )


def _add_table_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("how to read the table, if the defaults are wrong").add_argument
    add(
        "--target",
        metavar="COLUMN",
        help="the column of labels, by name or by number from 1 "
        "(default: the last, or the one that the saved model learned)",
    )
    add(
        "--kind",
        metavar="COLUMN=KIND",
        action="append",
        default=[],
        help="read a column as number, category, yes/no or text, or ignore it, "
        "as in --kind year=category or --kind notes=ignore",
    )
    add("--header", action="store_true", default=None, help="the first row names the columns")
    add("--no-header", action="store_false", dest="header", help="the first row is data")
    add("--skip", metavar="N", type=int, help="pass over N lines above the table")
    add(
        "--skip-footer",
        metavar="N",
        type=int,
        default=0,
        help="pass over N lines below the table, such as a closing balance",
    )
    add("--delimiter", metavar="C", help="the character between cells, or `tab` or `space`")
    add("--decimal", metavar="C", choices=[".", ","], help="the decimal mark: . or ,")
    add(
        "--missing",
        metavar="TEXT",
        action="append",
        default=[],
        help="treat this text as a missing value too, as in --missing=-999",
    )
    add(
        "--encoding",
        metavar="NAME",
        default="utf-8",
        help="the file's encoding, such as cp1252 or utf-16 (default: utf-8)",
    )


def options_and_settings(args: Namespace) -> tuple[Options, Settings]:
    """How to read the table, and the model's settings as they were typed."""
    settings = dict(map(_parse_setting, args.set))
    # The models' parameter `kinds` says how to read the table, just as --kind does.
    kinds = [*args.kind, *_as_kind_options(settings.pop("kinds", "{}"))]
    if args.skip is not None and not 0 <= args.skip <= MOST_SKIPPED_LINES:
        raise PynbError(
            f"--skip takes a number of lines from 0 to {MOST_SKIPPED_LINES}, not {args.skip}"
        )
    if args.skip_footer < 0:
        raise PynbError(f"--skip-footer takes a number of lines, not {args.skip_footer}")
    # Before Python 3.13, argparse turns --missing=-- into [].
    missing = ["--" if word == [] else word for word in args.missing]
    options = Options(
        target=args.target,
        kinds=list(map(_parse_kind, kinds)),
        header=args.header,
        delimiter=None if args.delimiter is None else _parse_delimiter(str(args.delimiter)),
        decimal=args.decimal,
        missing=frozenset(map(fold, missing)),
        skip=args.skip,
        skip_footer=args.skip_footer,
    )
    return options, settings


def _parse_setting(typed: str) -> tuple[str, str]:
    """A parameter's name as Python spells it, and its value as it was typed.

    >>> _parse_setting("fit-prior = false")
    ('fit_prior', 'false')
    """
    name, equals, text = str(typed).partition("=")
    if not equals:
        raise PynbError(f"--set takes NAME=VALUE, such as alpha=0.1, not {shown(typed)}")
    return name.strip().replace("-", "_"), text.strip()


def _as_kind_options(typed: str) -> list[str]:
    """The value of `--set kinds`, as the same would be typed with `--kind`.

    >>> _as_kind_options('{"year": "category"}')
    ['year=category']
    """
    kinds = setting_value(typed)
    if not isinstance(kinds, dict) or not all(isinstance(column, str) for column in kinds):
        raise PynbError("--set kinds: give each column's kind with --kind COLUMN=KIND")
    return [f"{column}={kind}" for column, kind in kinds.items()]


def _parse_kind(typed: str) -> tuple[str, str]:
    """A column, and its kind as the models call it.

    >>> _parse_kind("year=category")
    ('year', 'categorical')
    """
    column, _, word = map(str.strip, str(typed).rpartition("="))
    for choice in CHOICES:
        if column and word.lower() in (choice.kind, choice.word):
            return column, choice.kind
    raise PynbError(f"--kind takes COLUMN=number, category, yes/no, text or ignore, not {typed!r}")


def _parse_delimiter(typed: str) -> str:
    delimiter = DELIMITER_NAMES.get(typed, typed)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise PynbError(
            f"--delimiter takes one character other than a quote, `tab` or `space`, not {typed!r}"
        )
    return delimiter
