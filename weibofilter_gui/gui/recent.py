"""The projects that she opened last."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings

from weibofilter_gui.folders import data_folder

_MOST = 8


def _preferences() -> QSettings:
    return QSettings(str(data_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def recent_projects() -> list[Path]:
    """Newest first, without those that have since moved."""
    stored = _preferences().value("recent", [], type=list)
    assert isinstance(stored, list)
    return [Path(name) for name in stored if os.path.isfile(name)]


def remember_project(path: Path) -> None:
    paths = [path, *(each for each in recent_projects() if each != path)]
    _preferences().setValue("recent", [str(each) for each in paths[:_MOST]])
