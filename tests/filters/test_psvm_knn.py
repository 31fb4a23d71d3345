from collections import Counter

import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import SVC

from weibofilter_gui.filters import PSVMKNN
from weibofilter_gui.filters.hinge import class_costs, fit_hinge
from weibofilter_gui.filters.psvm_knn import round_events
from weibofilter_gui.filters.trace import Event
from weibofilter_gui.words import KEEP, NOISE, Origin

NONE = -1


def clouds(seed, size=60, labels=8, gap=1.0):
    random = np.random.default_rng(seed)
    truth = np.arange(size) % 2
    return random.normal(size=(size, 3)) + gap * (truth[:, None] - 0.5), np.where(np.arange(size) < labels, truth, NONE)


def test_class_costs_follow_equation_5():
    # n = 2 * 4 / 2 = 4. Keep: 4 * 1 / 3. Noise: 4 * 1.5 / 1.
    assert class_costs(np.array([KEEP, NOISE, KEEP, KEEP]), 2, 1, 1.5) == pytest.approx([4 / 3, 6, 4 / 3, 4 / 3])


def test_the_svm_stage_is_close_to_one_with_a_free_bias():
    points, classes = clouds(0, labels=60)
    costs = class_costs(classes, 1, 1, 1.5)
    plane, exact = fit_hinge(sparse.csr_array(points), classes, costs), SVC(kernel="linear").fit(points, classes, costs)
    np.testing.assert_allclose([*plane.weights, plane.bias], [*exact.coef_[0], *exact.intercept_], atol=0.05)


@pytest.mark.parametrize(
    ("score", "in_band", "vote", "pseudo", "published", "guarded"),
    [
        (0.8, True, NOISE, NONE, Event.LABELLED, Event.LABELLED),
        (0.8, True, KEEP, NONE, Event.LABELLED, Event.DISPUTED),
        (0.8, True, NONE, NONE, Event.NONE, Event.NONE),
        (0.1, False, NOISE, NONE, Event.NONE, Event.NONE),
        (0.1, False, KEEP, NONE, Event.DISPUTED, Event.DISPUTED),
        (0.8, True, NOISE, NOISE, Event.NONE, Event.NONE),
        (0.8, True, KEEP, NOISE, Event.WITHDRAWN, Event.WITHDRAWN),
        (1.5, False, KEEP, NOISE, Event.NONE, Event.NONE),
        (-0.1, False, NOISE, NOISE, Event.DISPUTED, Event.WITHDRAWN),
    ],
)
def test_what_a_round_does_to_a_post(score, in_band, vote, pseudo, published, guarded):
    post = [np.array([value]) for value in (score, vote, pseudo, in_band)]
    assert round_events(*post, guarded=False) == published
    assert round_events(*post, guarded=True) == guarded


def test_a_whole_first_round_on_a_line():
    # With keep at -1 and noise at +1 the plane is f(x) = x, so ε is -0.5 and +0.4. Only -0.8 and 0.75 lie beyond it.
    line = np.array([-1, 1, -0.8, -0.2, 0.1, 0.35, 0.75, 3])[:, None]
    fitted = PSVMKNN(as_published=True, C=100, noise_cost=1).fit(line, [KEEP, NOISE] + [NONE] * 6)
    first = fitted.trace_.rounds[0]
    np.testing.assert_allclose(first.scores, line[:, 0], atol=0.03)
    np.testing.assert_allclose(first.bands, [[-1, -0.5], [0.4, 1]], atol=0.02)
    assert np.flatnonzero(first.events == Event.LABELLED).tolist() == [2, 6]
    # From -0.8, keep is 0.2 away and noise 1.8: weights of 25 and 1/3.24.
    assert fitted.trace_.ballots[[first.ballot_of[2]]].weights()[0, :2] == pytest.approx([25, 1 / 3.24])


def replay(points, classes, trace):
    """The paper's loop in plain Python, over the recorded planes. Yields what each round adds and removes."""
    pseudo = {}
    for each in trace.rounds:
        scores = {row: each.scores[row] for row in range(len(points)) if classes[row] == NONE}
        above, below = [s for s in scores.values() if 0 < s < 1], [s for s in scores.values() if -1 < s < 0]
        high, low = np.mean(above or [1]), np.mean(below or [-1])
        voters, added, removed = {row: c for row, c in enumerate(classes) if c != NONE} | pseudo, {}, set()
        for row in (row for row, score in scores.items() if high < score < 1 or -1 < score < low):
            nearest = sorted((np.sum((points[other] - points[row]) ** 2), other) for other in voters if other != row)[
                :5
            ]
            vote = int(sum((2 * voters[other] - 1) / square for square, other in nearest) > 0)
            if row not in pseudo:
                added[row] = vote
            elif pseudo[row] != vote:
                removed.add(row)
        yield added, removed, pseudo
        pseudo = {row: vote for row, vote in (pseudo | added).items() if row not in removed}


def test_the_published_loop_matches_a_plain_one_with_its_removals_and_reasons():
    reasons, removals = Counter(), 0
    for seed in range(60):
        points, classes = clouds(seed)
        fitted = PSVMKNN(as_published=True).fit(points, classes)
        *steps, (added, removed, pseudo) = replay(points, classes, fitted.trace_)
        for each, (round_added, round_removed, _pseudo) in zip(fitted.trace_.rounds, steps, strict=False):
            assert set(np.flatnonzero(each.events == Event.LABELLED)) == set(round_added)
            assert set(np.flatnonzero(each.events == Event.WITHDRAWN)) == round_removed
            removals += len(round_removed)
        assert {row: vote for row, vote in enumerate(fitted.pseudo_labels_) if vote != NONE} == pseudo
        following = {row: vote for row, vote in (pseudo | added).items() if row not in removed}
        assert fitted.stop_reason_ == ("stable" if following == pseudo else "cycle")
        assert following == pseudo or following in [state for *_changes, state in steps]
        reasons[fitted.stop_reason_] += 1
    assert removals > 0
    assert reasons["cycle"] > 0


def test_the_round_limit_is_reported_and_the_trace_ends_in_the_filter():
    points, classes = clouds(1, size=400)
    fitted = PSVMKNN(max_rounds=1).fit(points, classes)
    assert (fitted.stop_reason_, len(fitted.trace_.rounds)) == ("round_limit", 2)
    np.testing.assert_allclose(fitted.trace_.rounds[-1].scores, fitted.decision_function(points), atol=1e-5)


def test_only_random_labels_set_the_share_of_noise():
    points, truth = clouds(2, size=1000, labels=1000, gap=3)
    classes = np.full(1000, NONE)
    # A tenth of the labels are noise, in a corpus of which half is.
    known = [*range(0, 72, 2), 1, 3, 5, 7]
    classes[known] = truth[known]
    shares = {
        origin: PSVMKNN().fit(points, classes, np.full(1000, origin.code)).predict(points).mean()
        for origin in (Origin.RANDOM, Origin.PICKED)
    }
    assert shares == pytest.approx({Origin.RANDOM: 0.12, Origin.PICKED: 0.5}, abs=0.05)
