import gzip
import json
from datetime import datetime
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import cancelling_at, write_csv, write_texts
from weibofilter_gui import Cancelled, InputError
from weibofilter_gui.files import stream
from weibofilter_gui.files.source import ReadOptions, open_file

TEXTS = [
    "#台风#地铁停运了，大家绕开望潮路",
    '安置点还缺被子，"能带的"请带上\n地址见图',
    "=_= 又淋成落汤鸡[泪]",
    "转发微博",
]
HEADER = ["id", "用户昵称", "微博正文", "转发数", "发布时间"]
ROWS = [[f"481234567890123{n}", f"用户{n}", text, "3", f"2024-08-12 17:0{n}"] for n, text in enumerate(TEXTS)]


def texts_of(project):
    return [post.text for post in project.posts()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_finds_encoding_separator_and_columns(project, tmp_path, encoding, delimiter):
    project.import_file(write_csv(tmp_path / "a.csv", [HEADER, *ROWS], encoding, delimiter=delimiter))
    first = project.posts()[0]
    assert texts_of(project) == TEXTS
    assert (first.number, first.id, first.author, first.time) == (
        1,
        "4812345678901230",
        "用户0",
        datetime(2024, 8, 12, 17),
    )


def test_skipped_rows_are_reported(project, tmp_path):
    rows = [["台风数据"], [], HEADER, *ROWS[:2], ["\ufeffid", *HEADER[1:]], *ROWS[2:], [""] * 5, ["  "]]
    report = project.import_file(write_csv(tmp_path / "a.csv", rows))
    assert texts_of(project) == TEXTS
    assert report.remarks == {"title_rows": 1, "repeated_headers": 1, "empty_rows": 2}


def test_a_file_without_a_header_loses_no_row(project, tmp_path):
    project.import_file(write_csv(tmp_path / "a.csv", ROWS))
    assert texts_of(project) == TEXTS
    assert project.posts()[1].time == datetime(2024, 8, 12, 17, 1)


def test_a_post_a_line(project, tmp_path):
    lines = ["rain, and wind", '"quoted", she said', "more rain, more wind"]
    (tmp_path / "a.txt").write_text("\n".join(lines))
    project.import_file(tmp_path / "a.txt")
    assert texts_of(project) == lines


def test_gzipped_json_lines_with_nested_columns(project, tmp_path):
    rows = [
        {"user": {"_id": "1", "nick_name": "甲"}, "_id": 4812345678901231, "content": "大雨\ud83d", "n": float("nan")}
    ]
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    project.import_file(tmp_path / "a.jsonl.gz")
    (post,) = project.posts()
    assert (post.text, post.id, post.author) == ("大雨", "4812345678901231", "甲")


@pytest.mark.parametrize(
    ("written", "time"),
    [
        ("2022/9/12 17:00", datetime(2022, 9, 12, 17)),
        ("2021年03月11日 20:58 转赞人数超过10", datetime(2021, 3, 11, 20, 58)),
        ("2021-03-11T12:58:00Z", datetime(2021, 3, 11, 20, 58)),
        ("Tue Jul 21 20:20:03 +0800 2015", datetime(2015, 7, 21, 20, 20, 3)),
        ("1700000000", datetime(2023, 11, 15, 6, 13, 20)),
        ("01月01日 23:38", None),
        ("3小时前", None),
        ("05-03-12 10:00", None),
        ("44816.5", datetime(2022, 9, 12, 12)),
        ("9/13/2022 5:00 PM", datetime(2022, 9, 13, 17)),
        ("12.09.2022", datetime(2022, 9, 12)),
        ("Sep 12, 2022 17:00", datetime(2022, 9, 12, 17)),
        ("12-Sep-2022", datetime(2022, 9, 12)),
        ("9/12/2022", None),
    ],
)
def test_times_are_beijing_time_and_no_year_is_invented(project, tmp_path, written, time):
    project.import_file(write_csv(tmp_path / "a.csv", [["text", "time"], ["雨", written]]))
    assert project.posts()[0].time == time


def test_labels_come_only_when_asked_for_and_are_never_guessed(project, tmp_path):
    path = write_csv(tmp_path / "a.csv", [["text", "spam"], ["雨", "0"], ["券", "1.0"], ["风", ""], ["云", " Keep"]])
    with pytest.raises(InputError, match="holds '0', '1'"):
        project.import_file(path, label="spam")
    project.import_file(path, label="spam", label_values={"0": "keep", "1": "noise"})
    assert project.labels() == {1: "keep", 2: "noise", 4: "keep"}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", {}, "holds no posts"),
        (b"id,text\n", {}, "holds no posts"),
        (b"id,text\n1,fine\n", {"text": "body"}, "no column 'body'. Its columns are: id, text"),
        (b'id,text\n1,"never closed\n2,lost\n', {}, "quotation mark"),
        (b'{"text": "a"}\n{"text": \n', {}, "Line 2"),
        (gzip.compress(b"text\nrain\n" * 99)[:-12], {}, "damaged or incomplete"),
        ("text\n今天下了很大的雨\n".encode("gb18030"), {"encoding": "utf-8"}, "cannot be decoded as utf-8"),
        (b"text\nrain\n", {"encoding": "klingon"}, "not the name of an encoding"),
        (b"a,b\n1,2\n3,4\n", {}, "looks like the text"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(labelled, tmp_path, content, options, message):
    (tmp_path / "bad.csv").write_bytes(content)
    with pytest.raises(InputError, match=message):
        labelled.import_file(tmp_path / "bad.csv", **options)
    assert len(labelled.posts()) == 200


def test_the_same_file_twice_is_noticed(labelled, tmp_path):
    with pytest.raises(InputError, match="same file"):
        labelled.import_file(tmp_path / "posts.csv")


def test_a_cancelled_import_leaves_nothing(project, tmp_path):
    with pytest.raises(Cancelled):
        project.import_file(write_texts(tmp_path / "big.csv", ["雨"] * 9000), progress=cancelling_at("Importing"))
    project.import_file(write_texts(tmp_path / "small.csv", ["风"]))
    assert texts_of(project) == ["风"]


CELLS = st.text(st.sampled_from('雨a ,"\r\n\t\\\ufeff\0}'), max_size=4)


@given(
    st.lists(
        st.one_of(st.lists(CELLS, min_size=2, max_size=2), st.just(["id", "text"]), st.lists(CELLS, max_size=3)),
        max_size=30,
    )
)
def test_the_size_of_a_block_does_not_matter(tmp_path_factory, rows):
    path = write_csv(tmp_path_factory.mktemp("blocks") / "a.csv", [["id", "text"], ["1", "雨"], *rows])

    def read(size):
        with patch.object(stream, "_BLOCK_OF_LINES", size), open_file(path, ReadOptions(encoding="utf-8")) as file:
            lines = [line for fields in file.batches() for line in fields.rows.lines.split(b"\n")]
            return list(map(json.loads, lines)), file.source()

    assert read(1) == read(20) == read(10_000)
