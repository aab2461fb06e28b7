"""A predictor in one C header. templates/predictor.h says what each table holds."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import nan
from zlib import crc32

from ..hints import Logs
from .alphabet import LINE_OF_RUNS, Alphabet
from .c_syntax import (
    braced,
    categories_by_name,
    cell_literal,
    cells_of,
    check_prefix,
    column_names,
    double_literal,
    float_literal,
    in_comment,
    own_cells,
    string_literal,
    utf8,
    with_prefix,
)
from .layout import commas, in_lines
from .plan import BinColumn, CategoryColumn, ClippedColumn, Curve, CurveColumn, GapColumn, Plan
from .preface import preface
from .template import fill, read_template

# Floats of 32 bits are to give probabilities to 1e-3. Past any of these limits they may not.
FAR_FROM_ZERO = 2000  # mean · scale, which is about the mean in deviations
MOST_TERMS = 100  # in one sum
NEARLY_AS_WIDE = 0.9999  # the ratio of two curves' scales
SMALLEST_SCALE, LARGEST_SCALE = 1e-20, 1e20

WORD_DECIMALS = 6  # of a word's log, which is about all that a float keeps
LINE_OF_NAMES = 80  # bytes; also, C99 promises no string longer than 4,095
UNSIGNED_SHORTS = 2**16


def to_c(plan: Plan, name: str) -> str:
    """`name` starts every name in the header."""
    check_prefix(name)
    tags = plan.tags()
    if needs_doubles(plan):
        tags.add("doubles")
    if tags & {"bins", "categories", "gaps", "counts", "texts"}:
        tags.add("logs")
    pieces = Constants(plan, name, tags).pieces()
    # One model may be included twice. Another of its name has another guard, and meets the #error.
    checksum = crc32(repr(pieces).encode())
    pieces["guard"] = f"{name.upper()}_PREDICTOR_{checksum:08X}"
    code = with_prefix(read_template("predictor.h", tags), name)

    columns = column_names(plan.columns, plan.has_names)
    return preface(plan, "//", in_comment, columns, usage(plan, name)) + fill(code, pieces)


def usage(plan: Plan, name: str) -> list[str]:
    """The lines of the first comment that say how to call this model."""
    answer = "gives the index of a class, or -1."
    if plan.kinds in ([], ["text"]):
        return [f'int k = {name}_predict_text("some UTF-8 text"); {answer}']
    macro = name.upper()
    lines = [f"{macro}_CELL row[{macro}_COLUMNS] = {{0}}; has a cell for each column."]
    if plan.categories:
        lines.append(f'{name}_category(column, "its name") gives the cell for a category.')
    if texts := plan.kinds.count("text"):
        lines.append(f"const char *texts[{texts}] = {{0}}; has UTF-8 or NULL for each text column.")
        lines.append(f"int k = {name}_predict_with_texts(row, texts); {answer}")
    else:
        lines.append(f"int k = {name}_predict(row); {answer}")
    for part in curve_columns(plan):
        if is_far_from_zero(part.curves):
            advice = f"#define {macro}_CELL double first"
            lines.append(f"A float may be too coarse for column {part.column}: {advice}.")
    return lines


def curve_columns(plan: Plan) -> list[CurveColumn | ClippedColumn]:
    """A model has only one of the two kinds, so one table in C serves both."""
    return [*plan.curves, *plan.clipped]


def is_far_from_zero(curves: list[Curve]) -> bool:
    return any(abs(curve.mean) * curve.scale > FAR_FROM_ZERO for curve in curves)


def needs_doubles(plan: Plan) -> bool:
    curves = curve_columns(plan)
    terms = len(curves) + len(plan.bins) + len(plan.categories) + len(plan.gaps) + len(plan.counts)
    return terms > MOST_TERMS or any(is_too_fine_for_floats(part.curves) for part in curves)


def is_too_fine_for_floats(curves: list[Curve]) -> bool:
    scales = sorted(curve.scale for curve in curves)
    if scales[0] <= SMALLEST_SCALE or scales[-1] >= LARGEST_SCALE:
        return True
    # Far out, two such curves differ by a small remainder of two large squares.
    if any(wider > NEARLY_AS_WIDE * narrower for wider, narrower in zip(scales, scales[1:])):
        return True
    return is_far_from_zero(curves)


def array(items: Iterable[object]) -> str:
    """The initializer of a table. C has no empty arrays, so an empty table gets a 0."""
    lines = commas(str(item) for item in items) or "0"
    return "{\n    " + lines.replace("\n", "\n    ") + "\n}"


def record(**fields: object) -> str:
    """The initializer of a struct, whose fields must be given in the template's order."""
    return braced(fields.values())


class Constants:
    """The model's tables. Columns share those of logs, numbers and names, each from its start."""

    def __init__(self, plan: Plan, name: str, tags: set[str]) -> None:
        self.plan = plan
        self.macro = name.upper()
        self.unescaped = "unescaped" in tags
        self.has_doubles = bool(tags & {"doubles", "texts", "counts"})
        self.numbers: list[float] = []
        self.name_lists: list[dict[bytes, int]] = []  # what each name of a column stands for
        # The logs of counts and those of words both start at line 0. No model has both.
        self.logs: list[Logs | None] = list(plan.counts)
        for logs in plan.vocabulary.shared:
            self.logs.append([round(log, WORD_DECIMALS) for log in logs])

    def pieces(self) -> dict[str, object]:
        """What goes in the template's slots."""
        plan = self.plan
        labels = [utf8(str(label)) for label in plan.classes]
        pieces: dict[str, object] = {
            "real": "double" if self.has_doubles else "float",
            "class_count": len(plan.classes),
            "column_count": len(plan.columns),
            "threshold": plan.threshold or 0.0,
            "class_name_size": max(map(len, labels)) + 1,
            "class_names": array(map(string_literal, labels)),
            "start": array(map(float_literal, plan.start)),
            "curves": array(map(self.curve_column, curve_columns(plan))),
            "bins": array(map(self.bin_column, plan.bins)),
            "categories": array(map(self.category_column, plan.categories)),
            "gaps": array(map(self.gap_column, plan.gaps)),
            "required": array(self.requirements()),
            "missing_numbers": array(map(self.cell, plan.rules.missing_numbers)),
        }
        if plan.texts:
            pieces |= self.text_pieces()
        # The shared tables come last, as the columns have filled them.
        pieces["numbers"] = array(map(self.cell, self.numbers))
        pieces["logs"] = array(map(line_of_logs, self.logs))
        if self.name_lists:
            pieces |= self.name_pieces()
        return pieces

    def real(self, x: float) -> str:
        return double_literal(x) if self.has_doubles else float_literal(x)

    def cell(self, x: float) -> str:
        return cell_literal(x, self.macro)

    def add_numbers(self, numbers: Sequence[float]) -> int:
        """Add to the shared table, and give the place of the first."""
        self.numbers += numbers
        return len(self.numbers) - len(numbers)

    def add_logs(self, lines: Sequence[Logs | None]) -> int:
        self.logs += lines
        return len(self.logs) - len(lines)

    def add_names(self, meanings: dict[bytes, int]) -> int:
        self.name_lists.append(meanings)
        return len(self.name_lists) - 1

    def curve_column(self, part: CurveColumn | ClippedColumn) -> str:
        clipping = {}
        if isinstance(part, ClippedColumn):
            clipping["lowest"] = self.cell(part.lowest)
            clipping["highest"] = self.cell(part.highest)
            clipping["clip"] = self.real(part.clip)
        return record(
            column=part.column,
            **clipping,
            means=braced(self.real(curve.mean) for curve in part.curves),
            scales=braced(self.real(curve.scale) for curve in part.curves),
            peaks=braced(self.real(curve.peak) for curve in part.curves),
        )

    def bin_column(self, part: BinColumn) -> str:
        return record(
            column=part.column,
            edge_count=len(part.edges),
            first_edge=self.add_numbers(part.edges),
            first_logs=self.add_logs(part.logs),
            lowest=self.cell(part.lowest),
            highest=self.cell(part.highest),
        )

    def category_column(self, part: CategoryColumn) -> str:
        """A `model_category_column`. Its cells, logs and names go in the shared tables."""
        by_category = cells_of(self.plan.learned_categories(part))
        learned = sorted(by_category, key=by_category.__getitem__)  # The header searches the cells.
        cells = [by_category[category] for category in learned]
        places = {category: place for place, category in enumerate(learned)}
        by_name = categories_by_name(learned, self.plan.rules.spellings.get(part.column, {}))
        names = {name: places[category] for name, category in by_name.items()}
        # One more cell follows the categories', for the names that stand for a gap.
        for gap in self.plan.gaps:
            if gap.column == part.column:
                names |= {utf8(str(blank)): len(cells) for blank in gap.blanks}

        shares_logs = not any(part.logs.values())
        logs = [[]] if shares_logs else [part.logs[category] for category in learned]
        return record(
            column=part.column,
            category_count=len(learned),
            first_cell=self.add_numbers([*cells, nan]),
            first_logs=self.add_logs([part.unseen, *logs]),
            name_list=self.add_names(names),
            shares_logs=int(shares_logs),
            is_coded=int(not own_cells(learned)),
        )

    def gap_column(self, part: GapColumn) -> str:
        kind = self.plan.kinds[part.column]
        constant = {"text": "TEXT", "categorical": "CATEGORY"}.get(kind, "NUMBER")
        return record(
            column=self.among_texts(part.column) if kind == "text" else part.column,
            first_logs=self.add_logs([part.if_missing, part.if_present]),
            kind=f"{self.macro}_{constant}",
        )

    def among_texts(self, column: int) -> int:
        return self.plan.kinds[:column].count("text")

    def requirements(self) -> list[str]:
        """A token goes by its place among the names, or −1 if C cannot hold it."""
        if not self.plan.texts:
            return [record(feature=each.feature, k=each.k) for each in self.plan.required]
        places = {token: place for place, token in enumerate(writable(self.plan.tokens()))}
        return [
            record(feature=places.get(each.feature, -1), k=each.k) for each in self.plan.required
        ]

    def text_pieces(self) -> dict[str, object]:
        """The slots that split text into tokens, and give each token's logs."""
        plan = self.plan
        texts = []
        for text in plan.texts:
            names = {utf8(token): text.places[token] for token in writable(text.places)}
            texts.append(
                record(text=self.among_texts(text.column), name_list=self.add_names(names))
            )

        words = []
        own_logs: list[str] = []
        for word in plan.vocabulary.words:
            words.append(record(shared_logs=word.shared, first_own=len(own_logs)))
            for k, log in word.own:
                own_logs.append(record(k=k, log=float_literal(round(log, WORD_DECIMALS))))
        # One more of each marks the end of the last word's, and keeps the tables from being empty.
        words.append(record(shared_logs=0, first_own=len(own_logs)))
        own_logs.append(record(k=0, log=0))

        shortest, longest = plan.ngram_range()
        alphabet = Alphabet(plan.tokenizer, plan.tokens())
        return {
            "shortest": shortest,
            "longest": longest,
            "texts": array(texts),
            "words": array(words),
            "own_logs": array(own_logs),
            "folds": array(map(braced, alphabet.folds)),
            "runs_size": LINE_OF_RUNS + 1,
            "role_runs": array(f'"{line}"' for line in alphabet.roles),
            "role_starts": array(alphabet.starts),
        }

    def name_pieces(self) -> dict[str, object]:
        """The slots that `model_find` searches: all categories and tokens, in sorted lines."""
        longest = max((len(name) for names in self.name_lists for name in names), default=0)
        lines: list[list[bytes]] = []
        first_lines = [0]
        meanings = []
        for names in self.name_lists:
            lines += in_lines(sorted(names), max(longest, LINE_OF_NAMES), gap=1)
            first_lines.append(len(lines))
            meanings += [names[name] for name in sorted(names)]
        joined = [b"\0".join(line) for line in lines]
        is_short = max(meanings, default=0) < UNSIGNED_SHORTS
        return {
            "longest_name": longest,
            "line_size": max(map(len, joined)) + 1,
            "names": array(string_literal(line, self.unescaped) for line in joined),
            "first_lines": array(first_lines),
            "first_names": array(accumulate(map(len, lines), initial=0)),
            "meaning_type": "unsigned short" if is_short else "int",
            "meanings": array(meanings),
        }


def writable(tokens: Iterable[str]) -> list[str]:
    """The tokens in order, but for any with a NUL, which no string in C can hold."""
    return sorted(token for token in tokens if "\0" not in token)


def line_of_logs(logs: Logs | None) -> str:
    """C fills the rest of a short line with zeros."""
    if logs is None:
        return "{NAN}"
    return braced(map(float_literal, logs or [0.0]))
