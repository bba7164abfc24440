"""Worksheets as grids of text."""

import io
import re
import zipfile

import polars as pl

from trustgraph.errors import InputError
from trustgraph.ingest import limits
from trustgraph.ingest.sources import Document

_ROW = re.compile(rb"""<(?:\w+:)?c r=["'][A-Z]+(\d+)["'][^>]*>(?<!/>)""")
_WIDE = re.compile(rb"""<(?:\w+:)?c r=["']([A-Z]{2,})\d+["'][^>]*>(?<!/>)""")


def sheets(document: Document) -> dict[str, pl.DataFrame]:
    """Each sheet from its first row on, by a name for messages."""
    import fastexcel

    _check_extent(document)
    try:
        workbook = fastexcel.read_excel(document.data)
        loaded = [
            workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            for name in workbook.sheet_names
        ]
        grids = {sheet.name: sheet.to_polars().fill_null("") for sheet in loaded}
    except fastexcel.FastExcelError as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"{document.name} cannot be read as a workbook: {cause}") from error
    return {
        document.name + (f", sheet {sheet}" if len(grids) > 1 else ""): grid
        for sheet, grid in grids.items()
    }


def _check_extent(document: Document) -> None:
    """The reader allocates every cell up to the last row and column that has a value."""
    if not zipfile.is_zipfile(io.BytesIO(document.data)):
        return
    with zipfile.ZipFile(io.BytesIO(document.data)) as archive:
        for member in archive.namelist():
            xml = archive.read(member) if member.startswith("xl/worksheets/") else b""
            if letters := max(_WIDE.findall(xml), key=lambda c: (len(c), c), default=b""):
                width = sum((code - 64) * 26**place for place, code in enumerate(letters[::-1]))
                height = max(map(int, _ROW.findall(xml)))
                if width * height > limits.SHEET_CELLS:
                    raise InputError(
                        f"{document.name} has a sheet that reaches to {letters.decode()}{height}, "
                        f"past the limit of {limits.SHEET_CELLS:,} cells. Delete the stray cells."
                    )
