"""Which labels a method may see, and which it is then scored on."""

from dataclasses import dataclass

import numpy as np

from weibofilter_gui.errors import InputError
from weibofilter_gui.filters.evidence import TextLabels
from weibofilter_gui.i18n import _
from weibofilter_gui.words import UNLABELLED, Origin

BUDGETS = (32, 64, 128, 256, 512)
FOLDS = 5
FEWEST_OF_A_CLASS = 5
_CURVE_SHARES = (0.25, 0.5, 1)


@dataclass(frozen=True)
class Trial:
    """One measurement: the scored texts of all its parts count together. Each part is (texts seen, texts scored)."""

    budget: int
    seed: int
    parts: list[tuple[np.ndarray, np.ndarray]]


def random_draws(labels: TextLabels, budgets: list[int], repeats: int, seed: int) -> list[Trial]:
    """Paper 000's protocol: learn from a random few of the labels, and score on all the others."""
    labelled = np.flatnonzero(labels.classes != UNLABELLED)
    if len(set(labels.classes[labelled])) < 2 or min(budgets) >= len(labelled):
        message = _(
            "Evaluation needs labels of both classes, on more than {budget:,} distinct texts. There are {count:,}."
        )
        raise InputError(message.format(budget=min(budgets), count=len(labelled)))
    orders = {each: np.random.default_rng(each).permutation(labelled) for each in range(seed, seed + repeats)}
    return [
        Trial(budget, each, [(order[:budget], order[budget:])])
        for budget in sorted(set(budgets))
        if budget < len(labelled)
        for each, order in orders.items()
    ]


def cross_validation(labels: TextLabels, groups: np.ndarray, repeats: int) -> list[Trial]:
    """Folds that never part a group of near-copies, each learned from a quarter, a half and all of the other labels.

    Bulk labels always teach, but are never scored: thousands of one advert would drown the rest.
    """
    labelled = np.flatnonzero(labels.classes != UNLABELLED)
    is_single = labels.origins[labelled] != Origin.BULK.code
    single, bulk = labelled[is_single], labelled[~is_single]
    if np.bincount(labels.classes[single], minlength=2).min() < FEWEST_OF_A_CLASS:
        message = _("A comparison needs {count} labels of each class, not counting bulk labels.")
        raise InputError(message.format(count=FEWEST_OF_A_CLASS))
    trials = []
    for seed in range(repeats):
        order = np.random.default_rng(seed).permutation(single)
        # Dealing the groups out class by class spreads a rare class over all the folds.
        dealt = groups[order[np.argsort(labels.classes[order], kind="stable")]]
        dealt = dealt[np.sort(np.unique(dealt, return_index=True)[1])]
        fold_of = np.full(len(groups), -1)
        fold_of[dealt] = np.arange(len(dealt)) % FOLDS
        for share in _CURVE_SHARES:
            budget, parts = round(share * len(single) * (FOLDS - 1) / FOLDS), []
            for fold in range(min(FOLDS, len(dealt))):
                held_out = fold_of[groups[order]] == fold
                seen = order[~held_out][: budget if share < 1 else None], bulk[fold_of[groups[bulk]] != fold]
                parts.append((np.concatenate(seen), order[held_out]))
            trials.append(Trial(budget, seed, parts))
    return trials
