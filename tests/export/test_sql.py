"""The query over tables as databases really hold them."""

import re

import pytest

from pynb import (
    BernoulliNB,
    CalibratedNB,
    CategoricalNB,
    GaussianNB,
    MixedNB,
    MultinomialNB,
    PynbError,
)
from pynb.export import to_predictor
from tests.export.runners import DATABASES, on_duckdb, on_sqlite
from tests.support import close_to

PETS = MixedNB().fit(
    [{"kg": kg, "coat": coat} for kg, coat in zip([4, 5, 6, 9], "aabb")], [0, 0, 1, 1]
)


@pytest.fixture(params=DATABASES)
def execute(request):
    if request.param == "postgres":
        return request.getfixturevalue("postgres")
    return on_sqlite if request.param == "sqlite" else on_duckdb


def scored(execute, model, columns, values, name="model"):
    table = '"' + name.replace('"', '""') + '"'
    statements = [
        f"CREATE TEMPORARY TABLE {table} ({columns})",
        f"INSERT INTO {table} VALUES {values}",
    ]
    statements.append(f"CREATE TEMPORARY VIEW scored AS {to_predictor(model, 'sql', name)}")
    return [list(row) for row in execute(statements, "SELECT * FROM scored")]


@pytest.mark.parametrize("number", ["INTEGER", "REAL", "DECIMAL(6, 2)"])
def test_every_row_and_column_comes_back_whatever_its_name_or_type(execute, number):
    columns = f"id INTEGER, coat VARCHAR(9), k TEXT, kg {number}, x0 INTEGER"
    values = (
        "(1, 'a', 'x', 6, 0), (2, 'a', 'y', 6, 0), (3, NULL, 'z', NULL, 0), (4, 'new', 'z', 5, 0)"
    )
    table = scored(execute, PETS, columns, values, 'my "scores"; --')
    rows = [{"kg": 6, "coat": "a"}] * 2 + [{}, {"kg": 5, "coat": "new"}]
    assert [row[:3] for row in table] == [
        [1, "a", "x"],
        [2, "a", "y"],
        [3, None, "z"],
        [4, "new", "z"],
    ]
    assert [row[5] for row in table] == PETS.predict(rows)
    assert [row[6:] for row in table] == close_to(PETS.predict_proba(rows), 1e-6)


@pytest.mark.parametrize("source", ["TABLE", "VIEW"])
def test_rows_keep_their_order_with_duplicates_gaps_and_bad_cells(execute, source):
    count = 6000  # DuckDB gives a thread 2,048 at a time.
    last = count // 100 - 1
    numbers = f"WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s WHERE n < {last})"
    hundred = ", ".join(f"({n})" for n in range(100))
    rows = (
        f"{numbers}, h(m) AS (VALUES {hundred}) SELECT 100 * n + m AS n FROM s, h ORDER BY 1 DESC"
    )
    cells = "n / 2 - n % 2 / 2 AS id"
    cells += ", CASE n % 7 WHEN 0 THEN NULL WHEN 1 THEN 1e305 ELSE n % 11 END AS kg"
    cells += ", CASE WHEN n % 3 = 0 THEN 'a' END AS coat"
    statements = [
        f"CREATE TEMPORARY TABLE numbers AS {rows}",
        f"CREATE TEMPORARY {source} model AS SELECT {cells} FROM numbers",
    ]
    table = [list(row) for row in execute(statements, to_predictor(PETS, "sql"))]
    assert [row[:3] for row in table] == [
        list(row) for row in execute(statements, "SELECT * FROM model")
    ]
    good = [row for row in table if row[3] is not None]
    assert len(good) == count - len(range(1, count, 7))
    assert [row[3] for row in good] == PETS.predict([row[1:3] for row in good])


def test_probabilities_are_named_for_their_classes_unless_those_would_clash():
    for labels, names in [(["a", "b c"], ["p_a", "p_b c"]), (["A", "a"], ["p_0", "p_1"])]:
        assert (
            re.findall(
                'PRECISION\\) AS "(.*)"', to_predictor(GaussianNB().fit([[0], [1]], labels), "sql")
            )
            == names
        )


def test_sqlite_gives_null_for_a_cell_that_is_no_number():
    values = "(1, 'NA', 'a'), (2, '5 kg', 'a'), (5, 9e999, 'a'), (6, x'35', 'a')"
    assert [row[3:] for row in scored(on_sqlite, PETS, "id, kg, coat", values)] == [[None] * 3] * 4


def test_numbers_may_be_stored_as_text(execute):
    values = "('5', 'a'), (' +.65e1', 'a'), ('', 'a'), ('5%', 'a'), ('1,5', 'a')"
    values += ", ('n', 'a'), ('inf', 'a')"
    table = [row[3:] for row in scored(execute, PETS, "kg TEXT, coat TEXT", values)]
    assert table[:3] == close_to(PETS.predict_proba([[5, "a"], [6.5, "a"], [None, "a"]]), 1e-6)
    assert table[3:] == [[None, None]] * 4


def test_a_column_that_ignores_case_does_not_merge_categories():
    table = scored(on_sqlite, PETS, "id, kg, coat TEXT COLLATE NOCASE", "(1, 5, 'A'), (2, 5, 'a')")
    expected = PETS.predict_proba([{"kg": 5}, {"kg": 5, "coat": "a"}])
    assert [row[4:] for row in table] == close_to(expected, 1e-6)


@pytest.mark.parametrize(
    "columns, cause",
    [
        ("kilos INTEGER, coat TEXT, id TEXT", "kg"),
        (
            "kg INTEGER, coat TEXT, prediction TEXT",
            "(?is)ambiguous.*prediction|prediction.*ambiguous",
        ),
        ("kg INTEGER, coat TEXT, P_1 TEXT", "(?is)ambiguous.*p_1|p_1.*ambiguous"),
    ],
)
def test_a_missing_column_or_an_old_answer_is_an_error(execute, columns, cause):
    with pytest.raises(Exception, match=cause):  # Each database has its own.
        scored(execute, PETS, columns, "(5, 'a', 'old')")


@pytest.mark.parametrize(
    "names", [["é" * 31 + "aa", "é" * 31 + "ab"], ["a", "Prediction"], ["a", "p_0"]]
)
def test_names_that_a_database_would_confuse_are_refused(names):
    with pytest.raises(PynbError, match="cannot tell the columns"):
        to_predictor(CategoricalNB().fit([dict.fromkeys(names, 1)], [0]), "sql")


KNOWN, UNSEEN, IN_DOUBT = [1 / 3, 2 / 3], [0.5, 0.5], [None, None]


@pytest.mark.parametrize(
    "categories, kind, cell, expected",
    [
        (["1", "2"], "NUMERIC(5, 2)", "2", KNOWN),
        (["1", "20"], "NUMERIC(5, 2)", "2", UNSEEN),
        ([0.1, 0.2], "REAL", "0.2", KNOWN),
        ([0.1, 0.2], "DOUBLE PRECISION", "0.3", UNSEEN),
        ([1, 2], "TEXT", "'2'", KNOWN),
        (["5", "1e3"], "DOUBLE PRECISION", "1000", KNOWN),
        (["1", "+2.50"], "DOUBLE PRECISION", "2.5", KNOWN),
        (["1.1", "1.10"], "DOUBLE PRECISION", "1.1", IN_DOUBT),
        (["1.1", "1.10"], "TEXT", "'1.10'", KNOWN),
        (["1", "1,000"], "INTEGER", "1000", IN_DOUBT),
        (["1", "123456789"], "BIGINT", "123456788", UNSEEN),
        (["1", "1234567890123456789"], "BIGINT", "1234567890123456789", KNOWN),
        (["1", "1234567890123456789"], "BIGINT", "1234567890123456788", IN_DOUBT),
        (["3", "02139"], "TEXT", "'2139'", UNSEEN),
        (["no", "yes"], "TEXT", "'1'", UNSEEN),
        (["no", "yes"], "TEXT", "'true'", UNSEEN),
        (["N", "Y"], "BOOLEAN", "TRUE", KNOWN),
        ([0, 1], "BOOLEAN", "TRUE", KNOWN),
        ([False, True], "INTEGER", "1", KNOWN),
        ([False, True], "TEXT", "'YES'", IN_DOUBT),
        (["2024-01-31", "2024-02-29"], "DATE", "'2024-03-01'", UNSEEN),
        (["08:00", "17:30"], "TIME", "'17:30'", KNOWN),
        (
            ["2024-01-31T08:00:00", "2024-02-29T08:00:00"],
            "TIMESTAMP",
            "'2024-02-29T08:00:00'",
            KNOWN,
        ),
    ],
)
def test_a_cell_is_known_whatever_its_type_or_unseen_or_in_doubt(
    execute, categories, kind, cell, expected
):
    model = CategoricalNB().fit([{"c": category} for category in categories], [0, 1])
    [row] = scored(execute, model, f"c {kind}", f"({cell})")
    assert [row[-2:]] == close_to([expected], 1e-6)


@pytest.mark.parametrize("kind", [BernoulliNB, MultinomialNB, GaussianNB])
def test_booleans_are_one_and_zero(execute, kind):
    X = [{"a": True, "b": False}, {"a": False, "b": True}, {"a": True, "b": True}]
    model = kind().fit(X * 2, [0, 1, 1, 0, 1, 0])
    table = scored(
        execute, model, "a BOOLEAN, b BOOLEAN", "(TRUE, FALSE), (FALSE, TRUE), (TRUE, TRUE)"
    )
    assert [row[-2:] for row in table] == close_to(model.predict_proba(X), 1e-6)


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
    others = [
        "t",
        "answer",
        "value",
        "key",
        "k",
        "score",
        "best",
        "odds",
        "start",
        "zero",
        "x1",
        "mean0",
    ]
    columns = "kg INTEGER, coat TEXT, " + ", ".join(f'"{other}" INTEGER' for other in others)
    [row] = scored(execute, PETS, columns, "(6, 'a'" + ", 7" * len(others) + ")", name)
    assert row[:-3] == [6, "a", *[7] * len(others)]
    assert [row[-2:]] == close_to(PETS.predict_proba([[6, "a"]]), 1e-6)


@pytest.mark.parametrize("target", ["duckdb", "postgres"])
@pytest.mark.parametrize("sizes", [("s1", "s2", "s3"), ("1", "2", "x"), ("no", "yes", "maybe")])
def test_an_unseen_category_of_an_enum_is_unseen(request, target, sizes):
    execute = on_duckdb if target == "duckdb" else request.getfixturevalue("postgres")
    model = CategoricalNB().fit([{"c": size} for size in sizes[:2]], [0, 1])
    statements = [
        "DROP SCHEMA IF EXISTS shop CASCADE",
        "CREATE SCHEMA shop",
        f'CREATE TYPE shop."Size" AS ENUM {sizes}',
        'CREATE TEMPORARY TABLE model (c shop."Size")',
        f"INSERT INTO model VALUES ('{sizes[1]}'), ('{sizes[2]}')",
    ]
    table = execute(statements, to_predictor(model, "sql"))
    assert [list(row[-2:]) for row in table] == close_to([KNOWN, UNSEEN], 1e-6)


def test_a_table_may_lie_in_a_schema(execute):
    statements = ["DROP SCHEMA IF EXISTS shop CASCADE", "CREATE SCHEMA shop"]
    if execute is on_sqlite:
        statements = ["ATTACH ':memory:' AS shop"]
    statements.append("CREATE TABLE shop.pets AS SELECT 9 AS kg, 'b' AS coat")
    [row] = execute(statements, to_predictor(PETS, "sql", "shop.pets"))
    assert row[2] == 1


def test_empty_text_is_a_gap_unless_it_is_a_category(execute):
    labels = ["x"] * 8 + ["gap"] * 8
    for blank in None, "":
        model = CalibratedNB().fit([{"c": "a"}] * 7 + [{}] + [{"c": blank}] * 8, labels)
        [row] = scored(execute, model, "c TEXT", "('')")
        assert [row[-2:]] == close_to(model.predict_proba([{"c": blank}]), 1e-6)


@pytest.mark.parametrize("name", ["shop.", ".pets", "shop..pets"])
def test_a_tables_name_has_no_empty_part(name):
    with pytest.raises(PynbError, match="is no table's name"):
        to_predictor(PETS, "sql", name)


def test_more_columns_than_postgresql_allows_are_refused():
    def model(columns):
        return GaussianNB().fit([[0] * columns, [1] * columns], [0, 1])

    assert "x529" in to_predictor(model(530), "sql")
    with pytest.raises(PynbError, match="more columns or classes than a query can hold"):
        to_predictor(model(540), "sql")


def test_the_classes_columns_count_toward_that_limit():
    model = CategoricalNB().fit([["a"] * 1595] * 5, range(5))
    with pytest.raises(PynbError, match="more columns or classes than a query can hold"):
        to_predictor(model, "sql")
