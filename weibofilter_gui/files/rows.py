"""A batch of rows in the form that a project stores them: JSON Lines, so that nothing of a row is lost."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import orjson
import polars as pl


def unique_names(header: Sequence[str]) -> list[str]:
    """A name for each column, although a file may repeat a name or leave one out."""
    names: list[str] = []
    for place, cell in enumerate(header, start=1):
        name = cell if cell.strip() else f"column {place}"
        while name in names:
            name = f"{name} ({place})"
        names.append(name)
    return names


class Rows(ABC):
    def __init__(self, lines: bytes, header: Sequence[str]) -> None:
        self.lines = lines
        self.header = header

    def __len__(self) -> int:
        return self.lines.count(b"\n") + 1

    @abstractmethod
    def json_array(self) -> str:
        """One element for each row, which the store keeps as its text."""

    @abstractmethod
    def column(self, name: str) -> pl.Series:
        """The cells of a column as text, null where a row has none."""

    @abstractmethod
    def column_names(self) -> list[str]:
        """Every name that `column` takes."""

    @abstractmethod
    def json_lines(self, names: Sequence[str], added: pl.DataFrame) -> bytes:
        """The named columns followed by the added ones, as JSON Lines."""

    def table(self, names: Sequence[str]) -> pl.DataFrame:
        return pl.DataFrame({name: self.column(name) for name in names})


class TableRows(Rows):
    """Rows of a table, each an array of its cells. A row may be shorter than the header."""

    @cached_property
    def _cells(self) -> pl.Series:
        return pl.Series([self.lines]).cast(pl.String).str.split("\n").item().str.json_decode(pl.List(pl.String))

    def json_array(self) -> str:
        return (b"[" + self.lines.replace(b"\n", b",") + b"]").decode()

    def column(self, name: str) -> pl.Series:
        names = self.column_names()
        place = names.index(name) if name in names else len(names)
        return self._cells.list.get(place, null_on_oob=True).alias(name)

    def column_names(self) -> list[str]:
        return unique_names(self.header)

    def json_lines(self, names: Sequence[str], added: pl.DataFrame) -> bytes:
        return self.table(names).hstack(added).write_ndjson().encode()


class ObjectRows(Rows):
    """JSON objects. A nested value is the column `outer.inner`."""

    @cached_property
    def _objects(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.lines.split(b"\n")]

    def json_array(self) -> str:
        # As strings, because crawlers write NaN, which SQLite's JSON parser refuses.
        return orjson.dumps(self.lines.decode().split("\n")).decode()

    def column(self, name: str) -> pl.Series:
        return pl.Series(name, [_as_text(_look_up(row, name)) for row in self._objects], dtype=pl.String)

    def column_names(self) -> list[str]:
        return list(dict.fromkeys(path for row in self._objects for path in _paths(row)))

    def json_lines(self, names: Sequence[str], added: pl.DataFrame) -> bytes:
        wanted = set(names)
        lines = (
            json.dumps({key: value for key, value in row.items() if key in wanted} | more, ensure_ascii=False) + "\n"
            for row, more in zip(self._objects, added.iter_rows(named=True), strict=True)
        )
        # Half an emoji goes out as the escape that it came in as.
        return "".join(lines).encode(errors="backslashreplace")


def _paths(row: dict[str, Any]) -> Iterator[str]:
    for key, value in row.items():
        if isinstance(value, dict) and value:
            yield from (f"{key}.{path}" for path in _paths(value))
        else:
            yield key


def _look_up(value: Any, path: str) -> Any:
    if not isinstance(value, dict):
        return None
    if path in value:
        return value[path]
    outer, _dot, inner = path.partition(".")
    return _look_up(value.get(outer), inner) if inner else None


def _as_text(value: Any) -> str | None:
    if value is None or value != value:
        return None
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # Polars holds valid Unicode only, so half an emoji is left out here. The stored row keeps it.
    return text.encode(errors="ignore").decode()
