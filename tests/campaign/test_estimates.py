import numpy as np
import pytest
from scipy import stats

from trustgraph.evaluation.campaign import comparing, estimates
from trustgraph.evaluation.campaign.estimates import Tally

# The strata: the first tool alone, both, the second alone.
FIRST, SECOND = np.array([1.0, 1, 0]), np.array([0.0, 1, 1])


def tally(size, judged, true, is_weighted=True):
    return Tally(*(np.array(counts, float) for counts in (size, judged, true)), is_weighted)


def test_unweighted_precision_has_clopper_and_pearsons_interval():
    found = estimates.precision(tally([900, 50, 9], [30, 20, 5], [21, 20, 0], False), FIRST)
    assert found == pytest.approx((41 / 50, *stats.binomtest(41, 50).proportion_ci()))


def test_a_census_has_no_margin():
    found = estimates.precision(tally([30, 20, 5], [30, 20, 5], [21, 20, 0]), FIRST)
    assert found == pytest.approx([41 / 50] * 3)


def test_the_interval_allows_for_any_verdicts_in_a_stratum_that_has_none():
    found = estimates.precision(tally([80, 20, 5], [0, 20, 5], [0, 20, 0]), FIRST)
    assert found == pytest.approx((1, 0.2, 1))


@pytest.mark.parametrize(
    "measure", [estimates.precision, estimates.pooled_recall, estimates.f_measure]
)
@pytest.mark.parametrize("rates", [(0.4, 0.98, 0.5), (0.99, 1, 0.05), (0.8, 0.8, 0.8)])
def test_weighted_intervals_cover_the_truth(measure, rates):
    size, judged = np.array([50_000, 3_000, 400]), np.array([60, 100, 100])
    true = (size * rates).astype(int)
    hits, made, pool = true[:2].sum(), size[:2].sum(), true.sum()
    truth = {
        estimates.precision: hits / made,
        estimates.pooled_recall: hits / pool,
        estimates.f_measure: 2 * hits / (made + pool),
    }[measure]
    draws = np.random.default_rng(0).hypergeometric(true, size - true, judged, (400, 3))
    value, low, high = np.array([measure(tally(size, judged, d), FIRST) for d in draws]).T
    assert ((low <= truth) & (truth <= high)).mean() >= 0.93
    assert value.mean() == pytest.approx(truth, abs=0.01)
    assert (high - low).mean() < 0.3


def rejections(test, size, rates, judged=(150, 60, 30)):
    draws = np.random.default_rng(1).binomial(judged, rates, (200, 3))
    return np.mean([test(tally(size, judged, d), FIRST, SECOND).p_value < 0.05 for d in draws])


@pytest.mark.parametrize(
    ("size", "rates"),
    [
        ([50_000, 100, 900], (0.9, 0.9, 0.9)),
        ([1_000, 9_000, 1_000], (0.4, 0.98, 0.4)),
        ([9_000, 1_000, 1_000], (2 / 3, 1, 0.4)),
    ],
)
def test_tools_of_equal_precision_are_seldom_told_apart(size, rates):
    assert rejections(comparing.precision_test, size, rates) <= 0.08


def test_a_real_difference_in_precision_is_found():
    assert rejections(comparing.precision_test, [1_000, 5_000, 1_000], (0.8, 0.95, 0.4)) > 0.9


def test_p_values_are_adjusted_by_holms_method():
    made = np.eye(3)
    rows = comparing.comparisons(tally([900] * 3, [50] * 3, [45, 35, 30]), list("abc"), made)
    rows = rows.filter(measure="precision").sort("p_value")
    assert rows["difference"].to_list() == pytest.approx([0.3, 0.2, 0.1])
    assert (rows["p_holm"] / rows["p_value"]).to_list() == pytest.approx([3, 2, 1])
