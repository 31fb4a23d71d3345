"""The frame of every dialog: its content, a line for what stands in the way, and two buttons."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from weibofilter_gui.gui.widgets import Part, button, column, row, text
from weibofilter_gui.i18n import _


def form() -> QFormLayout:
    layout = QFormLayout()
    layout.setSpacing(10)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return layout


def clear_form(layout: QFormLayout) -> None:
    while layout.rowCount():
        layout.removeRow(0)


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.problem = text(look="error", wrap=True)
        self.ok = button(verb, self.accept, "primary")
        self.cancel = button(_("Cancel"), self.reject)
        self.ok.setDefault(True)

    def set_content(self, *parts: Part, grow: Part = None) -> None:
        bottom = row(self.problem, self.cancel, self.ok, grow=self.problem)
        self.setLayout(column(text(self.windowTitle(), "title"), *parts, bottom, grow=grow, spacing=14, margin=24))

    def set_problem(self, problem: str) -> None:
        self.problem.setText(problem)
        self.ok.setEnabled(not problem)
