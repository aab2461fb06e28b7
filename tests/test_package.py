"""The package's shape: what imports what, and that it works wherever it is put."""

import ast
import os
import shutil
import subprocess
import sys

import pytest

from pynb.export.source import defined, joined
from tests.support import ROOT

# A file or folder may import only those before it.
LAYERS = """errors hints textbook probability cells copies saved tables rows scorer likelihood classifier
models store __init__ datasets metrics interop export oracle cli __main__""".split()  # noqa: SIM905
PACKAGE = ROOT / "pynb"
JOB = "GaussianNB().fit([[0], [1]], ['a', 'b'])"


def python(code, *options, cwd=ROOT):
    return subprocess.check_output([sys.executable, *options, "-c", code], cwd=cwd, text=True).strip()


@pytest.mark.parametrize(
    "path", sorted(PACKAGE.rglob("*.py")), ids=lambda path: str(path.relative_to(PACKAGE))
)
def test_imports_point_one_way_and_stay_in_the_standard_library(path):
    parts = path.relative_to(PACKAGE).with_suffix("").parts
    outside = set()
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            outside |= {alias.name.split(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            outside.add(node.module.split(".")[0])
        elif isinstance(node, ast.ImportFrom) and node.level == len(parts):
            assert LAYERS.index((node.module or "__init__").split(".")[0]) < LAYERS.index(parts[0])
    if sys.version_info >= (3, 10) and parts[0] != "interop":
        assert outside <= sys.stdlib_module_names


def test_top_level_names_are_unique_so_that_files_can_be_joined():
    names = [name for _, node in joined("store/__init__") for name in defined(node)]
    assert sorted(names) == sorted(set(names))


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


def test_a_copy_works_under_another_name(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "vendor" / "bayes")
    code = f"""
from vendor.bayes import GaussianNB, datasets, dumps, export, interop, loads, metrics, oracle
exec(export.to_source(loads(dumps({JOB}))), module := {{}})
print(module["model"].predict([[1]]), len(datasets.load_iris()[0]))
"""
    assert python(code, "-S", cwd=tmp_path) == "['b'] 150"


@pytest.mark.skipif(not os.environ.get("PYNB_ALL_TESTS"), reason="downloads setuptools; .ci/run does it")
def test_a_wheel_built_from_a_git_url_installs_and_runs(tmp_path):
    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    run(sys.executable, "-m", "pip", "wheel", "-q", f"git+{ROOT.as_uri()}")
    [wheel] = tmp_path.glob("*.whl")  # One wheel: there is no dependency.
    assert wheel.name.startswith("pynb_bayes-")
    run(sys.executable, "-m", "venv", "env")
    run("env/bin/pip", "install", "-q", "--no-index", wheel)
    penguins = ROOT / "examples" / "data" / "penguins.csv"
    assert "Gentoo" in run("env/bin/pynb", "evaluate", penguins, "--target=species", "--report=report.html")
    assert run("env/bin/python", "-c", "from pynb.datasets import *; print(len(load_iris()[0]))") == "150\n"
    assert list(tmp_path.glob("env/**/pynb/py.typed"))
    assert len(list(tmp_path.glob("env/**/pynb/export/templates/predictor.*"))) == 4
