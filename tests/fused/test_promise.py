"""Automatic decisions keep the precision that was asked for."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy.stats import beta

from tests.fused.crowds import (
    evidence_from,
    judged,
    lone_taggers,
    multiple_choice,
    review,
    said,
    scored,
    with_verdicts,
)
from tests.support import evidence_of
from trustgraph.logic import Opinion
from trustgraph.scoring.decisions.bounds import Sample, Sets
from trustgraph.scoring.decisions.promise import decide
from trustgraph.scoring.method import Estimate
from trustgraph.scoring.options import Options


def decided(tags, reviews, trust=0.97, precision=0.9):
    evidence = evidence_of(tags, reviews)
    estimate = Estimate(Opinion.dogmatic(np.broadcast_to(trust, len(tags))))
    return decide(evidence, estimate, Options(precision=precision))


def separate(count):
    return [said(f"u{n}", f"p{n:05}", "bird") for n in range(count)]


def accepts(count, **more):
    return [review(n, 1, **more) for n in range(count)]


def test_it_takes_29_flawless_reviews_to_back_nine_in_ten():
    assert 0.9**29 < 0.05 < 0.9**28
    assert not decided(separate(50), accepts(28)).calls.any()
    decisions = decided(separate(50), accepts(29))
    assert (decisions.calls == 1).all()
    assert decisions.accepting.precision == pytest.approx(0.05 ** (1 / 29))


def test_independent_reviews_give_the_jeffreys_bound():
    reviews = [review(n, -1 if n % 25 == 0 else 1) for n in range(200)]
    bound = decided(separate(300), reviews).accepting.precision
    assert bound == pytest.approx(beta.ppf(0.05, 192.5, 8.5))


def test_rejects_are_backed_in_the_same_way():
    decisions = decided(separate(50), [review(n, -1) for n in range(40)], trust=0.1)
    assert (decisions.calls == -1).all()
    assert decisions.rejecting.threshold == pytest.approx(0.1)
    assert decisions.accepting.precision is None


def test_reviews_of_one_claim_are_not_independent():
    tags = [said(f"u{n}", f"p{n // 20}", "bird") for n in range(400)]
    assert not decided(tags, accepts(300)).calls.any()


def test_reviews_of_a_few_targets_are_not_independent():
    tags = [said(f"u{n}", f"p{n // 40}", f"tag {n}") for n in range(400)]
    assert not decided(tags, accepts(200)).calls.any()


def test_the_effective_size_follows_the_cluster_variance():
    random = np.random.default_rng(0)
    cluster = np.sort(random.integers(0, 2000, 10_000))
    right = (random.random(2000) < 0.9)[cluster] * 1.0
    sample = Sample(np.full(len(right), 0.9), right, np.arange(len(right)), cluster)
    share = right.mean()
    variance = (np.bincount(cluster, right - share) ** 2).sum() / len(right) ** 2
    assert Sets.of(sample).size[-1] == pytest.approx(share * (1 - share) / variance, rel=0.02)


def test_reviews_picked_for_doubt_back_nothing():
    decisions = decided(separate(300), accepts(200, pick="doubt"))
    assert not decisions.calls.any()
    assert "no random sample" in decisions.notes[0]
    assert decided(separate(300), accepts(200, pick="audit")).calls.all()


def test_reviews_of_the_same_claim_do_not_inflate_the_promise():
    """Each reviewed annotation has a reviewed twin, and the others are as good as a coin."""
    rows = lone_taggers([0.6] * 10)
    twins = pl.concat([rows, rows.with_columns(annotator="twin " + pl.col("annotator"))])
    assert set(scored(with_verdicts(twins, every=2))["decision"]) == {"review"}


@pytest.mark.parametrize("reviews", [40, 150, 1000])
def test_a_precision_just_out_of_reach_is_seldom_promised(reviews):
    random = np.random.default_rng(reviews)
    evidence = evidence_of(separate(reviews), accepts(reviews))
    promised = []
    for _ in range(300):
        values = pl.Series(np.where(random.random(reviews) < 0.89, 1, -1))
        drawn = replace(evidence, reviews=evidence.reviews.with_columns(value=values))
        estimate = Estimate(Opinion.dogmatic(random.uniform(0.85, 0.95, reviews)))
        promised.append(decide(drawn, estimate, Options()).calls.any())
    assert np.mean(promised) <= 0.07  # 5%, and the noise of 300 draws


@pytest.mark.parametrize("precision", [0.8, 0.95])
def test_the_promise_holds_on_simulated_crowds(precision):
    kept, shares = [], []
    for seed in range(20):
        rows = with_verdicts(multiple_choice(seed, targets=1200, votes=3), every=3)
        rows = scored(rows, precision=precision)
        for decision, right in (("accept", True), ("reject", False)):
            made = rows.filter(decision=decision)["right"]
            kept.append((made == right).sum() >= precision * len(made))
        shares.append((rows["decision"] != "review").mean())
    assert np.mean(kept) >= 0.9
    assert np.mean(shares) > 0.4


def test_it_says_about_how_many_more_reviews_it_needs():
    needed = decided(separate(500), accepts(10), trust=0.99).accepting.reviews_needed
    assert 19 <= needed <= 80
    assert decided(separate(500), accepts(10 + needed), trust=0.99).calls.all()
    stricter = decided(separate(5000), accepts(10), trust=0.99, precision=0.99)
    assert stricter.accepting.reviews_needed >= 289


def test_it_says_when_more_reviews_would_not_help():
    decisions = decided(separate(500), [review(n, 1 if n % 3 else -1) for n in range(300)], 0.7)
    assert decisions.accepting.reviews_needed is None
    assert "lower --precision" in decisions.notes[0]


def test_an_annotator_whom_the_reviews_passed_over_is_not_decided_for():
    rows = with_verdicts(lone_taggers([0.99] * 5 + [0.2]), every=2)
    late = pl.col("annotator") == "5"
    judgement = judged(evidence_from(rows.with_columns(verdict=pl.when(~late).then("verdict"))))
    assert set(judgement.annotations.filter(late)["decision"]) == {"review"}
    assert (judgement.annotations.filter(~late)["decision"] == "accept").mean() > 0.9


def test_once_every_claim_has_a_review_the_rest_is_decided():
    """The crowd is too poor for any promise, but reviews of one claim have always agreed."""
    rows = lone_taggers([0.5] * 4, each=50)
    thrice = [
        with_verdicts(rows, every).with_columns(annotator=pl.col("annotator") + name)
        for name, every in (("a", 1), ("b", 2), ("c", None))
    ]
    rows = scored(pl.concat(thrice))
    assert (rows["decision"] != "review").mean() > 0.9
    assert rows.filter(decision="accept")["right"].all()
    assert not rows.filter(decision="reject")["right"].any()


def test_a_new_crowd_of_small_contributors_is_not_decided_on_the_old_crowds_reviews():
    old = [said(f"old{n % 10}", f"p{n:05}", "bird") for n in range(400)]
    new = [said(f"new{n // 2}", f"q{n:05}", "bird") for n in range(400)]
    decisions = decided(old + new, accepts(100))
    assert (decisions.calls[:400] == 1).all() and not decisions.calls[400:].any()
    assert "400 of their annotations are left to review" in decisions.notes[-1]
    audited = [*accepts(100), *(review(n, 1) for n in range(400, 800, 8))]
    assert (decided(old + new, audited).calls == 1).all()


@pytest.mark.parametrize("seed", range(10))
def test_a_random_sample_of_a_crowd_with_a_long_tail_covers_it(seed):
    random = np.random.default_rng(seed)
    tags = [said(f"u{who}", f"p{n:05}", "bird") for n, who in enumerate(random.zipf(1.3, 1000))]
    sample = random.choice(1000, 100, replace=False)
    assert (decided(tags, [review(int(n), 1) for n in sample]).calls == 1).all()


def test_it_asks_for_no_more_reviews_than_there_are_annotations_left():
    decisions = decided(separate(20), accepts(10))
    assert decisions.accepting.reviews_needed is None
    assert "with only 10 left unreviewed" in decisions.notes[0]
