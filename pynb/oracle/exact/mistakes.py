"""Slips that ports make, each as a change to one step of the exact model. They run in floats only.

A table maps (steps, a pattern for the models or suites in which it can show) to {sentence: change}.
A name in braces makes one quirk for each of its `CONSTANTS`, which the change reads as `at.k`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import accumulate, groupby, takewhile
from math import exp, log, sqrt, tau
from statistics import fmean
from typing import Any

from .conventions import SMALL, Change
from .likelihoods import Cells, Normal, moments, weight, weighted_sum
from .model import Quirk

ROUTES = {"partial_fit": "added", "merge": "merged", "fit": "refitted"}
CONSTANTS: dict[str, Any] = {
    "{call}": ["partial_fit", "merge", "partial_fit and merge"],
    "{calls}": [*ROUTES, "fit and partial_fit", "partial_fit and merge", "fit and partial_fit and merge"],
    "{tiny}": [*map(float, SMALL), 1e-15, 1e-20, 1e-30, 1e-300],
    "{few}": [1, 2, 4, 8, 10, 16, 20, 32, 50, 64],
    "{many}": [16, 32, 64, 100, 128, 200, 250, 255, 256, 500, 512],
    "{buffer}": [127, 128, 255, 256, 511, 512, 1023, 1024],
    "{bits}": [8, 16, 32],
    "{length}": [*range(4, 21), 23, 24, 30, 31, 32, 63, 64],
    "{decimals}": [2, 3, 4, 6],
    "{key}": ["alpha", "priors", "class_prior", "fit_prior", "binarize", "norm", "kind", "ngram_range"],
}
# A slip at one of these steps may reach either of two parts of the port, or both.
SIDES = {"training {}, query {}": "", "training {}": ", in training only", "query {}": ", in queries only"}
USES = {"prior {}, {}": "", "prior {}": ", in the priors only", "{}": ", in the likelihoods only"}
PARTS = {"row": SIDES, "case": SIDES, "words": SIDES, "weight": USES}
COUNTS, DISCRETE, BELLS = "multinomial|complement|text", "^(?!gaussian)", "gaussian|mixed"
Changes = dict[tuple[str, str], dict[str, Change]]


def each_cell(change: Callable[[Any, Any], Any]) -> Change:
    return lambda row, at: {column: change(x, at.k) for column, x in row.items()}


def density(at: Any, root: float = 0.5, half: float = 0.5, power: int = 2) -> Any:
    """A Gaussian log density, with other constants."""
    return -root * log(tau * at.d.variance) - half * abs(at.x - at.d.mean) ** power / at.d.variance


def is_held(example: Any) -> float:
    """1 for a row that the model should hold in the end, whatever its weight, and 0 for any other."""
    return float(not example.route & {"dropped", "elsewhere"})


def comes_by(example: Any, calls: str) -> bool:
    return any(ROUTES[call] in example.route for call in calls.split(" and "))


def arrivals(at: Any) -> set[int]:
    return {e.batch for e in at.examples if comes_by(e, at.k)}


def earlier(at: Any) -> Any:
    later = arrivals(at)
    return weighted_sum([cell for cell in at.cells if cell[2] not in later])


def earlier_words(at: Any) -> set[str]:
    return {w for e in at.examples if e.weight and not comes_by(e, at.k) for w in at.tokenizer.words(e.row)}


def overwritten(_: object, at: Any) -> Any:
    last = max(arrivals(at) & {batch for _, x, batch in at.cells if x}, default=0)
    return weighted_sum([cell for cell in at.cells if cell[2] >= last])


def running(factor: Any = None, share: Any = None, by_row: bool = False) -> Change:
    """A mean or variance that joins m rows to n, where the means lie a gap apart.

    The mean moves by `share(n, m)` gaps, and the squares grow by `factor(n, m)` squared gaps. These hold
    for every row, or for the batches that come by the route `at.k`.
    """

    def change(_: object, at: Any) -> float:
        n = mean = total = 0.0
        for batch, group in groupby(at.cells, key=lambda cell: object() if by_row else cell[2]):
            m, (centre, variance) = weight(part := list(group)), moments(part)
            slips = by_row or n and batch in arrivals(at)
            total += (
                m * variance
                + (slips and factor or (lambda n, m: n * m / (n + m)))(n, m) * (centre - mean) ** 2
            )
            mean += (slips and share or (lambda n, m: m / (n + m)))(n, m) * (centre - mean)
            n += m
        return mean if at.step == "mean" else total / n

    return change


def welford(factor: Callable[[Any, Any], Any]) -> Change:
    return running(factor, by_row=True)


def stale(w: float, at: Any) -> float:
    missed = any("late" in e.route and comes_by(e, at.k) for e in at.examples)
    return (w or 1) * ("late" not in at.e.route) if missed else w


def rerouted(event: str, times: int) -> Change:
    """Count the rows that met this event so many times, even if they should not count at all."""
    return lambda w, at: times * (w or 1) if event in at.e.route else w


def split(pattern: str) -> Change:
    return lambda _, at: re.findall(pattern, at.message)


def overflows(counter: str) -> dict[str, Change]:
    return {
        f"lets {counter} overflow {{bits}} bits": lambda n, at: n % 2**at.k,
        f"lets {counter} overflow {{bits}} signed bits": lambda n, at: (
            (n + 2**at.k / 2) % 2**at.k - 2**at.k / 2
        ),
        f"stops {counter} at the most that {{bits}} bits hold": lambda n, at: min(n, 2**at.k - 1),
    }


def superseded(w: float, at: Any) -> Any:
    own = [e.batch for e in at.examples if e.weight and e.label == at.e.label and comes_by(e, at.k)]
    return w * (at.e.batch >= max(own, default=0))


def at_start(classes: list[Cells], at: Any) -> set[object]:
    """The values of the first batch."""
    return {x for cells in classes for _, x, batch in cells if batch == at.examples[0].batch}


GENERAL: Changes = {
    ("params", DISCRETE): {"ignores params (it may answer that they are unsupported)": lambda *_: {}},
    ("params", ""): {"ignores the parameter {key}": lambda old, at: {k: old[k] for k in old if k != at.k}},
    ("weight", ""): {
        "skips the first training row": lambda w, at: w * (at.i > 0),
        "skips the last training row": lambda w, at: w * (at.i < len(at.examples) - 1),
    },
    ("prior weight, weight", ""): {"learns only the first {many} rows": lambda w, at: w * (at.i < at.k)},
    ("terms", "^(?!text)"): {
        "reads only the first {few} of the columns": lambda logs, at: logs[: at.k],
        "skips the first column": lambda logs, at: logs[1:],
        "skips the last column": lambda logs, at: logs[:-1],
        "keeps only the last column's term": lambda logs, at: logs[-1:],
        "adds the columns' likelihoods, not their logs": lambda logs, at: [sum(map(exp, logs))],
    },
    ("terms", ""): {
        "averages the log likelihoods": lambda logs, at: [each / len(logs) for each in logs],
    },
    ("row", "gaussian|multinomial|complement|bernoulli"): {
        "cuts values to whole numbers": each_cell(lambda x, _: x and int(x)),
        "drops the sign of values": each_cell(lambda x, _: x and abs(x)),
    },
    ("prior", ""): {
        "adds the prior, not its log": lambda _, at: at.prior,
        "counts the prior twice": lambda logged, at: 2 * logged,
        "counts the prior once for each column": lambda logged, at: len(at.row) * logged,
    },
    ("Normal", "saved"): {
        "adds {tiny} to every variance": lambda _, at: Normal(at.d[0], at.d[1] + at.k).score(at.x)
    },
    ("prior", "saved"): {"ignores the prior": lambda *_: 0.0},
    ("scores", ""): {
        "takes logs to base 10, and undoes them with exp": lambda scores, at: [s / log(10) for s in scores],
        "takes logs to base 2, and undoes them with exp": lambda scores, at: [s / log(2) for s in scores],
        "carries each class's score into the next": lambda scores, at: accumulate(scores),
    },
    ("proba", ""): {
        "divides log scores by their sum, with no exp": lambda _, at: [s / sum(at.scores) for s in at.scores],
    },
    ("merits", ""): {
        "predicts the least likely class": lambda labels, at: dict(zip(labels, (-s for s in at.scores))),
        "never predicts the last class": lambda labels, at: dict(zip(labels, at.scores[:-1])),
        "starts its search for the best score at 0": lambda old, at: old if max(at.scores) > 0 else {0: 1},
        "predicts a class's position, not its label": lambda old, at: dict(enumerate(old.values())),
    },
    ("classes", ""): {"sorts the labels as text": lambda classes, at: sorted(classes, key=str)},
    ("size", "core"): overflows("the class counts of the prior"),
    ("rows", "core"): overflows("a class's number of rows in the likelihoods"),
    ("size, rows", "core"): overflows("class counts"),
    ("length", f"({COUNTS}).*core"): overflows("a class's total of words"),
    ("count", f"{DISCRETE}.*core"): overflows("the count of each word or value"),
    ("numerator", f"{DISCRETE}.*core"): overflows("the count of each word or value, but not their total,"),
    ("size, rows, numerator", f"{DISCRETE}.*core"): overflows("all its counts"),
    ("length, numerator", f"({COUNTS}).*core"): overflows("word counts and their totals"),
    ("rows", ""): {
        "divides by all the training rows, not by the class's": lambda n, at: sum(at.sizes),
    },
}
GAUSSIAN: Changes = {
    ("mean", BELLS): {
        "cuts means to whole numbers": lambda mean, at: int(mean),
        "divides the sum for a mean by all the training rows": lambda mean, at: mean * at.n / sum(at.sizes),
    },
    ("variance", BELLS): {
        "divides variances by n + 1": lambda v, at: v * at.n / (at.n + 1),
        "never divides the sum of squared deviations by n": lambda v, at: v * at.n,
        "divides variances by all the training rows": lambda v, at: v * at.n / sum(at.sizes),
        "pools the variances of all classes": lambda v, at: at.pooled,
        "takes the variance of the whole column": lambda v, at: at.whole.variance,
        "squares the gap to the old mean in Welford's update": welford(lambda n, m: m),
        "squares the gap to the old mean in Welford's update, from the second row": welford(
            lambda n, m: n and m
        ),
        "squares the gap to the new mean in Welford's update": welford(lambda n, m: m * (n / (n + m)) ** 2),
        "adds {tiny} to every standard deviation": lambda v, at: (sqrt(v) + at.k) ** 2,
    },
    ("Normal", BELLS): {
        "uses the deviation for the variance": lambda _, at: Normal(at.d[0], sqrt(at.d[1])).score(at.x),
        "uses the variance for the deviation": lambda _, at: Normal(at.d[0], at.d[1] ** 2).score(at.x),
        "leaves the factor 1 / sqrt(2 pi variance) out of the density": lambda _, at: density(at, root=0),
        "leaves the square root out of 1 / sqrt(2 pi variance)": lambda _, at: density(at, root=1),
        "has the deviation under the root in 1 / sqrt(2 pi variance)": lambda _, at: density(at, root=0.25),
        "multiplies by sqrt(2 pi variance), where it should divide": lambda _, at: density(at, root=-0.5),
        "leaves the 2 out of the exponent (x - mean)^2 / (2 variance)": lambda _, at: density(at, half=1),
        "leaves the half out of both terms of the log density": lambda _, at: density(at, 1, 1),
        "uses |x - mean| for its square": lambda _, at: density(at, power=1),
        "uses |x - mean| for its square, and halves neither term": lambda _, at: density(at, 1, 1, 1),
        "multiplies the exponent by the variance": lambda _, at: density(at, half=at.d.variance**2 / 2),
        "divides the exponent by the deviation": lambda _, at: density(at, half=sqrt(at.d.variance) / 2),
        "adds {tiny} to each density": lambda score, at: log(exp(score) + at.k),
        "raises each density to {tiny}": lambda score, at: max(score, log(at.k)),
        "rounds means and variances to {decimals} decimals": (
            lambda _, at: Normal(*(round(each, at.k) for each in at.d)).score(at.x)
        ),
    },
}
COUNTED: Changes = {
    ("denominator", DISCRETE): {
        "adds alpha once to the denominator, not once for each outcome": lambda _, at: at.n + at.alpha,
        "adds nothing to the denominator when it smooths": lambda _, at: at.n,
        "adds the number of outcomes to the denominator, without alpha": lambda _, at: at.n + at.outcomes,
    },
    ("probability", DISCRETE): {
        "adds 1 to each count, whatever alpha is": lambda p, at: p * (at.count + 1) / (at.count + at.alpha),
        "smooths only the counts of 0": lambda p, at: at.count / at.n if at.count else p,
        "leaves out a word or value that the class never had": lambda p, at: p if at.count else 1,
        "raises each probability to {tiny}": lambda p, at: max(p, at.k),
    },
    ("alpha", DISCRETE): {
        "cuts alpha to a whole number": lambda alpha, at: int(alpha),
    },
    ("outcomes", DISCRETE): {
        "smooths over one word or value too many": lambda k, at: k + 1,
        "smooths over one word or value too few": lambda k, at: k - 1,
        "smooths over only the words or values that the class has": lambda k, at: sum(map(bool, at.counts)),
        "smooths over the number of classes, not of words or values": lambda k, at: len(at.classes),
    },
    ("categories", "categorical"): {
        "gives every column as many categories as the widest has": lambda k, at: at.most,
    },
    ("row", "categorical"): {
        "takes category codes modulo {bits}": each_cell(lambda x, k: x and x % k),
        "reads codes of {bits} and more as the last below": each_cell(lambda x, k: x and min(x, k - 1)),
        "leaves out codes of {bits} and more": each_cell(lambda x, k: None if x and x >= k else x),
    },
    ("length", COUNTS): {
        "divides word counts by the class's rows, not its words": lambda n, at: at.sizes[at.c],
        "divides word counts by the class's number of different words": lambda n, at: sum(
            map(bool, at.counts)
        ),
    },
    ("row", COUNTS): {"counts a repeated word once": each_cell(lambda count, _: min(count, 1))},
    ("prior weight", COUNTS): {
        "takes the priors from the number of words, not of rows": (
            lambda w, at: w * (len(at.tokenizer.words(at.e.row)) if at.name == "text" else sum(at.e.row))
        ),
    },
    ("has prior", COUNTS): {"uses a prior, where Complement has none": lambda *_: True},
    ("complement", COUNTS): {"counts the class's own words, not the other classes'": lambda _, at: at.own},
    ("flag", "bernoulli|text"): {"does not binarize in training": lambda _, at: at.x},
    ("Coin", "bernoulli|text"): {
        "ignores absent features": lambda score, at: score * (at.x > at.d.threshold),
        "does not binarize queries": lambda _, at: at.x * log(at.d[0]) + (1 - at.x) * log(1 - at.d[0]),
    },
    ("row", "bernoulli"): {
        "counts a value at the threshold as present": each_cell(lambda x, _: x + 1e-9),
        "counts a value at a threshold above 0 as present": each_cell(lambda x, _: x * (1 + 1e-9)),
    },
}
REWRITTEN: Changes = {
    ("weight", "weights"): {
        "ignores the weights": lambda w, at: is_held(at.e),
        "cuts weights to whole numbers": lambda w, at: int(w),
        "takes a weight of 0 as 1": lambda w, at: w or is_held(at.e),
        "lets a row of weight 0 add words or categories": lambda w, at: w or 1e-300 * is_held(at.e),
        "scales the weights to sum to 1": lambda w, at: w / sum(e.weight for e in at.examples),
    },
    ("mean", "weights"): {"leaves the weights out of means": lambda _, at: fmean(x for _, x, _ in at.cells)},
    ("variance", "weights"): {
        "leaves the weights out of the squared deviations, but divides by their sum": (
            lambda _, at: sum((x - at.mean) ** 2 for _, x, _ in at.cells) / at.n
        ),
        "leaves the weight out of Welford's update of the squares": welford(lambda n, m: n / (n + m)),
        "divides variances by the number of rows, not their weight": lambda v, at: v * at.n / len(at.cells),
    },
    ("numerator", "weights"): {
        "leaves the weights out of the counts, but not their totals": lambda _, at: sum(
            c[1] for c in at.cells
        ),
    },
    ("rows, length", "weights"): {
        "leaves the weights out of the totals that it divides by": (
            lambda n, at: len(at.cells) if at.kind == "gaussian" else sum(x for _, x, _ in at.cells)
        ),
    },
    ("row", "missing"): {
        "takes a missing cell as 0": each_cell(lambda x, _: x or 0),
        "takes a missing cell as -1, or as a category": each_cell(lambda x, _: -1 if x is None else x),
        "takes 0 as missing": each_cell(lambda x, _: x or None),
        "stops at a missing cell": lambda row, at: dict(takewhile(lambda c: c[1] is not None, row.items())),
        "closes up the gaps in a row": lambda row, at: dict(
            enumerate(x for x in row.values() if x is not None)
        ),
    },
    ("weight", "missing"): {"drops a row that has a missing cell": lambda w, at: w * (None not in at.e.row)},
    ("rows", "missing"): {"counts missing cells in the n that it divides by": lambda n, at: at.sizes[at.c]},
    ("mean", "missing"): {"counts missing cells in a mean's n": lambda m, at: m * at.n / at.sizes[at.c]},
    ("variance", "missing"): {
        "counts missing cells in a variance's n": lambda v, at: v * at.n / at.sizes[at.c]
    },
    ("weight", "stream"): {
        "replaces a class's earlier rows in {call}": superseded,
        "starts again at each partial_fit": rerouted("followed", 0),
        "ignores what partial_fit adds to a trained model": rerouted("added", 0),
        "keeps the estimates from its first query after {calls}": stale,
        "ignores the other model in a merge": rerouted("merged", 0),
        "keeps the old rows when fit is called again": rerouted("dropped", 1),
    },
    ("mean, variance", "stream"): {
        "averages two means in {call}, whatever their weights": running(share=lambda n, m: 0.5),
        "leaves the gap between the means out of the variance in {call}": running(lambda n, m: 0),
        "leaves n m / (n + m) off the means' squared gap in {call}": running(lambda n, m: 1),
    },
    ("count", "stream"): {"overwrites counts in {call}, where it should add them": overwritten},
    ("numerator", "stream"): {"overwrites counts in {call}, though it adds their totals": overwritten},
    ("length", "stream"): {
        "does not add to a class's total of words in {call}": lambda n, at: earlier(at),
    },
    ("outcomes", "text.*stream"): {
        "does not add to the size of the vocabulary in {call}": lambda k, at: len(earlier_words(at)),
    },
    ("alpha", "stream"): {
        "adds alpha again for each batch": lambda a, at: a * len({e.batch for e in at.examples if e.weight}),
        "adds alpha twice in a merge": lambda a, at: a * (1 + any("merged" in e.route for e in at.examples)),
    },
    ("vocabulary", "text.*stream"): {
        "fixes the vocabulary at the first batch": lambda old, at: {
            w: old[w] for w in old if at_start(old[w], at)
        },
    },
    ("categories", "stream"): {
        "fixes the number of categories at the first batch": lambda k, at: len(at_start(at.own, at)),
    },
}
TEXT: Changes = {
    ("case", "text"): {"lowers only the letters A to Z": lambda _, at: at.message.encode().lower().decode()},
    ("training case, query case", "text"): {
        "reads only {buffer} characters of a message": lambda message, at: message[: at.k],
    },
    ("training case", "text"): {"keeps capitals, in training only": lambda _, at: at.message},
    ("query case", "text"): {"keeps capitals, in queries only": lambda _, at: at.message},
    ("words", "text"): {
        "splits at white space only, so punctuation stays in words": split(r"\S+"),
        "splits at spaces only": split("[^ ]+"),
        "splits at spaces only, and counts the empty string between two": lambda _, at: at.message.split(" "),
        "counts an empty string at either end of a split as a word": lambda _, at: re.split(
            r"\W+", at.message
        ),
        "counts the empty string between two separators as a word": lambda _, at: re.split(r"\W", at.message),
        "deletes punctuation, and does not split there": lambda _, at: re.sub(
            r"[^\w\s]", "", at.message
        ).split(),
        "leaves digits out of words": split(r"[^\W\d]+"),
        "takes only letters for words": split(r"[^\W\d_]+"),
        "takes only the letters A to Z for words": split("[a-zA-Z]+"),
        "splits words at an underscore": split(r"[^\W_]+"),
        "keeps apostrophes in words": split(r"[\w']+"),
        "splits words at any letter outside ASCII": split(r"(?a)\w+"),
        "drops words that are all digits": lambda words, at: [word for word in words if not word.isdigit()],
        "drops stop words": lambda words, at: [w for w in words if w not in ("a", "to", "of", "the", "and")],
        "drops the last word": lambda words, at: words[:-1],
        "drops a word that ends the message": split(r"\w+(?=\W)"),
    },
    ("training words, query words", "text"): {
        "cuts words to {length} characters": lambda words, at: [word[: at.k] for word in words],
        "drops words of over {length} characters": lambda words, at: [w for w in words if len(w) <= at.k],
        "reads only {many} words of a message": lambda words, at: words[: at.k],
    },
    ("query words", "text"): {
        "stops at the first unseen word": lambda words, at: list(takewhile(at.columns.__contains__, words)),
        "reads an unseen word as the first that it learned": (
            lambda words, at: [word if word in at.columns else next(iter(at.columns)) for word in words]
        ),
    },
    ("vocabulary", "text"): {"keeps only {many} words": lambda table, at: dict(list(table.items())[: at.k])},
    ("tokens", "text"): {"drops the last n-gram": lambda old, at: old[:-1] if " " in "".join(old) else old},
    ("met", "text"): {
        "asks for more than min_count, not at least": lambda n, at: n - 1,
        "counts messages for min_count, not occurrences": lambda n, at: weight([c for c in at.cells if c[1]]),
    },
}


def mistakes(where: str) -> Iterator[Quirk]:
    """Those that can show in cases so described: by their model, and then their suites."""
    for table in (GENERAL, GAUSSIAN, COUNTED, REWRITTEN, TEXT):
        for (steps, pattern), changes in table.items():
            for does, change in changes.items() if re.search(pattern, where) else ():
                name = next((name for name in CONSTANTS if name in does), "{}")
                for part, only in PARTS.get(steps, {"{}": ""}).items():
                    for k in CONSTANTS.get(name, [None]):
                        yield Quirk(
                            does.replace(name, str(k)) + only,
                            part.replace("{}", steps).split(", "),
                            change,
                            k,
                        )
