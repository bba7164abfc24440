import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics as reference

from trustgraph.evaluation import figures, metrics, significance

# Sockets that other tests leave may be collected during these.
pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")


def predictions(trust, right, **columns):
    rows = pl.DataFrame({"trust": trust, "right": right, **columns})
    defaults = {
        "target": pl.int_range(pl.len()),
        "fold": pl.lit(0),
        "decision": pl.lit("review"),
        "category": pl.lit(None, pl.String),
        "verdict": pl.lit("accept"),
    }
    return rows.with_columns(**{name: each for name, each in defaults.items() if name not in rows})


def measured(rows):
    return {row["metric"]: row for row in figures.measure(rows, 0.5).to_dicts()}


def noisy(size, seed=0):
    random = np.random.default_rng(seed)
    trust = random.random(size).round(2)
    return trust, random.random(size) < trust


@pytest.mark.parametrize("seed", range(3))
def test_the_metrics_are_those_of_scikit_learn(seed):
    trust, right = noisy(300, seed)
    found = measured(predictions(trust, right, target=np.arange(300) // 7))
    expected = {
        "accuracy": reference.accuracy_score(right, trust >= 0.5),
        "precision": reference.precision_score(right, trust >= 0.5),
        "recall": reference.recall_score(right, trust >= 0.5),
        "f1": reference.f1_score(right, trust >= 0.5),
        "auroc": reference.roc_auc_score(right, trust),
        "brier": reference.brier_score_loss(right, trust),
    }
    assert {name: found[name]["value"] for name in expected} == approx(expected)


def test_calibration_error_weighs_each_bin_by_its_size():
    rows = predictions([0.25, 0.25, 0.25, 1.0], [True, False, False, False])
    expected = 0.75 * (1 / 3 - 0.25) + 0.25 * 1
    assert measured(rows)["calibration_error"]["value"] == approx(expected)


def test_scores_are_ranked_only_against_those_of_the_same_fold():
    rows = predictions([0.1, 0.2, 0.8, 0.9], [False, True, False, True], fold=[0, 0, 1, 1])
    assert measured(rows)["auroc"]["value"] == 1


def test_decisions_are_measured_apart_from_trust():
    decision = ["accept", "accept", "reject", "review"]
    found = measured(predictions([0.9] * 4, [True, False, False, True], decision=decision))
    names = ("accepted", "accepted_precision", "rejected", "rejected_precision", "to_review")
    assert [found[name]["value"] for name in names] == [0.5, 0.5, 0.25, 1, 0.25]


def test_an_undefined_metric_has_no_value_and_says_why():
    found = measured(predictions([0.1, 0.2], [True, True]))
    assert (found["precision"]["value"], found["precision"]["low"]) == (None, None)
    assert found["precision"]["undefined"] == "it calls no annotation right"
    assert "both a right and a wrong" in found["auroc"]["undefined"]
    assert (found["recall"]["value"], found["recall"]["undefined"]) == (0, None)


def test_the_interval_is_that_of_a_proportion_and_copies_on_one_target_do_not_narrow_it():
    rows = predictions(*noisy(400))
    for copies in (1, 10):
        accuracy = measured(pl.concat([rows] * copies))["accuracy"]
        spread = 1.96 * np.sqrt(accuracy["value"] * (1 - accuracy["value"]) / 400)
        assert accuracy["high"] - accuracy["low"] == approx(2 * spread, rel=0.15)


def test_the_acceptance_curve_takes_tied_scores_together():
    curve = figures.acceptance(predictions([0.9, 0.5, 0.5, 0.1], [True, True, False, False]))
    assert curve.rows() == [(0.9, 0.25, 1), (0.5, 0.75, 2 / 3), (0.1, 1, 0.5)]


def test_paired_tests_on_students_sleep_data():
    gains = np.array([1.2, 2.4, 1.3, 1.3, 0, 1.0, 1.8, 0.8, 4.6, 1.4])
    tests = significance.paired_tests(gains)
    assert tests["sign"].p_value == tests["wilcoxon"].p_value == approx(2 / 2**9)
    assert (tests["t"].statistic, tests["t"].p_value) == approx((4.0621, 0.002833), rel=1e-3)


def test_a_test_with_nothing_to_go_on_is_undefined():
    assert all(outcome.undefined for outcome in significance.paired_tests(np.zeros(5)).values())
    assert significance.paired_tests(np.ones(5))["t"].undefined
    assert significance.chi_squared(np.array([[5, 3], [0, 0]])).undefined


def test_chi_squared_has_the_continuity_correction():
    outcome = significance.chi_squared(np.array([[20, 10], [10, 20]]))
    assert outcome.statistic == approx(4 * 4.5**2 / 15)


def test_randomisation_approaches_the_exact_test():
    first = np.array([[1, 0]] * 9 + [[0, 1]] * 3)
    outcome = significance.permutation_test(
        first, 1 - first, lambda totals: metrics.precision(totals[..., 0], totals[..., 1])
    )
    assert outcome.statistic == 0.5
    assert outcome.p_value == approx(stats.binomtest(9, 12).pvalue, abs=0.01)
