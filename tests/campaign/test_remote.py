import shutil

import pytest
from polars.testing import assert_frame_equal

from tests.campaign.support import rate_by_truth, two_tools
from tests.remote import servers
from tests.support import program
from trustgraph import TrustStore


@pytest.mark.parametrize(
    ("serve", "name"), [(servers.oxigraph, "oxigraph"), (servers.virtuoso, "virtuoso-t")]
)
def test_a_remote_store_gives_the_same_report(finished, serve, name, tmp_path, monkeypatch):
    monkeypatch.setenv("TRUSTGRAPH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TRUSTGRAPH_USER", servers.USER)
    monkeypatch.setenv("TRUSTGRAPH_PASSWORD", servers.PASSWORD)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with serve(program(name), tmp_path) as url:
        campaign = two_tools(TrustStore(url), tmp_path)
        campaign.normalise(prefer=["example.org"])
        campaign.sample(10, "report", raters=["rater-1", "rater-2"], overlap=6)
        first = campaign.missing("rater-1")["enrichment"][0]
        campaign.rate(first, "rater-1", "U")
        rate_by_truth(campaign)
        shutil.rmtree(tmp_path / "home")  # as on another machine
        elsewhere = TrustStore(url)
        assert elsewhere.campaigns().equals(finished.campaigns())
        found = elsewhere.campaign().report()
    expected = finished.campaign().report()
    for part in ("measures", "wrong", "strata", "coverage"):
        assert_frame_equal(getattr(found, part), getattr(expected, part))
