"""Colours, fonts and the style sheet, light or dark as the system is."""

from dataclasses import asdict, dataclass
from string import Template

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontDatabase, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from weibofilter_gui.resources import resource

# Unless one of these is named, Qt may draw Chinese with Japanese shapes.
_CHINESE_FAMILIES = [
    "Microsoft YaHei UI",
    "PingFang SC",
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "WenQuanYi Micro Hei",
]


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    selection: str
    # Blue and orange stay apart under every common form of colour blindness.
    keep: str
    noise: str
    error: str
    error_surface: str
    highlight: str

    def of_class(self, code: int) -> str:
        return (self.keep, self.noise, self.muted)[code]


LIGHT = Colours(
    window="#f5f5f9", surface="#ffffff", line="#dedee8", text="#1e1e2a", muted="#686880", accent="#5b4bd6",
    on_accent="#ffffff", selection="#e9e6fc", keep="#0b6fb8", noise="#c25400", error="#a3221c", error_surface="#fdeceb",
    highlight="#ffe9a3",
)  # fmt: skip
DARK = Colours(
    window="#191920", surface="#23232d", line="#3a3a4a", text="#ececf4", muted="#a0a0b6", accent="#a59bff",
    on_accent="#17152e", selection="#38345e", keep="#62b8f5", noise="#ffa24d", error="#ffb4ae", error_surface="#4a2322",
    highlight="#66541a",
)  # fmt: skip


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
    font.setFamilies([font.family(), *_CHINESE_FAMILIES])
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
