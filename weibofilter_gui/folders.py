"""The user's own folders. `WEIBOFILTER_HOME` moves both into one place."""

import os
from pathlib import Path

import platformdirs

_DEFAULTS = platformdirs.PlatformDirs("weibofilter", appauthor=False)


def cache_folder() -> Path:
    home = os.environ.get("WEIBOFILTER_HOME")
    return Path(home, "cache") if home else _DEFAULTS.user_cache_path


def data_folder() -> Path:
    """For preferences and the demo project."""
    home = os.environ.get("WEIBOFILTER_HOME")
    return Path(home) if home else _DEFAULTS.user_data_path


def demo_path() -> Path:
    return data_folder() / "synthetic-demo.wbf"
