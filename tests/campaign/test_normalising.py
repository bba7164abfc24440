import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.campaign.support import results
from trustgraph.errors import InputError
from trustgraph.evaluation.campaign.normalising import PREFERRED, mapping

CITY, COUNTY = "<https://sws.geonames.org/2988507/>", "<https://sws.geonames.org/2968815/>"
DBPEDIA, WIKIDATA = "<http://dbpedia.org/resource/Paris>", "<http://www.wikidata.org/entity/Q90>"
LOCAL = "<http://example.org/paris>"


def mapped(entities, links, prefer=PREFERRED):
    frame = pl.DataFrame(links, {"s": pl.String, "o": pl.String}, orient="row")
    rows = mapping(pl.Series(entities), frame, prefer).rows()
    return {entity: (canonical, outcome) for entity, canonical, outcome in rows}


def test_links_are_followed_both_ways_through_chains_and_cycles():
    links = [(WIKIDATA, LOCAL), (WIKIDATA, DBPEDIA), (DBPEDIA, LOCAL), (CITY, DBPEDIA)]
    assert mapped([LOCAL, CITY], links) == {LOCAL: (CITY, "mapped"), CITY: (CITY, "preferred")}
    assert mapped([LOCAL], links, ["dbpedia.org"]) == {LOCAL: (DBPEDIA, "mapped")}


def test_two_members_of_a_preferred_data_set_are_never_merged():
    links = [(DBPEDIA, CITY), (DBPEDIA, COUNTY), (WIKIDATA, CITY), (WIKIDATA, DBPEDIA)]
    assert mapped([CITY, COUNTY, WIKIDATA, DBPEDIA], links, ["geonames.org"]) == {
        CITY: (CITY, "preferred"),
        COUNTY: (COUNTY, "preferred"),
        WIKIDATA: (CITY, "mapped"),
        DBPEDIA: (DBPEDIA, "ambiguous"),
    }


def test_the_spellings_of_one_iri_agree():
    spellings = [CITY, "<http://www.geonames.org/2988507>", "<http://geonames.org/2988507/paris>"]
    assert len(set(mapped(spellings, []).values())) == 1


def test_entities_outside_the_preferred_data_sets_still_agree():
    assert set(mapped([LOCAL, WIKIDATA], [(LOCAL, WIKIDATA)]).values()) == {(LOCAL, "unmapped")}


NODES = [CITY, COUNTY, DBPEDIA, WIKIDATA, LOCAL, "<urn:x:1>", "<urn:x:2>"]


@given(st.lists(st.tuples(st.sampled_from(NODES), st.sampled_from(NODES)), max_size=8))
def test_an_entity_maps_only_to_what_it_is_linked_to_in_any_order(links):
    found = mapped(NODES, links)
    assert found == mapped(NODES[::-1], [link[::-1] for link in links[::-1]])
    for entity, (canonical, _) in found.items():
        reached = {entity}
        for _ in NODES:
            reached |= {end for link in links if reached & set(link) for end in link}
        assert canonical in reached
        assert found[canonical][0] == canonical


def test_named_properties_make_tools_agree_and_the_rest_is_listed(store, tmp_path):
    (tmp_path / "links.nt").write_text(
        '<http://www.wikidata.org/entity/Q1> <http://www.wikidata.org/prop/direct/P1566> "1" .\n'
        "<http://www.wikidata.org/entity/Q2> <http://www.w3.org/2002/07/owl#sameAs> "
        "<http://sws.geonames.org/2/> .\n"
    )
    store.import_files(tmp_path / "links.nt")
    campaign = store.campaign()
    campaign.add("a", results([1, 2, 3], "http://www.wikidata.org/entity/Q{}"))
    campaign.add("b", results([1, 2, 3], "http://sws.geonames.org/{}/", literal="PRAHA"))
    assert campaign.sample().filter(tools="a + b")["size"].item() == 1

    counts = campaign.normalise(via=["wdt:P1566"])
    assert counts.rows() == [("a", "wikidata.org", 0, 2, 0, 1), ("b", "geonames.org", 3, 0, 0, 0)]
    assert campaign.unmapped().rows() == [("http://www.wikidata.org/entity/Q3", "unmapped", 1, "a")]
    assert campaign.sample().filter(tools="a + b")["size"].item() == 2

    campaign.normalise(prefer=["https://www.wikidata.org/"])
    assert campaign.unmapped()["entity"].to_list() == ["http://sws.geonames.org/3/"]
    with pytest.raises(InputError, match="No statement"):
        campaign.normalise(via=["skos:closeMatch"])
