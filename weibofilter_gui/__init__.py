"""Sort a Weibo topic crawl into keep and noise from a few labels. Nothing outside `gui` imports Qt."""

from typing import TYPE_CHECKING, Any

from weibofilter_gui.errors import Cancelled, InputError, ProjectError, WeiboFilterError
from weibofilter_gui.progress import Progress

if TYPE_CHECKING:
    from weibofilter_gui.project import Project

__all__ = ["Cancelled", "InputError", "Progress", "Project", "ProjectError", "WeiboFilterError"]


def __getattr__(name: str) -> Any:
    """Load `Project` on first use, so that `--help` answers at once."""
    if name != "Project":
        raise AttributeError(name)
    from weibofilter_gui.project import Project

    return Project
