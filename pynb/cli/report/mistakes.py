"""Where the model went wrong: the classes that it confuses, and the rows that it was surest of."""

from __future__ import annotations

import math
from heapq import nsmallest

from ..evaluation import Evaluation, wording
from ..evaluation.figures import Figures
from ..reasons import cells_by_key, describe_cell
from .markup import card, html_table, table_card, table_row, text

MOST_MISTAKES = 10
MOST_CELLS_OF_A_ROW = 4  # With its line number, these are enough to recognise a row.


def confusions(figures: Figures) -> str:
    """The confusion matrix, or with many classes its largest cells."""
    if not wording.matrix_fits(figures):
        return table_card(wording.confusions_table(figures))
    table = wording.matrix_table(figures)
    rows = []
    for truth, counts in enumerate(figures["confusion_matrix"]):
        cells = []
        for prediction, count in enumerate(counts):
            style = "right" if prediction == truth else "wrong"
            shade = math.sqrt(count / (sum(counts) or 1))  # The root keeps small shares visible.
            cells.append(f'<td class={style} style="--share:{shade:.2f}">{count:,}')
        name, *_ = table.rows[truth]
        rows.append(table_row(name, cells))
    return card(table.title, html_table(table.header, rows))


def surest_mistakes(evaluation: Evaluation, figures: Figures) -> str:
    """The wrong predictions with the highest probability, each with its line in the file."""
    outcomes = evaluation.outcomes
    chances_of_truths = outcomes.chances_of_truths()

    def surest_first(i: int) -> tuple[float, float]:
        """Of rows whose confidence rounds to 1, the one whose label was least likely is first."""
        return -outcomes.confidences[i], chances_of_truths[i]

    # A model is bound to miss a class that it has not seen, so that casts no doubt on the label.
    verdicts = enumerate(zip(outcomes.is_right, outcomes.is_new_class))
    wrong = [i for i, (is_right, is_new_class) in verdicts if not is_right and not is_new_class]
    if not wrong:
        return ""
    features = evaluation.experiment.reading.schema.features
    key_of = {column.name: key for key, column in features.items()}
    strongest_columns = list(figures["importance"])[:MOST_CELLS_OF_A_ROW]
    rows = []
    for i in nsmallest(MOST_MISTAKES, wrong, key=surest_first):
        values = cells_by_key(features, outcomes.rows[i])
        evidence = [describe_cell(name, values[key_of[name]]) for name in strongest_columns]
        cells = [
            outcomes.truths[i],
            outcomes.predictions[i],
            f"{outcomes.confidences[i]:.1%}",
            ", ".join(evidence),
        ]
        rows.append(table_row(str(outcomes.lines[i]), (f"<td>{text(cell)}" for cell in cells)))
    source = (evaluation.test_table or evaluation.experiment.reading).table.source
    header = ["line", "labelled", "predicted", "sure", "its strongest columns"]
    return card(f"Lines to check in {source.name}", html_table(header, rows, "prose"))
