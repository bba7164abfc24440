"""Each classifier finds a signal that was planted in simulated data, and only where it may look."""

import random
from datetime import UTC, datetime

import numpy as np
import pytest

from tests.methods.support import EX, campaign, estimate, given_order, opinions, tag
from tests.semantics.support import wordnet
from trustgraph.errors import InputError
from trustgraph.rdf.namespaces import DCTERMS, FOAF, OA
from trustgraph.scoring.methods.features import select
from trustgraph.scoring.methods.properties import properties
from trustgraph.scoring.options import Options

GOOD = np.arange(200) % 2 == 0


def planted(row, *statements):
    """200 tags, of which the even ones are right. The last 40 have no review."""
    tags = [
        {**tag(f"{EX}p{n}", "owl", bool(good) if n < 160 else None), **row(n, good)}
        for n, good in enumerate(GOOD)
    ]
    return campaign(tags, *statements)


def gap(evidence, method, **options):
    """By how much the worst unreviewed right tag is trusted more than the best wrong one."""
    trust = opinions(evidence, method, **options).expectation[160:]
    return trust[GOOD[160:]].min() - trust[~GOOD[160:]].max()


def at_hour(n, good):
    return {"time": datetime(2024, 1, 1, 10 if good else 3, tzinfo=UTC)}


def test_the_provenance_svm_learns_from_the_hour():
    assert gap(planted(at_hour), "provenance-svm") > 0.5


def test_without_reviews_it_learns_the_class_of_trust_that_matches_give():
    tags = [tag(f"p{n}", "bus", target=f"x{n // 8}", typing_ms=900.0) for n in range(80)]
    tags += [tag(f"p{n}", "qzx", typing_ms=50.0) for n in range(80)]
    trust = opinions(campaign(tags), "provenance-svm").expectation
    assert trust == pytest.approx([0.875] * 80 + [0.525] * 80)  # 8/9 and 1/2, to their middles


def test_combined_takes_the_reputation_only_with_more_than_the_least_evidence():
    evidence = planted(lambda n, good: at_hour(n, good) | {"annotator": f"p{n % 50}"})
    record, how = (opinions(evidence, name) for name in ("reputation", "provenance-svm"))
    enough = np.add(*record.evidence) > 2.5
    assert 0 < enough.sum() < 200
    expected = np.where(enough, record.expectation, how.expectation)
    assert opinions(evidence, "combined").expectation == pytest.approx(expected)


def test_selection_drops_noise_and_copies():
    chance = np.random.default_rng(0)
    first, second, noise = chance.integers(0, 2, (3, 2000))
    assert sorted(select(np.stack([first, noise, first, second], 1), first | second)) in (
        [0, 3],
        [2, 3],
    )


def spelt(n, good):
    chance = random.Random(n)
    words = ["paard", "kerk", "boom", "vrouw", "schip", "bloem", "huis", "vogel"]
    return {"tag": chance.choice(words) if good else "".join(chance.choices("qxzj", k=6))}


def test_features_tell_words_from_gibberish_in_the_collection_s_language():
    evidence = planted(spelt)
    assert gap(evidence, "features") > 0.8
    assert "'nl'" in estimate(evidence, "features").notes[1]
    with pytest.raises(InputError, match="--language xx"):
        estimate(evidence, "features", language="xx")


@pytest.mark.parametrize("method", ["features", "graph-kernel"])
def test_the_verdict_category_can_be_predicted(method):
    kinds = [("horse", "useful"), ("qzxj", "typo"), ("horse", "useful"), ("i like it", "opinion")]
    evidence = planted(lambda n, _: dict(zip(("tag", "verdict"), kinds[n % 4], strict=True)))
    found = estimate(evidence, method, categories=True).categories[given_order(evidence)]
    assert found.to_list()[160:] == [kinds[n % 4][1] for n in range(40)]


def test_properties_come_from_wordnet_and_from_the_creator_s_description():
    words = ["peaceful", "entity", "poodle", "etching", "poodel"]
    evidence = campaign(
        [tag("ann", word, target=f"{EX}print") for word in words],
        (f"<{EX}print>", DCTERMS.creator, f"<{EX}artist>"),
        (f"<{EX}artist>", DCTERMS.description, '"Known for Etching."'),
    )
    table, _ = properties(evidence, Options(wordnet=wordnet()))
    table = table[given_order(evidence)]
    assert table["objectiveness"].to_list() == ["-1", "0", "0", "0", "0"]
    assert table["vocabulary"].to_list() == ["0", "0", "0", "1", "0"]
    assert table["spelling"].to_list() == ["1", "1", "1", "1", "0"]
    assert table["specificity"].gather([1, 2, 4]).to_list() == ["1", "15", "0"]


@pytest.mark.parametrize("method", ["features", "graph-kernel"])
def test_the_annotator_s_profile_is_used(method):
    facts = [(f"<{EX}p{n}>", FOAF.title, f'"{good}"') for n, good in enumerate(GOOD)]
    assert gap(planted(lambda *_: {}, *facts), method) > 0.5


def test_the_graph_kernel_sees_as_far_as_its_depth_and_names_what_it_found():
    facts = []
    for n, good in enumerate(GOOD):
        facts.append((f"<{EX}print{n}>", DCTERMS.creator, f"<{EX}artist{n}>"))
        facts.append((f"<{EX}artist{n}>", f"<{EX}school>", '"Delft"' if good else '"Leiden"'))
    evidence = planted(lambda n, _: {"target": f"{EX}print{n}"}, *facts)
    assert gap(evidence, "graph-kernel", depth=2) <= 0
    assert gap(evidence, "graph-kernel", depth=3) > 0.5
    in_favour, against = estimate(evidence, "graph-kernel", depth=3).notes
    assert "target → creator → school → Delft" in in_favour
    assert "target → creator → {school → Leiden}" in against


def test_the_graph_kernel_cannot_reach_a_review_that_the_artefact_links_to():
    facts = []
    for n, good in enumerate(GOOD):
        facts.append((f"<{EX}print{n}>", f"<{EX}hasReview>", f"<{EX}review{n}>"))
        facts.append((f"<{EX}review{n}>", OA.hasTarget, f"<{EX}a{n}>"))
        facts.append((f"<{EX}review{n}>", OA.bodyValue, f'"{good}"'))
    evidence = planted(lambda n, _: {"target": f"{EX}print{n}"}, *facts)
    assert gap(evidence, "graph-kernel", depth=3) <= 0
