"""Ratings as people hand them in: every fault is named at once, by its row (section 4.3)."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from trustgraph.errors import InputError
from trustgraph.evaluation.campaign import ratings, samples
from trustgraph.evaluation.campaign.criteria import COMPLETENESS, CORRECTNESS, CRITERIA
from trustgraph.evaluation.campaign.ledger import Ledger
from trustgraph.ingest.named_tables import Source, table_of, with_columns
from trustgraph.rdf.namespaces import TG


@dataclass(frozen=True)
class Recorded:
    new: int
    """Ratings that were not there, or differ from the rater's last."""
    unchanged: int
    missing: tuple[str, ...]
    """Where each row with no rating is."""


def read_rows(sources: Sequence[Source]) -> pl.DataFrame:
    """The columns of a rating as they were written, and each row's `place` for messages."""
    if not sources:
        raise InputError("Name at least one table of ratings.")
    return pl.concat(map(_rows, sources))


def _rows(source: Source) -> pl.DataFrame:
    advice = "A table of ratings has enrichment, rater and correctness."
    table = table_of(source, ratings.COLUMNS)
    cells = with_columns(table, ratings.COLUMNS, ratings.COLUMNS[:3], advice).cells
    return cells.with_columns(
        place=pl.format("{}, row {}", pl.lit(table.name), pl.lit(table.numbers))
    )


def answered(rows: pl.DataFrame, *faults: pl.Expr) -> tuple[pl.DataFrame, tuple[str, ...]]:
    """The rows with a rating, as codes and each once, and the places of those with none.

    Raises if any row is invalid, or has one of the further `faults`.
    """
    is_blank = pl.all_horizontal(pl.col(criterion.name).is_null() for criterion in CRITERIA)
    missing, rows = tuple(rows.filter(is_blank)["place"]), rows.filter(~is_blank)
    codes = [criterion.code() for criterion in CRITERIA]
    clashes = rows.with_columns(codes).select(
        pl.struct(criterion.name for criterion in CRITERIA).n_unique().over("enrichment", "rater")
    )
    causes = [
        *(_when(pl.col(name).is_null(), f"the {name} is missing") for name in ratings.COLUMNS[:3]),
        *(criterion.fault() for criterion in CRITERIA),
        _when(pl.lit(clashes.to_series() > 1), "another row rates this differently for this rater"),
        *faults,
    ]
    invalid = rows.select(
        "place", cause=pl.concat_str(causes, separator="; ", ignore_nulls=True)
    ).filter(pl.col("cause") != "")
    if len(invalid):
        raise _refusal(invalid, missing)
    return rows.with_columns(codes).unique(["enrichment", "rater"], keep="last"), missing


def submit(ledger: Ledger, rows: pl.DataFrame) -> Recorded:
    """Record rows as `read_rows` gives them, all or none."""
    sample = samples.current_sample(ledger)
    items = sample.items
    # Work on the sheet of an earlier sample is not lost.
    if not rows["enrichment"].is_in(items["enrichment"].implode()).all():
        every = (samples.read_sample(ledger, term).items for term in ledger.versions(TG.Sample))
        items = pl.concat(every)
    raters = items["raters"].explode().drop_nulls().unique().sort()
    items = items.unique("enrichment", keep="first")
    is_correct = CORRECTNESS.code() == "C"
    valid, missing = answered(
        rows,
        _when(
            ~pl.col("enrichment").is_in(items["enrichment"].implode()),
            f"the enrichment is in no sample of the campaign {ledger.name!r}",
        ),
        _when(
            ~pl.col("rater").is_in(raters.implode()) & bool(sample.raters),
            f"the rater is not one of {', '.join(sample.raters)}",
        ),
        *(
            _when(is_correct & pl.col(c.name).is_null(), f"the {c.title.lower()} is missing")
            for c in COMPLETENESS
        ),
    )
    valid = valid.with_columns(pl.when(is_correct).then(c.name) for c in COMPLETENESS)
    new = ratings.record(ledger, valid.join(items, on="enrichment"))
    return Recorded(new, len(valid) - new, missing)


def _when(condition: pl.Expr, cause: str) -> pl.Expr:
    return pl.when(condition).then(pl.lit(cause))


def _refusal(invalid: pl.DataFrame, missing: Sequence[str]) -> InputError:
    if invalid["place"].has_nulls():  # one rating, given by itself
        return InputError(f"The rating is invalid: {invalid['cause'][0]}.")
    lines = [f"{place}: {cause}." for place, cause in invalid.iter_rows()]
    lines += [f"{place}: not rated yet." for place in missing]
    rows = "1 row is" if len(invalid) == 1 else f"{len(invalid):,} rows are"
    return InputError("\n".join([f"{rows} invalid, so nothing was taken. Correct:", *lines]))
