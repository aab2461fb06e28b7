"""Each fast path really runs, may decline, and cannot hide a fault behind the plain code.

test_shortcuts.py shows that their answers are right.
"""

import random
from pkgutil import resolve_name
from typing import Callable, NamedTuple

import pytest

from pynb import (
    BernoulliNB,
    CalibratedNB,
    CategoricalNB,
    GaussianNB,
    MixedNB,
    MultinomialNB,
    TextNB,
)
from pynb.errors import Declined
from tests.support import close_to

LABELS = [0, 1] * 60
BY_CLASS = [0.3, 2] * 60
BY_ROW = [0.3, 2, 1, 0.7, 0] * 24


def rows_of(make_row):
    rng = random.Random(0)
    return [make_row(rng, label) for label in LABELS]


NUMBERS = rows_of(lambda rng, k: [rng.gauss(k, 1) for _ in range(4)])
APART = rows_of(lambda rng, k: [rng.gauss(30 * k, 1)])
COUNTS = rows_of(lambda rng, k: [rng.randrange(3 + k) for _ in range(4)])
WIDE = rows_of(lambda rng, k: [rng.randrange(2 + k) for _ in range(40)])
NAMES = rows_of(lambda rng, k: [f"c{rng.randrange(3 + k)}", f"d{rng.randrange(5)}"])
MESSAGES = rows_of(lambda rng, k: " ".join(f"w{rng.randrange(300) + 30 * k}" for _ in range(6)))
BAGS = [dict.fromkeys(message.split(), 2) for message in MESSAGES]
RECORDS = [[numbers[0], names[0]] for numbers, names in zip(NUMBERS, NAMES)]


def array(rows):
    return pytest.importorskip("numpy").array(rows)


def matrix(rows):
    return pytest.importorskip("scipy.sparse").csr_matrix(rows)


# Each job returns a table of numbers.


def probabilities(make, rows, form=list):
    return lambda: make().fit(rows, LABELS).predict_proba(form(rows))


def labels(make, rows):
    return lambda: [make().fit(rows, LABELS).predict(rows)]


def fitting(make, rows, form=list, weights=None):
    return lambda: make().fit(form(rows), LABELS, weights).predict_proba(rows[:1])


def stream(make, rows):
    def job():
        model = make().fit(rows, LABELS)
        model.predict(rows[:1])
        return model.partial_fit(rows[:1], LABELS[:1]).predict_proba(rows[:1])

    return job


class Path(NamedTuple):
    where: str  # the name under which its caller finds it
    job: Callable  # that must take the path
    may_decline: bool = True


FAST = "pynb.scoring.fast:"
SINGLE_ROW = "pynb.learning.state:ModelState.learn_single_row"
PATHS = {
    "a batch": Path(FAST + "fast_scores", probabilities(MixedNB, RECORDS)),
    "Gaussians": Path(FAST + "distances.gaussian_scores", probabilities(GaussianNB, NUMBERS)),
    "counts": Path(FAST + "distances.dot_products", probabilities(MultinomialNB, COUNTS)),
    "flags": Path(FAST + "distances.dot_products", probabilities(BernoulliNB, COUNTS)),
    "unclipped": Path(FAST + "distances.unclipped", probabilities(CalibratedNB, NUMBERS)),
    "clipped": Path(FAST + "distances.clipped_heights", probabilities(CalibratedNB, APART)),
    "packed names": Path(FAST + "packing.sums", probabilities(CategoricalNB, NAMES)),
    "packed words": Path(FAST + "packing.sums", probabilities(TextNB, MESSAGES)),
    "packed counts": Path(FAST + "packing.sums", probabilities(MultinomialNB, BAGS)),
    "winners of names": Path(FAST + "packing.winners", labels(CategoricalNB, NAMES)),
    "winners of words": Path(FAST + "packing.winners", labels(TextNB, MESSAGES)),
    "a vocabulary": Path(FAST + "packing.all_packs", probabilities(TextNB, MESSAGES)),
    "array of numbers": Path(FAST + "array_scores", probabilities(GaussianNB, NUMBERS, array)),
    "array of counts": Path(FAST + "array_scores", probabilities(MultinomialNB, COUNTS, array)),
    "sparse counts": Path(FAST + "array_scores", probabilities(MultinomialNB, WIDE, matrix)),
    "sparse flags": Path(FAST + "array_scores", probabilities(BernoulliNB, WIDE, matrix)),
    "moments": Path("pynb.models.gaussian.column:list_moments", fitting(GaussianNB, NUMBERS)),
    "moments of an array": Path(
        "pynb.models.gaussian:array_moments", fitting(GaussianNB, NUMBERS, array), may_decline=False
    ),
    "moments with class weights": Path(
        "pynb.models.gaussian.column:list_moments", fitting(GaussianNB, NUMBERS, list, BY_CLASS)
    ),
    "weighted moments of an array": Path(
        "pynb.models.gaussian:weighted_array_moments",
        fitting(GaussianNB, NUMBERS, array, BY_ROW),
        may_decline=False,
    ),
    "weighted sums of a sparse matrix": Path(
        "pynb.inputs.features.counts:Amounts.array_amounts",
        fitting(MultinomialNB, WIDE, matrix, BY_ROW),
    ),
    "sums of an array": Path(
        "pynb.inputs.features.counts:Amounts.array_amounts", fitting(MultinomialNB, COUNTS, array)
    ),
    "sums of a sparse matrix": Path(
        "pynb.inputs.features.counts:Amounts.array_amounts", fitting(MultinomialNB, WIDE, matrix)
    ),
    "a row of numbers": Path(SINGLE_ROW, stream(GaussianNB, NUMBERS)),
    "a row of names": Path(SINGLE_ROW, stream(CategoricalNB, NAMES)),
    "a row of counts": Path(SINGLE_ROW, stream(MultinomialNB, BAGS)),
    "a mixed row": Path(SINGLE_ROW, stream(MixedNB, RECORDS)),
    "a message": Path(SINGLE_ROW, stream(TextNB, MESSAGES)),
    "renewed curves": Path(
        "pynb.models.gaussian.column:OwnCurves.renew",
        stream(GaussianNB, NUMBERS),
        may_decline=False,
    ),
    "renewed names": Path(
        "pynb.models.counted.categorical:SmoothedLookup.renew",
        stream(CategoricalNB, NAMES),
        may_decline=False,
    ),
}
all_paths = pytest.mark.parametrize("path", PATHS.values(), ids=PATHS)


def replace(monkeypatch, path, function):
    monkeypatch.setattr(path.where.replace(":", "."), function)


def raising(error):
    def function(*arguments):
        raise error

    return function


@all_paths
def test_it_runs_to_its_end(path, monkeypatch):
    original = resolve_name(path.where)
    results = []

    def watched(*arguments):
        results.append(original(*arguments))
        return results[-1]

    replace(monkeypatch, path, watched)
    path.job()
    assert results
    assert not any(result is False for result in results)  # which is how `renew` gives up


@all_paths
@pytest.mark.parametrize("fault", [TypeError, ValueError, KeyError, OverflowError])
def test_a_fault_in_it_is_not_hidden(path, fault, monkeypatch):
    replace(monkeypatch, path, raising(fault("planted")))
    with pytest.raises(fault, match="planted"):
        path.job()


@pytest.mark.parametrize("name", [name for name, path in PATHS.items() if path.may_decline])
def test_if_it_declines_the_answers_stay(name, monkeypatch):
    path = PATHS[name]
    expected = path.job()
    replace(monkeypatch, path, raising(Declined()))
    assert path.job() == close_to(expected)


@pytest.mark.parametrize("copies", [1, 30])
def test_a_type_error_in_smoothing_does_not_pass_for_a_cell_that_cannot_be_hashed(
    copies, monkeypatch
):
    model = CategoricalNB().fit(NAMES, LABELS)
    smoothing = "pynb.models.counted.smoothing.Smoothing.logs"
    monkeypatch.setattr(smoothing, raising(TypeError("planted")))
    with pytest.raises(TypeError, match="planted"):
        model.predict_proba(NAMES[:1] * copies)
