"""`CalibratedNB` as users meet it. Rules that other models share are tested with theirs."""

import json
import pickle
import random
import re
import subprocess
import sys
import tracemalloc
from decimal import Decimal
from functools import reduce
from math import exp, log, sqrt
from pathlib import Path

import pytest

import pynb
from pynb import CalibratedNB, MixedNB, PynbError
from pynb.fitted import Fitted
from pynb.models.calibrated.calibration_set import learned_examples
from pynb.models.calibrated.sample import Sample
from tests.export.learner.running import run
from tests.support import ROOT, close_to, slow


def bells(size, seed=0, width=3, classes=2):
    """Each column is normal, with a deviation of 1 and the class as its mean."""
    rng = random.Random(seed)
    y = [i % classes for i in range(size)]
    return [[rng.gauss(k, 1) for _ in range(width)] for k in y], y


def messages(size, seed=0):
    rng = random.Random(seed)
    y = [i % 3 for i in range(size)]
    return [
        " ".join(f"w{rng.randrange(60) + 12 * k}" for _ in range(rng.randint(1, 9))) for k in y
    ], y


def loss(model, X, y):
    return -sum(logs[k] for logs, k in zip(model.predict_log_proba(X), y)) / len(y)


def echoes(size, seed=0):
    """One of the columns is there six times, so the starting weights are far from right."""
    X, y = bells(size, seed, width=2, classes=3)
    return [row + row[:1] * 5 for row in X], y


def grown(X, y, step, between=lambda model: model):
    model = CalibratedNB().fit(X[:20], y[:20])
    for start in range(20, len(X), step):
        model = between(model.partial_fit(X[start : start + step], y[start : start + step]))
    return model


def reloaded(model):
    return pynb.loads(pynb.dumps(model))


def best_loss(X, y):
    """For two classes of `bells`, the true log odds are Σ (x − 1/2)."""
    return sum(log(1 + exp((1 - 2 * k) * sum(x - 0.5 for x in row))) for row, k in zip(X, y)) / len(
        y
    )


RNG = random.Random(5)
SPOILERS = {
    "nothing": lambda row: row,
    "copies": lambda row: row + row[:1] * 10,
    "noise": lambda row: row + [RNG.random() for _ in range(10)],
    "identifier": lambda row: row + [f"id{RNG.random()}"],
    "outliers": lambda row: [x * 1e9 if RNG.random() < 0.01 else x for x in row],
    "gaps": lambda row: [None if RNG.random() < 0.02 else x for x in row],
}


@slow
@pytest.mark.parametrize("name", SPOILERS)
def test_the_loss_is_near_that_of_the_true_probabilities(name):
    RNG.seed(5)
    (X, y), (tests, truths) = bells(1000), bells(1000, seed=1)
    model = CalibratedNB().fit(map(SPOILERS[name], X), y)
    assert loss(model, map(SPOILERS[name], tests), truths) < best_loss(tests, truths) + 0.04


def test_copies_of_a_column_share_its_weight_where_plain_naive_bayes_counts_each():
    X, y = bells(1000)
    X = [row + row[:1] * 9 for row in X]
    model = CalibratedNB().fit(X, y)
    weights = list(model.weights_.values())
    assert weights[3:] == pytest.approx([weights[0]] * 9) and 0 <= weights[0] < weights[1] / 4
    assert loss(model, X, y) < loss(MixedNB().fit(X, y), X, y) / 2


@pytest.mark.parametrize("size, times", [(25, 20), (200, 3)])
def test_copies_make_it_little_surer(size, times):
    """Were only one copy left out, the others would make each name look like a perfect sign."""
    (X, y), (tests, truths) = bells(size), bells(500, seed=1)
    X = [[*row, f"name{i}"] for i, row in enumerate(X)]
    tests = [[*row, "new"] for row in tests]
    once = loss(CalibratedNB().fit(X, y), tests, truths)
    copied = CalibratedNB().fit(X * times, y * times)
    weighted = CalibratedNB().fit(X, y, [times] * size)
    assert loss(copied, tests, truths) < 1.15 * once
    assert weighted.predict_proba(tests) == close_to(copied.predict_proba(tests), 1e-6)


@pytest.mark.parametrize("times, repeats", [(2, 0.5), (3, 1), (9, 4)])
def test_half_of_the_later_rows_are_judged_as_repeats_and_the_rest_as_new(times, repeats):
    sample = Sample()
    sample.add({}, {"payee": ["shop"] * times + ["bank"]}, ["a"] * (times + 1), None)
    examples = learned_examples(sample, {"a": times + 1})
    found = [[example.left_out, example.weight] for example in examples]
    assert found == close_to([[1, repeats], [times, times - repeats], [1, 1]])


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


@pytest.mark.parametrize("width", [1, 10, pytest.param(1000, marks=slow)])
def test_two_rows_are_not_trusted(width):
    words = [" ".join(f"{letter}{j}" for j in range(width)) for letter in "ab"]
    for X in [[0.0] * width, [9.0] * width], [["p"] * width, ["q"] * width], words:
        for model in CalibratedNB().fit(X, ["a", "b"]), CalibratedNB().partial_fit(X, ["a", "b"]):
            assert model.predict(X) == ["a", "b"]
            assert max(map(max, model.predict_proba(X))) < 0.9


def test_one_class_and_columns_with_nothing_to_say():
    assert CalibratedNB().fit([[1, "p"], [2, "q"]], ["a", "a"]).predict_proba([[1e300, "r"]]) == [
        [1.0]
    ]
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


@slow
def test_a_thousand_classes_and_thousands_of_columns():
    rng = random.Random(0)
    y = list(range(1000)) * 3
    model = CalibratedNB().fit([[k + rng.gauss(0, 0.05), f"c{k % 7}"] for k in y], y)
    assert model.predict([[5, "c5"], [700, "c0"]]) == [5, 700]
    assert CalibratedNB().fit(*bells(20, width=2000)).score(*bells(10, seed=1, width=2000)) == 1


@pytest.fixture
def small_sample(monkeypatch):
    for name in "FEWEST_ROWS", "MOST_ROWS":
        monkeypatch.setattr(f"pynb.models.calibrated.sample.{name}", 150)
    for module in "reading", "containers":
        monkeypatch.setattr(f"pynb.inputs.{module}.BATCH_ROWS", 100)


def test_the_form_of_the_rows_changes_nothing(small_sample):
    X, y = bells(450, classes=3)
    X = [row + [None if i % 5 else "pq"[k % 2], i % 4] for i, (row, k) in enumerate(zip(X, y))]
    expected = close_to(CalibratedNB().fit(X, y).predict_proba(X[:50]))
    forms = [
        lambda row: [float("nan") if cell is None else cell for cell in row],
        lambda row: {f"n{9 - j}": cell for j, cell in enumerate(row) if cell is not None},
    ]
    for form in forms:
        assert (
            CalibratedNB().fit(map(form, X), iter(y)).predict_proba(map(form, X[:50])) == expected
        )


@pytest.mark.parametrize("step", [pytest.param(1, marks=slow), 4, 300])
def test_a_columns_unit_changes_nothing(step, small_sample):
    X, y = bells(300, width=2)
    X = [[x, round(2 * z)] for x, z in X]
    converted = [[x * 1000 + 32, z * 0.0254] for x, z in X]
    expected = grown(X, y, step).predict_proba(X)
    assert grown(converted, y, step).predict_proba(converted) == close_to(expected, 1e-6)


@pytest.mark.parametrize(
    "key", [lambda pair: pair[0], lambda pair: pair[1]], ids=["by value", "by class"]
)
def test_a_sorted_table_does_as_well_as_a_shuffled_one(key, small_sample):
    rng = random.Random(0)
    X = [[rng.random()] for _ in range(3000)]
    y = [int((0.23 < x < 0.42 or x > 0.76) != (rng.random() < 0.1)) for (x,) in X]
    shuffled = loss(CalibratedNB().fit(X[:2000], y[:2000]), X[2000:], y[2000:])
    in_order = CalibratedNB().fit(*zip(*sorted(zip(X[:2000], y), key=key)))
    assert loss(in_order, X[2000:], y[2000:]) < 1.1 * shuffled


def test_a_row_that_is_half_the_table_is_not_left_to_chance(small_sample):
    (X, y), tests = bells(1500, width=2), bells(600, seed=1, width=2)
    rows = [row for other in X for row in (other, [9.0, 9.0])]
    model = CalibratedNB().fit(rows, [label for k in y for label in (k, 1)])
    assert loss(model, *tests) < best_loss(*tests) + 0.05


def test_rows_of_zeros_and_ones_are_sampled_as_well_as_others(small_sample):
    rng = random.Random(0)
    y = [0, 1] * 1000
    X = [[int(rng.random() < 0.3 + 0.4 * k)] * 8 + [rng.randrange(2) for _ in range(8)] for k in y]
    entropy = -0.3 * log(0.3) - 0.7 * log(0.7)
    assert loss(CalibratedNB().fit(X, y), X, y) < entropy + 0.03


@slow
def test_every_process_takes_the_same_sample():
    script = """
import pynb
X = [[f"c{i % 71}", f"word{i % 13} and{i % 97}", None if i % 3 else i] for i in range(5000)]
y = [i % 71 % 13 < 5 for i in range(5000)]
print(list(pynb.CalibratedNB(kinds={1: "text"}).fit(X, y).weights_.values()))
"""
    first, second = (
        json.loads(
            subprocess.check_output(
                [sys.executable, "-c", script], cwd=ROOT, env={"PYTHONHASHSEED": seed}
            )
        )
        for seed in "12"
    )
    assert first == pytest.approx(second, abs=1e-9)


@slow
def test_memory_and_the_file_stop_growing(small_sample):
    def measured(size):
        rng = random.Random(0)
        tracemalloc.start()
        model = CalibratedNB().fit(
            ([rng.random()] for _ in range(size)), (i % 2 for i in range(size))
        )
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak, len(pynb.dumps(model))

    measured(10)  # Imports take memory too.
    assert all(large < 1.5 * small for small, large in zip(measured(4000), measured(20_000)))


@pytest.mark.parametrize("size", [12, 100])
def test_the_file_lists_no_measurement(size):
    X, y = bells(size, width=1)
    singles = [CalibratedNB().fit([row], [k]) for row, k in zip(X, y)]
    by_rows = reduce(
        lambda model, i: model.partial_fit([X[i]], [y[i]]), range(size), CalibratedNB()
    )
    for model in CalibratedNB().fit(X, y), by_rows, reduce(CalibratedNB.merge, singles):
        numbers = [float(text) for text in re.findall(r"-?\d+\.\d+", pynb.dumps(model))]
        assert min(abs(x - number) for (x,) in X for number in numbers) > 1e-9


def test_until_rows_can_be_judged_the_weights_are_the_starting_ones():
    model = CalibratedNB(kinds={2: "ignore"}).fit([[1.0, "p", 0], [2.0, "q", 1]], ["a", "b"])
    assert model.weights_ == pytest.approx({0: 1 / sqrt(3), 1: 1 / sqrt(3), 2: 0})


def unweighted(X, y, weights=None):
    """A model of one class fits no weights, so a merge of such models has the starting ones."""
    examples = list(zip(X, y, weights or [1] * len(y)))
    parts = [zip(*[each for each in examples if each[1] == label]) for label in sorted(set(y))]
    return reduce(CalibratedNB.merge, [CalibratedNB().fit(*part) for part in parts])


def test_a_category_by_hand():
    model = unweighted([["p"], ["p"], ["q"]], ["a", "b", "b"], [6, 2, 19])
    trust = 27 / 30  # With one term, its weight is 1.
    in_a, in_b = log((6 * 27 + 7) / (8 * 6 + 7)), log((2 * 27 + 14.5) / (8 * 21 + 14.5))
    expected = [log(6 / 27) + trust * in_a, log(21 / 27) + trust * in_b]
    assert model.predict_joint_log_proba([["p"]]) == close_to([expected])


def test_a_word_by_hand():
    model = unweighted(["win win cash", "see you", "see cash"], ["spam", "ham", "ham"])
    weight = (
        0.5 / sqrt(3 + 4) / sqrt(3)
    )  # trust in 3 rows, of 3 terms and 4 words; and the starting weight
    ham = log(3 / (1 / (1 / 3) + 2)) + 4 * (0 - 2 / 3) / 2 + log(0.1 / 4.4 / (1.1 / 6.4))
    spam = log(3 / 2) + 4 * (1 - 1 / 3) / 2 + log(1.1 / 2.4 / (1.1 / 6.4))
    expected = [log(2 / 3) + weight * ham, log(1 / 3) + weight * spam]
    assert model.predict_joint_log_proba(["win"]) == close_to([expected])


def test_characters_tell_apart_words_that_were_never_seen():
    rng = random.Random(0)
    X = ["".join(rng.choices("abcdef", k=6)) + ending for ending in ("ov", "son") * 40]
    model = reloaded(CalibratedNB(analyzer="char", ngram_range=(1, 2)).fit(X[:60], [0, 1] * 30))
    assert model.predict(X[60:]) == [0, 1] * 10
    with pytest.raises(PynbError, match="analyzer"):
        CalibratedNB(analyzer="letters").fit(*bells(4))


def wrongly(y):
    return [(k + 1) % 3 for k in y]


ROUTES = {
    "batches": lambda X, y: grown(X, y, 100, reloaded),
    "rows": lambda X, y: grown(X, y, 1),
    "a few rows at a time": lambda X, y: grown(X, y, 7),
    "quarters": lambda X, y: reduce(
        CalibratedNB.merge, [CalibratedNB().fit(X[i::4], y[i::4]) for i in range(4)]
    ),
    "a large and five tiny": lambda X, y: reduce(
        CalibratedNB.merge,
        [CalibratedNB().fit(X[i : i + 1], y[i : i + 1]) for i in range(5)],
        CalibratedNB().fit(X, y),
    ),
    "a wrong update taken back": lambda X, y: reloaded(
        CalibratedNB().fit(X, y).partial_fit(X[:100], wrongly(y[:100]))
    ).forget(X[:100], wrongly(y[:100])),
    "wrong labels put right": lambda X, y: (
        CalibratedNB()
        .fit(X, wrongly(y[:100]) + y[100:])
        .forget(X[:100], wrongly(y[:100]))
        .partial_fit(X[:100], y[:100])
    ),
    "one class last": lambda X, y: (
        CalibratedNB()
        .fit(X[:200] + X[200::3] + X[202::3], y[:200] + y[200::3] + y[202::3])
        .partial_fit(X[201::3], y[201::3])
    ),
}


@slow
@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("make", [echoes, messages])
def test_every_route_to_the_same_rows_gives_about_the_model_of_one_fit(make, route):
    (X, y), tests = make(300), make(600, seed=1)
    assert loss(ROUTES[route](X, y), *tests) < 1.15 * loss(CalibratedNB().fit(X, y), *tests)


def test_the_starting_weights_would_not_pass_for_those_of_a_fit():
    (X, y), tests = echoes(300), echoes(600, seed=1)
    assert loss(unweighted(X, y), *tests) > 1.2 * loss(CalibratedNB().fit(X, y), *tests)


@slow
def test_a_run_of_one_class_does_not_teach_that_all_rows_are_of_it():
    (X, y), tests = bells(400), bells(600, seed=1)
    model = CalibratedNB().fit(X[:200], y[:200])
    for row, k in sorted(zip(X[200:], y[200:]), key=lambda pair: pair[1]):
        model.partial_fit([row], [k])
    assert loss(model, *tests) < 1.1 * loss(CalibratedNB().fit(X, y), *tests)


def test_a_saved_model_goes_on_learning_as_if_it_had_never_left_memory():
    X, y = echoes(80)
    assert grown(X, y, 7, reloaded).predict_proba(X) == close_to(grown(X, y, 7).predict_proba(X))


@slow
def test_most_rows_can_be_forgotten_but_no_more_than_were_learned():
    (X, y), more, tests = bells(60), bells(2500, seed=1), bells(600, seed=2)
    model = CalibratedNB().fit(X, y).partial_fit(*more).forget(*more)
    assert loss(model, *tests) < 1.15 * loss(CalibratedNB().fit(X, y), *tests)
    before = pickle.dumps(model)
    with pytest.raises(PynbError, match="has not learned"):
        model.forget([X[0], [50.0, 0.0, 0.0]], [0, 0])
    assert pickle.dumps(model) == before


SAVED = json.loads((Path(__file__).parent / "saved_by_0.2.0.json").read_text())


@pytest.mark.parametrize("name", SAVED)
def test_a_model_of_format_2_answers_as_it_did(name):
    model = pynb.loads(json.dumps(SAVED[name]["model"]))
    for each in model, reloaded(model):
        assert each.predict_joint_log_proba(SAVED[name]["rows"]) == close_to(
            SAVED[name]["scores"], 1e-12
        )


def test_a_model_of_format_2_goes_on_learning():
    (X, y), (tests, truths) = bells(600, width=1, classes=3), bells(600, seed=1, width=1, classes=3)
    X, tests = ([[x, "p" if x > 1 else "q"] for (x,) in rows] for rows in (X, tests))
    model = pynb.loads(json.dumps(SAVED["never fitted"]["model"])).partial_fit(X, y)
    assert loss(model, tests, truths) < 1.03 * loss(CalibratedNB().fit(X, y), tests, truths)


def test_a_forgotten_class_or_column_leaves_no_trace_in_the_file():
    X, y = bells(90, classes=3)
    rows = [{"x": row[0], **({"secret": row[1]} if k == 2 else {})} for row, k in zip(X, y)]
    labels = [["a", "b", "hidden"][k] for k in y]
    text = pynb.dumps(CalibratedNB().fit(rows, labels).forget(rows[2::3], labels[2::3]))
    assert "secret" not in text and "hidden" not in text


@slow
def test_calibrating_on_held_out_rows_fits_the_weights_alone():
    (X, y), (held, labels), (tests, truths) = (bells(400, seed) for seed in range(3))
    spoil = lambda rows: [row + row[:1] * 30 for row in rows]  # noqa: E731
    model = unweighted(spoil(X), y)
    assert loss(model, spoil(tests), truths) > best_loss(tests, truths) + 0.2
    assert (
        loss(model.calibrate(spoil(held), labels), spoil(tests), truths)
        < best_loss(tests, truths) + 0.04
    )
    assert model.class_count_ == [200, 200]
    assert pynb.loads(pynb.dumps(model)).predict_proba(spoil(tests)) == model.predict_proba(
        spoil(tests)
    )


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
    monkeypatch.setattr("pynb.models.calibrated.lbfgs.minimize", interrupt)
    for train in model.fit, model.calibrate:
        with pytest.raises(KeyboardInterrupt):
            train(*bells(50, seed=1))
        assert (pynb.dumps(model), model.predict_proba([[0, 1, 2]])) == before


def test_plain_messages_are_one_text_column_without_a_name():
    X, y = messages(300)
    model, table = CalibratedNB().fit(iter(X), y), CalibratedNB(kinds={0: "text"}).fit(zip(X), y)
    expected = close_to(table.predict_proba(zip(X)))
    for each in model, pynb.loads(pynb.dumps(model)), pickle.loads(pickle.dumps(model)):
        assert (
            each.predict_proba(X)
            == expected
            == each.predict_proba([text.split() * 2 for text in X])
        )
        assert (each.kinds_, list(each.weights_), Fitted(each).tables()[0].column) == (
            {},
            ["message"],
            None,
        )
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
        (["state", "weights", "terms", 1, 1, 0], -0.5),
        (["state", "weights", "terms", 1, 1, 1], "1"),
        (["state", "weights", "terms", 1, 1], [1]),
        (["state", "weights", "rows"], -1),
        (["state", "scale"], 0),
        (["state", "messages"], True),
        (["columns", 0, "histogram"], None),
        (["columns", 0, "histogram", "points"], [1.0]),
        (["columns", 0, "histogram", "edges", 0], 99),
        (["columns", 0, "histogram", "counts", 0, 0], 7),
        (["columns", 0, "histogram", "counts", 0, 1, 0], -1),
    ],
)
def test_a_damaged_file_is_refused(path, value):
    place = document = json.loads(pynb.dumps(CalibratedNB().fit(*bells(20))))
    for step in path[:-1]:
        place = place[step]
    place[path[-1]] = value
    with pytest.raises(PynbError, match="not a valid pynb model"):
        pynb.loads(json.dumps(document))


@slow
@pytest.mark.parametrize("name", ["python-oldest", "pypy3"])
def test_other_runtimes_fit_the_same_weights(name, tmp_path):
    problems = [bells(1300, width=1, classes=3), bells(60), messages(60)]
    script = f"""
sys.path.insert(0, {str(ROOT)!a})
import pynb
for X, y in {problems!a}:
    print(json.dumps(pynb.CalibratedNB().fit(X, y).predict_proba(X[:9])))
"""
    expected = [CalibratedNB().fit(X, y).predict_proba(X[:9]) for X, y in problems]
    assert run(name, tmp_path, {}, script) == [close_to(table, 1e-7) for table in expected]


@slow
@pytest.mark.parametrize("classes, copies", [(10, 50), (40, 40)])
def test_copies_of_a_column_among_many_classes_do_not_drown_the_others(classes, copies):
    rng = random.Random(7)
    centres = [[rng.gauss(0, 3) for _ in range(4)] for _ in range(classes)]
    y = [rng.randrange(classes) for _ in range(3000)]
    rows = [[rng.gauss(centre, 1) for centre in centres[k]] for k in y]
    X = [[row[0] + rng.gauss(0, 0.01) for _ in range(copies)] + row[1:] for row in rows]
    # The labels came from four independent bell curves, for which plain Naive Bayes is best.
    best = MixedNB().fit(rows[:2400], y[:2400]).score(rows[2400:], y[2400:])
    assert CalibratedNB().fit(X[:2400], y[:2400]).score(X[2400:], y[2400:]) > best - 0.08


@slow
def test_one_more_row_of_a_very_wide_table():
    rng = random.Random(0)
    X = [[rng.gauss(i % 2, 1) for _ in range(13_000)] for i in range(10)]
    assert CalibratedNB().fit(X[:8], [0, 1] * 4).partial_fit(X[8:9], [0]).predict(X[9:]) == [1]


def test_a_batch_takes_any_kind_of_number_as_its_rows_do():
    np = pytest.importorskip("numpy")
    rng, y = random.Random(0), [0, 1] * 60
    X = [[1e-50 * rng.gauss(k, 1), rng.gauss(k, 1)] for k in y]
    model = CalibratedNB().fit(X, y)
    query = [[np.float32(0) if i % 9 == 0 else a, Decimal(b)] for i, (a, b) in enumerate(X)]
    assert model.predict_proba(query) == close_to([model.predict_proba([row])[0] for row in query])
