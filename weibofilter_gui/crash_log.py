"""Records an unexpected error: its kind and where it arose, but not its message, which may quote a post."""

import datetime
import platform
import traceback
from contextlib import suppress
from pathlib import Path

from weibofilter_gui.folders import data_folder
from weibofilter_gui.i18n import _
from weibofilter_gui.version import VERSION

_MAX_BYTES = 1 << 20


def log_path() -> Path:
    return data_folder() / "errors.log"


def record(error: BaseException) -> str:
    """Returns what to tell the user."""
    path, entry = log_path(), [f"\n{datetime.datetime.now():%Y-%m-%d %H:%M:%S} {VERSION} {platform.platform()}\n"]
    each: BaseException | None = error
    for _cause in range(5):
        if each:
            entry += [*traceback.format_tb(each.__traceback__), f"{type(each).__module__}.{type(each).__qualname__}\n"]
            each = each.__cause__ or each.__context__
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open(
            "w" if path.exists() and path.stat().st_size > _MAX_BYTES else "a", encoding="utf-8", errors="replace"
        ) as file:
            file.writelines(entry)
    if isinstance(error, MemoryError):
        return _("There was not enough memory for that. Your labels are safe.")
    return _("Something went wrong ({kind}). Your labels are safe. Details are in {path}.").format(
        kind=type(error).__name__, path=path
    )
