"""What a method did in each round, for the Boundary view."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np

from weibofilter_gui.arrays import Arrays
from weibofilter_gui.filters.ballots import Ballots
from weibofilter_gui.i18n import N_

NO_BALLOT = -1

STOP_REASONS = {
    "stable": N_("a round changed no pseudo-label"),
    "cycle": N_("the pseudo-labels began to repeat"),
    "round_limit": N_("it reached its limit of rounds"),
    "annealed": N_("the unlabelled posts had reached their full weight"),
}


class Event(IntEnum):
    """Saved in projects, so the numbers are fixed."""

    NONE = 0
    LABELLED = 1
    DISPUTED = 2
    WITHDRAWN = 3
    SWAPPED = 4
    PRUNED = 5


@dataclass(frozen=True)
class Round:
    """One plane, and what the kNN stage made of it. Each array but `bands` has one element for each row."""

    scores: np.ndarray
    events: np.ndarray
    # The row's place in the trace's ballots, or `NO_BALLOT` if it was not voted on in this round.
    ballot_of: np.ndarray
    # The low and high score of the keep band, then of the noise band. NaN where a side of the margin is empty.
    bands: np.ndarray
    # The row with which a TSVM swapped its label, or -1.
    partners: np.ndarray


@dataclass(frozen=True)
class Trace:
    """The first round shows the SVM on her labels alone, and the last one the final filter."""

    rounds: list[Round]
    ballots: Ballots
    # For each row: the class of her label or `UNLABELLED`, and what it stands for (in a project, a post's number).
    classes: np.ndarray
    numbers: np.ndarray

    def numbered(self, numbers: np.ndarray) -> Self:
        return replace(self, numbers=numbers.astype(np.int32))

    def to_arrays(self) -> Arrays:
        rounds = {name: np.stack([vars(each)[name] for each in self.rounds]) for name in vars(self.rounds[0])}
        rounds["scores"] = rounds["scores"].astype(np.float16)
        ballots = {f"ballot_{name}": array for name, array in vars(self.ballots).items()}
        return rounds | ballots | {"classes": self.classes, "numbers": self.numbers}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        columns = (
            arrays["scores"].astype(np.float32),
            arrays["events"],
            arrays["ballot_of"],
            arrays["bands"],
            arrays["partners"],
        )
        ballots = Ballots(arrays["ballot_neighbours"], arrays["ballot_distances"], arrays["ballot_classes"])
        return cls([Round(*each) for each in zip(*columns, strict=True)], ballots, arrays["classes"], arrays["numbers"])
