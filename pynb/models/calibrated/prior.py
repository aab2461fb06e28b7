"""The Gaussian prior of the regression, which holds each weight near what it was.

    penalty = Σ precision · shift² / 2 − Σ relief(family)
    relief = ridge · (n − 1) · (the mean shift of the family's n weights)² / 2

A *shift* is how far a coordinate has moved. Every weight's precision includes the *ridge*, which
holds it before any row has come. A *family* is the weights of like terms, such as all the curves,
which tend to be too large or too small together. Without the relief, moving all n together would
cost n ridges, and a wide table would keep its starting weights. With it, that costs one.
"""

from __future__ import annotations

from operator import mul, sub

from ...hints import Sequence, Vector
from ...vectors import dot


class Prior:
    """A penalty on the distance from the point `centre`.

    precisions: how firmly each coordinate is held.
    families: the coordinates of each family.
    ridge: the part of each weight's precision that no row has earned.
    """

    def __init__(
        self, centre: Vector, precisions: Vector, families: Sequence[Sequence[int]], ridge: float
    ) -> None:
        self.centre = centre
        self.precisions = precisions
        self.families = families
        self.ridge = ridge

    def penalty_and_gradient(self, point: Vector) -> tuple[float, list[float]]:
        shifts = list(map(sub, point, self.centre))
        gradient = list(map(mul, self.precisions, shifts))
        for family in self.families:
            mean_shift = sum([shifts[j] for j in family]) / len(family)
            relief = self.ridge * (1 - 1 / len(family)) * mean_shift
            for j in family:
                gradient[j] -= relief
        return dot(gradient, shifts) / 2, gradient
