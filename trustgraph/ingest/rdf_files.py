"""Turtle, N-Triples, N-Quads, TriG and RDF/XML to triples."""

import pyoxigraph as ox

from trustgraph.errors import InputError
from trustgraph.ingest.sources import Document
from trustgraph.rdf import triples
from trustgraph.rdf.triples import Triples

FORMATS = {"ttl": ox.RdfFormat.TURTLE, "nt": ox.RdfFormat.N_TRIPLES, "rdf": ox.RdfFormat.RDF_XML}


def parse(document: Document, base: str) -> Triples:
    format_, text = FORMATS[document.extension], document.text()
    if format_ == ox.RdfFormat.RDF_XML:
        from xml.dom import minidom

        text = minidom.parseString(document.data).documentElement.toxml()
    try:
        return triples.from_oxigraph(ox.parse(text, format_, base_iri=base))
    except SyntaxError as error:
        raise InputError(f"{document.name}: {error}") from error
