"""Samples in the store. One holds all that is needed to weigh its ratings."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from trustgraph.errors import InputError, NotFoundError
from trustgraph.evaluation.campaign import normalising, outputs, ratings, sampling
from trustgraph.evaluation.campaign.ledger import Ledger
from trustgraph.rdf import terms, triples
from trustgraph.rdf.namespaces import DCTERMS, FOAF, OA, PROV, TG
from trustgraph.rdf.triples import Triples


@dataclass(frozen=True)
class Sample:
    term: str
    strata: pl.DataFrame
    """`stratum`, its list of `tools`, its `size`, how many were `drawn`, and their `weight`."""
    items: pl.DataFrame
    """`enrichment`, `stratum`, canonical `entity`, and lists of `annotations` and `raters`."""

    @property
    def raters(self) -> list[str]:
        """Where there are none, anybody may rate anything."""
        return self.items["raters"].explode().drop_nulls().unique().sort().to_list()

    def items_of(self, rater: str) -> pl.DataFrame:
        """With those that are nobody's, as when their rater has been erased."""
        if self.raters and rater not in self.raters:
            raise NotFoundError(f"There is no rater {rater!r}. Choose {', '.join(self.raters)}.")
        raters = pl.col("raters").list
        return self.items.filter(raters.contains(rater) | (raters.len() == 0))


def draw_sample(
    ledger: Ledger,
    allocation: str,
    size: int | None,
    seed: int,
    raters: Sequence[str],
    overlap: int | None,
) -> None:
    """Draw a sample and make it the current one. With no raters named, the last ones stay."""
    if not all(name.strip() for name in raters):
        raise InputError("A rater's name is empty. Give one, such as --rater rater-1.")
    with ledger.store.locked():
        whole = sampling.population(normalising.normalised(ledger, outputs.read_outputs(ledger)))
        earlier = ledger.versions(TG.Sample)
        names = sorted({name.strip() for name in raters})
        names = names or (read_sample(ledger, earlier[0]).raters if earlier else [])
        given = ratings.read_ratings(ledger)
        drawn = sampling.draw(whole, allocation, size, seed)
        drawn = sampling.assign(drawn, names, overlap, given)

        term, header = ledger.new_version(TG.Sample, "sample")
        said = [(term, TG.seed, terms.constant(seed))]
        said += [(term, TG.allocation, terms.constant(allocation))]
        said += [(term, PROV.wasDerivedFrom, source) for source in _sources(ledger)]
        # Ratings made before a tool was added count for it too.
        rated = given.join(drawn, on="enrichment").explode("annotations")
        data = [
            header,
            triples.of(said),
            ledger.agents(pl.Series(names, dtype=pl.String), FOAF.Person),
            _describe(ledger, term, whole.strata, drawn),
            triples.describe(rated, pl.col("review"), {OA.hasTarget: pl.col("annotations")}),
        ]
        ledger.write("campaign", "sample", triples.concat(data))


def _describe(ledger: Ledger, term: str, strata: pl.DataFrame, drawn: pl.DataFrame) -> Triples:
    stratum = pl.format("{}/stratum/{}>", pl.lit(term[:-1]), "stratum")
    item = pl.format("{}/{}>", pl.lit(term[:-1]), "enrichment")
    strata = strata.join(drawn.group_by("stratum").len(), on="stratum")
    counts = {
        TG.populationSize: terms.integer("size"),
        TG.weight: terms.double(pl.col("size") / pl.col("len")),
    }
    tools, raters = (ledger.minter.iri("agent", name) for name in ("tools", "raters"))
    return triples.concat(
        [
            triples.describe(strata, term, {TG.stratum: stratum}),
            triples.describe(strata, stratum, counts),
            triples.describe(strata.explode("tools"), stratum, {PROV.wasAttributedTo: tools}),
            triples.describe(drawn, stratum, {PROV.hadMember: item}),
            triples.describe(
                drawn,
                item,
                {DCTERMS.identifier: terms.literal("enrichment"), TG.entity: pl.col("entity")},
            ),
            triples.describe(
                drawn.explode("annotations"), item, {PROV.wasDerivedFrom: pl.col("annotations")}
            ),
            triples.describe(drawn.explode("raters"), item, {TG.assignedTo: raters}),
        ]
    )


def current_sample(ledger: Ledger) -> Sample:
    outputs.listed(ledger)
    for term in ledger.versions(TG.Sample):
        return read_sample(ledger, term)
    raise NotFoundError(
        f"The campaign {ledger.name!r} has no sample yet. Run `trustgraph campaign sample`."
    )


def read_sample(ledger: Ledger, term: str) -> Sample:
    def values(property_: str, term: pl.Expr | None = None) -> pl.Expr:
        value = pl.col("o") if term is None else term
        return value.filter(pl.col("p") == property_).unique().sort()

    text, agent = pl.col("text"), pl.col("agent")
    strata, items = (
        ledger.select(query, sample=term).with_columns(
            pl.col("stratum").str.extract(r"(\d+)>$").cast(pl.UInt32),
            text=terms.text_of("o"),
            agent=ledger.minter.name("agent", "o"),
        )
        for query in ("strata", "items")
    )
    items = items.group_by("stratum", "item").agg(
        enrichment=values(DCTERMS.identifier, text).first(),
        entity=values(TG.entity).first(),
        annotations=values(PROV.wasDerivedFrom),
        raters=values(TG.assignedTo, agent),
    )
    items = items.filter(pl.col("annotations").list.len() > 0)  # erased with the tag they were for
    strata = (
        strata.group_by("stratum")
        .agg(
            tools=values(PROV.wasAttributedTo, agent),
            size=values(TG.populationSize, text).first().cast(pl.Int64),
        )
        .join(items.group_by("stratum").len("drawn"), on="stratum")
        .with_columns(weight=pl.col("size") / pl.col("drawn"))
    )
    # The ids are digests, so their order says nothing of the tools.
    return Sample(term, strata.sort("stratum"), items.drop("item").sort("enrichment"))


def is_stale(ledger: Ledger, sample: Sample) -> bool:
    """Whether results or rules have changed since the sample was drawn."""
    drawn_from = ledger.about(pl.Series([sample.term])).pairs(PROV.wasDerivedFrom)["o"]
    return set(drawn_from) != set(_sources(ledger))


def _sources(ledger: Ledger) -> list[str]:
    return [*outputs.listed(ledger)["output"], *ledger.versions(TG.Normalisation)[:1]]


def progress(sample: Sample, given: pl.DataFrame) -> pl.DataFrame:
    """A row for each `rater` and `enrichment` to be rated, and whether it is `rated`.

    The rater is null where nobody is assigned, and then anybody's rating will do.
    """
    tasks = sample.items.select("enrichment", rater=pl.col("raters").list.concat([None]))
    tasks = tasks.explode("rater").filter(
        pl.col("rater").is_not_null() | ~pl.col("enrichment").is_duplicated()
    )
    own = given.select("enrichment", "rater", rated=True)
    by_anybody = pl.col("rater").is_null() & pl.col("enrichment").is_in(own["enrichment"].implode())
    return (
        tasks.join(own, on=["enrichment", "rater"], how="left")
        .select("rater", "enrichment", rated=pl.coalesce("rated", by_anybody))
        .sort("rater", "enrichment")
    )


def shown(strata: pl.DataFrame) -> pl.DataFrame:
    return strata.select(pl.col("tools").list.join(" + "), "size", "drawn", "weight")
