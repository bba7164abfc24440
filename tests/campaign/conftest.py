import pytest

from tests.campaign.support import RECORDS, rate_by_truth, results
from trustgraph import TrustStore


def two_tools(store, folder):
    """Both link records 0 to 19; `wide` alone 20 to 59, and `narrow` alone 60 to 69."""
    (folder / "records.ttl").write_text(RECORDS, encoding="utf-8")
    store.import_files(folder / "records.ttl")
    campaign = store.campaign()
    campaign.add("wide", results(range(60)))
    campaign.add("narrow", results([*range(20), *range(60, 70)]))
    return campaign


@pytest.fixture
def campaign(store, tmp_path):
    return two_tools(store, tmp_path)


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A store whose campaign has ten of each agreement set rated. Only read it."""
    folder = tmp_path_factory.mktemp("finished")
    store = TrustStore(folder / "store")
    campaign = two_tools(store, folder)
    campaign.sample(10, "report", raters=["rater-1", "rater-2"], overlap=6)
    rate_by_truth(campaign)
    return store
