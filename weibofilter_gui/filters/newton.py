"""The SVM with squared hinge loss, by finite Newton steps that can start from any earlier solution.

It minimises |w|²/2 + Σ cost · max(0, 1 − sign · score)²/2, with the bias among the weights. Each step solves least
squares on the rows inside the margin by conjugate gradients. They run over the rows' factors and not over the
weights, where a diagonal preconditioner absorbs costs that differ by orders of magnitude.
"""

import numpy as np

from weibofilter_gui.filters.kernel import Kernel
from weibofilter_gui.progress import Progress

_MOST_STEPS, _MOST_GRADIENT_STEPS = 50, 500


class SquaredHinge:
    def __init__(self, kernel: Kernel, progress: Progress) -> None:
        self._kernel, self._progress = kernel, progress
        self.factors, self.scores = np.zeros(len(kernel.diagonal)), np.zeros(len(kernel.diagonal))

    def start_from(self, rows: np.ndarray, factors: np.ndarray) -> None:
        self.factors[rows] = factors
        self.scores = self._kernel.scores(self.factors).astype(float)

    def objective(self, signs: np.ndarray, costs: np.ndarray) -> float:
        return float(self.factors @ self.scores + costs @ np.maximum(0, 1 - signs * self.scores) ** 2) / 2

    def solve(self, signs: np.ndarray, costs: np.ndarray, tolerance: float) -> None:
        """Improve until the objective is within `tolerance` of its least, as a share."""
        for step in range(_MOST_STEPS):
            wanted = costs * signs * np.maximum(0, 1 - signs * self.scores)
            objective, active = self.objective(signs, costs), (signs * self.scores < 1) & (costs > 0)
            # The duality gap, which bounds how far the objective can still fall.
            gap = np.divide((wanted - self.factors) ** 2, costs, out=np.zeros_like(costs), where=costs > 0).sum() / 2
            gap += np.abs(self.factors) @ np.maximum(0, signs * self.scores - 1)
            if gap <= tolerance * objective:
                return
            # A rough step can be worse than where it started, so each further one is more exact.
            enough = objective * max(tolerance / 2 * 0.3**step, tolerance / 1000)
            factors, scores = self._least_squares(signs, costs, active, enough)
            self._move_towards(factors, scores, signs, costs)

    def _least_squares(
        self, signs: np.ndarray, costs: np.ndarray, active: np.ndarray, enough: float
    ) -> tuple[np.ndarray, np.ndarray]:
        factors = self.factors * active
        scores = self.scores.copy() if np.array_equal(factors, self.factors) else self._kernel.scores(factors)
        ridge = np.divide(1, costs, out=np.zeros_like(costs), where=active)
        damping = active / (ridge + self._kernel.diagonal - 1 + 1e-12)
        residual = (signs - scores - ridge * factors) * active
        direction = damping * residual
        size = residual @ direction
        for _step in range(_MOST_GRADIENT_STEPS):
            if (costs * residual) @ residual / 2 <= enough:
                break
            self._progress.check()
            moved = self._kernel.scores(direction)
            curved = moved * active + ridge * direction
            length = size / (direction @ curved)
            factors += length * direction
            scores += length * moved
            residual -= length * curved
            damped = damping * residual
            size, last_size = residual @ damped, size
            direction = damped + size / last_size * direction
        return factors, scores

    def _move_towards(self, factors: np.ndarray, scores: np.ndarray, signs: np.ndarray, costs: np.ndarray) -> None:
        """The whole way if that lowers the objective, as it nearly always does, or else as far as does."""
        before, start = self.objective(signs, costs), (self.factors, self.scores)
        for length in 0.5 ** np.arange(12):
            self.factors, self.scores = (
                old + length * (new - old) for old, new in zip(start, (factors, scores), strict=True)
            )
            if self.objective(signs, costs) < before:
                return
