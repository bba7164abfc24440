"""A workbook for each rater that marks the text, offers only valid codes and shows what is left."""

import re
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote

import polars as pl
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from trustgraph.errors import InputError
from trustgraph.evaluation.campaign.criteria import COMPLETENESS, CRITERIA
from trustgraph.evaluation.campaign.ratings import ANSWERS
from trustgraph.publishing.files import replacing
from trustgraph.publishing.spreadsheet import write_sheet

_WIDTHS = {
    **{"literal": 18, "text": 60, "label": 20, "within": 24, "description": 36},
    **dict.fromkeys((criterion.name for criterion in CRITERIA), 16),
    **{"comment": 24, "entity": 40, "labels": 30, "title": 30, "property": 18, "record": 30},
    **{"enrichment": 16, "rater": 14},
}
_ADVICE = (
    "Rate every row of the sheet Ratings. A shaded cell still needs an answer.",
    "Name match and concept match are needed only where the enrichment is correct.",
    "Answer U if you cannot decide. If you know a better entity, give it under comment.",
)


def write_sheets(items: Mapping[str, pl.DataFrame], folder: Path) -> list[Path]:
    """A file for each rater's items. None is written over, as it may hold a day's work."""
    names = (re.sub(r"[^\w .-]", lambda found: quote(found[0], safe=""), name) for name in items)
    paths = [folder / f"{name}.xlsx" for name in names]
    for path in filter(Path.exists, paths):
        raise InputError(f"{path} exists, and may hold ratings. Move it, or name another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    with ExitStack() as stack:
        for path, (rater, rows) in zip(paths, items.items(), strict=True):
            _write(rows.with_columns(rater=pl.lit(rater)), stack.enter_context(replacing(path)))
    return paths


def _write(rows: pl.DataFrame, file: IO[bytes]) -> None:
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        sheet = write_sheet(workbook, rows.select(list(_WIDTHS)), "Ratings")
        wrapped = workbook.add_format({"text_wrap": True, "valign": "top"})
        for index, width in enumerate(_WIDTHS.values()):
            sheet.set_column(index, index, width, wrapped)
        _highlight(workbook, sheet, rows)
        _constrain(workbook, sheet, len(rows))
        _guide(workbook, rows)


def _highlight(workbook: Any, sheet: Any, rows: pl.DataFrame) -> None:
    marked = workbook.add_format({"bold": True, "font_color": "#b3261e"})
    column = list(_WIDTHS).index("text")
    for number, (text, start, end) in enumerate(rows.select("text", "start", "end").rows(), 1):
        if start is not None and end - start < len(text):
            parts = (text[:start], marked, text[start:end], text[end:])
            sheet.write_rich_string(number, column, *(part for part in parts if part != ""))


def _letter(name: str) -> str:
    return str(xl_col_to_name(list(_WIDTHS).index(name)))


def _constrain(workbook: Any, sheet: Any, count: int) -> None:
    shaded = workbook.add_format({"bg_color": "#fff2c2"})
    for criterion in CRITERIA:
        letter = _letter(criterion.name)
        cells = f"{letter}2:{letter}{count + 1}"
        codes = ", ".join(f"{code} = {label}" for code, label in criterion.codes.items())
        choice = {"validate": "list", "source": list(criterion.codes), "error_message": codes}
        sheet.data_validation(cells, choice | {"input_message": f"{criterion.question}\n{codes}"})
        is_needed = f'${_letter(ANSWERS[0])}2="C"' if criterion in COMPLETENESS else "TRUE"
        is_missing = f'=AND({letter}2="",{is_needed})'
        sheet.conditional_format(
            cells, {"type": "formula", "criteria": is_missing, "format": shaded}
        )


def _guide(workbook: Any, rows: pl.DataFrame) -> None:
    sheet, bold = workbook.add_worksheet("Guide"), workbook.add_format({"bold": True})
    sheet.set_column(0, 0, 18)
    correctness, name, concept = (
        f"Ratings!{letter}2:{letter}{len(rows) + 1}" for letter in map(_letter, ANSWERS[:3])
    )
    left = f'=SUMPRODUCT(--(({correctness}="")+({correctness}="C")*(({name}="")+({concept}=""))>0))'
    sheet.write_string(0, 0, "Rows left", bold)
    sheet.write_formula(0, 1, left, bold, rows["correctness"].null_count())
    lines: list[tuple[str, ...]] = [(), *((line,) for line in _ADVICE)]
    for criterion in CRITERIA:
        lines += [(), (criterion.title, criterion.question), *criterion.codes.items()]
    for number, line in enumerate(lines, 1):
        sheet.write_row(number, 0, line)
