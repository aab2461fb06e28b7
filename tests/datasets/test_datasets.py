import math
from collections import namedtuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pynb import PynbError
from pynb.datasets import load_iris, make_blobs, standardize, stratified_folds, train_test_split

seeds = st.integers(0, 2**32 - 1)
labels = st.lists(st.sampled_from("abcd"), max_size=40).map(lambda extra: extra + list("dcba") * 5)


def test_the_first_blob_is_the_tutorials():
    X, y = make_blobs(n_samples=100, centers=2, n_features=2, random_state=1)
    assert (X[0], y[0]) == (pytest.approx([-0.79415228, 2.10495117], abs=5e-9), 0)


@pytest.mark.parametrize(
    ("label", "column", "mean", "deviation"),
    [
        (0, 0, -1.5632888906409914, 0.787444265443213),
        (0, 1, 4.426680361487157, 0.958296071258367),
        (1, 0, -9.681177100524485, 0.8943078901048118),
        (1, 1, -3.9713794295185845, 0.9308177595208521),
    ],
)
def test_the_blobs_have_the_tutorials_moments(label, column, mean, deviation):
    X, y = make_blobs(n_samples=100, centers=2, n_features=2, random_state=1)
    values = [row[column] for row, its_label in zip(X, y) if its_label == label]
    assert sum(values) / 50 == pytest.approx(mean, abs=1e-12)
    assert math.sqrt(sum((x - mean) ** 2 for x in values) / 50) == pytest.approx(
        deviation, abs=1e-12
    )


def test_without_a_seed_each_call_differs():
    assert make_blobs() != make_blobs()


def test_standardized_iris():
    assert standardize(load_iris()[0])[0] == pytest.approx(
        [-0.90068, 1.01900, -1.34023, -1.31544], abs=5e-6
    )


def test_standardize_scales_like_other_rows_and_leaves_its_input():
    rows = [{"x": 5, "y": None}, {"y": 0.1}]
    like = ({"x": x, "y": 0.1} for x in [0, 4, math.nan])
    assert standardize(rows, like) == [{"x": 1.5, "y": None}, {"y": 0.0}]
    assert rows == [{"x": 5, "y": None}, {"y": 0.1}]


def test_standardize_matches_named_cells_by_name():
    row, other = namedtuple("row", "a b"), namedtuple("other", "b a")
    assert standardize([row(3, 10)], like=[other(10, 1), other(30, 3)]) == [{"a": 1, "b": -1}]


def test_a_split_reads_generators_and_keeps_rows_with_their_labels():
    X_train, X_test, y_train, y_test = train_test_split(([i] for i in range(8)), iter(range(8)))
    assert (X_train, X_test) == ([[i] for i in y_train], [[i] for i in y_test])
    assert (len(y_test), sorted(y_train + y_test)) == (2, list(range(8)))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: make_blobs(0), "n_samples must be"),
        (lambda: make_blobs(centers=2.5), "centers must be"),
        (lambda: make_blobs(centers=[[0, 0], [1]]), "same length"),
        (lambda: make_blobs([5, 5], centers=3), "each of 3 centers"),
        (lambda: make_blobs(cluster_std=-1), "0 or more"),
        (lambda: make_blobs(random_state=-1), "a seed"),
        (lambda: train_test_split([1, 2], [1]), r"\[2, 1\]"),
        (lambda: train_test_split(stratify="aabb"), "nothing to split"),
        (lambda: train_test_split([1, 2], test_size=1.0), "share between"),
        (lambda: train_test_split([1, 2], test_size=2), "two parts"),
        (lambda: train_test_split("abcd", test_size=0.6, train_size=0.6), "two parts"),
        (lambda: train_test_split("abcd", stratify="aaab", test_size=2), "2 rows of every class"),
        (lambda: train_test_split("abcd", stratify="aabb", shuffle=False), "shuffle=True"),
        (lambda: stratified_folds("aabb", 3), "largest class's 2 rows"),
        (lambda: stratified_folds("abc", 2), "no class has 2 rows"),
        (lambda: stratified_folds([1, 1, None], 2), "missing"),
        (lambda: stratified_folds([[1], [1]], 2), "one label for each row"),
        (lambda: train_test_split("abcdef", stratify="aabbcc", test_size=2), "each of 3 classes"),
        (lambda: train_test_split({"x": [1, 2], "y": [3, 4]}), "not this dict"),
        (lambda: standardize([1, 2]), r"\[row\]"),
        (lambda: standardize([[1, 2], [3]]), "row 1, of width 1: expected 2 columns"),
        (lambda: standardize([[1], ["2"]]), "row 1, column 0: '2'"),
        (lambda: standardize([[math.inf]]), "not a finite number"),
        (lambda: standardize([{"x": 1}], like=[{"y": 1}]), "column 'x'"),
    ],
)
def test_refusals_name_the_cause(call, cause):
    with pytest.raises(PynbError, match=cause):
        call()


@pytest.mark.parametrize(
    "library, maker", [("pandas", "DataFrame"), ("polars", "DataFrame"), ("pyarrow", "table")]
)
def test_tables_and_their_columns(library, maker):
    make = getattr(pytest.importorskip(library), maker)
    table, y = make({"x": [0, 1, 2, 3], "y": list("abab")}), list("abab")
    parts = train_test_split(table, table["y"], stratify=table["y"], test_size=2, random_state=0)
    assert list(map(type, parts)) == [type(table)] * 2 + [type(table["y"])] * 2
    for part, rows in zip(
        parts, train_test_split(range(4), stratify=y, test_size=2, random_state=0)
    ):
        assert [int(x) for x in part["x"]] == rows
    assert stratified_folds(table["y"], 2) == [[0, 1], [2, 3]]
    scaled = standardize(make({"a": [1, 3], "b": [5, None]}), like=make({"b": [0, 2], "a": [1, 3]}))
    assert (scaled[0], scaled[1]["a"]) == ({"a": -1, "b": 4}, 1)


class TestAgainstScikitLearn:
    @classmethod
    def setup_class(cls):
        cls.datasets = pytest.importorskip("sklearn.datasets")
        cls.selection = pytest.importorskip("sklearn.model_selection")

    def test_iris(self):
        X, y = self.datasets.load_iris(return_X_y=True)
        assert load_iris() == (X.tolist(), y.tolist())

    @pytest.mark.parametrize("seed", [0, 123, 2**32 - 1])
    @pytest.mark.parametrize(
        "options",
        [
            {},
            {
                "n_samples": 23,
                "n_features": 3,
                "centers": 5,
                "center_box": (0, 3),
                "cluster_std": 0.2,
            },
            {"n_samples": [3, 0, 8], "n_features": 1, "cluster_std": [1, 2, 3]},
            {"centers": [[0, 1, 2], [5, 5, 5]], "shuffle": False},
        ],
    )
    def test_blobs(self, options, seed):
        X, y = make_blobs(**options, random_state=seed)
        their_X, their_y = self.datasets.make_blobs(**options, random_state=seed)
        assert y == their_y.tolist()
        assert sum(X, []) == pytest.approx(their_X.ravel().tolist(), abs=1e-12)

    @pytest.mark.parametrize("manner", ["shuffled", "in order", "stratified"])
    @given(labels, seeds, st.sampled_from([None, 0.3, 7]), st.sampled_from([None, 0.5, 9]))
    def test_splits(self, manner, y, seed, test_size, train_size):
        options = {"test_size": test_size, "train_size": train_size, "random_state": seed}
        options |= {
            "shuffle": manner != "in order",
            "stratify": y if manner == "stratified" else None,
        }
        rows = list(range(len(y)))
        assert train_test_split(rows, y, **options) == self.selection.train_test_split(
            rows, y, **options
        )

    @given(labels, st.integers(2, 5), st.none() | seeds)
    def test_folds(self, y, n_splits, seed):
        theirs = self.selection.StratifiedKFold(
            n_splits, shuffle=seed is not None, random_state=seed
        )
        assert stratified_folds(y, n_splits, seed) == [
            test.tolist() for _, test in theirs.split(y, y)
        ]

    def test_frames_arrays_and_sparse_matrices_keep_their_type(self):
        frame = pytest.importorskip("pandas").DataFrame(
            {"x": range(8), "y": range(8)}, index=range(8, 0, -1)
        )
        tables = [
            frame,
            frame.x,
            frame.to_numpy(),
            pytest.importorskip("scipy.sparse").coo_matrix(frame),
        ]
        ours = train_test_split(*tables, random_state=3)
        theirs = self.selection.train_test_split(*tables, random_state=3)
        assert list(map(str, ours)) == list(map(str, theirs))

    def test_sizes_of_numpys_types(self):
        np = pytest.importorskip("numpy")
        expected = self.selection.train_test_split(range(10), test_size=3, random_state=3)
        for size in np.float32(0.3), np.int8(3):
            assert train_test_split(range(10), test_size=size, random_state=np.int64(3)) == expected

    def test_standardize(self):
        X, _ = self.datasets.load_wine(return_X_y=True)
        theirs = (
            pytest.importorskip("sklearn.preprocessing").StandardScaler().fit(X[:99]).transform(X)
        )
        assert sum(standardize(X, like=X[:99]), []) == pytest.approx(
            theirs.ravel().tolist(), abs=1e-12
        )
