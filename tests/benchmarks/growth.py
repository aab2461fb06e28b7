"""Time and memory at ten times the size. Run: python -m tests.benchmarks.growth"""

import time
import timeit
import tracemalloc
from itertools import cycle, islice

from pynb import (
    BernoulliNB,
    CalibratedNB,
    CategoricalNB,
    GaussianNB,
    MixedNB,
    MultinomialNB,
    TextNB,
)
from tests.benchmarks import workloads


def best(job, number=1):
    """CPU time, with the garbage collector on, as it is in a real program."""
    timer = timeit.Timer(job, "import gc; gc.enable()", timer=time.process_time)
    return min(timer.repeat(5, number))


def fit_and_predict(model, data):
    X, y = data
    return best(lambda: model().fit(X, y).predict(X))


def with_vocabulary(size):
    return [" ".join(f"w{i}" for i in range(start, size, 2)) for start in (0, 1)], [0, 1]


def live_filter(size):
    model = TextNB().fit(*with_vocabulary(size))
    return best(lambda: model.partial_fit(["w1 w2 w3"], [0]).predict(["w4 w5 w6"]), 200)


def live_table(model, size):
    fitted = model().fit([[f"c{i}", "x"] for i in range(size)], [i % 2 for i in range(size)])
    return best(lambda: fitted.partial_fit([["c1", "x"]], [0]).predict([["c2", "x"]]), 200)


def correction(model, size):
    model.fit([f"w{i} w{i + 1}" for i in range(size)], [i % 2 for i in range(size)])
    return best(lambda: model.partial_fit(["w1 w2 new"], [0]).forget(["w1 w2 new"], [0]), 200)


def telling_words(classes):
    model = TextNB().fit(*workloads.messages(5000, classes=classes))
    return best(lambda: model.top_features(0))


def sparse_query(model, size):
    X, y = with_vocabulary(size)
    fitted = model().fit([dict.fromkeys(message.split(), 1) for message in X], y)
    return best(lambda: fitted.predict([{"w1": 1, "w2": 2}]), 2000)


def peak_memory(model, data, rows):
    tracemalloc.start()
    model().fit(*(islice(cycle(part), rows) for part in data))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


JOBS = {
    "Gaussian, rows": lambda n: fit_and_predict(GaussianNB, workloads.measurements(5000 * n, 10)),
    "Gaussian, columns": lambda n: fit_and_predict(
        GaussianNB, workloads.measurements(1000, 50 * n)
    ),
    "Gaussian, classes": lambda n: fit_and_predict(
        GaussianNB, workloads.measurements(4000, 10, 10 * n)
    ),
    "categories, rows": lambda n: fit_and_predict(
        CategoricalNB, workloads.categories(5000 * n, 10)
    ),
    "categories, columns": lambda n: fit_and_predict(
        CategoricalNB, workloads.categories(1000, 20 * n)
    ),
    "text, rows": lambda n: fit_and_predict(TextNB, workloads.messages(5000 * n)),
    "text, classes": lambda n: fit_and_predict(TextNB, workloads.messages(3000, classes=5 * n)),
    "text, vocabulary: learn and predict one message": lambda n: live_filter(20_000 * n),
    "text, vocabulary: learn and forget one message": lambda n: correction(TextNB(), 10_000 * n),
    "Bernoulli text, vocabulary: learn and forget one message": lambda n: correction(
        TextNB(kind="bernoulli"), 10_000 * n
    ),
    "text, classes: top_features": lambda n: telling_words(10 * n),
    "categories, their number: learn and predict one row": lambda n: live_table(
        CategoricalNB, 5000 * n
    ),
    "mixed, categories: learn and predict one row": lambda n: live_table(MixedNB, 5000 * n),
    "calibrated, rows": lambda n: fit_and_predict(CalibratedNB, workloads.mixed(5000 * n, 10)),
    "multinomial, vocabulary: predict one dict": lambda n: sparse_query(MultinomialNB, 20_000 * n),
    "Bernoulli, vocabulary: predict one dict": lambda n: sparse_query(BernoulliNB, 20_000 * n),
    "memory of Gaussian fit, rows": lambda n: peak_memory(
        GaussianNB, workloads.measurements(99, 10), 20_000 * n
    ),
    "memory of text fit, rows": lambda n: peak_memory(TextNB, workloads.messages(99), 20_000 * n),
}

if __name__ == "__main__":
    print("| At ten times the… | Grows by |\n|---|--:|")
    for name, job in JOBS.items():
        print(f"| {name} | {job(10) / job(1):.1f} |", flush=True)
