"""The feature table: the grams that are frequent enough in a corpus, each with a column."""

from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from weibofilter_gui.i18n import _
from weibofilter_gui.parallel import map_chunks, map_ordered
from weibofilter_gui.progress import Progress
from weibofilter_gui.text.ngrams import BUCKETS, CHUNK, count_grams

# Rarer grams than these would seldom meet a label, and every filter has to carry them.
MAX_GRAMS = 1 << 18


class Vocabulary:
    """`buckets` are the kept grams, most frequent first."""

    def __init__(self, buckets: np.ndarray, signals: bool) -> None:
        self.buckets, self.signals = buckets, signals

    def __len__(self) -> int:
        return len(self.buckets)

    @classmethod
    def learn(
        cls, texts: pl.Series, threshold: int, as_published: bool, progress: Progress
    ) -> tuple[Self, np.ndarray, sparse.csr_array]:
        """Keep the grams whose frequency is above `threshold`. Also returns those frequencies and the texts' counts.

        The paper counts occurrences. We count texts, as a gram that one text repeats says nothing of any other.
        """
        signals = not as_published
        stage = _("Counting n-grams")
        chunks = map_chunks(lambda chunk: count_grams(texts[chunk], signals), len(texts), CHUNK, progress, stage)

        frequency = np.zeros(BUCKETS, dtype=np.int32)
        for chunk in chunks:
            np.add.at(frequency, chunk.indices, chunk.data.astype(np.int32) if as_published else np.int32(1))
            progress.check()
        frequent = np.flatnonzero(frequency > threshold)
        # Bucket 0 stands in when nothing is frequent, because no learner takes a matrix without columns.
        buckets = frequent[np.argsort(-frequency[frequent], kind="stable")[:MAX_GRAMS]] if len(frequent) else [0]
        vocabulary = cls(np.asarray(buckets, dtype=np.int32), signals)

        def restrict(place: int) -> None:
            chunks[place] = vocabulary._restrict(chunks[place])

        for _done in map_ordered(restrict, range(len(chunks))):
            progress.check()
        return vocabulary, frequency[buckets].astype(np.int64), sparse.vstack(chunks, format="csr")

    def count(self, texts: pl.Series, progress: Progress) -> sparse.csr_array:
        def count_chunk(chunk: slice) -> sparse.csr_array:
            return self._restrict(count_grams(texts[chunk], self.signals))

        return sparse.vstack(map_chunks(count_chunk, len(texts), CHUNK, progress, _("Counting n-grams")), format="csr")

    @cached_property
    def column_of_bucket(self) -> np.ndarray:
        """-1 for a gram that is not kept."""
        columns = np.full(BUCKETS, -1, dtype=np.int32)
        columns[self.buckets] = np.arange(len(self))
        return columns

    def _restrict(self, counts: sparse.csr_array) -> sparse.csr_array:
        columns = self.column_of_bucket.take(counts.indices)
        kept = np.flatnonzero(columns >= 0)
        pointers = np.searchsorted(kept, counts.indptr).astype(np.int32)
        return sparse.csr_array((counts.data[kept], columns[kept], pointers), shape=(counts.shape[0], len(self)))
