"""Every action of the window, with its keys, in one place."""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from weibofilter_gui.gui.theme import icon
from weibofilter_gui.i18n import N_, _


class _Declaration(NamedTuple):
    title: str
    keys: tuple[str, ...] = ()
    icon: str = ""


class Command(Enum):
    IMPORT = _Declaration(N_("&Import…"), ("Ctrl+I",), "tray-arrow-down")
    IMPORT_FOLDER = _Declaration(N_("Import a &folder…"))
    IMPORT_LABELS = _Declaration(N_("Import &labels…"))
    EXPORT_LABELS = _Declaration(N_("Export l&abels…"))
    OPEN = _Declaration(N_("&Open a project…"), ("Ctrl+O",), "folder-open-outline")
    DEMO = _Declaration(N_("Try the &demo"), (), "flask-outline")
    EXPORT = _Declaration(N_("&Export…"), ("Ctrl+E",), "tray-arrow-up")
    REPORT = _Declaration(N_("Re&port…"), ("Ctrl+P",), "file-document-outline")
    SAVE_RECIPE = _Declaration(N_("&Save a recipe…"))
    APPLY_RECIPE = _Declaration(N_("Appl&y a recipe…"))
    CLOSE = _Declaration(N_("&Close the project"), ("Ctrl+W",))
    QUIT = _Declaration(N_("&Quit"), ("Ctrl+Q",))
    UNDO = _Declaration(N_("&Undo"), ("Ctrl+Z",), "undo")
    REDO = _Declaration(N_("&Redo"), ("Ctrl+Y", "Ctrl+Shift+Z"), "redo")
    RUN = _Declaration(N_("&Run"), ("Ctrl+R",), "play")
    ADVANCED = _Declaration(N_("&Advanced…"), (), "tune")

    SHOW_CORPUS = _Declaration(N_("&Corpus"), ("Ctrl+1",), "table")
    SHOW_LABEL = _Declaration(N_("&Label"), ("Ctrl+2",), "tag-outline")
    SHOW_BOUNDARY = _Declaration(N_("&Boundary"), ("Ctrl+3",), "scatter-plot-outline")
    SHOW_RULES = _Declaration(N_("&Rules"), ("Ctrl+4",), "format-list-checks")
    SHOW_QUALITY = _Declaration(N_("&Quality"), ("Ctrl+5",), "check-decagram-outline")

    SAVE_CHART = _Declaration(N_("Save the chart…"), (), "image-outline")
    FIND = _Declaration(N_("Search"), ("Ctrl+F",))
    KEEP_SELECTED = _Declaration(N_("Keep"), ("K",))
    NOISE_SELECTED = _Declaration(N_("Noise"), ("N",))
    CLEAR_SELECTED = _Declaration(N_("Remove label"), ("Del",))

    # No input method takes the arrow keys or Backspace, even where one takes the letters.
    KEEP = _Declaration(N_("Keep"), ("K", "Left"))
    NOISE = _Declaration(N_("Noise"), ("N", "Right"))
    SKIP = _Declaration(N_("Skip"), ("S", "Down"))
    UNSURE = _Declaration(N_("Can't tell"), ("S", "Down"))
    STEP_BACK = _Declaration(N_("Undo"), ("U", "Backspace", "Up"))

    CONFIRM = _Declaration(N_("Confirm"), ("C", "Return", "Enter"))
    CORRECT = _Declaration(N_("Correct"), ("X", "Del"))

    RULE_FROM_TEXT = _Declaration(N_("&Make a rule from the selected text"), ("Ctrl+K",))
    NEW_RULE = _Declaration(N_("New"), ("Ctrl+N",), "plus")
    SWITCH_RULE = _Declaration(N_("Switch off"), ("Ctrl+T",), "toggle-switch-outline")
    RAISE_RULE = _Declaration(N_("Up"), ("Alt+Up",), "arrow-up")
    LOWER_RULE = _Declaration(N_("Down"), ("Alt+Down",), "arrow-down")
    DELETE_RULE = _Declaration(N_("Delete"), ("Del",), "trash-can-outline")
    IMPORT_RULES = _Declaration(N_("Import rules or &keywords…"))
    EXPORT_RULES = _Declaration(N_("Export r&ules…"))
    DICTIONARY = _Declaration(N_("Load a dic&tionary…"))


def add_action(owner: QWidget, command: Command, on_trigger: Callable[[], object]) -> QAction:
    """Its keys work while `owner` is showing."""
    action = QAction(_(command.value.title), owner)
    action.setObjectName(command.name.lower())
    action.setShortcuts([QKeySequence(key) for key in command.value.keys])
    # A key held a moment too long must not label posts that she never saw.
    action.setAutoRepeat(False)
    if command.value.icon:
        action.setIcon(icon(command.value.icon))
    action.triggered.connect(lambda: on_trigger())
    owner.addAction(action)
    return action
