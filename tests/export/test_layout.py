"""The templates as they stand, and what is cut from them."""

import doctest
import sys

import pytest

from pynb import GaussianNB, MixedNB, TextNB
from pynb.datasets import load_iris
from pynb.export import to_predictor
from pynb.export.template import cut
from tests import samples
from tests.export.runners import output
from tests.support import ROOT, npm_package, program, runtime, slow
from tests.test_docs import blocks

TEMPLATES = ROOT / "pynb" / "export" / "templates"


def with_exports(folder, language, suffix):
    """The template, and an export of each model."""
    (folder / f"template{suffix}").write_text(
        (TEMPLATES / f"predictor{suffix}").read_text("utf-8"), "utf-8"
    )
    for name in samples.ROWS:
        (folder / f"{name}{suffix}").write_text(
            to_predictor(samples.fitted(name), language), "utf-8"
        )
    return sorted(folder.glob(f"*{suffix}"))


def test_a_tagged_line_takes_its_comment_and_block_with_it():
    code = "a\n// why\nif (b) { //: b\n  c //: c\n\n  d\n}\ne //: c e\n"
    assert cut(code, {"e"}) == "a\n\ne\n"
    assert cut(code, {"b"}) == "a\n// why\nif (b) {\n\n  d\n}\n"


@pytest.mark.parametrize("python", ["python-oldest", "python-newest"])
def test_any_python_writes_predictors(python):
    script = f"""import sys; sys.path.insert(0, {str(ROOT)!a})
from pynb import MixedNB
from pynb.export import to_predictor
model = MixedNB().fit([["a", 1], ["b", 2]], [0, 1])
languages = ["python", "javascript", "c", "sql"]
print(*[to_predictor(model, language) for language in languages], end="")"""
    model = MixedNB().fit([["a", 1], ["b", 2]], [0, 1])
    expected = [to_predictor(model, language) for language in ["python", "javascript", "c", "sql"]]
    assert output(*runtime(python), "-W", "error", "-c", script) == " ".join(expected)


@slow
def test_python_is_lint_free(tmp_path):
    pytest.importorskip("ruff")
    files = with_exports(tmp_path, "python", ".py")
    output(
        sys.executable,
        "-m",
        "ruff",
        "check",
        "--isolated",
        "--no-cache",
        "--target-version=py39",
        "--select=F,E7,B",
        *files,
    )


def test_javascript_is_lint_free(tmp_path):
    rules = f"module.exports = [require({str(npm_package('@eslint/js'))!r}).configs.recommended];"
    (tmp_path / "eslint.config.cjs").write_text(rules)
    files = with_exports(tmp_path, "javascript", ".js")
    output(program("node"), npm_package("eslint") / "bin" / "eslint.js", *files, cwd=tmp_path)


def test_the_manuals_c_javascript_and_sql_print_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = ROOT / "docs" / "embedding.md"
    exec(doctest.script_from_examples(blocks(page, "pycon")[0]), {})
    _, from_c, from_javascript, from_sql = blocks(page, "text")
    (tmp_path / "main.c").write_text(blocks(page, "c")[0])
    output(program("gcc"), "-Wall", "-Wextra", "-Werror", "main.c", "-o", "main", "-lm")
    assert output(tmp_path / "main") == from_c
    (tmp_path / "main.mjs").write_text(blocks(page, "js")[0])
    assert output(program("node"), "main.mjs") == from_javascript
    program("sqlite3")
    assert output("sh", "-c", blocks(page, "sh")[0]) == from_sql


def test_iris_holds_only_what_it_needs():
    assert len(to_predictor(GaussianNB().fit(*load_iris()), "python")) < 3190


def test_iris_fits_a_small_heap(tmp_path):
    source = to_predictor(GaussianNB().fit(*load_iris()), "python")
    (tmp_path / "iris.py").write_text(source)
    job = "import iris; print(iris.predict([[5, 3, 4, 1.3]]))"
    assert output(program("micropython"), "-X", "heapsize=21k", "-c", job, cwd=tmp_path) == "[1]\n"


@pytest.mark.parametrize("language", ["python", "javascript", "c"])
def test_a_file_is_ascii_unless_its_words_are_mostly_not(language):
    assert to_predictor(
        TextNB().fit(["a long English menu", "café"], ["é", "a"]), language
    ).isascii()
    assert "привет" in to_predictor(TextNB().fit(["привет", "мир"], [0, 1]), language)


def test_the_opening_comment_says_what_each_cell_is():
    kinds = {"chip": "bernoulli", "id": "ignore", "note": "text"}
    row = {"kg": 4, "cm": 30, "coat": "tabby", "chip": 1, "id": 7, "note": "shy"}
    comment = to_predictor(MixedNB(kinds=kinds).fit([row], ["cat"]), "python").split("\n\n")[0]
    assert comment.splitlines()[-5:] == [
        "# Columns (number): 'kg', 'cm'",
        "# Column 'coat', a category: 'tabby'",
        "# Columns (above 0 or not): 'chip'",
        "# Columns (not used): 'id'",
        "# Columns (text): 'note'",
    ]
