import re

import pytest

from trustgraph import TrustStore
from trustgraph.rdf import terms, triples
from trustgraph.rdf.minting import DIGEST
from trustgraph.rdf.namespaces import TG
from trustgraph.store import Batch

PEOPLE = """
@prefix oa: <http://www.w3.org/ns/oa#> . @prefix foaf: <http://xmlns.com/foaf/0.1/> .
@prefix dcterms: <http://purl.org/dc/terms/> . @prefix prov: <http://www.w3.org/ns/prov#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .
@prefix tg: <https://w3id.org/trustgraph/ns#> . @prefix dc: <http://purl.org/dc/elements/1.1/> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .

:a1 oa:hasTarget :print ; oa:bodyValue "owl" ; dcterms:creator :secret1 ; :account "secret2" ;
    prov:wasGeneratedBy [ prov:wasAssociatedWith :secret1 ; dcterms:title "secret3" ] .
:a2 oa:hasTarget :print ; oa:bodyValue "owl" ; dc:creator "secret4" .
:a3 oa:hasTarget :print ;
    oa:hasBody [ rdf:value "owl" ; dcterms:creator [ foaf:name "secret5" ] ] .
:a4 oa:hasTarget :print ; oa:bodyValue "owl" ; dcterms:creator :willing .
:a5 oa:hasTarget :print ; oa:bodyValue "owl" ; dcterms:creator :tagger .
:a6 oa:hasTarget :print ; oa:bodyValue "owl" ; dcterms:creator :secret9 .
[] oa:hasTarget :a1 ; oa:motivatedBy oa:assessing ; oa:bodyValue "accept" ;
    oa:annotatedBy :secret6 .

:secret1 a foaf:Person ; skos:prefLabel "secret7" ; foaf:account [ rdf:value "secret8" ] .
:secret9 tg:consentsToPublish true .
:willing tg:consentsToPublish true ; foaf:name "A willing volunteer" ; foaf:age "secret10" .
[] rdf:subject :print ; rdf:predicate dc:subject ; rdf:object "reified owl" ;
    dcterms:creator :secret1 .
:tagger a prov:SoftwareAgent .
:secret11 a foaf:Group ; foaf:member :secret1, :willing .
:print dc:title "Owl" ; dcterms:creator :Hollar ; dcterms:source :secret1 ; :editedBy "secret12" .
"""

EXPORTS = [("out.nt", False), ("out.csv", False), ("out.nt", True), ("out.json", True)]


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    folder = tmp_path_factory.mktemp("people")
    (folder / "people.ttl").write_text(PEOPLE)
    (folder / "idless.csv").write_text("annotator,target,tag,verdict\nsecret13,p1,owl,accept\n")
    store = TrustStore(folder / "store")
    store.import_files(folder / "people.ttl", folder / "idless.csv")
    refusal = ("<http://example.org/secret9>", TG.consentsToPublish, terms.constant(False))
    store._store.write([Batch("refusal", "import", "refusal", triples.of([refusal]))])
    store.score()
    return store


@pytest.fixture
def exported(people, tmp_path):
    def exported(name="out.nt", accepted=False, **options):
        people.export(tmp_path / name, accepted, **options)
        return (tmp_path / name).read_text()

    return exported


@pytest.mark.parametrize(("name", "accepted"), EXPORTS)
def test_nothing_personal_goes_out_nor_any_digest_of_it(exported, name, accepted):
    public, personal = exported(name, accepted), exported(include_personal=True)
    assert "owl" in public
    assert re.findall(r"secret\d+", public) == []
    assert set(re.findall(DIGEST, public)) & set(re.findall(DIGEST, personal)) == set()


def test_include_personal_gives_everything_but_the_key(exported, people):
    personal = exported(include_personal=True)
    assert len(set(re.findall(r"secret\d+", personal))) == 13
    assert people._store.key.hex() not in personal


def test_tools_consenting_people_and_artists_keep_their_names(exported):
    public = exported()
    for kept in (
        "example.org/tagger",
        "example.org/willing",
        "A willing volunteer",
        "Hollar",
        'object> "reified',
    ):
        assert kept in public


def test_a_person_has_one_pseudonym_in_every_export(exported):
    in_table = set(re.findall(r"person-\w+", exported("out.csv")))
    in_graph = set(re.findall(r"person-\w+", exported()))
    assert len(in_table) == 5
    assert len(in_graph - in_table) == 1  # the reviewer
    assert in_table < in_graph


def test_pseudonyms_differ_between_stores(tmp_path):
    (tmp_path / "tags.csv").write_text("annotator,target,tag\nann,p1,owl\n")
    names = set()
    for store in (TrustStore(tmp_path / "one"), TrustStore(tmp_path / "two")):
        store.import_files(tmp_path / "tags.csv")
        store.score()
        names.add(store.score_table()["annotator"].item())
    assert len(names) == 2


def test_the_curator_can_look_up_what_the_public_view_shows(people):
    row = people.score_table().filter(target="p1").row(0, named=True)
    assert people.explain(row["id"])["annotator"] == "secret13"
    assert people.explain(row["annotator"])["annotator"] == "secret13"
