"""Paper 002's experiment, and why its pruning loses accuracy: `python -m tests.benchmarks.tsvm`."""

import timeit

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.datasets import load_svmlight_files
from sklearn.metrics import f1_score

from tests.benchmarks.corpora import CORPORA, project_of, read, timed
from weibofilter_gui.filters import K2TSVM, KNNTSVM, TSVM
from weibofilter_gui.filters.trace import Event

PAPER = {"alpha": 0.001, "positive_fraction": 0.5}
CONTESTANTS = {
    "TSVM": (TSVM, {}),
    "TSVM as published": (TSVM, {"as_published": True}),
    "TSVM, pair switching": (TSVM, {"switching": "pair"}),
    **{
        f"{kind.__name__}{name}": (kind, settings)
        for kind in (KNNTSVM, K2TSVM)
        for name, settings in {
            " as published": {"as_published": True},
            ", fraction corrected": {"stand_ins": 0},
            ", 100 stand-ins": {"stand_ins": 100},
            "": {},
        }.items()
    },
}


def reuters(name):
    X, y, test, truth = load_svmlight_files([CORPORA / f"reuters/{name}-{part}.svm.gz" for part in ("train", "test")])
    X = sparse.csr_array((X.data, X.indices.astype(np.int32), X.indptr.astype(np.int32)), shape=X.shape)
    return X, np.select([y > 0, y < 0], [1, 0], -1), test, truth > 0


def compare_on_reuters(name):
    """A unit is the time of one `X.T @ (X @ w)`."""
    X, y, test, truth = reuters(name)
    weights = np.ones(X.shape[1])
    unit = min(timeit.repeat(lambda: X.T @ (X @ weights), number=100, repeat=5)) / 100
    for title, (kind, settings) in CONTESTANTS.items():
        models = [kind(**PAPER, **settings, random_state=seed) for seed in range(10)]
        units = np.median([timed(lambda model=model: model.fit(X, y)) for model in models]) / unit
        right = [(model.predict(test) == truth).sum() for model in models]
        print(
            f"{name} {title:28} {np.mean(right):5.1f} ({min(right)}-{max(right)}) of {len(truth)}, "
            f"{np.mean([model.n_kept_ for model in models]):4.0f} kept, "
            f"objective {models[0].objective_:.6f}, {units:.0f} units"
        )


def explain_pruning(name):
    """The full TSVM's classes stand in for the truth about the unlabelled rows."""
    X, y, test, truth = reuters(name)
    classes, figures = TSVM(**PAPER).fit(X, y).transduction_, []

    def accuracy(unlabelled, fraction):
        rows = np.concatenate([np.flatnonzero(y >= 0), unlabelled])
        return 100 * (TSVM(0.001, positive_fraction=fraction).fit(X[rows], y[rows]).predict(test) == truth).mean()

    for seed in range(10):
        trace = K2TSVM(**PAPER, as_published=True, random_state=seed).fit(X, y, traced=True).trace_
        pruned = np.flatnonzero(trace.rounds[0].events == Event.PRUNED)
        kept = np.setdiff1d(np.flatnonzero(y < 0), pruned)
        votes, share = trace.ballots[trace.rounds[0].ballot_of[pruned]].verdicts(), classes[kept].mean()
        at_random = np.random.default_rng(seed).choice(np.flatnonzero(y < 0), len(kept), replace=False)
        wrong = 100 * (votes != classes[pruned]).mean()
        figures.append([100 * share, wrong, accuracy(kept, 0.5), accuracy(kept, share), accuracy(at_random, 0.5)])
    titles = "class 1 among the kept", "pruned on a wrong vote", "accuracy", "with their real share", "random subset"
    print(name, dict(zip(titles, np.mean(figures, axis=0).round(1).tolist(), strict=True)))


def compare_on_crawl():
    task = read("tasks/weibo-gaokao")
    truth, seconds, scores = (task["label"] == "noise").to_numpy(), {}, {}
    with project_of(pl.concat([task.select("text"), read("crawls/gaokao").select("text")])) as project:
        for seed in range(5):
            rows = np.random.default_rng(seed).permutation(len(truth))[:128].tolist()
            project.label({row + 1: task["label"][row] for row in rows}, "random")
            project.run("svm")
            for method in ("tsvm", "k2tsvm"):
                seconds.setdefault(method, []).append(timed(lambda method=method: project.run(method, sample_size=0)))
                decided = np.array(project.decisions()[: len(truth)]) == "noise"
                scores.setdefault(method, []).append(100 * f1_score(truth, decided, average="macro"))
            project.undo()
    print("macro-F1", {method: round(float(np.mean(values)), 1) for method, values in scores.items()})
    print("seconds", {method: np.round(values, 1).tolist() for method, values in seconds.items()})
    print("k2tsvm is", np.round(np.divide(seconds["tsvm"], seconds["k2tsvm"]), 1), "times as fast")


if __name__ == "__main__":
    for name in ("d1", "d2"):
        compare_on_reuters(name)
        explain_pruning(name)
    compare_on_crawl()
