"""The package's shape: what imports what, and that it works wherever it is put."""

import ast
import inspect
import shutil
import subprocess
import sys
import tarfile
import typing
import zipfile
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import find_spec
from pathlib import Path

import pytest

import pynb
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
# What needs the package's other files: its templates, the learner's source, and the irises.
EXPORTS = """
from pynb.datasets import load_iris
from pynb.export import to_predictor, to_source
model = bayes.GaussianNB().fit(*load_iris())
learners = [to_source(model, language) for language in ("python", "c")]
predictors = [to_predictor(model, language) for language in ("python", "c", "javascript", "sql")]
print([all(learners), all(predictors), "class TextNB" in to_source()], len(load_iris()[0]))
"""


def python(code, *options, cwd=ROOT):
    return subprocess.check_output(
        [sys.executable, *options, "-c", code], cwd=cwd, text=True
    ).strip()


@cache
def imports(path):
    """What a file imports, even late or for annotations: the package's files, and other modules."""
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


@pytest.mark.skipif(sys.version_info < (3, 10), reason="needs sys.stdlib_module_names")
def test_only_interop_imports_from_outside_the_standard_library():
    for path in set(PACKAGE.rglob("*.py")) - set(PACKAGE.glob("interop/*.py")):
        assert imports(path)[1] <= sys.stdlib_module_names, path


SLOW_TO_IMPORT = {"typing", "re", "collections", "json", "operator"}


@pytest.mark.parametrize(
    "name, rows, unneeded",
    [
        ("GaussianNB", [[0.5], [1]], ["models.counted", "models.gaussian.forgetting"]),
        ("MultinomialNB", [[0, 1], [1, 0]], ["models.gaussian", "inputs.features.words"]),
        ("TextNB", ["win", "see"], ["models.gaussian"]),
        ("MixedNB", [[0.5, "a"], [1, "b"]], ["models.calibrated"]),
    ],
)
def test_start_up_loads_only_what_the_model_needs(name, rows, unneeded):
    job = f"{name}().fit({rows}, ['a', 'b']).predict({rows})"
    code = f"import sys; from pynb import {name}; {job}; print(*sys.modules)"
    loaded = set(python(code, "-S").split())
    assert not loaded & SLOW_TO_IMPORT
    for part in [*unneeded, "store", "scoring.fast", "scoring.explanation", "inputs.containers"]:
        assert find_spec(f"pynb.{part}")
        assert f"pynb.{part}" not in loaded


def test_every_public_annotation_can_be_evaluated():
    functions = []
    for name in pynb.__all__:
        value = getattr(pynb, name)
        members = inspect.getmembers(value) if inspect.isclass(value) else [(name, value)]
        functions += [getattr(member, "fget", member) for _, member in members]
    functions = list(filter(inspect.isfunction, functions))
    assert pynb.TextNB.__init__ in functions and pynb.save in functions
    for function in functions:
        assert typing.get_type_hints(function).keys() == function.__annotations__.keys()


@slow
def test_editors_built_on_jedi_offer_the_models_and_their_methods():
    jedi = pytest.importorskip("jedi")

    def offered(code):
        script = jedi.Script(f"import pynb\n{code}", project=jedi.Project(ROOT))
        return {completion.name for completion in script.complete()}

    assert offered("pynb.") >= set(pynb.__all__)
    assert offered("pynb.TextNB().") >= {"fit", "predict_proba", "feature_count_"}


def test_a_copy_works_under_another_name(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "vendor" / "bayes")
    code = f"""
from vendor.bayes import GaussianNB, datasets, dumps, export, interop, loads, metrics, oracle
exec(export.to_source(loads(dumps({JOB}))), module := {{}})
print(module["model"].predict([[1]]), len(datasets.load_iris()[0]))
"""
    assert python(code, "-S", cwd=tmp_path) == "['b'] 150"
    assert python("from vendor import bayes" + WHOLE_JOB, "-S", cwd=tmp_path) == WHOLE_ANSWER


def files_in(folder):
    """Their paths from the project's root, less what Python leaves behind."""
    paths = [path for path in (ROOT / folder).rglob("*") if "__pycache__" not in path.parts]
    return {path.relative_to(ROOT).as_posix() for path in paths if path.is_file()}


@slow
def test_the_source_distribution_is_whole_and_gives_a_wheel_that_runs(tmp_path):
    def run(*command, cwd=tmp_path):
        return subprocess.check_output(command, cwd=cwd, text=True)

    leftovers = shutil.ignore_patterns(".*", "*.egg-info", "build", "dist")
    shutil.copytree(ROOT, tmp_path / "project", ignore=leftovers)
    run(sys.executable, "-m", "venv", "env")
    run("env/bin/pip", "install", "-q", "build")
    run("env/bin/python", "-m", "build", "--outdir=.", "project")  # The wheel is built from it.

    [archive] = tmp_path.glob("*.tar.gz")
    with tarfile.open(archive) as source:
        shipped = {name.partition("/")[2] for name in source.getnames()}
    for folder in "pynb", "docs", "examples", "scripts", "tests":
        assert {name for name in files_in(folder) if "/." not in name} <= shipped

    [wheel] = tmp_path.glob("pynb_bayes-*.whl")
    with zipfile.ZipFile(wheel) as package:
        assert {name for name in package.namelist() if ".dist-info/" not in name} == files_in(
            "pynb"
        )
    from_wheel = f"import sys; sys.path.insert(0, {wheel.name!r}); import pynb as bayes"
    assert python(from_wheel + WHOLE_JOB, "-I", "-S", cwd=tmp_path) == WHOLE_ANSWER
    assert python(from_wheel + EXPORTS, "-I", "-S", cwd=tmp_path) == "[True, True, True] 150"

    run("env/bin/pip", "install", "-q", "--no-index", wheel)  # So it has no dependency.
    penguins = ROOT / "examples" / "data" / "penguins.csv"
    assert "Gentoo" in run(
        "env/bin/pynb", "evaluate", penguins, "--target=species", "--report=a.html"
    )
