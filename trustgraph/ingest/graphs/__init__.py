"""RDF and the JSON of annotation tools: parsed, given stable IRIs, and checked."""
