"""Similarity of spelling, for any language: typos, inflections and compounds."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from trustgraph.logic import Reals
from trustgraph.semantics.grid import Grid, Ints

CHANCE = 0.6
"""Unrelated words often share this much, so anything less counts as nothing."""

_MOST_CHARACTERS = 64
_MOST_WORDS = 4


@dataclass(frozen=True)
class Spelling:
    """The share of their characters that two labels have in common, in order, accents apart.

    Labels with different numbers in them, such as years and identifiers, are not alike.
    """

    labels: NDArray[np.object_]
    numbers: Ints

    @classmethod
    def of(cls, labels: pl.Series) -> "Spelling":
        start = labels.str.head(_MOST_CHARACTERS).str.normalize("NFD")
        plain = start.str.replace_all("[\u0300-\u036f]", "").str.normalize("NFC")
        numbers = labels.str.replace_all(r"\D+", " ").str.strip_chars().rank("dense")
        return cls(plain.to_numpy(), numbers.cast(pl.Int64).to_numpy())

    def __call__(self, grid: Grid) -> Reals:
        left, right = grid.terms
        values = np.zeros(grid.size)
        cells = np.flatnonzero(self.numbers[left] == self.numbers[right])
        values[cells] = cpdist(
            self.labels[left[cells]].tolist(),
            self.labels[right[cells]].tolist(),
            scorer=Indel.normalized_similarity,
            dtype=np.float64,
        )
        return np.where(values < CHANCE, 0, values)

    def lineup(self) -> Ints:
        """Alphabetical from each of the first words on, and from the end backwards."""
        terms = pl.LazyFrame(
            {"key": pl.Series(self.labels.tolist(), dtype=pl.String), "number": self.numbers}
        )
        terms = terms.with_row_index("term").filter(pl.col("number").is_duplicated())
        key = pl.col("key")
        keys = [
            "<" + key.str.reverse(),
            ">" + key,
            *(">" + key.str.extract(rf"^(?:\S+ ){{{n}}}(.+)") for n in range(1, _MOST_WORDS)),
        ]
        keyed = pl.concat(terms.with_columns(key=each) for each in keys).drop_nulls()
        return keyed.sort("number", "key", "term").collect()["term"].cast(pl.Int64).to_numpy()
