"""The annotations as numbers.

An *item* is what people were asked about: a target, in one field and, for film, one scene.
A *claim* is a term on an item, and is what gets a probability. A *vote* is one person's claim,
however often they made it, and a *visit* is all their votes on one item.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from trustgraph.logic import Reals
from trustgraph.scoring.clusters import Ints, clusters, runs, starts
from trustgraph.scoring.fused.arrays import coded, paired, per_key, sums, totals

_SCENE_MS = 30_000


@dataclass(frozen=True)
class Claims:
    """Sorted by item."""

    item: Ints
    term: Ints
    cluster: Ints
    of_row: Ints
    """The claim of each annotation."""

    def __len__(self) -> int:
        return len(self.item)


@dataclass(frozen=True)
class Crowd:
    """Arrays have a place for each vote. Votes are sorted by claim, then by annotator."""

    claims: Claims
    row: Ints
    """The first annotation that casts it."""
    claim: Ints
    item: Ints
    term: Ints
    annotator: Ints
    """0 for all who are anonymous."""
    visit: Ints
    vote_of_row: Ints
    """The vote of each annotation."""

    @cached_property
    def named(self) -> Reals:
        """1 for a vote that may count toward someone's record, 0 for an anonymous one."""
        return (self.annotator > 0).astype(np.float64)

    @cached_property
    def usage(self) -> Ints:
        """A number for each pair of annotator and term."""
        return paired(self.annotator, self.term)

    @cached_property
    def breadth(self) -> Ints:
        """How many votes its visit has."""
        return np.bincount(self.visit)[self.visit]

    @cached_property
    def supporters(self) -> Ints:
        """For each claim."""
        return np.bincount(self.claim)

    @cached_property
    def visitors(self) -> Ints:
        """For each claim, how many people annotated its item."""
        return np.bincount(per_key(self.visit, self.item))[self.claims.item]

    @cached_property
    def terms(self) -> int:
        return int(self.term.max()) + 1

    def mean(self, values: ArrayLike) -> Reals:
        """For each claim, over its votes."""
        return sums(self.claim, values) / self.supporters

    def on_item(self, values: Reals) -> Reals:
        """For each claim, the sum over the visits to its item of their votes' mean."""
        return sums(self.item, values / self.breadth)[self.claims.item]

    def elsewhere(self, values: Reals) -> Reals:
        """For each vote, the sum over its annotator's votes on other items."""
        own = values if len(self.visit) == self._visits else totals(self.visit, values)
        return np.maximum(totals(self.annotator, values) - own, 0) * self.named

    @cached_property
    def _visits(self) -> int:
        return int(self.visit.max()) + 1


def crowd_of(annotations: pl.DataFrame) -> Crowd:
    """`annotations` are the evidence's, and there is at least one."""
    annotator, term = coded(annotations["annotator"]), coded(annotations["term"]) - 1
    item = items(annotations)
    claim = paired(item, term)
    pair = claim * (annotator.max() + 1) + annotator
    order = np.argsort(pair, kind="stable")
    is_first = (np.diff(pair[order], prepend=-1) > 0) | (annotator[order] == 0)
    row, vote = order[is_first], per_key(order, runs(is_first))
    cluster = per_key(claim, clusters(annotations))
    claims = Claims(per_key(claim, item), per_key(claim, term), cluster, claim)
    voter = annotator[row]
    visit = paired(item[row], np.where(voter > 0, voter, voter.max() + 1 + np.arange(len(row))))
    return Crowd(claims, row, claim[row], item[row], term[row], voter, visit, vote)


def items(annotations: pl.DataFrame) -> Ints:
    """The item of each annotation."""
    item = runs(starts(annotations["target"]))
    if annotations["field"].null_count() < len(item):
        item = paired(item, coded(annotations["field"]))
    if annotations["media_ms"].null_count() < len(item):
        scene = (annotations["media_ms"] // _SCENE_MS).rank("dense").fill_null(0)
        item = paired(item, scene.to_numpy().astype(np.intp))
    return item
