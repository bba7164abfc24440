"""Namespaces whose members are N-Triples terms: `OA.hasBody == "<http://...#hasBody>"`."""

from dataclasses import dataclass

PREFIXES: dict[str, str] = {}
"""The prefixes that queries may use undeclared, and that exports abbreviate with."""


@dataclass(frozen=True)
class Namespace:
    iri: str

    def __getitem__(self, name: str) -> str:
        return f"<{self.iri}{name}>"

    def __getattr__(self, name: str) -> str:
        if name.startswith("__"):
            raise AttributeError(name)
        return self[name]


def _prefixed(prefix: str, iri: str) -> Namespace:
    PREFIXES[prefix] = iri
    return Namespace(iri)


TG = _prefixed("tg", "https://w3id.org/trustgraph/ns#")
RDF = _prefixed("rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = _prefixed("rdfs", "http://www.w3.org/2000/01/rdf-schema#")
XSD = _prefixed("xsd", "http://www.w3.org/2001/XMLSchema#")
OWL = _prefixed("owl", "http://www.w3.org/2002/07/owl#")
OA = _prefixed("oa", "http://www.w3.org/ns/oa#")
CNT = _prefixed("cnt", "http://www.w3.org/2011/content#")
AS = _prefixed("as", "http://www.w3.org/ns/activitystreams#")
DC = _prefixed("dc", "http://purl.org/dc/elements/1.1/")
DCTERMS = _prefixed("dcterms", "http://purl.org/dc/terms/")
FOAF = _prefixed("foaf", "http://xmlns.com/foaf/0.1/")
PROV = _prefixed("prov", "http://www.w3.org/ns/prov#")
SKOS = _prefixed("skos", "http://www.w3.org/2004/02/skos/core#")
EDM = _prefixed("edm", "http://www.europeana.eu/schemas/edm/")
ORE = _prefixed("ore", "http://www.openarchives.org/ore/terms/")
QB = _prefixed("qb", "http://purl.org/linked-data/cube#")
HOONOH = _prefixed("hoonoh", "http://hoonoh.com/ontology#")
DQV = _prefixed("dqv", "http://www.w3.org/ns/dqv#")
VOID = _prefixed("void", "http://rdfs.org/ns/void#")
DCAT = _prefixed("dcat", "http://www.w3.org/ns/dcat#")

OAC = Namespace("http://www.openannotation.org/ns/")
OA_2012 = Namespace("http://www.w3.org/ns/openannotation/core/")
CNT_2008 = Namespace("http://www.w3.org/2008/content#")
ACCURATOR = Namespace("http://semanticweb.cs.vu.nl/annotate/ui/")
IIIF_2 = Namespace("http://iiif.io/api/presentation/2#")
IIIF_3 = Namespace("http://iiif.io/api/presentation/3#")
