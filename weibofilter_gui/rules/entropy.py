"""The entropy learner of Mo et al. (2012): branching growth with annealing, inside sequential covering."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.special import entr

from weibofilter_gui.progress import Progress
from weibofilter_gui.rules.examples import Columns, Examples


def entropy(precision: np.ndarray) -> np.ndarray:
    """In bits, of a rule that is right this share of the time."""
    return np.asarray((entr(precision) + entr(1 - precision)) / np.log(2))


def acceptance(rise: np.ndarray, length: int, max_length: int, temperature: float) -> np.ndarray:
    """The chance to branch on a word that raises the entropy by `rise`, in a rule that has `length` words so far."""
    heat = temperature * (max_length - length)
    return np.where(rise < 0, 1.0, np.exp(-np.maximum(rise, 0) / heat) if heat > 0 else 0.0)


@dataclass
class EntropyLearner:
    examples: Examples
    max_length: int
    max_branches: int
    min_support: float
    temperature: float
    # The weight of imagined texts, half of each class, in every precision. With it a broad word beats a rare pure one.
    smoothing: float
    random: np.random.Generator
    progress: Progress

    def rules(self) -> Iterator[Columns]:
        """Round by round, until no rule can be made for the positives that are left."""
        left, negatives = self.examples.positive.copy(), np.flatnonzero(~self.examples.positive)
        # Negatives are never removed, so their weight under each word is the same in every round.
        against = self.examples.weigh(negatives)
        while left.any():
            found = list(self._grow((), 1.0, np.flatnonzero(left), negatives, set(), against))
            if not found:
                return
            for rule in found:
                left[self.examples.covered(rule)] = False
            yield from found

    def _disorder(self, support: np.ndarray, against: np.ndarray) -> np.ndarray:
        """Entropy, mirrored below a precision of a half, so that a word of the other class does not look tidy."""
        precision = (support + self.smoothing / 2) / (support + against + self.smoothing)
        return np.where(precision > 0.5, entropy(precision), 2 - entropy(precision))

    def _grow(
        self,
        rule: Columns,
        disorder: float,
        positives: np.ndarray,
        negatives: np.ndarray,
        seen: set[frozenset[int]],
        against: np.ndarray | None = None,
    ) -> Iterator[Columns]:
        self.progress.check()
        examples = self.examples
        total, total_against = examples.weights[positives].sum(), examples.weights[negatives].sum()
        branches: list[tuple[int, float]] = []
        if len(rule) < self.max_length and (len(negatives) or not rule):
            support = examples.weigh(positives)
            against = examples.weigh(negatives) if against is None else against
            columns = np.flatnonzero(support >= self.min_support)
            if rule:
                columns = columns[~np.isclose(support[columns] + against[columns], total + total_against)]
            disorders = self._disorder(support[columns], against[columns])
            chances = acceptance(disorders - disorder, len(rule), self.max_length, self.temperature)
            order = np.lexsort((-support[columns], disorders))
            order = order[(self.random.random(len(order)) < chances)[order]]
            allowed = ((int(columns[at]), disorders[at]) for at in order if examples.can_join(rule, columns[at]))
            branches = list(islice(allowed, self.max_branches))
        if rule and not branches and total > total_against:
            yield rule
        for column, after in branches:
            longer = (*rule, column)
            if frozenset(longer) not in seen:
                seen.add(frozenset(longer))
                narrowed = examples.narrow(positives, column), examples.narrow(negatives, column)
                yield from self._grow(longer, after, *narrowed, seen)
