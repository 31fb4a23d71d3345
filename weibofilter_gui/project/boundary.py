"""Reads a run's trace as the analyst sees it: where each post stands after a given round, and why."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from weibofilter_gui.filters.ballots import ABSTAIN
from weibofilter_gui.filters.trace import NO_BALLOT, Event, Trace
from weibofilter_gui.words import UNLABELLED, Label


@dataclass(frozen=True)
class Neighbour:
    number: int
    label: Label
    distance: float
    # Its share of the whole vote.
    weight: float
    # False where the method gave the label.
    by_analyst: bool


@dataclass(frozen=True)
class Boundary:
    """The unlabelled posts that the kNN stage has voted on, or whose decision has changed, up to one round.

    Round 0 is the SVM on her labels alone. The arrays have one element for each of those posts.
    """

    trace: Trace
    round: int
    numbers: np.ndarray
    scores: np.ndarray
    first_scores: np.ndarray
    # From -1, a unanimous vote for keep, to +1, and the class that won. NaN and -1 without a vote.
    leanings: np.ndarray
    verdicts: np.ndarray
    # The `Event` that still holds, and the round in which it came.
    events: np.ndarray
    event_rounds: np.ndarray
    # The post with which it last swapped labels, or 0.
    partners: np.ndarray
    _ballot_of: np.ndarray

    @classmethod
    def at_round(cls, trace: Trace, number: int) -> Self:
        size = len(trace.numbers)
        events, event_rounds, ballot_of = np.zeros(size, np.int8), np.zeros(size, int), np.full(size, NO_BALLOT)
        partners = np.zeros(size, dtype=int)
        for place, each in enumerate(trace.rounds[: number + 1]):
            # A dispute holds only while it is renewed; a pseudo-label or a withdrawal stands until the next event.
            happened = (each.events != Event.NONE) & ((each.events != Event.DISPUTED) | (place == number))
            events[happened], event_rounds[happened] = each.events[happened], place
            ballot_of = np.where(each.ballot_of == NO_BALLOT, ballot_of, each.ballot_of)
            partners = np.where(each.partners < 0, partners, trace.numbers[each.partners])
        scores, first_scores = trace.rounds[number].scores, trace.rounds[0].scores
        changed = (scores > 0) != (first_scores > 0)
        in_play = (trace.rounds[number].ballot_of != NO_BALLOT) | (events != Event.NONE) | changed
        rows = np.flatnonzero(in_play & (trace.classes == UNLABELLED))

        ballot_of = ballot_of[rows]
        voted = ballot_of != NO_BALLOT
        leanings, verdicts = np.full(len(rows), np.nan), np.full(len(rows), ABSTAIN, dtype=np.int8)
        ballots = trace.ballots[ballot_of[voted]]
        leanings[voted], verdicts[voted] = ballots.leanings(), ballots.verdicts()
        by_row = (each[rows] for each in (trace.numbers, scores, first_scores))
        return cls(
            trace, number, *by_row, leanings, verdicts, events[rows], event_rounds[rows], partners[rows], ballot_of
        )  # type: ignore[call-arg]

    @property
    def bands(self) -> np.ndarray:
        return self.trace.rounds[self.round].bands

    @property
    def changed(self) -> np.ndarray:
        """Whether the rounds so far have moved each post across the plane."""
        return np.asarray((self.scores > 0) != (self.first_scores > 0))

    def listed(self) -> np.ndarray:
        """The places of the posts worth her look, disputed and changed ones first, then by the vote's strength."""
        urgent = (self.events == Event.DISPUTED) | (self.events == Event.SWAPPED) | self.changed
        rank = np.select([urgent, self.events == Event.WITHDRAWN], [0, 1], 2)
        against_plane = np.nan_to_num(self.leanings) * np.where(self.scores > 0, -1, 1)
        order = np.lexsort((np.abs(self.scores), -against_plane, rank))
        return order[(urgent | (self.events != Event.NONE))[order]]

    def voted_with(self, place: int) -> int:
        """How many posts shared this one's ballot, as the posts of a cluster do."""
        ballot = self._ballot_of[place]
        return 1 if ballot == NO_BALLOT else int(np.count_nonzero(self._ballot_of == ballot))

    def neighbours(self, place: int) -> list[Neighbour]:
        if self._ballot_of[place] == NO_BALLOT:
            return []
        ballot = self.trace.ballots[[self._ballot_of[place]]]
        weights = ballot.weights()[0]
        return [
            Neighbour(
                number=int(self.trace.numbers[row]),
                label=Label.of(vote),
                distance=float(distance),
                weight=float(weight / weights.sum()),
                by_analyst=bool(self.trace.classes[row] != UNLABELLED),
            )
            for row, vote, distance, weight in zip(
                ballot.neighbours[0], ballot.classes[0], ballot.distances[0], weights, strict=True
            )
            if vote != ABSTAIN
        ]
