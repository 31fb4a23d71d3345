"""What a run left: its filter and trace, and the scores and reasons that follow on a corpus."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from weibofilter_gui.arrays import unpack
from weibofilter_gui.errors import ProjectError
from weibofilter_gui.filters.filter import FILTER_PARTS, Filter, RuleFilter, filter_from_parts
from weibofilter_gui.filters.reasons import Reasons
from weibofilter_gui.filters.trace import Trace
from weibofilter_gui.i18n import _
from weibofilter_gui.progress import Progress
from weibofilter_gui.project.corpus import Corpus
from weibofilter_gui.rules.lexicon import lexicon_of
from weibofilter_gui.store.database import Database
from weibofilter_gui.store.runs import Run, keep_run, read_parts


@dataclass(frozen=True)
class RunOutcome:
    database: Database
    corpus: Corpus
    run: Run

    def filter(self) -> Filter:
        def read() -> Filter:
            with self.database.reading() as connection:
                parts = read_parts(connection, self.run, FILTER_PARTS)
            if not parts:
                raise _replaced()
            return filter_from_parts(parts)

        return self.corpus.of_run("filter", self.run.token, read)

    def trace(self) -> Trace | None:
        with self.database.reading() as connection:
            packed = read_parts(connection, self.run, ["trace"]).get("trace")
        return Trace.from_arrays(unpack(packed)) if packed else None

    def scores(self, progress: Progress) -> np.ndarray:
        """One for each distinct text, those imported after the run included."""
        return self._scores(lambda: self.filter().score_texts(self.corpus.copies(progress).texts, progress))

    def reasons(self, progress: Progress) -> Reasons:
        def build() -> Reasons:
            learned = self.filter()
            return Reasons.of(
                learned,
                [] if isinstance(learned, RuleFilter) else lexicon_of(self.corpus.features(progress), (), progress),
            )

        return self.corpus.of_run("reasons", self.run.token, build)

    def keep(self) -> None:
        """A run whose decisions have left the project must stay in it."""
        with self.database.writing() as connection:
            if not keep_run(connection, self.run):
                raise _replaced()

    def remember(self, learned: Filter, scores: np.ndarray, replaced_tokens: Iterable[str]) -> None:
        self.corpus.of_run("filter", self.run.token, lambda: learned)
        self._scores(lambda: scores)
        for token in replaced_tokens:
            self.corpus.cache.drop(f"scores-{token}")

    def _scores(self, build: Callable[[], np.ndarray]) -> np.ndarray:
        def cached() -> np.ndarray:
            return self.corpus.cache.get(f"scores-{self.run.token}", lambda: {"scores": build()})["scores"]

        return self.corpus.of_run("scores", self.run.token, cached)


def _replaced() -> ProjectError:
    return ProjectError(_("A newer run has just replaced this one. Try again."))
