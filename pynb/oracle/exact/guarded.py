"""The exact model on a user's rows, which it refuses where pynb's own models would."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from ...errors import PynbError
from ...hints import Label, Row
from ...inputs.features.tokenizer import Tokenizer
from ...inputs.lists import each
from ...inputs.records import as_message, fields_of
from ...inputs.values import is_missing, one_of, plain, whole_number
from .arithmetic import Number
from .conventions import CONVENTIONS, Conventions, name_and_number
from .model import PARAMETERS, Categorical, Distribution, ExactModel, Example, Params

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
    rows = rows_in("X", X)
    labels = list(y)
    queries = rows_in("query", query)
    weights: list[Number] = [1] * len(rows)
    if sample_weight is not None:
        weights = [non_negative(weight, "weight") for weight in sample_weight]
    if not len(rows) == len(labels) == len(weights):
        raise PynbError(f"{len(rows)} rows have {len(labels)} labels and {len(weights)} weights")
    conventions = take_conventions(params)
    check_params(model_name, params)
    learned = [row for row, weight in zip(rows, weights) if weight]
    if model_name == "text":
        has_word_lists = any(is_word_list(as_message(row)) for row in learned)
        rows = [message_in(row, has_word_lists) for row in rows]
        queries = [message_in(row, has_word_lists) for row in queries]
    else:
        check_one_form(learned + queries)
        match_settings_to_columns(params, columns_of(learned))
    model = GuardedModel(model_name, list(map(Example, rows, labels, weights)), params, conventions)
    check_priors(model)
    if model.kind not in COUNTING:
        check_names(rows, queries)
    return [model.reply(row).proba for row in queries]


def rows_in(name: str, given: Iterable[object]) -> list[Row]:
    """A record, such as a named tuple, becomes a dict."""
    if hasattr(given, "columns"):
        raise PynbError(f"{name} is a table; pass its rows, as lists or dicts")
    rows: list[Row] = []
    for row in each(name, given):
        names, cells = fields_of(row)
        if names:
            rows.append(dict(zip(names, cells)))
        else:  # A row that is an iterator can be read only once.
            rows.append(list(row) if isinstance(row, Iterator) else row)
    return rows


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
    return isinstance(row, list) and len(row) > 1


def message_in(row: Row, has_word_lists: bool) -> Row:
    """A list of one string is the message in it, unless training has longer lists."""
    message = as_message(row)
    is_one_cell = isinstance(message, list) and len(message) == 1 and not has_word_lists
    return message[0] if is_one_cell else message


def columns_of(rows: list[Row]) -> list[Hashable]:
    """Their names or positions, in the order in which they first come."""
    columns: dict[Hashable, object] = {}
    for row in rows:
        columns.update(row if isinstance(row, Mapping) else by_position(row))
    return list(columns)


def by_position(row: Row) -> dict[Hashable, Any]:
    if isinstance(row, str) or not isinstance(row, Iterable):
        raise PynbError(f"a row must be a list or a dict, not {row!r}")
    return dict(enumerate(row))


def check_one_form(rows: list[Row]) -> None:
    """Lists have one width. A dict may stand among them only if its keys are their positions."""
    lists = [row for row in rows if not isinstance(row, Mapping)]
    if not lists:
        return
    width = len(by_position(lists[0]))
    for row in rows:
        if not isinstance(row, Mapping) and len(by_position(row)) != width:
            raise PynbError(f"row {row!r} should have {width} columns")
        if isinstance(row, Mapping) and not set(row) <= set(range(width)):
            raise PynbError(f"row {row!r} has names, and another is a list; give all in one form")


def match_settings_to_columns(params: dict[str, Any], columns: list[Hashable]) -> None:
    """Make `min_categories` a dict, and refuse a setting for a column that no row has."""
    least = params.get("min_categories")
    if least is not None:
        if not isinstance(least, Iterable):
            least = dict.fromkeys(columns, least)
        elif not isinstance(least, Mapping):
            numbers = list(least)
            if len(numbers) != len(columns):
                trouble = f"has {len(numbers)} numbers for {len(columns)} columns"
                raise PynbError(f"min_categories {trouble}")
            least = dict(zip(columns, numbers))
        params["min_categories"] = {
            column: whole_number("min_categories", number) for column, number in least.items()
        }
    for setting in "min_categories", "kinds":
        for column in params.get(setting) or ():
            if column not in columns:
                raise PynbError(f"{setting} names the column {column!r}, which no row has")


def check_params(name: str, params: Params) -> None:
    one_of("model", name, list(PARAMETERS))
    for key, value in params.items():
        if key not in PARAMETERS[name]:
            raise PynbError(f"{name} takes no {key!r}, only {', '.join(PARAMETERS[name])}")
        if key == "alpha":
            non_negative(value, key)
        if key == "ddof":
            whole_number(key, value, least=0)
        if key == "min_count":
            whole_number(key, value)
        if key in ("fit_prior", "norm"):
            one_of(key, value, (True, False))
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
        by_column = row if isinstance(row, Mapping) else by_position(row)
        return super().cells({key: self.checked(key, plain(x)) for key, x in by_column.items()})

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
