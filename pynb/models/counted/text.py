"""Naive Bayes for messages: one of the models of counts, with a tokenizer to find its features."""

from __future__ import annotations

from ...errors import PynbError, shown
from ...hints import Analyzer, GivenPriors, Key, Optional, Sequence, Settings, TextKind
from ...inputs.blocks import WHOLE_ROW
from ...inputs.features.messages import Words
from ...inputs.message_schema import MessageSchema
from ...inputs.values import one_of, whole_number
from ...learning.state import ModelState
from .bernoulli import Bernoulli
from .complement import Complement
from .multinomial import CountAttributes, Multinomial

TEXT_KINDS = {"bernoulli": Bernoulli, "complement": Complement, "multinomial": Multinomial}


class TextState(ModelState):
    """The state of a `TextNB`. Its one column takes the whole message."""

    def __init__(self, settings: Settings) -> None:
        self.column_type = TEXT_KINDS[one_of("kind", settings["kind"], list(TEXT_KINDS))]
        uses_prior = self.column_type is not Complement
        if settings["class_prior"] is not None and not uses_prior:
            raise PynbError("kind='complement' uses no prior, so class_prior must be None")
        whole_number("min_count", settings["min_count"])
        super().__init__(settings, MessageSchema(settings["token_pattern"]), uses_prior)
        self.columns[WHOLE_ROW] = self.new_column(WHOLE_ROW)

    def new_column(self, key: Key) -> Multinomial:
        source = Words(key, self.settings, once=self.column_type is Bernoulli)
        return self.column_type(key, self.settings, source)

    def _words(self) -> Multinomial:
        column = self.columns[WHOLE_ROW]
        assert isinstance(column, Multinomial)
        return column

    def features(self) -> Sequence[Key]:
        return sorted(self._words().features_in_use())

    def prepare(self) -> None:
        pattern = self.settings["token_pattern"]
        if pattern is not None and not self._words().known:
            advice = "it is matched to lower-cased text"
            raise PynbError(f"token_pattern {shown(pattern)} found no word; {advice}")


class TextNB(CountAttributes):
    """Naive Bayes for raw text. A row is a string, or a list of tokens. Unseen words are left out.

    kind (str, default "multinomial"): "multinomial" counts words, "bernoulli" notes which are
        present, and "complement" suits classes of very unequal size. With "bernoulli", the first
        prediction after any training passes over the whole vocabulary.
    alpha (float, default 1.0): added to every count, so that nothing unseen is impossible.
    analyzer (str, default "word"): whether tokens are made of words, or of characters ("char").
        Characters suit names and short strings.
    token_pattern (str, default None): a regular expression that finds the words of the lower-cased
        text. By default a word is a run of letters and digits, in any script.
    ngram_range (pair of ints, default (1, 1)): the shortest and longest runs of words or characters
        that count as a token.
    min_count (int, default 1): a token that has occurred less often than this is left out.
    fit_prior (bool, default True): whether to learn how common each class is. Otherwise all are
        equally likely.
    class_prior (list or dict, default None): your own P(class) instead, in the order of `classes_`
        or by label.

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
        token_pattern: Optional[str] = None,
        ngram_range: Sequence[int] = (1, 1),
        min_count: int = 1,
        fit_prior: bool = True,
        class_prior: GivenPriors = None,
    ) -> None:
        self.kind = kind
        self.alpha = alpha
        self.analyzer = analyzer
        self.token_pattern = token_pattern
        self.ngram_range = ngram_range
        self.min_count = min_count
        self.fit_prior = fit_prior
        self.class_prior = class_prior

    def _new_state(self, settings: Settings) -> ModelState:
        return TextState(settings)
