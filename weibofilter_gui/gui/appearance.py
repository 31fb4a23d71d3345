"""Applies her language, theme and size of posts, each following the system until she chooses."""

from dataclasses import asdict
from functools import cache
from string import Template

from PySide6.QtCore import QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtGui import QColor, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication, QTextEdit, QWidget

from weibofilter_gui.colours import CHINESE_FAMILIES, DARK, LIGHT
from weibofilter_gui.gui.preferences import recall, remember
from weibofilter_gui.i18n import set_language
from weibofilter_gui.resources import resource

LANGUAGES = {"English": "en", "简体中文": "zh"}

_POINTS = {"post": 12, "large": 19}
_SMALLEST, _LARGEST, _GROWTH = -3, 6, 1.12


def apply_appearance() -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    _apply_language(application)
    _apply_theme(application)


def size_post(post: QTextEdit) -> None:
    font = post.font()
    font.setPointSizeF(_POINTS[post.property("look")] * _GROWTH ** recall("post_size", 0))
    post.setFont(font)


def change_post_size(window: QWidget, step: int) -> None:
    remember("post_size", min(max(recall("post_size", 0) + step, _SMALLEST), _LARGEST))
    for post in window.findChildren(QTextEdit):
        if post.property("look") in _POINTS:
            size_post(post)


@cache
def _qt_chinese() -> QTranslator:
    """For Qt's own buttons, menus and file dialog."""
    translator = QTranslator()
    translator.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    return translator


def _apply_language(application: QApplication) -> None:
    system = "zh" if next(iter(QLocale.system().uiLanguages()), "").startswith("zh") else "en"
    name = chosen if (chosen := recall("language", "")) in LANGUAGES.values() else system
    set_language(name)
    application.removeTranslator(_qt_chinese())
    if name == "zh":
        application.installTranslator(_qt_chinese())


def has_chinese_font() -> bool:
    return bool(QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese))


def _apply_theme(application: QApplication) -> None:
    system = "dark" if application.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    shades, role = DARK if (recall("theme", "") or system) == "dark" else LIGHT, QPalette.ColorRole
    sheet = Template(resource("window.qss").read_text(encoding="utf-8"))
    sheet_text = sheet.substitute(asdict(shades), icons=resource("icons").as_posix())
    if application.styleSheet() == sheet_text:
        return
    application.setStyle("Fusion")
    font = application.font()
    font.setFamilies([font.family(), *CHINESE_FAMILIES])
    font.setPointSizeF(max(font.pointSizeF(), 10))
    application.setFont(font)
    palette = QPalette(QColor(shades.window))
    for roles, shade in (
        ((role.Base, role.Button, role.ToolTipBase), shades.surface),
        ((role.Text, role.WindowText, role.ButtonText, role.HighlightedText, role.ToolTipText), shades.text),
        ((role.PlaceholderText,), shades.muted),
        ((role.Highlight,), shades.selection),
        ((role.Accent, role.Link), shades.accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(shade))
    application.setPalette(palette)
    application.setStyleSheet(sheet_text)
