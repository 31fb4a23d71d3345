"""The words that learned rules are made of: a base dictionary's, the corpus's own new words, and the user's."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from weibofilter_gui.arrays import Arrays
from weibofilter_gui.i18n import _
from weibofilter_gui.parallel import load
from weibofilter_gui.progress import Progress
from weibofilter_gui.rules.matching import coverage
from weibofilter_gui.rules.words import LETTERS
from weibofilter_gui.text.features import Features

_SAMPLE_TEXTS = 40_000
_SEGMENTED_AT_ONCE = 256
_HAN = r"^\p{Han}+$"
_EMOTICON = r"\[[^\[\]\s]{1,8}\]"
_LONGEST_NEW_WORD = 4
_FEWEST_USES = 4
# A new word's parts meet this many times as often as chance would have it, in this share of the rarer part's uses.
_LIFT, _COHESION = 40, 0.12
# A word stands in varied company. One with the same neighbour nearly every time is a piece of something longer.
_USUAL_NEIGHBOUR = 0.8
# The share of the texts that hold a string in which it must be a word of its own.
_STANDS_ALONE = 0.15
_NEVER_FIRST, _NEVER_LAST = (
    "的了是在和与也就都还又才不没有我你他她它这那把被给让对从到很太个着要会能而并或及为将",
    "的了着过",
)
# Words that say nothing of a topic: pronouns, numerals, adverbs, particles and the like.
_EMPTY_PARTS_OF_SPEECH = "cdmpqruy"
_EMPTY_ENGLISH = "an the of to in on at for and or is are was be it this that with as by from these so".split()


@cache
def _jieba() -> Any:
    # Imported late, because it loads its dictionary.
    return load("rjieba")


def _is_empty(word: str) -> bool:
    (first, part_of_speech), *_rest = _jieba().tag(word, False)
    return first == word and part_of_speech[0] in _EMPTY_PARTS_OF_SPEECH


def _tokens(texts: pl.Series, progress: Progress) -> pl.DataFrame:
    """The Chinese of the texts, cut by the base dictionary, which leaves an unknown word in pieces."""
    runs, parts = texts.str.replace_all(r"\P{Han}+", " "), []
    for start in range(0, len(runs), _SEGMENTED_AT_ONCE):
        progress.report(_("Finding words"), start / len(runs))
        joined = runs.slice(start, _SEGMENTED_AT_ONCE).str.join("\n").item() + "\n"
        parts.append(pl.Series(_jieba().cut(joined, False), dtype=pl.String))
    return pl.concat(parts).to_frame("word")


def _join_new_words(tokens: pl.DataFrame, progress: Progress) -> pl.DataFrame:
    """Join neighbouring tokens that belong together, as 三 and 胖 do, longest first."""
    word = pl.col("word")
    tokens = tokens.with_columns(uses=pl.len().over("word").cast(pl.Float64), han=word.str.contains(_HAN))
    words, inside = tokens["word"].clone(), np.zeros(len(tokens) + _LONGEST_NEW_WORD, dtype=bool)
    dropped = np.zeros(len(tokens), dtype=bool)
    for size in range(_LONGEST_NEW_WORD, 1, -1):
        progress.check()
        lengths = [word.str.len_chars().shift(-step) for step in range(size)]
        fits = (pl.sum_horizontal(lengths) <= _LONGEST_NEW_WORD) & (pl.min_horizontal(lengths) == 1)
        runs = tokens.select(
            place=pl.int_range(pl.len()),
            word=pl.concat_str(word.shift(-step) for step in range(size)),
            rarest=pl.min_horizontal(pl.col("uses").shift(-step) for step in range(size)),
            commonest=pl.max_horizontal(pl.col("uses").shift(-step) for step in range(size)),
            before=pl.when(pl.col("han")).then(word).shift(1),
            after=pl.when(pl.col("han")).then(word).shift(-size),
            fits=fits & pl.all_horizontal(pl.col("han").shift(-step) for step in range(size)),
        ).filter("fits", ~word.str.contains(f"^[{_NEVER_FIRST}]|[{_NEVER_LAST}]$"))
        count = pl.len().over("word")
        runs = runs.filter(
            count >= _FEWEST_USES,
            count >= _COHESION * pl.col("rarest"),
            count / pl.col("rarest") >= _LIFT * pl.col("commonest") / len(tokens),
        )
        runs = runs.filter(
            pl.col(side).count().over("word", side).max().over("word") <= _USUAL_NEIGHBOUR * count
            for side in ("before", "after")
        )
        places = runs["place"].to_numpy()
        free = ~inside[places[:, None] + np.arange(size)].any(axis=1) & (np.diff(places, prepend=-size) >= size)
        places = places[free]
        words.scatter(places, runs["word"].filter(free))
        inside[places[:, None] + np.arange(size)] = True
        dropped[places[:, None] + np.arange(1, size)] = True
    return words.filter(~dropped).to_frame("word")


def discover_words(texts: pl.Series, progress: Progress) -> list[str]:
    """The words of a corpus that at least two texts hold, commonest first."""
    texts = texts.gather(np.sort(np.random.default_rng(0).permutation(len(texts))[:_SAMPLE_TEXTS]))
    plain, word = texts.str.replace_all(_EMOTICON, " "), pl.col("word")
    tokens = _join_new_words(_tokens(plain, progress), progress).with_columns(text=(word == "\n").cum_sum())
    # One character is seldom a word alone, and as a rule it would match inside a hundred others.
    chinese = tokens.filter(word.str.contains(_HAN), word.str.len_chars() > 1)
    chinese = chinese.group_by("word").agg(alone=pl.col("text").n_unique()).filter(pl.col("alone") > 1)
    chinese = chinese.filter(pl.Series([not _is_empty(each) for each in chinese["word"]], dtype=pl.Boolean))
    others = texts.str.extract_all(f"{_EMOTICON}|[{LETTERS}]{{2,}}").list.unique()
    counted = others.filter(others.list.len() > 0).explode().alias("word").value_counts(name="alone")
    found = pl.concat([chinese, counted]).filter(pl.col("alone") > 1, ~word.is_in(_EMPTY_ENGLISH))
    # A rule matches inside longer words too, so a string that is nearly always part of one would mislead.
    holding = np.diff(coverage(texts, found["word"].to_list(), progress).indptr)
    found = found.filter(found["alone"] >= _STANDS_ALONE * holding)
    return found.sort("alone", "word", descending=[True, False])["word"].to_list()


def lexicon_of(features: Features, dictionary: Sequence[str], progress: Progress) -> list[str]:
    """The user's words first, so that they win a tie, and then the corpus's."""

    def build() -> Arrays:
        return {"words": np.array("\n".join(discover_words(features.texts, progress)))}

    return list(dict.fromkeys([*dictionary, *str(features.derived("lexicon", build)["words"]).split()]))
