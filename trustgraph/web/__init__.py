"""The review workbench, the SPARQL endpoint and linked data."""
