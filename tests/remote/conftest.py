import pytest

from benchmarks.generators import campaign
from tests.remote import servers
from tests.remote.proxy import proxy_to
from tests.support import program
from trustgraph import TrustStore
from trustgraph.store.remote import http


@pytest.fixture(autouse=True)
def environment(tmp_path, monkeypatch):
    monkeypatch.setenv("TRUSTGRAPH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TRUSTGRAPH_USER", servers.USER)
    monkeypatch.setenv("TRUSTGRAPH_PASSWORD", servers.PASSWORD)
    monkeypatch.delenv("TRUSTGRAPH_TOKEN", raising=False)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(http, "PAUSES", [0] * len(http.PAUSES))


@pytest.fixture(scope="package")
def running_oxigraph(tmp_path_factory):
    with servers.oxigraph(program("oxigraph"), tmp_path_factory.mktemp("oxigraph")) as url:
        yield servers.Server(url)


@pytest.fixture(scope="package")
def running_virtuoso(tmp_path_factory):
    with servers.virtuoso(program("virtuoso-t"), tmp_path_factory.mktemp("virtuoso")) as url:
        yield servers.Server(url)


@pytest.fixture
def oxigraph(running_oxigraph):
    running_oxigraph.clear()
    return running_oxigraph


@pytest.fixture
def virtuoso(running_virtuoso):
    running_virtuoso.clear()
    return running_virtuoso


@pytest.fixture(params=["oxigraph", "virtuoso"])
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["embedded", "oxigraph", "virtuoso"])
def location(request, tmp_path):
    if request.param == "embedded":
        return tmp_path / "embedded"
    return request.getfixturevalue(request.param).url


@pytest.fixture
def proxy(oxigraph):
    with proxy_to(oxigraph.url) as proxy:
        yield proxy


@pytest.fixture(scope="package")
def tags(tmp_path_factory):
    """A simulated campaign of 120 annotations."""
    path = tmp_path_factory.mktemp("tags") / "tags.csv"
    campaign(120, reviewed=0.5).write_csv(path)
    return path


@pytest.fixture(scope="package")
def scored(tags, tmp_path_factory):
    """That campaign in an embedded store, which no test may change."""
    store = TrustStore(tmp_path_factory.mktemp("scored"))
    store.init(institution="Musée 東京", licence="https://creativecommons.org/licenses/by/4.0/")
    store.import_files(tags)
    store.score(method="reputation")
    return store
