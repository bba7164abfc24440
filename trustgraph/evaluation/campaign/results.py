"""A tool's results, from a file in the report's format (section 3.2) or any table with a header."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import polars as pl

from trustgraph.errors import InputError
from trustgraph.evaluation.campaign import properties
from trustgraph.ingest.named_tables import Source, table_of, with_columns
from trustgraph.ingest.sources import Document, documents, name_of
from trustgraph.ingest.tables import Table, reading
from trustgraph.linking import tables as mentions
from trustgraph.rdf.minting import Minter, as_iri

COLUMNS = ("record", "property", "entity", "confidence", "literal")

_OTHER_HEADERS = {"field": "property", "score": "confidence", "text": "literal"}
_KEYS = (*COLUMNS, *_OTHER_HEADERS)
_WITH_HEADER = ("xlsx", "xls", "ods", "parquet", "json", "jsonl")
_HEADER = re.compile(r'(?i)\s*+([\w" -]*[,;\t|])*?[ "]*(record|entity)[ "]*[,;\t|]')
_FORMAT = f"Each line is {';'.join(COLUMNS)}."


def read_results(source: Source, minter: Minter) -> pl.DataFrame:
    """`COLUMNS`, with terms for record, property and entity. A row with no entity links nothing."""
    if isinstance(source, str | os.PathLike):
        name = name_of(source)
        tables = [table for document in documents(source) for table in _tables(document)]
    else:
        name, tables = "The frame", [_by_header(table_of(source, _KEYS))]
    found = [_checked(table, minter) for table in tables]
    if not sum(map(len, found)):
        raise InputError(f"{name} holds no enrichments. {_FORMAT}")
    return pl.concat(found)


def linked_results(source: Source, link: Callable[[pl.DataFrame], pl.DataFrame]) -> pl.DataFrame:
    """A table of mentions with the linker's answers, in the columns that `read_results` knows."""
    advice = "To be linked, a table needs record and text."
    table = table_of(source, mentions.COLUMNS)
    table = with_columns(table, mentions.COLUMNS, ["record", "text"], advice)
    table.require(table.cells["record"], "the record")
    rows = table.cells.with_columns(id=table.numbers.cast(pl.String))
    links = link(rows)
    if not links["entity"].count():
        raise InputError(f"The linker links nothing in {table.name}, so there is nothing to add.")
    return links.join(rows.select(pl.exclude(links.drop("id").columns)), on="id")


def _tables(document: Document) -> list[Table]:
    text = "" if document.extension in _WITH_HEADER else document.text()
    if not text or _HEADER.match(text):
        return [_by_header(table) for table in reading.tables_in(document, _KEYS)]
    grid = _grid(document.name, text)
    table = reading.from_frame(document.name, grid)
    if table.cells.is_empty():
        return []
    short = grid[table.numbers - 1, 2].is_null().arg_true() if grid.width > 2 else [0]
    if len(short):
        raise table.error(short[0], f"there are too few cells. {_FORMAT}")
    cells = table.cells.select(**dict(zip(COLUMNS, table.cells.columns, strict=False)))
    return [_by_header(replace(table, cells=cells))]


def _grid(name: str, text: str) -> pl.DataFrame:
    """Some tools quote cells. Others leave a literal's own quotation marks as they are."""
    with suppress(InputError):
        grid = reading.grid_of(name, text, ";", quoted=True)
        if not any(cells.str.contains(r"[\r\n].*;.*;").any() for cells in grid):  # swallowed lines
            return grid
    return reading.grid_of(name, text, ";", quoted=False)


def _by_header(table: Table) -> Table:
    advice = (
        f"Results have {', '.join(COLUMNS)}. "
        "To take them from the linker, give the mentions and --link default."
    )
    return with_columns(table, COLUMNS, ["entity", "record"], advice, _OTHER_HEADERS)


def _checked(table: Table, minter: Minter) -> pl.DataFrame:
    cells = table.cells
    fields = cells.select(pl.col("property").unique()).with_columns(
        term=pl.coalesce(properties.expanded(pl.col("property")), minter.iri("field", "property"))
    )
    rows = cells.select(
        record=minter.iri("artefact", "record"),
        property=pl.col("property").replace_strict(*fields, return_dtype=pl.String),
        entity=as_iri(pl.col("entity").str.replace(r"^<(https?://.*)>$", "$1")),
        confidence=pl.col("confidence").str.replace(",", ".").cast(pl.Float64, strict=False),
        literal="literal",
    )
    if cells["record"].has_nulls():
        raise table.error(cells["record"].is_null().arg_true()[0], f"no record. {_FORMAT}")
    expected = {
        "entity": ("an IRI", rows["entity"].is_not_null()),
        "confidence": ("a number from 0 to 1", rows["confidence"].is_between(0, 1)),
    }
    for role, (what, is_valid) in expected.items():
        for index in (cells[role].is_not_null() & ~is_valid.fill_null(False)).arg_true():
            cause = f"the {role} {cells[role][index][:80]!r} is not {what}. {_FORMAT}"
            raise table.error(index, cause)
    return rows.drop_nulls("entity")
