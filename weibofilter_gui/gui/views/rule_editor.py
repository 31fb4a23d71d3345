"""The editor of one rule, with a live preview of what it would do."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QAbstractItemView, QFrame, QLineEdit

from weibofilter_gui.errors import InputError
from weibofilter_gui.gui.post_widgets import PostText, class_name
from weibofilter_gui.gui.session import Session
from weibofilter_gui.gui.tables import Cell, Column, PostTable, class_cell, excerpt_cell
from weibofilter_gui.gui.theme import colours
from weibofilter_gui.gui.widgets import (
    STRETCH,
    Chips,
    button,
    choice,
    clear_layout,
    column,
    framed,
    row,
    set_look,
    text,
)
from weibofilter_gui.i18n import N_, _
from weibofilter_gui.progress import Progress
from weibofilter_gui.project.rule_advice import Change, Refinement, refine_rule
from weibofilter_gui.project.rule_figures import RulePreview, preview_rule
from weibofilter_gui.project.rulebook import with_replaced
from weibofilter_gui.project.snapshot import Snapshot
from weibofilter_gui.rules.rule import Rule, quoted
from weibofilter_gui.words import Label

_TYPING_PAUSE_MS = 60
_CHANGES = {
    Change.EXCLUDE: ("−{word}", N_("Narrow the rule: leave out posts with this word.")),
    Change.REQUIRE: ("+{word}", N_("Narrow the rule: ask for this word too.")),
    Change.DROP: (N_("no need for {word}"), N_("Widen the rule: do without this word.")),
    Change.BESIDE: (N_("also {word}"), N_("Widen: start another rule with this related word.")),
}


def _preview(snapshot: Snapshot, rules: list[Rule], rule: Rule, progress: Progress) -> RulePreview:
    preview = preview_rule(snapshot, rules, rule, progress)
    snapshot.corpus.fetch_ahead(preview.matched)
    return preview


class RuleEditor(QFrame):
    saved = Signal(Rule)
    # She has left the rule in the list for a new one.
    detached = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self._session, self._worker, self._adviser = session, session.worker(), session.worker()
        # The rule of hers that saving replaces, and whether the text came from a proposal.
        self._own: Rule | None = None
        self._proposed = False
        self.preview: RulePreview | None = None
        self._numbers = np.empty(0, dtype=int)

        self.label = choice(_("Class"), {_("Noise if"): Label.NOISE, _("Keep if"): Label.KEEP})
        self.words = QLineEdit(placeholderText=_('Words that must all appear, -words that must not, "a phrase"'))
        self.words.setAccessibleName(_("Words of the rule"))
        self.words.setToolTip(self.words.placeholderText())
        self.save = button("", self._save, "primary")
        self.message = text(look="muted", shrinks=True)
        self.suggestions = row(spacing=6)
        self.chips = Chips(self, [_("Matches"), _("Would change"), _("Your labels disagree")], self._list_posts)
        columns = [Column("text", _("Text")), Column("decision", _("Decision"), 14)]
        self.table, self.post = PostTable(_("Posts of the rule"), columns, self._read_rows), PostText()
        self.table.allow_highlights(0)
        self.table.horizontalHeader().hide()
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.selectionModel().selectionChanged.connect(self._show_post)
        self.post.setFixedWidth(38 * self.fontMetrics().horizontalAdvance("0"))

        posts = row(self.table, self.post, grow=self.table, spacing=14)
        top = row(self.label, self.words, self.save, grow=self.words)
        advice = framed(self.suggestions)
        advice.setMinimumWidth(1)
        middle = row(*self.chips.buttons(), STRETCH, advice, spacing=6)
        self.setLayout(column(top, self.message, middle, posts, grow=posts, margin=12, spacing=8))

        pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        pause.timeout.connect(self.refresh)
        self.words.textEdited.connect(lambda: pause.start())
        self.words.returnPressed.connect(self._save)
        self.label.activated.connect(self.refresh)
        self.refresh()

    def load(self, rule: Rule | None, *, own: bool = False, proposed: bool = False) -> None:
        self._own, self._proposed = rule if own else None, proposed
        self._set(rule)

    def refresh(self) -> None:
        snapshot, rule = self._session.snapshot, self._typed_rule()
        self._adviser.drop()
        clear_layout(self.suggestions)
        self.save.setText(_("Save") if self._own else _("Adopt") if self._proposed else _("Add"))
        self.save.setEnabled(
            bool(rule and snapshot and (rule not in snapshot.rules or (self._own and rule != self._own)))
        )
        if rule and snapshot:
            rules = with_replaced(snapshot.rules, self._own, rule)
            self._worker.start(partial(_preview, snapshot, rules, rule), self._show_preview)
            self._adviser.start(partial(refine_rule, snapshot, rule), self._show_refinements)
        else:
            self._worker.drop()
            self._show_preview(None)

    def _set(self, rule: Rule | None) -> None:
        self.words.setText(rule.text if rule else "")
        self.label.setCurrentIndex(self.label.findData(rule.label if rule else Label.NOISE))
        self.refresh()

    def _typed_rule(self) -> Rule | None:
        if not self.words.text().strip():
            self._say(_("Pick a rule above, or type one. You see what it would do before you add it."))
            return None
        try:
            return Rule.parse(self.words.text(), self.label.currentData())
        except InputError as error:
            self._say(str(error), "error")
            return None

    def _say(self, message: str, look: str = "muted") -> None:
        self.message.setText(message)
        set_look(self.message, look)

    def _save(self) -> None:
        old, rule = self._own, self._typed_rule()
        if rule and self._session.edit(
            lambda project: project.change_rules(lambda rules: with_replaced(rules, old, rule))
        ):
            self.saved.emit(rule)

    def _show_preview(self, preview: RulePreview | None) -> None:
        self.preview = preview
        self.chips.show_counts([len(each) for each in self._lists()] if preview else [None] * 3)
        if preview:
            self._say(str(preview) if self.save.isEnabled() else _("This rule is in force."), "")
        self._list_posts()

    def _lists(self) -> list[np.ndarray]:
        preview = self.preview
        return [preview.matched, preview.changed, preview.disagreeing] if preview else [np.empty(0, dtype=int)] * 3

    def _list_posts(self) -> None:
        self._numbers = self._lists()[self.chips.checkedId()]
        self.table.rows.reset(len(self._numbers))
        self.table.go_to(0)
        self._show_post()

    def _words(self) -> tuple[str, ...]:
        return self.preview.rule.required + self.preview.rule.excluded if self.preview else ()

    def _read_rows(self, rows: slice) -> list[list[Cell]]:
        snapshot, preview, cells = self._session.snapshot, self.preview, []
        assert snapshot
        assert preview
        for post in snapshot.corpus.posts(self._numbers[rows]):
            before, after = (each.decisions[post.number - 1] for each in (snapshot, preview.after))
            change = Cell(f"{class_name(before)} → {class_name(after)}", colours().of_class(after))
            cells.append(
                [excerpt_cell(post.whole_text, self._words()), class_cell(after) if before == after else change]
            )
        return cells

    def _show_post(self) -> None:
        snapshot, numbers = self._session.snapshot, self._numbers[self.table.selected_rows()]
        self.post.show_post(snapshot.corpus.posts(numbers)[0] if snapshot and len(numbers) else None, self._words())

    def _show_refinements(self, refinements: list[Refinement]) -> None:
        if refinements:
            self.suggestions.addWidget(text(_("Try"), "muted"))
        room = self.width() - sum(chip.width() + 6 for chip in self.chips.buttons()) - 80
        # The best of each kind come first, in case not all fit.
        ranks = [
            sum(other.change == each.change for other in refinements[:place]) for place, each in enumerate(refinements)
        ]
        for _rank, each in sorted(zip(ranks, refinements, strict=True), key=lambda pair: pair[0]):
            title, explanation = _CHANGES[each.change]
            chip = button(_(title).format(word=quoted(each.word)), partial(self._take, each), "chip")
            chip.setToolTip(_(explanation))
            room -= chip.sizeHint().width() + 6
            if room < 0:
                break
            self.suggestions.addWidget(chip, 0, Qt.AlignmentFlag.AlignRight)

    def _take(self, refinement: Refinement) -> None:
        if refinement.change == Change.BESIDE:
            self.detached.emit()
            self.load(refinement.rule)
        else:
            self._set(refinement.rule)
