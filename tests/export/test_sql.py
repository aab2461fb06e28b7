"""The query over tables as databases really hold them."""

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
    return [list(row) for row in execute(statements, "SELECT * FROM scored ORDER BY 1")]


@pytest.mark.parametrize("number", ["INTEGER", "REAL", "DECIMAL(6, 2)"])
def test_every_row_and_column_comes_back_whatever_its_name_or_type(execute, number):
    columns = f"id INTEGER, coat VARCHAR(9), k TEXT, kg {number}, x0 INTEGER"
    values = "(1, 'a', 'x', 6, 0), (2, 'a', 'y', 6, 0), (3, NULL, 'z', NULL, 0), (4, 'new', 'z', 5, 0)"
    table = scored(execute, PETS, columns, values, 'my "scores"; --')
    rows = [{"kg": 6, "coat": "a"}] * 2 + [{}, {"kg": 5, "coat": "new"}]
    assert [row[:3] for row in table] == [[1, "a", "x"], [2, "a", "y"], [3, None, "z"], [4, "new", "z"]]
    assert [row[5] for row in table] == PETS.predict(rows)
    assert [row[6:] for row in table] == close_to(PETS.predict_proba(rows), 1e-6)


def test_probabilities_are_named_for_their_classes_unless_those_would_clash():
    for labels, names in [(["a", "b c"], '"p_a", s.p1 AS "p_b c"'), (["A", "a"], '"p_0", s.p1 AS "p_1"')]:
        assert names in to_predictor(GaussianNB().fit([[0], [1]], labels), "sql")


def test_sqlite_gives_null_for_a_cell_of_the_wrong_type():
    values = "(1, 'NA', 'a'), (2, '', 'a'), (3, '5', 'a'), (4, 5, 7), (5, 9e999, 'a'), (6, x'35', 'a')"
    assert [row[3:] for row in scored(on_sqlite, PETS, "id, kg, coat", values)] == [[None] * 3] * 6
    assert scored(on_sqlite, PETS, "kg TEXT, coat", "('5', 'a')") == [["5", "a", None, None, None]]


def test_a_column_that_ignores_case_does_not_merge_categories():
    table = scored(on_sqlite, PETS, "id, kg, coat TEXT COLLATE NOCASE", "(1, 5, 'A'), (2, 5, 'a')")
    expected = PETS.predict_proba([{"kg": 5}, {"kg": 5, "coat": "a"}])
    assert [row[4:] for row in table] == close_to(expected, 1e-6)


@pytest.mark.parametrize(
    "columns", ["kg TEXT, coat TEXT", "kg INTEGER, coat INTEGER", "kilos INTEGER, coat TEXT"]
)
def test_a_column_of_the_wrong_type_or_name_gives_no_answer(execute, columns):
    try:
        table = scored(execute, PETS, columns, "('5', '7')")
    except Exception as error:  # Each database has its own.
        assert any(cause in str(error) for cause in ("kg", "coat", "onver", "+(VARCHAR)"))
    else:
        assert table[0][2:] == [None] * 3


def test_categories_that_loading_made_numbers_or_booleans_still_match(execute):
    X = [{"class": "1", "member": "True", "paid": "no"}, {"class": "3", "member": "False", "paid": "yes"}]
    model = CategoricalNB().fit([*X, X[0]], [0, 1, 0])
    for kind in ["INTEGER", "DOUBLE PRECISION"]:
        columns = f'"class" {kind}, member BOOLEAN, paid BOOLEAN'
        table = scored(execute, model, columns, "(1, TRUE, FALSE), (3, FALSE, TRUE)")
        assert [row[4:] for row in table] == close_to(model.predict_proba(X), 1e-6)
