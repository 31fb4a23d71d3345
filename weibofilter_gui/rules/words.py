"""When a word counts as present: anywhere in Chinese, but only whole in a script with spaces or in a number."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain

import polars as pl

from weibofilter_gui.text.normalise import fold

# Latin, Greek and Cyrillic, in a syntax that Python's and Polars' regular expressions share.
LETTERS = "a-zß-öø-ɏḀ-ỿͰ-ԯ"
_RUNS = {run: re.compile(f"[{run}]") for run in (LETTERS, "0-9")}
_SPECIAL = re.compile(r"([\\.+*?()|\[\]{}^$])")


def _run_of(character: str) -> str | None:
    return next((run for run, pattern in _RUNS.items() if pattern.match(character)), None)


def needs_edges(word: str) -> bool:
    return bool(_run_of(word[0]) or _run_of(word[-1]))


def pattern_of(word: str) -> str:
    """A regular expression whose first group is the word."""
    first, last = _run_of(word[0]), _run_of(word[-1])
    literal = _SPECIAL.sub(r"\\\1", word)
    return (f"(?:^|[^{first}])" if first else "") + f"({literal})" + (f"(?:[^{last}]|$)" if last else "")


@lru_cache(maxsize=4096)
def _compiled(word: str) -> re.Pattern[str]:
    return re.compile(pattern_of(word))


def holds(text: str, word: str) -> bool:
    return word in text and (not needs_edges(word) or _compiled(word).search(text) is not None)


@cache
def folded_characters() -> dict[str, str]:
    """Each character that normalisation changes by itself, with what it becomes."""
    codes = chain(range(0xD800), range(0xE000, 0x10000), range(0x1D400, 0x1D800), range(0x1F100, 0x1F400))
    table = pl.Series("old", list(map(chr, codes))).to_frame()
    table = table.with_columns(new=fold(table["old"]).str.to_lowercase())
    return dict(table.filter(pl.col("old") != pl.col("new")).iter_rows())


def find_spans(raw_text: str, words: Iterable[str]) -> list[tuple[int, int]]:
    """Where normalised words stand in a post as it was written, for highlighting."""
    folded = folded_characters()
    pieces = [folded.get(character, character) for character in raw_text]
    text, origins = "".join(pieces), [place for place, piece in enumerate(pieces) for _each in piece]
    spans = []
    for word in words:
        start = 0
        while word in text and (found := _compiled(word).search(text, start)):
            spans.append((origins[found.start(1)], origins[found.end(1) - 1] + 1))
            start = found.end(1)
    return sorted(spans)
