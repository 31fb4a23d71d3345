"""Draws an audit's sample: each pile is cut into bands by how near the threshold its posts lie."""

import numpy as np

from weibofilter_gui.words import KEEP, NOISE

# Where each band ends, as a share of its pile, and how densely it is sampled. Errors crowd near the threshold, but a
# steeper tilt would leave too few posts to notice a group of errors far from it.
_BAND_ENDS, _DENSITIES = (0.15, 0.45), np.array([1.6, 1.3, 1])
BANDS = len(_DENSITIES)
STRATA = 2 * BANDS
# The larger pile gets a few more, because its errors weigh on the other class's recall.
_PILE_POWER = 0.25


def stratify(decisions: np.ndarray, sureness: np.ndarray) -> np.ndarray:
    """Each post's stratum: its decision's code times `BANDS`, plus its band."""
    strata = np.empty(len(decisions), dtype=np.int8)
    for pile in (KEEP, NOISE):
        posts = np.flatnonzero(decisions == pile)
        ranked = posts[np.argsort(sureness[posts])]
        for band, members in enumerate(np.split(ranked, [int(end * len(posts)) for end in _BAND_ENDS])):
            strata[members] = pile * BANDS + band
    return strata


def allocate(sizes: np.ndarray, total: int, drawn: np.ndarray | None = None) -> np.ndarray:
    """How many posts of each stratum a sample of `total` holds: at least one, and no fewer than were `drawn`."""
    bands = sizes.reshape(2, BANDS)
    dense = bands * _DENSITIES
    shares = (
        dense / np.maximum(dense.sum(axis=1, keepdims=True), 1) * bands.sum(axis=1, keepdims=True) ** _PILE_POWER
    ).ravel()
    counts = np.minimum(sizes, 1) if drawn is None else drawn.copy()
    for _seat in range(min(total, sizes.sum()) - counts.sum()):
        counts[np.argmax(shares / (counts + 0.5) * (counts < sizes))] += 1
    return counts


def draw(strata: np.ndarray, total: int, drawn: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The places of the posts that bring those already `drawn` up to `total`, in an order that gives nothing away."""
    had = np.bincount(strata[drawn], minlength=STRATA)
    wanted = allocate(np.bincount(strata, minlength=STRATA), total, had if len(drawn) else None) - had
    left = strata.copy()
    left[drawn] = -1
    parts = [
        random.choice(np.flatnonzero(left == stratum), count, replace=False) for stratum, count in enumerate(wanted)
    ]
    return random.permutation(np.concatenate(parts))
