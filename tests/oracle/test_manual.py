"""The examples of docs/oracle.md print what they show."""

import json
import re
import shlex
import subprocess
import sys

import pytest

from pynb.cli import main
from pynb.oracle.cases import cases
from pynb.oracle.checker import Examiner
from pynb.oracle.exact.conventions import CONVENTIONS
from pynb.oracle.fitted_values import FITTED_KEYS, fitted_values
from tests.support import ROOT, close_to

from . import second_port
from .helpers import sampled

PAGE = (ROOT / "docs" / "oracle.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def to_nine_decimals(text):
    """The last digits of the port's own sums depend on the version of Python."""
    return re.sub(r"(\.\d{9})\d+", r"\1", text)


@pytest.fixture
def shell(tmp_path, monkeypatch, capsys):
    """A function from a command of the page to its output, in a folder that has the first port."""
    (source,) = blocks("python")
    (tmp_path / "port.py").write_text(source, "utf-8")
    monkeypatch.chdir(tmp_path)

    def run(command):
        words = [sys.executable if word == "python3" else word for word in shlex.split(command)]
        if words[0] == "echo":
            _, line, _, *program = words
            return subprocess.check_output(program, input=line, text=True)
        main(words[1:])
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("number", sampled(range(len(blocks("console"))), 0, 1))
def test_the_first_port(shell, number):
    command, shown = blocks("console")[number].removeprefix("$ ").split("\n", 1)
    assert to_nine_decimals(shell(command)) == to_nine_decimals(shown)


def test_the_excerpts_of_reports(shell):
    usual_fix, fitted_value = blocks("text")
    assert usual_fix in shell("pynb check --suite edge --allow variance-ddof-1 -- python3 port.py")
    examiner = Examiner(lambda case: second_port.answer(case.request, "mean-absolute-deviation"))
    assert fitted_value in str(examiner.examine("", cases("gaussian", ("core",))[:1]))


def test_the_messages_of_the_protocol():
    answer, stream, _ = map(json.loads, blocks("json"))
    (tie,) = [case for case in cases("gaussian", ("edge",)) if case.name == "tie"]
    assert {key: answer[key] for key in FITTED_KEYS} == fitted_values(tie)
    assert second_port.answer(stream)["proba"] == close_to([[3 / 4, 1 / 4]])


def test_every_convention_is_listed():
    assert all(f"`{name}" in PAGE for name in CONVENTIONS)
