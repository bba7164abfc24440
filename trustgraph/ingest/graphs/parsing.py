"""Any RDF syntax to canonical N-Triples, in which every term is valid and nothing is left out."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

import polars as pl
import pyoxigraph as ox

from trustgraph.errors import InputError
from trustgraph.ingest import limits
from trustgraph.ingest.graphs import xml_text
from trustgraph.ingest.sources import Document
from trustgraph.rdf.namespaces import RDF

_FORMATS = {
    "ttl": ox.RdfFormat.TURTLE,
    "n3": ox.RdfFormat.TURTLE,
    "nt": ox.RdfFormat.N_TRIPLES,
    "nq": ox.RdfFormat.N_QUADS,
    "trig": ox.RdfFormat.TRIG,
    "rdf": ox.RdfFormat.RDF_XML,
    "owl": ox.RdfFormat.RDF_XML,
    "xml": ox.RdfFormat.RDF_XML,
}
EXTENSIONS = tuple(_FORMATS)

_NODE = r"(?:<[^<>\s]*>|_:\S+)"
_COMMENTS = r"(?:\s|#[^\n]*\n)*+"
_OPENINGS = {
    r"\s*<(\?xml|!DOCTYPE|!--|\w+:RDF\b)": ox.RdfFormat.RDF_XML,
    rf'{_COMMENTS}(?:{_NODE} +){{2}}(?:{_NODE}|".*"\S*) +{_NODE} *\.': ox.RdfFormat.N_QUADS,
    rf"(?i){_COMMENTS}(@?(prefix\s+\S*:|base)\s*<|{_NODE} +(<|a |{{))": ox.RdfFormat.TRIG,
}
_IRI_PART = r"([A-Za-z0-9._~/=&?:,+-]|%[0-9A-F]{2})*"
_PLAIN_IRI = rf"<https?://[A-Za-z0-9.-]+(/{_IRI_PART})?(#{_IRI_PART})?>"
_PLAIN_NODE = rf"({_PLAIN_IRI}|_:[0-9a-z]+)"
_PLAIN_TEXT = rf'"([^"\\]|\\.)*"(@[a-z]{{2}}|\^\^{_PLAIN_IRI})?'
_PLAIN_TRIPLE = rf"^{_PLAIN_NODE} {_PLAIN_IRI} ({_PLAIN_NODE}|{_PLAIN_TEXT}) \.$"
_TEXT_OR_NESTING = re.compile(
    r'<<|>>|"""(?:[^\\]|\\.)*?"""|"(?:[^"\\\n]|\\.)*+"|<[^<>\s]*>|#.*', re.ASCII
)


@dataclass(frozen=True)
class Parsed:
    ntriples: bytes
    """Its blank nodes have labels that no other document has."""
    notes: list[str] = field(default_factory=list)


def format_of(document: Document) -> ox.RdfFormat | None:
    """By its extension or, where that does not settle it, by how it opens."""
    named = _FORMATS.get(document.extension)
    if document.extension in ("csv", "tsv") or named not in (None, ox.RdfFormat.RDF_XML):
        return named
    start = document.start()
    return next((f for opening, f in _OPENINGS.items() if re.match(opening, start)), named)


def parse(document: Document, format_: ox.RdfFormat, base: str) -> Parsed:
    if format_ == ox.RdfFormat.RDF_XML:
        return parse_text(document.name, xml_text.plain(document), format_, base)
    text = document.text()
    _check_nesting(document.name, text)
    return parse_text(document.name, text, format_, base)


def parse_text(name: str, text: str, format_: ox.RdfFormat, base: str) -> Parsed:
    """Named graphs are merged. IRIs that XML or JSON let through are escaped where they must be."""
    # Unless it is lenient, the JSON-LD parser drops what it finds invalid without a word.
    lenient = format_ in (ox.RdfFormat.RDF_XML, ox.RdfFormat.JSON_LD)

    def quads() -> Iterator[ox.Quad]:
        return ox.parse(text, format_, base_iri=base, lenient=lenient, rename_blank_nodes=True)

    try:
        ntriples = _merged(quads)
        if b"<<( " not in ntriples and (not lenient or (ntriples := _checked(ntriples))):
            return Parsed(ntriples)
        return _mended(name, quads(), base)
    except SyntaxError as error:
        cause = error.msg.removeprefix("Parser error ")
        if format_ == ox.RdfFormat.JSON_LD:
            cause = re.sub(r"^(at|between) line.*?: ", "", cause)  # not the user's lines
        raise InputError(f"{name} is not valid {format_.name}: {cause}") from error


def _serialised(statements: Iterable[ox.Quad] | Iterable[ox.Triple]) -> bytes:
    return ox.serialize(statements, format=ox.RdfFormat.N_TRIPLES) or b""


def _merged(quads: Callable[[], Iterator[ox.Quad]]) -> bytes:
    try:
        return _serialised(quads())
    except ValueError:  # a named graph
        return _serialised(quad.triple for quad in quads())


def _checked(ntriples: bytes) -> bytes:
    """The same triples in canonical form, or none if a term is invalid."""
    lines = pl.Series([ntriples]).cast(pl.String).str.split("\n").explode().head(-1)
    is_plain = lines.str.contains(_PLAIN_TRIPLE)
    if is_plain.all():
        return ntriples
    plain, doubtful = (
        (lines.filter(some) + "\n").str.join().item() for some in (is_plain, ~is_plain)
    )
    try:
        return str(plain).encode() + _serialised(ox.parse(doubtful, ox.RdfFormat.N_TRIPLES))
    except SyntaxError:
        return b""


def _mended(name: str, quads: Iterable[ox.Quad], base: str) -> Parsed:
    """Term by term: escape invalid IRIs, and write RDF 1.2's reifiers as reified statements."""
    mended: set[str] = set()

    def valid(term: Any) -> Any:
        node: ox.NamedNode | ox.Literal
        match term:
            case ox.NamedNode():
                node = _valid_iri(term.value, base)
            case ox.Literal() if term.language:
                node = _valid_literal(term.value, term.language)
            case ox.Literal():
                return ox.Literal(term.value, datatype=valid(term.datatype))
            case ox.Triple():
                raise InputError(
                    f"{name}: a triple term is read only as the object of rdf:reifies."
                )
            case _:
                return term
        if str(node).lower() != str(term).lower():
            mended.add(str(term))
        return node

    def statements() -> Iterator[ox.Triple]:
        for subject, predicate, object_, _ in quads:
            if str(predicate) == RDF.reifies and isinstance(object_, ox.Triple):
                for role, term in zip(("subject", "predicate", "object"), object_, strict=True):
                    yield ox.Triple(valid(subject), ox.NamedNode(RDF.iri + role), valid(term))
            else:
                yield ox.Triple(valid(subject), valid(predicate), valid(object_))

    ntriples = _serialised(statements())
    if not mended:
        return Parsed(ntriples)
    note = f"{name}: {len(mended):,} invalid IRIs or language tags, such as {min(mended)[:200]}"
    return Parsed(ntriples, [f"{note}, were escaped or corrected."])


def _valid_iri(iri: str, base: str) -> ox.NamedNode:
    for escaped in (iri, quote(iri.strip(), safe="%/:?#@!$&'()*+,;="), quote(iri, safe="/:")):
        try:
            return ox.NamedNode(escaped)
        except ValueError:
            continue
    return ox.NamedNode(base + quote(iri, safe=""))


def _valid_literal(text: str, language: str) -> ox.Literal:
    try:
        return ox.Literal(text, language=language.strip().replace("_", "-"))
    except ValueError:
        return ox.Literal(text)


def _check_nesting(name: str, text: str) -> None:
    """Triple terms are the one thing that the parser nests on its stack."""
    if text.count("<<") > limits.NESTING:
        depth = 0
        for token in _TEXT_OR_NESTING.finditer(text):
            depth = max(depth + {"<<": 1, ">>": -1}.get(token[0], 0), 0)
            if depth > limits.NESTING:
                raise limits.too_deep(name)
