"""JSON and JSON Lines: finds the posts, whether they stand alone or inside a crawler's wrapping."""

import json
import re
from collections import Counter
from collections.abc import Generator, Iterator
from itertools import chain, islice
from typing import Any

from weibofilter_gui.errors import InputError
from weibofilter_gui.files import limits
from weibofilter_gui.files.json_values import JsonValues
from weibofilter_gui.files.reader import BATCH_ROWS, Reader
from weibofilter_gui.files.roles import names_text
from weibofilter_gui.files.rows import ObjectRows, Rows, leaves
from weibofilter_gui.files.stream import Stream
from weibofilter_gui.i18n import _

Row = dict[str, Any]

# m.weibo.cn puts each post under this key, in cards among other cards.
_CARD_POST = "mblog"
_VALUES_TO_JUDGE = 20


def _held(value: Any, stop_at: str | None = None, key: str = "") -> Iterator[tuple[str, Row]]:
    """Each object that stands in a list or a card, with the key that holds it."""
    for inner_key, inner in value.items() if isinstance(value, dict) else ((key, each) for each in value):
        if isinstance(inner, dict) and (isinstance(value, list) or inner_key == _CARD_POST):
            yield inner_key, inner
            if inner_key == stop_at:
                continue
        if isinstance(inner, dict | list):
            yield from _held(inner, stop_at, inner_key)


def _transposed(value: Row) -> list[Row] | None:
    """The rows of a table that pandas saved by column or by index, or of posts keyed by their ids."""
    parts = list(value.values())
    if value.keys() >= {"columns", "data"} and all(isinstance(value[key], list) for key in ("columns", "data")):
        rows = [row for row in value["data"] if isinstance(row, list) and len(row) == len(value["columns"])]
        names = [str(name) for name in value["columns"]]
        return [dict(zip(names, row, strict=True)) for row in rows] if len(rows) == len(value["data"]) else None
    if parts and all(isinstance(part, dict) for part in parts):
        if all(key.isdigit() for key in value):
            return parts
        if all(key.isdigit() for key in parts[0]) and all(part.keys() == parts[0].keys() for part in parts):
            return [{name: part[key] for name, part in value.items()} for key in parts[0]]
    if parts and all(isinstance(part, list) and len(part) == len(parts[0]) > 0 for part in parts):
        is_column = any(isinstance(part[0], str) for part in parts)
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)] if is_column else None
    return None


class JsonReader(Reader):
    format = "json"
    rows_type = ObjectRows

    @staticmethod
    def recognises(stream: Stream) -> bool:
        is_named_so = ".json" in stream.name.lower() and bool(re.search(r"^\s*[\[{]", stream.head, re.MULTILINE))
        return is_named_so or bool(re.match(r'\s*(\[\s*)?\{\s*["}]', stream.head))

    def batches(self) -> Generator[Rows, None, None]:
        posts, known = self._posts(), set[str]()
        while batch := list(islice(posts, BATCH_ROWS)):
            rows = [row for row, _text in batch]
            for row in rows:
                if not known.issuperset(row):
                    self._add_columns([key for key in row if key not in known])
                    known.update(row)
            lines = [text or json.dumps(row, ensure_ascii=False) for row, text in batch]
            limits.check_length(self.stream.name, max(map(len, lines)), limits.MAX_ROW_LENGTH)
            # Half an emoji is stored as the escape that it came in as.
            yield ObjectRows("\n".join(lines).encode(errors="backslashreplace"), self.header, rows)

    def _add_columns(self, names: list[str]) -> None:
        if any(re.search("[\ud800-\udfff]", name) for name in names):
            raise InputError(_("{file} has a column whose name is not valid text.").format(file=self.stream.name))
        self.header += names
        limits.check_columns(self.stream.name, len(self.header))

    def _posts(self) -> Iterator[tuple[Row, str | None]]:
        """With the text that each was written as, where that is one line."""
        reader = JsonValues(self.stream)
        values = iter(reader)
        first = list(islice(values, _VALUES_TO_JUDGE))
        objects = [value for value, _text in first if isinstance(value, dict)]
        if len(first) == len(objects) == 1 and (rows := _transposed(objects[0])) is not None:
            yield from ((row, None) for row in rows)
            return
        holder = self._holder(objects, is_alone=len(first) == 1)
        for value, text in chain(first, values):
            if isinstance(value, str):
                yield {"text": value}, None
            elif not isinstance(value, dict):
                raise reader.malformed()
            elif holder is None:
                yield value, None if "\n" in text or "\r" in text else text
            else:
                yield from self._unwrapped(value, holder)

    def _unwrapped(self, value: Row, holder: str) -> Iterator[tuple[Row, None]]:
        found = False
        for key, inner in _held(value, holder):
            if key == holder:
                found = True
                yield inner, None
            elif not any(inner_key == holder for inner_key, _each in _held(inner, holder)):
                self.remarks["other_objects"] += 1
        self.remarks["other_objects"] += not found

    def _has_text(self, row: Row) -> bool:
        return any(
            isinstance(value, str) and (names_text(path.rpartition(".")[2]) or path in self.expected_names)
            for path, value in leaves(row)
        )

    def _holder(self, values: list[Row], is_alone: bool) -> str | None:
        """The key under which these values hold their posts, or None if they are posts themselves."""
        held = [each for value in values for each in islice(_held(value), 2000)]
        if any(key == _CARD_POST for key, _row in held):
            return _CARD_POST
        if any(map(self._has_text, values)):
            return None
        # The outermost list with texts comes first, so a post's own comments are not taken for the posts.
        for key, row in held:
            if self._has_text(row):
                return key
        if not is_alone or not values:
            return None
        # A crawl that found nothing is a wrapping around an empty list, and no post itself.
        empty = [path.rpartition(".")[2] for path, value in leaves(values[0]) if value == []]
        keys = Counter([key for key, _row in held] or empty)
        return keys.most_common(1)[0][0] if keys else None
