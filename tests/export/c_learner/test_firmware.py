"""What firmware needs of the C learner: size, a long life, and a header that keeps to itself."""

import random
import re

import pytest

from pynb import BernoulliNB, CategoricalNB, ComplementNB, GaussianNB, MixedNB, MultinomialNB
from pynb.datasets import load_iris
from pynb.export import to_predictor, to_source
from tests.export.c_learner.board import TOLERANCE, WARNINGS, complaint, footprint, on_an_uno
from tests.export.c_learner.lives import errors_after, life_on_an_uno
from tests.export.c_learner.test_learning import MODELS, counts, examples, measurements
from tests.export.runners import ON_UNO, UNO, output
from tests.support import program, slow

pytestmark = slow
PETS = [{"kg": 4, "coat": "tabby"}, {"kg": 5, "coat": "black"}, {"kg": 30, "coat": 'wi"ry é'}]


def two_points(x):
    return GaussianNB().fit([[0], [x]], [0, 1])


def test_iris_is_small_on_an_uno_and_a_cortex_m4(tmp_path):
    model = GaussianNB().fit(*load_iris())
    uno = footprint(model, "Uno", tmp_path)
    assert uno.flash <= 5000 and uno.ram <= 200
    assert footprint(model, "Cortex-M4F", tmp_path).flash <= 4000


def test_iris_learns_ten_thousand_rows_on_an_uno(tmp_path):
    X, y = load_iris()
    model = GaussianNB().fit(X[::10], y[::10])
    assert life_on_an_uno(model, X, y, tmp_path).largest_error < TOLERANCE


def mixed(rng, k):
    return [measurements(rng, k)[2], rng.choice([5, 9, 9 + k, None]), rng.choice([0, k])]


@pytest.mark.parametrize(
    "kind, settings, make_row",
    [
        (MixedNB, {"kinds": {1: "categorical", 2: "bernoulli"}}, mixed),
        (CategoricalNB, {"fit_prior": False}, counts),
        (MultinomialNB, {}, counts),
        (ComplementNB, {"norm": True}, counts),
        (BernoulliNB, {"binarize": 0.5}, counts),
    ],
)
def test_every_other_model_does_too(kind, settings, make_row, tmp_path):
    X, y = examples(make_row, 60, random.Random(0))
    model = kind(**settings).fit(X, y, [0.1 + n % 5 for n in range(60)])
    assert life_on_an_uno(model, X, y, tmp_path).largest_error < TOLERANCE


def test_an_uno_reads_the_names_of_categories_from_flash(tmp_path):
    model = MixedNB().fit(PETS, ["cat", "cat", "dog"])
    body = r"""printf("%d %d %d;\n", (int)model_category(1, "tabby"),
        (int)model_category(1, "wi\"ry é"), model_category(1, "tab") == MODEL_UNSEEN);"""
    assert on_an_uno(model, "#include <stdio.h>\n" + ON_UNO % body, tmp_path) == [[1, 2, 1]]


def test_a_hundred_million_rows_all_count(tmp_path):
    errors = errors_after(100_000_000, tmp_path)
    assert errors.keys() == {"weight", "count", "mean", "variance"}
    assert max(errors.values()) < TOLERANCE


@pytest.mark.parametrize("kind, settings, make_row", MODELS)
def test_no_heap_and_no_writable_globals(kind, settings, make_row, tmp_path):
    source = to_source(kind(**settings).fit(*examples(make_row, 30, random.Random(0))), "c")
    (tmp_path / "model.c").write_text(source, "ascii")
    output(program("gcc"), *WARNINGS, "-fkeep-inline-functions", "-c", "model.c", cwd=tmp_path)
    table = output(program("nm"), tmp_path / "model.o")
    symbols = [line.split()[-2:] for line in table.splitlines()]
    assert {sort for sort, _ in symbols} <= set("trU")  # code, constants, and what is linked
    linked = {name for sort, name in symbols if sort == "U"}
    assert linked <= {"expf", "logf", "fmaxf", "frexpf", "ldexpf", "memcpy", "strcmp"}
    assert complaint("avr-gcc", source, "-std=c99", *UNO) == ""


def test_the_calls_in_the_opening_comment_run(tmp_path):
    source = to_source(MixedNB().fit(PETS, ["cat", "cat", "dög"]), "c", "pets")
    calls = "\n".join(re.findall(r"(?m)^//     (\S.*;)", source))
    shown = """printf("%d %g ", k, (double)s.classes[0].weight);
        printf("%s %d", pets_class_name(1), !pets_class_name(2));"""
    (tmp_path / "main.c").write_text(
        f"#include <stdio.h>\n{source}int main(void) {{{calls}{shown}}}"
    )
    output(program("gcc"), *WARNINGS, "main.c", "-o", "main", "-lm", cwd=tmp_path)
    assert output(tmp_path / "main") == "0 1.5 dög 1"  # Two cats and one more, faded by half.


@pytest.mark.parametrize("flags", ["-Ofast", "-ffinite-math-only", "-Ofast -fno-finite-math-only"])
def test_fast_math_which_would_stop_the_counting_does_not_compile(flags):
    source = to_source(two_points(1), "c")
    assert "add -fno-fast-math" in complaint("gcc", source, *flags.split())
    assert complaint("gcc", source, *flags.split(), "-fno-fast-math") == ""


@pytest.mark.parametrize("offsets", [(0, 10, 20, 50), (0, 0, 20, 20), (0, 1e6, 20, 21)])
def test_a_column_that_is_too_fine_for_a_float_does_not_compile(offsets):
    source = to_source(GaussianNB().fit([[1.7e9 + x] for x in offsets], [0, 0, 1, 1]), "c")
    assert "must_have_64_bits" in complaint("gcc", source)
    assert "must_have_64_bits" in complaint("avr-gcc", source, *UNO, "-DMODEL_CELL=double")
    assert complaint("gcc", source, "-DMODEL_CELL=double") == ""


def test_models_share_a_program_only_under_different_names():
    first = to_source(two_points(1), "c")
    others = to_source(two_points(2), "c", "other") + to_predictor(two_points(2), "c", "third")
    assert complaint("gcc", first + first + others) == ""
    for same_name in to_source(two_points(2), "c"), to_predictor(two_points(1), "c"):
        assert "Another model has this name" in complaint("gcc", first + same_name)
