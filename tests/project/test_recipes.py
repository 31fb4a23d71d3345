import json
import os
import zipfile

import psutil
import pytest

from tests.support import cancelling_at, made_up_posts, read_csv, write_csv, write_texts
from weibofilter_gui import Cancelled, InputError, Progress, apply_recipe
from weibofilter_gui.filters import METHODS


@pytest.fixture
def recipe(labelled, tmp_path):
    labelled.run()
    labelled.save_recipe(tmp_path / "台风.recipe")
    return tmp_path / "台风.recipe"


@pytest.mark.parametrize("method", METHODS)
def test_a_recipe_repeats_the_project(labelled, tmp_path, method):
    labelled.import_file(write_csv(tmp_path / "b.csv", [["甲", "text"], ["領券", "1"], ["", "雨"]]), text="甲")
    labelled.run(method)
    labelled.add_rule("今天 -大家", "keep")
    labelled.set_threshold(0.1)
    labelled.save_recipe(tmp_path / "r")
    labelled.export(tmp_path / "project.csv", "all")
    done = apply_recipe(tmp_path / "r", [tmp_path / "posts.csv", tmp_path / "b.csv"], tmp_path / "out.csv", "all")
    assert read_csv(tmp_path / "out.csv")[20:] == read_csv(tmp_path / "project.csv")[20:]
    assert (done.posts, done.warnings) == (202, [])


def test_columns_that_appear_late_go_out_and_nothing_is_left_behind(recipe, tmp_path):
    (folder := tmp_path / "new").mkdir()
    rows = [{"text": "台风 积水 救援"}] * 5000 + [{"text": "领券 包邮 抽奖"}, {"text": "停电 地铁 暴雨", "late": 1}]
    (folder / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with pytest.raises(Cancelled):
        apply_recipe(recipe, folder, folder / "out.csv", progress=cancelling_at("Filtering"))
    assert apply_recipe(recipe, folder, folder / "out.csv").written == 5001
    assert read_csv(folder / "out.csv")[-1]["late"] == "1"
    assert sorted(os.listdir(folder)) == ["a.jsonl", "out.csv"]


def test_it_warns_only_of_posts_unlike_the_old(recipe, tmp_path):
    alike = write_texts(tmp_path / "a.csv", made_up_posts(seed=5))
    unlike = write_texts(tmp_path / "b.csv", [f"勇士队第{number}场比赛赢了" for number in range(99)])
    assert not apply_recipe(recipe, alike, tmp_path / "out.csv").warnings
    assert "look unlike" in apply_recipe(recipe, unlike, tmp_path / "out.csv").warnings[0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda parts: parts.pop("plane"), "damaged"),
        (lambda parts: parts.update(plane=parts["space"]), "damaged"),
        (lambda parts: parts.update({"recipe.json": '{"format": 99}'}), "newer"),
    ],
)
def test_a_bad_recipe_is_refused(recipe, tmp_path, change, message):
    with zipfile.ZipFile(recipe) as bundle:
        change(parts := {name: bundle.read(name) for name in bundle.namelist()})
    with zipfile.ZipFile(recipe, "w") as bundle:
        for name, data in parts.items():
            bundle.writestr(name, data)
    with pytest.raises(InputError, match=message):
        apply_recipe(recipe, tmp_path / "posts.csv", tmp_path / "out.csv")


def test_a_cluster_that_loses_a_worker_writes_what_one_process_does(recipe, tmp_path):
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    files = [write_texts(tmp_path / f"{seed}.csv", made_up_posts(9000, seed)) for seed in range(8)]
    apply_recipe(recipe, files, tmp_path / "alone.csv")
    killed = []
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0", local_directory=tmp_path
    ) as cluster:

        def kill_a_worker(_stage, fraction):
            if 0 < fraction < 1 and not killed:
                killed.append(psutil.Process(cluster.workers[0].pid))
                killed[0].kill()

        def apply(**options):
            return apply_recipe(recipe, files, tmp_path / "cluster.csv", scheduler=cluster.scheduler_address, **options)

        assert apply(progress=Progress(kill_a_worker)).resumed == 0
        assert killed
        assert (tmp_path / "cluster.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()
        write_texts(files[0], ["雨"])
        again = apply()
        assert (again.resumed, again.posts) == (7, 63_001)
        write_texts(files[0], [])
        with pytest.raises(InputError, match="holds no posts"):
            apply()
