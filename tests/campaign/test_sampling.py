import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.campaign.support import rate_by_truth, results
from trustgraph.errors import InputError
from trustgraph.evaluation.campaign.sampling import allocate


def strata(sizes):
    return pl.DataFrame({"tools": [list(tools) for tools in sizes], "size": list(sizes.values())})


def test_the_reports_rule_takes_at_most_100_of_a_set():
    assert allocate(strata({"ab": 12, "a": 6082, "b": 100}), "report", None) == [12, 100, 100]


def test_a_tool_that_shares_nothing_gets_as_many_as_tools_that_do():
    sizes = {"a": 114_621, "b": 3_000, "bc": 9_000, "c": 3_000}
    a, b, both, c = allocate(strata(sizes), "balanced", 900)
    assert a == pytest.approx(b + both, rel=0.1)
    assert b == pytest.approx(c, abs=1)


def test_a_small_tool_is_drawn_whole_and_the_rest_is_shared():
    assert allocate(strata({"a": 10, "b": 5_000, "c": 90_000}), "balanced", 410) == [10, 200, 200]


@given(
    st.dictionaries(st.sampled_from(["a", "b", "c", "ab", "bc", "abc"]), st.integers(1, 10**6))
    .filter(bool),
    st.integers(12, 3000),
)  # fmt: skip
def test_a_balanced_sample_has_the_size_asked_and_covers_every_set(sizes, size):
    counts = allocate(strata(sizes), "balanced", size)
    assert sum(counts) == min(size, sum(sizes.values()))
    assert all(min(2, most) <= n <= most for n, most in zip(counts, sizes.values(), strict=True))


def test_a_sample_too_small_for_the_sets_is_refused(campaign):
    with pytest.raises(InputError, match="--size 6 or more"):
        campaign.sample(5)


def test_each_agreement_set_keeps_its_weight(campaign):
    assert campaign.sample(5, "report").rows() == [
        ("narrow", 10, 5, 2.0),
        ("narrow + wide", 20, 5, 4.0),
        ("wide", 40, 5, 8.0),
    ]


def test_the_seed_decides_and_a_larger_sample_holds_the_smaller(campaign):
    def drawn(size, seed):
        campaign.sample(size, "report", seed)
        return set(campaign.items("anybody")["enrichment"])

    first = drawn(5, 1)
    assert first != drawn(5, 2)
    assert first == drawn(5, 1) < drawn(8, 1)


def test_all_raters_get_the_overlap_and_share_the_rest(finished):
    campaign = finished.campaign()
    first, second = (set(campaign.items(rater)["enrichment"]) for rater in campaign.raters())
    assert (len(first), len(second), len(first & second)) == (18, 18, 6)


def test_a_tool_added_later_inherits_the_ratings(campaign, store):
    campaign.sample(raters=["rater-1", "rater-2"], overlap=0)
    rate_by_truth(campaign)
    campaign.add("late", results(range(15, 25)))
    assert "have changed" in campaign.report().notes[0]

    campaign.sample(overlap=0)
    assert campaign.missing().is_empty()
    late = campaign.report().table().filter(tool="late")
    assert set(late["precision"]) == {0.5}
    store.score(method="reputation")
    assert store.explain("late")["annotator_reviews_count"] == 10
