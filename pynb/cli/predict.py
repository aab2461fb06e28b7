"""`pynb predict`: one line of CSV for each row of a table, in the same order."""

from __future__ import annotations

import csv
import re
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from ..classifier import Classifier
from ..classifier.explanation import printable
from ..errors import PynbError, shown
from .models import add_model_arguments, load_model
from .output import facts, plural, shorten, writing
from .table import add_table_arguments
from .table.cells import is_number
from .table.columns import Column
from .table.reading import Reading
from .table.recipe import follow
from .table.source import open_source

REASONS_SHOWN = 3
# Spreadsheets in many countries start a new cell at a semicolon.
_FORMULA_START = re.compile(r"""(^|;)(?=[\s"]*[-+=@].)""")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model_file", metavar="MODEL.json", help="from `pynb train`, or from `pynb.save`")
    add("--proba", action="store_true", help="add each class's probability")
    add("--explain", action="store_true", help="add the strongest evidence for each prediction")
    add("--min-confidence", metavar="P", type=float, help="leave a prediction empty below this probability")
    add("-o", "--output", metavar="FILE", default="-", help="the CSV to write (default: standard output)")
    add_table_arguments(parser)
    add_model_arguments(parser)


def run(args: Namespace) -> int:
    if not 0 <= (args.min_confidence or 0) <= 1:
        raise PynbError(
            f"--min-confidence is a probability from 0 to 1, such as 0.9, not {args.min_confidence:g}"
        )
    model = load_model(args.model_file, args)
    outcomes: Counter[tuple[Hashable, Hashable]] = Counter()  # By label and prediction.
    with (
        writing(args.output, args.data, args.model_file) as file,
        open_source(args.data, args.encoding) as source,
    ):
        reading = follow(model, source, args)
        writer = csv.writer(file, lineterminator="\n")
        for lines in _lines(model, reading, args, outcomes):
            writer.writerows(lines)
    print(facts([*reading.summary(), *_score(outcomes, reading, args.min_confidence)]), file=sys.stderr)
    return 0


def _lines(
    model: Classifier, reading: Reading, args: Namespace, outcomes: Counter[tuple[Hashable, Hashable]]
) -> Iterator[Iterable[Iterable[Any]]]:
    classes, by_key = model.classes_, dict(zip(model._kinds(), reading.features))
    spelled = {label: inert(label) for label in classes} | {None: ""}
    copied = [c for c in reading.columns if type(c) is Column and c.position is not None]
    header = ["prediction", *(f"P({label})" for label in classes if args.proba), *["reasons"] * args.explain]
    yield [map(inert, header + [column.name for column in copied])]
    for block, rows, labels in reading.blocks():
        try:
            posteriors = model.predict_proba(rows) if args.proba else []
            if posteriors and args.min_confidence is None:
                predicted = [classes[posterior.index(max(posterior))] for posterior in posteriors]
            else:
                predicted = model.predict(rows, min_confidence=args.min_confidence)
        except PynbError as error:
            raise PynbError(f"with line {block.lines[0]} as row 0: {error}") from None
        outcomes.update(zip([label if label in spelled else object for label in labels], predicted))
        columns: list[Iterable[Any]] = [map(spelled.__getitem__, predicted), *zip(*posteriors)]
        if args.explain:
            columns.append([inert(reasons(model, by_key, row)) for row in rows])
        yield zip(*columns, *(map(inert, column.cells(block)) for column in copied))


def _score(
    outcomes: Counter[tuple[Hashable, Hashable]], reading: Reading, least: float | None
) -> Iterator[tuple[str, str]]:
    if (line := reading.table.source.skipped_line) > reading.table.first_line:
        yield (
            "skipped",
            f"rows with no value, such as line {line}; put ? in one of their cells to get an answer",
        )
    if least is not None:
        unsure = sum(n for (_, predicted), n in outcomes.items() if predicted is None)
        yield "unsure", f"{plural(unsure, 'row')} left empty, for a confidence below {least:g} or no evidence"
    tested = {pair: n for pair, n in outcomes.items() if None not in pair}
    if tested and reading.target:
        right = sum(n for (label, predicted), n in tested.items() if label == predicted)
        total, name = sum(tested.values()), reading.target.name
        yield "accuracy", f"{right / total:.1%}: {right:,} of {plural(total, 'prediction')} match {name}"


def reasons(model: Classifier, by_key: dict[Hashable, Column], row: Sequence[Any]) -> str:
    """The strongest evidence between the predicted class and the runner-up, as log odds."""
    why = model.explain(row)
    terms = [why.log_prior, *why.terms.values()]
    rivals = [label for label in why.log_prior if label != why.label] or [why.label]
    rival = max(rivals, key=lambda label: sum(term[label] for term in terms))
    values = row if isinstance(row, dict) else dict(zip(by_key, row))

    def name(feature: Any) -> str:
        if feature in values:
            return f"{by_key[feature].name}={shorten(str(values[feature]).removesuffix('.0'))}"
        return shown(feature[1] if isinstance(feature, tuple) else feature)  # A word.

    strongest = [(name(feature), logs) for feature, logs in list(why.terms.items())[:REASONS_SHOWN]]
    odds = [
        f"{text} ({logs[why.label] - logs[rival]:+.1f})"
        for text, logs in strongest or [("only the prior", terms[0])]
    ]
    return f"over {rival}: {', '.join(odds)}"


def inert(value: object) -> str:
    """A cell that a terminal shows, and a spreadsheet does not run.

    >>> inert("=1+1"), inert("-1.5")
    ("'=1+1", '-1.5')
    """
    text = printable(value)
    return _FORMULA_START.sub(r"\1'", text) if _FORMULA_START.search(text) and not is_number(text) else text
