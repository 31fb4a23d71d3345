"""The list of shortcuts, and the About box."""

from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from weibofilter_gui.crash_log import log_path
from weibofilter_gui.gui.actions import Command
from weibofilter_gui.gui.dialogs.dialog import Dialog, form
from weibofilter_gui.gui.widgets import STRETCH, Part, column, plain_title, row, text
from weibofilter_gui.i18n import _
from weibofilter_gui.version import VERSION


class ShortcutsDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, _("Keyboard shortcuts"), _("Close"))
        groups: list[Part] = []
        for place, commands in groupby((each.value for each in Command if each.value.keys), lambda each: each.place):
            lines = form()
            lines.setVerticalSpacing(3)
            for command in commands:
                keys = (QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in command.keys)
                lines.addRow(plain_title(_(command.title)).rstrip("…"), text("   ".join(keys), "muted"))
            groups.append(column(text(_(place) if place else _("Everywhere"), "heading"), lines, spacing=4))
        columns = (column(*part, STRETCH, spacing=16) for part in (groups[:1], groups[1:4], groups[4:]))
        self.set_content(row(*columns, spacing=36))
        self.cancel.hide()


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, f"weibofilter {VERSION}", _("Close"))
        about = _("Free software under the MIT licence. It uses Qt through PySide6, under the LGPL.")
        log = text(
            _("Unexpected errors are logged, without any post's text, in {path}.").format(path=log_path()),
            "muted",
            wrap=True,
        )
        log.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.set_content(text(about, wrap=True), log)
        self.setMinimumWidth(520)
        self.cancel.hide()
