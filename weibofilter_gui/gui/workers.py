"""Worker threads, whose results arrive on the GUI thread."""

import gc
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from weibofilter_gui.progress import Progress

Result = TypeVar("Result")


@dataclass(eq=False)
class _Job:
    work: Callable[[Progress], Any]
    on_done: Callable[[Any], object]
    progress: Progress


class Worker(QObject):
    """Runs one job at a time. A new job supersedes the old one, so a late result can never land."""

    progressed = Signal(str, object)
    failed = Signal(object)
    busy_changed = Signal(bool)
    _ended = Signal(object, object, object)
    _reported = Signal(object, str, object)

    def __init__(self, parent: QObject, interrupts: bool = True) -> None:
        """Without `interrupts`, a superseded job runs to its end, which suits work that the next one builds on."""
        super().__init__(parent)
        self._interrupts = interrupts
        self._thread = ThreadPoolExecutor(1)
        self._job: _Job | None = None
        self._running: _Job | None = None
        self._ended.connect(self._finish, Qt.ConnectionType.QueuedConnection)
        self._reported.connect(self._report, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(self, work: Callable[[Progress], Result], on_done: Callable[[Result], object]) -> None:
        """`work` runs off the GUI thread, so it must touch no Qt object."""
        if self._interrupts:
            self.cancel()
        job = _Job(work, on_done, Progress(lambda stage, fraction: self._reported.emit(job, stage, fraction)))
        self._job = job
        self._thread.submit(self._run, job)
        self.busy_changed.emit(True)

    def cancel(self) -> None:
        """A job that is already past its last check still delivers its result."""
        for job in (self._job, self._running):
            if job:
                job.progress.cancel()

    def drop(self) -> None:
        """Cancel, and ignore any result."""
        self.cancel()
        self._job = None
        self.busy_changed.emit(False)

    def stop(self) -> None:
        """Drop the job and wait for its thread to end."""
        self.drop()
        self._thread.shutdown()
        self._thread = ThreadPoolExecutor(1)

    def _run(self, job: _Job) -> None:
        self._running = job
        try:
            if job is self._job:
                self._ended.emit(job, job.work(job.progress), None)
        except BaseException as error:  # noqa: BLE001 - every failure must reach the user, a Rust panic too
            self._ended.emit(job, None, error)
        finally:
            self._running = None

    def _report(self, job: _Job, stage: str, fraction: float | None) -> None:
        if job is self._job:
            self.progressed.emit(stage, fraction)

    def _finish(self, job: _Job, result: object, error: BaseException | None) -> None:
        if job is not self._job:
            return
        self._job = None
        if error is None:
            job.on_done(result)
        else:
            self.failed.emit(error)
        self.busy_changed.emit(self.busy)


class GarbageCollector(QTimer):
    """Collects on the GUI thread only, because a Qt object that is freed on a worker thread can crash."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=250)
        self.timeout.connect(self._collect)
        self._modules = 0
        gc.disable()
        self.start()

    def hand_back(self) -> None:
        if self.isActive():
            self.stop()
            gc.enable()

    def _collect(self) -> None:
        due = [
            age
            for age, (count, limit) in enumerate(zip(gc.get_count(), gc.get_threshold(), strict=True))
            if count > limit
        ]
        if len(sys.modules) != self._modules:
            # Modules live for ever, and skipping them keeps each collection too short to notice.
            self._modules = len(sys.modules)
            gc.freeze()
        elif due:
            gc.collect(max(due))
