"""CSV and its relatives: any separator, or one post a line."""

import csv
from collections.abc import Iterator
from itertools import islice

import orjson

from weibofilter_gui.errors import InputError
from weibofilter_gui.files.dialect import MAX_CELL_LENGTH, detect_dialect, is_empty
from weibofilter_gui.files.reader import BATCH_ROWS, Reader
from weibofilter_gui.files.rows import Rows, TableRows
from weibofilter_gui.files.stream import TextStream
from weibofilter_gui.i18n import _


class DelimitedReader(Reader):
    format = "csv"
    rows_type = TableRows

    @staticmethod
    def recognises(stream: TextStream) -> bool:  # noqa: ARG004 - any text is at least a post a line
        return True

    def batches(self) -> Iterator[Rows]:
        stream = self.stream
        dialect = detect_dialect(stream.head, stream.head_is_whole, stream.name, self.expected_names)
        rows = dialect.split(stream.lines)
        try:
            filled = (row for row in rows if not is_empty(row))
            self.remarks["title_rows"] = len(list(islice(filled, dialect.title_rows)))
            header = next(filled) if dialect.has_header else []
            self.header += header
            while batch := list(islice(rows, BATCH_ROWS)):
                if posts := self._posts_among(batch, header):
                    yield TableRows(b"\n".join(map(orjson.dumps, posts)), self.header)
        except csv.Error as error:
            message = _(
                "{file} cannot be read at or before line {line}: a quotation mark is not closed or not doubled, "
                "or a cell is longer than {limit:,} characters."
            )
            line = getattr(rows, "line_num", 0)
            raise InputError(message.format(file=stream.name, line=line, limit=MAX_CELL_LENGTH)) from error

    def _posts_among(self, rows: list[list[str]], header: list[str]) -> list[list[str]]:
        posts = [row for row in rows if any(row) or not is_empty(row)]
        # Bare line ends go uncounted: files saved with CR CR LF have one after every row.
        self.remarks["empty_rows"] += len(rows) - len(posts) - rows.count([])
        if len(header) > 1:
            filled, names = len(posts), header[1:]
            posts = [row for row in posts if not (row[-1] == names[-1] and row[1:] == names and _starts(row, header))]
            self.remarks["repeated_headers"] += filled - len(posts)
        width = max(map(len, posts), default=0)
        if header and width > len(header):
            self.remarks["long_rows"] += sum(any(row[len(header) :]) for row in posts)
        self.header += [""] * (width - len(self.header))
        return posts


def _starts(row: list[str], header: list[str]) -> bool:
    """A header written again mid-file brings its byte order mark, which also hides its opening quote."""
    return row[0].lstrip("\ufeff").strip('"') == header[0]
