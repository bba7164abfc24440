"""Users' files to triples, and those triples out of a store again."""

from trustgraph.ingest.options import Options
from trustgraph.ingest.reading import read_graph
from trustgraph.ingest.report import Erasure, FileReport, ImportReport, TableReport

__all__ = ["Erasure", "FileReport", "ImportReport", "Options", "TableReport", "read_graph"]
