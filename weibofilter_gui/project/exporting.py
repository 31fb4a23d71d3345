"""Writes a pile of posts, with every original column and the decisions after them."""

import os
from pathlib import Path

from weibofilter_gui.errors import InputError, ProjectError
from weibofilter_gui.files.rows import unique_names
from weibofilter_gui.files.writers import replacing, writer_type
from weibofilter_gui.i18n import _, ngettext
from weibofilter_gui.progress import Progress
from weibofilter_gui.project.browsing import Query, select_posts
from weibofilter_gui.project.corpus import Batch, Corpus
from weibofilter_gui.project.snapshot import ADDED_COLUMNS, Snapshot
from weibofilter_gui.words import Decision, Pile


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
    return {name: heading for name, heading in columns.items() if name not in ADDED_COLUMNS}


def check_export(snapshot: Snapshot, target: Path, pile: Pile) -> None:
    corpus, counts = snapshot.corpus, snapshot.counts
    check_target(target, corpus.own_files)
    if not counts.posts:
        raise ProjectError(_("There are no posts yet. Import a file first."))
    if pile != Pile.ALL and counts.undecided:
        undecided = ngettext("{count} post is undecided.", "{count} posts are undecided.", counts.undecided)
        raise ProjectError(undecided + " " + _("Run a method first, or export all posts."))


def export(snapshot: Snapshot, target: Path, pile: Pile, exact_text: bool, progress: Progress) -> int:
    """Returns how many posts were written."""
    check_export(snapshot, target, pile)
    numbers = select_posts(snapshot, Query(decision=None if pile == Pile.ALL else Decision(pile.value)), progress)
    writer = writer_type(target)(_columns(snapshot.corpus), ADDED_COLUMNS, exact_text)

    def encode(batch: Batch) -> bytes:
        return writer.encode(batch.rows, snapshot.outcomes(batch.numbers))

    with replacing(target) as file:
        file.write(writer.opening())
        for data in snapshot.corpus.map_batches(encode, numbers, progress, _("Exporting")):
            file.write(data)
        progress.check()
    return len(numbers)
