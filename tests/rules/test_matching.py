import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from weibofilter_gui import Progress
from weibofilter_gui.rules.lexicon import discover_words
from weibofilter_gui.rules.matching import Matcher, coverage
from weibofilter_gui.rules.rule import Rule

ALPHABET = "领券朝abé12 .*["
texts = st.lists(st.text(ALPHABET, max_size=10), max_size=12)
words = st.text(ALPHABET, min_size=1, max_size=3)


def naive_holds(text, word):
    def glued(one, other):
        return any(one in run and other in run for run in ("abé", "12"))

    padded = f"|{text}|"
    return any(
        padded.startswith(word, at)
        and not glued(padded[at - 1], word[0])
        and not glued(word[-1], padded[at + len(word)])
        for at in range(1, len(padded))
    )


@given(texts, st.lists(st.tuples(st.lists(words, min_size=1, max_size=2), st.lists(words, max_size=2)), max_size=12))
def test_the_fast_matcher_agrees_with_a_naive_one(texts, terms):
    rules = [Rule(tuple(required), tuple(excluded)) for required, excluded in terms]
    expected = [
        [
            place
            for place, text in enumerate(texts)
            if all(naive_holds(text, word) for word in rule.required)
            and not any(naive_holds(text, word) for word in rule.excluded)
        ]
        for rule in rules
    ]
    series = pl.Series(texts, dtype=pl.String)
    assert [rows.tolist() for rows in Matcher(series).hits(rules, Progress())] == expected
    assert [Matcher(series).hits([rule], Progress())[0].tolist() for rule in rules] == expected


@given(texts, st.lists(words, unique=True, max_size=20))
def test_coverage_agrees_too(texts, words):
    found = coverage(pl.Series(texts, dtype=pl.String), words, Progress()).toarray()
    assert found.tolist() == [[naive_holds(text, word) for word in words] for text in texts]


def test_the_lexicon_finds_slang_and_no_fragments():
    befores, afters = "今天 听说 据报 原来 看来 难道".split(), "发言 出访 生气 登场 回应 失踪".split()
    filler = [f"天气预报说明天第{number}场会议照常举行，请各位同事按时参加" for number in range(200)]
    posts = [
        f"{before}{name}{after}" for name in ("孟山都", "喵汪汪", "朝鲜") for before in befores for after in afters
    ]
    found = set(discover_words(pl.Series(posts + filler), Progress()))
    assert {"孟山都", "喵汪汪", "朝鲜"} <= found
    assert not {"孟山", "山都", "喵汪", "朝"} & found
