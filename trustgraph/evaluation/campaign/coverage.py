"""What the tools made (section 3.2, Appendix A), and how much of it could be normalised."""

import polars as pl

from trustgraph.errors import InputError
from trustgraph.evaluation.campaign import properties
from trustgraph.evaluation.campaign.normalising import data_set
from trustgraph.rdf import terms
from trustgraph.rdf.minting import Minter

_GROUPS = {"tool": ["tool"], "property": ["tool", "property"], "dataset": ["tool", "dataset"]}
_OUTCOMES = ("preferred", "mapped", "ambiguous", "unmapped")


def coverage(outputs: pl.DataFrame, by: str, minter: Minter) -> pl.DataFrame:
    """Counts for each tool, or each of its properties or target data sets.

    `coverage` is the share of the records that any tool enriched.
    """
    if by not in _GROUPS:
        raise InputError(f"Cannot count by {by!r}. Choose {', '.join(_GROUPS)}.")
    counts = (
        outputs.lazy()
        .with_columns(dataset=data_set("entity"))
        .group_by(_GROUPS[by])
        .agg(
            enrichments=pl.struct("record", "property", "literal", "entity").n_unique(),
            entities=pl.col("entity").n_unique(),
            records=pl.col("record").n_unique(),
        )
        .with_columns(coverage=pl.col("records") / outputs["record"].n_unique())
        .collect()
    )
    if by == "property":
        counts = counts.with_columns(properties.abbreviated("property", minter))
    return counts.sort(_GROUPS[by])


def outcomes(normalised: pl.DataFrame) -> pl.DataFrame:
    """For each tool and data set, how many enrichments had each outcome."""
    counts = {name: (pl.col("outcome") == name).sum() for name in _OUTCOMES}
    groups = normalised.group_by("tool", dataset=data_set("entity"))
    return groups.agg(**counts).sort("tool", "dataset")


def unmapped(normalised: pl.DataFrame) -> pl.DataFrame:
    """The entities that reach no preferred data set, the most used first."""
    return (
        normalised.filter(pl.col("outcome").is_in(_OUTCOMES[2:]))
        .group_by(terms.value_of("entity").alias("entity"), "outcome")
        .agg(enrichments=pl.len(), tools=pl.col("tool").unique().sort().str.join(", "))
        .sort("enrichments", "entity", descending=[True, False])
    )
