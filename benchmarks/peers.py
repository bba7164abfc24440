"""`trustgraph.score` against crowd-kit's Dawid-Skene, on the real sets with one fold's verdicts.

Both start from a pandas frame in memory. It needs the extra `peers`.
"""

import argparse
import warnings
from statistics import geometric_mean, median

import polars as pl
from crowdkit.aggregation import DawidSkene

import trustgraph
from benchmarks.harness import table, timed
from benchmarks.reviewed import SETS, add_sets_option, shown

_ENOUGH_SECONDS = 5


def dawid_skene(frame):
    """100 iterations at most, given the accepted tags as gold."""
    votes = frame.rename(columns={"annotator": "worker", "target": "task", "tag": "label"})
    gold = votes[votes["verdict"] == "accept"].groupby("task")["label"].first()
    with warnings.catch_warnings(action="ignore"):
        DawidSkene(n_iter=100).fit(votes[["worker", "task", "label"]], gold)


def compare(name, repeats):
    """Median seconds, taking turns. A slow peer runs only once."""
    frame = shown(SETS[name].read(), pl.col("fold") == 0).to_pandas()
    ours, theirs = [], []
    for _ in range(repeats):
        ours.append(timed(trustgraph.score, frame))
        if sum(theirs) < _ENOUGH_SECONDS:
            theirs.append(timed(dawid_skene, frame))
    return {
        "set": name,
        "annotations": len(frame),
        "trustgraph (s)": median(ours),
        "Dawid-Skene (s)": median(theirs),
        "times faster": median(theirs) / median(ours),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_sets_option(parser)
    # Dawid-Skene's tables grow with the square of the number of tags, and bible has 960.
    parser.set_defaults(sets=[name for name in SETS if name != "bible"])
    parser.add_argument("--repeats", type=int, default=7)
    arguments = parser.parse_args()
    rows = [compare(name, arguments.repeats) for name in arguments.sets]
    table(rows)
    ratios = [row["times faster"] for row in rows]
    print(f"Times faster: geometric mean {geometric_mean(ratios):.1f}, least {min(ratios):.2f}.")


if __name__ == "__main__":
    main()
