"""Arrays, sparse matrices, frames and NumPy scalars mean what the same data means in lists."""

import math

import pytest

import pynb
from pynb import (
    BernoulliNB,
    CategoricalNB,
    ComplementNB,
    GaussianNB,
    MixedNB,
    MultinomialNB,
    PynbError,
    TextNB,
)

np = pytest.importorskip("numpy")
pd = pytest.importorskip("pandas")
sparse = pytest.importorskip("scipy.sparse")

TABLE_MODELS = [GaussianNB, CategoricalNB, MixedNB]
COUNT_MODELS = [MultinomialNB, BernoulliNB, ComplementNB]
ROW_MODELS = TABLE_MODELS + COUNT_MODELS

# Thirty rows reach the code for long columns. Rows 0, 15 and 29 and column 3 are empty, and
# column 4 overflows an 8-bit sum.
X = [
    [i % 3, i * i % 5, i * 7 % 4, 0, 90 + i] if i not in (0, 15, 29) else [0] * 5 for i in range(30)
]
Y = [int(i % 7 == 3) for i in range(30)]
NAMES = list("edcba")
MESSAGES = [
    " ".join(name for name, count in zip(NAMES, row[:3]) for _ in range(count)) for row in X
]
ODD_INDEX = [5, 5, 3, *range(100, 73, -1)]
ATTRIBUTES = [
    "class_count_",
    "class_prior_",
    "theta_",
    "var_",
    "feature_log_prob_",
    "categories_",
    "kinds_",
]


def each(**named):
    return pytest.mark.parametrize("convert", named.values(), ids=named.keys())


def leaves(data):
    if type(data) is dict:
        data = sorted(data.items(), key=lambda item: str(item[0]))
    return (
        [leaf for item in data for leaf in leaves(item)] if type(data) in (list, tuple) else [data]
    )


def observed(model, query):
    """All that a user can see of a model, as a flat list."""
    seen = [model.classes_, model.predict(query), model.top_features(model.classes_[0])]
    seen += [
        model.predict_proba(query),
        model.predict_log_proba(query),
        model.predict_joint_log_proba(query),
    ]
    seen += [
        getattr(model, name, None) for name in [*ATTRIBUTES, "n_features_in_", "feature_names_in_"]
    ]
    return leaves(seen + [pynb.loads(pynb.dumps(model)).predict_proba(query)])


def assert_same(found, expected):
    assert set(map(type, found)) <= {int, float, bool, str, type(None)}
    assert len(found) == len(expected)
    for ours, theirs in zip(found, expected):
        assert ours == theirs or math.isclose(ours, theirs, rel_tol=1e-12, abs_tol=1e-9)


def assert_means(model_type, given, plain, y=Y):
    expected = observed(model_type().fit(plain, y), plain)
    assert_same(observed(model_type().fit(given, y), given), expected)


def scalars(dtype):
    return lambda rows: [list(row) for row in np.array(rows, dtype)]


def frame(rows, dtype=None):
    return pd.DataFrame(rows, columns=NAMES, index=ODD_INDEX, dtype=dtype)


def dicts(rows):
    return [dict(zip(NAMES, row)) for row in rows]


def split_entries(rows):
    """A CSR array that holds each cell, zeros too, as two entries and out of order."""
    data = [part for row in rows for value in reversed(row) for part in (value + 1, -1)]
    columns = [j for _ in rows for j in range(4, -1, -1) for _ in "ab"]
    return sparse.csr_array((data, columns, range(0, len(data) + 1, 10)))


@pytest.mark.parametrize("model_type", ROW_MODELS)
@each(
    **{
        kind: lambda rows, kind=kind: np.array(rows, kind)
        for kind in ["i8", "u1", "f2", "f4", ">f8", "O"]
    },
    **{f"{kind} scalars": scalars(kind) for kind in ["i1", "u1", "f2", "f4", "f8"]},
    fortran=np.asfortranarray,
    matrix=lambda rows: sparse.csr_matrix(rows).todense(),
    list_of_arrays=lambda rows: list(np.array(rows, "f4")),
    series_of_lists=lambda rows: pd.Series(rows, index=ODD_INDEX),
    unnamed_frame=pd.DataFrame,
    csr_duplicates=split_entries,
    coo_duplicates=lambda rows: split_entries(rows).tocoo(),
    sparse_float32=lambda rows: sparse.csr_matrix(rows, dtype="f4"),
    **{
        f"{layout}_{kind}": lambda rows, name=f"{layout}_{kind}": getattr(sparse, name)(
            np.array(rows)
        )
        for layout in ["csr", "csc", "coo", "lil", "dok", "bsr", "dia"]
        for kind in ["matrix", "array"]
    },
)
def test_rows(model_type, convert):
    assert_means(model_type, convert(X), X)


@pytest.mark.parametrize("model_type", ROW_MODELS)
@each(array=np.array, scalars=scalars(bool), sparse=lambda rows: sparse.csr_array(np.array(rows)))
def test_booleans(model_type, convert):
    rows = [[value > 1 for value in row] for row in X]
    assert_means(model_type, convert(rows), rows)


@pytest.mark.parametrize("model_type", ROW_MODELS)
def test_float32_scalars_are_worked_in_64_bits(model_type):
    values = np.array(X, "f4") / np.float32(7)
    assert_means(model_type, scalars("f4")(values), values.tolist())


@pytest.mark.parametrize("model_type", ROW_MODELS)
@each(
    **{
        kind: lambda rows, kind=kind: frame(rows, kind)
        for kind in ["int8", "Int64", "Float32", "object"]
    },
    sparse=lambda rows: frame(rows).astype(pd.SparseDtype(int, 0)),
    unlike_types=lambda rows: frame(rows).astype({"e": "UInt8", "d": "float32", "c": "Float64"}),
    records=lambda rows: frame(rows).to_records(index=False),
    named_tuples=lambda rows: list(frame(rows).itertuples(index=False)),
    series_rows=lambda rows: [row for _, row in frame(rows).iterrows()],
)
def test_named_columns(model_type, convert):
    assert_means(model_type, convert(X), dicts(X))


@pytest.mark.parametrize("model_type", ROW_MODELS)
def test_frames_are_matched_by_name_and_arrays_by_position(model_type):
    expected = leaves(model_type().fit(X, Y).predict_proba(X))
    reordered = frame(X)[sorted(NAMES)]
    model = model_type().fit(frame(X)[:10], Y[:10]).partial_fit(reordered[10:], Y[10:])
    for query in (reordered, np.array(X), sparse.csr_array(X)):
        assert_same(leaves(model.predict_proba(query)), expected)


@pytest.mark.parametrize("model_type", ROW_MODELS)
@each(array=np.array, sparse=sparse.csr_array, frame=pd.DataFrame)
def test_more_rows_than_one_block(model_type, convert):
    rows = [[i % 11, i // 1000] for i in range(2100)]
    assert_means(model_type, convert(rows), rows, Y * 70)


@pytest.mark.parametrize("model_type", ROW_MODELS)
def test_a_sparse_matrix_is_left_as_it_was(model_type):
    matrix = split_entries(X)
    model_type().fit(matrix, Y).predict(matrix)
    assert matrix.data.tolist() == split_entries(X).data.tolist()


GAPPY = [
    [None if (i + j) % 6 == 0 else value for j, value in enumerate(row)] for i, row in enumerate(X)
]
each_kind_of_gap = each(
    nan=lambda rows: np.array(rows, float),
    nan_scalars=scalars("f4"),
    masked=lambda rows: np.ma.masked_invalid(np.array(rows, float)),
    stored_nan=lambda rows: sparse.csr_array(np.array(rows, float)),
    Int64=lambda rows: pd.DataFrame(rows, dtype="Int64"),
    Float32=lambda rows: pd.DataFrame(rows, dtype="Float32"),
    NA=lambda rows: [[pd.NA if value is None else value for value in row] for row in rows],
)


@pytest.mark.parametrize("model_type", TABLE_MODELS)
@each_kind_of_gap
def test_gaps_are_missing_cells(model_type, convert):
    assert_means(model_type, convert(GAPPY), GAPPY)


@pytest.mark.parametrize("model_type", COUNT_MODELS)
@each_kind_of_gap
def test_gaps_are_refused_as_counts(model_type, convert):
    with pytest.raises(PynbError, match="row 0, column 0"):
        model_type().fit(convert(GAPPY), Y)
    with pytest.raises(PynbError, match="row 0, column 0"):
        model_type().fit(X, Y).predict(convert(GAPPY))


@pytest.mark.parametrize("model_type", [CategoricalNB, MixedNB])
@pytest.mark.parametrize(
    "dtype", ["object", "string", "category", pd.CategoricalDtype(list("zcbax"), True)]
)
def test_columns_of_names_and_booleans(model_type, dtype):
    rows = [
        {"name": None if a is None else "abc"[a], "flag": None if b is None else b > 1}
        for a, b, *_ in GAPPY
    ]
    assert_means(model_type, pd.DataFrame(rows).astype({"name": dtype, "flag": "boolean"}), rows)


def test_mixed_table_of_every_kind():
    kinds = {"e": "bernoulli", "d": "categorical", "b": "ignore", "note": "text"}
    notes = [message or None for message in MESSAGES]
    given = frame(GAPPY, "Int64").assign(note=pd.array(notes, "string"))
    rows = [dict(row, note=note) for row, note in zip(dicts(GAPPY), notes)]
    assert_means(lambda: MixedNB(kinds=kinds), given, rows)


@pytest.mark.parametrize("kind", ["multinomial", "bernoulli", "complement"])
@each(
    array=np.array,
    objects=lambda texts: np.array(texts, object),
    scalars=lambda texts: list(np.array(texts)),
    series=lambda texts: pd.Series(texts, index=ODD_INDEX, dtype="string"),
    categorical=lambda texts: pd.Series(texts, dtype="category"),
    index=pd.Index,
    token_lists=lambda texts: pd.Series(texts).str.split(),
    token_arrays=lambda texts: [np.array(text.split(), str) for text in texts],
)
def test_messages(kind, convert):
    assert_means(lambda: TextNB(kind=kind), convert(MESSAGES), MESSAGES)


def rows_for(model_type):
    return MESSAGES if model_type is TextNB else X


each_kind_of_column = each(
    array=np.array,
    scalars=lambda values: list(np.array(values)),
    objects=lambda values: np.array(list(np.array(values)), object),
    series=lambda values: pd.Series(values, index=ODD_INDEX),
    nullable=pd.array,
    categorical=lambda values: pd.Series(values, dtype="category"),
    index=pd.Index,
)


@pytest.mark.parametrize("model_type", [*ROW_MODELS, TextNB])
@each_kind_of_column
def test_labels_keep_their_python_type(model_type, convert):
    rows = rows_for(model_type)
    for label_type in (int, bool, float, str):
        labels = list(map(label_type, Y))
        model, expected = model_type().fit(rows, convert(labels)), model_type().fit(rows, labels)
        assert repr(model.predict(rows)) == repr(expected.predict(rows))
        assert repr(model.score(rows, convert(labels))) == repr(expected.score(rows, labels))


@pytest.mark.parametrize("model_type", [*ROW_MODELS, TextNB])
@each_kind_of_column
def test_weights(model_type, convert):
    rows, weights = rows_for(model_type), np.arange(30, dtype="f4") % 4 / np.float32(3)
    expected = observed(model_type().fit(rows, Y, weights.tolist()), rows)
    assert_same(observed(model_type().fit(rows, Y, convert(weights)), rows), expected)


@pytest.mark.parametrize("model_type", [*ROW_MODELS, TextNB])
def test_a_missing_label_or_weight_is_refused(model_type):
    rows, gap = rows_for(model_type), pd.array([1] * 29 + [pd.NA])
    with pytest.raises(PynbError, match="row 29, label <NA>"):
        model_type().fit(rows, gap)
    with pytest.raises(PynbError, match="row 29, weight <NA>"):
        model_type().fit(rows, Y, gap)


ALPHA, PRIORS = np.float32(0.3), np.array([0.1, 0.9], "f4")


@pytest.mark.parametrize(
    ("model_type", "params"),
    [
        (GaussianNB, {"priors": PRIORS, "var_smoothing": ALPHA}),
        (MultinomialNB, {"alpha": ALPHA, "fit_prior": np.False_}),
        (BernoulliNB, {"alpha": np.int8(100), "binarize": np.float16(1.5), "class_prior": PRIORS}),
        (ComplementNB, {"alpha": np.array(0.5), "norm": np.True_}),
        (CategoricalNB, {"alpha": ALPHA, "min_categories": np.array([4, 9, 1, 2, 40], "u1")}),
        (
            TextNB,
            {
                "kind": np.str_("bernoulli"),
                "ngram_range": np.array([1, 2]),
                "min_count": np.int8(2),
            },
        ),
        (MixedNB, {"alpha": ALPHA, "class_prior": PRIORS}),
    ],
)
def test_parameters(model_type, params):
    rows, plain = rows_for(model_type), {name: value.tolist() for name, value in params.items()}
    expected = observed(model_type(**plain).fit(rows, Y), rows)
    halves = [model_type(**params).fit(rows[start::2], Y[start::2]) for start in (0, 1)]
    assert_same(observed(halves[0].merge(halves[1]), rows), expected)


def test_a_series_of_priors_is_matched_by_label():
    model = GaussianNB(priors=pd.Series({"b": 0.75, "a": 0.25})).fit([[0], [1]], ["a", "b"])
    assert model.class_prior_ == [0.25, 0.75]


@pytest.mark.parametrize("model_type", ROW_MODELS)
@each(
    array=lambda row: np.array(row, "f4"),
    scalars=lambda row: list(np.array(row, "f4")),
    series=pd.Series,
)
def test_explain(model_type, convert):
    model = model_type().fit(X, Y)
    assert_same(leaves(model.explain(convert(X[7])).terms), leaves(model.explain(X[7]).terms))
