"""What comes in is checked against `shapes/evidence.ttl`.

Annotations come in a few forms and in great numbers. The shapes tell two of them apart only by
their form, so one of each form is validated and its problems go for the rest.
"""

import polars as pl

from trustgraph.evidence import dialects
from trustgraph.rdf import shacl, terms
from trustgraph.rdf.namespaces import OA, RDF, TG
from trustgraph.rdf.triples import Triples

SHAPES = "evidence.ttl"

_LINKS = (*dialects.TARGET, *dialects.BODY)
_READ_BY_KIND = (*_LINKS, *dialects.SOURCE, *dialects.SELECTOR, *dialects.CREATOR, *dialects.TEXT)
_READ_BY_VALUE = (*dialects.MOTIVATION, TG.counts, TG.consentsToPublish)
_PROBLEMS = pl.Schema({"s": pl.String(), "severity": pl.String(), "message": pl.String()})


def problems(data: Triples) -> pl.DataFrame:
    """The `severity` and `message` of each problem with each node `s`."""
    is_annotation = (pl.col("p") == RDF.type) & (pl.col("o") == OA.Annotation)
    read = (*_READ_BY_KIND, *_READ_BY_VALUE, *dialects.TIME)
    data = data.select("s", "p", "o").filter(pl.col("p").is_in(read) | is_annotation)
    forms = _forms(data)
    chosen = forms.unique("form")
    own = data.join(chosen, on="s", how="semi")
    linked = data.filter(pl.col("s").is_in(own.filter(pl.col("p").is_in(_LINKS))["o"].implode()))
    report = shacl.check(pl.concat([own, linked]), SHAPES)
    rows = [(problem.node, problem.severity, problem.message) for problem in report.problems]
    found = pl.DataFrame(rows, _PROBLEMS, orient="row").join(chosen, on="s").drop("s")
    return forms.join(found, on="form").select(_PROBLEMS.names())


def _forms(data: Triples) -> pl.DataFrame:
    """For each subject, a number for its statements and those of its targets and bodies."""
    property_, value = pl.col("p"), pl.col("o")
    time = pl.when(property_.is_in(dialects.TIME)).then(value)
    kind = (
        pl.when(property_.is_in(_READ_BY_KIND))
        .then(value.str.starts_with("<").hash())
        .when(time.is_not_null())
        .then(terms.time_of(time).is_null().hash() + time.str.replace_all(r"\d", "0").hash())
        .otherwise(value.hash())
    )
    lines = data.select(
        s=pl.col("s").hash(), o=value.hash(), p=property_.hash(), kind=kind, subject="s",
        is_link=property_.is_in(_LINKS),
    ).unique(["s", "p", "o"])  # fmt: skip
    near = lines.group_by("s").agg(near=pl.struct("p", "kind").hash().sum())
    lines = lines.with_columns(o=pl.when("is_link").then("o"))
    return (
        lines.join(near, left_on="o", right_on="s", how="left")
        .with_columns(form=pl.struct("p", "kind", "near").hash())
        .group_by("s")
        .agg(pl.col("subject").first(), pl.col("form").sum())
        .select("form", s="subject")
    )
