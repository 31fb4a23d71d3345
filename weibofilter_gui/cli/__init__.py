"""The `weibofilter` command."""

from weibofilter_gui.cli import commands, evaluating, rules
from weibofilter_gui.cli.app import main

__all__ = ["commands", "evaluating", "main", "rules"]
