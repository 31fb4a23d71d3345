import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from weibofilter_gui.quality.estimates import cohens_kappa, estimate, posts_for_width
from weibofilter_gui.quality.sampling import allocate

SIZES = np.array([1500, 3000, 5500, 300, 600, 1100])


def test_answers_are_weighted_by_their_stratum():
    found = estimate(SIZES, np.array([30, 30, 50, 20, 30, 40]), np.array([6, 3, 0, 10, 3, 2]))
    # 300 + 300 noise posts among 10,000 kept, and 150 + 60 + 55 good ones among 2,000 removed.
    assert (found.noise_left.value, found.posts_lost.value) == pytest.approx((600, 265))
    assert (found.keep_precision.value, found.keep_recall.value) == pytest.approx((0.94, 9400 / 9665))
    assert (found.noise_precision.value, found.noise_recall.value) == pytest.approx((1735 / 2000, 1735 / 2335))


def test_no_error_in_a_sample_is_not_certainty_but_in_a_census_it_is():
    found = estimate(SIZES, allocate(SIZES, 200), np.zeros(6))
    assert found.keep_recall.value == found.keep_recall.high == 1 > found.keep_recall.low
    assert 50 < found.posts_lost.high < 100
    assert estimate(SIZES, SIZES, SIZES // 10).widest == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("rates", [[0.3, 0.1, 0.01] * 2, [0.02] * 6, [0, 0, 0.06, 0, 0, 0.3], [0.5] * 6])
def test_intervals_cover_wherever_the_errors_are(rates):
    errors, coded, random = (SIZES * rates).astype(int), allocate(SIZES, 200), np.random.default_rng(0)
    truth = vars(estimate(SIZES, SIZES, errors))
    draws = [
        vars(estimate(SIZES, coded, wrong)) for wrong in random.hypergeometric(errors, SIZES - errors, coded, (1000, 6))
    ]
    for name, real in truth.items():
        assert np.mean([each[name].low <= real.value <= each[name].high for each in draws]) >= 0.93, name


@given(st.lists(st.lists(st.integers(0, 40), min_size=3, max_size=3).map(sorted), min_size=6, max_size=6))
def test_each_estimate_lies_in_its_interval(strata):
    wrong, coded, sizes = np.array(strata).T
    for each in filter(None, vars(estimate(sizes, coded, wrong)).values()):
        assert -1e-9 <= each.low <= each.value + 1e-6 <= each.high + 2e-6


def test_the_planned_sample_reaches_the_width():
    drawn = allocate(SIZES, 200)
    more = posts_for_width(SIZES, drawn, drawn, drawn * 0.1, 0.1)
    widths = [
        estimate(SIZES, counts := allocate(SIZES, 200 + each), counts * 0.1).widest for each in (more, more * 4 // 5)
    ]
    assert widths[0] <= 0.1 < widths[1]


def test_kappa():
    one, other = list("kkkknnnu"), list("kkknnnku")
    assert cohens_kappa(one, other) == pytest.approx(cohen_kappa_score(one, other))
    assert cohens_kappa(["k"], ["k"]) is None
