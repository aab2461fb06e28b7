"""Commit 7e2883a made the pickles beside this file, and gave the answers. Never make them again."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import pynb
from tests.support import ROOT, close_to

PICKLES = Path(__file__).with_name("pickles")
ANSWERS = json.loads((PICKLES / "answers.json").read_text("utf-8"))


def convert(source, target, *options):
    command = [sys.executable, *options, ROOT / "scripts" / "convert_pickle.py", source, target]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("name", ANSWERS)
def test_a_converted_model_answers_as_it_did_and_goes_on_learning(name, tmp_path):
    options = ["-I", "-S"]  # It needs neither pynb nor any other package.
    if name == "numpy-words":
        pytest.importorskip("numpy")
        options = []
    assert convert(PICKLES / f"{name}.pickle", tmp_path / "model.json", *options).stderr == ""
    model, old = pynb.load(tmp_path / "model.json"), ANSWERS[name]
    assert model.classes_ == old["classes"]
    assert model.predict_proba(old["rows"]) == close_to(old["proba"], 1e-12)
    before = model.class_count_[0]
    assert model.partial_fit(old["rows"][:1], old["classes"][:1]).class_count_[0] == before + 1


@pytest.mark.parametrize(
    "content, cause",
    [
        ((PICKLES / "unfitted.pickle").read_bytes(), "one fitted model"),
        ((PICKLES / "date-labels.pickle").read_bytes(), "not a 'date'"),
        ((PICKLES / "as-sklearn.pickle").read_bytes()[:200], "truncated"),
        (pickle.dumps({"model": None}), "this 'dict'"),
        (pickle.dumps(pynb.GaussianNB().fit([[0]], ["a"])), "pynb 0.1"),
        (b"cbuiltins\nprint\n(Vit ran\ntR.", "this 'print'"),
    ],
    ids=["unfitted", "dates", "cut short", "no model", "a new pickle", "a call"],
)
def test_anything_else_gets_one_line_and_runs_nothing(content, cause, tmp_path):
    (tmp_path / "old.pickle").write_bytes(content)
    result = convert(tmp_path / "old.pickle", tmp_path / "model.json")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr and not (tmp_path / "model.json").exists()


def test_it_replaces_no_file(tmp_path):
    (tmp_path / "model.json").write_text("precious")
    assert "exists" in convert(PICKLES / "as-sklearn.pickle", tmp_path / "model.json").stderr
    assert (tmp_path / "model.json").read_text() == "precious"
