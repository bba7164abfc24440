"""Queries from strangers: which may run, and their answers in the formats of SPARQL 1.1."""

import io
import re
import secrets
import string
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import pyoxigraph as ox

from trustgraph.errors import InputError
from trustgraph.publishing import files
from trustgraph.rdf import triples
from trustgraph.rdf.triples import Triples
from trustgraph.store import Answer, Settings

RESULT_FORMATS = {
    "application/sparql-results+json": ox.QueryResultsFormat.JSON,
    "application/sparql-results+xml": ox.QueryResultsFormat.XML,
    "text/csv": ox.QueryResultsFormat.CSV,
    "text/tab-separated-values": ox.QueryResultsFormat.TSV,
    "application/json": ox.QueryResultsFormat.JSON,
    "application/xml": ox.QueryResultsFormat.XML,
}
GRAPH_FORMATS = {
    "text/turtle": ox.RdfFormat.TURTLE,
    "application/ld+json": ox.RdfFormat.JSON_LD,
    "application/n-triples": ox.RdfFormat.N_TRIPLES,
    "application/rdf+xml": ox.RdfFormat.RDF_XML,
    "application/json": ox.RdfFormat.JSON_LD,
}

_ESCAPE = re.compile(r"\\u([0-9A-Fa-f]{4})|\\U([0-9A-Fa-f]{8})")
_SERVICE = re.compile(
    "".join(
        rf"(?:{letter}|\\u(?:0000)?00(?:{ord(letter):x}|{ord(letter.upper()):x}))"
        for letter in "service"
    ),
    re.IGNORECASE,
)


def check(query: str) -> None:
    """Refuse all but a SPARQL query without SERVICE. LOAD is an update, and so no query.

    The parser decides what is a keyword. With every spelling of "service" renamed, a query still
    parses if the word was in strings, comments and names alone, and can no longer call out.
    """
    # Unguessable, or a query could declare the new name as a prefix.
    names: dict[str, str] = defaultdict(
        lambda: "zq" + "".join(secrets.choice(string.ascii_lowercase) for _ in range(5))
    )
    # Some stores resolve escapes before they parse, so that one may end a string.
    unescaped = _ESCAPE.sub(_character, query)
    has_word = _SERVICE.search(unescaped) is not None
    for text in {query, unescaped} if has_word else {query}:
        try:
            ox.Store().query(_SERVICE.sub(lambda word: names[word[0]], text))
        except (SyntaxError, RuntimeError, ValueError) as error:
            cause = (
                "SERVICE is not allowed here. If the query does not use it, it has a mistake"
                if has_word
                else "The query cannot be run as read-only SPARQL"
            )
            raise InputError(f"{cause}: {error}") from error


def _character(escape: re.Match[str]) -> str:
    return chr(min(int(escape[1] or escape[2], 16), sys.maxunicode))


def turtle_files(paths: Iterable[Path]) -> Triples:
    return triples.concat(
        triples.from_oxigraph(ox.parse(path=path, rename_blank_nodes=True)) for path in paths
    )


def serialised(answer: Answer, media_type: str) -> bytes:
    """In one of `GRAPH_FORMATS` for a graph, and else in one of `RESULT_FORMATS`."""
    buffer = io.BytesIO()
    if answer.graph is not None:
        files.write_rdf([answer.graph], buffer, GRAPH_FORMATS[media_type], Settings().minter)
        return buffer.getvalue()
    if answer.rows is None:
        buffer.write(b"true" if answer.truth else b"false")
    elif answer.rows.width:
        variables = answer.rows.rename(lambda name: f"?{name}")
        variables.write_csv(buffer, separator="\t", quote_style="never")
    else:
        buffer.write(b"\n" * (1 + answer.rows.height))
    results = ox.parse_query_results(buffer.getvalue(), ox.QueryResultsFormat.TSV)
    return results.serialize(format=RESULT_FORMATS[media_type]) or b""
