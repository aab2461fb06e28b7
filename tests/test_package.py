"""The package's shape: what imports what, and that it works wherever it is put."""

import ast
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from tests.support import ROOT, slow

PACKAGE = ROOT / "pynb"
JOB = "GaussianNB().fit([[0], [1]], ['a', 'b'])"
# What the small learner cannot do, and so needs the package itself, under the name `bayes`.
WHOLE_JOB = """
model = bayes.loads(bayes.dumps(bayes.TextNB().fit(["win", "see", "oops"], ["spam", "ham", "x"])))
model = model.forget(["oops"], ["x"]).merge(model)
print(model.class_count_, model.explain("win").label)
"""
WHOLE_ANSWER = "[2.0, 2.0] spam"


def python(code, *options, cwd=ROOT):
    return subprocess.check_output(
        [sys.executable, *options, "-c", code], cwd=cwd, text=True
    ).strip()


def imports(path):
    """The package's files that a file imports, even late or only for annotations; and the outside modules."""
    inside, outside = set(), set()
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            outside |= {alias.name.split(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            outside.add(node.module.split(".")[0])
        elif isinstance(node, ast.ImportFrom):
            source = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for name in node.names:
                choices = (
                    source / f"{name.name}.py",
                    source / name.name / "__init__.py",
                    source / "__init__.py",
                )
                inside.add(next(filter(Path.exists, choices), source.with_suffix(".py")))
    return inside, outside


@slow
def test_no_files_import_each_other_in_a_circle():
    graph = {path: imports(path)[0] for path in PACKAGE.rglob("*.py")}
    assert set(TopologicalSorter(graph).static_order()) == set(graph)


@slow
@pytest.mark.skipif(sys.version_info < (3, 10), reason="needs sys.stdlib_module_names")
def test_only_interop_imports_from_outside_the_standard_library():
    for path in set(PACKAGE.rglob("*.py")) - set(PACKAGE.glob("interop/*.py")):
        assert imports(path)[1] <= sys.stdlib_module_names, path


def test_start_up_loads_only_what_the_model_needs():
    loaded = python(
        f"import sys; from pynb import GaussianNB; {JOB}.predict([[1]]); print(*sys.modules)", "-S"
    )
    assert not set(loaded.split()) & {
        "typing",
        "re",
        "collections",
        "json",
        "operator",
        "pynb.models.text",
        "pynb.store",
    }


@slow
def test_a_copy_works_under_another_name(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "vendor" / "bayes")
    code = f"""
from vendor.bayes import GaussianNB, datasets, dumps, export, interop, loads, metrics, oracle
exec(export.to_source(loads(dumps({JOB}))), module := {{}})
print(module["model"].predict([[1]]), len(datasets.load_iris()[0]))
"""
    assert python(code, "-S", cwd=tmp_path) == "['b'] 150"
    assert python("from vendor import bayes" + WHOLE_JOB, "-S", cwd=tmp_path) == WHOLE_ANSWER


@slow
def test_a_wheel_built_from_a_git_url_installs_and_runs(tmp_path):
    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    run(sys.executable, "-m", "pip", "wheel", "-q", f"git+{ROOT.as_uri()}")
    [wheel] = tmp_path.glob("*.whl")  # One wheel: there is no dependency.
    assert wheel.name.startswith("pynb_bayes-")
    from_wheel = f"import sys; sys.path.insert(0, {wheel.name!r}); import pynb as bayes"
    assert python(from_wheel + WHOLE_JOB, "-I", "-S", cwd=tmp_path) == WHOLE_ANSWER
    exporting = "; from pynb.export import to_source; print('class TextNB' in to_source())"
    assert python(from_wheel + exporting, "-I", "-S", cwd=tmp_path) == "True"
    run(sys.executable, "-m", "venv", "env")
    run("env/bin/pip", "install", "-q", "--no-index", wheel)
    penguins = ROOT / "examples" / "data" / "penguins.csv"
    assert "Gentoo" in run(
        "env/bin/pynb", "evaluate", penguins, "--target=species", "--report=report.html"
    )
    assert (
        run("env/bin/python", "-c", "from pynb.datasets import *; print(len(load_iris()[0]))")
        == "150\n"
    )
    assert list(tmp_path.glob("env/**/pynb/py.typed"))
    assert len(list(tmp_path.glob("env/**/pynb/export/templates/predictor.*"))) == 4
