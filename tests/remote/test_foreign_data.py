"""Evidence that somebody else loaded."""

import json
import re
from dataclasses import replace

import polars as pl
import pytest

from tests.remote import servers
from tests.remote.checks import assert_same_scores, batch, numbered, numbers_in
from tests.remote.proxy import Reply, proxy_to
from tests.support import program
from trustgraph import TrustStore
from trustgraph.errors import InputError, NotFoundError, StoreError
from trustgraph.rdf import triples
from trustgraph.store import Connection, locate, open_store
from trustgraph.store.remote import layers

GRAPH = "https://museum.example.org/graph/tags"

WITH_BLANK_NODES = """
@prefix oa: <http://www.w3.org/ns/oa#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix dcterms: <http://purl.org/dc/terms/> .
@prefix : <https://museum.example.org/> .
:a1 oa:hasTarget :print ; oa:hasBody [ rdf:value "owl" ] ; dcterms:creator :volunteer-01 .
:a2 oa:hasTarget [ oa:hasSource :vase ] ; oa:hasBody [ rdf:value "fern" ] ; dcterms:creator _:who .
[] oa:hasTarget :bowl ; oa:hasBody [ rdf:value "rose" ] ; dcterms:creator :volunteer-02 .
_:who <http://xmlns.com/foaf/0.1/age> 40 .
"""
TAGS = [("bowl", "rose"), ("print", "owl"), ("vase", "fern")]


@pytest.fixture(scope="module")
def evidence(scored):
    with open_store(scored.location).reading_evidence() as reader:
        return triples.to_bytes(triples.concat(reader.triples()))


def tags_of(store):
    rows = store.query("annotation")
    return sorted(rows.select(pl.col("artefact").str.extract(r"\w+$", 0), "tag").rows())


def test_it_scores_as_if_imported_though_in_two_graphs_and_is_left_alone(server, evidence, scored):
    server.put(GRAPH, evidence)
    server.put(f"{GRAPH}-again", evidence)
    before, store = server.graphs(), TrustStore(server.url)
    for _ in range(2):
        store.score(method="reputation")
    assert_same_scores(store, scored)
    assert {g: n for g, n in server.graphs().items() if "trustgraph" not in g} == before


@pytest.mark.parametrize("options", [(), ("--union-default-graph",)])
def test_the_default_graph_is_read_together_with_the_named(options, evidence, scored, tmp_path):
    with servers.oxigraph(program("oxigraph"), tmp_path, *options) as url:
        server, lines = servers.Server(url), evidence.splitlines(keepends=True)
        server.put(None, b"".join(lines[::2]))
        server.put(GRAPH, b"".join(lines[1::2]))
        store = TrustStore(url)
        for _ in range(2):
            store.score(method="reputation")
        assert_same_scores(store, scored)
        for query in (
            "SELECT (COUNT(*) AS ?n) { ?o tg:annotation/oa:hasTarget|^tg:trust ?t }",
            "SELECT (COUNT(*) AS ?n) { ?o tg:annotation ?a FILTER EXISTS { ?r oa:hasTarget ?a } }",
            "SELECT (COUNT(*) AS ?n) { ?o tg:annotation ?a BIND (EXISTS { ?a dcterms:created [] } "
            "AS ?dated) FILTER (?dated) }",
        ):
            assert store.query(query).item() == scored.query(query).item() > 0


def test_more_graphs_than_a_request_takes_are_all_read(server, monkeypatch):
    monkeypatch.setattr(layers, "GRAPHS_PER_REQUEST", 2)
    for number in range(5):
        server.put(f"{GRAPH}{number}", triples.to_bytes(numbered(number, 9)))
    assert numbers_in(open_store(server.url).reading()) == [0, 1, 2, 3, 4, 9]


def test_the_evidence_graphs_can_be_chosen(oxigraph):
    def chosen(*graphs):
        return open_store(locate(oxigraph.url, Connection(evidence_graphs=graphs))).reading()

    for number, graph in enumerate((None, GRAPH, f"{GRAPH}-old")):
        oxigraph.put(graph, triples.to_bytes(numbered(number)))
    open_store(oxigraph.url).write([batch("a", 9)])
    assert numbers_in(chosen(GRAPH)) == [1, 9]
    assert numbers_in(chosen("default")) == [0, 9]
    with pytest.raises(NotFoundError, match="tags-new"):
        chosen(f"{GRAPH}-new")
    with pytest.raises(InputError, match="--evidence-graph"):
        TrustStore(oxigraph.url).query(f"SELECT * FROM <{GRAPH}> {{ ?s ?p ?o }}")


def test_blank_nodes_join_across_requests_and_never_reach_the_scores(server):
    server.put(GRAPH, WITH_BLANK_NODES)
    store = TrustStore(server.url)
    store.score(method="reputation")
    assert tags_of(store) == TAGS
    own = 'STRSTARTS(STR(?g), "urn:trustgraph:") && (isBlank(?s) || isBlank(?o))'
    assert not server.select(f"SELECT * {{ GRAPH ?g {{ ?s ?p ?o }} FILTER ({own}) }}")
    [person] = store.query("annotation").filter(tag="fern")["annotator"]
    assert store.query(f"SELECT ?age {{ <{person}> foaf:age ?age }}").item() == 40


def relabelling(request, forward):
    reply, labels = forward(request), {}
    if not request.query or reply.status != 200:
        return reply
    answer = json.loads(reply.body)
    for term in (term for row in answer["results"]["bindings"] for term in row.values()):
        if term["type"] == "bnode":
            term["value"] = labels.setdefault(term["value"], f"b{len(labels)}")
    return replace(reply, body=json.dumps(answer).encode())


def test_labels_that_change_between_answers_are_never_joined(server):
    server.put(GRAPH, WITH_BLANK_NODES)
    with proxy_to(server.url) as proxy:
        proxy.behaviour, store = relabelling, TrustStore(proxy.url)
        if server.is_virtuoso:  # it has a name for each that STR gives
            store.score(method="reputation")
            assert tags_of(store) == TAGS
        else:
            with pytest.raises(StoreError, match="blank nodes"):
                store.score(method="reputation")


def test_a_read_only_endpoint_is_scored_into_a_store_or_a_file(
    oxigraph, proxy, evidence, scored, tmp_path
):
    oxigraph.put(GRAPH, evidence)
    proxy.behaviour = lambda request, forward: forward(request) if request.query else Reply(403)
    store = TrustStore(proxy.url)
    with pytest.raises(StoreError, match=re.escape("score --into")):
        store.score()

    store.score_into(tmp_path / "copy", method="reputation")
    assert_same_scores(TrustStore(tmp_path / "copy"), scored)
    store.score_into(tmp_path / "scores.csv", method="reputation")
    table = pl.read_csv(tmp_path / "scores.csv").sort("id")
    assert table["trust"].equals(scored.score_table().sort("id")["trust"])
    assert table["annotator"].str.starts_with("person-").all()

    oxigraph.put(GRAPH, WITH_BLANK_NODES)
    store.score_into(tmp_path / "copy", method="reputation")
    assert tags_of(TrustStore(tmp_path / "copy")) == TAGS
