"""CSV and its relatives: any separator, or one post a line."""

import csv
import re
from collections.abc import Iterator

from weibofilter_gui.errors import InputError, NoPosts
from weibofilter_gui.files.dialect import detect_dialect
from weibofilter_gui.files.limits import MAX_CELL_LENGTH
from weibofilter_gui.files.rows import Rows
from weibofilter_gui.files.stream import Stream
from weibofilter_gui.files.table import TableReader
from weibofilter_gui.i18n import _

_TEXT_REPORT = re.compile(
    r"\A\s*用户信息\s*[:：]?\s+用户昵称[:：]|^发布时间[:：].*\s+点赞数[:：].*\s*转发数[:：]", re.MULTILINE
)


class DelimitedReader(TableReader):
    format = "csv"

    @staticmethod
    def recognises(stream: Stream) -> bool:  # noqa: ARG004 - any text is at least a post a line
        return True

    def batches(self) -> Iterator[Rows]:
        stream = self.stream
        dialect = detect_dialect(stream.head, stream.head_is_whole, stream.name, self.expected_names)
        if not dialect.layout.has_header and _TEXT_REPORT.search(stream.head[:5000]):
            message = _(
                "{file} is weiboSpider's text report, in which posts cannot be told apart. "
                "Import the CSV or JSON file of the same crawl."
            )
            raise NoPosts(message.format(file=stream.name))
        rows = dialect.split(stream.lines())
        try:
            yield from self._batches_of(rows, dialect.layout)
        except csv.Error as error:
            message = _(
                "{file} cannot be read at or before line {line}: a quotation mark is not closed or not doubled, "
                "or a cell is longer than the limit of {limit:,} characters."
            )
            line = getattr(rows, "line_num", 0)
            raise InputError(message.format(file=stream.name, line=line, limit=MAX_CELL_LENGTH)) from error
