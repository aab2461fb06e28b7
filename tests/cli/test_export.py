import sqlite3
from pathlib import Path

import pytest

from pynb import CategoricalNB, MultinomialNB, TextNB, save
from tests.cli.conftest import PENGUINS
from tests.support import close_to


@pytest.fixture
def model(shell):
    shell.run("train", PENGUINS, "--target=species", "-o", "model.json")
    return "model.json"


@pytest.mark.parametrize(
    "options, mark",
    [
        ("-o out.py", "def loads("),
        ("-o out.py --predict-only", "\nCLASSES = ['Adelie',"),
        ("-o out.h --name birds", "int birds_predict("),
        ("-o OUT.H --predict-only", "int model_predict("),
        ("-o out.js", "export function predictProba("),
        ("-o out.mjs", "export function predictProba("),
        ("-o out.sql --name birds", 'FROM "birds" AS t'),
    ],
)
def test_the_suffix_picks_the_language(shell, model, options, mark):
    shell.run("export", model, *options.split())
    assert mark in Path(options.split()[1]).read_text()


def test_standard_output_gets_python(shell, model):
    assert "\ndef predict(rows, " in shell.run("export", model, "-o", "-", "--predict-only")


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("model.json -o model.c", "use .py for Python, .h for C"),
        ("model.json -o model", "the suffix picks the language"),
        ("-o model.h", "needs a fitted model"),
        ("-o model.py --predict-only", "needs a fitted model"),
        ("model.json -o model.h --name 2nd", "cannot start a name in C"),
    ],
)
def test_refusals(shell, model, arguments, cause):
    assert cause in shell.refusal("export", *arguments.split())


@pytest.mark.skipif(sqlite3.sqlite_version_info < (3, 38), reason="the query needs SQLite 3.38")
def test_a_database_answers_as_the_predict_command_does(shell, model):
    heading, *lines = PENGUINS.read_text().splitlines()
    answers = shell.predict(PENGUINS.read_text(), "--proba")
    shell.run("export", model, "-o", "model.sql")
    query = Path("model.sql").read_text()
    database = sqlite3.connect(":memory:")
    database.execute(f"CREATE TABLE model (id, {heading.replace(',', ' NUMERIC, ')} NUMERIC)")
    rows = [
        [n, *(None if cell == "NA" else cell for cell in line.split(","))]
        for n, line in enumerate(lines)
    ]
    database.executemany(f"INSERT INTO model VALUES (?{', ?' * len(heading.split(','))})", rows)
    table = database.execute(query).fetchall()
    database.close()
    assert [row[-4] for row in table] == [line[-4] for line in answers]
    assert [list(row[-3:]) for row in table] == close_to(
        [[*map(float, line[-3:])] for line in answers], 1e-4
    )


NOTES = "note,shop,label\n" + "win a big cash prize now,north,a\nsee you at home now,south,b\n" * 9


@pytest.mark.parametrize("options", ["-o a.py", "-o a.py --predict-only", "-o a.h", "-o a.mjs"])
def test_it_says_how_many_words_and_categories_the_file_reveals(shell, options):
    shell.run("export", shell.train(NOTES, "--kind=note=text"), *options.split())
    assert "reveals 10 words and 2 categories" in shell.err


@pytest.mark.parametrize(
    "model, options, revealed",
    [
        (TextNB(min_count=2).fit(["a b", "a c"], [0, 1]), "-o a.h", "1 word and 0 categories"),
        (TextNB(min_count=2).fit(["a b", "a c"], [0, 1]), "-o a.py", "3 words and 0 categories"),
        (CategoricalNB().fit([["a"], ["a"]], [0, 1]), "-o a.h --learn", "0 words and 1 category"),
        (
            CategoricalNB().fit([[1, True], [2, True]], [0, 1]),
            "-o a.py",
            "0 words and 3 categories",
        ),
        (MultinomialNB().fit([{"goal": 1, "vote": 2}], [0]), "-o a.sql", "2 words"),
        (MultinomialNB().fit([[1, 2]], [0]), "-o a.sql", "no words and no categories"),
    ],
)
def test_a_learner_reveals_even_the_words_that_are_not_in_use(shell, model, options, revealed):
    save(model, "model.json")
    shell.run("export", "model.json", *options.split())
    assert f"reveals {revealed} " in shell.err
