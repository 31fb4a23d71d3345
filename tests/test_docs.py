"""Runs the manual's commands and examples, page by page, and follows its links."""

import re
import shlex
from pathlib import Path

import pytest

from tests.support import made_up_posts, write_csv, write_texts
from weibofilter_gui.cli import main
from weibofilter_gui.filters import METHODS

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def examples(page):
    blocks = re.findall(r"(?ms)^```(sh|python)\n(.*?)^```", page.read_text(encoding="utf-8"))
    for language, code in blocks:
        yield from (
            [code]
            if language == "python"
            else (shlex.split(line)[1:] for line in code.splitlines() if line.startswith("weibofilter"))
        )


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [[text, label * (place < 60)] for place, (text, label) in enumerate(made_up_posts().items())]
    write_csv(tmp_path / "crawl.csv", [["text", "label"], *rows])
    write_texts(tmp_path / "next-week.csv", made_up_posts(seed=1))
    for example in examples(page):
        if isinstance(example, str):
            exec(example, {})
        else:
            with pytest.raises(SystemExit, match=r"^0$"):
                main(example)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_every_setting_is_in_the_manual():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert [
        each.name for method in METHODS.values() for each in method.settings if f"`{each.name}`" not in manual
    ] == []
