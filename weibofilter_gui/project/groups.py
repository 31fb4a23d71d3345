"""The groups of copies and near-copies among a corpus's posts."""

import numpy as np

from weibofilter_gui.progress import Progress
from weibofilter_gui.project.corpus import Corpus


class Groups:
    """Those of two posts or more, largest first. Blank posts are in none."""

    def __init__(self, corpus: Corpus, progress: Progress) -> None:
        copies = corpus.copies(progress)
        of_text = corpus.features(progress).near_copies(progress)
        # The first text of its group, for each post.
        self.of_post = of_text.take(copies.text_of_post)
        sizes = np.bincount(self.of_post, minlength=len(of_text)) * ~copies.blank
        leaders = np.flatnonzero(sizes > 1)
        self.leaders = leaders[np.argsort(-sizes[leaders], kind="stable")]
        self.sizes, self.wordings = sizes[self.leaders], np.bincount(of_text)[self.leaders]
        self.first_posts = copies.first_post[self.leaders]

    def __len__(self) -> int:
        return len(self.leaders)

    def posts(self, place: int) -> np.ndarray:
        return np.flatnonzero(self.of_post == self.leaders[place]) + 1

    def count(self, marked: np.ndarray) -> np.ndarray:
        """How many of each group's posts are marked."""
        return np.bincount(self.of_post[marked], minlength=int(self.leaders.max(initial=0)) + 1)[self.leaders]


def groups_of(corpus: Corpus, progress: Progress) -> Groups:
    return corpus.once("groups", lambda: Groups(corpus, progress))
