import shutil

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import trustgraph
from benchmarks.generators import campaign
from trustgraph import TrustStore
from trustgraph.errors import InputError, NotFoundError, StoreError

HEADER = "id,annotator,target,tag,verdict\n"


@pytest.mark.parametrize("method", ["fused", "reputation"])
def test_a_store_and_a_frame_in_any_order_give_the_same_scores(store, load, method):
    table = campaign(600, reviewed=0.4)
    load(table.sample(fraction=1, shuffle=True, seed=1).write_csv())
    store.score(method=method)
    from_frame = trustgraph.score(table.to_pandas(), method=method)
    assert from_frame["id"].equals(table["id"])
    assert_frame_equal(store.score_table(include_personal=True).sort("id"), from_frame.sort("id"))


def test_reputation_is_the_thesis_example(store, load):
    """Two right and one wrong give (2/5, 1/5, 2/5) and E = 0.6 (thesis eq. 2.10)."""
    load(HEADER + "a1,alex,p1,a,accept\na2,alex,p2,b,accept\na3,alex,p3,c,reject\na4,alex,p4,d,\n")
    store.score(method="reputation")
    for name in ("alex", "a4"):
        explained = store.explain(name)
        opinion = [explained[part] for part in ("belief", "disbelief", "uncertainty", "trust")]
        assert opinion == pytest.approx([0.4, 0.2, 0.4, 0.6])


def test_expertise_rolls_up_the_thesaurus(store, load):
    load(
        """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        <urn:owl> skos:prefLabel "owl" ; skos:broader <urn:bird> .
        <urn:bird> skos:prefLabel "bird" ; skos:narrower <urn:swan> .""",
        "birds.ttl",
    )
    load(HEADER + "a1,ann,p1,Owl,accept\na2,ann,p2,urn:swan,accept\n")
    store.score(method="reputation")
    assert store.query("experts", topic="Bird")["trust"].to_list() == pytest.approx([3 / 4])


def test_each_body_gets_an_annotation_of_its_own_that_can_be_reviewed(store, load):
    load(
        """@prefix oa: <http://www.w3.org/ns/oa#> .
        <urn:a> oa:hasTarget <urn:p> ; oa:hasBody "x", "y" .""",
        "two.ttl",
    )
    store.score()
    derived = store.query(
        "SELECT ?a { [] tg:annotation ?a . ?a prov:wasDerivedFrom <urn:a> ; oa:bodyValue 'x' }"
    ).item()
    store.review(derived, "reject")
    store.score()
    assert dict(store.score_table().select("tag", "decision").rows()) == {
        "x": "reject",
        "y": "review",
    }
    assert store.status()["annotations"] == 1
    assert len(store.explain("urn:a")["bodies"]) == 2


def test_a_run_writes_the_same_iris_each_time_and_no_blank_nodes(store, load):
    load(campaign(100).drop("id").write_csv())
    subjects = "SELECT DISTINCT ?s { ?s ?p ?o } ORDER BY ?s"
    store.score()
    first = store.query(subjects)
    store.score()
    assert store.query(subjects).equals(first)
    assert not store.query("ASK { ?s ?p ?o FILTER (isBlank(?s) || isBlank(?o)) }")


def test_the_run_is_attributed_to_the_institution(store, load):
    store.init(base_iri="https://museum.example/t/", institution="The museum")
    load(HEADER + "a1,ann,p1,owl,accept\n")
    store.score(method="reputation", precision=0.8)
    run = store.query("run").row(0, named=True)
    assert (run["method"], run["precision"], run["institution"]) == (
        "reputation",
        0.8,
        "The museum",
    )
    assert store.query("ASK { [] tg:annotation <https://museum.example/t/annotation/a1> }")
    with pytest.raises(InputError, match="new store"):
        store.init(base_iri="https://other.example/")


def test_a_lost_cache_is_made_again_unless_the_evidence_has_moved_on(store, load):
    load(HEADER + "a1,ann,p1,owl,accept\na2,ann,p2,owl,\n")
    store.score(method="reputation")
    expected = store.score_table()
    shutil.rmtree(store._store.cache)
    assert TrustStore(store.location).score_table().equals(expected)
    store.review("a2", "reject")
    shutil.rmtree(store._store.cache)
    with pytest.raises(StoreError, match="trustgraph score"):
        TrustStore(store.location).score_table()
    TrustStore(store.location).review("a2", "accept")


def test_a_mistyped_store_is_not_an_empty_answer(store):
    with pytest.raises(NotFoundError, match="no store"):
        store.query("least-trusted")


def test_the_demo_keeps_out_of_a_users_store(store, load):
    load(HEADER + "a1,ann,p1,owl,\n")
    with pytest.raises(InputError, match="--store"):
        store.demo()


def test_the_demo_tells_careful_volunteers_from_careless_ones(demo):
    worst = demo.query("reputations").tail(3)["annotator"]
    assert set(worst) == {"volunteer-10", "volunteer-11", "volunteer-12"}
    assert demo.score_table().filter(pl.col("decision") == "accept").height > 300
