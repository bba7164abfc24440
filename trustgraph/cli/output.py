"""Results to standard output; messages and progress to standard error."""

from __future__ import annotations

import json
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from functools import cache
from typing import TYPE_CHECKING, Any

import click

from trustgraph.progress import Advance

if TYPE_CHECKING:
    import polars as pl
    from rich.progress import Progress

# Users' text must not move the cursor or restyle the terminal.
_CONTROLS = {code: " " for code in (*range(0x20), *range(0x7F, 0xA0)) if code != 0x0A}
_FOLDED = 500


def say(message: str) -> None:
    click.echo(message.translate(_CONTROLS), err=True)


def show(rows: pl.DataFrame, format_: str = "table") -> None:
    """Print rows as a table, as CSV, or as a JSON array of objects."""
    if format_ == "csv":
        click.echo(rows.write_csv().encode(), nl=False)
    elif format_ == "json":
        show_json(rows.to_dicts())
    elif rows.is_empty():
        say("No results.")
    else:
        _show_table(rows)


def show_record(record: Mapping[str, Any], format_: str = "table") -> None:
    """Print one thing's facts: a line each, one CSV row, or one JSON object."""
    import polars as pl

    if format_ == "json":
        show_json(record)
    elif format_ == "csv":
        show(pl.DataFrame([record]), format_)
    else:
        width = max(map(len, record))
        for name, value in record.items():
            click.echo(f"{name.replace('_', ' '):{width}}  {cell(value)}")


def show_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=2, default=date_text)
    click.echo(text.encode())


def date_text(value: date) -> str:
    return value.isoformat()


def cell(value: object) -> str:
    """A value as people read it."""
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.3f}"
        case date():
            return f"{value:%Y-%m-%d %H:%M}"
        case _:
            return str(value).translate(_CONTROLS)


def _show_table(rows: pl.DataFrame) -> None:
    """Aligned columns. Only a terminal that is too narrow gets folded cells, which are slow."""
    from rich.cells import cell_len

    to_right = [dtype.is_numeric() for dtype in rows.dtypes]
    texts = [[cell(value).replace("\n", " ") for value in row] for row in rows.iter_rows()]
    widths = [max(map(cell_len, column)) for column in zip(rows.columns, *texts, strict=True)]
    width = sum(widths) + 2 * (len(widths) - 1)
    if sys.stdout.isatty() and width > shutil.get_terminal_size().columns and len(rows) <= _FOLDED:
        _show_folded(rows.columns, texts, to_right)
        return

    def line(row: list[str]) -> str:
        pads = (" " * (most - cell_len(text)) for text, most in zip(row, widths, strict=True))
        cells = zip(row, pads, to_right, strict=True)
        return "  ".join(pad + text if right else text + pad for text, pad, right in cells).rstrip()

    click.echo("\n".join([line(rows.columns), "─" * width, *map(line, texts)]).encode())


def _show_folded(names: list[str], texts: list[list[str]], to_right: list[bool]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for name, right in zip(names, to_right, strict=True):
        table.add_column(Text(name), justify="right" if right else "left", overflow="fold")
    for row in texts:
        table.add_row(*map(Text, row))
    Console().print(table)


@cache
def _bars() -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn())
    return Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)


@contextmanager
def progress_bar(description: str, total: int | None) -> Iterator[Advance]:
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    bars = _bars()
    task = bars.add_task(description, total=total)
    bars.start()
    try:
        yield lambda done: bars.advance(task, done)
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()
