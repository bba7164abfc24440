"""Small and lopsided evidence, from a file to its scores."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import trustgraph
from tests.ingest.support import HEADER, scored, size, stored_evidence, table, turtle, write
from trustgraph import TrustStore

MEASURES = ["belief", "disbelief", "uncertainty", "base_rate", "trust"]
REVIEWED = f"id,{HEADER},reviewer,time"


def is_finite(scores):
    return scores.select(
        pl.all_horizontal(pl.col(MEASURES).is_finite()).all(ignore_nulls=False)
    ).item()


def reputation(store, annotator):
    return store.query(f"""SELECT ?trust ?uncertainty {{
        ?opinion tg:expertise ?relationship ; tg:trust ?trust ; tg:uncertainty ?uncertainty .
        ?relationship hoonoh:from <https://example.org/trust/agent/{annotator}> ;
            hoonoh:toTopic tg:Overall }}""").row(0)


def test_one_accepted_tag_gives_a_reputation_of_two_thirds(store):
    assert is_finite(scored(store, table("ann,p1,bird,accept")))
    store.score(method="reputation")
    assert reputation(store, "ann")[0] == pytest.approx(2 / 3)


@pytest.mark.parametrize("verdict", ["accept", "reject"])
def test_verdicts_all_one_way_give_finite_opinions_and_say_what_is_undefined(store, verdict):
    rows = [f"user{n % 4},p{n},tag{n % 3},{verdict}" for n in range(20)]
    assert is_finite(scored(store, table(*rows, "ann,p1,bird,")))
    [auroc] = (
        store.evaluate("reputation").metrics.filter(method="reputation", metric="auroc").to_dicts()
    )
    assert auroc["value"] is None
    assert auroc["undefined"]


def test_with_no_verdict_column_agreement_ranks_and_nothing_is_accepted(store):
    rows = ["ann,p1,bird", "bob,p1,bird", "cy,p1,bird", "di,p1,car"]
    scores = scored(store, table(*rows, header="annotator,target,tag"))
    assert scores.filter(tag="bird")["trust"].min() > scores.filter(tag="car")["trust"].item()
    assert scores["uncertainty"].min() > 0.3
    assert "accept" not in scores["decision"]
    assert "review" in " ".join(store.score().notes)


def test_an_annotator_with_no_reviewed_tag_has_the_prior(store):
    scored(store, table("ann,p1,bird,accept", "bob,p2,car,"), method="reputation")
    assert reputation(store, "bob") == pytest.approx((0.5, 1))


def test_repeating_oneself_is_no_agreement(store):
    scores = scored(store, table("ann,p1,bird,", "ann,p1,bird,", "bob,p2,car,"))
    assert len(scores) == 3
    once = trustgraph.score(pl.read_csv(table("ann,p1,bird,", "bob,p2,car,")))
    assert scores["trust"].to_list() == pytest.approx(once["trust"][[0, 0, 1]].to_list())


@pytest.mark.parametrize("id_", ["a1", ""])
def test_a_reviewers_later_verdict_stands(store, id_):
    rows = [f"{id_},ann,p1,bird,accept,rev,2024-03-02", f"{id_},ann,p1,bird,reject,rev,2024-03-01"]
    assert set(scored(store, table(*rows, header=REVIEWED))["decision"]) == {"accept"}


@pytest.mark.parametrize(
    ("first", "second"),
    [("rev,2024-03-01", "rev,2024-03-02"), ("rev,", "rev,"), (",2024-03-01", ",2024-03-01")],
)
def test_a_later_verdict_stands_when_it_comes_in_a_later_file(store, first, second):
    store.import_files(table(f"a1,ann,p1,bird,reject,{first}", header=REVIEWED))
    later = table(f"a1,ann,p1,bird,accept,{second}", header=REVIEWED, name="later.csv")
    assert scored(store, later)["decision"].to_list() == ["accept"]


@pytest.mark.parametrize("id_", ["a1", ""])
def test_two_reviewers_who_disagree_both_count_and_the_tag_goes_to_review(store, id_):
    rows = [f"{id_},ann,p1,bird,accept,rev1,", f"{id_},ann,p1,bird,reject,rev2,"]
    assert scored(store, table(*rows, header=REVIEWED))["decision"].to_list() == ["review"]
    assert stored_evidence(store).annotations.select("accepts", "rejects").rows() == [(1, 1)]
    assert len(store.query("most-disputed")) == 1


def test_accepting_ones_own_tag_is_no_evidence(store):
    scored(store, table("a1,ann,p1,bird,accept,ann,", header=REVIEWED), method="reputation")
    assert reputation(store, "ann") == pytest.approx((0.5, 1))


def test_the_same_file_twice_is_counted_once(store):
    path = table("ann,p1,bird,accept", "ann,p1,bird,", ",p1,bird,")
    store.import_files(path)
    before = size(store)
    assert not store.import_files(path).files[0].is_new
    store.import_files(table(",p1,bird,", "ann,p1,bird,", "ann,p1,bird,accept", name="copy.csv"))
    assert size(store) == before
    assert (store.status()["annotations"], store.status()["reviews"]) == (3, 1)


def test_a_review_that_is_in_two_graphs_is_counted_once(store):
    review = ':r1 oa:hasTarget :a1 ; oa:bodyValue "accept" .'
    tag = ':a1 oa:hasTarget :p1 ; oa:bodyValue "bird" .'
    store.import_files(turtle(f":g1 {{ {tag} {review} }} :g2 {{ {review} }}", "data.trig"))
    assert stored_evidence(store).annotations["accepts"].to_list() == [1]


def test_a_review_of_nothing_is_kept_and_reported_and_counts_once_its_tag_arrives(store):
    report = store.import_files(write("reviews.csv", "annotation,verdict\na9,accept\n"))
    assert "'a9'" in report.notes[0]
    assert store.status()["orphan_reviews"] == 1
    assert stored_evidence(store).reviews.is_empty()
    store.import_files(table("a9,ann,p1,bird", header="id,annotator,target,tag"))
    assert stored_evidence(store).annotations["accepts"].to_list() == [1]


def test_equal_trust_values_keep_one_order():
    rows = [f"user{n},p1,tag{n}," for n in range(12)]
    first, second = TrustStore("first"), TrustStore("second")
    scores = scored(first, table(*rows))
    assert scores["trust"].n_unique() == 1
    assert_frame_equal(scores, scored(second, table(*reversed(rows))))
    assert_frame_equal(first.query("least-trusted"), second.query("least-trusted"))


def test_scores_at_the_ends_of_the_scale_survive_every_format(store):
    """A store's own scores rarely reach the ends, so these are another's, as plain data."""
    opinions = {"o1": (1.0, 0.0, 0.0), "o2": (0.0, 1.0, 0.0), "o3": (1e-7, 0.0, 1 - 1e-7)}
    text = "".join(
        f":{name} tg:belief {b:.17e} ; tg:disbelief {d:.17e} ; tg:uncertainty {u:.17e} ."
        for name, (b, d, u) in opinions.items()
    )
    store.import_files(turtle(text))
    for extension in ("ttl", "nt", "nq", "trig", "jsonld", "rdf"):
        store.export(f"out.{extension}", include_personal=True)
        again = TrustStore(extension)
        again.import_files(f"out.{extension}")
        rows = again.query("""SELECT ?b ?d ?u {
            ?o tg:belief ?b ; tg:disbelief ?d ; tg:uncertainty ?u FILTER(DATATYPE(?b) = xsd:double)
        } ORDER BY ?o""").rows()
        assert rows == list(opinions.values())
        assert [sum(row) for row in rows] == [1, 1, 1]


def test_a_frame_and_a_store_give_the_same_scores(store):
    rows = [
        f"user{n % 5},http://example.org/v{n % 4}#t={n % 3},{tag},{verdict},2024-03-13 10:{n:02}"
        for n, (tag, verdict) in enumerate(
            [("Bird", "yes"), ("bird ", ""), ("http://example.org/owl", "no"), ("", "")] * 9
        )
    ]
    path = table(*rows, ",p1,bird,yes,", header=f"{HEADER},time")
    direct = trustgraph.score(pl.read_csv(path)).drop_nulls("tag")
    columns = ["id", *MEASURES, "decision"]
    assert_frame_equal(direct[columns], scored(store, path)[columns], check_row_order=False)
