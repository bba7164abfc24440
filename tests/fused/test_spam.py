"""Spammers gain nothing by speed, repetition or a few more accounts."""

import numpy as np
import polars as pl
import pytest

from benchmarks.generators import campaign
from tests.fused.crowds import by_id, judged, multiple_choice, review, said, scored, with_verdicts
from tests.support import evidence_of

IS_SPAM = pl.col("annotator").str.starts_with("spam")


def with_accounts(rows, votes, accounts):
    copies = (
        votes.with_columns(annotator=pl.lit(f"spam{n}"), right=False) for n in range(accounts)
    )
    return pl.concat([rows, *copies], how="diagonal")


def test_repeating_oneself_is_no_agreement():
    tags = [said("ann", "p1", "bird"), said("bob", "p2", "fish")]
    once = by_id(judged(evidence_of(tags)))
    in_regions = [tags[0] | {"part": f"xywh={n},0,5,5"} for n in range(3)]
    often = by_id(judged(evidence_of(tags + tags[:1] * 5 + in_regions)))
    assert {often[name]["trust"] for name in often if name != "a1"} == {once["a0"]["trust"]}


def test_anonymous_annotations_share_no_reputation():
    tags = [said(None, f"p{n}", f"tag {n + 10}") for n in range(21)]
    tags += [said(f"u{n}", f"q{n}", f"tag {n + 40}") for n in range(21)]
    reviews = [review(n, -1) for n in range(20)] + [review(n, 1) for n in range(21, 41)]
    rows = by_id(judged(evidence_of(tags, reviews)))
    assert rows["a20"]["trust"] == pytest.approx(rows["a41"]["trust"])


def test_anonymous_agreement_counts_for_less():
    tags = [said(None, "p1", "bird")] * 3 + [said(f"u{n}", "p2", "fish") for n in range(3)]
    rows = by_id(judged(evidence_of([*tags, said(None, "p3", "tree")])))
    assert rows["a6"]["trust"] < rows["a0"]["trust"] < rows["a3"]["trust"]


@pytest.mark.parametrize("every", [None, 5])
def test_sock_puppets_do_not_outvote_fewer_honest_people(every):
    rows = multiple_choice(votes=3, skills=[0.85] * 20)
    truth = rows.filter("right").unique("target", maintain_order=True)
    shift = pl.Series(np.random.default_rng(0).integers(1, 4, len(truth)))
    lies = truth.select("target", tag=((pl.col("tag").cast(int) + shift) % 4).cast(pl.String))
    rows = scored(with_verdicts(with_accounts(rows, lies, accounts=4), every))
    assert rows.filter(IS_SPAM)["trust"].mean() < 0.25
    assert rows.filter("right")["trust"].mean() > 0.75


@pytest.mark.parametrize("tag", [pl.lit("buy pills"), "junk " + pl.col("target")])
def test_sock_puppets_with_free_text_rank_below_honest_tags(tag):
    rows = campaign(1500, reviewed=1).select(
        "annotator", "target", "tag", right=pl.col("verdict") == "accept"
    )
    junk = rows.select("target").unique().with_columns(tag=tag)
    rows = scored(with_verdicts(with_accounts(rows, junk, accounts=3), None))
    assert rows.filter(IS_SPAM)["trust"].quantile(0.9) < rows.filter("right")["trust"].median()


@pytest.mark.parametrize("classes", [2, 6])
def test_flawless_annotators_are_not_taken_for_puppets(classes):
    rows = multiple_choice(votes=6, classes=classes, skills=[1, 1, 1, 0, 0, 0])
    rows = scored(with_verdicts(rows, None))
    assert ((rows["trust"] > 0.5) == rows["right"]).mean() > 0.97


def test_someone_who_gives_every_target_the_same_tag_does_not_break_ties():
    rows = multiple_choice(votes=2, skills=[0.6] * 10)
    same = rows.select("target").unique().with_columns(tag=pl.lit("0"))
    split = [said("1", "tie", "0"), said("2", "tie", "1"), said("spam0", "tie", "0")]
    rows = pl.concat([with_accounts(rows, same, 1), pl.DataFrame(split)], how="diagonal")
    tie = scored(with_verdicts(rows, None)).filter(~IS_SPAM, target="tie")["trust"]
    assert tie[0] == pytest.approx(tie[1], abs=0.25)
