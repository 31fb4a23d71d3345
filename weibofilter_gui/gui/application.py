"""Starts Qt and the window."""

import gc
import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from weibofilter_gui.gui.system_check import no_display_message
from weibofilter_gui.gui.window import MainWindow
from weibofilter_gui.resources import resource


def _explain_failed_start(kind: QtMsgType, _context: QMessageLogContext, message: str) -> None:
    is_fatal = kind == QtMsgType.QtFatalMsg
    print(no_display_message() if is_fatal else message, file=sys.stderr, flush=True)
    if is_fatal:
        # Qt aborts with a core dump if this handler returns.
        os._exit(1)


def run_application(project: Path | None, demo: bool) -> int:
    qInstallMessageHandler(_explain_failed_start)
    application = QApplication(["weibofilter"])
    qInstallMessageHandler(None)
    application.setWindowIcon(QIcon(str(resource("icons/weibofilter.svg"))))
    window = MainWindow()
    sys.excepthook = lambda _kind, error, _traceback: window.session.report_error(error)
    signal.signal(signal.SIGINT, lambda *_arguments: window.close())
    window.show()
    # Modules live for ever, and skipping them keeps each collection too short to notice.
    gc.freeze()
    if demo:
        window.session.open_demo()
    elif project:
        window.session.open(project)
    return application.exec()
