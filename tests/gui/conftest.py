import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QPushButton

from weibofilter_gui.gui.actions import Command
from weibofilter_gui.gui.window import MainWindow
from weibofilter_gui.gui.workers import Worker


class Analyst:
    """Works the window with clicks and keys only."""

    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.window = MainWindow()
        self.session = self.window.session
        self.window.resize(1280, 720)
        self.window.show()
        self.settle()

    def settle(self):
        """Wait until no worker has anything left to do."""
        if not QApplication.activeModalWidget():
            self.window.activateWindow()
        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: not any(each.busy for each in self.window.findChildren(Worker)), timeout=60_000)

    def click(self, target, settle=True):
        """A widget, or the button in sight that has this name."""
        if isinstance(target, str):
            (target,) = (each for each in self.window.findChildren(QPushButton, target) if each.isVisible())
        assert target.isVisible()
        assert target.isEnabled()
        QTest.mouseClick(target, Qt.MouseButton.LeftButton)
        if settle:
            self.settle()

    def click_row(self, table, row):
        spot = table.visualRect(table.model().index(row, 0)).center()
        QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=spot)

    def press(self, *keys, settle=True):
        for key in keys:
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(key))
        if settle:
            self.settle()

    def type(self, field, content):
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        # QTest types only ASCII. An input method delivers the rest in one piece, as this does.
        QTest.keyClicks(field, content) if content.isascii() else field.insert(content)

    def choose(self, box, title):
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findText(title), 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.settle()

    def dialog(self, kind):
        self.qtbot.waitUntil(lambda: isinstance(QApplication.activeModalWidget(), kind))
        self.settle()
        return QApplication.activeModalWidget()

    def pick_file(self, path):
        field = self.dialog(QFileDialog).findChild(QLineEdit, "fileNameEdit")
        self.type(field, str(path))
        QTest.keyClick(field, Qt.Key.Key_Return)

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        details = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(self.window, kind(QPointF(300, 300), *details))
        self.settle()

    def open(self, path):
        self.session.open(path)
        self.settle()

    def view(self, name):
        self.click(f"show_{name}")
        return self.window.views[Command[f"SHOW_{name.upper()}"]]

    def column(self, table, key):
        model = table.model()
        place = [column.key for column in model.columns].index(key)
        return [model.index(row, place).data() for row in range(model.rowCount())]

    @property
    def banner(self):
        return self.window.banner.message.text() if self.window.banner.isVisible() else ""


@pytest.fixture
def analyst(qtbot, caplog):
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    threads = set(threading.enumerate())
    analyst = Analyst(qtbot)
    qtbot.addWidget(analyst.window)
    yield analyst
    assert not caplog.get_records("call"), "an unexpected error was logged"
    assert set(threading.enumerate()) <= threads, "a thread outlived the window"
