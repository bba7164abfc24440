"""How far raters agree on correctness (section 4.4), with `unsure` as a category of its own."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from trustgraph.errors import InputError
from trustgraph.evaluation.campaign import items
from trustgraph.evaluation.campaign.criteria import CORRECTNESS
from trustgraph.evaluation.campaign.ledger import Ledger
from trustgraph.evaluation.campaign.ratings import read_ratings
from trustgraph.evaluation.campaign.samples import Sample

MOST_PAIRS = 50_000_000
"""Pairs of ratings of one enrichment, over all enrichments, that Cohen's kappa will go through."""

_BANDS = {0.0: "poor", 0.2: "slight", 0.4: "fair", 0.6: "moderate", 0.8: "substantial"}


@dataclass(frozen=True)
class Agreement:
    """Over the enrichments with two ratings or more. A coefficient is None where chance alone
    would give full agreement."""

    enrichments: int
    raters: int
    observed_agreement: float
    fleiss_kappa: float | None
    cohen_kappa: float | None
    """The mean over the pairs of raters."""
    krippendorff_alpha: float | None
    pairs: pl.DataFrame
    """`first` and `second` rater, the `enrichments` that both rated, and their `cohen_kappa`."""
    disputed: pl.DataFrame
    """Each `enrichment` with differing ratings, its counts and its `agreement`, lowest first."""

    def summary(self) -> dict[str, Any]:
        """The single figures, with Landis and Koch's word for Fleiss' kappa (Table 3)."""
        figures = {k: v for k, v in vars(self).items() if not isinstance(v, pl.DataFrame)}
        kappa = self.fleiss_kappa
        bands = (word for top, word in _BANDS.items() if kappa is not None and kappa <= top)
        return figures | {"reading": None if kappa is None else next(bands, "almost perfect")}


def in_sample(ledger: Ledger, sample: Sample) -> Agreement:
    """Of a campaign's raters. The disputed enrichments come with what they say."""
    found = measure(read_ratings(ledger).join(sample.items, on="enrichment", how="semi"))
    disputed = items.with_claims(ledger, found.disputed, sample.items)
    return replace(found, disputed=disputed.drop("property", "label", "within"))


def measure(ratings: pl.DataFrame) -> Agreement:
    """From one row for each `enrichment` and `rater`, with a code for `correctness`."""
    ratings = ratings.filter(pl.col("enrichment").is_duplicated())
    if ratings.is_empty():
        raise InputError(
            "No enrichment has two ratings yet, so there is no agreement to measure. "
            "Give raters the same ones with `trustgraph campaign sample --overlap`."
        )
    tallies = {word: (pl.col("correctness") == c).sum() for c, word in CORRECTNESS.codes.items()}
    table = ratings.group_by("enrichment").agg(**tallies).sort("enrichment")
    counts = table.drop("enrichment").to_numpy().astype(np.float64)
    each, total = counts.sum(1), counts.sum()
    agreeing = (counts * (counts - 1)).sum(1) / (each * (each - 1))
    # Where the numbers of ratings differ, Fleiss weighs enrichments alike and Krippendorff ratings.
    by_fleiss = ((counts / each[:, None]).mean(0) ** 2).sum()
    by_krippendorff = (counts.sum(0) * (counts.sum(0) - 1)).sum() / (total * (total - 1))
    pairs = _cohen(ratings)
    return Agreement(
        enrichments=len(table),
        raters=ratings["rater"].n_unique(),
        observed_agreement=float(agreeing.mean()),
        fleiss_kappa=_beyond_chance(agreeing.mean(), by_fleiss),
        cohen_kappa=pairs.select(pl.col("cohen_kappa").mean()).item(),
        krippendorff_alpha=_beyond_chance(agreeing @ each / total, by_krippendorff),
        pairs=pairs,
        disputed=table.with_columns(agreement=agreeing)
        .filter(pl.col("agreement") < 1)
        .sort("agreement", "enrichment"),
    )


def _beyond_chance(observed: float, expected: float) -> float | None:
    return float((observed - expected) / (1 - expected)) if expected < 1 else None


def _cohen(ratings: pl.DataFrame) -> pl.DataFrame:
    if (ratings.group_by("enrichment").len()["len"].cast(pl.Float64) ** 2).sum() > 2 * MOST_PAIRS:
        raise InputError(f"The ratings make more than {MOST_PAIRS:,} pairs. Use fewer raters.")
    names, codes = pl.Enum(ratings["rater"].unique().sort()), pl.Enum(list(CORRECTNESS.codes))
    one = ratings.lazy().select(
        pl.col("enrichment").rank("dense"),
        first=pl.col("rater").cast(names),
        a=pl.col("correctness").cast(codes),
    )
    a, b = pl.col("a"), pl.col("b")
    chance = pl.sum_horizontal((a == c).mean() * (b == c).mean() for c in CORRECTNESS.codes)
    observed, expected = pl.col("observed"), pl.col("expected")
    return (
        one.join(one.rename({"first": "second", "a": "b"}), on="enrichment")
        .filter(pl.col("first") < pl.col("second"))
        .group_by("first", "second")
        .agg(enrichments=pl.len(), observed=(a == b).mean(), expected=chance)
        .sort("first", "second")
        .select(
            pl.col("first", "second").cast(pl.String),
            "enrichments",
            cohen_kappa=pl.when(expected < 1).then((observed - expected) / (1 - expected)),
        )
        .collect()
    )
