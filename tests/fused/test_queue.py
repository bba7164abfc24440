"""The queue offers what mends most, and a random audit."""

import pytest

from benchmarks.accuracy import Simulation
from tests.fused.crowds import evidence_from, judged, multiple_choice, review, said, with_verdicts
from tests.support import evidence_of
from trustgraph.scoring.queue import plan


def offered(evidence):
    judgement = judged(evidence)
    places = plan(evidence, judgement.estimate, judgement.decisions)
    return judgement.annotations.hstack(places).drop_nulls("place").sort("place")


@pytest.fixture(scope="module")
def queue():
    return offered(evidence_from(with_verdicts(multiple_choice(targets=2000))))


def test_every_unreviewed_annotation_has_its_own_place(queue):
    assert queue["place"].to_list() == list(range(1600 * 4))
    assert queue["right"].is_null().all()


def test_doubts_come_first_and_one_to_a_target(queue):
    doubts = queue.head(200).filter(pick="doubt")
    assert (doubts["trust"] - 0.5).abs().mean() < (queue["trust"] - 0.5).abs().mean() / 2
    assert doubts["target"].is_unique().all()


def test_about_one_in_five_is_an_audit_of_anything(queue):
    audits = queue.head(500).filter(pick="audit")
    assert 85 <= len(audits) <= 105
    assert (audits["trust"] > 0.9).mean() == pytest.approx((queue["trust"] > 0.9).mean(), abs=0.15)


def test_a_dispute_comes_first_and_repeats_are_not_offered():
    tags = [said("ann", f"p{n}", "bird") for n in (1, 1, 2, 3)]
    reviews = [review(2, 1, reviewer="x"), review(2, -1, reviewer="y"), review(3, 1)]
    assert offered(evidence_of(tags, reviews))["id"].to_list() == ["a2", "a0"]


def test_a_tenth_from_the_queue_beats_a_fifth_at_random():
    curator = Simulation(with_verdicts(multiple_choice(), 1).drop("right").with_columns(fold=0))
    from_queue = curator.wrong_calls(curator.from_queue(0.1, rounds=3))
    assert from_queue < curator.wrong_calls(curator.at_random(0.2, seed=0))
