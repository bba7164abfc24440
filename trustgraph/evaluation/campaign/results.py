"""A tool's results, from a file in the report's format (section 3.2) or any table with a header."""

import os
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace

import polars as pl

from trustgraph.errors import InputError
from trustgraph.evaluation.campaign import properties
from trustgraph.ingest.sources import Document, Location, documents, name_of
from trustgraph.ingest.tables import Table, reading
from trustgraph.rdf.minting import Minter, as_iri

Source = Location | pl.DataFrame
"""A file or a frame, which may also be one of pandas."""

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
    table = table_of(source, ("id", "record", "text", "field"))
    mentions = table.cells.rename(reading.header_key)
    if not {"record", "text"} <= set(mentions.columns):
        raise InputError(f"{table.name} needs the columns record and text to be linked.")
    if mentions["record"].has_nulls():
        raise table.error(mentions["record"].is_null().arg_true()[0], "the record is empty.")
    mentions = mentions.with_columns(id=table.numbers.cast(pl.String))
    links = link(mentions)
    return links.join(mentions.select(pl.exclude(links.drop("id").columns)), on="id")


def table_of(source: Source, expected: Collection[str]) -> Table:
    if isinstance(source, str | os.PathLike):
        return reading.read_table(source, expected)
    return reading.from_frame("The frame", pl.DataFrame(source))


def _tables(document: Document) -> list[Table]:
    text = "" if document.extension in _WITH_HEADER else document.text()
    if not text or _HEADER.match(text):
        return [_by_header(table) for table in reading.tables_in(document, _KEYS)]
    grid = _grid(document.name, text)
    table = reading.from_frame(document.name, grid)
    if table.cells.is_empty():
        return []
    table = replace(table, cells=table.cells.select(pl.nth(range(min(grid.width, len(COLUMNS))))))
    short = grid[table.numbers - 1, 2].is_null().arg_true() if grid.width > 2 else [0]
    if len(short):
        raise table.error(short[0], f"there are too few cells. {_FORMAT}")
    return [_named(table, dict(zip(COLUMNS, table.cells.columns, strict=False)))]


def _grid(name: str, text: str) -> pl.DataFrame:
    """Some tools quote cells. Others leave a literal's own quotation marks as they are."""
    with suppress(InputError):
        grid = reading.grid_of(name, text, ";", quoted=True)
        if not any(cells.str.contains(r"[\r\n].*;.*;").any() for cells in grid):  # swallowed lines
            return grid
    return reading.grid_of(name, text, ";", quoted=False)


def _by_header(table: Table) -> Table:
    keys = {reading.header_key(header): header for header in table.cells.columns}
    headers = {role: keys[key] for key, role in _OTHER_HEADERS.items() if key in keys} | keys
    for role in sorted({"record", "entity"} - headers.keys()):
        raise InputError(
            f"{table.name} has no column {role!r}. Results have {', '.join(COLUMNS)}. "
            "To take them from the linker, give the mentions and --link default."
        )
    return _named(table, headers)


def _named(table: Table, headers: dict[str, str]) -> Table:
    absent = pl.lit(None, pl.String)
    return replace(table, cells=table.cells.select(**{r: headers.get(r, absent) for r in COLUMNS}))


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
