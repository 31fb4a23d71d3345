from tests.gui.analyst import wait_until
from tests.project.test_guided import ADVERT, NAMES
from tests.support import made_up_posts, write_texts


def test_the_filter_learns_behind_her_and_she_resumes_at_the_same_post(analyst, project, tmp_path):
    truth = made_up_posts()
    project.import_file(write_texts(tmp_path / "a.csv", truth))
    analyst.open(project.path)
    view = analyst.view("label")
    for _each in range(14):
        analyst.press({"keep": "Left", "noise": "Right"}[truth[view.post.toPlainText()]], settle=False)
        next_post = view.current_post
        analyst.settle()
        assert view.current_post == next_post
    assert (project.counts().undecided, len(project.runs()), project.snapshot().run_is_stale) == (0, 1, False)
    assert "Your last" in view.advice.text()
    view.side.note.setFocus()
    analyst.press("A", "D", "S")
    analyst.press("Ctrl+W")
    analyst.open(project.path)
    assert (analyst.view("label").current_post, project.definition().lower()) == (next_post, "ads")


def test_labelling_the_hits_of_a_search(analyst, labelled):
    analyst.open(labelled.path)
    view = analyst.view("label")
    analyst.type(view.search, "领券")
    wait_until(lambda: not view.search.pause.isActive())
    analyst.press("Return")
    analyst.press("N", "N")
    assert ["领券" in post.text for post in labelled.posts(set(labelled.labels()) - set(range(21)))] == [True, True]


def test_a_doubted_label_is_put_right(analyst, labelled, truth):
    labelled.label(dict(enumerate(truth[:60], start=1)) | {61: "noise"}, "random")
    analyst.open(labelled.path)
    view = analyst.view("label")
    analyst.click_row(view.side.table, analyst.column(view.side.table, "text").index(labelled.posts([61])[0].text))
    analyst.press("K")
    assert labelled.labels()[61] == "keep"


def test_one_key_labels_a_group_but_not_what_she_has_read(analyst, labelled, tmp_path):
    labelled.import_file(write_texts(tmp_path / "b.csv", [ADVERT.format(name, 5) for name in NAMES * 3]))
    labelled.label({201: "keep"})
    analyst.open(labelled.path)
    view = analyst.view("corpus")
    analyst.click(view.chip(view.groups))
    assert [analyst.column(view.groups.table, key)[0] for key in ("posts", "wordings")] == ["24", "8"]
    analyst.press("N")
    assert labelled.decisions()[200:] == ["keep"] + ["noise"] * 23


def test_the_slider_counts_before_it_moves_the_threshold(analyst, labelled):
    labelled.run()
    analyst.open(labelled.path)
    view, kept = analyst.view("corpus").threshold, labelled.counts().keep
    view.slider.setFocus()
    analyst.press("End", settle=False)
    promised = view.counts.text()
    wait_until(lambda: labelled.counts().keep > kept)
    assert promised == f"{labelled.counts().keep} kept (+{labelled.counts().keep - kept})"
