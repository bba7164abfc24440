import math
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.linking.conftest import KB, linked
from trustgraph.errors import InputError, NotFoundError
from trustgraph.linking.cache import dictionary_of
from trustgraph.linking.confidence import confidence
from trustgraph.linking.configuration import CONFIGURATIONS
from trustgraph.linking.context import Ties
from trustgraph.linking.linker import analyse
from trustgraph.linking.mentions import complete
from trustgraph.store import open_store

both = pytest.mark.parametrize("options", [{}, {"configuration": "thesis"}], ids=str)


def analysed(store, configuration, **columns):
    mentions = complete(pl.DataFrame({"record": "r", "is_picked": True, **columns}))
    return analyse(mentions, dictionary_of(open_store(store.location)), configuration)


def scores(analysis, name):
    found = analysis.candidates.select(
        pl.col("entity").str.strip_prefix(KB), pl.col("scores").struct[name]
    )
    return dict(found.rows())


def test_confidence_is_that_of_table_6_with_its_misprints_corrected():
    rows = pl.DataFrame(
        [
            (1.0, 0.5, "key term", 0.96, 0.0),
            (1.0, 1.0, "text", 0.0, 0.33),
            (0.35, 1.0, "text", 0.0, 0.33),
            (1.0, 0.5, "text", 0.0, 0.0),
            (0.35, 0.5, "text", 0.0, 0.0),
        ],
        orient="row",
    )
    found = rows.select(confidence(*map(pl.col, rows.columns))).to_series()
    assert found.to_list() == pytest.approx([0.672, 0.578, 0.448, 0.412, 0.282])


def test_a_term_that_two_sources_agree_on_gains_confidence(world):
    analysis = analysed(
        world,
        CONFIGURATIONS["default"],
        text=["drum", "drum", "organ"],
        source=["ocr", "user", "ocr"],
    )
    agreed, _, alone = analysis.spots["confidence"]
    assert agreed - alone == pytest.approx((2 / 2 - 1 / 2) / 5)


@both
def test_context_outweighs_popularity_and_stays_in_its_record(world, options):
    found = linked(world, "Paris", "Dallas", "Paris", record=[1, 1, 2], options=options)
    assert found == ["paris-tx", "dallas", "paris"]


@both
def test_segments_see_their_record_and_not_each_other(world, options):
    apart = linked(world, "Paris", "Texas", "Paris", segment=["1", "1", "2"], options=options)
    assert apart == ["paris-tx", "texas", "paris"]
    assert linked(world, "Texas", "Paris", segment=[None, "1"], options=options)[1] == "paris-tx"
    assert linked(world, "Texas", "Paris", segment=["1", None], options=options)[1] == "paris"


@both
def test_words_of_a_description_decide(world, options):
    found = linked(
        world, "Jaguar", "rainforest", "Jaguar", "engines", record=[1, 1, 2, 2], options=options
    )
    assert found == ["cat", None, "car", None]


def test_a_link_in_the_vocabulary_decides(world):
    assert linked(world, "Jaguar", "Coventry") == ["car", "coventry"]


@both
def test_a_family_name_refers_to_the_person_named_in_full(load, options):
    store = load("""
        :mick a foaf:Person ; rdfs:label "Mick Jagger" .
        :dean a foaf:Person ; rdfs:label "Dean Jagger" ; skos:altLabel "Ira Dean Jagger" .
    """)
    assert linked(store, "Jagger", "Mick Jagger", options=options) == ["mick", "mick"]


@both
def test_the_linker_abstains_between_equals(world, options):
    assert linked(world, "Twinville", options=options) == [None]
    assert linked(world, "Twinville", "Ohio", options=options)[0] == "twin-1"


def test_the_margin_is_the_lead_over_the_runner_up(world):
    first, second = world.link_candidates(["Paris"])["score"]
    link = world.link(pl.DataFrame({"text": ["Paris"]})).links.row(0, named=True)
    assert (link["score"], link["margin"]) == pytest.approx((first, first - second), abs=1e-4)


def test_a_field_says_what_kind_of_entity_to_expect(world):
    found = linked(
        world,
        "Viola",
        "Viola",
        "organ",
        field=["dcterms:spatial", "dc:type", "spatial"],
        record=[1, 2, 3],
    )
    assert found == ["viola-oh", "viola", None]


def test_dates_rule_out_the_unborn_and_the_long_dead(world):
    found = linked(
        world,
        "Smit, Jan",
        "Jan Smit",
        field="dc:creator",
        date=["c. 1640", "1950-01-01"],
        record=[1, 2],
    )
    assert found == ["elder", "younger"]


def test_the_top_of_a_large_thesaurus_is_too_general(load):
    kinds = "".join(f':k{n} skos:prefLabel "kind {n}" ; skos:broader :tool .' for n in range(60))
    store = load(
        kinds + ':thing rdfs:label "thing" . :tool rdfs:label "tool" ; skos:broader :thing .'
    )
    assert linked(store, "thing", "tool") == [None, "tool"]


def test_a_block_list_bars_everything_below_its_entries(world):
    assert linked(world, "Paris", "Lyon", options={"block": [f"{KB}france"]}) == ["paris-tx", None]
    with pytest.raises(NotFoundError, match="to block"):
        linked(world, "Paris", options={"block": [f"{KB}atlantis"]})


def test_the_three_link_analyses_follow_equations_15_to_18(load):
    store = load("""
        :both rdfs:label "x" ; :to :a, :b . :a rdfs:label "a" ; :to :both, :one .
        :b rdfs:label "b" ; :to :both .
        :one rdfs:label "x" ; :to :a .
        :via rdfs:label "x" ; :to :hub . :hub rdfs:label "hub" ; :to :via, :c .
        :c rdfs:label "c" ; :to :hub .
        :far rdfs:label "x" ; :to :step . :step rdfs:label "step" ; :to :c .
        :c2 rdfs:label "c" ; :to :split . :c3 rdfs:label "c" ; :to :split .
        :split rdfs:label "x" ; :to :c2, :c3 .
    """)
    mentions = complete(pl.DataFrame({"record": "r", "text": ["x", "a", "b", "c"]}))
    at_once = replace(CONFIGURATIONS["thesis"], ordered=False)
    analysis = analyse(mentions, dictionary_of(open_store(store.location)), at_once, keep=9)

    def support(name):
        found = scores(analysis, name)
        return {x: found[x] / 0.8 for x in ("both", "one", "via", "far", "split") if found[x]}

    # Terms reached over candidates reached: 2/2, 1/1, and 1/2 for the one with two rivals.
    assert support("direct links") == {"both": 1, "one": 1, "split": 0.5}
    assert support("symmetric links") == {"via": 1}
    assert support("unidirectional links") == {"far": 1}


BANDS = """
    :rock rdfs:subClassOf :music . :sixties rdfs:subClassOf :rock .
    :firm rdfs:label "Apple" ; a foaf:Organization .
    :apple-band rdfs:label "Apple (band)" ; a foaf:Organization, :rock .
    :lion-band rdfs:label "Lion" ; a :rock ; skos:altLabel "The Lions" .
    :other-band rdfs:label "Zebra" ; a :sixties .
    :lion-system rdfs:label "Lion" .
"""


def test_the_topics_of_losers_count_against_later_candidates(load):
    store, thesis = load(BANDS), CONFIGURATIONS["thesis"]
    columns = {"text": ["Apple", "Lion"], "field": ["publisher", None]}
    analysis = analysed(store, thesis, **columns)
    assert scores(analysis, "negative")["lion-band"] == pytest.approx(
        -math.log(2) / math.log(3), abs=1e-3
    )
    assert analysis.spots["entity"][1] == f"{KB}lion-system"
    for lacking in (replace(thesis, negative=0), replace(thesis, ordered=False)):
        assert analysed(store, lacking, **columns).spots["entity"][1] == f"{KB}lion-band"


@settings(max_examples=25)
@given(st.lists(st.tuples(*[st.integers(0, 2)] * 4), min_size=1, max_size=12))
def test_pooled_context_equals_comparing_every_pair(rows):
    frame = pl.DataFrame(rows, ["outer", "segment", "word", "entity"], orient="row").with_row_index(
        "row"
    )
    frame = frame.with_columns(scope=pl.col("outer") + 3 * pl.col("segment"))
    frame = frame.with_columns(term=3 * pl.col("scope") + pl.col("word"))
    ties = Ties(frame, pl.DataFrame({"entity": [0, 1, 2], "node": [7, 7, 8]}))
    sent = np.arange(1.0, len(rows) + 1)
    expected = [
        sum(
            sent[other["row"]]
            for other in frame.to_dicts()
            if other["scope"] in (one["scope"], one["outer"])
            and other["term"] != one["term"]
            and (other["entity"] == 2) == (one["entity"] == 2)
        )
        for one in frame.to_dicts()
    ]
    assert ties.per_row(ties.received(sent[ties.rows])).tolist() == expected


@settings(max_examples=5)
@given(
    st.permutations(["Paris", "PARIS", "Twinville", "Dallas", "Lyon", "Viola", "Jaguar", "Ohio"])
)
def test_the_order_of_rows_makes_no_difference(world, texts):
    def links(order):
        return world.link(pl.DataFrame({"id": order, "text": order, "record": "r"})).links.sort(
            "id"
        )

    assert links(texts).equals(links(sorted(texts)))


def test_an_unknown_configuration_is_refused_with_the_choices(world):
    with pytest.raises(InputError, match="default, thesis, popularity"):
        world.link(configuration="best")
