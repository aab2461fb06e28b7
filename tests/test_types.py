"""Type checkers accept what users may write, and reject what would fail."""

import doctest
import json
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.support import ROOT, absent, slow
from tests.test_docs import PAGES, blocks

pytestmark = slow

IMPORTS = """
from pathlib import Path
from pynb import BernoulliNB, CategoricalNB, ComplementNB, GaussianNB, MixedNB, MultinomialNB
from pynb import CalibratedNB, TextNB, dumps, load, loads, save
from pynb import datasets, interop, metrics, probability, textbook
X, y = datasets.load_iris()
model = GaussianNB().fit(X, y)
"""

ACCEPTED = """
alpha: float = MultinomialNB().alpha + TextNB().alpha + MixedNB().alpha + CategoricalNB().alpha
settings = BernoulliNB().binarize, ComplementNB().norm, model.priors, TextNB().ngram_range
MultinomialNB().alpha = 0.5
GaussianNB(priors={"a": 0.5, "b": 0.5}).fit([(1, 2.5), (3, None)], ["a", "b"]).theta_[0][0] + 1
GaussianNB().fit(([x] for x in range(4)), (x % 2 for x in range(4)), sample_weight=[1, 2, 0.5, 1])
MixedNB(kinds={"note": "text"}).fit([{"kg": 4, "note": "purrs"}, {"kg": None}], ["cat", "dog"])
CategoricalNB(min_categories=[3]).fit([["sun"], ["rain"]], [("a", 1), ("b", 2)])
MultinomialNB().fit([{"win": 2}], [True]).partial_fit([{"cash": 1}], [False]).feature_log_prob_
spam = TextNB(kind="bernoulli", ngram_range=(1, 2)).fit(["win cash", "see you"], ["spam", "ham"])
spam.predict([["win", "cash"]])[0].upper()
spam.explain("win").terms, spam.top_features("spam", n=2), model.explain(X[0]).label
spam.forget(["win"], ["spam"]).with_params(alpha=0.5).pruned(9).predict(["win"], min_confidence=0.9)
shares: list[list[float]] = model.merge(model).predict_proba(X)
CalibratedNB(kinds={0: "ignore"}).fit(X, y).calibrate(X, y).weights_[1] + 1
save(model, Path("model.json"))
load("model.json").predict(X), loads(dumps(model)).classes_

X_train, X_test, y_train, y_test = datasets.train_test_split(X, y, test_size=0.3, stratify=y)
datasets.standardize(X_test, like=X_train), datasets.stratified_folds(y, 3)
one: float = metrics.f1_score(y, model.predict(X), average="macro") + metrics.log_loss(y, shares)
each: list[float] = metrics.recall_score(y, y, average=None)
metrics.classification_report(y, y).splitlines()
metrics.classification_report(y, y, output_dict=True).keys()
sum(metrics.cross_val_score(TextNB(), ["win"], ["spam"], scoring="f1", pos_label="spam"))
unseen = metrics.cross_val_predict(model, X, y, method="predict_proba")
metrics.roc_auc_score(y, unseen, multi_class="ovr")
interop.as_sklearn(model).fit(X, y).model_.theta_, interop.from_sklearn(object()).predict(X)
probability.normalize([1, 3])[probability.argmax(x for x in (1, 3))]
textbook.MultinomialNB(alpha=0.5).fit(X, y).alpha
metrics.cross_val_score(textbook.GaussianNB(), X, y)
"""

# For each library: its table, and its column of labels.
TABLES = {
    "numpy": ("numpy.array(X)", "numpy.array(y)"),
    "pandas": ("pandas.DataFrame(X)", "pandas.Series(y)"),
    "polars": ("polars.DataFrame(X, orient='row')", "polars.Series(y)"),
    "pyarrow": ("pyarrow.table({'x': y})", "pyarrow.array(y)"),
    "scipy": ("scipy.sparse.csr_matrix(X)", "y"),
}
WITH_A_TABLE = """
table, labels = {}, {}
model.fit(table, labels, sample_weight=labels).score(table, labels)
metrics.cross_val_score(model, table, labels), metrics.accuracy_score(labels, model.predict(table))
datasets.train_test_split(table, labels, stratify=labels), metrics.log_loss(labels, table)
"""

REJECTED = """
GaussianNB().fit(3, None)
GaussianNB().fit(3, y)
GaussianNB().fit(X, None)
TextNB(kind="multinomal")
load("model.json").predcit(X)
loads("{}").predcit(X)
model.alpha
model.predict(3)
model.predict_proba(X)[0][0].upper()
MultinomialNB(alpha="1")
MultinomialNB().alpha.upper()
save("model.json", model)
datasets.train_test_split(3)
datasets.standardize(None)
metrics.accuracy_score(y, 3)
metrics.f1_score(y, y, average="mean")
metrics.f1_score(y, y, average=None) + 1
metrics.classification_report(y, y).keys()
metrics.precision_score(y, y).upper()
metrics.cross_val_score(X, model, y)
metrics.cross_val_score(model, X, y, scoring="auc")
metrics.cross_val_predict(model, X, y, method="proba")
interop.as_sklearn(GaussianNB)
interop.as_sklearn(model).predcit(X)
interop.as_sklearn(model).fit(X, y).model_.alpha
interop.from_sklearn(object()).predcit(X)
probability.gaussian_pdf("1", 0, 1)
textbook.GaussianNB().alpha
""".strip().splitlines()


def programs():
    yield "accepted", IMPORTS + ACCEPTED
    for library, values in TABLES.items():
        if find_spec(library):
            module = "scipy.sparse" if library == "scipy" else library
            yield f"with_{library}", f"import {module}" + IMPORTS + WITH_A_TABLE.format(*values)
    for page in PAGES:
        sessions = doctest.DocTestParser().get_examples("\n".join(blocks(page, "pycon")))
        source = "".join(blocks(page, "python") + [example.source for example in sessions])
        source = source.replace("MyGaussianNB", "object")  # the reader's own class
        yield "page_" + re.sub(r"\W", "_", page.stem), source


PROGRAMS = dict(programs())


def run(checker, *arguments):
    command = [sys.executable, "-m", checker, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8").stdout


def mypy_errors(folder):
    # The manual uses one name for several things in turn, and imports modules that have no types.
    options = (
        "--allow-redefinition --local-partial-types --ignore-missing-imports --check-untyped-defs"
    )
    options += " --disable-error-code=no-redef"
    output = run("mypy", "--config-file=", "--output=json", *options.split(), *folder.glob("*.py"))
    for error in map(json.loads, output.splitlines()):
        if error["severity"] == "error":
            yield error["file"], error["line"], error["message"]


def pyright_errors(folder):
    settings = {"extraPaths": [str(ROOT)], "reportMissingImports": False}
    (folder / "pyrightconfig.json").write_text(json.dumps(settings))
    output = run("pyright", "--outputjson", "--pythonpath", sys.executable, "--project", folder)
    for error in json.loads(output)["generalDiagnostics"]:
        if error["severity"] == "error":
            yield error["file"], error["range"]["start"]["line"] + 1, error["message"]


@pytest.fixture(scope="module", params=["mypy", "pyright"])
def errors(request, tmp_path_factory):
    """For each program, what one run of the checker says of each line that it objects to."""
    if not find_spec(request.param):
        (absent if request.param == "mypy" else pytest.skip)(request.param)
    folder = tmp_path_factory.mktemp(request.param)
    sources = {**PROGRAMS, "rejected": IMPORTS + "\n".join(REJECTED)}
    for name, source in sources.items():
        (folder / f"{name}.py").write_text(source, "utf-8")
    found = {name: {} for name in sources}
    for file, line, message in {"mypy": mypy_errors, "pyright": pyright_errors}[request.param](
        folder
    ):
        if (name := Path(file).stem) in sources:
            found[name][sources[name].splitlines()[line - 1]] = message
    return found


@pytest.mark.parametrize("name", PROGRAMS)
def test_valid_code_is_accepted(errors, name):
    assert not errors[name], "\n".join(f"{line}\n    {said}" for line, said in errors[name].items())


def test_each_slip_is_rejected(errors):
    assert set(errors["rejected"]) == set(REJECTED)
