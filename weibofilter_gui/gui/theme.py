"""Colours, fonts and the style sheet, light or dark as the system is."""

from dataclasses import asdict
from string import Template

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontDatabase, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from weibofilter_gui.colours import CHINESE_FAMILIES, DARK, LIGHT, Colours
from weibofilter_gui.resources import resource


def colours() -> Colours:
    return DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT


def icon(name: str, colour: str | None = None) -> QIcon:
    return QIcon(qtawesome.icon(f"mdi6.{name}", color=colour or colours().muted, color_disabled=colours().line))


def has_chinese_font() -> bool:
    return bool(QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese))


def apply_theme() -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    shades, role = colours(), QPalette.ColorRole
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
        ((role.Base, role.Button), shades.surface),
        ((role.Text, role.WindowText, role.ButtonText, role.HighlightedText), shades.text),
        ((role.PlaceholderText,), shades.muted),
        ((role.Highlight,), shades.selection),
        ((role.Accent, role.Link), shades.accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(shade))
    application.setPalette(palette)
    application.setStyleSheet(sheet_text)
