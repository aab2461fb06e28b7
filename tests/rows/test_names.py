"""Dicts and frames are matched by column name, and a list only if the order of names is sure."""

import array
import json
import sqlite3
from collections import namedtuple
from dataclasses import InitVar, make_dataclass
from datetime import datetime, timedelta
from typing import ClassVar

import pytest

from pynb import (
    CalibratedNB,
    CategoricalNB,
    GaussianNB,
    MixedNB,
    MultinomialNB,
    PynbError,
    TextNB,
    dumps,
    loads,
)

A, B, LABELS = [1.0, 2, 10, 11], [100.0, 101, 5, 6], list("ppqq")
AB, BA = [{"a": a, "b": b} for a, b in zip(A, B)], [{"b": b, "a": a} for a, b in zip(A, B)]


def selected(**columns):
    database = sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row
    database.execute(f"create table t ({', '.join(columns)})")
    database.executemany(
        f"insert into t values ({', '.join('?' * len(columns))})", zip(*columns.values())
    )
    rows = database.execute("select * from t").fetchall()
    database.close()
    return rows


def library(name, make):
    return lambda **columns: make(pytest.importorskip(name), columns)


FORMS = {
    "named tuples": lambda **columns: list(map(namedtuple("Row", columns), *columns.values())),
    "dataclasses": lambda **columns: map(make_dataclass("Row", columns), *columns.values()),
    "sqlite": selected,
    "records": library(
        "numpy", lambda np, columns: np.rec.fromarrays(list(columns.values()), names=list(columns))
    ),
    "polars": library("polars", lambda pl, columns: pl.DataFrame(columns, strict=False)),
    "Arrow table": library("pyarrow", lambda pa, columns: pa.table(columns)),
    "Arrow batch": library("pyarrow", lambda pa, columns: pa.record_batch(columns)),
    "Arrow structs": library(
        "pyarrow", lambda pa, columns: pa.record_batch(columns).to_struct_array()
    ),
}


@pytest.mark.parametrize("copies", [1, 600])
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("make", [GaussianNB, MultinomialNB, MixedNB])
def test_columns_go_by_name(make, form, copies):
    a, b, labels = A * copies, B * copies, LABELS * copies
    model = make().fit(form(a=a, b=b), labels).partial_fit(form(b=b, a=a), labels)
    assert model.feature_names_in_ == ["a", "b"]
    assert model.predict(form(b=b, a=a)) == labels == model.predict(list(zip(a, b)))


@pytest.mark.parametrize(
    "name", [name for name in FORMS if name != "Arrow structs"]
)  # Those are dicts.
def test_a_model_without_names_takes_cells_by_position(name):
    assert GaussianNB().fit(list(zip(A, B)), LABELS).predict(FORMS[name](u=A, v=B)) == LABELS


@pytest.mark.parametrize("make", [GaussianNB, MultinomialNB])
@pytest.mark.parametrize("name", [name for name in FORMS if name != "Arrow structs"])
def test_other_names_are_refused(name, make):
    with pytest.raises(PynbError, match="column 'u': it is unknown"):
        make().fit(AB, LABELS).predict(FORMS[name](u=A, v=B))


def test_a_repeated_name_is_refused():
    database = sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row
    with pytest.raises(PynbError, match="two columns are named 'a'"):
        GaussianNB().fit(database.execute("select 1 a, 2 a"), ["p"])
    database.close()


@pytest.mark.parametrize(
    "train",
    [
        lambda: GaussianNB().fit([{"b": 100}] + AB, ["p"] + LABELS),
        lambda: GaussianNB().fit(AB[:2] + BA[2:], LABELS),
        lambda: GaussianNB().fit([{"b": 100}, {"a": 1}], ["p", "q"]),
        lambda: GaussianNB().partial_fit([{"b": 100}], ["p"]).partial_fit(AB, LABELS),
        lambda: GaussianNB().fit(AB, LABELS).merge(GaussianNB().fit(BA, LABELS)),
        lambda: MultinomialNB().fit([{"a": 1}, {"b": 1}], ["p", "q"]),
    ],
)
def test_a_list_is_refused_where_the_order_is_in_doubt(train):
    for model in (train(), loads(dumps(train()))):
        for ask in (model.predict, lambda X, model=model: model.partial_fit(X, ["p"])):
            with pytest.raises(PynbError, match="order of the columns .* in doubt"):
                ask([[1, 100]])
        assert model.predict([{"a": 1, "b": 100}])


def test_one_whole_row_settles_the_order():
    model = GaussianNB().fit([{"a": 1}, {"b": 100}], ["p", "p"]).merge(GaussianNB().fit(AB, LABELS))
    assert loads(dumps(model.partial_fit(BA, LABELS))).predict([[1, 100], [10, 5]]) == ["p", "q"]


@pytest.mark.parametrize(
    "form",
    [
        library("pandas", lambda pd, columns: pd.DataFrame(columns).astype("category")),
        library(
            "pyarrow",
            lambda pa, columns: pa.table({"zip": pa.array(columns["zip"]).dictionary_encode()}),
        ),
        library(
            "polars", lambda pl, columns: pl.DataFrame(columns).cast(pl.String).cast(pl.Categorical)
        ),
    ],
)
def test_a_declared_category_is_a_category_and_stays_one(form):
    model = loads(dumps(MixedNB().fit(form(zip=[2139, 10001]), ["a", "b"])))
    with pytest.raises(PynbError, match="both gaussian and categorical"):
        MixedNB().fit([{"zip": 1}], ["a"]).partial_fit(form(zip=[2139]), ["a"])
    [[code, _]] = model.categories_
    assert model.partial_fit([{"zip": code}, {"zip": code * 2}], ["c", "c"]).kinds_ == {
        "zip": "categorical"
    }


def test_a_dataclass_gives_only_its_fields():
    Row = make_dataclass("Row", ["a", ("K", ClassVar[int], 3), ("t", InitVar[int], 0)])
    assert GaussianNB().fit([Row(1.0)], ["p"]).feature_names_in_ == ["a"]


def test_what_has_a_shape_but_is_no_table_is_named():
    with pytest.raises(PynbError, match="X is a DuckDBPyRelation; pass its rows"):
        GaussianNB().fit(pytest.importorskip("duckdb").sql("select 1.0 a"), ["p"])
    with pytest.raises(PynbError, match="one sparse row"):
        MultinomialNB().fit(pytest.importorskip("scipy.sparse").csr_array([[1, 0]])[0], ["p"])


def test_a_lazy_frame_is_named():
    with pytest.raises(PynbError, match=r"X.collect\(\)"):
        GaussianNB().fit(pytest.importorskip("polars").LazyFrame({"a": A}), LABELS)


@pytest.mark.parametrize("make", [GaussianNB, CategoricalNB, MixedNB])
def test_a_masked_cell_is_missing(make):
    rows = list(
        map(list, pytest.importorskip("numpy").ma.masked_equal([[-9.0], [4], [5], [6]] * 9, -9))
    )
    plain = [[None], [4], [5], [6]] * 9
    assert make().fit(rows, LABELS * 9).predict_proba(rows) == [
        pytest.approx(row) for row in make().fit(plain, LABELS * 9).predict_proba(plain)
    ]


@pytest.mark.parametrize("blank", ["", " ", "NA", "?", "-", "null"])
def test_a_placeholder_does_not_hide_numbers_left_as_text(blank):
    model = MixedNB().fit([[blank]], ["p"])
    for each in (model, loads(dumps(model))):
        with pytest.raises(PynbError, match="'1.5' is a number left as text"):
            each.partial_fit([[blank], ["1.5"]], ["p", "q"])
    assert model.partial_fit([["A/5"], ["1138"]], ["p", "q"]).categories_ == [
        sorted([blank, "A/5", "1138"])
    ]


@pytest.mark.parametrize("buffer", [array.array("d", [0]), memoryview(array.array("d", [0]))])
def test_a_generator_may_refill_any_buffer(buffer):
    def rows():
        for buffer[0] in A:
            yield buffer

    assert GaussianNB().fit(rows(), LABELS).theta_ == [[1.5], [10.5]]


@pytest.mark.parametrize("analyzer", ["word", "char"])
@pytest.mark.parametrize(
    "form",
    [
        lambda texts: [[text] for text in texts],
        zip,
        lambda texts: selected(text=texts),
        lambda texts: [{"t": text} for text in texts],
    ],
)
def test_a_row_of_one_cell_is_the_message(form, analyzer):
    texts, labels = ["Win cash now!", "see you", "OK", "東京"], ["spam", "ham", "ham", "spam"]
    model, expected = (TextNB(analyzer=analyzer).fit(X, labels) for X in (form(texts), texts))
    document = json.loads(dumps(model))
    # None of the four texts is just one word in lower case. Only lists could have been tokens.
    are_lists = type(next(iter(form(texts)))) in (list, tuple)
    assert document["header"].pop("split_lists", 0) == (4 if are_lists else 0)
    assert document == json.loads(dumps(expected))
    assert model.predict_proba(form(texts)) == expected.predict_proba(texts)


def test_tokens_stay_tokens():
    model = TextNB().fit([["New York"], ["New York", "NY"], ["new", "york"]], [0, 0, 1])
    assert model.partial_fit([["NY"]], [0]).feature_names_in_ == ["NY", "New York", "new", "york"]
    assert [list(model.explain([cell]).terms) for cell in ("New York", "New  York")] == [
        ["New York"],
        [],
    ]


def test_a_row_of_one_cell_means_the_same_whatever_the_vocabulary():
    model = TextNB(ngram_range=(1, 2)).fit(
        ["new york", "old town"], [0, 1]
    )  # It knows "new york" as a token.
    assert model.explain(["new york"]).terms == model.explain("new york").terms


def test_an_index_that_pandas_stored_is_no_column():
    pd, pa, pl = map(pytest.importorskip, ["pandas", "pyarrow", "polars"])
    frame = pd.DataFrame({"a": A}, index=[3, 0, 7, 1])
    stored = pa.Table.from_pandas(frame)
    for X in stored, pl.from_arrow(stored), pa.RecordBatch.from_pandas(frame.rename_axis("id")):
        assert GaussianNB().fit(X, LABELS).feature_names_in_ == ["a"]


@pytest.mark.parametrize("unit", [None, "ns", "s"])
@pytest.mark.parametrize("start", [timedelta(0), datetime(2024, 1, 1)])
def test_a_time_is_neither_a_category_nor_a_number_of_some_unit(start, unit):
    cells = [start + timedelta(minutes=minutes) for minutes in (0, 1, 90, 91)]
    if unit:
        cells = pytest.importorskip("numpy").array(cells, f"{'M' if start else 'm'}8[{unit}]")
    rows = [[cell] for cell in cells]
    for model in MixedNB(), GaussianNB():
        with pytest.raises(PynbError, match="column 0: .* convert it"):
            model.fit(rows, LABELS)
    assert MixedNB(kinds={0: "categorical"}).fit(rows, LABELS).predict(rows) == LABELS
    assert MixedNB().fit([[datetime(2024, 1, 1)]], ["p"]).kinds_ == {0: "categorical"}  # a day


def test_a_model_remembers_that_it_learns_from_tokens():
    rows = [["New York", "city"]] * 2000 + [["San Jose"]]
    streamed = loads(dumps(TextNB().fit(rows[:1], [0]))).partial_fit(rows[-1:], [0])
    for model in (streamed, TextNB().fit(rows, [0] * 2001)):
        assert model.feature_names_in_ == ["New York", "San Jose", "city"]
    assert TextNB().fit([["win cash"], []], [0, 0]).feature_names_in_ == ["cash", "win"]


def test_a_record_of_several_cells_is_no_message():
    with pytest.raises(PynbError, match="row 0, .* is not a message"):
        TextNB().fit(selected(subject=["win"], body=["cash now"]), ["spam"])


def test_a_pattern_that_finds_no_word_is_refused():
    with pytest.raises(PynbError, match="found no word; it is matched to lower-cased text"):
        TextNB(token_pattern="[A-Z]+").fit(["FREE WIN"], ["spam"])


def test_a_frames_index_is_no_column_of_its_tuples():
    frame = pytest.importorskip("pandas").DataFrame({"a": A, "b": B})
    for rows in (frame.itertuples(), list(frame.itertuples()), frame.itertuples(index=False)):
        model = GaussianNB().fit(rows, LABELS)
        assert model.feature_names_in_ == ["a", "b"]
        assert model.predict(frame.itertuples()) == LABELS


def test_a_named_tuple_of_ones_own_may_have_a_column_called_index():
    rows = list(map(namedtuple("Row", "Index a"), A, B))
    assert GaussianNB().fit(rows, LABELS).feature_names_in_ == ["Index", "a"]


@pytest.mark.parametrize("copies", [1, 2500])
def test_the_order_of_the_rows_does_not_change_what_a_list_of_one_string_means(copies):
    rows = [["Rio Grande"]] * copies + [["Po", "Arno"]]
    labels = ["west"] * copies + ["east"]
    tokens = ["Arno", "Po", "Rio Grande"]
    assert TextNB().fit(rows[::-1], labels[::-1]).feature_names_in_ == tokens
    if copies == 1:
        assert TextNB().fit(rows, labels).feature_names_in_ == tokens
    else:  # The first rows have been learned as messages by the time that the last is read.
        with pytest.raises(PynbError, match="row 2500, .* is a list of tokens"):
            TextNB().fit(rows, labels)


def test_a_dict_with_a_further_position_turns_the_positions_into_names():
    model = MultinomialNB().fit([[1, 2]], ["p"]).partial_fit([{1: 1}], ["p"])
    assert not hasattr(model, "feature_names_in_")
    model.partial_fit([{2: 5}], ["q"])
    assert (model.feature_names_in_, model.feature_count_) == ([0, 1, 2], [[1, 3, 0], [0, 0, 5]])
    assert model.predict([[0, 0, 3]]) == ["q"]
    assert model.forget([{2: 5}], ["q"]).feature_names_in_ == [0, 1]


def test_a_model_of_lists_merges_with_one_of_numbered_dicts():
    lists = MultinomialNB().fit([[1, 2]], ["p"])
    dicts = MultinomialNB().fit([{2: 5}], ["q"])
    for model in (lists.merge(dicts), dicts.merge(lists)):
        assert model.feature_count_ == [[1, 2, 0], [0, 0, 5]]


def test_a_column_that_a_query_lacks_is_a_gap_where_gaps_are_evidence():
    rows = [{"x": i % 5, "phone": None if i % 2 else "yes"} for i in range(60)]
    model = CalibratedNB().fit(rows, [i % 2 for i in range(60)])
    assert model.predict_proba([{"x": 1}]) == model.predict_proba([{"x": 1, "phone": None}])
    assert model.predict_proba([{"x": 1}])[0][1] > 0.8


def test_a_single_whole_row_settles_the_order_as_a_batch_does():
    rows = [{"a": 1, "b": 2}]
    for weights in (None, [1]):
        model = CategoricalNB().fit([{"a": 1}, {"b": 2}], ["p", "p"])
        assert model.partial_fit(rows, ["p"], sample_weight=weights).predict([[1, 2]]) == ["p"]


def test_names_given_to_a_model_of_lists_are_not_called_misspelt():
    with pytest.raises(PynbError, match="the model's columns have no names; use lists"):
        GaussianNB().fit([[1], [2]], ["p", "q"]).predict([{"a": 1}])


@pytest.mark.parametrize("size", [1, 300])
def test_a_model_of_empty_dicts_gives_its_prior_for_lists_and_still_checks_them(size):
    model = MultinomialNB().fit([{}, {}, {}], ["p", "q", "q"])
    assert model.predict_proba([[1, 2]] * size) == [pytest.approx([1 / 3, 2 / 3])] * size
    with pytest.raises(PynbError, match="is negative"):
        model.predict([[1, -2]] * size)


def test_whether_a_lone_token_was_split_goes_by_the_models_own_pattern():
    model = TextNB(token_pattern=r"\S\S+").fit([["c++"]], ["p"]).partial_fit([["go", "c"]], ["q"])
    assert model.feature_names_in_ == ["c", "c++", "go"]
    with pytest.raises(PynbError, match="is a list of tokens"):
        model.fit([["c"], ["go"]], ["p", "q"]).partial_fit([["go", "c"]], ["q"])


LONE, SEVERAL = [["c++"]], [["null", "c#"]]


@pytest.mark.parametrize("reopen", [lambda model: model, lambda model: loads(dumps(model))])
def test_tokens_are_refused_once_a_lone_token_has_been_split_as_a_message(reopen):
    model = reopen(TextNB().fit([*LONE, ["int"]], ["p", "p"]))
    with pytest.raises(PynbError, match="row 0, .* is a list of tokens"):
        model.partial_fit(SEVERAL, ["q"])
    with pytest.raises(PynbError, match="cannot merge: one model read lists of one string"):
        model.merge(TextNB().fit(SEVERAL, ["q"]))
    model.forget(LONE, ["p"]).partial_fit(SEVERAL, ["q"]).partial_fit(LONE, ["p"])
    assert model.feature_names_in_ == ["c#", "c++", "int", "null"]
