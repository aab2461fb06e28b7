"""`pynb export`: a model as one file of Python, C, JavaScript or SQL, which needs no installation."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from ..classifier import Classifier
from ..errors import PynbError
from ..export import EMITTERS, to_source
from ..export.plan import Plan
from ..store import load
from .output import writing
from .table.cells import MISSING, NO_NUMBER
from .table.columns import Categories, Numbers
from .table.schema import schema_of

LANGUAGES = {".py": "python", ".h": "c", ".js": "javascript", ".mjs": "javascript", ".sql": "sql"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = """\
examples:
  pynb export model.json -o model.py
  pynb export model.json -o model.h --name birds"""
    add = parser.add_argument
    add(
        "model_file",
        metavar="MODEL.json",
        nargs="?",
        help="a saved model; without one, all the classes",
    )
    where = f"where to write it; the suffix picks the language: {', '.join(LANGUAGES)}"
    add("-o", "--output", metavar="FILE", required=True, help=where)
    add(
        "--predict-only",
        action="store_true",
        help="for .py, a small file that cannot learn or explain",
    )
    add("--learn", action="store_true", help="for .h, a file that goes on learning")
    add(
        "--name",
        default="model",
        help="the prefix of the names in C, or the table in SQL (default: model)",
    )


def run(args: Namespace) -> int:
    with writing(args.output, args.model_file) as file:
        language = language_of(args.output)
        if args.learn and (args.predict_only or language not in ("python", "c")):
            raise PynbError("--learn is for .h and .py, and does not go with --predict-only")
        if args.learn and language == "c":
            if args.model_file is None:
                raise PynbError(
                    f"C needs a fitted model: pynb export MODEL.json -o {args.output} --learn"
                )
            file.write(to_source(load(args.model_file), "c", args.name))
        elif language == "python" and not args.predict_only:
            file.write(to_source(None if args.model_file is None else load(args.model_file)))
        elif args.model_file is None:
            raise PynbError(
                f"a predictor needs a fitted model: pynb export MODEL.json -o {args.output}"
            )
        else:
            file.write(EMITTERS[language](plan_of(load(args.model_file)), args.name))
    return 0


def plan_of(model: Classifier) -> Plan:
    """After `pynb train`, the plan also knows the spellings that would otherwise be misread in silence."""
    plan = Plan(model)
    if "table" not in model.metadata_:
        return plan
    columns = schema_of(model).features.values()
    lookups = {part.column: part.logs for part in plan.categories}
    for index, column in enumerate(columns):
        plan.blanks = sorted(MISSING | NO_NUMBER | column.missing)
        if isinstance(column, Numbers) and not plan.counts:
            plan.gaps = sorted(column.gaps)
            plan.units[index] = column.unit or ""
        elif isinstance(column, Categories) and index in lookups:
            logs = lookups[index]
            for category in filter(column.known.__contains__, list(logs)):
                for respelled in str.lower, str.capitalize, str.title, str.upper:
                    if column.usual(respelled(category)) == category:
                        logs.setdefault(respelled(category), logs[category])
    return plan


def language_of(path: str) -> str:
    suffix = os.path.splitext(path)[1].lower()
    if suffix in LANGUAGES:
        return LANGUAGES[suffix]
    if not suffix and (path == "-" or path.startswith("/dev/")):  # A stream has no suffix to give.
        return "python"
    suffixes = ".py for Python, .h for C, .js or .mjs for JavaScript, or .sql for SQL"
    raise PynbError(f"{path}: the suffix picks the language; use {suffixes}")
