"""Any table as columns of text: delimited text, workbooks, Parquet, JSON records and frames."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice, zip_longest
from typing import Any

import polars as pl

from trustgraph.errors import InputError
from trustgraph.ingest import json_text, limits
from trustgraph.ingest.sources import Document, Location, documents, name_of
from trustgraph.ingest.tables import workbooks

EXTENSIONS = ("csv", "tsv", "tab", "xlsx", "xlsm", "xls", "ods", "parquet")

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50
_CHUNK_ROWS = 5_000
_PARQUET = b"PAR1\x15"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Table:
    name: str
    cells: pl.DataFrame
    """Text without its outer spaces, null where empty. No row is wholly empty."""
    numbers: pl.Series
    """Each row's number, as a spreadsheet shows it."""
    cut_short: Mapping[str, int] = field(default_factory=dict)
    """For a column, the position of the first row that ends before it."""

    def error(self, index: int, cause: str) -> InputError:
        """An error in the row at this position of `cells`."""
        return InputError(f"{self.name}, row {self.numbers[index]}: {cause}")

    def require(self, column: pl.Series, what: str) -> None:
        if column.has_nulls():
            index = column.is_null().arg_true()[0]
            raise self.error(index, f"{what} is empty. Fill it in, or remove the row.")


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    """A header without its case, spacing and punctuation: `User ID` gives `userid`."""
    return re.sub(r"[\W_]+", "", header.casefold())


def read_table(location: Location, expected: Collection[str] = ()) -> Table:
    """The table in a file, or in standard input for `-`.

    `expected` are headers that it may have, in any spelling. They tell the header from title
    rows above it, and choose among a workbook's sheets.
    """
    keys = {header_key(header) for header in expected}
    found = [table for document in documents(location) for table in tables_in(document, keys)]
    if not found:
        raise InputError(f"{name_of(location)} holds no table.")
    return max(found, key=lambda table: _known(table.cells.columns, keys))


def is_binary(document: Document) -> bool:
    return document.data.startswith((_PARQUET, *_WORKBOOKS))


def tables_in(document: Document, keys: Collection[str]) -> list[Table]:
    """The document's tables: one, or one for each sheet that is not empty."""
    if document.data.startswith(_PARQUET):
        return [_parquet(document)]
    if document.data.startswith(_WORKBOOKS):
        grids = workbooks.sheets(document)
    elif json_text.is_json(document):
        records = json_text.parse(document)
        return [from_records(document.name, records)] if records else []
    else:
        grids = {document.name: _delimited(document, keys)}
    found = (_below_header(name, grid, keys) for name, grid in grids.items())
    return [table for table in found if table]


def from_frame(name: str, frame: pl.DataFrame, first_number: int = 1) -> Table:
    """A frame of any types, as the text that a file would hold."""
    text = pl.all().str.strip_chars()
    cells = pl.DataFrame([_as_text(column) for column in frame]).select(
        pl.when(text != "").then(text)
    )
    numbers = pl.int_range(first_number, first_number + len(cells), eager=True)
    if cells.width and all(column.has_nulls() for column in cells):
        filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
        cells, numbers = cells.filter(filled), numbers.filter(filled)
    table = Table(name, cells, numbers)
    for column in cells:
        if column.estimated_size() > limits.FIELD_CHARACTERS:
            too_long = (column.str.len_chars() > limits.FIELD_CHARACTERS).arg_true()
            if len(too_long):
                raise table.error(too_long[0], _TOO_LONG)
    return table


def from_records(name: str, records: Sequence[Any]) -> Table:
    """JSON objects as rows. A member that is an object gives columns such as `user.name`."""
    if len(records) == 1 and isinstance(records[0], dict):
        lists = [v for v in records[0].values() if v and isinstance(v, list)]
        if len(lists) == 1 and isinstance(lists[0][0], dict):
            records = lists[0]  # such as {"total": 2, "rows": [...]}
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise InputError(f"{name}, row {number}: expected a JSON object, with a key a column.")
    rows = [dict(_members(name, record)) for record in records]
    headers = dict.fromkeys(header for row in rows for header in row)
    _check_width(name, len(headers))
    columns = {header: [row.get(header) for row in rows] for header in headers}
    return from_frame(name, pl.DataFrame(columns, dict.fromkeys(headers, pl.String)))


_TOO_LONG = f"a cell is longer than the limit of {limits.FIELD_CHARACTERS:,} characters."


def _members(name: str, record: Mapping[str, Any], *path: str) -> Iterator[tuple[str, str | None]]:
    if len(path) > limits.NESTING:
        raise limits.too_deep(name)
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _members(name, value, *path, key)
        else:
            yield ".".join((*path, key)), object_text(value)


def _as_text(column: pl.Series) -> pl.Series:
    if column.dtype.is_float():
        # Whole numbers become floats as soon as pandas meets an empty cell among them.
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if isinstance(column.dtype, pl.Duration):
        return column.dt.total_milliseconds().cast(pl.String) + " ms"
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary):
        return pl.Series(column.name, [object_text(value) for value in column.to_list()], pl.String)
    return column.cast(pl.String)


def object_text(value: object) -> str | None:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, list):
        return "; ".join(map(str, value))
    if isinstance(value, bool | float):
        return str(value).lower().removesuffix(".0")
    return None if value is None else str(value)


def _parquet(document: Document) -> Table:
    try:
        return from_frame(document.name, pl.read_parquet(document.data))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"{document.name} cannot be read as Parquet: {error}") from error


def _known(cells: Sequence[str | None], keys: Collection[str]) -> int:
    return len({key for cell in cells if cell and (key := header_key(cell)) in keys})


def _header_rank(cells: Sequence[str | None], keys: Collection[str]) -> tuple[int, int]:
    """A header has the most expected names; with none of them, the most cells."""
    known = _known(cells, keys)
    return (known, 0) if known > 1 else (0, sum(bool(cell and cell.strip()) for cell in cells))


def _delimited(document: Document, keys: Collection[str]) -> pl.DataFrame:
    """Every row of delimited text, empty ones too, in as many columns as the longest has."""
    text = document.text()
    top = re.split(r"\r\n?|\n", text[:200_000])[:_HEADER_WITHIN]
    if "\x00" in top[0]:
        raise InputError(f"{document.name} is not text. Save it as CSV in UTF-8, or as xlsx.")
    csv.field_size_limit(max(csv.field_size_limit(), limits.FIELD_CHARACTERS))

    def rank(separator: str) -> tuple[int, int]:
        rows = [next(csv.reader([line], delimiter=separator), []) for line in top]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(_header_rank(row, keys)[0] for row in rows), max(widths.values(), default=0)

    separator = max(_SEPARATORS, key=rank)
    try:
        return grid_of(document.name, text, separator, quoted=True)
    except InputError:
        if separator != "\t":
            raise
        # In tab-separated values as registered with IANA, a quotation mark is plain text.
        return grid_of(document.name, text, separator, quoted=False)


def grid_of(name: str, text: str, separator: str, quoted: bool) -> pl.DataFrame:
    """Delimited text as it is, with no header: a short row ends in nulls."""
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    chunks: list[pl.DataFrame] = []
    while True:
        rows: list[list[str]] = []
        try:
            rows.extend(islice(reader, _CHUNK_ROWS))
        except csv.Error as error:
            cause = (
                'a quoted cell is not closed properly. Inside quotes, write " as "".'
                if "limit" not in str(error)
                else f"{_TOO_LONG} Is a quotation mark left open?"
            )
            number = len(chunks) * _CHUNK_ROWS + len(rows) + 1
            raise InputError(f"{name}, row {number}: {cause}") from error
        if not rows:
            return pl.concat(chunks, how="diagonal") if chunks else pl.DataFrame()
        _check_width(name, max(map(len, rows)))
        columns = list(zip_longest(*rows)) or [(None,) * len(rows)]
        chunks.append(
            pl.DataFrame([pl.Series(str(i), cells, pl.String) for i, cells in enumerate(columns)])
        )


def _check_width(name: str, width: int) -> None:
    if width > limits.COLUMNS:
        raise InputError(f"{name} has {width:,} columns; the limit is {limits.COLUMNS:,}.")


def _below_header(name: str, grid: pl.DataFrame, keys: Collection[str]) -> Table | None:
    whole = from_frame(name, grid)
    if whole.cells.is_empty():
        return None
    top = whole.cells.head(_HEADER_WITHIN).rows()
    index = max(range(len(top)), key=lambda index: _header_rank(top[index], keys))
    body = whole.cells[index + 1 :]
    # Joined files repeat their header.
    is_data = ~body.select(
        pl.all_horizontal(pl.nth(i).eq_missing(cell) for i, cell in enumerate(top[index]))
    ).to_series()
    table = Table(name, body.filter(is_data), whole.numbers[index + 1 :].filter(is_data))
    header_cells = grid.row(whole.numbers[index] - 1)
    columns: dict[str, pl.Series] = {}
    cut_short: dict[str, int] = {}
    for place, (header, column) in enumerate(zip(top[index], table.cells, strict=True)):
        filled = column.is_not_null().arg_true()
        if header is None and filled.is_empty():
            continue
        if header_cells[place] is None:
            raise table.error(
                filled[0],
                f"there are more cells than the header has, from {column[filled[0]]!r} on. "
                "Put quotation marks around a cell that holds the separator.",
            )
        header = " ".join((header or f"column {place + 1}").split())
        header = f"{header} ({place + 1})" if header in columns else header
        columns[header] = column
        if len(absent := grid.to_series(place).is_null()[table.numbers - 1].arg_true()):
            cut_short[header] = absent[0]
    return Table(name, pl.DataFrame(columns), table.numbers, cut_short)
