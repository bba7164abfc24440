from datetime import UTC, datetime, timedelta

import polars as pl
import pytest
from pytest import approx

from tests.peers.support import museum
from tests.support import evidence_of
from trustgraph.publishing.reviews import Review
from trustgraph.scoring import self_check


def checks(outcomes, decision="accept"):
    """Reviews, in order, of one annotation each: an annotator and whether it was right."""
    start = datetime(2024, 1, 1, tzinfo=UTC)
    evidence = evidence_of(
        [
            {"annotator": who, "target": f"t{n}", "tag": f"w{n}"}
            for n, (who, _) in enumerate(outcomes)
        ],
        [
            {
                "annotation": f"a{n}",
                "value": 1 if right else -1,
                "time": start + timedelta(n),
                "prior_decision": decision,
            }
            for n, (_, right) in enumerate(outcomes)
        ],
    )
    return self_check.check(evidence.annotations, evidence.reviews, 0.9)


def test_the_opinion_on_the_system_counts_the_decisions_that_held():
    [check] = checks([("ann", True)] * 17 + [("bob", False)])
    assert check.opinion.parts == approx((0.85, 0.05, 0.1, 0.9))
    assert not check.has_slipped and not check.at_fault


def test_a_reject_holds_when_the_annotation_is_wrong():
    [check] = checks([("ann", False)] * 3, "reject")
    assert (check.decision, check.held, check.failed) == ("reject", 3, 0)


@pytest.mark.parametrize("decision", [None, "review"])
def test_reviews_of_what_was_not_decided_say_nothing(decision):
    assert checks([("ann", False)] * 9, decision) == []


def test_a_long_good_record_hides_no_slip_and_a_slip_is_lived_down():
    good, bad = [("ann", True)] * 200, [("bob", False)] * 10
    assert checks(good + bad)[0].at_fault == (("annotator", "bob"),)
    assert not checks(bad + good)[0].has_slipped


def test_after_a_slip_the_queue_asks_about_the_annotator_at_fault(tmp_path):
    rows = [
        (f"{who}{n}", who, f"{who}-print-{n}", f"{who}-tag-{n}", None, "accept" if n < 40 else None)
        for who in ("ann", "bob")
        for n in range(60)
    ]
    store = museum(tmp_path, "store", rows + [(f"c{n}", "cat", f"v{n}", "x") for n in range(30)])
    options = {"method": "reputation", "accept_above": 0.8}
    store.score(**options)
    assert store.self_check().is_empty()
    before = store.queue(10).filter(annotator="bob", pick="doubt")

    store.review_all([Review(f"bob{n}", "reject") for n in range(40, 45)])
    assert store.self_check().select("failed", "slipped", "at_fault").rows() == [
        (5, True, "annotator bob")
    ]
    assert any("has slipped" in note for note in store.score(**options).notes)
    after = store.queue(1000)
    assert len(after.head(10).filter(annotator="bob", pick="doubt")) == 5 > len(before)
    assert after["id"].is_unique().all()
    assert after.filter(pl.col("annotator") == "cat").height > 0
