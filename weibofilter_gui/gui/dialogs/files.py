"""Asks for files with the system's own dialog."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from weibofilter_gui.files.listing import SUFFIXES
from weibofilter_gui.files.writers import WRITERS
from weibofilter_gui.gui.preferences import usual_folder
from weibofilter_gui.gui.widgets import button, row
from weibofilter_gui.i18n import _


def readable_kinds() -> str:
    return f"{_('Posts')} ({' '.join(f'*{suffix}' for suffix in (*SUFFIXES, '.gz'))})"


def writable_kinds() -> str:
    return f"{_('Posts')} ({' '.join(f'*{suffix}' for suffix in (*WRITERS, '.gz'))})"


def _first_suffix(kind: str) -> str:
    return next(iter(re.findall(r"\*(\.\w+)", kind)), "")


def _dialog(parent: QWidget, title: str, start: Path, kinds: str) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(start), f"{kinds};;{_('All files')} (*)")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    # Qt's own Chinese lacks these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, _("Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, _("Files of type:"))
    return dialog


def ask_to_open(
    parent: QWidget,
    title: str,
    kinds: str,
    on_chosen: Callable[[list[Path]], object],
    mode: QFileDialog.FileMode = QFileDialog.FileMode.ExistingFile,
) -> None:
    dialog = _dialog(parent, title, usual_folder(), kinds)
    dialog.setFileMode(mode)
    dialog.accepted.connect(lambda: on_chosen([Path(name) for name in dialog.selectedFiles()]))
    dialog.open()


def ask_to_save(
    parent: QWidget, title: str, start: Path, kinds: str, on_chosen: Callable[[Path], object], warn: bool = True
) -> None:
    dialog = _dialog(parent, title, start, kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(start.suffix)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(_first_suffix(kind) or start.suffix))
    dialog.fileSelected.connect(lambda name: on_chosen(Path(name)))
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not warn)
    dialog.open()


class TargetField(QWidget):
    """The path of a file to write, typed or browsed for. A bare name goes in the first path's folder."""

    def __init__(self, name: str, path: Path, kinds: str) -> None:
        super().__init__()
        self._name, self._folder, self._kinds = name, path.parent, kinds
        self.edit = QLineEdit(str(path))
        self.edit.setAccessibleName(name)
        self.setLayout(row(self.edit, button(_("Browse…"), self._browse)))

    @property
    def path(self) -> Path:
        return self._folder / os.path.expanduser(self.edit.text().strip().strip('"'))

    def _browse(self) -> None:
        # The dialog that holds this field says itself what becomes of an existing file.
        ask_to_save(self, self._name, self.path, self._kinds, lambda path: self.edit.setText(str(path)), warn=False)
