"""The options that `evaluate`, `train` and `predict` share: how to read the table, and which model to use."""

from argparse import ArgumentParser, Namespace

from ..errors import PynbError, shown
from .models import DEFAULT, MODELS, setting_value
from .table import Options
from .table.cells import fold
from .table.columns import CHOICES


def add_shared_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", help="a CSV or TSV file, perhaps gzipped, or - for standard input")
    add(
        "--target",
        metavar="COLUMN",
        help="the labels, by name or number from 1 (default: the last column)",
    )
    kinds = "read a column as number, category, yes/no or text, or ignore it"
    add("--kind", metavar="COLUMN=KIND", action="append", default=[], help=kinds)
    add("--model", metavar="NAME", choices=MODELS, help=f"{', '.join(MODELS)} (default: {DEFAULT})")
    add(
        "--set",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="a setting, such as ngram_range=1,2",
    )
    add = parser.add_argument_group("layout, where it is not found from the file").add_argument
    add("--header", action="store_true", default=None, help="the first row names the columns")
    add(
        "--no-header",
        action="store_false",
        default=None,
        dest="header",
        help="the first row is data",
    )
    add("--skip", metavar="N", type=int, help="the number of lines above the table")
    add("--delimiter", metavar="C", help="the character between cells, `tab` or `space`")
    add("--decimal", metavar="C", choices=[".", ","], help="the decimal mark: . or ,")
    add(
        "--missing",
        metavar="TEXT",
        action="append",
        default=[],
        help="one more spelling of a missing value",
    )
    add(
        "--encoding",
        metavar="NAME",
        default="utf-8",
        help="such as cp1252 or utf-16 (default: UTF-8)",
    )


def options_and_settings(args: Namespace) -> tuple[Options, dict[str, str]]:
    """The table's options, and the model's settings as they were typed. `kinds` joins `--kind`."""
    settings = dict(map(_setting, args.set))
    kinds = setting_value(settings.pop("kinds", "{}"))
    if not isinstance(kinds, dict) or not all(isinstance(key, str) for key in kinds):
        raise PynbError("--set kinds: give each column's kind with --kind COLUMN=KIND")
    delimiter = {"tab": "\t", "\\t": "\t", "space": " "}.get(args.delimiter, args.delimiter)
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise PynbError(
            f"--delimiter takes one character but a quote, `tab` or `space`, not {delimiter!r}"
        )
    if not 0 <= (args.skip or 0) <= 100:
        raise PynbError(f"--skip takes a number of lines from 0 to 100, not {args.skip}")
    given = list(map(_kind, [*args.kind, *(f"{column}={kind}" for column, kind in kinds.items())]))
    # Before Python 3.13, argparse turns --missing=-- into [].
    missing = frozenset(fold("--" if word == [] else word) for word in args.missing)
    return Options(
        args.target, given, args.header, delimiter, args.decimal, missing, args.skip
    ), settings


def _setting(typed: str) -> tuple[str, str]:
    name, equals, text = map(str.strip, str(typed).partition("="))
    if not equals:
        raise PynbError(f"--set takes NAME=VALUE, such as alpha=0.1, not {shown(typed)}")
    return name.replace("-", "_"), text


def _kind(typed: str) -> tuple[str, str]:
    """
    >>> _kind("year=category")
    ('year', 'categorical')
    """
    name, _, word = map(str.strip, str(typed).rpartition("="))
    for reader in CHOICES:
        if name and word.lower() in (reader.kind, reader.word):
            return name, reader.kind
    raise PynbError(f"--kind takes COLUMN=number, category, yes/no, text or ignore, not {typed!r}")
