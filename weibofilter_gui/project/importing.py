"""Imports files: all of them, or on any failure none."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from weibofilter_gui.errors import InputError, NoPosts
from weibofilter_gui.files.fields import Fields
from weibofilter_gui.files.labels import read_labels
from weibofilter_gui.files.limits import MAX_FILE_BYTES, check_size
from weibofilter_gui.files.listing import Files, list_files
from weibofilter_gui.files.remarks import remark_sentences, remarks_on_fields
from weibofilter_gui.files.source import ReadOptions, Source, file_hash, open_file
from weibofilter_gui.files.targets import is_among
from weibofilter_gui.i18n import _, joined, ngettext
from weibofilter_gui.parallel import in_background, map_ordered
from weibofilter_gui.progress import Progress
from weibofilter_gui.project.corpus import Corpus
from weibofilter_gui.project.history import LABEL, label_details
from weibofilter_gui.store.database import Database
from weibofilter_gui.store.log import append_entry
from weibofilter_gui.store.posts import PendingImport, pending_import
from weibofilter_gui.text.copies import Copies
from weibofilter_gui.words import UNLABELLED, Origin

_MOST_FILES_NAMED = 3


@dataclass(frozen=True)
class ImportReport:
    """`files` holds each source with its count of posts, and `skipped` why others added none."""

    files: list[tuple[Source, int]]
    labels: int
    skipped: list[str]

    @property
    def posts(self) -> int:
        return sum(count for _source, count in self.files)

    @property
    def remarks(self) -> dict[str, int]:
        return dict(sum((Counter(source.remarks) for source, _count in self.files), Counter()))

    def __str__(self) -> str:
        return self.describe()

    def describe(self, briefly: bool = False) -> str:
        columns = ", ".join(dict.fromkeys(repr(source.roles.text) for source, _count in self.files))
        names = [f"{source.name} [{source.sheet}]" if source.sheet else source.name for source, _count in self.files]
        opening = _("Imported {posts} from {file}, with their text from column {column}.").format(
            posts=ngettext("{count} post", "{count} posts", self.posts),
            file=", ".join(names)
            if len(names) <= _MOST_FILES_NAMED
            else ngettext("{count} file", "{count} files", len(names)),
            column=columns,
        )
        labels = [_("Labels: {count:,}.").format(count=self.labels)] * any(
            each.roles.label for each, _count in self.files
        )
        lines = [joined(opening, *labels, *remark_sentences(self.remarks))]
        if self.skipped:
            lines.append(
                ngettext("{count} file was passed over:", "{count} files were passed over:", len(self.skipped))
            )
        shown = self.skipped[: _MOST_FILES_NAMED if briefly else None]
        return "\n".join([*lines, *shown, *["…"] * (shown != self.skipped)])


@dataclass(frozen=True)
class _Copied:
    source: Source
    texts: pl.Series
    classes: np.ndarray
    times: np.ndarray


def _copy_rows(
    path: Path, options: ReadOptions, earlier: list[Source], pending: PendingImport, progress: Progress
) -> _Copied:
    stage, size = _("Importing {file}").format(file=path.name), 0
    with open_file(path, options, progress) as file:
        check_size(path.name, file.reader.stream.size, MAX_FILE_BYTES)
        sha256 = in_background(lambda: file_hash(path, progress))
        for source in earlier:
            if (source.sha256, source.sheet) == (sha256.result(), file.source().sheet):
                message = _("{file} is the same file as {earlier}, so its posts would count twice.")
                raise NoPosts(message.format(file=path.name, earlier=source.path))

        def examine(fields: Fields) -> tuple[Counter[str], pl.Series, np.ndarray, np.ndarray]:
            texts, times = file.texts(fields), fields.field("time")
            classes = np.full(len(texts), UNLABELLED, dtype=np.int8)
            if file.roles.label:
                classes = read_labels(fields.cells("label"), options.label_values, path.name)
            return remarks_on_fields(fields, times), texts, classes, times.to_numpy()

        def store(fields: Fields) -> Fields:
            nonlocal size
            check_size(path.name, size := size + len(fields.rows.lines), MAX_FILE_BYTES)
            pending.append(fields.rows.json_array())
            return fields

        parts = []
        # One worker keeps the order, and writes a batch while the next is parsed and the last examined.
        for part in map_ordered(examine, map_ordered(store, file.batches(), workers=1), workers=1):
            parts.append(part)
            progress.report(stage, file.reader.fraction_read)
        remarks, texts, classes, times = zip(*parts, strict=True)
        source = _remarking(file.source(sha256.result()), sum(remarks, Counter[str]()))
        return _Copied(source, pl.concat(texts).alias("text"), np.concatenate(classes), np.concatenate(times))


def _remarking(source: Source, more: dict[str, int]) -> Source:
    return replace(source, remarks=source.remarks | {name: int(count) for name, count in more.items() if count})


def _copy_files(
    files: Files, corpus: Corpus, pending: PendingImport, progress: Progress
) -> tuple[list[_Copied], list[str]]:
    copied: list[_Copied] = []
    skipped = []
    for path, options in files:
        try:
            if is_among(path, [corpus.path]):
                raise NoPosts(_("{file} is the project itself.").format(file=path.name))
            copied.append(
                _copy_rows(path, options, corpus.sources + [each.source for each in copied], pending, progress)
            )
        except NoPosts as error:
            if not options.in_folder:
                raise
            skipped.append(str(error))
    if not copied:
        raise NoPosts("\n".join(skipped[:_MOST_FILES_NAMED]))
    for wanted in {options.roles.label for _path, options in files if options.roles.label}:
        if not any(each.source.roles.label for each in copied):
            raise InputError(_("None of these files has a column {name!r}.").format(name=wanted))
    return copied, skipped


def _with_text_counts(copied: list[_Copied], copies: Copies, first: int) -> list[tuple[Source, int]]:
    """`first` is the place of the first new post among the `copies`."""
    is_blank, is_first, files = (
        copies.blank.take(copies.text_of_post),
        np.zeros(len(copies.text_of_post), dtype=bool),
        [],
    )
    is_first[copies.first_post - 1] = True
    for each in copied:
        own = slice(first, first := first + len(each.classes))
        counts = {"blank": is_blank[own].sum(), "copies": (~is_first[own] & ~is_blank[own]).sum()}
        files.append((_remarking(each.source, counts), len(each.classes)))
    return files


def import_files(
    database: Database, current_corpus: Callable[[], Corpus], given: Files, progress: Progress
) -> ImportReport:
    files = list_files(given)
    with pending_import(database, progress) as pending:
        corpus = current_corpus()
        copied, skipped = _copy_files(files, corpus, pending, progress)
        copies = corpus.copies(progress).followed_by(Copies.find(pl.concat(each.texts for each in copied), progress))
        sources, classes = (
            _with_text_counts(copied, copies, len(corpus)),
            np.concatenate([each.classes for each in copied]),
        )
        times = np.concatenate([corpus.times(progress), *(each.times for each in copied)])
        labelled = np.flatnonzero(classes != UNLABELLED)
        progress.check()
        with pending.publishing([(count, source.to_json()) for source, count in sources]) as connection:
            if len(labelled):
                details = label_details(labelled + pending.first_number, classes[labelled], Origin.IMPORTED.code)
                append_entry(connection, LABEL, details)
    # Unless yet another import has come since, these need not be found again.
    if len(corpus := current_corpus()) == len(copies.text_of_post):
        corpus.copies(progress, known=copies)
        corpus.times(progress, known=times)
    return ImportReport(sources, len(labelled), skipped)
