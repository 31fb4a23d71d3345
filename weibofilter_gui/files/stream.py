"""A file, gzipped or not, as lines of text."""

import codecs
import gzip
import io
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

import chardet

from weibofilter_gui.errors import InputError
from weibofilter_gui.i18n import _

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs"]

_HEAD_BYTES = 1 << 18
_GZIP = b"\x1f\x8b"
_OTHER_FORMATS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1", b"%PDF", b"SQLite format")


class _Undecodable(threading.local):
    count = 0


_undecodable = _Undecodable()


def _replace_and_count(error: UnicodeError) -> tuple[str, int]:
    _undecodable.count += 1
    return "\N{REPLACEMENT CHARACTER}", cast(UnicodeDecodeError, error).end


codecs.register_error("weibofilter-count", _replace_and_count)


def _detect_encoding(head: bytes) -> str | None:
    return chardet.detect(head, include_encodings=ENCODINGS, no_match_encoding="gb18030", compat_names=False)[
        "encoding"
    ]


class TextStream:
    """Use it on the thread that opened it, where its undecodable characters are counted."""

    def __init__(self, path: Path, file: BinaryIO, encoding: str | None) -> None:
        self.name = path.name
        self._file, self._size = file, path.stat().st_size
        zipped = file.read(len(_GZIP)) == _GZIP
        file.seek(0)
        data = cast(BinaryIO, gzip.GzipFile(fileobj=file)) if zipped else file
        head = data.read(_HEAD_BYTES)
        data.seek(0)
        if head.startswith(_OTHER_FORMATS):
            raise InputError(_("{file} is not a CSV or JSON Lines file. Save it as one.").format(file=self.name))
        encoding = encoding or _detect_encoding(head)
        if not encoding:
            raise InputError(_("{file} does not hold text.").format(file=self.name))
        try:
            self.lines = io.TextIOWrapper(data, encoding, errors="weibofilter-count", newline="")
        except LookupError:
            raise InputError(_("{encoding!r} is not the name of an encoding.").format(encoding=encoding)) from None
        self.encoding = encoding.lower()
        self.head = head.decode(encoding, errors="replace").removeprefix("\ufeff")
        self.head_is_whole = len(head) < _HEAD_BYTES
        _undecodable.count = 0
        if self.lines.read(1) != "\ufeff":
            self.lines.seek(0)
            _undecodable.count = 0

    @property
    def undecodable(self) -> int:
        return _undecodable.count

    @property
    def fraction_read(self) -> float:
        return self._file.tell() / max(self._size, 1)


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[TextStream]:
    try:
        with path.open("rb") as file:
            yield TextStream(path, file, encoding)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(_("{file} is a damaged or incomplete gzip file.").format(file=path.name)) from error
    except UnicodeError as error:
        raise InputError(_("{file} is not in the chosen encoding. Choose another.").format(file=path.name)) from error
    except OSError as error:
        raise InputError(_("Cannot read {path}: {cause}.").format(path=path, cause=error.strerror)) from error
