"""Importing again, replacing, withdrawing and erasing."""

import sqlite3
from contextlib import closing
from pathlib import Path

import polars as pl
import pytest

from tests.ingest.support import (
    EX,
    annotation,
    as_json,
    said,
    size,
    stored_evidence,
    table,
    turtle,
    write,
)
from trustgraph.errors import InputError, NotFoundError

IDS = "id,annotator,target,tag"


@pytest.mark.parametrize("row", ["a1,ann,p1,owl", "a1,ann,p2,bird", "a1,bob,p1,bird"])
def test_an_id_with_other_content_is_refused(store, row):
    store.import_files(table("a1,ann,p1,bird", header=IDS))
    before = size(store)
    with pytest.raises(InputError, match=r"new.csv: the id 'a1' .*'bird' on p1 by ann.*--replace"):
        store.import_files(table("a2,cy,p1,new", row, header=IDS, name="new.csv"))
    assert size(store) == before


def test_two_files_of_one_command_may_repeat_an_id_but_not_contradict_it(store):
    first = as_json(annotation(creator="ann"))
    with pytest.raises(InputError, match="'a1' is in another of these files"):
        store.import_files(first, as_json(annotation(body="owl", creator="ann"), "other.json"))
    store.import_files(table("a1,ann,p1,bird", header=IDS), first)
    assert store.query("SELECT ?body { ?a oa:hasBody|oa:bodyValue ?body }").height == 1


def test_an_id_on_another_region_is_other_content(store):
    store.import_files(as_json(annotation(target=f"{EX}c#xywh=0,0,9,9")))
    with pytest.raises(InputError, match=r"xywh=0,0,9,9.*xywh=5,5,9,9"):
        store.import_files(as_json(annotation(target=f"{EX}c#xywh=5,5,9,9")))


def test_the_same_verdicts_with_another_meaning_are_other_content(store):
    path = table("ann,p1,bird,2")
    store.import_files(path, accept="2")
    with pytest.raises(InputError, match=r"'accept'.*'reject'"):
        store.import_files(path, reject="2")
    store.import_files(path, reject="2", replace=True)
    assert said(stored_evidence(store), "accepts", "rejects") == [(0, 1)]


def test_an_id_with_another_time_keeps_one_time(store):
    def times():
        return store.query("SELECT (DAY(?t) AS ?d) { ?a dcterms:created ?t }")["d"].to_list()

    store.import_files(table("a1,ann,p1,bird,2024-03-01", header=f"{IDS},time"))
    later = table("a1,ann,p1,bird,2024-03-02", header=f"{IDS},time", name="later.csv")
    assert "--replace" in store.import_files(later).notes[0]
    assert times() == [1]
    store.import_files(later, replace=True)
    assert times() == [2]


def test_a_longer_export_adds_what_is_new_and_outlives_the_shorter(store):
    header, row = f"{IDS},time,typing_ms", "a1,ann,p1,bird,2024-03-01T10:00:00.5+01:00,1500"
    store.import_files(table(row, header=header))
    assert (
        store.import_files(table(row, "a2,ann,p1,owl,,", header=header, name="all.csv")).notes == []
    )
    store.withdraw("tags.csv")
    assert said(stored_evidence(store), "id", "typing_ms") == [("a1", 1500), ("a2", None)]


def test_a_queue_comes_back_with_verdicts_whatever_form_its_annotations_have(store):
    store.import_files(
        turtle("""
        :a1 oa:hasTarget :p1 ; oa:annotatedBy :ann ; oa:hasBody [ cnt:chars "bird" ] .
        :a2 oa:hasTarget :p1 ; oa:annotatedBy :bob ; oa:bodyValue "owl", "tree" .""")
    )
    store.score()
    store.queue().with_columns(verdict=pl.lit("accept")).write_csv("queue.csv")
    assert store.import_files("queue.csv").notes == []
    evidence = stored_evidence(store)
    assert said(evidence, "tag", "accepts") == [("bird", 1), ("owl", 1), ("tree", 1)]
    assert evidence.counts.annotations == 2
    assert not evidence.reviews["pick"].has_nulls()


def test_replacing_a_file_takes_the_place_of_its_earlier_import(store):
    store.import_files(table("ann,p1,brid,", "ann,p2,car,"), table("bob,p1,owl,", name="other.csv"))
    report = store.import_files(table("ann,p1,bird,"), replace=True)
    assert said(stored_evidence(store), "tag") == ["bird", "owl"]
    assert [Path(entry.name).name for entry in report.withdrawn] == ["tags.csv"]


def test_a_changed_file_with_no_ids_is_added_with_a_word_on_the_earlier_one(store):
    [first] = store.import_files(table("ann,p1,brid,")).files
    assert f"withdraw {first.id}" in store.import_files(table("ann,p1,bird,")).notes[0]


def test_replacing_a_file_by_itself_keeps_the_scores(store):
    store.import_files(table("ann,p1,bird,"))
    store.score()
    store.import_files("tags.csv", replace=True)
    assert store.status()["scored"] == 1


def test_replacing_an_id_spares_the_rest_of_its_file_and_drops_reviews_of_the_old_content(store):
    body = {"id": f"{EX}body1", "value": "bird"}
    store.import_files(as_json([annotation(body=body), annotation("a2", "car")]))
    store.import_files(write("reviews.csv", "annotation,verdict\na1,accept\na2,accept\n"))
    fix = as_json(annotation(body=body | {"value": "owl"}), "fix.json")
    assert "Removed 1 review" in " ".join(store.import_files(fix, replace=True).notes)
    assert said(stored_evidence(store), "id", "tag", "accepts") == [
        ("a1", "owl", 0),
        ("a2", "car", 1),
    ]
    assert not store.query('ASK { ?s ?p "bird" }')


def test_consent_can_be_taken_back_and_is_never_both_given_and_refused(store):
    store.import_files(table("ann,yes,34", header="annotator,consent,age"))
    later = table("ann,no", header="annotator,consent", name="later.csv")
    with pytest.raises(InputError, match=r"'ann' another value.*--replace"):
        store.import_files(later)
    store.import_files(later, replace=True)
    assert store.query("SELECT ?c ?age { ?p tg:consentsToPublish ?c ; foaf:age ?age }").rows() == [
        (False, 34)
    ]


def test_a_dry_run_writes_nothing(store):
    assert store.import_files(table("ann,p1,bird,"), dry_run=True).files[0].annotations == 1
    assert not Path(store.location).exists()


def test_an_import_is_withdrawn_by_id_or_by_file(store):
    files = store.import_files(*(table(f"ann,p1,{n},", name=f"{n}/tags.csv") for n in "abc")).files
    with pytest.raises(InputError, match=r"Several imports are called tags.csv"):
        store.withdraw("tags.csv")
    with pytest.raises(NotFoundError):
        store.withdraw(files[0].id, "other.csv")
    store.withdraw(files[0].id, "b/tags.csv")
    assert said(stored_evidence(store), "tag") == ["c"]
    assert store.imports()["id"].to_list() == [files[2].id]


def every_byte(store):
    """The files of a store, with what is packed in its catalog unpacked."""
    folder = Path(store.location)
    found = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    with closing(sqlite3.connect(folder / "catalog.sqlite")) as catalog:
        for (blob,) in catalog.execute("SELECT parquet FROM parts"):
            found.append(pl.read_parquet(blob).write_csv().encode())
    return b"".join(found).lower()


SECRETS = [b"qzxwvolunteer", b"jkqvmailbox", b"vvzzqsurname", b"xqjzprivate", b"zzqxjsitting"]


def test_erasing_leaves_no_byte_of_a_person(store):
    rows = [
        "a1,qzxwvolunteer,p1,xqjzprivate,accept,rev,zzqxjsitting",
        "a2,bob,p1,bird,accept,qzxwvolunteer,g2",
        "a3,bob,p2,car,reject,rev,g2",
    ]
    bodies = [
        {"value": "xqjzprivate", "creator": "qzxwvolunteer"},
        {"value": "owl", "creator": "bob"},
    ]
    store.import_files(
        table(*rows, header=f"{IDS},verdict,reviewer,sitting", name="by-qzxwvolunteer.csv"),
        table(
            "qzxwvolunteer,Vvzzqsurname,jkqvmailbox@example.org",
            header="user,name,email",
            name="p.csv",
        ),
        as_json(annotation("a4", bodies, permissions={"read": ["qzxwvolunteer"]})),
        turtle("""
            :a5 oa:hasTarget [ oa:hasSource :p1 ; oa:hasSelector [ oa:exact "xqjzprivate" ] ] ;
                oa:bodyValue "x" ; dc:creator "qzxwvolunteer" .
            :link oa:motivatedBy oa:linking ; oa:hasBody :place ; oa:hasTarget :quoted .
            :quoted oa:hasSource :a5 ; oa:hasSelector :quote . :quote oa:exact "xqjzprivate" .
            :club foaf:member <https://example.org/trust/agent/qzxwvolunteer> ."""),
    )
    store.score()
    store.review("a3", "accept", "qzxwvolunteer")
    assert all(secret in every_byte(store) for secret in SECRETS)
    erased = store.erase("qzxwvolunteer")
    assert [secret for secret in SECRETS if secret in every_byte(store)] == []
    assert (erased.annotations, erased.reviews, erased.responses) == (3, 2, 2)
    assert said(stored_evidence(store), "annotator", "tag", "accepts", "rejects") == [
        ("bob", "bird", 0, 0),
        ("bob", "car", 0, 1),
        ("bob", "owl", 0, 0),
    ]
    assert store.score().scored == 3


def test_erasing_spares_what_only_shares_the_persons_name(store):
    catalogue = table("p1,Portrait,rose", header="object,title,creator", name="catalogue.csv")
    store.import_files(table("rose,p1,bird,", "bob,p1,rose,"), catalogue)
    assert "Those were kept" in store.erase("rose").notes[0]
    assert said(stored_evidence(store)) == [("bob", "p1", "rose")]
    assert store.query('ASK { ?print dc:creator "rose" }')


def test_importing_the_same_file_again_does_not_bring_an_erased_person_back(store):
    store.import_files(table("ann,p1,bird,", "bob,p1,owl,"))
    assert store.erase("ann", dry_run=True).annotations == 1
    assert store.status()["annotators"] == 2
    store.erase("ann")
    store.import_files("tags.csv")
    assert said(stored_evidence(store), "annotator") == ["bob"]


def test_erasing_somebody_unknown_changes_nothing_and_helps_to_find_them(store):
    store.import_files(table("u7,Ann Lee", header="annotator,name"))
    with pytest.raises(NotFoundError, match="name or mailbox of u7"):
        store.erase("Ann Lee")
    with pytest.raises(NotFoundError, match="Nobody called 'bob'"):
        store.erase("bob")


def test_an_artefact_is_not_erased_as_if_it_were_a_person(store):
    store.import_files(table(f"ann,{EX}p1,bird,"))
    with pytest.raises(NotFoundError):
        store.erase(f"{EX}p1")
