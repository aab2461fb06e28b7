"""The command line, as whole processes, against pandas and calibrated scikit-learn.

    python -m tests.benchmarks.command_line [race] [large] [small] [growth]

`race` evaluates the public files, and passes over those absent from PYNB_DATA. `large` runs every
command on made-up tables of 200,000 rows, and `small` on 1,000. `growth` shows the peak memory.
Times are the CPU's, and the best of three turns, taken alternately.
"""

import compileall
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
from datetime import date, datetime, timedelta
from pathlib import Path

from tests.cli.statements import BY_CARD, HEADER, line_of
from tests.support import DATA, ROOT

TURNS = 3
PYNB = [sys.executable, "-m", "pynb"]
PEER = """
import json, sys, warnings
import pandas as pd
from sklearn import metrics, naive_bayes as nb
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import StratifiedKFold, cross_val_predict
warnings.simplefilter("ignore")
path, target, options = sys.argv[1], int(sys.argv[2]), json.loads(sys.argv[3])
X = pd.read_csv(path, **options)
y = pd.factorize(X.pop(X.columns[target]), sort=True)[0]  # It is slow on labels that are text.
words = X.select_dtypes(exclude="number")

class Folds:  # The default refuses a class of fewer than five rows.
    split, get_n_splits = StratifiedKFold().split, StratifiedKFold().get_n_splits

if X.shape[1] == 1:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.pipeline import make_pipeline
    X = X.iloc[:, 0].fillna("")
    calibrated = CalibratedClassifierCV(nb.MultinomialNB(), cv=Folds())
    model = make_pipeline(CountVectorizer(), calibrated)
elif words.shape == X.shape:
    X = X.apply(lambda column: pd.factorize(column)[0] + 1).to_numpy()
    model = CalibratedClassifierCV(nb.CategoricalNB(min_categories=X.max(0) + 1), cv=Folds())
else:
    X = pd.get_dummies(X.drop(columns=words.columns[words.nunique() > 100]), dtype=float)
    X = X.fillna(X.mean()).to_numpy()
    model = CalibratedClassifierCV(nb.GaussianNB(), cv=Folds())
folds = StratifiedKFold(5, shuffle=True, random_state=0)
proba = cross_val_predict(model, X, y, cv=folds, method="predict_proba")
predicted = proba.argmax(1)
print(json.dumps({
    "accuracy": metrics.accuracy_score(y, predicted), "log_loss": metrics.log_loss(y, proba),
    "by_class": metrics.classification_report(y, predicted),
    "confusion": metrics.confusion_matrix(y, predicted).tolist(),
}))
"""
PEER_OF_A_KNOWN_TABLE = [sys.executable, Path(__file__).with_name("pandas_peer.py")]
# Each file, its target's position, and what pandas must be told.
RACES = [
    (ROOT / "examples/data/penguins.csv", 0, {}),
    (DATA / "penguins_raw.csv", 2, {}),
    (DATA / "iris.data", -1, {"header": None}),
    (DATA / "titanic.csv", 1, {}),
    (DATA / "house-votes-84.data", 0, {"header": None}),
    (DATA / "agaricus-lepiota.data", 0, {"header": None}),
    (DATA / "pima-indians-diabetes.csv", -1, {"header": None}),
    (DATA / "winequality-red.csv", -1, {"sep": ";"}),
    (DATA / "winequality-white.csv", -1, {"sep": ";"}),
    (DATA / "SMSSpamCollection", 0, {"sep": "\t", "header": None, "quoting": 3}),
    *((path, -1, {}) for path in sorted(DATA.glob("calibration/*.csv.gz"))),
]


# A child's peak memory starts at its parent's, so a bare interpreter starts each command.
LAUNCHER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
megabyte = 2**20 if sys.platform == "darwin" else 2**10
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / megabyte)
sys.exit(bool(status))
"""


def measure(command):
    """A process's seconds, peak megabytes and output."""
    launcher = [sys.executable, "-S", "-c", LAUNCHER]
    # Idle threads would count.
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        launcher + command, cwd=ROOT, env=one_thread, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(done.stderr)
    *output, usage = done.stdout.splitlines()
    return (*map(float, usage.split()), "".join(output))


def race():
    print(
        "| `evaluate` | pynb | the peer | ratio | accuracy | the peer's | log loss | the peer's |"
    )
    print("|---" * 8 + "|")
    for path, target, options in RACES:
        if path.exists():
            commands = (
                [*PYNB, "evaluate", path, "--json", *[f"--target={target + 1}"] * (target >= 0)],
                [sys.executable, "-c", PEER, path, str(target), json.dumps(options)],
            )
            ours, theirs = map(min, zip(*[map(measure, commands) for _ in range(TURNS)]))
            times = f"{ours[0]:.2f} s | {theirs[0]:.2f} s | {theirs[0] / ours[0]:.1f}"
            scores = [
                json.loads(side[2])[name]
                for name in ("accuracy", "log_loss")
                for side in (ours, theirs)
            ]
            print(f"| {path.name} | {times} | {' | '.join(f'{score:.3f}' for score in scores)} |")


def write_measurements(path, n_rows):
    """Eight numbers, one of them with gaps, two categories and a label."""
    rng = random.Random(0)
    with open(path, "w") as file:
        file.write("a,b,c,d,e,f,g,h,colour,size,label\n")
        for _ in range(n_rows):
            label = rng.randrange(3)
            numbers = [f"{rng.gauss(label * j / 8, 1):.4f}" for j in range(8)]
            numbers[3] = numbers[3] if rng.random() > 0.05 else "NA"
            categories = rng.choice(["red", "green", "blue"]), "SMLX"[label + rng.randrange(2)]
            print(*numbers, *categories, "xyz"[label], sep=",", file=file)


def write_statement(path, n_rows):
    """A date, a payee with a reference number, two columns of amounts, and six classes."""
    rng = random.Random(0)
    with open(path, "w") as file:
        file.write(HEADER)
        for row in range(n_rows):
            day = date(2020, 1, 1) + timedelta(1_000 * row // n_rows)
            file.write(line_of(day, rng.choice(BY_CARD), rng))


def write_tickets(path, n_rows):
    """A key, a timestamp, two categories, 20 words on several lines in quotes, and five teams."""
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghijklmnop", k=6)) for _ in range(5_000)]
    with open(path, "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Key", "Date", "Priority", "Reporter", "Description", "Team"])
        for row in range(n_rows):
            team = rng.randrange(5)
            created = datetime(2020, 1, 1) + timedelta(seconds=600 * row + rng.randrange(600))
            ranks = [int(len(words) ** rng.random()) for _ in range(20)]  # Zipf's law
            chosen = [words[rank - team * (rng.random() < 0.2)] for rank in ranks]
            text = f"Hello,\n{' '.join(chosen[:10])}.\n{' '.join(chosen[10:])}"
            categories = rng.choice(["Low", "High"]), f"user{rng.randrange(50)}"
            writer.writerow([f"OPS-{row + 1}", created, *categories, text, f"team {'ABCDE'[team]}"])


TABLES = {
    "measurements": write_measurements,
    "statement": write_statement,
    "tickets": write_tickets,
}


def every_command(n_rows):
    print(f"| {n_rows:,} rows | command | pynb | the peer | ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        table, model, pickled, out = (Path(folder, name) for name in ("t", "m", "p", "o"))
        races = {
            "train": ([table, "-o", model], [table, pickled]),
            "predict": ([model, table, "--proba", "-o", out], [pickled, table, out]),
            "evaluate": ([table], [table]),
        }
        for kind, write in TABLES.items():
            write(table, n_rows)
            for name, (ours, theirs) in races.items():
                commands = [*PYNB, name, *ours], [*PEER_OF_A_KNOWN_TABLE, name, *theirs]
                turns = [[measure(command)[0] for command in commands] for _ in range(TURNS)]
                our_time, their_time = map(min, zip(*turns))
                times = f"{our_time:.2f} s | {their_time:.2f} s | {their_time / our_time:.2f}"
                print(f"| {kind} | {name} | {times} |", flush=True)


def growth():
    """Memory varies little between turns, so each command gets one."""
    print("| table | command | rows | time | peak memory |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        table, model, out = (Path(folder, name) for name in ("table.csv", "model.json", "out"))
        commands = {
            "train": ["train", table, "-o", model],
            "train --update": ["train", table, "--update", model, "-o", out],
            "predict --proba": ["predict", model, table, "--proba", "-o", out],
        }
        for kind, write in TABLES.items():
            for n_rows in (50_000, 500_000):
                write(table, n_rows)
                for name, command in commands.items():
                    seconds, megabytes, _ = measure(PYNB + command)
                    print(
                        f"| {kind} | {name} | {n_rows:,} | {seconds:.2f} s | {megabytes:.1f} MB |"
                    )


BENCHMARKS = {
    "race": race,
    "large": lambda: every_command(200_000),
    "small": lambda: every_command(1_000),
    "growth": growth,
}

if __name__ == "__main__":
    compileall.compile_dir(ROOT / "pynb", quiet=1)  # As an installed package would be.
    for name in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[name]()
        print()
