"""A learner and pynb live through the same small calls, and must then agree."""

import json
import random

import pytest

import pynb
from pynb import (
    BernoulliNB,
    CalibratedNB,
    CategoricalNB,
    ComplementNB,
    GaussianNB,
    MixedNB,
    MultinomialNB,
    TextNB,
)
from pynb.export import to_source
from tests.export.learner.running import exported, run
from tests.support import RUNTIMES, close_to, slow, sweep

WORDS = ["Win", "cash", "NOW", "see", "you", "at", "5", "lunch", "café", "Straße", "привет", "Мир"]
WORDS += ["東京", "👍", "it's", "x_y", "£3", "…", "ok"]
KINDS = {"note": "text", "flag": "bernoulli", "id": "ignore", "code": "categorical"}


def numbers(rng, k):
    gap = None if rng.random() < 0.1 else rng.gauss(1000, 1 + k)
    return [rng.gauss(k, 1), gap, 5, float(k) if k else rng.random()]


def counts(rng, k):
    return [rng.randrange(2 + k), rng.choice([0, 0, 1, 2.5]), 0, rng.randrange(5 - k)]


def sparse_counts(rng, k):
    return {f"w{rng.randrange(8 * k, 40)}": rng.randrange(3) for _ in range(rng.randrange(1, 5))}


def categories(rng, k):
    return [rng.choice("abcdefgh"[k:]), rng.choice([None, 1, 2, 2 + k]), (rng.randrange(2), "x")]


def message(rng, k):
    rare = [f"rare{rng.randrange(300)}"] * (rng.random() < 0.3)
    return " ".join(rng.choices(WORDS[2 * k :], k=rng.randrange(6)) + rare)


def tokens(rng, k):
    return message(rng, k).split()


def record(rng, k):
    row = {"kg": rng.gauss(k, 1), "coat": rng.choice("abcd"[k:]), "note": message(rng, k)}
    row.update(flag=rng.random() < k / 3, id=rng.random(), code=rng.randrange(2 + k))
    return {name: cell for name, cell in row.items() if rng.random() < 0.9}


PLAIN = {
    "gaussian": (GaussianNB(), numbers),
    "smoothed": (GaussianNB(var_smoothing=1e-3), numbers),
    "categorical": (CategoricalNB(alpha=0.5, min_categories=[9, 2, 2]), categories),
    "multinomial": (MultinomialNB(fit_prior=False), counts),
    "sparse": (MultinomialNB(alpha=0.1), sparse_counts),
    "complement": (ComplementNB(norm=True), counts),
    "sparse_complement": (ComplementNB(norm=True), sparse_counts),
    "bernoulli": (BernoulliNB(binarize=0.5), counts),
    "sparse_bernoulli": (BernoulliNB(), sparse_counts),
    "text": (TextNB(ngram_range=(1, 2)), message),
    "tokens": (TextNB(), tokens),
    "characters": (TextNB(analyzer="char", ngram_range=(2, 3)), message),
    "frequent": (TextNB(min_count=3), message),
    "presence": (TextNB(kind="bernoulli", min_count=2), message),
    "text_complement": (TextNB(kind="complement", min_count=2), message),
    "mixed": (MixedNB(kinds=KINDS), record),
}
PRUNED = ["sparse", "multinomial", "sparse_bernoulli", "text", "presence", "mixed"]
CALIBRATED = {
    "calibrated_numbers": (CalibratedNB(), numbers),
    "calibrated_messages": (CalibratedNB(), message),
    "calibrated_records": (CalibratedNB(kinds=KINDS, fit_prior=False), record),
}
CASES = {**PLAIN, **{f"pruned_{name}": PLAIN[name] for name in PRUNED}, **CALIBRATED}
CASES["pruned_calibrated"] = CALIBRATED["calibrated_messages"]
PLAIN_CASES = [name for name in CASES if "calibrated" not in name]


def examples(name, rng, count, classes=4):
    y = [rng.randrange(classes) for _ in range(count)]
    return [CASES[name][1](rng, k) for k in y], y


def shipped(name):
    """A model that has not met the last class."""
    model = CASES[name][0]
    model = type(model)(**model.get_params()).fit(*examples(name, random.Random(0), 120, 3))
    return model.pruned(3) if name.startswith("pruned") else model


def life(name, rows):
    """Steps that learn about so many rows, and some queries."""
    rng, steps = random.Random(1), []
    for _ in range(rows // 2):
        X, y = examples(name, rng, rng.randrange(1, 4))
        weights = [rng.choice([0, 0.1, 1, 7]) for _ in y] if rng.random() < 0.3 else None
        steps.append(("partial_fit", (X, y, None, weights)))
        if rng.random() < 10 / rows:
            steps += [("fade", (rng.uniform(0.3, 1),)), ("restart", ()), ("predict", (X,))]
    return steps, examples(name, rng, 20)[0]


def lived(model, steps):
    for method, arguments in steps:
        if method != "restart":
            getattr(model, method)(*arguments)
    return model


# Only files that end in .py reach Pyodide. JSON has no tuples, so the script makes them again.
SCRIPT = """
def with_tuples(row):
    return [tuple(x) if type(x) is list else x for x in row] if type(row) is list else row

for name, (steps, queries) in json.load(open("lives.py", encoding="utf-8")).items():
    file = __import__(name)
    model, queries = file.model, list(map(with_tuples, queries))
    answers = {"first": model.predict_proba(queries)}
    for method, arguments in steps:
        if method == "restart":
            model = file.loads(file.dumps(model))
        elif method == "fade":
            model.fade(*arguments)
        else:
            getattr(model, method)(map(with_tuples, arguments[0]), *arguments[1:])
    answers.update(last=model.predict_proba(queries), labels=model.predict(queries, 0.6))
    print(json.dumps([name, dict(answers, text=file.dumps(model))]))
"""


def check_lives(runtime, folder, names, rows):
    lives = {name: life(name, rows) for name in names}
    (folder / "lives.py").write_text(json.dumps(lives, ensure_ascii=False), "utf-8")
    sources = {name: to_source(shipped(name)) for name in names}
    results = dict(run(runtime, folder, sources, SCRIPT))
    assert results.keys() == lives.keys()
    for name, (steps, queries) in lives.items():
        answers = results[name]
        assert answers["first"] == close_to(shipped(name).predict_proba(queries)), name
        models = [pynb.loads(answers["text"])]
        if name in PLAIN_CASES:  # In pynb, a CalibratedNB's weights would have moved too.
            models.append(lived(shipped(name), steps))
        for model in models:
            assert answers["last"] == close_to(model.predict_proba(queries)), name
            assert answers["labels"] == model.predict(queries, 0.6), name


def test_a_short_life(tmp_path):
    check_lives("this", tmp_path, CASES, sweep(100, 40))


@slow
@pytest.mark.parametrize("runtime", RUNTIMES)
def test_a_life_on_every_runtime(runtime, tmp_path):
    check_lives(runtime, tmp_path, CASES, 300)


@slow
@pytest.mark.parametrize("runtime", ["this", "micropython"])
def test_ten_thousand_rows(runtime, tmp_path):
    names = ["gaussian", "categorical", "multinomial", "complement", "bernoulli", "text", "mixed"]
    for name in names:
        check_lives(runtime, tmp_path, [name], 10_000)


@pytest.mark.parametrize("name", PLAIN)
def test_the_classes_start_empty(name):
    model = PLAIN[name][0]
    steps, queries = life(name, 100)
    steps.insert(0, ("fit", examples(name, random.Random(2), 30)))
    names = exported()
    learner = lived(names[type(model).__name__](**model.get_params()), steps)
    expected = lived(type(model)(**model.get_params()), steps).predict_proba(queries)
    assert learner.predict_proba(queries) == close_to(expected)
    assert pynb.loads(names["dumps"](learner)).predict_proba(queries) == close_to(expected)


@pytest.mark.parametrize("name", CASES)
def test_a_blank_model_sends_home_only_what_is_new(name):
    home, rng = shipped(name), random.Random(3)
    names = exported(home)
    model, news = names["model"], names["model"].blank()
    assert news.classes_ == []
    for count in 1, 1, 40:
        news = names["loads"](names["dumps"](news))  # A restart may come before any row.
        X, y = examples(name, rng, count)
        model.partial_fit(X, y)
        news.partial_fit(X, y)
        merged = home.merge(pynb.loads(names["dumps"](news)))
        assert merged.class_count_ == pynb.loads(names["dumps"](model)).class_count_
        if name not in ("calibrated_numbers", "calibrated_records"):  # Merging moves their bins.
            assert merged.predict_proba(X) == close_to(model.predict_proba(X))


@pytest.mark.parametrize("name", CALIBRATED)
def test_calibrated_counts_learn_as_in_pynb_and_the_weights_stay(name):
    home = shipped(name)
    names = exported(home)
    steps, _ = life(name, 100)
    before = json.loads(pynb.dumps(home))
    ours = json.loads(pynb.dumps(pynb.loads(names["dumps"](lived(names["model"], steps)))))
    theirs = json.loads(pynb.dumps(lived(home, steps)))
    assert ours["state"]["weights"]["terms"] == before["state"]["weights"]["terms"]

    def counts_in(data):
        if isinstance(data, dict):
            kept = sorted(set(data) - {"histogram", "fingerprint", "slack"})
            return [x for key in kept for x in [key, *counts_in(data[key])]]
        return [x for each in data for x in counts_in(each)] if isinstance(data, list) else [data]

    def learned(document):
        return counts_in([document["columns"], document["state"].get("gaps")])

    assert learned(ours) == pytest.approx(learned(theirs))


@pytest.mark.parametrize("name", CASES)
def test_what_fades_for_long_leaves_a_file_that_opens(name):
    names = exported(shipped(name))
    X, y = examples(name, random.Random(4), 10, classes=2)
    for _ in range(60):
        names["model"].fade(1e-10).partial_fit(X, y)
    loaded = pynb.loads(names["dumps"](names["model"]))
    assert loaded.classes_ == [0, 1, 2]
    assert loaded.predict_proba(X) == close_to(names["model"].predict_proba(X))
