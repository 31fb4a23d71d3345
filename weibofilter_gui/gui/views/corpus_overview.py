"""What filtering removes by day, hashtag, author and word. A click shows those posts."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractItemView

from weibofilter_gui.charts import posts_by_day
from weibofilter_gui.gui.chart_view import ChartView
from weibofilter_gui.gui.session import Session
from weibofilter_gui.gui.tables import Cell, Column, PostTable, one_line
from weibofilter_gui.gui.theme import colours
from weibofilter_gui.gui.views.view import Page
from weibofilter_gui.gui.widgets import action_button, column, framed, row, text
from weibofilter_gui.i18n import _, joined
from weibofilter_gui.project.facets import Facet
from weibofilter_gui.project.overview import Overview, Share, overview_of
from weibofilter_gui.project.snapshot import Snapshot


class OverviewPage(Page):
    picked = Signal(Facet)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.overview: Overview | None = None
        self.chart, self._note = ChartView(session, _("Posts by day")), text(look="muted", shrinks=True)
        self.chart.clicked.connect(self._pick_day)
        titles = _("Top hashtags"), _("Top authors"), _("Keep words"), _("Noise words")
        self.tables = [self._table(place, title) for place, title in enumerate(titles)]
        top = row(
            text(_("Posts by day"), "heading"), self._note, action_button(self.chart.save, "flat"), grow=self._note
        )
        self._card = framed(column(top, self.chart, grow=self.chart, margin=10, spacing=0), "card")
        lists = row(*self.tables, spacing=8)
        for table, stretch in zip(self.tables, (13, 11, 10, 10), strict=True):
            lists.setStretchFactor(table, stretch)
        page = column(self._card, lists)
        page.setStretchFactor(self._card, 4)
        page.setStretchFactor(lists, 5)
        self.setLayout(page)
        self.setFocusProxy(self.tables[0])
        self.forget()

    def _table(self, place: int, title: str) -> PostTable:
        columns = [
            Column("name", title),
            Column("posts", _("Posts"), 6),
            Column("removed", _("Noise"), 4, _("The share that is removed.")),
        ]
        table = PostTable(title, columns, partial(self._read_rows, place))
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        for signal in (table.clicked, table.activated):
            signal.connect(lambda index: self.picked.emit(self._shares(place)[index.row()].facet))
        return table

    def forget(self) -> None:
        self._show(None)

    def draw(self, snapshot: Snapshot) -> None:
        self._session.preparer.start(partial(overview_of, snapshot), self._show)

    def _shares(self, place: int) -> list[Share]:
        seen = self.overview
        return (seen.hashtags, seen.authors, seen.keep_words, seen.noise_words)[place] if seen else []

    def _show(self, overview: Overview | None) -> None:
        self.overview, days = overview, overview.days if overview else None
        self.chart.show_chart(posts_by_day(days.first, days.step, days.counts) if days else None)
        self.chart.setVisible(bool(days) or not overview)
        self._card.setMaximumHeight(16_777_215 if days or not overview else 60)
        note = (
            joined(_("Click a day or a row to see its posts."), days.left_out())
            if days
            else _("These posts have no dates.")
        )
        self._note.setText(note if overview else _("Counting…"))
        for place, table in enumerate(self.tables):
            table.rows.reset(len(self._shares(place)))

    def _read_rows(self, place: int, rows: slice) -> list[list[Cell]]:
        snapshot = self._session.snapshot
        is_decided = bool(snapshot and not snapshot.counts.undecided)
        return [
            [
                Cell(one_line(str(each.facet))),
                Cell(f"{each.posts:,}", colours().muted),
                Cell(
                    f"{each.removed / each.posts:.0%}" if is_decided else "–",
                    colours().of_class(2 * each.removed > each.posts),
                ),
            ]
            for each in self._shares(place)[rows]
        ]

    def _pick_day(self, at: float) -> None:
        days = self.overview.days if self.overview else None
        if days and 0 <= round(at) < days.counts.shape[1]:
            self.picked.emit(days.facet(round(at)))
