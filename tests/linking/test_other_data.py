"""Vocabularies and tables as others publish them."""

import pandas as pd
import polars as pl
import pytest
import rdflib

from tests.linking.conftest import KB, WORLD, add, linked, local
from trustgraph import TrustStore
from trustgraph.errors import InputError

EXTRACTS = """
@prefix gvp: <http://vocab.getty.edu/ontology#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix schema: <http://schema.org/> .
:stork rdfs:label "stork"@en .
:page rdfs:label "Stork"@en ; wdt:P31 wd:Q4167410 .
<https://en.wikipedia.org/wiki/Stork> a schema:Article ; schema:about :stork ;
    schema:name "Stork"@en .
wd:P18 a <http://wikiba.se/ontology#Property> ; rdfs:label "image"@en .
:owl rdfs:label "Owl"@en ; dcterms:subject <http://dbpedia.org/resource/Category:Owls> .
<http://dbpedia.org/resource/Category:Owls> skos:prefLabel "Owls"@en .
<http://dbpedia.org/resource/%22Hooter%22> dbo:wikiPageRedirects :owl .
:tulip skos:prefLabel "tulip" .
:old-tulip skos:prefLabel "tulip" ; owl:deprecated true .
:lithograph gvp:prefLabelGVP :term . :term xl:literalForm "lithographs"@en .
:lighthouse <http://www.loc.gov/mads/rdf/v1#authoritativeLabel> "Lighthouses"@en .
:c-minor skos:prefLabel "C minor" . :c-sharp-minor skos:prefLabel "C♯ minor" .
:moscow skos:prefLabel "モスクワ"@ja ; gn:population 12000000 .
:newcomer a foaf:Person ; rdfs:label "Volunteer Seven" ; foaf:mbox <mailto:v7@example.org> .
[] rdfs:label "nameless" .
"""


@pytest.fixture(scope="module")
def extracts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extracts")
    return add(TrustStore(folder / "store"), folder, EXTRACTS)


def assert_links(store, expected):
    assert linked(store, *expected, record=None) == list(expected.values())


def test_what_only_bears_an_entitys_name_is_no_rival_to_it(extracts):
    assert_links(extracts, {"stork": "stork", "owls": "owl", "tulip": "tulip", "image": None})
    assert extracts.link_candidates(["stork"])["entity"].to_list() == [f"{KB}stork"]


def test_profiles_and_blank_nodes_are_never_linked_to(extracts):
    assert_links(extracts, {"Volunteer Seven": None, "Seven": None, "nameless": None})


def test_names_are_read_from_getty_mads_and_escaped_redirects(extracts):
    expected = {"lithograph": "lithograph", "lighthouse": "lighthouse", "hooter": "owl"}
    assert_links(extracts, expected)


def test_a_sharp_is_not_mere_punctuation(extracts):
    sharp = "c-sharp-minor"
    assert_links(extracts, {"C minor": "c-minor", "c# minor": sharp, "C-sharp minor": sharp})


def test_katakana_is_spotted_without_spaces(extracts):
    links = extracts.link(pl.DataFrame({"text": ["これはモスクワです"]}), running_text=True).links
    assert links["entity", "start", "end"].rows() == [(f"{KB}moscow", 3, 7)]


@pytest.mark.parametrize(
    ("language", "entity"), [("ger", "poison"), ("DEU", "poison"), ("eng", "present")]
)
def test_library_language_codes_are_understood(world, language, entity):
    assert linked(world, "Gift", language=language) == [entity]


def test_a_language_that_is_no_tag_hides_no_concept(world):
    options = {"running_text": True}
    assert linked(world, "an old drum", language="English", options=options) == ["drum"]
    with pytest.raises(InputError, match="'English' is not a language's tag"):
        linked(world, "drum", options={"language": "English"})


def test_a_pandas_frame_of_mixed_types_is_linked(world):
    links = world.link(pd.DataFrame({"id": [7, "007"], "text": ["Lyon", None]})).links
    assert links["id"].to_list() == ["7", "007"] and local(links["entity"]) == ["lyon", None]


def test_links_are_not_written_over_their_mentions(world, tmp_path):
    path = tmp_path / "mentions.csv"
    path.write_text("text\nLyon\n")
    with pytest.raises(InputError, match="would replace the mentions"):
        world.link(path, path)
    assert path.read_text() == "text\nLyon\n"


def test_edm_holds_records_alone_in_the_terms_of_edm(load, tmp_path):
    store = load(
        WORLD
        + r"""
        :r1 dc:title "Two\u000Blines" ; dc:creator [ foaf:name "A workshop" ] ;
            :cataloguedBy "volunteer-02" ; <http://kb.example/field/100> "x" .
        :tag oa:hasTarget :r1 ; oa:bodyValue "moonshine" ; dcterms:creator :volunteer-01 .
        :volunteer-01 dcterms:description "Lives in Lyon" .
        :volunteer-03 a <http://schema.org/Person> ; dcterms:description "Lives in Dallas" .
        """
    )
    store.campaign("Paris").add("tool", pl.DataFrame({"record": f"{KB}r1", "entity": "urn:x:1"}))
    assert store.link().added == 0
    assert store.export_edm(tmp_path / "records.rdf") == 1
    graph = rdflib.Graph().parse(tmp_path / "records.rdf")
    assert {str(value) for value in graph.objects()} == {
        "http://www.europeana.eu/schemas/edm/ProvidedCHO",
        "Two lines",
        "A workshop",
    }
