import json

import polars as pl
import pyoxigraph as ox
import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner

from tests.campaign.support import rate_by_truth, results
from tests.support import shared
from trustgraph.cli import main
from trustgraph.errors import InputError
from trustgraph.evaluation.campaign import cube
from trustgraph.rdf import shacl, triples
from trustgraph.rdf.namespaces import DQV, QB, TG


@pytest.fixture(scope="module")
def report(finished):
    return finished.campaign().report()


@pytest.mark.parametrize(
    ("tool", "weighting", "standard", "expected"),
    [
        ("wide", "unweighted", "relaxed", (10 / 20, 10 / 20, 1 / 2, None)),
        ("wide", "weighted", "relaxed", (20 / 60, 20 / 30, 4 / 9, None)),
        ("narrow", "weighted", "relaxed", (1, 1, 1, None)),
        ("narrow", "unweighted", "strict", (10 / 20, 1, 2 / 3, 20 / 10)),
        ("narrow", "weighted", "strict", (20 / 30, 1, 4 / 5, 30 / 20)),
    ],
)
def test_measures_follow_formulas_1_to_3(report, tool, weighting, standard, expected):
    row = report.table().filter(tool=tool, weighting=weighting, standard=standard)
    found = row.select("precision", "pooled_recall", "f_measure", "maximum_pooled_recall").row(0)
    assert found == pytest.approx(expected)


def test_the_report_lists_wrong_links_properties_and_differences(report):
    assert report.wrong["tool"].to_list() == ["wide"] * 10
    narrow = report.properties.filter(tool="narrow", weighting="weighted", standard="relaxed")
    assert narrow.select("property", "value").rows() == [("dc:subject", 1), ("dcterms:spatial", 1)]
    relaxed = report.comparisons.filter(standard="relaxed")
    assert relaxed["difference"].to_list() == pytest.approx([2 / 3, 5 / 9])
    assert relaxed["p_value"].max() < 0.01
    assert not report.notes


def test_unsure_ratings_are_ignored_and_gaps_are_noted(campaign):
    campaign.sample()
    with pytest.raises(InputError, match="has been rated yet"):
        campaign.report()
    ids = dict(campaign.items("rater-1").select("record", "enrichment").rows())
    for number, codes in enumerate(["CFF", "CFF", "CFF", "I", "U"]):
        campaign.rate(ids[f"http://example.org/record/{number}"], "rater-1", *codes)
    report = campaign.report()
    assert set(report.table()["precision"]) == {3 / 4}
    assert [note[:12] for note in report.notes] == ["Only 5 of th", "Left out as ", "Agreement se"]


def test_a_rating_counts_for_every_tool_that_made_the_enrichment(campaign, store):
    campaign.sample(raters=["rater-1"])
    rate_by_truth(campaign)
    store.score(method="reputation")
    assert store.explain("wide")["trust"] == pytest.approx((20 + 1) / (60 + 2))
    assert store.explain("narrow")["trust"] == pytest.approx((30 + 1) / (30 + 2))
    assert not store.validate().problems


def test_the_page_stands_alone_and_keeps_text_as_text(store, tmp_path):
    campaign = store.campaign("<i>name")
    campaign.add("<script>tool", results(range(18, 22), literal="<img src=x>"))
    campaign.sample(raters=["rater-1", "rater-2"], overlap=4)
    rate_by_truth(campaign)
    for name in ("report.html", "report.ttl"):
        campaign.report().save(tmp_path / name)
        assert "rater-1" not in (tmp_path / name).read_text(encoding="utf-8")
    page = BeautifulSoup((tmp_path / "report.html").read_bytes(), "html.parser")
    assert len(page.select("svg")) == 4
    assert not page.select("script, img, i, link, [src], [href]")
    assert "<img src=x>" in page.text


def test_the_cube_passes_the_w3c_integrity_constraints(report, tmp_path):
    report.save(tmp_path / "cube.ttl")
    database, folder = ox.Store(), shared("vocabularies/qb-ic")
    database.load(path=tmp_path / "cube.ttl")
    for update in sorted(folder.glob("normalise-*.ru")):
        database.update(update.read_text())
    queries = [path for path in folder.glob("ic-*.rq") if len(path.suffixes) == 1]
    assert len(queries) == 20
    assert [path.name for path in queries if database.query(path.read_text())] == []


def test_the_cube_uses_only_declared_terms(report):
    data = cube.describe(report)
    used = pl.concat([data["p"], data["o"]]).unique()
    for namespace, declared in (
        (DQV, triples.from_oxigraph(ox.parse(path=shared("vocabularies/dqv.ttl")))),
        (QB, triples.from_oxigraph(ox.parse(path=shared("vocabularies/cube.ttl")))),
        (TG, triples.bundled("campaign.ttl")),
    ):
        assert set() < set(used.filter(used.str.contains(namespace.iri))) <= set(declared["s"])


@pytest.mark.parametrize("engine", ["shacl", "pyshacl"])
def test_the_shapes_pass_the_cube_and_catch_a_missing_value(report, engine):
    data = cube.describe(report)
    assert (data["p"] == DQV.value).sum() == 2 * 2 * 7 + len(report.properties)
    assert shacl.check(data, "campaign.ttl", engine).conforms
    assert not shacl.check(data.filter(pl.col("p") != DQV.value), "campaign.ttl", engine).conforms


def test_every_listing_prints_in_every_format(finished, tmp_path):
    def command(*arguments):
        result = CliRunner().invoke(main, ["campaign", *arguments, "--store", finished.location])
        assert result.exit_code == 0, result.output
        return result.stdout

    for listing in ("list", "coverage", "normalise", "progress", "agreement", "report"):
        assert json.loads(command(listing, "--format", "json"))
        assert command(listing, "--format", "csv").count("\n") > 1
        assert command(listing)
    assert "0.333 (" in command("report", "--output", str(tmp_path / "cube.nt"))
    assert finished.validate(tmp_path / "cube.nt").conforms


def test_with_nothing_strictly_true_the_maximum_recall_is_undefined(campaign, tmp_path):
    campaign.sample(2, "report")
    campaign.rate(campaign.missing()["enrichment"][0], "rater-1", "I")
    report = campaign.report()
    assert report.table()["maximum_pooled_recall"].count() == 0
    report.save(tmp_path / "report.ttl")
