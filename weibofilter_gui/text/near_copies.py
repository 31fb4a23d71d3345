"""Groups texts that differ a little, such as one advert with another name or number, in near-linear time.

Texts are compared by their pairs of tokens, through one-permutation MinHash and banding. Only a post's own words
count: a hashtag, an @name or a quoted post that two of them share makes no near-copy.
"""

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from weibofilter_gui.i18n import _
from weibofilter_gui.parallel import map_chunks, map_ordered
from weibofilter_gui.progress import Progress
from weibofilter_gui.text.ngrams import BUCKET_BITS, CHUNK, token_pairs
from weibofilter_gui.text.normalise import LINK, REPOST, VIDEO

_BIN_BITS = 6
_BINS = 1 << _BIN_BITS
_EMPTY = np.iinfo(np.uint16).max
# Short texts are alike by chance.
_FEWEST_BINS = 7
# The share of pairs that link two texts, and that each must still have with the group's hub, so that no chain drifts.
_LINKED, _LIKE_THE_HUB = 0.6, 0.45
_NOT_ITS_OWN = rf"{REPOST}.*|#[^#\s][^#]{{0,40}}#|#[a-z0-9_]+|@[\w-]{{1,20}}(?:[\s:]|$)|{LINK}|{VIDEO}"


def _signatures(texts: pl.Series) -> np.ndarray:
    own = texts.str.replace_all(_NOT_ITS_OWN, " ").str.replace_all("[0-9]+", "0")
    pairs, signatures = token_pairs(own), np.full((len(texts), _BINS), _EMPTY, dtype=np.uint16)
    cells = pairs.rows * np.uint32(_BINS) + (pairs.buckets >> np.uint32(BUCKET_BITS - _BIN_BITS))
    np.minimum.at(signatures.reshape(-1), cells, pairs.buckets.astype(np.uint16))
    return signatures


def _alike(signatures: np.ndarray, ones: np.ndarray, others: np.ndarray, share: float) -> np.ndarray:
    alike = np.empty(len(ones), dtype=bool)
    for start in range(0, len(ones), 32 * CHUNK):
        part = slice(start, start + 32 * CHUNK)
        one, other = signatures[ones[part]], signatures[others[part]]
        differing = np.count_nonzero(one != other, axis=1)
        alike[part] = differing <= (1 - share) * np.count_nonzero(np.minimum(one, other) != _EMPTY, axis=1)
    return alike


def _first_with_key(keys: np.ndarray) -> np.ndarray:
    return (
        pl.DataFrame({"key": keys}).with_row_index().select(pl.col("index").first().over("key")).to_series().to_numpy()
    )


def group_near_copies(texts: pl.Series, progress: Progress) -> np.ndarray:
    """For each of the distinct normalised `texts`, the first text of its group, which may be itself."""
    stage = _("Finding near-copies")
    signatures = np.vstack(map_chunks(lambda chunk: _signatures(texts[chunk]), len(texts), CHUNK, progress, stage))
    long_enough = np.count_nonzero(signatures != _EMPTY, axis=1) >= _FEWEST_BINS

    def links(keys: np.ndarray) -> np.ndarray:
        rows = np.flatnonzero(long_enough & (keys != np.iinfo(np.uint64).max))
        leaders = rows[_first_with_key(keys[rows])]
        rows, leaders = rows[rows != leaders], leaders[rows != leaders]
        return np.array([rows, leaders], dtype=np.int32)[:, _alike(signatures, rows, leaders, _LINKED)]

    found = []
    # Four bins of 16 bits read as one number make a band.
    for band in map_ordered(links, signatures.view(np.uint64).T):
        progress.report(stage)
        found.append(band)
    edges, groups, everyone = np.hstack(found), np.arange(len(texts)), np.arange(len(texts))
    for _attempt in range(3):
        graph = sparse.coo_array((np.ones(edges.shape[1], dtype=bool), tuple(edges)), shape=(len(texts),) * 2)
        components = connected_components(graph, directed=False)[1]
        degrees = np.bincount(edges.reshape(-1), minlength=len(texts))
        members = everyone[degrees > 0]
        members = members[np.argsort(-degrees[members], kind="stable")]
        hubs = members[_first_with_key(components[members])]
        settled = _alike(signatures, members, hubs, _LIKE_THE_HUB)
        groups[members[settled]] = hubs[settled]
        left = np.zeros(len(texts), dtype=bool)
        left[members[~settled]] = True
        edges = edges[:, left[edges].all(axis=0)]
        progress.check()
    return _first_with_key(groups).astype(np.int32)
