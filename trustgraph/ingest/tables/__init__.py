"""Tables: read as text, matched to roles, normalised, and written as triples."""

from trustgraph.ingest.tables.reading import Table, read_table

__all__ = ["Table", "read_table"]
