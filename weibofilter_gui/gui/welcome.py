"""What the window shows while no project is open."""

from functools import partial

from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QWidget

from weibofilter_gui.gui.actions import Actions, Command
from weibofilter_gui.gui.preferences import recent_projects
from weibofilter_gui.gui.session import Session
from weibofilter_gui.gui.widgets import STRETCH, action_button, button, column, framed, row, text
from weibofilter_gui.i18n import _
from weibofilter_gui.resources import resource

_WIDTH = 560
_MOST_RECENT = 5


class Welcome(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        logo = text()
        logo.setPixmap(QIcon(str(resource("icons/weibofilter.svg"))).pixmap(56, 56))
        steps = _(
            "Import a crawl, label a few posts, and let the filter sort the rest. Your data stays on this computer."
        )
        buttons = row(
            action_button(actions[Command.IMPORT], "primary"),
            *(action_button(actions[each]) for each in (Command.OPEN, Command.DEMO)),
            STRETCH,
        )
        self._recent = framed(column())
        self._list = column(self._recent)
        self.recent_area = framed(self._list)
        page = column(
            logo,
            text(_("Clean a microblog corpus"), "title"),
            text(steps, "muted", wrap=True),
            buttons,
            text(_("Or drop files or a folder on this window: CSV, Excel, JSON, Parquet or text."), "muted", wrap=True),
            self.recent_area,
            spacing=18,
        )
        sheet = framed(page)
        sheet.setFixedWidth(_WIDTH)
        self.setLayout(column(STRETCH, row(STRETCH, sheet, STRETCH), STRETCH))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.list_recent()

    def list_recent(self) -> None:
        entries = []
        for path in recent_projects()[:_MOST_RECENT]:
            entry = button(path.name, partial(self._session.open, path), "flat", "file-outline")
            folder = text(str(path.parent), "muted", shrinks=True)
            entries.append(row(entry, folder, grow=folder))
        recent = framed(column(text(_("Recent projects"), "heading"), *entries, spacing=2) if entries else column())
        self._list.replaceWidget(self._recent, recent)
        self._recent.deleteLater()
        self._recent = recent
