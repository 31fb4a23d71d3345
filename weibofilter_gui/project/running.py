"""Makes a run from a snapshot, and reads back what it left."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from weibofilter_gui.arrays import Arrays, pack, unpack
from weibofilter_gui.errors import ProjectError
from weibofilter_gui.filters.filter import Filter, filter_from_parts
from weibofilter_gui.filters.learning import learn
from weibofilter_gui.filters.registry import Method
from weibofilter_gui.filters.trace import STOP_REASONS, Trace
from weibofilter_gui.i18n import _, ngettext
from weibofilter_gui.progress import Progress
from weibofilter_gui.project.corpus import Corpus
from weibofilter_gui.project.snapshot import Snapshot
from weibofilter_gui.store.database import Database
from weibofilter_gui.store.runs import Run, add_run, read_parts
from weibofilter_gui.version import VERSION


def make_run(
    database: Database,
    snapshot: Snapshot,
    method: Method,
    settings: Mapping[str, Any],
    *,
    seed: int,
    progress: Progress,
) -> Run:
    if not snapshot.counts.posts:
        raise ProjectError(_("There are no posts yet. Import a file first."))
    if not snapshot.can_run:
        raise ProjectError(_("A run needs one post labelled keep and a different one labelled noise."))
    corpus = snapshot.corpus
    learned = learn(snapshot.material(progress), method, settings, seed, progress, traced=True)
    parts = learned.filter.to_parts()
    if learned.trace:
        parts["trace"] = pack(learned.trace.numbered(snapshot.post_of_text[learned.rows]).to_arrays())
    progress.check()
    with database.writing() as connection:
        run = add_run(
            connection,
            parts,
            method=method.name,
            settings=settings,
            seed=seed,
            log_position=snapshot.history.position,
            post_count=len(corpus),
            summary=learned.summary,
            version=VERSION,
        )
    corpus.scores(run.token, lambda: {"scores": learned.scores})
    return run


def text_scores(database: Database, corpus: Corpus, run: Run, progress: Progress) -> np.ndarray:
    """The run's score for each distinct text, those imported after it included."""

    def build() -> Arrays:
        return {"scores": read_filter(database, run).score_texts(corpus.copies(progress).texts, progress)}

    return corpus.scores(run.token, build)


def read_filter(database: Database, run: Run) -> Filter:
    with database.reading() as connection:
        return filter_from_parts(read_parts(connection, run))


def read_trace(database: Database, run: Run) -> Trace | None:
    with database.reading() as connection:
        packed = read_parts(connection, run).get("trace")
    return Trace.from_arrays(unpack(packed)) if packed else None


def describe_run(run: Run) -> str:
    summary = run.summary
    labels = ngettext("{count} labelled text", "{count} labelled texts", summary["labelled_texts"])
    sentence = _("Run {id} ({method}) learned from {labels}.")
    if summary["sampled_texts"] < summary["unlabelled_texts"]:
        sentence = _(
            "Run {id} ({method}) learned from {labels} and a random {sampled_texts:,} of the other "
            "{unlabelled_texts:,}, then scored them all."
        )
    description = sentence.format(id=run.id, method=run.method, labels=labels, **summary)
    if "rules" in summary:
        description += " " + ngettext("It has {count} rule.", "It has {count} rules.", summary["rules"])
    if summary["stop_reason"]:
        rounds = ngettext("{count} round", "{count} rounds", summary["rounds"])
        ending = _("It stopped after {rounds}, because {reason}.")
        description += " " + ending.format(rounds=rounds, reason=_(STOP_REASONS[summary["stop_reason"]]))
    return description
