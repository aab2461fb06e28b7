"""Naive Bayes for messages: a tokenizer as the source of a column of counts."""

from __future__ import annotations

from ..cells import is_missing, one_of, tally_lists, whole_number
from ..errors import PynbError, bad_cell, shown
from ..header import Header
from ..hints import Analyzer, Any, Counts, GivenPriors, Key, Sequence, Settings, TextKind, Weights
from ..rows import MessageReader
from ..training import Training
from .bernoulli import Bernoulli
from .counts import Complement, Multinomial, WithCounts
from .tokenizer import Tokenizer
from .words import words_of

TOKENIZING = ("token_pattern", "ngram_range", "analyzer")
TEXT_KINDS = {"multinomial": Multinomial, "bernoulli": Bernoulli, "complement": Complement}


class Words:
    """The source for a message. With `once`, a word counts once, however often it occurs."""

    kind, feature = "text", "word"

    def __init__(self, key: Key, settings: Settings, once: bool) -> None:
        options = {name: value for name, value in settings.items() if name in TOKENIZING}
        self.key, self.tokenizer, self.once = key, Tokenizer(**options), once

    def message(self, cell: Any) -> Any:
        """The text or the tokens of a table's cell, which may be missing."""
        if isinstance(cell, (list, tuple)) and set(map(type, cell)) <= {str}:
            return cell
        if not (isinstance(cell, str) or is_missing(cell)):
            raise bad_cell(self.key, cell, "is not text: give a string, or a list of strings")
        return cell if isinstance(cell, str) else ""

    def read(self, cell: Any) -> tuple[list[Key], None]:
        tokenizer = self.tokenizer
        is_usual = tokenizer.usual and type(cell) is str
        tokens = (
            words_of(cell, tokenizer.rules) if is_usual else tokenizer.tokens(self.message(cell))
        )
        return list(dict.fromkeys(tokens)) if self.once else tokens, None

    def count(self, cells: Sequence[Any], weights: Weights) -> Counts:
        if self.once:
            return tally_lists([self.read(cell)[0] for cell in cells], weights)
        return self.occurrences(cells, weights)

    def occurrences(self, cells: Sequence[Any], weights: Weights) -> Counts:
        messages = cells if set(map(type, cells)) == {str} else list(map(self.message, cells))
        return self.tokenizer.count(messages, weights)


def text_column(key: Key, settings: Settings, header: Header, once: bool = False) -> Multinomial:
    return Multinomial(key, settings, header, Words(key, settings, once))


class TextTraining(Training):
    def __init__(self, settings: Settings) -> None:
        self.uses_prior = settings["kind"] != "complement"
        if settings["class_prior"] is not None and not self.uses_prior:
            raise PynbError("kind='complement' uses no prior, so class_prior must be None")
        whole_number("min_count", settings["min_count"])
        kind = one_of("kind", settings["kind"], sorted(TEXT_KINDS))
        super().__init__(settings, TEXT_KINDS[kind], MessageReader)

    def new_column(self, key: Key) -> Any:
        return self.kind(
            key, self.settings, self.header, Words(key, self.settings, self.kind is Bernoulli)
        )

    def check(self) -> None:
        pattern = self.settings["token_pattern"]
        if pattern is not None and not self.column(None).known:
            advice = "it is matched to lower-cased text"
            raise PynbError(f"token_pattern {shown(pattern)} found no word; {advice}")


class TextNB(WithCounts):
    """Naive Bayes for raw text. A row is a string, or a list of tokens. Unseen words are left out.

    kind: "multinomial" counts words, "bernoulli" notes which are present, and "complement" suits
        classes of very unequal size.
    alpha: added to every count, so that nothing unseen is impossible.
    analyzer: whether tokens are words or characters. Characters suit names and short strings.
    token_pattern: a regular expression that finds the words of the lower-cased text.
    ngram_range: the shortest and longest runs of words or characters that count as a token.
    min_count: a token that has occurred less often is left out. With this, or with "bernoulli", the first
        prediction after training passes over the whole vocabulary.
    fit_prior: whether to learn how common each class is; otherwise all are equal.
    class_prior: your own priors instead, as a list in `classes_` order or a dict by label.

    >>> model = TextNB().fit(["Win a prize now", "Lunch at noon?"], ["spam", "ham"])
    >>> model.predict(["WIN WIN WIN"])
    ['spam']
    """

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
        self.kind, self.alpha, self.analyzer = kind, alpha, analyzer
        self.token_pattern, self.ngram_range, self.min_count = token_pattern, ngram_range, min_count
        self.fit_prior, self.class_prior = fit_prior, class_prior
        self._configure()

    def _new_training(self, settings: Settings) -> Training:
        return TextTraining(settings)
