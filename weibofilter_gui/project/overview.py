"""What filtering does to a corpus, by day, hashtag, author and word."""

import datetime
from dataclasses import dataclass

import numpy as np
import polars as pl

from weibofilter_gui.i18n import _, joined
from weibofilter_gui.progress import Progress
from weibofilter_gui.project.facets import Facet, authors, hashtags
from weibofilter_gui.project.snapshot import Snapshot
from weibofilter_gui.rules.lexicon import lexicon_of
from weibofilter_gui.rules.matching import coverage
from weibofilter_gui.rules.rule import Rule
from weibofilter_gui.rules.words import holds
from weibofilter_gui.words import KEEP, NOISE, Decision

_TOP = 30
_MOST_BARS, _STRAYS_ONE_IN = 200, 500
_SAMPLE_TEXTS = 20_000


@dataclass(frozen=True)
class Share:
    facet: Facet
    posts: int
    removed: int


@dataclass(frozen=True)
class Days:
    """`counts` has a row for each `Decision`, and a column for each stretch of `step` days from `first` on."""

    first: datetime.date
    step: int
    counts: np.ndarray
    undated: int
    # A few posts from long before or after, which would squeeze all the others into a corner.
    strays: int

    def left_out(self) -> str:
        return joined(
            _("Posts without a date: {count:,}.").format(count=self.undated) if self.undated else "",
            _("Posts far outside these days: {count:,}.").format(count=self.strays) if self.strays else "",
        )

    def facet(self, place: int) -> Facet:
        start = self.first + datetime.timedelta(days=place * self.step)
        return Facet("days", (start, start + datetime.timedelta(days=self.step)))


@dataclass(frozen=True)
class Overview:
    days: Days | None
    hashtags: list[Share]
    authors: list[Share]
    keep_words: list[Share]
    noise_words: list[Share]


def _by_day(snapshot: Snapshot, progress: Progress) -> Days | None:
    known = snapshot.corpus.times(progress)
    dated = ~np.isnat(known)
    if not dated.any():
        return None
    days, decisions = known[dated].astype("datetime64[D]").view(np.int64), snapshot.decisions[dated]
    strays = len(days) // _STRAYS_ONE_IN
    first, last = np.partition(days, [strays, -1 - strays])[[strays, -1 - strays]]
    if days.max() - days.min() < 1.5 * (last - first + 1):
        first, last = days.min(), days.max()
    step, shown = int(last - first) // _MOST_BARS + 1, (days >= first) & (days <= last)
    cells = (days[shown] - first) // step * len(Decision) + decisions[shown]
    counts = np.bincount(cells, minlength=((last - first) // step + 1) * len(Decision)).reshape(-1, len(Decision)).T
    return Days(np.datetime64(int(first), "D").item(), step, counts, int((~dated).sum()), int((~shown).sum()))


def _top(kind: str, names: pl.Series, posts: np.ndarray, removed: np.ndarray) -> list[Share]:
    table = pl.DataFrame({"name": names, "posts": posts, "removed": removed}).drop_nulls().group_by("name").sum()
    top = table.top_k(_TOP, by=["posts", "name"]).sort("posts", "name", descending=True)
    return [Share(Facet(kind, name), *counts) for name, *counts in top.iter_rows()]  # type: ignore[arg-type]


def _typical_words(snapshot: Snapshot, removed: np.ndarray, progress: Progress) -> list[list[Share]]:
    """For each pile, by the z-score of the log-odds ratio. Copies count once."""
    features, corpus = snapshot.corpus.features(progress), snapshot.corpus
    words, rows = lexicon_of(features, (), progress), features.shuffled(0)[:_SAMPLE_TEXTS]
    matrix = corpus.once("word-sample", lambda: coverage(features.texts.gather(rows), words, progress))
    decisions = snapshot.decisions[snapshot.post_of_text[rows] - 1]
    piles = [(decisions == pile).astype(np.float32) for pile in (KEEP, NOISE)]
    if not all(pile.any() for pile in piles):
        return [[], []]
    counts = [pile @ matrix + 0.5 for pile in piles]
    keep, noise = (np.log(count / (pile.sum() + 1 - count)) for count, pile in zip(counts, piles, strict=True))
    lead = (noise - keep) / np.sqrt(1 / counts[0] + 1 / counts[1])
    # The crawl's own keyword is in most posts of both piles, however surely it leans.
    lead[np.abs(np.log(counts[1] / counts[0] * piles[0].sum() / piles[1].sum())) < np.log(2)] = 0
    chosen: list[list[str]] = [[], []]
    for own, merits in zip(chosen, (-lead, lead), strict=True):
        for column in np.argsort(-merits, kind="stable")[: 3 * _TOP]:
            word = words[column]
            if (
                merits[column] > 0
                and len(own) < _TOP // 2
                and not any(holds(word, each) or holds(each, word) for each in own)
            ):
                own.append(word)
    hits = iter(corpus.matcher(progress).hits([Rule((word,)) for own in chosen for word in own], progress))
    return [
        [
            Share(Facet("word", word), int(snapshot.copies.counts[found].sum()), int(removed[found].sum()))
            for word, found in zip(own, hits, strict=False)
        ]
        for own in chosen
    ]


def overview_of(snapshot: Snapshot, progress: Progress) -> Overview:
    copies, is_removed = snapshot.copies, snapshot.decisions == NOISE
    removed = np.bincount(copies.text_of_post[is_removed], minlength=len(copies.texts))
    tags = hashtags(snapshot.corpus, progress)
    texts = tags["text"].to_numpy()
    return Overview(
        _by_day(snapshot, progress),
        _top("hashtag", tags["tag"], copies.counts[texts], removed[texts]),
        _top("author", authors(snapshot.corpus, progress), np.ones(len(is_removed), dtype=np.int32), is_removed),
        *_typical_words(snapshot, removed, progress),
    )
