"""Drawing what to rate (section 4.2)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from trustgraph.errors import InputError
from trustgraph.evidence import fold
from trustgraph.logic import Reals
from trustgraph.rdf.minting import digest

ALLOCATIONS = ("balanced", "report")

_PER_TOOL = 250
_REPORT_RULE = 100
_LEAST = 2
"""With fewer from a stratum, its variance cannot be estimated."""
_OVERLAP = 50


@dataclass(frozen=True)
class Population:
    """Distinct enrichments, in strata by the exact set of tools that made them."""

    enrichments: pl.DataFrame
    """`key`, canonical `entity`, the list of `annotations`, and `stratum`."""
    strata: pl.DataFrame
    """`stratum`, from 0, its list of `tools` and its `size`."""


def population(normalised: pl.DataFrame) -> Population:
    """Two enrichments are one if record, property, folded literal and canonical entity are."""
    parts = pl.col("record", "property").fill_null(""), fold("literal").fill_null(""), "canonical"
    enrichments = (
        normalised.sort("tool")
        .group_by(key=pl.concat_str(*parts, separator="\n"))
        .agg(
            entity=pl.col("canonical").first(),
            annotations="annotation",
            tools=pl.col("tool").unique(maintain_order=True),
        )
    )
    strata = enrichments.group_by("tools").len("size").sort("tools").with_row_index("stratum")
    return Population(enrichments.join(strata.drop("size"), on="tools").drop("tools"), strata)


def draw(whole: Population, allocation: str, size: int | None, seed: int) -> pl.DataFrame:
    """A simple random sample of each stratum, with an id for each `enrichment`, and its `turn`.

    An enrichment's lot depends on itself and the seed alone. So a larger sample, or one drawn
    after another tool was added, keeps most of what has been rated.
    """
    quota = pl.lit(pl.Series(allocate(whole.strata, allocation, size))).gather(pl.col("stratum"))
    return (
        whole.enrichments.with_columns(lot=digest(pl.format("{}\n{}", pl.lit(str(seed)), "key")))
        .with_columns(turn=pl.col("lot").rank("ordinal").over("stratum") - 1)
        .filter(pl.col("turn") < quota)
        .with_columns(enrichment="e" + digest("key").str.slice(1, 12))
        .drop("lot")
        .sort("stratum", "turn")
    )


def allocate(strata: pl.DataFrame, allocation: str, size: int | None) -> list[int]:
    """How many to draw from each stratum. Under the report's rule, `size` is for each of them."""
    if allocation not in ALLOCATIONS:
        raise InputError(f"There is no allocation {allocation!r}. Choose balanced or report.")
    if size is not None and size < 1:
        raise InputError("The size of a sample is at least 1.")
    if allocation == "report":
        return strata["size"].clip(upper_bound=size or _REPORT_RULE).to_list()
    sizes, made = strata["size"].to_numpy().astype(np.float64), membership(strata)[1]
    least = np.minimum(sizes, _LEAST)
    size = size or max(_PER_TOOL * len(made), 2 * int(least.sum()))
    if size < least.sum():
        raise InputError(
            f"A sample of {size:,} cannot cover the {len(sizes):,} agreement sets. "
            f"Use --size {int(least.sum())} or more."
        )
    if size >= sizes.sum():
        return strata["size"].to_list()
    exact = _balanced(made * sizes / (made @ sizes)[:, None], least, sizes, size)
    whole = np.floor(exact + 1e-9).astype(int)
    whole[np.argsort(whole - exact, kind="stable")[: size - whole.sum()]] += 1
    return [int(count) for count in whole]


def membership(strata: pl.DataFrame) -> tuple[list[str], Reals]:
    """The tools, and for each a row that is 1 for the strata that it made."""
    tools = strata["tools"].explode().unique().sort().to_list()
    made = [strata["tools"].list.contains(tool).to_numpy() for tool in tools]
    return tools, np.array(made, np.float64)


def _balanced(shares: Reals, least: Reals, most: Reals, total: int) -> Reals:
    """The allocation that makes the widest margin of error among the tools smallest.

    A tool's variance is proportional to the sum of share² / n over strata. Neyman's allocation
    minimises a weighted sum of those, and each round shifts weight to the tools that are worse off.
    """
    priority = np.ones(len(shares))
    for _ in range(60):
        counts = _scaled(np.sqrt(priority @ shares**2), least, most, total)
        # A tool whose whole output is drawn cannot gain, and must not starve the rest.
        variance = (shares**2 / counts).sum(1)
        can_gain = (shares @ (counts < most)) > 0
        priority *= np.where(can_gain, variance / variance[can_gain].max(), 1)
        priority = np.maximum(priority / priority.max(), 1e-12)
    return counts


def _scaled(wishes: Reals, least: Reals, most: Reals, total: int) -> Reals:
    """The multiple of `wishes` that adds up to `total` once it is clipped, by bisection."""
    low, high = np.log((least / wishes).min()), np.log((most / wishes).max())
    for _ in range(60):
        middle = (low + high) / 2
        if np.clip(np.exp(middle) * wishes, least, most).sum() > total:
            high = middle
        else:
            low = middle
    return np.asarray(np.clip(np.exp(low) * wishes, least, most))


def assign(
    drawn: pl.DataFrame, raters: Sequence[str], overlap: int | None, rated: pl.DataFrame
) -> pl.DataFrame:
    """Add each enrichment's list of `raters`: all of them for the overlap, and otherwise one.

    The overlap takes from the strata in turn, and each stratum is dealt out among all raters, so
    that no tool meets only a harsh one. What someone has `rated` already stays theirs.
    """
    if overlap is None:
        overlap = min(_OVERLAP, len(drawn) // 5) if len(raters) > 1 else 0
    if overlap < 0 or (overlap and len(raters) < 2):
        raise InputError("An overlap is a count, and needs two raters or more. Use --rater.")
    if not raters:
        return drawn.with_columns(raters=pl.lit([], pl.List(pl.String)))
    names = pl.Series(sorted(raters))
    shared = drawn.sort("turn", "stratum")["enrichment"].head(overlap)
    is_shared = pl.col("enrichment").is_in(shared.implode())
    done = rated.filter(pl.col("rater").is_in(raters)).group_by("enrichment")
    is_dealt = ~is_shared & pl.col("rater").is_null()
    dealt = pl.lit(names).gather((is_dealt.cum_sum().cast(pl.Int64) - 1) % len(names))
    return (
        drawn.join(done.agg(pl.col("rater").min()), "enrichment", "left", maintain_order="left")
        .with_columns(
            raters=pl.when(is_shared)
            .then(pl.lit(names.implode()).first())
            .otherwise(pl.concat_list(pl.coalesce("rater", dealt)))
        )
        .drop("rater")
    )
