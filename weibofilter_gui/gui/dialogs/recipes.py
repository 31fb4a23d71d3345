"""Saving a recipe, and applying one to other files."""

import os
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from weibofilter_gui.gui.dialogs.dialog import Dialog, form
from weibofilter_gui.gui.dialogs.files import TargetField, ask_to_open, ask_to_save, readable_kinds, writable_kinds
from weibofilter_gui.gui.preferences import usual_folder
from weibofilter_gui.gui.session import Session
from weibofilter_gui.gui.widgets import STRETCH, button, row, text
from weibofilter_gui.i18n import _
from weibofilter_gui.project import apply_recipe
from weibofilter_gui.words import describe_written


def _recipes() -> str:
    return f"{_('Recipes')} (*.recipe)"


def ask_to_save_recipe(parent: QWidget, session: Session) -> None:
    def save(path: Path) -> None:
        session.start(
            lambda project, progress: project.save_recipe(path, progress=progress),
            lambda _nothing: _("Wrote {path}. To filter the next crawl alike, use File › Apply a recipe.").format(
                path=path
            ),
        )

    assert session.project
    ask_to_save(parent, _("Save a recipe"), usual_folder() / f"{session.project.path.stem}.recipe", _recipes(), save)


class ApplyDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, _("Apply a recipe"), _("Apply"))
        self._session, fields = session, form()
        self._recipe: list[Path] = []
        self._files: list[Path] = []
        self._names = text(shrinks=True), text(shrinks=True)
        several = QFileDialog.FileMode.ExistingFiles
        self.pickers = (
            button(_("Choose…"), lambda: ask_to_open(self, _("Choose a recipe"), _recipes(), self._take_recipe)),
            button(
                _("Choose…"),
                lambda: ask_to_open(self, _("Files to filter"), readable_kinds(), self._take_files, several),
            ),
        )
        for title, name, picker in zip((_("Recipe"), _("Files to filter")), self._names, self.pickers, strict=True):
            fields.addRow(title, row(name, picker, grow=name))
        self.target = TargetField(_("Save the kept posts as"), usual_folder() / "keep.xlsx", writable_kinds())
        self.target.edit.textChanged.connect(self._check)
        fields.addRow(_("Save the kept posts as"), self.target)
        advice = _("Filter new files just as an earlier project did. No project is made or changed.")
        self.set_content(text(advice, "muted", wrap=True), fields, STRETCH)
        self.resize(680, 300)
        self._check()

    def accept(self) -> None:
        session, recipe, files, target = self._session, self._recipe[0], self._files, self.target.path
        super().accept()
        session.job.start(
            lambda progress: apply_recipe(recipe, files, target, progress=progress),
            lambda done: session.noticed.emit(
                "\n".join([str(done), describe_written(done.written, target), *done.warnings])
            ),
        )

    def _take_recipe(self, paths: list[Path]) -> None:
        self._recipe = paths
        self._check()

    def _take_files(self, paths: list[Path]) -> None:
        self._files = paths
        self.target.edit.setText(str(paths[0].with_name(f"{paths[0].name.split('.')[0]}-keep.xlsx")))
        self._check()

    def _check(self) -> None:
        for name, paths in zip(self._names, (self._recipe, self._files), strict=True):
            name.setText(", ".join(path.name for path in paths) or _("(none)"))
        self.ok.setEnabled(bool(self._recipe and self._files))
        self.ok.setText(_("Replace the file") if os.path.isfile(self.target.path) else _("Apply"))
