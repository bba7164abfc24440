"""Thesis 5.5 to 5.7 on its own data: accuracy by threshold, beside the majority baseline.

A test tag is predicted rightly if the estimate and the thesis's own trust value,
match / (match + 1), fall on the same side of the threshold. That value is only the yardstick:
the estimates learn from the matches that trustgraph finds. Reputation rests on the annotator's
other tags, and the SVM on the training split.

The thesis's value counts each tag as a match of itself, so the first three estimates do too. The
methods, which are listed after them as they ship, do not.
"""

import argparse

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

from benchmarks import harness
from trustgraph.evidence import apply_rules
from trustgraph.ingest.frames import raw_evidence
from trustgraph.logic import Opinion
from trustgraph.scoring.methods import combined, matches, method_named, provenance_svm, records
from trustgraph.scoring.options import Options

THRESHOLDS = (0.7, 0.75, 0.8, 0.85, 0.9, 0.95)


def estimates(table):
    """The test rows of the table, with each estimate's trust."""
    given = table.drop("match", "split").rename({"game": "sitting"})
    evidence = apply_rules(raw_evidence(given)[0])
    annotations = evidence.annotations
    rows = annotations.select("id").join(table, on="id", how="left", maintain_order="left")
    train = np.flatnonzero(rows["split"] == "train")
    matched = matches.counts(annotations) + 1
    amounts = matches.as_evidence(annotations, matched)
    keys = records.numbered(annotations, "annotator")
    reputation = Opinion.from_evidence(*records.gather(annotations, keys, amounts).T)
    trust = Opinion.from_evidence(matched, 0).expectation
    provenance = provenance_svm.regress(annotations, trust, train)
    opinions = {
        "reputation": reputation,
        "provenance": provenance,
        "combination": combined.choose(reputation, provenance, Options().min_evidence),
    }
    for name in ("provenance-svm", "combined", "partial"):
        opinions[f"`--method {name}`"] = method_named(name)(evidence, Options(name)).opinion
    found = rows.with_columns(**{name: each.expectation for name, each in opinions.items()})
    return found.filter(split="test"), list(opinions)


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    test, names = estimates(pl.read_csv(harness.DATA / "waisda.csv", infer_schema_length=None))
    yardstick = (test["match"] / (test["match"] + 1)).to_numpy()
    above = {threshold: yardstick >= threshold for threshold in THRESHOLDS}
    majority = {f"{at}": f"{max(side.mean(), 1 - side.mean()):.1%}" for at, side in above.items()}
    rows = [{"Threshold": "majority baseline"} | majority | {"AUROC at 0.85": "0.500"}]
    for name in names:
        trust = test[name].to_numpy()
        right = {f"{at}": f"{((trust >= at) == side).mean():.1%}" for at, side in above.items()}
        ranking = f"{roc_auc_score(above[0.85], trust):.3f}"
        rows.append({"Threshold": name} | right | {"AUROC at 0.85": ranking})
    harness.table(rows)


if __name__ == "__main__":
    main()
