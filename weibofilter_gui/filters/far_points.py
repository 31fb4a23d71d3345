"""Paper 002's pruning: unlabelled rows whose nearest labels agree are taken to lie far from the boundary."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from weibofilter_gui.filters.ballots import ABSTAIN, Ballots
from weibofilter_gui.filters.base import Lesson
from weibofilter_gui.filters.clustering import OUTLIER, membership
from weibofilter_gui.filters.neighbours import NeighbourSearch
from weibofilter_gui.filters.plane import Matrix
from weibofilter_gui.words import KEEP, NOISE, UNLABELLED


@dataclass(frozen=True)
class Pruning:
    """A ballot for each cluster. For each row: its cluster or `OUTLIER`, and its class if far, else `ABSTAIN`."""

    ballots: Ballots
    clusters: np.ndarray
    far: np.ndarray


def far_classes(ballots: Ballots, agreement: float) -> np.ndarray:
    """Equation 10: the majority's class, where it leads by at least this share of the neighbours."""
    lead = (ballots.classes == NOISE).sum(axis=1) - (ballots.classes == KEEP).sum(axis=1)
    voters = (ballots.classes != ABSTAIN).sum(axis=1)
    return np.where((lead != 0) & (np.abs(lead) >= agreement * voters), lead > 0, ABSTAIN)


def centres_of(vectors: Matrix, clusters: np.ndarray, most: int, random: np.random.Generator) -> Matrix:
    """The direction of each cluster's mean, from about `most` of its members."""
    count = clusters.max() + 1
    sizes = np.bincount(clusters + 1)[clusters + 1]
    return membership(np.where(random.random(len(clusters)) * sizes < most, clusters, OUTLIER), count) @ vectors


def find_far(lesson: Lesson, centres: Matrix, clusters: np.ndarray, neighbours: int, agreement: float) -> Pruning:
    labelled = np.flatnonzero(lesson.classes != UNLABELLED)
    # At unit length, the nearest is the one with the highest cosine similarity.
    search = NeighbourSearch(normalize(sparse.vstack([lesson.vectors[labelled], centres], format="csr")))
    votes = np.concatenate([lesson.classes[labelled], np.full(centres.shape[0], ABSTAIN)])
    found = search.ballots(np.arange(len(labelled), len(votes)), votes, neighbours, lesson.progress)
    ballots = Ballots(labelled[found.neighbours].astype(np.int32), found.distances, found.classes)
    return Pruning(ballots, clusters, np.append(far_classes(ballots, agreement), ABSTAIN)[clusters])
