"""The colours and icons of the current theme."""

import qtawesome
from PySide6.QtGui import QGuiApplication, QIcon

from weibofilter_gui.colours import DARK, LIGHT, Colours


def colours() -> Colours:
    return DARK if QGuiApplication.palette().base().color().name() == DARK.surface else LIGHT


def icon(name: str, colour: str | None = None) -> QIcon:
    return QIcon(qtawesome.icon(f"mdi6.{name}", color=colour or colours().muted, color_disabled=colours().line))
