"""The exact model on a user's rows, which it refuses where pynb's own models would."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sized
from fractions import Fraction
from typing import Any

from ...cells import is_missing, one_of, plain
from ...errors import PynbError
from ...models.tokenizer import Tokenizer
from .conventions import CONVENTIONS, parsed
from .model import PARAMETERS, Die, ExactModel, Example, Fitted, Table

COUNTING = ("multinomial", "bernoulli", "complement")


def exact_proba(
    model_name: str,
    X: Iterable[object],
    y: Iterable[Hashable],
    query: Iterable[object],
    sample_weight: Iterable[float] | None = None,
    **params: Any,
) -> list[list[float]]:
    """Return the exact posteriors of each row of `query`, with columns in sorted label order.

    Rows are lists, dicts or messages. `params` holds the model's constructor arguments, and conventions
    such as `prior_add_one=True`. Sums are fractions, logs carry 40 digits, and the result is rounded once.

    >>> exact_proba("multinomial", [[2, 0], [0, 2]], ["a", "b"], [[1, 0], [2, 0]])
    [[0.75, 0.25], [0.9, 0.1]]
    """
    rows, labels, queries = list(X), list(y), list(query)
    weights = (
        [1] * len(rows) if sample_weight is None else [amount(w, "weight") for w in sample_weight]
    )
    if not len(rows) == len(labels) == len(weights):
        raise PynbError(f"{len(rows)} rows have {len(labels)} labels and {len(weights)} weights")
    switches = {name: params.pop(name.replace("-", "_"), False) for name in CONVENTIONS}
    spellings = [
        name if on is True else f"{name}={on}" for name, on in switches.items() if on is not False
    ]
    check_params(model_name, params)
    if model_name == "text" and not any(
        isinstance(row, (list, tuple)) and len(row) > 1 for row in rows
    ):
        rows, queries = list(map(message_in, rows)), list(map(message_in, queries))
    examples = list(map(Example, rows, labels, weights))
    model = Guarded(model_name, examples, params, dict(map(parsed, spellings)))
    given = params.get("priors", params.get("class_prior"))
    whole = float(sum(amount(prior, "a prior") for prior in model.priors))
    if given is not None and (len(given) != len(model.classes) or abs(whole - 1) > 1e-5):
        raise PynbError(f"priors {given!r} must sum to 1, with one for each of {model.classes}")
    names = {
        name
        for row in rows
        if isinstance(row, Mapping) and model.kind not in COUNTING
        for name in row
    }
    for row in queries:
        if isinstance(row, Mapping) and row.keys() - names and names - row.keys():
            raise PynbError(
                f"{row!r} lacks some columns and has unknown ones: is a name misspelled?"
            )
    return [model.reply(row).proba for row in queries]


def message_in(row: Any) -> Any:
    """A row of one cell is the message in it, unless training shows that lists are lists of words."""
    return row[0] if isinstance(row, (list, tuple)) and len(row) == 1 else row


def check_params(name: str, params: Mapping[str, Any]) -> None:
    one_of("model", name, list(PARAMETERS))
    for key, value in params.items():
        if key not in PARAMETERS[name]:
            raise PynbError(f"{name} takes no {key!r}, only {', '.join(PARAMETERS[name])}")
        if key == "alpha" or key in ("binarize", "var_smoothing") and value is not None:
            amount(value, key)
    one_of("kind", params.get("kind", "multinomial"), COUNTING)
    for kind in (params.get("kinds") or {}).values():
        one_of("each of kinds", kind, ["gaussian", "categorical", "bernoulli", "text", "ignore"])
    Tokenizer(ngram_range=params.get("ngram_range", (1, 1)))


class Guarded(ExactModel):
    """Each method checks its input, and leaves the formula to the definition."""

    width: int | None = None

    def number(self, x: Any) -> Fraction:
        return exact(x, "a parameter")

    def ordered(self, labels: list[Any]) -> list[Any]:
        if not labels or any(map(is_missing, labels)):
            raise PynbError(
                "training needs a row of weight above 0, and no label may be None or NaN"
            )
        try:
            return super().ordered(labels)
        except TypeError as error:
            raise PynbError(f"the labels cannot be sorted together: {error}") from None

    def categorical(self, table: Table) -> Fitted:
        least = self.params.get("min_categories")
        if isinstance(least, Sized) and len(least) != len(table):
            raise PynbError(f"min_categories has {len(least)} numbers for {len(table)} columns")
        return super().categorical(table)

    def log_likelihood(self, d: Any, x: Any) -> Any:
        seen = d.probabilities if isinstance(d, Die) else ()
        if seen and all(isinstance(category, str) != isinstance(x, str) for category in seen):
            raise PynbError(f"category {x!r} is text where training had numbers, or the reverse")
        return super().log_likelihood(d, x)

    def cells(self, row: Any) -> dict[Hashable, Any]:
        if self.name == "text":
            return super().cells(row)
        if not isinstance(row, Mapping):
            if isinstance(row, str) or not isinstance(row, Iterable):
                raise PynbError(f"a row must be a list or a dict, not {row!r}")
            row = dict(enumerate(row))
            self.width = len(row) if self.width is None else self.width
            if len(row) != self.width:
                raise PynbError(f"row {list(row.values())} should have {self.width} columns")
        return super().cells({column: self.checked(column, plain(x)) for column, x in row.items()})

    def checked(self, column: Hashable, x: Any) -> Any:
        if self.kind not in COUNTING and is_missing(x):
            return None
        kind, what = self.kind_of(column, x), f"the value in column {column!r}"
        if kind in ("text", "ignore") or kind == "categorical" and isinstance(x, Hashable):
            return x
        if self.params.get("binarize", 0) is None and x not in (0, 1):
            raise PynbError(f"with binarize=None {what} must be 0 or 1, not {x!r}")
        return exact(x, what) if kind in ("gaussian", "bernoulli") else amount(x, what)


def exact(x: Any, what: str) -> Fraction:
    try:
        return Fraction(
            *plain(x).as_integer_ratio()
        )  # NumPy's integers would overflow inside a fraction
    except (AttributeError, OverflowError, ValueError):
        raise PynbError(f"{what} must be a finite number, not {x!r}") from None


def amount(x: Any, what: str) -> Fraction:
    if (fraction := exact(x, what)) < 0:
        raise PynbError(f"{what} must not be negative, but is {x!r}")
    return fraction
