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
from ..terminal import printable

COMMANDS = {
    "evaluate": "measure how well a table's labels can be predicted",
    "train": "learn from a table, and save the model",
    "predict": "classify the rows of a table with a saved model",
    "export": "write a saved model as one file of Python, C, JavaScript or SQL",
    "check": "test another Naive Bayes program against exact arithmetic",
}
EXAMPLES = """\
examples:
  pynb evaluate penguins.csv --target species
  pynb train penguins.csv --target species -o model.json
  pynb predict model.json new_penguins.csv

`pynb COMMAND --help` lists a command's options."""

# Exit statuses. The last two are what a shell reports for the signals SIGINT and SIGPIPE.
BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141

# Rows hold no cycles, so looking them over for garbage every 700 objects would only waste time.
OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status.

    >>> main(["evaluate", "no such file.csv"])
    2
    """
    if hasattr(gc, "set_threshold"):  # PyPy has none.
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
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
        if _is_closed_pipe(error):
            _discard_standard_output()
            return PIPE_CLOSED
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except MemoryError:
        cause = "out of memory"
    except PynbError as error:
        cause = str(error)
    print(f"pynb: {printable(cause)}", file=sys.stderr)
    return BAD_INPUT


def _is_closed_pipe(error: OSError) -> bool:
    """Whether the reader has left, as `head` does. Windows calls that an invalid argument."""
    is_invalid_write = error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or is_invalid_write


def _discard_standard_output() -> None:
    """Python flushes once more as it exits, and would complain of the closed pipe."""
    with suppress(OSError, AttributeError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _Parser(argparse.ArgumentParser):
    """Bad usage gets one line, like any other error, and not the whole list of options."""

    def error(self, message: str) -> NoReturn:
        raise PynbError(f"{message}; see `{self.prog} --help`")


def _parse(argv: list[str]) -> argparse.Namespace:
    keep_lines = argparse.RawDescriptionHelpFormatter  # Otherwise the examples would run together.
    parser = _Parser(
        prog="pynb",
        description="Naive Bayes on CSV files.",
        epilog=EXAMPLES,
        formatter_class=keep_lines,
    )
    parser.add_argument("--version", action="version", version=f"pynb {__version__}")
    commands = parser.add_subparsers(required=True, dest="COMMAND")
    for name, purpose in COMMANDS.items():
        sentence = f"{purpose[0].upper()}{purpose[1:]}."
        options = commands.add_parser(
            name, help=purpose, description=sentence, formatter_class=keep_lines
        )
        if argv[:1] == [name]:  # Importing only this command keeps start-up quick.
            command = import_module(f".{name}", __name__)
            command.add_arguments(options)
            options.set_defaults(run=command.run)
    return parser.parse_args(argv or ["--help"])
