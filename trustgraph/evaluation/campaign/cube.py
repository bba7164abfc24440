"""A campaign's figures as a Data Cube of DQV quality measurements."""

import polars as pl

from trustgraph.errors import InvalidScoresError
from trustgraph.evaluation.campaign import properties
from trustgraph.evaluation.campaign.report import Report
from trustgraph.publishing import validation
from trustgraph.rdf import shacl, terms, triples
from trustgraph.rdf.minting import segment
from trustgraph.rdf.namespaces import DCAT, DCTERMS, DQV, PROV, QB, RDF, RDFS, TG
from trustgraph.rdf.triples import Triples


def validated(report: Report) -> Triples:
    data = describe(report)
    for problem in (*shacl.check(data, "campaign.ttl").violations, *validation.integrity(data)):
        raise InvalidScoresError(f"The cube is invalid. {problem.node}: {problem.message}")
    return data


def describe(report: Report) -> Triples:
    """It holds its own structure, and so stands alone. An undefined figure has no observation."""
    settings, sample = report.settings, report.sample[1:-1]
    minter, cube = settings.minter, f"<{sample}/report>"
    by_property = report.properties.drop_nulls("property").with_columns(measure=pl.lit("precision"))
    rows = pl.concat([report.measures, by_property], how="diagonal").drop_nulls("value")
    rows = rows.with_columns(
        results=terms.iri(f"{sample}/results/" + segment("tool")),
        metric=_term(pl.format("{}_{}", "standard", "measure")),
        scope=pl.coalesce(
            properties.expanded(pl.col("property")),
            minter.iri("field", "property"),
            pl.lit(TG.AllProperties),
        ),
    )
    parts = map(segment, ("tool", "weighting", "standard", "measure", "property"))
    node = terms.iri(f"{sample}/report/" + pl.concat_str(parts, separator="/", ignore_nulls=True))
    measurement: triples.Properties = {
        RDF.type: DQV.QualityMeasurement,
        QB.dataSet: cube,
        DQV.computedOn: pl.col("results"),
        DQV.isMeasurementOf: pl.col("metric"),
        TG.weighting: _term(pl.col("weighting")),
        TG.sourceProperty: pl.col("scope"),
        DQV.value: terms.double("value"),
        TG.lowerBound: terms.double("low"),
        TG.upperBound: terms.double("high"),
    }
    tools, agent = rows.unique("tool"), minter.iri("agent", "tool")
    results: triples.Properties = {
        RDF.type: DCAT.Dataset,
        DCTERMS.title: terms.literal("Enrichments by " + pl.col("tool")),
        PROV.wasAttributedTo: agent,
    }
    header = [
        (RDF.type, QB.DataSet),
        (RDF.type, DQV.QualityMeasurementDataset),
        (QB.structure, TG.CampaignStructure),
        (DCTERMS.title, terms.constant(f"Enrichment campaign: {report.campaign}")),
        (DCTERMS.publisher, terms.constant(settings.institution)),
        (PROV.wasDerivedFrom, report.sample),
        *((RDFS.comment, terms.constant(note)) for note in report.notes),
        *([(DCTERMS.license, f"<{settings.licence}>")] if settings.licence else []),
    ]
    data = [
        triples.of((cube, *pair) for pair in header),
        triples.describe(rows, node, {RDF.type: QB.Observation}),
        triples.describe(rows, node, measurement),
        triples.describe(tools, pl.col("results"), results),
        triples.describe(
            tools, agent, {RDF.type: PROV.SoftwareAgent, RDFS.label: terms.literal("tool")}
        ),
        triples.bundled("campaign.ttl"),
    ]
    return triples.concat(data).sort("s", maintain_order=True)


def _term(words: pl.Expr) -> pl.Expr:
    """`strict_pooled_recall` gives `tg:StrictPooledRecall`."""
    name = words.str.replace_all("_", " ").str.to_titlecase().str.replace_all(" ", "")
    return terms.iri(TG.iri + name)
