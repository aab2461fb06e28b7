"""How far `CalibratedNB` can be believed, and how quick it is, beside scikit-learn.

    OMP_NUM_THREADS=1 python -m tests.benchmarks.calibration FOLDER
    OMP_NUM_THREADS=1 python -m tests.benchmarks.calibration

With a folder it measures quality, after one fit and after each route of updates. Without one it
measures speed. The folder holds NAME.csv.gz files, each with a header and the label last. A name
that starts with "text-" has messages in its first column.
"""

import sys
import time
import timeit
import warnings
from functools import partial, reduce
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn import naive_bayes
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from pynb import CalibratedNB, MixedNB, TextNB

PEER = "calibrated scikit-learn"
MOST_ROUTE_ROWS = 600


class MixedPeer(ClassifierMixin, BaseEstimator):
    """A Gaussian model of the first `numeric` columns, and a multinomial of the one-hot rest."""

    def __init__(self, numeric):
        self.numeric = numeric

    def fit(self, X, y):
        self.classes_, counts = np.unique(y, return_counts=True)
        self.log_priors_ = np.log(counts / len(y))
        parts = (
            (naive_bayes.GaussianNB(), slice(self.numeric)),
            (naive_bayes.MultinomialNB(), slice(self.numeric, None)),
        )
        self.parts_ = [(model.fit(X[:, part], y), part) for model, part in parts if X[:, part].size]
        return self

    def predict_proba(self, X):
        terms = [
            model.predict_joint_log_proba(X[:, part]) - self.log_priors_
            for model, part in self.parts_
        ]
        return softmax(self.log_priors_ + sum(terms), axis=1)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(1)]


class Folds:
    """The usual five, but without `n_splits`, so that a class of fewer rows is not refused."""

    split = StratifiedKFold(5).split
    get_n_splits = StratifiedKFold(5).get_n_splits


def table_models(X):
    numeric = list(X.select_dtypes("number"))
    prepared = partial(
        make_pipeline,
        make_column_transformer(
            (make_pipeline(SimpleImputer(), StandardScaler()), numeric),
            remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
        ),
    )
    # The defaults overfit.
    boosting = HistGradientBoostingClassifier(max_leaf_nodes=8, l2_regularization=3)
    return {
        "plain": MixedNB(),
        PEER: prepared(CalibratedClassifierCV(MixedPeer(len(numeric)), cv=Folds())),
        "logistic regression": prepared(LogisticRegression(max_iter=1000)),
        "gradient boosting": prepared(boosting),
    }


def text_models():
    prepared = partial(make_pipeline, CountVectorizer(token_pattern=r"\w+"))
    return {
        "plain": TextNB(),
        PEER: prepared(CalibratedClassifierCV(naive_bayes.MultinomialNB())),
        "logistic regression": prepared(
            TfidfTransformer(sublinear_tf=True), LogisticRegression(C=30)
        ),
    }


def cross_validated(model, X, y):
    """Accuracy, log loss and calibration error. Each row is tested on a model that lacks it."""
    classes = sorted(set(y))
    truths = np.searchsorted(classes, y)
    answers = np.zeros((len(y), len(classes)))
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(y, y):
        model.fit(X.iloc[train], y[train])
        known = np.searchsorted(classes, model.classes_)
        answers[np.ix_(test, known)] = model.predict_proba(X.iloc[test])
    right = answers.argmax(1) == truths
    sure = answers.max(1)
    gaps = np.bincount(np.minimum(sure * 10, 9).astype(int), sure - right)
    loss = -np.log(answers[np.arange(len(y)), truths].clip(1e-15)).mean()
    return {
        "accuracy": right.mean(),
        "log loss": loss,
        "calibration error": np.abs(gaps).sum() / len(y),
    }


def read(file):
    name = file.name.removesuffix(".csv.gz")
    table = pd.read_csv(file, keep_default_na=False, na_values=[""])
    X = table.iloc[:, 0].fillna("") if name.startswith("text-") else table.iloc[:, :-1]
    return name, X, table.iloc[:, -1].to_numpy(str)


def geometric_mean(ratios):
    return np.exp(np.log(ratios).mean())


def quality(files):
    results = []
    for name, X, y in map(read, files):
        is_text = name.startswith("text-")
        models = {"shares": DummyClassifier(), **(text_models() if is_text else table_models(X))}
        models["CalibratedNB"] = CalibratedNB()
        scores = {key: cross_validated(model, X, y) for key, model in models.items()}
        for key, score in scores.items():
            ratio = score["log loss"] / scores[PEER]["log loss"]
            worse = score["log loss"] > scores["shares"]["log loss"]
            results.append(dict(score, text=is_text, set=name, model=key, ratio=ratio, worse=worse))
    results = pd.DataFrame(results)
    for figure in "log loss", "accuracy":
        print(results.pivot(index="set", columns="model", values=figure).round(3).to_string(), "\n")
    summary = results.groupby(["text", "model"]).agg(
        sets=("set", "count"),
        accuracy=("accuracy", "mean"),
        loss_ratio=("ratio", geometric_mean),
        calibration_error=("calibration error", "mean"),
        worse_than_shares=("worse", "sum"),
    )
    print(summary.round(4).to_string(), "\n")


def in_steps(X, y, step):
    model = CalibratedNB()
    for start in range(0, len(y), step):
        model.partial_fit(X[start : start + step], y[start : start + step])
    return model


def sorted_in_steps(X, y, step):
    order = np.argsort(y, kind="stable")
    return in_steps([X[i] for i in order], [y[i] for i in order], step)


def forgetting(X, y):
    """The first third is forgotten, two rows a call."""
    model = CalibratedNB().fit(X, y)
    gone = len(y) // 6 * 2
    for start in range(0, gone, 2):
        model.forget(X[start : start + 2], y[start : start + 2])
    return model


def window(X, y):
    """A window of a third of the rows slides over them all."""
    size = len(y) // 3
    model = CalibratedNB().fit(X[:size], y[:size])
    for old, new in enumerate(range(size, len(y))):
        model.partial_fit([X[new]], [y[new]]).forget([X[old]], [y[old]])
    return model


def with_mistakes(X, y, in_the_fit):
    """A quarter of the rows are learned with another class's label, and put right."""
    classes = sorted(set(y))
    cut = len(y) // 4
    wrong = [classes[classes.index(label) - 1] for label in y[:cut]]
    if in_the_fit:
        model = CalibratedNB().fit(X, wrong + y[cut:])
    else:
        model = CalibratedNB().fit(X[cut:], y[cut:]).partial_fit(X[:cut], wrong)
    return model.forget(X[:cut], wrong).partial_fit(X[:cut], y[:cut])


ROUTES = {
    "by 100": partial(in_steps, step=100),
    "singly": partial(in_steps, step=1),
    "merged": lambda X, y: reduce(
        CalibratedNB.merge, [CalibratedNB().fit(X[i::4], y[i::4]) for i in range(4)]
    ),
    "wrong update": partial(with_mistakes, in_the_fit=False),
    "wrong fit": partial(with_mistakes, in_the_fit=True),
    "forgetting": forgetting,
    "window": window,
    "sorted, singly": partial(sorted_in_steps, step=1),
    "sorted, by 10": partial(sorted_in_steps, step=10),
}


def tested(model, X, y):
    """The log loss and the accuracy. The loss leaves out rows of a class that the model lacks."""
    answers = [dict(zip(model.classes_, logs)) for logs in model.predict_log_proba(X)]
    loss = -np.mean([logs[label] for logs, label in zip(answers, y) if label in logs])
    return loss, model.score(X, y)


def loss_of_shares(labels, y):
    """The log loss of always answering the class shares of the labels."""
    shares = pd.Series(labels).value_counts(normalize=True)
    return -np.log(shares.reindex(y).dropna()).mean()


def routes(files):
    """The model after each route, beside one fit of the rows that the route ends with.

    A route learns two thirds of a set, or MOST_ROUTE_ROWS, and is tested on the rest. The rows that
    it ends with are always the last ones.
    """
    results = []
    for name, X, y in map(read, files):
        order = np.random.default_rng(0).permutation(len(y))
        X = X.iloc[order].to_numpy(object).tolist()
        y = y[order].tolist()
        size = min(2 * len(y) // 3, MOST_ROUTE_ROWS)
        tests = X[size:], y[size:]
        for key, route in ROUTES.items():
            model = route(X[:size], y[:size])
            held = slice(size - round(sum(model.class_count_)), size)
            loss, accuracy = tested(model, *tests)
            fit_loss, fit_accuracy = tested(CalibratedNB().fit(X[held], y[held]), *tests)
            results.append(
                {
                    "set": name,
                    "route": key,
                    "ratio": loss / fit_loss,
                    "points": 100 * (fit_accuracy - accuracy),
                    "worse": loss > loss_of_shares(y[held], y[size:]),
                }
            )
    results = pd.DataFrame(results)
    for figure in "ratio", "points":
        print(results.pivot(index="set", columns="route", values=figure).round(2).to_string(), "\n")
    summary = results.groupby("route", sort=False).agg(
        loss_ratio=("ratio", geometric_mean),
        worst_ratio=("ratio", "max"),
        points_lost=("points", "mean"),
        most_points_lost=("points", "max"),
        worse_than_shares=("worse", "sum"),
    )
    print(summary.round(2).to_string(), "\n")


def seconds(job):
    return timeit.timeit(job, timer=time.process_time, number=1)


def race(name, job, peer, ours, turns):
    """The best of several turns for each model, taken alternately."""
    times = [[seconds(partial(job, model)) for model in (peer, ours)] for _ in range(turns)]
    theirs, own = map(min, zip(*times))
    print(f"{name:48}{theirs * 1000:10.2f} ms{own * 1000:10.2f} ms{theirs / own:8.2f}")


def speed(size, width, classes):
    rng = np.random.default_rng(0)
    y = rng.integers(0, classes, size)
    X = (rng.normal(size=(size, width)) + rng.normal(size=(classes, width))[y] / 3).tolist()
    y = y.tolist()
    peer = CalibratedClassifierCV(naive_bayes.GaussianNB())
    ours = CalibratedNB()

    def predict_singly(model):
        for row in X[:100]:
            model.predict_proba([row])

    def predict_and_learn():
        for row, label in zip(X[:100], y):
            ours.predict_proba([row])
            ours.partial_fit([row], [label])

    shape = f"{size:,} rows, {width} columns, {classes} classes"
    race(f"fit: {shape}", lambda model: model.fit(X, y), peer, ours, 40 if size <= 1000 else 3)
    race("  predict_proba of them all", lambda model: model.predict_proba(X), peer, ours, 5)
    race("  100 rows, singly", predict_singly, peer, ours, 3)
    step = min(seconds(predict_and_learn) for _ in range(3)) / 100
    print(f"{'  a step of predicting and learning':61}{step * 1000:10.2f} ms")


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # scikit-learn warns of every class with fewer rows than folds.
    if sys.argv[1:]:
        found = sorted(Path(sys.argv[1]).glob("*.csv.gz"))
        if not found:
            sys.exit(f"{sys.argv[1]} has no NAME.csv.gz files")
        quality(found)
        routes(found)
    else:
        print(f"{'':48}{'peer':>13}{'pynb':>13}{'ratio':>8}")
        for shape in (150, 4, 3), (1000, 10, 2), (1000, 30, 2), (5000, 10, 7), (100_000, 10, 2):
            speed(*shape)
