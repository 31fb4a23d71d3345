"""A linear score: what every method but the rule learners ends in."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy import sparse

Matrix: TypeAlias = sparse.csr_array


@dataclass(frozen=True)
class Plane:
    weights: np.ndarray
    bias: float

    def scores(self, vectors: Matrix) -> np.ndarray:
        return np.asarray(vectors @ self.weights.astype(vectors.dtype) + self.bias)

    def cut_at(self, threshold: float) -> "Plane":
        return Plane(self.weights, self.bias - threshold)
