"""Every predictor, where it is meant to run, against the model that it came from."""

import datetime
import random
from math import inf, nan

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pynb
from pynb import (
    BernoulliNB,
    CalibratedNB,
    CategoricalNB,
    GaussianNB,
    MixedNB,
    MultinomialNB,
    PynbError,
    TextNB,
)
from pynb.datasets import load_iris
from pynb.export import to_predictor
from tests import samples
from tests.export.models import penguins, random_case, read_table
from tests.export.runners import DATABASES, SCRIPTS, TARGETS, module_of
from tests.support import ALL_TESTS, ROOT, close_to, real_file

MODELS = [name for name in pynb.__all__ if name.endswith("NB")]
LANGUAGES = ["python", "javascript", "c", "sql"]
NASTY = [
    "'''",
    '"""',
    "*/ /*",
    "-- x",
    "a\\",
    "??/",
    "\n#error\r\n",
    "</script>",
    "${x}`",
    "%s {0} :v ;",
]
NASTY += [
    "__proto__",
    "constructor",
    "model_x",
    "é😀\u2028",
    "\t",
    " ",
    "#: bins",
    "(missing)",
    "-*- coding: x",
]


@pytest.mark.parametrize("target", TARGETS)
def test_random_models_of_every_kind(agree, target):
    text = target not in DATABASES
    names = [name for name in sorted(MODELS) if text or name != "TextNB"]
    agree(
        [random_case(name, seed, text) for name in names for seed in range(12 if ALL_TESTS else 8)]
    )


CELLS = st.none() | st.integers(-3, 3) | st.floats(-1e6, 1e6).map(lambda x: round(x, 3))


@given(
    st.lists(st.tuples(st.tuples(CELLS, CELLS), st.sampled_from("abc")), min_size=1),
    st.tuples(CELLS | st.floats(-1e50, 1e50), CELLS),
)
def test_any_curves_at_any_distance(examples, row):
    model = GaussianNB().fit(*zip(*examples))
    try:
        assert module_of(model)["predict_proba"]([row]) == close_to(
            model.predict_proba([row]), 1e-6
        )
    except ValueError:
        assert max(model.predict_joint_log_proba([row])[0]) < -0.99e8


@pytest.mark.parametrize("target", TARGETS)
def test_iris_and_penguins(agree):
    tables = [load_iris(), penguins()]
    kinds = [MixedNB, CalibratedNB]
    agree(
        [
            (kind().fit(X[::2], y[::2]), X[:: 1 if ALL_TESTS else 9])
            for X, y in tables
            for kind in kinds
        ]
    )


@pytest.mark.parametrize("target", ["python", "micropython", "node", "c", *DATABASES])
def test_wine_and_mushrooms(agree):
    wine = read_table(real_file("winequality-red.csv"), "quality", delimiter=";")
    mushrooms = read_table(
        real_file("agaricus-lepiota.data"), "a", fieldnames="abcdefghijklmnopqrstuvw"
    )
    kinds = [MixedNB, CalibratedNB]
    agree(
        [
            (kind().fit(X[::2], y[::2]), X[1 :: len(X) // 60])
            for X, y in (wine, mushrooms)
            for kind in kinds
        ]
    )


@pytest.mark.parametrize("target", TARGETS)
def test_timestamps(agree, target):
    rng = random.Random(0)
    step = 128 if target == "c" else 0.001  # A float holds only every 128th second of this century.
    X = [
        [1.7e9 + step * (rng.randint(0, 40) + 15 * (n % 3)), rng.gauss(n % 3, 2)] for n in range(60)
    ]
    agree([(GaussianNB().fit(X, [n % 3 for n in range(60)]), X)])


@pytest.mark.parametrize("target", [each for each in TARGETS if each != "c"])
def test_far_out_an_answer_is_right_or_refused(agree):
    same = GaussianNB().fit([[0, 0], [2, 1], [0, 2], [2, 5]], ["a", "a", "b", "b"])
    shifted = GaussianNB().fit([[0], [2], [1], [3], [50], [51]], ["a", "a", "b", "b", "c", "c"])
    centred = GaussianNB().fit([[-1], [1], [-1], [1], [-3], [3]], list("aabbcc"))
    tiny = [[5e-324, 1e-200], [1, 0.5], [1e-170, 3]]
    agree(
        [
            (same, [[1e4, 2], [1e6, 2], [1e9, 2], [-1e90, 1], [1e200, 1], *tiny]),
            (centred, [[5e-324], [1e-200], [1e9]]),
            (shifted, [[1e6], [-1e6], [-1e16], [1e18], [-1e90], [1e-200], [1e200]]),
        ]
    )


@pytest.mark.parametrize("target", TARGETS)
def test_many_columns_and_many_classes(agree):
    rng = random.Random(1)
    wide = [[rng.gauss(n % 2 / 9, 1) for _ in range(400)] for n in range(40)]
    counts = [[rng.randint(0, 3) for _ in range(900)] for _ in range(4)]
    tall = [[rng.gauss(n % 120, 9)] for n in range(600)]
    agree(
        [
            (GaussianNB().fit(wide[4:], [0, 1] * 18), wide[:4]),
            (MultinomialNB(alpha=9).fit(counts[2:], [0, 1]), counts[:2]),
            (GaussianNB().fit(tall, [n % 120 for n in range(600)]), tall[:4]),
        ]
    )


@pytest.mark.parametrize("target", TARGETS)
def test_labels_names_and_words_stay_data(agree, target):
    rows = [
        {name: NASTY[(j + n) % len(NASTY)] for j, name in enumerate(NASTY)}
        for n in range(len(NASTY))
    ]
    cases = [
        (CategoricalNB().fit(rows, NASTY), rows),
        (CategoricalNB().fit([[1], [2]], ["a", "A"]), [[2]]),
    ]
    cases.append((CategoricalNB().fit([["encoding=x"]], ["coding: y"]), [["encoding=x"]]))
    if target not in DATABASES:
        cases.append((TextNB(analyzer="char", ngram_range=(1, 4)).fit(NASTY, NASTY), NASTY))
    if target in SCRIPTS:
        tokens = [[word, "and"] for word in [*NASTY, "", "\0", "\rn", "\n"]]
        cases.append(
            (
                TextNB().fit(tokens, list(range(len(tokens)))),
                [*tokens, ["toString"], ["-- x"], ["And?"], "constructor"],
            )
        )
    agree(cases)


def test_a_predictor_cannot_end_the_script_of_a_page():
    assert "</" not in to_predictor(
        CategoricalNB().fit([{"</script>": "</script>"}], ["</script>"]), "javascript"
    )


@pytest.mark.parametrize("target", [*SCRIPTS, "c"])
def test_the_shared_samples(agree):
    agree([(samples.fitted(name), rows) for name, rows in samples.ROWS.items()])


@pytest.mark.parametrize("target", SCRIPTS)
def test_bad_rows_are_errors(run):
    numbers = GaussianNB().fit([[0, 7], [1, 7]], [0, 1])
    named = MixedNB(kinds={"t": "text"}).fit([{"x": 0, "c": "a", "n": 1, "t": "hi"}], [0])
    codes = CategoricalNB().fit([["a", 1]], [0])
    counts = MultinomialNB().fit([[1, 2]], [0])
    cases = [
        (
            numbers,
            [[1], [1, 7, 7], [], ["1", 7], [1, "7"], ["", 7], [1, inf], "17", {"a": 1, "b": 7}],
        ),
        (named, [{"X": 0, "c": "a"}, {"x": "0"}, {"c": 1}, {"t": 5}, [0, "a", 1], "abcd"]),
        (codes, [[1, 1], ["a", "1"], [True, 1], "a1"]),
        (counts, [[1], [1, -1], [1, None], [1, nan], ["1", 1], {"word": 1}, {0: -1}, [1e111, 0]]),
        (BernoulliNB(binarize=None).fit([[0, 1]], [0]), [[0, 2], [0.5, 1]]),
        (TextNB().fit(["hi"], [0]), [None, 5, ["hi", 5], {"text": "hi"}]),
        (TextNB(analyzer="char").fit(["hi"], [0]), [["h", "i"]]),
        (CategoricalNB(alpha=0).fit([["a", "x"], ["b", "y"]], [0, 1]), [["a", "y"]]),
    ]
    assert run(cases) == [[None] * len(rows) for _, rows in cases]


@pytest.mark.parametrize("target", SCRIPTS)
def test_rows_in_other_forms(agree):
    table = MixedNB().fit([{"x": 0, "c": "a"}, {"x": 1, "c": "b"}, {"x": 4}], [0, 1, 1])
    sparse = MultinomialNB().fit([{"goal": 3}, {"vote": 2, "goal": 1}], [0, 1])
    by_position = BernoulliNB().fit([[1, 0], [0, 1]], [0, 1])
    agree(
        [
            (table, [{}, {"c": "b"}, {"c": "a", "x": 1, "id": 7}]),
            (sparse, [{}, {"vote": 1, "new": 2}]),
            (by_position, [{1: 1}, {0: 1, 7: 1}]),
            (TextNB(analyzer="char").fit(["ab", "bb"], [0, 1]), [["a"], ["AB"]]),
        ]
    )


@pytest.mark.parametrize("target", [*SCRIPTS, "c"])
def test_a_predictor_can_say_that_it_does_not_know(run):
    weather = CategoricalNB().fit(
        [["sun"]] * 2 + [["rain"]] * 2, [0, 0, 1, 1]
    )  # (2 + 1) / (2 + 2) is 0.75.
    idle = CategoricalNB().fit([["a"], ["a"]], [0, 1])
    routes = TextNB().fit(["pay bill"] * 9 + ["lost card"], ["pay"] * 9 + ["card"])
    cases = [
        (weather, [["sun"], ["fog"], [None]]),
        (idle, [["a"], ["b"]]),
        (routes, ["pay", "", "hello"]),
    ]
    assert [[sure for _, _, sure in answers] for answers in run(cases)] == [
        [[True, True], [False, False], [False, False]],
        [[True, False], [False, False]],
        [[True, True], [False, False], [False, False]],
    ]


@pytest.mark.parametrize("least", [-0.1, 1.1, 90])
def test_a_confidence_that_is_no_probability_is_an_error(least):
    with pytest.raises(ValueError, match="from 0 to 1"):
        module_of(TextNB().fit(["hi"], [0]))["predict"](["hi"], least)


@pytest.mark.parametrize("target", SCRIPTS)
def test_a_row_of_one_cell_is_a_message_unless_the_model_learned_tokens(run):
    texts, tokens = (
        TextNB().fit(["new york", "old"], [0, 1]),
        TextNB().fit([["a", "b"], ["Old", "c"]], [0, 1]),
    )
    answers = run([(texts, [["Old!"], "old"]), (tokens, [["Old"], ["B"]])])
    assert [[(k, sure[0]) for k, _, sure in each] for each in answers] == [
        [(1, True)] * 2,
        [(1, True), (0, False)],
    ]


@pytest.mark.parametrize("language", LANGUAGES)
def test_tables_of_zeros_are_left_out(language):
    def size(classes):
        rows = [[f"c{n}"] for n in range(50)] * classes
        return len(
            to_predictor(CategoricalNB().fit(rows, sorted(list(range(classes)) * 50)), language)
        )

    assert size(12) - size(2) < 10 * (300 if language == "sql" else 15)  # only labels and priors


@pytest.mark.parametrize("target", ["c"])
def test_c_refuses_bad_cells_and_bad_utf_8(run):
    bad_text = [
        b"\xa3",
        b"a\xc3",
        b"\xc0\x80",
        b"\xe2\x82x",
        b"\xf4\x90\x80\x80",
        b"\xf8\x88\x80\x80\x80",
        None,
    ]
    cases = [
        (TextNB().fit(["hi"], [0]), bad_text),
        (
            MixedNB().fit([["a", 0], ["b", 1]], [0, 1]),
            [[2, 0], [0.5, 0], [-1, 0], ["a", "b"], ["a", -inf]],
        ),
    ]
    assert run(cases) == [[None] * len(rows) for _, rows in cases]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "model, message",
    [
        (GaussianNB(), "not fitted|fit"),
        ("model.json", "not one of pynb's models"),
        (TextNB(token_pattern=r"[a-z]+").fit(["a"], [0]), "token_pattern"),
    ],
)
def test_what_no_language_can_do_is_refused_by_name(model, message, language):
    with pytest.raises(PynbError, match=message):
        to_predictor(model, language)


@pytest.mark.parametrize(
    "language, name, rows, label, message",
    [
        ("rust", "model", [[1]], 0, "language must be one of 'python'"),
        ("c", "my model", [[1]], 0, "cannot start a name in C"),
        ("c", "model", [["a\0"]], 0, "cannot be written in C"),
        ("sql", "model", [["a\0"]], 0, "cannot be written in SQL"),
        ("sql", "model", [{"a": 1, "A": 2}], 0, "cannot tell the columns 'a' and 'A' apart"),
        ("sql", "", [[1]], 0, "not empty"),
        ("javascript", "model", [[2**53]], 0, "9007199254740992 cannot be written in JavaScript"),
        ("javascript", "model", [{"1": 0, 1: 0}], 0, "as a column's name"),
        (
            "python",
            "model",
            [[1]],
            datetime.date(2020, 1, 2),
            r"date\(2020, 1, 2\) cannot be written",
        ),
    ],
)
def test_what_one_language_cannot_do_is_refused_by_name(language, name, rows, label, message):
    with pytest.raises(PynbError, match=message):
        to_predictor(CategoricalNB().fit(rows, [label]), language, name)


def test_sql_refuses_text():
    with pytest.raises(PynbError, match="SQL cannot split text"):
        to_predictor(samples.fitted("MixedNB"), "sql")


@pytest.mark.parametrize("target", ["python", "node", "c"])
def test_models_saved_in_format_1(agree):
    saved = ROOT / "tests" / "saved" / "v1"
    names = [path.stem for path in sorted(saved.glob("*NB.json"))]
    assert len(names) == 7
    agree([(pynb.load(saved / f"{name}.json"), samples.ROWS[name]) for name in names])
