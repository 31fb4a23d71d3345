"""The Label view: one post at a time, by keyboard."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent

from weibofilter_gui.gui.actions import Command, add_action
from weibofilter_gui.gui.session import Session
from weibofilter_gui.gui.views.view import Emptiness, View
from weibofilter_gui.gui.widgets import STRETCH, PostText, action_button, column, framed, post_details, row, text
from weibofilter_gui.i18n import _
from weibofilter_gui.project.corpus import Post
from weibofilter_gui.project.snapshot import Snapshot
from weibofilter_gui.project.suggesting import SERVED_ORIGIN, suggest
from weibofilter_gui.words import Label

# Posts are fetched ahead, so that the next one appears without waiting for a worker.
_QUEUE_LENGTH = 32
_ENOUGH_TO_START = 32


class LabelView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._worker = session.worker()
        self._queue: list[Post] = []
        self._skipped: list[int] = []
        # How many of the last steps were skips, which stepping back retraces before it undoes a label.
        self._recent_skips = 0

        self._details, self.post = text(look="muted", shrinks=True), PostText("large")
        self._tally, self._advice_line = text(look="heading"), text(look="muted", wrap=True)
        self._post_actions = [
            add_action(self, Command.KEEP, partial(self._label, Label.KEEP)),
            add_action(self, Command.NOISE, partial(self._label, Label.NOISE)),
            add_action(self, Command.SKIP, self._skip),
        ]
        keep, noise, skip = (
            action_button(action, look, show_key=True)
            for action, look in zip(self._post_actions, ("keep", "noise", ""), strict=True)
        )
        for main_button in (keep, noise):
            main_button.setMinimumSize(170, 46)
        back = action_button(add_action(self, Command.STEP_BACK, self._step_back), show_key=True)
        keys = text(_("The arrow keys work too:  ← keep   → noise   ↓ skip   ↑ undo"), "muted")
        keys.setAlignment(Qt.AlignmentFlag.AlignCenter)

        card = framed(column(self._details, self.post, margin=32, spacing=18), "card")
        card.setMaximumHeight(440)
        heading = row(text(_("Keep this post?"), "title"), STRETCH, self._tally)
        page = column(
            heading, self._advice_line, card, row(back, STRETCH, keep, noise, STRETCH, skip), keys, spacing=16
        )
        page.setStretchFactor(card, 100)
        page.addStretch(1)
        sheet = framed(page)
        sheet.setMaximumWidth(900)
        centred = row(STRETCH, sheet, STRETCH, margin=12)
        centred.setStretchFactor(sheet, 100)
        self.set_content(centred)
        self.content.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        # A queue made before the latest label would bring that post back.
        session.edited.connect(self._worker.drop)

    @property
    def current_post(self) -> Post | None:
        return self._queue[0] if self._queue else None

    def forget(self) -> None:
        self._queue, self._skipped, self._recent_skips = [], [], 0
        self._show_post()

    def draw(self, snapshot: Snapshot) -> None:
        counts = snapshot.counts
        tally = _("Your labels: {keep:,} keep, {noise:,} noise")
        self._tally.setText(tally.format(keep=counts.keep_labels, noise=counts.noise_labels))
        if not snapshot.can_run or counts.labels < _ENOUGH_TO_START:
            advice = _("These posts are drawn at random. Label about {count}, some of each kind, then press Run.")
        else:
            advice = _(
                "These posts are drawn at random. Press Run whenever you like; more labels make a better filter."
            )
        self._advice_line.setText(advice.format(count=_ENOUGH_TO_START))
        if not self.session.refresher.busy:
            skipped = tuple(self._skipped)
            self._worker.start(lambda _progress: suggest(snapshot, _QUEUE_LENGTH, 0, last=skipped), self._show_queue)

    def hideEvent(self, event: QHideEvent) -> None:
        """She may label these posts in another view."""
        super().hideEvent(event)
        self._worker.drop()
        self._queue = []
        self._show_post()

    def _show_queue(self, posts: list[Post]) -> None:
        self._queue = posts
        self._show_post()
        if posts:
            self.show_content()
        else:
            advice = _("Each post has a label of its own or shares one with a copy.")
            self.show_emptiness(Emptiness(_("Nothing left to label"), advice, _("Export…"), Command.EXPORT))

    def _show_post(self) -> None:
        post, snapshot = self.current_post, self.session.snapshot
        self.post.show_post(post)
        self._details.setText(post_details(post, snapshot.copies.count_of(post.number)) if post and snapshot else "")
        for action in self._post_actions:
            action.setEnabled(post is not None)

    def _label(self, label: Label) -> None:
        if self.session.label([self._queue[0].number], label, SERVED_ORIGIN):
            number, self._recent_skips = self._queue.pop(0).number, 0
            self._skipped = [each for each in self._skipped if each != number]
            self._show_post()

    def _skip(self) -> None:
        number = self._queue.pop(0).number
        self._skipped = [*(each for each in self._skipped if each != number), number]
        self._recent_skips = min(self._recent_skips + 1, len(self._skipped))
        self._show_post()
        self._refill()

    def _step_back(self) -> None:
        if self._recent_skips:
            self._recent_skips -= 1
            self._skipped.pop()
            self._refill()
        else:
            self.session.undo()
        # Until the earlier post is back, a key must not label the one that is leaving.
        self._queue = []
        self._show_post()

    def _refill(self) -> None:
        if self.session.snapshot:
            self.draw(self.session.snapshot)
