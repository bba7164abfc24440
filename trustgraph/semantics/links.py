"""Milne-Witten relatedness (thesis 4.4.1), with the store in the place of Wikipedia."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from trustgraph.evidence import dialects
from trustgraph.evidence.background import Background
from trustgraph.logic import Opinion, Reals
from trustgraph.rdf.minting import as_iri
from trustgraph.semantics.grid import Grid, Ints, Traits


@dataclass(frozen=True)
class MilneWitten:
    """1 - (log max(|A|, |B|) - log |A ∩ B|) / (log |W| - log min(|A|, |B|)), at least 0.

    A and B are the resources that link to the two terms: the artefacts tagged with a term, and
    whatever refers to its concept. W is every resource that links to any term.
    """

    links: Traits
    resources: int

    @classmethod
    def of(cls, terms: pl.DataFrame, tags: pl.DataFrame, background: Background) -> "MilneWitten":
        numbered = terms.select("term", o=as_iri("concept")).with_row_index("number")
        artefact = background.statements.minter.iri("artefact", "target")
        found = [numbered.join(tags, on="term").select("number", s=artefact)]
        if numbered["o"].is_not_null().any():
            statements = background.statements.everything()
            annotations = statements.filter(pl.col("p").is_in(dialects.TARGET))
            others = statements.filter(~pl.col("p").is_in(dialects.SOURCE)).join(
                annotations, on="s", how="anti"
            )
            found.append(numbered.join(others, on="o").select("number", "s"))
        links = pl.concat(found).drop_nulls().unique()
        links = links.select("number", pl.col("s").rank("dense")).cast(pl.Int64).sort(pl.all())
        traits = Traits.of(links["number"].to_numpy(), links["s"].to_numpy(), len(terms))
        return cls(traits, links["s"].n_unique())

    @property
    def confidence(self) -> Reals:
        """For each term, the certainty of an opinion that rests on its links."""
        return 1 - Opinion.from_evidence(self.links.counts, 0).uncertainty

    def __call__(self, grid: Grid) -> Reals:
        common = self.links.common(grid)
        cells = np.flatnonzero(common)
        sizes = np.stack([self.links.counts[terms[cells]] for terms in grid.terms])
        room = np.log(self.resources / sizes.min(0)).clip(1e-12)
        values = np.zeros(grid.size)
        values[cells] = 1 - np.log(sizes.max(0) / common[cells]) / room
        return values

    def lineup(self) -> Ints:
        """Under each resource its terms, those with about as many links side by side."""
        terms = self.links.terms
        return terms[np.lexsort((self.links.counts[terms], self.links.traits))]
