import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.gui.analyst import Analyst, wait_until
from weibofilter_gui.crash_log import log_path
from weibofilter_gui.i18n import set_language


@pytest.fixture
def analyst(qtbot):
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    threads = set(threading.enumerate())
    analyst = Analyst()
    yield analyst
    analyst.window.close()
    analyst.window.deleteLater()
    set_language("en")
    assert not log_path().exists(), log_path().read_text()
    wait_until(lambda: set(threading.enumerate()) <= threads, 5)
