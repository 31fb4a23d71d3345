"""Guided labelling: the posts to label next, the labels to look at again, and when to stop."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from weibofilter_gui.filters.asking import next_texts
from weibofilter_gui.filters.learning import Learned, learn
from weibofilter_gui.filters.registry import AUTO
from weibofilter_gui.i18n import _, joined, ngettext
from weibofilter_gui.progress import Progress
from weibofilter_gui.project.browsing import texts_with
from weibofilter_gui.project.corpus import Post
from weibofilter_gui.project.snapshot import Snapshot
from weibofilter_gui.words import NOISE, UNLABELLED

_MOST_DOUBTS = 50
# How far on the wrong side of the cut a label must score, when left out, to be worth a second look.
_DOUBTFUL_SCORE = 0.3
_RECENT_LABELS = 5
# More labels seldom help once this many in a row have each moved less than this share of the posts.
_CALM_LABELS, _CALM_SHARE = 20, 0.003


def _auto_is_fresh(snapshot: Snapshot) -> bool:
    return snapshot.run is not None and snapshot.run.method == AUTO.name and not snapshot.run_is_stale


def _learn_auto(snapshot: Snapshot, progress: Progress) -> Learned:
    return learn(snapshot.material(progress), AUTO, AUTO.resolve({}), 0, progress)


def suggest(
    snapshot: Snapshot,
    count: int,
    seed: int,
    progress: Progress,
    last: Sequence[int] = (),
    search: str = "",
    hurried: bool = False,
) -> list[Post]:
    """None is blank, or a copy of another or of a labelled post. Those in `last`, which she skipped, go last.

    When `hurried`, the scores of a run that is a few labels behind will do.
    """
    wanted = (snapshot.text_labels.classes == UNLABELLED) & ~snapshot.copies.blank
    if search:
        wanted &= texts_with(snapshot, search, progress)
    skipped = snapshot.copies.text_of_post[np.array(last, dtype=int) - 1]
    skipped = skipped[wanted[skipped]]
    wanted[skipped] = False

    @cache
    def scores() -> np.ndarray:
        if _auto_is_fresh(snapshot) or (hurried and snapshot.run and snapshot.run.method == AUTO.name):
            return snapshot.text_scores + snapshot.threshold
        return _learn_auto(snapshot, progress).scores

    chosen = next_texts(snapshot.corpus.features(progress), snapshot.text_labels, scores, wanted, count, seed, progress)
    return snapshot.corpus.posts(snapshot.post_of_text[np.concatenate([chosen, skipped])[:count]])


def doubtful_labels(snapshot: Snapshot, progress: Progress) -> list[int]:
    if not snapshot.can_run:
        return []
    if snapshot.run and _auto_is_fresh(snapshot):
        return list(snapshot.run.summary["doubted"])
    return doubted_posts(snapshot, _learn_auto(snapshot, progress))


def doubted_posts(snapshot: Snapshot, learned: Learned) -> list[int]:
    labels = snapshot.text_labels
    against = np.nan_to_num(learned.estimator.held_out_) * np.where(labels.classes[learned.rows] == NOISE, -1, 1)
    order = np.argsort(-against, kind="stable")[:_MOST_DOUBTS]
    return snapshot.post_of_text[learned.rows[order[against[order] > _DOUBTFUL_SCORE]]].tolist()


def describe_progress(snapshot: Snapshot) -> str:
    """What her last labels changed, and whether more are likely to help."""
    if not snapshot.can_run:
        return _("The filter starts to learn once you have labelled a post of each kind.")
    if snapshot.run and snapshot.run.method != AUTO.name:
        return _("Run {id} ({method}) stays as it is until you press Run.").format(**vars(snapshot.run))
    steps = np.array(snapshot.run.summary.get("changes", []) if snapshot.run else [], dtype=int).reshape(-1, 2)
    labels, moved = np.cumsum(steps[::-1], axis=0).T
    if not labels.any():
        return _("The filter learns again after every label.")
    recent = min(np.searchsorted(labels, _RECENT_LABELS), len(labels) - 1)
    sentence = _("{labels} changed {decisions}.").format(
        labels=ngettext("Your last label", "Your last {count} labels", labels[recent]),
        decisions=ngettext("{count} decision", "{count} decisions", moved[recent]),
    )
    if labels[-1] >= _CALM_LABELS - 1 and moved[-1] < _CALM_SHARE * labels[-1] * snapshot.counts.posts:
        return joined(sentence, _("The filter has settled: more labels are unlikely to help much."))
    return joined(sentence, _("More labels should still help."))
