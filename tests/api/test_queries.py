import polars as pl
import pytest
from rdflib import Graph

from benchmarks.generators import campaign
from trustgraph.errors import InputError, NotFoundError
from trustgraph.rdf.named import named_queries


def test_every_named_query_runs_as_it_stands_and_rdflib_agrees(store, load):
    load(campaign(40, reviewed=0.5).write_csv())
    store.review("a0", "accept", reviewer="one")
    store.review("a0", "reject", reviewer="other")
    store.score()
    graph = store.graph(include_personal=True)
    assert len(named_queries()) >= 10
    for name, query in named_queries().items():
        rows = store.query(name)
        assert 0 < len(rows) == len(store.query(query.text)), name
        assert len(graph.query(query.bind({}, None, store._store.settings.minter))) == len(rows)


@pytest.mark.parametrize(("name", "descending"), [("least-trusted", False), ("most-trusted", True)])
def test_the_extremes_are_those_of_the_score_table(demo, name, descending):
    expected = demo.score_table()["trust"].sort(descending=descending)
    for limit in (7, 2000):
        assert demo.query(name, limit=limit)["trust"].to_list() == pytest.approx(
            expected[:limit].to_list()
        )


def test_trusted_tags_are_those_of_the_score_table(demo):
    rows = demo.score_table().filter(pl.col("trust") >= 0.2, target="print-001")
    found = demo.query("trusted-tags", artefact="print-001", minimum=0.2)
    assert dict(found.select("tag", "annotations").rows()) == dict(
        rows["tag"].value_counts().rows()
    )


@pytest.mark.parametrize("text", ['"} DROP ALL #', "> } UNION { ?s ?p ?o", "\\u0022 }", "LIMIT 5"])
def test_parameters_stay_text(demo, text):
    assert demo.query("trusted-tags", artefact=text, limit=3).is_empty()
    assert demo.query("experts", topic=text, limit=3).is_empty()


def test_each_query_form_has_its_kind_of_answer(demo, tmp_path):
    (tmp_path / "count.rq").write_text("SELECT (COUNT(*) AS ?n) { ?o tg:decision ?d }", "utf-8-sig")
    assert demo.query(tmp_path / "count.rq").item() == 700
    assert demo.query("ASK { ?a oa:hasTarget ?t . ?o tg:annotation ?a }") is True
    assert isinstance(demo.query("DESCRIBE tg:Overall"), Graph)


def test_mistakes_are_explained(demo):
    with pytest.raises(NotFoundError, match="least-trusted"):
        demo.query("least-trustd")
    with pytest.raises(InputError, match="artefact, minimum"):
        demo.query("trusted-tags", target="p1")
    with pytest.raises(InputError, match="must be a number"):
        demo.query("trusted-tags", minimum="high")
    with pytest.raises(InputError, match="read-only"):
        demo.query("DELETE WHERE { ?s ?p ?o }")
    with pytest.raises(InputError, match=r"line 2, at .*\?oops"):
        demo.query("SELECT * {\n ?s ?p ?o ?oops }")


def test_a_named_query_on_an_unscored_store_says_so(store, load):
    load("annotator,target,tag\nann,p1,owl\n")
    with pytest.raises(NotFoundError, match="trustgraph score"):
        store.query("least-trusted")
