"""A frame of annotations as evidence, by the same code as a file and with no store."""

from typing import Any

import polars as pl

from trustgraph.errors import InputError
from trustgraph.evidence import Counts, RawEvidence, verdicts
from trustgraph.evidence.model import ANNOTATIONS, REVIEWS, conform
from trustgraph.evidence.reading import media_start
from trustgraph.evidence.structure import FRAGMENT
from trustgraph.ingest.options import Options
from trustgraph.ingest.tables.columns import KNOWN_HEADERS, lay_out
from trustgraph.ingest.tables.reading import from_frame, header_key, object_text
from trustgraph.ingest.tables.rows import fitted, normalise
from trustgraph.rdf.minting import as_iri
from trustgraph.store import Settings


def raw_evidence(frame: Any, options: Options | None = None) -> tuple[RawEvidence, pl.DataFrame]:
    """The evidence in a pandas or Polars annotation table.

    Also `id`, `annotator`, `target` and `tag` for each row that is not empty, in the same order.
    A row with no tag has an id there, and is not among the annotations to be scored.
    """
    options = options or Options()
    table = from_frame("The frame", _as_polars(frame, options))
    layout = fitted(table, lay_out(table, options.columns, "annotations"), options)
    rows = normalise(table, layout, options, verdicts.usable_schemes(), Settings().minter)
    given = _with_parts(rows.annotations)
    annotations = given.drop_nulls("tag").with_columns(
        time=pl.coalesce("time", "end", "start"),
        typing_ms=pl.coalesce(
            "typing_ms", (pl.col("end") - pl.col("start")).dt.total_milliseconds()
        ),
        motivation=pl.lit("tagging"),
    )
    if annotations["tag"].str.contains(":", literal=True).any():
        annotations = annotations.with_columns(
            concept=pl.when(as_iri("tag").is_not_null()).then("tag")
        )
    counts = Counts(
        annotations=len(given),
        reviews=len(rows.reviews),
        annotators=given["annotator"].drop_nulls().n_unique(),
        targets=given["target"].n_unique(),
        unscorable=len(given) - len(annotations),
    )
    reviews = rows.reviews.with_row_index("id")
    raw = RawEvidence(conform(annotations, ANNOTATIONS), conform(reviews, REVIEWS), counts=counts)
    return raw, rows.given


def _as_polars(frame: Any, options: Options) -> pl.DataFrame:
    """The columns that may have a role, or all if none may. pandas needs no PyArrow for this."""
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if not hasattr(frame, "columns"):
        raise InputError(f"Expected a pandas or Polars DataFrame, not {type(frame).__name__}.")
    keys = KNOWN_HEADERS | {header_key(header) for header in options.columns.values()}
    headers = [header for header in frame.columns if header_key(str(header)) in keys]
    if len(set(headers)) < len(headers):
        raise InputError(f"The frame has two columns of one name among {headers}. Drop one.")
    if isinstance(frame, pl.DataFrame):
        return frame.select(headers) if len(headers) > 2 else frame
    wanted = headers if len(headers) > 2 else frame.columns
    return pl.DataFrame([from_pandas(str(header), frame[header]) for header in wanted])


def from_pandas(name: str, column: Any) -> pl.Series:
    try:
        return pl.Series(name, column, nan_to_null=True)
    except (ImportError, TypeError, ValueError, OverflowError):  # mixed types, or no PyArrow
        cells = column.astype(object).where(column.notna(), None).tolist()
        return pl.Series(name, [object_text(cell) for cell in cells], pl.String)


def _with_parts(annotations: pl.DataFrame) -> pl.DataFrame:
    """Split a target with a media fragment, as reading it from a store does."""
    if not annotations["target"].str.contains("#", literal=True).any():
        return annotations
    part = as_iri("target").str.extract(FRAGMENT)
    return annotations.with_columns(part=part).with_columns(
        target=pl.coalesce(
            pl.when(pl.col("part").is_not_null()).then(pl.col("target").str.replace("#[^>]*", "")),
            "target",
        ),
        media_ms=pl.coalesce("media_ms", media_start(pl.col("part"))),
    )
