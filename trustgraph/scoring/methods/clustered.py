"""As `weighted`, comparing a tag only with the medoids of the annotator's reviewed tags.

This is Algorithm 9 of the thesis, with complete linkage.
"""

from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
from scipy.cluster.hierarchy import fcluster, linkage

from trustgraph import parallel
from trustgraph.evidence import Evidence
from trustgraph.logic import Reals
from trustgraph.scoring.method import Estimate
from trustgraph.scoring.methods import records
from trustgraph.scoring.methods.annotators import by_record
from trustgraph.scoring.options import Options
from trustgraph.semantics.grid import Ints
from trustgraph.semantics.similarity import Similarity

_KEYS_A_PART = 500


def estimate(evidence: Evidence, options: Options) -> Estimate:
    kernel = records.Kernel.of(evidence, options)
    keys = records.numbered(evidence.annotations, "annotator")
    ledger = records.Ledger.of(keys, kernel.terms, records.outcomes(evidence, options))
    people = np.unique(ledger.keys)
    parts = (
        ledger.under(people[start : start + _KEYS_A_PART])
        for start in range(0, len(people), _KEYS_A_PART)
    )
    found = parallel.map_parts(partial(_medoids, kernel.similarity, options.cut), parts)
    medoids = pl.DataFrame(
        {"key": ledger.keys, "term": ledger.terms, "medoid": np.concatenate([keys[:0], *found])}
    )
    rows = pl.DataFrame({"key": keys, "term": kernel.terms})
    rows = rows.join(medoids, ["key", "term"], "left", maintain_order="left")
    kernel = replace(kernel, filed_under=rows["medoid"].fill_null(rows["term"]).to_numpy())
    return by_record(evidence, options, "record on similar clusters", kernel)


def _medoids(similarity: Similarity, cut: float, ledger: records.Ledger) -> Ints:
    """For each entry of the ledger, the medoid of its cluster."""
    grids = (
        part.against(*rows) for part, *rows in records.pieces(ledger, ledger.keys, ledger.terms)
    )
    values = np.concatenate([similarity.over(grid) for grid in grids])
    _, starts, sizes = np.unique(ledger.keys, return_index=True, return_counts=True)
    medoids = ledger.terms.copy()
    for start, size, cells in zip(
        starts, sizes, np.split(values, np.cumsum(sizes**2)), strict=False
    ):
        if np.count_nonzero(cells >= cut) > size:
            chosen = _central(cells.reshape(size, size), cut)
            medoids[start : start + size] = ledger.terms[start + chosen]
    return medoids


def _central(similarities: Reals, cut: float) -> Ints:
    """For each row, the member of its cluster that is closest to the others on average."""
    tree = linkage(1 - similarities[np.triu_indices(len(similarities), 1)], "complete")
    clusters = fcluster(tree, 1 - cut, "distance")
    together = clusters[:, None] == clusters
    closeness = (similarities * together).sum(1).round(9)
    return np.asarray((together * closeness).argmax(1))
