"""The size and speed of the small learner. Run .ci/run once, then:

PYNB_ALL_TESTS=1 python -m tests.benchmarks.learner
"""

import json
import random
import tempfile
from pathlib import Path

import pynb
from pynb import CalibratedNB, GaussianNB, TextNB
from pynb.datasets import load_iris, make_blobs
from pynb.export import to_source
from tests.benchmarks.embedding import smallest_heap
from tests.export.models import sms
from tests.export.runners import output
from tests.support import ROOT, program, runtime

HEAP_JOB = """
from exported import dumps, model
model.partial_fit([{row!a}], [{label!a}])
model.predict([{row!a}])
dumps(model)
"""
# Microseconds for one row: to learn it, to predict it, and to do both by turns. They are of CPU
# time, but for MicroPython, which has only the clock. Each is the best of 15 turns.
TIME_JOB = """
import json, sys, time
sys.path[:0] = [".", {root!a}]
{start}
now = getattr(time, "process_time", None) or (lambda: time.ticks_us() / 1e6)
rows = json.load(open("rows.json", encoding="utf-8"))

def learn(row, label):
    model.partial_fit([row], [label])

def predict(row, label):
    model.predict([row])

def both(row, label):
    learn(row, label)
    predict(row, label)

def timed(step):
    start = now()
    for row, label in rows:
        step(row, label)
    return (now() - start) / len(rows) * 1e6

print(json.dumps([min([timed(step) for _ in range(15)]) for step in (learn, predict, both)]))
"""
LEARNER = "from exported import model"
PACKAGE = "import pynb\nmodel = pynb.load('model.json')"
RUN_BY = {
    "pynb": ("this", PACKAGE),
    "the learner": ("this", LEARNER),
    "the learner on MicroPython": ("micropython", LEARNER),
}


def sizes(folder, title, model, X, y):
    job = HEAP_JOB.format(row=X[0], label=y[0])
    path = folder / "exported.py"
    path.write_text(to_source(model))
    source = f"{path.stat().st_size / 1000:.1f} | {smallest_heap(folder, job)}"
    output(program("mpy-cross"), path.name, cwd=folder)
    path.unlink()
    print(f"| {title} | {source} | {smallest_heap(folder, job)} |")
    path.with_suffix(".mpy").unlink()


def times(folder, title, model, X, y):
    (folder / "exported.py").write_text(to_source(model))
    pynb.save(model, folder / "model.json")
    rows = random.Random(0).sample(list(zip(X, y)), 30)
    (folder / "rows.json").write_text(json.dumps(rows, ensure_ascii=False), "utf-8")
    for who, (name, start) in RUN_BY.items():
        (folder / "job.py").write_text(TIME_JOB.format(root=str(ROOT), start=start))
        options = ["-X", "heapsize=8M"] if name == "micropython" else ["-B"]
        found = json.loads(output(*runtime(name), *options, "job.py", cwd=folder))
        print(f"| {title} | {who} |", *(f"{each:,.0f} |" for each in found))


def main(folder):
    iris, messages = load_iris(), sms()
    wide = make_blobs(n_samples=2000, n_features=100, centers=10, random_state=0)
    small = [
        ("iris, `GaussianNB`", GaussianNB().fit(*iris), *iris),
        ("iris, `CalibratedNB`", CalibratedNB().fit(*iris), *iris),
        ("SMS spam, `TextNB`, 500 words", TextNB().fit(*messages).pruned(500), *messages),
    ]
    large = [
        ("SMS spam, `TextNB`, all words", TextNB().fit(*messages), *messages),
        ("All words, `min_count=2`", TextNB(min_count=2).fit(*messages), *messages),
        ('All words, `kind="bernoulli"`', TextNB(kind="bernoulli").fit(*messages), *messages),
        ("100 columns, 10 classes, `GaussianNB`", GaussianNB().fit(*wide), *wide),
    ]
    print("| In KB | File | MicroPython's heap | After `mpy-cross` |")
    for case in small:
        sizes(folder, *case)
    print("\n| Model | Run by | Learn, µs | Predict, µs | Learn and then predict, µs |")
    for case in small + large:
        times(folder, *case)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
