"""Reads a workbook in a process of its own, because calamine can be neither cancelled nor kept off the GIL.

On standard input come a line with the workbook's size, its bytes, and later a line with a sheet's name as JSON. Out
go a JSON line that describes the sheets that hold anything, and then one for each batch of that sheet's rows.
"""

import datetime
import sys
from collections.abc import Iterator
from io import BytesIO
from itertools import islice

import orjson
from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

_EXACT_WHOLE_NUMBERS = 2**53
_TOP_ROWS, _CELLS_OF_A_BATCH = 200, 30_000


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


def _send(value: object) -> None:
    sys.stdout.buffer.write(orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE))
    sys.stdout.buffer.flush()


def main() -> None:
    asked = sys.stdin.buffer
    with CalamineWorkbook.from_filelike(BytesIO(asked.read(int(asked.readline())))) as book:
        listed = sorted(book.sheets_metadata, key=lambda each: each.visible != SheetVisibleEnum.Visible)
        sheets = {each.name: book.get_sheet_by_name(each.name, load_merged_cells=False) for each in listed}
    _send(
        {
            name: {"height": sheet.height, "top": list(islice(filter(any, _rows(sheet)), _TOP_ROWS))}
            for name, sheet in sheets.items()
            if sheet.height
        }
    )
    sheet = sheets[orjson.loads(asked.readline())]
    rows = _rows(sheet)
    while batch := list(islice(rows, _CELLS_OF_A_BATCH // sheet.width + 1)):
        _send(batch)
    _send([])


if __name__ == "__main__":
    main()
