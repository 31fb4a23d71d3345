"""Kills and full disks. `KILLS` sets how many kills there are."""

import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.store.worker import IMPORT_SIZE
from tests.support import made_up_posts, write_texts
from weibofilter_gui import Project, ProjectError, WeiboFilterError

STEPS = "label", "import", "run", "export"


def kill_at_work(path, step, seed):
    """The lines that the worker printed before it died, at a random moment after its first whole step."""
    command = [sys.executable, "-m", "tests.store.worker", path, step, str(seed)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[2]) as worker:
        lines = [*iter(lambda: worker.stdout.readline().strip() or pytest.fail("the worker died"), "done"), "done"]
        time.sleep(random.Random(seed).random() * 0.3)
        worker.kill()
        return lines + worker.stdout.read().split("\n")[:-1]


@pytest.mark.parametrize("seed", range(int(os.environ.get("KILLS", "4"))))
def test_a_kill_loses_nothing(labelled, home, seed):
    before, step = labelled.labels(), STEPS[seed % len(STEPS)]
    labelled.close()
    lines = kill_at_work(labelled.path, step, seed)
    acknowledged = lines.count("done")
    shutil.rmtree(home / "cache")
    with Project.open(labelled.path) as project:
        asked = [(int(line.split()[1]), line.split()[2]) for line in lines if line.startswith("labelling")]
        assert project.labels() in (before | dict(asked[:acknowledged]), before | dict(asked))
        imports, rest = divmod(len(project.posts()) - 200, IMPORT_SIZE)
        assert (rest, imports - acknowledged * (step == "import")) in ((0, 0), (0, 1))
        assert len(project.runs()) - acknowledged * (step == "run") in (0, 1)
        assert all(project.trace(run) for run in project.runs())
        assert len(project.decisions()) == len(project.posts())
    for exported in labelled.path.parent.glob("out.*"):
        with Project.temporary() as again:
            assert again.import_file(exported).posts == 200


@pytest.mark.parametrize("step", ["label", "import", "run", "out.csv", "out.xlsx", "out.parquet"])
def test_a_full_disk_changes_nothing(labelled, tmp_path, step):
    resource = pytest.importorskip("resource", reason="only POSIX can limit the size of files")
    more, before = write_texts(tmp_path / "more.csv", made_up_posts(3000, seed=1)), labelled.labels()
    steps = {
        "label": lambda: labelled.label({99: "keep"}),
        "import": lambda: labelled.import_file(more),
        "run": labelled.run,
    }
    files, limits = set(tmp_path.iterdir()), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(WeiboFilterError, match=r"is full|Cannot write"):
            steps.get(step, lambda: labelled.export(tmp_path / step, "all"))()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (labelled.labels(), len(labelled.posts()), labelled.runs()) == (before, 200, [])
    assert set(tmp_path.iterdir()) == files
    assert labelled.import_file(more).posts == 3000


def test_damage_deep_in_the_file_is_found_before_anything_is_written(labelled, tmp_path):
    labelled.import_file(write_texts(tmp_path / "more.csv", made_up_posts(9000, seed=1)))
    labelled.close()
    data = bytearray(labelled.path.read_bytes())
    data[20 * 16384 : 21 * 16384] = bytes(16384)
    labelled.path.write_bytes(data)
    with pytest.raises(ProjectError, match="damaged"):
        Project.open(labelled.path)
    assert labelled.path.read_bytes() == data


def test_a_read_only_project_says_so(labelled):
    labelled.close()
    labelled.path.chmod(0o444)
    with pytest.raises(ProjectError, match="read-only"):
        Project.open(labelled.path)


def test_a_copy_works_without_its_sources_or_cache(labelled, tmp_path, home):
    labelled.run()
    decisions = labelled.decisions()
    labelled.close()
    shutil.rmtree(home / "cache")
    (tmp_path / "posts.csv").unlink()
    with Project.open(labelled.path.rename(tmp_path / "别处 #1 %20.wbf")) as moved:
        assert moved.decisions() == decisions
