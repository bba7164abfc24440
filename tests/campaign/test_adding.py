import shutil

import polars as pl
import pytest

from tests.campaign.support import RECORDS, results
from trustgraph.errors import InputError, NotFoundError

EXAMPLE = (
    "http://data.theeuropeanlibrary.org/BibliographicResource/2000085482942;dcterms:spatial;"
    "http://dbpedia.org/resource/Prague;0.9;Praha\n"
)
START = "http://example.org/r;dc:creator;http://dbpedia.org/resource/A"


def literals(store, tmp_path, text):
    (tmp_path / "tool.csv").write_text(text, encoding="utf-8")
    store.campaign().add("tool", tmp_path / "tool.csv")
    store.campaign().sample()
    return set(store.campaign().items("anybody")["literal"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (EXAMPLE, {"Praha"}),
        (f"{START};;Doe, J.\r\n\r\n{START};0,5;Roe, R.\r\n", {"Doe, J.", "Roe, R."}),
        (f"{EXAMPLE}{START};1;Doe;Person\n", {"Praha", "Doe"}),
        (f'{START};;"Doe; Roe"\n', {"Doe; Roe"}),
        (f'{START};;"Doe" Jr\n', {'"Doe" Jr'}),
        (f'{START};;"Doe\n{START};;Roe"\n', {'"Doe', 'Roe"'}),
        ("urn:record:1;p;urn:entity:1;;Record;Entity\n", {"Record"}),
        (f"{START};;\n", {None}),
        (f"Record;Property;Entity;Confidence;Literal\n{EXAMPLE}", {"Praha"}),
        ("id,record,text,entity,score\n1,r,Ely,http://example.org/e,0.5\n2,r,Nod,,\n", {"Ely"}),
    ],
)
def test_results_are_read_as_tools_write_them(store, tmp_path, text, expected):
    assert literals(store, tmp_path, text) == expected


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{START};high;Doe", "row 2: the confidence 'high'"),
        (f"{START};1.5;Doe", "row 2: the confidence '1.5'"),
        ("http://example.org/r;dc:creator;Doe;;Doe", "row 2: the entity 'Doe' is not an IRI"),
        (";dc:creator;http://example.org/e;;Doe", "row 2: no record"),
        (EXAMPLE.replace(";", ","), "row 2: there are too few cells"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_added(store, tmp_path, line, cause):
    with pytest.raises(InputError, match=f"tool.csv, {cause}"):
        literals(store, tmp_path, EXAMPLE + line)
    with pytest.raises(NotFoundError, match="no campaign"):
        store.campaign().coverage()


def test_adding_again_in_another_order_adds_nothing(campaign):
    assert campaign.add("wide", results([*reversed(range(60)), 5])) == 0
    assert campaign.add("wide", results(range(55, 65)).to_pandas()) == 10
    assert campaign.coverage()["enrichments"].to_list() == [30, 65]


def test_coverage_is_by_tool_property_or_data_set(finished):
    campaign = finished.campaign()
    assert campaign.coverage().select("tool", "records", "coverage").rows() == [
        ("narrow", 30, 30 / 70),
        ("wide", 60, 60 / 70),
    ]
    wide = campaign.coverage("property").filter(tool="wide")
    assert wide.select("property", "enrichments").rows() == [
        ("dc:subject", 30),
        ("dcterms:spatial", 30),
    ]
    assert set(campaign.coverage("dataset")["dataset"]) == {"example.org"}


def test_the_store_alone_holds_the_campaign(campaign, store, tmp_path):
    strata, items = campaign.sample(12), campaign.items("anybody")
    shutil.rmtree(tmp_path / "store" / "cache")
    assert campaign.sample(12).equals(strata)
    assert campaign.items("anybody").equals(items)


def test_campaigns_are_apart_and_share_annotations(campaign, store):
    other = store.campaign('a "second" one')
    other.add("wide", results(range(3)))
    other.sample()
    assert store.campaigns().rows() == [('a "second" one', 1, True), ("default", 2, False)]
    assert store.status()["annotations"] == 90


def test_a_person_cannot_become_a_tool_nor_a_tool_a_rater(campaign):
    campaign.sample(raters=["rater-1"])
    with pytest.raises(InputError, match="already a person"):
        campaign.add("rater-1", results([1]))
    with pytest.raises(InputError, match="already a tool"):
        campaign.sample(raters=["wide"])


def test_records_come_one_from_each_run_of_each_group(store):
    rows = pl.DataFrame({"n": range(1005), "country": ["pl"] * 1000 + ["lu"] * 5})
    drawn = store.campaign().records(rows, size=10, by="country", seed=3)
    assert (drawn.filter(country="pl")["n"] // 100).to_list() == list(range(10))
    assert len(drawn.filter(country="lu")) == 5
    assert drawn.equals(store.campaign().records(rows, size=10, by="country", seed=3))
    assert not drawn.equals(store.campaign().records(rows, size=10, by="country", seed=4))


def test_records_of_the_store_are_grouped_by_their_aggregation(store, tmp_path):
    lines = (
        f"<r{n}> a edm:ProvidedCHO . <a{n}> edm:aggregatedCHO <r{n}> ; edm:provider 'p{n % 2}' ."
        for n in range(20)
    )
    prefix = "@prefix edm: <http://www.europeana.eu/schemas/edm/> .\n"
    (tmp_path / "edm.ttl").write_text(prefix + "\n".join(lines))
    store.import_files(tmp_path / "edm.ttl")
    drawn = store.campaign().records(size=3, by="edm:provider")
    assert sorted(drawn["edm:provider"]) == ["p0"] * 3 + ["p1"] * 3


def test_the_linker_is_a_tool_for_mentions_or_running_text(campaign):
    mentions = pl.DataFrame({"Record": "r", "Field": "dc:title", "Text": ["Czechia", "Nowhere"]})
    assert campaign.add("terms", mentions, link="popularity") == 1
    texts = pl.DataFrame({"record": "r", "field": "dc:title", "text": "From Prague in Czechia"})
    assert campaign.add("texts", texts, link="default", running_text=True) == 2
    assert {("terms + texts", 1), ("texts", 1)} < set(campaign.sample()["tools", "size"].rows())


def test_links_in_the_store_are_rated_where_they_are(store, tmp_path):
    (tmp_path / "records.ttl").write_text(RECORDS, encoding="utf-8")
    (tmp_path / "tags.csv").write_text("id,annotator,target,tag\nt1,volunteer-01,print,Czechia\n")
    store.import_files(tmp_path / "records.ttl", tmp_path / "tags.csv")
    added, campaign = store.link().added, store.campaign()
    assert campaign.add("trustgraph-linker") == added
    assert store.status()["annotations"] == added + 1
    campaign.sample()
    item = campaign.items("anybody").filter(record="t1")
    assert item.select("literal", "text", "label").rows() == [("Czechia",) * 3]
    with pytest.raises(InputError, match="no links by 'other'"):
        campaign.add("other")


def test_a_plain_list_of_records_keeps_its_first_line(store, tmp_path):
    iris = [f"http://example.org/record/{number}" for number in range(3)]
    (tmp_path / "records.txt").write_text("\n".join(iris))
    assert store.campaign().records(tmp_path / "records.txt")["record"].to_list() == iris
