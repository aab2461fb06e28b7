"""The query over tables as databases really hold them."""

import re

import pytest

from pynb import CategoricalNB, GaussianNB, MixedNB
from pynb.export import to_predictor
from tests.export.runners import DATABASES, on_duckdb, on_sqlite
from tests.support import close_to

PETS = MixedNB().fit([{"kg": kg, "coat": coat} for kg, coat in zip([4, 5, 6, 9], "aabb")], [0, 0, 1, 1])


@pytest.fixture(params=DATABASES)
def execute(request):
    if request.param == "postgres":
        return request.getfixturevalue("postgres")
    return on_sqlite if request.param == "sqlite" else on_duckdb


def scored(execute, model, columns, values, name="model"):
    table = '"' + name.replace('"', '""') + '"'
    statements = [f"CREATE TEMPORARY TABLE {table} ({columns})", f"INSERT INTO {table} VALUES {values}"]
    statements.append(f"CREATE TEMPORARY VIEW scored AS {to_predictor(model, 'sql', name)}")
    return [list(row) for row in execute(statements, "SELECT * FROM scored")]


@pytest.mark.parametrize("number", ["INTEGER", "REAL", "DECIMAL(6, 2)"])
def test_every_row_and_column_comes_back_whatever_its_name_or_type(execute, number):
    columns = f"id INTEGER, coat VARCHAR(9), k TEXT, kg {number}, x0 INTEGER"
    values = "(1, 'a', 'x', 6, 0), (2, 'a', 'y', 6, 0), (3, NULL, 'z', NULL, 0), (4, 'new', 'z', 5, 0)"
    table = scored(execute, PETS, columns, values, 'my "scores"; --')
    rows = [{"kg": 6, "coat": "a"}] * 2 + [{}, {"kg": 5, "coat": "new"}]
    assert [row[:3] for row in table] == [[1, "a", "x"], [2, "a", "y"], [3, None, "z"], [4, "new", "z"]]
    assert [row[5] for row in table] == PETS.predict(rows)
    assert [row[6:] for row in table] == close_to(PETS.predict_proba(rows), 1e-6)


@pytest.mark.parametrize("source", ["TABLE", "VIEW"])
def test_rows_keep_their_order_with_duplicates_gaps_and_bad_cells(execute, source):
    count = 6000  # DuckDB gives a thread 2,048 at a time.
    numbers = f"WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s WHERE n + 1 < {count // 100})"
    hundred = ", ".join(f"({n})" for n in range(100))
    rows = f"{numbers}, h(m) AS (VALUES {hundred}) SELECT 100 * n + m AS n FROM s, h ORDER BY 1 DESC"
    cells = "n / 2 - n % 2 / 2 AS id, CASE n % 7 WHEN 0 THEN NULL WHEN 1 THEN 1e305 ELSE n % 11 END AS kg"
    cells += ", CASE WHEN n % 3 = 0 THEN 'a' END AS coat"
    statements = [
        f"CREATE TEMPORARY TABLE numbers AS {rows}",
        f"CREATE TEMPORARY {source} model AS SELECT {cells} FROM numbers",
    ]
    table = [list(row) for row in execute(statements, to_predictor(PETS, "sql"))]
    assert [row[:3] for row in table] == [list(row) for row in execute(statements, "SELECT * FROM model")]
    good = [row for row in table if row[3] is not None]
    assert len(good) == count - len(range(1, count, 7))
    assert [row[3] for row in good] == PETS.predict([row[1:3] for row in good])


def test_probabilities_are_named_for_their_classes_unless_those_would_clash():
    for labels, names in [(["a", "b c"], ["p_a", "p_b c"]), (["A", "a"], ["p_0", "p_1"])]:
        assert re.findall(' AS "(.*)"', to_predictor(GaussianNB().fit([[0], [1]], labels), "sql")) == names


def test_sqlite_gives_null_for_a_cell_of_the_wrong_type():
    values = "(1, 'NA', 'a'), (2, '', 'a'), (3, '5', 'a'), (5, 9e999, 'a'), (6, x'35', 'a')"
    assert [row[3:] for row in scored(on_sqlite, PETS, "id, kg, coat", values)] == [[None] * 3] * 5
    assert scored(on_sqlite, PETS, "kg TEXT, coat", "('5', 'a')") == [["5", "a", None, None, None]]


def test_a_column_that_ignores_case_does_not_merge_categories():
    table = scored(on_sqlite, PETS, "id, kg, coat TEXT COLLATE NOCASE", "(1, 5, 'A'), (2, 5, 'a')")
    expected = PETS.predict_proba([{"kg": 5}, {"kg": 5, "coat": "a"}])
    assert [row[4:] for row in table] == close_to(expected, 1e-6)


@pytest.mark.parametrize("columns", ["kg TEXT, coat TEXT", "kilos INTEGER, coat TEXT"])
def test_a_column_of_the_wrong_type_or_name_gives_no_answer(execute, columns):
    try:
        table = scored(execute, PETS, columns, "('5', '7')")
    except Exception as error:  # Each database has its own.
        assert any(cause in str(error) for cause in ("kg", "coat", "onver", "+(VARCHAR)"))
    else:
        assert table[0][2:] == [None] * 3


@pytest.mark.parametrize("number", ["INTEGER", "DOUBLE PRECISION"])
def test_categories_that_loading_gave_another_type_still_match(execute, number):
    names = ["zip", "member", "paid", "bruises", "day"]
    cells = [["02139", "True", "no", "t", "2020-01-02"], ["3", "False", "yes", "f", "2020-01-03"]]
    X = [dict(zip(names, row)) for row in cells]
    model = CategoricalNB().fit([*X, X[0]], [0, 1, 0])
    columns = f"zip {number}, member BOOLEAN, paid BOOLEAN, bruises BOOLEAN, day DATE"
    values = "(2139, TRUE, FALSE, TRUE, '2020-01-02'), (3, FALSE, TRUE, FALSE, '2020-01-03')"
    table = scored(execute, model, columns, values)
    assert [row[6:] for row in table] == close_to(model.predict_proba(X), 1e-6)


@pytest.mark.parametrize("name", ["scores", "cells", "answer", "t"])
def test_the_querys_own_names_hide_none_of_the_tables(execute, name):
    others = ["t", "answer", "value", "key", "k", "score", "best", "odds", "start", "zero", "x1", "mean0"]
    columns = "kg INTEGER, coat TEXT, " + ", ".join(f'"{other}" INTEGER' for other in others)
    [row] = scored(execute, PETS, columns, "(6, 'a'" + ", 7" * len(others) + ")", name)
    assert row[:-3] == [6, "a", *[7] * len(others)]
    assert [row[-2:]] == close_to(PETS.predict_proba([[6, "a"]]), 1e-6)
