"""`pynb export`: a model as one file of Python, C, JavaScript or SQL that runs alone."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace

from ..errors import PynbError
from ..export import to_predictor, to_source
from ..export.reveals import Revealed, revealed_by_learner, revealed_by_predictor
from ..store.saving import load
from .output import writing

LANGUAGES = {".py": "python", ".h": "c", ".js": "javascript", ".mjs": "javascript", ".sql": "sql"}
EXAMPLES = """\
examples:
  pynb export model.json -o model.py
  pynb export model.json -o model.py --predict-only
  pynb export model.json -o model.h --learn
  pynb export model.json -o model.mjs
  pynb export model.json -o model.sql --name shop.birds"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    parser.add_argument(
        "model_file",
        metavar="MODEL.json",
        nargs="?",
        help="a saved model; without one, a .py file gets classes that can start empty",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        required=True,
        help=f"the file to write, whose suffix picks the language: {', '.join(LANGUAGES)}",
    )
    ability = parser.add_mutually_exclusive_group()
    ability.add_argument(
        "--predict-only",
        action="store_true",
        help="for .py, write a smaller file that cannot learn",
    )
    ability.add_argument(
        "--learn", action="store_true", help="for .h, write a file that goes on learning"
    )
    parser.add_argument(
        "--name",
        default="model",
        help="the prefix of every name in C, or the table's name in SQL (default: model)",
    )


def run(args: Namespace) -> int:
    language = language_of(args.output)
    if args.learn and language not in ("python", "c"):
        raise PynbError("--learn is for .h and .py; JavaScript and SQL can only predict")
    learns = args.learn or (language == "python" and not args.predict_only)

    if args.model_file is None:
        command = f"pynb export MODEL.json -o {args.output}"
        if not learns:
            raise PynbError(f"a predictor needs a fitted model: {command}")
        if language == "c":
            raise PynbError(f"the learner in C needs a fitted model: {command} --learn")
        with writing(args.output) as file:
            file.write(to_source())
        return 0

    with writing(args.output, args.model_file) as file:
        model = load(args.model_file)
        if learns:
            file.write(to_source(model, language, args.name))
            revealed = revealed_by_learner(model)
        else:
            file.write(to_predictor(model, language, args.name))
            revealed = revealed_by_predictor(model)
    print(notice(revealed), file=sys.stderr)
    return 0


def language_of(path: str) -> str:
    suffix = os.path.splitext(path)[1].lower()
    if suffix in LANGUAGES:
        return LANGUAGES[suffix]
    is_stream = path == "-" or path.startswith("/dev/")
    if is_stream and not suffix:
        return "python"
    suffixes = ".py for Python, .h for C, .js or .mjs for JavaScript, or .sql for SQL"
    raise PynbError(f"{path}: the suffix picks the language; use {suffixes}")


def notice(revealed: Revealed) -> str:
    """What the file gives away, for someone who is about to publish it.

    >>> print(notice(Revealed(words=1, categories=1200)))
    The file reveals 1 word and 1,200 categories of the training data to anyone who reads it.
    To keep only the most telling ones, train with --keep N.
    """
    if not any(revealed):
        return "The file reveals no words and no categories of the training data."
    words = "word" if revealed.words == 1 else "words"
    categories = "category" if revealed.categories == 1 else "categories"
    return (
        f"The file reveals {revealed.words:,} {words} and {revealed.categories:,} {categories} "
        "of the training data to anyone who reads it.\n"
        "To keep only the most telling ones, train with --keep N."
    )
