"""Times, durations and numbers as people write them. A column is read whole, or refused."""

from dataclasses import replace

import polars as pl

from trustgraph.errors import InputError
from trustgraph.ingest.tables.reading import Table
from trustgraph.rdf.terms import TIME

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "est": -5}
_ZONES |= {"edt": -4, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_CLOCK = (
    r"(?:(?:t|,? (?:at )?)(?P<hour>\d\d?)[:.](?P<minute>\d\d)"
    r"(?:[:.](?P<second>\d\d(?:[.,]\d+)?))? ?(?P<half>[ap])?(?:\.?m\.?)?)?"
    rf" ?(?P<zone>{'|'.join(_ZONES)})? ?(?:(?P<sign>[+-])(?P<ahead>\d\d?):?(?P<extra>\d\d)?)?$"
)
_DATE = r"^(?P<a>\d{1,4}|[a-z]{3})[-/. ]+(?P<b>\d\d?|[a-z]{3})[-/., ]+(?P<c>\d{4}|\d\d?)\.?"
# Workbooks keep a time of day as a time on their day zero.
_TIME_OF_DAY = r"^(1899-12-3\d )?(\d\d?:\d\d)"
_NO_VALUE = ("na", "n/a", "nan", "nat", "null", "none", "-", "\\n", "#n/a")
_UNITS = {"ms": 1, "s": 1000, "sec": 1000, "min": 60_000}


class OtherKindError(InputError):
    """No value in the column is of the kind that was expected."""


def is_time_of_day(text: pl.Series) -> bool:
    return bool(text.drop_nulls().head(1).str.contains(_TIME_OF_DAY).any())


def on_dates(table: Table, header: str, dates: str) -> Table:
    """The table with the dates of one column put before the times of day in another."""
    day = pl.col(dates).str.strip_suffix(" 00:00:00")
    clock = pl.col(header).str.replace(_TIME_OF_DAY, "$2")
    both = pl.concat_str(day, clock, separator=" ", ignore_nulls=True).replace("", None)
    return replace(table, cells=table.cells.with_columns(both.alias(header)))


def times(table: Table, header: str, role: str, day_first: bool | None = None) -> pl.Series:
    """Times in UTC. One with no zone is taken to be in UTC."""
    text = table.cells[header].str.replace(_TIME_OF_DAY, "$2")
    for format_ in ("%Y-%m-%dT%H:%M:%S%.f%#z", "%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%d %H:%M:%S%.f"):
        if text.head(100).str.contains(r"^\d{4}-").all():
            parsed = text.str.to_datetime(
                format_, time_unit="us", time_zone="UTC", strict=False, cache=False
            )
            if parsed.null_count() == text.null_count():
                return parsed
    text = _without_placeholders(text)
    parts = _time_parts(text)
    if day_first is None:
        day_first = _is_day_first(table, header, parts)
    parsed = parts.select(pl.coalesce(_from_parts(day_first), _from_number(text))).to_series()
    expected = "a time, such as 2024-03-01 10:00"
    return _whole(table, header, role, text, parsed, expected)


def numbers(table: Table, header: str, role: str) -> pl.Series:
    """Numbers with a decimal point or comma, or percentages."""
    text = _without_placeholders(table.cells[header])
    number = _number(table, header, text.str.strip_suffix("%").str.strip_chars())
    scale = text.str.ends_with("%").cast(pl.Int8) * 99 + 1
    return _whole(table, header, role, text, number / scale, "a number")


def milliseconds(table: Table, header: str, role: str, unit: int) -> pl.Series:
    """Lengths of time: numbers of `unit` milliseconds, numbers with a unit, or `1:02.5`."""
    text = _without_placeholders(table.cells[header]).str.replace(_TIME_OF_DAY, "$2")
    suffix = rf" ?({'|'.join(_UNITS)})$"
    units = text.str.extract(suffix).replace_strict(_UNITS, default=unit, return_dtype=pl.Int64)
    plain = _number(table, header, text.str.replace(suffix, "")) * units
    clock = text.str.replace(",", ".").str.extract_groups(r"^(?:(\d+):)?(\d+):(\d\d(?:\.\d+)?)$")
    hours, minutes, seconds = clock.struct.unnest().cast(pl.Float64)
    length = plain.fill_null(1000 * (3600 * hours.fill_null(0) + 60 * minutes + seconds))
    return _whole(table, header, role, text, length, "a length of time, such as 1500 or 0:01.5")


def _without_placeholders(text: pl.Series) -> pl.Series:
    lower = text.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+", " ")
    return lower.replace(dict.fromkeys(_NO_VALUE))


def _whole(
    table: Table, header: str, role: str, text: pl.Series, parsed: pl.Series, expected: str
) -> pl.Series:
    unread = (parsed.is_null() & text.is_not_null()).arg_true()
    if len(unread):
        error = table.error(
            unread[0],
            f"{table.cells[header][unread[0]][:60]!r} in the column {header!r} is not {expected}. "
            f"Correct it, or leave the column out with --column {role}=",
        )
        raise error if parsed.count() else OtherKindError(*error.args)
    return parsed


def _number(table: Table, header: str, text: pl.Series) -> pl.Series:
    """Null where the text is no number. The column as a whole shows what a comma means."""
    text = text.str.replace_all(r"[ '’]", "")
    if text.str.contains(",", literal=True).any():
        grouped = text.str.contains(r"^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$")
        if (text.str.contains(",", literal=True) & ~grouped).any():
            text = text.str.replace_all(r"\.(\d{3})\b", "$1").str.replace(",", ".")
        elif text.str.contains(r"\.|,.*,").any() or "ms" in header.lower():
            text = text.str.replace_all(",", "")
        else:
            index = grouped.arg_true()[0]
            raise table.error(
                index,
                f"the comma in {text[index]!r}, in the column {header!r}, could mark decimals or "
                "thousands. Save the column without thousands separators, with decimal points.",
            )
    number = text.cast(pl.Float64, strict=False)
    return (number * 0 + number).fill_nan(None)


def _time_parts(text: pl.Series) -> pl.DataFrame:
    """The three parts of each date in the order written, and the parts of its clock time."""
    plain = (
        text.str.replace(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ", "")
        .str.replace(rf"\b({'|'.join(_MONTHS)})[a-z]*", "$1")
        .str.replace(r"(\d)(st|nd|rd|th)\b", "$1")
        .str.replace(r" \(.*\)$", "")
        .str.replace(r"^([a-z]{3} \d\d?) (\d\d:.*) (\d{4})$", "$1 $3 $2")
        .str.replace(r"^((?:19|20)\d\d)(\d\d)(\d\d)t?(\d\d)(\d\d)(\d\d)(\D|$)", "$1$2$3 $4:$5:$6$7")
        .str.replace(r"^((?:19|20)\d\d)(\d\d)(\d\d)\b", "$1-$2-$3")
    )
    return plain.str.extract_groups(_DATE + _CLOCK).struct.unnest().with_columns(text=plain)


def _part(name: str) -> pl.Expr:
    return pl.col(name).cast(pl.Int32, strict=False)


def _is_day_first(table: Table, header: str, parts: pl.DataFrame) -> bool:
    """Whether dates such as 03/04/2024 start with the day, as the column's other dates show."""
    first, second = _part("a"), _part("b")
    open_ = parts.with_row_index().filter(pl.col("a").str.len_bytes() <= 2, first != second)
    # No country writes month.day.year with dots.
    shows_day = (first > 12) | pl.col("text").str.contains(r"^\d+\.")
    days, months = open_.filter(shows_day), open_.filter(second > 12)
    if open_.is_empty() or days.is_empty() != months.is_empty():
        return months.is_empty()
    if days.is_empty():
        raise table.error(
            open_["index"][0],
            f"the date {open_['text'][0]!r} in the column {header!r} is ambiguous: it could be "
            "day/month or month/day. Say which with --dates day-first or --dates month-first.",
        )
    raise InputError(
        f"{table.name}: the column {header!r} has the day first in row "
        f"{table.numbers[days['index'][0]]} and the month first in row "
        f"{table.numbers[months['index'][0]]}. Write its dates one way, such as 2024-03-01."
    )


def _from_parts(day_first: bool) -> pl.Expr:
    a, b, c = (pl.col(name) for name in "abc")
    year_first = a.str.len_bytes() == 4
    month_first = _part("a").is_null() | (_part("b").is_not_null() & ~year_first & (not day_first))
    year = pl.when(year_first).then(_part("a")).otherwise(_part("c"))
    year = year + pl.when(year < 69).then(2000).when(year < 100).then(1900).otherwise(0)
    month = pl.when(month_first).then(a).otherwise(b)
    month = month.replace(_MONTHS, [str(number) for number in range(1, 13)])
    day = pl.when(year_first).then(c).when(month_first).then(b).otherwise(a)
    hour = _part("hour").fill_null(0)
    afternoon = pl.col("half").replace_strict({"a": 0, "p": 12}, default=None)
    hour = pl.coalesce(hour % 12 + afternoon, hour)
    second = pl.col("second").fill_null("00").str.replace(",", ".")
    local = pl.format(
        "{}-{}-{} {}:{}:{}", year, month, day, hour, _part("minute").fill_null(0), second
    )
    ahead = (60 * _part("ahead") + _part("extra").fill_null(0)) * (pl.col("sign") + "1").cast(int)
    offset = pl.coalesce(ahead, 60 * pl.col("zone").replace_strict(_ZONES, default=0))
    return local.str.to_datetime(
        "%Y-%m-%d %H:%M:%S%.f", time_unit="us", time_zone="UTC", strict=False
    ) - pl.duration(minutes=offset)


def _from_number(text: pl.Series) -> pl.Expr:
    """Unix time in any unit, or a spreadsheet's count of days, from 1980 to 2100."""
    number = pl.lit(text).str.replace(",", ".").cast(pl.Float64, strict=False)
    unix = (
        pl.when((number / unit).is_between(3e8, 4.1e9)).then(number / unit * 1e6)
        for unit in (1, 1e3, 1e6, 1e9)
    )
    days = pl.when(number.is_between(29_221, 73_051)).then(
        ((number - 25_569) * 86_400).round() * 1e6
    )
    return pl.coalesce(*unix, days).round().cast(pl.Int64).cast(TIME)
