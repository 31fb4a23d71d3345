"""The rule learners side by side over several seeds, and their speed: `python -m tests.benchmarks.rules`."""

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score
from sklearn.svm import LinearSVC

from tests.benchmarks.corpora import crawls, project_of, read, timed

CONTESTANTS = {
    "entropy-rules": ("entropy-rules", {}),
    "entropy-rules, no annealing": ("entropy-rules", {"temperature": 0}),
    "foil": ("foil", {}),
    "cpar": ("cpar", {}),
    "entropy-rules as published": ("entropy-rules", {"as_published": True}),
    "the same, no annealing": ("entropy-rules", {"as_published": True, "temperature": 0}),
    "foil as published": ("foil", {"as_published": True}),
    "cpar as published": ("cpar", {"as_published": True}),
    "svm as published": ("svm", {"as_published": True}),
}


def compare(seeds=5):
    """Each seed deals five new folds. F1 is the topic's, on the posts that were left out."""
    posts = read("rare/weibo-nuclear-test")
    topic, scores, sizes = (posts["label"] == "keep").to_numpy(), {}, {}
    with project_of(posts.select("text")) as project:
        for seed in range(seeds):
            folds, found = np.random.default_rng(seed).permutation(len(topic)) % 5, {}
            for fold in range(5):
                project.label(
                    {row + 1: posts["label"][row] for row in np.flatnonzero(folds != fold).tolist()}, "random"
                )
                for name, (method, settings) in CONTESTANTS.items():
                    sizes.setdefault(name, []).append(project.run(method, seed, **settings).summary.get("rules", 0))
                    kept = np.array(project.decisions()) == "keep"
                    found.setdefault(name, np.zeros_like(topic))[folds == fold] = kept[folds == fold]
                project.undo()
            for name, kept in found.items():
                scores.setdefault(name, []).append(100 * f1_score(topic, kept))
    for name, values in scores.items():
        print(
            f"{name:30} F1 {np.mean(values):.1f} ± {np.std(values):.1f}, {min(sizes[name])} to {max(sizes[name])} rules"
        )


def time_learning():
    """Paper 001's size. The topic is the crawl that a post came from, with one in twenty of the labels flipped."""
    sizes = {"gaokao": 20_000, "nba": 60_000}
    parts = [
        read(f"crawls/{name}").select("text").unique(maintain_order=True).sample(size, seed=0)
        for name, size in sizes.items()
    ]
    random = np.random.default_rng(0)
    topic = (np.arange(80_000) < 20_000) ^ (random.random(80_000) < 0.05)
    rows = random.permutation(80_000)[:70_000]
    with project_of(posts := pl.concat(parts)) as project:
        project.label({int(row) + 1: "keep" if topic[row] else "noise" for row in rows}, "random")
        project.run("foil")
        counts = CountVectorizer(analyzer="char", ngram_range=(1, 2), min_df=2).fit_transform(
            posts["text"].fill_null("")
        )
        peer = timed(lambda: LinearSVC().fit(counts[rows], topic[rows]))
        for method in ("entropy-rules", "foil", "cpar"):
            seconds = timed(lambda method=method: project.run(method))
            print(f"{method} on 70,000 labels: {seconds:.1f} s, {seconds / peer:.2f} of a LinearSVC's time")


def time_preview():
    with project_of(posts := crawls().head(1_000_000)) as project:
        project.add_rule("转发 抽奖")
        project.counts()
        for text in ("领券 私信 -求助", "的", "nba 总决赛 -勇士 -猛龙", '"game of" a'):
            peer = timed(lambda: [post for post in posts["text"] if post and "领券" in post])
            seconds = timed(lambda text=text: project.preview_rule(text))
            print(
                f"preview of {text} on a million posts: {1000 * seconds:.0f} ms, {seconds / peer:.2f} of a loop's time"
            )


if __name__ == "__main__":
    time_preview()
    time_learning()
    compare()
