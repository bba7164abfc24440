"""Simulated crowds, as annotation tables with a column `right` that the scorer does not see."""

import numpy as np
import polars as pl

import trustgraph
from trustgraph.evidence import apply_rules
from trustgraph.ingest.frames import raw_evidence
from trustgraph.scoring.options import Options
from trustgraph.scoring.run import judge


def table(annotator, target, tag, right):
    columns = {"annotator": annotator, "target": target, "tag": tag}
    return pl.DataFrame(columns).cast(pl.String).with_columns(right=pl.Series(right))


def multiple_choice(seed=0, targets=400, votes=4, classes=4, skills=None):
    """Each annotator knows the answer as often as their skill says, and otherwise guesses."""
    random = np.random.default_rng(seed)
    skills = random.beta(3, 2, 30) if skills is None else np.array(skills)
    annotator = random.random((targets, len(skills))).argsort()[:, :votes].ravel()
    target = np.repeat(np.arange(targets), votes)
    truth = random.integers(0, classes, targets)[target]
    knows = random.random(len(target)) < skills[annotator]
    tag = np.where(knows, truth, random.integers(0, classes, len(target)))
    return table(annotator, target, tag, tag == truth)


def lone_taggers(accuracies, each=100, seed=0):
    """Every annotation has a target and a tag of its own."""
    annotator = np.repeat(np.arange(len(accuracies)), each)
    right = np.random.default_rng(seed).random(len(annotator)) < np.array(accuracies)[annotator]
    number = np.arange(len(annotator))
    return table(annotator, number, [f"thing {1000 + n}" for n in number], right)


def with_verdicts(rows, every=5):
    """Every so-manieth target is reviewed; with None, no target is."""
    is_reviewed = pl.col("target").rank("dense") % every == 0 if every else pl.lit(False)
    verdict = pl.when("right").then(pl.lit("accept")).otherwise(pl.lit("reject"))
    return rows.with_columns(verdict=pl.when(is_reviewed).then(verdict))


def scored(rows, **options):
    """The unreviewed rows, with their scores."""
    scores = trustgraph.score(rows.drop("right"), **options)
    both = rows.hstack(scores.drop("id", "annotator", "target", "tag"))
    return both.filter(pl.col("verdict").is_null())


def evidence_from(rows):
    return apply_rules(raw_evidence(rows.drop("right", strict=False))[0])


def judged(evidence, **options):
    return judge(evidence, Options(**options))


def auroc(trust, right):
    trust, right = np.asarray(trust), np.asarray(right)
    return (np.sign(trust[right, None] - trust[~right]).mean() + 1) / 2


def said(annotator, target, tag, **more):
    return {"annotator": annotator, "target": target, "tag": tag, **more}


def review(annotation, value, **more):
    verdict = "accept" if value > 0 else "reject"
    return {"annotation": f"a{annotation}", "verdict": verdict, "value": value, **more}


def by_id(judgement):
    return {row["id"]: row for row in judgement.annotations.iter_rows(named=True)}
