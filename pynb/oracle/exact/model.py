"""Naive Bayes, defined in exact arithmetic: prior times likelihood, rounded once.

Each method is one formula. None is shared with pynb's own models, so that each checks the other.
Where the textbook has no answer, as for a variance of 0, these follow pynb's rules.
The input is taken to be well formed: `guarded.py` sees to that for a user's rows.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping
from fractions import Fraction
from math import inf, nan
from numbers import Number as AnyNumber
from typing import Any, NamedTuple

from ...errors import PynbError
from ...models.tokenizer import Tokenizer
from .arithmetic import PI, Number, log, posterior, total

PRIORS = ("class_prior", "fit_prior")
PARAMETERS = {
    "gaussian": ("var_smoothing", "priors"),
    "multinomial": ("alpha", *PRIORS),
    "bernoulli": ("alpha", "binarize", *PRIORS),
    "complement": ("alpha", "norm"),
    "categorical": ("alpha", "min_categories", *PRIORS),
    "text": ("alpha", "min_count", "kind", "token_pattern", "ngram_range", "analyzer", *PRIORS),
    "mixed": ("alpha", "kinds", *PRIORS),
}


class Example(NamedTuple):
    row: Any
    label: Any
    weight: Any = 1


class Reply(NamedTuple):
    proba: list[float]  # in the order of the classes
    by_label: dict[Any, float]  # the label that is predicted has the largest


# What is known of one column in one class. A probability of NaN is 0/0.


class Normal(NamedTuple):
    mean: Number
    variance: Number


class Word(NamedTuple):
    probability: Number
    exponent: Number = 1  # negative for a word of the complement, which counts against the class


class Coin(NamedTuple):
    probability: Number
    threshold: Number


class Die(NamedTuple):
    probabilities: dict[Hashable, Number]
    unseen: Number  # a factor of 1 leaves the cell out


Params = Mapping[str, Any]
Bag = dict[Hashable, Number]  # word -> probability, for a column of messages in a table
Cells = list[tuple[Number, Any]]  # the (weight, value) of each of a class's cells in one column
Table = dict[Hashable, list[Cells]]  # column -> the cells of each class
Fitted = dict[Hashable, list[Any]]  # column -> the distribution of each class


class ExactModel:
    """A fitted model. `conventions` holds the names of those that it follows, each with its number."""

    def __init__(
        self, name: str, examples: list[Example], params: Params, conventions: Params
    ) -> None:
        self.name, self.params, self.conventions = name, params, conventions
        self.kind = params.get("kind", "multinomial") if name == "text" else name
        self.kinds: dict[Hashable, str] = dict(params.get("kinds") or {})
        self.alpha = self.number(params.get("alpha", conventions.get("default-alpha", 1)))
        self.tokenizer = Tokenizer(
            params.get("token_pattern"), analyzer=params.get("analyzer", "word")
        )
        self.examples = [
            Example(self.cells(row), label, self.number(w)) for row, label, w in examples if w
        ]
        self.classes = self.ordered([example.label for example in self.examples])
        self.priors = self.prior_probabilities()
        self.unseen: list[Word] = []  # what a word scores that training never met
        self.columns: Fitted = getattr(self, name)(self.table())

    # Bayes' rule

    def reply(self, row: Any) -> Reply:
        proba = posterior(self.joint_log(row))
        return Reply(proba, dict(zip(self.classes, proba)))

    def joint_log(self, row: Any) -> list[Number]:
        """log P(class) + Σ log P(cell | class), for each class."""
        cells = self.cells(row)
        if self.kind == "bernoulli":  # an absent feature is evidence too
            cells = dict.fromkeys(self.columns, 0) | cells
        known = [
            (each, x)
            for column, x in cells.items()
            if (each := self.columns.get(column, self.unseen))
        ]
        return [
            self.log_joint(prior, [self.log_likelihood(each[c], x) for each, x in known])
            for c, prior in enumerate(self.priors)
        ]

    def log_joint(self, prior: Number, log_likelihoods: list[Number]) -> Number:
        return total([log(prior), *log_likelihoods])

    def log_likelihood(self, d: Normal | Word | Coin | Die | Bag, x: Any) -> Any:
        """log P(x | class), where d is the class's distribution in the column of x."""
        if isinstance(d, Normal):
            return -(log(2 * self.number(PI) * d.variance) + (x - d.mean) ** 2 / d.variance) / 2
        if isinstance(d, Word):
            return log(d.probability, x * d.exponent)
        if isinstance(d, Coin):
            return log(d.probability if x > d.threshold else 1 - d.probability)
        if isinstance(d, Die):
            return log(d.probabilities.get(x, d.unseen))
        return total([log(d.get(word, 1), count) for word, count in x.items()])

    # The prior

    def ordered(self, labels: list[Any]) -> list[Any]:
        return (
            [*dict.fromkeys(labels)]
            if "classes-first-seen" in self.conventions
            else sorted(set(labels))
        )

    def prior_probabilities(self) -> list[Number]:
        if self.kind == "complement":  # it uses no prior, which is a factor of 1
            return [1] * len(self.classes)
        if (given := self.params.get("priors", self.params.get("class_prior"))) is not None:
            return [
                *map(
                    self.number,
                    map(given.get, self.classes) if isinstance(given, Mapping) else given,
                )
            ]
        sizes = [self.prior_count(label) for label in self.classes]
        return [size / sum(sizes) for size in sizes]

    def prior_count(self, label: Any) -> Number:
        if "no-prior" in self.conventions or not self.params.get("fit_prior", True):
            return self.number(1)
        added = ("prior-add-one" in self.conventions) or ("prior-add-half" in self.conventions) / 2
        return self.number(added) + sum(e.weight for e in self.examples if e.label == label)

    # Measurements

    def gaussian(self, table: Table) -> Fitted:
        """Without a floor, a column that has one value throughout is left out."""
        floor = self.variance_floor(table)
        kept = {j: each for j, each in table.items() if floor is not None or len(values(each)) > 1}
        return {j: [self.normal(cells, each, floor) for cells in each] for j, each in kept.items()}

    def variance_floor(self, table: Table) -> Number | None:
        default = Fraction(1, 10**9) if "variance-floor-sklearn" in self.conventions else None
        if (share := self.params.get("var_smoothing", default)) is None:
            return None
        return self.number(share) * max(
            (spread(sum(each, [])) for each in table.values()), default=0
        )

    def normal(self, cells: Cells, column: list[Cells], floor: Number | None) -> Normal:
        """A class with no value takes the whole column's. One with no spread borrows some."""
        whole = sum(column, [])
        variance = (self.variance(cells) if cells else spread(whole)) + (floor or 0)
        if variance == 0 and floor is not None:
            raise PynbError("a variance stays 0: leave var_smoothing out")
        variance = variance or pooled(column) / (weight(cells) + 1) or spread(whole) / 10**9
        return Normal(average(cells or whole), variance)

    def variance(self, cells: Cells) -> Number:
        n, variance = weight(cells), spread(cells)
        if "variance-ddof-1" in self.conventions and n > 1:
            variance *= n / (n - 1)
        variance += self.number(self.conventions.get("variance-plus", 0))
        return max(variance, self.number(self.conventions.get("variance-at-least", 0)))

    # Counts

    def probability(self, count: Number, n: Number, outcomes: int) -> Number:
        """Lidstone's estimate, for one of so many outcomes that was met `count` times in n."""
        out_of = n + self.alpha * outcomes
        return (count + self.alpha) / out_of if out_of else nan

    def die(self, table: Table, c: int, outcomes: int) -> Die:
        """The probability, in class c, of each of the table's words or categories."""
        counts = {outcome: weighted_sum(each[c]) for outcome, each in table.items()}
        n = sum(counts.values())
        probabilities = {
            outcome: self.probability(count, n, outcomes) for outcome, count in counts.items()
        }
        return Die(probabilities, self.probability(0, n, outcomes))

    def vocabulary(self, table: Table) -> Table:
        if "vocabulary-seen" in self.conventions:
            return {word: each for word, each in table.items() if any(map(weighted_sum, each))}
        return table

    def multinomial(self, table: Table, exponent: int = 1) -> Fitted:
        table = self.vocabulary(table)
        dice = [self.die(table, c, len(table)) for c in range(len(self.classes)) if table]
        if "unseen-words-scored" in self.conventions:
            self.unseen = [Word(die.unseen, exponent) for die in dice]
        exponents = [normalizer(die) if self.params.get("norm") else exponent for die in dice]
        return {
            word: [Word(die.probabilities[word], e) for die, e in zip(dice, exponents)]
            for word in table
        }

    def complement(self, table: Table) -> Fitted:
        """Each class is fitted to the words of all the others, and these count against it."""
        classes = range(len(self.classes))
        others = {
            word: [sum(each[:c] + each[c + 1 :], []) for c in classes]
            for word, each in table.items()
        }
        return self.multinomial(others, -1)

    def bernoulli(self, table: Table) -> Fitted:
        return {
            column: list(map(self.coin, each)) for column, each in self.vocabulary(table).items()
        }

    def coin(self, cells: Cells) -> Coin:
        threshold = self.number(self.params.get("binarize") or 0)
        present = weight([(w, x) for w, x in cells if x > threshold])
        return Coin(self.probability(present, weight(cells), 2), threshold)

    def categorical(self, table: Table) -> Fitted:
        least = self.params.get("min_categories")
        minima = least if isinstance(least, Collection) else [least or 0] * len(table)
        return {j: self.category_dice(table[j], int(minimum)) for j, minimum in zip(table, minima)}

    def category_dice(self, column: list[Cells], minimum: int) -> list[Die]:
        """An unseen category is left out, unless the column has room for more than were seen."""
        seen = values(column)
        are_codes = "categories-from-largest-code" in self.conventions and not isinstance(
            seen[0], str
        )
        faces = max(minimum, max(seen) + 1 if are_codes else len(seen))
        counted = transposed([[(w, {category: 1}) for w, category in cells] for cells in column])
        dice = [self.die(counted, c, faces) for c in range(len(column))]
        return dice if faces > len(seen) else [die._replace(unseen=1) for die in dice]

    # Messages, and tables of several kinds

    def text(self, table: Table) -> Any:
        """A word that occurs fewer than `min_count` times is as if it had never been there."""
        if (least := self.params.get("min_count", 1)) > 1:
            table = {
                word: each for word, each in table.items() if sum(map(weighted_sum, each)) >= least
            }
        return getattr(self, self.kind)(table)

    def mixed(self, table: Table) -> Fitted:
        fitted: Fitted = {}
        for kind in dict.fromkeys(self.kinds[column] for column in table):
            alike = {column: each for column, each in table.items() if self.kinds[column] == kind}
            fitted |= self.bags(alike) if kind == "text" else getattr(self, kind)(alike)
        return fitted

    def bags(self, table: Table) -> Fitted:
        """Each column of messages has a vocabulary of its own."""
        classes, words = (
            range(len(self.classes)),
            {j: transposed(each) for j, each in table.items()},
        )
        return {
            j: [self.die(words[j], c, len(words[j])).probabilities for c in classes] for j in table
        }

    # Reading rows

    def table(self) -> Table:
        zeros = {column: 0 for e in self.examples for column in e.row if self.kind == "bernoulli"}
        return transposed(
            [[(w, zeros | row) for row, y, w in self.examples if y == c] for c in self.classes]
        )

    def cells(self, row: Any) -> dict[Hashable, Any]:
        """A row's values by column, without those that are missing. A message's columns are its words."""
        if self.name == "text":
            return self.counts(row)
        given = row.items() if isinstance(row, Mapping) else enumerate(row)
        return {
            j: self.cell(j, x) for j, x in given if x is not None and self.kinds.get(j) != "ignore"
        }

    def cell(self, column: Hashable, x: Any) -> Any:
        kind = self.kind_of(column, x)
        return x if kind == "categorical" else self.counts(x) if kind == "text" else self.number(x)

    def kind_of(self, column: Hashable, x: Any) -> str:
        """In a mixed table, a column's first value decides its kind, unless that was given."""
        if self.name != "mixed":
            return self.name
        measured = isinstance(x, AnyNumber) and not isinstance(x, bool)
        return self.kinds.setdefault(column, "gaussian" if measured else "categorical")

    def counts(self, message: Any) -> dict[Hashable, int]:
        """How often a message has each run of words, or of characters, in the `ngram_range`."""
        if self.params.get("analyzer") == "char":
            joint, units = "", self.tokenizer.tokens(message)
        else:
            least = self.conventions.get("shortest-word", 0)
            joint, units = " ", [word for word in self.words(message) if len(word) >= least]
        shortest, longest = self.params.get("ngram_range", (1, 1))
        sizes = range(shortest, min(longest, len(units)) + 1)
        return Counter(
            joint.join(units[i : i + n]) for n in sizes for i in range(len(units) - n + 1)
        )

    def words(self, message: Any) -> list[str]:
        is_folded = "case-kept" not in self.conventions or not isinstance(message, str)
        return self.tokenizer.tokens(message) if is_folded else re.findall(r"\w+", message)

    def number(self, x: Any) -> Number:
        return Fraction(x)


def transposed(classes: list[Cells]) -> Table:
    """From each class's weighted rows to each column's cells."""
    table: Table = defaultdict(lambda: [[] for _ in classes])
    for c, rows in enumerate(classes):
        for w, row in rows:
            for column, x in row.items():
                table[column][c].append((w, x))
    return dict(table)


def values(column: list[Cells]) -> list[Any]:
    return list({x: None for cells in column for _, x in cells})


def weight(cells: Cells) -> Number:
    return sum([w for w, _ in cells])


def weighted_sum(cells: Cells) -> Number:
    return sum([w * x for w, x in cells])


def average(cells: Cells) -> Number:
    return weighted_sum(cells) / weight(cells)


def spread(cells: Cells) -> Number:
    """The variance, whatever the conventions."""
    mean = average(cells)
    return average([(w, (x - mean) ** 2) for w, x in cells])


def pooled(column: list[Cells]) -> Number:
    """The variance within the classes."""
    return average([(weight(cells), spread(cells)) for cells in column if cells])


def normalizer(die: Die) -> Number:
    sum_of_logs = total([log(p) for p in die.probabilities.values()])
    if abs(sum_of_logs) in (0, inf):
        raise PynbError("norm=True cannot scale weights whose sum is 0 or infinite")
    return 1 / sum_of_logs
