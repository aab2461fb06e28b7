"""`pynb predict`: one line of CSV for each row of a table, in the same order."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

from ..classifier import Classifier
from ..errors import PynbError
from ..fitted import Fitted
from ..hints import Label, Row
from .arguments import add_shared_arguments, options_and_settings
from .models import errors_by_line, load_model
from .output import Fact, facts, plural, some_of, writing
from .reasons import reasons
from .spreadsheet import as_cell, as_cells, lines_beside
from .table.match import match
from .table.reading import Reading
from .table.source import open_source
from .table.table import Block

EXAMPLES = """\
examples:
  pynb predict model.json march.csv --with-input --top 3 -o answers.csv
  pynb predict model.json march.csv --min-confidence 0.9 --explain
  pynb predict fraud.json payments.csv --threshold 0.1"""

PROBABILITY_FORMAT = ".12"  # Further significant digits would show only rounding.


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    add = parser.add_argument
    add("model_file", metavar="MODEL.json", help="a model from `pynb train`, or from `pynb.save`")
    add(
        "-o",
        "--output",
        metavar="FILE",
        default="-",
        help="the CSV file to write (default: standard output)",
    )
    add("--with-input", action="store_true", help="put the table's own columns before the answers")
    add("--top", metavar="N", type=int, help="add the N likeliest classes and their probabilities")
    add("--proba", action="store_true", help="add the probability of every class")
    add("--explain", action="store_true", help="add the strongest evidence for each prediction")
    rule = parser.add_mutually_exclusive_group()
    rule.add_argument(
        "--min-confidence",
        metavar="P",
        type=float,
        help="leave a prediction empty if its probability is below P",
    )
    rule.add_argument(
        "--threshold",
        metavar="P",
        type=float,
        help="of two classes, answer the rarer one whenever its probability is P or more",
    )
    add_shared_arguments(parser)


def run(args: Namespace) -> int:
    options, settings = options_and_settings(args)
    model = load_model(args.model_file, args.model, settings)
    _check_options(args, model)
    output = writing(args.output, args.data, args.model_file)
    with output as file, open_source(args.data, args.encoding) as source:
        reading = match(model, source, options)
        output_columns = OutputColumns(model, reading, args)
        totals = Totals(model, reading, args)
        file.write(",".join(map(as_cell, output_columns.header())) + "\n")
        for block, rows, labels in reading.blocks(model):
            with errors_by_line(model, rows, block.lines):
                answers = _answer(model, rows, args)
            totals.add(rows, labels, answers.predictions)
            columns = output_columns.columns(block, rows, answers)
            file.write("\n".join(lines_beside(block, columns)) + "\n")
    print(facts([*reading.summary(), *totals.summary()]), file=sys.stderr)
    return 0


def _check_options(args: Namespace, model: Classifier) -> None:
    for option, value in ("--min-confidence", args.min_confidence), ("--threshold", args.threshold):
        if value is not None and not 0 <= value <= 1:
            raise PynbError(f"{option} is a probability from 0 to 1, such as 0.9, not {value:g}")
    if args.top is not None and args.top < 1:
        raise PynbError(f"--top must be 1 or more, not {args.top}")
    if args.threshold is not None and len(model.classes_) != 2:
        raise PynbError(
            f"--threshold is for two classes, and this model has {len(model.classes_)}; "
            "use --min-confidence or --top"
        )


class Answers(NamedTuple):
    """What the model says of a block of rows."""

    predictions: list[Label]  # None where --min-confidence is not met
    posteriors: list[list[float]]  # empty unless an option needs them


def _answer(model: Classifier, rows: list[Row], args: Namespace) -> Answers:
    needs_posteriors = args.proba or args.top or args.threshold is not None
    posteriors = model.predict_proba(rows) if needs_posteriors else []
    if args.threshold is not None:
        rarer, commoner = _rarer_first(model)
        k = model.classes_.index(rarer)
        predictions = [rarer if row[k] >= args.threshold else commoner for row in posteriors]
    elif needs_posteriors and args.min_confidence is None:  # Scoring once is enough.
        classes = model.classes_
        predictions = [classes[row.index(max(row))] for row in posteriors]
    else:
        predictions = model.predict(rows, min_confidence=args.min_confidence)
    return Answers(predictions, posteriors)


def _rarer_first(model: Classifier) -> list[Label]:
    """The classes by their rows in training, which is also how `evaluate` finds the rarer one."""
    sizes = dict(zip(model.classes_, model.class_count_))
    return sorted(sizes, key=sizes.__getitem__)


class OutputColumns:
    """The columns of the output. `header` and `columns` give them in the same order."""

    def __init__(self, model: Classifier, reading: Reading, args: Namespace) -> None:
        self.fitted = Fitted(model)
        self.reading = reading
        self.args = args
        self.classes = model.classes_
        self.class_cells = {label: as_cell(label) for label in self.classes}
        self.n_choices = min(args.top or 0, len(self.classes))
        # Ignored columns, such as identifiers and dates, let the answers be joined to the table.
        self.copied = [] if args.with_input else reading.copied

    def header(self) -> list[str]:
        names = list(self.reading.table.headings) if self.args.with_input else []
        names.append("prediction")
        for rank in range(1, self.n_choices + 1):
            names += [f"choice_{rank}", f"probability_{rank}"]
        if self.args.proba:
            names += [f"P({label})" for label in self.classes]
        if self.args.explain:
            names.append("reasons")
        return names + [column.name for column in self.copied]

    def columns(self, block: Block, rows: list[Row], answers: Answers) -> list[Iterable[str]]:
        columns: list[Iterable[str]] = []
        if self.args.with_input:
            columns += map(as_cells, block.columns)
        columns.append([self.class_cells.get(label, "") for label in answers.predictions])
        if self.n_choices:
            columns += zip(*map(self._choices, answers.posteriors))
        if self.args.proba:
            for probabilities in zip(*answers.posteriors):
                columns.append(map(format, probabilities, repeat(PROBABILITY_FORMAT)))
        if self.args.explain:
            columns.append(map(self._reasons, rows, answers.predictions))
        return columns + [as_cells(column.cells(block)) for column in self.copied]

    def _choices(self, posterior: list[float]) -> list[str]:
        """The cells of the likeliest classes, each followed by its probability."""
        ranking = sorted(range(len(posterior)), key=posterior.__getitem__, reverse=True)
        cells = []
        for k in ranking[: self.n_choices]:
            cells.append(self.class_cells[self.classes[k]])
            cells.append(format(posterior[k], PROBABILITY_FORMAT))
        return cells

    def _reasons(self, row: Row, prediction: Label) -> str:
        return as_cell(reasons(self.fitted, self.reading.schema.features, row, prediction))


class Totals:
    """What the summary says of the predictions. Its memory does not grow with the rows."""

    def __init__(self, model: Classifier, reading: Reading, args: Namespace) -> None:
        self.model = model
        self.reading = reading
        self.args = args
        self.ranges = Fitted(model).ranges()
        self.places = {key: place for place, key in enumerate(reading.schema.features)}
        self.far_out: Counter[str] = Counter()  # cells, by the name of their column
        self.predicted: Counter[Label] = Counter()  # rows, by their prediction
        self.n_compared = 0  # rows that have both a label and a prediction
        self.n_right = 0

    def add(self, rows: list[Row], labels: Sequence[Label], predictions: list[Label]) -> None:
        self._count_far_out_numbers(rows)
        for (label, prediction), n_rows in Counter(zip(labels, predictions)).items():
            self.predicted[prediction] += n_rows
            if label is not None and prediction is not None:
                self.n_compared += n_rows
                if label == prediction:
                    self.n_right += n_rows

    def _count_far_out_numbers(self, rows: list[Row]) -> None:
        for key, (lowest, highest) in self.ranges.items():
            place = key if isinstance(rows[0], dict) else self.places[key]
            numbers = [row[place] for row in rows]
            far_out = [x for x in numbers if x is not None and not lowest <= x <= highest]
            if far_out:
                self.far_out[self.reading.schema.features[key].name] += len(far_out)

    def summary(self) -> Iterator[Fact]:
        if self.far_out:
            columns = [f"{plural(n, 'cell')} of {name}" for name, n in self.far_out.most_common()]
            yield "caution", f"numbers far outside all training tell nothing: {some_of(columns)}"
        if self.args.min_confidence is not None:
            rows = plural(self.predicted[None], "row")
            cause = f"a confidence below {self.args.min_confidence:g} or no evidence"
            yield "unsure", f"{rows} left empty, for {cause}"
        if self.args.threshold is not None:
            rarer, _ = _rarer_first(self.model)
            rows = plural(self.predicted[rarer], "row")
            yield "rarer", f"{rarer} in {rows}, where P({rarer}) is {self.args.threshold:g} or more"
        if self.n_compared:
            name = self.reading.table.names[self.reading.target.position or 0]
            matches = f"{self.n_right:,} of {plural(self.n_compared, 'prediction')} match {name}"
            yield "accuracy", f"{self.n_right / self.n_compared:.1%}: {matches}"
