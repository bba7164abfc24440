"""The dynamic negative context (Steinmetz 9.2): topics of the candidates that have lost."""

import numpy as np
import polars as pl

from trustgraph.linking.context import Flags, Floats, Part, Ties
from trustgraph.linking.dictionary import Dictionary


def topics(dictionary: Dictionary) -> pl.DataFrame:
    """Each entity's categories `node`, and how `specific` they are: log(depth) / log(deepest)."""
    depth = dictionary.entities["depth"].cast(pl.Float64)
    specific = depth.log() / np.log(max(depth.to_numpy().max(), 2))
    edges = pl.concat([dictionary.parents, dictionary.categories])
    return edges.with_columns(specific=specific.gather(edges["node"]))


class NegativeContext:
    def __init__(self, part: Part) -> None:
        self._ties = Ties(part.candidates, part.graph["topics"])
        self._specific = self._ties.column("specific")

    def score(self, lost: Flags, relevant: Flags) -> Floats:
        """Equation 20, over the categories that a loser has and no relevant candidate has."""
        ties = self._ties
        against, for_ = (ties.received(flags[ties.rows] * 1.0) > 0 for flags in (lost, relevant))
        is_negative = np.where(against & ~for_, 1.0, 0.0)
        return ties.per_row(is_negative * self._specific) / np.maximum(ties.per_row(is_negative), 1)
