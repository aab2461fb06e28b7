"""Why a row got its label: as data, as a table, and as a calculation by hand."""

from __future__ import annotations

from math import exp, inf

from ..hints import Cell, Cells, Key, Label, Logs, Sequence
from ..probability import log_sum_exp
from ..tables import Table, Working
from ..terminal import aligned, printable, shortened, text_width
from .scores import Scores

# A line always has room for a feature, two classes and the class that it favours.
LINE_WIDTH = 80
FEATURE_WIDTH = 26
LABEL_WIDTH = 16
FIGURE_WIDTH = 8  # at least, with its gap
TERMS_SHOWN = 20

LARGEST_LOG = 690  # whose exp, and that of its negative, is still an ordinary float


class Line:
    """One line of an explanation: a name, what it adds to each class, and by which formulas."""

    def __init__(self, name: str, logs: Logs, formulas: Sequence[str] = ()) -> None:
        self.name = name
        self.logs = logs
        self.formulas = formulas


class Explanation:
    """One row's score before it is summed.

    label: the predicted class.
    log_prior (dict): each class's score before any cell is read.
    terms (dict): for each feature, what it adds to each class; from the strongest to the weakest.
        `log_prior` plus all of `terms` is what `predict_joint_log_proba` gives.
    skipped (list): what was left out, such as missing cells, unseen categories and words, and
        columns that had one value in training.

    Printed, it fits a terminal: it keeps the likeliest classes and the strongest terms, and
    shortens long names. The attributes hold everything.
    """

    def __init__(
        self,
        classes: list[Label],
        scores: Logs,
        prior: Line,
        lines: dict[Key, Line],
        is_weighted: bool = False,
    ) -> None:
        """A feature whose line has no logs was left out."""
        self._classes = list(classes)
        self._ranking = sorted(range(len(classes)), key=lambda k: -scores[k])
        [self._shares] = Scores([scores], self._ranking[:1]).posteriors()
        self._prior = prior
        self._lines = {feature: line for feature, line in lines.items() if line.logs}
        self._is_weighted = is_weighted

        strongest_first = sorted(self._lines, key=lambda feature: -self._strength(feature))
        self.label: Label = classes[self._ranking[0]]
        self.log_prior: dict[Label, float] = dict(zip(classes, prior.logs))
        self.terms: dict[Key, dict[Label, float]] = {
            feature: dict(zip(classes, lines[feature].logs)) for feature in strongest_first
        }
        self.skipped: list[Key] = [feature for feature in lines if feature not in self._lines]

    def _strength(self, feature: Key) -> float:
        """How far a feature moves the odds between the two likeliest classes."""
        logs = self._lines[feature].logs
        rivals = [logs[k] for k in self._ranking[:2]]
        if max(rivals) == min(rivals):  # Both may be −∞.
            return 0.0
        return max(rivals) - min(rivals)

    # As a table

    def __repr__(self) -> str:
        lines = self._table_lines()
        count = min(len(self._classes), LINE_WIDTH // FIGURE_WIDTH)
        while max(map(text_width, self._table(lines, count))) > LINE_WIDTH:
            count -= 1
        title = "Predicted: "
        text = [title + shortened(printable(self.label), LINE_WIDTH - len(title))]
        text += self._table(lines, count)
        if count < len(self._classes):
            text.append(f"These are the {count} likeliest of {len(self._classes)} classes.")
        if not self.terms:
            text.append("No known feature gave evidence, so the prior decides.")
        text += self._left_out()
        shares = [f"{self._name(k)} {self._shares[k]:.3f}" for k in self._ranking]
        text.append(one_line("Probabilities", shares, most=count))
        return "\n".join(text)

    def _table_lines(self) -> list[Line]:
        """The prior, the strongest terms, the sum of the others, and the total."""
        prior = Line("(prior)", self._prior.logs)
        terms = [self._lines[feature] for feature in self.terms]
        lines = [prior, *terms[:TERMS_SHOWN]]
        others = terms[TERMS_SHOWN:]
        if others:
            lines.append(Line(f"({len(others)} more)", summed(others)))
        return [*lines, Line("(total)", summed([prior, *terms]))]

    def _table(self, lines: list[Line], count: int) -> list[str]:
        """With figures for so many classes: all in their order, or else the likeliest first."""
        shown = self._ranking[:count] if count < len(self._classes) else list(range(count))
        favoured = [self._favoured(line.logs, shown) for line in lines[:-1]]
        favoured.append(self._name(self._ranking[0]))
        table = [["log score", *map(self._name, shown), "favours"]]
        for line, name in zip(lines, favoured):
            figures = [short_figure(line.logs[k]) for k in shown]
            table.append([shortened(line.name, FEATURE_WIDTH), *figures, name])
        return aligned(table)

    def _favoured(self, logs: Logs, shown: list[int]) -> str:
        """The class, among those shown, that gains most from these logs, if only one does."""
        best = max([logs[k] for k in shown])
        leaders = [k for k in shown if logs[k] == best]
        return self._name(leaders[0]) if len(leaders) == 1 else ""

    def _name(self, k: int) -> str:
        return shortened(printable(self._classes[k]), LABEL_WIDTH)

    def _left_out(self) -> list[str]:
        if not self.skipped:
            return []
        return [one_line("Left out", list(map(feature_name, self.skipped)), most=TERMS_SHOWN)]

    # By hand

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
        lines = [self._prior, *self._lines.values()]
        total = Line("", summed(lines))
        sizes = [abs(x) for line in [*lines, total] for x in line.logs if x > -inf]
        notation: Products
        if self._is_weighted:
            notation = WeightedSums()
        elif max(sizes) > LARGEST_LOG:
            notation = SumsOfLogs()
        else:
            notation = Products()

        text = self._left_out()
        for k, label in enumerate(self._classes):
            text.append(printable(label))
            text += notation.class_lines(k, [*lines, Line(notation.total, total.logs)])
        joints = list(map(notation.figure, total.logs))
        evidence = notation.figure(log_sum_exp(total.logs))
        text.append(f"{notation.evidence(joints)} = {evidence}")
        for label, joint, share in zip(self._classes, joints, self._shares):
            text.append(
                f"P({printable(label)}) = {notation.quotient(joint, evidence)} = {share:.6g}"
            )
        return "\n".join(text)


class Products:
    """The working as a book has it: probabilities, which are multiplied."""

    total = "product"

    def class_lines(self, k: int, lines: list[Line]) -> list[str]:
        table = []
        for line in lines:
            formula = self.formula(line.formulas[k]) if line.formulas else ""
            table.append(["  " + line.name, formula, "= " + self.figure(line.logs[k])])
        return aligned(table)

    def figure(self, log: float) -> str:
        return f"{exp(log):.6g}"

    def formula(self, factor: str) -> str:
        return factor

    def evidence(self, joints: list[str]) -> str:
        return "evidence = " + " + ".join(joints)

    def quotient(self, joint: str, evidence: str) -> str:
        return f"{joint} / {evidence}"


class SumsOfLogs(Products):
    """The same working in logs, for where a product would underflow."""

    total = "sum"

    def figure(self, log: float) -> str:
        return f"{log:.6f}"

    def formula(self, factor: str) -> str:
        return f"log({factor})"

    def evidence(self, joints: list[str]) -> str:
        return "log evidence = log(" + " + ".join([f"exp({joint})" for joint in joints]) + ")"

    def quotient(self, joint: str, evidence: str) -> str:
        return f"exp({joint} - ({evidence}))"


class WeightedSums(SumsOfLogs):
    """The working of a `CalibratedNB`, in which each log has a weight."""

    def formula(self, factor: str) -> str:
        return factor  # It is a weight times a log already.


def feature_lines(
    placed: list[tuple[int, Table]], cells: Cells, weights: dict[Key, float]
) -> dict[Key, Line]:
    """A line for each feature of a row. `weights` are by column, if the model has any."""
    lines: dict[Key, Line] = {}
    values: dict[Key, Cell] = {}
    for position, table in placed:
        workings = table.working(cells[position])
        for term in table.terms(cells[position]):
            feature = term.feature
            working = workings.get(feature, Working())
            if working.value is not None:
                values[feature] = working.value
            logs = term.logs or ()
            if feature in lines:  # A column may have several tables, whose terms add up.
                logs = summed([lines[feature], Line("", logs)])
            formulas = (
                weighted_formulas(weights[table.column], logs) if weights else working.formulas
            )
            lines[feature] = Line(line_name(feature, values.get(feature)), logs, formulas)
    return lines


def weighted_formulas(weight: float, logs: Logs) -> list[str]:
    if not weight:
        return []
    return [f"{weight:.6g} × {x / weight:.7g}" for x in logs]


def line_name(feature: Key, value: Cell) -> str:
    if value is None:
        return feature_name(feature)
    return f"{feature_name(feature)} = {printable(value)}"


def feature_name(feature: Key) -> str:
    if isinstance(feature, tuple):
        return ": ".join(map(feature_name, feature))
    if type(feature) is int:
        return f"column {feature}"
    return printable(feature)


def summed(lines: list[Line]) -> Logs:
    """What the lines add to each class together."""
    return [sum(logs) for logs in zip(*[line.logs for line in lines if line.logs])]


def short_figure(log: float) -> str:
    return f"{log:.3f}" if abs(log) < 1e6 else f"{log:.3e}"


def one_line(title: str, items: list[str], most: int) -> str:
    """As many of the items as fit on one line, and the number of the rest."""
    shown = [shortened(item, FEATURE_WIDTH) for item in items[:most]]
    while True:
        line = f"{title}: " + ", ".join(shown)
        if len(shown) < len(items):
            line += f" and {len(items) - len(shown)} more"
        if text_width(line) <= LINE_WIDTH:
            return line
        shown.pop()
