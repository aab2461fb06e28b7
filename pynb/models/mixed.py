"""Naive Bayes for a table of unlike columns. Each has a kind, which is named or else guessed."""

from __future__ import annotations

from ..column import AnyColumn, Column
from ..errors import Declined, PynbError, shown
from ..hints import (
    Callable,
    Cell,
    Cells,
    GivenPriors,
    Json,
    Key,
    Label,
    Mapping,
    Optional,
    Settings,
    Weights,
)
from ..inputs.blocks import Block
from ..inputs.features.messages import Words
from ..inputs.schema import TableSchema
from ..inputs.values import amount, one_of, whole_number
from ..learning.state import ModelState, both_kinds
from ..learning.undo import UndoLog
from ..tables import Nothing, Table
from .counted.categorical import Categories, CategoryAttributes
from .counted.flags import Flags
from .counted.multinomial import Multinomial
from .gaussian import GaussianAttributes
from .gaussian.column import Gaussian
from .guessing import (
    first_real_value,
    is_placeholder,
    kind_of,
    refuse_misfits,
    refuse_number_as_text,
)

ColumnMaker = Callable[[Key, str, Settings], AnyColumn]


class Ignored(Column[None]):
    """A column that is passed over, or whose kind no value has decided yet."""

    def summarize_cells(self, cells: Cells, weights: Weights) -> None:
        """No cell is even checked."""

    def learn_cell(self, label: Label, cell: Cell, undo: UndoLog) -> None:
        if self.key not in (self.settings["kinds"] or ()):
            raise Declined  # The cell may decide the column's kind.

    def tables(self, classes: list[Label]) -> list[Table]:
        return [Nothing(self.key)]

    def load(self, data: Json, weight: float) -> None:
        from ..store.checks import invalid

        raise invalid("an ignored column has no statistics", self.key)


def text_column(key: Key, kind: str, settings: Settings) -> Multinomial:
    return Multinomial(key, settings, Words(key, settings, once=False))


KINDS: dict[str, ColumnMaker] = {
    "gaussian": Gaussian,
    "categorical": Categories,
    "bernoulli": Flags,
    "text": text_column,
    "ignore": Ignored,
}
OWN_KINDS = tuple(KINDS)


def register_kind(name: str, kind: type[AnyColumn]) -> None:
    """Let `MixedNB` have columns of your own kind. Call this before you load such a model, too.

    name (str): what `kinds` and saved files will call the kind.
    kind (class): a subclass of `pynb.column.Column`.
    """
    if not (isinstance(name, str) and isinstance(kind, type) and issubclass(kind, Column)):
        given = shown((name, kind))
        raise PynbError(f"register_kind takes a name and a subclass of Column, not {given}")
    if name in OWN_KINDS:
        raise PynbError(f"the kind {shown(name)} is pynb's own; choose another name")
    KINDS[name] = kind


class MixedState(ModelState):
    """The state of a `MixedNB`. It makes each column by the kind that is named or guessed."""

    makers = KINDS  # of a column of each kind
    guessable: tuple[str, ...] = ("categorical", "gaussian")  # the kinds that need not be named

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, TableSchema())
        amount("alpha", settings.get("alpha", 1))
        whole_number("ddof", settings.get("ddof", 0), least=0)
        given = settings["kinds"]
        if given is not None and not isinstance(given, dict):
            raise PynbError(f"kinds must be a dict of column: kind, not {shown(given)}")
        self.given_kinds: dict[Key, str] = given or {}
        for key, kind in self.given_kinds.items():
            one_of(f"the kind of column {shown(key)}", kind, sorted(self.makers))

    def new_column(self, key: Key) -> AnyColumn:
        """Until a value decides its kind, a column that `kinds` does not name is ignored."""
        return self.new_column_of_kind(key, self.given_kinds.get(key, "ignore"))

    def new_column_of_kind(self, key: Key, kind: str) -> AnyColumn:
        return self.makers[kind](key, kind, self.settings)

    def possible_kinds(self, key: Key) -> list[str]:
        return [self.given_kinds[key]] if key in self.given_kinds else list(self.guessable)

    def columns_for(self, block: Block, undo: UndoLog) -> list[AnyColumn]:
        if type(block.keys) is range:  # A list has every column, so `kinds` can be checked at once.
            self.prepare()
        columns = super().columns_for(block, undo)
        for column, cells in zip(columns, block.cells_by_column(block.rows)):
            if column.key not in self.given_kinds:
                self.guess_kind(column, cells, column.key in block.source.declared, undo)
        return [self.columns[key] for key in block.keys]

    def guess_kind(self, column: AnyColumn, cells: Cells, is_declared: bool, undo: UndoLog) -> None:
        """Give a column that has no kind yet that of its first value, and hold the rest to it."""
        key = column.key
        first = example_value(column)
        if first is None:
            first = first_real_value(cells)
            if not is_declared:
                refuse_number_as_text(key, first)
        if isinstance(column, Ignored) and (first is not None or any(map(is_placeholder, cells))):
            column = self.new_column_of_kind(key, "categorical" if is_declared else kind_of(first))
            undo.put(self.columns, key, column)
        if is_declared and isinstance(column, Gaussian):
            raise both_kinds(key, "gaussian", "categorical")
        if first is not None:
            refuse_misfits(key, column.kind, first, cells, is_declared)

    def prepare(self) -> None:
        """Refuse a name in `kinds` that no row has had, as it is probably misspelt.

        If `kinds` also names every column so far, no misspelling can hide, and its rows may come.
        """
        names = self.schema.names.known
        lacking = [key for key in self.given_kinds if key not in names]
        if not lacking:
            return
        if type(names) is range or any(name not in self.given_kinds for name in names):
            problem = f"kinds names it, but the columns are {shown(list(names))}"
            advice = "correct the name, or train on a row that has it, if only as None"
            raise PynbError(f"column {shown(lacking[0])}: {problem}; {advice}")


def example_value(column: AnyColumn) -> Cell:
    """A real value like those that the column has learned, or None if it has learned none."""
    if isinstance(column, Gaussian):
        return 0.0
    if isinstance(column, Categories):
        return first_real_value(column.known)
    return None


class MixedAttributes(GaussianAttributes, CategoryAttributes):
    """The fitted attributes of a model whose columns have kinds."""

    @property
    def kinds_(self) -> dict[Key, str]:
        """The kind of each column that has one, whether it was named or guessed."""
        state = self._fitted()
        named = state.settings["kinds"] or ()
        kinds = state.cell_kinds()
        return {key: kind for key, kind in kinds.items() if kind != "ignore" or key in named}


class MixedNB(MixedAttributes):
    """Naive Bayes for a table as it comes. Numbers are Gaussian, and the rest are categories.

    kinds (dict, default None): the kind of some columns, in place of that guess: "gaussian",
        "categorical", "bernoulli", "text", "ignore", or a registered kind. Its keys are the
        columns' names, or their positions if the rows are lists.
    alpha (float, default 1.0): added to every count, so that nothing unseen is impossible.
    ddof (int, default 0): a variance is the sum of squared deviations over n − ddof. Many books
        have 1.
    fit_prior (bool, default True): whether to learn how common each class is. Otherwise all are
        equally likely.
    class_prior (list or dict, default None): your own P(class) instead, in the order of `classes_`
        or by label.

    >>> rows = [{"kg": 4, "says": "meow"}, {"kg": 5}, {"kg": 20, "says": "woof"}, {"kg": 30}]
    >>> model = MixedNB().fit(rows, ["cat", "cat", "dog", "dog"])
    >>> model.kinds_
    {'kg': 'gaussian', 'says': 'categorical'}
    >>> model.predict([{"kg": None, "says": "woof"}])
    ['dog']
    """

    def __init__(
        self,
        *,
        kinds: Optional[Mapping[Key, str]] = None,
        alpha: float = 1.0,
        ddof: int = 0,
        fit_prior: bool = True,
        class_prior: GivenPriors = None,
    ) -> None:
        self.kinds = kinds
        self.alpha = alpha
        self.ddof = ddof
        self.fit_prior = fit_prior
        self.class_prior = class_prior

    def _new_state(self, settings: Settings) -> ModelState:
        return MixedState(settings)
