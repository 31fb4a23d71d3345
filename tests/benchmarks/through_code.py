"""The steps of `everything` through Python and the command line."""

import subprocess
import sys
import time
from functools import partial

from tests.benchmarks.stopwatch import Stopwatch
from weibofilter_gui import Progress, Project, apply_recipe
from weibofilter_gui.filters import METHODS

FORMATS = "csv", "jsonl", "parquet", "xlsx"


class Watched(Progress):
    """Finds the longest stretch in which a job would not have noticed Cancel."""

    def __init__(self):
        super().__init__()
        self._last, self._longest = time.perf_counter(), 0

    def quiet(self):
        return self

    def check(self):
        now = time.perf_counter()
        self._last, self._longest = now, max(self._longest, now - self._last)

    def __str__(self):
        self.check()
        return f"deaf to Cancel for {self._longest:.2f} s"


def python(source):
    watch = Stopwatch(source)
    _work_on_a_project(watch, source)
    with watch.step("reopen"), Project.open(source.with_suffix(".wbf")) as project:
        project.counts()
    del project
    _job(watch, "apply", apply_recipe, source.with_name("recipe"), source, source.with_name("applied.csv"))
    for suffix in FORMATS[1:]:
        with Project.temporary() as again:
            _job(watch, f"import {suffix}", again.import_file, source.with_name(f"out.{suffix}"))


def _job(watch, name, work, *arguments, **options):
    progress = Watched()
    with watch.step(name, progress.__str__):
        return work(*arguments, **options, progress=progress)


def _work_on_a_project(watch, source):
    job = partial(_job, watch)

    def step(name, work, *arguments, **options):
        with watch.step(name):
            return work(*arguments, **options)

    with Project.create(source.with_suffix(".wbf")) as project:
        job("import csv", project.import_file, source, label="label")
        job("features and the first run", project.run)
        job("reasons", lambda progress: project.snapshot().reasons(progress))
        for method in sorted(METHODS, key=lambda name: METHODS[name].space != "blend"):
            job(f"run {method}", project.run, method)
        job("run auto again", project.run)
        (post,) = job("suggest", project.suggest)
        step("label", project.label, {post.number: "noise"})
        job("relearn", project.relearn)
        step("undo", project.undo)
        step("decisions", project.decisions)
        job("near-copies", project.near_copies, 10)
        job("learned rules", project.learned_rules)
        step("rule preview", project.preview_rule, "转发 抽奖 -求助")
        job("overview", project.overview)
        audit = job("start an audit", project.start_audit)
        step("answer it", lambda: project.answer_audit(audit, dict.fromkeys(audit.numbers, "keep")).estimates)
        job("report", project.report, source.with_name("report.html"))
        job("recipe", project.save_recipe, source.with_name("recipe"))
        for suffix in FORMATS:
            job(f"export {suffix}", project.export, source.with_name(f"out.{suffix}"), "all")


def _run(watch, source, lines):
    for line in lines:
        with watch.step(line[:33]):
            command = [sys.executable, "-m", "weibofilter_gui", *line.split()]
            subprocess.run(command, cwd=source.parent, check=True, capture_output=True)


def cli(source):
    lines = [
        "--version",
        "filter posts.csv --label label -o out.csv --posts all",
        "import p.wbf posts.csv --label label",
        "run p.wbf",
        *(f"run p.wbf --method {method}" for method in reversed(METHODS)),
        "rules p.wbf --learned",
        "rules p.wbf --add 抽奖 --preview",
        "labels p.wbf --export labels.csv",
        "audit p.wbf --start 200 --sheet sheet.xlsx",
        "report p.wbf report.html",
        *(f"export p.wbf out.{suffix} --posts all" for suffix in FORMATS),
        *(f"import {suffix}.wbf out.{suffix}" for suffix in FORMATS[1:]),
        "recipe p.wbf recipe",
        "apply recipe posts.csv -o out.csv",
    ]
    _run(Stopwatch(source, children_only=True), source, lines)


def stream(source):
    """For sizes that no sheet holds. The recipe comes from the first 100,000 lines or so."""
    import polars as pl

    pl.scan_csv(source, infer_schema=False).head(100_000).sink_csv(source.with_name("first.csv"))
    lines = [
        "import p.wbf first.csv --label label",
        "run p.wbf",
        "recipe p.wbf recipe",
        "apply recipe posts.csv -o out.csv --posts all",
    ]
    if pl.scan_csv(source, infer_schema=False).select(pl.len()).collect().item() <= 5_000_000:
        lines.append("filter posts.csv --label label -o out.csv --posts all")
    _run(Stopwatch(source, children_only=True), source, lines)
