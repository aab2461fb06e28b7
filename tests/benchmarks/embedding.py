"""The size and speed of exported models. Run .ci/run once, then:

PYNB_ALL_TESTS=1 python -m tests.benchmarks.embedding
"""

import csv
import gzip
import os
import random
import resource
import sqlite3
import subprocess
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

from pynb import CalibratedNB, GaussianNB, TextNB, dumps
from pynb.datasets import load_iris, make_blobs
from pynb.export import to_predictor
from tests.export.models import sms
from tests.export.runners import atmega328p, cortex_m4, output, postgres_server
from tests.support import DATA, RUNTIMES, program, runtime

IRIS_JOB = "assert predict([[5, 3, 4, 1.3]]) == [1]"
SPAM_JOB = "assert predict(['You won £100! Text CLAIM to 80082 for your prize']) == ['spam']"
RACE = """
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <time.h>
#include "theirs.h"
#include "ours.h"
static float rows[][OURS_COLUMNS] = {%s};
static volatile int label;
static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &t);
    return t.tv_sec * 1e9 + t.tv_nsec;
}
__attribute__((noinline)) static int ours(const float *row) { return ours_predict(row); }
__attribute__((noinline)) static int theirs(const float *row) {
    return theirs_predict(row, OURS_COLUMNS);
}
int main(void) {
    int count = sizeof rows / sizeof *rows;
    double best[2] = {1e99, 1e99};
    for (int turn = 0; turn < 40; turn++) {
        double start = now();
        for (int n = 0; n < 100 * count; n++) label = (turn %% 2 ? theirs : ours)(rows[n %% count]);
        double each = (now() - start) / 100 / count;
        if (each < best[turn %% 2]) best[turn %% 2] = each;
    }
    printf("%%f %%f", best[0], best[1]);
}
"""


def smallest_heap(folder, job):
    """Search downwards: some smaller heaps work only by the luck of when garbage is collected."""
    (folder / "job.py").write_text(job, "utf-8")

    def works(size):
        command = [program("micropython"), "-X", f"heapsize={size}k", "job.py"]
        return not subprocess.run(command, cwd=folder, capture_output=True).returncode

    size = 2 * next(size for size in (16, 32, 64, 128, 256, 512, 1024, 2048) if works(size))
    while works(size - 1 - size // 100):
        size -= 1 + size // 100
    return size


def on_micropython(folder, title, source, job):
    path = folder / "exported.py"
    path.write_text(source)
    sizes = [f"{path.stat().st_size / 1000:.1f} KB", f"{smallest_heap(folder, job)} KB"]
    output(program("mpy-cross"), path.name, cwd=folder)
    path.unlink()
    print(f"| {title} | {sizes[0]} | {sizes[1]} | {smallest_heap(folder, job)} KB |")


def childrens_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def start_up(folder, iris):
    (folder / "small.py").write_text(to_predictor(iris, "python"))
    jobs = ["", f"import sys\nsys.path.insert(0, '.')\nfrom small import predict\n{IRIS_JOB}"]
    print("\n| Runtime | Empty script | Predictor |")
    for name in RUNTIMES:
        command = runtime(name)
        if "-I" in command:
            command.append("-B")  # With no bytecode, each start compiles the file.
        times = []
        for job in jobs:
            (folder / "job.py").write_text(job)
            timer = timeit.Timer(
                partial(output, *command, folder / "job.py", cwd=folder), timer=childrens_time
            )
            times.append(f"{1000 * min(timer.repeat(5, 1)):.1f} ms")
        print(f"| {name} | {' | '.join(times)} |")


def against_emlearn(folder, title, X, y):
    import emlearn
    from sklearn.naive_bayes import GaussianNB as Peer

    emlearn.convert(Peer().fit(X, y)).save(file=str(folder / "theirs.h"), name="theirs")
    (folder / "ours.h").write_text(to_predictor(GaussianNB().fit(X, y), "c", "ours"))
    rows = random.Random(0).choices(X, k=1000)
    (folder / "race.c").write_text(
        RACE % ",".join("{" + ",".join(map(str, row)) + "}" for row in rows)
    )
    options = ["-O2", "-w", "-I", emlearn.includedir]
    output(program("gcc"), *options, "race.c", "-o", "race", "-lm", cwd=folder)
    ours, theirs = map(float, output(folder / "race").split())
    print(f"| {title} | {ours:.0f} ns | {theirs:.0f} ns | {theirs / ours:.1f} |")


def in_databases(count=100_000):
    import duckdb

    query = (
        f"CREATE TEMPORARY TABLE scored AS {to_predictor(GaussianNB().fit(*load_iris()), 'sql')}"
    )
    cells = ", ".join(
        f"CAST(n % {9973 + 2 * j} AS DOUBLE PRECISION) / 1500 AS x{j}" for j in range(4)
    )
    numbers = (
        f"WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < {count // 100})"
    )
    rows = "SELECT 100 * a.n + b.n AS n FROM s AS a, s AS b WHERE b.n <= 100"
    table = f"CREATE TABLE model AS {numbers} SELECT {cells} FROM ({rows}) AS r"

    def report(name, execute, timer=time.process_time):
        execute(table)
        once = timeit.Timer(lambda: execute(f"{query}; DROP TABLE scored"), timer=timer)
        print(f"| {name} | {count / min(once.repeat(3, 1)):,.0f} |")

    print(f"\n| Database | Rows a second, of {count:,} that all differ |")
    report("SQLite", sqlite3.connect(":memory:").executescript)
    report("DuckDB", duckdb.connect(config={"threads": 1}).execute)
    with postgres_server() as execute:
        # Its server is another process, so only the clock can time it.
        report("PostgreSQL", lambda statement: execute([statement], "SELECT 1"), time.perf_counter)


def many_classes():
    with gzip.open(
        DATA / "calibration" / "text-banking77.csv.gz", "rt", encoding="utf-8", newline=""
    ) as file:
        messages, labels = zip(*list(csv.reader(file))[1:])
    print("\n| Banking77, in KB | Model's file | Python | JavaScript | C |")
    for kind in TextNB, CalibratedNB:
        model = kind().fit(messages, labels)
        texts = [
            dumps(model),
            *(to_predictor(model, each) for each in ("python", "javascript", "c")),
        ]
        print(f"| {kind.__name__} |", *(f"{len(text.encode()) / 1000:.0f} |" for text in texts))


def main(folder):
    iris = GaussianNB().fit(*load_iris())
    spam = TextNB().fit(*sms()).pruned(500)

    print("| In Python | File | MicroPython heap | after mpy-cross |")
    for title, model, job in [("iris", iris, IRIS_JOB), ("SMS, 500 words", spam, SPAM_JOB)]:
        source = to_predictor(model, "python")
        on_micropython(folder, title, source, "from exported import predict\n" + job)

    print("\n| Flash and static RAM in C, labels only | Cortex-M4F | Uno |")
    for title, model in [("iris", iris), ("SMS, 500 words", spam)]:
        print(f"| {title} | {cortex_m4(model, folder)} | {atmega328p(model, folder)} |")
    many_classes()

    print("\n| One row in C | pynb | emlearn | Ratio |")
    against_emlearn(folder, "iris", *load_iris())
    for columns, classes in [(8, 2), (30, 2), (60, 10)]:
        blobs = make_blobs(n_samples=500, n_features=columns, centers=classes, random_state=0)
        against_emlearn(folder, f"{columns} columns, {classes} classes", *blobs)
    in_databases()
    start_up(folder, iris)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        os.chdir(name)  # emlearn builds in the current folder.
        main(Path(name))
