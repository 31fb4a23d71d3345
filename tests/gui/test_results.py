from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from tests.support import made_up_posts, read_csv, write_csv
from weibofilter_gui.gui.actions import Command
from weibofilter_gui.gui.dialogs.exporting import ExportDialog
from weibofilter_gui.gui.dialogs.recipes import ApplyDialog
from weibofilter_gui.gui.dialogs.results import ReportDialog


def test_a_blind_audit_by_keyboard_then_its_export_and_report(analyst, labelled, tmp_path):
    labelled.run()
    decisions, truth = labelled.decisions(), made_up_posts()
    analyst.open(labelled.path)
    page = analyst.view("quality").audit
    page.size_field.setValue(12)
    analyst.click(page.start)
    first = page.card.post.toPlainText()
    analyst.press("N", "Up")
    assert page.card.post.toPlainText() == first
    assert page.card.post.extraSelections() == []
    assert not any("Post " in label.text() for label in page.findChildren(QLabel) if label.isVisible())
    analyst.press("S")
    for _each in range(11):
        analyst.press(truth[page.card.post.toPlainText()][0].upper())
    assert "too small" in page.result.notes.text()
    assert (labelled.audits()[0].unsure, len(labelled.labels())) == (1, 20)

    labelled.add_rule("今天")
    analyst.session.refresh()
    analyst.settle()
    assert page.result.stale.isVisible()
    analyst.click("export")
    dialog = analyst.dialog(ExportDialog)
    assert dialog.decisions.currentText() == "Current, not audited"
    analyst.choose(dialog.decisions, dialog.decisions.itemText(1))
    analyst.type(dialog.target.edit, "out.csv")
    analyst.click(dialog.ok)
    assert len(read_csv(tmp_path / "out.csv")) == decisions.count("keep")
    analyst.click("report")
    analyst.click(analyst.dialog(ReportDialog).ok)
    assert "95% CI" in (tmp_path / "台风 项目-report.html").read_text(encoding="utf-8")


def test_a_click_in_the_overview_filters_the_table(analyst, project, tmp_path):
    rows = [["#台风#积水", "甲", "2024-08-12"], ["#台风#领券", "乙", "2024-08-15"], ["领券", "乙", "2024-08-15"]]
    project.import_file(write_csv(tmp_path / "a.csv", [["text", "author", "time"], *rows]))
    analyst.open(project.path)
    view = analyst.view("corpus")
    for table, numbers in zip(view.overview.tables, (["1", "2"], ["2", "3"]), strict=False):
        analyst.click(view.chip(view.overview))
        analyst.click_row(table, 0)
        analyst.settle()
        assert analyst.column(view.posts.table, "number") == numbers
    analyst.click(view.chip(view.overview))
    chart = view.overview.chart
    QTest.mouseClick(chart, Qt.MouseButton.LeftButton, pos=QPoint(chart.width() // 6, 50))
    analyst.settle()
    assert (view.posts.facet_chip.text(), analyst.column(view.posts.table, "number")) == ("2024-08-12", ["1"])
    analyst.click(view.posts.facet_chip)
    assert view.posts.table.model().rowCount() == 3


def test_a_recipe_is_saved_and_applied_from_the_menu(analyst, labelled, tmp_path):
    labelled.run()
    analyst.open(labelled.path)
    analyst.window.commands[Command.SAVE_RECIPE].trigger()
    analyst.pick_file(tmp_path / "a.recipe")
    analyst.settle()
    analyst.window.commands[Command.APPLY_RECIPE].trigger()
    dialog = analyst.dialog(ApplyDialog)
    for picker, name in zip(dialog.pickers, ("a.recipe", "posts.csv"), strict=True):
        analyst.click(picker)
        analyst.pick_file(tmp_path / name)
    analyst.type(dialog.target.edit, "out.csv")
    analyst.click(dialog.ok)
    assert f"Wrote {len(read_csv(tmp_path / 'out.csv'))} posts" in analyst.banner


def test_an_audit_measures_her_latest_labels_and_looking_around_does_not_outdate_it(analyst, labelled):
    labelled.run()
    labelled.label({21: "noise", 22: "keep"})
    analyst.open(labelled.path)
    analyst.click(analyst.view("quality").audit.start)
    assert not labelled.snapshot().run_is_stale
    labelled.label({23: "noise"})
    audit = labelled.start_audit()
    analyst.session.refresh()
    analyst.settle()
    analyst.view("label")
    assert labelled.snapshot().run.id == audit.run_id


def test_a_copy_in_the_sample_is_asked_about_once(analyst, project, tmp_path):
    project.import_file(write_csv(tmp_path / "a.csv", [["text"], *[["雨"], ["领券"]] * 20]))
    project.label({1: "keep", 2: "noise"})
    analyst.open(project.path)
    page = analyst.view("quality").audit
    analyst.click(page.start)
    first = page.card.post.toPlainText()
    analyst.press("S", "U")
    assert (page.card.post.toPlainText(), project.audit(1).answers) == (first, {})
    analyst.press(*("KN" if first == "雨" else "NK"))
    assert project.audit(1).estimates.keep_precision.low == 1
