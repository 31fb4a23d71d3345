"""A project at one moment: its posts, labels and current run, and the decisions that follow from them."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from weibofilter_gui.filters.evidence import TextLabels
from weibofilter_gui.filters.learning import Material
from weibofilter_gui.i18n import _
from weibofilter_gui.progress import Progress
from weibofilter_gui.project.corpus import Corpus
from weibofilter_gui.project.history import History, Labels
from weibofilter_gui.rules.matching import NO_RULE
from weibofilter_gui.rules.rule import Rule
from weibofilter_gui.store.runs import Run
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
        self, corpus: Corpus, history: History, run: Run | None, text_scores: np.ndarray | None, progress: Progress
    ) -> None:
        self.corpus, self.history, self.run = corpus, history, run
        self.copies = copies = corpus.copies(progress)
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

        self._labelled = labelled
        self._decide(history.rules, progress)

    def with_rules(self, rules: Sequence[Rule], progress: Progress) -> Self:
        """What the decisions would be if her rules were these."""
        trial = copy(self)
        trial._decide(rules, progress)
        return trial

    def shared_label(self, number: int) -> int:
        """The class of the newest label on this post or a copy, or `UNLABELLED`."""
        return int(self.text_labels.classes[self.copies.text_of_post[number - 1]])

    def material(self, progress: Progress) -> Material:
        return Material(self.corpus.features(progress), self.text_labels, self.history.dictionary)

    def _decide(self, rules: Sequence[Rule], progress: Progress) -> None:
        self.rules = tuple(rules)
        self.rule_of_text = self.corpus.matcher(progress).first_matches(rules, progress)
        # The last element answers for `NO_RULE`.
        rule_classes = np.array([*(rule.label.code for rule in rules), UNLABELLED], dtype=np.int8)
        classes, labelled = self.text_labels.classes, self._labelled
        ranked = {
            DecidedBy.COPY: (classes != UNLABELLED, classes),
            DecidedBy.BLANK: (self.copies.blank, np.int8(NOISE)),
            DecidedBy.RULE: (self.rule_of_text != NO_RULE, rule_classes[self.rule_of_text]),
            DecidedBy.MODEL: (~np.isnan(self.text_scores), (self.text_scores > 0).view(np.int8)),
        }
        applies, outcomes = zip(*ranked.values(), strict=True)
        self.text_decisions = np.select(applies, outcomes, np.int8(Decision.UNDECIDED.code))
        text_deciders = np.select(applies, [np.int8(by.code) for by in ranked], np.int8(DecidedBy.NOTHING.code))
        self.decisions = self.text_decisions.take(self.copies.text_of_post)
        self.decided_by = text_deciders.take(self.copies.text_of_post)
        self.decisions[labelled], self.decided_by[labelled] = self.labels.classes[labelled], DecidedBy.LABEL.code

        tally = [int(np.count_nonzero(self.decisions == decision.code)) for decision in Decision]
        noise_labels = int(np.count_nonzero(self.labels.classes == NOISE))
        self.counts = Counts(len(self.corpus), tally[0], tally[1], tally[2], len(labelled) - noise_labels, noise_labels)

    @property
    def can_run(self) -> bool:
        return all((self.text_labels.classes == label).any() for label in (0, 1))

    @property
    def run_is_stale(self) -> bool:
        run = self.run
        return run is not None and (run.log_position < self.history.label_position or run.post_count < len(self.corpus))

    def outcomes(self, numbers: np.ndarray) -> pl.DataFrame:
        """The `ADDED_COLUMNS` of these posts."""
        places = numbers - 1
        texts, decided_by = self.copies.text_of_post[places], self.decided_by[places]
        reasons = {
            DecidedBy.LABEL: _("your label"),
            DecidedBy.COPY: _("copy of post {number}"),
            DecidedBy.BLANK: _("no text"),
            DecidedBy.RULE: "",
            DecidedBy.MODEL: _("{method}, run {id}").format(**vars(self.run)) if self.run else "",
            DecidedBy.NOTHING: "",
        }
        reason = pl.Series([reasons[by] for by in DecidedBy]).gather(decided_by)
        copies = np.flatnonzero(decided_by == DecidedBy.COPY.code)
        if len(copies):
            before, after = reasons[DecidedBy.COPY].split("{number}")
            reason.scatter(copies, before + pl.Series(self.post_of_text[texts[copies]]).cast(pl.String) + after)
        ruled = np.flatnonzero(decided_by == DecidedBy.RULE.code)
        if len(ruled):
            used, place = np.unique(self.rule_of_text[texts[ruled]], return_inverse=True)
            names = [_("rule: {text}").format(text=self.rules[each].text) for each in used]
            reason.scatter(ruled, pl.Series(names).gather(place))
        scores = pl.Series(self.text_scores[texts].astype(float).round(4), nan_to_null=True)
        columns = _words(Decision, self.decisions[places]), scores, _words(DecidedBy, decided_by), reason
        return pl.DataFrame(dict(zip(ADDED_COLUMNS, columns, strict=True)))
