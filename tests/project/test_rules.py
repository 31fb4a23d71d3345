import pytest

from tests.support import ADVERT_WORDS, read_csv, write_texts
from weibofilter_gui import InputError, Project
from weibofilter_gui.cli import main

POSTS = [
    "转发抽奖送手机",
    "转发求助：老人被困",
    "台风登陆",
    "台风天转发领券",
    "转发抽奖送手机",
    "Free CAT food",
    "category five",
]


@pytest.fixture
def small(project, tmp_path):
    project.import_file(write_texts(tmp_path / "small.csv", POSTS))
    return project


def test_labels_outrank_rules_and_the_first_rule_wins(small, tmp_path):
    small.add_rule("台风", "keep")
    small.add_rule("转发 -求助", "noise")
    small.add_rule("cat")
    assert small.decisions() == ["noise", "undecided", "keep", "noise", "noise", "noise", "undecided"]
    small.move_rule(3, 1)
    small.label({1: "keep"})
    small.export(tmp_path / "out.csv", "all")
    rows = [(row["wf_decision"], row["wf_decided_by"], row["wf_reason"]) for row in read_csv(tmp_path / "out.csv")]
    assert rows[3:6] == [
        ("keep", "rule", "rule: 台风"),
        ("keep", "copy", "copy of post 1"),
        ("noise", "rule", "rule: cat"),
    ]


def test_edits_undo_through_a_restart(small):
    small.add_rule("转发")
    small.add_rule("台风", "keep")
    small.edit_rule(1, "转发 -求助")
    small.edit_rule(2, enabled=False)
    small.remove_rule(1)
    small.close()
    with Project.open(small.path) as project:
        seen = []
        while project.rules():
            seen.append([str(rule) for rule in project.rules()])
            project.undo()
    assert seen == [
        ["keep (off): 台风"],
        ["noise: 转发 -求助", "keep (off): 台风"],
        ["noise: 转发 -求助", "keep: 台风"],
        ["noise: 转发", "keep: 台风"],
        ["noise: 转发"],
    ]


def test_figures_and_conflicts(small):
    small.label({1: "noise", 2: "keep"})
    small.add_rule("转发")
    small.add_rule("台风", "keep")
    forwarding, typhoon = small.rule_figures()
    assert (forwarding.hits, forwarding.only, forwarding.label_count) == (4, 3, "1 of 2")
    assert (str(forwarding.conflict), str(typhoon.conflict)) == ("shares 1 with 台风", "loses 1 to 转发")


def test_a_preview_changes_nothing(small):
    small.label({2: "keep"})
    preview = small.preview_rule("转发")
    assert [each.tolist() for each in (preview.matched, preview.changed, preview.disagreeing)] == [
        [1, 2, 4, 5],
        [1, 4, 5],
        [2],
    ]
    assert small.rules() == []


def test_the_exception_that_her_labels_call_for_is_suggested(project, tmp_path):
    posts = [f"转发 {word} {number}" for word in ("抽奖", "手机", "求助") for number in range(4)]
    project.import_file(write_texts(tmp_path / "a.csv", posts))
    project.label({number: "keep" if number > 8 else "noise" for number in range(1, 13)})
    assert project.refine_rule("转发")[0].rule.text == "转发 -求助"
    assert "抽奖" not in [each.rule.text for each in project.refine_rule("转发")]
    assert "转发 -求助" in [each.rule.text for each in project.refine_rule("转发 抽奖 -求助")]


def test_proposals_explain_the_run_and_decide_nothing(labelled):
    labelled.run()
    before, proposals = labelled.decisions(), labelled.learned_rules()
    assert {rule.label for rule in proposals} == {"keep", "noise"}
    assert all(set(rule.required) & set(ADVERT_WORDS) for rule in proposals if rule.label == "noise")
    assert all(figures.run_agreement > 0.75 for figures in labelled.rule_figures(proposals))
    assert labelled.decisions() == before
    labelled.adopt_rules(proposals)
    assert not labelled.snapshot().run_is_stale


def test_rule_sets_round_trip_in_order(small, tmp_path):
    small.add_rule("台风", "keep")
    small.add_rule('"a, b" -"-_-"', enabled=False)
    small.move_rule(2, 1)
    small.export_rules(tmp_path / "rules.txt")
    with Project.create(tmp_path / "other.wbf") as other:
        other.import_rules(tmp_path / "rules.txt")
        assert other.rules() == small.rules()
    with pytest.raises(InputError, match="source files"):
        small.export_rules(tmp_path / "small.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
def test_a_blacklist_imports_as_it_is(small, tmp_path, encoding):
    (tmp_path / "list.txt").write_bytes(
        "# 广告黑名单\r\n抽奖\r\n\r\n#每日签到#\r\nFree cat \r\n-_-\r\n抽奖\r\n".encode(encoding)
    )
    small.import_rules(tmp_path / "list.txt")
    assert [rule.required for rule in small.rules()] == [("抽奖",), ("#每日签到#",), ("free cat",), ("-_-",)]


def test_a_bad_line_imports_nothing(small, tmp_path):
    (tmp_path / "rules.txt").write_text('noise: 抽奖\nkeep: "台风\n', encoding="utf-8")
    with pytest.raises(InputError, match=r"Line 2 of rules\.txt"):
        small.import_rules(tmp_path / "rules.txt")
    assert small.rules() == []


def test_the_command_edits_and_lists(small, capsys):
    def rules(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["rules", str(small.path), *arguments])
        return stop.value.code, capsys.readouterr().out

    assert "noise (off): 转发 抽奖" in rules("--starter")[1]
    assert "4 decisions would change" in rules("--add", "转发", "--preview")[1]
    rules("--adopt", "1", "--starter")
    rules("--add", "台风", "--as", "keep")
    rules("--disable", "2")
    assert [str(rule) for rule in small.rules()] == ["noise: 转发 抽奖", "keep (off): 台风"]
    assert rules("--delete", "3")[0] == 1
