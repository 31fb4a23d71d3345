"""What every job takes, to say how far it is and to learn that it should stop."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from weibofilter_gui.errors import Cancelled
from weibofilter_gui.i18n import _

Result = TypeVar("Result")


class Progress:
    """Tells `listener` the current stage and its finished fraction, or None where that is unknown."""

    def __init__(self, listener: Callable[[str, float | None], None] | None = None) -> None:
        self._listener = listener
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        """Stop the job at its next check. Any thread may call this."""
        self._cancelled.set()

    def quiet(self) -> "Progress":
        """For a step of this job whose own stages would only flicker. It is cancelled with the job."""
        inner = Progress()
        inner._cancelled = self._cancelled
        return inner

    def check(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled(_("Cancelled. Nothing was changed."))

    def report(self, stage: str, fraction: float | None = None) -> None:
        if self._listener:
            self._listener(stage, fraction)
        self.check()

    def wait_for(self, future: Future[Result]) -> Result:
        while not wait([future], timeout=0.05).done:
            self.check()
        return future.result()
