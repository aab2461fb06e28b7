"""Why a row got its label, as data and as a table."""

from __future__ import annotations

from .scorer import ODDS, terms_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .hints import Key, Label, Logs, Term
    from .rows import Block
    from .scorer import Scorer
    from .training import Training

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

    def __init__(self, classes: list[Label], scores: Logs, log_priors: Logs, terms: list[Term]) -> None:
        ranking = sorted(range(len(classes)), key=lambda k: (-scores[k], k))
        best, rival = ranking[0], ranking[:2][-1]
        used = [(feature, logs) for feature, logs in terms if logs]
        margins = [0.0 if logs[best] == logs[rival] else logs[best] - logs[rival] for _, logs in used]
        used = [used[i] for i in sorted(range(len(used)), key=lambda i: (-abs(margins[i]), i))]
        self._classes, self._ranking = list(classes), ranking
        self._rows: list[tuple[Key, Logs]] = [("(prior)", log_priors)] + used
        self.label: Label = classes[best]
        self.log_prior: dict[Label, float] = dict(zip(classes, log_priors))
        self.terms: dict[Key, dict[Label, float]] = {name: dict(zip(classes, logs)) for name, logs in used}
        self.skipped: list[Key] = [feature for feature, logs in terms if not logs]

    def __repr__(self) -> str:
        rows = self._rows[: 1 + TERMS_SHOWN]
        if len(self._rows) > len(rows):
            rows.append((f"({len(self._rows) - len(rows)} more)", summed(self._rows[len(rows) :])))
        rows.append(("(total)", summed(self._rows)))
        count = min(len(self._classes), LINE_WIDTH // 8)  # A figure and its gap take about 8.
        while max(map(text_width, self._table(rows, count))) > LINE_WIDTH:
            count -= 1
        lines = [f"Predicted: {shortened(printable(self.label), LINE_WIDTH - 11)}"] + self._table(rows, count)
        if count < len(self._classes):
            lines.append(f"These are the {count} likeliest of {len(self._classes)} classes.")
        if not self.terms:
            lines.append("No known feature gave evidence, so the prior decides.")
        if self.skipped:
            lines.append(left_out(self.skipped))
        return "\n".join(lines)

    def _table(self, rows: list[tuple[Key, Logs]], count: int) -> list[str]:
        """The rows with figures for `count` classes: all in their order, or else the likeliest first."""
        chosen = self._ranking[:count] if count < len(self._classes) else range(count)
        table = [["log probability"] + [self._name(k) for k in chosen] + ["favours"]]
        for feature, logs in rows:
            top = max(logs)
            leaders = [k for k, log in enumerate(logs) if log == top]
            favours = self._name(leaders[0]) if len(leaders) == 1 else ""
            name = shortened(feature_name(feature), FEATURE_WIDTH)
            table.append([name] + [format_log(logs[k]) for k in chosen] + [favours])
        table[-1][-1] = self._name(self._ranking[0])
        return aligned(table)

    def _name(self, k: int) -> str:
        return shortened(printable(self._classes[k]), LABEL_WIDTH)


def explained(training: Training, scorer: Scorer, block: Block) -> Explanation:
    """The explanation of a block of one row. A column may have several tables, whose terms add up."""
    [scores], _ = scorer.scores(block, ODDS)
    places: dict[Key, int] = {}
    terms: list[Term] = []
    for feature, logs in terms_of(scorer.placed(block.keys), block.row(0)):
        place = places.setdefault(feature, len(terms))
        if place == len(terms):
            terms.append((feature, logs))
        elif logs:
            terms[place] = feature, [sum(each) for each in zip(logs, terms[place][1] or [0.0] * len(logs))]
    return Explanation(training.classes, scores, scorer.start, terms)


def summed(rows: list[tuple[Key, Logs]]) -> Logs:
    return [sum(column) for column in zip(*[logs for _, logs in rows])]


def left_out(features: list[Key]) -> str:
    """As many of them as fit on one line."""
    names = [shortened(feature_name(feature), FEATURE_WIDTH) for feature in features[:TERMS_SHOWN]]
    while True:
        rest = len(features) - len(names)
        line = "Left out: " + ", ".join(names) + (f" and {rest} more" if rest else "")
        if text_width(line) <= LINE_WIDTH:
            return line
        names.pop()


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
