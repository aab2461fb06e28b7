"""Where the tests find things that may be absent: real data files and other runtimes."""

import os
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("PYNB_DATA", ROOT.parent / "shared" / "data"))
TOOLS = ROOT / ".ci" / "tools"
ALL_TESTS = bool(os.environ.get("PYNB_ALL_TESTS"))
ONLY_IN_FULL = "it runs under .ci/run, or with PYNB_ALL_TESTS=1"

slow = pytest.mark.skipif(not ALL_TESTS, reason=ONLY_IN_FULL)


def sweep(full, quick):
    """The size of a long sweep: all of it in a full run, and otherwise a sample."""
    return full if ALL_TESTS else quick


def only_in_full():
    if not ALL_TESTS:
        pytest.skip(ONLY_IN_FULL)


def real_file(name):
    only_in_full()
    if not (DATA / name).exists():
        pytest.skip(f"{name} is absent: set PYNB_DATA to a folder that holds it")
    return DATA / name


def absent(what):
    """Skip, except under .ci/run, which installs everything and so must not pass by skipping."""
    (pytest.fail if ALL_TESTS else pytest.skip)(f"{what} is not installed")


def program(name):
    only_in_full()
    return shutil.which(name, path=str(TOOLS / "bin")) or shutil.which(name) or absent(name)


def npm_package(name):
    only_in_full()
    folder = TOOLS / "node_modules" / name
    return folder if folder.exists() else absent(name)


def close_to(table, tolerance=1e-9):
    return [pytest.approx(row, abs=tolerance) for row in table]


def runtime(name):
    """The command that runs a script in another Python, with no site packages."""
    if name == "pyodide":
        return [
            program("node"),
            str(ROOT / "tests" / "run_pyodide.mjs"),
            str(npm_package("pyodide")),
        ]
    if name == "micropython":
        return [program(name)]
    return [sys.executable if name == "this" else program(name), "-I", "-S"]


RUNTIMES = ["this", "python-oldest", "python-newest", "pypy3", "pyodide", "micropython"]
