"""Links in the store: scored, reviewed, explained and exported like other annotations."""

import json
import zipfile
from xml.etree import ElementTree

import polars as pl
import pytest
import rdflib

from tests.linking.conftest import KB, WORLD, local
from tests.support import run
from trustgraph.errors import InputError
from trustgraph.rdf import terms
from trustgraph.rdf.namespaces import EDM, SKOS
from trustgraph.rdf.sparql import with_prefixes
from trustgraph.store import open_store

RECORD = """
:r1 a edm:ProvidedCHO ; dc:title "A \\"bass drum\\" on show"@en ; dcterms:spatial "Paris" ;
    dc:subject "organ", "moonshine" ; dc:creator "Jan Smit" ; dcterms:created "1650" .
"""
LINKS = """
SELECT ?link ?entity ?on ?field ?part ?exact ?confidence {
  ?link a oa:Annotation ; oa:motivatedBy oa:identifying ; dcterms:creator/a prov:SoftwareAgent ;
    oa:hasBody ?entity ; tg:confidence ?confidence ; oa:hasTarget ?target .
  ?target oa:hasSource ?on ; oa:hasSelector/rdf:value ?part ;
    oa:hasSelector/oa:refinedBy?/oa:exact ?exact .
  OPTIONAL { ?link tg:field ?field }
}"""


def stored(store):
    """The links by their entities' local names."""
    with open_store(store.location).reading() as reader:
        rows = reader.select(with_prefixes(LINKS))
    rows = rows.select(**{name: terms.value_of(name) for name in rows.columns})
    return dict(zip(local(rows["entity"]), rows.to_dicts(), strict=True))


def tag(store, folder, *rows, columns=("id", "annotator", "target", "tag")):
    pl.DataFrame(rows, columns, orient="row").write_csv(folder / "tags.csv")
    store.import_files(folder / "tags.csv")


def exported(store, folder):
    store.export(folder / "all.nt", include_personal=True)
    return (folder / "all.nt").read_text()


@pytest.fixture
def enriched(load):
    store = load(WORLD + RECORD)
    store.link()
    return store


def test_fields_become_annotations_with_selectors_once(enriched):
    links = stored(enriched)
    assert set(links) == {"bass-drum", "paris", "organ", "elder"}
    drum = links["bass-drum"]
    assert (drum["on"], drum["part"], drum["exact"]) == (f"{KB}r1", "char=3,12", "bass drum")
    assert drum["field"] == "http://purl.org/dc/elements/1.1/title"
    again = enriched.link()
    assert again.added == 0 and stored(enriched) == links
    assert again.unmatched.rows() == [("moonshine", 1)]


def test_links_are_scored_queued_and_explained(enriched):
    enriched.score()
    assert set(enriched.queue()["annotator"]) == {"trustgraph-linker"}
    link = enriched.explain(stored(enriched)["paris"]["link"])["link"]
    assert local(rival["entity"] for rival in link["candidates"]) == ["paris", "paris-tx"]
    assert "Paris, Texas" in link["reason"] and "popularity" in link["reason"]
    assert link["text"][link["start"] : link["end"]] == "Paris"
    assert link["candidates"][0]["by_popularity"] > link["candidates"][1]["by_popularity"]
    assert json.loads(json.dumps(link)) == link
    assert enriched.explain_link("nothing") is None


def test_a_rejected_link_is_not_proposed_again(enriched):
    for entity in ("paris", "organ"):
        enriched.review(stored(enriched)[entity]["link"], "reject")
    result = enriched.link()
    assert set(local(result.links["entity"])) == {"bass-drum", "elder", "paris-tx"}
    assert result.added == 1


def test_a_term_keeps_its_link_when_the_context_changes(enriched, load):
    load(':r1 dcterms:spatial "Texas" .')
    enriched.link()
    assert "texas" in stored(enriched) and "paris-tx" not in stored(enriched)


def test_a_tags_link_gives_it_a_concept(load, tmp_path):
    store = load(WORLD + ":r1 dcterms:spatial :texas .")
    tag(store, tmp_path, ("t1", "volunteer-01", f"{KB}r1", "paris"))
    store.link()
    assert stored(store)["paris-tx"]["on"].endswith("/annotation/t1")
    with store._evidence() as evidence:
        assert evidence.annotations.filter(id="t1")["concept"].item() == f"{KB}paris-tx"


def test_reputation_is_the_reliability_of_a_tag(load, tmp_path):
    store = load(WORLD)
    history = [
        (f"{who}{n}", who, f"p{n}", f"{who} word {n}", verdict)
        for who, verdict in (("careful", "accept"), ("careless", "reject"))
        for n in range(8)
    ]
    new = [("a", "careful", "x", "drum", None), ("b", "careless", "y", "organ", None)]
    tag(store, tmp_path, *history, *new, columns=("id", "annotator", "target", "tag", "verdict"))
    store.score()
    store.link()
    trusted, doubted = (store.explain_link(stored(store)[e]["link"]) for e in ("drum", "organ"))
    assert trusted["confidence"] - doubted["confidence"] > 0.5 / 5


def test_tags_on_media_fragments_are_context_within_their_segment(load):
    tags = {"a": ("Dallas", "t=3,5"), "b": ("Paris", "t=8,9"), "c": ("Paris", "t=600,605")}
    store = load(
        WORLD
        + "".join(
            f':{id} oa:bodyValue "{text}" ; oa:hasTarget <{KB}film#{part}> .'
            for id, (text, part) in tags.items()
        )
    )
    assert local(store.link().links["entity"]) == ["dallas", "paris-tx", "paris"]


def test_timed_text_is_stored_on_its_recording_whose_metadata_is_context(load, tmp_path):
    store = load(WORLD + ':film dcterms:spatial "Texas" .')
    (tmp_path / "film.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:04.500\nwelcome to paris\n")
    assert store.link(tmp_path / "film.vtt", record=f"{KB}film").added == 1
    link = stored(store)["paris-tx"]
    assert (link["on"], link["part"], link["exact"]) == (f"{KB}film", "t=1.0,4.5", "paris")


def test_enriched_edm_has_the_links_that_stand_and_their_entities(enriched, tmp_path):
    enriched.review(stored(enriched)["organ"]["link"], "reject")
    enriched.review(stored(enriched)["paris"]["link"], "accept")

    def claims(**options):
        enriched.export_edm(tmp_path / "records.rdf", **options)
        graph = rdflib.Graph().parse(tmp_path / "records.rdf")
        about = graph.predicate_objects(rdflib.URIRef(f"{KB}r1"))
        return {(p.rsplit("/")[-1], o.removeprefix(KB)) for p, o in about if o.startswith(KB)}

    assert claims(accepted=True) == {("spatial", "paris")}
    assert claims() == {("spatial", "paris"), ("subject", "bass-drum"), ("creator", "elder")}
    enriched.export_edm(tmp_path / "records.zip")
    with zipfile.ZipFile(tmp_path / "records.zip") as archive:
        (name,) = archive.namelist()
        elements = [element.tag for element in ElementTree.fromstring(archive.read(name))]
    edm = [f"{{{EDM.iri}}}{name}" for name in ("ProvidedCHO", "Agent", "Place")]
    assert elements == [*edm, f"{{{SKOS.iri}}}Concept"]


def test_a_table_is_answered_row_for_row(world, tmp_path):
    (tmp_path / "in.csv").write_text("ID,Record,Text,gold\nb,1,Lyon,x\na,1,nowhere,y\nc,2,,z\n")
    run("link", "--store", world.location, tmp_path / "in.csv", "--output", tmp_path / "out.csv")
    links = pl.read_csv(tmp_path / "out.csv")
    assert links.columns == ["id", "entity", "score", "margin"]
    assert links["id", "entity"].rows() == [("b", f"{KB}lyon"), ("a", None), ("c", None)]


@pytest.mark.parametrize("running_text", [False, True])
@pytest.mark.parametrize("configuration", ["default", "thesis"])
@pytest.mark.parametrize("texts", [[], ["..."], ["nowhere at all"]])
def test_input_with_nothing_to_link_is_no_error(world, texts, configuration, running_text):
    frame = pl.DataFrame({"text": texts}, {"text": pl.String})
    links = world.link(frame, configuration=configuration, running_text=running_text).links
    assert links["entity"].count() == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [("id,word\n1,Paris\n", "no column 'text'"), ("text,source\nParis,radio\n", "row 2.*'radio'")],
)
def test_a_bad_table_is_refused_and_nothing_is_written(world, tmp_path, content, message):
    (tmp_path / "in.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        world.link(tmp_path / "in.csv", tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


def test_tags_and_artefacts_may_be_numbered_alike(load, tmp_path):
    store = load(WORLD)
    tags = [("1", "a", "2", "drum"), ("2", "b", "3", "moonshine"), ("3", "c", "2", f"{KB}organ")]
    tag(store, tmp_path, *tags)
    assert store.link().links["id", "entity"].rows() == [("1", f"{KB}drum")]
    store.review("1", "accept")
    store.score()
    assert store.explain("2").get("concept") is None
    store.export_edm(tmp_path / "records.rdf")
    (record,) = (
        rdflib.Graph().parse(tmp_path / "records.rdf").subjects(None, rdflib.URIRef(f"{KB}drum"))
    )
    assert record.endswith("/artefact/2")


def test_the_link_of_a_withdrawn_tag_goes_with_it(enriched, tmp_path):
    others = stored(enriched)
    tag(enriched, tmp_path, ("t1", "volunteer-01", f"{KB}r1", "Lyon"))
    assert enriched.link().added == 1
    enriched.withdraw(str(tmp_path / "tags.csv"))
    assert stored(enriched) == others
    everything = exported(enriched, tmp_path)
    assert '#exact> "Lyon"' not in everything and "annotation/t1" not in everything
    enriched.score()
    assert set(enriched.queue()["target"]) == {f"{KB}r1"}
    assert enriched.export_edm(tmp_path / "records.rdf") == 1


def test_a_replaced_table_keeps_only_the_links_of_the_tags_that_it_keeps(load, tmp_path):
    store = load(WORLD)
    rows = [("t1", "ann", "p1", "Lyon"), ("t2", "ann", "p2", "organ"), ("t3", "ann", "p3", "drum")]
    tag(store, tmp_path, *rows)
    assert store.link().added == 3
    (tmp_path / "tags.csv").write_text("id,annotator,target,tag\nt2,ann,p2,organ\nt3,ann,p3,x\n")
    store.import_files(tmp_path / "tags.csv", replace=True)
    assert set(stored(store)) == {"organ"}


def test_a_corrected_field_loses_its_link_and_the_others_keep_theirs(load, tmp_path):
    store, file = load(WORLD), tmp_path / "records.csv"
    file.write_text("artefact,title,subject,place\nr1,Untitled,organ,Lyon\n")
    store.import_files(file)
    store.link()
    assert set(stored(store)) == {"organ", "lyon"}
    file.write_text("artefact,title,subject,place\nr1,Untitled,organ,Atlantis\n")
    store.import_files(file, replace=True)
    assert set(stored(store)) == {"organ"}
    store.withdraw(file)
    assert not stored(store) and "#exact>" not in exported(store, tmp_path)
