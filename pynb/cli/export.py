"""`pynb export`: a model as one file of Python, C, JavaScript or SQL, which needs no installation."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from ..classifier import Classifier
from ..errors import PynbError
from ..export import to_predictor, to_source
from ..store import load
from .output import writing

LANGUAGES = {".py": "python", ".h": "c", ".js": "javascript", ".mjs": "javascript", ".sql": "sql"}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model_file", metavar="MODEL.json", nargs="?", help="a saved model; without one, all the classes")
    add(
        "-o",
        "--output",
        metavar="FILE",
        required=True,
        help=f"where to write it; the suffix picks the language: {', '.join(LANGUAGES)}",
    )
    add("--predict-only", action="store_true", help="for .py, a small file that cannot learn or explain")
    add("--name", default="model", help="the prefix of the names in C, or the table in SQL (default: model)")


def run(args: Namespace) -> int:
    with writing(args.output, args.model_file) as file:
        language = language_of(args.output)
        if language == "python" and not args.predict_only:
            file.write(to_source(None if args.model_file is None else load(args.model_file)))
        elif args.model_file is None:
            raise PynbError(f"a predictor needs a fitted model: pynb export MODEL.json -o {args.output}")
        else:
            model = load(args.model_file)
            file.write(caution(model, language) + to_predictor(model, language, args.name))
    return 0


def caution(model: Classifier, language: str) -> str:
    """A comment for a model that was trained on a table, whose cells `pynb predict` would have tidied."""
    if "table" not in model.metadata_ or not model._kinds():
        return ""
    mark = {"python": "#", "sql": "--"}.get(language, "//")
    return f"{mark} Give clean cells: bare numbers (5% is 0.05), and categories spelled as listed below.\n"


def language_of(path: str) -> str:
    suffix = os.path.splitext(path)[1].lower()
    if suffix in LANGUAGES:
        return LANGUAGES[suffix]
    if not suffix and (path == "-" or path.startswith("/dev/")):  # A stream has no suffix to give.
        return "python"
    raise PynbError(
        f"{path}: the suffix picks the language; "
        "use .py for Python, .h for C, .js or .mjs for JavaScript, or .sql for SQL"
    )
