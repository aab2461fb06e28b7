"""One Python file that runs alone: pynb's own source, joined, with or without a fitted model."""

from __future__ import annotations

import ast
from importlib import import_module
from pkgutil import get_data
from typing import Any

from .. import __version__
from ..classifier import Classifier
from ..errors import PynbError, shown
from ..models.mixed import KINDS, OWN_KINDS
from ..store import MODELS, laid_out, to_document, to_text

PACKAGE = __name__.rsplit(".", 2)[0]
LEFT_OUT = ["hints", "store/files"]  # An exported model has no annotations, and touches no file.
SHORTCUTS = {
    "arrays",
    "quick",
}  # A block that imports one of these files only buys speed, so it is dropped.
Parts = list[tuple[str, ast.stmt]]  # top-level statements, each with the file that it came from


def to_source(model: Classifier | None = None) -> str:
    """The text of a module that offers `model`, `dumps` and `loads`; without a model, all the classes.

    >>> from pynb import GaussianNB
    >>> "class GaussianNB" in to_source(GaussianNB().fit([[0], [1]], ["a", "b"]))
    True
    """
    document = None if model is None else to_document(model)
    for column, kind in model._kinds().items() if model else ():
        if kind in KINDS and kind not in OWN_KINDS:
            raise PynbError(
                f"column {shown(column)}: the code of its kind, {shown(kind)}, cannot be exported"
            )
    classes = sorted(MODELS) if document is None else [document["model"]]
    parts = joined("store/__init__")
    for _, node in parts:
        if isinstance(node, ast.Assign) and defined(node) == {"CLASSES"}:
            node.value = ast.Tuple([ast.Name(name, ast.Load()) for name in classes], ast.Load())
    stand_ins = [
        node for node in statements("export/stand_ins")[0] if isinstance(node, ast.FunctionDef)
    ]
    needed = reachable({"dumps", "loads", *classes}, [node for _, node in parts] + stand_ins)
    stand_ins = [node for node in stand_ins if node.name in needed]

    offers = ", ".join(classes if model is None else ["model"] + classes)
    lines = [
        f'"""Naive Bayes, exported by pynb {__version__}. Offers {offers}, dumps, loads and PynbError."""'
    ]
    lines += imports([node for _, node in parts], needed, {node.name for node in stand_ins})
    section = ""
    for file, node in parts:
        if not isinstance(node, ast.ImportFrom) and defined(node) & needed:
            lines += [f"\n# {file}.py"] * (file != section) + ["", ast.unparse(node)]
            section = file
    lines += ["\n# Stand-ins for what MicroPython lacks\n\nif MICROPYTHON:"]
    lines += ["    " + line for node in stand_ins for line in ast.unparse(node).splitlines()]
    source = "\n".join(map(with_tabs, "\n".join(lines).split("\n")))
    if document is not None:
        source += f"\n\n# The fitted model\n\nmodel = {loading(document)}"
    return source.encode("ascii", "backslashreplace").decode() + "\n"


def loading(document: dict[str, Any]) -> str:
    """An expression for the model. `ascii` writes each label and word as data, whatever quotes it holds."""
    text = to_text(document)
    if len(text) < 10_000:  # A literal starts sooner, as it needs no `json`.
        return f"from_document({laid_out(document, ascii)})"
    # MicroPython confuses short literals once it has seen 65,536, so a vocabulary stays in one string.
    return "loads(\n" + "\n".join(map(ascii, text.split("\n"))) + "\n)"


class WithoutNotes(ast.NodeTransformer):
    """Drops annotations and docstrings, which a small board would have to parse and keep."""

    def __init__(self) -> None:
        self.imports: list[ast.ImportFrom] = []  # of pynb's own files, which are joined instead

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        self.imports += [node] if node.level else []
        return None if node.level else node

    def visit_If(self, node: ast.If) -> ast.AST | None:
        is_dropped = mentioned(node.test) == {"TYPE_CHECKING"} or is_shortcut(node)
        return None if is_dropped else self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        return None if defined(node) == {"TYPE_CHECKING"} else self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        return node.value and ast.Assign([node.target], self.visit(node.value), lineno=node.lineno)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        """As a call of `format`: some Pythons unparse an f-string in a way that older ones cannot read."""
        arguments: list[ast.expr] = []
        template = ast.Constant(format_template(node, arguments))
        return ast.Call(
            ast.Attribute(template, "format", ast.Load()), list(map(self.visit, arguments)), []
        )

    def visit_FunctionDef(self, node: Any) -> ast.AST | None:
        if node.name == "__reduce_ex__" or is_shortcut(node):  # The first names the package.
            return None
        node.returns = None
        self.generic_visit(node)
        node.body = node.body or [ast.Pass()]
        return node  # type: ignore[no-any-return]

    visit_ClassDef = visit_FunctionDef


def is_shortcut(block: ast.If | ast.FunctionDef) -> bool:
    modules = [node.module or "" for node in block.body if isinstance(node, ast.ImportFrom)]
    return any(module.rpartition(".")[2] in SHORTCUTS for module in modules)


def format_template(node: ast.AST, arguments: list[ast.expr]) -> str:
    """An f-string, or a piece of one, with each expression moved to `arguments`."""
    if isinstance(node, ast.JoinedStr):
        return "".join([format_template(piece, arguments) for piece in node.values])
    if isinstance(node, ast.FormattedValue):
        arguments.append(node.value)
        conversion = "!" + chr(node.conversion) if node.conversion > 0 else ""
        spec = ":" + format_template(node.format_spec, arguments) if node.format_spec else ""
        return "{" + conversion + spec + "}"
    return str(ast.literal_eval(node)).replace("{", "{{").replace("}", "}}")


def statements(file: str) -> tuple[list[ast.stmt], list[str], list[str]]:
    """A file's statements, the files that it imports at its top, and those that its functions import."""
    cleaner = WithoutNotes()
    tree = cleaner.visit(ast.parse(get_data(PACKAGE, file + ".py") or b""))
    first = [imported_file(file, node) for node in cleaner.imports if not node.col_offset]
    return (
        tree.body,
        first,
        [imported_file(file, node) for node in cleaner.imports if node.col_offset],
    )


def imported_file(importer: str, node: ast.ImportFrom) -> str:
    path = importer.split("/")[: -node.level] + (node.module or "").split(".")
    is_folder = hasattr(import_module(".".join([PACKAGE, *path])), "__path__")
    return "/".join(path + ["__init__"] * is_folder)


def joined(root: str) -> Parts:
    """The statements of a file and all that it needs, each file's after those that it imports at its top."""
    parts: Parts = []
    waiting, visited = [root], set(LEFT_OUT)

    def join(file: str) -> None:
        if file not in visited:
            visited.add(file)
            nodes, first, late = statements(file)
            waiting.extend(late)
            for each in first:
                join(each)
            parts.extend((file, node) for node in nodes)

    for file in waiting:
        join(file)
    return parts


def mentioned(node: ast.AST) -> set[str]:
    """The names that a statement uses, less the arguments and local variables of its functions."""
    if isinstance(node, ast.Name):
        return {node.id}
    names = {name for child in ast.iter_child_nodes(node) for name in mentioned(child)}
    if isinstance(node, ast.FunctionDef):
        names -= {
            inner.id
            for inner in ast.walk(node)
            if isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Store)
        }
        names -= {argument.arg for argument in node.args.args}
    return names


def defined(node: ast.stmt) -> set[str]:
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return {node.name}
    if isinstance(node, ast.Assign):
        return mentioned(node.targets[0])
    return defined(node.body[0]) if isinstance(node, ast.Try) else set()


def reachable(roots: set[str], nodes: list[Any]) -> set[str]:
    uses: dict[str, set[str]] = {}
    for node in nodes:
        for name in defined(node):
            uses.setdefault(name, set()).update(mentioned(node))
    needed: set[str] = set()
    while roots:
        needed |= roots
        roots = {used for name in roots for used in uses.get(name, ())} - needed
    return needed


def imports(nodes: list[ast.stmt], needed: set[str], replaced: set[str]) -> list[str]:
    """The standard library's part. What has a stand-in is imported only where it exists."""
    wanted: dict[tuple[bool, str | None], set[str]] = {}
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                name = alias.asname or alias.name
                if name in needed:
                    wanted.setdefault((name in replaced, node.module), set()).add(
                        ast.unparse(alias)
                    )
    lines: tuple[list[str], list[str]] = [], []
    for (optional, module), names in sorted(wanted.items()):
        lines[optional].append(
            "    " * optional + f"from {module} import {', '.join(sorted(names))}"
        )
    return [
        *lines[0],
        "try:",
        *lines[1],
        "    MICROPYTHON = False",
        "except ImportError:",
        "    MICROPYTHON = True",
    ]


def with_tabs(line: str) -> str:
    """Tabs make the file smaller. No literal spans lines, as `unparse` escapes line ends."""
    code = line.lstrip(" ")
    return "\t" * ((len(line) - len(code)) // 4) + code
