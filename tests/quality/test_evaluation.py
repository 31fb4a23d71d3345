import numpy as np
import pytest

from tests.support import made_up_posts, read_csv, write_csv
from weibofilter_gui import InputError
from weibofilter_gui.cli import main
from weibofilter_gui.filters.evidence import TextLabels
from weibofilter_gui.quality.evaluation import metrics
from weibofilter_gui.quality.splits import cross_validation, random_draws
from weibofilter_gui.words import Origin


def test_noise_is_the_positive_class():
    truth, decided = np.array([1, 1, 1, 1, 0, 0, 0, 0], bool), np.array([1, 1, 0, 0, 1, 0, 0, 0], bool)
    assert metrics(truth, decided) == pytest.approx(
        {"accuracy": 62.5, "precision": 200 / 3, "recall": 50, "f": 400 / 7}
    )


def test_draws_are_scored_on_the_other_labels():
    trials = random_draws(TextLabels(np.arange(150) % 3 - 1, np.zeros(150)), [32, 64, 128], 2, 0)
    assert [trial.budget for trial in trials] == [32, 32, 64, 64]
    assert all(
        sorted([*seen, *scored]) == [row for row in range(150) if row % 3]
        for trial in trials
        for seen, scored in trial.parts
    )


def test_folds_keep_near_copies_together_and_score_no_bulk_label():
    rows = np.arange(90)
    origins, groups = np.where(rows < 60, Origin.PICKED.code, Origin.BULK.code), rows % 40
    for trial in cross_validation(TextLabels(rows % 2, origins), groups, 2):
        assert sorted(np.concatenate([scored for _seen, scored in trial.parts])) == list(range(60))
        assert not any(set(groups[seen]) & set(groups[scored]) for seen, scored in trial.parts)


def test_a_comparison_needs_labels_and_leaves_no_run(labelled):
    results = labelled.compare(["svm", "foil"])
    assert [(each.method, each.labels) for each in results] == [
        (name, size) for name in ("svm", "foil") for size in (4, 8, 16)
    ]
    assert results[2].means["accuracy"] > 70
    assert labelled.runs() == []
    labelled.undo()
    with pytest.raises(InputError, match="5 labels of each class"):
        labelled.compare(["svm"])


def test_the_command_prints_and_writes(tmp_path, capsys):
    source = write_csv(tmp_path / "all.csv", [("text", "label"), *made_up_posts(100).items()])
    files = "--csv", str(tmp_path / "out.csv"), "--chart", str(tmp_path / "out.png")
    with pytest.raises(SystemExit, match="0"):
        main(
            [
                "evaluate",
                str(source),
                "--label",
                "label",
                "--method",
                "nb",
                "--method",
                "tsvm",
                "--set",
                "alpha=0.01",
                *files,
            ]
        )
    rows = read_csv(tmp_path / "out.csv")
    assert [(row["method"], row["labels"]) for row in rows] == [
        ("nb", "32"),
        ("nb", "64"),
        ("tsvm", "32"),
        ("tsvm", "64"),
    ]
    assert f"{float(rows[0]['f']):.1f} ± " in capsys.readouterr().out
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")
