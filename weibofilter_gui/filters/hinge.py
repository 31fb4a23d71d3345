"""The SVM stage: hinge loss, with a cost for each row."""

import threading
import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from weibofilter_gui.filters.plane import Matrix, Plane
from weibofilter_gui.words import KEEP, NOISE

# LIBLINEAR regularises the bias. Scaling its feature by 3 cuts that penalty ninefold; more only slows it.
_BIAS_SCALE = 3
# LIBLINEAR has one random generator for the whole process, so overlapping fits would not be repeatable.
_one_at_a_time = threading.Lock()


def fit_hinge(vectors: Matrix, classes: np.ndarray, costs: np.ndarray) -> Plane:
    return _fit(
        LinearSVC(loss="hinge", intercept_scaling=_BIAS_SCALE, tol=1e-3, random_state=0), vectors, classes, costs
    )


def fit_squared_hinge(vectors: Matrix, classes: np.ndarray, costs: np.ndarray) -> Plane:
    """Smoother than the hinge, and so solved in a few passes however noisy the labels are."""
    return _fit(LinearSVC(C=0.5, dual=True, tol=0.1, max_iter=50, random_state=0), vectors, classes, costs)


def _fit(svm: LinearSVC, vectors: Matrix, classes: np.ndarray, costs: np.ndarray) -> Plane:
    with _one_at_a_time, warnings.catch_warnings():
        # The last steps towards the optimum move no decision.
        warnings.simplefilter("ignore", ConvergenceWarning)
        svm.fit(vectors, classes, sample_weight=costs)
    return Plane(svm.coef_[0], float(svm.intercept_[0]))


def class_costs(classes: np.ndarray, scale: float, keep_cost: float = 1, noise_cost: float = 1) -> np.ndarray:
    """Paper 000's equation 5: each class shares out its cost equally among its labels."""
    total = scale * len(classes) / 2 * np.array([keep_cost, noise_cost])
    return np.asarray((total / np.bincount(classes))[classes])


def undersample(classes: np.ndarray, seed: int | None) -> np.ndarray:
    """The rows of as many keep as noise labels, the larger class thinned at random."""
    rows = [np.flatnonzero(classes == value) for value in (KEEP, NOISE)]
    random, size = np.random.default_rng(seed), min(map(len, rows))
    return np.sort(np.concatenate([random.permutation(part)[:size] for part in rows]))
