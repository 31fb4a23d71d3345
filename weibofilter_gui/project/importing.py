"""Imports files: all of them, or on any failure none."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from weibofilter_gui.errors import InputError
from weibofilter_gui.files.labels import read_labels
from weibofilter_gui.files.rows import Rows
from weibofilter_gui.files.source import ReadOptions, Source, open_file
from weibofilter_gui.i18n import _, ngettext
from weibofilter_gui.parallel import map_ordered
from weibofilter_gui.progress import Progress
from weibofilter_gui.project.history import LABEL, label_details
from weibofilter_gui.store.database import Database
from weibofilter_gui.store.log import append_entry
from weibofilter_gui.store.posts import PendingImport, pending_import, read_imports
from weibofilter_gui.words import UNLABELLED, Origin


@dataclass(frozen=True)
class ImportReport:
    """What came of one file."""

    source: Source
    posts: int
    labels: int

    def __str__(self) -> str:
        posts = ngettext("{count} post", "{count} posts", self.posts)
        opening = _("Imported {posts} from {file}, with their text from column {column!r}.")
        sentences = [opening.format(posts=posts, file=Path(self.source.path).name, column=self.source.roles.text)]
        if self.source.roles.label:
            sentences.append(_("Labels: {count:,}.").format(count=self.labels))
        return " ".join(sentences + self.source.remark_sentences())


def _copy_rows(
    path: Path, options: ReadOptions, pending: PendingImport, progress: Progress
) -> tuple[Source, np.ndarray]:
    """Returns the class of each row too."""
    with open_file(path, options) as file:

        def store(rows: Rows) -> np.ndarray:
            count = pending.append(rows.json_array())
            if file.roles.label:
                return read_labels(rows.column(file.roles.label), options.label_values, path.name)
            return np.full(count, UNLABELLED, dtype=np.int8)

        classes = []
        # One worker keeps the order, and writes a batch while this thread parses the next.
        for batch_classes in map_ordered(store, file.batches(), workers=1):
            classes.append(batch_classes)
            progress.report(_("Importing {file}").format(file=path.name), file.fraction_read)
        return file.source(), np.concatenate(classes)


def import_files(
    database: Database, files: Sequence[tuple[Path, ReadOptions]], progress: Progress
) -> list[ImportReport]:
    if not files:
        raise InputError(_("Name a file to import."))
    reports, classes = [], []
    with pending_import(database, progress) as pending:
        with database.reading() as connection:
            sources = [Source.from_json(each.source) for each in read_imports(connection)]
        for path, options in files:
            source, file_classes = _copy_rows(path, options, pending, progress)
            for earlier in sources:
                if earlier.sha256 == source.sha256:
                    message = _("{file} is the same file as {earlier}, so its posts would count twice.")
                    raise InputError(message.format(file=path.name, earlier=earlier.path))
            sources.append(source)
            classes.append(file_classes)
            reports.append(ImportReport(source, len(file_classes), int((file_classes != UNLABELLED).sum())))

        all_classes = np.concatenate(classes)
        labelled = np.flatnonzero(all_classes != UNLABELLED)
        progress.check()
        with pending.publishing([(report.posts, report.source.to_json()) for report in reports]) as connection:
            if len(labelled):
                details = label_details(labelled + pending.first_number, all_classes[labelled], Origin.IMPORTED)
                append_entry(connection, LABEL, details)
    return reports
