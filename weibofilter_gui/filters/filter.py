"""A filter: a frozen function from a normalised text to a score. Above 0 is noise. It needs no corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import orjson
import polars as pl

from weibofilter_gui.arrays import pack, unpack
from weibofilter_gui.filters.plane import Plane
from weibofilter_gui.progress import Progress
from weibofilter_gui.rules.matching import Matcher
from weibofilter_gui.rules.rule import Rule
from weibofilter_gui.rules.voting import Vote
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

    def word_weights(self, words: Sequence[str]) -> np.ndarray:
        """Roughly what each word adds to the score of a text that holds it."""
        return np.asarray(self.space.grams_of(words) @ self.space.gram_weights(self.plane.weights))

    def score_encoded(self, encoded: Encoded, progress: Progress) -> np.ndarray:
        return encoded.products(self.plane.weights, progress) + np.float32(self.plane.bias)


@dataclass(frozen=True)
class RuleFilter:
    rules: list[Rule]
    vote: Vote

    @classmethod
    def from_parts(cls, parts: Mapping[str, bytes]) -> Self:
        stored = orjson.loads(parts["rules"])
        vote = Vote(np.array(stored["strengths"]), stored["otherwise"], stored["best"])
        return cls([Rule.from_json(rule) for rule in stored["rules"]], vote)

    def to_parts(self) -> dict[str, bytes]:
        stored = {"rules": [rule.to_json() for rule in self.rules], **vars(self.vote)}
        return {"rules": orjson.dumps(stored, option=orjson.OPT_SERIALIZE_NUMPY)}

    def score_texts(self, texts: pl.Series, progress: Progress) -> np.ndarray:
        return self.vote.scores(Matcher(texts).hits(self.rules, progress), len(texts))


Filter = LinearFilter | RuleFilter
FILTER_PARTS = "space", "plane", "rules"


def filter_from_parts(parts: Mapping[str, bytes]) -> Filter:
    return RuleFilter.from_parts(parts) if "rules" in parts else LinearFilter.from_parts(parts)
