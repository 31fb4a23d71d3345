import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from tests.gui.analyst import wait_until
from tests.support import write_texts
from weibofilter_gui import ProjectError


@pytest.fixture
def opened(analyst, labelled):
    analyst.open(labelled.path)
    return labelled


def test_search_then_bulk_label_then_undo(analyst, opened):
    view, before = analyst.view("corpus").posts, opened.labels()
    hits = [post.number for post in opened.posts() if "领券" in post.text and "私信" in post.text]
    analyst.type(view.search, "領券 私信")
    wait_until(lambda: analyst.column(view.table, "number") == list(map(str, hits)))
    analyst.press("Return", "Ctrl+A", "N")
    assert opened.labels() == before | dict.fromkeys(hits, "noise")
    assert set(analyst.column(view.table, "decision")) == {"noise"}
    analyst.press("Ctrl+Z")
    assert opened.labels() == before


def test_typing_a_search_labels_nothing(analyst, opened):
    view = analyst.view("corpus").posts
    analyst.click_row(view.table, 0)
    analyst.press("Ctrl+F", "N", "K")
    assert (view.search.text().lower(), opened.history().position) == ("nk", 1)


def test_filter_and_sort(analyst, opened):
    analyst.click("run")
    view = analyst.view("corpus").posts
    analyst.choose(view.decision, "Noise")
    header = view.table.horizontalHeader()
    spot = header.rect().center()
    spot.setX(header.sectionViewportPosition(2) + 15)
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    analyst.settle()
    scores = list(map(float, analyst.column(view.table, "score")))
    assert (len(scores), scores) == (opened.counts().noise, sorted(scores))


def test_each_key_is_on_disk_before_the_next_post_shows(analyst, opened):
    view, seen = analyst.view("label"), {}
    for key, label in [("Left", "keep"), ("Right", "noise")] * 5:
        seen[view.current_post.number] = label
        analyst.press(key, settle=False)
        assert seen.items() <= opened.labels().items()
    analyst.settle()
    assert len(seen) == 10
    assert view.current_post.number not in seen


def test_stepping_back_retraces_skips_and_labels(analyst, opened):
    view = analyst.view("label")
    first = view.current_post
    analyst.press("K")
    second = view.current_post
    analyst.press("S")
    assert view.current_post not in (first, second)
    analyst.press("U")
    assert (view.current_post, first.number in opened.labels()) == (second, True)
    analyst.press("U")
    assert (view.current_post, first.number in opened.labels()) == (first, False)


def test_a_label_that_cannot_be_saved_does_not_move_on(analyst, opened, monkeypatch):
    def full_disk(*_arguments):
        raise ProjectError("The disk is full.")

    view = analyst.view("label")
    post = view.current_post
    monkeypatch.setattr(analyst.session.project, "label_all", full_disk)
    analyst.press("K")
    assert (view.current_post, analyst.banner) == (post, "The disk is full.")


def test_html_in_a_post_stays_text(analyst, project, tmp_path):
    project.import_file(write_texts(tmp_path / "a.csv", ["<h1>大风</h1><img src=x>"]))
    analyst.open(project.path)
    assert analyst.view("label").post.toPlainText() == "<h1>大风</h1><img src=x>"
    labels = [each for each in analyst.window.findChildren(QLabel) if each.text()]
    assert {each.textFormat() for each in labels} == {Qt.TextFormat.PlainText}


def test_the_empty_boundary_leads_to_a_run(analyst, opened):
    view = analyst.view("boundary")
    analyst.click("next_step")
    assert view.table.isVisible()


def test_the_plot_and_the_table_pick_each_other(analyst, opened):
    analyst.click("run")
    view = analyst.view("boundary")
    texts = analyst.column(view.table, "text")
    analyst.click_row(view.table, 2)
    assert (view.picked, view.detail.post.toPlainText()) == (view.listed[2], texts[2])
    neighbours = [each.text() for each in view.detail.neighbours.findChildren(QLabel)]
    assert neighbours.count("your label") == sum("distance" in each for each in neighbours) == 5

    row = int(np.argmax(view.boundary.scores[view.listed]))
    QTest.mouseClick(view.plot.viewport(), Qt.MouseButton.LeftButton, pos=view.plot.position_of(view.listed[row]))
    assert view.table.selected_rows().tolist() == [row]
    analyst.press("C")
    assert opened.labels()[view.boundary.numbers[view.listed[row]]] == "noise"
    assert analyst.column(view.table, "label")[row] == "noise"


def test_the_slider_walks_the_rounds(analyst, opened):
    opened.run("psvm-knn")
    analyst.session.refresh()
    view = analyst.view("boundary")
    last = len(view.listed)
    view.slider.setFocus()
    analyst.press("Home")
    assert view.boundary.round == 0
    assert not view.boundary.changed.any()
    assert 0 < len(view.listed) < last
    analyst.click(next(chip for chip in view.chips.buttons() if chip.text().startswith("Pseudo")))
    assert set(analyst.column(view.table, "event")) == {"Pseudo-labelled"}
