"""The days, authors and hashtags of a corpus's posts, and the posts that have one of them."""

import datetime
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from weibofilter_gui.i18n import _
from weibofilter_gui.parallel import map_chunks
from weibofilter_gui.progress import Progress
from weibofilter_gui.project.corpus import Corpus
from weibofilter_gui.rules.rule import Rule

# Weibo closes a hashtag, and Twitter does not.
_HASHTAG = r"#[^#\s](?:[^#]{0,38}[^#\s])?#|#[a-z][a-z0-9_]+"
_CHUNK = 32768


def authors(corpus: Corpus, progress: Progress) -> pl.Series:
    return corpus.once("authors", lambda: corpus.field("author", progress))


def hashtags(corpus: Corpus, progress: Progress) -> pl.DataFrame:
    """A row for each `tag` of each distinct `text`."""
    texts = corpus.copies(progress).texts

    def find(chunk: slice) -> pl.DataFrame:
        tags = texts[chunk].str.extract_all(_HASHTAG).alias("tag").to_frame().with_row_index("text", chunk.start)
        return tags.filter(pl.col("tag").list.len() > 0).explode("tag").unique()

    return corpus.once(
        "hashtags", lambda: pl.concat(map_chunks(find, len(texts), _CHUNK, progress, _("Finding words")))
    )


@dataclass(frozen=True)
class Facet:
    """For `days`, the value is the first day and the day after the last."""

    kind: Literal["days", "author", "hashtag", "word"]
    value: str | tuple[datetime.date, datetime.date]

    def __str__(self) -> str:
        if isinstance(self.value, str):
            return self.value
        first, last = self.value[0], self.value[1] - datetime.timedelta(days=1)
        return str(first) if first == last else f"{first} – {last}"

    def posts(self, corpus: Corpus, progress: Progress) -> np.ndarray:
        """Whether each post has it."""
        if isinstance(self.value, tuple):
            known = corpus.times(progress)
            return (known >= np.datetime64(self.value[0])) & (known < np.datetime64(self.value[1]))
        if self.kind == "author":
            return (authors(corpus, progress) == self.value).fill_null(False).to_numpy()
        copies = corpus.copies(progress)
        found = np.zeros(len(copies.texts), dtype=bool)
        if self.kind == "hashtag":
            found[hashtags(corpus, progress).filter(tag=self.value)["text"]] = True
        else:
            found[corpus.matcher(progress).hits([Rule((self.value,))], progress)[0]] = True
        return found.take(copies.text_of_post)
