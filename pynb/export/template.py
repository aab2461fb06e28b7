"""From a file in templates/ to the code that one model needs.

A line of a template may end in *tags*, as in `#: bins curves`. It stays only if the model has one
of them. The comment above it and the block that it opens go with it. `Plan.tags` says what each
tag means.

A *slot*, such as `$start`, is where some of the model's data goes. In Python and JavaScript it is
written in double quotes, so that the template itself is valid code.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from pkgutil import get_data

TAGS = re.compile(r" +(?:#|//|--): ([a-z_ ]+)$")
COMMENT_MARKS = ("# ", "// ", "-- ")
SLOT = re.compile(r'"\$(\w+)"|\$(\w+)')
GONE = "\0"  # marks where a part was dropped


def read_file(path: str) -> str:
    """A file of this folder, which may lie inside a wheel."""
    package, _, _ = __name__.rpartition(".")
    source = get_data(package, path) or b""
    return source.decode().replace("\r\n", "\n")


def read_template(file_name: str, tags: Collection[str]) -> str:
    """A template, cut to these tags. Its first paragraph is about the template, and is left out."""
    _, _, code = read_file(f"templates/{file_name}").partition("\n\n")
    return cut(code, tags)


def cut(code: str, tags: Collection[str]) -> str:
    """The code without its tags, and without the parts whose tags are not among these.

    >>> cut("a = 1  #: x y\\n# Why.\\nif a:  #: z\\n    b = 2\\n", {"x"})
    'a = 1\\n'
    """
    kept: list[str] = []
    comment: list[str] = []  # It waits for the line that it is about.
    dropped_indent = None  # of the line whose block is being dropped
    for line in code.splitlines():
        if not line:
            kept += [*comment, line]
            comment = []
            continue
        if dropped_indent is not None and is_in_block(line, dropped_indent):
            kept.append(GONE)
            continue
        dropped_indent = None
        found = TAGS.search(line)
        if not found and line.lstrip().startswith(COMMENT_MARKS):
            comment.append(line)
            continue
        if found and set(found[1].split()).isdisjoint(tags):
            dropped_indent = indent_of(line)
            kept.append(GONE)
        else:
            kept += [*comment, TAGS.sub("", line)]
        comment = []
    return closed_up("\n".join([*kept, *comment, ""]))


def closed_up(code: str) -> str:
    """Of the gaps on each side of a dropped part, keep only the widest."""

    def widest(found: re.Match[str]) -> str:
        return max(found[0].split(GONE), key=len)

    return re.sub(f"\n*(?:{GONE}\n*)+", widest, code).lstrip("\n")


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def is_in_block(line: str, opening_indent: int) -> bool:
    """Whether a line is indented under the line that opened a block, or closes that block."""
    if indent_of(line) == opening_indent:
        return line.lstrip().startswith(("}", ")"))
    return indent_of(line) > opening_indent


def fill(code: str, pieces: Mapping[str, object]) -> str:
    """Put the pieces in their slots, all in one pass, so that no data is taken for a slot."""
    return SLOT.sub(lambda found: str(pieces[found[1] or found[2]]), code)
