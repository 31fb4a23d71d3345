"""Sort a Weibo topic crawl into keep and noise from a few labels. Nothing outside `gui` imports Qt."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from weibofilter_gui.errors import Cancelled, InputError, ProjectError, WeiboFilterError
from weibofilter_gui.progress import Progress

if TYPE_CHECKING:
    from weibofilter_gui.project import Project, apply_recipe

__all__ = ["Cancelled", "InputError", "Progress", "Project", "ProjectError", "WeiboFilterError", "apply_recipe"]


def __getattr__(name: str) -> Any:
    """Load the use cases on first use, so that `--help` answers at once."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module("weibofilter_gui.project"), name)
