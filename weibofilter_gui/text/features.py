"""Builds each representation of a corpus when it is first asked for, and keeps it."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from weibofilter_gui.arrays import Arrays, Cache
from weibofilter_gui.i18n import _
from weibofilter_gui.parallel import map_chunks
from weibofilter_gui.progress import Progress
from weibofilter_gui.text.near_copies import group_near_copies
from weibofilter_gui.text.spaces import SPACES, Space, space_from_arrays
from weibofilter_gui.text.vocabulary import Vocabulary

_CHUNK = 8192


def _rows(counts: sparse.csr_array, chunk: slice) -> sparse.csr_array:
    """`counts[chunk]`, several times as fast as SciPy's general slicing."""
    pointers = counts.indptr[chunk.start : chunk.stop + 1]
    cells = slice(pointers[0], pointers[-1])
    parts = counts.data[cells], counts.indices[cells], pointers - pointers[0]
    return sparse.csr_array(parts, shape=(len(pointers) - 1, counts.shape[1]))


@dataclass(frozen=True)
class Encoded:
    """Texts in one space."""

    space: Space
    counts: sparse.csr_array
    scales: np.ndarray

    @classmethod
    def of_texts(cls, space: Space, texts: pl.Series, progress: Progress) -> Self:
        return cls.of_counts(space, space.vocabulary.count(texts, progress), progress)

    @classmethod
    def of_counts(cls, space: Space, counts: sparse.csr_array, progress: Progress) -> Self:
        stage = _("Building features")
        scales = map_chunks(lambda chunk: space.scales(_rows(counts, chunk)), counts.shape[0], _CHUNK, progress, stage)
        return cls(space, counts, np.vstack(scales))

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        arrays = dict(arrays)
        scales, parts = arrays.pop("scales"), tuple(arrays.pop(name) for name in ("data", "indices", "indptr"))
        space = space_from_arrays(arrays)
        return cls(space, sparse.csr_array(parts, shape=(len(scales), len(space.vocabulary))), scales)

    def to_arrays(self) -> Arrays:
        parts = {"data": self.counts.data, "indices": self.counts.indices, "indptr": self.counts.indptr}
        return self.space.arrays | parts | {"scales": self.scales}

    def vectors(self, rows: np.ndarray) -> sparse.csr_array:
        return self.space.vectors(self.counts[rows], self.scales[rows])

    def products(self, weights: np.ndarray, progress: Progress) -> np.ndarray:
        """Each text's vector times `weights`. A text's result does not depend on the others."""
        scorer = self.space.scorer(weights)

        def score(chunk: slice) -> np.ndarray:
            return scorer(_rows(self.counts, chunk), self.scales[chunk])

        return np.concatenate(map_chunks(score, len(self.scales), _CHUNK, progress, _("Scoring posts")))


class Features:
    """The representations of some distinct normalised texts. Only the last one used stays in memory."""

    def __init__(self, texts: pl.Series, cache: Cache | None = None) -> None:
        self.texts = texts
        self.blank = (texts.str.len_bytes() == 0).to_numpy()
        self._cache = cache or Cache()
        self._lock = threading.Lock()
        self._last: dict[str, Encoded] = {}
        self._derived: dict[str, Arrays] = {}
        self._shuffled = -1, np.empty(0, dtype=np.int32)

    def derived(self, name: str, build: Callable[[], Arrays]) -> Arrays:
        """Something small that is worked out from these texts alone."""
        if name not in self._derived:
            self._derived[name] = self._cache.get(name, build)
        return self._derived[name]

    def shuffled(self, seed: int) -> np.ndarray:
        """The places of the texts in a random order."""
        shuffled = self._shuffled
        if shuffled[0] != seed:
            self._shuffled = shuffled = seed, np.random.default_rng(seed).permutation(len(self.texts)).astype(np.int32)
        return shuffled[1]

    def near_copies(self, progress: Progress) -> np.ndarray:
        """For each text, the first text of its group."""
        return self.derived("near-copies", lambda: {"groups": group_near_copies(self.texts, progress)})["groups"]

    def encoded(self, space_name: str, frequency_threshold: int, progress: Progress) -> Encoded:
        def build() -> Encoded:
            space_type = SPACES[space_name]
            learned = Vocabulary.learn(self.texts, frequency_threshold, space_type.as_published, progress)
            progress.report(_("Building features"))
            return Encoded.of_counts(space_type.learn(*learned, self.texts), learned[-1], progress)

        name = f"{space_name}-{frequency_threshold}"
        with self._lock:
            if name not in self._last:
                self._last.clear()
                self._last[name] = self._cache.keep(name, build, Encoded.to_arrays, Encoded.from_arrays)
            return self._last[name]
