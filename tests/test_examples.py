import re
import subprocess
import sys

import pytest

from tests.support import ROOT


def output(name):
    return subprocess.check_output([sys.executable, "-m", f"examples.{name}"], cwd=ROOT, text=True)


def test_by_hand():
    lines = output("by_hand").splitlines()
    assert [line.split()[4:] for line in lines[::2]] == [line.split()[4:] for line in lines[1::2]]
    assert "-5.661386605" in lines[0] and "-73.029861629" in lines[2]


def test_blobs():
    assert output("blobs") == "clean: 1.0\nnoisy: 0.8\n"


def test_iris():
    text = output("iris")
    assert f"accuracy  {44 / 45:.3f}" in text and "Predicted: versicolor" in text


def test_spam_filter():
    _, known, unknown, later = output("spam_filter").split("\n\n")
    assert "Predicted: spam" in known and "Left out: today" in known
    assert "Predicted: ham" in unknown and "the prior decides" in unknown
    assert later.endswith("spam\n")


def test_penguins():
    lines = output("penguins").splitlines()
    assert lines[0] == "344 penguins, 11 with gaps" and float(lines[1].split()[-1]) >= 0.96
    assert "Predicted: Chinstrap" in lines


def test_copies_raise_the_log_loss_and_not_the_accuracy():
    rows = [list(map(float, line.split())) for line in output("naive_assumption").splitlines()[1:]]
    _, accuracy, _, loss, cured = zip(*rows)
    assert max(accuracy) - min(accuracy) < 0.01
    assert loss == tuple(sorted(loss)) and loss[-1] > 2 * loss[0]
    assert max(cured) < 1.05 * loss[0]


def test_beside_sklearn():
    pytest.importorskip("sklearn")
    lines = [line.split() for line in output("beside_sklearn").splitlines()]
    assert [line[1:4] for line in lines[1:5]] == [line[4:] for line in lines[1:5]]
    assert float(lines[5][-1]) > 0.9 > 0.5 > float(lines[6][-1])


def test_bank_transactions():
    this_month, next_month = output("bank_transactions").split("Next month")
    sorted_as = [
        dict(re.findall(r"^  (\w+) .*  (.*)", text, re.MULTILINE))
        for text in (this_month, next_month)
    ]
    assert sorted_as == [
        {
            "QUILLBERRY": "groceries",
            "ZORVALE": "transport",
            "VEXMIRE": "(left unsorted)",
            "THRUMBLEWICK": "groceries",
        },
        {"THRUMBLEWICK": "home", "VEXMIRE": "fun", "NUMBRAY": "(left unsorted)"},
    ]


def test_wristband():
    text = output("wristband")
    shipped, adapted, restarted = map(int, re.findall(r"(\d+)%", text))
    assert shipped < 70 and adapted == restarted > 90
    assert text.endswith("3,030 rows\n")
