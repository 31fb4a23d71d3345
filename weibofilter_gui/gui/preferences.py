"""What the window remembers between sittings, such as the projects that she opened last."""

import os
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

from weibofilter_gui.folders import data_folder

_MOST = 8


def _preferences() -> QSettings:
    return QSettings(str(data_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def remember(name: str, value: object) -> None:
    _preferences().setValue(name, value)


def recall(name: str, default: Any) -> Any:
    """With the type of `default`."""
    return _preferences().value(name, default, type=type(default))


def recent_projects() -> list[Path]:
    """Newest first, without those that have since moved."""
    return [Path(name) for name in recall("recent", []) if os.path.isfile(name)]


def remember_project(path: Path) -> None:
    paths = [path, *(each for each in recent_projects() if each != path)]
    remember("open", str(path))
    remember("recent", [str(each) for each in paths[:_MOST]])


def usual_folder() -> Path:
    """That of her last project, the demo aside."""
    return next((path.parent for path in recent_projects() if path.parent != data_folder()), Path.home())
