"""A campaign's report as one HTML page."""

import polars as pl
from markupsafe import Markup

from trustgraph.evaluation import charts, page
from trustgraph.evaluation.campaign.criteria import STANDARDS
from trustgraph.evaluation.campaign.report import Report

_WRONG_SHOWN = 200
_VALUE = pl.struct("value", "low", "high").map_elements(
    lambda figure: _written(**figure), pl.String
)


def html(report: Report) -> str:
    strata = report.strata
    return page.document(
        f"Enrichment campaign: {report.campaign}",
        page.paragraph(
            f"The tools made {strata['size'].sum():,} distinct enrichments, and the figures rest "
            f"on verdicts on {strata['judged'].sum():,} of them. "
            "An enrichment is true when relaxed if it is correct, "
            "and when strict if its name and concept also match in full. Intervals are at 95%."
        ),
        page.bullets(report.notes),
        page.section(
            "Weighted by agreement set",
            page.paragraph(
                "Estimates for all that each tool made. Recall is pooled: it is the tool's share "
                "of the true enrichments that any of these tools found."
            ),
            page.side_by_side(
                _chart(report, "relaxed", "precision", "Precision, relaxed"),
                _chart(report, "strict", "precision", "Precision, strict"),
                _chart(report, "relaxed", "pooled_recall", "Pooled recall, relaxed"),
                _chart(report, "relaxed", "f_measure", "F, relaxed"),
            ),
            _measures(report, "weighted"),
        ),
        page.section(
            "Unweighted",
            page.paragraph(
                "As the Europeana task force computed them: every sampled enrichment counts once. "
                "They describe the sample, in which small agreement sets loom large."
            ),
            _measures(report, "unweighted"),
        ),
        *_comparisons(report),
        *_properties(report),
        page.section("What the tools made", page.table(report.coverage)),
        page.section("The sample", page.table(strata)),
        *_agreement(report),
        *_wrong(report),
    )


def _written(value: float | None, low: float | None, high: float | None) -> str:
    interval = "" if low is None else f"\n{low:.3f}–\N{WORD JOINER}{high:.3f}"
    return "undefined" if value is None else f"{value:.3f}{interval}"


def _chart(report: Report, standard: str, measure: str, caption: str) -> str:
    rows = report.measures.filter(weighting="weighted", standard=standard, measure=measure)
    marks = [charts.Interval(*row) for row in rows.select("tool", "value", "low", "high").rows()]
    return page.figure(charts.intervals(marks, caption), "")


def _measures(report: Report, weighting: str) -> str:
    rows = report.measures.filter(weighting=weighting).select(
        "tool",
        name=pl.format("{}, {}", pl.col("measure").replace("f_measure", "F"), "standard"),
        figure=_VALUE,
    )
    return page.table(rows.pivot("name", index="tool", values="figure"))


def _properties(report: Report) -> list[str]:
    if not report.properties["property"].count():
        return []
    rows = report.properties.filter(weighting="weighted").with_columns(figure=_VALUE)
    table = rows.group_by("tool", "property").agg(
        pl.col("judged").max(),
        **{name: pl.col("figure").filter(standard=name).first() for name in STANDARDS},
    )
    table = table.sort("tool", "property")
    return [page.section("Weighted precision by property", page.table(table))]


def _comparisons(report: Report) -> list[str]:
    if report.comparisons.is_empty():
        return []
    rows = report.comparisons.select(
        pair=pl.format("{} − {}", "first", "second"),
        name=pl.format("{}, {}", pl.col("measure").replace("f_measure", "F"), "standard"),
        outcome=pl.struct("difference", "p_holm").map_elements(
            lambda test: (
                "undefined"
                if test["p_holm"] is None
                else f"{test['difference']:+.3f}\np = {test['p_holm']:.2g}"
            ),
            pl.String,
        ),
    )
    explanation = page.paragraph(
        "Differences in the weighted figures, with permutation tests. Each p is adjusted for the "
        "number of pairs by Holm's method; above 0.05, the sample does not tell the two apart."
    )
    table = page.table(rows.pivot("name", index="pair", values="outcome"))
    return [page.section("Between tools", explanation, table)]


def _agreement(report: Report) -> list[str]:
    if report.agreement is None:
        return []
    blocks = [page.table(pl.DataFrame([report.agreement.summary()]))]
    if len(disputed := report.agreement.disputed.head(10)):
        blocks += [page.paragraph("The most disputed enrichments:"), page.table(disputed)]
    return [page.section("Agreement between raters", *blocks)]


def _wrong(report: Report) -> list[str]:
    sections: list[str] = []
    for (tool,), rows in report.wrong.group_by("tool", maintain_order=True):
        name = pl.concat_str("label", "within", separator=", ", ignore_nulls=True)
        shown = rows.head(_WRONG_SHOWN).select(
            "literal",
            linked_to=pl.concat_str(name, "entity", separator="\n").str.strip_chars_start(),
            record=pl.concat_str("record", "property", separator="\n", ignore_nulls=True),
        )
        cut = f"The first {_WRONG_SHOWN} of the " if len(rows) > _WRONG_SHOWN else ""
        summary = f"{cut}{len(rows):,} in the sample that were rated incorrect"
        table = Markup("<details><summary>{}</summary>{}</details>").format(
            summary, page.table(shown)
        )
        sections.append(page.section(f"Wrong links: {tool}", table))
    return sections
