"""Every term that trustgraph writes is declared: by its standard, or in `ontologies/`."""

import re

import pytest
import rdflib

from tests.support import ROOT, shared
from trustgraph.rdf.namespaces import PREFIXES, TG


def subjects(*paths):
    data = rdflib.Dataset(default_union=True)
    for path in paths:
        data.parse(path)
    return {str(subject) for subject in data.subjects()}


@pytest.fixture(scope="module")
def used(demo):
    graph = demo.graph(include_personal=True)
    return {str(term) for triple in graph for term in triple if isinstance(term, rdflib.URIRef)}


@pytest.mark.parametrize(
    ("prefix", "file"),
    [
        ("oa", "oa.ttl"),
        ("qb", "cube.ttl"),
        ("prov", "prov-o.ttl"),
        ("foaf", "foaf.nq"),
        ("skos", "skos.nq"),
        ("edm", "edm.owl"),
    ],
)
def test_standard_terms_exist(used, prefix, file):
    ours = {term for term in used if term.startswith(PREFIXES[prefix])}
    assert ours
    assert ours - subjects(shared(f"vocabularies/{file}")) == set()


def test_own_terms_are_declared():
    code = "".join(path.read_text() for path in (ROOT / "trustgraph").rglob("*.py"))
    rdf = "".join(
        path.read_text() for path in (*ROOT.glob("queries/**/*.rq"), *ROOT.glob("shapes/*.ttl"))
    )
    names = {*re.findall(r"\bTG\.(\w+)", code), *re.findall(r"\btg:(\w+)", rdf)} - {"iri"}
    assert {TG.iri + name for name in names} - subjects(*ROOT.glob("ontologies/*.ttl")) == set()
