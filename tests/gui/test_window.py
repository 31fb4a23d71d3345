from collections import Counter

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from tests.support import made_up_posts, read_csv, write_book, write_csv, write_texts
from weibofilter_gui import Project
from weibofilter_gui.gui import window
from weibofilter_gui.gui.dialogs.advanced import AdvancedDialog
from weibofilter_gui.gui.dialogs.exporting import ExportDialog
from weibofilter_gui.gui.dialogs.importing import ImportDialog
from weibofilter_gui.words import Pile


def start_import(analyst, path):
    analyst.click("import")
    analyst.pick_file(path)
    return analyst.dialog(ImportDialog)


def test_from_an_empty_window_to_exported_files(analyst, tmp_path):
    truth = made_up_posts()
    texts = [*truth, *list(truth)[:30], ""]
    dialog = start_import(
        analyst, write_csv(tmp_path / "crawl.csv", [["id", "微博正文"], *enumerate(texts)], "gb18030")
    )
    assert dialog.table.model().index(0, 0).data() == texts[0]
    analyst.click(dialog.ok)
    assert "Imported 231 posts" in analyst.banner

    label_view = analyst.view("label")
    for _each in range(16):
        analyst.press({"keep": "K", "noise": "N"}[truth[label_view.post.toPlainText()]])
    analyst.click("run")
    boundary_view = analyst.view("boundary")
    corrected, was = (analyst.column(boundary_view.table, key)[0] for key in ("text", "svm"))
    analyst.press("X", "Ctrl+R")

    piles = {}
    for pile in Pile:
        analyst.click("export")
        dialog = analyst.dialog(ExportDialog)
        analyst.choose(dialog.format, "CSV")
        analyst.click(dialog.piles.button(pile.code))
        analyst.click(dialog.ok)
        piles[pile] = read_csv(tmp_path / f"crawl-{pile}.csv")
    assert [row["微博正文"] for row in piles["all"]] == texts
    assert len(piles["keep"]) + len(piles["noise"]) == 231
    assert Counter(row["wf_decided_by"] for row in piles["all"])["label"] == 17
    assert corrected in [row["微博正文"] for row in piles["keep" if was.startswith("noise") else "noise"]]
    assert sum(truth[row["微博正文"]] == "keep" for row in piles["keep"]) > 0.8 * len(piles["keep"])
    assert f"{len(piles['keep'])} keep" in analyst.window.status.counts.text()


def test_the_import_dialog_asks_what_label_values_mean(analyst, tmp_path):
    dialog = start_import(analyst, write_csv(tmp_path / "a.csv", [["text", "spam"], ["雨", "0"], ["券", "1"]]))
    analyst.choose(dialog.roles["label"], "spam")
    for row, meaning in enumerate(("keep", "noise")):
        assert not dialog.ok.isEnabled()
        analyst.choose(dialog.meanings.itemAt(row, dialog.meanings.ItemRole.FieldRole).widget(), meaning)
    analyst.click(dialog.ok)
    assert analyst.session.project.labels() == {1: "keep", 2: "noise"}


def test_a_failed_first_import_leaves_no_project(analyst, tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n" + "1,rain\n" * 9000 + '2,"never closed\n')
    analyst.click(start_import(analyst, tmp_path / "a.csv").ok)
    assert "quotation mark" in analyst.banner
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_cancel_stops_a_run(analyst, labelled, tmp_path):
    labelled.import_file(write_texts(tmp_path / "more.csv", made_up_posts(5000, seed=1)))
    analyst.open(labelled.path)
    analyst.click("run", settle=False)
    analyst.click(analyst.window.status.cancel)
    assert "Cancelled" in analyst.banner
    assert labelled.runs() == []


def test_errors_are_sentences(analyst, labelled, tmp_path):
    labelled.undo()
    analyst.open(labelled.path)
    analyst.click("run")
    assert analyst.banner.startswith("A run needs one post labelled keep")
    analyst.click("export")
    dialog = analyst.dialog(ExportDialog)
    assert ("200 posts are undecided" in dialog.problem.text(), dialog.ok.isEnabled()) == (True, False)
    dialog.reject()
    analyst.open(tmp_path / "posts.csv")
    assert "not a weibofilter project" in analyst.banner
    assert analyst.session.project.path == labelled.path


def test_advanced_settings_reach_the_run(analyst, labelled):
    analyst.open(labelled.path)
    analyst.click("advanced")
    dialog = analyst.dialog(AdvancedDialog)
    analyst.choose(dialog.method, "pSVM-kNN")
    analyst.type(dialog.fields["n_neighbors"], "0")
    assert not dialog.ok.isEnabled()
    analyst.type(dialog.fields["n_neighbors"], "3")
    analyst.click(dialog.ok)
    assert labelled.runs()[0].settings["n_neighbors"] == 3


def test_a_recent_project_reopens_with_one_click(analyst, labelled):
    analyst.open(labelled.path)
    analyst.press("Ctrl+W")
    (entry,) = (each for each in analyst.window.findChildren(QPushButton) if each.text() == labelled.path.name)
    analyst.click(entry)
    assert "200 posts" in analyst.window.status.counts.text()


def test_the_demo_opens_labelled_and_run_and_keeps_her_work(analyst):
    analyst.click("demo")
    assert "synthetic" in analyst.banner
    analyst.view("label")
    analyst.press("K")
    path = analyst.session.project.path
    analyst.press("Ctrl+W")
    analyst.click("demo")
    with Project.open(path) as project:
        assert (len(project.labels()), len(project.runs()), project.counts().undecided) == (41, 2, 0)


@pytest.fixture
def no_chinese_font(monkeypatch):
    monkeypatch.setattr(window, "has_chinese_font", lambda: False)


def test_a_missing_font_is_named(no_chinese_font, analyst):
    assert analyst.window.font_warning.isVisible()
    assert "fonts-noto-cjk" in analyst.window.font_warning.message.text()


def test_a_dropped_folder_is_imported_with_the_chosen_sheet(analyst, tmp_path):
    (folder := tmp_path / "crawl").mkdir()
    write_book(folder / "a.xlsx", first=[["text"], ["风"]], second=[["text"], ["雨"]])
    write_texts(folder / "b.csv", ["雷", "雷"])
    analyst.drop(folder)
    dialog = analyst.dialog(ImportDialog)
    analyst.choose(dialog.sheet, "second")
    analyst.click(dialog.ok)
    assert [post.text for post in analyst.session.project.posts()] == ["雨", "雷", "雷"]
    assert "Copies of an earlier post, all imported: 1" in analyst.banner


def test_unticked_columns_stay_out_of_the_export(analyst, labelled, tmp_path):
    labelled.run()
    analyst.drop(labelled.path)
    analyst.click("export")
    dialog = analyst.dialog(ExportDialog)
    dialog.columns.setCurrentRow(4)
    QTest.keyClick(dialog.columns, " ")
    analyst.type(dialog.target.edit, "out.csv")
    analyst.click(dialog.ok)
    assert list(read_csv(tmp_path / "out.csv")[0]) == ["text", "wf_decision", "wf_score", "wf_decided_by"]


def test_her_files_never_go_into_the_demo_and_may_start_another_project(analyst, tmp_path):
    analyst.click("demo")
    for name, into in (("a", None), ("b", None), ("c", "A new project")):
        analyst.drop(write_texts(tmp_path / f"{name}.csv", [name]))
        dialog = analyst.dialog(ImportDialog)
        if into:
            analyst.choose(dialog.into, into)
        analyst.click(dialog.ok)
    with Project.open(tmp_path / "a.wbf") as first, Project.open(tmp_path / "c.wbf") as second:
        assert ([post.text for post in first.posts()], len(second.posts())) == (["a", "b"], 1)
