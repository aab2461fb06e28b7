"""Naive Bayes for a table of unlike columns: each goes to the likelihood of its kind.

A class's summary is {column: the statistics of its kind}.
"""

from __future__ import annotations

from ..cells import one_of
from ..errors import PynbError, shown
from ..likelihood import TableLikelihood, transposed
from ..saved import require
from .categorical import WithCategories
from .gaussian import WithCurves
from .groups import Group, MixedScorer
from .guessing import check_fit, deciding_value, kind_of
from .kinds import KINDS, Ignored

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Mapping, Sequence

    from ..hints import Any, Edits, GivenPriors, Key, Logs, Settings, Summary, Weights
    from ..rows.columns import Columns
    from ..rows.examples import TrainingBlock


class Mixed(TableLikelihood):
    """Asks each kind about its own columns. `firsts` has the value from which each guessed kind came."""

    def __init__(self, settings: Settings) -> None:
        given = settings["kinds"]
        if given is not None and not isinstance(given, dict):
            raise PynbError(f"kinds must be a dict of column: kind, not {shown(given)}")
        self.settings, self.given = settings, given or {}
        for column, kind in self.given.items():
            one_of(f"the kind of column {shown(column)}", kind, sorted(KINDS))
        self.kinds: dict[Key, str] = dict(self.given)
        self.firsts: dict[Key, Any] = {}
        names = {"gaussian", "categorical", Ignored.name} | set(self.given.values())
        self.parts = {name: KINDS[name].within(settings) for name in sorted(names)}
        self.grouping: tuple[Any, Any, list[Group]] = None, None, []

    def twin(self, parts: dict[str, Any]) -> Mixed:
        twin = type(self)(dict(self.settings, kinds=None))
        twin.given, twin.kinds, twin.firsts, twin.parts = (
            self.given,
            dict(self.kinds),
            dict(self.firsts),
            parts,
        )
        return twin

    def kind(self, column: Key) -> str:
        return self.kinds.get(column, Ignored.name)

    def by_kind(self, summary: Summary) -> dict[str, Summary]:
        shares: dict[str, Summary] = {name: {} for name in self.parts}
        for column, statistics in summary.items():
            shares[self.kinds[column]][column] = statistics
        return shares

    def groups(self, columns: Columns) -> list[Group]:
        order, categories, groups = self.grouping
        if order is not columns.in_order() or categories is not columns.categories:
            positions: dict[str, list[int]] = {}
            for position, column in enumerate(columns.in_order()):
                positions.setdefault(self.kind(column), []).append(position)
            names = sorted(positions, key=lambda name: (name == Ignored.name, name))
            groups = [Group(self.parts[name], columns, positions[name]) for name in names]
            self.grouping = columns.in_order(), columns.categories, groups
        return groups

    # Which column is of which kind

    def adapted(self, block: TrainingBlock) -> Mixed:
        twin = self.twin({name: part.adapted(block) for name, part in self.parts.items()})
        if type(block.keys) is range:
            self.check_given(block.keys)
        for column in block.declared:
            if column in self.kinds and column not in self.given:
                twin.note_kind(column, "categorical")
        if not all(key in self.firsts or key in self.given for key in block.keys):
            for column, values, _ in transposed(block.rows, None, block.keys):
                if column not in self.firsts and column not in self.given:
                    twin.guess(column, values, column in block.declared)
        return twin

    def guess(self, column: Key, values: Sequence[Any], declared: bool) -> None:
        first, is_placeholder = deciding_value(column, values, declared)
        if first is not None:
            self.kinds.setdefault(column, "categorical" if declared else kind_of(first))
            if not is_placeholder:
                self.firsts[column] = first

    def note_kind(self, column: Key, kind: str) -> None:
        if self.kinds.setdefault(column, kind) != kind:
            raise PynbError(
                f"column {shown(column)}: it is both {self.kinds[column]} and {kind}; name it in kinds"
            )

    def merged(self, other: Mixed, vocabularies: Iterable[Collection[Key]]) -> Mixed:
        twin = self.twin(
            {name: part.merged(other.parts[name], vocabularies) for name, part in self.parts.items()}
        )
        for column, kind in other.kinds.items():
            twin.note_kind(column, kind)
        twin.firsts.update(other.firsts)
        return twin

    def without(self, emptied: Collection[Key]) -> Mixed:
        if not emptied:
            return self
        twin = self.twin({name: part.without(emptied) for name, part in self.parts.items()})
        for column in emptied:
            twin.firsts.pop(column, None)
            if column not in self.given:
                twin.kinds.pop(column, None)
        return twin

    def check_columns(self, columns: Columns) -> None:
        self.check_given(columns.known)

    def check_given(self, names: Any) -> None:
        lacking = [column for column in self.given if column not in names]
        if lacking and (type(names) is range or any(name not in self.given for name in names)):
            raise PynbError(
                f"column {shown(lacking[0])}: kinds names it, but the columns are {shown(list(names))}; "
                "correct the name, or train on a row that has it, if only as None"
            )

    # The rest is each kind's own work.

    def summarize_column(self, column: Key, values: Sequence[Any], weights: Weights) -> Any:
        if column in self.firsts:
            check_fit(column, values, self.firsts[column], self.kinds[column])
        return self.parts[self.kind(column)].summarize_column(column, values, weights)

    def add(self, total: Summary, part: Summary) -> Edits:
        return [
            edit for name, share in self.by_kind(part).items() for edit in self.parts[name].add(total, share)
        ]

    def add_row(self, total: Summary, columns: Columns, cells: Sequence[Any]) -> Edits | None:
        edits: Edits = []
        for group in self.groups(columns) if len(self.kinds) >= len(cells) else ():
            more = group.kind.add_row(total, group, group.cells(cells))  # type: ignore[arg-type]
            if more is None:
                return None
            edits += more
        return edits

    def subtract(self, total: Summary, part: Summary, weight_left: float) -> Edits:
        totals, edits = self.by_kind(total), []
        for name, share in self.by_kind(part).items():
            edits += self.parts[name].subtract(totals[name], share, weight_left)
        # Those edits change copies of `total`, so the columns that they touch are carried back.
        return edits + [
            (lambda column: carry(column, totals[self.kinds[column]], total), column) for column in part
        ]

    def categories_in(self, summary: Summary) -> dict[Key, Collection[Key]]:
        return joined_dicts(
            self.parts[name].categories_in(share) for name, share in self.by_kind(summary).items()
        )

    def bags_in(self, summary: Summary) -> dict[Key, Summary]:
        return joined_dicts(self.parts[name].bags_in(share) for name, share in self.by_kind(summary).items())

    def keeping(self, summary: Summary, kept: Any) -> Summary:
        return joined_dicts(
            self.parts[name].keeping(share, kept) for name, share in self.by_kind(summary).items()
        )

    def state(self) -> dict[str, Any]:
        return {name: part.state() for name, part in self.parts.items() if part.state()}

    def restore(self, state: Any) -> None:
        require(type(state) is dict and set(state) <= set(self.parts), "unknown state", state)
        for name, part in self.parts.items():
            part.restore(state.get(name, {}))

    def to_saved(self, summary: Summary) -> Any:
        return {
            column: [self.kinds[column], self.parts[self.kinds[column]].save_column(statistics)]
            for column, statistics in summary.items()
        }

    def load_column(self, column: Key, data: Any, weight: float) -> Any:
        require(type(data) is list and len(data) == 2, "expected a kind and its statistics", data)
        name = one_of(
            "a column's kind",
            data[0],
            [self.given[column]] if column in self.given else ["categorical", "gaussian"],
        )
        self.note_kind(column, name)
        statistics = self.parts[name].load_column(column, data[1], weight)
        if column not in self.given and column not in self.firsts:
            self.guess(
                column, list(self.parts[name].categories_in({column: statistics}).get(column, [0.0])), True
            )
        return statistics

    def estimate(self, summaries: list[Summary], columns: Columns, log_priors: Logs) -> MixedScorer:
        self.check_columns(columns)
        return MixedScorer(columns.in_order(), self.groups(columns), summaries, log_priors)


def carry(column: Key, source: Summary, target: Summary) -> None:
    if column in source:
        target[column] = source[column]
    else:
        target.pop(column, None)


def joined_dicts(dicts: Iterable[dict[Key, Any]]) -> dict[Key, Any]:
    return {key: value for each in dicts for key, value in each.items()}


class WithKinds(WithCurves, WithCategories):
    @property
    def kinds_(self) -> dict[Key, str]:
        """The kind of each column that has one."""
        kinds = self._fitted().likelihood.kinds  # type: ignore[attr-defined]
        return {key: kinds[key] for key in self._kinds() if key in kinds}


class MixedNB(WithKinds):
    """Naive Bayes for a table as it comes: numbers are Gaussian, strings and booleans categorical.

    kinds: overrides that by column, with "gaussian", "categorical", "bernoulli", "text" or "ignore".
    alpha: added to every count, so that nothing unseen is impossible.
    fit_prior: whether to learn how common each class is; otherwise all are equal.
    class_prior: your own priors instead, as a list in `classes_` order or a dict by label.

    >>> rows = [{"kg": 4, "says": "meow"}, {"kg": 5}, {"kg": 20, "says": "woof"}, {"kg": 30}]
    >>> model = MixedNB().fit(rows, ["cat", "cat", "dog", "dog"])
    >>> model.kinds_
    {'kg': 'gaussian', 'says': 'categorical'}
    >>> model.predict([{"kg": None, "says": "woof"}])
    ['dog']
    """

    kinds: Mapping[Any, str] | None
    alpha: float
    fit_prior: bool
    class_prior: GivenPriors

    def __init__(
        self,
        *,
        kinds: Mapping[Any, str] | None = None,
        alpha: float = 1.0,
        fit_prior: bool = True,
        class_prior: GivenPriors = None,
    ) -> None:
        self._configure(kinds=kinds, alpha=alpha, fit_prior=fit_prior, class_prior=class_prior)

    def _likelihood(self, settings: Settings) -> Mixed:
        return Mixed(settings)
