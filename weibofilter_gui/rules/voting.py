"""How the learned rules that match a text combine into its score."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


def laplace_accuracy(right: float, matched: float) -> float:
    return (right + 1) / (matched + 2)


@dataclass(frozen=True)
class Vote:
    """`strengths` holds each rule's Laplace accuracy, negative for keep. A text that none matches gets `otherwise`."""

    strengths: np.ndarray
    otherwise: float
    best: int

    def scores(self, hits: Sequence[np.ndarray], size: int) -> np.ndarray:
        """The mean of the `best` noise rules that match, less that of the keep rules. A tie counts as no match."""
        sums, counts = np.zeros((2, size)), np.zeros((2, size), dtype=np.int32)
        for place in np.argsort(-np.abs(self.strengths), kind="stable"):
            side = int(self.strengths[place] > 0)
            rows = hits[place][counts[side, hits[place]] < self.best]
            sums[side, rows] += self.strengths[place]
            counts[side, rows] += 1
        scores = (sums / np.maximum(counts, 1)).sum(axis=0)
        return np.where(scores == 0, self.otherwise, scores).astype(np.float32)
