"""Times steps, with the peak memory of this process and its children, and beside a peer."""

import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

import psutil

PEER = """
import sys, timeit, pandas
print(timeit.timeit(lambda: pandas.read_csv(sys.argv[1], dtype=str), number=1))
"""


class Stopwatch:
    """The peer is pandas, reading the same posts from CSV."""

    def __init__(self, source, children_only=False):
        self._peer = float(subprocess.check_output([sys.executable, "-c", PEER, source]))
        self._children_only, self._peak = children_only, 0
        threading.Thread(target=self._watch, daemon=True).start()

    def memory(self):
        me = psutil.Process()
        with suppress(psutil.Error):
            return sum(each.memory_info().rss for each in (me.children() if self._children_only else [me]))
        return 0

    def _watch(self):
        while True:
            self._peak = max(self._peak, self.memory())
            time.sleep(0.03)

    @contextmanager
    def step(self, name, note=str):
        start, self._peak = time.perf_counter(), self.memory()
        yield
        self.say(name, time.perf_counter() - start, note())

    def say(self, name, seconds, note=""):
        print(
            f"{name:34}{seconds:8.3f} s{seconds / self._peer:8.2f} × peer{self._peak / 2**30:6.2f} GiB  {note}",
            flush=True,
        )
