"""The parts that show a post, or search for one."""

import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QTextCursor
from PySide6.QtWidgets import (
    QLineEdit,
    QTextEdit,
)

from weibofilter_gui.gui.appearance import size_post
from weibofilter_gui.gui.theme import colours, icon
from weibofilter_gui.i18n import _, ngettext
from weibofilter_gui.project.corpus import Post
from weibofilter_gui.rules.words import find_spans
from weibofilter_gui.text.normalise import normalise_one

_LONGEST_HIGHLIGHTED = 5000
_TYPING_PAUSE_MS = 150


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
        size_post(self)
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
