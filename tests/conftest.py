import pytest
from hypothesis import settings

from trustgraph import TrustStore

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_home(tmp_path_factory):
    """No test reads or writes the files that the user keeps for their endpoints."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRUSTGRAPH_HOME", str(tmp_path_factory.mktemp("home")))
        patch.delenv("TRUSTGRAPH_STORE", raising=False)
        yield


@pytest.fixture
def store(tmp_path):
    with TrustStore(tmp_path / "store") as store:
        yield store


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The scored demo, shared between tests: read it, and do not write to it."""
    store = TrustStore(tmp_path_factory.mktemp("demo") / "store")
    store.demo()
    return store


@pytest.fixture
def load(store, tmp_path):
    """Import text into `store` as a file of this name."""

    def load(text, name="tags.csv", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return store.import_files(tmp_path / name, **options)

    return load
