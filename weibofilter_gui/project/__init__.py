"""The use cases, which the window, the command line and Python all reach through `Project`."""

from weibofilter_gui.project.applying import apply_recipe
from weibofilter_gui.project.project import Project

__all__ = ["Project", "apply_recipe"]
