"""The window. Only this package imports Qt."""

from pathlib import Path

from weibofilter_gui.gui.system_check import check_system


def launch(project: Path | None, demo: bool = False) -> int:
    """Show the window until it is closed, and return the exit code."""
    check_system()
    # Qt cannot even be imported until that check has passed.
    from weibofilter_gui.gui.application import run_application

    return run_application(project, demo)
