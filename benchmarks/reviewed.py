"""The real sets with known verdicts, and what other methods reach on them."""

from dataclasses import dataclass

import polars as pl

from benchmarks.harness import DATA

FOLDS = range(5)


@dataclass(frozen=True)
class ReviewedSet:
    name: str
    peer: str
    peer_auroc: float
    published_accuracy: float | None = None

    def read(self):
        """Annotations with their `verdict`, where known, and the `fold` of their target."""
        table = pl.read_csv(DATA / "reviewed" / f"{self.name}.csv", infer_schema=False)
        return table.with_columns(pl.col("fold").cast(pl.Int8))


SETS = {
    found.name: found
    for found in (
        ReviewedSet("sealinc", "vote", 0.7577),
        ReviewedSet("bible", "CrowdTruth", 0.6864),
        ReviewedSet("flowers", "vote", 0.7380),
        ReviewedSet("caterpillars", "Dawid-Skene", 0.7416),
        ReviewedSet("medical", "gold-weighted vote", 0.9528),
        ReviewedSet("cifar100n", "reputation", 0.6609),
        ReviewedSet("cf", "vote", 0.9647, 0.893),
        ReviewedSet("ms", "MACE", 0.9295, 0.790),
        ReviewedSet("sp", "MACE", 0.9225, 0.917),
        ReviewedSet("zc_us", "gold-weighted vote", 0.9096, 0.912),
        ReviewedSet("product", "Dawid-Skene", 0.9224, 0.938),
        ReviewedSet("bird", "Dawid-Skene", 0.9340, 0.889),
        ReviewedSet("dog", "gold-weighted vote", 0.8386, 0.840),
        ReviewedSet("rte", "MACE", 0.9665, 0.931),
        ReviewedSet("web", "gold-weighted vote", 0.9666, 0.822),
    )
}


def shown(table, is_visible):
    """What a scorer may see: every annotation, some of the verdicts, and no folds."""
    return table.with_columns(verdict=pl.when(is_visible).then("verdict")).drop("fold")


def add_sets_option(parser):
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS), metavar="NAME")
