import json

import pytest

from tests.semantics.support import wordnet
from tests.support import run
from trustgraph.errors import InputError, NotFoundError

EX = "http://example.org/"
THESAURUS = f"""
@prefix : <{EX}> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:animal skos:prefLabel "animal" .
:bird skos:prefLabel "bird", "vogel"@nl ; skos:broader :animal .
:owl skos:prefLabel "owl" ; skos:broader :bird .
:heron skos:prefLabel "heron" ; skos:broader :bird .
"""
RECORDS = {
    ("birder", "owl", "accept"): 3,
    ("birder", "tulip", "reject"): 2,
    ("gardener", "tulip", "accept"): 6,
    ("gardener", "tulips", "accept"): 1,
    ("gardener", "owl", "reject"): 1,
    ("eager", "owl", ""): 50,
}


@pytest.fixture
def tagged(store, load):
    rows = [
        f"{who},{who}-{word}-{n},{word},{verdict}\n"
        for (who, word, verdict), count in RECORDS.items()
        for n in range(count)
    ]
    load("annotator,target,tag,verdict\n" + "".join(rows))
    return store


def best(store, topic):
    return store.experts(topic)["annotator"][0]


def test_a_thesaurus_finds_people_for_broader_and_untagged_topics(tagged, load):
    load(THESAURUS, "birds.ttl")
    tagged.score(method="reputation")
    for topic in ("owl", " Animal", "vogel", "heron", f"{EX}heron"):
        assert tagged.experts(topic)["annotator"].to_list() == ["birder", "eager", "gardener"]
    assert tagged.experts("bird")["trust"][0] == pytest.approx(4 / 5)
    assert tagged.experts("heron")["trust"][0] == pytest.approx((2 + 1) / (2 + 2))
    assert best(tagged, "tulips") == "gardener"


def test_a_label_of_several_concepts_means_any_of_them(tagged, load):
    more = ':crane skos:altLabel "Crane" . :bird skos:narrower :crane .'
    more += ' :hoist skos:prefLabel "crane" .'
    load(THESAURUS + more, "birds.ttl")
    tagged.score(method="reputation")
    assert best(tagged, "crane") == "birder"


def test_wordnet_finds_people_for_a_word_that_nobody_has_used(tagged):
    tagged.score(method="reputation", wordnet=wordnet())
    assert (best(tagged, "eagle"), best(tagged, "daffodil")) == ("birder", "gardener")


def test_a_topic_is_found_as_a_word_of_a_longer_tag(store, load):
    load(
        "annotator,target,tag,verdict\nann,x,bird of paradise,accept\nbob,y,birdcage door,accept\n"
    )
    store.score(method="reputation")
    assert store.experts("bird").select("annotator", "closest").rows() == [
        ("ann", "bird of paradise")
    ]


def test_with_only_anonymous_tags_there_is_nobody_to_ask(store, load):
    load("annotator,target,tag,verdict\n,x,owl,accept\n")
    store.score(method="reputation")
    assert store.experts("owl").is_empty()


def test_unreviewed_tags_are_together_one_observation(tagged):
    tagged.score(method="reputation")
    eager = tagged.experts("owl").filter(annotator="eager")
    assert eager.select("uncertainty", "tags", "reviewed").row(0) == pytest.approx((2 / 3, 50, 0))


def test_an_unrelated_topic_gets_overall_reputations_and_a_warning(tagged):
    tagged.score(method="reputation")
    result = run(
        "experts", 'zzz ("} $text', "--store", tagged.location, "--limit", 1, "--format", "json"
    )
    assert [(row["annotator"], row["tags"]) for row in json.loads(result.stdout)] == [
        ("gardener", 0)
    ]
    assert "overall reputations" in result.stderr


def test_published_expertise_counts_broader_topics_in_full_and_similar_ones_in_part(tagged, load):
    load(THESAURUS, "birds.ttl")
    tagged.score(method="reputation")
    rows = tagged.query(
        "SELECT ?who ?label ?value "
        "{ [] hoonoh:from ?who ; hoonoh:toTopic/skos:prefLabel ?label ; hoonoh:value ?value }"
    )
    values = {(who.split("/")[-1], label): float(value) for who, label, value in rows.rows()}
    assert values["birder", "animal"] == pytest.approx(4 / 5)
    assert values["gardener", "tulip"] == pytest.approx((7 + 10 / 11) / (8 + 10 / 11), abs=1e-5)


def test_it_needs_scores_a_topic_and_a_limit(tagged):
    with pytest.raises(NotFoundError, match="trustgraph score"):
        tagged.experts("owl")
    tagged.score(method="reputation")
    with pytest.raises(InputError, match="Name a topic"):
        tagged.experts(" ")
    with pytest.raises(InputError, match="limit"):
        tagged.experts("owl", 0)
