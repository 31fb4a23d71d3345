"""Simulated audits on labelled corpora: `python -m tests.benchmarks.audits`.

The peer draws 100 random posts of each pile, and gives each pile a Wilson interval.
"""

import numpy as np
from scipy.stats import binomtest

from tests.benchmarks.accuracy import label_at_random
from tests.benchmarks.corpora import project_of, read, task_names
from weibofilter_gui.project.auditing import sureness
from weibofilter_gui.quality.estimates import Interval, estimate, from_error_rates
from weibofilter_gui.quality.sampling import BANDS, STRATA, draw, stratify

AUDITS = 1000


def widths(found, posts):
    return [each.width / (posts if name in ("posts_lost", "noise_left") else 1) for name, each in vars(found).items()]


def peer(wrong, decisions, random):
    rates = []
    for pile in (0, 1):
        sample = random.choice(wrong[decisions == pile], min(100, (decisions == pile).sum()), replace=False)
        rates.append(Interval(sample.mean(), *binomtest(int(sample.sum()), len(sample)).proportion_ci(method="wilson")))
    return from_error_rates(*rates, *np.bincount(decisions))


def simulate(name, labels):
    task, random = read(name), np.random.default_rng(0)
    with project_of(task.select("text")) as project:
        label_at_random(project, task, labels, 0)
        project.run()
        snapshot = project.snapshot()
    strata = stratify(snapshot.decisions, sureness(snapshot))
    wrong, sizes = (task["label"] == "noise").to_numpy() != strata // BANDS, np.bincount(strata, minlength=STRATA)
    truth, covered, ours, theirs = estimate(sizes, sizes, np.bincount(strata, wrong, STRATA)), [], [], []
    for _audit in range(AUDITS):
        sample = draw(strata, 200, np.empty(0, dtype=int), random)
        found = estimate(
            sizes, np.bincount(strata[sample], minlength=STRATA), np.bincount(strata[sample], wrong[sample], STRATA)
        )
        pairs = zip(vars(found).values(), vars(truth).values(), strict=True)
        covered.append([each.low - 1e-9 <= real.value <= each.high + 1e-9 for each, real in pairs])
        ours.append(widths(found, len(task)))
        theirs.append(widths(peer(wrong, snapshot.decisions, random), len(task)))
    least, ratio = np.mean(covered, axis=0).min(), np.mean(ours) / np.mean(theirs)
    print(f"{name:26} {labels:4} labels: least coverage {least:.1%}, width {ratio:.2f} of the peer's")


if __name__ == "__main__":
    for corpus in (*task_names(), "rare/weibo-nuclear-test"):
        for count in (64, 256):
            simulate(corpus, count)
