"""Naive Bayes in exact arithmetic: prior times likelihood, rounded once."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from inspect import signature
from numbers import Number as AnyNumber
from types import SimpleNamespace
from typing import Any, NamedTuple

from ...cells import is_missing, one_of, plain
from ...errors import PynbError
from ...models.tokenizer import Tokenizer
from .arithmetic import Number, log, posterior, total
from .likelihoods import LIKELIHOODS, Table, Word

PRIORS, TOKENS = ["class_prior", "fit_prior"], ["token_pattern", "ngram_range", "analyzer"]
ESTIMATING = {name: list(signature(fit).parameters)[2:] for name, fit in LIKELIHOODS.items()}
OTHERS = {"gaussian": ["priors"], "complement": [], "text": ["kind", *TOKENS, *PRIORS]}
OTHERS["mixed"] = ["kinds", *PRIORS]
# The steps that training does not reach.
SCORING = {"query case", "query words", "query row", "Normal", "Coin", "terms", "prior", "scores"}
SCORING |= {"proba", "merits"}
COUNTING = ("multinomial", "bernoulli", "complement")


class Example(NamedTuple):
    row: Any
    label: Any
    weight: Any = 1
    batch: int = 0
    route: frozenset[str] = frozenset()  # what befell its batch in a stream: see `Case.examples`


class Quirk(NamedTuple):
    """A departure from the textbook: at each of `steps`, the value becomes `change(value, at)`.

    `at` holds the model's attributes so far, what the step knows, and the quirk's own constant `k`.
    """

    does: str
    steps: Sequence[str]
    change: Callable[[Any, Any], Any]
    k: Any = None
    name: str = ""  # a convention has one; a mistake has none

    def __hash__(self) -> int:
        return hash(self.does)


class Reply(NamedTuple):
    proba: list[float]
    merits: dict[Any, float]  # label -> what `predict` takes the largest of


def keywords(name: str) -> list[str]:
    """The parameters that a model takes."""
    if name not in LIKELIHOODS:
        raise PynbError(f"unknown model {name!r}: choose from {', '.join(LIKELIHOODS)}")
    return ESTIMATING[name] + OTHERS.get(name, PRIORS)


class ExactModel:
    """A fitted model whose priors and parameters are fractions."""

    def __init__(
        self, name: str, examples: Iterable[Example], params: Mapping[str, Any], quirks: Sequence[Quirk] = ()
    ) -> None:
        if unknown := sorted(params.keys() - keywords(name)):
            raise PynbError(f"{name} takes no {unknown[0]!r}, only {', '.join(keywords(name))}")
        self.name, self.quirks = name, quirks
        self.steps = {step for quirk in quirks for step in quirk.steps}
        self.params = {"alpha": 1, **self.vary("params", params)}
        self.kind = self.params.get("kind", "multinomial") if name == "text" else name
        self.kinds: dict[Hashable, str] = dict(self.params.get("kinds") or {})
        one_of("kind", self.kind, COUNTING if name == "text" else [name])
        for kind in self.kinds.values():
            one_of("each of kinds", kind, ["gaussian", "categorical", "bernoulli", "text", "ignore"])
        self.tokenizer = Tokenizer(**{key: self.params[key] for key in TOKENS if key in self.params})
        self.width: int | None = None
        self.unseen: list[Word] = []
        self.examples = [e._replace(weight=self.amount(e.weight, "weight")) for e in examples]
        self.classes = self.vary("classes", sorted_labels([e.label for e in self.examples if e.weight]))
        self.sizes = [0] * len(self.classes)
        table = self._table()
        own = {key: self.params[key] for key in ESTIMATING[name] if key in self.params}
        for key in own.keys() & {"alpha", "binarize", "var_smoothing"}:
            if own[key] is not None or key == "alpha":
                own[key] = self.amount(own[key], key)
        self.columns = LIKELIHOODS[name](self, table, **own)
        self.priors = self._priors()

    def vary(self, step: str, value: Any, /, **known: Any) -> Any:
        if step in self.steps:
            for quirk in self.quirks:
                if step in quirk.steps:
                    value = quirk.change(value, SimpleNamespace(**vars(self) | known, k=quirk.k, step=step))
        return value

    def joint_log(self, row: Any) -> list[Number]:
        cells = self._read(row, "query")
        if isinstance(row, Mapping) and self.kind not in COUNTING:  # noqa: SIM102
            if row.keys() - self.known and self.known - row.keys():
                raise PynbError(f"{row!r} lacks some columns and has unknown ones: is a name misspelled?")
        if self.kind == "bernoulli":
            cells = dict.fromkeys(self.columns, 0) | cells
        terms: list[list[Number]] = [[] for _ in self.classes]
        for column, x in cells.items():
            for of_class, d in zip(terms, self.columns.get(column, self.unseen)):
                score = d.score(x)
                of_class.append(self.vary(type(d).__name__, score, d=d, x=x) if self.steps else score)
        scores = [
            total([self.vary("prior", log(prior), prior=prior, row=cells), *self.vary("terms", of_class)])
            for prior, of_class in zip(self.priors, terms)
        ]
        return list(self.vary("scores", scores))

    def reply(self, row: Any) -> Reply:
        scores = self.joint_log(row)
        proba = posterior(scores)
        merits = self.vary("merits", dict(zip(self.classes, proba)), scores=scores)
        return Reply(self.vary("proba", proba, scores=scores), merits)

    def amount(self, x: Any, what: str) -> Any:
        if (exact := number(x, what)) < 0:
            raise PynbError(f"{what} must not be negative, but is {x!r}")
        return exact

    def _table(self) -> Table:
        weights = [self.vary("weight", e.weight, i=i, e=e) for i, e in enumerate(self.examples)]
        learned = [(w, self._read(e.row, "training"), e) for w, e in zip(weights, self.examples) if w]
        self.known = {key for _, _, e in learned if isinstance(e.row, Mapping) for key in e.row}
        zeros = {key: 0 for _, cells, _ in learned for key in cells if self.kind == "bernoulli"}
        table: Table = defaultdict(lambda: [[] for _ in self.classes])
        for w, cells, example in learned:
            c = self.classes.index(example.label)
            self.sizes[c] += w
            for column, x in (zeros | cells).items():
                table[column][c].append((w, x, example.batch))
        return dict(table)

    def _priors(self) -> list[Number]:
        if self.kind == "complement" and not self.vary("has prior", False):
            return [1] * len(self.classes)  # a factor of 1: it uses no prior
        given = self.params.get("priors", self.params.get("class_prior"))
        if given is not None:
            ordered = [given.get(c) for c in self.classes] if isinstance(given, Mapping) else given
            priors = [self.amount(p, "prior") for p in ordered]
            if len(given) != len(self.classes) or abs(sum(priors) - 1) > 1e-5:
                raise PynbError(f"priors {given!r} must sum to 1, with one for each of {self.classes}")
            return priors
        counted = dict.fromkeys(self.classes, 0)
        for i, e in enumerate(self.examples):
            if w := self.vary("prior weight", e.weight, i=i, e=e):
                counted[e.label] += w
        fit_prior = self.params.get("fit_prior", True)
        sizes = [self.amount(self.vary("size", n) if fit_prior else 1, "size") for n in counted.values()]
        return [size / sum(sizes) for size in sizes]

    def _read(self, row: Any, side: str) -> dict[Hashable, Any]:
        """The cells that have a value."""
        if self.name == "text":
            return dict(self.vary(f"{side} row", self._count(row, side)))
        if not isinstance(row, Mapping):
            if isinstance(row, str) or not isinstance(row, Iterable):
                raise PynbError(f"a row must be a list or a dict, not {row!r}")
            row = dict(enumerate(row))
            self.width = len(row) if self.width is None else self.width
            if len(row) != self.width:
                raise PynbError(f"row {list(row.values())} should have {self.width} columns")
        cells = self.vary(f"{side} row", {column: self._cell(column, x, side) for column, x in row.items()})
        return {column: x for column, x in cells.items() if x is not None}

    def _cell(self, column: Hashable, x: Any, side: str) -> Any:
        kind, x, what = self.kind, plain(x), f"the value in column {column!r}"
        if kind not in COUNTING and is_missing(x):
            return None
        if kind == "mixed":
            measured = isinstance(x, AnyNumber) and not isinstance(x, bool)
            kind = self.kinds.setdefault(column, "gaussian" if measured else "categorical")
        if kind in ("ignore", "text"):
            return self._count(x, side) if kind == "text" else None
        if kind == "categorical" and isinstance(x, Hashable):
            return x
        if self.params.get("binarize", 0) is None and x not in (0, 1):
            raise PynbError(f"with binarize=None {what} must be 0 or 1, not {x!r}")
        return number(x, what) if kind in ("gaussian", "bernoulli") else self.amount(x, what)

    def _count(self, message: Any, side: str) -> dict[Hashable, int]:
        if isinstance(message, str) and self.tokenizer.analyzer == "word":
            cased = self.vary(f"{side} case", message.lower(), message=message)
            words = self.tokenizer.words(message) if cased == message.lower() else re.findall(r"\w+", cased)
            message = self.vary(f"{side} words", words, message=cased)
        return Counter(self.vary("tokens", self.tokenizer.tokens(message), words=message))


class Sketch(ExactModel):
    """The same model in floats, for cases that are known to be well formed."""

    def amount(self, x: Any, what: str) -> Any:
        return float(x)

    def _cell(self, column: Hashable, x: Any, side: str) -> Any:
        if self.name == "mixed" and x is not None:
            self.kinds.setdefault(column, "categorical" if isinstance(x, str) else "gaussian")
        return x


def number(x: Any, what: str) -> Fraction:
    try:
        return Fraction(*plain(x).as_integer_ratio())  # NumPy's integers would overflow inside a fraction
    except (AttributeError, OverflowError, ValueError):
        raise PynbError(f"{what} must be a finite number, not {x!r}") from None


def sorted_labels(labels: list[Any]) -> list[Any]:
    if not labels or any(map(is_missing, labels)):
        raise PynbError("training needs a row of weight above 0, and no label may be None or NaN")
    try:
        return sorted(set(labels))
    except TypeError as error:
        raise PynbError(f"the labels cannot be sorted together: {error}") from None
