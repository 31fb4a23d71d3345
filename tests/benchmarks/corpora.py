"""The real corpora that the benchmarks run on. They are other people's data, and no part of this project."""

import os
import time
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from tests.support import SHARED
from weibofilter_gui import Project

CORPORA = Path(os.environ.get("WEIBOFILTER_CORPORA", SHARED / "corpora"))


def read(name):
    return pl.read_csv(CORPORA / f"{name}.csv.gz", infer_schema=False)


def task_names():
    return sorted(f"tasks/{path.name.removesuffix('.csv.gz')}" for path in CORPORA.glob("tasks/*.csv.gz"))


def crawls():
    return pl.concat(read(f"crawls/{name}") for name in ("gaokao", "thrones", "nba"))


@contextmanager
def project_of(posts):
    with Project.temporary() as project:
        posts.write_csv(source := project.path.with_name("posts.csv"))
        project.import_file(source)
        yield project


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
