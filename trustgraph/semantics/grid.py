"""Many small matrices of term pairs, laid end to end so that one call fills them all."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from trustgraph.logic import Reals

Ints = NDArray[np.int64]


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The ranges that begin at `starts`, one after another."""
    shifts: Ints = np.repeat(starts - np.cumsum(lengths) + lengths, lengths)
    return shifts + np.arange(len(shifts))


@dataclass(frozen=True)
class Grid:
    """Each left term paired with each right term of its group. `right_groups` is ascending.

    Cells are ordered by left entry, then by right entry.
    """

    left: Ints
    left_groups: Ints
    right: Ints
    right_groups: Ints

    @classmethod
    def of_pairs(cls, left: Ints, right: Ints) -> "Grid":
        return cls(left, np.arange(len(left)), right, np.arange(len(right)))

    @cached_property
    def starts(self) -> Ints:
        """The first right entry that each left entry is paired with."""
        return np.searchsorted(self.right_groups, self.left_groups)

    @cached_property
    def widths(self) -> Ints:
        return np.searchsorted(self.right_groups, self.left_groups, "right") - self.starts

    @cached_property
    def right_entries(self) -> Ints:
        """For each cell, its position in `right`."""
        return spans(self.starts, self.widths)

    @cached_property
    def terms(self) -> tuple[Ints, Ints]:
        """The left and the right term of each cell."""
        return np.repeat(self.left, self.widths), self.right[self.right_entries]

    @property
    def size(self) -> int:
        return int(self.widths.sum())


class Measure(Protocol):
    """A similarity between numbered terms. It pickles."""

    def __call__(self, grid: Grid, /) -> Reals:
        """A value from 0 to 1 for each cell. What a term has with itself does not matter."""

    def lineup(self) -> Ints:
        """Terms, each a few times at most, in an order that puts similar ones close together."""


@dataclass(frozen=True)
class Traits:
    """What each term has, such as its ancestors: a list of entries, by term."""

    offsets: Ints
    traits: Ints

    @classmethod
    def of(cls, terms: Ints, traits: Ints, count: int) -> "Traits":
        """From distinct entries that are sorted by term."""
        return cls(np.searchsorted(terms, np.arange(count + 1)), traits)

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def terms(self) -> Ints:
        """The term of each entry."""
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def shared(self, grid: Grid) -> tuple[Ints, Ints, Ints]:
        """For each trait that a cell's terms share: the cell, the left and the right entry.

        This is a join on group and trait, so traits that are not shared cost nothing per cell.
        """
        stride = self.traits.max(initial=0) + 1

        def expand(terms: Ints, groups: Ints, places: Ints) -> tuple[Ints, Ints, Ints]:
            counts = self.counts[terms]
            entries = spans(self.offsets[terms], counts)
            keys = np.repeat(groups * stride, counts) + self.traits[entries]
            return keys, entries, np.repeat(places, counts)

        row_starts = np.cumsum(grid.widths) - grid.widths - grid.starts
        left_keys, left, rows = expand(grid.left, grid.left_groups, row_starts)
        keys, right, columns = expand(grid.right, grid.right_groups, np.arange(len(grid.right)))
        order = np.argsort(keys)
        join = Grid(left, left_keys, right[order], keys[order])
        return np.repeat(rows, join.widths) + columns[order][join.right_entries], *join.terms
