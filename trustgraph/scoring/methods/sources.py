"""The record of the annotator and that of the vocabulary's author (Ceolin's strategies 3 and 4)."""

from dataclasses import replace

import polars as pl

from trustgraph.evidence import Evidence
from trustgraph.evidence.background import Background
from trustgraph.logic import Opinion, cumulative_fusion
from trustgraph.rdf.namespaces import DC, DCTERMS, FOAF, PROV, SKOS
from trustgraph.scoring.method import Estimate, Source
from trustgraph.scoring.methods import records, reputation
from trustgraph.scoring.options import Options

_AUTHOR = (DCTERMS.creator, DC.creator, FOAF.maker, PROV.wasAttributedTo)
_SCHEME = (SKOS.inScheme, SKOS.topConceptOf)


def estimate(evidence: Evidence, options: Options) -> Estimate:
    alone = reputation.estimate(evidence, options)
    authors = _authors(evidence.annotations["concept"].drop_nulls().unique(), evidence.background)
    rows = evidence.annotations.join(authors, "concept", "left", maintain_order="left")
    amounts = records.outcomes(evidence, options)

    def record(*key: str | pl.Expr) -> Opinion:
        positive, negative = records.gather(rows, records.numbered(rows, *key), amounts).T
        return Opinion.from_evidence(positive, negative, alone.opinion.base_rate)

    if options.sources == "pair":
        opinion = record("annotator", pl.col("author").fill_null(""))
        sources = {"annotator's record with this vocabulary": Source(opinion)}
    else:
        author = record("author")
        opinion = cumulative_fusion(alone.opinion, author)
        sources = {**alone.sources, "vocabulary author's record": Source(author)}
    notes = alone.notes
    if free := rows["author"].null_count():
        notes += (
            f"{free:,} tags are from no vocabulary, so only their annotator's record counts.",
        )
    return replace(alone, opinion=opinion, sources=sources, notes=notes)


def _authors(concepts: pl.Series, background: Background) -> pl.DataFrame:
    """Each `concept`'s `author`, else its scheme's, else that scheme, else its IRI's namespace."""

    def value(facts: pl.DataFrame, properties: tuple[str, ...], of: pl.Expr) -> pl.Expr:
        found = facts.filter(pl.col("property").is_in([name[1:-1] for name in properties]))
        found = found.unique("name", keep="first")
        return of.replace_strict(
            found["name"], found["value"], default=None, return_dtype=pl.String
        )

    concept, scheme = pl.col("concept"), pl.col("scheme")
    facts = background.metadata(concepts)
    rows = concepts.to_frame("concept").with_columns(scheme=value(facts, _SCHEME, concept))
    author = pl.coalesce(
        value(facts, _AUTHOR, concept),
        value(background.metadata(rows["scheme"]), _AUTHOR, scheme),
        scheme,
        concept.str.replace(r"[^/#:]+/?$", ""),
    )
    return rows.select("concept", author=author)
