"""JSON Lines: one object a line."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from weibofilter_gui.errors import InputError
from weibofilter_gui.files.reader import BATCH_ROWS, Reader
from weibofilter_gui.files.rows import ObjectRows, Rows
from weibofilter_gui.files.stream import TextStream
from weibofilter_gui.i18n import _


class JsonLinesReader(Reader):
    format = "jsonl"
    rows_type = ObjectRows

    @staticmethod
    def recognises(stream: TextStream) -> bool:
        return bool(re.match(r'\s*(\[\s*)?\{\s*["}]', stream.head))

    def batches(self) -> Iterator[Rows]:
        lines = self._object_lines()
        while batch := list(islice(lines, BATCH_ROWS)):
            yield ObjectRows("\n".join(batch).encode(), self.header)

    def _object_lines(self) -> Iterator[str]:
        known: set[str] = set()
        for number, padded in enumerate(self.stream.lines, start=1):
            line = padded.strip(" \t\r\n\ufeff")
            if not line:
                self.remarks["empty_rows"] += 1
                continue
            row = self._parse(line, number)
            if not known.issuperset(row):
                self.header += [key for key in row if key not in known]
                known.update(row)
            yield line

    def _parse(self, line: str, number: int) -> dict[str, object]:
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            message = _("Line {line} of {file} is not a whole JSON object. JSON Lines needs one post on each line.")
            raise InputError(message.format(line=number, file=self.stream.name))
        return row
