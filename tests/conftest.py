import pytest
from hypothesis import settings

from trustgraph import TrustStore

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture
def store(tmp_path):
    with TrustStore(tmp_path / "store") as store:
        yield store
