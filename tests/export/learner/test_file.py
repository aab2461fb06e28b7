"""What the learner's file holds, what it takes, and what it refuses."""

import ast
import json
import math
import random
import re
import subprocess
import sys
from array import array
from collections import namedtuple

import pytest

import pynb
from pynb import CalibratedNB, GaussianNB, MixedNB, PynbError, TextNB
from pynb.datasets import load_iris
from pynb.export import to_source
from pynb.export.learner.pasting import annotations_in
from pynb.oracle import check
from pynb.probability import gaussian_pdf
from tests import samples
from tests.export.learner.running import exported, run
from tests.export.learner.test_lives import CASES, shipped
from tests.support import ALL_TESTS, ROOT, close_to, program, runtime, slow

PETS = [{"kg": 4, "coat": "tabby"}, {"kg": 5, "coat": "black"}, {"kg": 30, "coat": "wiry"}]
SPECIES = ["cat", "cat", "dog"]
GOOD = {"kg": 9, "coat": "new"}
CHECKED = ["gaussian", "multinomial", "complement", "bernoulli", "categorical", "mixed", "text"]


def test_the_file_is_small_and_has_only_what_the_model_uses():
    X, y = load_iris()
    species = [["Iris-setosa", "Iris-versicolor", "Iris-virginica"][k] for k in y]
    plain = to_source(GaussianNB().fit(X, species))
    calibrated = to_source(CalibratedNB().fit(X, y))
    assert len(plain) <= 16_000 and len(calibrated) <= 28_000
    for name in "Tokenizer", "Categories", "Priors", "MixedNB":
        assert f"class {name}" in to_source()
        assert f"class {name}" not in plain + calibrated


@slow
@pytest.mark.parametrize(
    "kind, compiled, heap",
    [(GaussianNB, False, 100), (GaussianNB, True, 40), (CalibratedNB, True, 80)],
)
def test_it_fits_a_small_heap(kind, compiled, heap, tmp_path):
    (tmp_path / "iris.py").write_text(to_source(kind().fit(*load_iris())))
    if compiled:
        subprocess.run([program("mpy-cross"), "iris.py"], cwd=tmp_path, check=True)
        (tmp_path / "iris.py").unlink()
    job = """
from iris import dumps, model
for _ in range(100):
    model.partial_fit([[5, 3, 1.5, 0.2]], model.predict([[5, 3, 1.5, 0.2]]))
print(dumps(model))
"""
    command = [program("micropython"), "-X", f"heapsize={heap}k", "-c", job]
    assert pynb.loads(subprocess.check_output(command, cwd=tmp_path)).class_count_ == [150, 50, 50]


@pytest.mark.parametrize("name", [None, "calibrated_records"])
def test_the_file_is_ascii_has_no_types_and_touches_nothing(name):
    """These two files have every part between them."""
    source = to_source(name and shipped(name))
    assert source.isascii() and not re.search("Protocol|# type:|#: ", source)
    tree = ast.parse(source, feature_version=(3, 9))
    assert not list(annotations_in(tree))
    nodes = list(ast.walk(tree))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {node.names[0].name for node in nodes if isinstance(node, ast.Import)}
    assert modules <= {"gc", "json", "math", "re"}
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    assert not used & {"eval", "exec", "compile", "open", "__import__"}


@slow
def test_every_file_defines_its_names(tmp_path):
    pytest.importorskip("ruff")
    for name in [None, *CASES]:
        (tmp_path / f"{name}.py").write_text(to_source(name and shipped(name)), "ascii")
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F821", tmp_path]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "All checks passed!\n"


@pytest.mark.parametrize("model", CHECKED)
def test_the_plain_models_pass_the_check(model):
    missing = ",missing" if model in ("gaussian", "categorical", "mixed") else ""
    suites = "all,weights,stream" + missing if ALL_TESTS else "weights"
    check(exported()[f"{model.title()}NB"], model, suites)


ADAPTER = """
import json, sys
import bayes
while line := sys.stdin.readline():
    case = json.loads(line)
    try:
        name = case["model"][0].upper() + case["model"][1:] + "NB"
        model = getattr(bayes, name)(**case["params"])
        model.fit(case["X"], case["y"], case.get("sample_weight"))
        answer = {"proba": model.predict_proba(case["query"])}
        answer["predict"] = model.predict(case["query"])
    except ValueError as error:
        answer = {"error": str(error)}
    print(json.dumps(answer))
"""


@slow
@pytest.mark.parametrize("model", CHECKED)
def test_the_plain_models_pass_the_check_on_micropython(model, tmp_path):
    (tmp_path / "bayes.py").write_text(to_source())
    (tmp_path / "adapter.py").write_text(ADAPTER)
    command = [sys.executable, "-m", "pynb", "check", "--model", model, "--suite", "all,weights"]
    port = [*runtime("micropython"), "-X", "heapsize=16M", tmp_path / "adapter.py"]
    done = subprocess.run([*command, "--", *port], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("name", samples.ROWS)
def test_awkward_labels_and_cells_survive(name):
    model, rows = samples.fitted(name), samples.ROWS[name]
    names = exported(model)
    assert names["model"].classes_ == model.classes_
    for copy in names["model"], pynb.loads(names["dumps"](names["model"])):
        assert copy.predict_proba(rows) == close_to(model.predict_proba(rows))


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("tests/saved/*/*.json")), ids=lambda path: path.parent.name + path.stem
)
def test_a_model_of_any_format_exports_and_comes_back(path):
    model = pynb.load(path)
    names = exported(model)
    back = pynb.loads(names["dumps"](names["model"]))
    assert (back.class_count_, back.get_params()) == (model.class_count_, model.get_params())
    assert (back.n_features_in_, back.metadata_) == (model.n_features_in_, model.metadata_)


@pytest.mark.parametrize("name", ["this", "micropython"])
def test_words_stay_data(name, tmp_path):
    words = ["'''\nraise SystemExit\n'''", '"""', "\\", "    x", "\u2028\x00", "x  #: y", "😀" * 99]
    source = to_source(TextNB().fit([[word] * 2 for word in words], words))
    script = f"from bayes import *\nprint(json.dumps(model.predict([[w] for w in {words!a}])))"
    assert run(name, tmp_path, {"bayes": source}, script) == [words]


@pytest.mark.parametrize("name", ["this", "micropython"])
def test_a_large_vocabulary(name, tmp_path):
    words = [f"w{i}" for i in range(70_000 if ALL_TESTS else 1000)]
    source = to_source(TextNB().fit([words[::2], words[1::2]], [0, 1]))
    script = "from big import model\nprint(json.dumps(model.predict_proba(['w0', 'w999'])))"
    [answer] = run(name, tmp_path, {"big": source}, script)
    assert answer == close_to([[2 / 3, 1 / 3], [1 / 3, 2 / 3]])


def test_a_saved_file_does_not_spell_out_the_messages():
    names = exported()
    first, second = (names["TextNB"]().fit([text], [0]) for text in ("my pin is", "is pin my"))
    assert names["dumps"](first) == names["dumps"](second)


@pytest.mark.parametrize("kind", [MixedNB, CalibratedNB])
@pytest.mark.parametrize(
    "row, label, weight, cause",
    [
        ({"kg": "9"}, "dog", 1, "row 1: 'kg': '9' is not a number"),
        ({"kg": math.inf}, "dog", 1, "'kg': inf is not a number"),
        ({"kg": 10**400}, "dog", 1, "is not a number"),
        ({"coat": 3}, "dog", 1, "'coat': its categories are text"),
        ({"coat": ["a"]}, "dog", 1, "cannot be a category"),
        ({"coat": {}}, "dog", 1, "cannot be a label, category or name"),
        ([9], "dog", 1, "expected 2 cells, not 1"),
        ("ab", "dog", 1, "expected a list"),
        (None, "dog", 1, "expected a list"),
        (namedtuple("Row", "coat kg")("wiry", 9), "dog", 1, "give a dict"),
        (GOOD, None, 1, "None cannot be a label"),
        (GOOD, math.nan, 1, "nan cannot be a label"),
        (GOOD, 1, 1, "labels must be of one type"),
        (GOOD, "dog", -1, "'sample_weight': -1 is not"),
        (GOOD, "dog", math.nan, "'sample_weight': nan is not"),
        (GOOD, "dog", None, "'sample_weight': None is not"),
    ],
)
def test_a_bad_row_changes_nothing(kind, row, label, weight, cause):
    names = exported(kind().fit(PETS, SPECIES))
    model, before = names["model"], names["dumps"](names["model"])
    with pytest.raises(ValueError, match=cause):
        model.partial_fit([GOOD, row], ["fox", label], sample_weight=[1, weight])
    assert names["dumps"](model) == before


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda model: model.partial_fit(PETS, ["cat"]), "equally long"),
        (lambda model: model.partial_fit(GOOD, ["cat", "dog"]), "expected a list"),
        (lambda model: model.partial_fit([{"new": 1}, {"new": "a"}], "ab"), "expected a list"),
        (lambda model: model.partial_fit([{"new": 1}, {"new": "a"}], ["a", "b"]), "'new'"),
        (lambda model: model.partial_fit([{"new": "1.5"}], ["cat"]), "a number left as text"),
        (lambda model: model.fit([[1], [1, 2]], ["a", "b"]), "expected 1 cells"),
        (lambda model: model.fit([{"kg": 1}, [1]], ["a", "b"]), "all lists, or all dicts"),
        (lambda model: model.fit([], []), "no rows"),
        (lambda model: model.fade(0), "'factor'"),
        (lambda model: model.fade(1.5), "'factor'"),
        (lambda model: model.fade("0.5"), "'factor'"),
        (lambda model: model.predict([{"kgs": 4, "coat": "wiry"}]), "'kgs' is unknown"),
        (lambda model: model.predict(PETS, min_confidence=90), "'min_confidence'"),
        (lambda model: model.blank().predict(PETS), "no rows yet"),
    ],
)
def test_a_bad_call_changes_nothing(call, cause):
    names = exported(MixedNB().fit(PETS, SPECIES))
    model, before = names["model"], names["dumps"](names["model"])
    with pytest.raises(ValueError, match=cause):
        call(model)
    assert names["dumps"](model) == before


@slow
def test_a_float_of_numpys_that_is_infinite_is_refused():
    numpy = pytest.importorskip("numpy")
    model = exported(MixedNB().fit(PETS, SPECIES))["model"]
    with pytest.raises(ValueError, match="is not a number"):
        model.partial_fit([{"kg": numpy.float32("inf")}], ["cat"])


@slow
@pytest.mark.parametrize("kind", [MixedNB, CalibratedNB])
def test_pandas_na_is_a_missing_cell(kind):
    pandas = pytest.importorskip("pandas")
    answers = []
    for gap in None, pandas.NA:
        model = exported(kind().fit(PETS, SPECIES))["model"]
        rows = [{"kg": gap, "coat": "wiry"}, {"kg": 6, "coat": gap}]
        answers.append(model.partial_fit(rows, ["dog", "cat"]).predict_proba(rows))
    assert answers[0] == answers[1]
    with pytest.raises(ValueError, match="row 0"):
        model.partial_fit([GOOD], ["dog"], sample_weight=[pandas.NA])


def test_a_misspelled_name_in_kinds_is_refused_but_a_column_yet_to_come_is_not():
    kind = exported()["MixedNB"]
    rows = [{"zip": 1, "kg": 4}, {"zip": 2, "kg": 30}]
    waiting = kind(kinds={"zip": "categorical", "kg": "gaussian", "note": "text"})
    assert waiting.fit(rows, ["cat", "dog"]).predict(rows) == ["cat", "dog"]
    with pytest.raises(ValueError, match="kinds names column 'zp'"):
        kind(kinds={"zp": "categorical", "kg": "gaussian"}).fit(rows, ["cat", "dog"]).predict(rows)


def test_a_refused_first_batch_leaves_the_width_open():
    model = exported()["GaussianNB"]()
    with pytest.raises(ValueError):
        model.partial_fit([[1, 2], [1, "x"]], ["a", "b"])
    assert model.partial_fit([[1], [9]], ["a", "b"]).predict([array("f", [8])]) == ["b"]


@pytest.mark.parametrize("priors", [[0.5, 0.5], {"cat": 0.5, "dog": 0.5}])
def test_a_class_without_a_given_prior_is_refused_before_it_spoils_the_model(priors):
    model = exported(MixedNB(class_prior=priors).fit(PETS, SPECIES))["model"]
    with pytest.raises(ValueError, match="not among the given priors"):
        model.partial_fit([GOOD], ["fox"])
    assert model.predict_proba([{}]) == [[0.5, 0.5]]


def test_a_calibrated_model_takes_no_new_column_and_keeps_its_weights_in_a_fit():
    home = CalibratedNB().fit(PETS * 5, SPECIES * 5)
    names = exported(home)
    with pytest.raises(ValueError, match="'age': the model has no weight"):
        names["model"].partial_fit([{"age": 3}], ["cat"])
    refitted = pynb.loads(names["dumps"](names["model"].fit(PETS, ["a", "a", "b"])))
    assert (refitted.class_count_, refitted.weights_) == ([2, 1], home.weights_)


def test_to_a_calibrated_model_a_known_category_is_evidence_and_a_new_one_is_not():
    model = exported(CalibratedNB().fit([["tabby"], ["wiry"]] * 5, ["cat", "dog"] * 5))["model"]
    assert model.predict([["wiry"], ["new"]], min_confidence=0) == ["dog", None]


def test_a_calibrated_model_counts_a_number_at_the_nearest_point():
    names = exported(CalibratedNB().fit([[0], [10], [20]] * 5, ["a", "b", "c"] * 5))
    names["model"].partial_fit([[-3], [4], [6], [14], [99]], ["d"] * 5)
    histogram = json.loads(names["dumps"](names["model"]))["columns"][0]["histogram"]
    assert (histogram["points"], histogram["counts"]["d"]) == ([0, 10, 20], [2, 2, 1])


def test_a_file_that_it_cannot_carry_is_refused():
    X, y = [[1], [2], [4]], ["a", "a", "b"]
    names = exported(GaussianNB().fit(X, y))
    whole = pynb.dumps(GaussianNB().fit(X, y))
    for text, cause in [
        (whole[:-20], ""),
        ("[]", "not a pynb model"),
        (whole.replace('"version": ', '"version": 9'), "'version'"),
        (pynb.dumps(MixedNB().fit(X, y)), "lacks the code for 'MixedNB'"),
        (pynb.dumps(GaussianNB(priors=[0.5, 0.5]).fit(X, y)), "lacks the code for 'priors'"),
        (pynb.dumps(GaussianNB(var_smoothing=1).fit(X, y)), "lacks the code for 'var_smoothing'"),
        (pynb.dumps(GaussianNB().fit([{"x": 1}], ["a"])), "not a pynb model"),
    ]:
        with pytest.raises(ValueError, match=cause or None):
            names["loads"](text)
    loads = exported(TextNB().fit(["a"], [0]))["loads"]
    with pytest.raises(ValueError, match="lacks the code for 'min_count'"):
        loads(pynb.dumps(TextNB(min_count=2).fit(["a a"], [0])))


def test_only_a_fitted_model_exports():
    with pytest.raises(PynbError, match="not fitted"):
        to_source(GaussianNB())
    with pytest.raises(PynbError, match="not one of pynb's models"):
        to_source("model.json")
    model = GaussianNB().fit([[1]], ["a"])
    model.metadata_["table"] = "sales"
    with pytest.raises(PynbError, match="record of its columns is damaged"):
        to_source(model)


@pytest.mark.parametrize("name", ["GaussianNB", "MixedNB"])
def test_ddof(name):
    """Class a has a variance of 8 / (3 - 1). Class b has one row, so it borrows 8 / 4 / (1 + 1)."""
    model = exported()[name](ddof=1).fit([[0], [2], [4], [5]], ["a", "a", "a", "b"])
    a = 3 * gaussian_pdf(4, mean=2, var=4)
    b = gaussian_pdf(4, mean=5, var=1)
    assert model.predict_proba([[4]]) == close_to([[a / (a + b), b / (a + b)]])


@pytest.mark.parametrize(
    "name, setting, value",
    [
        ("GaussianNB", "ddof", 0.5),
        ("MixedNB", "ddof", -1),
        ("MixedNB", "alpha", -1),
        ("TextNB", "min_count", 1.5),
        ("TextNB", "min_count", 0),
        ("BernoulliNB", "fit_prior", "no"),
        ("ComplementNB", "norm", None),
    ],
)
def test_a_setting_that_pynb_would_not_open_is_refused(name, setting, value):
    with pytest.raises(ValueError, match=setting):
        exported()[name](**{setting: value})


@slow
def test_numpys_records_are_not_read_by_position():
    numpy = pytest.importorskip("numpy")
    model = exported(GaussianNB().fit([{"a": 0, "b": 5}, {"a": 5, "b": 0}], [0, 1]))["model"]
    records = numpy.array([(5, 0)], dtype=[("b", float), ("a", float)])
    for rows in records, list(records):
        with pytest.raises(ValueError, match="give dicts"):
            model.predict(rows)


def test_pynb_opens_a_file_whose_sums_were_rounded_to_32_bits():
    def rounded(text):
        return array("f", [float(text) * random.Random(text).uniform(1 - 1e-5, 1 + 1e-5)])[0]

    for name in list(CASES)[:: 1 if ALL_TESTS else 3]:
        names = exported(shipped(name))
        text = names["dumps"](names["model"].fade(0.3))
        loaded = pynb.loads(json.dumps(json.loads(text, parse_float=rounded)))
        assert loaded.class_count_ == pytest.approx(pynb.loads(text).class_count_, rel=1e-4)
