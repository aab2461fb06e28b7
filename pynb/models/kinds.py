"""The kinds of column that a table may mix, and the three that have no model of their own."""

from __future__ import annotations

from ..cells import as_number, as_numbers, is_missing, without_gaps
from ..errors import PynbError, bad_cell, shown
from ..likelihood import TableLikelihood
from ..rows.lists import tally
from ..saved import fields, require
from ..scorer import TableScorer
from ..tables import Bins, Part, Words
from .categorical import Categorical, CategoricalColumn
from .categorical_loops import LookupScorer
from .frequencies import Frequencies
from .gaussian import Gaussian
from .tallies import Tallied, bag_of, bags_of, read_bag, within
from .tokenizer import Tokenizer, common_rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Collection, Edits, Iterable, Key, Logs, Sequence, Summary, Term, Weights
    from ..rows.columns import Columns


class UnusedColumn:
    """A column that is ignored, or that has had no value yet."""

    def __init__(self, key: Key) -> None:
        self.key = key

    def terms(self, value: Any, reference: int | None) -> list[Term]:
        return [(self.key, None)]

    def parts(self) -> list[Part]:
        return []


class Ignored(TableLikelihood):
    name = "ignore"

    def summarize_column(self, column: Key, values: Sequence[Any], weights: Weights) -> None:
        return None

    def load_column(self, column: Key, data: Any, weight: float) -> None:
        require(False, "an ignored column has no statistics", column)

    def add_row(self, total: Summary, columns: Columns, cells: Sequence[Any]) -> Edits | None:
        return []

    def estimate(self, summaries: list[Summary], columns: Columns, log_priors: Logs) -> TableScorer:
        return TableScorer(columns.in_order(), UnusedColumn, log_priors)


class FlagColumn(CategoricalColumn):
    """Two categories, whether or not both were seen: above 0, and not."""

    def evidence(self, value: Any) -> Logs:
        number = as_number(self.key, value)
        return super().evidence(None if number is None else number > 0)

    def strengths(self, index: int) -> list[tuple[Key, float]]:
        return [entry for entry in super().strengths(index) if entry[0][1]]

    def parts(self) -> list[Part]:
        return [Bins(self.key, [0.0], [self.logs(False), self.logs(True)])] if self.known else []


class Flags(Tallied):
    name = "bernoulli"

    def summarize_column(self, column: Key, values: Sequence[Any], weights: Weights) -> Summary | None:
        numbers, weights = without_gaps(as_numbers(column, values), weights)
        return bag_of(tally([number > 0 for number in numbers], weights)) if numbers else None

    def load_column(self, column: Key, data: Any, weight: float) -> Summary:
        bag = super().load_column(column, data, weight)
        require(set(map(type, bag["counts"])) <= {bool}, "not counts of true and false", data)
        return bag

    def estimate(self, summaries: list[Summary], columns: Columns, log_priors: Logs) -> TableScorer:
        def column(key: Key) -> FlagColumn:
            return FlagColumn(
                key, bags_of(key, summaries), (False, True) * (key in columns.categories), self.alpha
            )

        return LookupScorer(columns.in_order(), column, log_priors)


def message_in(column: Key, value: Any) -> Any:
    """The cell's text or tokens, or None if it is missing."""
    if isinstance(value, str) or isinstance(value, (list, tuple)) and set(map(type, value)) <= {str}:
        return value
    if not is_missing(value):
        raise bad_cell(column, value, "is not text: give a string, or a list of strings")
    return None


class TextColumn(Frequencies):
    """A multinomial over the column's own vocabulary. Its features are (column, word)."""

    def __init__(self, key: Key, bags: list[Summary], known: Collection[Key], kind: Messages) -> None:
        super().__init__(bags, known, kind.alpha, len(known))
        self.key, self.tokenizer = key, kind.tokenizer

    def words(self, value: Any) -> list[str]:
        return self.tokenizer.tokens(message_in(self.key, value) or "")

    def terms(self, value: Any, reference: int | None) -> list[Term]:
        terms = self.terms_of(tally(self.words(value)))
        return [((self.key, word), logs) for word, logs in terms] if terms else [(self.key, None)]

    def strengths(self, index: int) -> list[tuple[Key, float]]:
        return [((self.key, word), strength) for word, strength in self.ratios(index)]

    def parts(self) -> list[Part]:
        return [Words(self.key, self.tokenizer, self.by_key(), self.counts_by_key())]


class TextColumnScorer(TableScorer):
    def quick(self, rows: list[Any]) -> list[Logs]:
        table = [self.log_priors] * len(rows)
        for column, values in zip(self.columns(), zip(*rows)):
            table = [column.score(column.words(value), None, start) for value, start in zip(values, table)]
        return table


class Messages(Tallied):
    name, feature = "text", "word"

    def __init__(self, alpha: Any, rules: int = 2) -> None:
        super().__init__(alpha)
        self.tokenizer = Tokenizer(rules=rules)

    def state(self) -> dict[str, Any]:
        return {"word_rules": self.tokenizer.rules}

    def restore(self, state: Any) -> None:
        self.tokenizer = Tokenizer(rules=fields(state, "word_rules")[0])

    def merged(self, other: Messages, vocabularies: Iterable[Collection[Key]]) -> Messages:
        return Messages(self.alpha, common_rules(self.tokenizer, other.tokenizer, vocabularies))

    def summarize_column(self, column: Key, values: Sequence[Any], weights: Weights) -> Summary | None:
        counts = self.tokenizer.count(*without_gaps([message_in(column, value) for value in values], weights))
        return bag_of(counts) if counts else None

    def weight_of(self, statistics: Any) -> float:
        return 0  # Its total counts words, not rows.

    def load_column(self, column: Key, data: Any, weight: float) -> Summary:
        bag = read_bag(data)
        require(set(map(type, bag["counts"])) <= {str}, "words must be text", data)
        return bag

    def bags_in(self, summary: Summary) -> dict[Key, Summary]:
        return summary

    def keeping(self, summary: Summary, kept: Any) -> Summary:
        bags = {
            column: bag_of(within(bag["counts"], kept.get(column, ()))) for column, bag in summary.items()
        }
        return {column: bag for column, bag in bags.items() if bag["counts"]}

    def estimate(self, summaries: list[Summary], columns: Columns, log_priors: Logs) -> TableScorer:
        def column(key: Key) -> TextColumn:
            return TextColumn(key, bags_of(key, summaries), columns.categories.get(key, ()), self)

        return TextColumnScorer(columns.in_order(), column, log_priors)


KINDS: dict[str, type[TableLikelihood]] = {
    kind.name: kind for kind in (Gaussian, Categorical, Flags, Messages, Ignored)
}
OWN_KINDS = tuple(KINDS)


def register_kind(name: str, kind: type[TableLikelihood]) -> None:
    """Let `MixedNB` have columns of your own kind. Do so before you load a model that has one, too."""
    if not (isinstance(name, str) and isinstance(kind, type) and issubclass(kind, TableLikelihood)):
        raise PynbError(
            f"register_kind takes a name and a subclass of TableLikelihood, not {shown((name, kind))}"
        )
    if name in OWN_KINDS:
        raise PynbError(f"the kind {shown(name)} is pynb's own; choose another name")
    KINDS[name] = kind
