"""The coverage engine: which texts hold which words, and so which texts a rule matches."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl
from scipy import sparse

from weibofilter_gui.i18n import _
from weibofilter_gui.parallel import WORKERS, map_chunks, map_ordered
from weibofilter_gui.progress import Progress
from weibofilter_gui.rules.rule import Rule
from weibofilter_gui.rules.words import LETTERS, needs_edges, pattern_of
from weibofilter_gui.words import Label

NO_RULE = -1

_CHUNK = 16384
# With more words than this, one pass of an Aho-Corasick automaton beats a scan for each.
_FEW_WORDS = 12
_MAX_REMEMBERED_HITS = 30_000_000
_ALPHABETIC = re.compile(f"[{LETTERS}]+")


def _scan(texts: pl.Series, word: str) -> np.ndarray:
    found = texts.str.contains(pattern_of(word)) if needs_edges(word) else texts.str.contains(word, literal=True)
    return found.to_numpy()


def coverage(texts: pl.Series, words: Sequence[str], progress: Progress) -> sparse.csc_array:
    """A boolean matrix with a row for each text and a column for each of the distinct `words`."""
    places = pl.DataFrame({"word": pl.Series(words, dtype=pl.String)}).with_row_index("column")
    literals = [word for word in words if not _ALPHABETIC.fullmatch(word)]
    finders = [pl.col("text").str.extract_many(literals, overlapping=True)] if literals else []
    if len(literals) < len(words):
        finders.append(pl.col("text").str.extract_all(_ALPHABETIC.pattern))

    def find(chunk: slice) -> sparse.csr_array:
        table = texts[chunk].to_frame("text").with_row_index("row")
        pairs = np.empty((2, 0), dtype=np.int32)
        for finder in finders:
            found = table.select("row", word=finder).filter(pl.col("word").list.len() > 0).explode("word")
            pairs = np.hstack(
                [pairs, found.join(places, on="word").select("row", "column").to_numpy().T], dtype=np.int32
            )
        return sparse.csr_array((np.ones(pairs.shape[1], dtype=bool), tuple(pairs)), shape=(len(table), len(words)))

    found = sparse.vstack(map_chunks(find, len(texts), _CHUNK, progress, _("Finding words")), format="csr").tocsc()
    for column, word in enumerate(words):
        if needs_edges(word) and not _ALPHABETIC.fullmatch(word):
            cells = slice(found.indptr[column], found.indptr[column + 1])
            found.data[cells] = _scan(texts.gather(found.indices[cells]), word)
    found.eliminate_zeros()
    return found


def rows_of(matrix: sparse.csc_array, column: int) -> np.ndarray:
    return matrix.indices[matrix.indptr[column] : matrix.indptr[column + 1]]


class Matcher:
    """Matches rules against normalised texts. It remembers each word's texts, so an edit scans only for new words."""

    def __init__(self, texts: pl.Series) -> None:
        self.texts = texts
        self._known: dict[str, np.ndarray] = {}

    def hits(self, rules: Sequence[Rule], progress: Progress) -> list[np.ndarray]:
        """For each rule, the rising places of the texts that it matches."""
        texts_with = self._find((word for rule in rules for word in rule.required + rule.excluded), progress)
        hits = []
        for rule in rules:
            rows, *others = sorted((texts_with[word] for word in rule.required), key=len)
            for other in others:
                rows = rows[np.isin(rows, other, kind="table")]
            for word in rule.excluded:
                rows = rows[np.isin(rows, texts_with[word], invert=True, kind="table")]
            hits.append(rows)
        return hits

    def first_matches(self, rules: Sequence[Rule], progress: Progress, only: Label | None = None) -> np.ndarray:
        """For each text, the place of the first enabled rule that matches it, or `NO_RULE`."""
        first = np.full(len(self.texts), NO_RULE, dtype=np.int32)
        places = [place for place, rule in enumerate(rules) if rule.enabled and only in (None, rule.label)][::-1]
        for place, rows in zip(places, self.hits([rules[place] for place in places], progress), strict=True):
            first[rows] = place
        return first

    def _find(self, words: Iterable[str], progress: Progress) -> dict[str, np.ndarray]:
        # Replaced and never changed, so threads need no lock.
        known, wanted = self._known, set(words)
        missing = sorted(wanted - known.keys())
        if not missing:
            return known
        if len(missing) > _FEW_WORDS:
            matrix = coverage(self.texts, missing, progress)
            found = {word: rows_of(matrix, column) for column, word in enumerate(missing)}
        else:
            found = {word: self._texts_with(word) for word in missing}
        if sum(map(len, known.values())) > _MAX_REMEMBERED_HITS:
            known = {word: known[word] for word in wanted & known.keys()}
        self._known = known = known | found
        return known

    def _texts_with(self, word: str) -> np.ndarray:
        size = len(self.texts) // WORKERS + 1
        parts = map_ordered(lambda part: _scan(self.texts.slice(part * size, size), word), range(WORKERS))
        return np.flatnonzero(np.concatenate(list(parts))).astype(np.int32)
