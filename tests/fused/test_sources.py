"""Each kind of evidence moves trust the way it should."""

from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest

import trustgraph
from tests.fused.crowds import (
    auroc,
    by_id,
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


def trust_in(new, taught):
    """The trust in `new` annotations, beside ones that were reviewed: (annotation, is right)."""
    reviews = [review(len(new) + n, 1 if right else -1) for n, (_, right) in enumerate(taught)]
    rows = by_id(judged(evidence_of([*new, *(tag for tag, _ in taught)], reviews)))
    return [rows[f"a{n}"]["trust"] for n in range(len(new))]


def contrast(make, count=30):
    """The trust in a new annotation of the kind that was right, and of the kind that was wrong."""
    taught = [(make(n, n % 2 == 0), n % 2 == 0) for n in range(2 * count)]
    return trust_in([make(1000, True), make(1001, False)], taught)


START = datetime(2024, 1, 1, tzinfo=UTC)
KINDS = {
    "annotator": lambda n, good: said("ann" if good else "bob", f"p{n}", f"tag {n + 100}"),
    "term": lambda n, good: said(f"u{n}", f"p{n}", "rose" if good else "lily"),
    "annotator on a term": lambda n, good: said(
        "ann" if (n // 2 % 2 == 0) == good else "bob", f"p{n}", ["rose", "lily"][n // 2 % 2]
    ),
    "field": lambda n, good: said(f"u{n}", f"p{n}", "rose", field=f"{good}"),
    "motivation": lambda n, good: said(f"u{n}", f"p{n}", "rose", motivation=f"{good}"),
    "typing time": lambda n, good: said(f"u{n}", f"p{n}", "rose", typing_ms=5e3 if good else 200.0),
    "confidence": lambda n, good: said(f"u{n}", f"p{n}", "rose", confidence=0.9 if good else 0.3),
    "sitting": lambda n, good: said("ann", f"p{n}", "rose", sitting=f"{good}"),
    "time of day": lambda n, good: said(
        "ann", f"p{n}", "rose", time=START + timedelta(days=good, seconds=n)
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_reviews_teach_which_kinds_of_annotation_are_right(kind):
    good, bad = contrast(KINDS[kind])
    assert good > bad + 0.3


def test_an_annotators_record_carries_over_to_related_terms():
    taught = [
        (said(name, f"{name}{tag}{n}", tag), (name == "ann") == (tag == "chrysanthemum"))
        for name in ("ann", "bob")
        for tag in ("chrysanthemum", "woodpecker")
        for n in range(12)
    ]
    new = [said(name, f"new {name}", "chrysanthemums") for name in ("ann", "bob")]
    ann, bob = trust_in(new, taught)
    assert ann > bob + 0.15


def test_other_spellings_on_a_target_support_a_tag():
    tags = [
        said("ann", "p1", "sunflower"),
        said("bob", "p1", "sunflowers"),
        said("cy", "p1", "lily"),
    ]
    sunflower, _, lily = trust_in(tags, [])
    assert sunflower > lily


def test_a_tag_with_no_word_in_it_is_doubted():
    word, dash = trust_in([said("ann", "p1", "tulip"), said("ann", "p2", "-")], [])
    assert dash < 0.5 < word


def test_a_newcomer_starts_from_their_stereotype(tmp_path):
    rows = with_verdicts(lone_taggers([0.95, 0.3] * 8, each=20), every=2)
    newcomers = pl.DataFrame([said("16", "x", "new 1"), said("17", "y", "new 2")])
    pl.concat([rows.drop("right"), newcomers], how="diagonal").write_csv(tmp_path / "tags.csv")
    jobs = {"annotator": range(18), "occupation": ["botanist", "pupil"] * 9}
    pl.DataFrame(jobs).write_csv(tmp_path / "profiles.csv")
    with trustgraph.TrustStore(tmp_path / "store") as store:
        store.import_files(tmp_path / "tags.csv", tmp_path / "profiles.csv")
        store.score()
        botanist, pupil = store.explain("16"), store.explain("17")
        tags = store.score_table(include_personal=True).filter(pl.col("target").is_in(["x", "y"]))
    assert botanist["uncertainty"] == pupil["uncertainty"] == 1
    assert botanist["base_rate"] > pupil["base_rate"] + 0.2
    assert tags.sort("target")["trust"].diff()[1] < -0.2


@pytest.mark.parametrize("classes", [2, 5, 150])
@pytest.mark.parametrize("every", [None, 5])
def test_it_ranks_better_than_a_plain_vote(classes, every):
    rows = with_verdicts(multiple_choice(targets=800, classes=classes), every)
    rows = scored(rows.with_columns(votes=pl.len().over("target", "tag")))
    assert 1 - auroc(rows["trust"], rows["right"]) < 0.9 * (1 - auroc(rows["votes"], rows["right"]))


def test_someone_who_always_swaps_two_terms_is_understood():
    rows = multiple_choice(classes=2, votes=3, skills=[0.7, 0.7, 0.7, 0.7, 1])
    swaps = pl.col("annotator") == "4"
    swapped = pl.when(swaps).then(pl.col("tag").replace({"0": "1", "1": "0"})).otherwise("tag")
    rows = rows.with_columns(tag=swapped, right=pl.col("right") ^ swaps)
    rows = scored(with_verdicts(rows)).filter(swaps.any().over("target"), ~swaps)
    assert auroc(rows["trust"], rows["right"]) > 0.98


@pytest.mark.parametrize("value", [1, -1])
def test_a_review_counts_for_everyone_who_made_the_same_claim(value):
    tags = [said("ann", "p1", "bird"), said("bob", "p1", "Bird"), said("cy", "p1", "tree")]
    rows = by_id(judged(evidence_of(tags, [review(0, value)])))
    assert rows["a1"]["trust"] == pytest.approx(max(value, 0), abs=0.05)
    assert 0.2 < rows["a2"]["trust"] < 0.9


def test_an_accepted_tag_rules_out_its_rivals_where_a_target_takes_one():
    added = [said(str(n), "p", "0") for n in range(3)] + [said("3", "p", "1", verdict="accept")]
    rows = pl.concat([with_verdicts(multiple_choice()), pl.DataFrame(added)], how="diagonal")
    assert scored(rows).filter(target="p")["trust"].max() < 0.1


def test_where_verdicts_follow_the_person_and_not_the_claim_so_does_trust():
    rows = multiple_choice(classes=2, votes=6, skills=[0.8] * 10)
    rows = rows.with_columns(right=pl.col("annotator").cast(int) < 5)
    rows = scored(with_verdicts(rows))
    assert auroc(rows["trust"], rows["right"]) > 0.95


def test_a_careless_reviewer_is_discounted():
    random = np.random.default_rng(0)
    tags = [said(f"u{n % 7}", f"p{n}", f"tag {n}") for n in range(62)]
    truth = random.choice([1, -1], 60)
    reviews = [
        review(n, int(value), reviewer=name)
        for name, values in {"a": truth, "b": truth, "coin": random.choice([1, -1], 60)}.items()
        for n, value in enumerate(values)
    ]
    reviews += [review(60, -1, reviewer="a"), review(61, -1, reviewer="coin")]
    evidence = evidence_of(tags, reviews)
    judgement = judged(evidence)
    weights = dict(
        zip(evidence.reviews["reviewer"], judgement.estimate.review_weights, strict=True)
    )
    assert weights["a"] > 0.9 and weights["coin"] < 0.4
    rows = by_id(judgement)
    assert rows["a60"]["trust"] < rows["a61"]["trust"]
    assert (rows["a60"]["decision"], rows["a61"]["decision"]) == ("reject", "review")


def test_two_reviewers_who_disagree_both_count():
    reviews = [review(0, 1, reviewer="x"), review(0, -1, reviewer="y")]
    row = by_id(judged(evidence_of([said("ann", "p1", "bird")], reviews)))["a0"]
    assert min(row["belief"], row["disbelief"]) > 0.4
    assert row["decision"] == "review"


@pytest.mark.parametrize("shape", [{"votes": 2, "classes": 10}, {"votes": 3, "classes": 2}])
def test_no_verdict_predicts_itself(shape):
    """Reviewed annotations are ranked no better than the others, whose verdicts are hidden."""
    gaps = []
    for seed in range(6):
        rows = with_verdicts(multiple_choice(seed, targets=900, **shape), every=3)
        evidence = evidence_from(rows.with_columns(id=pl.row_index().cast(pl.String)))
        right = rows["right"].gather(evidence.annotations["id"].cast(int)).to_numpy()
        trust = judged(evidence).estimate.held_out
        seen = evidence.annotations["right"].is_not_null().to_numpy()
        gaps.append(auroc(trust[seen], right[seen]) - auroc(trust[~seen], right[~seen]))
    assert np.mean(gaps) < 0.012
