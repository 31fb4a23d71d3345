"""The representations: frozen transforms from gram counts to the vectors that a method learns on.

A whole corpus is never held as vectors. Each text keeps its counts and a few `scales`, the costly part of its
vector that no weights affect, so that scoring it again takes one sparse product.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import polars as pl
from scipy import sparse

from weibofilter_gui.arrays import Arrays, pack
from weibofilter_gui.progress import Progress
from weibofilter_gui.text.axes import main_axes
from weibofilter_gui.text.near_copies import group_near_copies
from weibofilter_gui.text.vocabulary import Vocabulary

Scorer = Callable[[sparse.csr_array, np.ndarray], np.ndarray]

_UNKNOWN = "\N{CJK UNIFIED IDEOGRAPH-2A6D6}"


def _inverse(lengths: np.ndarray) -> np.ndarray:
    return np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 1e-6)


def _with_values(counts: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((values.astype(np.float32, copy=False), counts.indices, counts.indptr), shape=counts.shape)


def _presence(counts: sparse.csr_array) -> sparse.csr_array:
    """In so short a text, whether a gram occurs says more than how often."""
    return _with_values(counts, np.ones(counts.nnz, dtype=np.float32))


def _unit_scales(counts: sparse.csr_array, weights: np.ndarray) -> np.ndarray:
    return _inverse(np.sqrt(_presence(counts) @ weights**2))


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
    def learn(cls, vocabulary: Vocabulary, frequency: np.ndarray, counts: sparse.csr_array, texts: pl.Series) -> Self:  # noqa: ARG003
        return cls({"buckets": vocabulary.buckets})

    @abstractmethod
    def scales(self, counts: sparse.csr_array) -> np.ndarray: ...

    @abstractmethod
    def vectors(self, counts: sparse.csr_array, scales: np.ndarray) -> sparse.csr_array: ...

    def scorer(self, weights: np.ndarray) -> Scorer:
        """A function of counts and scales that equals `vectors @ weights`."""
        return lambda counts, scales: self.vectors(counts, scales) @ weights

    def grams_of(self, words: Sequence[str]) -> sparse.csr_array:
        """Each word's grams, less the one for its length that it would have as a text."""
        spelled = pl.Series(words, dtype=pl.String)
        own, unknown = (
            _presence(self.vocabulary.count(each, Progress()))
            for each in (spelled, spelled.str.replace_all(".", _UNKNOWN))
        )
        return own - unknown

    def gram_weights(self, weights: np.ndarray) -> np.ndarray:
        """Roughly what each gram adds to the score of a text that holds it."""
        return weights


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
    """Weighted grams joined with the corpus's latent vectors, at unit length in all.

    The latent blocks let one label speak for posts that share none of its words. There are two views of the same
    axes, one led by the common grams and one by the rare ones, each at four resolutions.
    """

    name = "blend"
    as_published = False

    _AXES = 32
    _BLOCKS = tuple(slice(view, view + size) for view in (0, 32) for size in (4, 8, 16, 32))
    _GRAM_SHARE = 0.55
    _LATENT_GRAMS = 1 << 14
    _SAMPLE_TEXTS = 16_000

    @classmethod
    def learn(cls, vocabulary: Vocabulary, frequency: np.ndarray, counts: sparse.csr_array, texts: pl.Series) -> Self:
        rows = np.sort(np.random.default_rng(0).permutation(len(texts))[: cls._SAMPLE_TEXTS])
        # Otherwise each big family of adverts would take an axis for itself.
        rows = rows[group_near_copies(texts.gather(rows), Progress()) == np.arange(len(rows))]
        frequency, sample = np.maximum(frequency, 1), counts[rows]
        rarity = (frequency**-0.25).astype(np.float32)
        weighted = _with_values(sample, rarity[sample.indices] * _by_row(sample, _unit_scales(sample, rarity)))
        weighted, common = weighted[:, : cls._LATENT_GRAMS], frequency[: cls._LATENT_GRAMS, None]
        strengths, axes = main_axes(weighted, cls._AXES, 3, np.random.default_rng(0))
        views = [axes, axes * strengths * common**-0.6]
        basis = np.hstack([view / max(np.abs(view * common**-0.25).max(), 1e-9) for view in views])
        space = {
            "buckets": vocabulary.buckets,
            "idf": (np.log((1 + len(texts)) / (1 + frequency)) + 1).astype(np.float32) ** 0.7,
            "rarity": rarity,
            # Half precision halves every saved filter. It is applied here so that a saved one scores identically.
            "basis": (basis * common**-0.25).astype(np.float16),
            "centre": np.zeros(2 * cls._AXES, dtype=np.float32),
        }
        space["centre"] = cls(space)._latent(sample).mean(axis=0)
        # What a typical text's scales make of one gram in each block, to say which words weigh most.
        scales = cls(space).scales(sample).astype(np.float32)
        factors = scales[:, 1 : 1 + len(cls._BLOCKS)] * _unit_scales(sample, rarity)[:, None]
        return cls(space | {"typical": np.median(np.column_stack([scales[:, 0], factors]), axis=0)})

    def scales(self, counts: sparse.csr_array) -> np.ndarray:
        """The factor of the grams, that of each latent block, and the latent vector."""
        gram_scales, latent = _unit_scales(counts, self.arrays["idf"]), self._latent(counts)
        lengths = np.sqrt([np.einsum("ij,ij->i", latent[:, block], latent[:, block]) for block in self._BLOCKS])
        block_length = ((1 - self._GRAM_SHARE) / len(self._BLOCKS)) ** 0.5
        block_scales = block_length * (gram_scales > 0) / np.maximum(lengths, 1e-4)
        return np.hstack([gram_scales[:, None] * self._GRAM_SHARE**0.5, block_scales.T, latent], dtype=np.float16)

    def vectors(self, counts: sparse.csr_array, scales: np.ndarray) -> sparse.csr_array:
        gram_scales, block_scales, latent = self._split(scales)
        grams = _with_values(counts, self.arrays["idf"][counts.indices] * _by_row(counts, gram_scales))
        blocks = [latent[:, block] * block_scales[:, [place]] for place, block in enumerate(self._BLOCKS)]
        return sparse.hstack([grams, _every_cell(np.hstack(blocks))], format="csr")

    def scorer(self, weights: np.ndarray) -> Scorer:
        per_gram, per_block = weights[: len(self.vocabulary)] * self.arrays["idf"], self._block_weights(weights)

        def score(counts: sparse.csr_array, scales: np.ndarray) -> np.ndarray:
            gram_scales, block_scales, latent = self._split(scales)
            scores = (_presence(counts) @ per_gram) * gram_scales
            for place, (block, part) in enumerate(per_block):
                # Not BLAS, whose rounding depends on a row's place in the chunk.
                scores += np.einsum("ij,j->i", latent[:, block], part) * block_scales[:, place]
            return scores

        return score

    def gram_weights(self, weights: np.ndarray) -> np.ndarray:
        (gram_scale, *block_scales), basis = self.arrays["typical"], self._projection[:-1]
        effects = weights[: len(self.vocabulary)] * self.arrays["idf"] * gram_scale
        for scale, (block, part) in zip(block_scales, self._block_weights(weights), strict=True):
            effects[: len(basis)] += basis[:, block] @ part * scale
        return effects

    def _split(self, scales: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        wide, blocks = scales.astype(np.float32), len(self._BLOCKS)
        return wide[:, 0], wide[:, 1 : 1 + blocks], wide[:, 1 + blocks :]

    def _block_weights(self, weights: np.ndarray) -> list[tuple[slice, np.ndarray]]:
        ends = np.cumsum([block.stop - block.start for block in self._BLOCKS])
        return list(zip(self._BLOCKS, np.split(weights[len(self.vocabulary) :], ends[:-1]), strict=True))

    @cached_property
    def _projection(self) -> np.ndarray:
        """The basis, and one last row of zeros for all the rarer grams."""
        return np.pad(self.arrays["basis"].astype(np.float32), ((0, 1), (0, 0)))

    def _latent(self, counts: sparse.csr_array) -> np.ndarray:
        columns = np.minimum(counts.indices, len(self._projection) - 1)
        shape = counts.shape[0], len(self._projection)
        present = sparse.csr_array((np.ones(counts.nnz, dtype=np.float32), columns, counts.indptr), shape=shape)
        return (present @ self._projection) * _unit_scales(counts, self.arrays["rarity"])[:, None] - self.arrays[
            "centre"
        ]


SPACES: dict[str, type[Space]] = {space.name: space for space in (UnitCounts, Counts, Blend)}


def space_from_arrays(arrays: Arrays) -> Space:
    return SPACES[str(arrays["name"])](arrays)
