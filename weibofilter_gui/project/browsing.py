"""Searches, narrows and sorts the posts of a snapshot."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from weibofilter_gui.progress import Progress
from weibofilter_gui.project.facets import Facet
from weibofilter_gui.project.snapshot import Snapshot
from weibofilter_gui.text.normalise import normalise_one
from weibofilter_gui.words import DecidedBy, Decision


@dataclass(frozen=True)
class Query:
    # Words that must all appear, compared as normalised text.
    search: str = ""
    decision: Decision | None = None
    decided_by: DecidedBy | None = None
    sort_by: str = "number"
    descending: bool = False
    facet: Facet | None = None


def _sort_keys(snapshot: Snapshot, column: str, progress: Progress) -> np.ndarray:
    text_of_post = snapshot.copies.text_of_post
    match column:
        case "decision":
            return snapshot.decisions
        case "reason":
            return snapshot.decided_by
        case "score":
            return np.nan_to_num(snapshot.text_scores)[text_of_post]
        case "copies":
            # Groups of equal size stay together.
            return np.asarray((snapshot.copies.counts << 32)[text_of_post] - text_of_post)
        case "time":
            return snapshot.corpus.times(progress).view(np.int64)
        case _:
            ranks = snapshot.corpus.once("text-ranks", lambda: snapshot.copies.texts.rank("ordinal").to_numpy())
            return ranks.take(text_of_post)


def texts_with(snapshot: Snapshot, search: str, progress: Progress) -> np.ndarray:
    """Which distinct texts hold all the words of a search."""
    found = np.ones(len(snapshot.copies.texts), dtype=bool)
    for word in normalise_one(search).split():
        found &= snapshot.copies.texts.str.contains(word, literal=True).to_numpy()
        progress.check()
    return found


def select_posts(snapshot: Snapshot, query: Query, progress: Progress) -> np.ndarray:
    """The numbers of the posts that `query` finds, in its order. Ties keep import order."""
    wanted = texts_with(snapshot, query.search, progress).take(snapshot.copies.text_of_post)
    if query.decision is not None:
        wanted &= snapshot.decisions == query.decision.code
    if query.decided_by is not None:
        wanted &= snapshot.decided_by == query.decided_by.code
    if query.facet:
        wanted &= query.facet.posts(snapshot.corpus, progress)
    places = np.flatnonzero(wanted)
    if query.sort_by == "number":
        return (places[::-1] if query.descending else places) + 1
    posts = pl.DataFrame({"number": places + 1, "key": _sort_keys(snapshot, query.sort_by, progress)[places]})
    return posts.sort("key", descending=query.descending, maintain_order=True)["number"].to_numpy()
