"""The default method: a plane whose cut is learned from held-out labels, and whose words the corpus re-weighs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit

from weibofilter_gui.filters import registry
from weibofilter_gui.filters.ballots import ABSTAIN
from weibofilter_gui.filters.base import Lesson, LinearMethod
from weibofilter_gui.filters.calibration import best_cut, fit_log_odds, share_shift
from weibofilter_gui.filters.held_out import fit_held_out
from weibofilter_gui.filters.knn_stage import KnnStage
from weibofilter_gui.filters.plane import Plane
from weibofilter_gui.filters.trace import Event
from weibofilter_gui.i18n import _
from weibofilter_gui.words import UNLABELLED, Origin

# The margins, at scores of ±1, lie this many log-odds from the cut.
MARGIN = 2
_MOST_VOTED_ON = 3000
# With fewer unlabelled rows, they say nothing about the corpus.
_FEWEST_ROWS = 20
# A word in fewer rows than this has its new weight scaled down, since chance can put it all in one class.
_WELL_KNOWN = 20
_BULK_WEIGHT, _BULK_SAY_IN_CUT = 2, 0.25


@dataclass(frozen=True)
class _Fit:
    plane: Plane
    scores: np.ndarray
    held_out: np.ndarray
    # The log-odds of noise at the cut.
    cut: float


class Auto(LinearMethod):
    """After `fit`, `held_out_` holds the score that each labelled row would have had without its label, else NaN."""

    def __init__(
        self,
        *,
        C: float | None = None,
        word_weight: float | None = None,
        n_neighbors: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self._store(locals())

    def _learn(self, lesson: Lesson) -> Plane:
        settings, unlabelled = self._settings(registry.AUTO), lesson.classes == UNLABELLED
        first = last = _fit(lesson, np.ones(lesson.vectors.shape[1], dtype=np.float32), settings)
        if unlabelled.sum() >= _FEWEST_ROWS:
            lesson.progress.report(_("Learning"), 0.5)
            stage, asked = KnnStage(lesson, settings["n_neighbors"]), _boundary_region(first.scores, unlabelled)
            verdicts = stage.vote(asked, lesson.classes)
            voted = verdicts != ABSTAIN
            chances = np.where(unlabelled, expit(MARGIN * first.scores + first.cut), lesson.classes)
            chances[voted] = (chances[voted] + verdicts[voted]) / 2
            last = _fit(lesson, _word_weights(lesson, chances, settings["word_weight"]), settings)
            for fit, agreed in ((first, Event.LABELLED), (last, Event.NONE)):
                events = np.select(
                    [voted & (verdicts != (fit.scores > 0)), voted], [Event.DISPUTED, agreed], Event.NONE
                )
                stage.record(fit.scores, events, np.full((2, 2), np.nan))
            self.trace_ = stage.trace()
        self.held_out_ = np.full(len(unlabelled), np.nan)
        self.held_out_[~unlabelled] = last.held_out
        return last.plane


def _boundary_region(scores: np.ndarray, unlabelled: np.ndarray) -> np.ndarray:
    inside = np.flatnonzero(unlabelled & (np.abs(scores) < 1))
    region = np.zeros(len(scores), dtype=bool)
    region[inside[:: len(inside) // _MOST_VOTED_ON + 1]] = True
    return region


def _word_weights(lesson: Lesson, chances: np.ndarray, strength: float) -> np.ndarray:
    """A factor for each column's part in the kernel: higher for a word that keeps to one class of the corpus."""
    vectors = lesson.vectors
    presence = sparse.csr_array((np.ones(vectors.nnz, np.float32), vectors.indices, vectors.indptr), vectors.shape)
    shares = np.column_stack([chances, 1 - chances]).astype(np.float32)
    counts = presence.T @ shares
    rates, uses = (counts + 1) / (shares.sum(axis=0) + 1), counts.sum(axis=1)
    telling = (np.log(rates[:, 0] / rates[:, 1]) * np.minimum(uses / _WELL_KNOWN, 1)) ** 2
    telling[uses > 0.99 * len(chances)] = 0
    typical = np.bincount(vectors.indices, vectors.data**2, minlength=len(telling)) @ telling / len(chances)
    return np.asarray(1 + strength * telling / max(typical, 1e-6), dtype=np.float32)


def _fit(lesson: Lesson, column_weights: np.ndarray, settings: dict[str, Any]) -> _Fit:
    rows, vectors = np.flatnonzero(lesson.classes != UNLABELLED), lesson.vectors
    crowd = lesson.classes == UNLABELLED
    crowd = crowd if crowd.sum() >= _FEWEST_ROWS else np.ones_like(crowd)
    classes, origins, stretch = lesson.classes[rows], lesson.origins[rows], np.sqrt(column_weights)
    own = vectors[rows]
    own = sparse.csr_array((own.data * stretch[own.indices], own.indices, own.indptr), own.shape)
    centre = (vectors.T @ (crowd / crowd.sum()).astype(vectors.dtype)) * stretch
    bulk = origins == Origin.BULK.code
    weights = _label_weights(classes, bulk)
    found = fit_held_out(own, classes, settings["C"] * weights, centre, lesson.progress)
    plane = Plane(found.plane.weights * stretch, found.plane.bias)
    scores = plane.scores(vectors)
    spread = max(float(scores[crowd].std()), 1e-6)

    slope, offset = fit_log_odds(found.held_out / spread, classes, weights * np.where(bulk, _BULK_SAY_IN_CUT, 1))
    log_odds = slope * scores[crowd] / spread + offset
    chosen = np.isin(origins, [Origin.PICKED.code, Origin.IMPORTED.code])
    if chosen.any() and len(set(classes[~bulk])) == 2:
        shift = share_shift(log_odds, classes[~bulk].mean()) * chosen.sum() / (~bulk).sum()
        log_odds, offset = log_odds + shift, offset + shift
    cut = best_cut(log_odds)
    gain, lift = slope / spread / MARGIN, (offset - cut) / MARGIN
    return _Fit(
        Plane(plane.weights * gain, plane.bias * gain + lift), scores * gain + lift, found.held_out * gain + lift, cut
    )


def _label_weights(classes: np.ndarray, bulk: np.ndarray) -> np.ndarray:
    """A pile of one kind of advert says little of the rest, so bulk labels share out a small weight.

    They get more only as far as the other class has its own bulk labels, or their class has no others.
    """
    piles, singles = np.bincount(classes[bulk], minlength=2), np.bincount(classes[~bulk], minlength=2)
    totals = np.maximum(_BULK_WEIGHT, piles[::-1] + singles[::-1] * (singles == 0))
    return np.where(bulk, np.minimum(1, totals / np.maximum(piles, 1))[classes], 1)
