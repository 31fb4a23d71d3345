"""How much a file may hold. Each limit is far above real use, and keeps a bad file from exhausting the machine."""

from weibofilter_gui.errors import InputError
from weibofilter_gui.i18n import _

GIB = 1 << 30

# Unpacked, for one file of an import. `apply` streams, and takes any size.
MAX_FILE_BYTES = 16 * GIB
# For what can only be read whole: a workbook, or one JSON object that wraps all the posts.
MAX_WHOLE_BYTES = 2 * GIB
MAX_CELL_LENGTH = 1_000_000
MAX_ROW_LENGTH = 8_000_000
MAX_COLUMNS = 2000
MAX_JSON_DEPTH = 64

_MAX_PACKING, _HARMLESS_BYTES = 250, 32 << 20


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        message = _("{file} is too large: the limit is {limit} GiB, unpacked. Split it.")
        raise InputError(message.format(file=name, limit=limit // GIB))


def check_packing(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(_HARMLESS_BYTES, _MAX_PACKING * packed):
        message = _("{file} unpacks to more than {limit} times its size, which is past the limit.")
        raise InputError(message.format(file=name, limit=_MAX_PACKING))


def check_length(name: str, length: int, limit: int) -> None:
    if length > limit:
        message = _("{file} has a post or a row that is too long: the limit is {limit:,} characters.")
        raise InputError(message.format(file=name, limit=limit))


def check_columns(name: str, count: int) -> None:
    if count > MAX_COLUMNS:
        raise InputError(_("{file} has too many columns: the limit is {limit:,}.").format(file=name, limit=MAX_COLUMNS))
