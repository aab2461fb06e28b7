"""`pynb check`: hold a program in any language to exact arithmetic."""

from __future__ import annotations

import argparse
import signal
import sys
from contextlib import ExitStack, closing

from ..errors import PynbError, shown
from ..oracle.cases import SUITES, TOLERANCES, cases, suites_in
from ..oracle.cases.saved import saved_cases
from ..oracle.checker import Examiner
from ..oracle.exact.conventions import SPELLINGS
from ..oracle.exact.model import PARAMETERS
from ..oracle.program import Program
from ..oracle.report import worked_example
from ..store import load
from .output import writing
from .table.match import rows_for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = """\
examples:
  pynb check --model gaussian --suite all -- ./my_port
  pynb check --write cases.json"""
    add = parser.add_argument
    add("--model", choices=PARAMETERS, help="the model to check (default gaussian)")
    add("--suite", action="append", help=f"one or more of {', '.join(SUITES)} (default core)")
    add(
        "--precision",
        type=int,
        choices=TOLERANCES,
        default=64,
        help="bits in its floats (default 64)",
    )
    add(
        "--allow",
        action="append",
        default=[],
        metavar="CONVENTION",
        help=f"accept one of {SPELLINGS}",
    )
    add(
        "--tolerance",
        type=float,
        metavar="T",
        help="on posteriors (default 1e-6, or 1e-3 for 32 bits)",
    )
    add("--timeout", type=float, default=10, metavar="SECONDS", help="for each answer (default 10)")
    add(
        "--against",
        metavar="MODEL.json",
        help="check a port that only predicts, against this saved model",
    )
    add("--data", metavar="FILE", help="with --against, a table of queries (default: made-up rows)")
    add("--json", action="store_true", help="print the report as JSON")
    add(
        "--write",
        metavar="CASES.json",
        help="save the cases with their exact answers, and run nothing",
    )
    add(
        "program",
        nargs="*",
        metavar="COMMAND",
        help="after --, the program to check and its arguments",
    )


def run(args: argparse.Namespace) -> int:
    if bool(args.program) == bool(args.write):
        raise PynbError("check needs either '-- COMMAND' or '--write CASES.json', and not both")
    if args.data and (args.suite or not args.against):
        raise PynbError(
            "--data needs --against MODEL.json, whose queries it holds, and takes no --suite"
        )
    if args.against and (args.model or args.allow):
        raise PynbError("--against takes no --model or --allow, as the saved model decides")
    suites, model = suites_in(args.suite or "core"), args.model or "gaussian"
    if args.against:
        saved, model = load(args.against), f"against {shown(args.against)}"
        questions = saved_cases(
            saved, args.data and rows_for(saved, args.data), suites, args.precision
        )
    else:
        questions = cases(model, suites, args.precision)
    if args.write:
        with writing(args.write, args.against, args.data) as file:
            file.write(
                "[\n" + ",\n".join(worked_example(case, args.allow) for case in questions) + "\n]\n"
            )
        return 0
    with ExitStack() as cleanup:
        # The program has its own session, so a signal that ends us must unwind the stack to end it too.
        for number in {signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}:
            cleanup.callback(
                signal.signal, number, signal.signal(number, lambda n, _: sys.exit(128 + n))
            )
        program = cleanup.enter_context(closing(Program(args.program, args.timeout)))
        examiner = Examiner(program.ask, args.allow, args.tolerance, args.precision)
        report = examiner.examine(", ".join([model, *suites]), questions)
        if not report.ok:
            program.finish()
    if report.passed or report.faults or not report.broken:
        print(report.to_json() if args.json else report)
    if report.broken:
        raise PynbError(report.broken)
    return 0 if report.ok else 1
