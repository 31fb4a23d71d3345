"""Writes a pile of posts, with every original column and the decisions after them."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from weibofilter_gui.errors import InputError, ProjectError
from weibofilter_gui.files.ids import is_intact
from weibofilter_gui.files.rows import unique_names
from weibofilter_gui.files.writers import replacing, writer_type
from weibofilter_gui.i18n import _, ngettext
from weibofilter_gui.progress import Progress
from weibofilter_gui.project.browsing import Query, select_posts
from weibofilter_gui.project.corpus import Batch, Corpus
from weibofilter_gui.project.groups import groups_of
from weibofilter_gui.project.snapshot import ADDED_COLUMNS, Snapshot
from weibofilter_gui.words import CopyChoice, Decision, Pile

COUNT_COLUMN = "wf_copies"


@dataclass(frozen=True)
class ExportOptions:
    pile: Pile = Pile.KEEP
    copies: CopyChoice = CopyChoice.ALL
    exact_text: bool = False


def check_target(target: Path, protected: list[Path]) -> None:
    """Refuse a target for posts that cannot be written, or whose format is unknown."""
    check_replaceable(target, protected)
    writer_type(target)


def check_replaceable(target: Path, protected: list[Path]) -> None:
    """Refuse a target whose folder is missing, or that must not be replaced."""
    if os.path.exists(target) and any(os.path.exists(path) and path.samefile(target) for path in protected):
        message = _("{path} is the project or one of its source files. Export under another name.")
        raise InputError(message.format(path=target))
    if not os.path.isdir(target.parent):
        raise InputError(_("There is no folder {path}.").format(path=target.parent))


def _columns(corpus: Corpus) -> dict[str, str]:
    """The name and heading of every column of every file, bar those of an earlier export."""
    columns: dict[str, str] = {}
    for _numbers, source in corpus.files:
        names = unique_names(source.header)
        columns |= zip(names, source.header if any(source.header) else names, strict=True)
    return {name: heading for name, heading in columns.items() if name not in (*ADDED_COLUMNS, COUNT_COLUMN)}


def check_export(snapshot: Snapshot, target: Path, pile: Pile) -> None:
    corpus, counts = snapshot.corpus, snapshot.counts
    check_target(target, corpus.own_files)
    if not counts.posts:
        raise ProjectError(_("There are no posts yet. Import a file first."))
    if pile != Pile.ALL and counts.undecided:
        undecided = ngettext("{count} post is undecided.", "{count} posts are undecided.", counts.undecided)
        raise ProjectError(undecided + " " + _("Run a method first, or export all posts."))


def _first_of_each(keys: pl.DataFrame) -> pl.DataFrame:
    """The place of the first row with each key, and how many have it."""
    return keys.with_row_index("place").group_by(keys.columns).agg(pl.col("place").min(), count=pl.len()).sort("place")


def _fetch_keys(batch: Batch) -> pl.DataFrame:
    """The same for two rows only if a crawler fetched one post twice."""
    ids = batch.field("id")
    own_number = pl.Series(batch.numbers).set(is_intact(ids), 0)
    return pl.DataFrame({"id": ids, "text": batch.whole_texts().hash(), "own": own_number})


def _choose(snapshot: Snapshot, options: ExportOptions, progress: Progress) -> tuple[np.ndarray, pl.DataFrame]:
    """The numbers of the posts that go out, and their added columns."""
    decision = None if options.pile == Pile.ALL else Decision(options.pile.value)
    numbers, counts = select_posts(snapshot, Query(decision=decision), progress), []
    if options.copies == CopyChoice.ONE:
        groups = groups_of(snapshot.corpus, progress).of_post
        firsts = _first_of_each(
            pl.DataFrame({"group": groups[numbers - 1], "decision": snapshot.decisions[numbers - 1]})
        )
        numbers, counts = numbers[firsts["place"].to_numpy()], [firsts["count"].alias(COUNT_COLUMN)]
    elif options.copies == CopyChoice.FETCHED_ONCE and len(numbers):
        keys = pl.concat(snapshot.corpus.map_batches(_fetch_keys, numbers, progress, _("Reading posts")))
        numbers = numbers[_first_of_each(keys)["place"].to_numpy()]
    return numbers, snapshot.outcomes(numbers, progress).hstack(counts)


def export(snapshot: Snapshot, target: Path, options: ExportOptions, progress: Progress) -> int:
    """Returns how many posts were written."""
    check_export(snapshot, target, options.pile)
    if snapshot.outcome:
        snapshot.outcome.keep()
    numbers, added = _choose(snapshot, options, progress)
    writer = writer_type(target)(_columns(snapshot.corpus), added.columns, options.exact_text)

    def encode(batch: Batch) -> bytes:
        return writer.encode(
            batch.rows, added.slice(int(np.searchsorted(numbers, batch.numbers[0])), len(batch.numbers))
        )

    with replacing(target) as file:
        file.write(writer.opening())
        for data in snapshot.corpus.map_batches(encode, numbers, progress, _("Exporting")):
            file.write(data)
        progress.check()
    return len(numbers)
