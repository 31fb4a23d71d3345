"""What an audit's answers say of all the decisions, each figure with its 95% interval."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from weibofilter_gui.quality.sampling import BANDS, allocate

# At 0.5 the interval would be Jeffreys's, which at times covers too seldom, and at 0 the far wider exact one.
_PRIOR = 0.3
_MOST_PLANNED = 20_000


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low

    def times(self, factor: float) -> "Interval":
        return Interval(self.value * factor, self.low * factor, self.high * factor)

    def complement(self) -> "Interval":
        return Interval(1 - self.value, 1 - self.high, 1 - self.low)


@dataclass(frozen=True)
class Estimates:
    """Shares, which are None where their class or pile is empty, and two counts of posts."""

    keep_precision: Interval | None
    keep_recall: Interval | None
    noise_precision: Interval | None
    noise_recall: Interval | None
    posts_lost: Interval
    noise_left: Interval

    @property
    def widest(self) -> float:
        shares = self.keep_precision, self.keep_recall, self.noise_precision, self.noise_recall
        return max((share.width for share in shares if share), default=0)


def _error_rate(sizes: np.ndarray, coded: np.ndarray, wrong: np.ndarray) -> Interval:
    """Of one pile: a binomial interval at the effective size of the stratified sample."""
    if not sizes.any():
        return Interval(0, 0, 0)
    if not coded.any():
        return Interval(0.5, 0, 1)
    # Nothing is known of a band in which she could tell no post, so it may be all right or all wrong.
    seen, posts = coded > 0, sizes.sum()
    known = sizes[seen].sum() / posts
    sizes, coded, wrong = sizes[seen], coded[seen], wrong[seen]
    weights, parts = sizes / sizes.sum(), coded / coded.sum()
    rate, smoothed = float(weights @ (wrong / coded)), (wrong + parts) / (coded + 2 * parts)
    variance = weights**2 @ (smoothed * (1 - smoothed) / coded * (1 - coded / sizes))
    low = high = rate
    if variance > 0:
        # Each band's own rate is estimated too, which costs a little of the size.
        size = (weights @ smoothed) * (1 - weights @ smoothed) / variance * (1 - len(coded) / coded.sum() / 2)
        low = betaincinv(rate * size + _PRIOR, (1 - rate) * size + 1 - _PRIOR, 0.025) if rate > 0 else 0
        high = betaincinv(rate * size + 1 - _PRIOR, (1 - rate) * size + _PRIOR, 0.975) if rate < 1 else 1
    # The posts that she has seen are certain, and a count of posts is whole.
    low = max(np.floor(known * low * posts + 1e-6), wrong.sum()) / posts
    high = min(np.ceil((known * high + 1 - known) * posts - 1e-6), posts - (coded - wrong).sum()) / posts
    return Interval(rate, float(min(low, rate)), float(max(high, rate)))


def _least_odds(top: Interval, bottom: Interval) -> float:
    """The lower limit of a ratio, from the limits of its parts."""
    over, under = top.low * (2 * top.value - top.low), bottom.high * (2 * bottom.value - bottom.high)
    product = top.value * bottom.value
    divisor = product + max(product**2 - over * under, 0) ** 0.5
    return over / divisor if divisor else np.inf if top.low else 0


def _recall(found: Interval, missed: Interval) -> Interval | None:
    if not found.value + missed.value:
        return None
    low, high = 1 - 1 / (1 + _least_odds(found, missed)), 1 / (1 + _least_odds(missed, found))
    return Interval(found.value / (found.value + missed.value), float(low), float(high))


def estimate(sizes: np.ndarray, coded: np.ndarray, wrong: np.ndarray) -> Estimates:
    """From each stratum's posts, those of them that she could tell, and those that she put in the other pile."""
    keep, noise = (_error_rate(sizes[pile], coded[pile], wrong[pile]) for pile in (slice(BANDS), slice(BANDS, None)))
    return from_error_rates(keep, noise, int(sizes[:BANDS].sum()), int(sizes[BANDS:].sum()))


def from_error_rates(keep: Interval, noise: Interval, kept: int, removed: int) -> Estimates:
    left, lost = keep.times(kept), noise.times(removed)
    return Estimates(
        keep.complement() if kept else None,
        _recall(keep.complement().times(kept), lost),
        noise.complement() if removed else None,
        _recall(noise.complement().times(removed), left),
        lost,
        left,
    )


def posts_for_width(
    sizes: np.ndarray, drawn: np.ndarray, coded: np.ndarray, wrong: np.ndarray, width: float
) -> int | None:
    """How many more posts would narrow every share's interval to `width` if the rates held, or None if too many."""
    total, now = int(drawn.sum()), estimate(sizes, coded, wrong)
    counts, rates, told = drawn, wrong / np.maximum(coded, 1), coded.sum() / total
    while now.widest > width:
        if counts.sum() >= min(sizes.sum(), total + _MOST_PLANNED):
            return None
        counts = allocate(sizes, counts.sum() + max(10, counts.sum() // 200 * 10), counts)
        planned = coded + (counts - drawn) * told
        now = estimate(sizes, planned, rates * planned)
    return int(counts.sum()) - total


def cohens_kappa(one: Sequence[str], other: Sequence[str]) -> float | None:
    """None where both gave one answer throughout, so that chance explains it all."""
    agreed = np.mean([first == second for first, second in zip(one, other, strict=True)])
    by_chance = sum(one.count(answer) * other.count(answer) for answer in set(one)) / len(one) ** 2
    return float((agreed - by_chance) / (1 - by_chance)) if by_chance < 1 else None
