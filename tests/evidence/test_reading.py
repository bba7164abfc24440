"""Evidence as it is read from a store that somebody else filled, blank nodes and all."""

from datetime import UTC, datetime

import pyoxigraph as ox
import pytest

from tests.ingest.support import EX, TURTLE_PREFIXES, said
from trustgraph.errors import InputError
from trustgraph.evidence import read_evidence
from trustgraph.rdf import triples
from trustgraph.store import Settings, oxigraph

PREFIXES = f"""{TURTLE_PREFIXES}
@prefix oac: <http://www.openannotation.org/ns/> .
@prefix old: <http://www.w3.org/ns/openannotation/core/> .
"""
TIME = '"2024-03-01T11:00:00+01:00"^^xsd:dateTime'
TAG = ':a1 oa:hasTarget :p1 ; oa:bodyValue "bird" ; dcterms:creator :ann .\n'


def read(text):
    data = triples.from_oxigraph(ox.parse(PREFIXES + text, ox.RdfFormat.TURTLE))
    return read_evidence(oxigraph.in_memory(data), Settings().minter)


@pytest.mark.parametrize(
    "text",
    [
        f"""oac:hasTarget [ oac:constrains :p1 ] ; dcterms:creator :ann ; dcterms:created {TIME} ;
            oac:hasBody [ <http://www.w3.org/2008/content#chars> "bird" ]""",
        f'old:hasTarget :p1 ; old:annotator :ann ; old:annotated {TIME} ; old:hasBody "bird"',
        f"""oa:hasTarget [ oa:hasSource :p1 ] ; oa:annotatedBy :ann ; oa:annotatedAt {TIME} ;
            oa:hasBody [ cnt:chars "bird" ]""",
        f"""oa:hasTarget :p1 ;
            oa:hasBody [ rdf:value "bird" ; dcterms:creator :ann ; dcterms:created {TIME} ]""",
        f"""oa:hasTarget :p1 ; oa:bodyValue "bird"@en ;
            prov:wasGeneratedBy [ prov:wasAssociatedWith :ann ; prov:endedAtTime {TIME} ]""",
        f"""rdf:subject :p1 ; rdf:predicate dc:subject ; rdf:object "bird" ;
            dc:creator :ann ; dcterms:created {TIME}""",
    ],
    ids=["beta", "2012", "2013", "2017", "activity", "reified"],
)
def test_every_dialect_says_the_same(text):
    assert said(read(f":a1 {text} ."), "annotator", "target", "tag", "time") == [
        (f"{EX}ann", f"{EX}p1", "bird", datetime(2024, 3, 1, 10, tzinfo=UTC))
    ]


def test_a_reified_statement_has_its_property_as_field_and_needs_a_creator():
    statement = "rdf:subject :p1 ; rdf:predicate :genus ; rdf:object :Strix"
    evidence = read(f"""
        :s1 {statement} ; prov:wasAttributedTo :ann . :s2 {statement} .
        [] oa:hasTarget :s1 ; oa:bodyValue "accept" .""")
    assert said(evidence, "field", "concept", "right") == [(f"{EX}genus", f"{EX}Strix", True)]
    assert evidence.counts.annotations == 1


def test_a_target_that_is_both_the_artefact_and_a_region_is_one_annotation_on_the_artefact():
    region = '[ oa:hasSource :scan ; oa:hasSelector [ rdf:value "xywh=1,2,3,4" ] ]'
    evidence = read(f"{TAG} :a1 oa:hasTarget {region} .")
    assert said(evidence, "target", "image", "part") == [(f"{EX}p1", f"{EX}scan", "xywh=1,2,3,4")]


@pytest.mark.parametrize(
    ("selector", "part"),
    [
        ('[ oa:exact "Troy" ], [ oa:start 4 ; oa:end 8 ]', "char=4,8"),
        (
            '[ oa:default [ rdf:value "xywh=1,2,3,4" ] ; oa:item [ rdf:value "<svg/>" ] ]',
            "xywh=1,2,3,4",
        ),
        ('[ rdf:value "<svg/>" ], [ rdf:value "t=5" ]', "t=5"),
    ],
)
def test_of_several_selectors_the_one_that_compares_best_is_the_part(selector, part):
    evidence = read(
        f':a1 oa:bodyValue "x" ; oa:hasTarget [ oa:hasSource :p1 ; oa:hasSelector {selector} ] .'
    )
    assert said(evidence, "part") == [part]


def test_a_choice_is_its_first_body_and_a_set_is_each_of_its_targets():
    evidence = read("""
        :a1 oa:hasBody [ a oa:Choice ; as:items ( [ rdf:value "owl" ] [ rdf:value "Eule" ] ) ] ;
            oa:hasTarget [ a oa:Independents ; as:items ( :p1 :p2 ) ] .
        :p1 as:items ( :page ) .""")
    assert said(evidence, "target", "tag") == [(f"{EX}p1", "owl"), (f"{EX}p2", "owl")]


def test_blank_creators_are_known_by_their_mailbox_or_else_their_name():
    creators = [
        'foaf:name "Ann" ; foaf:mbox <mailto:a@example.org>',
        'foaf:name "A. Lee" ; foaf:mbox "a@example.org"',
        'foaf:name "Ann"',
    ]
    evidence = read(
        "".join(
            f'[] oa:hasTarget :p1 ; oa:bodyValue "x" ; dcterms:creator [ {c} ] .' for c in creators
        )
    )
    assert said(evidence, "annotator") == ["Ann", "a@example.org", "a@example.org"]


def test_markup_is_taken_off_only_where_the_body_says_that_it_is_html():
    text = 'rdf:value "<p>cat &amp; <b>dog</b></p>"'
    evidence = read(
        f':a1 oa:hasTarget :p1 ; oa:hasBody [ {text} ; dc:format "text/html" ], [ {text} ] .'
    )
    assert said(evidence, "tag") == ["<p>cat &amp; <b>dog</b></p>", "cat & dog"]


def test_an_identifying_body_whose_text_is_an_iri_is_that_entity():
    body = f'rdf:value "{EX}Troy" ; oa:hasPurpose oa:identifying'
    evidence = read(f":a1 oa:hasTarget :p1 ; oa:hasBody [ {body} ] .")
    assert said(evidence, "concept") == [f"{EX}Troy"]


@pytest.mark.parametrize(
    ("response", "accepts", "reviews"),
    [
        ('oa:bodyValue "agree"', 1, 1),
        ('oa:bodyValue "agree" ; oa:motivatedBy oa:commenting, oa:moderating', 1, 1),
        ('oa:bodyValue "agree", "I saw it too" ; oa:motivatedBy oa:assessing', 1, 1),
        (
            'oa:bodyValue "yes" ; oa:motivatedBy oa:reviewing ; '
            'oa:hasBody [ rdf:value "no" ; oa:hasPurpose oa:commenting ]',
            1,
            1,
        ),
        ('oa:bodyValue "agree" ; oa:motivatedBy oa:replying', 0, 0),
        ('oa:bodyValue "I think it is an owl"', 0, 0),
    ],
    ids=range(6),
)
def test_a_review_is_told_from_a_reply(response, accepts, reviews):
    evidence = read(f"{TAG} :r1 oa:hasTarget :a1 ; {response} .")
    assert said(evidence, "tag", "accepts", "rejects") == [("bird", accepts, 0)]
    assert (evidence.counts.reviews, len(evidence.reviews)) == (reviews, reviews)


def test_verdicts_that_fit_no_scheme_are_not_guessed():
    with pytest.raises(InputError, match="'4'"):
        read(f'{TAG} :r1 oa:hasTarget :a1 ; oa:bodyValue "4" .')


def test_untidy_vocabularies_are_usable():
    evidence = read("""
        :bird skos:prefLabel "Bird" ; skos:broader :animal .
        :animal skos:prefLabel "animal"@EN ; skos:broader :bird .
        :owl skos:prefLabel "uil"@nl, "owl"@en . :barn_owl skos:broader :owl .
        :a1 oa:hasTarget :p1 ; oa:bodyValue "bird", "Animal" ; oa:hasBody :owl, :barn_owl .""")
    assert said(evidence, "label", "concept") == [
        ("animal", f"{EX}animal"),
        ("barn owl", f"{EX}barn_owl"),
        ("bird", f"{EX}bird"),
        ("owl", f"{EX}owl"),
    ]
