"""RDF as Polars columns: terms, triples, IRIs, queries and SHACL."""
