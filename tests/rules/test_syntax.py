import pytest
from hypothesis import given
from hypothesis import strategies as st

from weibofilter_gui import InputError
from weibofilter_gui.rules.rule import Rule, with_added
from weibofilter_gui.rules.words import find_spans


@pytest.mark.parametrize(
    ("text", "required", "excluded"),
    [
        ("领券 私信 -求助", ("领券", "私信"), ("求助",)),
        ("  領券　ＦＲＥＥ －求助 ", ("领券", "free"), ("求助",)),
        ('"free  phone" -“not really”', ("free phone",), ("not really",)),
        ('e-mail "-_-" "a,b" "say ""hi"""', ("e-mail", "-_-", "a,b", 'say "hi"'), ()),
        ("抽奖 抽奖", ("抽奖",), ()),
        ("category -cat", ("category",), ("cat",)),
    ],
)
def test_reads_what_people_type(text, required, excluded):
    rule = Rule.parse(text)
    assert (rule.required, rule.excluded) == (required, excluded)
    assert Rule.parse(rule.text) == rule


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "at least one word"),
        ("-求助", "at least one word"),
        ('领券 "私信', "Close the quotation"),
        ("领券 - 求助", "after the minus"),
        ("领券，私信", "Separate words with spaces"),
        ("转发求助 -求助", "No post can match"),
        ('领券 ""', "nothing in it"),
        ("长" * 1001, "at most 1,000"),
    ],
)
def test_a_malformed_rule_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        Rule.parse(text)


@given(st.text('领券ab -－"“”\\([*,\ud83d\u200b\n', max_size=12))
def test_any_text_is_a_rule_that_reads_back_or_a_clear_error(text):
    try:
        rule = Rule.parse(text)
    except InputError:
        return
    assert Rule.parse(rule.text) == rule


def test_new_noise_rules_go_above_keep_rules():
    rules = [Rule.parse("甲"), Rule.parse("乙", "keep")]
    added = with_added(rules, [Rule.parse("丙"), Rule.parse("丁", "keep"), Rule.parse("甲", enabled=False)])
    assert list(map(str, added)) == ["noise (off): 甲", "noise: 丙", "keep: 乙", "keep: 丁"]


def test_highlights_fall_on_the_text_as_written():
    post = "😀\u200b領券 ＣＡＴ category cat"
    assert [post[start:end] for start, end in find_spans(post, ["领券", "cat"])] == ["領券", "ＣＡＴ", "cat"]
