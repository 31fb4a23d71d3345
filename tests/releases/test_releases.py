"""What each release saved must open in every later one, and decide as it did. Never remake these files."""

import shutil
from pathlib import Path

import pytest

from tests.support import read_csv
from weibofilter_gui import Project, apply_recipe

pytestmark = pytest.mark.parametrize(
    "release", [path.parent for path in Path(__file__).parent.glob("*/project.wbf")], ids=lambda path: path.name
)


def assert_alike(now, then, ignored=()):
    for new, old in zip(read_csv(now), read_csv(then), strict=True):
        assert float(new.pop("wf_score")) == pytest.approx(float(old.pop("wf_score")), abs=2e-3)
        if old["wf_decided_by"] not in ignored:
            assert new | {"wf_reason": ""} == old | {"wf_reason": ""}


def test_its_project_opens_whole(release, tmp_path):
    with Project.open(shutil.copyfile(release / "project.wbf", tmp_path / "p.wbf")) as project:
        project.export(tmp_path / "now.csv", "all", audit=1)
        assert_alike(tmp_path / "now.csv", release / "by-linear.csv")
        assert project.decisions() == [row["wf_decision"] for row in read_csv(tmp_path / "now.csv")]
        assert (len(project.labels()), project.definition(), project.rules()[0].text) == (14, "广告", "抽奖 -救援")
        assert project.audit(1).estimates
        assert [(run.method, bool(project.trace(run))) for run in project.runs()] == [("foil", False), ("auto", True)]
        project.redo()
        assert project.labels()[20] == "keep"
        project.run()


@pytest.mark.parametrize("kind", ["linear", "rules"])
def test_its_recipes_decide_as_they_did(release, kind, tmp_path):
    apply_recipe(release / f"{kind}.recipe", release / "posts.csv", tmp_path / "now.csv", "all")
    assert_alike(tmp_path / "now.csv", release / f"by-{kind}.csv", ignored=("label", "copy"))
