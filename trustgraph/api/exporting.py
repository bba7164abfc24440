"""Getting data out, and checking it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from trustgraph.api.base import StoreOperations
from trustgraph.publishing import exports, validation
from trustgraph.rdf import triples
from trustgraph.scoring.scores import SCORE_TABLE

if TYPE_CHECKING:
    import rdflib


class Exporting(StoreOperations):
    def export(
        self, file: str | os.PathLike[str], accepted: bool = False, include_personal: bool = False
    ) -> None:
        """Write the public view, in the format that the file's extension names."""
        path = Path(file)
        scores = self._scores() if exports.needs_scores(path, accepted) else None
        exports.export(self._existing, path, scores, accepted, include_personal)

    def score_table(self, accepted: bool = False, include_personal: bool = False) -> pl.DataFrame:
        """What `export` writes to a table."""
        rows = exports.scored_rows(self._store, self._scores(), accepted, include_personal)
        return rows.select(SCORE_TABLE)

    def graph(self, include_personal: bool = False) -> "rdflib.Graph":
        """What `export` writes to an RDF file, as an rdflib graph."""
        return triples.to_rdflib(exports.everything(self._existing, include_personal))

    def validate(
        self, file: str | os.PathLike[str] | None = None, engine: str = "shacl"
    ) -> validation.Validation:
        """Check the store, or an RDF file, with SHACL and the Data Cube's integrity constraints."""
        if file is None:
            data = triples.concat(exports.everything(self._existing, include_personal=True))
        else:
            from trustgraph.ingest import read_graph

            data = read_graph(Path(file), self._store.settings.minter)
        return validation.validate(data, engine)
