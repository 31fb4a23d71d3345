"""A plane through the labels, together with the score that each label would have had if it had been left out."""

from dataclasses import dataclass

import numpy as np

from weibofilter_gui.filters.hinge import fit_squared_hinge
from weibofilter_gui.filters.kernel import products
from weibofilter_gui.filters.plane import Matrix, Plane
from weibofilter_gui.progress import Progress

# Past this many labels, the exact formula's cube costs more than a few folds do.
MOST_EXACT = 1200
_FOLDS = 3


@dataclass(frozen=True)
class HeldOutFit:
    """Every score is measured from that of the `centre`, so that leaving out a label does not tilt its own."""

    plane: Plane
    held_out: np.ndarray


def fit_held_out(
    vectors: Matrix, classes: np.ndarray, costs: np.ndarray, centre: np.ndarray, progress: Progress
) -> HeldOutFit:
    if len(classes) <= MOST_EXACT:
        return _ridge(vectors, np.where(classes > 0, 1.0, -1.0), costs, centre)

    def fit(rows: np.ndarray) -> Plane:
        progress.check()
        if len(set(classes[rows].tolist())) < 2:
            return Plane(np.zeros(vectors.shape[1]), 0.0)
        weights = fit_squared_hinge(vectors[rows], classes[rows], costs[rows]).weights
        return Plane(weights, -float(weights @ centre))

    folds, held_out = np.argsort(np.argsort(classes, kind="stable")) % _FOLDS, np.empty(len(classes))
    for fold in range(_FOLDS):
        held_out[folds == fold] = fit(np.flatnonzero(folds != fold)).scores(vectors[np.flatnonzero(folds == fold)])
    return HeldOutFit(fit(np.arange(len(classes))), held_out)


def _ridge(vectors: Matrix, signs: np.ndarray, costs: np.ndarray, centre: np.ndarray) -> HeldOutFit:
    """Least squares, for which leaving one out has a closed form."""
    inverse = np.linalg.inv(products(vectors, vectors) + 1 + np.diag(1 / costs))
    factors, likeness = inverse @ signs, vectors @ centre + 1
    misses = factors / np.diag(inverse)
    weights = vectors.T @ factors
    centre_without = likeness @ factors - (inverse @ likeness) * misses
    return HeldOutFit(Plane(weights, -float(weights @ centre)), signs - misses - centre_without)
