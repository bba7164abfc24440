"""Enrichments as a rater needs them: the source text beside the entity, and no tool (4.3)."""

import polars as pl

from trustgraph.evaluation.campaign import outputs, properties
from trustgraph.evaluation.campaign.ledger import Ledger
from trustgraph.evidence import Statements
from trustgraph.linking.properties import BROADER, DESCRIPTION, NAMES, PREFERRED, TITLE
from trustgraph.linking.text import is_foreign
from trustgraph.linking.vocabulary import with_label_texts
from trustgraph.rdf import terms, triples
from trustgraph.rdf.namespaces import OA, RDFS

_CONTEXT = 200
"""Characters shown on either side of the literal."""
_LONGEST = 600
_LEVELS = 3


def claims(ledger: Ledger, items: pl.DataFrame) -> pl.DataFrame:
    """The `record`, `property`, `literal` and `entity` of each sampled `enrichment`.

    `originals` lists the entities that the tools gave for it. Withdrawn ones are left out.
    """
    made = items.select("enrichment", canonical="entity", annotation="annotations")
    return (
        made.explode("annotation")
        .join(outputs.read_outputs(ledger), on="annotation")
        .group_by("enrichment")
        .agg(
            pl.col("record", "property", "literal").min(),
            entity=pl.col("canonical").first(),
            originals=pl.col("entity").unique().sort(),
        )
        .sort("enrichment")
    )


def readable(ledger: Ledger, rows: pl.DataFrame) -> pl.DataFrame:
    """Record, property and entity as names in place of terms."""
    minter = ledger.minter
    is_tag = pl.col("record").str.starts_with(f"<{minter.base}annotation/")
    return rows.with_columns(
        properties.abbreviated("property", minter),
        record=pl.when(is_tag)
        .then(minter.name("annotation", "record"))
        .otherwise(minter.name("artefact", "record")),
        entity=terms.value_of("entity"),
    )


def with_claims(ledger: Ledger, rows: pl.DataFrame, items: pl.DataFrame) -> pl.DataFrame:
    """Rows about sampled enrichments, with what each one says."""
    found = claims(ledger, items.join(rows, on="enrichment", how="semi"))
    said = readable(ledger, found).join(_entities(ledger, found), on="enrichment")
    said = said.select("enrichment", "record", "property", "literal", "entity", "label", "within")
    return rows.join(said, on="enrichment", maintain_order="left")


def in_context(ledger: Ledger, items: pl.DataFrame) -> pl.DataFrame:
    """`claims`, with what the store knows of each record and entity."""
    rows = claims(ledger, items)
    for part in (_sources(ledger, rows), _entities(ledger, rows)):
        rows = rows.join(part, on="enrichment", how="left", maintain_order="left")
    return readable(ledger, rows).select(
        *("enrichment", "record", "title", "property", "literal", "text", "start", "end"),
        *("entity", "label", "labels", "within", "description"),
    )


def _sources(ledger: Ledger, rows: pl.DataFrame) -> pl.DataFrame:
    """The record's `title`, and its `text` around the literal, which is at `start` to `end`."""
    said = ledger.about(rows["record"]).everything()
    # Europeana keeps a record's fields on its proxies, and a tag may keep its text on its body.
    carriers = pl.concat(
        [
            ledger.select("proxies").join(rows, on="record", how="semi"),
            said.filter(pl.col("p") == OA.hasBody).select(record="s", s="o"),
        ]
    )
    carried = ledger.about(carriers["s"]).everything().join(carriers, on="s")
    said = triples.concat([said, carried.select(s="record", p="p", o="o")])
    titles = _best(Statements(said), *TITLE, RDFS.label).select(record="s", title="text")

    values = said.select("p", record="s", text=terms.text_of("o")).drop_nulls("text")
    escaped = pl.col("literal").str.escape_regex()
    # A whole word as written, or failing that any occurrence.
    at = pl.coalesce(
        pl.col("text").str.find(pattern) for pattern in (r"\b" + escaped + r"\b", "(?i)" + escaped)
    )
    is_field = pl.col("p").eq_missing(pl.col("property"))
    found = (
        rows.join(values, on="record")
        .with_columns(at=at.cast(pl.Int64))
        .filter(is_field | pl.col("at").is_not_null())
        .sort(pl.col("at").is_null(), ~is_field, -pl.col("text").str.len_bytes().cast(int), "text")
        .unique("enrichment", keep="first")
        .select("enrichment", "text", "at")
    )
    length = pl.col("literal").str.len_chars().cast(pl.Int64)
    cut = (pl.col("at") - _CONTEXT).clip(0).fill_null(0)
    return (
        rows.join(found, on="enrichment", how="left")
        .join(titles, on="record", how="left")
        .with_columns(
            at=pl.when(pl.col("text").is_null() & (length > 0)).then(0).otherwise("at"),
            text=pl.coalesce("text", "literal"),
        )
        .select(
            "enrichment",
            "title",
            text=pl.col("text").str.slice(cut, 2 * _CONTEXT + length.fill_null(0)),
            start=pl.col("at") - cut,
            end=pl.col("at") - cut + length,
        )
    )


def _entities(ledger: Ledger, rows: pl.DataFrame) -> pl.DataFrame:
    """`label`, other `labels`, `description` and what it lies `within`, for rows of `claims`."""
    named = rows.select("enrichment", s=pl.concat_list("entity", "originals")).explode("s")
    said = _labelled(ledger, named["s"])
    label = _best(said, *PREFERRED).rename({"text": "label"})
    others = (
        said.pairs(*NAMES)
        .select("s", text=terms.text_of("o"))
        .join(label, on="s")
        .filter(pl.col("text") != pl.col("label"))
        .group_by("s")
        .agg(labels=pl.col("text").unique().sort().head(8).str.join(", ").str.head(_LONGEST))
    )
    description = _best(said, *DESCRIPTION).rename({"text": "description"})
    for part in (label, others, _within(ledger, said), description):
        named = named.join(part, on="s", how="left", maintain_order="left")
    return named.group_by("enrichment").agg(pl.exclude("s").drop_nulls().first())


def _labelled(ledger: Ledger, entities: pl.Series) -> Statements:
    def about(subjects: pl.Series) -> triples.Triples:
        return ledger.about(subjects).everything()

    return Statements(with_label_texts(about(entities), about))


def _within(ledger: Ledger, said: Statements) -> pl.DataFrame:
    """The labels of the first few broader concepts, which tell one Paris from another."""
    step, steps = said.single(*BROADER), []
    for _ in range(_LEVELS):
        above = _labelled(ledger, step["o"])
        steps.append(step.join(_best(above, *PREFERRED), left_on="o", right_on="s"))
        higher = above.single(*BROADER).rename({"s": "o", "o": "next"})
        step = step.join(higher, on="o").select("s", o="next")
    return pl.concat(steps).group_by("s").agg(within=pl.col("text").str.join(", "))


def _best(said: Statements, *properties: str) -> pl.DataFrame:
    """One `text` for each subject `s`, in English if there is a choice."""
    return (
        pl.concat(said.pairs(property_).sort("o") for property_ in properties)
        .sort(is_foreign(terms.language_of("o")), maintain_order=True)
        .select("s", text=terms.text_of("o").str.head(_LONGEST))
        .drop_nulls()
        .unique("s", keep="first")
    )
