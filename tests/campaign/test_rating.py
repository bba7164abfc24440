import zipfile

import openpyxl
import polars as pl
import pytest

from tests.campaign.support import rate_by_truth
from trustgraph.errors import InputError, NotFoundError
from trustgraph.evaluation.campaign.criteria import verdicts


def verdict(*answers):
    names = ("correctness", "name_match", "concept_match")
    rows = [[*answer, None, None][:3] for answer in answers]
    ratings = pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row")
    return verdicts(ratings.with_columns(enrichment=0)).select("relaxed", "strict").row(0)


@pytest.mark.parametrize(
    ("codes", "relaxed", "strict"),
    [
        pytest.param("CPF", True, False, id="1a Paris, the city"),
        pytest.param("CFN", True, False, id="1b Département de Paris, the city"),
        pytest.param("I", False, False, id="1c Paris in the USA"),
        pytest.param("CFF", True, True, id="1d Département de Paris, the département"),
        pytest.param("CPN", True, False, id="2a Jackson, Michael Jackson"),
        pytest.param("CFF", True, True, id="2b The Jackson Family, the family"),
        pytest.param("I", False, False, id="3 Bonnet, the hat"),
        pytest.param("CPF", True, False, id="4 France, the country"),
    ],
)
def test_appendix_b_examples_are_classed_as_section_5_defines(codes, relaxed, strict):
    assert verdict(codes) == (relaxed, strict)


def test_unsure_counts_for_nothing_and_raters_decide_by_majority():
    assert verdict("U") == verdict("CFF", "I") == (None, None)
    assert verdict("CFU") == (True, None)
    assert verdict("CPU") == (True, False)
    assert verdict("CFF", "U", "U") == (True, True)
    assert verdict("CFF", "CFB", "I") == (True, False)


def test_an_item_shows_the_text_beside_the_entity(campaign):
    campaign.sample()
    item = campaign.items("anybody").filter(record="http://example.org/record/0").row(0, named=True)
    assert item["text"][: item["start"]] == "Près de Prahava, vers "
    assert item["text"][item["start"] : item["end"]] == "Praha"
    shown = [item[name] for name in ("property", "label", "labels", "within", "description")]
    assert shown == ["dcterms:spatial", "Prague", "Praha", "Czechia, Europe", "A capital"]


def filled(path, answers):
    workbook = openpyxl.load_workbook(path)
    sheet = workbook["Ratings"]
    column = [cell.value for cell in sheet[1]].index("correctness") + 1
    for row, codes in answers.items():
        for offset, code in enumerate(codes):
            sheet.cell(row, column + offset, code)
    workbook.save(path)
    return path


def test_a_sheet_hides_the_tools_and_keeps_text_as_text(campaign, tmp_path):
    campaign.sample(raters=["../rater 1"])
    [path] = campaign.sheets(tmp_path / "sheets")
    assert path.parent == tmp_path / "sheets"
    with zipfile.ZipFile(path) as archive:
        text = archive.read("xl/sharedStrings.xml").decode()
    assert "wide" not in text and "narrow<" not in text and "narrow " not in text
    sheet = openpyxl.load_workbook(path)["Ratings"]
    [title] = [cell for row in sheet for cell in row if cell.value == "=1+1 <b>Map</b>"]
    assert title.data_type == "s"
    lists = {rule.formula1 for rule in sheet.data_validations.dataValidation}
    assert lists == {'"C,I,U"', '"F,P,U"', '"F,B,N,U"'}


def test_a_filled_in_sheet_is_read_back_and_never_written_over(campaign, tmp_path):
    campaign.sample(2, "report", raters=["rater-1"])
    [path] = campaign.sheets(tmp_path)
    filled(path, {2: "CFB", 3: "i", 4: ["Unsure"], 6: "IFF"})
    recorded = campaign.rate_all(path)
    assert (recorded.new, [place[-5:] for place in recorded.missing]) == (4, ["row 5", "row 7"])
    assert campaign.progress().rows() == [("rater-1", 6, 4, 2)]
    assert campaign.items("rater-1")["concept_match"].to_list() == ["B", *[None] * 5]
    assert campaign.rate_all(path).new == 0
    with pytest.raises(InputError, match="may hold ratings"):
        campaign.sheets(tmp_path)


def test_every_invalid_row_is_named_and_none_is_taken(campaign, tmp_path):
    campaign.sample(2, "report", raters=["rater-1"])
    [path] = campaign.sheets(tmp_path)
    with pytest.raises(InputError) as refusal:
        campaign.rate_all(filled(path, {2: "CFF", 3: "F", 4: "CBF", 5: "CF", 6: [None, "F"]}))
    assert [line.split(", row ")[1] for line in str(refusal.value).splitlines()[1:]] == [
        "3: 'F' is no code for correctness (use C, I or U).",
        "4: 'B' is no code for name match (use F, P or U).",
        "5: the concept match is missing.",
        "6: the correctness is missing.",
        "7: not rated yet.",
    ]
    assert campaign.progress()["rated"].sum() == 0


def test_the_latest_rating_stands_until_it_is_taken_back(campaign):
    campaign.sample(raters=["rater-1"])
    first = campaign.missing()["enrichment"][0]
    for codes in ("I", "CFF", "I"):
        campaign.rate(first, "rater-1", *codes, comment=codes)
        assert campaign.items("rater-1", first)["comment"].item() == codes
    campaign.retract(first, "rater-1")
    assert campaign.missing("rater-1")["enrichment"][0] == first


def test_ratings_by_strangers_or_of_nothing_are_refused(finished):
    campaign = finished.campaign()
    first = campaign.items("rater-1")["enrichment"][0]
    with pytest.raises(InputError, match="not one of rater-1, rater-2"):
        campaign.rate(first, "rater-3", "I")
    with pytest.raises(InputError, match="in no sample"):
        campaign.rate("e0", "rater-1", "I")
    with pytest.raises(InputError, match="correctness is missing"):
        campaign.rate(first, "rater-1", "")
    with pytest.raises(NotFoundError):
        campaign.items("rater-3")


def test_the_sheet_of_an_earlier_sample_can_still_be_read(campaign, tmp_path):
    campaign.sample(2, "report")
    [path] = campaign.sheets(tmp_path)
    campaign.sample(2, "report", seed=1)
    assert campaign.rate_all(filled(path, dict.fromkeys(range(2, 8), "I"))).new == 6
    campaign.sample(2, "report")
    assert campaign.progress().rows() == [(None, 6, 6, 0)]


def test_erasing_a_rater_leaves_the_tools_and_the_other_raters_work(campaign, store):
    campaign.sample(raters=["rater-1", "rater-2"], overlap=10)
    rate_by_truth(campaign)
    store.erase("rater-1")
    assert campaign.progress().rows() == [(None, 30, 0, 30), ("rater-2", 40, 40, 0)]
    assert campaign.coverage()["enrichments"].to_list() == [30, 60]
    assert campaign.states("rater-2")["enrichment"].equals(campaign.items("rater-2")["enrichment"])


def test_raters_see_skos_xl_labels_in_sheets_that_bear_their_names(store, tmp_path):
    (tmp_path / "aat.ttl").write_text(
        "@prefix xl: <http://www.w3.org/2008/05/skos-xl#> ."
        '<urn:x:1> xl:prefLabel <urn:x:term> . <urn:x:term> xl:literalForm "etchings"@en .'
    )
    store.import_files(tmp_path / "aat.ttl")
    campaign = store.campaign()
    campaign.add("tool", pl.DataFrame({"record": "r", "entity": "urn:x:1"}))
    campaign.sample(raters=["évaluateur 1/2"])
    assert campaign.items("évaluateur 1/2")["label"].to_list() == ["etchings"]
    assert [path.name for path in campaign.sheets(tmp_path)] == ["évaluateur 1%2F2.xlsx"]
