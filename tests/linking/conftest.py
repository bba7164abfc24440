import polars as pl
import pytest

from trustgraph import TrustStore

PREFIXES = """
@prefix : <http://kb.example/> .
@prefix dbo: <http://dbpedia.org/ontology/> .
@prefix dc: <http://purl.org/dc/elements/1.1/> .
@prefix dcterms: <http://purl.org/dc/terms/> .
@prefix edm: <http://www.europeana.eu/schemas/edm/> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> .
@prefix gn: <http://www.geonames.org/ontology#> .
@prefix oa: <http://www.w3.org/ns/oa#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix tg: <https://w3id.org/trustgraph/ns#> .
@prefix wd: <http://www.wikidata.org/entity/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
"""
KB = "http://kb.example/"

WORLD = """
:france skos:prefLabel "France" ; gn:population 67000000 .
:usa skos:prefLabel "United States" ; gn:population 330000000 .
:texas skos:prefLabel "Texas" ; skos:broader :usa ; gn:population 29000000 .
:ohio skos:prefLabel "Ohio" ; skos:broader :usa ; gn:population 12000000 .
:paris skos:prefLabel "Paris" ; skos:broader :france ; gn:population 2100000 .
:lyon skos:prefLabel "Lyon" ; skos:broader :france ; gn:population 500000 .
:etienne skos:prefLabel "Saint-Étienne" ; skos:broader :france ; gn:population 170000 .
:paris-tx skos:prefLabel "Paris" ; skos:broader :texas ; gn:population 25000 .
:dallas skos:prefLabel "Dallas" ; skos:broader :texas ; gn:population 1300000 .
:viola-oh skos:prefLabel "Viola" ; skos:broader :ohio ; gn:population 900 .
:twin-1 skos:prefLabel "Twinville" ; skos:broader :ohio .
:twin-2 skos:prefLabel "Twinville" ; skos:broader :texas .

:drum skos:prefLabel "drum"@en, "trommel"@nl .
:bass skos:prefLabel "bass"@en .
:bass-drum skos:prefLabel "bass drum"@en ; skos:broader :drum .
:organ skos:prefLabel "organ"@en, "orgel"@nl ; skos:hiddenLabel "orgn"@en .
:harpsichord skos:prefLabel "harpsichord"@en, "klavecimbel"@nl ; skos:altLabel "cembalo"@en .
:viola skos:prefLabel "viola"@en .
:pan-flute skos:prefLabel "flûte de Pan"@fr .
:pipa skos:prefLabel "琵琶"@zh .
:poison skos:prefLabel "poison"@en, "Gift"@de .
:present skos:prefLabel "gift"@en, "Geschenk"@de .

:cat skos:prefLabel "Jaguar (animal)" ; skos:definition "A large cat of the rainforest." .
:car skos:prefLabel "Jaguar (car)" ; skos:definition "A make with a fast engine." ;
    dbo:wikiPageWikiLink :coventry .
:coventry skos:prefLabel "Coventry" ; gn:population 345000 .

:elder a edm:Agent ; skos:prefLabel "Jan Smit" ; edm:begin "1600" ; edm:end "1660" .
:younger a edm:Agent ; skos:prefLabel "Jan Smit" ; edm:begin "1900-05-01" ; edm:end "1980" .
:gogh a edm:Agent ; skos:prefLabel "Gogh, Vincent van" .
:nasa a foaf:Organization ; skos:prefLabel "National Aeronautics and Space Administration" .
"""


def add(store, folder, turtle):
    path = folder / f"{len(list(folder.iterdir()))}.ttl"
    path.write_text(PREFIXES + turtle, encoding="utf-8")
    store.import_files(path)
    return store


def local(entities):
    return [entity and entity.removeprefix(KB) for entity in entities]


def linked(store, *texts, options=None, **columns):
    """The entities, by local name, of terms that share a record unless `record` says otherwise."""
    frame = pl.DataFrame({"text": texts, "record": "r", **columns})
    return local(store.link(frame, **options or {}).links["entity"])


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    """For tests that write nothing."""
    folder = tmp_path_factory.mktemp("world")
    return add(TrustStore(folder / "store"), folder, WORLD)


@pytest.fixture
def load(store, tmp_path):
    return lambda turtle: add(store, tmp_path, turtle)
