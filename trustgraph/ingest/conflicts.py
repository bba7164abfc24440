"""How ids that come again differ from what they were before."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import polars as pl

from trustgraph.evidence import Statements, dialects, structure
from trustgraph.evidence.reading import claims, read_bodies
from trustgraph.evidence.statements import lookup
from trustgraph.rdf import terms
from trustgraph.rdf.namespaces import PROV, RDF, TG

_DESCRIBED_WITHIN = 4
_MEANINGS = {1: "accept", -1: "reject", 0: "ignore"}


@dataclass(frozen=True)
class Context:
    tables: Collection[int]
    """The documents that are tables of annotations or reviews."""
    profiles: Collection[int]
    annotations: pl.Series
    """Every annotation, stored or new."""
    verdicts: pl.DataFrame
    """The value `o` of every verdict concept `s`."""


@dataclass(frozen=True)
class Differences:
    changed: pl.DataFrame
    """`document` and `s` of annotations that say something `new` in place of something `old`."""
    restated: pl.DataFrame
    """`document` and `s` of table rows that say what is there in another form, as a queue's do."""
    details: pl.DataFrame
    """`document`, `s` and `p` where a table has another value, such as a time or a consent."""


def layers(data: pl.DataFrame, context: Context) -> Iterator[pl.DataFrame]:
    """What is said of the ids that several documents give: by the first of them, the second..."""
    is_claim = pl.col("p").is_in((*dialects.TARGET, RDF.subject))
    is_profile = pl.col("document").is_in(context.profiles) & (pl.col("p") == RDF.type)
    given = data.filter(is_claim | is_profile).select("document", "s")
    if given["document"].n_unique() < 2:
        return
    contested = given.unique().filter(pl.col("s").is_duplicated())
    # Rows give way to RDF, which says more.
    contested = contested.sort(pl.col("document").is_in(context.tables), "document")
    ranked = contested.with_columns(rank=pl.int_range(pl.len()).over("s"))
    for layer in ranked.partition_by("rank", include_key=False):
        yield _described(data, layer, context)


def _described(data: pl.DataFrame, nodes: pl.DataFrame, context: Context) -> pl.DataFrame:
    parts = []
    for _ in range(_DESCRIBED_WITHIN):
        parts.append(data.join(nodes, on=["document", "s"], how="semi"))
        is_annotation = pl.col("o").is_in(context.annotations.implode())
        is_part = ~is_annotation & ~pl.col("p").is_in((*dialects.CREATOR, PROV.wasAssociatedWith))
        nodes = parts[-1].filter(is_part).select("document", s="o")
    return pl.concat(parts).unique()


def compare(new: pl.DataFrame, earlier: Statements, context: Context) -> Differences:
    """How triples with their `document` differ from what was there before them."""
    known = structure.target_pairs(earlier)["s"]
    statements = Statements(new, earlier.minter)
    again = known.clear()
    if len(known):
        again = structure.target_pairs(statements).filter(pl.col("s").is_in(known.implode()))["s"]
    nothing = new.clear()
    changed, restated = (
        nothing.select("document", "s", old="o", new="o"),
        nothing[["document", "s"]],
    )
    rows = nothing
    if len(again):
        said = new.filter(pl.col("s").is_in(again.implode()))
        changed = _changed(said, statements, earlier, again, context)
        rows = said.filter(pl.col("document").is_in(context.tables)).join(
            changed, on="s", how="anti"
        )
        form = rows.filter(pl.col("p").is_in((*dialects.TARGET, *dialects.BODY)))
        restated = _absent(form, earlier).select("document", "s").unique()
        rows = rows.join(restated, on="s", how="anti")
        activities = rows.filter(pl.col("p") == PROV.wasGeneratedBy).select("document", s="o")
        rows = pl.concat([rows, new.join(activities, on=["document", "s"], how="semi")])
    rows = pl.concat([rows, new.filter(pl.col("document").is_in(context.profiles))])
    rows = _absent(rows.filter(pl.col("p") != RDF.type), earlier)
    details = rows.join(_statements_like(rows, earlier), on=["s", "p"], how="semi")
    return Differences(changed, restated, details.select("document", "s", "p").unique())


def _statements_like(rows: pl.DataFrame, earlier: Statements) -> pl.DataFrame:
    found = (earlier.pairs(p).select("s", p=pl.lit(p), o="o") for p in rows["p"].unique())
    return pl.concat([rows.select("s", "p", "o").clear(), *found])


def _absent(rows: pl.DataFrame, earlier: Statements) -> pl.DataFrame:
    """The rows that are not among the earlier statements. A store keeps literals by value."""
    there = _statements_like(rows, earlier).join(rows, on="s", how="semi")
    keyed = (frame.with_columns(value=_by_value()) for frame in (rows, there))
    return next(keyed).join(next(keyed), on=["s", "p", "value"], how="anti").drop("value")


def _by_value() -> pl.Expr:
    typed = pl.when(pl.col("o").str.contains(r'^[^<"]|^".*>$')).then("o")
    value = (terms.time_of(typed).to_physical(), terms.number_of(typed), terms.text_of(typed))
    return pl.coalesce(*(way.cast(pl.String) for way in value), "o")


def _changed(
    said: pl.DataFrame, new: Statements, earlier: Statements, ids: pl.Series, context: Context
) -> pl.DataFrame:
    both = _contents(new, ids, context).join(
        _contents(earlier, ids, context), on="s", suffix="_old"
    )
    both = both.join(said.select("document", "s").unique(), on="s")
    # A table has no column for the region, so its rows cannot differ in that.
    is_row = pl.col("document").is_in(context.tables) & (pl.col("parts") == "")
    differs = pl.col("says") != pl.col("says_old")
    moved = ~is_row & (pl.col("parts") != pl.col("parts_old"))
    return both.filter(differs | moved).select(
        "document",
        "s",
        old=pl.when(differs).then("says_old").otherwise("the part " + pl.col("parts_old")),
        new=pl.when(differs).then("says").otherwise("the part " + pl.col("parts")),
    )


def _contents(statements: Statements, ids: pl.Series, context: Context) -> pl.DataFrame:
    """What each of these annotations `says`, in words, and of which `parts`."""
    said = read_bodies(statements, context.annotations).filter(pl.col("s").is_in(ids.implode()))
    concept = pl.coalesce(lookup("s", statements.single(TG.verdict)), "resource")
    meaning = lookup(concept, context.verdicts).replace_strict(_MEANINGS, default=None)
    verdict = pl.when("is_review").then(
        pl.concat_str("text", meaning, separator=": ", ignore_nulls=True)
    )
    words = pl.format(
        "'{}' on {} by {}",
        pl.coalesce(verdict, "tag", pl.lit("")),
        pl.col("target").fill_null("nothing"),
        pl.col("annotator").fill_null("nobody"),
    )
    rows = claims(said, statements.minter).select(
        "s", says=words, parts=pl.col("part").fill_null("")
    )
    if rows["s"].n_unique() == len(rows):
        return rows
    return rows.group_by("s").agg(pl.col("says", "parts").unique().sort().str.join(" and "))
