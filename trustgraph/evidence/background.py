"""What the store knows around the annotations, read when it is first asked for."""

from collections.abc import Sequence
from functools import cached_property

import polars as pl

from trustgraph.evidence.statements import Statements
from trustgraph.rdf import terms, triples
from trustgraph.rdf.minting import iri_name
from trustgraph.rdf.namespaces import AS, PROV, SKOS, TG


class Background:
    """Vocabularies, profiles and artefact metadata. It is empty where there is no store."""

    def __init__(self, statements: Statements | None = None) -> None:
        self.is_empty = statements is None
        self.statements = statements or Statements(triples.of())

    @cached_property
    def labels(self) -> pl.DataFrame:
        """`concept`, `label`, `language` and `preferred`. Verdicts are not among the concepts."""
        properties = SKOS.prefLabel, SKOS.altLabel, SKOS.hiddenLabel
        self.statements.prefetch(properties)
        labels = pl.concat(
            self.statements.pairs(property_).with_columns(preferred=property_ == SKOS.prefLabel)
            for property_ in properties
        )
        return (
            labels.join(self.statements.pairs(TG.counts), on="s", how="anti")
            .select(
                concept=iri_name("s"),
                label=terms.text_of("o"),
                language=terms.language_of("o"),
                preferred="preferred",
            )
            .drop_nulls("label")
        )

    @cached_property
    def preferred_labels(self) -> pl.DataFrame:
        """One `label` for each `concept`: a preferred one, in English if there is a choice."""
        is_foreign = pl.col("language").fill_null("en") != "en"
        ranked = self.labels.sort(~pl.col("preferred"), is_foreign, "label")
        return ranked.unique("concept", keep="first").select("concept", "label")

    @cached_property
    def broader(self) -> pl.DataFrame:
        """`concept` and its direct `broader` concept. There may be cycles."""
        up = self.statements.pairs(SKOS.broader)
        down = self.statements.pairs(SKOS.narrower).select(s="o", o="s")
        edges = pl.concat([up, down]).filter(terms.is_resource("s"), terms.is_resource("o"))
        return edges.unique().select(concept=iri_name("s"), broader=iri_name("o")).sort(pl.all())

    @cached_property
    def tools(self) -> pl.Series:
        """The annotators that are software."""
        agents = self.statements.instances(PROV.SoftwareAgent, AS.Application).to_frame()
        return agents.select(self.statements.minter.name("agent", "s")).to_series()

    def profiles(self, annotators: Sequence[str] | pl.Series) -> pl.DataFrame:
        """`name`, `property` (an IRI), `value` and `is_resource`, sorted."""
        return self._describe("agent", annotators)

    def metadata(self, targets: Sequence[str] | pl.Series) -> pl.DataFrame:
        """As `profiles`, for artefacts."""
        return self._describe("artefact", targets)

    def _describe(self, kind: str, names: Sequence[str] | pl.Series) -> pl.DataFrame:
        named = pl.DataFrame({"name": pl.Series(names, dtype=pl.String)}).drop_nulls().unique()
        named = named.with_columns(s=self.statements.minter.iri(kind, "name"))
        return (
            named.join(self.statements.about(named["s"]), on="s")
            .select(
                "name",
                property=terms.iri_of("p"),
                value=terms.value_of("o"),
                is_resource=terms.is_resource("o"),
            )
            .sort(pl.all())
        )
