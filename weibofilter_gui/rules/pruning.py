"""Cuts what a learner found down to a set that a person will read."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np
from scipy import sparse

from weibofilter_gui.rules.examples import Columns, Examples

# A rule must put right this share of its class, and each word past the first must earn as much again.
_WORTH = 0.0015
# A rule that one text alone speaks for has learned that text.
_FEWEST_TEXTS = 1.0


def without_subsumed(rules: Iterable[Columns], examples: Examples) -> list[Columns]:
    """Drops each rule that a more general one makes needless, which changes no decision."""
    distinct = list({frozenset(rule): rule for rule in rules}.values())
    columns = {column for rule in distinct for column in rule}
    implied = {longer: {each for each in columns if examples.implies(longer, each)} for longer in columns}
    reaches = [set().union(*(implied[column] for column in rule)) for rule in distinct]
    return [
        rule
        for rule, reach in zip(distinct, reaches, strict=True)
        if not any(other is not rule and reach.issuperset(other) for other in distinct)
    ]


def prune(rules: Iterable[Columns], examples: Examples, most: int, error_cost: float) -> list[Columns]:
    """Pick, from the rules and their shorter forms, whichever puts most right that the earlier picks left wrong.

    Covering a negative costs `error_cost` times what covering a positive earns.
    """
    parts = (part for rule in rules for size in range(1, len(rule) + 1) for part in combinations(rule, size))
    pool = sorted({tuple(sorted(part)) for part in parts}, key=lambda rule: (len(rule), rule))
    if not pool:
        return []
    rows = [examples.covered(rule) for rule in pool]
    pointers = np.cumsum([0, *map(len, rows)])
    covers = sparse.csr_array(
        (np.ones(pointers[-1]), np.concatenate(rows), pointers), (len(pool), len(examples.weights))
    )
    values = np.where(examples.positive, 1, -error_cost) * examples.weights
    worth = max(_WORTH * examples.weights[examples.positive].sum(), _FEWEST_TEXTS)
    prices = worth * np.array([len(rule) for rule in pool])

    picked: list[int] = []
    times_covered = np.zeros(len(values), dtype=int)
    while len(picked) < most:
        earnings = covers @ (values * (times_covered == 0)) - prices
        if earnings.max() <= 0:
            break
        picked.append(int(earnings.argmax()))
        times_covered[rows[picked[-1]]] += 1
        for earlier in picked[:-1]:
            if values[rows[earlier]] @ (times_covered[rows[earlier]] == 1) < prices[earlier] / 2:
                picked.remove(earlier)
                times_covered[rows[earlier]] -= 1
                prices[earlier] = np.inf
    return without_subsumed([pool[place] for place in picked], examples)
