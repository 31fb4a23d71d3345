import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import cancelling_at, read_csv, write_csv, write_texts
from weibofilter_gui import Cancelled, InputError, Project, ProjectError

ADDED = ["wf_decision", "wf_score", "wf_decided_by", "wf_reason"]


@pytest.mark.parametrize("name", ["out.csv", "out.csv.gz"])
def test_the_piles_add_up(labelled, tmp_path, name):
    labelled.run()
    piles = {}
    for pile in ("keep", "noise", "all"):
        count = labelled.export(tmp_path / name, pile)
        piles[pile] = read_csv(tmp_path / name)
        assert len(piles[pile]) == count
    assert [row["text"] for row in piles["all"]] == [post.text for post in labelled.posts()]
    assert [row["wf_decision"] for row in piles["all"]] == labelled.decisions()
    for pile in ("keep", "noise"):
        assert piles[pile] == [row for row in piles["all"] if row["wf_decision"] == pile]
    assert all((float(row["wf_score"]) > 0) == (row["wf_decision"] == "noise") for row in piles["all"][20:])


def test_each_decision_names_its_cause(project, tmp_path):
    project.import_file(write_texts(tmp_path / "a.csv", ["雨", "雨", "", "风"]))
    project.label({2: "keep"})
    project.export(tmp_path / "out.csv", "all")
    rows = read_csv(tmp_path / "out.csv")
    assert [row["wf_decided_by"] for row in rows] == ["copy", "label", "blank", ""]
    assert rows[0]["wf_reason"] == "copy of post 2"
    with pytest.raises(ProjectError, match="1 post is undecided"):
        project.export(tmp_path / "kept.csv")


def test_files_with_different_columns_go_out_whole(project, tmp_path):
    project.import_file(
        write_csv(tmp_path / "a.csv", [["text", "n", "n", "wf_decision"], ["雨", "007", "x", "old", "extra"]])
    )
    (tmp_path / "b.jsonl").write_text('{"text": "风\\ud83d", "user": {"id": 12345678901234567890}}', encoding="utf-8")
    project.import_file(tmp_path / "b.jsonl")
    project.export(tmp_path / "out.jsonl", "all")
    first, second = map(json.loads, (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines())
    assert list(first.values())[:4] == ["雨", "007", "x", "extra"]
    assert (list(first)[-4:], first["wf_decision"]) == (ADDED, "undecided")
    assert (second["text"], second["user"]) == ("风\ud83d", {"id": 12345678901234567890})


def test_no_post_becomes_a_formula_unless_asked(project, tmp_path):
    texts = ["=1+1", "@甲 你好", "-5", "+cmd", "a=b"]
    project.import_file(write_texts(tmp_path / "a.csv", texts))
    project.export(tmp_path / "out.csv", "all")
    assert [row["text"] for row in read_csv(tmp_path / "out.csv")] == ["'=1+1", "'@甲 你好", "-5", "'+cmd", "a=b"]
    project.export(tmp_path / "out.csv", "all", exact_text=True)
    assert [row["text"] for row in read_csv(tmp_path / "out.csv")] == texts


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("posts.csv", "source files"),
        ("台风 项目.wbf", "the project"),
        ("out.doc", "format"),
        ("no/out.csv", "no folder"),
    ],
)
def test_refuses_a_wrong_target(labelled, tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        labelled.export(tmp_path / name, "all")


def test_a_cancelled_export_leaves_the_old_file(labelled, tmp_path):
    (tmp_path / "out").mkdir()
    target = tmp_path / "out" / "clean.csv"
    target.write_text("old")
    with pytest.raises(Cancelled):
        labelled.export(target, "all", progress=cancelling_at("Exporting"))
    assert [path.read_text() for path in target.parent.iterdir()] == ["old"]


@given(st.lists(st.text(), min_size=1, max_size=5), st.sampled_from(["out.csv", "out.jsonl", "out.jsonl.gz"]))
def test_any_text_survives_a_round_trip(tmp_path_factory, texts, name):
    folder = tmp_path_factory.mktemp("trip")
    with Project.temporary() as project, Project.temporary() as again:
        project.import_file(write_csv(folder / "in.csv", [["id", "text"], *enumerate(texts)]), encoding="utf-8")
        project.export(folder / name, "all", exact_text=True)
        again.import_file(folder / name)
        assert [post.text for post in again.posts()] == texts
