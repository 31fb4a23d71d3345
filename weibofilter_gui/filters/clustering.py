"""k-means for k2TSVM and for choosing varied posts: learned on a sample, in few dimensions."""

import numpy as np
from scipy import sparse

from weibofilter_gui.filters.plane import Matrix
from weibofilter_gui.progress import Progress
from weibofilter_gui.text.axes import main_axes

OUTLIER = -1

_DIMENSIONS = 24
_SAMPLE_PER_CLUSTER = 24
_MOST_STEPS = 10
_CHUNK = 8192


def sketch(vectors: Matrix, random: np.random.Generator, dimensions: int = _DIMENSIONS) -> np.ndarray:
    """The rows at unit length, along the few directions in which a sample of them varies most."""
    sample = vectors[np.sort(random.permutation(vectors.shape[0])[:2000])]
    points = np.asarray(vectors @ main_axes(sample, dimensions, 0, random)[1], dtype=np.float32)
    return points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)


def nearest_centres(points: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each point of unit length, the most similar centre and its similarity."""
    nearest, similarity = np.empty(len(points), dtype=int), np.empty(len(points), dtype=np.float32)
    for start in range(0, len(points), _CHUNK):
        part = slice(start, start + _CHUNK)
        products = points[part] @ centres.T
        nearest[part] = products.argmax(axis=1)
        similarity[part] = products[np.arange(len(products)), nearest[part]]
    return nearest, similarity


def membership(clusters: np.ndarray, count: int) -> Matrix:
    """A row for each cluster, which sums its members."""
    members = np.flatnonzero(clusters != OUTLIER)
    cells = clusters[members].astype(np.int32), members.astype(np.int32)
    return sparse.csr_array((np.ones(len(members), dtype=np.float32), cells), shape=(count, len(clusters)))


def cluster(
    points: np.ndarray,
    count: int,
    outlier_share: float,
    random: np.random.Generator,
    progress: Progress,
    sample_size: int = 0,
) -> np.ndarray:
    """Each point's cluster. The `outlier_share` that lie farthest from any other point are in none, and move none."""
    inliers = np.arange(len(points))
    if outlier_share:
        # A point is left out of its own comparison by asking two halves about each other.
        halves = np.array_split(random.permutation(len(points)), 2)
        closeness = np.zeros(len(points))
        for asked, others in (halves, halves[::-1]):
            if len(others):
                closeness[asked] = nearest_centres(points[asked], points[others[:count]])[1]
        inliers = np.flatnonzero(closeness >= np.quantile(closeness, outlier_share))
    sample = points[random.permutation(inliers)[: sample_size or _SAMPLE_PER_CLUSTER * count]]
    centres = sample[:count]
    for _step in range(_MOST_STEPS):
        progress.check()
        sums = membership(nearest_centres(sample, centres)[0], len(centres)) @ sample
        lengths = np.linalg.norm(sums, axis=1, keepdims=True)
        centres = np.where(lengths > 0, sums / np.maximum(lengths, 1e-9), centres)
    clusters = np.full(len(points), OUTLIER)
    clusters[inliers] = nearest_centres(points[inliers], centres)[0]
    return clusters
