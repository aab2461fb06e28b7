"""Statements and tickets as they are exported, and as a spreadsheet saves them again."""

import csv
import io
import re
from statistics import fmean

import pytest

import pynb
from pynb.cli import main
from pynb.cli.table import Options
from pynb.cli.table.infer import infer
from pynb.cli.table.source import open_source
from tests.cli.table.exports import EXPORTS, payments
from tests.support import ALL_TESTS

PAYMENTS = list(payments(120))
LETTERS = {"gaussian": "N", "categorical": "C", "text": "T", "ignore": "I", "empty": "E"}
# No cell of theirs shows whether 1,234 has decimals or thousands.
OPTIONS = {"Japanese": ["--decimal", "."]}
every_export = pytest.mark.parametrize("name", EXPORTS)
some_exports = pytest.mark.parametrize("name", list(EXPORTS)[:: 1 if ALL_TESTS else 3])


def following_advice(shell, *command):
    """Run a command, and if need be again with the option that its error names, and give that."""
    status = main(list(command))
    _, error = shell.capsys.readouterr()
    if status == 0:
        return []
    advice = re.search(r"pass (--skip-footer \d+)", error)
    assert advice, error
    shell.run(*command, *advice[1].split())
    return advice[1].split()


def learned(shell, name, content):
    command = ["train", shell.file(content), "--model", "mixed", "-o", "model.json"]
    options = following_advice(shell, *command, *OPTIONS.get(name, []))
    assert EXPORTS[name].below or not options
    return pynb.load("model.json")


def saved_by_a_spreadsheet(content):
    """Every line has one width, and only the quotes that it needs."""
    delimiter = "\t" if "\t" in content else ";" if content.count(";") > 100 else ","
    rows = list(csv.reader(io.StringIO(content), delimiter=delimiter))
    width = max(map(len, rows))
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(row + [""] * (width - len(row)) for row in rows)
    return "\ufeff" + out.getvalue()


@every_export
def test_every_row_and_column_is_read(shell, name):
    export = EXPORTS[name]
    model = learned(shell, name, export.text(PAYMENTS))
    columns = model.metadata_["table"]["columns"]
    assert "".join(LETTERS[column["kind"]] for column in columns) == export.kinds
    assert sum(model.class_count_) == len(PAYMENTS)
    if "income" in model.classes_:
        income = fmean(payment.amount for payment in PAYMENTS if payment.label == "income")
        means = model.theta_[model.classes_.index("income")]
        assert pytest.approx(income * (100 if name == "Japanese" else 1)) in means


@some_exports
def test_a_spreadsheet_changes_nothing(shell, name):
    content = EXPORTS[name].text(PAYMENTS)
    original = pynb.dumps(learned(shell, name, content))
    assert pynb.dumps(learned(shell, name, saved_by_a_spreadsheet(content))) == original


@every_export
def test_a_short_statement_keeps_its_rows(shell, name):
    assert sum(learned(shell, name, EXPORTS[name].text(PAYMENTS[:9])).class_count_) == 9


@some_exports
def test_the_next_statement_is_predicted_however_short(shell, name):
    export = EXPORTS[name]
    model = learned(shell, name, export.text(PAYMENTS))
    footer = ["--skip-footer", export.below.count("\n")]
    for n_rows in 0, 1, 12:
        new = list(payments(n_rows, seed=1))
        answers = [line[0] for line in shell.predict(export.text(new), *footer)]
        assert answers == [each.label if "food" in model.classes_ else each.team for each in new]


@some_exports
@pytest.mark.parametrize("step", [1, -1], ids=["rising", "falling"])
def test_the_order_in_time_is_found(shell, name, step):
    export = EXPORTS[name]
    in_order = PAYMENTS[::step]
    options = Options(skip_footer=export.below.count("\n"), decimal="." * (name in OPTIONS) or None)
    with open_source(shell.file(export.text(in_order)), "utf-8") as source:
        examples = infer(source, options).all_examples(pynb.MixedNB())
    days = [time.date() for time in examples.time_order.times]
    assert days == [payment.time.date() for payment in in_order]
