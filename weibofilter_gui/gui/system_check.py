"""Says what a Linux machine lacks, where Qt would only abort."""

import ctypes
import os
import sys

from weibofilter_gui.errors import WeiboFilterError
from weibofilter_gui.i18n import _

# Each library, with the Debian and Ubuntu package that has it.
_QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
}
_X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def no_display_message() -> str:
    return _(
        "There is no display to open the window on. Use a desktop session or `xvfb-run` (packages xvfb and xauth), "
        "or try `weibofilter demo --headless`."
    )


def check_system() -> None:
    if not sys.platform.startswith("linux"):
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    needed = _QT_LIBRARIES | (_X11_LIBRARIES if platform == "xcb" else {})
    problems = [no_display_message()] if platform == "xcb" and not os.environ.get("DISPLAY") else []
    if missing := [package for library, package in needed.items() if not _loads(library)]:
        message = _("The window needs system libraries that are missing. On Debian or Ubuntu: sudo apt install {names}")
        problems.append(message.format(names=" ".join(missing)))
    if problems:
        raise WeiboFilterError("\n".join(problems))
