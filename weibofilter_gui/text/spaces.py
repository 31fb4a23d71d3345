"""The representations: frozen transforms from gram counts to the vectors that a method learns on.

A whole corpus is never held as vectors. Each text keeps its counts and a few `scales`, the costly part of its
vector that no weights affect, so that scoring it again takes one sparse product.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from scipy import sparse

from weibofilter_gui.arrays import Arrays, pack
from weibofilter_gui.text.vocabulary import Vocabulary

Scorer = Callable[[sparse.csr_array, np.ndarray], np.ndarray]


def _inverse(lengths: np.ndarray) -> np.ndarray:
    return np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 1e-6)


def _with_values(counts: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((values.astype(np.float32, copy=False), counts.indices, counts.indptr), shape=counts.shape)


def _every_cell(dense: np.ndarray) -> sparse.csr_array:
    """Many times as fast as SciPy's conversion, which looks for zeros."""
    rows, width = dense.shape
    columns, pointers = np.tile(np.arange(width, dtype=np.int32), rows), np.arange(rows + 1, dtype=np.int32) * width
    return sparse.csr_array((dense.reshape(-1), columns, pointers), shape=dense.shape)


def _by_row(counts: sparse.csr_array, factors: np.ndarray) -> np.ndarray:
    return np.repeat(factors, np.diff(counts.indptr))


class Space(ABC):
    name: ClassVar[str]
    as_published: ClassVar[bool]

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = dict(sorted((arrays | {"name": np.array(self.name)}).items()))
        self.vocabulary = Vocabulary(arrays["buckets"], signals=not self.as_published)

    @cached_property
    def packed(self) -> bytes:
        return pack(self.arrays)

    @classmethod
    def learn(cls, vocabulary: Vocabulary, frequency: np.ndarray, counts: sparse.csr_array) -> Self:  # noqa: ARG003
        return cls({"buckets": vocabulary.buckets})

    @abstractmethod
    def scales(self, counts: sparse.csr_array) -> np.ndarray: ...

    @abstractmethod
    def vectors(self, counts: sparse.csr_array, scales: np.ndarray) -> sparse.csr_array: ...

    def scorer(self, weights: np.ndarray) -> Scorer:
        """A function of counts and scales that equals `vectors @ weights`."""
        return lambda counts, scales: self.vectors(counts, scales) @ weights


class UnitCounts(Space):
    """Paper 000's features: the counts of its N-grams, at unit length."""

    name = "unit-counts"
    as_published = True

    def scales(self, counts: sparse.csr_array) -> np.ndarray:
        squares = _with_values(counts, counts.data.astype(np.float32) ** 2)
        return _inverse(np.sqrt(squares @ np.ones(counts.shape[1], dtype=np.float32)))[:, None]

    def vectors(self, counts: sparse.csr_array, scales: np.ndarray) -> sparse.csr_array:
        return _with_values(counts, counts.data * _by_row(counts, scales[:, 0]))


class Counts(UnitCounts):
    """The same counts as they are, for naive Bayes."""

    name = "counts"

    def scales(self, counts: sparse.csr_array) -> np.ndarray:
        return np.ones((counts.shape[0], 1), dtype=np.float32)


class Blend(Space):
    """IDF-weighted grams joined with the corpus's latent vectors at three resolutions, at unit length in all.

    The latent blocks let one label speak for posts that share none of its words.
    """

    name = "blend"
    as_published = False

    DIMENSIONS = (8, 24, 64)
    _GRAM_SHARE = 0.43
    _LATENT_GRAMS = 1 << 14
    _SAMPLE_TEXTS = 20_000

    @classmethod
    def learn(cls, vocabulary: Vocabulary, frequency: np.ndarray, counts: sparse.csr_array) -> Self:
        # Imported late: it takes a second, which reopening a project need not pay.
        from sklearn.utils.extmath import randomized_svd

        text_count = counts.shape[0]
        idf = (np.log((1 + text_count) / (1 + frequency)) + 1).astype(np.float32)
        sample = counts[np.sort(np.random.default_rng(0).permutation(text_count)[: cls._SAMPLE_TEXTS])]
        weighted = _with_values(sample, idf[sample.indices] * _by_row(sample, cls._gram_scales(sample, idf)))
        weighted = weighted[:, : cls._LATENT_GRAMS]
        _left, strengths, axes = randomized_svd(
            weighted, min(cls.DIMENSIONS[-1], *weighted.shape), n_iter=3, random_state=0
        )
        # Half precision halves every saved filter. It is applied here so that a saved one scores identically.
        basis = np.zeros((weighted.shape[1], cls.DIMENSIONS[-1]), dtype=np.float16)
        basis[:, : len(axes)] = axes.T * (strengths > 1e-4)
        centre = (weighted.mean(axis=0) @ basis).astype(np.float32)
        return cls({"buckets": vocabulary.buckets, "idf": idf, "basis": basis, "centre": centre})

    def scales(self, counts: sparse.csr_array) -> np.ndarray:
        gram_scales = self._gram_scales(counts, self.arrays["idf"])
        squares = self._latent(counts, gram_scales) ** 2
        lengths = np.sqrt([squares[:, :size].sum(axis=1) for size in self.DIMENSIONS])
        block_length = ((1 - self._GRAM_SHARE) / len(self.DIMENSIONS)) ** 0.5
        return np.column_stack([gram_scales, *(block_length * _inverse(lengths) * (gram_scales > 0))])

    def vectors(self, counts: sparse.csr_array, scales: np.ndarray) -> sparse.csr_array:
        values = self.arrays["idf"][counts.indices] * _by_row(counts, scales[:, 0] * self._GRAM_SHARE**0.5)
        latent = self._latent(counts, scales[:, 0])
        blocks = [latent[:, :size] * scales[:, [block]] for block, size in enumerate(self.DIMENSIONS, start=1)]
        return sparse.hstack([_with_values(counts, values), _every_cell(np.hstack(blocks))], format="csr")

    def scorer(self, weights: np.ndarray) -> Scorer:
        per_gram, offsets = self.fold(weights)

        def score(counts: sparse.csr_array, scales: np.ndarray) -> np.ndarray:
            sums = (_with_values(counts, np.ones(counts.nnz, dtype=np.float32)) @ per_gram) * scales[:, :1]
            return sums[:, 0] + ((sums[:, 1:] - offsets) * scales[:, 1:]).sum(axis=1)

        return score

    def fold(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each gram's weight in each block, and what centring takes from each latent block."""
        grams, basis, centre = len(self.vocabulary), self.arrays["basis"], self.arrays["centre"]
        per_gram = np.zeros((grams, 1 + len(self.DIMENSIONS)))
        per_gram[:, 0] = weights[:grams] * self._GRAM_SHARE**0.5
        offsets = []
        for block, part in enumerate(np.split(weights[grams:].astype(float), np.cumsum(self.DIMENSIONS)[:-1]), start=1):
            per_gram[: len(basis), block] = basis[:, : len(part)] @ part
            offsets.append(centre[: len(part)] @ part)
        return (per_gram * self.arrays["idf"][:, None]).astype(np.float32), np.array(offsets, dtype=np.float32)

    @staticmethod
    def _gram_scales(counts: sparse.csr_array, idf: np.ndarray) -> np.ndarray:
        # In so short a text, whether a gram occurs says more than how often.
        return _inverse(np.sqrt(_with_values(counts, np.ones(counts.nnz, dtype=np.float32)) @ idf**2))

    @cached_property
    def _projection(self) -> np.ndarray:
        """The basis with IDF folded in, and one last row of zeros for all the rarer grams."""
        basis = self.arrays["basis"]
        return np.pad(basis * self.arrays["idf"][: len(basis), None], ((0, 1), (0, 0)))

    def _latent(self, counts: sparse.csr_array, gram_scales: np.ndarray) -> np.ndarray:
        columns = np.minimum(counts.indices, len(self._projection) - 1)
        shape = counts.shape[0], len(self._projection)
        present = sparse.csr_array((np.ones(counts.nnz, dtype=np.float32), columns, counts.indptr), shape=shape)
        return (present @ self._projection) * gram_scales[:, None] - self.arrays["centre"]


SPACES: dict[str, type[Space]] = {space.name: space for space in (UnitCounts, Counts, Blend)}


def space_from_arrays(arrays: Arrays) -> Space:
    return SPACES[str(arrays["name"])](arrays)
