import numpy as np
import pytest
from scipy import sparse
from scipy.special import logit
from sklearn.linear_model import Ridge

from weibofilter_gui import Progress
from weibofilter_gui.filters import Auto
from weibofilter_gui.filters.calibration import best_cut
from weibofilter_gui.filters.held_out import MOST_EXACT, fit_held_out
from weibofilter_gui.words import Origin


def clouds(count, noise_share, seed=0):
    random = np.random.default_rng(seed)
    classes = (random.random(count) < noise_share).astype(int)
    return random.normal(size=(count, 20)) / 5 + np.outer(classes, np.ones(20)) / 4, classes


def test_held_out_scores_are_those_of_fitting_again_without_each_label():
    points, classes = clouds(12, 0.5)
    centre = np.full(20, 0.1)
    found = fit_held_out(sparse.csr_array(points), classes, np.full(12, 2.0), centre, Progress())
    for row in range(12):
        others = np.arange(12) != row
        model = Ridge(0.5, fit_intercept=False).fit(
            np.column_stack([points, np.ones(12)])[others], 2 * classes[others] - 1
        )
        assert found.held_out[row] == pytest.approx(model.coef_[:-1] @ (points[row] - centre))


def test_the_cut_falls_where_the_expected_f1_is_best():
    assert best_cut(logit(np.array([0.99, 0.9, 0.1, 0.01]))) == pytest.approx(0)
    # With so little noise in sight, a post that is 45% likely to be some is worth catching.
    assert logit(0.01) < best_cut(logit(np.array([0.9, 0.45] + [0.01] * 50))) < logit(0.45)


@pytest.mark.parametrize("noise_share", [0.04, 0.5, 0.96])
@pytest.mark.parametrize("origin", [Origin.RANDOM, Origin.PICKED])
def test_the_share_of_noise_is_found_however_the_labels_were_chosen(noise_share, origin):
    points, classes = clouds(3000, noise_share)
    rows = (
        np.arange(150)
        if origin == Origin.RANDOM
        else np.r_[np.flatnonzero(classes)[:15], np.flatnonzero(1 - classes)[:15]]
    )
    labels = np.full(3000, -1)
    labels[rows] = classes[rows]
    decided = Auto().fit(points, labels, np.full(3000, origin.code)).predict(points)
    assert decided.mean() == pytest.approx(classes.mean(), abs=0.015)


def test_many_labels_take_the_other_road_to_the_same_place():
    points, classes = clouds(2 * MOST_EXACT, 0.2)
    model = Auto().fit(points, classes)
    assert ((model.held_out_ > 0) == classes).mean() > 0.98
    assert (model.predict(points) == classes).mean() > 0.98
