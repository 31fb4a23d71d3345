"""Scores methods on labels that they did not see. Noise is the positive class."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from weibofilter_gui.filters.evidence import TextLabels
from weibofilter_gui.filters.learning import Material, learn
from weibofilter_gui.filters.registry import Method
from weibofilter_gui.i18n import N_, _
from weibofilter_gui.progress import Progress
from weibofilter_gui.quality.splits import Trial
from weibofilter_gui.words import NOISE, UNLABELLED

METRICS = {"accuracy": N_("Accuracy"), "precision": N_("Precision"), "recall": N_("Recall"), "f": N_("F")}


def metrics(truth: np.ndarray, decided: np.ndarray) -> dict[str, float]:
    """In per cent, from two boolean arrays. A ratio of nothing to nothing counts as 0."""
    both = (truth & decided).sum()
    ratios = (truth == decided).mean(), both / max(decided.sum(), 1), both / max(truth.sum(), 1)
    values = *ratios, 2 * both / max(truth.sum() + decided.sum(), 1)
    return {name: 100 * float(value) for name, value in zip(METRICS, values, strict=True)}


@dataclass(frozen=True)
class Result:
    """One method at one number of labels: each metric's mean and standard deviation over the repeats."""

    method: str
    labels: int
    means: dict[str, float]
    spreads: dict[str, float]
    # The mean time to learn and to score the corpus, once features exist.
    seconds: float

    def cells(self) -> list[str]:
        figures = (f"{self.means[name]:.1f} ± {self.spreads[name]:.1f}" for name in METRICS)
        return [self.method, f"{self.labels:,}", *figures, f"{self.seconds:.2f}"]

    def record(self) -> dict[str, object]:
        spreads = {f"{name}_sd": value for name, value in self.spreads.items()}
        return {"method": self.method, "labels": self.labels, **self.means, **spreads, "seconds": self.seconds}


def headings() -> list[str]:
    return [_("Method"), _("Labels"), *map(_, METRICS.values()), _("Seconds")]


def evaluate(
    material: Material,
    contestants: Sequence[tuple[Method, Mapping[str, Any]]],
    trials: Sequence[Trial],
    progress: Progress,
) -> list[Result]:
    """Every contestant meets the same trials. A hidden label's text stays in the corpus, unlabelled."""
    classes, results = material.labels.classes, []
    total, done, quiet = len(contestants) * sum(len(trial.parts) for trial in trials), 0, progress.quiet()

    def decide(method: Method, settings: Mapping[str, Any], seen: np.ndarray, seed: int) -> np.ndarray:
        if len(set(classes[seen])) < 2:
            return np.full(len(classes), NOISE in classes[seen])
        shown = np.full_like(classes, UNLABELLED)
        shown[seen] = classes[seen]
        lesson = replace(material, labels=TextLabels(shown, material.labels.origins))
        return (learn(lesson, method, settings, seed, quiet).scores > 0) | material.features.blank

    for method, settings in contestants:
        progress.report(_("Scoring {method}").format(method=method.name), done / total)
        # Once untimed, so that no trial pays for the features.
        decide(method, settings, trials[-1].parts[0][0], 0)
        for budget in sorted({trial.budget for trial in trials}):
            figures, seconds = [], []
            for trial in (each for each in trials if each.budget == budget):
                decided = []
                for seen, scored in trial.parts:
                    start = time.perf_counter()
                    decided.append(decide(method, settings, seen, trial.seed)[scored])
                    seconds.append(time.perf_counter() - start)
                    done += 1
                    progress.report(_("Scoring {method}").format(method=method.name), done / total)
                truth = classes[np.concatenate([scored for _seen, scored in trial.parts])] == NOISE
                figures.append(list(metrics(truth, np.concatenate(decided)).values()))
            spreads = np.std(figures, axis=0, ddof=int(len(figures) > 1))
            by_name = (dict(zip(METRICS, each.tolist(), strict=True)) for each in (np.mean(figures, axis=0), spreads))
            results.append(Result(method.name, budget, next(by_name), next(by_name), float(np.mean(seconds))))
    return results
