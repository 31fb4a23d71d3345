"""The `weibofilter` command."""

from weibofilter_gui.cli import commands, evaluating, results, rules
from weibofilter_gui.cli.app import main

__all__ = ["commands", "evaluating", "main", "results", "rules"]
