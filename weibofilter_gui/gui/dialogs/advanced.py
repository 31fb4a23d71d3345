"""The Advanced dialog: a run with a chosen method and settings. Its fields come from the registry."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from weibofilter_gui.errors import InputError
from weibofilter_gui.filters.registry import AS_PUBLISHED, METHODS, SEED, Method
from weibofilter_gui.filters.settings import Setting
from weibofilter_gui.gui.dialogs.dialog import Dialog, clear_form, form
from weibofilter_gui.gui.session import RunChoice, Session
from weibofilter_gui.gui.widgets import STRETCH, choice, row, text
from weibofilter_gui.i18n import _


class AdvancedDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, _("Advanced run"), _("Run"))
        self._session, last = session, session.run_choice()
        self.fields: dict[str, QLineEdit | QComboBox] = {}
        self.method = choice(_("Method"), {_(method.title): name for name, method in METHODS.items()})
        self.method.setCurrentIndex(self.method.findData(last.method))
        self.as_published = QCheckBox(_(AS_PUBLISHED.title))
        self.as_published.setChecked(bool(last.settings.get(AS_PUBLISHED.name)))
        self._forms, self._description = (form(), form()), text(look="muted")
        advice = _("The defaults suit most corpora. Run keeps to these settings until you change them.")
        top = row(text(_("Method")), self.method, self.as_published, grow=self.method)
        self.set_content(
            text(advice, "muted", wrap=True), top, self._description, row(*self._forms, spacing=28), STRETCH
        )
        self.setMinimumWidth(820)
        self._show_fields({SEED.name: last.seed, **last.settings})
        self.method.activated.connect(lambda: self._show_fields({}))
        self.as_published.clicked.connect(lambda: self._show_fields({}))

    def accept(self) -> None:
        chosen = self._choice()
        super().accept()
        self._session.run(chosen)

    @property
    def _method(self) -> Method:
        return METHODS[self.method.currentData()]

    def _show_fields(self, values: dict[str, object]) -> None:
        for each in self._forms:
            clear_form(each)
        self.fields = {}
        self._description.setText(_("It classifies by {description}.").format(description=_(self._method.description)))
        self.as_published.setEnabled(AS_PUBLISHED in self._method.settings)
        if not self.as_published.isEnabled():
            self.as_published.setChecked(False)
        settings = [setting for setting in (*self._method.settings, SEED) if setting is not AS_PUBLISHED]
        for place, setting in enumerate(settings):
            value = values.get(setting.name, setting.default_for(self.as_published.isChecked()))
            self.fields[setting.name] = self._field(setting, str(value))
            self._forms[2 * place // len(settings)].addRow(_(setting.title), self.fields[setting.name])
        self._check()

    def _field(self, setting: Setting, value: str) -> QLineEdit | QComboBox:
        if setting.choices or setting.type is bool:
            box = choice(_(setting.title), dict.fromkeys(setting.choices or ("true", "false")))
            box.setCurrentText(value.lower())
            return box
        edit = QLineEdit(value)
        edit.textChanged.connect(self._check)
        return edit

    def _choice(self) -> RunChoice:
        values = {
            name: each.text() if isinstance(each, QLineEdit) else each.currentText()
            for name, each in self.fields.items()
        }
        seed = SEED.parse(values.pop(SEED.name))
        published = {AS_PUBLISHED.name: True} if self.as_published.isChecked() else {}
        return RunChoice(self._method.name, seed, self._method.resolve({**values, **published}))

    def _check(self) -> None:
        try:
            self._choice()
        except InputError as error:
            self.set_problem(str(error))
        else:
            self.set_problem("")
