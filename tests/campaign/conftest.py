import pytest

from tests.campaign.support import rate_by_truth, two_tools
from trustgraph import TrustStore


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
