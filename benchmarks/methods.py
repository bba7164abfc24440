"""Every method on the real sets beside accept-everything, and its time and memory at two sizes.

Accuracy follows the sets' protocol: a fifth of the verdicts is given, and the rest is predicted.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import trustgraph
from benchmarks import generators, harness
from benchmarks.plain_wordnet import WORDNET
from trustgraph.scoring.methods import METHODS
from trustgraph.semantics import MEASURES

OPEN_SETS = ("sealinc", "bible", "flowers", "caterpillars", "medical", "cifar100n")
BASELINE = "accept everything"


def held_out(table, method, **options):
    """Mean AUROC, and mean accuracy with trust cut at 0.5, over the five folds."""
    from sklearn.metrics import roc_auc_score

    found = []
    for fold in table["fold"].unique().sort():
        is_given = pl.col("fold") == fold
        given = table.with_columns(verdict=pl.when(is_given).then("verdict")).drop("fold")
        test = table.filter(~is_given).drop_nulls("verdict")
        if method == BASELINE:
            test = test.with_columns(trust=1.0)
        else:
            test = test.join(trustgraph.score(given, method=method, **options), on="id")
        right, trust = test["verdict"] == "accept", test["trust"].round(9)
        found.append((roc_auc_score(right, trust), (right == (trust >= 0.5)).mean()))
    return np.mean(found, axis=0)


def accuracy(methods, sets, **options):
    tables = _tables(sets)
    rest = [name for name in tables if name not in OPEN_SETS]
    columns = {name: [name] for name in OPEN_SETS if name in tables}
    columns |= {f"{len(rest)} multiple-choice": rest} if rest else {}
    results = {
        method: {name: held_out(table, method, **options) for name, table in tables.items()}
        for method in (BASELINE, *methods)
    }
    for at, measure in enumerate(("AUROC", "Accuracy")):
        harness.table(
            [
                {measure: method}
                | {
                    column: f"{np.mean([found[name][at] for name in names]):.3f}"
                    for column, names in columns.items()
                }
                for method, found in results.items()
            ]
        )


def measures(names, wordnet):
    """The AUROC of `weighted` with each similarity, on the sets whose tags are words."""
    tables = _tables(OPEN_SETS)
    harness.table(
        [
            {"Similarity": name}
            | {
                column: f"{held_out(table, 'weighted', similarity=name, wordnet=folder)[0]:.3f}"
                for column, table in tables.items()
            }
            for name in names
            for folder in [wordnet if name in ("wu-palmer", "lin") else None]
        ]
    )


def _tables(names):
    folder = harness.DATA / "reviewed"
    names = names or sorted(path.stem for path in folder.glob("*.csv"))
    return {name: pl.read_csv(folder / f"{name}.csv", infer_schema=False) for name in names}


def cost(methods, size, shape, wordnet):
    """`trustgraph.score` in a fresh process, with the method's imports."""
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        small, large, seconds = (Path(folder) / name for name in ("small", "large", "seconds"))
        _campaign(size, shape, wordnet).write_parquet(small)
        _campaign(10 * size, shape, wordnet).write_parquet(large)
        for method in methods:
            row, taken = {"Method": method}, []
            for count, path in ((size, small), (10 * size, large)):
                more = ["--wordnet", wordnet] if wordnet else []
                once = ["--methods", method, "--table", path, "--seconds", seconds, *more]
                memory = harness.python("-m", "benchmarks.methods", "once", *once).gigabytes
                taken.append(float(seconds.read_text()))
                row |= {f"{count:,}: s": taken[-1], f"{count:,}: GB": memory}
            rows.append(row | {"Growth": taken[1] / taken[0]})
    harness.table(rows)


def _campaign(size, shape, wordnet):
    if shape == "words" or wordnet:
        from benchmarks.similarity import english_campaign

        return english_campaign(size, shape="skewed" if shape == "words" else shape)
    return generators.campaign(size, shape)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["accuracy", "cost", "measures", "once"])
    parser.add_argument("--methods", nargs="+", default=list(METHODS), choices=METHODS)
    parser.add_argument("--sets", nargs="+", help="by default, all")
    parser.add_argument("--measures", nargs="+", default=MEASURES[1:], choices=MEASURES)
    parser.add_argument("--wordnet")
    parser.add_argument("--size", type=int, default=45_000)
    parser.add_argument(
        "--shape",
        default="words",
        choices=["words", *generators.SHAPES],
        help="words: skewed, with English nouns as tags",
    )
    parser.add_argument("--table", type=Path, help="for once: the Parquet file to score")
    parser.add_argument("--seconds", type=Path, help="for once: where to write the time")
    given = parser.parse_args()
    if given.part == "once":
        table, start = pl.read_parquet(given.table), time.perf_counter()
        trustgraph.score(table, method=given.methods[0], wordnet=given.wordnet)
        given.seconds.write_text(str(time.perf_counter() - start))
    if given.part == "measures":
        measures(given.measures, given.wordnet or WORDNET)
    if given.part in (None, "accuracy"):
        accuracy(given.methods, given.sets, wordnet=given.wordnet)
    if given.part in (None, "cost"):
        cost(given.methods, given.size, given.shape, given.wordnet)


if __name__ == "__main__":
    main()
