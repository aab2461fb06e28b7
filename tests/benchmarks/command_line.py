"""The command line, as whole processes: against pandas and calibrated scikit-learn, and then growth.

    python -m tests.benchmarks.command_line [race] [large] [growth]

`race` evaluates the public files, and passes over those absent from PYNB_DATA. `large` has every command on
200,000 rows of ten columns. Times are the CPU's, and the best of three turns, taken alternately.
"""

import compileall
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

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
    model = make_pipeline(CountVectorizer(), CalibratedClassifierCV(nb.MultinomialNB(), cv=Folds()))
elif words.shape == X.shape:
    X = X.apply(lambda column: pd.factorize(column)[0] + 1).to_numpy()
    model = CalibratedClassifierCV(nb.CategoricalNB(min_categories=X.max(0) + 1), cv=Folds())
else:
    X = pd.get_dummies(X.drop(columns=words.columns[words.nunique() > 100]), dtype=float)
    X, model = X.fillna(X.mean()).to_numpy(), CalibratedClassifierCV(nb.GaussianNB(), cv=Folds())
folds = StratifiedKFold(5, shuffle=True, random_state=0)
proba = cross_val_predict(model, X, y, cv=folds, method="predict_proba")
predicted = proba.argmax(1)
print(json.dumps({
    "accuracy": metrics.accuracy_score(y, predicted), "log_loss": metrics.log_loss(y, proba),
    "by_class": metrics.classification_report(y, predicted),
    "confusion": metrics.confusion_matrix(y, predicted).tolist(),
}))
"""
PEER_TRAIN = """
import pickle, sys
import pandas as pd
from sklearn.calibration import CalibratedClassifierCV
from sklearn.naive_bayes import GaussianNB
X = pd.read_csv(sys.argv[1])
y, classes = pd.factorize(X.pop("label"), sort=True)
X = pd.get_dummies(X, dtype=float)
with open(sys.argv[2], "wb") as file:
    pickle.dump((CalibratedClassifierCV(GaussianNB()).fit(X.fillna(X.mean()), y), X.mean(), classes), file)
"""
PEER_PREDICT = """
import pickle, sys
import pandas as pd
with open(sys.argv[1], "rb") as file:
    model, means, classes = pickle.load(file)
X = pd.get_dummies(pd.read_csv(sys.argv[2]).drop(columns="label"), dtype=float).fillna(means)
answers = pd.DataFrame(model.predict_proba(X), columns=classes)
answers.insert(0, "prediction", answers.idxmax(axis=1))
answers.to_csv(sys.argv[3], index=False)
"""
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


# A child's peak memory starts at its parent's, so a bare interpreter starts and measures each command.
LAUNCHER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
sys.exit(bool(status))
"""


def measure(command):
    """A process's seconds, peak megabytes and output."""
    launcher = [sys.executable, "-S", "-c", LAUNCHER]
    one_thread = os.environ | {
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }  # Idle ones would count.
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
            times = f"{ours[0] * 1e3:.0f} ms | {theirs[0] * 1e3:.0f} ms | {theirs[0] / ours[0]:.1f}"
            scores = [
                json.loads(side[2])[name]
                for name in ("accuracy", "log_loss")
                for side in (ours, theirs)
            ]
            print(f"| {path.name} | {times} | {' | '.join(f'{score:.3f}' for score in scores)} |")


def write_table(path, n_rows):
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


def large():
    print("| 200,000 rows | pynb | the peer | ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        table, model, pickled, out = (
            Path(folder, name) for name in ("table.csv", "model", "pickle", "out")
        )
        write_table(table, 200_000)
        races = {
            "train": (["train", table, "-o", model], [PEER_TRAIN, table, pickled]),
            "predict --proba": (
                ["predict", model, table, "--proba", "-o", out],
                [PEER_PREDICT, pickled, table, out],
            ),
            "evaluate": (["evaluate", table], [PEER, table, "-1", "{}"]),
        }
        for name, (command, script) in races.items():
            turns = [
                (measure(PYNB + command), measure([sys.executable, "-c", *script]))
                for _ in range(TURNS)
            ]
            (ours, *_), (theirs, *_) = map(min, zip(*turns))
            print(f"| {name} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.2f} |")


def growth():
    print("| command | rows | time | peak memory |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        table, model, out = (Path(folder, name) for name in ("table.csv", "model.json", "out"))
        commands = {
            "train": ["train", table, "-o", model],
            "train --update": ["train", table, "--update", model, "-o", out],
            "predict --proba": ["predict", model, table, "--proba", "-o", out],
            "evaluate": ["evaluate", table],
        }
        for n_rows in (50, 50_000, 500_000):
            write_table(table, n_rows)
            for name, command in commands.items():
                seconds, megabytes, _ = min(measure(PYNB + command) for _ in range(TURNS))
                print(f"| {name} | {n_rows:,} | {seconds:.2f} s | {megabytes:.1f} MB |")


if __name__ == "__main__":
    compileall.compile_dir(ROOT / "pynb", quiet=1)  # As an installed package would be.
    for name in sys.argv[1:] or ["race", "large", "growth"]:
        {"race": race, "large": large, "growth": growth}[name]()
        print()
