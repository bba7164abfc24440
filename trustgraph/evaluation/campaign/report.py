"""What a campaign found. No rater is named in it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from trustgraph.errors import InputError
from trustgraph.evaluation.campaign import (
    agreement,
    comparing,
    coverage,
    criteria,
    estimates,
    items,
    outputs,
    ratings,
    samples,
    sampling,
)
from trustgraph.evaluation.campaign.agreement import Agreement
from trustgraph.evaluation.campaign.criteria import STANDARDS
from trustgraph.evaluation.campaign.estimates import WEIGHTINGS, Figure, Tally
from trustgraph.evaluation.campaign.ledger import Ledger
from trustgraph.publishing import files
from trustgraph.store import Settings

_FIGURE = dict.fromkeys(("value", "low", "high"), pl.Float64)
_MEASURES = {
    "precision": estimates.precision,
    "pooled_recall": estimates.pooled_recall,
    "f_measure": estimates.f_measure,
}


@dataclass(frozen=True)
class Report:
    campaign: str
    sample: str
    """The term of the sample that it rests on."""
    settings: Settings
    measures: pl.DataFrame
    """`tool`, `weighting`, `standard`, `measure`, and a `value` with its `low` and `high`."""
    properties: pl.DataFrame
    """Likewise the precision for each `property`, with the number `judged`."""
    comparisons: pl.DataFrame
    wrong: pl.DataFrame
    """Each tool's links that were rated incorrect."""
    strata: pl.DataFrame
    coverage: pl.DataFrame
    agreement: Agreement | None
    notes: tuple[str, ...]
    """What a reader should know before relying on the figures."""

    def table(self) -> pl.DataFrame:
        """`measures` with a row for each tool, weighting and standard."""
        rows = self.measures.select("tool", "weighting", "standard").unique(maintain_order=True)
        for (name,), part in self.measures.group_by("measure", maintain_order=True):
            ends = {f"{name}_{end}": end for end in ("low", "high") if name in _MEASURES}
            part = part.select(*rows.columns[:3], **{str(name): "value"}, **ends)
            rows = rows.join(part, on=rows.columns[:3], how="left", maintain_order="left")
        return rows

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write a page (`.html`), a Data Cube (`.ttl` and other RDF) or the table (`.csv`, ...)."""
        from trustgraph.evaluation import page
        from trustgraph.evaluation.campaign import cube, report_page

        path = Path(file)
        extension = files.extension(path)
        if extension in (".html", ".htm"):
            page.save(report_page.html(self), path)
        elif extension in files.RDF_FORMATS:
            data, format_ = cube.validated(self), files.RDF_FORMATS[extension]
            with files.replacing(path) as opened:
                files.write_rdf([data], opened, format_, self.settings.minter)
        elif extension in files.TABLE_FORMATS:
            with files.replacing(path) as opened:
                files.TABLE_FORMATS[extension](self.table(), opened)
        else:
            known = ", ".join([".html", *files.RDF_FORMATS, *files.TABLE_FORMATS])
            raise InputError(f"Cannot tell the format of {path}. End its name in one of {known}.")


def report(ledger: Ledger) -> Report:
    sample = samples.current_sample(ledger)
    given = ratings.read_ratings(ledger).join(sample.items, on="enrichment", how="semi")
    if given.is_empty():
        raise InputError(
            "Nothing in the sample has been rated yet. Hand out `trustgraph campaign sheets`, "
            "and read them back with `trustgraph campaign rate`."
        )
    claims = items.claims(ledger, sample.items)
    rows = sample.items.select("enrichment", "stratum").join(
        criteria.verdicts(given), on="enrichment", how="left"
    )
    described = items.readable(ledger, claims).join(rows, on="enrichment")
    strata = sample.strata
    tools, made = sampling.membership(strata)
    tests = (
        comparing.comparisons(Tally.of(strata, rows, name, "weighted"), tools, made).select(
            "first", "second", pl.lit(name).alias("standard"), pl.exclude("first", "second")
        )
        for name in STANDARDS
    )
    wrong = rows.filter(~pl.col("relaxed")).join(strata, on="stratum").explode("tools")
    wrong = items.with_claims(
        ledger, wrong.select(pl.col("tools").alias("tool"), "enrichment"), sample.items
    )
    judged = pl.Series(Tally.of(strata, rows, "relaxed", "weighted").judged).cast(pl.Int64)
    return Report(
        campaign=ledger.name,
        sample=sample.term,
        settings=ledger.store.settings,
        measures=measures(strata, rows),
        properties=_by_property(strata, rows, described),
        comparisons=pl.concat(tests),
        wrong=wrong.sort("tool", "literal", "enrichment"),
        strata=samples.shown(strata).with_columns(judged=judged),
        coverage=coverage.coverage(outputs.read_outputs(ledger), "tool", ledger.minter),
        agreement=agreement.in_sample(ledger, sample)
        if given["enrichment"].is_duplicated().any()
        else None,
        notes=tuple(_notes(ledger, sample, given, judged)),
    )


def measures(strata: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """`Report.measures`, from each sampled enrichment's `stratum`, `relaxed` and `strict`."""
    tools, made = sampling.membership(strata)
    found: list[tuple[str | float, ...]] = []
    for weighting in WEIGHTINGS:
        for standard in STANDARDS:
            tally = Tally.of(strata, rows, standard, weighting)
            most = {"maximum_pooled_recall": estimates.maximum_pooled_recall}
            chosen = _MEASURES | most if standard == "strict" else _MEASURES
            found += [
                (tool, weighting, standard, name, *measure(tally, own))
                for tool, own in zip(tools, made, strict=True)
                for name, measure in chosen.items()
            ]
    names = dict.fromkeys(("tool", "weighting", "standard", "measure"), pl.String)
    return pl.DataFrame(found, names | _FIGURE, orient="row").fill_nan(None)


def _by_property(strata: pl.DataFrame, rows: pl.DataFrame, described: pl.DataFrame) -> pl.DataFrame:
    tools, made = sampling.membership(strata)
    parts = described.partition_by("property", as_dict=True)
    found: list[tuple[str, str, str, str | None, int, *Figure]] = []
    for weighting in WEIGHTINGS:
        for standard in STANDARDS:
            tally = Tally.of(strata, rows, standard, weighting)
            for (name,), part_rows in parts.items():
                part = Tally.of(strata, part_rows, standard, weighting)
                found += [
                    (tool, weighting, standard, name, count, *estimates.precision(tally, own, part))
                    for tool, own in zip(tools, made, strict=True)
                    if (count := int(part.judged @ own))
                ]
    names = dict.fromkeys(("tool", "weighting", "standard", "property"), pl.String)
    table = pl.DataFrame(found, {**names, "judged": pl.Int64, **_FIGURE}, orient="row")
    return table.sort(pl.col("weighting") != "weighted", "standard", "tool", "property")


def _notes(
    ledger: Ledger, sample: samples.Sample, given: pl.DataFrame, judged: pl.Series
) -> Iterator[str]:
    if samples.is_stale(ledger, sample):
        yield (
            "Results or rules have changed since the sample was drawn, and the figures are for "
            "those of before. Run `trustgraph campaign sample` again: ratings are kept."
        )
    drawn, rated = len(sample.items), given["enrichment"].n_unique()
    if rated < drawn:
        yield f"Only {rated:,} of the {drawn:,} sampled enrichments have been rated."
    if unsure := rated - int(judged.sum()):
        yield f"Left out as unsure or tied: {unsure:,} of the {rated:,} rated enrichments."
    if len(unseen := sample.strata.filter(judged == 0)):
        yield (
            f"Agreement sets with no verdict: {len(unseen):,}, of size {unseen['size'].sum():,} "
            "in all. The weighted values leave them out, and their intervals allow for any "
            "verdicts there."
        )
