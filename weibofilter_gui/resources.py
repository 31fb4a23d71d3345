"""Finds the files of `resources/`, in a checkout and in a wheel alike."""

from pathlib import Path

import weibofilter_resources


def resource(name: str) -> Path:
    return Path(weibofilter_resources.__file__).parent / name
