"""A project at one moment: its posts, labels and current run, and the decisions that follow from them."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from weibofilter_gui.filters.learning import TextLabels
from weibofilter_gui.i18n import _
from weibofilter_gui.project.corpus import Corpus
from weibofilter_gui.project.history import History, Labels
from weibofilter_gui.store.runs import Run
from weibofilter_gui.text.copies import Copies
from weibofilter_gui.words import NOISE, UNLABELLED, DecidedBy, Decision, Word

ADDED_COLUMNS = ("wf_decision", "wf_score", "wf_decided_by", "wf_reason")


@dataclass(frozen=True)
class Counts:
    posts: int
    keep: int
    noise: int
    undecided: int
    keep_labels: int
    noise_labels: int

    @property
    def labels(self) -> int:
        return self.keep_labels + self.noise_labels

    def __str__(self) -> str:
        sentence = _("{posts:,} posts: {keep:,} keep, {noise:,} noise, {undecided:,} undecided.")
        return sentence.format(**vars(self))


def _words(kind: type[Word], codes: np.ndarray) -> pl.Series:
    return pl.Series([word.value for word in kind]).gather(codes)


class Snapshot:
    """Never changes, so any thread may read it. Arrays by post are indexed by `number - 1`."""

    def __init__(
        self, corpus: Corpus, copies: Copies, history: History, run: Run | None, text_scores: np.ndarray | None
    ) -> None:
        self.corpus, self.copies, self.history, self.run = corpus, copies, history, run
        self.labels: Labels = history.labels(len(corpus))
        self.text_scores = np.full(len(copies.texts), np.nan, np.float32) if text_scores is None else text_scores

        labelled = np.flatnonzero(self.labels.classes != UNLABELLED)
        oldest_first = labelled[np.argsort(self.labels.positions[labelled], kind="stable")]
        texts = copies.text_of_post[oldest_first]
        # The post that speaks for each text: its newest label, or else its first copy.
        self.post_of_text = copies.first_post.copy()
        self.post_of_text[texts] = oldest_first + 1
        self.text_labels = TextLabels(
            *(each[self.post_of_text - 1] for each in (self.labels.classes, self.labels.origins))
        )

        self.decisions, self.decided_by = self._decide(labelled)
        tally = [int(np.count_nonzero(self.decisions == decision.code)) for decision in Decision]
        noise_labels = int(np.count_nonzero(self.labels.classes == NOISE))
        self.counts = Counts(len(corpus), tally[0], tally[1], tally[2], len(labelled) - noise_labels, noise_labels)

    def _decide(self, labelled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        classes = self.text_labels.classes
        ranked = {
            DecidedBy.COPY: (classes != UNLABELLED, classes),
            DecidedBy.BLANK: (self.copies.blank, np.int8(NOISE)),
            DecidedBy.MODEL: (~np.isnan(self.text_scores), (self.text_scores > 0).view(np.int8)),
        }
        applies, outcomes = zip(*ranked.values(), strict=True)
        text_decisions = np.select(applies, outcomes, np.int8(Decision.UNDECIDED.code))
        text_deciders = np.select(applies, [np.int8(by.code) for by in ranked], np.int8(DecidedBy.NOTHING.code))
        decisions, decided_by = text_decisions[self.copies.text_of_post], text_deciders[self.copies.text_of_post]
        decisions[labelled], decided_by[labelled] = self.labels.classes[labelled], DecidedBy.LABEL.code
        return decisions, decided_by

    @property
    def can_run(self) -> bool:
        return all((self.text_labels.classes == label).any() for label in (0, 1))

    @property
    def run_is_stale(self) -> bool:
        return self.run is not None and (self.run.log_position, self.run.post_count) != (
            self.history.position,
            len(self.corpus),
        )

    def outcomes(self, numbers: np.ndarray) -> pl.DataFrame:
        """The `ADDED_COLUMNS` of these posts."""
        places = numbers - 1
        texts, decided_by = self.copies.text_of_post[places], self.decided_by[places]
        reasons = {
            DecidedBy.LABEL: _("your label"),
            DecidedBy.COPY: _("copy of post {number}"),
            DecidedBy.BLANK: _("no text"),
            DecidedBy.MODEL: _("{method}, run {id}").format(**vars(self.run)) if self.run else "",
            DecidedBy.NOTHING: "",
        }
        reason = pl.Series([reasons[by] for by in DecidedBy]).gather(decided_by)
        copies = np.flatnonzero(decided_by == DecidedBy.COPY.code)
        if len(copies):
            before, after = reasons[DecidedBy.COPY].split("{number}")
            reason.scatter(copies, before + pl.Series(self.post_of_text[texts[copies]]).cast(pl.String) + after)
        scores = pl.Series(self.text_scores[texts].astype(float).round(4), nan_to_null=True)
        columns = _words(Decision, self.decisions[places]), scores, _words(DecidedBy, decided_by), reason
        return pl.DataFrame(dict(zip(ADDED_COLUMNS, columns, strict=True)))
