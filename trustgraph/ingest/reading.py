"""Documents of any format to tables and triples, before anything is known of a store."""

import gc
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import polars as pl

from trustgraph.errors import InputError
from trustgraph.ingest import json_text, sources
from trustgraph.ingest.graphs import jsonld, parsing, tools
from trustgraph.ingest.graphs.parsing import Parsed
from trustgraph.ingest.options import Options
from trustgraph.ingest.report import counted
from trustgraph.ingest.sources import Document, Location
from trustgraph.ingest.tables import columns, reading, rows
from trustgraph.ingest.tables.columns import Layout
from trustgraph.ingest.tables.reading import Table, header_key
from trustgraph.rdf import triples
from trustgraph.rdf.minting import Minter
from trustgraph.rdf.triples import Triples

_EXTENSIONS = (*reading.EXTENSIONS, *json_text.EXTENSIONS, *parsing.EXTENSIONS)


@dataclass(frozen=True)
class Source:
    """A file, folder or archive: what is imported, and withdrawn, as one."""

    name: str
    path: str
    """Absolute, so that a later import from another folder can be told to be the same file."""
    id: str
    documents: list[Document]

    @classmethod
    def at(cls, location: Location, options: Options) -> "Source":
        name, found = sources.name_of(location), list(sources.documents(location))
        content = hashlib.sha256(options.fingerprint.encode())
        for document in found:
            content.update(hashlib.sha256(document.data).digest())
        return cls(name, sources.path_of(location), content.hexdigest()[:12], found)


@dataclass(frozen=True)
class Part:
    """One table or graph."""

    source: Source
    name: str
    table: tuple[Table, Layout] | None = None
    ntriples: bytes = b""


@dataclass(frozen=True)
class Contents:
    parts: list[Part] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_graph(location: Location, minter: Minter) -> Triples:
    """The triples in an RDF or JSON-LD file as they are, blank nodes and scores included."""
    found = [_parse(document, minter) for document in sources.documents(location)]
    graphs = [graph.ntriples for graph in found if isinstance(graph, Parsed)]
    if not graphs:
        extensions = ", ".join(f".{name}" for name in ("jsonld", *parsing.EXTENSIONS))
        raise InputError(f"{sources.name_of(location)} is not RDF. Give one of {extensions}.")
    return triples.read(b"".join(graphs)).unique(maintain_order=True)


@contextmanager
def _no_collection() -> Iterator[None]:
    """Parsing makes millions of objects and no cycles, so looking for those only takes time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_no_collection()
def read_sources(given: Iterable[Source], options: Options, minter: Minter) -> Contents:
    contents = Contents()
    keys = columns.KNOWN_HEADERS | {header_key(header) for header in options.columns.values()}
    for source in given:
        before = len(contents.parts)
        others = [d for d in source.documents if d.is_member and d.extension not in _EXTENSIONS]
        for document in source.documents:
            if document.is_member and document.extension not in _EXTENSIONS:
                continue
            found = _parse(document, minter)
            if isinstance(found, Parsed):
                contents.parts.append(Part(source, document.name, ntriples=found.ntriples))
                contents.notes.extend(found.notes)
            else:
                tables = [found] if found else reading.tables_in(document, keys)
                _add_tables(contents, source, tables, options)
        if others:
            contents.notes.append(
                f"{source.name}: {counted(len(others), 'file')} of other types, such as "
                f"{others[0].name}, left out."
            )
        if len(contents.parts) == before:
            raise InputError(f"{source.name} is empty: it holds no table, RDF or annotations.")
    _check_chosen_headers(contents.parts, options)
    return contents


def graph_of(parts: Sequence[Part]) -> pl.DataFrame:
    """The triples of the graphs among these parts, with the number of their `document`."""
    ends = pl.Series([part.ntriples.count(b"\n") for part in parts], dtype=pl.Int64).cum_sum()
    graph = triples.read(b"".join(part.ntriples for part in parts))
    lines = pl.int_range(len(graph), eager=True)
    return graph.with_columns(document=ends.search_sorted(lines, side="right").cast(pl.Int32))


def _parse(document: Document, minter: Minter) -> Parsed | Table | None:
    """None for what can only be a table of another format, or is empty."""
    if reading.is_binary(document):
        return None
    if format_ := parsing.format_of(document):
        return parsing.parse(document, format_, minter.base)
    if not json_text.is_json(document):
        return None
    values = json_text.parse(document)
    if nodes := tools.linked_nodes(document.name, values):
        return jsonld.parse(document.name, nodes, minter)
    return reading.from_records(document.name, values) if values else None


def _add_tables(contents: Contents, source: Source, tables: list[Table], options: Options) -> None:
    """A workbook may have sheets of notes or sums beside those that are meant."""
    unknown = []
    for table in tables:
        try:
            layout = columns.lay_out(table, options.columns, options.kind)
            contents.parts.append(
                Part(source, table.name, (table, rows.fitted(table, layout, options)))
            )
        except columns.UnknownTableError as error:
            unknown.append(error)
    if unknown and len(unknown) == len(tables):
        raise unknown[0]
    contents.notes.extend(f"Left out: {error}" for error in unknown)


def _check_chosen_headers(parts: Sequence[Part], options: Options) -> None:
    tables = [part.table for part in parts if part.table]
    for role, header in options.columns.items():
        used = (header_key(layout.columns.get(role, "")) for _, layout in tables)
        if tables and header and header_key(header) not in used:
            table, layout = tables[0]
            cause = f"no column {header!r}" if role in columns.ROLES[layout.kind] else f"no {role}"
            raise InputError(
                f"{table.name} is a table of {layout.kind} with {cause}. "
                f"Its columns are {', '.join(map(repr, table.cells.columns[:30]))}."
            )
