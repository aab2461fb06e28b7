"""A port of all seven models, written from docs/oracle.md alone, with bugs that can be switched on.

Run it as a program, `python second_port.py [BUG]`. It shares no code with pynb or the checker, and
the bugs were chosen without a look at the mistakes that the checker knows.
"""

import json
import math
import re
import sys
from collections import Counter


class Port:
    """Keeps its training rows, and works a model out from them when it is asked."""

    def __init__(self, model, params, bug=None):
        self.model, self.params, self.bug = model, params, bug
        self.rows = []

    def fit(self, X, y, weights=None):
        self.rows = []
        self.partial_fit(X, y, weights)

    def partial_fit(self, X, y, weights=None):
        weights = weights or [1] * len(y)
        self.rows += [(x, label, w) for x, label, w in zip(X, y, weights) if w > 0]

    def prepare(self):
        self.classes = sorted({label for _, label, _ in self.rows})
        self.size = Counter()
        for _, label, weight in self.rows:
            self.size[label] += weight
        self.alpha = self.params.get("alpha", 1)
        if self.bug == "alpha-truncated-to-int":
            self.alpha = int(self.alpha)
        self.kind = self.params.get("kind", "multinomial") if self.model == "text" else self.model
        self.data = self.rows
        if self.model == "text":
            seen = Counter()
            for text, _, weight in self.rows:
                for word in self.words(text):
                    seen[word] += weight
            least = self.params.get("min_count", 0)
            if self.bug == "min-count-exclusive":
                least += 1e-9
            self.vocabulary = [word for word in seen if seen[word] >= least]
            self.data = [(self.counts(text), label, weight) for text, label, weight in self.rows]
        self.width = len(self.data[0][0])
        self.fitted = {label: [] for label in self.classes}  # only for measurements and categories
        self.columns = {}
        for label in self.classes:
            mine = [(x, w) for x, other, w in self.data if other == label]
            self.columns[label] = [
                [(x[j], w) for x, w in mine if x[j] is not None] for j in range(self.width)
            ]

    def words(self, text):
        words = re.findall(r"\w+", text.lower())
        low, high = self.params.get("ngram_range", [1, 1])
        if self.bug == "pairs-replace-words":
            low = high
        return [
            " ".join(words[i : i + n])
            for n in range(low, high + 1)
            for i in range(len(words) - n + 1)
        ]

    def counts(self, text):
        found = Counter(self.words(text))
        return [found[word] for word in self.vocabulary]

    def log_prior(self, label):
        given = self.params.get("priors") or self.params.get("class_prior")
        if self.kind == "complement" and self.bug != "complement-adds-prior":
            return 0.0
        if given and self.bug == "given-prior-times-counts":
            return log(given[label] * self.size[label])
        if given:
            return log(given[label])
        if not self.params.get("fit_prior", True):
            return 0.0
        if self.bug == "prior-from-words" and self.kind == "multinomial":
            return log(sum(self.totals(label)))
        return log(self.size[label])

    def totals(self, label):
        return [math.fsum(x * w for x, w in column) for column in self.columns[label]]

    def gaussian(self, label, j):
        cells = self.columns[label][j]
        n = math.fsum(w for _, w in cells)
        mean = math.fsum(x * w for x, w in cells) / n
        centre = mean
        if self.bug == "variance-about-grand-mean":
            centre = sum(x[j] for x, _, _ in self.data) / len(self.data)
        variance = math.fsum(w * (x - centre) ** 2 for x, w in cells) / n
        if self.bug == "mean-absolute-deviation":
            variance = (math.fsum(w * abs(x - mean) for x, w in cells) / n) ** 2
        if self.bug == "mean-over-all-rows":
            mean = mean * n / len(self.data)
            variance = math.fsum(w * (x - mean) ** 2 for x, w in cells) / n

        self.fitted[label].append({"mean": mean, "variance": variance})

        def score(x):
            if self.bug == "sd-squared-twice":
                return -0.5 * log(2 * math.pi * variance**2) - (x - mean) ** 2 / (2 * variance**2)
            if self.bug == "times-variance":
                return -0.5 * log(2 * math.pi * variance) - (x - mean) ** 2 / 2 * variance
            if self.bug == "normaliser-sign":
                return 0.5 * log(2 * math.pi * variance) - (x - mean) ** 2 / (2 * variance)
            return -0.5 * log(2 * math.pi * variance) - (x - mean) ** 2 / (2 * variance)

        return score

    def categorical(self, label, j):
        counts = Counter()
        for x, w in self.columns[label][j]:
            counts[x] += w
        known = {x[j] for x, _, _ in self.data} - {None}
        least = self.params.get("min_categories", 0)
        number = max(len(known), least[j] if isinstance(least, list) else least)
        if self.bug == "categories-plus-one":
            number += 1
        total = sum(counts.values()) + self.alpha * number

        def share(x):
            if self.bug == "smooths-only-zeros":
                return (counts[x] or self.alpha) / total
            return (counts[x] + self.alpha) / total

        self.fitted[label].append({"probabilities": {x: share(x) for x in known}})
        return lambda x: log(share(x))

    def bernoulli(self, label, j):
        cut = self.params.get("binarize", 0) or 0
        learned_cut = 0 if self.bug == "threshold-only-in-query" else cut
        above = sum(w for x, w in self.columns[label][j] if x > learned_cut)
        outcomes = self.width if self.bug == "bernoulli-smoothed-by-columns" else 2
        p = (above + self.alpha) / (self.size[label] + outcomes * self.alpha)
        if self.bug == "one-minus-log":
            return lambda x: log(p) if x > cut else 1 - log(p)
        return lambda x: log(p if x > cut else 1 - p)

    def counted(self, label):
        totals = self.totals(label)
        if self.kind == "complement":
            others = [self.totals(other) for other in self.classes if other != label]
            totals = [math.fsum(other[j] for other in others) for j in range(self.width)]
        whole = math.fsum(totals) + self.alpha * self.width
        if self.bug == "rows-for-total":
            whole = self.size[label] + self.alpha * self.width
        logs = [log((count + self.alpha) / whole) for count in totals]
        if self.kind == "complement":
            divisor = math.fsum(logs) if self.params.get("norm") else -1
            logs = [each / divisor for each in logs]
        if self.bug == "count-times-probability":
            return [lambda x, each=each: log(x) + each if x else 0.0 for each in logs]
        return [lambda x, each=each: x * each if x else 0.0 for each in logs]

    def scorers(self, label):
        if self.kind in ("multinomial", "complement"):
            return self.counted(label)
        found = []
        for j in range(self.width):
            kind = self.kind
            if kind == "mixed":
                has_strings = any(isinstance(x[j], str) for x, _, _ in self.data)
                kind = "categorical" if has_strings else "gaussian"
            found.append(getattr(self, kind)(label, j))
        return found

    def predict_proba(self, query):
        self.prepare()
        scorers = {label: self.scorers(label) for label in self.classes}
        answers = []
        for row in query:
            row = self.counts(row) if self.model == "text" else row
            scores = []
            for label in self.classes:
                terms = [score(x) for score, x in zip(scorers[label], row) if x is not None]
                if self.bug == "mean-of-terms":
                    terms = [term / len(terms) for term in terms]
                scores.append(self.log_prior(label) + math.fsum(terms))
            odds = [math.exp(score - max(scores)) for score in scores]
            if math.isnan(sum(odds)):
                raise ValueError("no class is possible")
            answers.append([each / sum(odds) for each in odds])
        return answers


def log(x):
    return math.log(x) if x > 0 else -math.inf


def answer(request, bug=None):
    """Return the reply to one request of the protocol."""
    ports = [Port(request["model"], request["params"], bug) for _ in range(2)]
    try:
        if "X" in request:
            ports[0].fit(request["X"], request["y"], request.get("sample_weight"))
        for step in request.get("steps", []):
            port, other = ports[step["on"]], ports[1 - step["on"]]
            if step["call"] == "merge":
                port.rows = port.rows + other.rows
            elif step["call"] != "predict":
                getattr(port, step["call"])(step["X"], step["y"], step.get("sample_weight"))
        proba = ports[0].predict_proba(request["query"])
        return {"proba": proba, "parameters": list(ports[0].fitted.values())}
    except (ArithmeticError, ValueError) as error:
        return {"error": str(error)}


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        print(json.dumps(answer(json.loads(line), *sys.argv[1:])), flush=True)
