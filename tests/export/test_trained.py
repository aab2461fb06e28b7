"""A model from `pynb train`, exported by `pynb export`, reads cells as it was taught to."""

from pathlib import Path

import pytest

from pynb import load
from pynb.cli import main
from tests.export import runners
from tests.support import close_to

TABLE = """\
Male,Aa,-999,5%,a
male,AA,60,9%,a
Male,Aa,64,7%,a
Male,Aa,71,12%,b
Female,AA,66,15%,b
FEMALE,AA,-999,10%,b
Female,AA,80,11%,b
"""


def exported(model, language, name="model"):
    path = "out" + {"python": ".py", "javascript": ".js", "c": ".h", "sql": ".sql"}[language]
    assert main(["export", "model.json", "-o", path, "--predict-only", "--name", name]) == 0
    return Path(path).read_text()


def trained(kind):
    Path("table.csv").write_text("sex,genes,kg,fat,label\n" + TABLE * 4)
    assert main(["train", "table.csv", "--missing=-999", "--model", kind, "-o", "model.json"]) == 0
    return load("model.json")


@pytest.fixture(autouse=True)
def through_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(runners, "to_predictor", exported)


@pytest.mark.parametrize("kind", ["mixed", "calibrated"])
@pytest.mark.parametrize("target", ["python", "micropython", "node", "c", *runners.DATABASES])
def test_letter_case_and_numbers_that_stand_for_a_gap(run, kind):
    model = trained(kind)
    given = [["MALE", "Aa", -999, 0.1], ["female", "aa", 68, -999.0], ["male", "AA", 68, 0.1]]
    meant = [["Male", "Aa", None, 0.1], ["Female", None, 68, None], ["Male", "AA", 68, 0.1]]
    [answers] = run([(model, given)])
    assert [p for _, p in answers] == close_to(model.predict_proba(meant), 1e-4)


@pytest.mark.parametrize("target", ["python", "micropython", "node", "c"])
def test_a_model_of_one_text_column_takes_a_bare_message(run):
    Path("table.csv").write_text(
        "label,text\n" + "spam,win a big cash prize now\nham,see you at home soon\n" * 9
    )
    assert main(["train", "table.csv", "--target=label", "-o", "model.json"]) == 0
    model = load("model.json")
    [answers] = run([(model, ["Cash, £5!", ["at home"]])])
    assert [p for _, p in answers] == close_to(model.predict_proba([["Cash, £5!"], ["at home"]]), 1e-4)


def test_the_header_says_what_is_left_to_the_caller():
    header = exported(trained("mixed"), "python").partition("\nfrom math")[0]
    assert "So is -999, in a column of numbers." in header
    assert "Columns (share, so 5% is 0.05): 'fat'" in header
