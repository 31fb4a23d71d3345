"""Writes rows with added columns, in the format that the target's name asks for."""

import codecs
import gzip
import os
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from io import BytesIO
from pathlib import Path
from typing import IO, ClassVar

import polars as pl

from weibofilter_gui.charts import Chart, chart_format, render
from weibofilter_gui.errors import InputError
from weibofilter_gui.files.rows import Rows
from weibofilter_gui.i18n import _


class Writer(ABC):
    """Encodes batches independently of each other, so that several threads can share the work."""

    title: ClassVar[str]

    def __init__(self, columns: Mapping[str, str], added_names: Sequence[str], exact_text: bool) -> None:
        """`columns` maps each column's unique name to its heading in the source."""
        self.columns, self.added_names, self.exact_text = columns, added_names, exact_text

    def opening(self) -> bytes:
        return b""

    @abstractmethod
    def encode(self, rows: Rows, added: pl.DataFrame) -> bytes: ...


class CsvWriter(Writer):
    title = "CSV"

    def opening(self) -> bytes:
        headings = [*self.columns.values(), *self.added_names]
        # Without the mark, Excel reads Chinese as garbage.
        return codecs.BOM_UTF8 + self._encode(pl.DataFrame([headings], orient="row"))

    def encode(self, rows: Rows, added: pl.DataFrame) -> bytes:
        return self._encode(rows.table(list(self.columns)).hstack(added))

    def _encode(self, table: pl.DataFrame) -> bytes:
        if not self.exact_text:
            table = pl.DataFrame([_guarded(cells) if cells.dtype == pl.String else cells for cells in table])
        data = BytesIO()
        table.write_csv(data, include_header=False, line_terminator="\r\n")
        return data.getvalue()


def _guarded(cells: pl.Series) -> pl.Series:
    """An apostrophe stops a spreadsheet from running a cell as a formula. Plain numbers need none."""
    risky = cells.str.contains(r"^(?:[\t\r]|\s*[=+\-@])") & ~cells.str.contains(r"^[+-]?[0-9]+(?:\.[0-9]+)?$")
    return ("'" + cells).zip_with(risky.fill_null(False), cells).alias(cells.name) if risky.any() else cells


class JsonLinesWriter(Writer):
    title = "JSON Lines"

    def encode(self, rows: Rows, added: pl.DataFrame) -> bytes:
        return rows.json_lines(list(self.columns), added)


WRITERS: dict[str, type[Writer]] = {".csv": CsvWriter, ".jsonl": JsonLinesWriter}


def _is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def writer_type(path: Path) -> type[Writer]:
    suffix = (path.with_suffix("") if _is_gzip(path) else path).suffix.lower()
    if suffix not in WRITERS:
        message = _("Cannot tell the format from the name {file}. End it in {endings}; add .gz to compress.")
        raise InputError(message.format(file=path.name, endings=" / ".join(WRITERS)))
    return WRITERS[suffix]


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes] | gzip.GzipFile]:
    """A file that takes the place of `path` only when the block has ended well."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("xb") as file:
            with gzip.GzipFile(path.name, "wb", 4, file, mtime=0) if _is_gzip(path) else nullcontext(file) as target:
                yield target
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise InputError(_("Cannot write {path}: {cause}.").format(path=path, cause=error.strerror)) from error
    finally:
        if partial.exists():
            partial.unlink()


def write_chart(path: Path, chart: Chart) -> None:
    picture = render(chart, chart_format(path))
    with replacing(path) as file:
        file.write(picture.data)
