"""Turns scores into chances of noise, and finds the cut that those chances make best."""

import numpy as np
from scipy.special import expit, logit

# The belief before any label: the log-odds are even at the mean score, and rise by 3 with each standard deviation.
_PRIOR, _PRIOR_FIRMNESS = np.array([3.0, 0.0]), np.diag([0.25, 0.05])
_LEAST_SLOPE = 0.3
_SHARE_STEPS = 4


def fit_log_odds(scores: np.ndarray, classes: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """The slope and offset of a logistic curve through standardised, held-out scores."""
    points, line = np.column_stack([scores, np.ones(len(scores))]), _PRIOR.copy()
    for _step in range(30):
        chances = expit(points @ line)
        curvature = (points.T * weights * chances * (1 - chances)) @ points + _PRIOR_FIRMNESS
        step = np.linalg.solve(
            curvature, points.T @ (weights * (classes - chances)) - _PRIOR_FIRMNESS @ (line - _PRIOR)
        )
        line += step / max(1, np.abs(step).max() / 2)
    return max(float(line[0]), _LEAST_SLOPE), float(line[1])


def share_shift(log_odds: np.ndarray, labelled_share: float) -> float:
    """What to add to the log-odds where she chose how many labels each class got.

    These are a few steps of the EM of Saerens et al. (2002). To the end, it runs away on hard examples.
    """
    shift = 0.0
    for _step in range(_SHARE_STEPS):
        shift = float(logit(np.clip(expit(log_odds + shift).mean(), 0.01, 0.99)) - logit(labelled_share))
    return shift


def best_cut(log_odds: np.ndarray) -> float:
    """The cut at which the mean of both classes' F1 is expected to be highest."""
    ranked = np.sort(log_odds)[::-1]
    caught, size = np.cumsum(expit(ranked)), np.arange(1, len(ranked) + 1)
    errors = size - 2 * caught + caught[-1]
    spared = len(ranked) - caught - errors
    merit = caught / (2 * caught + errors) + spared / (2 * spared + errors + 1e-9)
    # Only between different scores, so that no text lies on the cut.
    places = np.flatnonzero(ranked[:-1] - ranked[1:] > 1e-5)
    if not len(places):
        return 0.0
    place = places[merit[places].argmax()]
    return float(ranked[place] + ranked[place + 1]) / 2
