"""`pynb predict`: one line of CSV for each row of a table, in the same order."""

from __future__ import annotations

import re
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import islice, repeat
from typing import Any

from ..classifier import Classifier
from ..errors import PynbError, shown
from ..explanation import printable
from .arguments import add_shared_arguments, options_and_settings
from .models import load_model, log_odds
from .output import facts, plural, shorten, writing
from .table.cells import is_number
from .table.columns import Column
from .table.match import match
from .table.reading import Reading
from .table.source import open_source

Outcomes = Counter[tuple[Hashable, Hashable]]  # By label and prediction.
REASONS_SHOWN, DIGITS = 3, repeat(".12")  # Further digits are rounding.
# Spreadsheets in many countries start a new cell at a semicolon.
_FORMULA_START = re.compile(r"""(^|;)(?=[\s"]*[-+=@].)""")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model_file", metavar="MODEL.json", help="from `pynb train`, or from `pynb.save`")
    add("--proba", action="store_true", help="add each class's probability")
    add("--explain", action="store_true", help="add the strongest evidence for each prediction")
    add(
        "--min-confidence",
        metavar="P",
        type=float,
        help="leave a prediction empty below this probability",
    )
    add(
        "-o",
        "--output",
        metavar="FILE",
        default="-",
        help="the CSV to write (default: standard output)",
    )
    add_shared_arguments(parser)


def run(args: Namespace) -> int:
    if not 0 <= ((least := args.min_confidence) or 0) <= 1:
        raise PynbError(
            f"--min-confidence is a probability from 0 to 1, such as 0.9, not {least:g}"
        )
    options, settings = options_and_settings(args)
    model, outcomes = load_model(args.model_file, args.model, settings), Outcomes()
    inputs = args.data, args.model_file
    with writing(args.output, *inputs) as file, open_source(args.data, args.encoding) as source:
        reading = match(model, source, options)
        for lines in _lines(model, reading, args, outcomes):
            file.write("\n".join([*lines, ""]))
    print(facts([*reading.summary(), *_score(outcomes, reading, least)]), file=sys.stderr)
    return 0


def _lines(
    model: Classifier, reading: Reading, args: Namespace, outcomes: Outcomes
) -> Iterator[Any]:
    """A line that holds no data is mirrored, so that the answers stay beside their rows."""
    classes = model.classes_
    copied = reading.copied
    header = [
        "prediction",
        *(f"P({label})" for label in classes if args.proba),
        *["reasons"] * args.explain,
    ]
    header += [column.name for column in copied]
    nothing = "" if len(header) > 1 else '""'  # Alone, it would be an empty line.
    spelled = {label: as_cell(label) for label in classes} | {None: nothing}
    yield [",".join(map(as_cell, header))]
    for block, rows, labels in reading.blocks(model):
        try:
            posteriors = model.predict_proba(rows) if args.proba else []
            if posteriors and args.min_confidence is None:
                predicted = [classes[k] for k in map(list.index, posteriors, map(max, posteriors))]
            else:
                predicted = model.predict(rows, min_confidence=args.min_confidence)
        except PynbError as error:
            raise PynbError(f"with line {block.lines[0]} as row 0: {error}") from None
        outcomes.update(zip([label if label in spelled else object for label in labels], predicted))
        columns: Any = [
            map(spelled.get, predicted),
            *(map(format, p, DIGITS) for p in zip(*posteriors)),
        ]
        if args.explain:
            columns.append([as_cell(reasons(model, reading.schema.features, row)) for row in rows])
        lines = map(
            ",".join, zip(*columns, *(map(as_cell, column.cells(block)) for column in copied))
        )
        for above, row in zip([0, *block.gaps], block.gaps):
            yield islice(lines, row - above)
            yield (",".join([nothing] * len(header) * has_cells) for has_cells in block.gaps[row])
        yield lines


def _score(outcomes: Outcomes, reading: Reading, least: float | None) -> Iterator[tuple[str, str]]:
    if least is not None:
        unsure = sum(n for (_, predicted), n in outcomes.items() if predicted is None)
        yield (
            "unsure",
            f"{plural(unsure, 'row')} left empty, for a confidence below {least:g} or no evidence",
        )
    if tested := {pair: n for pair, n in outcomes.items() if None not in pair}:
        right = sum(n for (label, predicted), n in tested.items() if label == predicted)
        total, name = sum(tested.values()), reading.table.names[reading.target.position or 0]
        yield (
            "accuracy",
            f"{right / total:.1%}: {right:,} of {plural(total, 'prediction')} match {name}",
        )


def reasons(model: Classifier, features: dict[Hashable, Column], row: Any) -> str:
    """The strongest evidence between the predicted class and the runner-up, as log odds."""
    rival, prior, odds = log_odds(model, row)
    values = row if isinstance(row, dict) else dict(zip(features, row))

    def name(feature: Any) -> str:
        if feature in values:
            return f"{features[feature].name}={shorten(str(values[feature]).removesuffix('.0'))}"
        return shown(feature[1] if isinstance(feature, tuple) else feature)  # A word.

    strongest = [
        f"{name(feature)} ({odds[feature]:+.1f})" for feature in islice(odds, REASONS_SHOWN)
    ]
    return f"over {rival}: {', '.join(strongest) or f'only the prior ({prior:+.1f})'}"


def as_cell(value: object) -> str:
    """A cell of CSV that a terminal shows, and a spreadsheet does not run. It is quicker than `csv`.

    >>> print(as_cell("=1+1"), as_cell("-1.5"), as_cell('5", or so'))
    '=1+1 -1.5 "5"", or so"
    """
    text = printable(value)  # It has no line ends.
    text = (
        _FORMULA_START.sub(r"\1'", text)
        if _FORMULA_START.search(text) and not is_number(text)
        else text
    )
    return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text else text
