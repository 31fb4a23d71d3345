"""Excel workbooks, old and new. One sheet is read."""

import datetime
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from weibofilter_gui.errors import InputError
from weibofilter_gui.files import limits
from weibofilter_gui.files.dialect import SAMPLE_ROWS, Layout, detect_layout, is_empty
from weibofilter_gui.files.reader import failing_as
from weibofilter_gui.files.roles import names_text
from weibofilter_gui.files.rows import Rows
from weibofilter_gui.files.stream import Stream
from weibofilter_gui.files.table import TableReader
from weibofilter_gui.i18n import _

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_EXACT_WHOLE_NUMBERS = 2**53


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) <= _EXACT_WHOLE_NUMBERS:
        return str(int(value))
    if isinstance(value, datetime.datetime):
        # A sheet holds a time as a fraction of a day, which may fall just short of the second.
        return (value + datetime.timedelta(milliseconds=1)).isoformat(" ", "seconds")
    return str(value).upper() if isinstance(value, bool) else str(value)


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    margin = sheet.start[1] if sheet.start else 0
    for row in sheet.iter_rows():
        yield [cell if type(cell) is str else _as_text(cell) for cell in row[-sheet.width if margin else 0 :]]


class WorkbookReader(TableReader):
    format = "workbook"
    is_text = False

    _fraction = 0.0

    @staticmethod
    def recognises(stream: Stream) -> bool:
        return stream.head_bytes.startswith((_ZIP, _COMPOUND_FILE))

    @property
    def fraction_read(self) -> float:
        return self._fraction

    def batches(self) -> Iterator[Rows]:
        problem = _(
            "{file} is not a workbook that can be read. It may be damaged, locked by a password, an archive, "
            "or past the limit of 100 million cells."
        )
        with failing_as(problem.format(file=self.stream.name)):
            sheets = self._load(self.stream.whole())
        self.sheets = list(sheets)
        if self.sheet is not None and self.sheet not in sheets:
            message = _("{file} has no sheet {name!r} with anything in it. It has: {names}.")
            raise InputError(message.format(file=self.stream.name, name=self.sheet, names=", ".join(sheets)))
        if not sheets:
            return
        self.sheet = self.sheet or self._likeliest(sheets)
        sheet = sheets.pop(self.sheet)
        self.remarks["other_sheets"] = sum(other.height for other in sheets.values())
        self._read_header(rows := _rows(sheet), self._layout(sheet)[0])
        for batch in self._batches_of(rows):
            self._fraction += len(batch) / sheet.height
            yield batch

    def _load(self, file: BinaryIO) -> dict[str, CalamineSheet]:
        """Those that hold anything, the hidden ones last."""
        size = self.stream.size
        if self.stream.head_bytes.startswith(_ZIP):
            size = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
        limits.check_packing(self.stream.name, self.stream.size, size)
        limits.check_size(self.stream.name, size, limits.MAX_WHOLE_BYTES)
        file.seek(0)
        with CalamineWorkbook.from_filelike(file) as book:
            listed = sorted(book.sheets_metadata, key=lambda each: each.visible != SheetVisibleEnum.Visible)
            sheets = {each.name: book.get_sheet_by_name(each.name, load_merged_cells=False) for each in listed}
        return {name: sheet for name, sheet in sheets.items() if sheet.height}

    def _layout(self, sheet: CalamineSheet) -> tuple[Layout, list[str]]:
        """With its header."""
        limits.check_columns(self.stream.name, sheet.width)
        top = list(islice((row for row in _rows(sheet) if not is_empty(row)), SAMPLE_ROWS))
        layout = detect_layout(top, self.expected_names)
        return layout, top[layout.title_rows] if layout.has_header else []

    def _likeliest(self, sheets: dict[str, CalamineSheet]) -> str:
        """The first with a column that is named like a text, since notes often come first, or else the longest."""
        named = (
            name for name, sheet in sheets.items() if sheet.height > 1 and any(map(names_text, self._layout(sheet)[1]))
        )
        return next(named, None) or max(sheets, key=lambda name: sheets[name].height)
