"""Methods side by side on her own labels, with their learning curves."""

from PySide6.QtWidgets import QCheckBox, QGridLayout

from weibofilter_gui.charts import learning_curves
from weibofilter_gui.filters.registry import DEFAULT_METHOD, METHODS
from weibofilter_gui.gui.chart_view import ChartView
from weibofilter_gui.gui.session import Session
from weibofilter_gui.gui.tables import Cell, Column, PostTable
from weibofilter_gui.gui.views.view import Page
from weibofilter_gui.gui.widgets import action_button, button, choice, column, framed, row, text
from weibofilter_gui.i18n import _
from weibofilter_gui.project.snapshot import Snapshot
from weibofilter_gui.quality.evaluation import METRICS, Result, headings

_CHOSEN_AT_FIRST = DEFAULT_METHOD, "svm", "nb"


class MethodsPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._results: list[Result] = []
        self._compared_at = 0
        self.choices, grid = {name: QCheckBox(_(method.title)) for name, method in METHODS.items()}, QGridLayout()
        for place, (name, box) in enumerate(self.choices.items()):
            box.setChecked(name in _CHOSEN_AT_FIRST)
            box.toggled.connect(self._enable)
            grid.addWidget(box, *divmod(place, 5))
        self.compare = button(_("Compare"), self._compare, "primary")
        session.job.busy_changed.connect(self._enable)

        columns = [Column(str(place), title, 11 * bool(place)) for place, title in enumerate(headings())]
        self.table = PostTable(
            _("Methods"), columns, lambda rows: [list(map(Cell, each.cells())) for each in self._last()[rows]]
        )
        self.chart = ChartView(session, _("Learning curves"))
        self.measure = choice(_("Metric"), {_(title): name for name, title in reversed(METRICS.items())})
        self.measure.activated.connect(self._draw_curves)
        self._state = text(look="muted", shrinks=True)
        caveat = _(
            "Each method is scored on labels that it did not see, with noise as positive. Suggested labels are harder "
            "than typical posts, so these figures rank the methods but understate your filter. "
            "Bulk labels are not scored."
        )
        top = row(
            text(_("Learning curves"), "heading"),
            self._state,
            self.measure,
            action_button(self.chart.save, "flat"),
            grow=self._state,
        )
        curves = framed(column(top, self.chart, grow=self.chart, margin=12), "card")
        page = column(text(caveat, "muted", wrap=True), row(grid, self.compare, grow=grid), self.table, curves)
        page.setStretchFactor(self.table, 2)
        page.setStretchFactor(curves, 3)
        self.setLayout(page)
        self.setFocusProxy(self.compare)

    def forget(self) -> None:
        self._show([])

    def draw(self, snapshot: Snapshot) -> None:
        if not self._results:
            self._state.setText(_("Choose some methods and press Compare."))
        else:
            stale = self._compared_at != snapshot.history.label_position
            self._state.setText(_("Your labels have changed since.") if stale else "")

    def _last(self) -> list[Result]:
        """The results with the most labels, best first."""
        most = max((result.labels for result in self._results), default=0)
        return sorted((each for each in self._results if each.labels == most), key=lambda each: -each.means["f"])

    def _chosen(self) -> list[str]:
        return [name for name, box in self.choices.items() if box.isChecked()]

    def _enable(self) -> None:
        self.compare.setEnabled(bool(self._chosen()) and not self._session.job.busy)

    def _compare(self) -> None:
        names, snapshot = self._chosen(), self._session.snapshot
        assert snapshot

        def finish(results: list[Result]) -> str:
            self._compared_at = snapshot.history.label_position
            self._show(results)
            return ""

        self._session.start(lambda project, progress: project.compare(names, progress), finish)

    def _show(self, results: list[Result]) -> None:
        self._results = results
        self.table.rows.reset(len(self._last()))
        self._draw_curves()

    def _draw_curves(self) -> None:
        self.chart.show_chart(learning_curves(self._results, self.measure.currentData()) if self._results else None)
