"""Paper 002's transductive SVMs. Their own defaults are the paper's; the registry has those for text."""

from typing import Any, ClassVar

import numpy as np

from weibofilter_gui.filters import registry
from weibofilter_gui.filters.ballots import ABSTAIN
from weibofilter_gui.filters.base import Lesson, LinearMethod
from weibofilter_gui.filters.clustering import OUTLIER, cluster, sketch
from weibofilter_gui.filters.far_points import Pruning, centres_of, find_far
from weibofilter_gui.filters.hinge import class_costs
from weibofilter_gui.filters.kernel import Kernel
from weibofilter_gui.filters.newton import SquaredHinge
from weibofilter_gui.filters.plane import Plane
from weibofilter_gui.filters.switching import QUICK, SVMLIN, Switching, signs_by_rank
from weibofilter_gui.filters.threshold import noise_share
from weibofilter_gui.filters.trace import Event, Round, Trace
from weibofilter_gui.i18n import _
from weibofilter_gui.words import NOISE, UNLABELLED

_VOTERS_SHOWN = 5
_MEMBERS_PER_CENTRE = 32


class TSVM(LinearMethod):
    """Minimises alpha·|w|²/2 + (mean loss on the labels + unlabelled_weight · mean loss on the rest)/2.

    The loss is the squared hinge, and `positive_fraction` of the unlabelled rows are put in class 1; at 0 that is
    estimated. `switching` is "multi" or "pair". `balanced` gives both classes of labels the same weight in all.
    `as_published` anneals over all 30 levels, and exactly. After `fit`, `objective_` is that of the rows learned on,
    `transduction_` holds each row's class, and `n_kept_` counts the unlabelled rows that were not pruned.
    """

    _method: ClassVar[registry.Method] = registry.TSVM

    def __init__(
        self,
        alpha: float = 0.001,
        *,
        positive_fraction: float = 0,
        unlabelled_weight: float = 1,
        switching: str = "multi",
        balanced: bool = False,
        as_published: bool = False,
        random_state: int | None = 0,
    ) -> None:
        self._store(locals())

    def _learn(self, lesson: Lesson) -> Plane:
        settings, labelled = self._settings(self._method), lesson.classes != UNLABELLED
        pruning = self._prune(lesson, settings) if not labelled.all() else None
        weights = self._weights(labelled, pruning, settings)
        rows = np.flatnonzero(labelled | (weights > 0))
        kernel = Kernel(lesson.vectors if len(rows) == len(labelled) else lesson.vectors[rows])
        svm, classes = SquaredHinge(kernel, lesson.progress), lesson.classes[rows]
        own, free = np.flatnonzero(classes != UNLABELLED), np.flatnonzero(classes == UNLABELLED)
        signs, costs = np.where(classes == NOISE, 1.0, -1.0), np.zeros(len(rows))
        costs[own] = (class_costs(classes[own], 1) if settings["balanced"] else 1) / len(own) / settings["alpha"]
        supervised = SquaredHinge(Kernel(lesson.vectors[rows[own]]), lesson.progress)
        supervised.solve(signs[own], costs[own], SVMLIN.last_tolerance)
        svm.start_from(own, supervised.factors)

        steps = [(svm.scores, np.full(len(rows), -1))]
        first_scores = kernel.plane(svm.factors).scores(lesson.vectors)
        if len(free):
            fraction, weights = self._fraction(lesson, first_scores, pruning, weights, settings), weights[rows[free]]
            signs[free] = signs_by_rank(svm.scores[free], weights, fraction * weights.sum())
            search = Switching(svm, signs, costs, free, weights, one_pair=settings["switching"] == "pair")
            schedule = SVMLIN if settings["as_published"] else QUICK
            for partners in search.anneal(settings["unlabelled_weight"] / weights.sum() / settings["alpha"], schedule):
                lesson.progress.report(_("Learning"), len(steps) / len(schedule.levels()))
                steps.append((svm.scores, partners))
            self.stop_reason_ = "annealed"

        plane = kernel.plane(svm.factors)
        self.objective_, self.n_kept_ = settings["alpha"] * svm.objective(signs, costs), len(free)
        last_scores = plane.scores(lesson.vectors)
        self.transduction_ = self.classes_[np.where(labelled, lesson.classes, last_scores > 0)]
        if lesson.traced and not labelled.all():
            self.trace_ = _trace(lesson, rows, steps, (first_scores, last_scores), pruning)
        return plane

    def _prune(self, lesson: Lesson, settings: dict[str, Any]) -> Pruning | None:
        return None

    def _weights(self, labelled: np.ndarray, pruning: Pruning | None, settings: dict[str, Any]) -> np.ndarray:
        """How many unlabelled rows each row stands for. Some of the far ones stay on, to speak for the others."""
        weights = (~labelled).astype(float)
        if pruning:
            far = np.flatnonzero(pruning.far != ABSTAIN)
            far = np.random.default_rng(self.random_state).permutation(far)
            far = far[np.argsort(pruning.clusters[far], kind="stable")]
            count = min(len(far), settings["stand_ins"])
            weights[far] = 0
            # Even steps through the clusters give each its share.
            weights[far[np.linspace(0, len(far), count, endpoint=False).astype(int)]] = len(far) / max(count, 1)
        return weights

    @staticmethod
    def _fraction(
        lesson: Lesson, scores: np.ndarray, pruning: Pruning | None, weights: np.ndarray, settings: dict[str, Any]
    ) -> float:
        """The share of class 1 among the unlabelled rows that are learned on."""
        unlabelled, fraction = lesson.classes == UNLABELLED, settings["positive_fraction"]
        if not fraction and settings["as_published"]:
            fraction = (lesson.classes[~unlabelled] == NOISE).mean()
        elif not fraction:
            share = noise_share(scores, lesson)
            fraction = (scores[unlabelled] > 0).mean() if share is None else share
        if pruning and settings["correct_fraction"] and not settings["stand_ins"]:
            fraction = (fraction * unlabelled.sum() - (pruning.far == NOISE).sum()) / weights.sum()
        return float(np.clip(fraction, 0, 1))


class KNNTSVM(TSVM):
    """A TSVM without the unlabelled rows whose `n_neighbors` nearest labels lead by `agreement` for one class.

    Up to `stand_ins` of those stay, weighted to stand for them all, which keeps both their pull on the plane and their
    share of class 1. With none, `correct_fraction` takes the pruned rows' classes out of the positive fraction.
    """

    _method = registry.KNN_TSVM

    def __init__(
        self,
        alpha: float = 0.001,
        *,
        positive_fraction: float = 0,
        unlabelled_weight: float = 1,
        switching: str = "multi",
        balanced: bool = False,
        n_neighbors: int = 3,
        agreement: float = 1,
        stand_ins: int | None = None,
        correct_fraction: bool | None = None,
        as_published: bool = False,
        random_state: int | None = 0,
    ) -> None:
        self._store(locals())

    def _prune(self, lesson: Lesson, settings: dict[str, Any]) -> Pruning:
        unlabelled = lesson.classes == UNLABELLED
        clusters = np.where(unlabelled, np.cumsum(unlabelled) - 1, OUTLIER)
        centres = lesson.vectors[np.flatnonzero(unlabelled)]
        return find_far(lesson, centres, clusters, settings["n_neighbors"], settings["agreement"])


class K2TSVM(TSVM):
    """Like `KNNTSVM`, but prunes whole k-means clusters: `n_clusters` of them, or at 0 the root of the row count.

    The `outlier_share` of rows that are least like any other stay out of k-means, and are never pruned.
    """

    _method = registry.K2TSVM

    def __init__(
        self,
        alpha: float = 0.001,
        *,
        positive_fraction: float = 0,
        unlabelled_weight: float = 1,
        switching: str = "multi",
        balanced: bool = False,
        n_neighbors: int = 3,
        agreement: float = 1,
        stand_ins: int | None = None,
        correct_fraction: bool | None = None,
        n_clusters: int = 0,
        outlier_share: float | None = None,
        as_published: bool = False,
        random_state: int | None = 0,
    ) -> None:
        self._store(locals())

    def _prune(self, lesson: Lesson, settings: dict[str, Any]) -> Pruning:
        random, rows = np.random.default_rng(self.random_state), np.flatnonzero(lesson.classes == UNLABELLED)
        count = settings["n_clusters"] or round(len(rows) ** 0.5)
        clusters = np.full(len(lesson.classes), OUTLIER)
        clusters[rows] = cluster(
            sketch(lesson.vectors, random)[rows], count, settings["outlier_share"], random, lesson.progress
        )
        centres = centres_of(lesson.vectors, clusters, _MEMBERS_PER_CENTRE, random)
        return find_far(lesson, centres, clusters, settings["n_neighbors"], settings["agreement"])


def _trace(
    lesson: Lesson,
    rows: np.ndarray,
    steps: list[tuple[np.ndarray, np.ndarray]],
    ends: tuple[np.ndarray, np.ndarray],
    pruning: Pruning | None,
) -> Trace:
    """Each level is a round. The rows that were not learned on are scored only by the first plane and the last."""
    size, rounds = len(lesson.classes), []
    if pruning:
        ballots, ballot_of = pruning.ballots, pruning.clusters.astype(np.int32)
    else:
        # The method asks no neighbour, but she judges a post more easily beside her nearest labels.
        shown = np.flatnonzero(
            (lesson.classes == UNLABELLED) & np.any([partners >= 0 for _scores, partners in steps], axis=0)
        )
        shown = np.union1d(shown, np.flatnonzero((lesson.classes == UNLABELLED) & ((ends[0] > 0) != (ends[1] > 0))))
        places = np.full(size, OUTLIER)
        places[shown] = np.arange(len(shown))
        ballots, ballot_of = (
            find_far(lesson, lesson.vectors[shown], places, _VOTERS_SHOWN, 1).ballots,
            places.astype(np.int32),
        )
    for number, (learned_scores, swapped) in enumerate(steps):
        scores, partners = ends[number == len(steps) - 1].astype(np.float32), np.full(size, -1, dtype=np.int32)
        scores[rows], partners[rows] = learned_scores, np.where(swapped >= 0, rows[swapped], -1)
        pruned = pruning.far != ABSTAIN if pruning and number == 0 else False
        events = np.select([partners >= 0, pruned], [Event.SWAPPED, Event.PRUNED], Event.NONE).astype(np.int8)
        rounds.append(Round(scores, events, ballot_of, np.full((2, 2), np.nan), partners))
    return Trace(rounds, ballots, lesson.classes, np.arange(size))
