"""The result is a true opinion, whatever the evidence."""

from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest

from tests.fused.crowds import (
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
from trustgraph.scoring.options import Options
from trustgraph.scoring.run import run

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def random_evidence(seed):
    random = np.random.default_rng(seed)
    size = int(random.choice([1, 2, 5, 30, 200]))

    def column(make, may_lack=True):
        values = [make(int(n)) for n in random.integers(0, random.choice([1, 2, 6, 50]), size)]
        lacking = random.choice([0, 0, 0.4, 1]) if may_lack else 0
        return [None if random.random() < lacking else value for value in values]

    columns = {
        "annotator": column("u{}".format),
        "target": column("p{}".format, may_lack=False),
        "tag": column(lambda n: "rose" + "s" * (n % 3) + "-" * (n // 3), may_lack=False),
        "field": column("f{}".format),
        "motivation": column("m{}".format),
        "sitting": column("s{}".format),
        "time": column(lambda n: datetime(2024, 1, 1, tzinfo=UTC) + timedelta(seconds=n**3)),
        "typing_ms": column(float),
        "media_ms": column(lambda n: n * 20_000.0),
        "confidence": column(lambda n: n / 49),
    }
    values = [[1], [-1], [1, -1, 0]][random.integers(3)]
    reviews = [
        review(
            random.integers(size),
            int(random.choice(values)),
            reviewer=[None, "r1", "r2"][random.integers(3)],
            pick=[None, "doubt", "audit"][random.integers(3)],
        )
        for _ in range(int(size * random.choice([0, 0.3, 3])))
    ]
    return evidence_of(pl.DataFrame(columns).to_dicts(), reviews)


@pytest.mark.parametrize("seed", range(80))
def test_any_evidence_gives_opinions_that_its_sources_add_up_to(seed):
    evidence = random_evidence(seed)
    scores = run(evidence, Options())
    rows = scores.annotations
    assert np.allclose(rows["belief"] + rows["disbelief"] + rows["uncertainty"], 1)
    assert rows["predicted"].is_between(0, 1, closed="none").all()
    total = sum(column.struct.field("contribution") for column in scores.sources).to_numpy()
    assert np.allclose(1 / (1 + np.exp(-total)), rows["predicted"], atol=1e-4)


def test_the_order_and_the_ids_of_the_rows_leave_no_trace():
    rows = with_verdicts(multiple_choice())
    shuffled = rows.sample(fraction=1, shuffle=True, seed=1)
    one, other = (scored(given).sort("target", "annotator") for given in (rows, shuffled))
    assert one.equals(other)


def test_trust_is_calibrated():
    rows = scored(with_verdicts(multiple_choice(targets=2500)))
    bins = rows.group_by((pl.col("trust") * 5).floor()).agg(
        gap=(pl.col("trust") - pl.col("right")).sum().abs()
    )
    assert bins["gap"].sum() / len(rows) < 0.03


def test_the_base_rate_is_the_collections():
    rows = scored(with_verdicts(lone_taggers([0.3] * 10), every=2))
    assert rows["base_rate"].mean() == pytest.approx(0.3, abs=0.05)


def test_thin_and_conflicting_evidence_look_different():
    split = [said(f"v{n}", "contested", str(n % 2)) for n in range(12)]
    added = pl.DataFrame([*split, said("w1", "thin", "0"), said("w2", "thin", "1")])
    rows = scored(pl.concat([with_verdicts(multiple_choice(classes=2)), added], how="diagonal"))
    contested, thin = (rows.filter(target=name) for name in ("contested", "thin"))
    assert contested["trust"].mean() == pytest.approx(thin["trust"].mean(), abs=0.1)
    assert contested["uncertainty"].max() < thin["uncertainty"].min() * 0.6


def test_without_verdicts_agreement_counts_and_uncertainty_is_high():
    tags = [said("ann", "p1", "bird"), said("bob", "p1", "bird"), said("cy", "p1", "fish")]
    judgement = judged(evidence_of(tags))
    rows = by_id(judgement)
    assert rows["a0"]["trust"] > rows["a2"]["trust"]
    assert judgement.annotations["uncertainty"].min() > 0.4
    assert set(judgement.annotations["decision"]) == {"review"}
    assert "no reviews" in judgement.decisions.notes[0]


def test_an_annotator_with_no_reviewed_tag_has_a_wholly_uncertain_reputation():
    tags = [said("ann", "p1", "bird"), said("bob", "p1", "bird")]
    expertise = run(evidence_of(tags, [review(0, 1)]), Options()).expertise
    overall = expertise.filter(pl.col("topic").is_null())
    uncertainty = dict(overall["annotator", "uncertainty"].iter_rows())
    assert uncertainty == pytest.approx({"ann": 2 / 3, "bob": 1}, abs=1e-12)


def test_one_huge_target_is_learned_from():
    rows = lone_taggers([0.95, 0.2], each=300)
    rows = with_verdicts(rows).with_columns(target=pl.lit("film"))
    trust = dict(scored(rows).group_by("annotator").agg(pl.mean("trust")).iter_rows())
    assert trust == pytest.approx({"0": 0.95, "1": 0.2}, abs=0.15)


def test_it_works_out_whether_a_target_takes_one_tag():
    one = with_verdicts(multiple_choice())
    other = multiple_choice(seed=1).with_columns(tag="other " + pl.col("tag"))
    several = with_verdicts(pl.concat([multiple_choice(), other]))
    assert judged(evidence_from(one)).estimate.exclusive
    assert not judged(evidence_from(several)).estimate.exclusive
    one_each = several.with_columns(annotator=pl.col("annotator") + pl.col("tag").str.head(-1))
    assert not judged(evidence_from(one_each)).estimate.exclusive
