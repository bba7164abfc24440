"""RDF in every syntax."""

import gzip
import random
import tarfile

import polars as pl
import pyoxigraph as ox
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.ingest.support import (
    EX,
    TURTLE_PREFIXES,
    assembled,
    evidence_in,
    said,
    scored,
    size,
    stored_evidence,
    table,
    triples_in,
    turtle,
    write,
)
from tests.support import shared
from trustgraph import TrustStore
from trustgraph.errors import InputError
from trustgraph.ingest import checks, read_graph
from trustgraph.ingest.graphs import blank_nodes
from trustgraph.rdf import shacl, triples
from trustgraph.store import Settings

TAGGED = """
:a1 a oa:Annotation ; oa:hasTarget :p1 ; dcterms:creator :ann ; oa:hasBody [ rdf:value "café" ] .
[] oa:hasTarget :a1 ; oa:bodyValue "agree" .
"""
XML = """<?xml version='1.0' encoding='{encoding}'?>
<!DOCTYPE rdf:RDF [<!ENTITY oa 'http://www.w3.org/ns/oa#'>]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:oa="&oa;">
  <oa:Annotation rdf:about="{id}" oa:bodyValue="café">
    <oa:hasTarget rdf:resource="p1"/></oa:Annotation>
</rdf:RDF>"""
MINTER = Settings().minter


@pytest.mark.parametrize("extension", ["nt", "nq", "trig", "rdf", "jsonld"])
@pytest.mark.parametrize("name", ["data.{}", "data.{}.gz", "no-extension"])
def test_every_syntax_gives_the_same_triples(extension, name):
    format_ = ox.RdfFormat.from_extension(extension)
    graph = ox.NamedNode(f"{EX}graph") if format_.supports_datasets else ox.DefaultGraph()
    quads = [ox.Quad(*quad.triple, graph) for quad in ox.parse(path=turtle(TAGGED))]
    data = ox.serialize(quads, format=format_)
    path = write(name.format(extension), gzip.compress(data) if "gz" in name else data)
    assert triples_in(path) == triples_in("data.ttl")


def test_turtle_may_have_a_byte_order_mark():
    marked = write("marked.ttl", (TURTLE_PREFIXES + TAGGED).encode("utf-8-sig"))
    assert triples_in(marked) == triples_in(turtle(TAGGED))


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-1", "UTF-16"])
def test_xml_has_its_own_encoding_and_entities_and_resolves_against_the_stores_base(encoding):
    path = write("data.rdf", XML.format(encoding=encoding, id="a1").encode(encoding))
    assert said(evidence_in(path), "target", "tag") == [(f"{MINTER.base}p1", "café")]


def test_an_iri_with_a_space_in_xml_is_escaped_and_reported(store):
    report = store.import_files(write("data.rdf", XML.format(encoding="UTF-8", id=f"{EX}a 1")))
    assert said(stored_evidence(store), "id") == [f"{EX}a%201"]
    assert f"{EX}a 1" in report.notes[0]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("data.ttl", "<a> <b> <c> .\n<a> <b> .", "line 2"),
        ("data.rdf", XML.format(encoding="UTF-8", id="a")[:-10], "line 6"),
        ("data.xml", "<?xml version='1.0'?><records/>", "not RDF/XML"),
        ("data.json", '{"type": "Annotation",\n "body": }', "line 2"),
    ],
    ids=range(4),
)
def test_a_syntax_error_names_the_file_and_the_place(name, text, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        assembled(write(name, text))


def test_blank_nodes_that_look_alike_stay_distinct():
    twins = '[] oa:hasTarget :p1 ; oa:hasBody [ rdf:value "bird" ] .\n' * 2
    assert evidence_in(turtle(twins)).counts.annotations == 2
    assert len(triples_in("data.ttl")) == 6


def test_an_annotation_that_comes_again_in_a_longer_export_adds_nothing():
    more = '[] oa:hasTarget :p2 ; oa:hasBody [ rdf:value "café" ] .'
    assert triples_in(turtle(TAGGED)) < triples_in(turtle(more + TAGGED, "later.ttl"))


NODES = st.sampled_from([f"_:b{n}" for n in range(14)] + ["<x:a>", "<x:b>"])
GRAPHS = st.lists(st.tuples(NODES, st.sampled_from(["<x:p>", "<x:q>"]), NODES), unique=True)


def with_iris(statements):
    graph = triples.of(statements).with_columns(document=0)
    return blank_nodes.with_iris(graph, MINTER).drop("document").rows()


@given(GRAPHS)
def test_each_blank_node_gets_an_iri_of_its_own_whatever_the_graph(statements):
    renamed = zip(sum(statements, ()), sum(with_iris(statements), ()), strict=True)
    pairs = set(renamed)
    assert len({old for old, _ in pairs}) == len({new for _, new in pairs}) == len(pairs)
    assert all(new.startswith("<") for _, new in pairs)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 9), st.sampled_from("pq")), max_size=9), st.integers())
def test_the_iris_of_a_tree_depend_on_neither_labels_nor_order(branches, seed):
    def tree(labels):
        nodes = ["<x:root>", *(f"_:b{label}" for label in labels)]
        return [
            (nodes[up % (n + 1)], f"<x:{p}>", nodes[n + 1]) for n, (up, p) in enumerate(branches)
        ]

    shuffle = random.Random(seed).sample
    other = shuffle(tree(shuffle(range(9), 9)), len(branches))
    assert set(with_iris(other)) == set(with_iris(tree(range(9))))


def test_a_reifier_of_rdf_12_is_a_reified_statement():
    path = turtle('<< :p1 dc:subject "bird" >> dcterms:creator :ann .')
    assert said(evidence_in(path)) == [(f"{EX}ann", f"{EX}p1", "bird")]


def test_grades_in_rdf_are_refused_until_they_are_explained():
    path = turtle(TAGGED.replace("agree", "4"))
    with pytest.raises(InputError, match=rf"data.ttl, a review of <{EX}a1>.*'4'.*--accept"):
        assembled(path)
    assert said(evidence_in(path, accept="4"), "right") == [True]


def test_a_verdict_that_is_an_unknown_resource_is_refused_until_it_is_explained():
    path = turtle(TAGGED.replace('oa:bodyValue "agree"', "oa:hasBody :splendid"))
    with pytest.raises(InputError, match="'splendid'"):
        assembled(path)
    assert said(evidence_in(path, accept=f"{EX}splendid"), "right") == [True]


def test_a_review_may_be_of_an_annotation_that_was_imported_earlier(store):
    store.import_files(turtle(TAGGED))
    later = turtle('[] oa:hasTarget :a1 ; dcterms:creator :rev ; oa:bodyValue "B" .', "later.ttl")
    assert store.import_files(later, reject="B").files[0].reviews == 1
    assert said(stored_evidence(store), "accepts", "rejects") == [(1, 1)]


PROBLEMS = """
:anonymous oa:hasTarget :p1 ; oa:bodyValue "a" .
:also oa:hasTarget :p2 ; oa:bodyValue "b" .
:by-body oa:hasTarget :p2 ; oa:hasBody [ rdf:value "b" ; dcterms:creator :ann ] .
:by-nobody oa:hasTarget :p2 ; oa:hasBody [ rdf:value "b" ] .
:empty oa:hasTarget :p1 ; dcterms:creator :ann .
:aimless a oa:Annotation ; oa:bodyValue "a" .
:shared oa:hasTarget :p1 ; oa:bodyValue "a" ; dcterms:creator :ann, :bob .
:untyped oa:hasTarget :p1 ; oa:bodyValue "a" ; dcterms:creator :ann ; dcterms:created "2024-03-01" .
:dated oa:hasTarget :p1 ; oa:bodyValue "a" ; dcterms:creator :ann ;
    dcterms:created "2024-03-01"^^xsd:date .
:misdated oa:hasTarget :p1 ; oa:bodyValue "a" ; dcterms:creator :ann ;
    dcterms:created "2024-13-01"^^xsd:date .
:review oa:hasTarget :also ; oa:bodyValue "yes" .
:region oa:hasSelector :box .
:twofold cnt:chars "a", "b" .
"""


@pytest.mark.parametrize("engine", ["shacl", "pyshacl"])
def test_checking_one_node_of_each_form_finds_what_checking_all_does(engine):
    data = read_graph(
        turtle(PROBLEMS + ':v tg:counts :Much . :ann tg:consentsToPublish "no" .'), MINTER
    )
    whole = shacl.check(data, checks.SHAPES, engine).problems
    assert set(checks.problems(data).rows()) == {(p.node, p.severity, p.message) for p in whole}
    assert {problem.node[len(EX) + 1 : -1] for problem in whole} == {
        *("anonymous", "also", "by-nobody", "empty", "aimless", "shared", "untyped", "misdated"),
        *("region", "twofold", "v", "ann"),
    }


def test_what_is_incomplete_is_kept_and_reported_by_node():
    found = assembled(turtle(PROBLEMS))
    assert f"data.ttl, <{EX}also> and 2 more: No annotator is given" in "\n".join(found.notes)
    assert len(found.notes) == 7


def test_what_has_no_certain_meaning_is_refused_by_node():
    with pytest.raises(InputError, match=f"<{EX}v>: A verdict needs one tg:counts"):
        assembled(turtle(":v tg:counts tg:For, tg:Against ."))


def test_complete_rows_of_a_table_conform_to_the_shapes():
    path = table(
        "ann,p1,bird,yes,2024-03-01,g1",
        f"bob,p1,{EX}owl,,,",
        header="user,item,tag,verdict,time,game",
    )
    assert shacl.check(assembled(path).data.drop("document"), checks.SHAPES).problems == ()


@pytest.mark.parametrize("extension", ["ttl", "jsonld"])
def test_an_export_comes_back_without_its_scores(store, extension):
    two_bodies = ':a2 oa:hasTarget :p1 ; dcterms:creator :bob ; oa:bodyValue "owl", "bird" .'
    store.init(base_iri="https://museum.example/scores/trust/")
    store.import_files(turtle(TAGGED + two_bodies))
    before = size(store)
    store.score()
    store.export(f"all.{extension}", include_personal=True)
    again = TrustStore("again")
    assert "earlier scoring run left out" in again.import_files(f"all.{extension}").notes[0]
    assert size(again) == before
    assert store.import_files(f"all.{extension}").files[0].annotations == 2


def test_a_folder_or_an_archive_is_one_import_and_other_files_in_it_are_reported(store):
    turtle(TAGGED, "campaign/a/tags.ttl")
    table("bob,p1,owl,", name="campaign/tags.csv")
    write("campaign/README.md", "# Notes")
    with tarfile.open("campaign.tgz", "w:gz") as archive:
        archive.add("campaign")
    assert triples_in("campaign.tgz") == triples_in("campaign")
    report = store.import_files("campaign")
    assert [file.annotations for file in report.files] == [2]
    assert "README.md" in report.notes[0]


def test_the_bible_campaign_has_one_annotation_on_each_print_and_its_region(store):
    scores = scored(store, shared("rdf/bible.ttl"), method="reputation")
    status = store.status()
    assert [status[key] for key in ("annotations", "annotators", "reviews", "orphan_reviews")] == [
        1471,
        21,
        1456,
        2,
    ]
    assert scores["id"].is_unique().all()
    assert scores["target"].str.starts_with("http://purl.org/collections/nl/").all()


def test_the_sealinc_campaign_needs_no_flags():
    evidence = evidence_in(shared("rdf/sealinc.rdf"))
    assert (evidence.counts.annotations, evidence.counts.reviews) == (329, 461)
    assert evidence.counts.unscorable == 5
    right = evidence.reviews.filter(pl.col("value") > 0)["verdict"]
    assert set(right) == {"4", "5"}


def test_an_archive_of_edm_records_keeps_every_record():
    path = shared("linking/edm-records.tgz")
    with tarfile.open(path) as archive:
        files = [archive.extractfile(member).read() for member in archive if member.isfile()]
    records = [row for row in triples_in(path) if row[2].endswith("/ProvidedCHO>")]
    assert len(records) == sum(file.count(b"<edm:ProvidedCHO ") for file in files) > 0


def test_an_untidy_vocabulary_with_a_cycle_can_be_scored(store):
    vocabulary = turtle("""
        :bird skos:prefLabel "bird" ; skos:broader :animal . :owl skos:broader :bird .
        :animal skos:prefLabel "animal"@EN, "beast"@en ; skos:broader :bird .""")
    tags = table("ann,p1,bird,accept", f"ann,p2,{EX}owl,accept", "ann,p3,animal,")
    assert scored(store, vocabulary, tags)["trust"].is_between(0, 1).all()
    topics = store.query("SELECT ?topic { ?relationship hoonoh:toTopic ?topic }")["topic"]
    assert {f"{EX}bird", f"{EX}owl", f"{EX}animal"} <= set(topics)
