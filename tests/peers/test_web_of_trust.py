import json
from pathlib import Path

import pytest
from pytest import approx

from tests.peers.support import add, museum, opinions, published
from tests.support import run, shared
from trustgraph import TrustGraphError

OURS = [
    ("o1", "ann", "print-1", "Heron", "2024-01-01"),
    ("o2", "bob", "print-2", "owl", "2024-01-02"),
    ("o3", "cat", "print-3", "rose", "2024-01-03"),
]
THEIRS = [
    ("t1", "dan", "print-1", "heron", "2023-01-01", "accept"),
    ("t2", "eve", "print-2", "owl", "2023-01-02", "reject"),
]
VACUOUS = (0, 0, 1)
HALF_A_REVIEW = (0.475, 0, 0.525)  # equation 2.5 on (0.95, 0, 0.05), with an expectation of 0.5


def same(one, other):
    return one.keys() == other.keys() and all(one[key] == approx(other[key]) for key in one)


@pytest.fixture
def ours(tmp_path):
    return museum(tmp_path, "ours", OURS)


@pytest.fixture(scope="module")
def north(tmp_path_factory):
    return published(museum(tmp_path_factory.mktemp("peer"), "North", THEIRS))


def test_a_peers_opinion_is_discounted_by_our_trust_in_it(ours, north):
    assert ours.peer_add(north, trust=0.8) == "North"
    expected = {"o1": (0.76, 0, 0.24), "o2": (0, 0.76, 0.24), "o3": VACUOUS}
    assert same(opinions(ours), expected)
    assert "peer North" in [source["source"] for source in ours.explain("o1")["sources"]]


def test_its_evidence_adds_to_ours(ours, north):
    add(ours, [("o4", "ann", "print-4", "fox", "2024-01-04", "reject")]).peer_add(north, trust=1)
    assert opinions(ours)["o1"] == approx((38 / 41, 1 / 41, 2 / 41))


def test_trust_is_learned_from_agreement_with_our_reviews(ours, north):
    ours.peer_add(north)
    assert opinions(ours)["o1"] == approx(HALF_A_REVIEW)
    ours.review("o2", "accept")
    assert ours.peer_list().select("trust", "disagreements").row(0) == approx((1 / 3, 1))
    after = opinions(ours)
    assert (after["o1"][0], after["o2"][0]) == approx((0.95 / 3, 0.95))


def test_a_peers_scores_never_become_ours_and_the_run_names_it(ours, north):
    ours.peer_add(north)
    ours.score()
    assert (ours.status()["annotations"], ours.status()["reviews"]) == (3, 0)
    assert len(ours.query("SELECT ?o { ?o tg:trust ?t ; tg:annotation ?a }")) == 3
    used = ours.query(
        "SELECT ?name ?trust { ?run prov:used [ dcterms:title ?name ; tg:peerTrust ?trust ] }"
    )
    assert used.rows() == [("North", 0.5)]
    assert ours.validate().conforms
    assert "heard" not in Path(published(ours)).read_text()


@pytest.mark.parametrize("method", ["reputation", "fused"])
@pytest.mark.parametrize("columns", [range(6), (1, 2, 3, 5)], ids=["whole", "no ids or times"])
def test_our_own_export_tells_us_nothing(tmp_path, method, columns):
    rows = [*OURS, *THEIRS, ("o4", "dan", "print-4", "fox", "2024-01-04")]
    rows = [[cell if n in columns else None for n, cell in enumerate(row)] for row in rows]
    store = museum(tmp_path, "ours", rows)
    before = opinions(store, method)
    store.peer_add(published(store, method), trust=1)
    assert same(opinions(store, method), before)


def test_our_evidence_does_not_come_back_through_a_ring_of_peers(tmp_path):
    first = museum(tmp_path, "first", [*OURS, *THEIRS])
    second = museum(tmp_path, "second", [("s1", "fay", "print-1", "heron", "2022-01-01")])
    third = museum(tmp_path, "third", [("u1", "gus", "print-1", "heron", "2021-01-01")])
    before = opinions(first)
    second.peer_add(published(first), trust=1)
    assert opinions(second)["s1"][0] == approx(0.95)
    third.peer_add(published(second), trust=1)
    for peer in (second, third):
        first.peer_add(published(peer), trust=1)
    assert same(opinions(first), before)


@pytest.mark.parametrize("base", [None, "https://data.example.com/"])
def test_a_peer_that_imported_our_evidence_is_heard_only_on_its_own_reviews(tmp_path, base):
    store = museum(tmp_path, "ours", [*OURS, *THEIRS, ("o4", "dan", "print-4", "fox")])
    before = opinions(store)
    peer = museum(tmp_path, "peer", [], base_iri=base)
    peer.import_files(published(store))
    peer.review("https://example.org/trust/annotation/o3", "accept")
    store.peer_add(published(peer), trust=0.5)
    assert same(opinions(store), before | {"o3": HALF_A_REVIEW})


def test_copies_under_new_ids_are_known_by_their_times(tmp_path):
    rows = [*OURS, *THEIRS, ("o4", "dan", "print-4", "fox", "2024-01-04")]
    store = museum(tmp_path, "ours", rows)
    before = opinions(store)
    copy = museum(tmp_path, "peer", [(f"copy-{id_}", *rest) for id_, *rest in rows])
    store.peer_add(published(copy, include_personal=True), trust=1)
    assert same(opinions(store), before)


def test_a_coincidence_in_time_silences_one_claim_and_not_the_peer(ours, tmp_path):
    guesses = [
        ("t3", "dan", "print-3", "rose", "2024-01-03"),
        ("t4", "dan", "print-2", "owl", "2022-01-01"),
    ]
    ours.peer_add(published(museum(tmp_path, "peer", [THEIRS[0], *guesses])), trust=1)
    after = opinions(ours)
    assert (after["o2"], after["o3"]) == (approx((1 / 3, 0, 2 / 3)), VACUOUS)


def test_a_review_that_the_peer_has_not_scored_vouches_for_nothing(tmp_path):
    rows = [*THEIRS, ("o4", "dan", "print-4", "fox")]
    store, peer = museum(tmp_path, "ours", rows), museum(tmp_path, "peer", rows)
    before, path = opinions(store), published(peer)
    peer.review("o4", "accept")
    peer.export(path)
    store.peer_add(path, trust=1)
    assert same(opinions(store), before)


def test_a_named_annotators_reputation_carries_over_and_does_not_come_back(tmp_path):
    ann = "https://orcid.example/ann"
    store = museum(tmp_path, "ours", [("o1", ann, "print-1", "heron")])
    peer = museum(
        tmp_path, "peer", [(f"t{n}", ann, f"vase-{n}", "blue", None, "accept") for n in range(8)]
    )
    store.peer_add(published(peer), trust=0.5)
    assert opinions(store)["o1"] == VACUOUS  # she goes by a pseudonym there
    store.peer_add(published(peer, include_personal=True), trust=0.5)
    assert opinions(store)["o1"] == approx((0.4, 0, 0.6))
    assert store.explain(ann)["belief"] == approx(0.4)
    peer.peer_add(published(store, include_personal=True), trust=1)
    peer.score(method="reputation")
    assert peer.explain(ann)["belief"] == approx(0.8)


def test_ids_under_another_base_are_ours_only_if_we_say_so(ours, tmp_path):
    export = published(museum(tmp_path, "far", THEIRS, base_iri="https://data.example.com/"))
    ours.peer_add(export)
    assert opinions(ours)["o1"] == VACUOUS
    ours.peer_add(export, same_names=True)
    assert opinions(ours)["o1"] == approx(HALF_A_REVIEW)


def test_a_peer_counts_once_and_can_be_removed(ours, north):
    ours.peer_add(north, trust=1)
    ours.peer_add(north, trust=0.5)
    ours.peer_add(north, trust=0.5)
    with pytest.raises(TrustGraphError, match="would count twice"):
        ours.peer_add(north, name="North again")
    assert opinions(ours)["o1"] == approx(HALF_A_REVIEW)
    ours.peer_remove("North")
    assert opinions(ours)["o1"] == VACUOUS


def test_what_is_no_export_is_refused_and_leaves_nothing(ours, north, tmp_path):
    unscored, broken = tmp_path / "unscored.ttl", tmp_path / "broken.ttl"
    ours.export(unscored)
    broken.write_text(Path(north).read_text().replace("tg:belief ", "tg:hope "))
    for path, message in ((unscored, "does not hold the scores"), (broken, "belief must lie")):
        with pytest.raises(TrustGraphError, match=f"{path.name}.*{message}"):
            ours.peer_add(path)
    with pytest.raises(TrustGraphError, match="between 0 and 1"):
        ours.peer_add(north, trust=80)
    assert ours.peer_list().is_empty()


def test_the_commands(ours, north):
    run("peer", "add", north, "--trust", 0.9, "--name", "Noord/Süd", "--store", ours.location)
    [listed] = json.loads(run("peer", "list", "--format", "json", "--store", ours.location).stdout)
    assert (listed["peer"], listed["trust"], listed["annotations"]) == ("Noord/Süd", 0.9, 2)


@pytest.mark.parametrize("campaign", ["rdf/bible.ttl", "rdf/sealinc.rdf"])
def test_a_real_campaign_learns_nothing_from_itself(store, campaign):
    store.import_files(shared(campaign))
    before = opinions(store)
    store.peer_add(published(store), name="mirror", trust=1)
    assert same(opinions(store), before)
