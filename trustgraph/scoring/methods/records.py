"""What most methods are: group the reviews by a key, weigh them by a kernel, make an opinion.

A method chooses the key, such as the annotator, and the kernel: how much a review of one tag says
about another. With no kernel, each review under the key counts in full.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from trustgraph import parallel
from trustgraph.evidence import Evidence
from trustgraph.logic import Reals
from trustgraph.scoring.options import Options
from trustgraph.scoring.similarity import chosen_similarity
from trustgraph.semantics.grid import Grid, Ints
from trustgraph.semantics.similarity import Similarity

MOST_RELATED = 200
"""Under one key, only this many of the most reviewed tags speak for others, so time is linear."""

_CELLS_A_PART = 4_000_000
_CELLS_AT_ONCE = 30_000

Weighing = Callable[[Similarity, Grid, Reals], Reals]
"""For each cell of a grid, the share that counts of its right entry's evidence, which is given."""


def by_similarity(similarity: Similarity, grid: Grid, _: Reals) -> Reals:
    """Eq. 2.12."""
    return similarity.over(grid)


@dataclass(frozen=True)
class Kernel:
    similarity: Similarity
    terms: Ints
    """The term of each annotation."""
    filed_under: Ints
    """The term for which each annotation's review stands: its own, or its cluster's medoid."""
    weigh: Weighing = by_similarity

    @classmethod
    def of(cls, evidence: Evidence, options: Options) -> "Kernel":
        similarity = chosen_similarity(evidence.annotations, evidence.background, options)
        terms = similarity.numbers(evidence.annotations["term"])
        return cls(similarity, terms, terms)


@dataclass(frozen=True)
class Ledger:
    """The evidence under each key for each term, sorted by both."""

    keys: Ints
    terms: Ints
    amounts: Reals

    @classmethod
    def of(cls, keys: Ints, terms: Ints, amounts: Reals) -> "Ledger":
        """The `MOST_RELATED` best documented terms of each key."""
        rows = np.flatnonzero((keys > 0) & amounts.any(1))
        _, first, entry = np.unique(_joint(keys, terms)[rows], True, True)
        sums = np.zeros((len(first), amounts.shape[1]))
        np.add.at(sums, entry, amounts[rows])
        keys, terms = keys[rows][first], terms[rows][first]
        order = np.lexsort((-sums.sum(1).round(9), keys))
        kept = np.sort(order[np.arange(len(keys)) - np.searchsorted(keys, keys) < MOST_RELATED])
        return cls(keys[kept], terms[kept], sums[kept])

    def against(self, keys: Ints, terms: Ints) -> Grid:
        return Grid(terms, keys, self.terms, self.keys)

    def under(self, keys: Ints) -> "Ledger":
        """The part from the first to the last of these ascending keys."""
        part = slice(*np.searchsorted(self.keys, [keys[0], keys[-1] + 1]))
        return Ledger(self.keys[part], self.terms[part], self.amounts[part])


def numbered(annotations: pl.DataFrame, *key: str | pl.Expr) -> Ints:
    """A number from 1 for each distinct key, in sorted order; 0 where a part of it is null."""
    parts = [pl.col(part) if isinstance(part, str) else part for part in key]
    joint = pl.lit(0, pl.Int64)
    for part in parts:
        joint = joint * (pl.len().cast(pl.Int64) + 1) + part.rank("dense")
    return (
        annotations.select(joint.rank("dense").fill_null(0).cast(pl.Int64)).to_series().to_numpy()
    )


def outcomes(evidence: Evidence, options: Options) -> Reals:
    """The evidence for and against that each annotation is, after ageing and the window."""
    right, time = pl.col("right"), pl.col("time")
    counts = right.is_not_null() & ~pl.col("repeat")
    weight = counts.cast(pl.Float64)
    if options.half_life is not None:
        days = (time.max() - time).dt.total_seconds() / 86_400
        weight *= (0.5 ** (days / options.half_life)).fill_null(1)
    if options.window is not None:
        latest = counts.cum_sum(reverse=True).over("annotator", order_by=[time, pl.row_index()])
        weight *= (latest <= options.window) | pl.col("annotator").is_null()
    amounts = evidence.annotations.select(positive=weight * right, negative=weight * ~right)
    return amounts.fill_null(0).to_numpy()


def totals(groups: Ints, amounts: Reals) -> Reals:
    """For each row, the sum of `amounts` over the rows of its group."""
    return np.stack([np.bincount(groups, column)[groups] for column in amounts.T], 1, dtype=float)


def gather(
    annotations: pl.DataFrame, keys: Ints, amounts: Reals, kernel: Kernel | None = None
) -> Reals:
    """For each annotation, the `amounts` of the others under its key, weighed by the kernel.

    Key 0 gathers nothing. The same tag on the same target is left out, as its reviews would give
    away the annotation's own.
    """
    own = totals(_joint(keys, numbered(annotations, "target", "term")), amounts)
    found = _weighed(keys, amounts, own, kernel) if kernel else totals(keys, amounts) - own
    return np.where(keys[:, None] > 0, found, 0).round(9).clip(0)


def _weighed(keys: Ints, amounts: Reals, own: Reals, kernel: Kernel) -> Reals:
    _, first, entry = np.unique(_joint(keys, kernel.terms), True, True)
    ledger = Ledger.of(keys, kernel.filed_under, amounts)
    parts = pieces(ledger, keys[first], kernel.terms[first], _CELLS_A_PART)
    work = partial(_from_other_terms, kernel.similarity, kernel.weigh)
    others = np.concatenate([amounts[:0], *parallel.map_parts(work, parts)])[entry]

    # Evidence on the annotation's very term counts in full, whether or not the ledger kept it.
    both = _joint(np.tile(keys, 2), np.r_[kernel.terms, kernel.filed_under])
    same = totals(both, np.r_[np.zeros_like(amounts), amounts])[: len(keys)]
    moved = np.flatnonzero(kernel.terms != kernel.filed_under)
    own[moved] *= kernel.similarity.between(kernel.terms[moved], kernel.filed_under[moved])[:, None]
    return np.asarray(same + others - own)


def pieces(
    ledger: Ledger, keys: Ints, terms: Ints, cells: int = _CELLS_AT_ONCE
) -> Iterator[tuple[Ledger, Ints, Ints]]:
    """Runs of these ascending keys and their terms, each of about so many cells of a grid."""
    piece = np.cumsum(ledger.against(keys, terms).widths + 1) // cells
    cuts = np.flatnonzero(np.diff(piece)) + 1
    for some_keys, some_terms in zip(np.split(keys, cuts), np.split(terms, cuts), strict=True):
        if len(some_keys):
            yield ledger.under(some_keys), some_keys, some_terms


def _from_other_terms(
    similarity: Similarity, weigh: Weighing, part: tuple[Ledger, Ints, Ints]
) -> Reals:
    found = []
    for ledger, keys, terms in pieces(*part):
        grid = ledger.against(keys, terms)
        weights = np.where(np.equal(*grid.terms), 0, weigh(similarity, grid, ledger.amounts))
        rows = np.repeat(np.arange(len(keys)), grid.widths)
        columns = (weights * column[grid.right_entries] for column in ledger.amounts.T)
        found.append(np.stack([np.bincount(rows, each, len(keys)) for each in columns], 1))
    return np.concatenate(found)


def _joint(one: Ints, other: Ints) -> Ints:
    """A number from 0 for each distinct pair, in sorted order."""
    pairs = pl.Series(one * (other.max(initial=0) + 1) + other)
    return (pairs.rank("dense").cast(pl.Int64) - 1).to_numpy()
