"""Tables whose columns are known by name, from a file or a frame."""

import os
from collections.abc import Collection, Mapping
from dataclasses import replace

import polars as pl

from trustgraph.errors import InputError
from trustgraph.ingest.frames import from_pandas
from trustgraph.ingest.sources import Location
from trustgraph.ingest.tables.reading import Table, from_frame, header_key, read_table

Source = Location | pl.DataFrame
"""A file or a frame, which may also be one of pandas."""


def table_of(source: Source, expected: Collection[str]) -> Table:
    if isinstance(source, str | os.PathLike):
        return read_table(source, expected)
    if not isinstance(source, pl.DataFrame):
        source = pl.DataFrame([from_pandas(str(name), cells) for name, cells in source.items()])
    return from_frame("The frame", source)


def with_columns(
    table: Table,
    names: Collection[str],
    required: Collection[str],
    advice: str,
    aliases: Mapping[str, str] | None = None,
) -> Table:
    """Just the columns `names`, in any spelling or by an alias. One that is absent is empty."""
    headers = {header_key(header): header for header in table.cells.columns}
    found = {name: headers[key] for key, name in (aliases or {}).items() if key in headers}
    found |= {name: headers[header_key(name)] for name in names if header_key(name) in headers}
    for name in required:
        if name not in found:
            has = ", ".join(table.cells.columns)
            raise InputError(f"{table.name} has no column {name!r}; it has {has}. {advice}")
    cells = {
        name: table.cells[found[name]] if name in found else pl.lit(None, pl.String)
        for name in names
    }
    return replace(table, cells=table.cells.select(**cells))
