"""Who is context for whom (Steinmetz 9.1.2), without comparing every term with every other.

A `scope` is a segment, or a record outside its segments. A term sees the other terms of its
scope and of its record's scope, `outer`. Candidates are tied to nodes, such as the region that
they lie in. What all candidates send to a node is summed once for each scope, so the work grows
with the number of ties and not with its square.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Part:
    """Some whole records, and as much of the dictionary as their candidates need."""

    candidates: pl.DataFrame
    """Sorted by `item` and numbered by `row`. Items that differ only in how one word is written
    share a `term`, and say nothing about each other."""
    words: pl.DataFrame
    """Each `word` of each `scope`."""
    graph: dict[str, pl.DataFrame]
    """Frames with a row for each `entity` and `node`, or `entity` and `word`."""

    @cached_property
    def item(self) -> NDArray[np.intp]:
        """The item of each candidate, counting from 0."""
        return self.candidates["item"].rle_id().to_numpy().astype(np.intp)

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        return np.flatnonzero(np.diff(self.item, prepend=-1))

    def values(self, column: str) -> Floats:
        return self.candidates[column].cast(pl.Float64).to_numpy()

    def item_sum(self, values: Floats) -> Floats:
        """For each candidate, the sum over those of its item."""
        return np.add.reduceat(values, self.starts)[self.item]

    def item_max(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, self.starts)[self.item]

    def per_row(self, rows: pl.DataFrame, value: pl.Expr) -> Floats:
        """An aggregate of a frame by `row`; 0 for the candidates that it lacks."""
        found = rows.group_by("row").agg(value=value)
        values = np.zeros(len(self.candidates))
        values[found["row"].to_numpy()] = found["value"].to_numpy()
        return values

    @cached_property
    def shared_words(self) -> pl.DataFrame:
        """The words of each candidate's description that occur around its term."""
        described = self.candidates.select("row", "entity", "scope", "outer", "key").join(
            self.graph["words"].join(self.words, on="word", how="semi"), on="entity"
        )
        around = pl.concat(
            described.join(
                self.words, left_on=[scope, "word"], right_on=["scope", "word"], how="semi"
            )
            for scope in ("scope", "outer")
        )
        is_own = pl.col("key").str.contains(pl.col("word"), literal=True)
        return around.filter(~is_own).unique(["row", "word"]).sort("row", "word")


class Ties:
    """The ties of candidates to nodes, with a value for each in the columns of `frame`."""

    def __init__(self, candidates: pl.DataFrame, edges: pl.DataFrame) -> None:
        ties = candidates.select("row", "entity", "term", "scope", "outer").join(edges, on="entity")

        def at(owner: str) -> pl.Expr:
            return pl.col(owner).cast(pl.Int64) * (1 << 32) + pl.col("node")

        # A node that only one term of a record is tied to carries nothing.
        ties = ties.with_columns(pool=at("scope"), wider=at("outer"), own=at("term"))
        is_shared = pl.min("term").over("wider") != pl.max("term").over("wider")
        self.frame = ties.filter(is_shared).sort("row", "node")
        self.rows = self.frame["row"].to_numpy().astype(np.intp)
        self._size = len(candidates)
        both = pl.concat([self.frame["pool"], self.frame["wider"]]).rank("dense").to_numpy()
        self._pool, wider = np.split(both.astype(np.intp), 2)
        self._wider = np.where(wider == self._pool, 0, wider)  # nothing is sent to pool 0
        self._own = self.frame["own"].rank("dense").to_numpy().astype(np.intp)

    def column(self, name: str) -> Floats:
        return self.frame[name].cast(pl.Float64).to_numpy()

    def received(self, sent: Floats) -> Floats:
        """For each tie, the sum of what the other terms in sight send along theirs to its node."""
        pools = np.bincount(self._pool, sent, minlength=2 * len(sent) + 1)
        own = np.bincount(self._own, sent)
        others = np.maximum(pools[self._pool] - own[self._own], 0)
        return np.asarray(others + pools[self._wider], np.float64)

    def per_row(self, values: Floats) -> Floats:
        return np.bincount(self.rows, values, minlength=self._size).astype(np.float64)
