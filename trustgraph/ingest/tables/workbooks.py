"""Worksheets as grids of text."""

import fastexcel
import polars as pl

from trustgraph.errors import InputError
from trustgraph.ingest.sources import Document


def sheets(document: Document) -> dict[str, pl.DataFrame]:
    """Each sheet from its first row on, by a name for messages."""
    try:
        workbook = fastexcel.read_excel(document.data)
        grids = {
            sheet: workbook.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string")
            .to_polars()
            .fill_null("")
            for sheet in workbook.sheet_names
        }
    except fastexcel.FastExcelError as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"{document.name} cannot be read as a workbook: {cause}") from error
    if len(grids) == 1:
        return {document.name: grid for grid in grids.values()}
    return {f"{document.name}, sheet {sheet}": grid for sheet, grid in grids.items()}
