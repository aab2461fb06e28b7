"""The C learner lives through the same calls as pynb, and gives the same answers."""

import random
from math import inf, isnan

import pytest

import pynb
from pynb import BernoulliNB, CategoricalNB, ComplementNB, GaussianNB, MixedNB, MultinomialNB
from pynb.cli import main
from pynb.datasets import load_iris
from tests.export.c_learner.board import (
    LEARNED,
    REFUSED,
    SANITIZERS,
    Board,
    Change,
    assert_agrees,
    expected_of,
    learn,
    predict,
)
from tests.support import slow

pytestmark = slow
COLOURS = ["red", 'gr"een??/', "blé 😀", "*/\\"]


def or_missing(rng, cell):
    return None if rng.random() < 0.1 else cell


def measurements(rng, k):
    # The last is like a barometer's, and a float holds it exactly.
    cells = [rng.gauss(k, 1 + k / 4), rng.gauss(-k, 3) * 1e-6, round(rng.gauss(8104 + k, 4)) / 8]
    return [or_missing(rng, cell) for cell in cells]


def counts(rng, k):
    return [rng.choice([0, 0, 1, 2, 0.5 + (j == k)]) for j in range(4)]


def zeros_and_ones(rng, k):
    return [int(rng.random() < 0.3 + 0.2 * (j == k)) for j in range(4)]


def categories(rng, k):
    choices = [COLOURS, [-3, 0.5, 7], ["10", "2", "-1"], [True, False], [(1, "a"), (2, "b")]]
    return [or_missing(rng, rng.choice([*each, each[k % len(each)]])) for each in choices]


def records(rng, k):
    flag = or_missing(rng, rng.choice([-1, 0, k]))
    return [*measurements(rng, k), *categories(rng, k)[:2], flag, rng.random()]


KINDS = {4: "categorical", 5: "bernoulli", 6: "ignore"}
MODELS = [
    (GaussianNB, {}, measurements),
    (GaussianNB, {"var_smoothing": 0.01, "priors": [0.7, 0.3, 0]}, measurements),
    (CategoricalNB, {"alpha": 0, "fit_prior": False}, categories),
    (CategoricalNB, {"alpha": 3, "min_categories": [9, 2, 4, 2, 2]}, categories),
    (
        CategoricalNB,
        {"min_categories": {1: 6}, "class_prior": {0: 0.5, 1: 0.2, 2: 0.3}},
        categories,
    ),
    (MixedNB, {"kinds": KINDS, "alpha": 0.5}, records),
    (MultinomialNB, {"alpha": 0.1}, counts),
    (ComplementNB, {}, counts),
    (ComplementNB, {"norm": True, "alpha": 2}, counts),
    (BernoulliNB, {"binarize": 0.5, "alpha": 0.25}, counts),
    (BernoulliNB, {"binarize": None, "fit_prior": False}, zeros_and_ones),
]
if "ddof" in GaussianNB().get_params():
    MODELS += [
        (GaussianNB, {"ddof": 1}, measurements),
        (MixedNB, {"kinds": KINDS, "ddof": 1}, records),
    ]


def examples(make_row, count, rng):
    labels = [n % 3 for n in range(count)]
    return [make_row(rng, k) for k in labels], labels


class Twins:
    """Makes each call on a model at once, and later on the C learner that it was at first."""

    def __init__(self, model, folder, **options):
        self.model = model
        self.board = Board(model, folder, **options)
        self.calls = []
        self.expected = {}

    def learn(self, row, label, weight=1):
        self.model.partial_fit([row], [label], sample_weight=[weight])
        self.calls.append(learn(row, self.model.classes_.index(label), weight))

    def fade(self, factor):
        self.model.fade(factor)
        self.calls.append(f"fade {factor}")

    def ask(self, *rows):
        for row in rows:
            self.expected[len(self.calls)] = expected_of(self.model, row)
            self.calls.append(predict(row))

    def assert_agree(self):
        assert any(self.expected.values())
        for index, answer in enumerate(self.board.run(*self.calls)):
            if index in self.expected:
                assert_agrees(answer, self.expected[index])
            else:
                assert answer.result == 0


@pytest.mark.parametrize("kind, settings, make_row", MODELS)
def test_a_life_of_ten_thousand_rows(kind, settings, make_row, tmp_path):
    rng = random.Random(0)
    twins = Twins(kind(**settings).fit(*examples(make_row, 30, rng)), tmp_path)
    for n in range(10_000):
        if n < 20 or n % 500 == 499:
            twins.ask(*examples(make_row, 6, rng)[0])
        if n in (10, 300, 4000):
            twins.fade(rng.choice([0.01, 0.3]))
        k = rng.randrange(3)
        twins.learn(make_row(rng, k), k, rng.choice([1, 1, 0.1, 7, 0]))
    twins.assert_agree()


@pytest.mark.parametrize("kind, settings, make_row", MODELS)
def test_it_is_also_c_plus_plus_and_takes_doubles(kind, settings, make_row, tmp_path):
    rng = random.Random(1)
    model = kind(**settings).fit(*examples(make_row, 30, rng))
    twins = Twins(model, tmp_path, compiler="g++", flags=["-O2", "-DMODEL_CELL=double"])
    for row, k in zip(*examples(make_row, 50, rng)):
        twins.ask(row)
        twins.learn(row, k)
    twins.assert_agree()


@pytest.mark.parametrize("settings", [{}, {"var_smoothing": 0.1}, {"ddof": 1}])
def test_classes_with_no_spread_or_no_value_yet(settings, tmp_path):
    if not settings.keys() <= GaussianNB().get_params().keys():
        pytest.skip("GaussianNB lacks this setting")
    # In turn: one row a class; one value in all; a class with no value; no value at all.
    rows = [[1, 0.1, None, None], [2, 0.1, 40, None], [4, 0.1, 44, None]]
    twins = Twins(GaussianNB(**settings).fit(rows, list("abc")), tmp_path)
    twins.ask([2, 0.1, None, 3], [4, 9, 44, None], [None, 0.1, None, None])
    lessons = [
        ([1.5, 0.1, None, 7], "a", 0.5),
        ([2, 0.1, 42, None], "b", 2),
        ([1, 0.1, 41, 7], "a", 1),
        ([3, 0.1, 44, 7], "c", 1),
        ([2, 0.3, None, 7], "b", 1),
        ([3.5, 0.1, 43, 7], "c", 1),
    ]
    for row, label, weight in lessons:
        twins.learn(row, label, weight)
        twins.ask([1.8, None, None, 6], [None, 0.15, None, 7], [2.2, 0.1, 41.5, None])
    twins.assert_agree()


@pytest.mark.parametrize("cell", ["float", "double"])
def test_a_column_that_tells_two_classes_apart_perfectly(cell, tmp_path):
    model = GaussianNB().fit([[0.1], [0.3], [None]], list("abc"), [1, 1, 10_000])
    twins = Twins(model, tmp_path, flags=[f"-DMODEL_CELL={cell}"])
    twins.learn([0.1], "a", 0.7)
    twins.ask([0.1], [0.3], [0.19])
    twins.assert_agree()


def test_a_category_that_has_long_faded_stays_possible(tmp_path):
    twins = Twins(CategoricalNB(alpha=0).fit([["x"], ["y"], ["x"]], list("aab")), tmp_path)
    for n in range(200):
        twins.fade(0.1)
        twins.learn(["x"], "ab"[n % 2])
    twins.ask(["y"])
    twins.assert_agree()


def test_every_answer_is_sound_while_a_spread_fades_to_nothing(tmp_path):
    board = Board(GaussianNB().fit([[4], [5], [4.5]], [0, 0, 1]), tmp_path)
    replies = board.run(*["fade 0.9", learn([4.5], 0), learn([4.5], 1), predict([4.5])] * 1200)
    for answer in replies[3::4]:
        assert answer.best >= 0 and sum(answer.probabilities) == pytest.approx(1)


def test_a_heavy_row_after_a_deep_fade(tmp_path):
    twins = Twins(GaussianNB().fit([[0], [2], [1], [5]], list("aabb")), tmp_path)
    twins.fade(1e-9)
    for label in "ab":
        twins.learn([3], label, 1000)
    twins.ask([3])  # Only the faded rows give the two classes their spreads.
    for x, label in [(4, "a"), (2, "b")]:
        twins.learn([x], label, 1000)
    twins.ask([2.5], [3.2], [4])
    twins.assert_agree()


@pytest.mark.parametrize("settings", [{}, {"alpha": 0, "fit_prior": False}])
def test_a_class_that_has_long_faded_keeps_its_shape_and_can_return(settings, tmp_path):
    rows = [[1, "x"], [2, "x"], [3, "y"], [8, "x"], [9, "y"]]
    twins = Twins(MixedNB(**settings).fit(rows, list("aaabb")), tmp_path)
    for n in range(2000):
        twins.fade(0.5)
        twins.learn([4 + n % 3, "xy"[n % 2]], "b")
    twins.ask([4, "x"], [4.5, "y"], [-40, "x"])
    for x, category in [(1, "x"), (3, "y")]:
        twins.learn([x, category], "a")
    twins.ask([3.5, "x"], [4, "y"])
    twins.assert_agree()


def test_a_model_that_faded_past_a_floats_range_before_it_was_shipped(tmp_path):
    model = MixedNB(alpha=0, fit_prior=False).fit([[1, "x"], [2, "x"], [3, "y"]], list("aaa"))
    model.fade(1e-55).partial_fit([[2, "x"], [5, "y"]], list("bb"))
    twins = Twins(model, tmp_path)
    twins.ask([2.5, "x"], [3, "y"])
    twins.assert_agree()


def test_a_stuck_sensor_leaves_the_other_columns_to_decide(tmp_path):
    rng = random.Random(0)
    model = GaussianNB().fit([[0, 4], [1, 5], [9, 4], [8, 6]], [0, 0, 1, 1])
    calls = []
    for n in range(6000):
        calls += ["fade 0.9", learn([rng.gauss(9 * (n % 2), 1), 7.3], n % 2)]
    *_, low, high = Board(model, tmp_path).run(*calls, predict([0, 7.3]), predict([9, 7.3]))
    assert (low.best, high.best) == (0, 1)


@pytest.mark.parametrize("kind", [MultinomialNB, BernoulliNB, ComplementNB])
def test_a_pruned_model_passes_over_the_other_features(kind, tmp_path):
    rng = random.Random(0)
    twins = Twins(kind().fit(*examples(counts, 30, rng)).pruned(2), tmp_path)
    for row, k in zip(*examples(counts, 30, rng)):
        twins.learn(row, k)
        twins.ask(row)
    twins.assert_agree()


@pytest.mark.parametrize("kind", [MultinomialNB, BernoulliNB, ComplementNB, CategoricalNB])
def test_without_smoothing_a_class_is_ruled_out_until_it_learns(kind, tmp_path):
    rows = [[1, 0, 0], [0, 1, 1]]
    twins = Twins(kind(alpha=0).fit(rows, [0, 1]), tmp_path)
    twins.ask([1, 0, 0], [0, 1, 1], [1, 1, 0])
    twins.learn([1, 1, 0], 1)
    twins.ask([1, 0, 0], [0, 1, 1], [1, 1, 0])
    twins.assert_agree()


def test_a_row_of_weight_0_is_no_row(tmp_path):
    twins = Twins(MixedNB().fit([[1, "x"], [2, "y"], [None, "y"]], list("aab")), tmp_path)
    twins.learn([9, "new"], "b", 0)
    twins.ask([2.5, "x"])
    twins.assert_agree()


@pytest.mark.parametrize("least", [None, 5])
def test_a_new_category_is_predicted_as_in_pynb_but_not_learned(least, tmp_path):
    model = CategoricalNB(min_categories=least).fit([["x", 1], ["x", 2], ["y", 2]], [0, 0, 1])
    rows = [["z", 2], ["x", 3]]
    board = Board(model, tmp_path)
    for row in rows:
        answer, change = board.run(predict(row), learn(row, 0))
        assert_agrees(answer, expected_of(model, row))
        assert change == REFUSED


def test_a_light_row_keeps_room_for_a_class_and_a_category(tmp_path):
    rows = [[1, "x"], [2, "y"], [4, "y"], [6, "y"], [None, "spare"]]
    twins = Twins(MixedNB().fit(rows, list("aabbc"), [1, 1, 1, 1, 1e-9]), tmp_path)
    for x in 7, 9, 8:
        twins.ask([6.5, "spare"])
        twins.learn([x, "spare"], "c")
    twins.assert_agree()
    assert twins.model.predict([[6.5, "spare"]]) == ["c"]


def test_a_pruned_column_passes_over_a_new_category(tmp_path):
    text = pynb.dumps(CategoricalNB().fit([["x", 1], ["x", 2], ["y", 2]], [0, 0, 1]))
    model = pynb.loads(
        text.replace('"kind": "categorical"', '"kind": "categorical", "fixed": true')
    )
    twins = Twins(model, tmp_path)
    twins.learn(["z", 1], 1)
    twins.ask(["x", 1], ["z", 2])
    twins.assert_agree()


GOOD = [1, 1e-6, 1013, "red", 7, 1, 0]


@pytest.mark.parametrize(
    "kind, settings, make_row, rows",
    [
        (
            MixedNB,
            {"kinds": KINDS},
            records,
            [
                [*GOOD[:column], cell, *GOOD[column + 1 :]]
                for column, cell in [(2, inf), (2, -1e16), (2, "red"), (3, 4), (3, 0.5), (3, -1)]
                + [(4, -inf), (5, inf)]
            ],
        ),
        (MultinomialNB, {}, counts, [[1, 1, 1, cell] for cell in (-1, None, inf, 1e16)]),
        (BernoulliNB, {}, counts, [[1, 1, 1, cell] for cell in (None, -inf)]),
        (BernoulliNB, {"binarize": None}, zeros_and_ones, [[1, 1, 1, 0.5], [1, 1, 1, -1]]),
    ],
)
def test_a_bad_row_changes_nothing_and_has_no_answer(kind, settings, make_row, rows, tmp_path):
    board = Board(kind(**settings).fit(*examples(make_row, 60, random.Random(0))), tmp_path)
    assert board.run(*[learn(row, 0) for row in rows]) == [REFUSED] * len(rows)
    for answer in board.run(*map(predict, rows)):
        assert answer.best == -1 and all(map(isnan, answer.probabilities))


def test_a_bad_class_weight_or_factor_changes_nothing(tmp_path):
    board = Board(GaussianNB().fit([[0], [1], [3], [5]], [0, 0, 1, 1]), tmp_path)
    calls = [learn([1], k) for k in (-1, 2)]
    calls += [learn([1], 0, weight) for weight in (-1, "nan", inf, 1e16)]
    calls += [f"fade {factor}" for factor in (0, -0.5, 1.5, "nan")]
    assert board.run(*calls) == [REFUSED] * len(calls)
    assert board.run("fade 1", learn([1], 1)) == [Change(0, False), LEARNED]


def test_far_from_every_class_only_a_clear_winner_is_named(tmp_path):
    model = GaussianNB().fit([[0, 0], [2, 2], [3, 0], [5, 2], [0, -9], [2, 9]], list("aabbcc"))
    pair = GaussianNB().fit([[0, 0], [2, 2], [3, 0], [5, 2]], list("aabb"))
    [clear] = Board(model, tmp_path).run(predict([2, 1e6]))
    [close] = Board(pair, tmp_path).run(predict([2, 1e6]))
    assert clear == (2, [0, 0, 1])
    assert close.best == -1


def test_timestamps_in_doubles(tmp_path):
    start = 1.7e9
    model = GaussianNB().fit([[start + x] for x in (0, 10, 20, 50)], [0, 0, 1, 1])
    twins = Twins(model, tmp_path, flags=[*SANITIZERS, "-DMODEL_CELL=double"])
    for x in range(40):
        twins.learn([start + x], x % 2)
        twins.ask([start + x + 0.5])
    twins.assert_agree()


def test_a_restart_from_the_stored_bytes_changes_no_bit(tmp_path):
    X, y = load_iris()
    board = Board(GaussianNB().fit(X[::5], y[::5]), tmp_path)
    lessons = [learn(row, k, 0.3) for row, k in zip(X, y)]
    board.run(*lessons, "store half", *lessons, "store unbroken")
    board.run("restore half", *lessons, "store restarted")
    stored = {name: (tmp_path / name).read_bytes() for name in ("half", "unbroken", "restarted")}
    assert stored["restarted"] == stored["unbroken"] != stored["half"]


def test_blank_memory_and_another_models_state_are_refused(tmp_path):
    Board(GaussianNB().fit([[0], [1], [3], [5]], [0, 0, 1, 1]), tmp_path).run("store other")
    size = (tmp_path / "other").stat().st_size
    (tmp_path / "zeros").write_bytes(bytes(size))
    (tmp_path / "erased").write_bytes(b"\xff" * size)
    board = Board(GaussianNB().fit([[10], [11], [13], [15]], [0, 0, 1, 1]), tmp_path)
    for name in "other", "zeros", "erased":
        _, learned, faded, answer = board.run(
            f"restore {name}", learn([1], 0), "fade 0.5", predict([1])
        )
        assert (learned, faded, answer.best) == (REFUSED, REFUSED, -1)


def test_it_reads_cells_as_train_did(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = ["heat,code,sex,state"]
    for n in range(40):
        heat = -999 if n == 5 else 36.5 + n % 2 + n % 7 / 4
        lines.append(f"{heat},{10 + n % 3},{['Male', 'Female'][n % 5 < 2]},{n % 2}")
    (tmp_path / "table.csv").write_text("\n".join(lines))
    options = "--missing=-999 --missing=0.5 --model=mixed --kind code=category --target=state"
    assert main(["train", "table.csv", *options.split(), "-o", "model.json"]) == 0
    model = pynb.load("model.json")
    board = Board(model, tmp_path)
    *_, answer = board.run(learn([-999, -999, "MALE"], 1, 20), predict([0.5, 11, "male"]))
    model.partial_fit([[None, None, "Male"]], model.classes_[1:], sample_weight=[20])
    assert_agrees(answer, expected_of(model, [None, "11", "Male"]))


def test_a_missing_code_is_no_category_in_a_table_with_no_numbers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text("a,b,y\n1,1,x\n9,2,x\n2,2,y\n2,1,y\n")
    options = "--missing=9 --model=categorical --target=y"
    assert main(["train", "table.csv", *options.split(), "-o", "model.json"]) == 0
    model = pynb.load("model.json")
    change, answer = Board(model, tmp_path).run(learn([9, 1], 0, 5), predict([1, 1]))
    model.partial_fit([[None, "1"]], ["x"], sample_weight=[5])
    assert change == LEARNED
    assert_agrees(answer, expected_of(model, ["1", "1"]))
