"""A model from `pynb train`, exported by `pynb export`, reads cells as it was taught to."""

import csv
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pynb import load
from pynb.cli import main
from pynb.export import to_predictor
from tests.export import runners
from tests.support import ROOT, close_to, only_in_full, program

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
    return Path(path).read_text("utf-8")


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
    assert [p for _, p, *_ in answers] == close_to(model.predict_proba(meant), 1e-4)


@pytest.mark.parametrize("target", ["python", "micropython", "node", "c"])
def test_a_model_of_one_text_column_takes_a_bare_message(run):
    Path("table.csv").write_text(
        "label,text\n" + "spam,win a big cash prize now\nham,see you at home soon\n" * 9
    )
    assert main(["train", "table.csv", "--target=label", "-o", "model.json"]) == 0
    model = load("model.json")
    [answers] = run([(model, ["Cash, £5!", ["at home"]])])
    assert [p for _, p, *_ in answers] == close_to(
        model.predict_proba([["Cash, £5!"], ["at home"]]), 1e-4
    )


@pytest.mark.parametrize("target", ["python", "micropython", "node", "c", *runners.DATABASES])
def test_spellings_that_training_merged_stay_merged(run):
    spellings = ["Bank Of Example", "Bank of Example", "Bank  Of Example."]
    lines = [f"{payee},bank" for payee in spellings[:1] * 3 + spellings]
    Path("table.csv").write_text("\n".join(["payee,label", *lines, *["Corner Shop,shop"] * 9]))
    assert main(["train", "table.csv", "--model=mixed", "-o", "model.json"]) == 0
    [answers] = run([(load("model.json"), [[payee] for payee in spellings])])
    # The odds are 6/15 × (6 + 1)/(6 + 2) to 9/15 × (0 + 1)/(9 + 2), which is 77 to 12.
    assert [p for _, p, *_ in answers] == close_to([[77 / 89, 12 / 89]] * 3, 1e-4)


@pytest.mark.parametrize("target", ["python", "micropython", "node", "c", *runners.DATABASES])
@pytest.mark.parametrize(
    "kind, cells, gaps",
    [
        ("number", [5, 7, 12], [-999]),
        ("category", ["red", "blue", "red"], ["", "NA", "n/a", "-999"]),
        ("category", ["1", "2", "3"], ["", "NA", "-999"]),
        ("text", ["a b", "b c", "c"], [""]),
    ],
)
def test_what_training_took_for_a_gap_is_the_evidence_of_one(run, target, kind, cells, gaps):
    if kind == "text" and target in runners.DATABASES:
        pytest.skip("SQL takes no text")
    lines = [f"{cell},debit" for cell in cells * 4] + [",credit"] * 12
    Path("table.csv").write_text("\n".join(["x,label", *lines]))
    options = ["--missing=-999", f"--kind=x={kind}", "-o", "model.json"]
    assert main(["train", "table.csv", *options]) == 0
    model = load("model.json")
    [answers] = run([(model, [[cell] for cell in [*gaps, cells[0]]])])
    meant = model.predict_proba([[None]] * len(gaps) + [[cells[0]]])
    assert [p for _, p, *_ in answers] == close_to(meant, 1e-4)
    assert [model.classes_[k] for k, *_ in answers] == ["credit"] * len(gaps) + ["debit"]


def test_to_predictor_knows_what_the_command_does():
    model = trained("mixed")
    assert to_predictor(model, "python") == exported(model, "python")


def test_the_header_says_what_is_left_to_the_caller():
    header = exported(trained("mixed"), "python").partition("\nfrom math")[0]
    assert "So is -999, in a column of numbers." in header
    assert "Columns (share, so 5% is 0.05): 'fat'" in header


def through_sqlite(types, query, request):
    """Without a table, .import makes one whose columns are all text."""
    script = f"CREATE TABLE model ({', '.join(f'{name} NUMERIC' for name in types)});\n"
    script = (
        (script + ".import --csv --skip 1") if request.param == "sqlite-typed" else ".import --csv"
    )
    script += f" table.csv model\nCREATE TABLE scored AS {query};"
    runners.output(program("sqlite3"), "-bail", "birds.db", input=script.encode())
    with closing(sqlite3.connect("birds.db")) as database:
        return database.execute("SELECT * FROM scored").fetchall()


def through_duckdb(types, query, request):
    return runners.on_duckdb(["CREATE TABLE model AS FROM 'table.csv'"], query)


def through_postgres(types, query, request):
    columns = ", ".join(f"{name} {kind}" for name, kind in types.items())
    copy = "\\copy model FROM 'table.csv' (FORMAT csv, HEADER)"
    return request.getfixturevalue("postgres")(
        [f"CREATE TEMPORARY TABLE model ({columns})", copy], query
    )


@pytest.fixture(params=["sqlite", "sqlite-typed", "duckdb", "postgres"])
def both_answers(request):
    """The probabilities for table.csv from a database that imported it, and from `pynb predict`."""
    only_in_full()

    def answers(types, *options):
        assert main(["train", "table.csv", "-o", "model.json", *options]) == 0
        assert main(["predict", "model.json", "table.csv", "--proba", "-o", "answers.csv"]) == 0
        classes = load("model.json").classes_
        imports = {"duckdb": through_duckdb, "postgres": through_postgres}
        through = imports.get(request.param, through_sqlite)
        table = through(types, exported(None, "sql"), request)
        theirs = [list(row[-len(classes) :]) for row in table]
        lines = csv.DictReader(Path("answers.csv").read_text("utf-8-sig").splitlines())
        ours = [[float(line[f"P({label})"]) for label in classes] for line in lines]
        return theirs, ours

    return answers


def test_penguins_with_their_gaps_through_each_databases_import(both_answers):
    text = (ROOT / "examples" / "data" / "penguins.csv").read_text()
    Path("table.csv").write_text(text)
    theirs, ours = both_answers(
        dict.fromkeys(text.split("\n")[0].split(","), "TEXT"), "--target=species"
    )
    assert theirs == close_to(ours, 1e-3)


@pytest.mark.parametrize(
    "day", ["2024-{:02}-{:02}", "{:02}/{:02}/2024", "2024-{:02}-{:02}T08:00:00Z"]
)
def test_a_statement_with_dates_debits_and_credits(both_answers, day):
    lines = ["date,payee,debit,credit,label"]
    for n in range(60):
        date = day.format(1 + n // 5, 13 + n % 5)
        lines.append(f"{date},Shop,{n % 7}.5,,food" if n % 3 else f"{date},,,{900 + n},pay")
    Path("table.csv").write_text("\n".join(lines) + "\n")
    types = {"date": "DATE", "payee": "TEXT", "debit": "REAL", "credit": "REAL", "label": "TEXT"}
    theirs, ours = both_answers(types)
    assert theirs == close_to(ours, 1e-3)


def write_table(columns):
    rng, rows = random.Random(0), []
    for n in range(60):
        rows.append([*(pair[n % 2 if rng.random() < 0.7 else 0] for pair in columns), "ab"[n % 2]])
    with open("table.csv", "w", newline="") as file:
        csv.writer(file).writerows([[*(f"c{j}" for j in range(len(columns))), "label"], *rows])


SPELLED = [
    ("BOOLEAN", ["yes", "no"]),
    ("BOOLEAN", ["TRUE", "FALSE"]),
    ("BOOLEAN", ["Y", ""]),
    ("INTEGER", ["02139", "10001"]),
    ("INTEGER", ["1", "0"]),
    ("REAL", ["0.10", "2.5"]),
    ("NUMERIC(6, 2)", ["1", "20"]),
    ("TIME", ["08:00", "17:30"]),
    ("DATE", ["2024-01-31", "2024-02-29"]),
    ("TEXT", [" red", "RED "]),
    ("TEXT", [" green", "blue "]),
    ("UUID", ["A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11", "B0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11"]),
]


@pytest.mark.parametrize("kind", ["mixed", "calibrated"])
def test_what_an_import_respells_is_still_known(both_answers, kind):
    write_table([pair for _, pair in SPELLED])
    types = {f"c{j}": kind for j, (kind, _) in enumerate(SPELLED)}
    kinds = [f"--kind=c{j}=category" for j in range(2, len(SPELLED))]
    theirs, ours = both_answers(
        {**types, "label": "TEXT"}, "--model", kind, "--kind=c0=yes/no", *kinds
    )
    assert theirs == close_to(ours, 1e-3)


@pytest.mark.parametrize(
    "kind, pair",
    [
        ("DATE", ["01/31/2024", "02/29/2024"]),
        ("TIME", ["8:00", "9:30"]),
        ("TIMESTAMPTZ", ["2024-01-31T08:00:00Z", "2024-02-29T08:00:00+01:00"]),
        ("DOUBLE PRECISION", ["1.1", "1.10"]),
        ("DOUBLE PRECISION", ["12345678901234567890123", "12345678901234567890124"]),
        ("MONEY", ["$5", "$10"]),
    ],
)
def test_what_an_import_respells_beyond_recognition_gets_null(both_answers, kind, pair):
    write_table([pair])
    theirs, ours = both_answers(
        {"c0": kind, "label": "TEXT"}, "--model=mixed", "--kind=c0=category"
    )
    assert all(
        got in ([None, None], *close_to([expected], 1e-3)) for got, expected in zip(theirs, ours)
    )
    assert len(theirs) == len(ours) == 60
