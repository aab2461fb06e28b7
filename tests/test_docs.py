"""The manual's code runs, and its links lead somewhere."""

import doctest
import re

import pytest

from tests.support import ROOT, slow

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL
    )


def pages(condition):
    return pytest.mark.parametrize(
        "page", list(filter(condition, PAGES)), ids=lambda page: page.name
    )


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


@pages(lambda page: blocks(page, "pycon"))
def test_sessions_print_what_they_show(page):
    session = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    result = doctest.DocTestRunner().run(session)
    assert result.attempted and not result.failed


@slow
# The oracle's page needs the reader's own class, so the checker's tests run it.
@pages(lambda page: blocks(page, "python") and page.name != "oracle.md")
def test_scripts_pass_their_own_assertions(page):
    script = "\n".join(blocks(page, "python"))
    if "from sklearn" in script:
        pytest.importorskip("sklearn")
    assert "assert " in script
    exec(script, {"__name__": "page"})


@pages(lambda page: "](" in page.read_text("utf-8"))
def test_links(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists()


def test_the_readme_quotes_the_textbook():
    [excerpt] = blocks(ROOT / "README.md", "py")
    assert set(excerpt.splitlines()) <= set(
        (ROOT / "pynb" / "textbook.py").read_text("utf-8").splitlines()
    )
