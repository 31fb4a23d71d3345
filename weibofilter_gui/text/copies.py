"""Groups posts that have the same normalised text."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from weibofilter_gui.arrays import Arrays
from weibofilter_gui.i18n import _
from weibofilter_gui.parallel import map_chunks
from weibofilter_gui.progress import Progress
from weibofilter_gui.text.normalise import REPOST, normalise

_CHUNK, _SAVED_AT_ONCE = 8192, 65536


def _distinct(texts: pl.Series) -> tuple[pl.Series, np.ndarray]:
    """The distinct texts in order of first appearance, and the place of each text among them."""
    first = texts.to_frame("text").with_row_index().select(pl.col("index").first().over("text")).to_series().to_numpy()
    is_first = first == np.arange(len(first))
    return texts.filter(is_first), (np.cumsum(is_first, dtype=np.int32) - 1)[first]


def with_repost(texts: pl.Series, reposted: pl.Series) -> pl.Series:
    """A post followed by the one that it reposts, since `转发微博` means nothing alone."""
    texts = texts.fill_null("")
    return (texts + f" {REPOST} " + reposted).zip_with(reposted.fill_null("").str.strip_chars() != "", texts)


@dataclass(frozen=True)
class Copies:
    """The distinct normalised `texts` of a corpus. Post `n` has the text `texts[text_of_post[n - 1]]`."""

    texts: pl.Series
    text_of_post: np.ndarray

    @classmethod
    def find(
        cls, raw_texts: pl.Series, progress: Progress, normalise: Callable[[pl.Series], pl.Series] = normalise
    ) -> Self:
        raw, raw_of_post = _distinct(raw_texts.fill_null(""))
        chunks = map_chunks(lambda chunk: normalise(raw[chunk]), len(raw), _CHUNK, progress, _("Finding copies"))
        texts, text_of_raw = _distinct(pl.concat(chunks))
        return cls(texts, text_of_raw[raw_of_post])

    def followed_by(self, later: Self) -> Self:
        if not len(self.texts):
            return later
        texts, places = _distinct(pl.concat([self.texts, later.texts]))
        return type(self)(texts, np.concatenate([self.text_of_post, places[len(self.texts) + later.text_of_post]]))

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        parts = [pl.read_ipc(arrays[f"texts-{place}"].tobytes()).to_series() for place in range(len(arrays) - 1)]
        return cls(pl.concat(parts, rechunk=True), arrays["text_of_post"])

    def to_arrays(self) -> Arrays:
        # In parts, because Polars holds the GIL while it writes to memory.
        parts = (self.texts.slice(start, _SAVED_AT_ONCE) for start in range(0, len(self.texts) or 1, _SAVED_AT_ONCE))
        saved = (np.frombuffer(part.to_frame().write_ipc(None).getbuffer(), dtype=np.uint8) for part in parts)
        return {f"texts-{place}": data for place, data in enumerate(saved)} | {"text_of_post": self.text_of_post}

    @cached_property
    def counts(self) -> np.ndarray:
        """How many posts have each text."""
        return np.bincount(self.text_of_post, minlength=len(self.texts))

    def count_of(self, number: int) -> int:
        """How many posts have the text of this one, itself included."""
        return int(self.counts[self.text_of_post[number - 1]])

    @cached_property
    def first_post(self) -> np.ndarray:
        """The number of the first post with each text."""
        return np.flatnonzero(np.diff(np.maximum.accumulate(self.text_of_post), prepend=-1)) + 1

    @cached_property
    def blank(self) -> np.ndarray:
        return (self.texts.str.len_bytes() == 0).to_numpy()
