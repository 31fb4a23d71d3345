"""The `weibofilter` command."""

from weibofilter_gui.cli import commands, rules
from weibofilter_gui.cli.app import main

__all__ = ["commands", "main", "rules"]
