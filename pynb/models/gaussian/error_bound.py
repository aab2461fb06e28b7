"""How far rounding may have moved a class's moments, once rows have been forgotten.

Learning only adds, so its rounding stays small beside the result. Forgetting subtracts, and can
leave nothing but rounding. So from the first `forget` on, the moments carry a running error bound.
"""

from __future__ import annotations

from math import sqrt

EPSILON = 1.2e-16  # the relative error of one rounding
MOST_ROUNDINGS = 1e4  # that are taken to have piled up in learning


class ErrorBound:
    """The most by which a class's moments may differ from their exact values.

    of_sum: bounds the error of Σ w·x.
    of_squares: bounds the error of the squared deviations, while the mean is at `anchor`.

    The two are linked, as squares = Σ w·(x − anchor)² − weight · (mean − anchor)². So once the mean
    has moved, an error e in the sum adds 2 · e · |mean − anchor| to the error of the squares.
    """

    def __init__(self, of_sum: float, of_squares: float, anchor: float) -> None:
        self.of_sum = of_sum
        self.of_squares = of_squares
        self.anchor = anchor

    @staticmethod
    def after_learning(weight: float, mean: float, squares: float) -> ErrorBound:
        """What learning has left. Its roundings fall at random, so n of them add up to about √n."""
        rounding = EPSILON * (1 + sqrt(min(weight, MOST_ROUNDINGS)))
        spread = sqrt(squares) * sqrt(weight)  # at least Σ w·|x − mean|
        of_sum = rounding * (abs(mean) * weight + spread)
        of_squares = rounding * (2 * squares + abs(mean) * spread)
        return ErrorBound(of_sum, of_squares, mean)

    def __add__(self, other: ErrorBound) -> ErrorBound:
        """Both errors together, at this bound's anchor."""
        moved = 2 * other.of_sum * abs(other.anchor - self.anchor)
        of_squares = self.of_squares + moved + other.of_squares
        return ErrorBound(self.of_sum + other.of_sum, of_squares, self.anchor)

    def after_one_step(self, weight: float, mean: float, squares: float) -> ErrorBound:
        """With the rounding of one more update, whose result is these moments.

        The new mean is rounded once, and the step to it twice; weight · step is at most
        √(squares · weight). The squares are a sum of three terms.
        """
        of_sum = EPSILON * (abs(mean) * weight + 2 * sqrt(squares) * sqrt(weight))
        return self + ErrorBound(of_sum, 3 * EPSILON * squares, mean)

    def scaled(self, factor: float) -> ErrorBound:
        return ErrorBound(self.of_sum * factor, self.of_squares * factor, self.anchor)

    def of_squares_at(self, mean: float, mean_error: float) -> float:
        """The bound for the squared deviations from a mean that is itself only so precise."""
        return self.of_squares + (2 * abs(mean - self.anchor) + mean_error) * self.of_sum
