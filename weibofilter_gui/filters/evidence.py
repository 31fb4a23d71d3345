"""What a method is given: her labels, a sample of the other texts, and for rules a filter's confident decisions."""

from dataclasses import dataclass

import numpy as np

from weibofilter_gui.progress import Progress
from weibofilter_gui.text.features import Features
from weibofilter_gui.text.near_copies import group_near_copies
from weibofilter_gui.words import KEEP, NOISE, UNLABELLED, Origin

# A decision counts in full once it is surer than this share of its class's.
_DOUBTFUL_SHARE = 0.1
# Her labels together weigh at least this share of the borrowed decisions, but one never more than so many of them.
_LABEL_SHARE, _HEAVIEST_LABEL = 0.1, 5
_MOST_BULK, _KEPT_OF_A_CLASS = 500, 10


@dataclass(frozen=True)
class TextLabels:
    """For each distinct text, its class or `UNLABELLED`, and its label's `Origin` code."""

    classes: np.ndarray
    origins: np.ndarray


def sample_rows(labels: TextLabels, features: Features, size: int, seed: int, most_labels: int = 0) -> np.ndarray:
    """The labelled texts and a uniform sample of the others, rising. A limit of 0 takes all.

    Bulk labels on near-copies count as one, and only so many of each class are used.
    """
    labelled = labels.classes != UNLABELLED
    # The order ignores the labels, so one more label leaves the sample all but unchanged.
    order = features.shuffled(seed)
    sample = order[(~labelled & ~features.blank)[order]][: size or None]
    own = order[labelled[order]]
    is_bulk = labels.origins[own] == Origin.BULK.code
    single = own[~is_bulk]
    # However few of a class there are, the limit never takes the last of them.
    firsts = [single[labels.classes[single] == side][:_KEPT_OF_A_CLASS] for side in (KEEP, NOISE)]
    parts = [sample, np.union1d(single[: most_labels or None], np.concatenate(firsts))]
    for side in (KEEP, NOISE):
        bulk = own[is_bulk & (labels.classes[own] == side)][: 4 * _MOST_BULK]
        if len(bulk):
            parts.append(
                bulk[group_near_copies(features.texts.gather(bulk), Progress()) == np.arange(len(bulk))][:_MOST_BULK]
            )
    return np.sort(np.concatenate(parts))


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
