"""Triples and tables to files, which appear whole or not at all."""

import gzip
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, cast

import polars as pl
import pyoxigraph as ox

from trustgraph.errors import InputError
from trustgraph.publishing.spreadsheet import write_xlsx
from trustgraph.rdf import triples
from trustgraph.rdf.minting import Minter
from trustgraph.rdf.namespaces import PREFIXES, RDF
from trustgraph.rdf.triples import Triples

RDF_FORMATS = {
    ".ttl": ox.RdfFormat.TURTLE,
    ".nt": ox.RdfFormat.N_TRIPLES,
    ".nq": ox.RdfFormat.N_QUADS,
    ".trig": ox.RdfFormat.TRIG,
    ".jsonld": ox.RdfFormat.JSON_LD,
    ".rdf": ox.RdfFormat.RDF_XML,
}
TABLE_FORMATS: dict[str, Callable[[pl.DataFrame, IO[bytes]], None]] = {
    ".csv": pl.DataFrame.write_csv,
    ".parquet": pl.DataFrame.write_parquet,
    ".xlsx": write_xlsx,
}

_LINES = (ox.RdfFormat.N_TRIPLES, ox.RdfFormat.N_QUADS)

# Raw, or as the escapes \u, \b and \f after an even number of backslashes.
_NOT_IN_XML = r"(?:^|[^\\])(?:\\\\)*\\(?:[bf]|u00[01]|uFFF[EF])|[\x00-\x08\x0b-\x1f]"
_ENDS_IN_NAME = r"[\p{L}_][\w.-]*>$"


def extension(path: Path) -> str:
    """The extension that names the format, before any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is complete, gzipped if that ends in `.gz`."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            if path.suffix.lower() == ".gz":
                with gzip.GzipFile("", "wb", 6, file) as compressed:
                    yield cast(IO[bytes], compressed)
            else:
                yield file
        draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        draft.unlink(missing_ok=True)


def write_rdf(
    chunks: Iterable[Triples], file: IO[bytes], format_: ox.RdfFormat, minter: Minter
) -> None:
    """N-Quads and TriG have one graph for the evidence and one for the scores."""
    if format_ not in _LINES:
        chunks = (chunk.sort("s", maintain_order=True) for chunk in chunks)
    if format_ in (ox.RdfFormat.N_QUADS, ox.RdfFormat.TRIG):
        chunks = (_in_graphs(chunk, minter) for chunk in chunks)
    elif format_ == ox.RdfFormat.RDF_XML:
        chunks, file = map(_fit_for_xml, chunks), cast(IO[bytes], _EscapingReturns(file))
    if format_ in _LINES:
        for chunk in chunks:
            file.write(triples.to_bytes(chunk))
        return
    quads = chain.from_iterable(
        ox.parse(triples.to_bytes(chunk), ox.RdfFormat.N_QUADS, lenient=True) for chunk in chunks
    )
    ox.serialize(quads, file, format_, prefixes=PREFIXES)


def _in_graphs(chunk: Triples, minter: Minter) -> pl.DataFrame:
    name = pl.when(minter.is_score("s")).then(pl.lit("scores")).otherwise(pl.lit("evidence"))
    graphs = chunk.with_columns(g=f"<{minter.base}graph/" + name + ">")
    return graphs.sort("g", maintain_order=True)


@dataclass(frozen=True)
class _EscapingReturns:
    """Oxigraph writes a carriage return as it is, and XML parsers would read a line feed."""

    file: IO[bytes]

    def write(self, data: bytes) -> int:
        self.file.write(data.replace(b"\r", b"&#13;"))
        return len(data)

    def flush(self) -> None:
        self.file.flush()


def _fit_for_xml(chunk: Triples) -> Triples:
    """Properties become elements, and so does a class if it is the first thing said of a node."""
    is_odd_class = (pl.col("p") == RDF.type) & ~pl.col("o").str.contains(_ENDS_IN_NAME)
    chunk = chunk.sort("s", is_odd_class, maintain_order=True)
    faults = {
        "text with a control character": pl.col("o").str.contains(_NOT_IN_XML),
        "a property whose IRI does not end in a name": ~pl.col("p").str.contains(_ENDS_IN_NAME),
        "only a class whose IRI does not end in a name": is_odd_class
        & pl.col("s").is_first_distinct(),
    }
    for fault, is_faulty in faults.items():
        for subject in chunk.filter(is_faulty)["s"]:
            raise InputError(
                f"{subject} has {fault}, which RDF/XML cannot hold. "
                "Use another format, such as .ttl."
            )
    return chunk
