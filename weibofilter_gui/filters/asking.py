"""Chooses the texts whose labels would teach the most."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from weibofilter_gui.filters.clustering import cluster, membership, sketch
from weibofilter_gui.filters.evidence import TextLabels
from weibofilter_gui.filters.kernel import products
from weibofilter_gui.filters.plane import Matrix
from weibofilter_gui.filters.registry import AUTO, FREQUENCY_THRESHOLD
from weibofilter_gui.progress import Progress
from weibofilter_gui.text.features import Encoded, Features
from weibofilter_gui.words import UNLABELLED, Origin

TYPICAL_FIRST = 12
# The chance that a decision is wrong falls by about this many log-odds with each standard deviation from the cut.
_DOUBT_FALLS = 3
_CLUSTERED_TEXTS, _POOL_TEXTS = 5000, 20_000
_SHORTLIST, _MOST_CHOSEN_WITH_CARE, _MOST_LABELS_COMPARED = 400, 64, 600


def next_texts(
    features: Features,
    labels: TextLabels,
    scores: Callable[[], np.ndarray],
    wanted: np.ndarray,
    count: int,
    seed: int,
    progress: Progress,
) -> np.ndarray:
    """Up to `count` of the `wanted` texts, best first: typical ones, then a missing class, then the doubtful.

    `scores` gives `auto`'s, and is called only once there is a label of each class.
    """
    order = features.shuffled(seed)
    pool, labelled = order[wanted[order]], order[(labels.classes != UNLABELLED)[order]]
    if not count or not len(pool):
        return pool[:0]
    encoded = features.encoded(AUTO.space, FREQUENCY_THRESHOLD.default, progress)
    is_bulk = labels.origins[labelled] == Origin.BULK.code
    known = labelled[np.argsort(is_bulk, kind="stable")][:_MOST_LABELS_COMPARED]
    chosen, crowd = pool[:0], order[~features.blank[order]][:_CLUSTERED_TEXTS]
    has_both = len(set(labels.classes[labelled].tolist())) == 2
    if (missing := TYPICAL_FIRST - (~is_bulk).sum()) > 0:
        typical = _typical(encoded, crowd, TYPICAL_FIRST, seed, progress)[0]
        chosen = typical[wanted[typical]][: missing if has_both else None]
    if len(chosen) < count:
        if has_both:
            distances = np.abs(scores()[pool[:_POOL_TEXTS]])
            nearest = np.argsort(distances, kind="stable")[: max(_SHORTLIST, count + len(chosen))]
            shortlist, merits = (
                pool[nearest],
                expit(-_DOUBT_FALLS * distances[nearest] / max(scores()[crowd].std(), 1e-9)),
            )
        else:
            # The missing class hides in some cluster that is unlike all that she has seen.
            shortlist, sizes = _typical(
                encoded, crowd, min(4 * (len(known) + TYPICAL_FIRST), _SHORTLIST), seed, progress
            )
            shortlist, merits = shortlist[wanted[shortlist]], sizes[wanted[shortlist]] ** 0.1
        fresh = ~np.isin(shortlist, chosen)
        shortlist, merits = shortlist[fresh], merits[fresh]
        careful = min(count - len(chosen), _MOST_CHOSEN_WITH_CARE)
        seen = encoded.vectors(np.concatenate([known, chosen]))
        best = _least_known(encoded.vectors(shortlist[:_SHORTLIST]), merits[:_SHORTLIST], seen, careful)
        chosen = np.concatenate([chosen, shortlist[best], shortlist, pool[:count]])
    return chosen[np.sort(np.unique(chosen, return_index=True)[1])][:count]


def _typical(
    encoded: Encoded, crowd: np.ndarray, count: int, seed: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The text nearest the middle of each cluster, and the cluster's size, largest first."""
    random = np.random.default_rng(seed)
    points = sketch(encoded.vectors(crowd), random)
    clusters = cluster(points, count, 0, random, progress, sample_size=len(points))
    closeness = np.einsum("ij,ij->i", points, (membership(clusters, count) @ points)[clusters])
    order = np.argsort(-closeness, kind="stable")
    _clusters, firsts, sizes = np.unique(clusters[order], return_index=True, return_counts=True)
    largest = np.argsort(-sizes, kind="stable")
    return crowd[order[firsts[largest]]], sizes[largest]


def _least_known(candidates: Matrix, merits: np.ndarray, seen: Matrix, count: int) -> list[int]:
    """Greedily, by merit times the variance that a Gaussian process leaves after the labels and the earlier picks."""
    cross = products(candidates, seen) + 1
    noisy = products(seen, seen) + 1 + np.eye(seen.shape[0])
    covariance = products(candidates, candidates) + 1 - cross @ np.linalg.solve(noisy, cross.T)
    merits, picked = merits.astype(float), []
    for _each in range(min(count, len(merits))):
        picked.append(best := int((merits * np.maximum(np.diag(covariance), 1e-9)).argmax()))
        covariance -= np.outer(covariance[best], covariance[best]) / (covariance[best, best] + 1)
        merits[best] = -1
    return picked
