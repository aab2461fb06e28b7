"""All the terms of a model: their names, their tables, and their values in a sample."""

from __future__ import annotations

from math import fsum

from ...column import AnyColumn
from ...hints import Counts, Key, Label
from ...inputs.blocks import WHOLE_ROW
from ...tables import Table
from ..counted.multinomial import Multinomial
from .calibration_set import CalibrationSet
from .columns import ColumnTerms, OfGaps, term_count, terms_of
from .terms import Feature
from .weights import Name, TermWeights, starting_weight_for, trust_in

MESSAGE = "message"  # the name of the one column of rows that are plain messages
GAP = "gap"  # the name of a column's term for gaps. Its other terms are numbered.


class ModelTerms:
    """The terms that a model's counts give. Make a new one after the counts have changed.

    columns: those that have had a value.
    class_weights: the weight of each class, in the order of the classes.
    gaps: for each column that has had gaps too, their weight by class.
    scale: what a count is worth in observations.
    """

    def __init__(
        self, columns: list[AnyColumn], class_weights: Counts, gaps: dict[Key, Counts], scale: float
    ) -> None:
        self.columns = columns
        self.classes: list[Label] = list(class_weights)
        self.class_weights = class_weights
        self.gaps = gaps
        self.scale = scale
        self.names = [name for column in columns for name in self._names_in(column)]
        self.starting_weight = starting_weight_for(len(self.names))
        words = sum([len(each.known) for each in columns if isinstance(each, Multinomial)])
        self.trust = trust_in(fsum(class_weights.values()) * scale, len(self.names) + words)

    def _names_in(self, column: AnyColumn) -> list[Name]:
        """The names of a column's terms, in the order of `_terms_of`."""
        key = MESSAGE if column.key is WHOLE_ROW else column.key
        names: list[Name] = [(key, GAP)] if column.key in self.gaps else []
        return names + [(key, number) for number in range(term_count(column))]

    def _terms_of(self, column: AnyColumn) -> list[ColumnTerms]:
        """The column's term for gaps, if it has had any, and then those for its values."""
        own = terms_of(column, self.classes, self.scale)
        if column.key not in self.gaps:
            return [own]
        missing = [self.gaps[column.key].get(label, 0) for label in self.classes]
        totals = list(self.class_weights.values())
        return [OfGaps(column.key, missing, totals, self.scale), own]

    def trusted(self, weights: TermWeights, name: Name) -> list[float]:
        """How much a term counts in each class."""
        by_class = weights.by_class(name, self.classes, self.starting_weight)
        return [self.trust * weight for weight in by_class]

    def tables(self, weights: TermWeights, column: AnyColumn) -> list[Table]:
        """What a cell of the column adds to each class's score, as tables for the scorer."""
        if not column.statistics:  # Its tables only check the cell.
            return column.tables(self.classes)
        names = iter(self._names_in(column))
        tables = []
        for terms in self._terms_of(column):
            tables += terms.tables([self.trusted(weights, next(names)) for _ in range(terms.count)])
        return tables

    def mean_weights(self, weights: TermWeights) -> dict[Key, float]:
        """The mean weight of each column's terms."""
        means = {}
        for column in self.columns:
            names = self._names_in(column)
            values = [weights.of(name, self.starting_weight).value for name in names]
            means[column.key] = sum(values) / len(values)
        return means

    def features(self, examples: CalibrationSet) -> dict[Name, Feature]:
        """Each term's values in the examples, for the regression."""
        features: dict[Name, Feature] = {}
        for column in self.columns:
            groups = examples.groups(column.key)
            own = []
            for terms in self._terms_of(column):
                own += terms.features(groups)
            features.update(zip(self._names_in(column), own))
        return features
