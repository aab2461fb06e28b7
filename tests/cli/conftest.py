import csv
import io
import json
from pathlib import Path

import pytest

import pynb
from pynb.cli import main
from tests.support import ROOT

PENGUINS = ROOT / "examples" / "data" / "penguins.csv"


class Shell:
    """Runs commands in this process, in an empty folder."""

    def __init__(self, capsys):
        self.capsys = capsys

    def file(self, content, name="table.csv"):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def run(self, *arguments):
        status = main(list(map(str, arguments)))
        out, self.err = self.capsys.readouterr()
        assert status == 0, self.err
        return out

    def refusal(self, *arguments):
        """The message of a command that fails rightly: status 2, one line, and no file changed."""
        before = {path: path.read_bytes() for path in Path().iterdir()}
        status = main(list(map(str, arguments)))
        out, err = self.capsys.readouterr()
        assert (status, out, err.count("\n")) == (2, "", 1)
        assert {path: path.read_bytes() for path in Path().iterdir()} == before
        return err

    def evaluate(self, *arguments):
        return json.loads(self.run("evaluate", *arguments, "--json"))

    def train(self, content, *options):
        self.run("train", self.file(content, "training.csv"), *options, "-o", "model.json")
        return "model.json"

    def learned(self, content, *options):
        """A plain model of the table, whose means and categories show how it was read."""
        return pynb.load(self.train(content, "--model", "mixed", *options))

    def predict(self, content, *options):
        """The lines that model.json gives for a table, less the heading."""
        out = self.run("predict", "model.json", self.file(content, "query.csv"), *options)
        self.heading, *lines = csv.reader(io.StringIO(out))
        return lines


@pytest.fixture
def shell(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Shell(capsys)
