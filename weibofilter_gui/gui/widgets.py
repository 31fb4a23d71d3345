"""Small parts that every view builds from. Each shows text as plain text, since posts and file names hold HTML."""

import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from weibofilter_gui.gui.theme import icon

# In a row or column, this takes up the spare room.
STRETCH = None
Part = QWidget | QLayout | None


def set_look(widget: QWidget, look: str) -> None:
    """Choose among the looks of `window.qss`."""
    widget.setProperty("look", look)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def text(content: str = "", look: str = "", wrap: bool = False, shrinks: bool = False) -> QLabel:
    """A label that `shrinks` is cut off rather than widening the window."""
    label = QLabel(content, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setProperty("look", look)
    if shrinks:
        policy = label.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        label.setSizePolicy(policy)
    return label


def button(title: str, on_click: Callable[[], object], look: str = "", icon_name: str = "") -> QPushButton:
    made = QPushButton(title.replace("&", "&&"), autoDefault=False)
    made.setProperty("look", look)
    # A click must leave the focus where the keys work.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if icon_name:
        made.setIcon(icon(icon_name))
    made.clicked.connect(lambda: on_click())
    return made


def plain_title(title: str) -> str:
    """Without its menu key, which Chinese writes as 导入(&I)."""
    return re.sub(r"\(&.\)|&", "", title)


def action_button(action: QAction, look: str = "", show_key: bool = False) -> QPushButton:
    """A button that follows its action's title and whether it is enabled."""
    made = button("", action.trigger, look)
    made.setObjectName(action.objectName())

    def follow() -> None:
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        title = plain_title(action.text())
        made.setText(f"{title}   {key}" if show_key else title)
        made.setEnabled(action.isEnabled())

    follow()
    action.changed.connect(follow)
    if look != "primary":
        made.setIcon(action.icon())
    return made


def choice(name: str, options: dict[str, object] | None = None) -> QComboBox:
    """`options` maps each title to its value. `name` is for screen readers."""
    box = QComboBox()
    box.setAccessibleName(name)
    for title, value in (options or {}).items():
        box.addItem(title, value)
    return box


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], grow: Part, spacing: int, margin: int) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))
    return layout


def row(*parts: Part, grow: Part = None, spacing: int = 10, margin: int = 0) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, grow, spacing, margin)


def column(*parts: Part, grow: Part = None, spacing: int = 10, margin: int = 0) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, grow, spacing, margin)


def framed(layout: QLayout, look: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("look", look)
    frame.setLayout(layout)
    return frame


class Chips(QButtonGroup):
    """A row of buttons of which one is on, each with a title and a count."""

    def __init__(self, parent: QWidget, titles: Sequence[str], on_change: Callable[[], object]) -> None:
        super().__init__(parent)
        self._titles = titles
        for number, title in enumerate(titles):
            chip = button(title, on_change, "chip")
            chip.setCheckable(True)
            chip.setChecked(number == 0)
            self.addButton(chip, number)

    def show_counts(self, counts: Sequence[int | None]) -> None:
        for chip, title, count in zip(self.buttons(), self._titles, counts, strict=True):
            chip.setText(title if count is None else f"{title} {count:,}")


def clear_layout(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
