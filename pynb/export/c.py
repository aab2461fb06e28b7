"""A predictor in one C header."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterable, Sequence
from math import inf, isfinite

from ..errors import PynbError, shown
from ..hints import Key, Logs
from .alphabet import LINE, Alphabet, Runs
from .layout import LONGEST_EXAMPLE, bracketed, example_row, header, template
from .plan import CategoryColumn, Curve, Plan, unwritable

FAR_FROM_ZERO = 2000  # deviations, past which a 32-bit float is coarse beside them
MOST_TERMS = 100  # in a sum of 32-bit floats that is to be good to 1e-3


def to_c(plan: Plan, name: str) -> str:
    if not re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name):
        raise PynbError(f"name {shown(name)} cannot start a name in C; use letters, digits and _")
    data = Data(plan, name)
    before, after = (
        re.sub(r"\b(model|MODEL)_", lambda match: (name if match[1] == "model" else name.upper()) + "_", code)
        for code in template("h", data.needs)
    )
    names = [f"{index} {quoted(key)}" if plan.named else str(index) for index, key in enumerate(plan.columns)]
    top = header(plan, "//", "NAN", quoted, names, usage(plan, name))
    return top + before + "\n".join(data.lines) + "\n" + after


def usage(plan: Plan, name: str) -> list[str]:
    if plan.kinds in ([], ["text"]):
        return [f'int k = {name}_predict_text("some UTF-8 text"); gives the index of a class, or -1.']
    cells = [
        "NAN"
        if cell is None or plan.kinds[column] == "text"
        else f"{name}_category({column}, {quoted(str(cell))})"
        if column in plan.learned
        else repr(cell)
        for column, cell in enumerate(example_row(plan))
    ]
    values = ", ".join(cells) if len(cells) <= LONGEST_EXAMPLE else "..."
    lines = [f"{name.upper()}_CELL row[{name.upper()}_COLUMNS] = {{{values}}};"]
    if plan.texts:
        texts = ", ".join(['"some UTF-8 text"'] * plan.kinds.count("text"))
        lines += [f"const char *texts[] = {{{texts}}}; has one for each text column, or NULL."]
    call = "predict_with_texts(row, texts)" if plan.texts else "predict(row)"
    lines += [f"int k = {name}_{call}; gives the index of a class, or -1."]
    lines += [
        f"A float may be too coarse for column {column}: #define {name.upper()}_CELL double first."
        for column, curves in plan.all_curves().items()
        if far_from_zero(curves)
    ]
    return lines


def far_from_zero(curves: list[Curve]) -> bool:
    return any(abs(curve.mean) * curve.scale > FAR_FROM_ZERO for curve in curves)


def needs_doubles(plan: Plan) -> bool:
    """Whether 32 bits could miss 1e-3: in a long sum, far from 0, or where curves are nearly as wide."""
    columns = plan.all_curves().values()
    if plan.texts or plan.counts or len(columns) + len(plan.bins) + len(plan.categories) > MOST_TERMS:
        return True
    for curves in columns:
        scales = sorted(curve.scale for curve in curves)
        nearly_as_wide = any(wider > 0.9999 * narrower for wider, narrower in zip(scales, scales[1:]))
        if nearly_as_wide or far_from_zero(curves) or not 1e-20 < scales[0] <= scales[-1] < 1e20:
            return True
    return False


class Data:
    """The model's constants. Parts share tables of logs, numbers and names, and say where theirs start."""

    def __init__(self, plan: Plan, prefix: str) -> None:
        self.prefix, self.cell, self.needs = prefix, f"{prefix.upper()}_CELL", plan.needs()
        self.lines: list[str] = []
        self.logs: list[Logs] = list(plan.counts)
        self.numbers: list[float] = []
        self.names: list[bytes] = []
        self.codes: list[float] = []
        self.real = double if needs_doubles(plan) else single

        self.define("CLASSES", len(plan.classes))
        self.define("COLUMNS", len(plan.columns))
        self.lines.append(f"typedef {'double' if self.real is double else 'float'} {prefix}_real;")
        labels = [utf8(str(label)) for label in plan.classes]
        self.table("char", f"class_names[][{max(map(len, labels)) + 1}]", list(map(string, labels)))
        self.table("float", "start[]", list(map(single, plan.start)))
        self.add_curves(plan)
        bins = [(part.column, len(part.edges), *self.place(part.logs, part.edges)) for part in plan.bins]
        self.structs("bins", "int column, count, logs, numbers;", bins)
        categories = list(map(self.category_column, plan.categories))
        self.structs("categories", "int column, count, logs, numbers, names, coded;", categories)
        if "presence" in self.needs:
            self.lines.append(
                f"static const {self.cell} {prefix}_threshold = {self.as_cell(plan.threshold)};"
            )
        if plan.gaps:
            self.table(self.cell, "gaps[]", list(map(self.as_cell, plan.gaps)))
        self.structs("required", "int feature, k;", plan.required)
        if plan.texts:
            self.add_texts(plan)
        self.add_shared_tables()

    def as_cell(self, x: float) -> str:
        """Rounded by the compiler as the caller's cells are, so that one equal to an edge stays equal."""
        return repr(x).removesuffix(".0") if rounded(x) == x else f"({self.cell}){double(x)}"

    def define(self, name: str, value: object) -> None:
        self.lines.append(f"#define {self.prefix.upper()}_{name} {value}")

    def table(self, kind: str, name: str, items: Sequence[str]) -> None:
        self.lines.append(bracketed(f"static const {kind} {self.prefix}_{name} = {{", items, "};"))

    def structs(self, name: str, fields: str, rows: Sequence[Iterable[object]]) -> None:
        if rows:
            self.table(
                f"struct {{ {fields} }}", f"{name}[]", ["{" + ", ".join(map(str, row)) + "}" for row in rows]
            )

    def place(self, logs: Iterable[Logs], numbers: Iterable[float] = ()) -> tuple[int, int]:
        starts = len(self.logs), len(self.numbers)
        self.logs += logs
        self.numbers += numbers
        return starts

    def add_curves(self, plan: Plan) -> None:
        size = f"[{self.prefix.upper()}_CLASSES]"
        fields = f"{self.prefix}_real mean{size}, scale{size}, peak{size}"
        self.structs("curves", f"{fields};", [self.by_field(part.curves) for part in plan.curves])
        columns = [part.column for part in plan.curves]
        if columns != list(range(len(columns))):  # Otherwise a tiny model is spared the list.
            self.needs.add("scattered")
            self.table("int", "curve_columns[]", list(map(str, columns)))
        rows = [(part.column, *self.by_field(part.curves)) for part in plan.twins]
        self.structs("twins", f"int column; {fields};", rows)
        rows = [
            (part.column, *self.by_field(part.curves), *map(self.real, part[2:])) for part in plan.clipped
        ]
        self.structs("clipped", f"int column; {fields}, clip, low, high;", rows)

    def by_field(self, curves: list[Curve]) -> list[str]:
        return [braced(map(self.real, field)) for field in zip(*curves)]

    def category_column(self, part: CategoryColumn) -> tuple[int, ...]:
        """A category that a float can hold is its own cell. Others go by their place in the header."""
        codes = {category: float(index) for index, category in enumerate(part.logs)}
        is_number = spelled_numbers(part) or (
            part.sort == "numbers"
            and all(abs(category) < 2**24 for category in codes)
            and len(set(map(rounded, codes))) == len(codes)
        )
        if is_number:
            codes = {category: float(category) for category in codes}
        by_code = sorted(codes, key=codes.__getitem__)
        names = {utf8(str(category)): code for category, code in codes.items()}
        if len(names) < len(codes):
            raise unwritable(list(codes), "C, which knows categories by their spelling,")
        starts = self.place([*map(part.logs.__getitem__, by_code), part.unseen], sorted(codes.values()))
        first = len(self.names)
        self.names += sorted(names)
        self.codes += [names[name] for name in sorted(names)]
        return part.column, len(codes), *starts, first, int(not is_number)

    def add_texts(self, plan: Plan) -> None:
        rows, required = [], []
        for text in plan.texts:
            tokens = [token for token in text.logs if "\0" not in token]  # No C string holds the rest.
            slot = plan.kinds[: text.column].count("text")
            rows.append(
                (slot, len(tokens), self.place(map(text.logs.__getitem__, tokens))[0], len(self.names))
            )
            self.names += map(utf8, tokens)
            required += [(tokens.index(token) if token in tokens else -1, k) for token, k in text.required]
        self.structs("texts", "int column, count, logs, names;", rows)
        self.structs("required", "int feature, k;", required)
        for name, size in zip(["SHORTEST", "LONGEST"], plan.ngram_range()):
            self.define(name, size)
        self.define("TOKEN_BYTES", max(map(len, self.names[len(self.codes) :]), default=0))
        self.define("MOST_TOKENS", max(row[1] for row in rows))

        alphabet = Alphabet(plan)
        self.structs("folds", "long first, last, to;", alphabet.folds)
        if "words" in self.needs:
            self.lines.append(f'static const char {self.prefix}_ascii_roles[] = "{alphabet.ascii_roles}";')
        self.add_runs("roles", alphabet.roles)

    def add_runs(self, name: str, runs: Runs) -> None:
        self.table("long", f"{name}_starts[]", list(map(hex, runs.starts)))
        self.table("char", f"{name}[][{LINE + 1}]", [f'"{line}"' for line in runs.lines])

    def add_shared_tables(self) -> None:
        """C has no empty arrays, so a table that nothing fills gets one entry."""
        if self.needs & {"bins", "categories", "counts", "texts"}:
            logs = [braced(map(single, each)) for each in self.logs or [[0.0]]]
            self.table("float", f"logs[][{self.prefix.upper()}_CLASSES]", logs)
        if self.needs & {"bins", "categories"}:
            self.table(self.cell, "numbers[]", list(map(self.as_cell, self.numbers or [0.0])))
        if "categories" in self.needs:
            self.define("UNSEEN", f"(({self.cell})-1e38)")
            self.table(self.cell, "codes[]", list(map(self.as_cell, self.codes or [0.0])))
        if self.needs & {"categories", "texts"}:
            self.add_names(self.names or [b""])

    def add_names(self, names: list[bytes]) -> None:
        """In rows, as C99 promises no string longer than 4,095 bytes."""
        width = max(min(60, sum(map(len, names)) + len(names)), max(map(len, names)) + 1)
        rows: list[list[bytes]] = []
        starts, used = [], width
        for name in names:
            if used + len(name) + 1 > width:
                rows.append([])
                used = 0
            starts.append((len(rows) - 1) * width + used)
            rows[-1].append(name)
            used += len(name) + 1
        self.table("char", f"names[][{width}]", [string(b"\0".join(row)) for row in rows])
        self.table(
            "unsigned " + ("short" if starts[-1] < 2**16 else "long"), "name_starts[]", [*map(str, starts)]
        )


def spelled_numbers(part: CategoryColumn) -> bool:
    """Whether the categories are whole numbers written as text, as those read from a table may be."""
    return part.sort == "text" and all(re.fullmatch("0|-?[1-9][0-9]{0,6}", text) for text in part.logs)


def braced(items: Iterable[str]) -> str:
    return bracketed("{", list(items), "}")


def rounded(x: float) -> float:
    return array("f", [x])[0]


def single(x: float) -> str:
    """The fewest digits that give the nearest 32-bit float."""
    if not isfinite(rounded(x)):
        return double(rounded(x))
    spellings = (repr(float(f"{rounded(x):.{digits}g}")) for digits in range(6, 10))
    return next(text for text in spellings if rounded(float(text)) == rounded(x)) + "f" if rounded(x) else "0"


def double(x: float) -> str:
    return repr(x) if isfinite(x) else "INFINITY" if x == inf else "-INFINITY"


def utf8(text: str) -> bytes:
    if "\0" in text:
        raise unwritable(text, "C")
    return text.encode("utf-8", "surrogatepass")


def string(data: bytes) -> str:
    """A question mark is escaped, as two could start a trigraph."""
    chars = [chr(byte) if 32 <= byte < 127 and byte not in b'"\\?' else f"\\{byte:03o}" for byte in data]
    return '"' + re.sub(r"\\000(?![0-7])", r"\\0", "".join(chars)) + '"'


def quoted(value: Key) -> str:
    return (
        str(value) if isinstance(value, (int, float)) else string(str(value).encode("utf-8", "surrogatepass"))
    )
