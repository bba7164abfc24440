"""The default method on real sets: ranking, calibration, the promise, no reviews, and the queue.

For each of five folds, the scorer gets every annotation and that fold's verdicts, and is tested
on the other folds' verdicts.
"""

import argparse
from dataclasses import replace
from statistics import geometric_mean

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

import trustgraph
from benchmarks.harness import table
from benchmarks.reviewed import FOLDS, SETS, add_sets_option, shown
from trustgraph.evidence import apply_rules, keep_reviews
from trustgraph.ingest.frames import raw_evidence
from trustgraph.scoring import queue
from trustgraph.scoring.options import Options
from trustgraph.scoring.run import judge

PRECISION = 0.9
IS_RIGHT = pl.col("verdict") == "accept"


def held_out(rows):
    """For each fold, the `trust`, `decision` and `right` of the verdicts that it did not see."""
    for fold in FOLDS:
        scores = trustgraph.score(shown(rows, pl.col("fold") == fold), precision=PRECISION)
        tested = rows.hstack(scores["trust", "decision"]).filter(pl.col("fold") != fold)
        yield tested.select("trust", "decision", right=IS_RIGHT).drop_nulls()


def calibration_error(run):
    """Over ten bins of equal width."""
    bins = run.group_by((pl.col("trust") * 10).floor().clip(0, 9).alias("bin"))
    return bins.agg(gap=(pl.col("trust") - pl.col("right")).sum().abs())["gap"].sum() / len(run)


def best_in_hindsight(run):
    """The most that any threshold accepts at the precision."""
    levels = run.group_by("trust").agg(pl.len(), pl.sum("right")).sort("trust", descending=True)
    sets = levels.select(pl.col("len", "right").cum_sum())
    return sets.filter(pl.col("right") >= PRECISION * pl.col("len"))["len"].max() or 0


def is_broken(run, decision):
    decided = run.filter(decision=decision)
    return (decided["right"] == (decision == "accept")).sum() < PRECISION * len(decided)


def accepted_shares(runs):
    """For each run, the share that is accepted, and the share that hindsight would accept."""
    counts = [((run["decision"] == "accept").sum(), best_in_hindsight(run)) for run in runs]
    return np.array(counts).T / [len(run) for run in runs]


def with_reviews(names):
    found, of_hindsight = [], []
    for name in names:
        rows, peer = SETS[name].read(), SETS[name]
        runs = list(held_out(rows))
        auroc = np.mean([roc_auc_score(run["right"], run["trust"]) for run in runs])
        accepted, hindsight = accepted_shares(runs)
        of_hindsight += [
            min(a / h, 1) if h else 0 for a, h in zip(accepted, hindsight, strict=True)
        ]
        found.append(
            {
                "set": name,
                "verdicts": rows["verdict"].count(),
                "AUROC": f"{auroc:.4f}",
                "best peer": f"{peer.peer_auroc:.4f} ({peer.peer})",
                "error ratio": (1 - auroc) / (1 - peer.peer_auroc),
                "calibration error": np.mean([calibration_error(run) for run in runs]),
                "accepts broken": sum(is_broken(run, "accept") for run in runs),
                "rejects broken": sum(is_broken(run, "reject") for run in runs),
                "accepted": accepted.mean(),
                "in hindsight": hindsight.mean(),
            }
        )
    table(found)
    all_sets, runs = pl.DataFrame(found), len(found) * len(FOLDS)
    ratios, large = all_sets["error ratio"], all_sets.filter(pl.col("verdicts") > 2000)
    print(f"Error ratio: geometric mean {geometric_mean(ratios):.3f}, worst {ratios.max():.3f}.")
    if len(large):
        print(
            f"Calibration error over 2,000 verdicts: worst {large['calibration error'].max():.3f}."
        )
    print(
        f"Promise: accepts broken in {all_sets['accepts broken'].sum()} of {runs} runs, rejects in "
        f"{all_sets['rejects broken'].sum()}.\nAccepted, of what hindsight would: "
        f"{all_sets['accepted'].mean() / all_sets['in hindsight'].mean():.1%} for the mean shares, "
        f"{np.mean(of_hindsight):.1%} as the mean of each run's ratio.\n"
    )


def without_reviews(names):
    found = []
    for name in names:
        if published := SETS[name].published_accuracy:
            rows = SETS[name].read()
            rows = rows.hstack(trustgraph.score(rows.drop("verdict", "fold"))["trust",])
            top = rows.filter(pl.col("trust") == pl.col("trust").max().over("target"))
            by_target = top.unique(["target", "tag"]).group_by("target").agg(IS_RIGHT.mean())
            accuracy = by_target["verdict"].mean()
            found.append(
                {
                    "set": name,
                    "top label right": f"{accuracy:.4f}",
                    "published best": f"{published:.3f}",
                    "as good": "yes" if round(accuracy, 3) >= published else "no",
                }
            )
    _verdict(found, "No reviews")


class Simulation:
    """A curator who can judge the annotations that have a known verdict."""

    def __init__(self, rows):
        self.evidence = apply_rules(raw_evidence(rows.drop("fold"))[0])
        self.judgeable = self.evidence.reviews["row"].unique().sort().to_numpy()

    def judged(self, picks):
        """The evidence and its judgement, after a review of each row in `picks`."""
        evidence = keep_reviews(self.evidence, pl.Series(list(picks), dtype=pl.UInt32))
        pick = pl.col("row").replace_strict(picks, default=None, return_dtype=pl.String)
        evidence = replace(evidence, reviews=evidence.reviews.with_columns(pick=pick))
        return evidence, judge(evidence, Options())

    def wrong_calls(self, picks):
        trust = self.judged(picks)[1].annotations["trust"]
        return ((trust >= 0.5) != self.evidence.annotations["right"]).sum()

    def at_random(self, share, seed):
        rows = np.random.default_rng(seed).permutation(self.judgeable)
        return dict.fromkeys(rows[: round(share * len(rows))].tolist(), "audit")

    def from_queue(self, share, rounds):
        """Scoring again after each of so many rounds."""
        picks = {}
        for done in range(1, rounds + 1):
            evidence, judgement = self.judged(picks)
            plan = queue.plan(evidence, judgement.estimate, judgement.decisions)
            offered = plan.with_row_index("row")[self.judgeable].drop_nulls().sort("place")
            wanted = round(share * len(self.judgeable) * done / rounds) - len(picks)
            picks |= dict(offered.head(wanted)["row", "pick"].iter_rows())
        return picks


def from_the_queue(names):
    found = []
    for name in names:
        curator = Simulation(SETS[name].read())
        random = np.mean([curator.wrong_calls(curator.at_random(0.2, seed)) for seed in range(5)])
        rounds, once = (curator.wrong_calls(curator.from_queue(0.1, count)) for count in (5, 1))
        found.append(
            {
                "set": name,
                "wrong calls, no reviews": curator.wrong_calls({}),
                "20% at random": random,
                "10% from the queue, in one go": once,
                "in five rounds": rounds,
                "as good in one go": "yes" if once <= random else "no",
                "as good": "yes" if rounds <= random else "no",
            }
        )
    _verdict(found, "The queue in five rounds")


def _verdict(found, what):
    table(found)
    print(f"{what}: as good on {sum(row['as good'] == 'yes' for row in found)} of {len(found)}.\n")


PARTS = {"reviews": with_reviews, "no-reviews": without_reviews, "queue": from_the_queue}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_sets_option(parser)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    for part in arguments.parts:
        PARTS[part](arguments.sets)


if __name__ == "__main__":
    main()
