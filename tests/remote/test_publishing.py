"""Publishing to another triple store."""

import itertools
from contextlib import suppress
from dataclasses import replace

import pytest

from tests.remote.checks import OPINION, assert_same_scores
from tests.remote.proxy import dying_after, proxy_to
from trustgraph import TrustStore
from trustgraph.errors import InputError, StoreError
from trustgraph.rdf.namespaces import DCAT, DCTERMS, PROV, RDF, VOID

DESCRIPTION = "urn:trustgraph:published:https://example.org/trust/"


def described_scores(server):
    """How many scores a reader finds by way of the description."""
    query = f"""SELECT (COUNT(*) AS ?n) {{
        GRAPH <{DESCRIPTION}> {{ ?dataset {VOID.subset} ?g }} GRAPH ?g {{ {OPINION} }} }}"""
    return int(server.select(query)[0]["n"])


def test_the_public_view_is_published_with_its_description(server, scored):
    publication, sizes = scored.publish(server.url), server.graphs()
    assert sizes[publication.evidence] + sizes[publication.scores] == len(scored.graph())
    assert not server.count('?s ?p ?o FILTER CONTAINS(STR(?o), "agent/user")')
    [about] = server.select(f"""SELECT * {{ GRAPH <{publication.description}> {{
        ?dataset {RDF.type} {VOID.Dataset}, {DCAT.Dataset} ; {DCTERMS.license} ?licence ;
            {VOID.triples} ?triples ; {DCTERMS.publisher}/<http://xmlns.com/foaf/0.1/name> ?name ;
            {PROV.wasGeneratedBy}/{PROV.wasInformedBy} ?run }} }}""")
    assert (about["name"], int(about["triples"])) == ("Musée 東京", publication.triples)
    assert about["licence"] == "https://creativecommons.org/licenses/by/4.0/"
    assert server.count(f"<{about['run']}> {RDF.type} {PROV.Activity}") == 1


def test_publishing_again_replaces_it_and_touches_no_other_graph(server, scored):
    theirs = ["https://example.org/trust/", "https://example.org/trust/graph/scores"]
    for graph in theirs:
        server.put(graph, "<urn:a> <urn:b> <urn:c> .")
    named = '?s ?p ?o FILTER CONTAINS(STR(?o), "agent/user")'
    scored.publish(server.url, include_personal=True)
    assert server.count(named)
    scored.publish(server.url)
    assert not server.count(named)
    assert server.count(OPINION) == described_scores(server) == 120
    assert [server.graphs()[graph] for graph in theirs] == [1, 1]


def test_what_was_published_is_no_evidence(server, tags, scored):
    store = TrustStore(server.url)
    store.import_files(tags)
    store.score(method="reputation")
    store.publish(server.url)
    store.score(method="reputation")
    assert_same_scores(store, scored)


def test_another_stores_publication_is_only_replaced_on_request(oxigraph, scored, store, tags):
    scored.publish(oxigraph.url)
    store.import_files(tags)
    with pytest.raises(InputError, match="--replace"):
        store.publish(oxigraph.url)
    assert oxigraph.count(OPINION) == 120
    assert store.publish(oxigraph.url, replace=True).scores is None
    assert oxigraph.count(OPINION) == 0


def test_publications_under_other_base_iris_stand_side_by_side(oxigraph, scored, store, tags):
    store.init(base_iri="https://example.org/trust/prints/")
    store.import_files(tags)
    theirs = store.publish(oxigraph.url)
    scored.publish(oxigraph.url)
    assert oxigraph.graphs()[theirs.evidence] == theirs.triples


def test_a_publication_cut_off_at_any_write_leaves_a_whole_one(server, scored):
    scored.publish(server.url)
    with proxy_to(server.url) as proxy:
        for writes in itertools.count():
            proxy.behaviour = dying_after(writes)
            with suppress(StoreError):
                scored.publish(proxy.url)
                break
            assert described_scores(server) == 120
    assert writes > 4
    assert server.count(OPINION) == 120


@pytest.mark.parametrize("change", [(b'"review"', b'"accept"'), (b'"0.', b'"1.')])
def test_values_that_do_not_come_back_stop_a_publication(oxigraph, proxy, scored, change):
    def changing(request, forward):
        return forward(replace(request, body=request.body.replace(*change)))

    proxy.behaviour = changing
    with pytest.raises(StoreError, match="back as it was sent"):
        scored.publish(proxy.url)
    assert not oxigraph.count(OPINION)
