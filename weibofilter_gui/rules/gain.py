"""FOIL (Quinlan) and CPAR (Yin and Han), which both grow a rule by the word with the most gain."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.special import xlogy

from weibofilter_gui.progress import Progress
from weibofilter_gui.rules.examples import Columns, Examples

# Enough of the best words for the most branches, even where many cannot join the rule.
_SHORTLIST = 200


def foil_gain(before: float, against_before: float, after: np.ndarray, against_after: np.ndarray) -> np.ndarray:
    """In nats, from the weights of the positives and negatives covered before and after a word is added."""
    precision = np.divide(after, after + against_after, out=np.ones(len(after)), where=after > 0)
    return np.asarray(xlogy(after, precision) - after * np.log(before / (before + against_before)))


@dataclass
class GainLearner:
    """CPAR. With one branch, a `decay` of 0 and a `stop_share` of 0 it is FOIL."""

    examples: Examples
    max_length: int
    min_gain: float
    progress: Progress
    max_branches: int = 1
    # A word whose gain is above this share of the best starts a branch.
    similarity: float = 0.99
    # What a rule leaves of the weight of each positive that it covers.
    decay: float = 0
    stop_share: float = 0

    def rules(self) -> Iterator[Columns]:
        """A rule may come more than once, and decays its positives each time."""
        examples = self.examples
        self.weights = examples.weights.astype(float)
        positives, negatives = np.flatnonzero(examples.positive), np.flatnonzero(~examples.positive)
        support, against = examples.weigh(positives), examples.weigh(negatives)
        enough = self.stop_share * self.weights[positives].sum()
        while self.weights[positives].sum() > enough:
            # All the branches of one round work on the weights as they were at the fork.
            found = list(self._grow((), positives[self.weights[positives] > 0], negatives, (support, against)))
            if not found:
                return
            for rule in found:
                covered = examples.covered(rule)
                covered = covered[examples.positive[covered]]
                support = support - (1 - self.decay) * examples.weigh(covered, self.weights)
                self.weights[covered] *= self.decay
                yield rule

    def _grow(
        self,
        rule: Columns,
        positives: np.ndarray,
        negatives: np.ndarray,
        by_word: tuple[np.ndarray, np.ndarray] | None = None,
    ) -> Iterator[Columns]:
        self.progress.check()
        examples, branches = self.examples, []
        if len(negatives) and len(rule) < self.max_length:
            support, against = by_word or (examples.weigh(positives, self.weights), examples.weigh(negatives))
            totals = self.weights[positives].sum(), self.weights[negatives].sum()
            # No word gains more than one that leaves out every negative.
            columns = np.flatnonzero(support * np.log(sum(totals) / max(totals[0], 1e-9)) > self.min_gain)
            gains = foil_gain(*totals, support[columns], against[columns])
            order = np.flatnonzero(gains > self.min_gain)
            if len(order) > _SHORTLIST:
                order = order[gains[order] >= np.partition(gains[order], -_SHORTLIST)[-_SHORTLIST]]
            order = order[np.argsort(-gains[order], kind="stable")]
            best = list(islice((at for at in order if examples.can_join(rule, columns[at])), self.max_branches))
            branches = [int(columns[at]) for at in best if gains[at] >= self.similarity * gains[best[0]]]
        if rule and not branches:
            yield rule
        for column in branches:
            yield from self._grow(
                (*rule, column), examples.narrow(positives, column), examples.narrow(negatives, column)
            )
