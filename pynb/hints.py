"""Names for type annotations. The models do not import this, as `typing` would slow start-up."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, Optional, Protocol, TypeVar, Union


class Shaped(Protocol):
    """An array, a sparse matrix or a frame, from whatever library."""

    @property
    def shape(self) -> object: ...


class Indexed(Protocol):
    """A list or a dict, or an array or a series."""

    def __len__(self) -> int: ...
    def __getitem__(self, key: Any, /) -> Any: ...


# What users pass. The types of their labels, names and cells are their own, and so stay open.
Label = Any  # hashable and sortable
Key = Any  # a column's position or name, a category or a word
Row = Any  # a list, a dict, a record or a message
Rows = Union[Iterable[Row], Shaped]
Labels = Iterable[Label]
SampleWeights = Optional[Iterable[float]]
GivenPriors = Optional[Indexed]
TextKind = Literal["multinomial", "bernoulli", "complement"]
Analyzer = Literal["word", "char"]

# What the parts of pynb pass each other.
Settings = dict[str, Any]
Summary = dict[Any, Any]  # what a likelihood keeps of one class's rows
Counts = dict[Key, float]
Slack = Optional[tuple[float, float]]  # the rounding that forgetting has left in a sum, and in the squares
Moments = tuple[float, float, float, Slack]  # weight, mean, sum of squared deviations
Curve = tuple[float, float, float]  # mean, variance, standard deviation
Weights = Optional[Sequence[float]]  # None where every row counts once
SomeWeights = TypeVar("SomeWeights", bound=Weights)  # None comes back only for None
Logs = Sequence[float]  # one log probability for each class
Term = tuple[Key, Optional[Logs]]  # a feature and its evidence; None where it is left out
Edits = list[tuple[Callable[[Any], object], Any]]  # calls to make, each harmless if it is made twice
Model = TypeVar("Model", bound=Any)

__all__ = ["Any", "Callable", "Collection", "Iterable", "Iterator", "Mapping", "Sequence"]
