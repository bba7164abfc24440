"""A peer's export as statements in our store, those as frames, and the mark they leave on a cube.

Only what the peer knows first hand is kept, in the terms of `ontologies/peers.ttl`: its
annotations, reviews and scores never become ours, also where the two stores share a base IRI.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from trustgraph.errors import InputError
from trustgraph.evidence import Statements, apply_rules, read_raw
from trustgraph.logic import Opinion
from trustgraph.rdf import terms, triples
from trustgraph.rdf.minting import DIGEST, Minter, iri_name, segment
from trustgraph.rdf.namespaces import DCTERMS, FOAF, HOONOH, PROV, QB, RDF, SKOS, TG
from trustgraph.rdf.terms import constant
from trustgraph.rdf.triples import Triples

MOST_EVIDENCE = 1e6
"""What a dogmatic opinion is taken to rest on."""

_CUBE = "scores/annotations"
_PSEUDONYM = r"/agent/person-[0-9a-f]{20}>$"


@dataclass(frozen=True)
class Export:
    """Another store's export, with its scores."""

    statements: Statements
    """With that store's minter."""
    run: str
    institution: str | None


@dataclass(frozen=True)
class Records:
    """All that our store holds of its peers."""

    peers: pl.DataFrame
    """`peer` (its name), `run`, `base`, and the `stated` trust in it, if any."""
    opinions: pl.DataFrame
    """`peer`, `positive` and `negative`, with either `target`, `tag`, `concept`, `field`, `id`
    and `time`, or `annotator` and `topic`. `s` is a key."""
    reviews: pl.DataFrame
    """The `time`, null if unknown, of each review behind the opinion `s`."""


def open_export(data: Triples) -> Export:
    cubes = data.filter(p=QB.structure, o=TG.AnnotationStructure)["s"].unique()
    if len(cubes) != 1 or not cubes[0].endswith(f"/{_CUBE}>"):
        raise InputError(
            "It does not hold the scores of one trustgraph run. Ask for the file that "
            "`trustgraph export scores.ttl` writes after `trustgraph score`"
        )
    minter = Minter(cubes[0][1:].removesuffix(f"{_CUBE}>"))

    def text(name: str, property_: str) -> str | None:
        found = data.filter(s=f"<{minter.scores}{name}>", p=property_)
        value: str | None = found.select(terms.text_of("o").min()).item()
        return value

    run = text("run", DCTERMS.identifier)
    if run is None:
        raise InputError("The record of its run is missing. Ask for the whole export")
    return Export(Statements(data, minter), run, text("institution", FOAF.name))


def describe(
    export: Export, name: str, trust: float | None, minter: Minter, same_names: bool
) -> Triples:
    """With `same_names`, what the peer names by text is what we name by the same text."""
    theirs, peer = export.statements.minter, _node(f"{minter.base}peer/", name)

    def ours(kind: str, column: str) -> pl.Expr:
        return minter.iri(kind, theirs.name(kind, column)) if same_names else pl.col(column)

    claims = _claims(export.statements).with_columns(artefact=ours("artefact", "artefact"))
    experts = _expertise(export.statements).with_columns(annotator=ours("agent", "annotator"))
    rows = pl.concat([claims, experts], how="diagonal").with_columns(
        node=pl.concat_str(pl.lit(f"{peer[:-1]}/"), pl.int_range(pl.len()), pl.lit(">"))
    )
    said: triples.Properties = {
        TG.heardFrom: peer,
        TG.heardPositive: terms.double("positive"),
        TG.heardNegative: terms.double("negative"),
        TG.heardArtefact: pl.col("artefact"),
        TG.heardTag: pl.col("tag"),
        TG.heardField: terms.literal("field"),
        TG.heardId: terms.literal(short_id("id")),
        TG.heardTime: terms.date_time("time"),
        TG.heardAnnotator: pl.col("annotator"),
        TG.heardTopic: pl.col("topic"),
    }
    reviews = rows.select("node", "reviews").drop_nulls().explode("reviews")
    facts = {"run": export.run, "base": theirs.base, "trust": trust}
    return triples.concat(
        [
            triples.of([(peer, TG.peerName, constant(name)), *_facts(peer, facts)]),
            triples.describe(rows, pl.col("node"), said),
            triples.describe(reviews, pl.col("node"), {TG.heardReview: pl.col("reviews")}),
        ]
    )


def read_peers(statements: Statements) -> pl.DataFrame:
    """Each `peer`'s name, its `run` and `base`, the `stated` trust in it, and its node `s`."""
    texts = {"peer": TG.peerName, "run": TG.peerRun, "base": TG.peerBase}
    return _table(statements, **texts, stated=TG.peerTrust).with_columns(
        *(terms.text_of(name).alias(name) for name in texts),
        stated=terms.number_of("stated").clip(0, 1),
    )


def read(statements: Statements) -> Records | None:
    """None, after one look, where there are no peers."""
    if statements.pairs(TG.peerName).is_empty():
        return None
    minter, peers = statements.minter, read_peers(statements)
    columns = "from positive negative artefact tag field id time annotator topic"
    said = _table(statements, **{name: TG[f"heard{name.title()}"] for name in columns.split()})
    opinions = said.join(peers, left_on="from", right_on="s", maintain_order="left").select(
        "s",
        "peer",
        *(
            terms.number_of(n).fill_null(0).clip(0, MOST_EVIDENCE).alias(n)
            for n in ("positive", "negative")
        ),
        *(terms.text_of(name).alias(name) for name in ("tag", "field", "id")),
        target=minter.name("artefact", "artefact"),
        concept=pl.when(terms.is_resource("tag")).then(iri_name("tag")),
        time=terms.time_of("time"),
        annotator=minter.name("agent", "annotator"),
        topic=pl.coalesce(terms.text_of("topic"), iri_name("topic")),
    )
    reviews = statements.pairs(TG.heardReview).select("s", time=terms.time_of("o"))
    return Records(peers.drop("s").sort("peer"), opinions, reviews)


def short_id(ids: str) -> pl.Expr:
    """What an id keeps when it moves to another store. A digest keeps nothing, as it is keyed."""
    return pl.when(~pl.col(ids).str.contains(DIGEST)).then(pl.col(ids).str.extract(r"([^/#]+)$"))


def provenance(
    peers: Mapping[str, Mapping[str, Any]], minter: Minter
) -> list[tuple[str, str, str]]:
    """For a cube's header: the peers' runs that the run used, and how far it trusted each."""
    statements = []
    for name, facts in peers.items():
        peer = _node(f"{minter.scores}peer/", name)
        statements += [
            (f"<{minter.scores}run>", PROV.used, peer),
            (peer, RDF.type, PROV.Entity),
            (peer, DCTERMS.title, constant(name)),
            *_facts(peer, facts),
        ]
    return statements


def shares(rows: pl.DataFrame) -> dict[str, pl.Expr]:
    """For a cube's observations: how much of their evidence came from peers."""
    if "peer_positive" not in rows:
        return {}
    return {
        TG.peerPositive: terms.double("peer_positive"),
        TG.peerNegative: terms.double("peer_negative"),
    }


def _node(prefix: str, name: str) -> str:
    return f"<{prefix}{pl.select(segment(pl.lit(name))).item()}>"


def _facts(peer: str, facts: Mapping[str, Any]) -> list[tuple[str, str, str]]:
    known = {name: value for name, value in facts.items() if value is not None}
    said = [(peer, TG[f"peer{name.title()}"], constant(value)) for name, value in known.items()]
    return [(peer, RDF.type, TG.Peer), *said]


def _table(statements: Statements, **properties: str) -> pl.DataFrame:
    """A row for each subject `s` of the first property, and a column of terms per property."""
    statements.prefetch(properties.values())
    table, *others = (statements.single(p).rename({"o": name}) for name, p in properties.items())
    for other in others:
        table = table.join(other, on="s", how="left")
    return table.sort("s")


def _first_hand(statements: Statements, **properties: str) -> pl.DataFrame:
    """Observations with the evidence behind them, less what came from the peer's own peers."""
    numbers = {
        **{part: TG[part] for part in ("belief", "disbelief", "uncertainty")},
        **{"second_for": TG.peerPositive, "second_against": TG.peerNegative},
    }
    rows = _table(statements, **properties, **numbers)
    rows = rows.with_columns(terms.number_of(name).alias(name) for name in numbers)
    opinion = Opinion(rows["belief"], rows["disbelief"], rows["uncertainty"])
    positive, negative = (pl.Series(np.minimum(side, MOST_EVIDENCE)) for side in opinion.evidence)
    return rows.select(
        *properties,
        positive=(positive - pl.col("second_for").fill_null(0)).clip(0).round(9),
        negative=(negative - pl.col("second_against").fill_null(0)).clip(0).round(9),
    )


def _claims(statements: Statements) -> pl.DataFrame:
    """The opinions on annotations, with what is needed to recognise those that we hold too."""
    name = statements.minter.name
    evidence = apply_rules(read_raw(statements))
    review = pl.coalesce(terms.date_time("time"), pl.lit(constant("undated")))
    run = statements.pairs(PROV.startedAtTime).filter(s=f"<{statements.minter.scores}run>")
    started = run.select(terms.time_of("o").min()).to_series()
    is_counted = (pl.col("time") <= pl.lit(started).first()).fill_null(True)
    reviews = (
        evidence.reviews.filter(pl.col("value") != 0, is_counted)
        .group_by(id="annotation")
        .agg(reviews=review.unique().sort())
    )
    details = evidence.annotations.group_by(id=pl.coalesce("parent", "id")).agg(
        pl.col("field", "time").min()
    )
    wholes = statements.single(PROV.wasDerivedFrom).filter(
        pl.col("s").str.starts_with(f"<{statements.minter.scores}")
    )
    return (
        _first_hand(statements, id=TG.annotation, artefact=TG.artefact, tag=TG.tag)
        .drop_nulls(["artefact", "tag"])
        .with_columns(id=name("annotation", pl.col("id").replace(wholes["s"], wholes["o"])))
        .join(details, on="id", how="left", maintain_order="left")
        .join(reviews, on="id", how="left", maintain_order="left")
    )


def _expertise(statements: Statements) -> pl.DataFrame:
    """The opinions on people whom the peer names. Nobody could be found by a pseudonym."""
    about = _table(statements, annotator=HOONOH["from"], topic=HOONOH.toTopic)
    words = statements.single(SKOS.prefLabel).filter(
        pl.col("s").str.starts_with(f"<{statements.minter.scores}topic/")
    )
    topic = pl.col("topic")
    return (
        _first_hand(statements, relationship=TG.expertise)
        .join(about.drop_nulls(), left_on="relationship", right_on="s", maintain_order="left")
        .filter(~pl.col("annotator").str.contains(_PSEUDONYM))
        .select(
            "annotator",
            "positive",
            "negative",
            topic=pl.when(topic != TG.Overall).then(topic.replace(words["s"], words["o"])),
        )
    )
