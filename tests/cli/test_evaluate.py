import math

import pytest

from pynb.datasets import load_iris
from tests.cli.conftest import PENGUINS
from tests.support import ROOT, real_file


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
    """Each value gives its label away, but only to a model that has seen its row. Others get the prior."""
    content = "x,y\n" + "".join(f"v{i},{'aab'[i % 3]}\n" for i in range(30))
    lines = shell.run(
        "evaluate", shell.file(content), "--kind", "x=category", "--model", "mixed"
    ).splitlines()
    loss = -(2 * math.log(2 / 3) + math.log(1 / 3)) / 3
    assert lines[6:] == [
        "accuracy  66.7%   on unseen rows; by fold, 66.7% to 66.7%",
        "baseline  66.7%   from always answering a",
        f"log loss  {loss:.3f}   0 is perfect; the baseline is {loss:.3f}",
        "ROC area  0.500   1 ranks the rows perfectly; 0.5 is chance",
        "",
        "when at least  it is right  share of rows",
        "70% sure                 -           0.0%",
        "90% sure                 -           0.0%",
        "99% sure                 -           0.0%",
        "",
        "class  precision  recall     F1  rows",
        "a          0.667   1.000  0.800    20",
        "b          0.000   0.000  0.000    10",
        "",
        "true \\ predicted   a  b",
        "a                 20  0",
        "b                 10  0",
    ]


def test_a_class_of_one_row_is_a_miss_and_a_caution(shell):
    content = "x,y\n" + "p,a\nq,c\n" * 10 + "p,b\n"
    assert shell.evaluate(shell.file(content))["confusion_matrix"] == [[10, 0, 0], [1, 0, 0], [0, 0, 10]]
    assert "rough for: b" in shell.run("evaluate", "table.csv")


@pytest.mark.parametrize(("folds", "seed"), [(5, 0), (2, 1), (7, 42)])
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
    assert figures["fold_accuracies"] == pytest.approx(selection.cross_val_score(model, X, y, cv=splits))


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
    figures = shell.evaluate(shell.file(CODED), "--model", "categorical", "--set", setting, "--test", test)
    assert figures["log_loss"] == pytest.approx(-math.log(chance))


def test_min_categories_reaches_the_named_column(shell):
    """With room for 5 colours, green has 1/8 in class 0 and 1/7 in class 1, against priors of 3 to 2."""
    options = "--model", "categorical", "--set", 'min_categories={"colour": 5}'
    test = shell.file("colour,y\ngreen,1\n", "test.csv")
    figures = shell.evaluate(shell.file(CODED + "5,red,0\n"), *options, "--test", test)
    assert figures["log_loss"] == pytest.approx(-math.log((2 / 7) / (2 / 7 + 3 / 8)))


def test_priors_need_every_class_in_every_fold(shell):
    options = "--model", "mixed", "--set", "class_prior=0.4,0.4,0.2", "--folds", 2
    assert "a class has one row" in shell.refusal("evaluate", shell.file(CODED + "5,red,2\n"), *options)
