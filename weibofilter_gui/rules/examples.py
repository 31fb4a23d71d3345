"""What the rule learners count on: weighted texts of two kinds, and the words that each holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from weibofilter_gui.rules.matching import rows_of
from weibofilter_gui.rules.words import holds

# A rule's words, as columns of the examples.
Columns = tuple[int, ...]


@dataclass(frozen=True)
class Examples:
    """`positive` marks the class that rules are wanted for. Without `words`, no column is part of another."""

    matrix: sparse.csr_array
    positive: np.ndarray
    weights: np.ndarray
    words: Sequence[str] = ()

    @cached_property
    def _by_column(self) -> sparse.csc_array:
        return self.matrix.tocsc()

    def weigh(self, rows: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """For each word, the weight of those `rows` that hold it."""
        return np.asarray((self.weights if weights is None else weights)[rows] @ self.matrix[rows], dtype=float)

    def narrow(self, rows: np.ndarray, column: int) -> np.ndarray:
        """Those of `rows` that hold a word."""
        holding = np.zeros(self.matrix.shape[0], dtype=bool)
        holding[rows_of(self._by_column, column)] = True
        return rows[holding[rows]]

    def covered(self, rule: Columns) -> np.ndarray:
        rows = rows_of(self._by_column, rule[0])
        for column in rule[1:]:
            rows = self.narrow(rows, column)
        return rows

    def implies(self, longer: int, shorter: int) -> bool:
        return longer == shorter or (bool(self.words) and holds(self.words[longer], self.words[shorter]))

    def can_join(self, rule: Columns, column: int) -> bool:
        """No word of a rule is part of another."""
        return not any(self.implies(column, other) or self.implies(other, column) for other in rule)
