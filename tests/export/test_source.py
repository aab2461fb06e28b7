import ast
import json
import subprocess
import sys

import pytest

import pynb
from pynb.datasets import load_iris
from pynb.export import to_source
from pynb.export.source import WithoutNotes
from tests import samples
from tests.models.test_cases import CASES
from tests.support import ROOT, RUNTIMES, close_to, runtime, slow

PRELUDE = "import json, sys\nsys.path.insert(0, '.')\n"


def run(name, folder, modules, script, options=()):
    for module, source in {**modules, "main": PRELUDE + script}.items():
        (folder / f"{module}.py").write_text(source, "ascii")
    done = subprocess.run(
        [*runtime(name), *options, folder / "main.py"], cwd=folder, capture_output=True, timeout=120
    )
    assert done.returncode == 0, (done.stdout + done.stderr).decode()[-2000:]
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture(scope="module")
def exported():
    return {name: to_source(samples.fitted(name)) for name in samples.ROWS}


@pytest.fixture(scope="module")
def classes_only():
    return to_source()


@slow
@pytest.mark.parametrize("name", RUNTIMES)
def test_each_model_answers_learns_and_saves_the_same_everywhere(name, exported, tmp_path):
    script = f"""
labels = {samples.LABELS!a}
for name, rows in {list(samples.ROWS.items())!a}:
    module = __import__(name)
    model = sys.modules.pop(name).model  # MicroPython's heap cannot hold them all.
    first = [model.predict_proba(rows), model.predict_proba(rows * 5)[-6:], model.predict(rows)]
    first += [str(model.explain(rows[0])).split("\\n")[0], repr(model), model.top_features(labels[0], 2)]
    model.partial_fit(iter(rows * 30), labels[::-1] * 30)
    model = module.loads(module.dumps(model.merge(model)))
    print(json.dumps(first + [model.predict_proba(rows), module.dumps(model)]))
"""
    answers = run(name, tmp_path, exported, script)
    assert len(answers) == len(samples.ROWS)
    for (kind, rows), answer in zip(samples.ROWS.items(), answers):
        few, many, labels, headline, spelling, top, later, text = answer
        model = samples.fitted(kind)
        assert few == close_to(model.predict_proba(rows)) == many
        assert (labels, headline) == (
            model.predict(rows),
            str(model.explain(rows[0])).split("\n")[0],
        )
        assert spelling.startswith(kind)
        assert [s for _, s in top] == pytest.approx(
            [s for _, s in model.top_features(samples.LABELS[0], 2)]
        )
        model.partial_fit(rows * 30, samples.LABELS[::-1] * 30)
        assert later == close_to(model.merge(model).predict_proba(rows))
        assert pynb.loads(text).predict_proba(rows) == close_to(later)


@slow
@pytest.mark.parametrize("name", RUNTIMES)
def test_the_classes_alone_pass_the_hard_cases(name, classes_only, tmp_path):
    X, y = load_iris()
    iris = {"model": "GaussianNB", "params": {}, "X": X, "y": y, "query": X}
    iris["proba"] = pynb.GaussianNB().fit(X, y).predict_proba(X)
    cases = [*CASES, iris]
    script = f"""
import bayes
for case in {cases!a}:
    try:
        model = getattr(bayes, case["model"])(**case["params"])
        model.fit(case["X"], case["y"], case.get("sample_weight"))
        print(json.dumps(model.predict_proba(case["query"])))
    except bayes.PynbError as error:
        print(json.dumps(str(error)))
"""
    answers = run(name, tmp_path, {"bayes": classes_only}, script)
    assert len(answers) == len(cases)
    for case, answer in zip(cases, answers):
        if isinstance(answer, str):
            assert (
                "refused" in case
                or "or_refused" in case
                or "MicroPython cannot split" in answer
                and name == "micropython"
            )
        else:
            assert answer == close_to(case["proba"])


def test_micropython_splits_western_text_alike_and_refuses_what_it_cannot(classes_only, tmp_path):
    message = (
        "".join(f"A{chr(code)}b{code} " for code in range(256)) + "You won £100 — it’s €5 ❤️👍🏽"
    )
    script = f"""
from bayes import *
print(json.dumps(TextNB().fit([{message!a}], [1]).feature_names_in_))
print(json.dumps(TextNB(token_pattern="x").fit([["\\xe9"] * 2], [1]).feature_names_in_))
for call in [
    lambda: TextNB().fit(["\\u0416"], [1]),
    lambda: TextNB(token_pattern="\\\\w+").fit(["a"], [1]),
    lambda: loads('"\\\\ud83d\\\\ude00"'),
]:
    try:
        call()
    except PynbError as error:
        print(json.dumps(str(error)))
"""
    words, tokens, *errors = run("micropython", tmp_path, {"bayes": classes_only}, script)
    assert (words, tokens) == (pynb.TextNB().fit([message], [1]).feature_names_in_, ["é"])
    assert ["MicroPython" in error for error in errors] == [True] * 3


@pytest.mark.parametrize("name", ["python-oldest", "python-newest"])
@pytest.mark.parametrize("target", ["python-oldest", "micropython"])
def test_any_python_exports_for_any_other(name, target, tmp_path):
    script = f"sys.path.insert(0, {str(ROOT)!a})\n"
    script += "from pynb.export import to_source\nprint(json.dumps(to_source()))"
    [source] = run(name, tmp_path, {}, script)
    script = (
        "from bayes import *\nprint(json.dumps(MixedNB().fit([[0], [1]], [5, 6]).predict([[1]])))"
    )
    assert run(target, tmp_path, {"bayes": source}, script) == [[6]]


def test_the_file_has_no_syntax_that_depends_on_the_python_that_wrote_it(classes_only):
    """Python 3.12.1 and 3.13.0 unparse f-strings with quotes that 3.11 cannot read."""
    nodes = ast.walk(ast.parse(classes_only, feature_version=(3, 9)))
    assert not [ast.unparse(node) for node in nodes if isinstance(node, ast.JoinedStr)]


def test_an_f_string_keeps_its_meaning():
    tree = ast.parse("""f"{{{x['k']!r:>{3 + 2}}}} {f'{1.5:.2f}'}" """, mode="eval")
    assert eval(ast.unparse(WithoutNotes().visit(tree)), {"x": {"k": "é"}}) == "{  'é'} 1.50"


@slow
def test_the_file_uses_only_the_standard_library_and_touches_nothing(classes_only, exported):
    allowed = {
        "math",
        "itertools",
        "operator",
        "unicodedata",
        "json",
        "re",
        "collections",
        "dataclasses",
        "struct",
    }
    allowed |= {"bisect", "binascii"}
    for source in [classes_only, *exported.values()]:
        nodes = list(ast.walk(ast.parse(source)))
        modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
        modules |= {
            alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names
        }
        assert modules <= allowed
        names = {node.id for node in nodes if isinstance(node, ast.Name)}
        assert not names & {"eval", "exec", "compile", "open", "__import__"}
    assert "class TextNB" not in exported["GaussianNB"]


@slow
def test_every_name_in_the_file_is_defined(exported, tmp_path):
    pytest.importorskip("ruff")
    for name, source in exported.items():
        (tmp_path / f"{name}.py").write_text(source)
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F821", tmp_path]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "All checks passed!\n"


@slow
def test_words_stay_data():
    words = ["'''\nraise SystemExit\n'''", '"""', "\\", "    x", "\u2028\x00", "{0}"]
    namespace = {}
    exec(to_source(pynb.TextNB().fit([[word] * 2 for word in words], words)), namespace)
    assert namespace["model"].predict([[word] for word in words]) == words


@slow
@pytest.mark.parametrize("name", ["this", "micropython"])
def test_a_large_vocabulary(name, tmp_path):
    words = ["'\"\\ud\n\u2028😀"] + [f"w{i}" for i in range(69_999)]
    source = to_source(pynb.TextNB().fit([words[::2], words[1::2]], [0, 1]))
    script = f"from big import model\nprint(json.dumps(model.predict_proba([{words[:1]!a}, ['w69998']])))"
    heap = ["-X", "heapsize=64M"] * (name == "micropython")
    assert run(name, tmp_path, {"big": source}, script, heap) == [
        close_to([[2 / 3, 1 / 3], [1 / 3, 2 / 3]])
    ]


def test_micropython_refuses_rows_whose_names_it_cannot_match(classes_only, tmp_path):
    script = """
from collections import namedtuple
from bayes import *
model = GaussianNB().fit([{"u": 0, "v": 9}, {"u": 9, "v": 0}], ["a", "b"])
for row in namedtuple("Row", "v u")(9, 0), [0, 9], {"v": 9, "u": 0}:
    try:
        print(json.dumps(model.predict([row])[0]))
    except PynbError as error:
        print(json.dumps(str(error)))
"""
    record, unnamed, named = run("micropython", tmp_path, {"bayes": classes_only}, script)
    assert ("names that cannot be read" in record, "in doubt" in unnamed, named) == (
        True,
        True,
        "a",
    )
