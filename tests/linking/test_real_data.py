import polars as pl
import pytest
import rdflib

from tests.support import shared
from trustgraph import TrustStore

MIMO = "http://www.mimo-db.eu/InstrumentsKeywords/"


def accuracy(store, mentions):
    links = store.link(mentions.drop("gold")).links
    return mentions["gold"].str.split(" ").list.contains(links["entity"]).sum() / len(mentions)


@pytest.fixture(scope="module")
def mimo(tmp_path_factory):
    store = TrustStore(tmp_path_factory.mktemp("mimo") / "store")
    store.import_files(shared("linking/mimo.rdf"), shared("linking/edm-records.tgz"))
    return store


def test_four_fifths_of_the_sound_archives_subjects_are_linked_to_mimo(mimo):
    assert accuracy(mimo, pl.read_csv(shared("linking/mimo-mentions.csv"))) >= 0.80


def test_the_crem_records_export_as_enriched_edm(mimo, tmp_path):
    mimo.link()
    assert mimo.export_edm(tmp_path / "records.rdf") == 36
    graph = rdflib.Graph().parse(tmp_path / "records.rdf")
    # The archive's own concepts for these subjects, from mimo-mentions.csv.
    for subject, concept in {"Arc musical": 3538, "Hochet": 3036, "Orgue à bouche": 4154}.items():
        entity = rdflib.URIRef(f"{MIMO}{concept}")
        records = set(graph.subjects(rdflib.DC.subject, rdflib.Literal(subject, "fr")))
        assert records and records <= set(graph.subjects(rdflib.DC.subject, entity))
        assert (entity, rdflib.SKOS.prefLabel, rdflib.Literal(subject, "fr")) in graph
    assert not any(place.startswith(MIMO) for place in graph.objects(None, rdflib.DCTERMS.spatial))


def test_lgl_is_linked_from_its_mentions_alone(store):
    store.import_files(shared("linking/geonames.ttl.gz"))
    assert accuracy(store, pl.read_csv(shared("linking/lgl-mentions.csv"))) >= 0.77
