"""Runs a method on the distinct texts of a corpus. This is the one way from labels to a filter."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from weibofilter_gui.filters.filter import LinearFilter
from weibofilter_gui.filters.plane import Plane
from weibofilter_gui.filters.registry import AS_PUBLISHED, FREQUENCY_THRESHOLD, SAMPLE_SIZE, Method
from weibofilter_gui.filters.trace import Trace
from weibofilter_gui.i18n import _
from weibofilter_gui.progress import Progress
from weibofilter_gui.text.features import Features
from weibofilter_gui.words import UNLABELLED


@dataclass(frozen=True)
class TextLabels:
    """For each distinct text, its class or `UNLABELLED`, and its label's `Origin` code."""

    classes: np.ndarray
    origins: np.ndarray


@dataclass(frozen=True)
class Learned:
    filter: LinearFilter
    # One for each text.
    scores: np.ndarray
    # The texts that the method was given, which are the rows of its trace.
    rows: np.ndarray
    trace: Trace | None
    summary: dict[str, Any]


def learn(
    features: Features,
    labels: TextLabels,
    method: Method,
    settings: Mapping[str, Any],
    *,
    seed: int,
    progress: Progress,
) -> Learned:
    """Learn from every label and a uniform sample of the other texts, then score them all."""
    space = method.published_space if settings[AS_PUBLISHED.name] else method.space
    encoded = features.encoded(space, settings[FREQUENCY_THRESHOLD.name], progress)

    progress.report(_("Learning"))
    labelled = labels.classes != UNLABELLED
    candidates = ~labelled & (features.texts.str.len_bytes() > 0).to_numpy()
    # The order ignores the labels, so one more label leaves the sample all but unchanged.
    order = np.random.default_rng(seed).permutation(len(labelled))
    sample = order[candidates[order]][: settings[SAMPLE_SIZE.name] or None]
    rows = np.sort(np.concatenate([np.flatnonzero(labelled), sample]))

    estimator = method.estimator_type()(random_state=seed)
    estimator.set_params(**{name: value for name, value in settings.items() if name in estimator.get_params()})
    estimator.fit(encoded.vectors(rows), labels.classes[rows], labels.origins[rows], progress)

    learned = LinearFilter(encoded.space, Plane(estimator.coef_[0].astype(np.float32), float(estimator.intercept_[0])))
    summary = {
        "labelled_texts": int(labelled.sum()),
        "unlabelled_texts": int(candidates.sum()),
        "sampled_texts": len(sample),
        "rounds": len(estimator.trace_.rounds) - 1 if estimator.trace_ else 0,
        "stop_reason": estimator.stop_reason_,
    }
    return Learned(learned, learned.score_encoded(encoded, progress), rows, estimator.trace_, summary)
