"""Similarity of meaning across languages: the cosine between a sentence model's vectors."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from trustgraph.errors import InputError
from trustgraph.logic import Reals
from trustgraph.semantics.grid import Grid, Ints

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_CELLS_AT_ONCE = 2_000
_TREES = 12
_LEAF = 6


@dataclass(frozen=True)
class Embedding:
    vectors: np.ndarray
    """A unit vector for each term."""

    @classmethod
    def of(cls, labels: pl.Series, model: str | None) -> "Embedding":
        try:
            from trustgraph.semantics.encoder import load_encoder
        except ImportError as error:
            raise InputError(
                f"--similarity embedding needs {error.name}. "
                "Install trustgraph with its extra `embeddings`."
            ) from error
        return cls(load_encoder(model or DEFAULT_MODEL).encode(labels.to_list()))

    def __call__(self, grid: Grid) -> Reals:
        left, right = grid.terms
        values = np.zeros(grid.size)
        for start in range(0, grid.size, _CELLS_AT_ONCE):
            cells = slice(start, start + _CELLS_AT_ONCE)
            values[cells] = np.vecdot(self.vectors[left[cells]], self.vectors[right[cells]])
        return values

    def lineup(self) -> Ints:
        """The leaves of trees that halve the terms along the line between two random ones."""
        random = np.random.default_rng(0)

        def leaves(terms: Ints) -> Ints:
            if len(terms) <= _LEAF:
                return terms
            one, other = self.vectors[terms[random.integers(len(terms), size=2)]]
            ordered = terms[np.argsort(self.vectors[terms] @ (one - other), kind="stable")]
            half = len(terms) // 2
            return np.concatenate([leaves(ordered[:half]), leaves(ordered[half:])])

        return np.concatenate([leaves(np.arange(len(self.vectors))) for _ in range(_TREES)])
