"""Logging in, keeping secrets, and finding a store's other URLs."""

import base64
import logging
import pickle
from dataclasses import replace

import httpx
import pytest
from click.testing import CliRunner

from tests.remote.checks import batch, numbers_in
from tests.remote.proxy import Reply, proxy_to
from trustgraph import TrustStore
from trustgraph.cli import main
from trustgraph.errors import InputError, StoreError
from trustgraph.store import open_store
from trustgraph.store.remote import dialects

SECRET = "s3crét-word"
BASIC = "Basic " + base64.b64encode(f"curator:{SECRET}".encode()).decode()


def demanding(authorization):
    def behaviour(request, forward):
        if request.headers.get("authorization") == authorization:
            return forward(request)
        return Reply(401, headers={"WWW-Authenticate": 'Basic realm="store"'})

    return behaviour


def with_login(url):
    return url.replace("://", f"://curator:{SECRET}@")


@pytest.mark.parametrize(
    ("variables", "authorization"),
    [({"USER": "curator", "PASSWORD": SECRET}, BASIC), ({"TOKEN": "t0ken\n"}, "Bearer t0ken")],
)
def test_basic_and_bearer_come_from_the_environment(proxy, monkeypatch, variables, authorization):
    proxy.behaviour = demanding(authorization)
    with pytest.raises(StoreError, match="TRUSTGRAPH_PASSWORD"):
        open_store(proxy.url).entries()
    for name, value in variables.items():
        monkeypatch.setenv(f"TRUSTGRAPH_{name}", value)
    store = open_store(proxy.url)
    store.write([batch("a", 1)])
    assert numbers_in(store.reading()) == [1]


def test_a_digest_password_is_never_sent_as_it_is(virtuoso, monkeypatch):
    with proxy_to(virtuoso.url) as proxy:
        open_store(proxy.url).write([batch("a", 1)])
    sent = {request.headers.get("authorization", "none").split()[0] for request in proxy.requests}
    assert sent == {"none", "Digest"}
    monkeypatch.setenv("TRUSTGRAPH_PASSWORD", "wrong")
    with pytest.raises(StoreError, match="login is missing or wrong"):
        open_store(virtuoso.url).write([batch("b", 2)])


def test_no_secret_reaches_a_log_a_message_or_the_store(proxy, tags, caplog):
    caplog.set_level(logging.DEBUG)
    proxy.behaviour, url = demanding(BASIC), with_login(proxy.url)
    shown = ""
    for command in (
        ["status"],
        ["import", str(tags)],
        ["score", "--method=reputation"],
        ["publish", url],
    ):
        result = CliRunner().invoke(main, [*command, "--store", url])
        assert result.exit_code == 0, result.output
        shown += result.output
    sent = b"".join(request.path.encode() + request.body for request in proxy.requests).decode()
    for secret in ("s3cr", BASIC.split()[1], open_store(url).key.hex()):
        assert secret not in shown + caplog.text + sent


def test_a_server_that_quotes_the_login_is_not_quoted(proxy):
    proxy.behaviour = lambda *_: Reply(400, f"bad {BASIC} {SECRET} t0ken".encode())
    with pytest.raises(StoreError, match=r"query answered 400: bad Basic \*\*\* \*\*\* \*\*\*\.$"):
        open_store(with_login(proxy.url) + "?access-token=t0ken").entries()


@pytest.mark.parametrize("url", ["http://curator:s3cr/et@127.0.0.1/", "http://", "http://[s3cr"])
def test_a_broken_url_is_refused_without_being_shown(url):
    with pytest.raises(InputError, match="must be a URL") as refusal:
        TrustStore(url)
    assert "s3cr" not in str(refusal.value)


def test_a_location_shows_no_login_and_still_reopens_the_store(proxy):
    proxy.behaviour = demanding(BASIC)
    location = pickle.loads(pickle.dumps(TrustStore(with_login(proxy.url)).location))
    assert location == proxy.url
    assert TrustStore(location).status()["annotations"] == 0


def test_a_redirect_is_reported_and_not_followed(oxigraph, proxy, monkeypatch):
    monkeypatch.setenv("TRUSTGRAPH_TOKEN", "t0ken")
    with proxy_to(oxigraph.url) as other:
        proxy.behaviour = lambda *_: Reply(307, headers={"Location": other.url})
        with pytest.raises(StoreError, match=f"points to {other.url}"):
            open_store(proxy.url).entries()
    assert not other.requests


def test_the_target_of_publish_can_have_a_login_of_its_own(proxy, scored, monkeypatch):
    monkeypatch.setenv("TRUSTGRAPH_TARGET_TOKEN", "t0ken")
    proxy.behaviour = demanding("Bearer t0ken")
    assert scored.publish(proxy.url).triples


def test_a_working_stores_login_is_not_sent_to_another_host(proxy, oxigraph, tags, monkeypatch):
    monkeypatch.setenv("TRUSTGRAPH_TOKEN", "t0ken")
    working = TrustStore(oxigraph.url.replace("127.0.0.1", "localhost"))
    working.import_files(tags)
    proxy.behaviour = demanding("Bearer t0ken")
    with pytest.raises(StoreError, match="401"):
        working.publish(proxy.url)


@pytest.mark.parametrize("data_path", ["/bulk", None])
def test_the_update_and_data_urls_can_be_given(proxy, oxigraph, tags, data_path):
    def moved(request, forward):
        path = request.path.replace("/change", "/update").replace("/bulk", "/store")
        return forward(replace(request, path=path))

    proxy.behaviour, root = moved, proxy.url.removesuffix("/query")
    urls = [
        f"--store-update-url={root}/change",
        f"--store-data-url={(data_path and root + data_path) or 'none'}",
    ]
    result = CliRunner().invoke(main, ["import", str(tags), "--store", proxy.url, *urls])
    assert result.exit_code == 0, result.output
    paths = {request.path.partition("?")[0] for request in proxy.requests}
    assert paths == {"/query", "/change", data_path} - {None}
    assert TrustStore(oxigraph.url).status()["annotations"] == 120


@pytest.mark.parametrize(
    ("url", "update", "data"),
    [
        ("example.org/query", "/update", "/store"),
        ("example.org/tags/sparql", "/tags/update", "/tags/data"),
        (
            "example.org/repositories/t",
            "/repositories/t/statements",
            "/repositories/t/rdf-graphs/service",
        ),
        ("example.org/api/tags", "/api/tags", None),
        ("t.neptune.example.org/sparql", "/sparql", "/sparql/gsp/"),
        ("example.org/blazegraph/namespace/t/sparql", "/blazegraph/namespace/t/sparql", None),
    ],
)
def test_the_other_urls_follow_from_the_query_url(url, update, data):
    answer = httpx.Response(200, request=httpx.Request("POST", f"https://{url}"))
    dialect = dialects.recognise(answer, has_login=False)
    assert (dialect.update, dialect.graph_store) == (update, data)
