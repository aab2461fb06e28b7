"""docs/tables.md shows what the commands print, and the values that cells give."""

import re

import pytest

from pynb.cli.table.dates import counted_moment, moment
from pynb.cli.table.numbers import quantity
from tests.support import ROOT

PAGE = (ROOT / "docs" / "tables.md").read_text("utf-8")


def table_under(heading):
    """The cells of the table that starts with this text, without its first two lines."""
    lines = PAGE[PAGE.index(heading) :].partition("\n\n")[0].splitlines()[2:]
    return [line.strip("| ").split(" | ") for line in lines]


def examples(text):
    return re.findall("`(.*?)`", text)


def test_the_statement(shell):
    shell.file(re.search("```text\n(.*?)```", PAGE, re.DOTALL)[1], "statement.csv")
    session = re.search("```console\n(.*?)```", PAGE, re.DOTALL)[1]
    refused, accepted = (run.split("\n", 1) for run in session.split("$ pynb ")[1:])
    assert shell.refusal(*refused[0].split()) == refused[1]
    assert shell.run(*accepted[0].split()) == accepted[1]


@pytest.mark.parametrize(("cells", "value"), table_under("| Cell | Value |"))
def test_numbers(cells, value):
    assert {quantity(cell).value for cell in examples(cells)} == {float(value)}


@pytest.mark.parametrize("cells", [cells for _, cells in table_under("| Spelling | Cells |")])
def test_dates(cells):
    for cell in examples(cells):
        time = moment(cell, day_first=True) or moment(cell, day_first=False) or counted_moment(cell)
        assert (time.year, time.day) == (2024, 31)


@pytest.mark.parametrize(
    ("own", "other", "delimiter", "values"),
    [
        ("2.5", "1", "\t", [1250, 1.25]),
        ("2,5", "1", "\t", [1.25, 1250]),
        ("2", "2.5", ";", [1250, 1.25]),
        ("2", "2,5", ";", [1.25, 1250]),
        ("2", "2,5", "\t", [1.25, None]),
        ("950", "2,5", "\t", [1.25, 1250]),
        ("2", "1", ";", [None, None]),
        ("950", "1", "\t", [None, None]),
        ("2", "1", "\t", [None, 1.25]),
    ],
)
def test_decimal_marks(shell, own, other, delimiter, values):
    for cell, value in zip(["1,250", "1.250"], values):
        content = f"x z y\n{cell} 3 a\n{own} {other} b\n".replace(" ", delimiter)
        if value is None:
            assert "--decimal" in shell.refusal("train", shell.file(content), "-o", "new.json")
        else:
            assert shell.learned(content).theta_[0][0] == value
