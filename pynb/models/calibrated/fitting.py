"""From a sample of the rows to the weights."""

from __future__ import annotations

from operator import sub

from ...classifier.batch import Batch
from .evidence import EVIDENCE
from .regression import Regression, TwoClassRegression
from .sample import Sample, comparable, copied_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...hints import Any, Counts, Key, Sequence
    from ...rows.examples import TrainingBlock
    from .counting import Calibrated
    from .evidence import Run
    from .sample import Cells
    from .scoring import CalibratedTraining, WeightedScorer

# Work is rows × terms × classes. The sample has enough rows for the usual work, within these bounds.
FEWEST_ROWS, MOST_ROWS = 1000, 4000
USUAL_WORK, MOST_WORK = 200_000, 2_000_000


class SampledBatch(Batch):
    """A batch that also keeps a sample of its rows."""

    likelihood: Calibrated

    def __init__(self, training: CalibratedTraining) -> None:
        super().__init__(training)
        self.sample = Sample()

    def most_rows(self) -> int:
        classes = max(len(self.weights), len(self.training.classes))
        texts = list(self.likelihood.kinds.values()).count("text")  # Each is as much work as 80 terms.
        work = (self.likelihood.term_count() + 80 * texts + 10) * (classes if classes > 2 else 1)
        return max(1, min(max(USUAL_WORK // work, FEWEST_ROWS), MOST_ROWS, MOST_WORK // work))

    def add_block(self, block: TrainingBlock) -> None:
        super().add_block(block)
        ignored = {column for column, kind in self.likelihood.given.items() if kind not in EVIDENCE}
        rows = comparable(*self.likelihood.as_table(block.rows, block.keys), ignored)
        self.sample.add(rows, block.labels, block.weights or [1] * len(rows), self.most_rows())


def arranged(batch: SampledBatch, learned: bool) -> tuple[list[Cells], list[Run], list[float]]:
    """The sample's rows, their runs, and how much each counts in the loss."""
    training, sample = batch.training, batch.sample
    classes = {
        k: sample.classes[label].chosen(sample.quota)
        for k, label in enumerate(training.classes)
        if label in sample.classes
    }
    copies = copied_rows(list(filter(None, classes.values())))
    rows: list[Cells] = []
    runs: list[Run] = []
    counts: list[float] = []
    observations, stride = 0.0, 1 + (len(classes) - 1) // batch.most_rows()
    for k in sorted(classes)[::stride]:
        whole, sampled = batch.weights[training.classes[k]], sum(classes[k].values())
        by_weight: dict[float, list[Cells]] = {}
        for row, weight in classes[k].items():
            observations += 1 if copies and row in copies else weight
            left_out = weight if weight < 1 or copies and row in copies else 1
            by_weight.setdefault(left_out if learned else 0, []).append(row)
        for left_out, alike in by_weight.items():
            if left_out < whole * (1 - 1e-9):  # A class's only row has nothing to be judged by.
                runs.append((k, left_out, len(rows), len(rows) + len(alike)))
                rows += alike
                counts += [classes[k][row] * whole / sampled for row in alike]
    scale = min(observations, 1e5) / (sum(counts) or 1)
    return rows, runs, [count * scale for count in counts]


def cells_by_column(rows: list[Cells]) -> dict[Key, Sequence[Any]]:
    layouts = {keys for keys, _ in rows}
    if len(layouts) == 1:
        return dict(zip(rows[0][0], zip(*[cells for _, cells in rows])))
    records = [dict(zip(keys, cells)) for keys, cells in rows]
    return {key: [record.get(key) for record in records] for key in {key for keys in layouts for key in keys}}


def fitted_weights(scorer: WeightedScorer, batch: SampledBatch, learned: bool) -> Counts:
    """If the model has `learned` the batch, each row is judged as if it alone had been held out."""
    rows, runs, counts = arranged(batch, learned)
    cells, classes = cells_by_column(rows), scorer.classes
    columns = [
        scorer.column(key) for key in scorer.keys if key in cells and scorer.likelihood.kind(key) in EVIDENCE
    ]
    if not columns or len({run[0] for run in runs}) < 2:
        return {}
    names = [(column.key, term) for column in columns for term in range(len(column.tilted))]
    terms = [term for column in columns for term in column.bare(cells[column.key], runs)]
    truths = [k for k, _, start, end in runs for _ in range(start, end)]
    priors, enough = (
        scorer.bare_priors,
        len(rows) >= 5 * len(classes),
    )  # for each class to have its own numbers
    tilted = [enough and len(classes) > 2 and each for column in columns for each in column.tilted]
    if len(classes) == 2:
        odds: Any = [list(map(sub, first, second)) for first, second in terms]
        regression: Regression = TwoClassRegression([odds], [priors[0] - priors[1]], truths, counts)
    else:
        regression = Regression(list(map(list, zip(*terms))), priors, truths, counts)
    weights, own = regression.fit(scorer.start * scorer.trust, tilted, enough)
    fitted: Counts = {("weight",) + name: weight / scorer.trust for name, weight in zip(names, weights)}
    for label, numbers in zip(classes, own):
        fitted[("intercept", label)] = numbers[-1]
        fitted.update({("tilt",) + name + (label,): x / scorer.trust for name, x in zip(names, numbers) if x})
    return fitted
