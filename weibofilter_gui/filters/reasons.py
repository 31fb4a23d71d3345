"""The words that weighed most in a filter's decision on a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from weibofilter_gui.filters.filter import Filter, RuleFilter
from weibofilter_gui.progress import Progress
from weibofilter_gui.rules.matching import Matcher, coverage
from weibofilter_gui.rules.rule import Rule
from weibofilter_gui.words import KEEP, NOISE

_WORDS_OF_A_CLASS = 1500
_WORDS_OF_A_TEXT = 3


@dataclass(frozen=True)
class Reasons:
    """For each class, the rules or single words that speak for it, strongest first."""

    grounds: tuple[list[tuple[str, ...]], list[tuple[str, ...]]]
    # How many of them to name for one text.
    named: int

    @classmethod
    def of(cls, learned: Filter, lexicon: Sequence[str]) -> Self:
        if isinstance(learned, RuleFilter):
            grounds, weights = [rule.required for rule in learned.rules], learned.vote.strengths
        else:
            grounds, weights = [(word,) for word in lexicon], learned.word_weights(lexicon)
        order = np.argsort(-np.abs(weights), kind="stable")
        keep, noise = (
            [grounds[place] for place in order[sign * weights[order] > 0][:_WORDS_OF_A_CLASS]] for sign in (-1, 1)
        )
        return cls((keep, noise), 1 if isinstance(learned, RuleFilter) else _WORDS_OF_A_TEXT)

    def explain(self, texts: pl.Series, noisy: np.ndarray, progress: Progress) -> pl.Series:
        """For each text, the words that speak for its side, joined by spaces."""
        explained = pl.repeat("", len(texts), eager=True)
        for side in (KEEP, NOISE):
            rows, grounds = np.flatnonzero(noisy == side), self.grounds[side]
            if not len(rows) or not grounds:
                continue
            found = _holding(texts.gather(rows), grounds, progress)
            found.sort_indices()
            names, columns = (
                pl.Series([*map(" ".join, grounds), None]),
                np.append(found.indices, np.int32(len(grounds))),
            )
            starts, ends = found.indptr[:-1], found.indptr[1:]
            words = [
                names.gather(columns[np.where(starts + rank < ends, starts + rank, -1)]) for rank in range(self.named)
            ]
            explained.scatter(
                rows, pl.select(pl.concat_str(map(pl.lit, words), separator=" ", ignore_nulls=True)).to_series()
            )
        return explained


def _holding(texts: pl.Series, grounds: list[tuple[str, ...]], progress: Progress) -> sparse.csr_array:
    if all(len(words) == 1 for words in grounds):
        return coverage(texts, [word for (word,) in grounds], progress).tocsr()
    hits = Matcher(texts).hits([Rule(words) for words in grounds], progress)
    pointers = np.cumsum([0, *map(len, hits)])
    return sparse.csc_array(
        (np.ones(pointers[-1], bool), np.concatenate(hits), pointers), (len(texts), len(hits))
    ).tocsr()
