"""Replays the log into labels, rules, the dictionary and thresholds, with the stacks for undo and redo."""

import base64
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from weibofilter_gui.i18n import _, ngettext
from weibofilter_gui.rules.rule import Rule
from weibofilter_gui.store.log import Entry
from weibofilter_gui.words import KEEP, NOISE, UNLABELLED, Origin

LABEL, RULES, DICTIONARY, THRESHOLD = "label", "rules", "dictionary", "threshold"
UNDO, REDO = "undo", "redo"

_CLASSES = {"keep": KEEP, "noise": NOISE, "cleared": UNLABELLED}
_MOST_LISTED = 1000


def _spell(numbers: np.ndarray) -> np.ndarray | str:
    """A list, or for many numbers a packed bitmap, so that labelling a million posts stays quick and small."""
    if len(numbers) <= _MOST_LISTED:
        return numbers
    marked = np.zeros(numbers.max() + 1, dtype=bool)
    marked[numbers] = True
    return base64.b64encode(zlib.compress(np.packbits(marked).tobytes(), 1)).decode()


def _read(spelled: list[int] | str) -> np.ndarray:
    if isinstance(spelled, list):
        return np.array(spelled, dtype=np.int32)
    bits = np.frombuffer(zlib.decompress(base64.b64decode(spelled)), dtype=np.uint8)
    return np.flatnonzero(np.unpackbits(bits).view(bool)).astype(np.int32)


def label_details(numbers: np.ndarray, classes: np.ndarray, origins: np.ndarray | int) -> dict[str, Any]:
    """The log's record of one edit: the posts of each class and `Origin` code."""
    groups = (
        (origin, name, numbers[(classes == value) & (origins == origin.code)])
        for origin in Origin
        if np.any(origins == origin.code)
        for name, value in _CLASSES.items()
    )
    return {"groups": [[origin.value, name, _spell(posts)] for origin, name, posts in groups if len(posts)]}


@dataclass(frozen=True)
class LabelEdit:
    """One step of undo: some posts, and the class and `Origin` code that each was given."""

    position: int
    numbers: np.ndarray
    classes: np.ndarray
    origins: np.ndarray

    @classmethod
    def of(cls, entry: Entry) -> Self:
        origins, names, spelled = zip(*entry.details["groups"], strict=True)
        groups = [_read(each) for each in spelled]
        codes = [_CLASSES[name] for name in names], [Origin(origin).code for origin in origins]
        sizes = [len(group) for group in groups]
        return cls(
            entry.position, np.concatenate(groups), *(np.repeat(np.array(each, np.int8), sizes) for each in codes)
        )

    def __str__(self) -> str:
        return ngettext("the labelling of {count} post", "the labelling of {count} posts", len(self.numbers))


def rule_details(before: Sequence[Rule], after: Sequence[Rule]) -> dict[str, Any]:
    """Only the stretch that differs is recorded, so an edit to a long blacklist stays small."""
    shortest = min(len(before), len(after))
    start = next((place for place in range(shortest) if before[place] != after[place]), shortest)
    tail = next((size for size in range(shortest - start) if before[-1 - size] != after[-1 - size]), shortest - start)
    inserted = [rule.to_json() for rule in after[start : len(after) - tail]]
    return {"start": start, "stop": len(before) - tail, "rules": inserted}


@dataclass(frozen=True)
class RuleEdit:
    """One step of undo: `rules` take the place of a stretch of her list."""

    replaced: slice
    rules: tuple[Rule, ...]

    @classmethod
    def of(cls, entry: Entry) -> Self:
        details = entry.details
        return cls(slice(details["start"], details["stop"]), tuple(map(Rule.from_json, details["rules"])))

    def __str__(self) -> str:
        return _("a change to your rules")


@dataclass(frozen=True)
class DictionaryEdit:
    words: tuple[str, ...]

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls(tuple(entry.details["words"]))

    def __str__(self) -> str:
        return _("a change to your dictionary")


@dataclass(frozen=True)
class ThresholdEdit:
    """Each method has its own scale, so a threshold holds for the runs of one."""

    method: str
    threshold: float

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls(**entry.details)

    def __str__(self) -> str:
        return _("a move of the threshold")


Edit = LabelEdit | RuleEdit | DictionaryEdit | ThresholdEdit
_EDITS: dict[str, type[Edit]] = {
    LABEL: LabelEdit,
    RULES: RuleEdit,
    DICTIONARY: DictionaryEdit,
    THRESHOLD: ThresholdEdit,
}


@dataclass(frozen=True)
class Labels:
    """For each post: its class or `UNLABELLED`, its label's `Origin` code, and where in the log it was given."""

    classes: np.ndarray
    origins: np.ndarray
    positions: np.ndarray


@dataclass(frozen=True)
class History:
    position: int = 0
    done: tuple[Edit, ...] = ()
    undone: tuple[Edit, ...] = ()
    # Where the labels last changed.
    label_position: int = 0

    def after(self, entries: Sequence[Entry]) -> "History":
        if not entries:
            return self
        label_position, done, undone = self.label_position, list(self.done), list(self.undone)
        for entry in entries:
            if entry.action == UNDO:
                undone.append(edit := done.pop())
            elif entry.action == REDO:
                done.append(edit := undone.pop())
            else:
                done.append(edit := _EDITS[entry.action].of(entry))
                undone.clear()
            if isinstance(edit, LabelEdit):
                label_position = entry.position
        return History(entries[-1].position, tuple(done), tuple(undone), label_position)

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        rules: list[Rule] = []
        for edit in self.done:
            if isinstance(edit, RuleEdit):
                rules[edit.replaced] = edit.rules
        return tuple(rules)

    @property
    def dictionary(self) -> tuple[str, ...]:
        return next((edit.words for edit in reversed(self.done) if isinstance(edit, DictionaryEdit)), ())

    def threshold(self, method: str) -> float:
        edits = (edit for edit in reversed(self.done) if isinstance(edit, ThresholdEdit) and edit.method == method)
        return next((edit.threshold for edit in edits), 0.0)

    def labels(self, post_count: int) -> Labels:
        classes = np.full(post_count, UNLABELLED, dtype=np.int8)
        labels = Labels(classes, np.zeros(post_count, dtype=np.int8), np.zeros(post_count, dtype=np.int32))
        for edit in (each for each in self.done if isinstance(each, LabelEdit)):
            places = edit.numbers - 1
            labels.classes[places] = edit.classes
            labels.origins[places] = edit.origins
            labels.positions[places] = edit.position
        return labels
