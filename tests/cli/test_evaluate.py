import math
import random
import re
import shlex
from datetime import date, timedelta

import pytest

from pynb.datasets import load_iris, stratified_folds
from tests.cli.conftest import PENGUINS
from tests.support import ROOT, real_file, slow


def test_penguins(shell):
    figures = shell.evaluate(PENGUINS, "--target", "species")
    assert (figures["rows"], figures["baseline"]) == (344, 152 / 344)
    assert list(map(sum, figures["confusion_matrix"])) == [152, 68, 124]
    assert figures["accuracy"] >= 0.96


@pytest.mark.parametrize(
    ("name", "options", "rows", "least_accuracy"),
    [
        ("SMSSpamCollection", "--target 1", 5574, 0.98),
        ("iris.data", "", 150, 0.93),
        ("house-votes-84.data", "--target 1", 435, 0.89),
        ("titanic.csv", "--target survived", 891, 0.74),
        ("winequality-red.csv", "", 1599, 0.52),
        ("winequality-white.csv", "", 4898, 0.40),
        ("penguins_raw.csv", "--target species", 344, 0.96),
        ("pima-indians-diabetes.csv", "", 768, 0.72),
        ("agaricus-lepiota.data", "--target 1", 8124, 0.93),
    ],
)
def test_real_files(shell, name, options, rows, least_accuracy):
    figures = shell.evaluate(real_file(name), *options.split())
    assert figures["rows"] == sum(map(sum, figures["confusion_matrix"])) == rows
    assert figures["accuracy"] >= least_accuracy
    assert figures["kinds"].get("PassengerId", "ignore") == "ignore"
    shell.run("train", real_file(name), *options.split(), "-o", "model.json")
    assert len(shell.predict(real_file(name).read_bytes())) == rows


def test_no_row_is_seen_before_it_is_tested(shell):
    """Each value gives its label away to a model that has seen its row. Others get the prior."""
    content = "x,y\n" + "".join(f"v{i},{'aab'[i % 3]}\n" for i in range(30))
    options = shell.file(content), "--kind", "x=category", "--model", "mixed"
    figures, loss = shell.evaluate(*options), -(2 * math.log(2 / 3) + math.log(1 / 3)) / 3
    assert [figures["accuracy"], figures["baseline"], *figures["fold_accuracies"]] == [2 / 3] * 7
    assert [figures["log_loss"], figures["baseline_log_loss"]] == pytest.approx([loss, loss])
    assert (figures["roc_auc"], figures["confusion_matrix"]) == (0.5, [[20, 0], [10, 0]])
    lines = [line.split() for line in shell.run("evaluate", *options).splitlines()]
    assert ["a", "66.7%", "100.0%", "80.0%", "20"] in lines and ["b", "10", "0"] in lines
    assert ["accuracy", "66.7%"] in [words[:2] for words in lines]


def tickets(rng, count):
    """Their words say nothing of their labels."""
    words = ["".join(rng.choices("abcdefgh", k=4)) for _ in range(400)]
    return [(" ".join(rng.sample(words, 8)), rng.choice("ab")) for _ in range(count)]


def test_a_copied_file_also_gets_its_accuracy_on_new_rows(shell):
    rows = tickets(random.Random(0), 300) * 2
    content = "".join(f"{text},{label}\n" for text, label in rows)
    options = shell.file(content), "--model", "mixed", "--no-header"
    folds = stratified_folds([label for _, label in rows], 5, 0)
    copies = sum((i + 300) % 600 not in fold for fold in folds for i in fold)
    figures = shell.evaluate(*options)
    assert (figures["copies"], figures["tested_rows"]) == (copies, 600)
    assert figures["accuracy_on_new_rows"] < 0.6 < 0.7 < figures["accuracy"]
    printed = shell.run("evaluate", *options)
    assert re.search(f"(?m)^copies +{copies} ", printed)
    assert re.search("(?m)^accuracy .*\nnew rows ", printed)


def test_copies_in_a_second_table_by_hand(shell):
    """Red and blue are copies, whatever their labels. Green gets the prior, which is a."""
    training = shell.file("colour,y\n" + "red,a\nblue,b\n" * 8 + "red,a\n")
    test = shell.file("colour,y\nred,a\nred,b\nblue,b\ngreen,a\ngreen,b\npink,b\n", "test.csv")
    figures = shell.evaluate(training, "--test", test, "--model", "mixed")
    assert (figures["copies"], figures["accuracy_on_new_rows"]) == (3, 1 / 3)


def test_where_every_row_is_a_copy_there_is_no_accuracy_on_new_rows(shell):
    rows = [f"{a},{b},{c},{a}{b}{c}\n" for a in "pq" for b in "rs" for c in "tu"] * 20
    figures = shell.evaluate(shell.file("a,b,c,y\n" + "".join(rows)), "--model", "mixed")
    assert (figures["copies"], figures["accuracy_on_new_rows"]) == (160, None)
    assert "new rows" not in shell.run("evaluate", "table.csv", "--model", "mixed")


def test_importance_by_hand(shell):
    """Red and each of two words give odds of 9. A gap and a constant column give none."""
    training = "same,colour,note,y\n" + "p,red,see you,a\np,blue,win cash,b\n" * 8
    test = shell.file("same,colour,note,y\np,red,see you,a\np,,win cash,b\n", "test.csv")
    options = shell.file(training), "--test", test, "--model", "mixed", "--kind", "note=text"
    expected = {"note": 2 * math.log(9), "colour": math.log(9) / 2, "same": 0}
    importance = shell.evaluate(*options)["importance"]
    assert (importance, list(importance)) == (pytest.approx(expected), list(expected))
    assert "note (4.39), colour (1.10)" in shell.run("evaluate", *options)


def test_a_column_that_leaks_a_rare_label_comes_first(shell):
    rng = random.Random(0)
    labels = [i % 25 == 0 for i in range(500)]
    rows = [
        f"{rng.gauss(y, 1):.2f},{rng.choice('pq')},{'refund' if y else 'none'},{y}\n"
        for y in labels
    ]
    assert list(shell.evaluate(shell.file("x,c,leak,y\n" + "".join(rows)))["importance"]) == [
        "leak",
        "x",
        "c",
    ]


def test_the_rarer_class_at_several_thresholds(shell):
    """Fraud has a chance of 1/50 by day and 1/5 by night, so the model never answers it."""
    content = "when,y\n" + "day,ok\n" * 49 + "day,fraud\n" + "night,ok\n" * 8 + "night,fraud\n" * 2
    options = (
        shell.file(content),
        "--test",
        shell.file(content, "test.csv"),
        "--model=mixed",
        "--set=alpha=0",
    )
    figures = shell.evaluate(*options)
    found = {
        row["at_least"]: (row["precision"], row["recall"], row["rows"])
        for row in figures["thresholds"]
    }
    assert figures["rarer_class"] == "fraud"
    assert [found[0.01], found[0.1], found[0.5]] == [
        (3 / 60, 1, 60),
        (2 / 10, 2 / 3, 10),
        (None, 0, 0),
    ]
    assert re.search(r"10% or more +20.0% +66.7% +10\n", shell.run("evaluate", *options))


def test_a_class_of_one_row_is_a_miss_and_a_caution(shell):
    content = "x,y\n" + "p,a\nq,c\n" * 10 + "p,b\n"
    assert shell.evaluate(shell.file(content))["confusion_matrix"] == [
        [10, 0, 0],
        [1, 0, 0],
        [0, 0, 10],
    ]
    assert "are rough: b" in shell.run("evaluate", "table.csv")


@pytest.mark.parametrize(("folds", "seed"), [(5, 0), (2, 1), (7, 42)])
@slow
def test_the_figures_are_scikit_learns(shell, folds, seed):
    selection, metrics = (
        pytest.importorskip("sklearn.model_selection"),
        pytest.importorskip("sklearn.metrics"),
    )
    model = pytest.importorskip("sklearn.naive_bayes").GaussianNB(var_smoothing=0)
    X, y = load_iris()
    splits = selection.StratifiedKFold(folds, shuffle=True, random_state=seed)
    proba = selection.cross_val_predict(model, X, y, cv=splits, method="predict_proba")
    figures = shell.evaluate(
        ROOT / "pynb" / "datasets" / "iris.csv", "--model=mixed", "--folds", folds, "--seed", seed
    )
    assert figures["confusion_matrix"] == metrics.confusion_matrix(y, proba.argmax(1)).tolist()
    assert figures["log_loss"] == pytest.approx(metrics.log_loss(y, proba), abs=1e-9)
    assert figures["fold_accuracies"] == pytest.approx(
        selection.cross_val_score(model, X, y, cv=splits)
    )


@pytest.mark.parametrize("model", ["mixed", "categorical"])
def test_merged_folds_give_the_figures_of_fitted_ones(shell, monkeypatch, model):
    options = PENGUINS, "--target", "island", "--model", model
    fitted = shell.evaluate(*options)
    monkeypatch.setattr("pynb.cli.evaluation.trials.LARGE_PART", 1)
    merged = shell.evaluate(*options)
    assert merged["confusion_matrix"] == fitted["confusion_matrix"]
    assert merged["log_loss"] == pytest.approx(fitted["log_loss"])


def test_a_second_table_by_hand(shell):
    """Red is 9 times likelier in a, blue in b, and the model has never seen green or class c."""
    training = shell.file("colour,y\n" + "red,a\nblue,b\n" * 8)
    test = shell.file("Y;Colour\na;RED\na;red\nb;red\nb;blue\na;green\n;red\n", "test.csv")
    figures = shell.evaluate(training, "--test", test, "--model", "mixed")
    assert (figures["rows"], figures["tested_rows"], figures["folds"]) == (16, 5, None)
    assert (figures["confusion_matrix"], figures["baseline"]) == ([[3, 0], [1, 1]], 0.6)
    assert figures["log_loss"] == pytest.approx(-math.log(0.9**3 * 0.1 * 0.5) / 5)
    assert figures["baseline_log_loss"] == pytest.approx(math.log(2))
    assert figures["roc_auc"] == pytest.approx((0.5 + 0.5 + 0 + 3) / 6)
    assert figures["confidence"][0] == {"at_least": 0.7, "share": 0.8, "accuracy": 0.75}
    assert figures["confidence"][2] == {"at_least": 0.99, "share": 0, "accuracy": None}


@pytest.mark.parametrize(("rows", "accuracy"), [("red,a\n", 1), ("red,a\nblue,c\n", 0.5)])
def test_a_second_table_may_have_other_classes(shell, rows, accuracy):
    training, test = (
        shell.file("colour,y\n" + "red,a\nblue,b\n" * 8),
        shell.file(f"colour,y\n{rows}", "test.csv"),
    )
    figures = shell.evaluate(training, "--test", test, "--report", "page.html")
    assert (figures["accuracy"], figures["roc_auc"]) == (accuracy, None)
    assert "of test.csv" in shell.run("evaluate", training, "--test", test)
    assert "is an input" in shell.refusal("evaluate", training, "--test", test, "--report", test)


CODED = "id,colour,y\n1,red,0\n2,red,0\n3,blue,1\n4,blue,1\n"


@pytest.mark.parametrize(
    ("setting", "chance"),
    [
        ("class_prior={0: 0.2, 1: 0.8}", 0.8),
        ('class_prior={"1": 0.8, "0": 0.2}', 0.8),
        ('kinds={"id": "category", "colour": "ignore"}', 2 / 3),
    ],
)
def test_settings_go_by_the_names_in_the_table(shell, setting, chance):
    test = shell.file("id,colour,y\n3,green,1\n", "test.csv")
    figures = shell.evaluate(
        shell.file(CODED), "--model", "categorical", "--set", setting, "--test", test
    )
    assert figures["log_loss"] == pytest.approx(-math.log(chance))


def test_min_categories_reaches_the_named_column(shell):
    """With room for 5 colours, green has 1/8 in class 0 and 1/7 in class 1. Priors are 3 to 2."""
    options = "--model", "categorical", "--set", 'min_categories={"colour": 5}'
    test = shell.file("colour,y\ngreen,1\n", "test.csv")
    figures = shell.evaluate(shell.file(CODED + "5,red,0\n"), *options, "--test", test)
    assert figures["log_loss"] == pytest.approx(-math.log((2 / 7) / (2 / 7 + 3 / 8)))


def test_priors_need_every_class_in_every_fold(shell):
    options = "--model", "mixed", "--set", "class_prior=0.4,0.4,0.2", "--folds", 2
    assert "class '2' is missing from" in shell.refusal(
        "evaluate", shell.file(CODED + "5,red,2\n"), *options
    )


def test_a_tiny_table_gets_as_many_folds_as_fit(shell):
    table = shell.file("sky,play\nsun,yes\nsun,yes\nrain,no\nsun,yes\nrain,no\n")
    assert shell.evaluate(table)["folds"] == 3
    assert "largest class's 3 rows" in shell.refusal("evaluate", table, "--folds", 5)


def test_a_seed_that_is_out_of_range_is_refused_by_its_option(shell):
    assert "--seed must be from 0" in shell.refusal("evaluate", PENGUINS, "--seed=-1")
    assert "only one row" in shell.refusal(
        "evaluate", shell.file("sky,play\nsun,yes\nrain,no\n"), "--header"
    )


def dated(rows, per_day=1):
    """A table whose rows are in time order, below a header."""
    days = (date(2024, 1, 1) + timedelta(i // per_day) for i in range(len(rows)))
    return ["day,offer,y\n", *(f"{day},{offer},{y}\n" for day, (offer, y) in zip(days, rows))]


@pytest.mark.parametrize("step", [1, -1], ids=["rising", "falling"])
def test_rows_in_time_order_are_tested_on_later_rows_by_hand(shell, step):
    """Red means a in the first of three stretches, and b from then on.

    So every red and blue of the second stretch is missed. Its two of each do not outweigh the first
    stretch's three, so they are missed in the third too.
    """
    first = [("red", "a"), ("blue", "b")] * 3
    second = [("red", "b"), ("blue", "a")] * 2 + [("green", "a"), ("pink", "b")]
    third = [("red", "b"), ("blue", "a")] * 2 + [("green", "a"), ("pink", "b")]
    header, *lines = dated(first + second + third)
    options = shell.file(header + "".join(lines[::step])), "--model=mixed", "--folds=2"
    figures = shell.evaluate(*options)
    # Green and pink are new in the second stretch, where ties go to a, and known in the third.
    assert figures["fold_accuracies"] == [1 / 6, 2 / 6]
    assert (figures["time_column"], figures["seed"], figures["folds"]) == ("day", None, 2)
    assert (figures["rows"], figures["tested_rows"], figures["copies"]) == (18, 12, 10)
    assert figures["accuracy_on_new_rows"] == 0.5
    assert "day shows that the rows are in time order" in shell.run("evaluate", *options)
    shuffled = shell.evaluate(*options, "--shuffle")
    assert (shuffled["time_column"], shuffled["seed"], shuffled["tested_rows"]) == (None, 0, 18)


@pytest.mark.parametrize("with_hours", [False, True])
def test_no_day_is_cut_in_two(shell, with_hours):
    """Each day has an offer of its own, so a copy could only come from the same day."""
    header, *lines = dated([(f"offer{chr(97 + i // 7)}", "ab"[i // 7 % 2]) for i in range(140)], 7)
    if with_hours:
        lines = [line.replace(",", f" 1{i % 7}:00:00,", 1) for i, line in enumerate(lines)]
    options = shell.file(header + "".join(lines)), "--kind", "offer=category", "--model=mixed"
    figures = shell.evaluate(*options)
    assert (figures["folds"], figures["tested_rows"], figures["copies"]) == (5, 140 - 21, 0)
    assert figures["accuracy"] < 0.6 < 0.9 < shell.evaluate(*options, "--shuffle")["accuracy"]


def test_a_short_stretch_is_predicted_by_the_model_that_train_would_give(shell):
    header, *lines = dated([(f"{i * 7 % 11}.5", "ab"[i * 7 % 11 + i % 3 > 6]) for i in range(30)])
    whole = shell.evaluate(shell.file(header + "".join(lines)), "--folds=2")
    losses = []
    for cut in 10, 20:
        earlier = shell.file(header + "".join(lines[:cut]), "earlier.csv")
        later = shell.file(header + "".join(lines[cut : cut + 10]), "later.csv")
        losses.append(shell.evaluate(earlier, "--test", later)["log_loss"])
    assert whole["log_loss"] == pytest.approx(sum(losses) / 2)


def test_few_dates_give_fewer_stretches(shell):
    figures = shell.evaluate(shell.file("".join(dated([("red", "a"), ("blue", "b")] * 15, 10))))
    assert (figures["folds"], figures["tested_rows"], figures["accuracy"]) == (2, 20, 1)


def test_a_class_that_only_later_rows_have_is_named(shell):
    rows = [("red", "a"), ("blue", "b")] * 28 + [("green", "c")] * 4
    printed = shell.run("evaluate", shell.file("".join(dated(rows))))
    assert "had to miss 4 tested rows, as it had not yet seen the class: c" in printed


@pytest.mark.parametrize(
    ("cell", "is_named"),
    [
        (lambda i, y: ["no", "yes"][y], True),
        (lambda i, y: 4000 + 10 * y, True),
        (lambda i, y: ["", "x"][y], True),
        (lambda i, y: "" if i % 7 == 0 else ["no", "yes"][y], True),
        (lambda i, y: ["no", "yes"][y != (i == 8)], True),
        (lambda i, y: ["no", "yes"][y != (i % 10 == 1)], False),
        (lambda i, y: y + i % 5 / 10, False),
        (lambda i, y: i + 0.5 if i in (1, 4) else "", False),
        (lambda i, y: "same", False),
    ],
    ids=["words", "codes", "a mark", "gaps", "a slip", "strong", "measured", "sparse", "constant"],
)
def test_a_column_that_is_the_label_in_another_spelling_is_named(shell, cell, is_named):
    labels = [int(i % 4 == 0) for i in range(400)]
    rows = [f"{i % 9},{cell(i, y)},{y}\n" for i, y in enumerate(labels)]
    options = shell.file("age,is alive,survived\n" + "".join(rows)), "--model=mixed"
    assert shell.evaluate(*options)["same_as_label"] == ["is alive"] * is_named
    if is_named:
        [advice] = re.findall("is alive is survived .* pass (.*)", shell.run("evaluate", *options))
        assert shell.evaluate(*options, *shlex.split(advice))["same_as_label"] == []


def test_many_classes_get_their_commonest_confusions_in_place_of_the_matrix(shell):
    training = shell.file("x,y\n" + "".join(f"v{k},class{k}\n" for k in range(12)) * 4)
    test = shell.file("x,y\nv3,class5\n" + "v1,class2\n" * 3 + "v2,class2\n", "test.csv")
    printed = shell.run("evaluate", training, "--test", test, "--model=mixed")
    assert [line.split() for line in printed.splitlines()[-2:]] == [
        ["class2", "taken", "for", "class1", "3", "75.0%"],
        ["class5", "taken", "for", "class3", "1", "100.0%"],
    ]
    assert "true \\ predicted" not in printed
