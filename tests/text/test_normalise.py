import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from weibofilter_gui import Progress
from weibofilter_gui.text.copies import Copies
from weibofilter_gui.text.normalise import normalise_one


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ＡＢＣ１２３，Storm", "abc123,storm"),
        ("颱風過後", "台风过后"),
        ("看这里http://t.cn/Ab12x好的", "看这里 🔗 好的"),
        ("领券 O网页链接", "领券 🔗"),
        ("雨停了//@甲_1:太好了//@乙：真的", "雨停了 // 太好了 // 真的"),
        ("回复@甲:谢谢", "@ 谢谢"),
        ("\u200b风很大\ue627\u202e\xa0 展开全文c", "风很大"),
        ("风很大 收起全文d", "风很大"),
        ("风很大...全文", "风很大"),
        ('<a href="/n/x">@甲</a> 风&amp;雨<br />大<img alt="[泪]" src="x.png">', "@甲 风&雨 大[泪]"),
        ("👍🏻❤️", "👍❤"),
        (" \u200b\ufeff\n", ""),
    ],
)
def test_folds_variants_and_drops_debris(text, expected):
    assert normalise_one(text) == expected


@pytest.mark.parametrize(
    ("text", "content"),
    [
        ("#台风#地铁停运了#加油#", "地铁停运了"),
        ("现场 积水到腰了 L某用户的微博视频", "积水到腰了"),
        ("LOL比赛取消了L某用户的微博视频", "lol比赛取消了"),
        ("@甲体育馆还缺被子", "体育馆还缺被子"),
        ("<权力的游戏>停播", "<权力的游戏>"),
        ("救援全面展开", "展开"),
        ("1<b 且 c>2", "1<b 且 c>2"),
    ],
)
def test_keeps_the_posts_own_words(text, content):
    assert content in normalise_one(text)


@given(
    st.lists(
        st.sampled_from(["转发微博", "轉發微博", "转发微博\u200b", "", " ", "下雨", "rain", "RAIN"])
        | st.text(max_size=5)
    )
)
def test_copies_are_exactly_the_posts_with_equal_normalised_text(texts):
    copies = Copies.find(pl.Series(texts, dtype=pl.String), Progress())
    normalised = [normalise_one(text) for text in texts]
    assert copies.texts.to_list() == list(dict.fromkeys(normalised))
    assert [copies.texts[int(place)] for place in copies.text_of_post] == normalised
    assert copies.first_post.tolist() == [normalised.index(text) + 1 for text in copies.texts]
