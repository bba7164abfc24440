"""Triples as a frame with the columns `s`, `p` and `o`, each holding N-Triples terms."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING

import polars as pl
import pyoxigraph as ox

from trustgraph.rdf.namespaces import PREFIXES
from trustgraph.resources import ONTOLOGIES

if TYPE_CHECKING:
    import rdflib

Triples = pl.DataFrame

Properties = Mapping[str, str | pl.Expr]
"""For each property, an expression that gives terms, or one term for all rows."""

SCHEMA = pl.Schema({"s": pl.String, "p": pl.String, "o": pl.String})


def of(statements: Iterable[tuple[str, str, str]] = ()) -> Triples:
    """A few triples, written out."""
    return pl.DataFrame(list(statements), SCHEMA, orient="row")


def concat(parts: Iterable[Triples]) -> Triples:
    return pl.concat([of(), *parts])


def describe(rows: pl.DataFrame, subject: str | pl.Expr, properties: Properties) -> Triples:
    """A triple for each row and property, except where subject or object is null."""

    def term(value: str | pl.Expr) -> pl.Expr:
        return pl.lit(value, pl.String) if isinstance(value, str) else value.cast(pl.String)

    subjects = rows.with_columns(_subject=term(subject)).lazy()
    return pl.concat(
        subjects.select(s="_subject", p=pl.lit(predicate), o=term(value)).drop_nulls()
        for predicate, value in properties.items()
    ).collect()


def write(triples: Triples, file: Path | IO[bytes]) -> None:
    """Write N-Triples."""
    triples.write_csv(
        file, include_header=False, separator=" ", quote_style="never", line_terminator=" .\n"
    )


def to_bytes(triples: Triples) -> bytes:
    buffer = io.BytesIO()
    write(triples, buffer)
    return buffer.getvalue()


def to_parquet(triples: Triples) -> bytes:
    buffer = io.BytesIO()
    triples.write_parquet(buffer, compression_level=1, statistics=False)
    return buffer.getvalue()


def read(ntriples: bytes) -> Triples:
    """Read canonical N-Triples, as Oxigraph writes them."""
    if not ntriples:
        return of()
    lines = pl.read_csv(
        ntriples, has_header=False, separator="\x00", quote_char=None, schema={"line": pl.String}
    )
    parts = pl.col("line").str.head(-2).str.splitn(" ", 3).struct.rename_fields(SCHEMA.names())
    return lines.select(parts).unnest("line")


def distinct(read_all: Callable[[], Iterable[Triples]]) -> Iterator[Triples]:
    """Each triple once. It reads the chunks twice, to hold a hash of each and not its text."""
    hash_ = pl.struct(SCHEMA.names()).hash()
    hashes = (
        pl.concat(chunk.select(hash_) for chunk in chain([of()], read_all())).to_series().sort()
    )
    shared = hashes.filter(hashes == hashes.shift())
    del hashes
    doubtful = []
    for chunk in read_all():
        is_doubtful = chunk.select(hash_.is_in(shared.implode())).to_series()
        doubtful.append(chunk.filter(is_doubtful))
        yield chunk.filter(~is_doubtful)
    yield concat(doubtful).unique(maintain_order=True)


def from_oxigraph(parsed: Iterable[ox.Triple] | Iterable[ox.Quad]) -> Triples:
    return read(ox.serialize(parsed, format=ox.RdfFormat.N_TRIPLES) or b"")


def to_rdflib(chunks: Iterable[Triples]) -> "rdflib.Graph":
    import rdflib

    graph = rdflib.Graph(bind_namespaces="none")
    for prefix, iri in PREFIXES.items():
        graph.bind(prefix, iri)
    for chunk in chunks:
        graph.parse(data=to_bytes(chunk), format="nt")
    return graph


@cache
def bundled(name: str) -> Triples:
    """One of the files in `ontologies/`."""
    return from_oxigraph(ox.parse(path=ONTOLOGIES / name))
