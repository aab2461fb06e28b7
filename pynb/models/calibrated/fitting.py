"""From a sample of the rows to the weights."""

from __future__ import annotations

from operator import sub

from ...classifier.batch import Batch
from .evidence import EVIDENCE
from .regression import Regression, TwoClassRegression
from .sample import Sample, by_column, comparable, copied_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...hints import Any, Counts, Sequence
    from ...rows.examples import TrainingBlock
    from .counting import Calibrated
    from .evidence import Bare, Run
    from .sample import Cells
    from .scoring import CalibratedTraining, WeightedScorer

FEWEST_ROWS, MOST_ROWS, TEXT_ROWS = 1000, 4000, 2500
USUAL_WORK, MOST_WORK = 200_000, 2_000_000  # rows × terms × classes


class SampledBatch(Batch):
    """A batch that also keeps a sample of its rows."""

    likelihood: Calibrated

    def __init__(self, training: CalibratedTraining) -> None:
        super().__init__(training)
        self.sample = Sample()

    def most_rows(self) -> int:
        classes = max(len(self.weights), len(self.training.classes))
        texts = list(self.likelihood.kinds.values()).count("text")
        # A row itself costs about as much as 10 terms, and splitting a text 15.
        work = (self.likelihood.term_count() + 10 + 15 * texts) * (classes if classes > 2 else 1)
        wanted = TEXT_ROWS if texts else min(max(USUAL_WORK // work, FEWEST_ROWS), MOST_ROWS)
        return max(1, min(wanted, MOST_WORK // work))

    def add_block(self, block: TrainingBlock) -> None:
        super().add_block(block)
        ignored = {column for column, kind in self.likelihood.given.items() if kind not in EVIDENCE}
        rows = comparable(*self.likelihood.as_table(block.rows, block.keys), ignored)
        self.sample.add(rows, block.labels, block.weights or [1] * len(rows), self.most_rows())

    def arranged(self, learned: bool) -> tuple[list[Cells], list[Run], list[float]]:
        """The sample's rows, their runs, and how much each counts, so that classes keep their shares."""
        chosen = self.sample.chosen()
        copies = copied_rows(list(chosen.values()))
        present = [(k, label) for k, label in enumerate(self.training.classes) if label in chosen]
        stride = 1 + len(present) // (self.most_rows() + 1)  # There may be more classes than rows.
        rows: list[Cells] = []
        runs: list[Run] = []
        counts: list[float] = []
        observations = 0.0
        for k, label in present[::stride]:
            alike: dict[float, list[tuple[Cells, float]]] = {}
            whole, sampled = self.weights[label], sum(chosen[label].values())
            for row, weight in chosen[label].items():
                is_one = weight <= 1 or row in copies
                observations += min(weight, 1) if is_one else weight
                left_out = (weight if is_one else 1) if learned else 0
                alike.setdefault(left_out, []).append((row, weight * whole / sampled))
            for left_out, run in alike.items():
                if left_out < whole * (1 - 1e-9):  # A class's only row has nothing to be judged by.
                    runs.append((k, left_out, len(rows), len(rows) + len(run)))
                    rows += [row for row, _ in run]
                    counts += [count for _, count in run]
        scale = min(observations, 1e5) / (sum(counts) or 1)  # More would only blur the arithmetic.
        return rows, runs, [count * scale for count in counts]


def bare_terms(column: Any, values: Sequence[Any], runs: list[Run]) -> Bare:
    """The column's bare terms. Where values repeat, each is worked out once in a run."""
    if len(set(values)) > len(values) / 2:
        return column.bare(values, runs)  # type: ignore[no-any-return]
    distinct: list[Any] = []
    places: list[int] = []
    shorter = []
    for k, weight, start, end in runs:
        place = {value: index for index, value in enumerate(set(values[start:end]), len(distinct))}
        shorter.append((k, weight, len(distinct), len(distinct) + len(place)))
        distinct += sorted(place, key=place.__getitem__)
        places += map(place.__getitem__, values[start:end])
    return [[[each[place] for place in places] for each in term] for term in column.bare(distinct, shorter)]


def fitted_weights(scorer: WeightedScorer, batch: SampledBatch, learned: bool) -> Counts:
    """If the model has `learned` the batch, each row is judged as if it alone had been held out."""
    rows, runs, counts = batch.arranged(learned)
    truths = [k for k, _, start, end in runs for _ in range(start, end)]
    cells, classes, priors = by_column(rows), scorer.classes, scorer.bare_priors
    keys = [key for key in cells if scorer.likelihood.kind(key) in EVIDENCE]
    if not keys or len(set(truths)) < 2:
        return {}
    columns = list(map(scorer.column, keys))
    names = [(column.key, term) for column in columns for term in range(len(column.tilted))]
    terms = [term for column in columns for term in bare_terms(column, cells[column.key], runs)]
    if len(classes) == 2:
        odds: Any = [list(map(sub, first, second)) for first, second in terms]
        regression: Regression = TwoClassRegression([odds], [priors[0] - priors[1]], truths, counts)
    else:
        regression = Regression(list(map(list, zip(*terms))), priors, truths, counts)
    by_class = len(rows) >= 5 * len(classes)  # Fewer rows cannot give each class numbers of its own.
    tilted = [by_class and len(classes) > 2 and each for column in columns for each in column.tilted]
    trust = scorer.trust
    weights, own = regression.fit(scorer.start * trust, 1 / trust**2, tilted, by_class)
    fitted: Counts = {("weight",) + name: weight / trust for name, weight in zip(names, weights)}
    for label, numbers in zip(classes, own):
        fitted[("intercept", label)] = numbers[-1]
        fitted.update({("tilt",) + name + (label,): x / trust for name, x in zip(names, numbers) if x})
    return fitted
