import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import write_csv, write_texts
from weibofilter_gui import InputError, Project, ProjectError


@pytest.fixture
def small(project, tmp_path):
    project.import_file(write_texts(tmp_path / "a.csv", ["转发微博", "地铁停运", "轉發微博", "", "转发微博 ", "领券"]))
    return project


def test_a_label_then_the_newest_copy_then_blankness_decides(small):
    small.label({1: "noise"})
    assert small.decisions() == ["noise", "undecided", "noise", "noise", "noise", "undecided"]
    small.label({3: "keep", 4: "keep"})
    assert small.decisions() == ["noise", "undecided", "keep", "keep", "keep", "undecided"]
    small.undo()
    assert small.decisions()[4] == "noise"
    assert small.labels() == {1: "noise"}


def test_reposts_of_different_posts_are_not_copies(project, tmp_path):
    rows = [["正文", "源微博正文"], ["转发微博", "求助"], ["转发微博", "抽奖"], ["转发微博", "抽奖"]]
    project.import_file(write_csv(tmp_path / "a.csv", rows))
    project.label({2: "noise"})
    assert project.decisions() == ["undecided", "noise", "noise"]


def test_undo_and_redo_survive_a_restart(small):
    small.label({2: "keep"})
    small.label_all([1, 2, 6], "noise")
    small.undo()
    small.close()
    with Project.open(small.path) as reopened:
        assert reopened.labels() == {2: "keep"}
        reopened.redo()
        assert reopened.labels() == {1: "noise", 2: "noise", 6: "noise"}
        assert reopened.redo() is None


@pytest.mark.parametrize("labels", [{1: "keep", 7: "keep"}, {0: "keep"}, {1: "spam"}, {"1": "keep"}, {1.5: "keep"}])
def test_a_bad_label_changes_nothing(small, labels):
    with pytest.raises(InputError):
        small.label(labels)
    assert small.history().position == 0


def test_a_label_survives_the_death_of_the_process(small):
    script = (
        "import os, sys; from weibofilter_gui import Project; Project.open(sys.argv[1]).label({2: 'keep'}); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, small.path], check=False).returncode == 9
    assert small.labels() == {2: "keep"}


def test_suggestions_are_unlabelled_distinct_and_not_blank(small):
    assert sorted(post.number for post in small.suggest(10)) == [1, 2, 6]
    assert small.suggest(2, seed=4) == small.suggest(2, seed=4)
    small.label({5: "noise"})
    assert sorted(post.number for post in small.suggest(10)) == [2, 6]


def test_a_run_needs_both_classes(small):
    small.label({1: "keep", 3: "noise"})
    with pytest.raises(ProjectError, match="one post labelled keep and a different one"):
        small.run()


edits = st.dictionaries(st.integers(1, 3), st.sampled_from(["keep", "noise", None]), min_size=1)


@given(st.lists(edits | st.sampled_from(["undo", "redo"]), max_size=12))
def test_the_log_behaves_like_a_stack_of_states(tmp_path_factory, steps):
    with Project.temporary() as project:
        project.import_file(write_texts(tmp_path_factory.mktemp("log") / "a.csv", "甲乙丙"))
        past, future = [{}], []
        for step in steps:
            if isinstance(step, dict):
                project.label(step)
                past, future = [*past, {post: label for post, label in (past[-1] | step).items() if label}], []
            elif step == "undo" and project.undo():
                future.append(past.pop())
            elif step == "redo" and project.redo():
                past.append(future.pop())
            assert project.labels() == past[-1]
