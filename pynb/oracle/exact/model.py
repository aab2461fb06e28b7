"""Naive Bayes, defined in exact arithmetic: prior times likelihood, rounded once.

Each method is one formula. None is shared with pynb's own models, so that each checks the other.
Where the textbook has no answer, as for a variance of 0, these follow pynb's rules.
The input is taken to be well formed: `guarded.py` sees to that for a user's rows.
"""

from __future__ import annotations

import numbers
import re
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from math import inf, nan
from typing import Any, NamedTuple, Union

from ...errors import PynbError
from ...hints import Label, Row
from ...inputs.features.tokenizer import Tokenizer
from .arithmetic import PI, Number, log, posterior, total
from .columns import (
    Cell,
    Column,
    Table,
    all_cells,
    distinct_values,
    mean,
    pooled_variance,
    split_by_key,
    total_weight,
    variance,
    weighted_sum,
)
from .conventions import Conventions

PRIORS = ("class_prior", "fit_prior")
PARAMETERS = {
    "gaussian": ("var_smoothing", "ddof", "priors"),
    "multinomial": ("alpha", *PRIORS),
    "bernoulli": ("alpha", "binarize", *PRIORS),
    "complement": ("alpha", "norm"),
    "categorical": ("alpha", "min_categories", *PRIORS),
    "text": ("alpha", "min_count", "kind", "token_pattern", "ngram_range", "analyzer", *PRIORS),
    "mixed": ("alpha", "ddof", "kinds", *PRIORS),
}
BILLIONTH = Fraction(1, 10**9)  # of a column's variance: scikit-learn's floor, and pynb's least

Params = Mapping[str, Any]  # a model's constructor arguments, as the user gave them


class Example(NamedTuple):
    row: Row
    label: Label
    weight: Number = 1


class Reply(NamedTuple):
    """What a model says of one row."""

    proba: list[float]  # in the order of the classes
    by_label: dict[Label, float]  # the label that is predicted has the largest

    @property
    def label(self) -> Label:
        return max(self.by_label, key=self.by_label.__getitem__)


# What is known of one column in one class. A probability of NaN is 0/0.


class Normal(NamedTuple):
    mean: Number
    variance: Number


class Word(NamedTuple):
    probability: Number
    exponent: Number = 1  # negative for a word of the complement, which counts against the class


class Bernoulli(NamedTuple):
    probability: Number  # that a value is above the threshold
    threshold: Number


class Categorical(NamedTuple):
    probabilities: dict[Hashable, Number]
    unseen: Number  # for any other category; a factor of 1 leaves the cell out


class BagOfWords(NamedTuple):
    """For a column of messages in a table."""

    probabilities: dict[Hashable, Number]


Distribution = Union[Normal, Word, Bernoulli, Categorical, BagOfWords]
Distributions = dict[Hashable, Sequence[Distribution]]  # by column, and then by class


class ExactModel:
    """A model of the kind that `name` says, fitted to the examples. `c` is a class's position."""

    def __init__(
        self, name: str, examples: list[Example], params: Params, conventions: Conventions
    ) -> None:
        self.name = name
        self.params = params
        self.conventions = conventions
        self.kind: str = params.get("kind", "multinomial") if name == "text" else name
        self.kinds: dict[Hashable, str] = dict(params.get("kinds") or {})
        self.alpha = self.number(params.get("alpha", conventions.get("default-alpha", 1)))
        self.ddof = self.number(params.get("ddof", 1 if "variance-ddof-1" in conventions else 0))
        self.tokenizer = Tokenizer(
            params.get("token_pattern"), analyzer=params.get("analyzer", "word")
        )
        self.examples = [
            Example(self.cells(row), label, self.number(weight))
            for row, label, weight in examples
            if weight
        ]
        self.classes = self.ordered([example.label for example in self.examples])
        self.priors = self.prior_probabilities()
        table = self.table()
        self.columns = self.fit(self.kind, table)
        self.unseen_word = self.fit_unseen_word(table)

    def number(self, x: Any) -> Number:
        return Fraction(x)

    # Bayes' rule

    def reply(self, row: Row) -> Reply:
        proba = posterior(self.joint_log(row))
        return Reply(proba, dict(zip(self.classes, proba)))

    def joint_log(self, row: Row) -> list[Number]:
        """log P(class) + Σ log P(cell | class), for each class."""
        cells = self.cells(row)
        if self.kind == "bernoulli":  # An absent feature is evidence too.
            cells = dict.fromkeys(self.columns, 0) | cells
        terms: list[list[Number]] = [[] for _ in self.classes]
        for column, x in cells.items():
            for c, distribution in enumerate(self.columns.get(column, self.unseen_word)):
                terms[c].append(self.log_likelihood(distribution, x))
        return [self.score(prior, logs) for prior, logs in zip(self.priors, terms)]

    def score(self, prior: Number, log_likelihoods: list[Number]) -> Number:
        return total([log(prior), *log_likelihoods])

    def log_likelihood(self, distribution: Distribution, x: Any) -> Number:
        """log P(x | class), given the class's distribution in the column of x."""
        if isinstance(distribution, Normal):
            z_squared: Number = (x - distribution.mean) ** 2 / distribution.variance
            return -(log(2 * self.number(PI) * distribution.variance) + z_squared) / 2
        if isinstance(distribution, Word):
            return log(distribution.probability, x * distribution.exponent)
        if isinstance(distribution, Bernoulli):
            p = distribution.probability
            return log(p if x > distribution.threshold else 1 - p)
        if isinstance(distribution, Categorical):
            return log(distribution.probabilities.get(x, distribution.unseen))
        known = distribution.probabilities
        return total([log(known[word], count) for word, count in x.items() if word in known])

    # The prior

    def ordered(self, labels: list[Label]) -> list[Label]:
        if "classes-first-seen" in self.conventions:
            return list(dict.fromkeys(labels))
        return sorted(set(labels))

    def has_prior(self) -> bool:
        return self.kind != "complement"

    def prior_probabilities(self) -> list[Number]:
        if not self.has_prior():  # A factor of 1 changes nothing.
            return [1] * len(self.classes)
        given = self.params.get("priors", self.params.get("class_prior"))
        if isinstance(given, Mapping):
            return [self.number(given.get(label)) for label in self.classes]
        if given is not None:
            return [self.number(prior) for prior in given]
        sizes = [self.class_size(label) for label in self.classes]
        return [size / sum(sizes) for size in sizes]

    def class_size(self, label: Label) -> Number:
        """The prior is in proportion to this."""
        if "no-prior" in self.conventions or not self.params.get("fit_prior", True):
            return self.number(1)
        size = sum(self.prior_weight(each) for each in self.examples if each.label == label)
        if "prior-add-one" in self.conventions:
            return size + 1
        if "prior-add-half" in self.conventions:
            return size + self.number(0.5)
        return size

    def prior_weight(self, example: Example) -> Number:
        return example.weight

    # Each kind of column has its own estimates.

    def fit(self, kind: str, table: Table) -> Distributions:
        estimators: dict[str, Callable[[Table], Distributions]] = {
            "gaussian": self.fit_gaussian,
            "multinomial": self.fit_multinomial,
            "complement": self.fit_multinomial,
            "bernoulli": self.fit_bernoulli,
            "categorical": self.fit_categorical,
            "text": self.fit_messages,
            "mixed": self.fit_mixed,
        }
        return estimators[kind](table)

    def fit_mixed(self, table: Table) -> Distributions:
        fitted: Distributions = {}
        for kind in dict.fromkeys(self.kinds[key] for key in table):
            of_kind = {key: column for key, column in table.items() if self.kinds[key] == kind}
            fitted |= self.fit(kind, of_kind)
        return fitted

    # Measurements

    def fit_gaussian(self, table: Table) -> Distributions:
        """Without a floor, a column that has one value throughout is left out."""
        floor = self.variance_floor(table)
        return {
            key: [self.normal(cells, column, floor) for cells in column]
            for key, column in table.items()
            if floor is not None or len(distinct_values(column)) > 1
        }

    def variance_floor(self, table: Table) -> Number | None:
        """scikit-learn's rule: every variance gains a share of the largest column variance."""
        default = BILLIONTH if "variance-floor-sklearn" in self.conventions else None
        share = self.params.get("var_smoothing", default)
        if share is None:
            return None
        largest = max((variance(all_cells(column)) for column in table.values()), default=0)
        return self.number(share) * largest

    def normal(self, cells: list[Cell], column: Column, floor: Number | None) -> Normal:
        """A class with no value takes the whole column's. One with no spread borrows some."""
        whole = all_cells(column)
        spread = self.class_variance(cells) if cells else variance(whole)
        if floor is not None:
            spread += floor
            if spread == 0:
                raise PynbError("a variance stays 0: leave var_smoothing out")
        if spread == 0:
            spread = pooled_variance(column) / (total_weight(cells) + 1)
        if spread == 0:  # No class has any.
            spread = variance(whole) * BILLIONTH
        return Normal(mean(cells or whole), spread)

    def class_variance(self, cells: list[Cell]) -> Number:
        n = total_weight(cells)
        spread = variance(cells) * (n / (n - self.ddof)) if n > self.ddof else 0
        spread += self.number(self.conventions.get("variance-plus", 0))
        return max(spread, self.number(self.conventions.get("variance-at-least", 0)))

    # Counts

    def probability(self, count: Number, n: Number, outcomes: int) -> Number:
        """Lidstone's estimate, for one of so many outcomes that was met `count` times in n."""
        out_of = n + self.alpha * outcomes
        return (count + self.alpha) / out_of if out_of else nan

    def shares(self, table: Table, c: int, outcomes: int) -> Categorical:
        """The probability, in class c, of each of the table's words or categories."""
        counts = {key: weighted_sum(column[c]) for key, column in table.items()}
        n = self.class_total(counts, c)
        probabilities = {key: self.probability(count, n, outcomes) for key, count in counts.items()}
        return Categorical(probabilities, unseen=self.probability(0, n, outcomes))

    def class_total(self, counts: dict[Hashable, Number], c: int) -> Number:
        return sum(counts.values())

    def vocabulary(self, table: Table) -> Table:
        """The words that the model keeps. Any other is as if it had never been there."""
        least = self.params.get("min_count", 1)
        if least > 1:
            return {word: table[word] for word in table if occurrences(table[word]) >= least}
        if "vocabulary-seen" in self.conventions:
            return {word: table[word] for word in table if any(map(weighted_sum, table[word]))}
        return table

    def word_shares(self, table: Table) -> list[Categorical]:
        """Of each class. Complement fits a class to the words of all the others."""
        words = self.vocabulary(table)
        if not words:
            return []
        if self.kind == "complement":
            words = {word: other_classes(column) for word, column in words.items()}
        return [self.shares(words, c, len(words)) for c in range(len(self.classes))]

    def exponent(self, shares: Categorical) -> Number:
        """The power to which each occurrence of a word raises its probability."""
        if not self.params.get("norm"):
            return -1 if self.kind == "complement" else 1
        sum_of_logs = total([log(p) for p in shares.probabilities.values()])
        if abs(sum_of_logs) in (0, inf):
            raise PynbError("norm=True cannot scale weights whose sum is 0 or infinite")
        return 1 / sum_of_logs

    def fit_multinomial(self, table: Table) -> Distributions:
        fitted: dict[Hashable, list[Word]] = {}
        for shares in self.word_shares(table):
            exponent = self.exponent(shares)
            for word, p in shares.probabilities.items():
                fitted.setdefault(word, []).append(Word(p, exponent))
        return dict(fitted)

    def fit_unseen_word(self, table: Table) -> list[Word]:
        """What a word that training never met scores in each class. Usually it is left out."""
        is_counting = self.kind in ("multinomial", "complement")
        if not is_counting or "unseen-words-scored" not in self.conventions:
            return []
        return [Word(shares.unseen, self.exponent(shares)) for shares in self.word_shares(table)]

    def fit_messages(self, table: Table) -> Distributions:
        """In a mixed table, each column of messages has a vocabulary of its own."""
        fitted: Distributions = {}
        for key, column in table.items():
            words = split_by_key(column)
            by_class = [self.shares(words, c, len(words)) for c in range(len(column))]
            fitted[key] = [BagOfWords(shares.probabilities) for shares in by_class]
        return fitted

    # Flags and categories

    def fit_bernoulli(self, table: Table) -> Distributions:
        words = self.vocabulary(table)
        return {key: [self.bernoulli(cells) for cells in column] for key, column in words.items()}

    def bernoulli(self, cells: list[Cell]) -> Bernoulli:
        threshold = self.number(self.params.get("binarize") or 0)
        above = total_weight([cell for cell in cells if cell.value > threshold])
        return Bernoulli(self.probability(above, total_weight(cells), 2), threshold)

    def fit_categorical(self, table: Table) -> Distributions:
        """`min_categories` is one number for all columns, or a number by column."""
        given = self.params.get("min_categories") or 0
        least = given if isinstance(given, Mapping) else dict.fromkeys(table, given)
        return {key: self.categorical(table[key], least.get(key, 0)) for key in table}

    def categorical(self, column: Column, min_categories: int) -> list[Categorical]:
        """An unseen category is left out, unless the column has room for more than were seen."""
        seen = distinct_values(column)
        outcomes = len(seen)
        if "categories-from-largest-code" in self.conventions and not isinstance(seen[0], str):
            outcomes = max(seen) + 1
        outcomes = max(outcomes, min_categories)
        one_hot = [[Cell(cell.weight, {cell.value: 1}) for cell in cells] for cells in column]
        counts = split_by_key(one_hot)
        by_class = [self.shares(counts, c, outcomes) for c in range(len(column))]
        if outcomes > len(seen):
            return by_class
        return [Categorical(shares.probabilities, unseen=1) for shares in by_class]

    # Reading rows

    def table(self) -> Table:
        absent: dict[Hashable, int] = {}
        if self.kind == "bernoulli":  # A row counts in every column, even one that it lacks.
            absent = {key: 0 for example in self.examples for key in example.row}
        rows_by_class: dict[Label, list[Cell]] = {label: [] for label in self.classes}
        for row, label, weight in self.examples:
            rows_by_class[label].append(Cell(weight, absent | row))
        return split_by_key(list(rows_by_class.values()))

    def cells(self, row: Row) -> dict[Hashable, Any]:
        """A row's values by column, without missing ones. A message's columns are its words."""
        if self.name == "text":
            return self.word_counts(row)
        given = row.items() if isinstance(row, Mapping) else enumerate(row)
        return {
            column: self.cell(column, x)
            for column, x in given
            if x is not None and self.kinds.get(column) != "ignore"
        }

    def cell(self, column: Hashable, x: Any) -> Any:
        kind = self.kind_of(column, x)
        if kind == "categorical":
            return x
        if kind == "text":
            return self.word_counts(x)
        return self.number(x)

    def kind_of(self, column: Hashable, x: object) -> str:
        """In a mixed table, a column's first value decides its kind, unless that was given."""
        if self.name != "mixed":
            return self.name
        if column not in self.kinds:
            is_measured = isinstance(x, numbers.Number) and not isinstance(x, bool)
            self.kinds[column] = "gaussian" if is_measured else "categorical"
        return self.kinds[column]

    def word_counts(self, message: Row) -> dict[Hashable, int]:
        """How often a message has each run of words, or of characters, in the `ngram_range`."""
        if self.params.get("analyzer") == "char":
            separator = ""
            units = self.tokenizer.tokens(message)
        else:
            separator = " "
            least = self.conventions.get("shortest-word", 0)
            units = [word for word in self.words(message) if len(word) >= least]
        shortest, longest = self.params.get("ngram_range", (1, 1))
        runs: list[Hashable] = []
        for n in range(shortest, min(longest, len(units)) + 1):
            runs += [separator.join(units[i : i + n]) for i in range(len(units) - n + 1)]
        return Counter(runs)

    def words(self, message: Row) -> list[str]:
        if "case-kept" in self.conventions and isinstance(message, str):
            return re.findall(r"\w+", message)
        return self.tokenizer.tokens(message)


def occurrences(column: Column) -> Number:
    """How often a word occurs in all classes."""
    return weighted_sum(all_cells(column))


def other_classes(column: Column) -> Column:
    """For each class, the cells of all the others."""
    return [all_cells(column[:c] + column[c + 1 :]) for c in range(len(column))]
