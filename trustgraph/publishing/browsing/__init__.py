"""What the server shows of a store: lists, artefacts, descriptions and query results."""
