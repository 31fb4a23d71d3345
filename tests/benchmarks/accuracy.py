"""What each part of `auto` adds, and paper 000's claims: `python -m tests.benchmarks.accuracy`."""

import numpy as np
import polars as pl
from sklearn.metrics import f1_score

from tests.benchmarks.corpora import project_of, read, task_names

BUDGETS = 32, 64, 128, 256
STEPS = {
    "an SVM on N-grams, cut at 0": ("svm", {"as_published": True}),
    "latent vectors, cut at the labelled share": ("svm", {}),
    "the cut learned from held-out labels": ("auto", {"word_weight": 0}),
    "words weighed again": ("auto", {}),
}


def macro_f1(project, task, among=slice(None)):
    decided = np.array(project.decisions()[: len(task)])
    return 100 * f1_score(task["label"].to_numpy()[among], decided[among], average="macro")


def label_at_random(project, task, count, seed):
    rows = np.random.default_rng(seed).permutation(len(task))[:count].tolist()
    project.label({row + 1: task["label"][row] for row in rows}, "random")


def parts_of_auto():
    scores = {}
    for task in map(read, task_names()):
        with project_of(task.select("text")) as project:
            for seed, budget in np.ndindex(5, len(BUDGETS)):
                label_at_random(project, task, BUDGETS[budget], seed)
                for title, (method, settings) in STEPS.items():
                    project.run(method, seed, **settings)
                    scores.setdefault(title, [[] for _budget in BUDGETS])[budget].append(macro_f1(project, task))
                project.undo()
    for title, values in scores.items():
        print(f"{title:45}", np.mean(values, axis=1).round(1))


def bulk_labels():
    """A group's right label is what a filter that knows all the task's labels says of most of it."""
    task = read("tasks/weibo-gaokao")
    with project_of(pl.concat([task.select("text"), read("crawls/gaokao").select("text")])) as project:
        label_at_random(project, task, len(task), 0)
        project.run()
        groups, noisy = project.near_copies(10), np.array(project.decisions()) == "noise"
        bulk = {
            int(number): "noise" if noisy[group - 1].mean() > 0.5 else "keep" for group in groups for number in group
        }
        project.undo()
        others, scores = [row for row in range(len(task)) if row + 1 not in bulk], np.zeros((2, len(BUDGETS), 10))
        for with_bulk, budget, seed in np.ndindex(scores.shape):
            if with_bulk and budget == seed == 0:
                project.label(bulk, "bulk")
            label_at_random(project, task, BUDGETS[budget], seed)
            project.run(seed=seed)
            scores[with_bulk, budget, seed] = macro_f1(project, task, others)
            project.undo()
    print(f"without and with {len(bulk):,} bulk labels", *scores.mean(axis=2).round(1))


def paper_000():
    records = []
    for name in (name for name in task_names() if "weibo" in name):
        task = read(name)
        with project_of(task.select("text")) as project:
            label_at_random(project, task, len(task), 0)
            records += [
                each.record() for each in project.evaluate(["psvm-knn", "svm", "nb"], (32, 128, 512), as_published=True)
            ]
    with pl.Config(tbl_rows=-1, float_precision=1):
        print(
            pl.DataFrame(records)
            .group_by("method", "labels", maintain_order=True)
            .agg(pl.col("accuracy", "recall", "f").mean())
        )


if __name__ == "__main__":
    bulk_labels()
    parts_of_auto()
    paper_000()
