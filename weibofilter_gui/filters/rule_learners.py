"""Paper 001's rule learners as estimators. A feature that is not 0 is a word that the text holds."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse

from weibofilter_gui.filters import registry
from weibofilter_gui.filters.base import Estimator
from weibofilter_gui.progress import Progress
from weibofilter_gui.rules.entropy import EntropyLearner
from weibofilter_gui.rules.examples import Columns, Examples
from weibofilter_gui.rules.gain import GainLearner
from weibofilter_gui.rules.pruning import prune, without_subsumed
from weibofilter_gui.rules.voting import Vote, laplace_accuracy
from weibofilter_gui.words import KEEP, NOISE, UNLABELLED

# Rules come roughly best first, so pruning gains nothing from a longer list.
_CANDIDATES_PER_RULE = 15
# With rules for both classes, none is needed just to name the commoner one, so each must far outdo that guess.
_STANDALONE_ERROR_COST = 4


class RuleLearner(Estimator):
    """After `fit`, `rules_` holds each rule's columns, and `vote_.strengths` its accuracy, negative for keep.

    Unlabelled rows are ignored. A setting left at None takes the default of the chosen form.
    """

    _method: ClassVar[registry.Method]

    def fit(
        self, X: Any, y: Any, weights: Any = None, words: Sequence[str] = (), progress: Progress | None = None
    ) -> Self:
        """`weights` weigh the rows. `words` name the columns, so that no rule holds a word and a part of it."""
        vectors, classes = self._begin(X, y)
        settings, progress = self._settings(self._method), progress or Progress()
        rows = np.flatnonzero(classes != UNLABELLED)
        weights = np.ones(len(rows)) if weights is None else np.asarray(weights, dtype=float)[rows]
        noise = Examples(vectors[rows] != 0, classes[rows] == NOISE, weights, words)
        sides = {KEEP: replace(noise, positive=~noise.positive), NOISE: noise}
        wanted = {"keep": [KEEP], "noise": [NOISE]}.get(settings["rules_for"], [KEEP, NOISE])
        most = -(-settings["max_rules"] // (2 if settings["rules_for"] == "both" else 1))
        found = {side: self._rules_for(sides[side], most, settings, progress) for side in wanted}
        if settings["rules_for"] == "either":
            better = min(found, key=lambda side: _errors(found[side], sides[side]))
            found = {better: found[better]}

        self.rules_, strengths, matched = [], [], np.zeros(len(rows), dtype=bool)
        for side, rules in found.items():
            for rule in rules:
                covered = noise.covered(rule)
                accuracy = laplace_accuracy(weights[covered] @ sides[side].positive[covered], weights[covered].sum())
                self.rules_.append(rule)
                strengths.append(accuracy if side == NOISE else -accuracy)
                matched[covered] = True
        rest_is_noise = laplace_accuracy(weights[~matched] @ noise.positive[~matched], weights[~matched].sum())
        otherwise_noise = rest_is_noise > 0.5 if len(found) == 2 else KEEP in found
        otherwise = rest_is_noise if otherwise_noise else rest_is_noise - 1
        self.vote_ = Vote(np.array(strengths), float(otherwise), settings.get("best_rules", 1))
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        matrix = sparse.csr_array(self._checked(X)) != 0
        texts = Examples(matrix, np.empty(0), np.empty(0))
        return self.vote_.scores([texts.covered(rule) for rule in self.rules_], matrix.shape[0])

    def _rules_for(self, examples: Examples, most: int, settings: dict[str, Any], progress: Progress) -> list[Columns]:
        candidates = self._candidates(examples, settings, progress)
        if most:
            odds = examples.weights[examples.positive].sum() / examples.weights[~examples.positive].sum()
            error_cost = _STANDALONE_ERROR_COST * max(odds, 1) if settings["rules_for"] == "both" else 1
            return prune(islice(candidates, most * _CANDIDATES_PER_RULE), examples, most, error_cost)
        # Under CPAR's vote a narrower rule still counts, so it stays.
        return list(dict.fromkeys(candidates)) if "best_rules" in settings else without_subsumed(candidates, examples)

    @abstractmethod
    def _candidates(self, examples: Examples, settings: dict[str, Any], progress: Progress) -> Iterator[Columns]: ...

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # Only presence counts, so rules learn nothing from dense vectors.
        tags.classifier_tags.poor_score = True
        return tags


def _errors(rules: list[Columns], examples: Examples) -> float:
    matched = np.zeros(len(examples.weights), dtype=bool)
    for rule in rules:
        matched[examples.covered(rule)] = True
    return float(examples.weights @ (matched != examples.positive))


class EntropyRules(RuleLearner):
    """Mo et al. (2012). A `temperature` of 0 turns annealing off."""

    _method = registry.ENTROPY_RULES

    def __init__(
        self,
        *,
        as_published: bool = False,
        rules_for: str | None = None,
        max_rules: int | None = None,
        max_length: int | None = None,
        max_branches: int | None = None,
        min_support: int | None = None,
        temperature: float | None = None,
        smoothing: float | None = None,
        random_state: int | None = 0,
    ) -> None:
        self._store(locals())

    def _candidates(self, examples: Examples, settings: dict[str, Any], progress: Progress) -> Iterator[Columns]:
        positives = examples.weights[examples.positive].sum()
        return EntropyLearner(
            examples,
            settings["max_length"],
            settings["max_branches"],
            # The usual support would leave a small class without any rule.
            settings["min_support"] if positives >= 100 else min(settings["min_support"], 2),
            settings["temperature"],
            settings["smoothing"] * positives,
            np.random.default_rng(self.random_state),
            progress,
        ).rules()


class FOIL(RuleLearner):
    _method = registry.FOIL

    def __init__(
        self,
        *,
        as_published: bool = False,
        rules_for: str | None = None,
        max_rules: int | None = None,
        max_length: int | None = None,
        min_gain: float | None = None,
        random_state: int | None = 0,
    ) -> None:
        self._store(locals())

    def _candidates(self, examples: Examples, settings: dict[str, Any], progress: Progress) -> Iterator[Columns]:
        return GainLearner(examples, settings["max_length"], settings["min_gain"], progress).rules()


class CPAR(RuleLearner):
    _method = registry.CPAR

    def __init__(
        self,
        *,
        as_published: bool = False,
        rules_for: str | None = None,
        max_rules: int | None = None,
        max_length: int | None = None,
        min_gain: float | None = None,
        max_branches: int | None = None,
        similarity: float | None = None,
        decay: float | None = None,
        stop_share: float | None = None,
        best_rules: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self._store(locals())

    def _candidates(self, examples: Examples, settings: dict[str, Any], progress: Progress) -> Iterator[Columns]:
        names = "max_length", "min_gain", "max_branches", "similarity", "decay", "stop_share"
        return GainLearner(examples, progress=progress, **{name: settings[name] for name in names}).rules()
