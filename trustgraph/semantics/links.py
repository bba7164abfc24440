"""Milne-Witten relatedness (thesis 4.4.1), with the store in the place of Wikipedia."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from trustgraph.evidence import dialects
from trustgraph.evidence.background import Background
from trustgraph.evidence.structure import target_pairs
from trustgraph.logic import Opinion, Reals
from trustgraph.rdf.minting import as_iri
from trustgraph.semantics.grid import Grid, Ints

MOST_LINKS = 250
"""A resource that links to more terms than this is an index, and relates none of them."""

_NEIGHBOURS = 6


@dataclass(frozen=True)
class MilneWitten:
    """1 - (log max(|A|, |B|) - log |A ∩ B|) / (log |W| - log min(|A|, |B|)), at least 0.

    A and B are the resources that link to the two terms: the artefacts tagged with a term, and
    whatever refers to its concept. W is every resource that links to any term.
    """

    relatedness: csr_array
    confidence: Reals
    """For each term, the certainty of an opinion that has its links as evidence."""

    @classmethod
    def of(cls, terms: pl.DataFrame, tags: pl.DataFrame, background: Background) -> "MilneWitten":
        term, resource = _links(terms, tags, background)
        resources = resource.max(initial=0)
        has = csr_array((np.ones(len(term)), (term, resource)), shape=(len(terms), resources + 1))
        sizes = np.bincount(term, minlength=len(terms))
        common = (has @ has.T).sorted_indices().tocoo()
        one, other = sizes[common.row], sizes[common.col]
        room = np.log(resources / np.minimum(one, other)).clip(1e-12)
        common.data = (1 - np.log(np.maximum(one, other) / common.data) / room).clip(0)
        return cls(common.tocsr(), 1 - Opinion.from_evidence(sizes, 0).uncertainty)

    def __call__(self, grid: Grid) -> Reals:
        return np.asarray(self.relatedness[grid.terms]) if grid.size else np.zeros(0)

    def lineup(self) -> Ints:
        """Each term, followed by those most related to it."""
        pairs = self.relatedness.tocoo()
        order = np.lexsort((-pairs.data, pairs.row != pairs.col, pairs.row))
        place = np.arange(len(order)) - self.relatedness.indptr[pairs.row]
        return pairs.col[order[place <= _NEIGHBOURS]].astype(np.int64)


def _links(terms: pl.DataFrame, tags: pl.DataFrame, background: Background) -> tuple[Ints, Ints]:
    """The term and the resource, numbered from 1, of each link."""
    numbered = terms.select("term", o=as_iri("concept")).with_row_index("number")
    artefact = background.statements.minter.iri("artefact", "target")
    found = [numbered.join(tags, on="term").select("number", s=artefact)]
    if numbered["o"].is_not_null().any():
        # An annotation's link is already counted, once, as its artefact's.
        others = background.statements.everything().filter(~pl.col("p").is_in(dialects.SOURCE))
        others = others.join(target_pairs(background.statements), on="s", how="anti")
        found.append(numbered.join(others, on="o").select("number", "s"))
    links = pl.concat(found).drop_nulls().unique().filter(pl.len().over("s") <= MOST_LINKS)
    links = links.select("number", pl.col("s").rank("dense")).cast(pl.Int64)
    return links["number"].to_numpy(), links["s"].to_numpy()
