"""Decide the terms of each record, from the most confident to the least (Steinmetz 9.3)."""

import numpy as np
import polars as pl

from trustgraph.linking.configuration import Configuration
from trustgraph.linking.context import Part
from trustgraph.linking.negative import NegativeContext
from trustgraph.linking.odds import Odds
from trustgraph.linking.thesis import Thesis

_ROUNDS = 8
"""All scopes advance together. One with more terms than this decides several in each round."""


def disambiguate(configuration: Configuration, keep: int, part: Part) -> pl.DataFrame:
    """Each item's best `keep` candidates in order, with their `belief` and weighted `scores`.

    An item `is_found` unless all its candidates together are too unlikely.
    """
    model = (Odds if configuration.model == "odds" else Thesis)(part, configuration)
    against = NegativeContext(part) if configuration.negative else None
    rounds = _rounds(part) if configuration.ordered else np.zeros(len(part.item))
    context = model.start()
    belief, negative = np.zeros(len(rounds)), np.zeros(len(rounds))
    reasons: dict[str, np.ndarray] = {}
    for round_ in np.unique(rounds):
        now, before = rounds == round_, rounds < round_
        if against:
            lost = model.lost(belief)
            negative = against.score(before & lost, before & ~lost)
        scores = model.analyses(context)
        belief = np.where(now, model.belief(scores, negative), belief)
        context = np.where(now, model.as_context(belief), context)
        weighted = {name: configuration.weights[name] * value for name, value in scores.items()}
        for name, value in {**weighted, "negative": 0 - configuration.negative * negative}.items():
            reasons[name] = np.where(now, value, reasons.get(name, 0))
    decided = part.candidates.select("item", "entity", "matched", "role", "match").with_columns(
        # Rounding hides the order in which sums were taken.
        belief=belief.round(12),
        is_found=part.item_sum(belief) >= configuration.least_share,
        scores=pl.DataFrame(reasons).select(pl.all().round(3)).to_struct(),
    )
    ranked = decided.sort("item", "belief", "entity", descending=[False, True, False])
    return ranked.with_columns(place=pl.int_range(pl.len()).over("item")).filter(
        pl.col("place") < keep
    )


def _rounds(part: Part) -> np.ndarray:
    """A record's own terms go first, as they are context for its segments."""
    turn = pl.col("turn").cast(pl.Int64)
    terms = (turn.max().over("scope") + 1).clip(_ROUNDS)
    is_segment = pl.col("scope") != pl.col("outer")
    return (
        part.candidates.select(turn * _ROUNDS // terms + _ROUNDS * is_segment)
        .to_series()
        .to_numpy()
    )
