"""The `weibofilter` command."""

from weibofilter_gui.cli.commands import main

__all__ = ["main"]
