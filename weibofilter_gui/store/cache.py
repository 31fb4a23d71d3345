"""Whatever can be worked out again from a project, kept in the user's cache folder."""

import uuid
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from weibofilter_gui.arrays import Arrays, Cache, Kept, read_arrays, write_arrays
from weibofilter_gui.folders import cache_folder

MAX_BYTES = 4 << 30
# Raise this when normalisation or features change, so that no old entry is read.
_FORMAT = 3


class DiskCache(Cache):
    """The entries of one corpus. One that is missing, damaged or cannot be saved is simply built again."""

    def __init__(self, corpus_key: str) -> None:
        self._folder, self._key = cache_folder(), corpus_key

    def keep(
        self,
        name: str,
        build: Callable[[], Kept],
        to_arrays: Callable[[Kept], Arrays],
        from_arrays: Callable[[Arrays], Kept],
    ) -> Kept:
        path = self._path(name)
        with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), path.open("rb") as file:
            arrays = read_arrays(file)
            path.touch()
            return from_arrays(arrays)
        built = build()
        with suppress(OSError):
            self._save(path, to_arrays(built))
        return built

    def drop(self, name: str) -> None:
        with suppress(OSError):
            self._path(name).unlink()

    def _path(self, name: str) -> Path:
        return self._folder / f"{self._key}-{name}-{_FORMAT}.wbfcache"

    def _save(self, path: Path, arrays: Arrays) -> None:
        # Private, because entries hold the text of posts.
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._make_room(sum(array.nbytes for array in arrays.values()))
        partial = path.with_stem(uuid.uuid4().hex)
        try:
            with partial.open("wb") as file:
                write_arrays(file, arrays, compress=False)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    def _make_room(self, needed: int) -> None:
        entries = [(path.stat(), path) for path in self._folder.glob("*.wbfcache")]
        for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
            needed += status.st_size
            if needed > MAX_BYTES:
                path.unlink(missing_ok=True)
