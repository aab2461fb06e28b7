"""From the files of `parts/` to one text, without what only a package or a type checker needs."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import cache

from ..template import cut, read_file

DOCSTRING = re.compile(r'\A"""(.*)"""\n')
# An import with a tag does not match, so it brings in no part.
PART_IMPORT = re.compile(r"^from \.(\w+) import [\w, ]+$", re.MULTILINE)
IMPORT = re.compile(r"^(?:from|import) .*\n", re.MULTILINE)
# One line for each module stands in for the parts' own imports.
IMPORTS = "import gc\nimport json\nfrom math import exp, log, sqrt\n"
CHECKER_NOTE = re.compile(r"  # (?:fmt: skip|type: ignore\[.*?\])")

# The traces of what was left out.
PARAMETERS_ON_A_LINE = re.compile(r"(def \w+\()\n +(.*)\n +\):")
GAP_AFTER_OPENING = re.compile(r"^(class .*:)\n+", re.MULTILINE)
WIDE_GAP = re.compile(r"\n{4,}")


def code_of(parts: list[str]) -> str:
    """These parts in one text, each after those that it imports."""
    in_order: list[str] = []

    def add(part: str) -> None:
        if part not in in_order:
            for imported in PART_IMPORT.findall(source_of(part)):
                add(imported)
            in_order.append(part)

    for part in parts:
        add(part)
    code = cut("\n\n".join([IMPORTS, *map(section_of, in_order)]), in_order)
    code = GAP_AFTER_OPENING.sub(r"\1\n", code)
    return WIDE_GAP.sub("\n\n\n", code)


@cache
def source_of(part: str) -> str:
    return read_file(f"learner/parts/{part}.py")


@cache
def section_of(part: str) -> str:
    """A part's code, with its docstring for a heading."""
    source = without_annotations(source_of(part))
    source = DOCSTRING.sub(r"# ---- \1\n", source)
    source = IMPORT.sub("", source)
    source = CHECKER_NOTE.sub("", source)
    return PARAMETERS_ON_A_LINE.sub(r"\1\2):", source)


def without_annotations(source: str) -> str:
    """MicroPython has no `typing`, and a board would spend its heap on parsing them.

    The source must be ASCII, and each annotation on one line.

    >>> without_annotations("def f(x: list[int], n: int = 1) -> None: y: float = 2")
    'def f(x, n=1): y = 2'
    """
    lines = source.split("\n")
    found = list(annotations_in(ast.parse(source)))
    # Going backwards leaves the places of the earlier ones as they are.
    found.sort(key=lambda pair: (pair[1].lineno, pair[1].col_offset), reverse=True)
    for owner, annotation in found:
        line = lines[annotation.lineno - 1]
        before = line[: annotation.col_offset].removesuffix(": ").removesuffix(" -> ")
        after = line[annotation.end_col_offset :]
        if isinstance(owner, ast.arg):
            after = re.sub("^ = ", "=", after)
        lines[annotation.lineno - 1] = before + after
    return "\n".join(lines)


def annotations_in(tree: ast.AST) -> Iterator[tuple[ast.AST, ast.expr]]:
    """Each annotation, after the parameter, variable or function that it belongs to."""
    for node in ast.walk(tree):
        if isinstance(node, (ast.arg, ast.AnnAssign)) and node.annotation:
            yield node, node.annotation
        elif isinstance(node, ast.FunctionDef) and node.returns:
            yield node, node.returns
