"""The demo: a synthetic corpus, some labels and a run."""

import polars as pl

from weibofilter_gui.progress import Progress
from weibofilter_gui.project.project import Project
from weibofilter_gui.project.suggesting import SERVED_ORIGIN
from weibofilter_gui.resources import resource

DEMO_LABELS = 40


def demo_answers() -> list[str]:
    """The label that each post was written to have, in import order."""
    return pl.read_csv(resource("demo/synthetic-typhoon.csv"), infer_schema=False)["model_label"].to_list()


def fill_demo(project: Project, progress: Progress) -> None:
    project.import_file(resource("demo/synthetic-typhoon.csv"), progress=progress)
    answers = demo_answers()
    project.label({post.number: answers[post.number - 1] for post in project.suggest(DEMO_LABELS)}, SERVED_ORIGIN)
    project.run(progress=progress)
