"""Chooses the posts to label next."""

from collections.abc import Sequence

import numpy as np

from weibofilter_gui.project.corpus import Post
from weibofilter_gui.project.snapshot import Snapshot
from weibofilter_gui.words import UNLABELLED, Origin

# The origin to record for a label on a post that `suggest` served.
SERVED_ORIGIN = Origin.RANDOM


def suggest(snapshot: Snapshot, count: int, seed: int, last: Sequence[int] = ()) -> list[Post]:
    """Random posts, none blank and none a copy of another or of a labelled post.

    The order ignores the labels, so a reopened project goes on at the same post. The posts in `last`, which she
    skipped, come after all others.
    """
    wanted = (snapshot.text_labels.classes == UNLABELLED) & ~snapshot.copies.blank
    skipped = snapshot.copies.text_of_post[np.array(last, dtype=int) - 1]
    skipped = skipped[wanted[skipped]]
    wanted[skipped] = False
    order = np.random.default_rng(seed).permutation(len(wanted))
    return snapshot.corpus.posts(snapshot.post_of_text[np.concatenate([order[wanted[order]], skipped])[:count]])
