"""Annotation and review tables in one normal form, from which both triples and frames are made."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from trustgraph.errors import InputError
from trustgraph.evidence import verdicts
from trustgraph.evidence.model import conform
from trustgraph.evidence.verdicts import Scheme
from trustgraph.ingest.options import Options
from trustgraph.ingest.schemes import meanings, scheme_for
from trustgraph.ingest.tables import values
from trustgraph.ingest.tables.columns import Layout
from trustgraph.ingest.tables.reading import Table
from trustgraph.rdf.minting import Minter, digest
from trustgraph.rdf.terms import TIME

_NO_VERDICT = ("na", "n/a", "nan", "null", "\\n", "pending", "unreviewed", "not reviewed")
REVIEW_KEY = ("annotation", "reviewer", "time", "spelling")
"""What tells one review from another."""

_TIME_ROLE = {"annotations": "time", "reviews": "review_time"}
_DOUBTFUL = ("date", "start", "end", "confidence", "typing_s", "media_s")
_SAID = ["annotator", "target", "tag"]
_DETAILS = {
    "time": TIME,
    "start": TIME,
    "end": TIME,
    "typing_ms": pl.Float64(),
    "media_ms": pl.Float64(),
    "confidence": pl.Float64(),
    "sitting": pl.String(),
    "field": pl.String(),
}
_REVIEW = ["verdict", "reviewer", "review_time", "pick"]
_SCHEMA = pl.Schema(
    dict.fromkeys(["id", *_SAID, *_REVIEW], pl.String()) | _DETAILS | {"review_time": TIME}
)


@dataclass(frozen=True)
class Rows:
    given: pl.DataFrame
    """`id`, `annotator`, `target` and `tag` for each row of the table, in its order."""
    annotations: pl.DataFrame
    """Those columns and the details, once for each id. The tag may be null."""
    reviews: pl.DataFrame
    """`REVIEW_KEY`, `pick`, and the `verdict`, `value` and `concept` of the spelling."""
    scheme: Scheme | None


def normalise(
    table: Table, layout: Layout, options: Options, known: Sequence[Scheme], minter: Minter
) -> Rows:
    rows = _typed(table, layout, options)
    if layout.kind == "reviews":
        table.require(rows["id"], "the annotation that is reviewed")
        annotations = rows.clear()
    else:
        table.require(rows["target"], "the target")
        rows = _with_ids(rows)
        annotations = _one_for_each_id(table, rows)
    reviewed = rows.filter(pl.col("verdict").is_not_null())
    scheme = None
    if len(reviewed):
        try:
            scheme = scheme_for(set(reviewed["verdict"].unique()), options, known, minter)
        except verdicts.UnknownVerdictsError as error:
            index = (rows["verdict"] == error.culprit).arg_true()[0]
            way_out = "If this column holds no verdicts, give --column verdict="
            raise table.error(index, f"{error} {way_out}") from error
    return Rows(
        rows.select("id", *_SAID),
        annotations.select("id", *_SAID, *_DETAILS),
        _reviews(reviewed, scheme),
        scheme,
    )


def fitted(table: Table, layout: Layout, options: Options) -> Layout:
    """Without the columns that have a role's header and plainly hold something else.

    `start` may be a place in a text, `confidence` a word, and `date` that of the artefact.
    """
    if layout.kind not in ("annotations", "reviews"):
        return layout
    time = layout.columns.get(_TIME_ROLE[layout.kind])
    if "date" in layout.columns and time and not values.is_time_of_day(table.cells[time]):
        layout = layout.without("date")
    for role, header in layout.columns.items():
        if role in _DOUBTFUL and role not in options.columns:
            sample = table.cells.select(header).drop_nulls().head(100)
            try:
                _column(Table(table.name, sample, table.numbers), header, role, options)
            except values.OtherKindError:
                layout = layout.without(role)
            except InputError:
                continue  # reading the whole column will tell the row
    return layout


def _typed(table: Table, layout: Layout, options: Options) -> pl.DataFrame:
    headers, time = dict(layout.columns), _TIME_ROLE[layout.kind]
    for role in _SAID:
        if (index := table.cut_short.get(headers.get(role, ""))) is not None:
            raise table.error(index, f"the row ends before its {role}. Complete it or remove it.")
    if "date" in headers and time in headers:
        table = values.on_dates(table, headers[time], headers.pop("date"))
    names = {"annotation": "id", "date": time, "typing_s": "typing_ms", "media_s": "media_ms"}
    columns = {
        names.get(role, role): _column(table, header, role, options)
        for role, header in reversed(headers.items())
    }
    return conform(pl.DataFrame(columns), _SCHEMA)


def _column(table: Table, header: str, role: str, options: Options) -> pl.Series:
    match role:
        case "time" | "date" | "start" | "end" | "review_time":
            return values.times(table, header, role, options.day_first)
        case "typing_ms" | "media_ms":
            return values.milliseconds(table, header, role, unit=1)
        case "typing_s" | "media_s":
            return values.milliseconds(table, header, role, unit=1000)
        case "confidence":
            return values.numbers(table, header, role)
        case "verdict":
            return _spellings(table.cells[header], options)
        case _:
            return table.cells[header]


def _spellings(column: pl.Series, options: Options) -> pl.Series:
    written = column.drop_nulls().unique()
    unreviewed = set(_NO_VERDICT) - meanings(options).keys()
    spelled = pl.select(verdicts.spelling(pl.lit(written))).to_series()
    changes = {
        text: None if spelling in unreviewed else spelling
        for text, spelling in zip(written, spelled, strict=True)
        if spelling != text or spelling in unreviewed
    }
    return column.replace(changes) if changes else column


def content_of(*names: str) -> pl.Expr:
    parts = (pl.col(name).to_physical().cast(pl.String).fill_null("") for name in names)
    return pl.concat_str(parts, separator="\x1f")


def _with_ids(rows: pl.DataFrame) -> pl.DataFrame:
    """Name the rows that have no id by their content, whatever their order.

    Rows that say the same are numbered for each reviewer apart, so that the rows of two reviewers
    are one annotation and a row that is simply there twice is two.
    """
    if not rows["id"].has_nulls():
        return rows
    content = content_of(*_SAID, "time", "start", "media_ms", "sitting", "field")
    rows = rows.with_columns(content=pl.when(pl.col("id").is_null()).then(content), copy=0)
    if rows["content"].drop_nulls().is_duplicated().any():
        order = content_of(*_REVIEW, *_DETAILS).rank("ordinal").over("content", "reviewer")
        rows = rows.with_columns(copy=order - 1)
    return rows.with_columns(id=pl.coalesce("id", digest(pl.format("{}\x1f{}", "content", "copy"))))


def _one_for_each_id(table: Table, rows: pl.DataFrame) -> pl.DataFrame:
    """Several rows with one id are several reviews of one annotation, made at the first time."""
    if rows["id"].n_unique() == len(rows):
        return rows
    said = rows.with_row_index().unique(["id", *_SAID], keep="first", maintain_order=True)
    clashes = said.filter(pl.col("id").is_duplicated())
    if len(clashes):
        id_ = clashes["id"][0]
        first, second = clashes.filter(pl.col("id") == id_)["index"][:2]
        raise InputError(
            f"{table.name}, rows {table.numbers[first]} and {table.numbers[second]}: the id "
            f"{id_!r} is given to two different annotations. Give each its own id, or have "
            "ids made for them with --column id="
        )
    return rows.group_by("id", *_SAID, maintain_order=True).agg(pl.col(*_DETAILS).min())


def _reviews(reviewed: pl.DataFrame, scheme: Scheme | None) -> pl.DataFrame:
    known = scheme.frame() if scheme else verdicts.MEANINGS.to_frame()
    pick = pl.col("pick").str.to_lowercase()
    reviews = reviewed.select(
        "reviewer",
        annotation="id",
        spelling="verdict",
        time=pl.coalesce("review_time", "time", "end", "start"),
        pick=pl.when(pick.is_in(["audit", "doubt"])).then(pick),
    )
    if reviews["annotation"].n_unique() < len(reviews):
        reviews = reviews.group_by(*REVIEW_KEY, maintain_order=True).agg(pl.col("pick").min())
    return reviews.join(known, on="spelling", maintain_order="left")
