"""`CalibratedNB` as users meet it. The rules that it shares with other models are tested with theirs."""

import json
import pickle
import random
import subprocess
import sys
import tracemalloc
from math import exp, log, sqrt

import pytest

import pynb
from pynb import CalibratedNB, MixedNB, PynbError
from pynb.export import to_source
from tests.export.test_source import run
from tests.support import ROOT, close_to


def bells(size, seed=0, width=3, classes=2):
    """Each column is normal, with a deviation of 1 and the class as its mean."""
    rng = random.Random(seed)
    y = [i % classes for i in range(size)]
    return [[rng.gauss(k, 1) for _ in range(width)] for k in y], y


def messages(size, seed=0):
    rng = random.Random(seed)
    y = [i % 3 for i in range(size)]
    return [" ".join(f"w{rng.randrange(60) + 12 * k}" for _ in range(rng.randint(1, 9))) for k in y], y


def loss(model, X, y):
    return -sum(logs[k] for logs, k in zip(model.predict_log_proba(X), y)) / len(y)


def best_loss(X, y):
    """For two classes of `bells`, the true log odds are Σ (x − 1/2)."""
    return sum(log(1 + exp((1 - 2 * k) * sum(x - 0.5 for x in row))) for row, k in zip(X, y)) / len(y)


RNG = random.Random(5)
SPOILERS = {
    "nothing": lambda row: row,
    "copies": lambda row: row + row[:1] * 10,
    "noise": lambda row: row + [RNG.random() for _ in range(10)],
    "identifier": lambda row: row + [f"id{RNG.random()}"],
    "outliers": lambda row: [x * 1e9 if RNG.random() < 0.01 else x for x in row],
    "gaps": lambda row: [None if RNG.random() < 0.02 else x for x in row],
}


@pytest.mark.parametrize("name", SPOILERS)
def test_the_loss_is_near_that_of_the_true_probabilities(name):
    RNG.seed(5)
    (X, y), (tests, truths) = bells(1500), bells(2000, seed=1)
    model = CalibratedNB().fit(map(SPOILERS[name], X), y)
    assert loss(model, map(SPOILERS[name], tests), truths) < best_loss(tests, truths) + 0.04


def test_copies_of_a_column_share_its_weight_where_plain_naive_bayes_counts_each():
    X, y = bells(1000)
    X = [row + row[:1] * 9 for row in X]
    model = CalibratedNB().fit(X, y)
    weights = list(model.weights_.values())
    assert weights[3:] == pytest.approx([weights[0]] * 9) and 0 <= weights[0] < weights[1] / 4
    assert loss(model, X, y) < loss(MixedNB().fit(X, y), X, y) / 2


@pytest.mark.parametrize("copies", [1, 20])
def test_copied_rows_do_not_pass_for_evidence(copies):
    """Were only one copy left out, the others would make each identifier look like a perfect sign."""
    X, y = bells(300)
    model = CalibratedNB().fit([row + [f"id{i}"] for i, row in enumerate(X)] * copies, y * copies)
    tests, truths = bells(2000, seed=1)
    assert loss(model, [row + ["new"] for row in tests], truths) < best_loss(tests, truths) + 0.04


@pytest.mark.parametrize("categories", [2, 60])
def test_rows_that_repeat_by_chance_give_their_own_shares(categories):
    X = [[f"c{c}"] * 4 for c in range(categories) for _ in "ab"]
    weights = [80 if c % 2 == k else 20 for c in range(categories) for k in (0, 1)]
    model = CalibratedNB().fit(X, [0, 1] * categories, weights)
    assert model.predict_proba([["c0"] * 4, ["c1"] * 4]) == close_to([[0.8, 0.2], [0.2, 0.8]], 0.03)


def test_a_rare_class_keeps_its_share_though_the_sample_favours_it():
    rng = random.Random(0)
    X = [[rng.random()] for _ in range(10_000)]
    model = CalibratedNB().fit(X, [i % 50 == 0 for i in range(10_000)])
    assert sum(p for _, p in model.predict_proba(X)) / 10_000 == pytest.approx(0.02, abs=0.003)


@pytest.mark.parametrize("width", [1, 10, 1000])
def test_two_rows_are_not_trusted(width):
    words = [" ".join(f"{letter}{j}" for j in range(width)) for letter in "ab"]
    for X in [[0.0] * width, [9.0] * width], [["p"] * width, ["q"] * width], words:
        for model in CalibratedNB().fit(X, ["a", "b"]), CalibratedNB().partial_fit(X, ["a", "b"]):
            assert model.predict(X) == ["a", "b"]
            assert max(map(max, model.predict_proba(X))) < 0.9


def test_one_class_and_columns_with_nothing_to_say():
    assert CalibratedNB().fit([[1, "p"], [2, "q"]], ["a", "a"]).predict_proba([[1e300, "r"]]) == [[1.0]]
    model = CalibratedNB().fit([[7, None]] * 4, ["a", "a", "a", "b"])
    assert model.predict_proba([[8, 1]]) == close_to([[0.75, 0.25]])
    assert model.predict([[7, None]], min_confidence=0.1) == [None]


def test_a_long_batch_equals_its_rows_one_by_one():
    X, y = bells(200, classes=3)
    model = CalibratedNB().fit(X, y)
    X[3][0], X[4][1], X[5][2] = None, float("nan"), 1e300
    assert model.predict_joint_log_proba(X) == close_to(
        [model.predict_joint_log_proba([row])[0] for row in X]
    )
    X[7][1] = "many"
    with pytest.raises(PynbError, match="row 7, column 1"):
        model.predict(X)


@pytest.mark.parametrize("unit", [5e-324, 1e-160, 1, 1e108])
@pytest.mark.parametrize("weight", [1e-60, 0.1, 1e59])
def test_extreme_units_and_weights_give_probabilities_that_survive_saving(unit, weight):
    X, y = bells(300, width=1, classes=3)
    X = [[x * unit, unit * k] for (x,), k in zip(X, y)][::-1]
    model = CalibratedNB().fit(X, y[::-1], [weight * (1 + i % 7 / 3) for i in range(300)])
    answers = model.predict_proba(X)
    assert list(map(sum, answers)) == pytest.approx([1] * 300)
    assert pynb.loads(pynb.dumps(model)).predict_proba(X) == answers


def test_no_value_however_far_rules_a_class_out():
    model = CalibratedNB().fit(*bells(200, width=1))
    assert min(map(min, model.predict_proba([[1e308], [-1e308], [10**200]]))) > 1e-6


def test_a_thousand_classes_and_thousands_of_columns():
    rng = random.Random(0)
    y = list(range(1000)) * 3
    model = CalibratedNB().fit([[k + rng.gauss(0, 0.05), f"c{k % 7}"] for k in y], y)
    assert model.predict([[5, "c5"], [700, "c0"]]) == [5, 700]
    assert CalibratedNB().fit(*bells(20, width=2000)).score(*bells(10, seed=1, width=2000)) == 1


@pytest.fixture
def small_sample(monkeypatch):
    for name in "FEWEST_ROWS", "MOST_ROWS", "TEXT_ROWS":
        monkeypatch.setattr(f"pynb.models.calibrated.fitting.{name}", 150)
    monkeypatch.setattr("pynb.rows.containers.BLOCK", 100)


def test_order_form_and_copies_change_nothing_once_rows_are_sampled(small_sample):
    X, y = bells(1800, classes=3)
    X = [row + [None if i % 5 else "pq"[k % 2], i % 4] for i, (row, k) in enumerate(zip(X, y))]
    weights = [1 + i % 3 for i in range(1800)]
    expected = close_to(CalibratedNB().fit(X, y, weights).predict_proba(X[:50]))
    examples = [(row, k) for row, k, weight in zip(X, y, weights) for _ in range(weight)]
    random.Random(0).shuffle(examples)
    forms = [
        lambda row: row[::-1],
        lambda row: [float("nan") if cell is None else cell for cell in row],
        lambda row: {f"n{9 - j}": cell for j, cell in enumerate(row) if cell is not None},
    ]
    for form in forms:
        model = CalibratedNB().fit((form(row) for row, _ in examples), (k for _, k in examples))
        assert model.predict_proba(map(form, X[:50])) == expected


def test_rows_of_zeros_and_ones_are_sampled_as_well_as_others(small_sample):
    rng = random.Random(0)
    y = [0, 1] * 1000
    X = [[int(rng.random() < 0.3 + 0.4 * k)] * 8 + [rng.randrange(2) for _ in range(8)] for k in y]
    entropy = -0.3 * log(0.3) - 0.7 * log(0.7)
    assert loss(CalibratedNB().fit(X, y), X, y) < entropy + 0.03


def test_every_process_takes_the_same_sample():
    script = """
import pynb
X = [[f"c{i % 71}", f"word{i % 13} and{i % 97}", None if i % 3 else i] for i in range(3000)]
y = [i % 71 % 13 < 5 for i in range(3000)]
print(list(pynb.CalibratedNB(kinds={1: "text"}).fit(X, y).weights_.values()))
"""
    first, second = (
        json.loads(
            subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env={"PYTHONHASHSEED": seed})
        )
        for seed in "12"
    )
    assert first == pytest.approx(second, abs=1e-9)


def test_memory_and_the_file_stop_growing(small_sample):
    def measured(size):
        rng = random.Random(0)
        tracemalloc.start()
        model = CalibratedNB().fit(([rng.random()] for _ in range(size)), (i % 2 for i in range(size)))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak, len(pynb.dumps(model))

    measured(10)  # Imports take memory too.
    assert all(large < 1.5 * small for small, large in zip(measured(4000), measured(20_000)))


def test_the_file_does_not_say_which_cells_came_together():
    X, y = bells(20)
    columns = [sorted(column) for column in zip(*X[::2])]
    summary = json.loads(pynb.dumps(CalibratedNB().fit(X, y)))["classes"][0]["summary"]
    assert [statistics["cells"] for _, (_, statistics) in summary] == columns


def test_without_fit_the_weights_are_the_starting_ones():
    model = CalibratedNB(kinds={2: "ignore"}).partial_fit([[1.0, "p", 0], [2.0, "q", 1]], ["a", "b"])
    assert model.weights_ == pytest.approx({0: 1 / sqrt(3), 1: 1 / sqrt(3), 2: 0})


def test_a_category_by_hand():
    model = CalibratedNB().partial_fit([["p"], ["p"], ["q"]], ["a", "b", "b"], sample_weight=[6, 2, 19])
    trust = 27 / 30  # With one term, its weight is 1.
    in_a, in_b = log((6 * 27 + 7) / (8 * 6 + 7)), log((2 * 27 + 14.5) / (8 * 21 + 14.5))
    expected = [log(6 / 27) + trust * in_a, log(21 / 27) + trust * in_b]
    assert model.predict_joint_log_proba([["p"]]) == close_to([expected])


def test_more_rows_keep_the_weights_and_merging_averages_them():
    first, second = CalibratedNB().fit(*bells(200)), CalibratedNB().fit(*bells(90, seed=1))
    before, unfitted = first.weights_, CalibratedNB().partial_fit(*bells(10, seed=2))
    for other in second, unfitted:
        mean = {column: (weight + other.weights_[column]) / 2 for column, weight in before.items()}
        assert first.merge(other).weights_ == pytest.approx(mean)
    assert first.partial_fit(*bells(60, seed=3, classes=3)).weights_ == before != second.weights_
    assert first.class_count_ == [120, 120, 20]


@pytest.mark.parametrize("make", [bells, messages])
def test_forgetting_undoes_partial_fit_even_where_it_rounded_the_histograms(make):
    X, y = make(500)
    model, more = CalibratedNB().fit(X, y), make(3000, seed=1)
    expected = close_to(model.predict_proba(X))
    assert model.partial_fit(*more).predict_proba(X) != expected
    assert model.forget(*more).predict_proba(X) == expected


def test_forgetting_is_refused_if_the_rest_were_rounded_too_coarsely():
    more = bells(3000, seed=1)
    model = CalibratedNB().fit(*bells(20)).partial_fit(*more)
    before = pickle.dumps(model)
    with pytest.raises(PynbError, match="rounded to make room"):
        model.forget(*more)
    with pytest.raises(PynbError, match="has not learned"):
        model.forget([[50.0, 0.0, 0.0]], [0])
    assert pickle.dumps(model) == before


def test_a_forgotten_class_or_column_leaves_no_trace_in_the_file():
    X, y = bells(90, classes=3)
    rows = [{"x": row[0], **({"secret": row[1]} if k == 2 else {})} for row, k in zip(X, y)]
    labels = [["a", "b", "hidden"][k] for k in y]
    text = pynb.dumps(CalibratedNB().fit(rows, labels).forget(rows[2::3], labels[2::3]))
    assert "secret" not in text and "hidden" not in text


def test_calibrating_on_held_out_rows_fits_the_weights_alone():
    (X, y), (held, labels), (tests, truths) = (bells(1000, seed) for seed in range(3))
    spoil = lambda rows: [row + row[:1] * 30 for row in rows]  # noqa: E731
    model = CalibratedNB().partial_fit(spoil(X), y)
    assert loss(model, spoil(tests), truths) > best_loss(tests, truths) + 0.2
    assert loss(model.calibrate(spoil(held), labels), spoil(tests), truths) < best_loss(tests, truths) + 0.04
    assert model.class_count_ == [500, 500]
    assert pynb.loads(pynb.dumps(model)).predict_proba(spoil(tests)) == model.predict_proba(spoil(tests))


@pytest.mark.parametrize(
    "X, y, message",
    [
        ([[0, 0, 0], [1, 1, 1]], [0, 5], "no such class"),
        ([[0, 0, 0], [1, 1, 1]], [0, 0], "at least two classes"),
        ([[0, 0, 0], [1, "x", 1]], [0, 1], "row 1, column 1"),
        ([[0, 0]], [0], "expected 3 columns"),
    ],
)
def test_a_refused_calibration_changes_nothing(X, y, message):
    model = CalibratedNB().fit(*bells(50))
    before = pynb.dumps(model)
    with pytest.raises(PynbError, match=message):
        model.calibrate(X, y)
    assert pynb.dumps(model) == before


def test_ctrl_c_while_fitting_weights_changes_nothing(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    model = CalibratedNB().fit(*bells(50))
    before = pynb.dumps(model), model.predict_proba([[0, 1, 2]])
    monkeypatch.setattr("pynb.models.calibrated.regression.minimized", interrupt)
    for train in model.fit, model.calibrate:
        with pytest.raises(KeyboardInterrupt):
            train(*bells(50, seed=1))
        assert (pynb.dumps(model), model.predict_proba([[0, 1, 2]])) == before


def test_plain_messages_are_one_text_column_without_a_name():
    X, y = messages(300)
    model, table = CalibratedNB().fit(iter(X), y), CalibratedNB(kinds={0: "text"}).fit(zip(X), y)
    expected = close_to(table.predict_proba(zip(X)))
    for each in model, pynb.loads(pynb.dumps(model)), pickle.loads(pickle.dumps(model)):
        assert each.predict_proba(X) == expected == each.predict_proba([text.split() * 2 for text in X])
        assert (each.kinds_, list(each.weights_), each._tables().parts[0].column) == ({}, ["message"], None)
    why = model.explain("w0 W0 w83 unheard")
    assert (set(why.terms), why.skipped) == ({"w0", "w83"}, ["unheard"])
    totals = [why.log_prior[k] + sum(term[k] for term in why.terms.values()) for k in range(3)]
    assert model.predict_joint_log_proba(["w0 w83"]) == close_to([totals])
    assert all(int(word[1:]) < 12 for word, _ in model.top_features(0, 3))
    assert model.predict(["unheard", ""], min_confidence=0) == [None, None]
    small = model.pruned(10)
    assert (len(small.feature_names_in_), small.weights_) == (10, model.weights_)


def test_messages_and_tables_do_not_mix():
    text, table = CalibratedNB().fit(*messages(9)), CalibratedNB().fit(*bells(9))
    for attempt, message in [
        (lambda: text.merge(table), "cannot merge"),
        (lambda: text.partial_fit(*bells(2)), "is not a message"),
        (lambda: table.partial_fit(*messages(2)), "is not a list or a dict"),
        (lambda: CalibratedNB().fit(["a", 5], [0, 1]), "row 1.* is not a message"),
        (lambda: CalibratedNB(kinds={"body": "text"}).fit(*messages(9)), "the rows are messages"),
    ]:
        with pytest.raises(PynbError, match=message):
            attempt()


@pytest.mark.parametrize(
    "path, value",
    [
        (["state", "weights", 0, 1], -0.5),
        (["state", "weights", 0, 1], "1"),
        (["state", "weights", 0, 0], ["weight"]),
        (["state", "weights", 0, 0], 5),
        (["state", "messages"], True),
        (["classes", 0, "summary", 0, 1, 1, "shift"], 55),
        (["classes", 0, "summary", 0, 1, 1, "shift"], 10**9),
        (["classes", 0, "summary", 0, 1, 1, "cells"], [1.0]),
        (["classes", 0, "summary", 0, 1, 1, "counts", 0], 3),
    ],
)
def test_a_damaged_file_is_refused(path, value):
    place = document = json.loads(pynb.dumps(CalibratedNB().fit(*bells(20))))
    for step in path[:-1]:
        place = place[step]
    place[path[-1]] = value
    with pytest.raises(PynbError, match="not a valid pynb model"):
        pynb.loads(json.dumps(document))


@pytest.mark.parametrize("name", ["python-oldest", "pypy3", "micropython"])
def test_other_runtimes_fit_the_same_weights(name, tmp_path):
    problems = [bells(1300, width=1, classes=3), bells(60), messages(60)]
    script = f"""
import bayes
bayes.FEWEST_ROWS = bayes.MOST_ROWS = 150
for X, y in {problems!a}:
    print(json.dumps(bayes.CalibratedNB().fit(X, y).predict_proba(X[:9])))
"""
    options = ["-X", "heapsize=16M"] * (name == "micropython")
    expected = run("this", tmp_path, {"bayes": to_source()}, script)
    assert run(name, tmp_path, {}, script, options) == [close_to(table, 1e-7) for table in expected]
