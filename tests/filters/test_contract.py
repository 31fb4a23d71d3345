"""What every method in the registry must do."""

import shutil

import numpy as np
import pytest

from tests.support import cancelling_at, made_up_posts, write_texts
from weibofilter_gui import Cancelled, InputError, Project
from weibofilter_gui.filters import METHODS

pytestmark = pytest.mark.parametrize("method", METHODS)


def form(method, as_published):
    """`auto` comes from no paper."""
    return {} if method == "auto" else {"as_published": as_published}


def test_learns_from_twenty_labels(labelled, truth, method):
    labelled.run(method)
    assert np.mean(np.array(labelled.decisions()) == truth) > 0.8


@pytest.mark.parametrize("as_published", [False, True])
@pytest.mark.parametrize("texts", [["甲", "乙"], ["下雨了", "", "领券", "下雨", "!"]])
def test_one_label_of_each_class_is_enough(project, tmp_path, method, texts, as_published):
    project.import_file(write_texts(tmp_path / "few.csv", texts))
    project.label({1: "keep", 2: "noise"})
    project.run(method, **form(method, as_published))
    assert project.counts().undecided == 0


@pytest.mark.parametrize("as_published", [False, True])
def test_a_run_repeats_exactly_after_more_labels_and_posts(labelled, tmp_path, method, as_published):
    first = labelled.run(method, seed=3, **form(method, as_published))
    scores = labelled.snapshot().text_scores
    labelled.import_file(write_texts(tmp_path / "more.csv", made_up_posts(50, seed=1)))
    labelled.label({21: "noise", 1: "noise", 230: "keep"})
    labelled.repeat(first)
    np.testing.assert_array_equal(labelled.snapshot().text_scores[:200], scores)


def test_the_saved_filter_needs_no_cache(labelled, home, method):
    labelled.run(method)
    scores = labelled.snapshot().text_scores
    labelled.close()
    shutil.rmtree(home / "cache")
    with Project.open(labelled.path) as reopened:
        np.testing.assert_array_equal(reopened.snapshot().text_scores, scores)


def test_cancelling_leaves_no_run(labelled, method):
    with pytest.raises(Cancelled):
        labelled.run(method, progress=cancelling_at("Learning"))
    assert labelled.runs() == []


def test_a_wrong_setting_is_named(labelled, method):
    with pytest.raises(InputError, match="no setting 'colour'"):
        labelled.run(method, colour="red")
    with pytest.raises(InputError, match="sample_size must be a whole number"):
        labelled.run(method, sample_size="many")
