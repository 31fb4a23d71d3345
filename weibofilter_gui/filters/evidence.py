"""What a method is given: her labels, a sample of the other texts, and for rules a filter's confident decisions."""

from dataclasses import dataclass

import numpy as np

from weibofilter_gui.words import KEEP, NOISE, UNLABELLED

# A decision counts in full once it is surer than this share of its class's.
_DOUBTFUL_SHARE = 0.1
# Her labels together weigh at least this share of the borrowed decisions, but one never more than so many of them.
_LABEL_SHARE, _HEAVIEST_LABEL = 0.1, 5


@dataclass(frozen=True)
class TextLabels:
    """For each distinct text, its class or `UNLABELLED`, and its label's `Origin` code."""

    classes: np.ndarray
    origins: np.ndarray


def sample_rows(labels: TextLabels, blank: np.ndarray, size: int, seed: int) -> np.ndarray:
    """Every labelled text and a uniform sample of the others, rising. A `size` of 0 takes all."""
    labelled = labels.classes != UNLABELLED
    # The order ignores the labels, so one more label leaves the sample all but unchanged.
    order = np.random.default_rng(seed).permutation(len(labelled))
    sample = order[(~labelled & ~blank)[order]][: size or None]
    return np.sort(np.concatenate([np.flatnonzero(labelled), sample]))


def borrow_decisions(classes: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A class and a weight for each row: her label, or else its score's side, which counts for less near the cut."""
    borrowed = (classes == UNLABELLED) & ~np.isnan(scores)
    label_weight = np.clip(_LABEL_SHARE * borrowed.sum() / max((classes != UNLABELLED).sum(), 1), 1, _HEAVIEST_LABEL)
    weights = np.where(classes == UNLABELLED, 0, label_weight)
    classes = np.where(borrowed, scores > 0, classes)
    for side in (KEEP, NOISE):
        rows = np.flatnonzero(borrowed & (classes == side))
        if len(rows):
            sureness = np.abs(scores[rows]) + 1e-9
            weights[rows] = np.minimum(1, sureness / np.quantile(sureness, _DOUBTFUL_SHARE))
    return classes, weights
