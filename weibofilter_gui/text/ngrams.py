"""Paper 000's N-grams, cut at punctuation, found for thousands of posts at once.

A token is one Chinese character or symbol, one word of an alphabetic script, one number or one emoticon.
A gram is a token, or two neighbouring tokens of a segment. Grams are hashed, so no Python object is made.
"""

import unicodedata
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import polars as pl
from scipy import sparse

BUCKET_BITS = 22
BUCKETS = 1 << BUCKET_BITS
CHUNK = 1 << (32 - BUCKET_BITS)
_PIECE_LENGTH, _MOST_PIECES = 4, 20

_SPACE, _PUNCTUATION, _CHARACTER, _LETTER, _DIGIT, _EMOTICON = range(6)
_LONGEST_EMOTICON = 8
_UNSPACED_SCRIPTS = ((0x0E00, 0x0F00), (0x2E80, 0xA000), (0xAC00, 0xD7B0), (0xF900, 0xFB00))
_MIX = np.uint64(0x9E3779B97F4A7C15)
_PAIR = np.uint64(0xC2B2AE3D27D4EB4F)
_POWERS = np.cumprod(np.full(64, 0x100000001B3, dtype=np.uint64))
_NUMBER_SHAPE, _POST_LENGTH, _PIECE = np.uint64(1 << 40), np.uint64(1 << 41), np.uint64(1 << 42)


@dataclass(frozen=True)
class Grams:
    """Occurrences of grams in some texts. Offsets count characters of the texts joined by line breaks."""

    rows: np.ndarray
    buckets: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


@cache
def _kinds() -> np.ndarray:
    by_category = {"L": _LETTER, "M": _LETTER, "N": _DIGIT, "P": _PUNCTUATION, "Z": _SPACE, "C": _SPACE}
    kinds = np.full(0x110000, _CHARACTER, dtype=np.uint8)
    kinds[:0x10000] = [by_category.get(unicodedata.category(chr(code))[0], _CHARACTER) for code in range(0x10000)]
    for first, end in _UNSPACED_SCRIPTS:
        block = kinds[first:end]
        block[block >= _LETTER] = _CHARACTER
    return kinds


def _ranges(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every position in the given ranges, and its offset within its range."""
    offsets = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    return np.repeat(starts, lengths) + offsets, offsets


def _mark_emoticons(codes: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Give each `[泪]` its own kind, in place, and return where they start."""
    breaks = np.flatnonzero(kinds <= _PUNCTUATION)
    opens, closes = breaks[:-1], breaks[1:]
    lengths = closes - opens + 1
    found = (codes[opens] == ord("[")) & (codes[closes] == ord("]")) & (lengths <= _LONGEST_EMOTICON + 2)
    kinds[_ranges(opens[found], lengths[found])[0]] = _EMOTICON
    return opens[found]


def _hash_runs(codes: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    positions, offsets = _ranges(starts, lengths)
    terms = codes[positions] * _POWERS[offsets % len(_POWERS)]
    return np.add.reduceat(terms, np.cumsum(lengths) - lengths)


@dataclass(frozen=True)
class _Tokens:
    codes: np.ndarray
    keys: np.ndarray
    kinds: np.ndarray
    rows: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    def grams(self, keys: np.ndarray, first: np.ndarray | slice, last: np.ndarray | slice | None = None) -> Grams:
        keys = (keys ^ (keys >> np.uint64(29))) * _MIX
        buckets = (keys >> np.uint64(64 - BUCKET_BITS)).astype(np.uint32)
        return Grams(self.rows[first], buckets, self.starts[first], self.ends[first if last is None else last])


def _tokenise(texts: pl.Series, text_lengths: np.ndarray) -> _Tokens:
    codes = np.frombuffer((texts.str.join("\n").item() + "\n").encode("utf-32-le"), dtype=np.uint32)
    kinds = _kinds().take(codes)
    emoticons = _mark_emoticons(codes, kinds)
    begins = kinds < _LETTER
    begins[0] = True
    begins[1:] |= kinds[1:] != kinds[:-1]
    begins[emoticons] = True
    edges = np.flatnonzero(begins)
    visible = np.flatnonzero(kinds[edges] != _SPACE)
    starts, ends = edges[visible], edges[visible + 1]

    keys, kinds = codes[starts].astype(np.uint64), kinds[starts]
    runs = np.flatnonzero(kinds >= _LETTER)
    keys[runs] = _hash_runs(codes, starts[runs], ends[runs] - starts[runs])
    rows = np.repeat(np.arange(len(texts), dtype=np.uint32), text_lengths + 1)[starts]
    return _Tokens(codes, keys, kinds, rows, starts, ends)


def _pairs(tokens: _Tokens, cut_at_punctuation: bool = True) -> Grams:
    # A space parts Chinese phrases as punctuation does, but merely separates the words of other scripts.
    is_run = tokens.kinds >= _LETTER
    spaced_words = is_run[1:] & is_run[:-1] & (tokens.rows[1:] == tokens.rows[:-1])
    joined = (tokens.starts[1:] == tokens.ends[:-1]) | spaced_words
    if cut_at_punctuation:
        in_segment = (tokens.kinds != _PUNCTUATION) & (tokens.kinds != _EMOTICON)
        joined &= in_segment[1:] & in_segment[:-1]
    first = np.flatnonzero(joined)
    second = first + 1
    return tokens.grams((tokens.keys[first] + np.uint64(1)) * _PAIR + tokens.keys[second], first, second)


def _signals(tokens: _Tokens, text_lengths: np.ndarray) -> list[Grams]:
    """The four-letter pieces of each long word, a shape for each number, and a length for each post."""
    lengths = tokens.ends - tokens.starts
    long_words = np.flatnonzero((tokens.kinds == _LETTER) & (lengths > _PIECE_LENGTH))
    piece_counts = np.minimum(lengths[long_words] - _PIECE_LENGTH + 1, _MOST_PIECES)
    starts = _ranges(tokens.starts[long_words], piece_counts)[0]
    pieces = sum(
        (tokens.codes[starts + step] * _POWERS[step] for step in range(_PIECE_LENGTH)), np.full(len(starts), _PIECE)
    )
    numbers = np.flatnonzero(tokens.kinds == _DIGIT)
    openers = np.flatnonzero(np.diff(tokens.rows.astype(np.int32), prepend=-1))
    sizes = tokens.grams(_POST_LENGTH + np.log2(text_lengths[tokens.rows[openers]]).astype(np.uint64), openers)
    return [
        tokens.grams(pieces, np.repeat(long_words, piece_counts)),
        tokens.grams(_NUMBER_SHAPE + lengths[numbers].astype(np.uint64), numbers),
        replace(sizes, ends=sizes.starts),
    ]


def find_grams(texts: pl.Series, signals: bool) -> list[Grams]:
    """The grams of normalised texts, kind by kind. `signals` adds punctuation and more that the paper lacks."""
    text_lengths = texts.str.len_chars().to_numpy().astype(np.int64)
    tokens = _tokenise(texts, text_lengths)
    singles = slice(None) if signals else np.flatnonzero(tokens.kinds != _PUNCTUATION)
    grams = [tokens.grams(tokens.keys[singles], singles), _pairs(tokens, cut_at_punctuation=not signals)]
    return grams + _signals(tokens, text_lengths) if signals else grams


def token_pairs(texts: pl.Series) -> Grams:
    return _pairs(_tokenise(texts, texts.str.len_chars().to_numpy().astype(np.int64)))


def count_grams(texts: pl.Series, signals: bool) -> sparse.csr_array:
    """How often each bucket occurs in each of at most `CHUNK` texts, up to 255."""
    # Row and bucket fit one 32-bit number, which sorts several times as fast as SciPy sums duplicates.
    shift = np.uint32(BUCKET_BITS)
    cells = np.concatenate([(grams.rows << shift) | grams.buckets for grams in find_grams(texts, signals)])
    cells.sort()
    is_first = np.ones(len(cells), dtype=bool)
    is_first[1:] = cells[1:] != cells[:-1]
    firsts = np.flatnonzero(is_first)
    counts = np.minimum(np.diff(firsts, append=len(cells)), 255).astype(np.uint8)
    cells = cells[firsts]
    pointers = np.append(np.searchsorted(cells, np.arange(len(texts), dtype=np.uint32) << shift), len(cells))
    buckets = (cells & np.uint32(BUCKETS - 1)).view(np.int32)
    return sparse.csr_array((counts, buckets, pointers.astype(np.int32)), shape=(len(texts), BUCKETS))
