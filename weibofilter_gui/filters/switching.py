"""The transductive search: label the unlabelled rows by rank, then swap labels while their weight is raised."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from weibofilter_gui.filters.newton import SquaredHinge

_GROWTH = 1.5
# Weighted rows can trade places for ever, and the last swaps of a level are worth nothing to the next.
_MOST_SWITCHES_PER_LEVEL = 30


@dataclass(frozen=True)
class Schedule:
    """The unlabelled rows' first share of their final weight, and the solver's tolerance before and at the end."""

    first_level: float
    tolerance: float
    last_tolerance: float

    def levels(self) -> list[float]:
        count = int(np.ceil(np.log(1 / self.first_level) / np.log(_GROWTH)))
        return [*(self.first_level * _GROWTH ** np.arange(count)), 1.0]


SVMLIN = Schedule(1e-5, 1e-6, 1e-6)
# Below a hundredth of their weight, the unlabelled rows hardly move the plane.
QUICK = Schedule(1e-2, 1e-2, 1e-3)


def signs_by_rank(scores: np.ndarray, weights: np.ndarray, positive_weight: float) -> np.ndarray:
    """+1 for the highest scores, until they weigh `positive_weight`, and -1 for the rest."""
    order = np.argsort(-scores, kind="stable")
    signs = np.empty(len(scores))
    signs[order] = np.where(np.cumsum(weights[order]) - weights[order] / 2 <= positive_weight, 1, -1)
    return signs


def find_swaps(scores: np.ndarray, signs: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The +1 rows that should become -1, lowest first, and the -1 rows that should become +1, highest first."""
    lowest, highest = scores[signs > 0].min(initial=np.inf), scores[signs < 0].max(initial=-np.inf)
    overlap = np.flatnonzero((scores >= lowest) & (scores <= highest))
    # Equal scores keep their signs.
    overlap = overlap[np.lexsort((-signs[overlap], -scores[overlap]))]
    now = signs[overlap]
    wanted = signs_by_rank(scores[overlap], weights[overlap], weights[overlap] @ (now > 0))
    return overlap[wanted < now][::-1], overlap[wanted > now]


@dataclass
class Switching:
    """`signs` and `costs` cover all rows. The `free` rows are unlabelled, and stand for `weights` rows each."""

    svm: SquaredHinge
    signs: np.ndarray
    costs: np.ndarray
    free: np.ndarray
    weights: np.ndarray
    one_pair: bool

    def anneal(self, final_cost: float, schedule: Schedule) -> Iterator[np.ndarray]:
        """After each level, yields each row's last partner in a swap, itself if it had none, and -1 if it stayed."""
        for level in schedule.levels():
            self.costs[self.free] = level * final_cost * self.weights
            partners = np.full(len(self.signs), -1, dtype=np.int32)
            for _switch in range(_MOST_SWITCHES_PER_LEVEL + self.one_pair * len(self.free)):
                self.svm.solve(self.signs, self.costs, schedule.tolerance if level < 1 else schedule.last_tolerance)
                swaps = find_swaps(self.svm.scores[self.free], self.signs[self.free], self.weights)
                down, up = (self.free[rows[: 1 if self.one_pair else None]] for rows in swaps)
                pairs = min(len(down), len(up))
                if not pairs:
                    break
                self.signs[down], self.signs[up] = -1, 1
                partners[down], partners[up] = down, up
                partners[down[:pairs]], partners[up[:pairs]] = up[:pairs], down[:pairs]
            yield partners
