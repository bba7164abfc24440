"""Linked data, the JSON API and reconciliation."""

import json

import pytest
import rdflib

from tests.web.support import BASE, serving
from trustgraph.publishing.browsing.descriptions import MOST_MENTIONS
from trustgraph.resources import SHAPES

OA = rdflib.Namespace("http://www.w3.org/ns/oa#")
TG = rdflib.Namespace("https://w3id.org/trustgraph/ns#")


def graph_at(running, path, accept="text/turtle"):
    answer = running.client().get(path, headers={"Accept": accept})
    assert answer.headers["content-type"].startswith(accept), answer.text
    return rdflib.Graph().parse(data=answer.text, format=accept)


@pytest.mark.parametrize("path", ["/trust/annotation/t1", "/annotation/t1"])
@pytest.mark.parametrize("accept", ["text/turtle", "application/ld+json"])
def test_a_minted_iri_gives_its_statements_and_the_opinion_on_it(public, unchanging, path, accept):
    graph, annotation = graph_at(public, path, accept), rdflib.URIRef(f"{BASE}annotation/t1")
    assert graph.value(annotation, OA.hasTarget) == rdflib.URIRef(f"{BASE}artefact/print-1")
    trust = graph.value(graph.value(None, TG.annotation, annotation), TG.trust)
    assert float(trust) == pytest.approx(unchanging.explain("t1")["trust"])


def test_every_iri_under_the_base_dereferences(public):
    query = "SELECT DISTINCT ?x { { ?x ?p ?o } UNION { ?s ?p ?x } FILTER isIRI(?x) }"
    client = public.client()
    rows = client.get("/sparql", params={"query": query}).json()["results"]["bindings"]
    tails = [row["x"]["value"].removeprefix(BASE) for row in rows if BASE in row["x"]["value"]]
    one_of_each_kind = {tail.rpartition("/")[0] or tail: tail for tail in tails}.values()
    assert len(one_of_each_kind) > 5
    for tail in one_of_each_kind:
        page = client.get(f"/trust/{tail}", headers={"Accept": "text/html,*/*;q=0.8"})
        assert page.is_success
        assert f"{BASE}{tail}</span>" in page.text


def test_odd_names_dereference_and_many_mentions_are_not_cut_silently(scored, tmp_path):
    rows = "".join(f"volunteer-1,a/b é?,tag {n}\n" for n in range(MOST_MENTIONS + 5))
    (tmp_path / "odd.csv").write_text(f"annotator,target,tag\n{rows}", encoding="utf-8")
    (tmp_path / "odd.ttl").write_text("<concept/café> <urn:p> 1 .", encoding="utf-8")
    scored.import_files(tmp_path / "odd.csv", tmp_path / "odd.ttl")
    with serving(scored) as running:
        assert len(graph_at(running, "/trust/concept/caf%C3%A9")) == 1
        graph = graph_at(running, "/trust/artefact/a%2Fb%20%C3%A9%3F")
        [rest] = graph.objects(None, rdflib.RDFS.seeAlso)
        assert len(graph_at(running, str(rest))) == MOST_MENTIONS + 5


def test_the_ontology_and_the_shapes_are_served(public):
    assert (TG.belief, None, None) in graph_at(public, "/ontology", "application/ld+json")
    assert len(graph_at(public, "/shapes/scores.ttl")) == len(
        rdflib.Graph().parse(SHAPES / "scores.ttl")
    )
    assert public.client().get("/shapes/..%2Fpyproject.toml").status_code == 404


def test_pages_of_scores_add_up_to_the_score_table(workbench, unchanging):
    client = workbench.client()
    pages = [client.get("/api/scores", params={"page": page}).json() for page in (1, 2, 3)]
    served = [score for page in pages for score in page["scores"]]
    table = unchanging.score_table(include_personal=True)
    assert {one["id"]: one["trust"] for one in served} == dict(table["id", "trust"].iter_rows())
    assert [one["trust"] for one in served] == sorted(table["trust"])
    assert client.get("/api/score", params={"id": served[0]["id"]}).json() == served[0]
    assert client.get("/api/score", params={"id": "nothing"}).status_code == 404
    rows = client.get("/api/queries/annotations-by", params={"annotator": "volunteer-1"}).json()
    assert len(rows) == 15


def test_a_topic_covers_what_is_narrower(workbench):
    page = workbench.client().get("/topic", params={"name": f"{BASE}concept/flower"})
    assert "<h2>40 annotations</h2>" in page.text


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/annotation?id=nothing", 404),
        ("/annotator?name=nobody", 404),
        ("/annotator?name=", 404),
        ("/artefact?name=nothing", 404),
        ("/artefact?name=", 404),
        ("/topic?name=>%20}", 404),
        ("/topic?name=", 404),
        ("/annotation", 422),
        ("/annotations?order=sideways", 400),
        ("/annotations?q=(%5B%5C&page=99999999999999999999999", 200),
        (f"/annotations?q={'ж' * 5000}", 400),
        ("/resource?iri=>%20}", 400),
        ("/api/queries/least-trusted?limit=99999999999999999999999", 422),
        ("/api/queries/nothing", 404),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_mistaken_address_gets_a_page_that_says_so(workbench, path, status):
    answer = workbench.client().get(path, headers={"Accept": "text/html"})
    assert (answer.status_code, answer.headers["content-type"][:9]) == (status, "text/html")


def test_openapi_describes_what_each_server_offers(workbench, public):
    def paths(running):
        return set(running.client().get("/api/openapi.json").json()["paths"])

    assert paths(workbench) - paths(public) >= {"/api/annotations", "/api/reviews"}
    assert "/api/score" in paths(public)


def test_openrefine_finds_the_manifest_and_matches_against_the_linker(workbench):
    client, token = workbench.client(None), {"token": workbench.token}
    manifest = client.get("/reconcile", params=token).json()
    assert manifest.keys() >= {"versions", "name", "identifierSpace", "schemaSpace"}
    queries = {"q0": {"query": "Tulp", "limit": 1}, "q1": {"query": "xyzzy"}}
    queries["q2"] = {"query": "rose", "type": "concept", "type_strict": "should"}
    answer = client.post("/reconcile", params=token, data={"queries": json.dumps(queries)}).json()
    [tulip] = answer["q0"]["result"]
    assert (tulip["id"], tulip["match"]) == (f"{BASE}concept/tulip", True)
    assert answer["q1"] == {"result": []}
    assert answer["q2"]["result"][0]["name"] == "rose"
    assert client.post("/reconcile", params=token, data={"queries": "[1]"}).status_code == 400
