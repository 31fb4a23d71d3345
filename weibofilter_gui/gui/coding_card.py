"""One post in large type, above the keys that answer it. Labelling and the audit share it."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from weibofilter_gui.gui.actions import Command, add_action
from weibofilter_gui.gui.post_widgets import PostText
from weibofilter_gui.gui.widgets import STRETCH, action_button, column, framed, row, text
from weibofilter_gui.i18n import _


class CodingCard(QWidget):
    def __init__(self, handlers: Mapping[Command, Callable[[], object]]) -> None:
        """`handlers` are for keep, noise, a third answer and stepping back, in that order."""
        super().__init__()
        self.details, self.post = text(look="muted", shrinks=True), PostText("large")
        actions = [add_action(self, command, handler) for command, handler in handlers.items()]
        self._answers = actions[:3]
        keep, noise, third, back = (
            action_button(action, look, show_key=True)
            for action, look in zip(actions, ("keep", "noise", "", ""), strict=True)
        )
        for main_button in (keep, noise):
            main_button.setMinimumSize(150, 46)
        arrows = "    ".join(f"{arrow} {action.text()}" for arrow, action in zip("←→↓↑", actions, strict=True))
        keys = text(_("The arrow keys work too:  {keys}").format(keys=arrows), "muted")
        keys.setAlignment(Qt.AlignmentFlag.AlignCenter)
        card = framed(column(self.details, self.post, margin=28, spacing=16), "card")
        self.setLayout(column(card, row(back, STRETCH, keep, noise, STRETCH, third), keys, grow=card, spacing=14))

    def set_answerable(self, answerable: bool) -> None:
        for action in self._answers:
            action.setEnabled(answerable)
