"""What `to_source(model, "c")` writes, and what it refuses."""

import re

import pytest

import pynb
from pynb import CalibratedNB, CategoricalNB, GaussianNB, MixedNB, MultinomialNB, PynbError, TextNB
from pynb.cli import main
from pynb.datasets import load_iris
from pynb.export import to_source

PAIRS = [0, 0, 1, 1]


def column(*values):
    return [[value] for value in values]


@pytest.mark.parametrize(
    "make_model, advice",
    [
        (lambda: None, "starts from a fitted model"),
        (GaussianNB, "fit"),
        (lambda: CalibratedNB().fit(*load_iris()), "train a MixedNB"),
        (lambda: TextNB().fit(["a b", "c"], [0, 1]), "takes no messages"),
        (lambda: MixedNB(kinds={0: "text"}).fit(column("a b", "c"), [0, 1]), "train without it"),
        (lambda: MixedNB().fit(column(None, None), [0, 1]), "uses no column"),
        (lambda: GaussianNB().fit(column(0, 1, 2, 1e20), PAIRS), "scale it down"),
        (lambda: GaussianNB().fit(column(0, 1e-20, 2, 3), PAIRS), "scale it up"),
        (lambda: GaussianNB().fit(column(0, 1e-20), [0, 1]), "scale it up"),
        (lambda: MultinomialNB().fit([[1e40, 1], [1, 2]], [0, 1]), "fade it first"),
        (lambda: MultinomialNB(alpha=1e-50).fit([[1, 1], [1, 2]], [0, 1]), "alpha=1e-50"),
        (lambda: CategoricalNB().fit(column("a\0", "b"), [0, 1]), "cannot be written in C"),
        (lambda: CategoricalNB().fit(column("(1,)", (1,)), [0, 1]), "by their spelling"),
    ],
)
def test_what_it_cannot_carry_is_refused_with_advice(make_model, advice):
    model = make_model()
    with pytest.raises(PynbError, match=advice):
        to_source(model, "c")


def test_only_the_parts_that_the_model_uses_are_written():
    numbers = to_source(GaussianNB().fit(*load_iris()), "c")
    categories = to_source(CategoricalNB().fit(column("a", "b"), [0, 1]), "c")
    assert "model_moments" in numbers and "categor" not in numbers
    assert "model_category(" in categories and "variance *=" not in categories
    assert "model_moments" not in categories
    assert "//:" not in numbers + categories


def test_the_opening_comment_says_what_each_cell_is():
    rows = [{"kg": 4, "coat": "tabby", "chip": 1, "id": 1}, {"kg": 9, "coat": "wiry", "chip": 0}]
    model = MixedNB(kinds={"chip": "bernoulli", "id": "ignore"}).fit(rows, ["cat", "dog"])
    comment = to_source(model, "c").partition("#ifndef")[0]
    assert '// Classes, from 0: "cat", "dog"\n' in comment
    assert '// Columns (number): 0 "kg"\n' in comment
    assert '// Column 1 "coat", a category: "tabby", "wiry"\n' in comment
    assert '// Columns (above 0 or not): 2 "chip"\n' in comment
    assert '// Columns (not used): 3 "id"\n' in comment


def test_the_name_starts_every_name_but_leaves_the_users_text_alone():
    model = CategoricalNB().fit(column("model_t", "MODEL_S"), [0, 1])
    source = to_source(model, "c", "cars")
    assert set(re.findall(r"(?i)\bmodel_\w+", source)) == {"model_t", "MODEL_S"}
    assert "int cars_learn(cars_state *s" in source


def test_the_command_writes_a_learner_only_when_asked(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    model = GaussianNB().fit(*load_iris())
    pynb.save(model, "iris.json")
    assert main(["export", "iris.json", "-o", "learner.h", "--learn", "--name", "iris"]) == 0
    assert main(["export", "iris.json", "-o", "predictor.h"]) == 0
    assert (tmp_path / "learner.h").read_text() == to_source(model, "c", "iris")
    assert "model_learn" not in (tmp_path / "predictor.h").read_text()
    for wrong in "iris.json -o a.sql", "iris.json -o a.h --predict-only", "-o a.h":
        assert main(["export", *wrong.split(), "--learn"]) == 2
        assert "--learn" in capsys.readouterr().err
    assert not list(tmp_path.glob("a.*"))
