"""The dialogs for the report and for recipes."""

import os
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QFormLayout, QWidget

from weibofilter_gui.gui.appearance import LANGUAGES
from weibofilter_gui.gui.dialogs.dialog import Dialog, form
from weibofilter_gui.gui.dialogs.files import TargetField, ask_to_open, ask_to_save, readable_kinds, writable_kinds
from weibofilter_gui.gui.preferences import usual_folder
from weibofilter_gui.gui.session import Session
from weibofilter_gui.gui.widgets import STRETCH, choice, text
from weibofilter_gui.i18n import _, language
from weibofilter_gui.project import apply_recipe, audit_text
from weibofilter_gui.words import describe_written


def add_decisions_choice(fields: QFormLayout, session: Session) -> QComboBox:
    """The current decisions or an audit's, by its id. The row is hidden while there is nothing to choose."""
    assert session.project
    assert session.snapshot
    audits, digest = session.project.audits(), session.snapshot.decisions_digest
    others = [audit for audit in audits if audit.decisions_digest != digest]
    is_audited = any(audit.estimates for audit in audits if audit not in others)
    options: dict[str, object] = {_("Current, audited") if is_audited else _("Current, not audited"): None}
    box = choice(
        _("Decisions"),
        options | {_("As frozen by {audit}").format(audit=audit_text.title(each)): each.id for each in others},
    )
    fields.addRow(_("Decisions"), box)
    fields.setRowVisible(box, bool(audits))
    return box


class ReportDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, _("Write a report"), _("Write"))
        assert session.project
        self._session, fields, path = session, form(), session.project.path
        self.decisions = add_decisions_choice(fields, session)
        self.language = choice(_("Language"), dict(LANGUAGES))
        self.language.setCurrentIndex(self.language.findData(language()))
        self.target = TargetField(_("Save as"), path.with_name(f"{path.stem}-report.html"), "HTML (*.html)")
        self.target.edit.textChanged.connect(self._check)
        self.opens = QCheckBox(_("Open it in the browser"))
        fields.addRow(_("Language"), self.language)
        fields.addRow(_("Save as"), self.target)
        advice = _(
            "One HTML file with your sources, method, rules, audits and a paragraph for your paper. "
            "It quotes a few posts."
        )
        self.set_content(text(advice, "muted", wrap=True), fields, self.opens, STRETCH)
        self.resize(680, 320)
        self._check()

    def accept(self) -> None:
        path, opens = self.target.path, self.opens.isChecked()
        tongue, audit = self.language.currentData(), self.decisions.currentData()

        def finish(_nothing: None) -> str:
            if opens:
                QDesktopServices.openUrl(QUrl.fromLocalFile(path))
            return _("Wrote {path}.").format(path=path)

        super().accept()
        self._session.start(
            lambda project, progress: project.report(path, tongue, audit=audit, progress=progress), finish
        )

    def _check(self) -> None:
        self.ok.setText(_("Replace the file") if os.path.isfile(self.target.path) else _("Write"))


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


def ask_to_apply_recipe(parent: QWidget, session: Session) -> None:
    def ask_files(recipes: list[Path]) -> None:
        def ask_target(files: list[Path]) -> None:
            def apply(target: Path) -> None:
                session.job.start(
                    lambda progress: apply_recipe(recipes[0], files, target, progress=progress),
                    lambda done: session.noticed.emit(
                        "\n".join([str(done), describe_written(done.written, target), *done.warnings])
                    ),
                )

            offered = files[0].with_name(f"{files[0].name.split('.')[0]}-keep.xlsx")
            ask_to_save(parent, _("Save the kept posts as"), offered, writable_kinds(), apply)

        ask_to_open(
            parent,
            _("Choose the files to filter"),
            readable_kinds(),
            ask_target,
            QFileDialog.FileMode.ExistingFiles,
        )

    ask_to_open(parent, _("Choose a recipe"), _recipes(), ask_files)
