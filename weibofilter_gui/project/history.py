"""Replays the log into labels, with the stacks for undo and redo."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from weibofilter_gui.store.log import Entry
from weibofilter_gui.words import KEEP, NOISE, UNLABELLED, Origin

LABEL, UNDO, REDO = "label", "undo", "redo"

_CLASSES = {"keep": KEEP, "noise": NOISE, "cleared": UNLABELLED}


def label_details(numbers: np.ndarray, classes: np.ndarray, origin: Origin) -> dict[str, Any]:
    """The log's record of one edit."""
    return {"origin": origin.value} | {name: numbers[classes == value] for name, value in _CLASSES.items()}


@dataclass(frozen=True)
class LabelEdit:
    """One step of undo: some posts, and the class that each was given."""

    position: int
    origin: Origin
    numbers: np.ndarray
    classes: np.ndarray

    @classmethod
    def of(cls, entry: Entry) -> Self:
        groups = [np.array(entry.details[name], dtype=np.int32) for name in _CLASSES]
        classes = np.repeat(np.array(list(_CLASSES.values()), dtype=np.int8), [len(group) for group in groups])
        return cls(entry.position, Origin(entry.details["origin"]), np.concatenate(groups), classes)


@dataclass(frozen=True)
class Labels:
    """For each post: its class or `UNLABELLED`, its label's `Origin` code, and where in the log it was given."""

    classes: np.ndarray
    origins: np.ndarray
    positions: np.ndarray


@dataclass(frozen=True)
class History:
    position: int = 0
    done: tuple[LabelEdit, ...] = ()
    undone: tuple[LabelEdit, ...] = ()

    def after(self, entries: Iterable[Entry]) -> "History":
        position, done, undone = self.position, list(self.done), list(self.undone)
        for entry in entries:
            position = entry.position
            if entry.action == UNDO:
                undone.append(done.pop())
            elif entry.action == REDO:
                done.append(undone.pop())
            else:
                done.append(LabelEdit.of(entry))
                undone.clear()
        return History(position, tuple(done), tuple(undone))

    def labels(self, post_count: int) -> Labels:
        classes = np.full(post_count, UNLABELLED, dtype=np.int8)
        labels = Labels(classes, np.zeros(post_count, dtype=np.int8), np.zeros(post_count, dtype=np.int32))
        for edit in self.done:
            places = edit.numbers - 1
            labels.classes[places] = edit.classes
            labels.origins[places] = edit.origin.code
            labels.positions[places] = edit.position
        return labels
