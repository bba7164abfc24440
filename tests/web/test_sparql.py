"""The endpoint, against the SPARQL 1.1 Protocol and the clients that people use."""

import io
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from rdflib.query import Result
from SPARQLWrapper import JSON, POST, POSTDIRECTLY, SPARQLWrapper

from tests.web.support import BASE, served_by_command, serving
from trustgraph.errors import InputError
from trustgraph.publishing.browsing import endpoint
from trustgraph.web.limits import Limits

TG = rdflib.Namespace("https://w3id.org/trustgraph/ns#")
SD = rdflib.Namespace("http://www.w3.org/ns/sparql-service-description#")
COUNT = f"SELECT (COUNT(*) AS ?n) {{ ?opinion <{TG.annotation}> ?annotation }}"
TULIP = f"CONSTRUCT WHERE {{ <{BASE}concept/tulip> <{rdflib.SKOS.prefLabel}> ?label }}"


def ask(running, query, accept="*/*"):
    return running.client().post("/sparql", data={"query": query}, headers={"Accept": accept})


@pytest.mark.parametrize("way", ["get", "form", "body"])
def test_sparqlwrapper_queries_it_in_each_way_of_the_protocol(public, way):
    client = SPARQLWrapper(f"{public.address}/sparql", returnFormat=JSON)
    if way != "get":
        client.setMethod(POST)
    if way == "body":
        client.setRequestMethod(POSTDIRECTLY)
    client.setQuery(COUNT)
    assert client.queryAndConvert()["results"]["bindings"][0]["n"]["value"] == "60"


def test_sparqlwrapper_gets_xml_by_default_and_logs_in_with_a_token(workbench):
    client = SPARQLWrapper(f"{workbench.address}/sparql")
    client.setCredentials("anybody", workbench.token)
    client.setQuery(COUNT)
    assert client.queryAndConvert().getElementsByTagName("literal")[0].firstChild.data == "60"
    client.setQuery(TULIP)
    assert len(client.queryAndConvert()) == 2


def test_rdflib_uses_it_as_a_graph(public, workbench):
    for store in (
        SPARQLStore(f"{public.address}/sparql"),
        SPARQLStore(f"{workbench.address}/sparql", auth=("anybody", workbench.token)),
    ):
        graph = rdflib.Graph(store)
        assert len(list(graph.subject_objects(TG.annotation))) == 60
        assert (rdflib.URIRef(f"{BASE}concept/rose"), rdflib.SKOS.broader, None) in graph
        assert [int(row.n) for row in graph.query(COUNT)] == [60]
        assert len(graph.query(TULIP).graph) == 2
        assert graph.query("ASK { ?s ?p ?o }").askAnswer


@pytest.mark.parametrize(
    ("accept", "format_"),
    [
        ("application/sparql-results+json", "json"),
        ("application/sparql-results+json;q=0.5, application/sparql-results+xml", "xml"),
        ("text/*, text/csv;q=0", "tsv"),
    ],
)
def test_terms_keep_their_kind_in_each_result_format(public, accept, format_):
    query = r'SELECT ?x ?none { VALUES ?x { <urn:a> "é\t\"b\"\n"@nl 1 true "" UNDEF } }'
    answer = ask(public, query, accept)
    rows = Result.parse(io.BytesIO(answer.content), format=format_).bindings
    assert [row.get(rdflib.Variable("x")) for row in rows][:5] == [
        rdflib.URIRef("urn:a"),
        rdflib.Literal('é\t"b"\n', "nl"),
        rdflib.Literal(1),
        rdflib.Literal(True),
        rdflib.Literal(""),
    ]


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("SELECT ?x { VALUES ?x { UNDEF 1 UNDEF } }", 3),
        ("SELECT ?x { FILTER(false) }", 0),
        ("SELECT * {}", 1),
    ],
)
def test_rows_that_bind_nothing_are_kept(public, query, rows):
    assert len(ask(public, query).json()["results"]["bindings"]) == rows


@pytest.mark.parametrize(
    "accept", ["text/turtle", "application/ld+json", "application/n-triples", "application/rdf+xml"]
)
def test_graphs_come_in_the_format_asked_for(public, accept):
    answer = ask(public, TULIP, accept)
    assert answer.headers["content-type"].startswith(accept)
    assert len(rdflib.Graph().parse(data=answer.text, format=accept)) == 2


def test_it_describes_itself_and_lets_other_sites_call_it(public, workbench):
    answer = public.client().get("/sparql")
    graph = rdflib.Graph().parse(data=answer.text, format="turtle")
    assert list(graph.objects(None, SD.endpoint)) == [rdflib.URIRef(f"{public.address}/sparql")]
    assert answer.headers["access-control-allow-origin"] == "*"
    origin = {"Origin": "https://other.example", "Access-Control-Request-Method": "POST"}
    preflight = workbench.client(None).options("/sparql", headers=origin)
    assert "Authorization" in preflight.headers["access-control-allow-headers"]
    assert workbench.client().post("/sparql", data={"query": COUNT}, headers=origin).is_success


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"data": {"query": "SELECT"}}, 400),
        ({"data": {"query": ["ASK {}", "ASK {}"]}}, 400),
        ({"data": {"query": "ASK {}", "default-graph-uri": "urn:g"}}, 400),
        ({"data": {"query": "INSERT DATA { <urn:a> <urn:b> <urn:c> }"}}, 400),
        ({"data": {"update": "CLEAR ALL"}}, 403),
        ({"content": "CLEAR ALL", "headers": {"Content-Type": "application/sparql-update"}}, 403),
        ({"content": b"\xff", "headers": {"Content-Type": "application/sparql-query"}}, 400),
        ({"data": {"query": "ASK {}"}, "headers": {"Accept": "image/png"}}, 406),
        ({"data": {"query": "ASK {}" + " " * 2**20}}, 413),
        ({"content": "ASK {}", "headers": {"Content-Type": "text/plain"}}, 415),
    ],
)
def test_what_is_no_readable_query_is_refused(public, request_, status):
    assert public.client().post("/sparql", **request_).status_code == status


def test_no_spelling_of_service_or_load_reaches_a_listener(public):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        origin = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        at = f"<{origin}>"
        for query in (
            f"ASK {{ SERVICE {at} {{ ?s ?p ?o }} }}",
            f"ASK{{sErViCe#\n SILENT{at}{{}}}}",
            rf"ASK {{ S\u0045RVICE {at} {{}} }} # service",
            rf"ASK {{ \U00000073ervice {at} {{}} }}",
            f"PREFIX : {at} ASK {{ SERVICE:x {{}} }}",
            f"ASK {{ BIND('#' AS ?a) VALUES ?at {{ {at} }} SERVICE ?at {{}} }}",
            f"ASK {{ FILTER(1<2)SERVICE{at}{{}} }}",
            f"ASK {{ FILTER EXISTS {{ {{ SELECT * {{ SERVICE {at} {{}} }} }} }} }}",
            rf'ASK {{ BIND("\u0022 AS ?a) SERVICE {at} {{}} BIND(\u0022" AS ?b) }}',
            f"LOAD {at}",
        ):
            assert ask(public, query).status_code == 400, query
        assert ask(public, f"ASK FROM {at} {{ ?s ?p ?o }}").json()["boolean"] is False
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_service_and_load_are_ordinary_words_elsewhere(public):
    query = """PREFIX service: <urn:service:> # SERVICE <x> {}
        SELECT ?service ?Service ?load { VALUES (?service ?Service ?load) {
          ("SERVICE <urn:x> {}"@en-service service:service <urn:LOAD>) } }"""
    [row] = ask(public, query).json()["results"]["bindings"]
    values = [row[name]["value"] for name in ("service", "Service", "load")]
    assert values == ["SERVICE <urn:x> {}", "urn:service:service", "urn:LOAD"]


@given(
    st.lists(st.sampled_from(["{}", r"\u{:04X}", r"\U{:08x}"]), min_size=7, max_size=7),
    st.from_regex(r"[sS][eE][rR][vV][iI][cC][eE]", fullmatch=True),
    st.sampled_from(["", "# x\n", "?s ?p ?o.", "?s ?p true", "BIND('''#''' AS ?service)", "{}"]),
)
def test_service_is_refused_however_it_is_spelt(forms, word, before):
    spelt = "".join(
        form.format(letter if form == "{}" else ord(letter))
        for form, letter in zip(forms, word, strict=True)
    )
    endpoint.check(f"ASK {{ {before} }}")
    with pytest.raises(InputError, match="SERVICE"):
        endpoint.check(f"ASK {{ {before}{spelt} SILENT ?unbound {{}} }}")


def test_a_query_is_stopped_at_each_limit_and_the_server_goes_on(unchanging):
    doubling = " ".join(f"BIND(CONCAT(?x{n}, ?x{n}) AS ?x{n + 1})" for n in range(31))
    cases = [
        (Limits(seconds=0.5), "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }", "time"),
        (Limits(memory_bytes=400 << 20), f"ASK {{ BIND('ab' AS ?x0) {doubling} }}", "memory"),
        (Limits(result_bytes=1000), "SELECT * { ?s ?p ?o }", "limit is 1,000"),
    ]
    for limits, query, cause in cases:
        with serving(unchanging, limits=limits) as running:
            before = set(psutil.Process().children())
            assert ask(running, COUNT).is_success
            workers = set(psutil.Process().children()) - before
            answer = ask(running, query)
            assert answer.status_code == 503
            assert cause in answer.json()["detail"]
            if cause in ("time", "memory"):
                assert any(not worker.is_running() for worker in workers)
            if cause != "memory":
                assert ask(running, COUNT).is_success


def test_ctrl_c_ends_a_running_query_with_an_answer_and_no_traceback(unchanging, capfd):
    endless = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
    with served_by_command(unchanging.location) as (running, process), ThreadPoolExecutor() as pool:
        assert ask(running, COUNT).is_success
        workers = psutil.Process(process.pid).children()
        before = sum(worker.cpu_times().user for worker in workers)
        answer = pool.submit(ask, running, endless)
        while sum(worker.cpu_times().user for worker in workers) < before + 0.3:
            assert not answer.done()
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert answer.result().status_code == 503
        assert process.wait() == 0
    assert "Traceback" not in capfd.readouterr().err
