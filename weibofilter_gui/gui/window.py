"""The main window: the side bar, the menus, and the views that they switch between."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFileDialog, QFrame, QMainWindow, QStackedWidget

from weibofilter_gui.files.listing import list_files
from weibofilter_gui.files.source import ReadOptions
from weibofilter_gui.gui.actions import Command, add_action
from weibofilter_gui.gui.dialogs import results, side_files
from weibofilter_gui.gui.dialogs.advanced import AdvancedDialog
from weibofilter_gui.gui.dialogs.exporting import ExportDialog
from weibofilter_gui.gui.dialogs.files import ask_to_open, readable_kinds
from weibofilter_gui.gui.dialogs.importing import ImportDialog
from weibofilter_gui.gui.recent import recent_projects, remember_project
from weibofilter_gui.gui.session import Session
from weibofilter_gui.gui.status import Banner, StatusBar
from weibofilter_gui.gui.theme import apply_theme, has_chinese_font
from weibofilter_gui.gui.views.boundary import BoundaryView
from weibofilter_gui.gui.views.corpus import CorpusView
from weibofilter_gui.gui.views.label import LabelView
from weibofilter_gui.gui.views.quality import QualityView
from weibofilter_gui.gui.views.rules import RulesView
from weibofilter_gui.gui.views.view import View
from weibofilter_gui.gui.welcome import Welcome
from weibofilter_gui.gui.widgets import STRETCH, PostText, action_button, column, framed, row, text
from weibofilter_gui.gui.workers import GarbageCollector
from weibofilter_gui.i18n import _
from weibofilter_gui.project.demo import demo_path

# Room for the title bar, so that the status bar stays on a small screen.
_FRAME = QSize(8, 40)

VIEWS: dict[Command, type[View]] = {
    Command.SHOW_CORPUS: CorpusView,
    Command.SHOW_LABEL: LabelView,
    Command.SHOW_BOUNDARY: BoundaryView,
    Command.SHOW_RULES: RulesView,
    Command.SHOW_QUALITY: QualityView,
}
_SIDE_FILES = {
    Command.SAVE_RECIPE: results.ask_to_save_recipe,
    Command.APPLY_RECIPE: results.ask_to_apply_recipe,
    Command.IMPORT_LABELS: side_files.ask_to_import_labels,
    Command.EXPORT_LABELS: side_files.ask_to_export_labels,
    Command.IMPORT_RULES: side_files.ask_to_import_rules,
    Command.EXPORT_RULES: side_files.ask_to_export_rules,
    Command.DICTIONARY: side_files.ask_for_dictionary,
}


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        apply_theme()
        super().__init__()
        self._collector = GarbageCollector(self)
        self.session = session = Session(self)
        self.views = {command: view(session) for command, view in VIEWS.items()}
        self.commands = self._make_actions()
        self._welcome = Welcome(
            session, self.commands[Command.IMPORT], [self.commands[Command.OPEN], self.commands[Command.DEMO]]
        )
        self._pages = QStackedWidget()
        for page in (self._welcome, *self.views.values()):
            self._pages.addWidget(page)
        for view in self.views.values():
            view.requested.connect(lambda command: self.commands[command].trigger())
        for post in self.findChildren(PostText):
            post.addAction(self.commands[Command.RULE_FROM_TEXT])

        self.banner, self.status, self._side_bar = Banner(), StatusBar(session), self._make_side_bar()
        self.font_warning = Banner()
        body = column(self.font_warning, self.banner, self._pages, grow=self._pages, margin=16, spacing=12)
        self.setCentralWidget(framed(row(self._side_bar, body, grow=body, spacing=0)))
        self.setStatusBar(self.status)
        self._make_menus()
        self.setAcceptDrops(True)
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(QSize(1360, 860)))

        session.noticed.connect(partial(self.banner.say, look="notice"))
        session.failed.connect(partial(self.banner.say, look="error"))
        session.opened.connect(self._show_project)
        session.changed.connect(self._enable_actions)
        session.job.busy_changed.connect(self._enable_actions)
        self._show_project()
        if not has_chinese_font():
            missing = _(
                "Posts will show as boxes: there is no Chinese font. On Debian or Ubuntu: sudo apt install {names}"
            )
            self.font_warning.say(missing.format(names="fonts-noto-cjk"), "error")

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.close()
        self._collector.hand_back()
        super().closeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        # The command line may have changed the project while she was away.
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.session.refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.commands[Command.IMPORT].isEnabled() and any(url.isLocalFile() for url in event.mimeData().urls()):
            # A move would let the file manager delete her file.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.session.open(paths[0]) if paths[0].suffix.lower() == ".wbf" else self._preview(paths)

    def _make_actions(self) -> dict[Command, QAction]:
        session = self.session
        handlers: dict[Command, Callable[[], object]] = {
            Command.IMPORT: partial(self._ask_import, QFileDialog.FileMode.ExistingFiles),
            Command.IMPORT_FOLDER: partial(self._ask_import, QFileDialog.FileMode.Directory),
            Command.OPEN: self._ask_open,
            Command.DEMO: session.open_demo,
            Command.EXPORT: self._ask_export,
            Command.REPORT: lambda: results.ReportDialog(self, session).open(),
            Command.CLOSE: session.close,
            Command.QUIT: self.close,
            Command.UNDO: session.undo,
            Command.REDO: session.redo,
            Command.RUN: lambda: session.run(session.run_choice()),
            Command.ADVANCED: lambda: AdvancedDialog(self, session).open(),
            Command.RULE_FROM_TEXT: self._make_rule_from_text,
        }
        handlers |= {command: partial(self._ask_side_file, command) for command in _SIDE_FILES}
        handlers |= {command: partial(self._show_view, command) for command in VIEWS}
        return {command: add_action(self, command, handler) for command, handler in handlers.items()}

    def _make_side_bar(self) -> QFrame:
        self._project_name = text(look="heading", shrinks=True)
        self._project_name.setContentsMargins(14, 8, 0, 10)
        self._view_buttons = {command: action_button(self.commands[command], "view") for command in VIEWS}
        for each in self._view_buttons.values():
            each.setCheckable(True)
            each.setAutoExclusive(True)
        steps = [
            action_button(self.commands[each], "flat")
            for each in (Command.IMPORT, Command.EXPORT, Command.REPORT, Command.ADVANCED)
        ]
        run = action_button(self.commands[Command.RUN], "primary")
        bar = framed(
            column(self._project_name, *self._view_buttons.values(), STRETCH, *steps, run, spacing=4, margin=10),
            "sidebar",
        )
        bar.setFixedWidth(max(160, bar.sizeHint().width()))
        return bar

    def _make_menus(self) -> None:
        def actions(*commands: Command) -> list[QAction]:
            return [self.commands[command] for command in commands]

        file_menu = self.menuBar().addMenu(_("&File"))
        file_menu.addActions(actions(Command.OPEN))
        self._recent_menu = file_menu.addMenu(_("Open &recent"))
        self._recent_menu.aboutToShow.connect(self._list_recent)
        for group in (
            (Command.DEMO, Command.CLOSE),
            (Command.IMPORT, Command.IMPORT_FOLDER, Command.EXPORT),
            (Command.REPORT, Command.SAVE_RECIPE, Command.APPLY_RECIPE),
            (Command.IMPORT_LABELS, Command.EXPORT_LABELS),
            (Command.QUIT,),
        ):
            file_menu.addActions(actions(*group))
            file_menu.addSeparator()
        self.menuBar().addMenu(_("&Edit")).addActions(actions(Command.UNDO, Command.REDO, Command.RULE_FROM_TEXT))
        self.menuBar().addMenu(_("&View")).addActions(actions(*VIEWS))
        self.menuBar().addMenu(_("F&ilter")).addActions(
            actions(Command.RUN, Command.ADVANCED, Command.IMPORT_RULES, Command.EXPORT_RULES, Command.DICTIONARY)
        )

    def _list_recent(self) -> None:
        self._recent_menu.clear()
        for path in recent_projects():
            self._recent_menu.addAction(str(path).replace("&", "&&"), partial(self.session.open, path))

    def _show_project(self) -> None:
        project = self.session.project
        self.setWindowTitle(f"{project.path.name} — weibofilter" if project else "weibofilter")
        self._side_bar.setVisible(project is not None)
        self._enable_actions()
        if project:
            self._project_name.setText(project.path.stem)
            remember_project(project.path)
            self._show_view(Command.SHOW_CORPUS)
        else:
            self._pages.setCurrentWidget(self._welcome)

    def _show_view(self, command: Command) -> None:
        self.banner.hide()
        self._view_buttons[command].setChecked(True)
        self._pages.setCurrentWidget(self.views[command])

    def _enable_actions(self) -> None:
        idle, snapshot = not self.session.job.busy, self.session.snapshot
        is_open, has_posts = self.session.project is not None, bool(snapshot and snapshot.counts.posts)
        for commands, enabled in (
            ((Command.IMPORT, Command.IMPORT_FOLDER, Command.OPEN, Command.DEMO), idle),
            ((Command.UNDO, Command.REDO, Command.RULE_FROM_TEXT, *VIEWS), is_open),
            ((Command.CLOSE, *_SIDE_FILES), is_open and idle),
            ((Command.EXPORT, Command.REPORT, Command.RUN, Command.ADVANCED), has_posts and idle),
            ((Command.APPLY_RECIPE,), idle),
        ):
            for command in commands:
                self.commands[command].setEnabled(enabled)
        self._recent_menu.setEnabled(idle)

    def _folder(self) -> Path:
        return next((path.parent for path in recent_projects() if path != demo_path()), Path.home())

    def _make_rule_from_text(self) -> None:
        selections = (post.textCursor().selectedText() for post in self.findChildren(PostText) if post.isVisible())
        phrase, rules = next(filter(None, selections), ""), self.views[Command.SHOW_RULES]
        assert isinstance(rules, RulesView)
        self._show_view(Command.SHOW_RULES)
        rules.start_rule(phrase)

    def _ask_side_file(self, command: Command) -> None:
        _SIDE_FILES[command](self, self.session, self._folder())

    def _ask_open(self) -> None:
        kinds = f"{_('Projects')} (*.wbf)"
        ask_to_open(self, _("Open a project"), self._folder(), kinds, lambda paths: self.session.open(paths[0]))

    def _ask_import(self, mode: QFileDialog.FileMode) -> None:
        ask_to_open(self, _("Import posts"), self._folder(), readable_kinds(), self._preview, mode)

    def _preview(self, paths: list[Path]) -> None:
        self.session.job.start(
            lambda _progress: list_files((path, ReadOptions()) for path in paths),
            lambda files: ImportDialog(self, self.session, files).open(),
        )

    def _ask_export(self) -> None:
        if self.session.snapshot:
            ExportDialog(self, self.session, self.session.snapshot).open()
