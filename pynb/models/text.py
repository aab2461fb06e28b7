"""Naive Bayes for messages: a tokenizer in front of one of the count likelihoods."""

from __future__ import annotations

from itertools import repeat

from ..cells import less, one_of, whole_number
from ..errors import PynbError, never_learned, shown
from ..likelihood import Likelihood
from ..rows.containers import sliced
from ..rows.lists import tally_lists
from ..rows.messages import MessageReader
from ..saved import fields, read_counts, require
from ..tables import Part, Words
from .bernoulli import Bernoulli, presence_summary
from .complement import Complement
from .count_scorer import CountScorer
from .multinomial import Multinomial, WithFrequencies
from .packed import Lanes
from .tallies import adding_counts, bag_of, subtracting_counts
from .tokenizer import Tokenizer, common_rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Sequence

    from ..hints import (
        Analyzer,
        Any,
        Edits,
        GivenPriors,
        Key,
        Logs,
        Row,
        Settings,
        Summary,
        TextKind,
        Weights,
    )
    from ..rows.columns import Columns
    from ..scorer import Scorer

TEXT_KINDS: dict[str, Any] = {"multinomial": Multinomial, "bernoulli": Bernoulli, "complement": Complement}


class Text(Likelihood):
    """The summaries keep every word, so that a rare one can reach `min_count` later."""

    def __init__(self, settings: Settings, rules: int = 2) -> None:
        kind = one_of("kind", settings["kind"], sorted(TEXT_KINDS))
        self.settings, self.binary = settings, kind == "bernoulli"
        self.model: Multinomial = TEXT_KINDS[kind](settings["alpha"])
        self.min_count = whole_number("min_count", settings["min_count"])
        self.restore({"word_rules": rules})

    def state(self) -> dict[str, Any]:
        return {"word_rules": self.tokenizer.rules}

    def restore(self, state: Any) -> None:
        pattern, sizes, analyzer = map(self.settings.get, ("token_pattern", "ngram_range", "analyzer"))
        self.tokenizer = Tokenizer(pattern, sizes, analyzer, *fields(state, "word_rules"))  # type: ignore[arg-type]
        self.reader = MessageReader(self.tokenizer)

    def merged(self, other: Text, vocabularies: Iterable[Collection[Key]]) -> Text:
        return Text(self.settings, common_rules(self.tokenizer, other.tokenizer, vocabularies))

    def read(self, message: Row) -> tuple[list[Key], None]:
        tokens = self.tokenizer.tokens(message)
        return list({token: 0 for token in tokens}) if self.binary else tokens, None

    def summarize(self, rows: list[Row], weights: Weights, keys: Sequence[Key]) -> Summary:
        if not self.binary:
            return bag_of(self.tokenizer.count(rows, weights))
        messages = self.tokenizer.each(rows)
        summary = presence_summary([{token: 0 for token in tokens} for tokens in messages], weights)
        summary["occurrences"] = tally_lists(messages, weights)
        return summary

    def add(self, total: Summary, part: Summary) -> Edits:
        edits = self.model.add(total, part)
        return edits + adding_counts(total["occurrences"], part["occurrences"]) if self.binary else edits

    def subtract(self, total: Summary, part: Summary, weight_left: float) -> Edits:
        edits = self.model.subtract(total, part, weight_left)
        if self.binary:
            for word, count in part["counts"].items():  # A word's last message takes all its repeats.
                has, repeats = total["counts"][word], total["occurrences"][word]
                less(repeats + count, has + part["occurrences"][word], "word", word)
                if not less(has, count, "word", word) and less(
                    repeats, part["occurrences"][word], "word", word
                ):
                    raise never_learned("word", word)
            edits += subtracting_counts(total["occurrences"], part["occurrences"], "word", not weight_left)
        return edits

    def to_saved(self, summary: Summary) -> Any:
        return self.model.to_saved(summary)

    def from_saved(self, data: Any, weight: float) -> Summary:
        if self.binary:
            total, counts, absent, occurrences = fields(data, "total", "counts", "absent", "occurrences")
            summary = self.model.from_saved({"total": total, "counts": counts, "absent": absent}, weight)
            summary["occurrences"] = read_counts(occurrences)
            require(set(summary["occurrences"]) == set(summary["counts"]), "other words occur", occurrences)
        else:
            summary = self.model.from_saved(data, weight)
        require(type(data["counts"]) is dict, "words must be text", data["counts"])
        return summary

    def columns_in(self, summary: Summary) -> Collection[Key]:
        return ()

    def categories_in(self, summary: Summary) -> dict[Key, Collection[Key]]:
        return {None: summary["counts"]}

    def bags_in(self, summary: Summary) -> dict[Key, Summary]:
        return {None: summary}

    def keeping(self, summary: Summary, kept: Any) -> Summary:
        return self.model.keeping(summary, kept)

    def check_columns(self, columns: Columns) -> None:
        pattern = self.settings["token_pattern"]
        if pattern is not None and not columns.categories:
            raise PynbError(
                f"token_pattern {shown(pattern)} found no word; it is matched to lower-cased text"
            )

    def estimate(self, summaries: list[Summary], columns: Columns, log_priors: Logs) -> Scorer:
        self.check_columns(columns)
        known: Collection[Key] = columns.categories.get(None, ())
        if self.min_count > 1:
            occurrences = [summary["occurrences" if self.binary else "counts"] for summary in summaries]
            enough = self.min_count * (1 - 1e-9)  # Twenty weights of 0.1 make 2, however they round.
            known = {word for word in known if sum([each.get(word, 0) for each in occurrences]) >= enough}
            summaries = [self.keeping(summary, {None: known}) for summary in summaries]
        return MessageScorer(self.model.frequencies(summaries, known), log_priors, self)


class MessageScorer(CountScorer):
    def totals(self, rows: list[Row], lanes: Lanes) -> tuple[list[int], int] | None:
        totals: list[int] = []
        terms, zeros = 0, repeat(0)
        for some in sliced(rows, 100):  # So few messages' words stay in the processor's cache.
            messages = self.source.tokenizer.each(some)
            messages = list(map(set, messages)) if self.source.binary else messages
            terms = max(terms, max(map(len, messages)))
            packs = self.packs(
                lanes, 0 if totals else sum(map(len, messages)) * len(rows) // len(some), terms
            )
            if not packs:
                return None
            get = packs.get
            totals += [sum(map(get, tokens, zeros)) for tokens in messages]
        return totals, terms

    def has_evidence(self, row: Row) -> bool:
        return bool(self.source.read(row)[0]) and super().has_evidence(row)

    def hides(self, feature: Key) -> bool:
        return feature not in self.frequencies.known

    def parts(self) -> list[Part]:
        logs, absent = self.frequencies.by_key(), self.frequencies.absent_by_key()
        counts = self.frequencies.counts_by_key()
        return [Words(None, self.source.tokenizer, logs, counts, absent, once=self.source.binary)]


class TextNB(WithFrequencies):
    """Naive Bayes for raw text. A row is a string, or a list of tokens. Unseen words are left out.

    kind: "multinomial" counts words, "bernoulli" notes which are present, and "complement" suits
        classes of very unequal size.
    alpha: added to every count, so that nothing unseen is impossible.
    analyzer: whether tokens are words or characters. Characters suit names and short strings.
    token_pattern: a regular expression that finds the words of the lower-cased text.
    ngram_range: the shortest and longest runs of words or characters that count as a token.
    min_count: a token that has occurred less often is left out.
    fit_prior: whether to learn how common each class is; otherwise all are equal.
    class_prior: your own priors instead, as a list in `classes_` order or a dict by label.

    >>> model = TextNB().fit(["Win a prize now", "Lunch at noon?"], ["spam", "ham"])
    >>> model.predict(["WIN WIN WIN"])
    ['spam']
    """

    kind: TextKind
    alpha: float
    analyzer: Analyzer
    token_pattern: str | None
    ngram_range: Sequence[int]
    min_count: int
    fit_prior: bool
    class_prior: GivenPriors

    def __init__(
        self,
        *,
        kind: TextKind = "multinomial",
        alpha: float = 1.0,
        analyzer: Analyzer = "word",
        token_pattern: str | None = None,
        ngram_range: Sequence[int] = (1, 1),
        min_count: int = 1,
        fit_prior: bool = True,
        class_prior: GivenPriors = None,
    ) -> None:
        self._configure(
            kind=kind,
            alpha=alpha,
            analyzer=analyzer,
            token_pattern=token_pattern,
            ngram_range=ngram_range,
            min_count=min_count,
            fit_prior=fit_prior,
            class_prior=class_prior,
        )

    def _likelihood(self, settings: Settings) -> Text:
        if settings["kind"] == "complement" and settings["class_prior"] is not None:
            raise PynbError("kind='complement' uses no prior, so class_prior must be None")
        return Text(settings)

    def _features(self) -> list[str]:
        return sorted(self._estimates().frequencies.known)
