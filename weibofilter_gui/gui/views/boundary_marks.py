"""The kinds of boundary post, each with the one name and symbol that the plot, the table and the legend use."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from weibofilter_gui.filters.trace import Event
from weibofilter_gui.i18n import N_
from weibofilter_gui.project.boundary import Boundary


@dataclass(frozen=True)
class Mark:
    title: str
    explanation: str
    icon: str
    symbol: str
    size: int
    applies: Callable[[Boundary], np.ndarray]
    # A field of `Colours`, or None for the colour of the post's side of the plane.
    colour: str | None
    filled: bool = True


MARKS = (
    Mark(
        N_("Disputed"),
        N_("The most similar labelled posts say otherwise."),
        "rhombus", "d", 8, lambda boundary: boundary.events == Event.DISPUTED, "accent",
    ),
    Mark(
        N_("Swapped"),
        N_("The TSVM swapped its temporary label with another post's."),
        "triangle", "t1", 8, lambda boundary: boundary.events == Event.SWAPPED, "accent",
    ),
    Mark(
        N_("Changed side"),
        N_("The filter changed its mind about it while learning."),
        "circle-outline", "o", 9, lambda boundary: boundary.changed, "text", filled=False,
    ),
    Mark(
        N_("Withdrawn"),
        N_("It had a pseudo-label, which a later round took back."),
        "close-thick", "x", 9, lambda boundary: boundary.events == Event.WITHDRAWN, "text",
    ),
    Mark(
        N_("Pseudo-labelled"),
        N_("The filter took its neighbours' vote as a label, and learned from that."),
        "circle-medium", "o", 5, lambda boundary: boundary.events == Event.LABELLED, None,
    ),
    Mark(
        N_("Pruned"),
        N_("Its nearest labels agree, so it was taken to lie far from the boundary."),
        "square-medium", "s", 4, lambda boundary: boundary.events == Event.PRUNED, None,
    ),
)  # fmt: skip
