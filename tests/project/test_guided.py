import random

import numpy as np
import pytest

from tests.support import ADVERT_WORDS, made_up_posts, read_csv, write_csv, write_texts
from weibofilter_gui.project.suggesting import describe_progress

ADVERT = "{}同学你好，本店新款运动鞋全场{}折，今晚八点准时开抢，数量有限先到先得，详情请看主页置顶"
NAMES = "小王 小李 阿珍 大伟 老陈 莉莉 小周 阿强".split()


def test_suggestions_hunt_for_a_rare_class(project, tmp_path):
    posts = made_up_posts(1200)
    adverts = [text for text, label in posts.items() if label == "noise"][:12]
    texts = [text for text, label in posts.items() if label == "keep"] + adverts
    project.import_file(write_texts(tmp_path / "a.csv", texts))
    for _round in range(5):
        project.label({post.number: posts[post.text] for post in project.suggest(4)}, "suggested")
    assert "noise" in project.labels().values()


def test_suggestions_are_doubtful_and_never_copies(labelled, tmp_path, truth):
    labelled.import_file(write_texts(tmp_path / "again.csv", [*made_up_posts(), ""]))
    labelled.run()
    posts = labelled.suggest(500)
    assert sorted(post.number for post in posts) == list(range(21, 201))
    sureness = np.abs(labelled.snapshot().text_scores[[post.number - 1 for post in posts]])
    assert sureness[:10].max() < np.median(sureness)


def test_background_runs_replace_each_other_unless_exported(labelled, truth, tmp_path):
    exported = labelled.relearn()
    labelled.export(tmp_path / "out.csv")
    for number in range(21, 45):
        labelled.label({number: truth[number - 1]}, "suggested")
        last = labelled.relearn()
    assert labelled.runs() == [exported, last]
    assert labelled.relearn() is None
    assert describe_progress(labelled.snapshot()).startswith("Your last 5 labels changed")
    chosen = labelled.run("svm")
    labelled.undo()
    assert (labelled.relearn(), labelled.runs()) == (None, [exported, chosen])


def test_a_slip_is_the_most_doubted_label(labelled, truth):
    clear = next(post.number for post in labelled.posts()[40:] if sum(word in post.text for word in ADVERT_WORDS) == 0)
    labelled.label(dict(enumerate(truth[:40], start=1)) | {clear: "noise"}, "random")
    assert labelled.doubtful_labels()[0] == clear


def test_bulk_labels_on_one_advert_do_no_harm(labelled, tmp_path, truth):
    labelled.import_file(
        write_texts(tmp_path / "b.csv", [ADVERT.format(NAMES[each % 8], each) for each in range(3000)])
    )
    right = []
    for _step in range(2):
        labelled.run()
        right.append(np.mean(np.array(labelled.decisions()[:200]) == truth))
        labelled.label_all(labelled.near_copies(1)[0], "noise")
    assert len(labelled.labels()) == 3020
    assert right[1] >= right[0] - 0.01


def test_near_copies_are_not_posts_that_share_a_hashtag_or_a_quote(project, tmp_path):
    chance, quoted = (
        random.Random(0),
        "台风今天下午在沿海登陆，中心附近最大风力十四级，气象台已经发布红色预警，请大家不要外出",
    )
    own = ["".join(chance.sample(sorted(set(ADVERT + quoted) - set("{}，")), 12)) for _each in range(6)]
    texts = [
        *(ADVERT.format(name, number) for number, name in enumerate(NAMES)),
        *(f"#{quoted[:30]}#{words}" for words in own[:3]),
        *(f"{words}//@气象台:{quoted}" for words in own[3:]),
        "好",
        "好",
    ]
    project.import_file(write_texts(tmp_path / "a.csv", texts))
    assert [group.tolist() for group in project.near_copies()] == [list(range(1, 9)), [15, 16]]
    project.export(tmp_path / "out.csv", "all", copies="one")
    assert [row["wf_copies"] for row in read_csv(tmp_path / "out.csv")] == ["8", *"111111", "2"]


def test_only_rows_fetched_twice_are_dropped(project, tmp_path):
    rows = [
        ("4811234567890123", "雨"),
        ("4811234567890123", "雨"),
        ("4811234567890123", "风"),
        ("4811234567890124", "雨"),
    ]
    rows += [("4.81E+15", "雨"), ("4.81E+15", "雨"), ("", "雨"), ("", "雨")]
    project.import_file(write_csv(tmp_path / "a.csv", [("id", "text"), *rows]))
    project.export(tmp_path / "out.csv", "all", copies="fetched-once")
    assert [(row["id"], row["text"]) for row in read_csv(tmp_path / "out.csv")] == rows[1:]


@pytest.mark.parametrize("method", ["auto", "foil"])
def test_reasons_name_words_of_the_post(labelled, tmp_path, method):
    labelled.run(method, **({"rules_for": "noise"} if method == "foil" else {}))
    labelled.export(tmp_path / "out.csv", "noise")
    rows = [row for row in read_csv(tmp_path / "out.csv") if row["wf_decided_by"] == "model"]
    words = [row["wf_reason"].removeprefix("words: ").split() for row in rows]
    assert all(word in row["text"] for row, named in zip(rows, words, strict=True) for word in named)
    assert np.mean([named[0] in ADVERT_WORDS for named in words]) > 0.9


def test_the_threshold_outlives_a_run_of_its_method_and_can_be_undone(labelled):
    labelled.run()
    kept = labelled.counts().keep
    labelled.set_threshold(1.5)
    labelled.run()
    assert labelled.counts().keep > kept
    labelled.undo()
    assert labelled.counts().keep == kept
