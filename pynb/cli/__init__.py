"""The command line. Each command is a module with `add_arguments(parser)` and `run(args)`."""

from __future__ import annotations

import argparse
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from .. import __version__
from ..errors import PynbError
from ..explanation import printable

COMMANDS = {
    "evaluate": "measure how well a table's columns predict its target, by cross-validation",
    "train": "fit a model on a table and save it",
    "predict": "classify the rows of a table with a saved model",
    "export": "write a saved model as one file of Python, C, JavaScript or SQL that runs alone",
    "check": "test another Naive Bayes program against exact arithmetic",
}
BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status.

    >>> main(["evaluate", "no such file.csv"])
    2
    """
    with suppress(AttributeError):  # PyPy has no threshold.
        gc.set_threshold(
            1_000_000
        )  # A block's rows are gone before the collector would look them over.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        args = _parse(list(sys.argv[1:] if argv is None else argv))
        status: int = args.run(args)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        if isinstance(error, BrokenPipeError) or (
            error.errno == errno.EINVAL and not error.filename
        ):
            # Windows says EINVAL. Python flushes once more as it exits, and would complain.
            with suppress(OSError, AttributeError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return PIPE_CLOSED
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except MemoryError:
        cause = "out of memory"
    except PynbError as error:
        cause = str(error)
    print(f"pynb: {printable(cause)}", file=sys.stderr)
    return BAD_INPUT


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise PynbError(f"{message}; see `{self.prog} --help`")


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = _Parser(prog="pynb", description="Naive Bayes on CSV files.")
    parser.add_argument("--version", action="version", version=f"pynb {__version__}")
    commands = parser.add_subparsers(required=True, dest="COMMAND")
    for name, purpose in COMMANDS.items():
        options = commands.add_parser(
            name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}."
        )
        if argv[:1] == [name]:  # Importing only this command keeps start-up quick.
            command = import_module(f".{name}", __name__)
            command.add_arguments(options)
            options.set_defaults(run=command.run)
    return parser.parse_args(argv or ["--help"])
