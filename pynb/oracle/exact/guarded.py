"""The exact model on a user's rows, which it refuses where pynb's own models would."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sized
from fractions import Fraction
from typing import Any

from ...errors import PynbError
from ...hints import Label, Row
from ...inputs.features.tokenizer import Tokenizer
from ...inputs.values import is_missing, one_of, plain, whole_number
from .arithmetic import Number
from .columns import Table
from .conventions import CONVENTIONS, Conventions, name_and_number
from .model import PARAMETERS, Categorical, Distribution, Distributions, ExactModel, Example, Params

COUNTING = ("multinomial", "bernoulli", "complement")
COLUMN_KINDS = ("gaussian", "categorical", "bernoulli", "text", "ignore")
PRIOR_SUM_TOLERANCE = 1e-5  # so that three priors of 0.333333 are accepted


def exact_proba(
    model_name: str,
    X: Iterable[object],
    y: Iterable[Hashable],
    query: Iterable[object],
    sample_weight: Iterable[float] | None = None,
    **params: Any,
) -> list[list[float]]:
    """Fit a model in exact arithmetic, and return the posteriors of each row of `query`.

    The posteriors are in the order of the sorted labels. Sums are fractions, logs carry 40 digits,
    and each result is rounded once.

    model_name (str): the model to fit: "gaussian", "multinomial", "bernoulli", "complement",
        "categorical", "text" or "mixed".
    X (iterable of lists, dicts or messages): the training rows.
    y (iterable of labels): the label of each row.
    query (iterable of lists, dicts or messages): the rows to classify.
    sample_weight (iterable of float, default None): how many rows each row counts as. With None,
        each counts once.
    **params (keywords, default none): the arguments of pynb's model of that name, such as
        `alpha=0.5`; and conventions, spelled with underscores, such as `prior_add_one=True` or
        `variance_plus=1e-9`.

    >>> exact_proba("multinomial", [[2, 0], [0, 2]], ["a", "b"], [[1, 0], [2, 0]])
    [[0.75, 0.25], [0.9, 0.1]]
    """
    rows, labels, queries = list(X), list(y), list(query)
    weights: list[Number] = [1] * len(rows)
    if sample_weight is not None:
        weights = [non_negative(weight, "weight") for weight in sample_weight]
    if not len(rows) == len(labels) == len(weights):
        raise PynbError(f"{len(rows)} rows have {len(labels)} labels and {len(weights)} weights")
    conventions = take_conventions(params)
    check_params(model_name, params)
    if model_name == "text" and not any(map(is_word_list, rows)):
        rows = list(map(message_in, rows))
        queries = list(map(message_in, queries))
    model = GuardedModel(model_name, list(map(Example, rows, labels, weights)), params, conventions)
    check_priors(model)
    if model.kind not in COUNTING:
        check_names(rows, queries)
    return [model.reply(row).proba for row in queries]


def take_conventions(params: dict[str, Any]) -> Conventions:
    """Remove the keywords that name conventions, and return those that are switched on."""
    spellings = []
    for name in CONVENTIONS:
        value = params.pop(name.replace("-", "_"), False)
        if value is True:
            spellings.append(name)
        elif value is not False:
            spellings.append(f"{name}={value}")
    return dict(map(name_and_number, spellings))


def is_word_list(row: object) -> bool:
    return isinstance(row, (list, tuple)) and len(row) > 1


def message_in(row: object) -> object:
    """A row of one cell is the message in it."""
    return row[0] if isinstance(row, (list, tuple)) and len(row) == 1 else row


def check_params(name: str, params: Params) -> None:
    one_of("model", name, list(PARAMETERS))
    for key, value in params.items():
        if key not in PARAMETERS[name]:
            raise PynbError(f"{name} takes no {key!r}, only {', '.join(PARAMETERS[name])}")
        if key == "alpha":
            non_negative(value, key)
        if key == "ddof":
            whole_number(key, value, least=0)
        if key in ("binarize", "var_smoothing") and value is not None:
            non_negative(value, key)
    one_of("kind", params.get("kind", "multinomial"), COUNTING)
    for kind in (params.get("kinds") or {}).values():
        one_of("each of kinds", kind, COLUMN_KINDS)
    Tokenizer(ngram_range=params.get("ngram_range", (1, 1)))  # It refuses a bad range.


def check_priors(model: ExactModel) -> None:
    given = model.params.get("priors", model.params.get("class_prior"))
    if given is None:
        return
    whole = float(sum(non_negative(prior, "a prior") for prior in model.priors))
    if len(given) != len(model.classes) or abs(whole - 1) > PRIOR_SUM_TOLERANCE:
        raise PynbError(f"priors {given!r} must sum to 1, with one for each of {model.classes}")


def check_names(rows: list[Row], queries: list[Row]) -> None:
    names = {name for row in rows if isinstance(row, Mapping) for name in row}
    for row in queries:
        if isinstance(row, Mapping) and row.keys() - names and names - row.keys():
            raise PynbError(
                f"{row!r} lacks some columns and has unknown ones: is a name misspelled?"
            )


class GuardedModel(ExactModel):
    """Each method checks its input, and leaves the formula to the definition."""

    width: int | None = None  # of the first row that is a list

    def number(self, x: Any) -> Fraction:
        return finite(x, "a parameter")

    def ordered(self, labels: list[Label]) -> list[Label]:
        if not labels or any(map(is_missing, labels)):
            raise PynbError(
                "training needs a row of weight above 0, and no label may be None or NaN"
            )
        try:
            return super().ordered(labels)
        except TypeError as error:
            raise PynbError(f"the labels cannot be sorted together: {error}") from None

    def fit_categorical(self, table: Table) -> Distributions:
        least = self.params.get("min_categories")
        if isinstance(least, Sized) and len(least) != len(table):
            raise PynbError(f"min_categories has {len(least)} numbers for {len(table)} columns")
        return super().fit_categorical(table)

    def log_likelihood(self, distribution: Distribution, x: Any) -> Number:
        if isinstance(distribution, Categorical):
            seen = distribution.probabilities
            if not any(isinstance(category, str) == isinstance(x, str) for category in seen):
                raise PynbError(
                    f"category {x!r} is text where training had numbers, or the reverse"
                )
        return super().log_likelihood(distribution, x)

    def cells(self, row: Row) -> dict[Hashable, Any]:
        if self.name == "text":
            return super().cells(row)
        by_column = row if isinstance(row, Mapping) else self.by_position(row)
        return super().cells({key: self.checked(key, plain(x)) for key, x in by_column.items()})

    def by_position(self, row: Row) -> dict[int, Any]:
        if isinstance(row, str) or not isinstance(row, Iterable):
            raise PynbError(f"a row must be a list or a dict, not {row!r}")
        values = list(row)
        if self.width is None:
            self.width = len(values)
        if len(values) != self.width:
            raise PynbError(f"row {values} should have {self.width} columns")
        return dict(enumerate(values))

    def checked(self, column: Hashable, x: Any) -> Any:
        """The cell, or None if it is missing. A number becomes a fraction."""
        if self.kind not in COUNTING and is_missing(x):
            return None
        kind = self.kind_of(column, x)
        if kind in ("text", "ignore") or (kind == "categorical" and isinstance(x, Hashable)):
            return x
        what = f"the value in column {column!r}"
        if self.params.get("binarize", 0) is None and x not in (0, 1):
            raise PynbError(f"with binarize=None {what} must be 0 or 1, not {x!r}")
        if kind in ("gaussian", "bernoulli"):
            return finite(x, what)
        return non_negative(x, what)


def finite(x: Any, what: str) -> Fraction:
    try:
        # NumPy's own integers would overflow inside a fraction.
        return Fraction(*plain(x).as_integer_ratio())
    except (AttributeError, OverflowError, ValueError):
        raise PynbError(f"{what} must be a finite number, not {x!r}") from None


def non_negative(x: Any, what: str) -> Fraction:
    fraction = finite(x, what)
    if fraction < 0:
        raise PynbError(f"{what} must not be negative, but is {x!r}")
    return fraction
