"""The largest groups of near-copies, each to be labelled with one key."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QAbstractItemView

from weibofilter_gui.gui.actions import Command, add_action
from weibofilter_gui.gui.post_widgets import class_name
from weibofilter_gui.gui.session import Session
from weibofilter_gui.gui.tables import Cell, Column, PostTable, one_line
from weibofilter_gui.gui.theme import colours
from weibofilter_gui.gui.views.view import Page
from weibofilter_gui.gui.widgets import action_button, column, row, text
from weibofilter_gui.i18n import _, ngettext
from weibofilter_gui.progress import Progress
from weibofilter_gui.project.groups import Groups, groups_of
from weibofilter_gui.project.snapshot import Snapshot
from weibofilter_gui.words import NOISE, DecidedBy, Label, Origin


class GroupsPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._groups: Groups | None = None
        self._noise = self._labelled = self._members = np.empty(0, dtype=int)
        columns = [
            Column("posts", _("Posts"), 7),
            Column("wordings", _("Wordings"), 7),
            Column("text", _("First of them")),
            Column("decision", _("Decision"), 11),
            Column("labelled", _("Labelled"), 7),
        ]
        self.table = PostTable(_("Groups of near-copies"), columns, self._read_groups)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.selectionModel().selectionChanged.connect(self._show_members)
        self.members = PostTable(
            _("Wordings in the group"), [Column("text", _("Wordings in the group"))], self._read_members
        )
        commands = {
            Command.KEEP_SELECTED: Label.KEEP,
            Command.NOISE_SELECTED: Label.NOISE,
            Command.CLEAR_SELECTED: None,
        }
        self._actions = [add_action(self, command, partial(self._label, label)) for command, label in commands.items()]
        buttons = [
            action_button(action, label or "", show_key=True)
            for action, label in zip(self._actions, commands.values(), strict=True)
        ]
        self._advice = text(look="muted", shrinks=True)
        page = column(self.table, row(self._advice, *buttons, grow=self._advice), self.members)
        page.setStretchFactor(self.table, 3)
        page.setStretchFactor(self.members, 2)
        self.setLayout(page)
        self.setFocusProxy(self.table)
        self.forget()

    def forget(self) -> None:
        self._groups = None
        self.table.rows.reset(0)
        self._show_members()
        self._advice.setText(_("Finding near-copies…"))

    def draw(self, snapshot: Snapshot) -> None:
        def tally(progress: Progress) -> tuple[Groups, np.ndarray, np.ndarray]:
            groups = groups_of(snapshot.corpus, progress)
            return (
                groups,
                groups.count(snapshot.decisions == NOISE),
                groups.count(snapshot.decided_by <= DecidedBy.COPY.code),
            )

        self._session.preparer.start(tally, self._show)

    def _show(self, found: tuple[Groups, np.ndarray, np.ndarray]) -> None:
        groups, self._noise, self._labelled = found
        self._advice.setText(
            ngettext("{count} group.", "{count} groups.", len(groups))
            + " "
            + _("One key labels all the posts of a group.")
        )
        if groups is not self._groups:
            self._groups = groups
            self.table.rows.reset(len(groups))
            self.table.go_to(0)
        self.table.redraw()

    def _selected_posts(self) -> np.ndarray:
        rows = self.table.selected_rows()
        return self._groups.posts(int(rows[0])) if self._groups and len(rows) else np.empty(0, dtype=int)

    def _show_members(self) -> None:
        snapshot, numbers = self._session.snapshot, self._selected_posts()
        self._members = (
            numbers[snapshot.copies.first_post[snapshot.copies.text_of_post[numbers - 1]] == numbers]
            if snapshot
            else numbers
        )
        self.members.rows.reset(len(self._members))
        for action in self._actions:
            action.setEnabled(len(numbers) > 0)

    def _read_groups(self, rows: slice) -> list[list[Cell]]:
        snapshot, groups, cells = self._session.snapshot, self._groups, []
        assert snapshot
        assert groups
        figures = groups.sizes[rows], groups.wordings[rows], self._noise[rows], self._labelled[rows]
        for post, size, wordings, noise, labelled in zip(
            snapshot.corpus.posts(groups.first_posts[rows]), *figures, strict=True
        ):
            code = NOISE if 2 * noise > size else int(snapshot.decisions[post.number - 1]) if not noise else 0
            share = "" if noise in (0, size) else f" {max(noise, size - noise) / size:.0%}"
            cells.append([
                Cell(f"{size:,}"),
                Cell(f"{wordings:,}", colours().muted),
                Cell(one_line(post.text)),
                Cell(class_name(code) + share, colours().of_class(code)),
                Cell(_("all") if labelled == size else f"{labelled:,}" if labelled else "", colours().muted),
            ])  # fmt: skip
        return cells

    def _read_members(self, rows: slice) -> list[list[Cell]]:
        assert self._session.snapshot
        return [[Cell(one_line(post.whole_text))] for post in self._session.snapshot.corpus.posts(self._members[rows])]

    def _label(self, label: Label | None) -> None:
        numbers, snapshot = self._selected_posts(), self._session.snapshot
        assert snapshot
        # A post that she has labelled by itself is one that she has read.
        own = (snapshot.decided_by[numbers - 1] == DecidedBy.LABEL.code) & (
            snapshot.labels.origins[numbers - 1] != Origin.BULK.code
        )
        if self._session.label(numbers[~own], label, Origin.BULK):
            self.table.go_to(int(self.table.selected_rows()[0]) + 1)
