"""The methods that group reviews by a key and weigh them by a kernel."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Indel

from tests.methods.support import EX, campaign, estimate, given_order, opinions, tag
from trustgraph.logic import Opinion, base_rate_discounting, cumulative_fusion
from trustgraph.rdf.namespaces import DCTERMS, FOAF, SKOS
from trustgraph.scoring.methods import records
from trustgraph.scoring.methods.annotators import by_record
from trustgraph.scoring.options import Options

MONDAY = datetime(2024, 1, 1, 9, tzinfo=UTC)
ALEX = [
    tag("alex", "buddhist", True),
    tag("alex", "indian", True),
    tag("alex", "tulip", False),
    tag("alex", "chinese"),
]
WORDS = ["tulip", "tulips", "tulp", "rose", "roses", "oak"]
campaigns = st.lists(
    st.builds(
        tag,
        st.sampled_from(["ann", "bob", None]),
        st.sampled_from(WORDS),
        st.sampled_from([True, False, None]),
    ),
    min_size=1,
    max_size=14,
)


def spelling(one, other):
    return Indel.normalized_similarity(one, other, score_cutoff=0.599)


def others(tags, row):
    mine = [other for other in tags if other["annotator"] == row["annotator"] is not None]
    return [other for other in mine if other is not row and other["right"] is not None]


def test_alex_has_the_reputation_of_equation_2_10():
    assert opinions(campaign(ALEX), "reputation")[3].parts == pytest.approx((0.4, 0.2, 0.4, 0.5))


def test_alex_s_new_tag_has_the_trust_of_section_2_4():
    evidence, printed = campaign(ALEX), np.array([0.45, 1, 0.6, 0.1])  # in alphabetical order
    kernel = records.Kernel.of(evidence, Options())
    similarity = replace(kernel.similarity, measure=lambda grid: printed[grid.terms[1]])
    found = by_record(evidence, Options(), "record", replace(kernel, similarity=similarity))
    assert found.opinion[given_order(evidence)][3].expectation == pytest.approx(0.6508, abs=1e-4)


@given(campaigns)
def test_weighted_is_equation_2_12(tags):
    def amount(row, right):
        same = (other for other in others(tags, row) if other["right"] == right)
        return sum(spelling(row["tag"], other["tag"]) for other in same)

    expected = [[amount(row, right) for row in tags] for right in (True, False)]
    assert np.array(opinions(campaign(tags), "weighted").evidence) == pytest.approx(
        np.array(expected)
    )


@given(campaigns)
def test_discounted_fuses_each_tag_s_discounted_opinion(tags):
    def trust(row):
        def on(word):
            verdicts = [other["right"] for other in others(tags, row) if other["tag"] == word]
            opinion = Opinion.from_evidence(verdicts.count(True), verdicts.count(False))
            return base_rate_discounting(opinion, spelling(row["tag"], word))

        return cumulative_fusion(*map(on, WORDS)).expectation

    assert opinions(campaign(tags), "discounted").expectation == pytest.approx([*map(trust, tags)])


@pytest.mark.parametrize(("mapping", "share"), [("belief", 1 / 3 + 1 / 4), ("expectation", 2 / 3)])
def test_an_uncertain_similarity_discounts_by_the_expectation_of_its_opinion(mapping, share):
    # Of 16 prints, "owl" is on two and "night" on those and two more: 2/3, with confidence 1/2.
    tags = [tag("ann", "owl", True), tag("ann", "night"), tag("bob", "owl", target="print1")]
    tags += [tag("bob", "night", target="print0"), *[tag("bob", "night")] * 2]
    tags += [tag("bob", "sea")] * 12
    found = opinions(campaign(tags), "discounted", similarity="milne-witten", mapping=mapping)
    assert found[1].belief == pytest.approx(share / 3)


def test_a_cluster_s_reviews_count_by_the_similarity_of_its_medoid():
    tags = [tag("ann", word, True) for word in ("tulip", "tulips", "tulp")]
    tags += [tag("ann", "rose", False), tag("ann", "tulipa")]
    positive, negative = opinions(campaign(tags), "clustered").evidence
    assert positive[4] == pytest.approx(3 * spelling("tulipa", "tulip"))
    assert positive[1] == pytest.approx(2 * spelling("tulips", "tulip"))
    assert not negative.any()


@given(campaigns)
def test_with_a_cluster_for_each_tag_clustered_is_weighted(tags):
    clustered = opinions(campaign(tags), "clustered", cut=1).expectation
    assert clustered == pytest.approx(opinions(campaign(tags), "weighted").expectation)


def test_a_long_record_is_cut_short_except_on_the_very_tag():
    words = [f"tulip{chr(0x4E00 + n)}" for n in range(records.MOST_RELATED + 50)]
    tags = [tag("ann", word, True) for word in words] + [tag("ann", words[-1])]
    positive, _ = opinions(campaign(tags), "weighted").evidence
    assert positive[-1] == pytest.approx(1 + records.MOST_RELATED * 10 / 12)


def test_weighted_predicts_the_category_of_similar_tags():
    tags = [tag("ann", "tulpi", False, verdict="typo"), tag("ann", "nice", False, verdict="vague")]
    tags = [*tags, *tags, tag("ann", "oak", True), tag("ann", "tulpis"), tag("ann", "nicer")]
    evidence = campaign(tags)
    found = estimate(evidence, "weighted", categories=True).categories[given_order(evidence)]
    assert found.to_list()[-2:] == ["typo", "vague"]


def dated(*verdicts):
    days = (MONDAY + timedelta(days=10 * n) for n in range(len(verdicts)))
    return campaign([tag("ann", "owl", right, time=next(days)) for right in verdicts])


def test_evidence_halves_with_each_half_life():
    found = opinions(dated(False, True, None), "reputation", half_life=10)
    assert found[2].evidence == pytest.approx((0.5, 0.25))


def test_a_window_keeps_the_latest_reviewed_tags():
    found = opinions(dated(False, False, True, None, True, None), "reputation", window=3)
    assert found[5].evidence == pytest.approx((2, 1))


def test_a_questionnaire_score_is_the_base_rate():
    tags = [tag(f"{EX}ann", "owl"), tag(f"{EX}bob", "owl")]
    evidence = campaign(tags, (f"<{EX}ann>", f"<{EX}quiz>", '"0.9"'))
    for name in ("quiz", f"{EX}quiz"):
        assert opinions(evidence, "reputation", base_rate_from=name).base_rate.tolist() == [
            0.9,
            0.5,
        ]
    assert "Profiles have: quiz" in estimate(evidence, "reputation", base_rate_from="x").notes[0]


def two_kinds_of_people():
    """Botanists are right and tourists wrong. The last two tags are newcomers', one of each."""
    people = [(f"{EX}p{n}", n % 2 == 0) for n in range(14)]
    tags = [tag(name, f"w{n}", good) for name, good in people[:12] for n in range(2)]
    tags += [tag(name, "new") for name, _ in people[12:]]
    facts = [(f"<{name}>", FOAF.name, f'"{name}"') for name, _ in people]
    facts += [
        (f"<{name}>", FOAF.title, '"botanist"' if good else '"tourist"') for name, good in people
    ]
    return campaign(tags, *facts)


def test_a_category_s_base_rate_comes_from_its_other_members():
    found = opinions(two_kinds_of_people(), "reputation", base_rate_from="foaf:title")
    assert found.base_rate[-2:] == pytest.approx([(3 + 1) / (3 + 2), 1 / (3 + 2)])


def test_a_newcomer_starts_from_their_stereotype():
    evidence = two_kinds_of_people()
    botanist, tourist = opinions(evidence, "stereotype").expectation[-2:]
    assert botanist > 0.75 > 0.25 > tourist
    groups = estimate(evidence, "stereotype").groups
    assert {group.label.split(";")[0] for group in groups} == {"title: botanist", "title: tourist"}
    assert sorted(len(group.annotators) for group in groups) == [1, 1, 6, 6]


def test_provenance_pools_reviews_by_day_and_part_of_day_whoever_wrote_the_tag():
    week, night = timedelta(days=7), MONDAY + timedelta(hours=13)
    tags = [tag("ann", "owl", True, time=MONDAY), tag("ann", "owl", False, time=night)]
    tags += [
        tag(None, "owls", time=MONDAY + week),
        tag("bob", "owl", time=night),
        tag("bob", "owl"),
    ]
    positive, negative = opinions(campaign(tags), "provenance").evidence
    assert positive[2:] == pytest.approx([6 / 7, 0, 0])
    assert negative[2:] == pytest.approx([0, 1, 0])
    found = estimate(campaign(tags), "provenance")
    members = {group.label: set(group.annotations) for group in found.groups}
    assert members == {"Monday morning": {"a0", "a2"}, "Monday night": {"a1", "a3"}}
    assert "1 of 5 annotations have no time" in found.notes[0]


@pytest.mark.parametrize(
    ("method", "kind", "member"),
    [("provenance", "prov:Bundle", "dcterms:hasPart"), ("stereotype", "foaf:Group", "foaf:member")],
)
def test_stereotypes_are_written_to_the_store(store, load, method, kind, member):
    load("annotator,target,tag,time,verdict\nann,x,owl,2024-01-01T09:00:00Z,accept\n")
    store.score(method=method)
    assert len(store.query(f"SELECT ?member {{ ?group a {kind} ; {member} ?member }}")) == 1


@pytest.mark.parametrize(("sources", "expected"), [("fused", (1, 3)), ("pair", (0, 1))])
def test_the_vocabulary_s_author_is_a_source(sources, expected):
    said = [
        ("ann", "new", True),
        ("ann", "old1", False),
        ("bob", "old2", False),
        ("ann", "old3", None),
    ]
    tags = [tag(who, name, right, concept=EX + name) for who, name, right in said]
    evidence = campaign(
        tags,
        (f"<{EX}old1>", DCTERMS.creator, '"Linnaeus"'),
        (f"<{EX}old2>", SKOS.inScheme, f"<{EX}systema>"),
        (f"<{EX}old3>", SKOS.inScheme, f"<{EX}systema>"),
        (f"<{EX}systema>", DCTERMS.creator, '"Linnaeus"'),
    )
    assert opinions(evidence, "sources", sources=sources)[3].evidence == pytest.approx(expected)
