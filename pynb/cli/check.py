"""`pynb check`: hold a program in any language to exact arithmetic."""

from __future__ import annotations

import argparse
import signal
import sys
from contextlib import ExitStack
from threading import current_thread, main_thread

from ..errors import PynbError
from ..explanation import printable
from ..oracle.cases import SUITES, TOLERANCES, cases, suites_in
from ..oracle.cases.case import Case
from ..oracle.cases.saved import saved_cases
from ..oracle.checker import Examiner, conventions_in
from ..oracle.exact.conventions import SPELLINGS
from ..oracle.exact.likelihoods import LIKELIHOODS
from ..oracle.program import Broken, Program
from ..oracle.report import strict_json, worked_example
from ..store import load
from .output import writing
from .table.match import rows_for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", choices=LIKELIHOODS, help="the model to check (default gaussian)")
    add("--suite", action="append", help=f"one or more of {', '.join(SUITES)} (default core)")
    add("--precision", type=int, choices=TOLERANCES, default=64, help="bits in its floats (default 64)")
    add("--allow", action="append", default=[], metavar="CONVENTION", help=SPELLINGS)
    add("--tolerance", type=float, metavar="T", help="on posteriors (default 1e-6, or 1e-3 for 32 bits)")
    add("--timeout", type=float, default=10, metavar="SECONDS", help="for each answer (default 10)")
    add("--against", metavar="MODEL.json", help="check a port that only predicts, against this saved model")
    add("--data", metavar="FILE", help="with --against, a table of queries (default: made-up rows)")
    add("--json", action="store_true", help="print the report as JSON")
    add("--write", metavar="CASES.json", help="save the cases with their exact answers, and run nothing")
    add("program", nargs="*", metavar="COMMAND", help="after --, the program to check and its arguments")


def chosen_cases(args: argparse.Namespace) -> tuple[str, list[Case]]:
    suites, model = suites_in(args.suite or "core"), args.model or "gaussian"
    if not args.against:
        if args.data:
            raise PynbError("--data needs --against MODEL.json, whose queries it holds")
        return ", ".join([model, *suites]), cases(model, suites, args.precision)
    if args.model or args.allow or {"weights", "stream"} & {*suites} or args.data and args.suite:
        raise PynbError(
            "--against takes no --model or --allow, and either --data or --suite core, edge or missing"
        )
    saved = load(args.against)
    rows = rows_for(saved, args.data) if args.data else None
    return f"against {printable(args.against)}", saved_cases(saved, rows, suites, args.precision)


def run(args: argparse.Namespace) -> int:
    if bool(args.program) == bool(args.write):
        raise PynbError("check needs either '-- COMMAND' or '--write CASES.json', and not both")
    title, questions = chosen_cases(args)
    if args.write:
        examples = [strict_json(worked_example(case.under(conventions_in(args.allow)))) for case in questions]
        with writing(args.write, args.against, args.data) as file:
            file.write("[\n" + ",\n".join(examples) + "\n]\n")
        return 0
    if not 0 < args.timeout <= 86_400:
        raise PynbError(f"--timeout must be above 0 and at most a day, not {args.timeout:g} seconds")
    with ExitStack() as cleanup:
        # The program has its own session, so a signal that ends us must unwind the stack to end it too.
        for name in ("SIGTERM", "SIGHUP"):
            if (number := getattr(signal, name, None)) and current_thread() is main_thread():
                previous = signal.signal(number, lambda number, _frame: sys.exit(128 + number))
                cleanup.callback(signal.signal, number, previous)
        program = Program(args.program, args.timeout)
        cleanup.callback(program.close)
        examiner = Examiner(program.ask, args.allow, args.tolerance, args.precision)
        report = examiner.examine(title, questions)
        if not (report.ok or report.broken):
            program.finish()
    if report.passed or report.faults or not report.broken:
        print(report.to_json() if args.json else report)
    if report.broken:
        raise Broken(report.broken)
    return 0 if report.ok else 1
