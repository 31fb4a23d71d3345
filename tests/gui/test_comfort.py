import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QDialogButtonBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QScrollBar,
    QTextEdit,
    QWidget,
)  # fmt: skip

from tests.gui.analyst import Analyst
from weibofilter_gui.colours import DARK
from weibofilter_gui.crash_log import log_path
from weibofilter_gui.gui.actions import Command
from weibofilter_gui.gui.dialogs.helping import ShortcutsDialog
from weibofilter_gui.gui.theme import colours

VIEWS = "corpus", "label", "boundary", "rules", "quality"
INPUTS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTextEdit,
)


@pytest.fixture
def working(analyst, labelled):
    labelled.run()
    analyst.open(labelled.path)
    return analyst


def pick(analyst, menu, title):
    next(action for action in menu.actions() if action.text() == title).trigger()
    analyst.settle()
    analyst.settle()


def each_page(analyst):
    for name in VIEWS:
        analyst.view(name)
        for _page in range(3):
            yield
            analyst.press("Ctrl+Tab")


def test_language_and_theme_switch_in_place(working):
    working.view("rules")
    pick(working, working.window.menus.language, "简体中文")
    assert "共 200 条帖子" in working.window.status.counts.text()
    assert working.window.view(Command.SHOW_RULES).isVisible()
    qt_own = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    assert qt_own.buttons()[0].text().startswith("取消")
    pick(working, working.window.menus.theme, "深色")
    assert colours() is DARK


@pytest.mark.parametrize("language", ["English", "简体中文"])
def test_every_page_fits_a_small_screen_and_names_its_controls(working, language):
    pick(working, working.window.menus.language, language)
    for _page in each_page(working):
        least = working.window.minimumSizeHint()
        assert (least.width() <= 1280, least.height() <= 680) == (True, True), least
        for widget in working.window.findChildren(QWidget):
            is_part = isinstance(widget, QScrollBar | QHeaderView) or isinstance(widget.parent(), INPUTS)
            if widget.isVisible() and isinstance(widget, INPUTS) and not is_part:
                assert widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()), widget


def test_the_window_reopens_where_she_left_it(working):
    post = working.view("label").post
    text, size = post.toPlainText(), post.font().pointSizeF()
    working.press("Ctrl+=", "Ctrl+Q")
    again = Analyst()
    post = again.window.view(Command.SHOW_LABEL).post
    assert (post.isVisible(), post.toPlainText(), post.font().pointSizeF() > size) == (True, text, True)
    again.window.close()


def test_the_next_step_leads_from_labels_to_export(analyst, labelled, truth):
    analyst.open(labelled.path)
    steps = [analyst.window.side_bar.next.text()]
    for step in (
        lambda: labelled.label(dict(enumerate(truth[:40], start=1))),
        labelled.run,
        lambda: labelled.answer_audit(audit := labelled.start_audit(10), dict.fromkeys(audit.numbers, "keep")),
    ):
        step()
        analyst.session.refresh()
        analyst.settle()
        steps.append(analyst.window.side_bar.next.text())
    assert steps == ["Label", "Run", "Audit", "Export…"]


def test_the_shortcuts_are_listed(analyst):
    analyst.press("F1")
    dialog = analyst.dialog(ShortcutsDialog)
    assert {"Ctrl+R", "Can't tell"} <= {label.text() for label in dialog.findChildren(QLabel)}
    analyst.click(dialog.ok)


@pytest.mark.parametrize("suffix", ["png", "svg"])
def test_charts_are_saved(working, tmp_path, suffix):
    working.view("boundary")
    working.press("Ctrl+S")
    working.pick_file(tmp_path / f"plot.{suffix}")
    working.settle()
    picture = QImage(str(tmp_path / f"plot.{suffix}"))
    assert len({picture.pixel(x, y) for x in range(0, picture.width(), 3) for y in range(0, picture.height(), 3)}) > 9


def test_an_unexpected_error_is_calm_and_logs_no_post(working):
    text = working.session.project.posts()[0].text
    working.session.start(lambda _project, _progress: int(text), str)
    working.settle()
    assert "Your labels are safe" in working.banner
    logged = log_path().read_text(encoding="utf-8")
    assert ("ValueError" in logged, "test_comfort.py" in logged, text in logged) == (True, True, False)
    log_path().unlink()
