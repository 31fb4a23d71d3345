import numpy as np
import pytest
from scipy import optimize, sparse
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests.benchmarks.tsvm import PAPER, reuters
from tests.support import needs_shared
from weibofilter_gui import Progress
from weibofilter_gui.filters import K2TSVM, KNNTSVM, METHODS, TSVM
from weibofilter_gui.filters.ballots import Ballots
from weibofilter_gui.filters.clustering import OUTLIER, cluster
from weibofilter_gui.filters.far_points import far_classes
from weibofilter_gui.filters.kernel import Kernel
from weibofilter_gui.filters.newton import SquaredHinge
from weibofilter_gui.filters.switching import find_swaps
from weibofilter_gui.filters.trace import Event


def two_clouds(count=300, seed=0):
    """Two labels that suggest a slanted plane, in clouds that a level one parts."""
    random, classes = np.random.default_rng(seed), np.arange(count) % 2
    points = np.column_stack([random.normal(0, 1, count), random.normal(2 * classes - 1, 0.2)])
    points[:2] = [[-1.2, -1], [1.2, 1]]
    return points, np.where(np.arange(count) < 2, classes, -1), classes


@parametrize_with_checks(
    [method.estimator_type()() for method in METHODS.values()],
    expected_failed_checks=lambda _estimator: {"check_classifiers_classes": "-1 means unlabelled, so it is no class"},
)
def test_scikit_learn_accepts_every_method(estimator, check):
    check(estimator)


@pytest.mark.parametrize("seed", range(5))
def test_the_solver_finds_what_a_general_optimiser_does(seed):
    random = np.random.default_rng(seed)
    points = random.normal(size=(40, 8)) * (random.random((40, 8)) < np.linspace(0.2, 1, 8))
    signs, costs = random.choice([-1.0, 1.0], 40), 10 ** random.uniform(-3, 2, 40)

    def objective(weights):
        return (weights @ weights + costs @ np.maximum(0, 1 - signs * (points @ weights[1:] + weights[0])) ** 2) / 2

    kernel = Kernel(sparse.csr_array(points))
    svm = SquaredHinge(kernel, Progress())
    svm.solve(-signs, costs, 1e-3)
    svm.solve(signs, costs, 1e-8)
    plane = kernel.plane(svm.factors)
    assert objective(np.append(plane.bias, plane.weights)) == pytest.approx(
        optimize.minimize(objective, np.zeros(9)).fun
    )


def test_swaps_pair_the_worst_offenders_and_leave_ties():
    scores, signs = np.array([-0.5, 0.1, 0.9, 0.7, 0.1, -0.9, 0.3]), np.array([1.0, 1, 1, -1, -1, -1, -1])
    assert [rows.tolist() for rows in find_swaps(scores, signs, np.ones(7))] == [[0, 1], [3, 6]]
    assert [len(rows) for rows in find_swaps(np.zeros(4), np.array([-1.0, 1, -1, 1]), np.ones(4))] == [0, 0]


@pytest.mark.parametrize("model", [TSVM(), TSVM(switching="pair"), KNNTSVM(), K2TSVM(), K2TSVM(stand_ins=40)])
def test_unlabelled_points_turn_the_plane(model):
    points, labels, classes = two_clouds()
    assert (TSVM().fit(points[:2], labels[:2]).predict(points) == classes).mean() < 0.85
    assert (model.fit(points, labels).predict(points) == classes).mean() > 0.97


def test_the_trace_names_partners_and_pruned_clusters():
    points, labels, _classes = two_clouds()
    rounds = TSVM(switching="pair").fit(points, labels, traced=True).trace_.rounds
    swapped = [each.partners[each.events == Event.SWAPPED] for each in rounds]
    assert sum(map(len, swapped)) > 0
    assert all((each.events[partners] == Event.SWAPPED).all() for each, partners in zip(rounds, swapped, strict=True))

    model = K2TSVM(n_neighbors=1, stand_ins=0).fit(points, labels, traced=True)
    assert (model.trace_.rounds[0].events == Event.PRUNED).sum() == 298 - model.n_kept_ > 0


def test_equation_10():
    classes = np.array([[1, 1, 1], [0, 0, 0], [1, 1, 0], [-1, -1, -1]])
    ballots = Ballots(np.zeros((4, 3)), np.ones((4, 3)), classes)
    assert far_classes(ballots, 1).tolist() == [1, 0, -1, -1]
    assert far_classes(ballots, 1 / 3).tolist() == [1, 0, 1, -1]


def test_an_outlier_joins_no_cluster():
    angles = np.append(np.random.default_rng(0).normal(np.arange(99) % 2, 0.02), 3.5)
    clusters = cluster(np.column_stack([np.cos(angles), np.sin(angles)]), 6, 0.01, np.random.default_rng(0), Progress())
    assert np.flatnonzero(clusters == OUTLIER).tolist() == [99]
    assert not set(clusters[:99:2]) & set(clusters[1:99:2])


@needs_shared
@pytest.mark.parametrize(("name", "right", "objective"), [("d1", 561, 0.0713323), ("d2", 451, 0.133878)])
def test_reaches_the_papers_figures(name, right, objective):
    X, y, test, truth = reuters(name)
    model = TSVM(**PAPER).fit(X, y)
    assert (model.predict(test) == truth).sum() >= right
    assert model.objective_ <= 1.005 * objective
    assert TSVM(**PAPER, as_published=True).fit(X, y).objective_ == pytest.approx(objective, rel=1e-5)
