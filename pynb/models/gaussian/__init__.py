"""Gaussian Naive Bayes: in each class, each column follows a normal distribution.

moments.py has the statistics, and column.py turns them into means and variances. fingerprint.py,
error_bound.py and forgetting.py serve only `forget`, and fast.py only speed.
"""

from __future__ import annotations

from ...classifier import Classifier
from ...column import AnyColumn
from ...hints import Any, GivenPriors, Key, Optional, Settings
from ...inputs.blocks import ArrayRows, Block, ClassRows
from ...inputs.schema import TableSchema
from ...inputs.values import amount, whole_number
from ...learning.state import ModelState
from ...learning.undo import UndoLog
from .column import Gaussian, Normal
from .fast import array_moments, weighted_array_moments


class GaussianState(ModelState):
    """The state of a `GaussianNB`, in which every column is `Gaussian`."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, TableSchema(takes_arrays=True))
        whole_number("ddof", settings["ddof"], least=0)
        share = settings["var_smoothing"]
        self.var_smoothing = None if share is None else amount("var_smoothing", share)

    def new_column(self, key: Key) -> Gaussian:
        return Gaussian(key, "gaussian", self.settings)

    def learn_class(
        self, block: Block, columns: list[AnyColumn], group: ClassRows, undo: UndoLog
    ) -> None:
        """A NumPy array finds the moments of all its columns at once."""
        if not isinstance(group.rows, ArrayRows):
            super().learn_class(block, columns, group, undo)
            return
        array = group.rows.array
        weights = group.weights
        by_column = weighted_array_moments(array, weights) if weights else array_moments(array)
        for position, moments in enumerate(by_column):
            column = columns[position]
            assert isinstance(column, Gaussian)
            if moments and (moments.fingerprint or not column.has_one_value(group.label)):
                column.add(group.label, moments, undo)
            else:
                column.learn(group.label, array[:, position].tolist(), weights, undo)

    def epsilon(self) -> float:
        """What scikit-learn's rule adds to every variance: a share of the largest of any column."""
        if self.var_smoothing is None:
            return 0.0
        pooled = [column.pooled() for column in self._gaussians() if not column.is_empty()]
        variances = [moments.squares / moments.weight for moments in pooled]
        return self.var_smoothing * max(variances, default=0)

    def prepare(self) -> None:
        if self.var_smoothing is not None:
            epsilon = self.epsilon()
            for column in self._gaussians():
                column.smooth_by(epsilon)

    def _gaussians(self) -> list[Gaussian]:
        return [column for column in self.columns.values() if isinstance(column, Gaussian)]


class GaussianAttributes(Classifier):
    """The fitted attributes of a model that may have Gaussian columns.

    Their entries are typed `Any`, so that a user who knows the kinds need not check each for None.
    """

    @property
    def theta_(self) -> list[list[Any]]:
        """The means, by class and then by column. A column that has none has None."""
        by_class = self._normals_by_class()
        return [[normal.mean if normal else None for normal in row] for row in by_class]

    @property
    def var_(self) -> list[list[Any]]:
        """The variances, by class and then by column. A column that has none has None."""
        by_class = self._normals_by_class()
        return [[normal.variance if normal else None for normal in row] for row in by_class]

    def _normals_by_class(self) -> list[list[Optional[Normal]]]:
        by_class: list[list[Optional[Normal]]] = [[] for _ in self.classes_]
        for column in self._cell_columns():
            normals = self._normals(column) if isinstance(column, Gaussian) else []
            for k, row in enumerate(by_class):
                row.append(normals[k] if normals else None)
        return by_class

    def _normals(self, column: Gaussian) -> list[Normal]:
        return column.normals(self.classes_)


class GaussianNB(GaussianAttributes):
    """Naive Bayes for measurements. None and NaN are missing cells.

    priors (list or dict, default None): your own P(class), in the order of `classes_` or by label.
        By default it is each class's share of the rows.
    var_smoothing (float, default None): as in scikit-learn, add this share of the largest variance
        of any column to all variances. By default nothing is added, and only a class with no
        spread borrows some.
    ddof (int, default 0): a variance is the sum of squared deviations over n − ddof. Many books
        have 1. A class with no more than ddof rows counts as one with no spread.

    >>> model = GaussianNB().fit([[160], [170], [180], [190]], ["short", "short", "tall", "tall"])
    >>> model.theta_, model.var_
    ([[165.0], [185.0]], [[25.0], [25.0]])
    >>> model.predict([[172]])
    ['short']
    """

    def __init__(
        self, *, priors: GivenPriors = None, var_smoothing: Optional[float] = None, ddof: int = 0
    ) -> None:
        self.priors = priors
        self.var_smoothing = var_smoothing
        self.ddof = ddof

    def _new_state(self, settings: Settings) -> GaussianState:
        return GaussianState(settings)

    @property
    def epsilon_(self) -> float:
        """What `var_smoothing` has added to every variance."""
        state = self._fitted()
        assert isinstance(state, GaussianState)
        return state.epsilon()
