"""The posts of a project at one moment, and what is worked out from them."""

import datetime
import hashlib
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import polars as pl

from weibofilter_gui.arrays import Arrays, Cache
from weibofilter_gui.files.rows import Rows
from weibofilter_gui.files.source import Source
from weibofilter_gui.files.times import parse_times
from weibofilter_gui.i18n import _
from weibofilter_gui.parallel import map_ordered
from weibofilter_gui.progress import Progress
from weibofilter_gui.rules.matching import Matcher
from weibofilter_gui.store.database import Database
from weibofilter_gui.store.posts import StoredImport, read_cells
from weibofilter_gui.text.copies import Copies, with_repost
from weibofilter_gui.text.features import Features
from weibofilter_gui.text.normalise import REPOST

Result = TypeVar("Result")

_BATCH = 8192
_KEPT_OF_RUNS = 9


@dataclass(frozen=True)
class Post:
    """`time` is Beijing time. A field that the file lacks is None."""

    number: int
    text: str
    id: str | None = None
    time: datetime.datetime | None = None
    author: str | None = None
    repost: str | None = None

    @property
    def whole_text(self) -> str:
        return f"{self.text} {REPOST} {self.repost}" if self.repost else self.text


@dataclass(frozen=True)
class Batch:
    """Stored rows that come from one file."""

    numbers: np.ndarray
    source: Source
    rows: Rows

    def field(self, role: str) -> pl.Series:
        column = getattr(self.source.roles, role)
        cells = self.rows.column(column) if column else pl.repeat(None, len(self.numbers), dtype=pl.String, eager=True)
        if role == "text":
            return cells.fill_null("")
        return parse_times(cells) if role == "time" else cells.str.strip_chars().replace("", None)

    def whole_texts(self) -> pl.Series:
        return with_repost(self.field("text"), self.field("repost")) if self.source.roles.repost else self.field("text")

    def posts(self) -> list[Post]:
        fields = (self.field(role).to_list() for role in ("text", "id", "time", "author", "repost"))
        return [Post(*values) for values in zip(self.numbers.tolist(), *fields, strict=True)]


def corpus_key(imports: Sequence[StoredImport]) -> str:
    return hashlib.sha256("".join(each.token for each in imports).encode()).hexdigest()[:32]


class Corpus:
    def __init__(self, database: Database, imports: Sequence[StoredImport], cache: Cache) -> None:
        self._database, self.cache = database, cache
        self.path, self.key = database.path, corpus_key(imports)
        self.files = [(each.numbers, Source.from_json(each.source)) for each in imports]
        self._locks: dict[str, threading.Lock] = {}
        self._built: dict[str, Any] = {}
        self._of_runs: dict[tuple[str, str], Any] = {}

    def __len__(self) -> int:
        return sum(len(numbers) for numbers, _source in self.files)

    @property
    def own_files(self) -> list[Path]:
        """What no export may replace."""
        return [self.path, *(Path(source.path) for _numbers, source in self.files)]

    def map_batches(
        self, work: Callable[[Batch], Result], numbers: np.ndarray | None, progress: Progress, stage: str
    ) -> Iterator[Result]:
        """Apply `work` on all cores to the posts with these rising `numbers`, or to all."""
        wanted = np.arange(1, len(self) + 1) if numbers is None else numbers
        parts = []
        for held, source in self.files:
            first, end = np.searchsorted(wanted, [held.start, held.stop])
            parts += [(wanted[start : min(start + _BATCH, end)], source) for start in range(first, end, _BATCH)]
        for done, result in enumerate(map_ordered(lambda part: work(self._read(*part)), parts), start=1):
            progress.report(stage, done / len(parts))
            yield result

    def posts(self, numbers: Iterable[int] | None = None) -> list[Post]:
        """These posts in the order given, or all in import order."""
        asked = None if numbers is None else [int(number) for number in numbers]
        rising = None if asked is None else np.array(sorted(set(asked)), dtype=int)
        found = {post.number: post for posts in self.map_batches(Batch.posts, rising, Progress(), "") for post in posts}
        return list(found.values()) if asked is None else [found[number] for number in asked]

    def copies(self, progress: Progress) -> Copies:
        def build() -> Arrays:
            return Copies.find(self._whole_column(Batch.whole_texts, progress), progress).to_arrays()

        return self.once("copies", lambda: Copies.from_arrays(self.cache.get("copies", build)))

    def features(self, progress: Progress) -> Features:
        return self.once("features", lambda: Features(self.copies(progress).texts, self.cache))

    def matcher(self, progress: Progress) -> Matcher:
        return self.once("matcher", lambda: Matcher(self.copies(progress).texts))

    def ranks(self, role: str, progress: Progress) -> np.ndarray:
        """Each post's rank by one of its fields, for sorting. A missing value ranks first."""

        def build() -> Arrays:
            values = self._whole_column(lambda batch: batch.field(role), progress)
            return {"ranks": values.rank("dense").fill_null(0).cast(pl.Int32).to_numpy()}

        return self.once(role, lambda: self.cache.get(f"ranks-{role}", build)["ranks"])

    def of_run(self, name: str, run_token: str, build: Callable[[], Result]) -> Result:
        """Something worked out from a run and these posts. The last few stay in memory."""
        found: Result | None = self._of_runs.get((name, run_token))
        if found is None:
            found = build()
            self._of_runs = dict([*self._of_runs.items(), ((name, run_token), found)][-_KEPT_OF_RUNS:])
        return found

    def _whole_column(self, read: Callable[[Batch], pl.Series], progress: Progress) -> pl.Series:
        parts = list(self.map_batches(read, None, progress, _("Reading posts")))
        return pl.concat(parts) if parts else pl.Series(dtype=pl.String)

    def once(self, name: str, build: Callable[[], Result]) -> Result:
        """Only a thread that wants the same thing waits for the one that is building it."""
        if name not in self._built:
            with self._locks.setdefault(name, threading.Lock()):
                if name not in self._built:
                    self._built[name] = build()
        built: Result = self._built[name]
        return built

    def _read(self, numbers: np.ndarray, source: Source) -> Batch:
        first, last = int(numbers[0]), int(numbers[-1])
        with self._database.reading() as connection:
            wanted = range(first, last + 1) if last - first + 1 == len(numbers) else numbers.tolist()
            return Batch(numbers, source, source.rows(read_cells(connection, wanted)))
