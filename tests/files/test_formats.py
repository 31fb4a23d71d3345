import gzip
import json
import re
import zipfile
from datetime import datetime

import openpyxl
import pandas as pd
import pytest

from tests.support import SHARED, needs_shared, write_book, write_csv, write_texts
from weibofilter_gui import InputError, Project
from weibofilter_gui.files.roles import Roles
from weibofilter_gui.files.source import ReadOptions

TEXTS = ["地铁停运了，大家绕开望潮路", "雨靴买一送一，私信领券"]
POSTS = [{"id": 4812345678901231 + place, "text": text} for place, text in enumerate(TEXTS)]
SAMPLES = json.loads((SHARED / "samples/expected.json").read_bytes()) if SHARED.is_dir() else []


def texts_of(project):
    return [post.text for post in project.posts()]


@needs_shared
@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["file"])
def test_each_sample_reads_as_expected_and_exports(project, tmp_path, sample, zipped):
    def trimmed(texts):
        return [re.sub("[\u200b\ufeff\ufffd€\ud800-\udfff]", "", text).strip() for text in texts]

    path = SHARED / "samples" / sample["file"]
    if zipped:
        data, path = gzip.compress(path.read_bytes()), tmp_path / f"{path.name}.gz"
        path.write_bytes(data)
    project.import_file(path)
    posts = project.posts()
    assert trimmed(post.text for post in posts) == trimmed(sample["texts"])
    assert sample["ids"] in (None, [post.id for post in posts])
    assert (posts[0].time and f"{posts[0].time:%Y-%m-%d %H:%M}") == sample["first_time"]
    for suffix in ("xlsx", "csv", "jsonl", "parquet"):
        project.export(tmp_path / f"out.{suffix}", "all", exact_text=True)
        with Project.temporary() as again:
            again.import_file(tmp_path / f"out.{suffix}")
            assert texts_of(again) == texts_of(project)


def cards(*posts):
    group = [{"card_type": 9, "mblog": post} for post in posts[1:]]
    return {"ok": 1, "data": {"cards": [{"mblog": posts[0]}, {"card_group": [{"desc": "相关用户"}, *group]}]}}


@pytest.mark.parametrize(
    "written",
    [
        json.dumps(POSTS),
        json.dumps(POSTS, indent=2),
        "".join(json.dumps(post, indent=2) for post in POSTS),
        json.dumps({"user": {"id": 1, "education": [{"school": "甲"}]}, "weibo": POSTS}),
        json.dumps(cards(*POSTS)),
        "\n".join(json.dumps(cards(post)) for post in POSTS),
        json.dumps(cards(POSTS[0], POSTS[1] | {"text": "雨靴...全文", "longText": {"longTextContent": TEXTS[1]}})),
        "\n".join(json.dumps(post | {"comments": [{"text": "顶"}]}) for post in POSTS),
        json.dumps([{"_id": {"$oid": "5f"}} | post | {"id": {"$numberLong": str(post["id"])}} for post in POSTS]),
        *(pd.DataFrame(POSTS).to_json(orient=orient) for orient in ("columns", "index", "split", "table")),
    ],
)
def test_posts_are_found_in_any_json(project, tmp_path, written):
    (tmp_path / "a.json").write_text(written, encoding="utf-8")
    project.import_file(tmp_path / "a.json")
    assert [(post.id, post.text) for post in project.posts()] == [(str(post["id"]), post["text"]) for post in POSTS]


@pytest.mark.parametrize("wrap", [list, lambda posts: {"weibo": posts}])
def test_long_json_is_read_across_its_blocks(project, tmp_path, wrap):
    posts = [{"text": "雨" * (number % 90), "n": -1.5e9, "is": True} for number in range(9000)]
    (tmp_path / "a.json").write_text(json.dumps(wrap(posts)))
    project.import_file(tmp_path / "a.json")
    assert texts_of(project) == [post["text"] for post in posts]


def test_the_sheet_with_posts_is_found_and_another_can_be_chosen(project, tmp_path):
    rows = [
        ["台风数据"],
        [],
        [None, "id", "微博内容", "发布日期"],
        [None, 12.0, TEXTS[0], datetime(2024, 8, 12, 17, 1)],
    ]
    path = write_book(tmp_path / "a.xls", notes=[["说明"]] * 9, posts=rows, more=[["text"], [TEXTS[1]]])
    assert project.import_file(path).remarks == {"title_rows": 1, "other_sheets": 11}
    assert (project.posts()[0].id, project.posts()[0].time) == ("12", datetime(2024, 8, 12, 17, 1))
    project.import_file(path, sheet="more")
    assert texts_of(project) == TEXTS
    with pytest.raises(InputError, match="It has: notes, posts, more"):
        project.import_file(path, sheet="less")


def test_a_lone_column_may_stand_anywhere_under_a_title(project, tmp_path):
    project.import_file(
        write_book(tmp_path / "a.xlsx", posts=[[], [None, "台风数据"], [], [None, "正文"], [None, TEXTS[0]]])
    )
    project.import_file(write_csv(tmp_path / "a.csv", [["台风数据"], [], ["正文"], [TEXTS[1]]]))
    assert texts_of(project) == TEXTS


def test_the_report_counts_what_is_unusual(project, tmp_path):
    rows = [["4.81E+15", "雨", "昨天 04:44"], ["2", "雨", "03/04/2024"], ["3", " ", "2024-08-12"], ["4", "风", ""]]
    report = project.import_file(write_csv(tmp_path / "a.csv", [["id", "text", "time"], *rows]))
    assert report.remarks == dict.fromkeys(("damaged_ids", "yearless_times", "unread_times", "blank", "copies"), 1)
    assert project.import_file(write_texts(tmp_path / "b.csv", ["风", "雷"])).remarks == {"copies": 1}


def test_a_folder_gives_its_new_files_in_order_and_names_the_others(project, tmp_path):
    (folder := tmp_path / "抓取 结果" / "inner").mkdir(parents=True)
    for page in (10, 2):
        write_texts(folder / f"page{page}.csv", [f"第{page}页"])
    (folder / "1.txt").write_text("用户信息\n用户昵称：甲\n用户id: 1\n\n微博内容: \n1:下雨了\n", encoding="utf-8")
    write_csv(
        folder / "users.csv", [["用户id", "昵称", "微博数", "粉丝数", "简介"], ["1", "甲", "2", "3", "爱看云的人"]]
    )
    (folder / "empty.json").write_text(json.dumps({"user": {"about": "爱看云的人"}, "weibo": []}))
    (folder / "~$page.xlsx").write_text("lock")
    assert "text report" in project.import_file(folder.parent).skipped[0]
    write_texts(folder / "page1.csv", ["第1页"])
    assert len(project.import_file(folder.parent).skipped) == 5
    assert texts_of(project) == ["第2页", "第10页", "第1页"]


def test_the_label_column_may_be_in_only_one_of_several_files(project, tmp_path):
    paths = write_texts(tmp_path / "a.csv", ["风"]), write_csv(tmp_path / "b.csv", [["text", "y"], ["雨", "keep"]])
    with pytest.raises(InputError, match="has a column 'z'"):
        project.import_files([(path, ReadOptions(Roles(label="z"))) for path in paths])
    project.import_files([(path, ReadOptions(Roles(label="y"))) for path in paths])
    assert project.labels() == {2: "keep"}


def zip_bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", b" " * 50_000_000)


def far_cell(path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active["XFD1048576"] = "text", "雨", "x"
    book.save(path)


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda path: path.write_bytes(gzip.compress(b"text\n" + b"a\n" * 25_000_000)), "times its size"),
        (zip_bomb, "times its size"),
        (far_cell, "limit"),
        (lambda path: path.write_text("text\n" + "a" * 9_000_000), "limit"),
        (lambda path: path.write_text(json.dumps({"text": "a" * 1_000_001})), "limit is 1,000,000"),
        (lambda path: path.write_text('{"text": "a", "b":' + "[" * 70 + "]" * 70 + "}"), "limit is 64"),
        (lambda path: path.write_text('{"a":' * 100_000), "limit is 64"),
        (lambda path: path.write_text("text,id" + ",x" * 3000 + "\na,1\n"), "too many columns"),
        (lambda path: path.write_text(json.dumps(POSTS)[:-1]), "cut short"),
    ],
)
def test_input_past_a_limit_is_refused(project, tmp_path, write, message):
    write(tmp_path / "big")
    with pytest.raises(InputError, match=message):
        project.import_file(tmp_path / "big")
    assert project.posts() == []
