"""Why a row got its label, as data and as a table."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Key, Label, Logs, Term

# Control codes, line breaks, overrides of the writing direction, and halves of characters.
CONTROLS = ((0, 0x1F), (0x7F, 0x9F), (0x2028, 0x202E), (0x2066, 0x2069), (0xD800, 0xDFFF))


class Explanation:
    """For each class, `log_prior` plus its entry in each of `terms` is the joint log probability.

    `terms` runs from the strongest evidence to the weakest. `skipped` lists what was left out:
    missing cells, unseen categories and words, and columns that had one value in training.
    """

    def __init__(self, classes: list[Label], scores: Logs, log_priors: Logs, terms: list[Term]) -> None:
        ranking = sorted(range(len(classes)), key=lambda k: (-scores[k], k))
        best, rival = ranking[0], ranking[:2][-1]
        used = [(feature, logs) for feature, logs in terms if logs]
        margins = [0.0 if logs[best] == logs[rival] else logs[best] - logs[rival] for _, logs in used]
        used = [used[i] for i in sorted(range(len(used)), key=lambda i: (-abs(margins[i]), i))]
        self._classes, self._features = list(classes), [feature for feature, _ in used]
        self.label: Label = classes[best]
        self.log_prior: dict[Label, float] = dict(zip(classes, log_priors))
        self.terms: dict[Key, dict[Label, float]] = {name: dict(zip(classes, logs)) for name, logs in used}
        self.skipped: list[Key] = [feature for feature, logs in terms if not logs]

    def __repr__(self) -> str:
        rows = [("(prior)", self.log_prior)] + [(feature, self.terms[feature]) for feature in self._features]
        rows.append(("(total)", {label: sum([logs[label] for _, logs in rows]) for label in self._classes}))
        table = [["log probability"] + [printable(label) for label in self._classes] + ["favours"]]
        for feature, logs in rows:
            top = max(logs.values())
            leaders = [label for label in self._classes if logs[label] == top]
            figures = [format_log(logs[label]) for label in self._classes]
            table.append(
                [feature_name(feature)] + figures + [printable(leaders[0]) if len(leaders) == 1 else ""]
            )
        table[-1][-1] = printable(self.label)
        lines = [f"Predicted: {printable(self.label)}"] + aligned(table)
        if not self.terms:
            lines.append("No known feature gave evidence, so the prior decides.")
        if self.skipped:
            lines.append("Left out: " + ", ".join(map(feature_name, self.skipped)))
        return "\n".join(lines)


def printable(value: object) -> str:
    """The value as text, with control codes spelled out so that a terminal cannot obey them."""
    text = str(value)
    if len(repr(text)) == len(text) + 2:  # Python itself finds nothing to escape.
        return text
    return "".join([repr(char)[1:-1] if is_control(ord(char)) else char for char in text])


def is_control(code: int) -> bool:
    return any(first <= code <= last for first, last in CONTROLS)


def feature_name(feature: Key) -> str:
    if isinstance(feature, tuple):
        return ": ".join(map(feature_name, feature))
    return f"column {feature}" if type(feature) is int else printable(feature)


def format_log(value: float) -> str:
    return f"{value:.3f}" if abs(value) < 1e6 else f"{value:.3e}"


def aligned(table: list[list[str]]) -> list[str]:
    """Names to the left, figures to the right."""
    widths = [max(map(len, column)) for column in zip(*table)]
    lines = []
    for row in table:
        figures = [" " * (width - len(cell)) + cell for cell, width in zip(row[1:-1], widths[1:])]
        lines.append("  ".join([row[0] + " " * (widths[0] - len(row[0]))] + figures + row[-1:]).rstrip())
    return lines
