"""Users' files to triples."""
