"""Reads JSON a value at a time: the lines of JSON Lines, objects that follow one another, or the elements of arrays."""

import json
import re
from collections.abc import Iterator
from typing import Any

from weibofilter_gui.errors import InputError
from weibofilter_gui.files import limits
from weibofilter_gui.files.stream import Stream
from weibofilter_gui.i18n import _

_GAP = re.compile(r"[\s,\ufeff]*")
_BLOCK = 1 << 18
# An error this near the end of what has been read may only mean that the value goes on.
_LONGEST_TOKEN = 64


def _is_deeper(value: Any, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    return not depth or any(
        _is_deeper(each, depth - 1) for each in (value.values() if isinstance(value, dict) else value)
    )


class JsonValues:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._text, self._place, self._lines_before, self._ended = "", 0, 0, False
        # A hook in Python lets other threads run while a long value is parsed.
        self._decoders = json.JSONDecoder(), json.JSONDecoder(object_hook=lambda each: each)

    def __iter__(self) -> Iterator[tuple[Any, str]]:
        """Each value, with its text as written."""
        in_array = False
        while mark := self._next_mark():
            if mark == "[]"[in_array]:
                in_array = not in_array
                self._place += 1
            else:
                yield self._value()
        if in_array:
            raise self.malformed()

    def malformed(self, place: int | None = None) -> InputError:
        line = self._lines_before + self._text.count("\n", 0, self._place if place is None else place) + 1
        message = _("Line {line} of {file} is not valid JSON for posts. The file may have been cut short.")
        return InputError(message.format(line=line, file=self._stream.name))

    def _next_mark(self) -> str:
        while True:
            self._place = _GAP.match(self._text, self._place).end()  # type: ignore[union-attr]
            if self._place + _LONGEST_TOKEN < len(self._text) or self._ended:
                return self._text[self._place : self._place + 1]
            self._read_on()

    def _value(self) -> tuple[Any, str]:
        while True:
            try:
                value, end = self._decoders[len(self._text) > 8 * _BLOCK].raw_decode(self._text, self._place)
            except json.JSONDecodeError as error:
                is_cut = error.pos + _LONGEST_TOKEN > len(self._text) or error.msg.startswith("Unterminated string")
                if self._ended or not is_cut:
                    raise self.malformed(min(error.pos, len(self._text.rstrip()))) from None
                if error.msg.startswith("Unterminated string"):
                    limits.check_length(self._stream.name, len(self._text) - error.pos, limits.MAX_ROW_LENGTH)
                self._read_on()
            except RecursionError:
                raise self._too_deep() from None
            except ValueError:
                raise self.malformed() from None
            else:
                text, self._place = self._text[self._place : end], end
                brackets = len(text) > 2 * limits.MAX_JSON_DEPTH and text.count("{") + text.count("[")
                if brackets > limits.MAX_JSON_DEPTH and _is_deeper(value, limits.MAX_JSON_DEPTH):
                    raise self._too_deep()
                return value, text

    def _too_deep(self) -> InputError:
        message = _("{file} is nested too deeply: the limit is {limit} levels.")
        return InputError(message.format(file=self._stream.name, limit=limits.MAX_JSON_DEPTH))

    def _read_on(self) -> None:
        """Several times as much as is waiting, so that a long value is parsed only a few times."""
        self._lines_before += self._text.count("\n", 0, self._place)
        parts = [self._text[self._place :]]
        limits.check_size(self._stream.name, 2 * len(parts[0]), limits.MAX_WHOLE_BYTES)
        parts += [self._stream.read(_BLOCK) for _block in range(1 + 3 * len(parts[0]) // _BLOCK)]
        self._text, self._place, self._ended = "".join(parts), 0, not parts[-1]
