"""The report's dialog, and the choice between current and audited decisions."""

import os

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QWidget

from weibofilter_gui.gui.actions import Command
from weibofilter_gui.gui.appearance import LANGUAGES
from weibofilter_gui.gui.dialogs.dialog import Dialog, form
from weibofilter_gui.gui.dialogs.files import TargetField
from weibofilter_gui.gui.session import Session
from weibofilter_gui.gui.widgets import STRETCH, choice, text
from weibofilter_gui.i18n import _, language
from weibofilter_gui.project import audit_text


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
    box.setCurrentIndex(max(box.findData(session.chosen_audit), 0))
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
        session, path, opens = self._session, self.target.path, self.opens.isChecked()
        tongue, audit = self.language.currentData(), self.decisions.currentData()

        def finish(_nothing: None) -> str:
            if opens:
                QDesktopServices.openUrl(QUrl.fromLocalFile(path))
            return session.wrote(Command.REPORT, audit, _("Wrote {path}.").format(path=path))

        super().accept()
        self._session.start(
            lambda project, progress: project.report(path, tongue, audit=audit, progress=progress), finish
        )

    def _check(self) -> None:
        self.ok.setText(_("Replace the file") if os.path.isfile(self.target.path) else _("Write"))
