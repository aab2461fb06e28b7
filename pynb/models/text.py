"""Naive Bayes for messages: a tokenizer in front of one of the count likelihoods."""

from __future__ import annotations

from math import fsum

from ..cells import one_of, whole_number
from ..errors import PynbError
from ..likelihood import Likelihood
from .bernoulli import Bernoulli, presence_summary
from .frequencies import add_counts, tally_lists
from .multinomial import Complement, Multinomial, WithFrequencies, count_summary
from .tokenizer import Tokenizer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Collection, Key, Logs, Row, Sequence, Summary, Weights
    from ..rows.columns import Columns
    from ..scorer import Scorer

TEXT_KINDS: dict[str, Any] = {"multinomial": Multinomial, "bernoulli": Bernoulli, "complement": Complement}


class Text(Likelihood):
    """The summaries keep every word, so that a rare one can reach `min_count` later."""

    form = "text"

    def __init__(self, kind: str, alpha: Any, tokenizer: Tokenizer, min_count: Any) -> None:
        self.model = TEXT_KINDS[one_of("kind", kind, sorted(TEXT_KINDS))](alpha)
        self.binary, self.tokenizer = kind == "bernoulli", tokenizer
        self.min_count = whole_number("min_count", min_count)

    def read(self, message: Row) -> tuple[list[Key], None]:
        tokens = self.tokenizer.tokens(message)
        return list({token: 0 for token in tokens}) if self.binary else tokens, None

    def summarize(self, rows: list[Row], weights: Weights, keys: Sequence[Key]) -> Summary:
        if not self.binary:
            return count_summary(self.tokenizer.count(rows, weights))
        messages = list(map(self.tokenizer.tokens, rows))
        summary = presence_summary([{token: 0 for token in tokens} for tokens in messages], weights)
        summary["occurrences"] = tally_lists(messages, weights)
        return summary

    def add(self, total: Summary, part: Summary) -> None:
        self.model.add(total, part)
        if self.binary:
            add_counts(total["occurrences"], part["occurrences"])

    def estimate(self, summaries: list[Summary], columns: Columns, log_priors: Logs) -> Scorer:
        known = columns.known
        if self.min_count > 1:
            occurrences = [summary["occurrences" if self.binary else "counts"] for summary in summaries]
            enough = self.min_count * (1 - 1e-9)  # Twenty weights of 0.1 make 2, however they round.
            known = {word for word in known if sum([each.get(word, 0) for each in occurrences]) >= enough}
            summaries = [self.only(known, summary) for summary in summaries]
        return self.model.scorer(summaries, known, log_priors, self.read)  # type: ignore[no-any-return]

    def only(self, known: Collection[Key], summary: Summary) -> Summary:
        counts = {word: count for word, count in summary["counts"].items() if word in known}
        if not self.binary:
            return {"counts": counts, "total": fsum(counts.values())}
        absent = {word: count for word, count in summary["absent"].items() if word in known}
        return {"counts": counts, "total": summary["total"], "absent": absent}


class TextNB(WithFrequencies):
    """Naive Bayes for raw text. A row is a string, or a list of tokens. Unseen words are left out.

    >>> model = TextNB().fit(["Win a prize now", "Lunch at noon?"], ["spam", "ham"])
    >>> model.predict(["WIN WIN WIN"])
    ['spam']
    """

    def __init__(
        self,
        *,
        kind: str = "multinomial",
        alpha: float = 1.0,
        token_pattern: str | None = None,
        ngram_range: tuple[int, int] = (1, 1),
        min_count: int = 1,
        fit_prior: bool = True,
        class_prior: Any = None,
    ) -> None:
        self._configure(
            kind=kind,
            alpha=alpha,
            token_pattern=token_pattern,
            ngram_range=ngram_range,
            min_count=min_count,
            fit_prior=fit_prior,
            class_prior=class_prior,
        )

    def _likelihood(self, settings: dict[str, Any]) -> Text:
        if settings["kind"] == "complement" and settings["class_prior"] is not None:
            raise PynbError("kind='complement' uses no prior, so class_prior must be None")
        tokenizer = Tokenizer(settings["token_pattern"], settings["ngram_range"])
        return Text(settings["kind"], settings["alpha"], tokenizer, settings["min_count"])

    def _features(self) -> list[str]:
        return sorted(self._estimates().frequencies.known)
