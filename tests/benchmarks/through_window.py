"""The steps of `everything` through the window, while a 5 ms timer measures how long the GUI thread stalls."""

import os
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from tests.benchmarks.stopwatch import Stopwatch
from tests.benchmarks.through_code import FORMATS
from tests.gui.analyst import Analyst, wait, wait_until
from weibofilter_gui.filters import METHODS
from weibofilter_gui.gui.dialogs.exporting import ExportDialog
from weibofilter_gui.gui.dialogs.importing import ImportDialog
from weibofilter_gui.gui.dialogs.results import ReportDialog
from weibofilter_gui.gui.session import RunChoice

# The real command, which says when its window has been painted and when its table has rows.
START = """
import os, sys, time
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QTableView
from weibofilter_gui.cli import main

def run(application, run=QApplication.exec):
    def look():
        tables = (each for each in application.allWidgets() if isinstance(each, QTableView))
        if any(each.isVisible() and each.model().rowCount() for each in tables):
            print(time.time(), flush=True)
            os._exit(0)
    application.processEvents()
    print(time.time(), flush=True)
    timer = QTimer(interval=20)
    timer.timeout.connect(look)
    timer.start()
    return run()

QApplication.exec = run
main()
"""


class Session:
    def __init__(self, source):
        self.source, self.watch = source, Stopwatch(source)
        self.analyst = Analyst()
        self._last, self._stall = time.perf_counter(), 0
        self._timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def _tick(self):
        now = time.perf_counter()
        self._last, self._stall = now, max(self._stall, now - self._last)

    @contextmanager
    def step(self, name):
        wait(0.05)
        self._stall = 0
        with self.watch.step(name, lambda: f"stall {1000 * self._stall:.0f} ms"):
            yield
            self.analyst.settle()
            wait(0.006)
        assert self.analyst.window.banner.property("look") != "error" or not self.analyst.banner, self.analyst.banner

    def bring_in(self, path, label=None):
        with self.step(f"preview {path.suffix[1:]}"):
            self.analyst.drop(path)
            dialog = self.analyst.dialog(ImportDialog)
        if label:
            self.analyst.choose(dialog.roles["label"], label)
        with self.step(f"import {path.suffix[1:]}"):
            self.analyst.click(dialog.ok)

    def browse(self):
        analyst = self.analyst
        corpus = analyst.view("corpus")
        for words in ("高考 江苏", "的", ""):
            with self.step(f"search {len(words.split())} words"):
                analyst.type(corpus.posts.search, words)
                wait_until(lambda: not corpus.posts.search.pause.isActive())
        for place, column in reversed(list(enumerate(corpus.posts.table.rows.columns))):
            with self.step(f"sort by {column.key}"):
                corpus.posts.table.horizontalHeader().setSortIndicator(place, Qt.SortOrder.AscendingOrder)
        corpus.posts.table.setFocus()
        for name, key in (
            ("scroll to the end", "Ctrl+End"),
            ("select all", "Ctrl+A"),
            ("label all", "N"),
            ("undo", "Ctrl+Z"),
        ):
            with self.step(name):
                analyst.press(key)
        for name, page in (("overview", corpus.overview), ("near-copies", corpus.groups)):
            with self.step(name):
                analyst.click(corpus.chip(page))
        with self.step("label a group"):
            analyst.press("N")
        with self.step("move the threshold"):
            corpus.threshold.slider.setValue(2)
            corpus.threshold.slider.sliderReleased.emit()

    def label(self, count):
        analyst, shown, decided = self.analyst, [], []
        view = analyst.view("label")
        with self.step(f"{count} labels"):
            for _each in range(count):
                post, position, start = (
                    view.current_post,
                    analyst.session.snapshot.history.position,
                    time.perf_counter(),
                )
                analyst.press("K" if "高考" in post.text else "N", settle=False)
                view.post.repaint()
                assert view.current_post not in (None, post)
                shown.append(time.perf_counter() - start)
                wait_until(lambda position=position: analyst.session.snapshot.run.log_position > position)
                decided.append(time.perf_counter() - start)
                analyst.settle()
        for name, times in (("  next post", shown), ("  decisions up to date", decided)):
            self.watch.say(name, statistics.median(times), f"median; at worst {max(times):.3f} s")

    def size(self):
        return self.watch.memory(), sum(path.stat().st_size for path in self.source.parent.glob("posts.wbf*"))

    def judge(self):
        analyst = self.analyst
        with self.step("boundary"):
            boundary = analyst.view("boundary")
        with self.step("another round"):
            boundary.slider.setValue(0)
        with self.step("learned rules"):
            rules = analyst.view("rules")
        with self.step("rule preview"):
            analyst.type(rules.editor.words, "转发 抽奖 -求助")
            wait_until(lambda: rules.editor.preview)
        with self.step("add the rule"):
            analyst.click(rules.editor.save)
        with self.step("start an audit"):
            analyst.click(analyst.view("quality").audit.start)
        with self.step("code 200 posts"):
            for key in "KN" * 100:
                analyst.press(key)
                wait(0.006)
        with self.step("report"):
            analyst.click("report")
            analyst.click(analyst.dialog(ReportDialog).ok)

    def export(self):
        for suffix in FORMATS:
            with self.step(f"export {suffix}"):
                self.analyst.click("export")
                dialog = self.analyst.dialog(ExportDialog)
                self.analyst.click(dialog.piles.button(2))
                dialog.target.edit.setText(f"out.{suffix}")
                self.analyst.click(dialog.ok)


def window(source):
    _application = QApplication([])
    session = Session(source)
    analyst = session.analyst
    with session.step("first seconds"):
        wait(3)
    session.bring_in(source, "label")
    with session.step("features and the first run"):
        analyst.click("run")
    for method in reversed(METHODS):
        with session.step(f"run {method}"):
            analyst.session.run(RunChoice(method, 0, {}))
    session.browse()
    with session.step("first suggestion"):
        analyst.view("label")
    session.label(10)
    before = session.size()
    session.label(int(os.environ.get("LABELS", "500")))
    print(
        "  memory and file grew by",
        *(f"{now / then - 1:+.1%}" for now, then in zip(session.size(), before, strict=True)),
    )
    session.judge()
    session.export()
    with session.step("close"):
        analyst.press("Ctrl+W")
    start = time.time()
    painted, filled = map(
        float, subprocess.check_output([sys.executable, "-c", START, source.with_suffix(".wbf")]).split()
    )
    session.watch.say("start-up", painted - start)
    session.watch.say("reopen", filled - painted)
    for suffix in FORMATS[1:]:
        session.bring_in(source.with_name(f"out.{suffix}"))
        analyst.press("Ctrl+W")
    analyst.window.close()
