"""The one step from raw frames to what counts as evidence."""

from dataclasses import replace
from typing import Final

import polars as pl

from trustgraph.evidence.background import Background
from trustgraph.evidence.model import Evidence, RawEvidence
from trustgraph.rdf.terms import Column, column

_CLAIM = ["target", "term", "annotator", "field", "part", "media_ms"]
_ENGINE: Final = "in-memory"  # starting the streaming engine costs a tenth of a small run


def fold(text: Column) -> pl.Expr:
    """Text without its differences in case, spacing and Unicode form."""
    folded = column(text).str.normalize("NFKC").str.to_lowercase()
    return folded.str.replace_all(r"\s+", " ").str.strip_chars()


def apply_rules(raw: RawEvidence) -> Evidence:
    annotations = _mark_repeats(_with_terms(raw.annotations, raw.background))
    reviews = _standing(raw.reviews, annotations)
    annotations = _with_linked_concepts(_tally(annotations, reviews))
    return Evidence(annotations, reviews, raw.background, raw.counts)


def keep_reviews(evidence: Evidence, rows: pl.Series) -> Evidence:
    """The evidence as if only these rows of `annotations` had been reviewed."""
    reviews = evidence.reviews.filter(pl.col("row").is_in(rows.cast(pl.UInt32).implode()))
    return replace(evidence, annotations=_tally(evidence.annotations, reviews), reviews=reviews)


def _with_terms(annotations: pl.DataFrame, background: Background) -> pl.DataFrame:
    last_segment = pl.col("concept").str.extract(r"([^/#:]+)[/>]?$").str.replace_all("_", " ")
    tags = annotations.select("tag", "concept").unique()
    tags = tags.with_columns(label=fold(pl.coalesce(last_segment, "tag")), named="concept")
    if not background.is_empty:
        tags = _with_vocabulary(tags, background)
    return annotations.join(tags, on=["tag", "concept"], nulls_equal=True).select(
        pl.exclude("concept", "named"), concept="named", term=pl.coalesce("named", "label")
    )


def _with_vocabulary(tags: pl.DataFrame, background: Background) -> pl.DataFrame:
    """Give text the concept that it alone names, and a concept its preferred label."""
    unambiguous = (
        background.labels.with_columns(label=fold("label"))
        .join(tags, on="label", how="semi")
        .select("label", match="concept")
        .unique()
        .unique("label", keep="none")
    )
    preferred = background.preferred_labels.select("concept", words=fold("label"))
    return (
        tags.join(unambiguous, on="label", how="left")
        .join(preferred, on="concept", how="left")
        .select(
            "tag",
            "concept",
            label=pl.coalesce("words", "label"),
            named=pl.coalesce("concept", "match"),
        )
    )


def _mark_repeats(annotations: pl.DataFrame) -> pl.DataFrame:
    row = pl.int_range(pl.len(), dtype=pl.UInt32)
    as_before = pl.all_horizontal(pl.col(_CLAIM).eq_missing(pl.col(_CLAIM).shift()))
    return (
        annotations.sort(*_CLAIM, "time", "tag", "id")
        .with_columns(repeat=as_before & pl.col("annotator").is_not_null())
        .with_columns(first=pl.when(~pl.col("repeat")).then(row).forward_fill())
    )


def _standing(reviews: pl.DataFrame, annotations: pl.DataFrame) -> pl.DataFrame:
    """Each reviewer's latest verdicts on other people's annotations.

    Verdicts whose order is unknown all stand. A review of an annotation with several bodies is
    a review of each.
    """
    rows = annotations.lazy().with_row_index("row")
    names = pl.concat(
        rows.select("row", "first", "annotator", annotation=name).drop_nulls("annotation")
        for name in ("id", "parent")
    )
    # A named reviewer judges what was said, however often; unnamed reviews may be several people's.
    subject = pl.when(pl.col("reviewer").is_null()).then("row").otherwise("first")
    latest = pl.col("time").eq_missing(pl.col("time").max().over("subject", "reviewer"))
    return (
        reviews.lazy()
        .join(names, on="annotation")
        .filter((pl.col("reviewer") != pl.col("annotator")).fill_null(True))
        .with_columns(subject=subject)
        .filter(latest)
        .sort("row", "reviewer", "verdict", "id")
        .unique(["subject", "reviewer", "verdict"], keep="first", maintain_order=True)
        .select(*reviews.columns, "row")
        .collect(engine=_ENGINE)
    )


def _tally(annotations: pl.DataFrame, reviews: pl.DataFrame) -> pl.DataFrame:
    """Count each annotation's reviews. One with none takes those of its repeats."""
    own = (
        reviews.lazy()
        .group_by("row")
        .agg(accepts=(pl.col("value") > 0).sum(), rejects=(pl.col("value") < 0).sum())
    )
    counts = pl.col("accepts", "rejects")
    return (
        annotations.lazy()
        .drop("accepts", "rejects", strict=False)
        .with_row_index("row")
        .join(own, on="row", how="left", maintain_order="left")
        .with_columns(counts.fill_null(counts.sum().over("first")).cast(pl.Int32))
        .with_columns(
            right=pl.when(pl.col("accepts") != pl.col("rejects")).then(
                pl.col("accepts") > pl.col("rejects")
            )
        )
        .drop("row")
        .collect(engine=_ENGINE)
    )


def _with_linked_concepts(annotations: pl.DataFrame) -> pl.DataFrame:
    """Give a tag the concept of its best link that has not been rejected."""
    if not annotations["of_tag"].count():
        return annotations
    links = (
        annotations.drop_nulls(["of_tag", "concept"])
        .filter(pl.col("right").fill_null(True))
        .sort("accepts", "confidence", "concept", descending=True, nulls_last=True)
        .unique("of_tag", keep="first")
        .select(id="of_tag", linked="concept")
    )
    return (
        annotations.join(links, on="id", how="left", maintain_order="left")
        .with_columns(concept=pl.coalesce("concept", "linked"))
        .drop("linked")
    )
