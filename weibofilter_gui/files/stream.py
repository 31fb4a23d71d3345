"""A file, gzipped or not, as bytes and as text."""

import codecs
import gzip
import io
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import BinaryIO, cast

import chardet

from weibofilter_gui.errors import InputError, NoPosts
from weibofilter_gui.files import limits
from weibofilter_gui.i18n import _

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs"]

_BLOCK = 1 << 18
_BLOCK_OF_LINES = 800_000
_GZIP = b"\x1f\x8b"
_PROBED_BYTES = 1 << 17
_NOT_TEXT = (b"%PDF", b"SQLite format")


class _Undecodable(threading.local):
    count = 0


_undecodable = _Undecodable()


def _replace_and_count(error: UnicodeError) -> tuple[str, int]:
    _undecodable.count += 1
    return "\N{REPLACEMENT CHARACTER}", cast(UnicodeDecodeError, error).end


codecs.register_error("weibofilter-count", _replace_and_count)


def _detect_encoding(head: bytes) -> str | None:
    found = chardet.detect(head, include_encodings=ENCODINGS, no_match_encoding="gb18030", compat_names=False)
    return found["encoding"]


class Stream:
    """Read it in one way only: `whole`, `read` or `lines`."""

    def __init__(self, path: Path, file: BinaryIO, encoding: str | None) -> None:
        self.name, self.size = path.name, path.stat().st_size
        self._file = self._data = file
        self._asked_encoding = encoding
        self.undecodable = 0
        start = file.read(_PROBED_BYTES)
        file.seek(0)
        if start.startswith(_GZIP):
            # A bomb mostly shows at once, long before its rows could be read.
            probe = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(start, 1 << 26)
            limits.check_packing(self.name, len(start), len(probe))
            self._data = cast(BinaryIO, gzip.GzipFile(fileobj=file))
        self.head_bytes = self._data.read(_BLOCK)
        self.head_is_whole = len(self.head_bytes) < _BLOCK
        self._data.seek(0)

    @property
    def fraction_read(self) -> float:
        return self._file.tell() / max(self.size, 1)

    def whole(self) -> BinaryIO:
        """The unpacked bytes, for a format that has to seek."""
        if self._data is self._file:
            return self._file
        unpacked = io.BytesIO()
        while unpacked.write(self._data.read(_BLOCK)):
            self._check_packing()
            limits.check_size(self.name, unpacked.tell(), limits.MAX_WHOLE_BYTES)
        unpacked.seek(0)
        return unpacked

    @cached_property
    def encoding(self) -> str:
        encoding = self._asked_encoding or _detect_encoding(self.head_bytes)
        if not encoding or self.head_bytes.startswith(_NOT_TEXT):
            raise NoPosts(_("{file} is not text, a workbook or Parquet.").format(file=self.name))
        return encoding.lower()

    @cached_property
    def head(self) -> str:
        return self.head_bytes.decode(self._text.encoding, errors="replace").removeprefix("\ufeff")

    def read(self, size: int) -> str:
        return self._counting(self._text.read, size)

    def blocks(self) -> Iterator[str]:
        """The text, some thousands of whole lines at a time."""
        while block := self.read(_BLOCK_OF_LINES):
            rest = self._counting(self._text.readline, limits.MAX_ROW_LENGTH + 1)
            limits.check_length(self.name, len(rest), limits.MAX_ROW_LENGTH)
            yield block + rest

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(io.StringIO(block, newline="") for block in self.blocks())

    @cached_property
    def _text(self) -> io.TextIOWrapper:
        try:
            text = io.TextIOWrapper(self._data, self.encoding, errors="weibofilter-count", newline="")
        except LookupError:
            raise InputError(_("{encoding!r} is not the name of an encoding.").format(encoding=self.encoding)) from None
        if self._counting(text.read, 1) != "\ufeff":
            text.seek(0)
            self.undecodable = 0
        return text

    def _counting(self, read: Callable[[int], str], size: int) -> str:
        before = _undecodable.count
        text = read(size)
        self.undecodable += _undecodable.count - before
        self._check_packing()
        return text

    def _check_packing(self) -> None:
        limits.check_packing(self.name, self._file.tell(), self._data.tell())


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Puts a failure to read into a sentence."""
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(_("{file} is a damaged or incomplete gzip file.").format(file=path.name)) from error
    except UnicodeError as error:
        raise InputError(_("{file} is not in the chosen encoding. Choose another.").format(file=path.name)) from error
    except OSError as error:
        raise InputError(_("Cannot read {path}: {cause}.").format(path=path, cause=error.strerror)) from error


@contextmanager
def open_stream(path: Path, encoding: str | None) -> Iterator[Stream]:
    with explaining(path), path.open("rb") as file:
        yield Stream(path, file, encoding)
