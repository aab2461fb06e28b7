"""A predictor in one C header."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import inf, isfinite, isnan, nan
from zlib import crc32

from ..errors import PynbError, shown
from ..hints import Key, Logs
from .alphabet import LINE, Alphabet
from .layout import bracketed, header, in_lines, template
from .plan import CategoryColumn, Curve, Plan, unwritable

FAR_FROM_ZERO = 2000  # deviations, past which a 32-bit float is coarse beside them
MOST_TERMS = 100  # in a sum of 32-bit floats that is to be good to 1e-3
LINE_OF_NAMES = 80  # bytes; a search goes straight to the right line, and reads along it


def to_c(plan: Plan, name: str) -> str:
    check_prefix(name)
    data = Data(plan, name)
    numbers = "\n".join(data.lines)
    # One model may be included twice. Another of the same name has another guard, and meets the #error.
    guard = f"PREDICTOR_{crc32(numbers.encode()):08X}"
    before, after = (with_prefix(code, name) for code in template("h", data.needs))
    names = [
        f"{index} {quoted(key)}" if plan.named else str(index)
        for index, key in enumerate(plan.columns)
    ]
    top = header(plan, "//", quoted, names, usage(plan, name))
    return top + before.replace("PREDICTOR_H\n", guard + "\n") + numbers + after


def check_prefix(name: str) -> None:
    if not (isinstance(name, str) and re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name)):
        raise PynbError(f"name {shown(name)} cannot start a name in C; use letters, digits and _")


def with_prefix(code: str, name: str) -> str:
    """The code with `name` in place of "model" at the start of each of its names."""
    prefixes = {"model_": f"{name}_", "MODEL_": f"{name.upper()}_"}
    return re.sub(r"\b(model|MODEL)_", lambda match: prefixes[match[0]], code)


def usage(plan: Plan, name: str) -> list[str]:
    if plan.kinds in ([], ["text"]):
        return [
            f'int k = {name}_predict_text("some UTF-8 text"); gives the index of a class, or -1.'
        ]
    lines = [
        f"{name.upper()}_CELL row[{name.upper()}_COLUMNS] = {{0}}; has a cell for each column."
    ]
    lines += [f'{name}_category(column, "its name") gives the cell for a category.'] * bool(
        plan.categories
    )
    size = plan.kinds.count("text")
    lines += [f"const char *texts[{size}] = {{0}}; has UTF-8 or NULL for each text column."] * bool(
        size
    )
    call = "predict_with_texts(row, texts)" if size else "predict(row)"
    lines += [f"int k = {name}_{call}; gives the index of a class, or -1."]
    lines += [
        f"A float may be too coarse for column {column}: #define {name.upper()}_CELL double first."
        for column, curves in plan.curves.items()
        if far_from_zero(curves)
    ]
    return lines


def far_from_zero(curves: list[Curve]) -> bool:
    return any(abs(curve.mean) * curve.scale > FAR_FROM_ZERO for curve in curves)


def needs_doubles(plan: Plan) -> bool:
    """Whether 32 bits could miss 1e-3: in a long sum, far from 0, or where curves are nearly as wide."""
    if len(plan.curves) + len(plan.bins) + len(plan.categories) + len(plan.counts) > MOST_TERMS:
        return True
    for curves in plan.curves.values():
        scales = sorted(curve.scale for curve in curves)
        nearly_as_wide = any(
            wider > 0.9999 * narrower for wider, narrower in zip(scales, scales[1:])
        )
        if nearly_as_wide or far_from_zero(curves) or not 1e-20 < scales[0] <= scales[-1] < 1e20:
            return True
    return False


class Data:
    """The model's constants. Parts share tables of logs, numbers and names, and say where theirs start."""

    def __init__(self, plan: Plan, prefix: str) -> None:
        self.prefix, self.macro, self.needs = prefix, prefix.upper(), plan.needs()
        self.lines: list[str] = []
        self.sizes: list[str] = []  # of the tables, in C
        # Counts and words start at 0, and no model has both.
        self.logs: list[Logs | None] = [
            *plan.counts,
            *([round(x, 6) for x in each] for each in plan.shared),
        ]
        self.numbers: list[float] = []
        self.names: list[dict[bytes, int]] = []  # for each column, what its names stand for
        self.needs |= {"doubles"} if needs_doubles(plan) else set()
        self.real = double if self.needs & {"doubles", "texts", "counts"} else single

        self.define("CLASSES", len(plan.classes))
        self.define("COLUMNS", len(plan.columns))
        self.lines.append(f"typedef {'double' if self.real is double else 'float'} {prefix}_real;")
        labels = [utf8(str(label)) for label in plan.classes]
        opening = f"static const char {prefix}_class_names[][{max(map(len, labels)) + 1}] = {{"
        self.lines.append(
            bracketed(opening, list(map(string, labels)), "};")
        )  # Callers read these in RAM.
        self.table("float", f"start[{len(labels)}]", map(single, plan.start or [0.0]))
        self.add_curves(plan)
        self.parts("bins", [self.place(*part) for part in plan.bins])
        self.parts("categories", list(map(self.category_column, plan.categories)))
        if "presence" in self.needs:
            self.define("THRESHOLD", f"(({self.macro}_CELL){plan.threshold})")
        self.table(f"{self.macro}_CELL", "gaps[]", map(self.as_cell, plan.gaps))
        required = self.add_texts(plan) if plan.texts else plan.required
        self.table("int", "required[][2]", map(braced, required))
        if self.names:
            self.add_names()
        logs = (braced(map(single, [nan] if each is None else each or [0.0])) for each in self.logs)
        self.table("float", f"logs[][{len(labels)}]", logs)
        if plan.bins or plan.categories:  # C has no empty arrays.
            self.table(f"{self.macro}_CELL", "numbers[]", map(self.as_cell, self.numbers or [0.0]))
        self.define("BYTES", f"(0L + {' + '.join(self.sizes)})")

    def as_cell(self, x: float) -> str:
        """Rounded by the compiler as the caller's cells are, so that one equal to an edge stays equal."""
        return repr(x).removesuffix(".0") if rounded(x) == x else f"({self.macro}_CELL){double(x)}"

    def define(self, name: str, value: object) -> None:
        self.lines.append(f"#define {self.macro}_{name} {value}")

    def table(self, kind: str, name: str, values: Iterable[object]) -> None:
        if items := list(map(str, values)):
            opening = f"static const {kind} {self.prefix}_{name} {self.macro}_FLASH = {{"
            self.lines.append(bracketed(opening, items, "};"))
            self.sizes.append(f"sizeof {self.prefix}_{name.partition('[')[0]}")

    def parts(self, name: str, rows: Sequence[Sequence[int]]) -> None:
        self.table(
            f"{self.prefix}_part", f"{name}[]", (braced([*row, 0, 0, 0][:7]) for row in rows)
        )

    def place(
        self, column: int, numbers: list[float], logs: Iterable[Logs | None]
    ) -> tuple[int, ...]:
        fields = column, len(numbers), len(self.numbers), len(self.logs)
        self.logs += logs
        self.numbers += numbers
        return fields

    def add_curves(self, plan: Plan) -> None:
        real = f"{self.prefix}_real"
        by_field = (
            [braced(map(self.real, field)) for field in zip(*each)] for each in plan.curves.values()
        )
        self.table(real, f"curves[][3][{len(plan.classes)}]", map(braced, by_field))
        self.table(
            real, "clips[][3]", (braced(map(self.real, each)) for each in plan.clips.values())
        )
        if list(plan.curves) != list(
            range(len(plan.curves))
        ):  # Otherwise a tiny model is spared the list.
            self.needs.add("scattered")
            self.table("int", "curve_columns[]", plan.curves)

    def category_column(self, part: CategoryColumn) -> tuple[int, ...]:
        """A category that a float can hold is its own cell. Others go by their place in the header."""
        categories = list(part.logs)
        is_number = own_cells(categories)
        if is_number:
            categories.sort(key=float)
        self.names.append({utf8(str(category)): index for index, category in enumerate(categories)})
        if len(self.names[-1]) < len(categories):
            raise unwritable(categories, "C, which knows categories by their spelling,")
        codes = list(map(float, categories if is_number else range(len(categories))))
        tells = any(part.logs.values())
        logs = (
            [part.unseen, *map(part.logs.__getitem__, categories)] if tells else [part.unseen, []]
        )
        return (
            *self.place(part.column, codes, logs),
            len(self.names) - 1,
            int(tells),
            int(not is_number),
        )

    def add_texts(self, plan: Plan) -> list[tuple[int, int]]:
        """Gives the tokens that are required, by their place among the names."""
        pairs = [[(shared, len(own)), *own] for shared, own in plan.own] or [[(0, 0)]]
        starts = list(accumulate(map(len, pairs), initial=0))
        own = [braced([k, single(round(x, 6))]) for each in pairs for k, x in each]
        self.table(f"{self.prefix}_pair", "own[]", own)
        slots = [plan.kinds[:column].count("text") for column in plan.texts]
        self.parts("texts", [(slot, 0, 0, 0, len(self.names) + j) for j, slot in enumerate(slots)])
        for places in plan.texts.values():  # No C string holds a token with a NUL.
            tokens = [token for token in sorted(places) if "\0" not in token]
            self.names.append({utf8(token): starts[places[token]] for token in tokens})
        for name, size in zip(["SHORTEST", "LONGEST"], plan.ngram_range()):
            self.define(name, size)
        alphabet = Alphabet(plan)
        self.table("long", "folds[][3]", map(braced, alphabet.folds))
        self.table("long", "role_starts[]", alphabet.starts)
        self.table("char", f"roles[][{LINE + 1}]", (f'"{line}"' for line in alphabet.roles))
        return [(tokens.index(token) if token in tokens else -1, k) for token, k in plan.required]

    def add_names(self) -> None:
        """Each column's names, sorted and in lines, as C99 promises no string longer than 4,095 bytes."""
        longest = max([len(name) for names in self.names for name in names], default=0)
        by_column = [
            in_lines(sorted(names), max(longest, LINE_OF_NAMES), 1) for names in self.names
        ]
        lines = [line for each in by_column for line in each]
        texts = list(map(b"\0".join, lines))
        meanings = [names[name] for names in self.names for name in sorted(names)] or [0]
        self.define("LONGEST_NAME", longest)
        literals = [string(text, "readable" in self.needs) for text in texts]
        self.table("char", f"names[][{max(map(len, texts)) + 1}]", literals)
        self.table("int", "first_lines[]", accumulate(map(len, by_column), initial=0))
        self.table("int", "first_names[]", accumulate(map(len, lines), initial=0))
        self.table("unsigned short" if max(meanings) < 2**16 else "int", "meanings[]", meanings)


def own_cells(categories: Sequence[Key]) -> bool:
    """Whether the categories are numbers that a float tells apart, so that each is its own cell.

    Whole numbers may be written as text, as those read from a table are.
    """
    if all(isinstance(category, str) for category in categories):
        return all(re.fullmatch("0|-?[1-9][0-9]{0,6}", text) for text in categories)
    if all(isinstance(category, (int, float)) and abs(category) < 2**24 for category in categories):
        return len(set(map(rounded, categories))) == len(categories)
    return False


def braced(items: Iterable[object]) -> str:
    return bracketed("{", list(map(str, items)), "}")


def rounded(x: float) -> float:
    return array("f", [x])[0]


def single(x: float) -> str:
    """The fewest digits that give the nearest 32-bit float."""
    if not isfinite(rounded(x)):
        return double(rounded(x))
    spellings = (repr(float(f"{rounded(x):.{digits}g}")) for digits in range(6, 10))
    return (
        next(text for text in spellings if rounded(float(text)) == rounded(x)) + "f"
        if rounded(x)
        else "0"
    )


def double(x: float) -> str:
    return (
        repr(x) if isfinite(x) else "NAN" if isnan(x) else "INFINITY" if x == inf else "-INFINITY"
    )


def utf8(text: str) -> bytes:
    if "\0" in text:
        raise unwritable(text, "C")
    return text.encode("utf-8", "surrogatepass")


def string(data: bytes, raw: bool = False) -> str:
    """With `raw`, letters are not escaped. A question mark always is, as two could start a trigraph."""
    text = ""
    for char in data.decode("utf-8", "surrogatepass"):
        is_plain = char.isprintable() and char not in '"\\?' and (raw or char.isascii())
        text += (
            char
            if is_plain
            else "".join(map("\\{:03o}".format, char.encode("utf-8", "surrogatepass")))
        )
    return '"' + re.sub(r"\\000(?![0-7])", r"\\0", text) + '"'


def quoted(value: Key) -> str:
    if value is None or isinstance(value, (int, float)):
        return "NAN" if value is None else str(value)
    return string(str(value).encode("utf-8", "surrogatepass"))
