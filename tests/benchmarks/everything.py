"""Times every feature: `python -m tests.benchmarks.everything [--posts N...] [--through python cli window]`.

The posts are the first of the crawls, after 128 labelled ones. Past the crawls' end they come again, each with a
few characters of another post put into it, so that they are new texts. Each size and way in gets a fresh process.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl

from tests.benchmarks.corpora import crawls, read


def varied(posts, turn):
    text = pl.col("text")
    inserted = posts["text"].gather(posts["text"].hash(turn) % len(posts)).str.tail(3)
    cut = text.str.len_chars() * turn // 11
    return posts.with_columns(text=text.str.head(cut) + inserted + text.str.slice(cut))


def write_posts(path, count):
    posts = crawls()
    more = [varied(posts, turn) for turn in range(1, count // len(posts) + 1)]
    pl.concat([read("tasks/weibo-gaokao").head(128), posts, *more], how="diagonal").head(count).write_csv(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, nargs="+", default=[1000, 100_000, 1_000_000])
    parser.add_argument(
        "--through", nargs="+", default=["python", "cli", "window"], choices=["python", "cli", "window", "stream"]
    )
    arguments = parser.parse_args()
    for count in arguments.posts:
        for way in arguments.through:
            print(f"\n{count:,} posts, through {way}", flush=True)
            with tempfile.TemporaryDirectory() as folder:
                write_posts(source := Path(folder, "posts.csv"), count)
                module = "through_window" if way == "window" else "through_code"
                call = f"import pathlib, sys, tests.benchmarks.{module} as steps; "
                call += f"steps.{way}(pathlib.Path(sys.argv[1]))"
                environment = os.environ | {"WEIBOFILTER_HOME": folder, "LANGUAGE": "en"}
                subprocess.run([sys.executable, "-c", call, source], env=environment, check=True)


if __name__ == "__main__":
    main()
