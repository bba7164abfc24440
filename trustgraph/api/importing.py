"""Files in, and out again."""

import hashlib
import os

import polars as pl

from trustgraph.api.base import StoreOperations
from trustgraph.evidence import verdicts
from trustgraph.ingest import rdf_files, sources
from trustgraph.ingest.options import Options
from trustgraph.ingest.tables import columns, describing, reading, rows
from trustgraph.rdf import triples
from trustgraph.store import Batch


class Importing(StoreOperations):
    def import_files(self, *paths: str | os.PathLike[str], **options) -> None:
        minter, chosen, batches = self._store.settings.minter, Options(**options), []
        for path in paths:
            for document in sources.documents(path):
                id_ = hashlib.sha256(document.data).hexdigest()[:12]
                if document.extension in rdf_files.FORMATS:
                    found = rdf_files.parse(document, minter.base).with_columns(
                        pl.col("s", "o").str.replace("^_:(.*)", f"<{minter.blank_nodes}{id_}$1>")
                    )
                else:
                    [table] = reading.tables_in(document, columns.KNOWN_HEADERS)
                    layout = columns.lay_out(table, chosen.columns)
                    known = verdicts.usable_schemes()
                    found = describing.describe_rows(
                        rows.normalise(table, layout, chosen, known, minter), minter
                    )
                batches.append(Batch(id_, "import", document.name, triples.concat([found])))
        self._store.write(batches)
