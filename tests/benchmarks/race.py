"""pynb against scikit-learn and river, from the same lists, in one run, on one thread.

    python -m tests.benchmarks.race [start gaussian arrays tables counts text saving river]

Each CPU time is the best of several turns, which the two sides take alternately. pynb estimates on
first use, so its fit includes one prediction, and its batch prediction starts from a fresh fit.
"""

import compileall
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from time import process_time

import numpy
import pandas
import polars
import pyarrow
from river import feature_extraction
from river import naive_bayes as river
from sklearn import naive_bayes as sklearn
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from threadpoolctl import threadpool_limits

import pynb
from pynb.datasets import load_iris
from pynb.export import to_source
from tests.benchmarks import workloads
from tests.support import ROOT


def cpu_time():
    """That of this process and its children, which other work on the machine disturbs least."""
    children = getrusage(RUSAGE_CHILDREN)
    return process_time() + children.ru_utime + children.ru_stime


def seconds(job, prepare):
    """One turn. A quick job repeats for 20 ms, unless it needs preparing anew each time."""
    state, calls, start = (prepare(),) if prepare else (), 0, cpu_time()
    while not calls or (not prepare and cpu_time() - start < 0.02):
        batch = max(calls, 1)
        for _ in range(batch):
            job(*state)
        calls += batch
    return (cpu_time() - start) / calls


def spelled(time):
    unit, scale = ("s", 1) if time >= 1 else ("ms", 1e3) if time >= 1e-3 else ("µs", 1e6)
    return f"{time * scale:.3g} {unit}"


def race(name, ours, theirs, prepare=None, per=1):
    turns = []
    while len(turns) < 3 or (len(turns) < 9 and sum(map(sum, turns)) < 3):
        turns.append((seconds(ours, prepare), seconds(theirs, None)))
    mine, peer = (min(side) / per for side in zip(*turns))
    ratio = peer / mine
    digits = 2 if ratio < 10 else 0
    print(f"| {name} | {spelled(mine)} | {spelled(peer)} | {ratio:.{digits}f} |", flush=True)


def fit_and_predict(name, make_ours, make_theirs, X, y, fit=True, one=False):
    def fit_ours():
        return make_ours().fit(X, y)

    first, theirs = X[:1], make_theirs().fit(X, y)
    if fit:
        race(f"{name}: fit", lambda: fit_ours().predict(first), lambda: make_theirs().fit(X, y))
    race(
        f"{name}: predict all",
        lambda model: model.predict(X),
        lambda: theirs.predict(X),
        prepare=fit_ours,
    )
    if one:
        ours, singles = fit_ours(), [[row] for row in X[:20]]
        race(
            f"{name}: one row",
            lambda: list(map(ours.predict_proba, singles)),
            lambda: list(map(theirs.predict_proba, singles)),
            per=len(singles),
        )


def later_batch(name, make_ours, make_theirs, X, y):
    ours, theirs = make_ours().fit(X, y), make_theirs().fit(X, y)
    race(f"{name}: a later batch", lambda: ours.predict(X), lambda: theirs.predict(X))


def start():
    X, y = load_iris()
    job = f"GaussianNB().fit({X}, {y}).predict([[5, 3, 4, 1]])"

    def process(code, folder=ROOT):
        return partial(subprocess.run, [sys.executable, "-c", code], cwd=folder, check=True)

    compileall.compile_dir(ROOT / "pynb", quiet=1)  # as pip does, and did for scikit-learn
    theirs = process(f"from sklearn.naive_bayes import GaussianNB; {job}")
    race(
        "new process: import, fit, predict", process(f"from pynb import GaussianNB; {job}"), theirs
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "iris.py").write_text(to_source(pynb.GaussianNB().fit(X, y)))
        compileall.compile_dir(folder, quiet=1)
        race(
            "new process: exported file",
            process("import iris; iris.model.predict([[5, 3, 4, 1]])", folder),
            theirs,
        )


def weighted_fit(name, X, y, weights):
    race(
        f"Gaussian 10,000 × 20, {name}: fit",
        lambda: pynb.GaussianNB().fit(X, y, weights).predict(X[:1]),
        lambda: sklearn.GaussianNB().fit(X, y, weights),
    )


def gaussian():
    X, y = load_iris()
    fit_and_predict("iris", pynb.GaussianNB, sklearn.GaussianNB, X, y, one=True)
    ours, theirs = pynb.GaussianNB().fit(X, y), sklearn.GaussianNB().fit(X, y)
    row, label = X[:1], y[:1]
    ours.predict(row)  # It now has tables, which must follow what it learns.
    race(
        "iris: partial_fit of one row",
        lambda: ours.partial_fit(row, label),
        lambda: theirs.partial_fit(row, label),
    )
    X, y = workloads.measurements(10_000, 20)
    weighted_fit("lists, a weight for each class", X, y, [1.0 + label for label in y])
    by_row = numpy.random.default_rng(0).random(len(y))
    weighted_fit("lists, a weight for each row", X, y, by_row.tolist())
    weighted_fit("NumPy array, a weight for each row", numpy.array(X), numpy.array(y), by_row)
    for shape in [
        (60, 4, 3),
        (170, 4, 3),
        (10_000, 4, 2),
        (100_000, 4, 2),
        (10_000, 50, 2),
        (100_000, 50, 2),
        (10_000, 4, 10),
        (10_000, 50, 10),
    ]:
        name = "Gaussian {:,} × {}, {} classes".format(*shape)
        fit_and_predict(name, pynb.GaussianNB, sklearn.GaussianNB, *workloads.measurements(*shape))


def arrays():
    X, y = workloads.measurements(20_000, 20)
    rows = workloads.named(X)
    name = "Gaussian 20,000 × 20"
    fit_and_predict(
        f"{name}, NumPy array", pynb.GaussianNB, sklearn.GaussianNB, numpy.array(X), numpy.array(y)
    )
    fit_and_predict(
        f"{name}, pandas frame", pynb.GaussianNB, sklearn.GaussianNB, pandas.DataFrame(rows), y
    )

    for library, make in [("polars", polars.DataFrame), ("Arrow", pyarrow.Table.from_pylist)]:
        fit_and_predict(f"{name}, {library}", pynb.GaussianNB, sklearn.GaussianNB, make(rows), y)
    for shape in [(200_000, 4, 2), (10_000, 50, 10), (300, 10, 3)]:
        name = "Gaussian {:,} × {}, {} classes, NumPy array".format(*shape)
        fit_and_predict(
            name,
            pynb.GaussianNB,
            sklearn.GaussianNB,
            *map(numpy.array, workloads.measurements(*shape)),
        )
    for model in ["MultinomialNB", "BernoulliNB"]:
        data = map(numpy.array, workloads.counts(10_000, 50))
        fit_and_predict(
            f"{model} 10,000 × 50, NumPy array",
            getattr(pynb, model),
            getattr(sklearn, model),
            *data,
        )

    def vectorized():
        return make_pipeline(DictVectorizer(sparse=False), sklearn.GaussianNB())

    fit_and_predict("Gaussian 20,000 × 20, dicts", pynb.GaussianNB, vectorized, rows, y, one=True)


def encoded():
    return make_pipeline(OrdinalEncoder(), sklearn.CategoricalNB())


class Glued:
    """What scikit-learn needs for a mixed table: two models, with the prior counted once."""

    def halves(self, X):
        half = len(X[0]) // 2
        return [row[:half] for row in X], [row[half:] for row in X]

    def fit(self, X, y):
        numbers, names = self.halves(X)
        self.numbers, self.names = sklearn.GaussianNB().fit(numbers, y), encoded().fit(names, y)
        return self

    def predict_proba(self, X):
        numbers, names = self.halves(X)
        odds = (
            self.numbers.predict_proba(numbers)
            * self.names.predict_proba(names)
            / self.numbers.class_prior_
        )
        return odds / odds.sum(axis=1, keepdims=True)

    def predict(self, X):
        return self.numbers.classes_[self.predict_proba(X).argmax(axis=1)]


def tables():
    for shape in [(200, 6), (10_000, 20)]:
        size, small = "{:,} × {}".format(*shape), shape[0] < 1000
        fit_and_predict(
            f"categories {size}",
            pynb.CategoricalNB,
            encoded,
            *workloads.categories(*shape),
            one=small,
        )
        fit_and_predict(f"mixed {size}", pynb.MixedNB, Glued, *workloads.mixed(*shape), one=small)
    for shape in [(10_000, 20, 3), (10_000, 20, 12), (10_000, 15, 12)]:
        name = "categories {:,} × {}, {} classes".format(*shape)
        fit_and_predict(name, pynb.CategoricalNB, encoded, *workloads.categories(*shape))


def counts():
    for name in ["MultinomialNB", "BernoulliNB", "ComplementNB"]:
        ours, theirs = getattr(pynb, name), getattr(sklearn, name)
        fit_and_predict(
            f"{name}, lists 200 × 10", ours, theirs, *workloads.counts(200, 10), one=True
        )
        fit_and_predict(f"{name}, lists 10,000 × 50", ours, theirs, *workloads.counts(10_000, 50))
        vectorized = partial(lambda make: make_pipeline(DictVectorizer(), make()), theirs)
        rows, labels = workloads.word_counts(10_000)
        matrix = DictVectorizer().fit_transform(rows)
        fit_and_predict(f"{name}, sparse matrix of 10,000 rows", ours, theirs, matrix, labels)
        later_batch(f"{name}, sparse matrix of 10,000 rows", ours, theirs, matrix, labels)
        fit_and_predict(f"{name}, 10,000 dicts", ours, vectorized, *workloads.word_counts(10_000))


def text():
    def vectorized():
        return make_pipeline(CountVectorizer(), sklearn.MultinomialNB())

    if workloads.sms():
        fit_and_predict("5,574 SMS messages", pynb.TextNB, vectorized, *workloads.sms(), one=True)
    for rows in [200, 50_000]:
        fit_and_predict(
            f"{rows:,} made-up messages", pynb.TextNB, vectorized, *workloads.messages(rows)
        )
    long = workloads.messages(2000, classes=25, words=200)
    fit_and_predict(
        "2,000 made-up messages of 200 words, 25 classes", pynb.TextNB, vectorized, *long
    )
    X, y = workloads.messages(10_000, classes=25)
    fit_and_predict("10,000 made-up messages, 25 classes", pynb.TextNB, vectorized, X, y)
    later_batch("10,000 made-up messages, 25 classes", pynb.TextNB, vectorized, X, y)


def saving():
    """Here the peer is pynb's own `loads`."""
    for X, y in filter(None, [workloads.sms(), workloads.messages(20_000, 100_000, classes=5)]):
        model = pynb.TextNB().fit(X, y)
        name = f"dumps of {model.n_features_in_:,} words, against loads"
        race(name, partial(pynb.dumps, model), partial(pynb.loads, pynb.dumps(model)))


def row_by_row(name, make_ours, make_theirs, X, y, predict=True):
    def ours():
        model = make_ours().partial_fit(X[:1], y[:1])
        for row, label in zip(X[1:], y[1:]):
            if predict:
                model.predict_proba([row])
            model.partial_fit([row], [label])
        model.predict_proba(X[:1])

    def theirs():
        model = make_theirs()
        for row, label in zip(X, y):
            if predict:
                model.predict_proba_one(row)
            model.learn_one(row, label)
        model.predict_proba_one(X[0])

    race(
        f"river, {name}: {'predict, then learn' if predict else 'learn only'}",
        ours,
        theirs,
        per=len(X),
    )


class RiverGlued:
    """What river needs for a mixed table: one model for the numbers, and one for the names."""

    def __init__(self):
        self.parts = [(float, river.GaussianNB()), (str, river.CategoricalNB())]

    def shares(self, row):
        return [
            (model, {k: v for k, v in row.items() if type(v) is kind}) for kind, model in self.parts
        ]

    def learn_one(self, row, label):
        for model, cells in self.shares(row):
            model.learn_one(cells, label)

    def predict_proba_one(self, row):
        return [model.predict_proba_one(cells) for model, cells in self.shares(row)]


def streams():
    for shape in [(300, 4, 3), (1000, 30, 2)]:
        X, y = workloads.measurements(*shape)
        name = "Gaussian {:,} × {}, {} classes".format(*shape)
        row_by_row(name, pynb.GaussianNB, river.GaussianNB, workloads.named(X), y)
    row_by_row(name, pynb.GaussianNB, river.GaussianNB, workloads.named(X), y, predict=False)
    for rows, columns in [(200, 6), (1000, 12), (2000, 20)]:
        X, y = workloads.categories(rows, columns)
        row_by_row(
            f"categories {rows:,} × {columns}",
            pynb.CategoricalNB,
            river.CategoricalNB,
            workloads.named(X),
            y,
        )
        X, y = workloads.mixed(rows, columns)
        row_by_row(f"mixed {rows:,} × {columns}", pynb.MixedNB, RiverGlued, workloads.named(X), y)
    for name in ["MultinomialNB", "BernoulliNB", "ComplementNB"]:
        for rows in [100, 500]:
            row_by_row(
                f"{name}, {rows} dicts",
                getattr(pynb, name),
                getattr(river, name),
                *workloads.word_counts(rows),
            )

    def bag_of_words():
        return feature_extraction.BagOfWords() | river.MultinomialNB()

    for rows in [200, 3000]:
        X, y = workloads.sms() or workloads.messages(rows)
        row_by_row(f"{rows:,} messages", pynb.TextNB, bag_of_words, X[:rows], y[:rows])


RACES = {"start": start, "gaussian": gaussian, "arrays": arrays, "tables": tables}
RACES |= {"counts": counts, "text": text, "saving": saving, "river": streams}

if __name__ == "__main__":
    print("| Work | pynb | Peer | Peer ÷ pynb |\n|---|--:|--:|--:|")
    with threadpool_limits(1):
        for chosen in sys.argv[1:] or RACES:
            RACES[chosen]()
