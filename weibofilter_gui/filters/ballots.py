"""The kNN stage's vote: neighbours weigh 1/d², and a tie goes to the class with fewer of them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from weibofilter_gui.words import KEEP, NOISE, UNLABELLED

ABSTAIN = UNLABELLED


@dataclass(frozen=True)
class Ballots:
    """For each post voted on, its neighbours' rows, distances and classes, nearest first.

    A place without a voter has the class `ABSTAIN`.
    """

    neighbours: np.ndarray
    distances: np.ndarray
    classes: np.ndarray

    def __len__(self) -> int:
        return len(self.neighbours)

    def __getitem__(self, rows: np.ndarray | list[int]) -> Self:
        return type(self)(self.neighbours[rows], self.distances[rows], self.classes[rows])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def weights(self) -> np.ndarray:
        """1/d². Where a neighbour is identical that is infinite, so the identical ones alone vote, equally."""
        voting = self.classes != ABSTAIN
        identical = voting & (self.distances == 0)
        squares = self.distances.astype(float) ** 2
        inverse = np.divide(1, squares, out=np.zeros_like(squares), where=voting & ~identical)
        return np.where(identical.any(axis=1, keepdims=True), identical, inverse)

    def leanings(self) -> np.ndarray:
        """From -1, all the weight for keep, to +1, all of it for noise."""
        weights = self.weights()
        lead = (weights * np.where(self.classes == NOISE, 1, -1)).sum(axis=1)
        return np.divide(lead, weights.sum(axis=1), out=np.zeros_like(lead), where=weights.any(axis=1))

    def verdicts(self) -> np.ndarray:
        leanings, voting = self.leanings(), self.weights() > 0
        more_keep = (voting & (self.classes == KEEP)).sum(axis=1) - (voting & (self.classes == NOISE)).sum(axis=1)
        # Equal weights from fewer neighbours means nearer neighbours.
        lead = np.where(np.abs(leanings) < 1e-6, more_keep, leanings)
        return np.select([lead > 0, lead < 0], [NOISE, KEEP], ABSTAIN).astype(np.int8)
