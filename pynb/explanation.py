"""Why a row got its label: as data, as a table, and as a calculation by hand."""

from __future__ import annotations

from math import exp, inf

from .hints import Any, Formulas, Key, Label, Logs, Sequence, Term
from .probability import log_sum_exp
from .scorer import posteriors
from .tables import ODDS

Line = tuple[str, Logs, Formulas]  # a name, its logs, and for each class their formula

# Control codes, line breaks, overrides of the writing direction, and halves of characters.
CONTROLS = ((0, 0x1F), (0x7F, 0x9F), (0x2028, 0x202E), (0x2066, 0x2069), (0xD800, 0xDFFF))
# A line always has room for a feature, two classes and the class that it favours.
LINE_WIDTH, FEATURE_WIDTH, LABEL_WIDTH = 80, 26, 16
TERMS_SHOWN = 20


class Explanation:
    """For each class, `log_prior` plus its entry in each of `terms` is the joint log probability.

    `terms` runs from the strongest evidence to the weakest. `skipped` lists what was left out:
    missing cells, unseen categories and words, and columns that had one value in training.

    Printed, it fits a terminal: it keeps the likeliest classes and the strongest terms, and shortens
    long names. The attributes hold everything.
    """

    def __init__(
        self, classes: list[Label], scores: Logs, log_priors: Logs, terms: list[Term]
    ) -> None:
        ranking = sorted(range(len(classes)), key=lambda k: (-scores[k], k))
        best, rival = ranking[0], ranking[:2][-1]
        used = [(feature, logs) for feature, logs in terms if logs]
        margins = [
            0.0 if logs[best] == logs[rival] else logs[best] - logs[rival] for _, logs in used
        ]
        self._strongest = sorted(range(len(used)), key=lambda i: (-abs(margins[i]), i))
        self._classes, self._ranking, [self._shares] = (
            list(classes),
            ranking,
            posteriors([scores], [best]),
        )
        self._prior: Line = "prior", log_priors, ()
        self._lines: list[Line] = [(feature_name(feature), logs, ()) for feature, logs in used]
        self._is_weighted = False
        self.label: Label = classes[best]
        self.log_prior: dict[Label, float] = dict(zip(classes, log_priors))
        self.terms = {used[i][0]: dict(zip(classes, used[i][1])) for i in self._strongest}
        self.skipped: list[Key] = [feature for feature, logs in terms if not logs]

    def __repr__(self) -> str:
        every = [("(prior)", self._prior[1])] + [self._lines[i][:2] for i in self._strongest]
        rows = every[: 1 + TERMS_SHOWN]
        if len(every) > len(rows):
            rows.append((f"({len(every) - len(rows)} more)", summed(every[len(rows) :])))
        rows.append(("(total)", summed(every)))
        count = min(len(self._classes), LINE_WIDTH // 8)  # A figure and its gap take about 8.
        while max(map(text_width, self._table(rows, count))) > LINE_WIDTH:
            count -= 1
        lines = [f"Predicted: {shortened(printable(self.label), LINE_WIDTH - 11)}"] + self._table(
            rows, count
        )
        if count < len(self._classes):
            lines.append(f"These are the {count} likeliest of {len(self._classes)} classes.")
        if not self.terms:
            lines.append("No known feature gave evidence, so the prior decides.")
        if self.skipped:
            lines.append(one_line("Left out", list(map(feature_name, self.skipped))))
        shares = [f"{self._name(k)} {self._shares[k]:.3f}" for k in self._ranking]
        return "\n".join(lines + [one_line("Probabilities", shares)])

    def working(self) -> str:
        """The calculation by hand: each class's factors and their product, and then Bayes' rule.

        Where a product would underflow, and for `CalibratedNB`, it is a sum of logs.

        >>> from pynb import CategoricalNB
        >>> model = CategoricalNB().fit([["sun"], ["sun"], ["rain"]], ["walk", "walk", "read"])
        >>> print(model.explain(["sun"]).working())
        read
          prior                         1/3  = 0.333333
          column 0 = sun  (0 + 1) / (1 + 2)  = 0.333333
          product                            = 0.111111
        walk
          prior                         2/3  = 0.666667
          column 0 = sun  (2 + 1) / (2 + 2)  = 0.75
          product                            = 0.5
        evidence = 0.111111 + 0.5 = 0.611111
        P(read) = 0.111111 / 0.611111 = 0.181818
        P(walk) = 0.5 / 0.611111 = 0.818182
        """
        rows = [self._prior] + self._lines
        totals, skipped = summed(rows), list(map(feature_name, self.skipped))
        lines = [one_line("Left out", skipped)] if skipped else []
        sizes = [abs(x) for logs in [totals] + [row[1] for row in rows] for x in logs if x > -inf]
        in_logs = self._is_weighted or max(sizes) > 690
        form = "log({})" if in_logs and not self._is_weighted else "{}"

        def figure(log: float) -> str:
            return f"{log:.6f}" if in_logs else f"{exp(log):.6g}"

        for k, label in enumerate(self._classes):
            table = []
            for name, logs, formulas in rows + [("sum" if in_logs else "product", totals, ())]:
                formula = form.format(formulas[k]) if formulas else ""
                table.append(["  " + name, formula, "= " + figure(logs[k])])
            lines += [printable(label)] + aligned(table)
        evidence, parts = figure(log_sum_exp(totals)), list(map(figure, totals))
        whole = f"log(exp({') + exp('.join(parts)}))" if in_logs else " + ".join(parts)
        lines.append(f"{'log ' * in_logs}evidence = {whole} = {evidence}")
        for label, part, share in zip(self._classes, parts, self._shares):
            quotient = f"exp({part} - ({evidence}))" if in_logs else f"{part} / {evidence}"
            lines.append(f"P({printable(label)}) = {quotient} = {share:.6g}")
        return "\n".join(lines)

    def _table(self, rows: list[tuple[Key, Logs]], count: int) -> list[str]:
        """The rows with figures for `count` classes: all in their order, or else the likeliest first."""
        chosen = self._ranking[:count] if count < len(self._classes) else range(count)
        table = [["log probability"] + [self._name(k) for k in chosen] + ["favours"]]
        for feature, logs in rows:
            top = max(logs)
            leaders = [k for k, log in enumerate(logs) if log == top]
            favours = self._name(leaders[0]) if len(leaders) == 1 else ""
            figures = [f"{logs[k]:.3f}" if abs(logs[k]) < 1e6 else f"{logs[k]:.3e}" for k in chosen]
            table.append([shortened(feature, FEATURE_WIDTH)] + figures + [favours])
        table[-1][-1] = self._name(self._ranking[0])
        return aligned(table)

    def _name(self, k: int) -> str:
        return shortened(printable(self._classes[k]), LABEL_WIDTH)


def explained(training: Any, scorer: Any, block: Any) -> Explanation:
    """The explanation of a block of one row. A column may have several tables, whose terms add up."""
    [scores], _ = scorer.scores(block, ODDS)
    by_column = training.column_weights() if hasattr(training, "column_weights") else {}
    row = block.row(0)
    features: list[Key] = []
    lines: dict[Key, Line] = {}
    for position, table in scorer.placed(block.keys):
        workings = table.working(row[position]) + [(None, ())]
        for (feature, logs), (value, formulas) in zip(table.terms(row[position]), workings):
            features += [] if feature in lines else [feature]
            logs = summed([line for line in (("", logs), lines.get(feature)) if line and line[1]])
            if by_column:
                weight = by_column[table.column]
                formulas = [f"{weight:.6g} × {x / weight:.7g}" for x in logs if weight]
            name = feature_name(feature) + ("" if value is None else f" = {printable(value)}")
            if value is None and feature in lines:
                name = lines[feature][0]  # An earlier table of the column may have named the value.
            lines[feature] = name, logs, formulas
    why = Explanation(
        training.classes, scores, scorer.start, [(key, lines[key][1]) for key in features]
    )
    why._lines, why._is_weighted = (
        [lines[key] for key in features if lines[key][1]],
        bool(by_column),
    )
    if training.uses_prior and training.given_priors is None and not by_column:
        weights = [
            training.weights[label] if training.learns_priors else 1 for label in training.classes
        ]
        why._prior = (
            "prior",
            scorer.start,
            [f"{weight:.10g}/{sum(weights):.10g}" for weight in weights],
        )
    return why


def summed(lines: Sequence[Any]) -> Logs:
    return [sum(column) for column in zip(*[line[1] for line in lines])]


def one_line(title: str, items: list[str]) -> str:
    """As many of them as fit on one line."""
    shown = [shortened(item, FEATURE_WIDTH) for item in items[:TERMS_SHOWN]]
    while True:
        rest = len(items) - len(shown)
        line = f"{title}: " + ", ".join(shown) + (f" and {rest} more" if rest else "")
        if text_width(line) <= LINE_WIDTH:
            return line
        shown.pop()


def printable(value: object) -> str:
    """The value as text, with control codes spelled out so that a terminal cannot obey them."""
    text = str(value)
    if len(repr(text)) == len(text) + 2:  # Python itself finds nothing to escape.
        return text
    controls = [
        char for char in set(text) for first, last in CONTROLS if first <= ord(char) <= last
    ]
    return "".join([repr(char)[1:-1] if char in controls else char for char in text])


def feature_name(feature: Key) -> str:
    if isinstance(feature, tuple):
        return ": ".join(map(feature_name, feature))
    return f"column {feature}" if type(feature) is int else printable(feature)


def text_width(text: str) -> int:
    """The cells that text takes in a terminal: two for a CJK character or an emoji, none for a mark."""
    try:
        from unicodedata import category, east_asian_width
    except ImportError:  # MicroPython
        return len(text)
    spacing = [char for char in text if category(char) not in ("Mn", "Me", "Cf")]
    return sum([2 if east_asian_width(char) in ("W", "F") else 1 for char in spacing])


def shortened(text: str, width: int) -> str:
    """Cut in the middle, since names often differ only at one end."""
    short, kept = text, min(len(text), width)
    while text_width(short) > width:
        kept -= 1
        short = text[: kept // 2] + ".." + text[len(text) - (kept + 1) // 2 :]
    return short


def aligned(table: list[list[str]]) -> list[str]:
    """Names to the left, figures to the right."""
    widths = [max(map(text_width, column)) for column in zip(*table)]
    lines = []
    for row in table:
        gaps = [" " * (width - text_width(cell)) for cell, width in zip(row, widths)]
        figures = [gap + cell for gap, cell in zip(gaps[1:], row[1:-1])]
        lines.append("  ".join([row[0] + gaps[0]] + figures + row[-1:]).rstrip())
    return lines
