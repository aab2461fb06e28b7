"""`pynb check`: hold a program in any language to exact arithmetic."""

from __future__ import annotations

import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager

from ..errors import PynbError, shown
from ..oracle.cases import SUITES, cases, suites_in
from ..oracle.cases.case import Case
from ..oracle.cases.saved import saved_cases
from ..oracle.checker import ACCEPT_SKIPS, Examiner, allowed_by
from ..oracle.exact.conventions import SPELLINGS
from ..oracle.exact.model import PARAMETERS
from ..oracle.judge import TOLERANCES
from ..oracle.program import Program
from ..oracle.report import Report
from ..oracle.written import worked_example
from ..store.saving import load
from .output import writing
from .table.match import rows_for

DEFAULT_MODEL = "gaussian"
KILLED_BY_SIGNAL = 128  # As in a shell, the signal's number is added to it.
EXAMPLES = """\
The program reads one JSON request a line, fits a model, and prints one line:
  {"model": "gaussian", "params": {}, "X": [[0], [1], [3], [4]],
   "y": [0, 0, 1, 1], "query": [[2]]}
  {"proba": [[0.5, 0.5]]}
The exit status is 0 if it passes, 1 if it fails, and 2 if it cannot be checked.

examples:
  pynb check -- node port.js
  pynb check --model text --suite all,stream -- ./port
  pynb check --precision 32 --allow variance-ddof-1 -- ./firmware
  pynb check --against model.json -- ./predictor
  pynb check --write cases.json
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    add = parser.add_argument
    add(
        "program",
        nargs="*",
        metavar="COMMAND",
        help="after --, the program to check and its arguments",
    )
    add(
        "--model",
        choices=PARAMETERS,
        metavar="MODEL",
        help=f"what it should compute: {', '.join(PARAMETERS)} (default: {DEFAULT_MODEL})",
    )
    add(
        "--suite",
        action="append",
        help=f"the cases to run: one or more of {', '.join(SUITES)} (default: core)",
    )
    add(
        "--precision",
        type=int,
        choices=TOLERANCES,
        default=64,
        help="the bits in the program's floats (default: 64)",
    )
    add(
        "--allow",
        action="append",
        default=[],
        metavar="CONVENTION",
        help=f"accept a known departure from the textbook: {SPELLINGS}. "
        f"With {ACCEPT_SKIPS}, accept that the program skips most cases",
    )
    add(
        "--tolerance",
        type=float,
        metavar="T",
        help="how far a posterior may be off (default: 1e-6, or 1e-3 for 32 bits)",
    )
    add(
        "--timeout",
        type=float,
        default=10,
        metavar="SECONDS",
        help="how long to wait for each answer (default: 10)",
    )
    add(
        "--against",
        metavar="MODEL.json",
        help="check a program that only predicts, against this saved model",
    )
    add(
        "--data",
        metavar="FILE",
        help="with --against, a table of the rows to ask (default: made-up rows)",
    )
    add("--json", action="store_true", help="print the report as JSON")
    add(
        "--write",
        metavar="CASES.json",
        help="save the cases with their exact answers, and run no program",
    )


def run(args: Namespace) -> int:
    check_usage(args)
    suites = suites_in(args.suite or "core")
    if args.against:
        subject = f"against {shown(args.against)}"
        saved = load(args.against)
        rows = rows_for(saved, args.data) if args.data else None
        if rows == []:
            raise PynbError(f"--data: {args.data} has no rows to ask")
        questions = saved_cases(saved, rows, suites, args.precision)
    else:
        subject = args.model or DEFAULT_MODEL
        questions = cases(subject, suites, args.precision)
    if args.write:
        write_cases(questions, args)
        return 0
    report = examine_program(", ".join([subject, *suites]), questions, args)
    if report.passed or report.findings or not report.broken:
        print(report.to_json() if args.json else report)
    if report.broken:
        raise PynbError(report.broken)
    return 0 if report.ok else 1


def check_usage(args: Namespace) -> None:
    if bool(args.program) == bool(args.write):
        raise PynbError("check needs either '-- COMMAND' or '--write CASES.json', and not both")
    if args.data and (args.suite or not args.against):
        raise PynbError(
            "--data needs --against MODEL.json, whose queries it holds, and takes no --suite"
        )
    if args.against and (args.model or allowed_by(args.allow).conventions):
        raise PynbError("--against takes no --model and no convention, as the saved model decides")


def write_cases(questions: list[Case], args: Namespace) -> None:
    conventions = allowed_by(args.allow).conventions
    lines = [worked_example(case.under(conventions)) for case in questions]
    with writing(args.write, args.against, args.data) as file:
        file.write("[\n" + ",\n".join(lines) + "\n]\n")


def examine_program(title: str, questions: list[Case], args: Namespace) -> Report:
    with exiting_on_signals(), closing(Program(args.program, args.timeout)) as program:
        examiner = Examiner(program.ask, args.allow, args.tolerance, args.precision)
        report = examiner.examine(title, questions)
        if not report.ok:
            program.finish()
    return report


@contextmanager
def exiting_on_signals() -> Iterator[None]:
    """The program has its own session, so a signal that ends us must unwind, to end it too."""

    def leave(number: int, frame: object) -> None:
        sys.exit(KILLED_BY_SIGNAL + number)

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    handlers = {number: signal.signal(number, leave) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
