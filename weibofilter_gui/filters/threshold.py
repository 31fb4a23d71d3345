"""Where to cut the scores. With few labels this matters more than the classifier does."""

import numpy as np

from weibofilter_gui.filters.base import Lesson
from weibofilter_gui.filters.plane import Plane
from weibofilter_gui.words import NOISE, UNLABELLED, Origin

# With fewer unlabelled posts, their share of noise can be anything.
_FEWEST_POSTS = 20
_OWN_CUT_WORTH, _WORTH_PER_CHOSEN_LABEL = 2, 0.1


def noise_share(scores: np.ndarray, lesson: Lesson) -> float | None:
    """The likely share of noise among the unlabelled posts, or None where the labels cannot tell.

    Only labels drawn at random speak for the corpus. The share that a cut at 0 gives is weighed against them as if
    it were a few more, so two random labels cannot overrule two hundred chosen ones.
    """
    unlabelled = lesson.classes == UNLABELLED
    at_random = ~unlabelled & (lesson.origins == Origin.RANDOM.code)
    if not at_random.any() or unlabelled.sum() < _FEWEST_POSTS:
        return None
    worth = _OWN_CUT_WORTH + _WORTH_PER_CHOSEN_LABEL * (~unlabelled & ~at_random).sum()
    noise = (lesson.classes[at_random] == NOISE).sum() + worth * (scores[unlabelled] > 0).mean()
    return float(noise / (at_random.sum() + worth))


def threshold_for(scores: np.ndarray, lesson: Lesson, share: float | None) -> float:
    """The cut that leaves `share` of the unlabelled posts above it."""
    return 0.0 if share is None else float(np.quantile(scores[lesson.classes == UNLABELLED], 1 - share))


def cut_at_noise_share(plane: Plane, lesson: Lesson) -> Plane:
    scores = plane.scores(lesson.vectors)
    return plane.cut_at(threshold_for(scores, lesson, noise_share(scores, lesson)))
