"""Small parts that every view builds from. Each shows text as plain text, since posts and file names hold HTML."""

import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QColor, QKeySequence, QTextCursor
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

from weibofilter_gui.gui.theme import colours, icon
from weibofilter_gui.i18n import _, ngettext
from weibofilter_gui.project.corpus import Post
from weibofilter_gui.rules.words import find_spans
from weibofilter_gui.text.normalise import normalise_one

# In a row or column, this takes up the spare room.
STRETCH = None
Part = QWidget | QLayout | None

_LONGEST_HIGHLIGHTED = 5000
_TYPING_PAUSE_MS = 150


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


def action_button(action: QAction, look: str = "", show_key: bool = False) -> QPushButton:
    """A button that follows its action's title and whether it is enabled."""
    made = button("", action.trigger, look)
    made.setObjectName(action.objectName())

    def follow() -> None:
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        title = action.text().replace("&", "")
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


def class_name(code: int) -> str:
    """A `Decision` code in her language."""
    return (_("keep"), _("noise"), _("undecided"))[code]


def readable(content: str) -> str:
    """Without Weibo's private icons, which show as boxes, and the controls that turn text backwards."""
    return re.sub("[\ue000-\uf8ff\u202a-\u202e\u2066-\u2069]", "", content)


def post_time(post: Post) -> str:
    return f"{post.time:%Y-%m-%d %H:%M}" if post.time else ""


def post_details(post: Post, copies: int) -> str:
    time = post_time(post)
    copied = ngettext("{count} more copy", "{count} more copies", copies - 1) if copies > 1 else None
    return "  ·  ".join(filter(None, (_("Post {number}").format(number=post.number), post.author, time, copied)))


class PostText(QTextEdit):
    def __init__(self, look: str = "post") -> None:
        super().__init__(readOnly=True)
        self.setProperty("look", look)
        self.setAccessibleName(_("Text of the post"))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.document().setDocumentMargin(0)
        self.setAcceptDrops(False)
        self._content = ""
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction(_("Copy"), self.copy)

    def show_post(self, post: Post | None, words: Sequence[str] = ()) -> None:
        """`words`, which are normalised, are highlighted."""
        content = post.text.strip() if post else ""
        if post and post.repost:
            content += "\n\n" + _("Reposting: {text}").format(text=post.repost)
        self.setPlaceholderText(_("This post has no text.") if post else "")
        # Qt makes one character of a CR LF, which would shift the highlights.
        content = readable(content).replace("\r\n", "\n")
        if content != self._content:
            self._content = content
            self.setPlainText(content)
        spans = find_spans(content[:_LONGEST_HIGHLIGHTED], words) if words else []
        self.setExtraSelections([self._highlight(content, *span) for span in spans])

    def _highlight(self, content: str, start: int, end: int) -> QTextEdit.ExtraSelection:
        cursor, highlight = QTextCursor(self.document()), QTextEdit.ExtraSelection()
        for place, mode in ((start, QTextCursor.MoveMode.MoveAnchor), (end, QTextCursor.MoveMode.KeepAnchor)):
            # Qt counts in UTF-16, where an emoji is two.
            cursor.setPosition(len(content[:place].encode("utf-16-le")) // 2, mode)
        highlight.cursor = cursor
        highlight.format.setBackground(QColor(colours().highlight))
        return highlight


class SearchField(QLineEdit):
    def __init__(self, hint: str, on_pause: Callable[[], object]) -> None:
        super().__init__(placeholderText=hint, clearButtonEnabled=True)
        self.setAccessibleName(hint)
        self.addAction(icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)
        self.pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self.pause.timeout.connect(on_pause)
        self.textChanged.connect(lambda: self.pause.start())

    def words(self) -> list[str]:
        return normalise_one(self.text()).split() if self.text() else []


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
