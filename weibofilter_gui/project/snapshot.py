"""A project at one moment: its posts, labels and current run, and the decisions that follow from them."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from weibofilter_gui.files.writer import DECISION_COLUMNS
from weibofilter_gui.filters.evidence import TextLabels
from weibofilter_gui.filters.learning import Material
from weibofilter_gui.filters.registry import AUTO
from weibofilter_gui.i18n import _
from weibofilter_gui.progress import Progress
from weibofilter_gui.project.corpus import Corpus
from weibofilter_gui.project.history import History, Labels
from weibofilter_gui.project.outcome import RunOutcome
from weibofilter_gui.rules.matching import NO_RULE
from weibofilter_gui.rules.rule import Rule
from weibofilter_gui.words import NOISE, UNLABELLED, DecidedBy, Decision, Word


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


def spelled(kind: type[Word], codes: np.ndarray) -> pl.Series:
    return pl.Series([word.value for word in kind]).gather(codes)


def fill(sentence: str, values: pl.Series) -> pl.Series:
    before, after = sentence.split("{}")
    return before + values.cast(pl.String) + after


def word_reasons(words: pl.Series) -> pl.Series:
    return fill(_("words: {}"), words).set(words == "", _("no word stands out"))


class Snapshot:
    """Never changes, so any thread may read it. Arrays by post are indexed by `number - 1`."""

    def __init__(self, corpus: Corpus, history: History, outcome: RunOutcome | None, progress: Progress) -> None:
        self.corpus, self.history, self.outcome = corpus, history, outcome
        self.copies = copies = corpus.copies(progress)
        self.labels: Labels = history.labels(len(corpus))
        self.run = outcome.run if outcome else None
        # Scores are measured from her threshold, so above 0 is always noise.
        self.threshold = np.float32(history.threshold(self.run.method) if self.run else 0)
        self.text_scores = (
            outcome.scores(progress) - self.threshold if outcome else np.full(len(copies.texts), np.nan, np.float32)
        )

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

    @property
    def wants_relearning(self) -> bool:
        return self.can_run and (self.run is None or (self.run.method == AUTO.name and self.run_is_stale))

    def weighty_words(self, texts: np.ndarray, progress: Progress) -> pl.Series:
        """For each of these texts, the words that most speak for the model's decision on it."""
        assert self.outcome
        return self.outcome.reasons(progress).explain(
            self.copies.texts.gather(texts), self.text_scores[texts] > 0, progress
        )

    def deciding_words(self, number: int) -> Sequence[str]:
        """What to highlight in a post."""
        text, by = self.copies.text_of_post[number - 1 : number], DecidedBy.of(self.decided_by[number - 1])
        if by == DecidedBy.RULE:
            return self.rules[self.rule_of_text[text[0]]].required
        return self.weighty_words(text, Progress()).item().split() if by == DecidedBy.MODEL else ()

    def outcomes(self, numbers: np.ndarray, progress: Progress) -> pl.DataFrame:
        """The `DECISION_COLUMNS` of these posts."""
        places = numbers - 1
        texts, decided_by = self.copies.text_of_post[places], self.decided_by[places]
        plain = {DecidedBy.LABEL: _("your label"), DecidedBy.BLANK: _("no text")}
        reason = pl.Series([plain.get(by, "") for by in DecidedBy]).gather(decided_by)
        for by in (DecidedBy.COPY, DecidedBy.RULE, DecidedBy.MODEL):
            if len(rows := np.flatnonzero(decided_by == by.code)):
                present = np.zeros(len(self.copies.texts), dtype=bool)
                present[texts[rows]] = True
                reasons = self._reasons(by, np.flatnonzero(present), progress)
                reason.scatter(rows, reasons.gather(np.cumsum(present, dtype=np.int32)[texts[rows]] - 1))
        scores = pl.Series(self.text_scores[texts].astype(float).round(4), nan_to_null=True)
        columns = spelled(Decision, self.decisions[places]), scores, spelled(DecidedBy, decided_by), reason
        return pl.DataFrame(dict(zip(DECISION_COLUMNS, columns, strict=True)))

    def _reasons(self, by: DecidedBy, texts: np.ndarray, progress: Progress) -> pl.Series:
        if by == DecidedBy.COPY:
            return fill(_("copy of post {}"), pl.Series(self.post_of_text[texts]))
        if by == DecidedBy.RULE:
            used, place = np.unique(self.rule_of_text[texts], return_inverse=True)
            return fill(_("rule: {}"), pl.Series([self.rules[each].text for each in used]).gather(place))
        return word_reasons(self.weighty_words(texts, progress))
