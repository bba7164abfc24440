import json

import pytest
from pytest import approx

from tests.peers.support import COLUMNS, add, museum
from tests.support import run
from trustgraph import TrustGraphError

RECORDS = {
    "ann": ("heron", 18, 0),
    "bob": ("rose", 7, 1),
    "cat": ("rose", 0, 2),
    "dan": ("rose", 0, 2),
}


@pytest.fixture
def crowd(tmp_path):
    """Reputations of 0.95, 0.8, 0.25 and 0.25. Ann knows herons, and Bob roses."""
    rows = [
        (None, who, f"{who}-{n}", tag, None, "accept" if n < right else "reject")
        for who, (tag, right, wrong) in RECORDS.items()
        for n in range(right + wrong)
    ]
    store = museum(tmp_path, "store", rows)
    store.score(method="reputation")
    return store


def answer(store, **tags):
    return add(store, [(who, who, "print", tag) for who, tag in tags.items()])


def test_the_best_who_have_not_answered_are_asked(crowd):
    assert crowd.assign("print", count=2)["annotator"].to_list() == ["ann", "bob"]
    assert crowd.assign("print", topic="rose", count=1)["annotator"].to_list() == ["bob"]
    assert answer(crowd, ann="egret").assign("print", count=1)["annotator"].to_list() == ["bob"]


def test_one_expert_outweighs_two_careless_annotators(crowd):
    result = answer(crowd, ann="egret", cat="stork", dan="Stork").resolve("print")
    for_egret, for_stork = 2 * 0.95 / 0.05, 2 * (2 * 0.25 / 0.75)
    total = for_egret + for_stork + 2
    assert (result.value, result.decision) == ("egret", "accept")
    assert result.candidates["belief"].to_list() == approx([for_egret / total, for_stork / total])
    assert result.expertise["after"].to_list() == approx([20 / 21, 1 / 5, 1 / 5])


def test_a_tie_or_a_weak_lead_goes_to_review_and_changes_nothing(crowd):
    reviews = crowd.status()["reviews"]
    tie = answer(crowd, cat="stork", dan="crane").resolve("print", record=True)
    weak = answer(crowd, bob="egret").resolve("print", record=True)
    assert [(each.value, each.decision) for each in (tie, weak)] == [
        (None, "review"),
        ("egret", "review"),
    ]
    assert crowd.status()["reviews"] == reviews


def test_a_review_outranks_the_expert(crowd):
    answer(crowd, ann="egret", bob="stork").review("ann", "reject")
    assert crowd.resolve("print").value == "stork"


def test_recording_updates_expertise_once_and_only_on_request(crowd):
    answer(crowd, ann="egret", cat="stork").resolve("print")
    crowd.score(method="reputation")
    assert crowd.explain("https://example.org/trust/annotation/cat")["decision"] == "review"
    for _ in range(2):
        crowd.resolve("print", record=True)
        crowd.score(method="reputation")
        assert crowd.assign("other", count=4)["trust"].to_list() == approx(
            [20 / 21, 0.8, 0.25, 0.2]
        )


def test_values_of_different_fields_are_no_rivals(crowd):
    rows = [
        ("x", "ann", "print", "egret", None, None, "bird"),
        ("y", "bob", "print", "rose", None, None, "plant"),
    ]
    add(crowd, rows, [*COLUMNS, "field"])
    with pytest.raises(TrustGraphError, match="--field: bird, plant"):
        crowd.resolve("print")
    assert crowd.resolve("print", field="plant").value == "rose"


def test_the_commands(crowd):
    options = ("--store", answer(crowd, ann="egret").location, "--format", "json")
    assert json.loads(run("assign", "print", *options).stdout)[0]["annotator"] == "bob"
    assert json.loads(run("resolve", "print", *options).stdout)["value"] == "egret"
    assert "has no annotations" in run("resolve", "nothing", *options, check=False).stderr
