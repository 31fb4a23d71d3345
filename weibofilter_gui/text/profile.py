"""What a corpus's language is like, to notice when other posts are unlike it. It holds hashes, not text."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from weibofilter_gui.text.ngrams import BUCKETS, CHUNK, token_pairs

_SAMPLE_TEXTS = 20_000
_HELD_OUT = 5


def _pairs(texts: pl.Series) -> np.ndarray:
    return np.concatenate(
        [token_pairs(texts[start : start + CHUNK]).buckets for start in range(0, len(texts) or 1, CHUNK)]
    )


@dataclass(frozen=True)
class Profile:
    """The pairs of tokens that some texts hold, and the share of the other texts' pairs that are among them."""

    known: np.ndarray
    usual_share: float

    @classmethod
    def of(cls, texts: pl.Series) -> Self:
        texts = texts.gather(np.random.default_rng(0).permutation(len(texts))[:_SAMPLE_TEXTS])
        known, held_out = np.zeros(BUCKETS, dtype=bool), len(texts) // _HELD_OUT
        known[_pairs(texts[held_out:])] = True
        others = _pairs(texts[:held_out])
        return cls(known, float(known[others].sum() / max(len(others), 1)))

    def count(self, texts: pl.Series) -> tuple[int, int]:
        """How many of these texts' pairs are known, and how many they have."""
        pairs = _pairs(texts)
        return int(self.known[pairs].sum()), len(pairs)
