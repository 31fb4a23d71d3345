"""A filter: a frozen function from a normalised text to a score. Above 0 is noise. It needs no corpus."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from weibofilter_gui.arrays import pack, unpack
from weibofilter_gui.filters.plane import Plane
from weibofilter_gui.progress import Progress
from weibofilter_gui.text.features import Encoded
from weibofilter_gui.text.spaces import Space, space_from_arrays


@dataclass(frozen=True)
class LinearFilter:
    space: Space
    plane: Plane

    @classmethod
    def from_parts(cls, parts: Mapping[str, bytes]) -> Self:
        plane = unpack(parts["plane"])
        return cls(space_from_arrays(unpack(parts["space"])), Plane(plane["weights"], float(plane["bias"])))

    def to_parts(self) -> dict[str, bytes]:
        plane = {"weights": self.plane.weights, "bias": np.array(self.plane.bias)}
        return {"space": self.space.packed, "plane": pack(plane)}

    def score_texts(self, texts: pl.Series, progress: Progress) -> np.ndarray:
        return self.score_encoded(Encoded.of_texts(self.space, texts, progress), progress)

    def score_encoded(self, encoded: Encoded, progress: Progress) -> np.ndarray:
        return encoded.products(self.plane.weights, progress) + np.float32(self.plane.bias)
