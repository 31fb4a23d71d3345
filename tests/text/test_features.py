from collections import Counter

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import made_up_posts
from weibofilter_gui import Progress
from weibofilter_gui.text.features import Encoded, Features
from weibofilter_gui.text.ngrams import count_grams, find_grams
from weibofilter_gui.text.normalise import normalise
from weibofilter_gui.text.spaces import SPACES


def grams_of(text, signals=False):
    found = find_grams(pl.Series([text]), signals)
    return Counter(text[start:end] for each in found for start, end in zip(each.starts, each.ends, strict=True))


def test_grams_never_cross_punctuation_or_a_space():
    assert grams_of("大风,大雨 停电") == Counter(["大", "风", "大", "雨", "停", "电", "大风", "大雨", "停电"])


def test_english_grams_are_words_and_pairs_of_words():
    assert set(grams_of("power is out. stay in")) == {
        "power",
        "is",
        "out",
        "stay",
        "in",
        "power is",
        "is out",
        "stay in",
    }


def test_an_emoticon_is_one_gram():
    assert set(grams_of("雨[允悲][泪]")) == {"雨", "[允悲]", "[泪]"}


def test_long_words_share_their_pieces():
    flooded, flooding, crowded = count_grams(pl.Series(["flooded", "flooding", "crowded"]), True).tolil().rows
    assert len(set(flooded) & set(flooding)) == len(["floo", "lood"])
    assert set(flooded) & set(crowded) != set(flooded) & set(flooding)


@pytest.mark.parametrize(("threshold", "kept"), [(0, 7), (1, 3), (2, 1)])
def test_only_grams_strictly_above_the_threshold_are_kept(threshold, kept):
    # 大 occurs three times, 风 and 大风 twice, and 雨, 大雨, 了 and 风了 once.
    encoded = Features(pl.Series(["大风", "大雨", "大风了"])).encoded("unit-counts", threshold, Progress())
    assert len(encoded.space.vocabulary) == kept


@given(st.lists(st.text("大风雨ab1 ,[]😀", max_size=12), min_size=1, max_size=6))
def test_a_texts_grams_do_not_depend_on_its_neighbours(texts):
    texts = normalise(pl.Series(texts))
    together = count_grams(texts, True)
    for row in range(len(texts)):
        assert (together[[row]] != count_grams(texts[row : row + 1], True)).nnz == 0


@pytest.mark.parametrize("space", SPACES)
def test_quick_scores_equal_the_product_with_unit_vectors(space):
    texts = normalise(pl.Series(list(made_up_posts())))
    encoded = Features(texts).encoded(space, 1, Progress())
    vectors = encoded.vectors(np.arange(len(texts)))
    weights = np.random.default_rng(0).normal(size=vectors.shape[1]).astype(np.float32)
    scores = encoded.products(weights, Progress())
    if space != "counts":
        # The scales are kept in half precision.
        np.testing.assert_allclose(vectors.power(2).sum(axis=1), 1, rtol=np.finfo(np.float16).eps)
    np.testing.assert_allclose(scores, vectors @ weights, atol=1e-4)
    alone = Encoded.of_texts(encoded.space, texts[7:8], Progress()).products(weights, Progress())
    assert alone[0] == scores[7]
