"""The commands of docs/cli.md print what the page shows."""

import doctest
import re
import shlex
import shutil

from tests.support import ROOT


def test_the_commands_print_what_the_page_shows(shell):
    shutil.copytree(ROOT / "examples" / "data", ".", dirs_exist_ok=True)
    page = (ROOT / "docs" / "cli.md").read_text("utf-8")
    examples = re.findall(r"(?ms)^\$ pynb ([^\n]*)\n(.*?)(?=^\$ |^```)", page)
    assert len(examples) == page.count("$ pynb")
    stale = []
    for command, shown in examples:
        printed = shell.run(*shlex.split(command)) + shell.err
        if not doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS):
            stale.append(f"$ pynb {command}\n" + "\n".join(printed.splitlines()[:30]))
    assert not stale, "docs/cli.md should show:\n" + "\n".join(stale)
