"""A `Store` on any SPARQL 1.1 endpoint."""
