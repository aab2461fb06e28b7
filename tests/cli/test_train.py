"""Settings, and a model that goes on learning."""

import json
import pickle
import random
import re
from pathlib import Path

import pytest

import pynb

# Red is (3 + alpha) / (0 + alpha) times likelier in a.
COLOURS = "colour,y\n" + "red,a\nblue,b\n" * 3
MESSAGES = (
    "text,y\n"
    + "see you at lunch on Monday then,ham\nwin a big cash prize on Monday now,spam\n" * 3
)
FIRST = "id;kg;colour;y\n1;1,5;red;a\n2;2,5;red;a\n3;8000;blue;b\n4;9000;blue;b\n"
FURTHER = "Y;note;Colour;KG\na;hi;RED;5\nb;;green;10.000\nc;;Green;7\nc;;green;-999\n"


def chance(shell, content):
    return float(shell.predict(content, "--proba")[0][1])


def test_a_setting_reaches_the_model_in_every_command(shell):
    shell.learned(COLOURS, "--set", "alpha=0.5")
    assert chance(shell, "colour\nred\n") == pytest.approx(3.5 / 4)
    assert float(
        shell.predict("colour\nred\n", "--proba", "--set", "alpha=3")[0][1]
    ) == pytest.approx(6 / 9)
    shell.train(COLOURS, "--update", "model.json", "--set", "alpha=2")
    assert chance(shell, "colour\nred\n") == pytest.approx(8 / 10)
    assert (
        shell.evaluate("training.csv", "--model=mixed", "--set=alpha=0", "--folds=3")["log_loss"]
        == 0
    )


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("ngram_range=1,2", (1, 2)),
        ("fit-prior=false", False),
        ("class_prior=[0.3, 0.7]", [0.3, 0.7]),
        ("kind=complement", "complement"),
        ("token_pattern=[0-9a-z]+", "[0-9a-z]+"),
        ("analyzer=char", "char"),
    ],
)
def test_values_are_written_as_in_python_or_as_bare_words(shell, setting, value):
    model = pynb.load(shell.train(MESSAGES, "--model", "text", "--set", setting))
    saved = model.get_params()[setting.partition("=")[0].replace("-", "_")]
    assert json.dumps(saved) == json.dumps(value)


@pytest.mark.parametrize(
    ("content", "setting"),
    [(COLOURS, "alpha=0.1"), (COLOURS, "min_categories=3"), (MESSAGES, "min_count=2")],
)
def test_advice_about_a_setting_can_be_followed(shell, content, setting):
    command = "train", shell.file(content), "--set", setting, "-o", "model.json"
    shell.run(*command, *shell.refusal(*command).partition("; use ")[2].split())
    name, _, value = setting.partition("=")
    assert pynb.load("model.json").get_params()[name] == float(value)


def test_keeping_the_most_telling_words(shell):
    shell.train(MESSAGES, "--model", "text")
    whole = Path("model.json").read_text()
    pruned = Path(shell.train(MESSAGES, "--model", "text", "--keep", 10)).read_text()
    assert "monday" in whole and "monday" not in pruned
    assert shell.predict("text\nwin cash\nsee you\n") == [["spam"], ["ham"]]


@pytest.mark.parametrize("model", ["calibrated", "mixed", "text"])
def test_an_update_says_what_a_pruned_model_passed_over(shell, model):
    update = (
        "train",
        shell.file("text,y\nwin cash on holiday,spam\n"),
        "--update",
        "model.json",
        "-o",
        "model.json",
    )
    shell.train(MESSAGES, "--model", model)
    assert "passed over" not in shell.run(*update)
    shell.train(MESSAGES, "--model", model, "--keep", 11)  # All but `on` and `monday`.
    assert "passed over 50.0% of the words" in shell.run(*update)


def test_the_default_model_takes_characters(shell):
    content = "name,y\n" + "".join(
        f"{stem}sson,is\n{stem}escu,ro\n" for stem in ["Jon", "Pop", "Ion", "Gun"] * 3
    )
    shell.train(
        content, "--kind", "name=text", "--set", "analyzer=char", "--set", "ngram_range=2,3"
    )
    assert shell.predict("name\nOlafsson\nMarinescu\n") == [["is"], ["ro"]]


def test_an_update_reads_columns_as_the_model_did(shell):
    shell.learned(FIRST, "--missing=-999")
    model = pynb.load(shell.train(FURTHER, "--update", "model.json"))
    assert (model.classes_, model.class_count_) == (["a", "b", "c"], [3, 3, 2])
    assert (model.theta_[0][0], model.theta_[1][0], model.theta_[2][0]) == (3, 9000, 7)
    assert model.categories_[1] == ["blue", "green", "red"]
    assert shell.predict("id;kg;colour\n7;9.000;\n") == [["b", "7"]]


@pytest.mark.parametrize(("options", "tolerance"), [([], 0.02), (["--model", "mixed"], 1e-6)])
def test_forgetting_undoes_an_update(shell, options, tolerance):
    shell.train(FIRST, "--missing=-999", *options)
    before = chance(shell, "kg;colour\n4.000;red\n"), chance(shell, "kg;colour\n;red\n")
    shell.train(FURTHER, "--update", "model.json")
    assert pynb.load(shell.train(FURTHER, "--update", "model.json", "--forget")).classes_ == [
        "a",
        "b",
    ]
    after = chance(shell, "kg;colour\n4.000;red\n"), chance(shell, "kg;colour\n;red\n")
    assert after == pytest.approx(before, abs=tolerance)


def test_an_update_judges_na_with_the_categories_that_the_model_has(shell):
    shell.learned("land,zone,y\n" + "France,EU,a\nSpain,AS,b\n" * 3)
    model = pynb.load(shell.train("land,zone,y\nUK,NA,a\nNA,NA,b\n", "--update", "model.json"))
    assert model.categories_ == [["France", "Spain", "UK"], ["AS", "EU", "NA"]]


def test_training_fits_the_weights_on_the_whole_stream(shell):
    """The table is sorted, so weights fitted on its first block would have seen one class."""
    rng = random.Random(0)
    rows = [
        {"x": round(rng.gauss(i // 1500, 1), 3), "noise": round(rng.random(), 3)}
        for i in range(3000)
    ]
    labels = ["ab"[i // 1500] for i in range(3000)]
    lines = [f"{row['x']},{row['noise']},{label}\n" for row, label in zip(rows, labels)]
    weights = pynb.load(shell.train("".join(["x,noise,y\n", *lines]))).weights_
    assert weights == pytest.approx(pynb.CalibratedNB().fit(rows, labels).weights_, abs=1e-6)
    assert weights["x"] != pytest.approx(weights["noise"], abs=0.01)


def test_one_row_without_a_header_updates_a_model_from_python(shell):
    pynb.save(pynb.GaussianNB().fit([[0.5], [2.5], [4.5], [6.5]], [0, 0, 1, 1]), "model.json")
    model = pynb.load(shell.train("8.5,1\n", "--update", "model.json"))
    assert (model.classes_, model.theta_) == ([0, 1], [[1.5], [6.5]])
    assert pynb.load(shell.train("20,2\n", "--update", "model.json", "--target", 2)).classes_ == [
        0,
        1,
        2,
    ]
    update = "--update", "model.json", "--target", 2, "-o", "model.json"
    assert "'new' is not a number" in shell.refusal("train", shell.file("3,1\n4,new\n"), *update)


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (COLOURS, "--forget", "needs --update"),
        (COLOURS, "--fade 0.5", "needs --update"),
        (COLOURS, "--update model.json --fade 0", "--fade must be above 0"),
        (COLOURS, "--update model.json --fade 90", "at most 1"),
        (COLOURS, "--update model.json --fade 0.5 --forget", "not allowed with"),
        (COLOURS, "--keep 0", "--keep must be"),
        (COLOURS, "--set alpha", "NAME=VALUE"),
        (COLOURS, "--set kinds=1", "--kind COLUMN"),
        (COLOURS, "--model mixed --set alfa=1", "it has alpha"),
        (COLOURS, "--model mixed --set alpha=big", "alpha must be a number"),
        (COLOURS, "--update model.json --forget", "no rows"),
        (COLOURS, "--model mixed --set class_prior=0.2,0.3,0.5", "prior"),
        ("kg,y\n1.5,a\n2.5,b\n1.7,a\n2.9,b\n", "--model gaussian --keep 3", "has none"),
        ("colour\nred\n", "--update model.json", "--target"),
        ("colour,y\nred,\n", "--update model.json", "is empty"),
        (COLOURS, "--update model.json --model gaussian", "holds a MixedNB"),
        ("colour,y\nred,a\npink,a\n", "--update model.json --forget", "pink"),
        ("colour,y\n" + "red,a\n" * 1500 + "red,a,a\n", "--update model.json", "line 1502"),
    ],
    ids=lambda value: value[:30],
)
def test_a_refusal_leaves_the_model_whole(shell, content, options, cause):
    shell.learned(COLOURS)
    assert cause in shell.refusal(
        "train", shell.file(content), *options.split(), "-o", "model.json"
    )


def test_a_spelling_of_missing_given_with_an_update_stays_with_the_model(shell):
    shell.learned("x,y\n1,a\n2,a\n8,b\n9,b\n")
    shell.train("x,y\n-999,b\n9,b\n", "--update", "model.json", "--missing=-999")
    [[_, chance, _]] = shell.predict("x\n-999\n", "--proba")
    assert float(chance) == pytest.approx(2 / 6)


@pytest.mark.parametrize("model", ["calibrated", "mixed"])
@pytest.mark.parametrize(
    ("low", "high", "options", "kind"),
    [
        ("1,5 kg", "8,5 kg", [], "gaussian"),
        ("red", "blue", [], "categorical"),
        ("1", "2", ["--kind", "late=category"], "categorical"),
        ("see you at lunch on Monday", "win a big cash prize right now", [], "text"),
    ],
)
def test_an_update_learns_a_column_that_began_empty(shell, model, low, high, options, kind):
    shell.train("x;late;y\n" + "1;;a\n2;;a\n1;;b\n2;;b\n" * 3, "--model", model)
    later = "x;Late;y\n" + f"1;{low};a\n2;{low};a\n1;{high};b\n2;{high};b\n" * 9
    assert pynb.load(shell.train(later, "--update", "model.json", *options)).kinds_["late"] == kind
    assert shell.predict(f"x;late\n1;{high}\n1;{low}\n") == [["b"], ["a"]]
    assert pynb.load(shell.train(later, "--update", "model.json", "--forget")).class_count_ == [
        6,
        6,
    ]
    assert len(shell.predict(f"x;late\n1;{high}\n")) == 1


def test_an_update_does_not_change_how_the_model_reads(shell):
    before = shell.learned(FIRST).metadata_
    assert (
        pynb.load(shell.train("colour,kg,y\nred,1.5,a\n", "--update", "model.json")).metadata_
        == before
    )


def test_fading_makes_the_earlier_rows_count_less(shell):
    shell.learned(COLOURS)
    model = pynb.load(shell.train("colour,y\nred,b\n", "--update", "model.json", "--fade", 0.25))
    assert model.class_count_ == [0.75, 1.75]
    in_a, in_b = 0.75 * (0.75 + 1) / (0.75 + 2), 1.75 * (1 + 1) / (1.75 + 2)
    assert chance(shell, "colour\nred\n") == pytest.approx(in_a / (in_a + in_b))
    forget = "training.csv", "--update", "model.json", "--forget", "-o", "model.json"
    assert "--fade" in shell.refusal("train", *forget)


@pytest.mark.parametrize("options", [[], ["--forget"]])
def test_a_table_without_rows_leaves_the_model_as_it_was(shell, options):
    before = Path(shell.train(FIRST + "5;7000;Blue;b\n")).read_text()
    after = shell.train("id;kg;colour;y\n", "--update", "model.json", *options)
    assert Path(after).read_text() == before


def tickets_of(authors):
    """Each author and each word of their own comes in several rows, and in two spellings."""
    lines = [
        f"please look at this {author}word,{spell(f'{author} of Sales')},{'ab'[k % 2]}\n"
        for k, author in enumerate(authors)
        for spell in (str, str, str.upper)
    ]
    return "text,author,y\n" + "".join(lines)


AUTHORS = [f"Zed{letter}" for letter in "abcdefghijkl"]
AS_CATEGORY = "--kind", "author=category"


def names_in(text):
    """The authors that a file names as categories, and those that it names by their words."""
    return [set(re.findall(rf"(zed\w){ending}", text.lower())) for ending in (" of", "word")]


@pytest.mark.parametrize("route", ["--keep", "pruned"])
def test_no_file_names_what_pruning_dropped(shell, route):
    if route == "--keep":
        shell.train(tickets_of(AUTHORS[:8]), *AS_CATEGORY, "--keep", 3)
    else:
        whole = pynb.load(shell.train(tickets_of(AUTHORS[:8]), *AS_CATEGORY))
        pynb.save(whole.pruned(3), "model.json")
    kept = names_in(Path("model.json").read_text())
    assert list(map(len, kept)) == [3, 3]
    assert names_in(str(pickle.dumps(pynb.load("model.json")))) == kept
    shell.train(tickets_of(AUTHORS), "--update", "model.json")
    assert names_in(Path("model.json").read_text()) == kept
    shell.run("export", "model.json", "-o", "learner.py")
    assert names_in(Path("learner.py").read_text("utf-8")) == kept
    [_, author] = pynb.load("model.json").metadata_["table"]["columns"]
    assert len(author["spellings"]) == 3


def test_no_file_names_a_category_that_python_forgot(shell):
    model = pynb.load(shell.train(tickets_of(AUTHORS[:4]), *AS_CATEGORY, "--model", "mixed"))
    row = {"text": "please look at this Zedaword", "author": "Zeda of Sales"}
    model.forget([row] * 3, ["a"] * 3)
    assert names_in(pynb.dumps(model)) == [{"zedb", "zedc", "zedd"}] * 2


@pytest.mark.parametrize("table", ["birds", {"columns": ["spellings", 3]}])
def test_pruning_leaves_the_users_own_metadata_alone(table):
    model = pynb.CategoricalNB().fit([["red"], ["blue"]], ["a", "b"])
    model.metadata_["table"] = table
    assert model.pruned(1).metadata_ == {"table": table}
