"""One corpus file: opening it, whatever its format, and what a project remembers of it."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any, Self

import polars as pl

from weibofilter_gui.errors import InputError
from weibofilter_gui.files.delimited import DelimitedReader
from weibofilter_gui.files.jsonlines import JsonLinesReader
from weibofilter_gui.files.reader import Reader
from weibofilter_gui.files.roles import Roles, resolve_roles
from weibofilter_gui.files.rows import Rows
from weibofilter_gui.files.stream import open_text
from weibofilter_gui.i18n import N_, _

# The first reader that recognises a file reads it.
READERS: tuple[type[Reader], ...] = (JsonLinesReader, DelimitedReader)

REMARKS = {
    "title_rows": N_("Title rows skipped above the header: {count:,}."),
    "repeated_headers": N_("Repeated headers skipped: {count:,}."),
    "empty_rows": N_("Empty rows skipped: {count:,}."),
    "long_rows": N_("Rows with more cells than the header, kept whole: {count:,}."),
    "undecodable": N_("Characters that could not be decoded, shown as �: {count:,}."),
}

_SAMPLE_ROWS = 500
_STRAY_CHARACTERS, _STRAY_CHARACTERS_PER_POST = 3, 0.2


@dataclass(frozen=True)
class ReadOptions:
    roles: Roles = field(default_factory=Roles)
    encoding: str | None = None
    label_values: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Source:
    """How a file was read. With it, its stored rows can be read again."""

    path: str
    sha256: str
    format: str
    encoding: str
    header: list[str]
    roles: Roles
    remarks: dict[str, int]

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return replace(cls(**stored), roles=Roles(**stored["roles"]))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def rows(self, lines: bytes) -> Rows:
        return next(reader for reader in READERS if reader.format == self.format).rows_type(lines, self.header)

    def remark_sentences(self) -> list[str]:
        return [_(REMARKS[name]).format(count=count) for name, count in self.remarks.items()]


@dataclass(frozen=True)
class Preview:
    sample: pl.DataFrame
    roles: Roles
    encoding: str


class OpenFile:
    """A file whose first rows have been looked at, enough for a preview."""

    def __init__(self, path: Path, reader: Reader, asked: Roles) -> None:
        self._path, self._reader = path, reader
        self.encoding = reader.stream.encoding
        batches = reader.batches()
        first = next(batches, None)
        if first is None:
            raise InputError(_("{file} holds no posts.").format(file=path.name))
        self._batches = chain([first], batches)
        top = reader.rows_type(b"\n".join(first.lines.split(b"\n")[:_SAMPLE_ROWS]), reader.header)
        self.sample: pl.DataFrame = top.table(first.column_names())
        self.roles = resolve_roles(self.sample, asked, path.name)

    @property
    def fraction_read(self) -> float:
        return self._reader.stream.fraction_read

    def batches(self) -> Iterator[Rows]:
        if not self.roles.text:
            message = _("No column of {file} looks like the text of posts. Name one of: {columns}.")
            raise InputError(message.format(file=self._path.name, columns=", ".join(self.sample.columns)))
        count = 0
        for rows in self._batches:
            count += len(rows)
            if self._reader.stream.undecodable > _STRAY_CHARACTERS + _STRAY_CHARACTERS_PER_POST * count:
                message = _("Much of {file} cannot be decoded as {encoding}. Choose its encoding.")
                raise InputError(message.format(file=self._path.name, encoding=self.encoding))
            yield rows

    def source(self) -> Source:
        """Complete once every batch has been read."""
        with self._path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        reader = self._reader
        counts = dict(reader.remarks, undecodable=reader.stream.undecodable)
        remarks = {name: count for name, count in counts.items() if count}
        return Source(
            str(self._path.resolve()), sha256, reader.format, self.encoding, reader.header, self.roles, remarks
        )


@contextmanager
def open_file(path: Path, options: ReadOptions) -> Iterator[OpenFile]:
    with open_text(path, options.encoding) as stream:
        reader = next(reader for reader in READERS if reader.recognises(stream))
        yield OpenFile(path, reader(stream, options.roles.named().values()), options.roles)


def preview(path: Path, options: ReadOptions) -> Preview:
    with open_file(path, options) as file:
        return Preview(file.sample, file.roles, file.encoding)
