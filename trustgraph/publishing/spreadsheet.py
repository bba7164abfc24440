"""xlsx in which text is always text."""

from typing import IO, Any

import polars as pl

from trustgraph.errors import InputError

_MOST_ROWS = 1_048_575
_MOST_CHARACTERS = 32_767


def write_xlsx(rows: pl.DataFrame, file: IO[bytes], sheet_name: str = "Scores") -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(file, {"constant_memory": True}) as workbook:
        write_sheet(workbook, rows, sheet_name)


def write_sheet(workbook: Any, rows: pl.DataFrame, name: str) -> Any:
    """Add a sheet of text and numbers to an XlsxWriter workbook, and return it."""
    longest = rows.select(pl.col(pl.String).str.len_chars().max()).fill_null(0)
    if len(rows) > _MOST_ROWS or any(length.item() > _MOST_CHARACTERS for length in longest):
        raise InputError(
            f"A sheet holds {_MOST_ROWS:,} rows and a cell {_MOST_CHARACTERS:,} characters, "
            "and this table has more. Export it as .csv or .parquet."
        )
    sheet = workbook.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), rows.width - 1)
    for index, title in enumerate(rows.columns):
        width = max(len(title), longest[title].item() if title in longest else 0)
        sheet.set_column(index, index, min(width, 50) + 4)
        sheet.write_string(0, index, title, workbook.add_format({"bold": True}))
    for number, row in enumerate(rows.iter_rows(), start=1):
        for index, value in enumerate(row):
            if not isinstance(value, str):
                sheet.write(number, index, value)
            elif value.startswith("<r>") and value.endswith("</r>"):
                # XlsxWriter would copy such a string into the file as markup.
                sheet.write_rich_string(number, index, value[0], value[1], value[2:])
            else:
                sheet.write_string(number, index, value)
    return sheet
