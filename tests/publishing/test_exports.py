import gzip
import json
import subprocess

import openpyxl
import polars as pl
import pytest
import rdflib
from rdflib import DCTERMS, Literal

from tests.support import program, shared
from trustgraph import TrustStore
from trustgraph.errors import InputError
from trustgraph.rdf.namespaces import TG

RAPPER = {"ttl": "turtle", "nt": "ntriples", "nq": "nquads", "trig": "trig", "rdf": "rdfxml"}
TAGS = (
    "id,annotator,target,tag,verdict\na1,ann,p1,Bird,accept\na2,bob,p1,fish,reject\na3,bob,p2,x,\n"
)


def read(path):
    data = rdflib.Dataset()
    data.parse(path)
    return {quad[:3] for quad in data.quads()}


@pytest.fixture(scope="module", params=[("bible.ttl", 1471), ("sealinc.rdf", 329)], ids=str)
def campaign(request, tmp_path_factory):
    file, annotations = request.param
    store = TrustStore(tmp_path_factory.mktemp("real") / "store")
    store.import_files(shared(f"rdf/{file}"))
    store.score()
    assert store.status()["annotations"] == annotations
    return store


def test_real_campaigns_validate(campaign):
    report = campaign.validate()
    assert report.conforms
    assert report.observations > campaign.status()["scored"] > 0


def test_other_parsers_read_the_same_from_every_format(campaign, tmp_path):
    expected = set(campaign.graph())
    for extension in (*RAPPER, "jsonld"):
        path = tmp_path / f"out.{extension}"
        campaign.export(path)
        assert read(path) == expected, extension
        if extension in RAPPER:
            rapper = [program("rapper"), "-c", "-i", RAPPER[extension], path]
            counted = subprocess.run(rapper, capture_output=True, text=True, check=True).stderr
            assert f"returned {len(expected)} triples" in counted
    assert campaign.validate(tmp_path / "out.trig").conforms


def test_the_public_view_of_real_campaigns_names_no_account(campaign, tmp_path):
    accounts = campaign.score_table(include_personal=True)["annotator"].drop_nulls().unique()
    campaign.export(tmp_path / "out.nt")
    text = (tmp_path / "out.nt").read_text()
    assert len(accounts)
    assert [account for account in accounts if account in text] == []


def test_doubles_keep_every_digit(demo, tmp_path):
    demo.export(tmp_path / "out.ttl.gz")
    graph = rdflib.Graph().parse(data=gzip.decompress((tmp_path / "out.ttl.gz").read_bytes()))
    written = {float(value) for value in graph.objects(None, rdflib.URIRef(TG.iri + "trust"))}
    assert written >= set(demo.score_table()["trust"])


def test_the_score_table_has_the_users_names(store, load, tmp_path):
    load(TAGS)
    store.score()
    store.export(tmp_path / "out.csv", include_personal=True)
    store.export(tmp_path / "out.parquet", include_personal=True)
    table = pl.read_csv(tmp_path / "out.csv")
    assert table.equals(pl.read_parquet(tmp_path / "out.parquet"))
    assert table.columns[4:9] == ["belief", "disbelief", "uncertainty", "base_rate", "trust"]
    assert table.select("id", "annotator", "target", "tag", "decision").rows() == [
        ("a1", "ann", "p1", "Bird", "accept"),
        ("a2", "bob", "p1", "fish", "reject"),
        ("a3", "bob", "p2", "x", "review"),
    ]


def test_accepted_gives_plain_subjects(store, load, tmp_path):
    load(TAGS + "a4,cy,p1,bird,accept\na5,cy,p2,http://example.org/owl,accept\n")
    store.score()
    store.export(tmp_path / "out.ttl", accepted=True)
    subjects = rdflib.Graph().parse(tmp_path / "out.ttl").subject_objects(DCTERMS.subject)
    assert sorted((artefact[-2:], tag.lower()) for artefact, tag in subjects) == [
        ("p1", "bird"),
        ("p2", "http://example.org/owl"),
    ]


def test_accepted_leaves_out_what_was_rejected_since_the_run(store, load, tmp_path):
    load(TAGS)
    store.score()
    store.review("a1", "reject")
    store.export(tmp_path / "out.nt", accepted=True)
    assert Literal("Bird") not in {triple[2] for triple in read(tmp_path / "out.nt")}


def test_an_annotation_page_holds_the_accepted_with_their_regions(store, load, tmp_path):
    canvas = "https://example.org/iiif/canvas/1"
    load(TAGS + f'a4,cy,"{canvas}#xywh=1,2,30,40",owl,accept\n')
    store.score()
    store.export(tmp_path / "page.json")
    page = json.loads((tmp_path / "page.json").read_text())
    items = {item["body"]["value"]: item for item in page["items"]}
    assert (page["type"], sorted(items)) == ("AnnotationPage", ["Bird", "owl"])
    assert items["owl"]["target"]["source"] == canvas
    assert items["owl"]["target"]["selector"]["value"] == "xywh=1,2,30,40"
    again = TrustStore(tmp_path / "again")
    again.import_files(tmp_path / "page.json")
    assert again.status()["annotations"] == 2


def test_text_stays_text_in_a_spreadsheet(store, load, tmp_path):
    tags = ['=HYPERLINK("x")', "{=1+1}", "<r><t>x</t></r>", "007", "http://example.org/a", "+1"]
    load(pl.DataFrame({"annotator": "ann", "target": "p1", "tag": tags}).write_csv())
    store.score()
    store.export(tmp_path / "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["D"][1:]
    assert {(cell.value, cell.data_type) for cell in cells} == {(tag, "s") for tag in tags}


def test_line_breaks_survive_xml(store, load, tmp_path):
    load('<urn:a> <http://www.w3.org/ns/oa#bodyValue> "a\\r\\nb\\tc" .', "one.nt")
    store.export(tmp_path / "out.rdf")
    assert [str(triple[2]) for triple in read(tmp_path / "out.rdf")] == ["a\r\nb\tc"]


def test_a_failed_export_leaves_the_old_file(store, load, tmp_path):
    load("annotator,target,tag\nann,p1,bell\x07\n")
    (tmp_path / "out.rdf").write_text("old")
    with pytest.raises(InputError, match="control character"):
        store.export(tmp_path / "out.rdf")
    assert (tmp_path / "out.rdf").read_text() == "old"
    assert not list(tmp_path.glob("*.part"))


def test_an_unknown_extension_lists_the_known_ones(demo, tmp_path):
    with pytest.raises(InputError, match=r"\.ttl"):
        demo.export(tmp_path / "out.doc")


def test_iris_that_are_no_xml_names_are_written_or_refused(store, load, tmp_path):
    load('<urn:a> a <http://example.org/300> ; <http://example.org/name> "x" .', "class.ttl")
    store.export(tmp_path / "out.rdf", include_personal=True)
    assert read(tmp_path / "out.rdf") == set(store.graph(include_personal=True))
    load('<urn:a> <http://example.org/123> "x" .', "property.ttl")
    with pytest.raises(InputError, match="property whose IRI"):
        store.export(tmp_path / "out.rdf", include_personal=True)
