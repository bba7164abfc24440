import pytest

from benchmarks.generators import campaign
from trustgraph.errors import InputError, NotFoundError


@pytest.fixture
def scored(store, load):
    load(campaign(300).write_csv())
    store.score()
    return store


def test_a_reviewed_annotation_leaves_the_queue_at_once_and_returns_when_retracted(scored):
    first, second = scored.queue(2)["id"]
    scored.review(first, "accept")
    assert scored.queue(1)["id"].to_list() == [second]
    assert [review["verdict"] for review in scored.explain(first)["reviews_since"]] == ["accept"]
    scored.review(first, "retract")
    assert scored.queue(1)["id"].to_list() == [first]


def test_the_latest_verdict_decides(scored):
    first = scored.queue(1)["id"].item()
    for verdict in ("Reject", "accept"):
        scored.review(first, verdict, reviewer="curator")
        scored.score()
        explained = scored.explain(first)
        assert explained["decision"] == verdict.lower()
        assert (explained["trust"] > 0.5) == (verdict == "accept")
        assert len(explained["reviews"]) == 1


def test_a_dispute_is_settled_by_a_lead_of_two(scored):
    first = scored.queue(1)["id"].item()
    decisions = []
    for reviewer, verdict in enumerate(["reject", "accept", "accept", "accept"]):
        scored.review(first, verdict, reviewer=f"curator-{reviewer}")
        scored.score()
        decisions.append(scored.explain(first)["decision"])
    assert decisions == ["reject", "review", "review", "accept"]
    assert first in scored.query("most-disputed", limit=300)["annotation"]


def test_a_review_records_why_it_was_picked(scored):
    queue = scored.queue(100)
    for pick in ("audit", "doubt"):
        scored.review(queue.filter(pick=pick)["id"][0], "accept")
    picks = scored.query("SELECT ?pick { [] tg:pickedFor ?pick } ORDER BY ?pick")
    assert picks["pick"].to_list() == ["audit", "doubt"]


def test_reviewers_are_not_offered_their_own_work(scored):
    annotator = scored.queue(1)["annotator"].item()
    assert annotator not in scored.queue(300, reviewer=annotator)["annotator"]


def test_a_review_needs_no_scores_but_an_annotation_and_a_verdict(store, load):
    load("id,annotator,target,tag\na1,ann,p1,owl\n")
    with pytest.raises(NotFoundError, match="a2"):
        store.review("a2", "accept")
    with pytest.raises(InputError, match="splendid"):
        store.review("a1", "splendid")
    store.review("a1", "agree")
    assert store.status()["reviews"] == 1
