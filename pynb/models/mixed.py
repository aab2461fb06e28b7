"""Naive Bayes for a table of unlike columns: each goes to the likelihood of its kind.

A class's summary is {column: [kind, statistics]}.
"""

from __future__ import annotations

from math import fsum, isfinite
from operator import add

from ..cells import as_number, as_numbers, is_missing, one_of, plain, to_float, without_gaps
from ..errors import PynbError, bad_cell, shown
from ..likelihood import TableLikelihood, transposed
from ..scorer import TableScorer
from .categorical import Categorical, CategoricalColumn, LookupScorer, WithCategories
from .frequencies import Frequencies, add_counts, seen_in, tally
from .gaussian import Gaussian, GaussianColumn, WithCurves, combined
from .gaussian_loops import BellScorer
from .tokenizer import Tokenizer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Callable, Counts, Key, Logs, Row, Sequence, Summary, Term, Weights
    from ..rows.columns import Columns

KINDS = ("gaussian", "categorical", "bernoulli", "text", "ignore")


def kind_of(value: Any) -> str:
    is_number = type(value) is float or not (type(plain(value)) is bool or is_missing(to_float(value)))
    return "gaussian" if is_number else "categorical"


def spells_number(value: Any) -> bool:
    try:
        return isinstance(value, str) and isfinite(float(value))
    except ValueError:
        return False


def check_message(column: Key, value: Any) -> None:
    if not (isinstance(value, str) or isinstance(value, (list, tuple)) and set(map(type, value)) <= {str}):
        raise bad_cell(column, value, "is not text: give a string, or a list of strings")


class BernoulliColumn(CategoricalColumn):
    """Two categories, whether or not both were seen: above 0, and not."""

    def evidence(self, value: Any) -> Logs:
        number = as_number(self.key, value)
        return super().evidence(None if number is None else number > 0)

    def strengths(self, index: int) -> list[tuple[Key, float]]:
        return [entry for entry in super().strengths(index) if entry[0][1]]


class TextColumn:
    """A multinomial over the column's own vocabulary. Its features are (column, word)."""

    def __init__(self, key: Key, counts: list[Counts], alpha: float) -> None:
        known, totals = seen_in(counts), [fsum(each.values()) for each in counts]
        self.key, self.tokenizer = key, Tokenizer()
        self.frequencies = Frequencies(counts, totals, known, alpha, len(known))
        self.cache = {None: self.frequencies.nothing}

    def words(self, value: Any) -> list[str]:
        if is_missing(value):
            return []
        check_message(self.key, value)
        return self.tokenizer.tokens(value)

    def evidence(self, value: Any) -> Logs:
        return self.frequencies.score(self.words(value), None, self.frequencies.nothing)

    def terms(self, value: Any, reference: int | None) -> list[Term]:
        terms = self.frequencies.terms_of(tally(self.words(value)))
        return [((self.key, word), logs) for word, logs in terms] if terms else [(self.key, None)]

    def strengths(self, index: int) -> list[tuple[Key, float]]:
        return [((self.key, word), strength) for word, strength in self.frequencies.ratios(index)]


class UnusedColumn:
    """A column that is ignored, or that has had no value yet."""

    def __init__(self, key: Key) -> None:
        self.key = key

    def terms(self, value: Any, reference: int | None) -> list[Term]:
        return [(self.key, None)]

    def strengths(self, index: int) -> list[tuple[Key, float]]:
        return []


class MixedScorer(TableScorer):
    """The prior counts once: the Gaussian part carries it."""

    def __init__(self, keys: Sequence[Key], estimate: Callable[[Key], Any], log_priors: Logs) -> None:
        super().__init__(keys, estimate, log_priors)
        kinds = list(map(type, self.columns()))
        self.numeric = [j for j, kind in enumerate(kinds) if kind is GaussianColumn]
        self.discrete = [j for j, kind in enumerate(kinds) if kind not in (GaussianColumn, UnusedColumn)]
        self.bells = BellScorer([keys[j] for j in self.numeric], self.column, log_priors, None)
        self.lookups = LookupScorer([keys[j] for j in self.discrete], self.column, [0.0] * len(log_priors))

    def quick(self, rows: list[Row]) -> Any:
        columns = list(zip(*rows))
        numbers, names = [list(zip(*[columns[j] for j in part])) for part in (self.numeric, self.discrete)]
        scores = self.bells.quick(numbers or [()] * len(rows))
        if not (names and scores):
            return scores
        return [list(map(add, first, second)) for first, second in zip(scores, self.lookups.quick(names))]


class Mixed(TableLikelihood):
    def __init__(self, given: Any, alpha: Any) -> None:
        if given is not None and not isinstance(given, dict):
            raise PynbError(f"kinds must be a dict of column: kind, not {shown(given)}")
        self.given: dict[Key, str] = given or {}
        for column, kind in self.given.items():
            one_of(f"the kind of column {shown(column)}", kind, KINDS)
        self.kinds, self.categorical = dict(self.given), Categorical(alpha)

    def meeting(self, rows: list[Row], keys: Sequence[Key]) -> Mixed:
        """A column takes its kind from its first value."""
        twin = Mixed(None, self.categorical.alpha)
        twin.given, twin.kinds, twin.categorical = (
            self.given,
            dict(self.kinds),
            self.categorical.meeting([], []),
        )
        if rows and type(keys) is range:
            self.check_columns(keys)
        if all(key in self.kinds for key in keys):
            return twin
        for column, values, _ in transposed(rows, None, keys):
            for value in values:
                if column in twin.kinds:
                    break
                if spells_number(value):
                    raise bad_cell(
                        column, value, "is a number left as text; convert it, or name the column in kinds"
                    )
                if not is_missing(value):
                    twin.kinds[column] = kind_of(value)
        return twin

    def check_columns(self, names: Any) -> None:
        lacking = [column for column in self.given if column not in names]
        if lacking and (type(names) is range or any(name not in self.given for name in names)):
            raise PynbError(
                f"column {shown(lacking[0])}: kinds names it, but the columns are {shown(list(names))}; "
                "correct the name, or train on a row that has it, if only as None"
            )

    def admit(self, summary: Summary) -> None:
        for column, (kind, statistics) in summary.items():
            if self.kinds.setdefault(column, kind) != kind:
                raise PynbError(f"column {shown(column)}: it is both {self.kinds[column]} and {kind}")
            if kind == "categorical":
                self.categorical.note_sort(column, statistics)

    def summarize_column(self, column: Key, values: Sequence[Any], weights: Weights) -> Any:
        kind = self.kinds.get(column, "ignore")
        statistics: Any = None
        if kind != "ignore" and column not in self.given:
            self.check_fit(column, values, kind)
        if kind == "gaussian":
            statistics = Gaussian().summarize_column(column, values, weights)
        elif kind == "categorical":
            statistics = self.categorical.summarize_column(column, values, weights)
        elif kind == "bernoulli":
            numbers, weights = without_gaps(as_numbers(column, values), weights)
            statistics = tally([number > 0 for number in numbers], weights)
        elif kind == "text":
            messages, weights = without_gaps(
                [None if is_missing(value) else value for value in values], weights
            )
            for message in messages:
                check_message(column, message)
            statistics = Tokenizer().count(messages, weights)
        return statistics and [kind, statistics]

    def check_fit(self, column: Key, values: Sequence[Any], kind: str) -> None:
        if not set(map(type, values)) <= ({int, float} if kind == "gaussian" else {str, bool}) | {type(None)}:
            for value in values:
                if not is_missing(value) and kind_of(value) != kind:
                    raise bad_cell(
                        column, value, f"does not fit, as the column began as {kind}; set it in kinds"
                    )

    def combine(self, first: Any, second: Any) -> Any:
        kind = first[0]
        return [
            kind,
            combined(first[1], second[1]) if kind == "gaussian" else add_counts(first[1], second[1]),
        ]

    def estimate(self, summaries: list[Summary], columns: Columns, log_priors: Logs) -> MixedScorer:
        self.check_columns(columns.known)
        return MixedScorer(columns.in_order(), lambda key: self.estimate_column(key, summaries), log_priors)

    def estimate_column(self, key: Key, summaries: list[Summary]) -> Any:
        kind, alpha = self.kinds.get(key, "ignore"), self.categorical.alpha
        classes = [summary[key][1] if key in summary else None for summary in summaries]
        if kind == "gaussian":
            return GaussianColumn(key, classes)
        counts = [each or {} for each in classes]
        if kind == "categorical":
            return CategoricalColumn(key, counts, alpha)
        if kind == "bernoulli" and any(counts):
            return BernoulliColumn(key, [add_counts({False: 0, True: 0}, each) for each in counts], alpha)
        return TextColumn(key, counts, alpha) if kind == "text" else UnusedColumn(key)


class MixedNB(WithCurves, WithCategories):
    """Naive Bayes for a table as it comes: numbers are Gaussian, strings and booleans categorical.

    `kinds` overrides that by column: gaussian, categorical, bernoulli, text or ignore.

    >>> rows = [{"kg": 4, "says": "meow"}, {"kg": 5}, {"kg": 20, "says": "woof"}, {"kg": 30}]
    >>> model = MixedNB().fit(rows, ["cat", "cat", "dog", "dog"])
    >>> model.kinds_
    {'kg': 'gaussian', 'says': 'categorical'}
    >>> model.predict([{"kg": None, "says": "woof"}])
    ['dog']
    """

    def __init__(
        self, *, kinds: Any = None, alpha: float = 1.0, fit_prior: bool = True, class_prior: Any = None
    ) -> None:
        self._configure(kinds=kinds, alpha=alpha, fit_prior=fit_prior, class_prior=class_prior)

    def _likelihood(self, settings: dict[str, Any]) -> Mixed:
        return Mixed(settings["kinds"], settings["alpha"])

    @property
    def kinds_(self) -> dict[Key, str]:
        """The kind of each column that has one."""
        kinds = self._fitted().likelihood.kinds  # type: ignore[attr-defined]
        return {key: kinds[key] for key in self._features() if key in kinds}
