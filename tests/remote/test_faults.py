"""Through a proxy that fails, nothing is lost and no result is wrong."""

import itertools
import json
import random
import re
import threading
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from urllib.parse import urlencode

import pytest

from tests.remote import proxy as faults
from tests.remote.checks import OPINION, assert_same_scores, batch, numbered, numbers_in, score
from tests.remote.proxy import Reply, dying_after, proxy_to
from trustgraph import TrustStore
from trustgraph.errors import StoreError
from trustgraph.rdf import terms, triples
from trustgraph.store import Batch, Connection, locate, open_store
from trustgraph.store.remote import http


def capped(most):
    def behaviour(request, forward):
        reply = forward(request)
        if not request.query:
            return reply
        answer = json.loads(reply.body)
        del answer["results"]["bindings"][most:]
        return replace(reply, body=json.dumps(answer).encode())

    return behaviour


@pytest.mark.parametrize("fault", faults.FAULTS, ids=lambda fault: fault.__name__)
def test_a_fault_in_every_other_request_is_overcome(proxy, oxigraph, fault):
    turns = itertools.cycle([fault, faults.honest])
    proxy.behaviour = lambda *call: next(turns)(*call)
    store = open_store(proxy.url)
    store.write([batch("a", 1, 2, 3, 4)])
    score(store, 10, 11)
    score(store, 12, 13)
    assert numbers_in(store.reading()) == [1, 2, 3, 4, 12, 13]
    assert oxigraph.count("?s <urn:example:p> ?o") == 6


def test_a_campaign_is_imported_scored_and_published_through_all_faults(server, tags, scored):
    chance = random.Random(0)

    def flaky(request, forward):
        fault = chance.choice(faults.FAULTS) if chance.random() < 0.1 else faults.honest
        return fault(request, forward)

    with proxy_to(server.url) as proxy:
        proxy.behaviour, store = flaky, TrustStore(proxy.url)
        store.import_files(tags)
        store.score(method="reputation")
        assert_same_scores(store, scored)
        store.publish(proxy.url)
    assert server.count(OPINION) == 2 * 120


@pytest.mark.parametrize("fault", faults.FAULTS, ids=lambda fault: fault.__name__)
def test_a_lasting_fault_is_an_error_after_a_bounded_number_of_attempts(proxy, fault):
    proxy.behaviour = fault
    with pytest.raises(StoreError, match="No usable answer"):
        open_store(proxy.url).entries()
    assert len(proxy.requests) == len(http.PAUSES) + 1


def test_a_run_cut_off_at_any_write_leaves_whole_scores_and_the_next_cleans_up(server):
    direct, outcomes = open_store(server.url), []
    direct.write([batch("a", 1)])
    with proxy_to(server.url) as proxy:
        for writes in itertools.count():
            score(direct, 10, 11)
            assert server.count("?s <urn:example:p> ?o") == 3
            proxy.behaviour = dying_after(writes)
            with suppress(StoreError):
                score(open_store(proxy.url), 20, 21, 22, 23)
                break
            outcomes.append(tuple(numbers_in(direct.reading())))
    assert set(outcomes) == {(1, 10, 11), (1, 20, 21, 22, 23)}


def test_a_replacement_of_batches_cut_off_at_any_write_is_all_or_nothing(proxy, oxigraph):
    direct, outcomes = open_store(oxigraph.url), []
    for writes in itertools.count():
        direct.write([batch("a", 1, 2), batch("b", 2, 3)], remove=["a", "b", "c"])
        assert not oxigraph.count('?s ?p "4"')
        proxy.behaviour = dying_after(writes)
        with suppress(StoreError):
            open_store(proxy.url).write([batch("c", 4, 5)], remove=["a"])
            break
        outcomes.append((*numbers_in(direct.reading()), *(one.id for one in direct.entries())))
    assert set(outcomes) == {(1, 2, 3, "a", "b"), (2, 3, 4, 5, "b", "c")}
    assert not oxigraph.count('?s ?p "1"')


def test_an_upload_that_is_accepted_and_lost_is_noticed(proxy, oxigraph):
    def losing(request, forward):
        if not request.is_upload:
            return forward(request)
        faults.dropped_midway(request, forward)
        return Reply(204)

    store = open_store(proxy.url)
    score(store, 10)
    proxy.behaviour = losing
    with pytest.raises(StoreError, match="1 of the 2 triples"):
        score(store, 11, 12)
    assert numbers_in(store.reading()) == [10]
    assert oxigraph.count("?s <urn:example:p> ?o") == 1


def test_a_silent_row_cap_is_paged_around(proxy):
    store = open_store(proxy.url)
    store.write([batch("a", *range(25))])
    proxy.behaviour = capped(7)
    assert numbers_in(store.reading()) == list(range(25))


def test_pages_go_by_key_where_the_order_changes_between_requests(server):
    def shuffling(request, forward):
        if "OFFSET" in request.query:
            query = re.sub(r"LIMIT \d+ OFFSET \d+", "LIMIT 7", request.query)
            graphs = re.findall(rb"&?default-graph-uri=[^&]*", request.body)
            request = replace(
                request, body=b"&".join([*graphs, urlencode({"query": query}).encode()])
            )
        reply = forward(request)
        return capped(7)(request, lambda _: reply) if reply.status == 200 else reply

    words = [terms.constant(f"{word} {n}") for word in ("é", "東", "z") for n in range(9)]
    data = triples.of(("<urn:example:s>", "<urn:example:p>", word) for word in words)
    open_store(server.url).write([Batch("a", "import", "a", data)])
    with proxy_to(server.url) as proxy, open_store(proxy.url).reading() as reader:
        proxy.behaviour = shuffling
        assert sorted(reader.select("SELECT ?s ?o { ?s ?p ?o }")["o"]) == sorted(words)
        with pytest.raises(StoreError, match="as many rows as it counts"):
            reader.query("SELECT ?o { ?s ?p ?o } ORDER BY ?o")


def test_a_timeout_that_looks_like_an_empty_result_is_an_error(proxy):
    store = open_store(proxy.url)
    store.write([batch("a", 1)])
    with store.reading() as reader:
        proxy.behaviour = capped(0)
        with pytest.raises(StoreError, match="time limit"):
            reader.select("SELECT * { ?s ?p ?o }")


def test_a_reader_whose_scores_are_replaced_gets_an_error_and_not_a_part(oxigraph):
    store = open_store(oxigraph.url)
    score(store, 10)
    reading = store.reading()
    score(store, 11)
    with pytest.raises(StoreError, match="while this one was reading"):
        numbers_in(reading)


def test_of_two_machines_that_score_the_later_wins(oxigraph, tmp_path, monkeypatch):
    first = open_store(oxigraph.url)
    monkeypatch.setenv("TRUSTGRAPH_HOME", str(tmp_path / "elsewhere"))
    with pytest.raises(StoreError, match="overtaken"), first.scoring() as scoring:
        score(open_store(oxigraph.url), 20)
        scoring.replace_scores([numbered(10)])
    assert numbers_in(first.reading()) == [20]
    assert oxigraph.count("?s <urn:example:p> ?o") == 1


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(proxy, monkeypatch, as_date):
    later = format_datetime(datetime.now(UTC) + timedelta(seconds=100), usegmt=True)
    pauses, refusals = [], [Reply(429, headers={"Retry-After": later if as_date else "100"})]
    monkeypatch.setattr(http.time, "sleep", pauses.append)
    proxy.behaviour = lambda request, forward: refusals.pop() if refusals else forward(request)
    assert open_store(proxy.url).exists
    assert pauses == [pytest.approx(100, abs=50)]


def test_a_silent_endpoint_times_out(proxy):
    over = threading.Event()
    proxy.behaviour = lambda *_: over.wait(60) and None
    try:
        with pytest.raises(StoreError, match=r"silent for 0\.1 s"):
            open_store(locate(proxy.url, Connection(timeout=0.1))).entries()
    finally:
        over.set()


def test_without_a_graph_store_triples_go_in_as_updates(server):
    texts = [f'\\u0022 }} $graph é😀 "{number}"\n' for number in range(1100)]
    data = triples.of(
        (f"<urn:example:{n}>", "<urn:p>", terms.constant(t)) for n, t in enumerate(texts)
    )
    with proxy_to(server.url) as proxy:
        proxy.behaviour = lambda request, forward: (
            Reply(404) if request.is_upload else forward(request)
        )
        store = open_store(proxy.url)
        store.write([Batch("a", "import", "a", data)])
        assert store.triples_of("a").sort("s").equals(data.sort("s"))


def test_an_upload_that_is_too_large_is_split(proxy):
    def limited(request, forward):
        return Reply(413) if request.is_upload and len(request.body) > 1000 else forward(request)

    proxy.behaviour, store = limited, open_store(proxy.url)
    store.write([batch("a", *range(100))])
    assert numbers_in(store.reading()) == list(range(100))


def test_an_endpoint_that_ignores_the_data_set_is_refused(virtuoso):
    def ignoring(request, forward):
        return forward(replace(request, body=request.body.replace(b"-graph-uri=", b"=")))

    with proxy_to(virtuoso.url) as proxy, pytest.raises(StoreError, match="ignores"):
        proxy.behaviour = ignoring
        open_store(proxy.url).reading()
