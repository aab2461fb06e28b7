"""The manual's code prints what the pages show, and their links lead somewhere."""

import doctest
import inspect
import re
import shlex
import shutil
import sys

import pytest

import pynb
from pynb.cli import main
from tests.support import ROOT, slow

README = ROOT / "README.md"
RECIPES = ROOT / "docs" / "recipes.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]
PEERS = ("pandas", "sklearn")


def blocks_in(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def blocks(page, language):
    return blocks_in(page.read_text("utf-8"), language)


def pages(condition):
    chosen = [page for page in PAGES if condition(page)]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


@pytest.fixture
def scratch_folder(tmp_path, monkeypatch):
    """The examples are run from here. It has the project's example data."""
    shutil.copytree(ROOT / "examples" / "data", tmp_path / "examples" / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    for exported in tmp_path.glob("*.py"):  # Another page may write a module of the same name.
        sys.modules.pop(exported.stem, None)


def skip_without_peers(code):
    for peer in PEERS:
        if re.search(rf"(import|from) {peer}\b", code):
            pytest.importorskip(peer)


def assert_prints_what_it_shows(text, name):
    code = "\n".join(blocks_in(text, "pycon"))
    skip_without_peers(code)
    session = doctest.DocTestParser().get_doctest(code, {}, name, None, 0)
    result = doctest.DocTestRunner().run(session)
    assert result.attempted and not result.failed


@pages(lambda page: blocks(page, "pycon") and page != RECIPES)
def test_sessions_print_what_they_show(page, scratch_folder):
    assert_prints_what_it_shows(page.read_text("utf-8"), page.name)


@pytest.mark.parametrize(
    "recipe", RECIPES.read_text("utf-8").split("\n## ")[1:], ids=lambda text: text.splitlines()[0]
)
def test_each_recipe_runs_alone(recipe, scratch_folder):
    assert_prints_what_it_shows(recipe, RECIPES.name)


@slow
# The oracle's page needs the reader's own class, so the checker's tests run it.
@pages(lambda page: blocks(page, "python") and page.name != "oracle.md")
def test_scripts_pass_their_own_assertions(page, scratch_folder):
    script = "\n".join(blocks(page, "python"))
    skip_without_peers(script)
    assert "assert " in script
    exec(script, {"__name__": "page"})


def test_the_readmes_first_command_prints_what_it_shows(scratch_folder, capsys):
    [session] = blocks(README, "console")
    command, shown = session.split("\n", 1)
    assert main(shlex.split(command.removeprefix("$ python3 -m pynb"))) == 0
    printed = capsys.readouterr().out
    assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed
    assert (scratch_folder / "penguins.html").exists()


def test_the_readme_quotes_the_textbook():
    [excerpt] = blocks(README, "py")
    textbook = (ROOT / "pynb" / "textbook.py").read_text("utf-8")
    assert set(excerpt.splitlines()) <= set(textbook.splitlines())


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.*?\]\((.*?)\)", README.read_text("utf-8"), re.MULTILINE)
    assert sorted(ROOT / path for path in listed) == sorted(set(PAGES) - {README})


@pytest.mark.parametrize("name", [name for name in pynb.__all__ if name.endswith("NB")])
def test_the_api_page_has_each_models_parameters_methods_and_attributes(name):
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    model_type = getattr(pynb, name)
    [line] = re.findall(rf"^\| \[?`{name}`.*=.*", page, re.MULTILINE)
    shown = {key: eval(value) for key, value in re.findall(r"`(\w+)=(.*?)`", line)}
    defaults = model_type().get_params()
    assert shown == {key: defaults[key] for key in set(defaults) - {"fit_prior", "class_prior"}}
    members = [member for member, _ in inspect.getmembers(model_type) if member[0] != "_"]
    assert [member for member in members if not re.search(rf"`{member}[(`]", page)] == []


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors_of(page):
    """A heading's anchor is its words in lower case, joined by hyphens."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pages(lambda page: "](" in prose_of(page))
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r'(?:\]\(|src=")(?!http)([^)#"]*)#?([^)"]*)', prose_of(page)):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            assert anchor in anchors_of(target), f"{path}#{anchor}"
