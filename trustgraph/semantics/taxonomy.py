"""Wu-Palmer and Lin similarity (thesis 2.2.3), over SKOS and WordNet alike.

Both are 2·w(subsumer) / (w(a) + w(b)), with w a node's depth or its information content, at the
best pair of senses. For a given subsumer the best senses are the lightest ones beneath it, so
each term needs one number per ancestor, and a pair of terms only their common ancestors.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from trustgraph.logic import Reals
from trustgraph.semantics import hierarchy
from trustgraph.semantics.grid import Grid, Ints, Traits

_NEARBY_STEPS = 2


@dataclass(frozen=True)
class Taxonomy:
    """Arrays have a place for each entry of `ancestors`."""

    ancestors: Traits
    subsumer_weights: Reals
    sense_weights: Reals
    steps: Ints

    @classmethod
    def of(
        cls, senses: pl.DataFrame, edges: pl.DataFrame, uses: pl.Series, *, lin: bool
    ) -> "Taxonomy":
        """`senses` gives the `node`s of each numbered `term`; `uses` is how often each occurs."""
        above = senses.join(hierarchy.ancestors(senses["node"], edges), on="node")
        weights = _information(above, uses) if lin else _depths(above, edges)
        entries = (
            above.lazy()
            .join(weights.lazy().rename({"weight": "sense"}), on="node")
            .group_by("term", "ancestor")
            .agg(pl.col("sense", "steps").min())
            .join(weights.lazy().with_row_index("trait"), left_on="ancestor", right_on="node")
            .sort("term", "trait")
            .cast({"term": pl.Int64, "trait": pl.Int64})
            .collect()
        )
        ancestors = Traits.of(entries["term"].to_numpy(), entries["trait"].to_numpy(), len(uses))
        return cls(ancestors, *(entries[name].to_numpy() for name in ("weight", "sense", "steps")))

    def __call__(self, grid: Grid) -> Reals:
        cells, left, right = self.ancestors.shared(grid)
        senses = self.sense_weights[left] + self.sense_weights[right]
        values = np.zeros(grid.size)
        np.maximum.at(values, cells, self.subsumer_weights[left] / senses)
        return 2 * values

    def lineup(self) -> Ints:
        """Under each node, the terms that are at most two steps below it."""
        order = np.lexsort((self.steps, self.ancestors.traits))
        return self.ancestors.terms[order[self.steps[order] <= _NEARBY_STEPS]]


def _depths(above: pl.DataFrame, edges: pl.DataFrame) -> pl.DataFrame:
    nodes = above.select(node=pl.col("ancestor").unique().sort())
    depths = nodes.join(hierarchy.depths(edges), on="node", how="left", maintain_order="left")
    return depths.select("node", weight=pl.col("depth").fill_null(1).cast(pl.Float64))


def _information(above: pl.DataFrame, uses: pl.Series) -> pl.DataFrame:
    """-log of the share of the tags that fall under each node. A tag's senses share its uses."""
    shares = above.with_columns(
        uses=pl.lit(uses).gather("term") / pl.col("node").n_unique().over("term")
    )
    total = shares.filter(pl.col("steps") == 0)["uses"].sum()
    frequency = shares.group_by(node="ancestor").agg(pl.col("uses").sum()).sort("node")
    # The floor keeps two names for a node that covers everything from giving 0 / 0.
    return frequency.select("node", weight=(total / pl.col("uses")).log().clip(1e-12))
