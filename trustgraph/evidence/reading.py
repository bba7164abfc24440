"""From statements in any dialect to raw frames of annotations and reviews."""

import polars as pl

from trustgraph import progress
from trustgraph.evidence import dialects, structure, verdicts
from trustgraph.evidence.background import Background
from trustgraph.evidence.model import (
    ANNOTATIONS,
    REVIEWS,
    Counts,
    Evidence,
    RawEvidence,
    conform,
)
from trustgraph.evidence.rules import apply_rules
from trustgraph.evidence.statements import Statements, lookup
from trustgraph.rdf import terms
from trustgraph.rdf.minting import Minter, as_iri, digest, iri_name
from trustgraph.rdf.namespaces import PROV, RDF, TG
from trustgraph.store import Reader


def read_evidence(reader: Reader, minter: Minter) -> Evidence:
    """The evidence in a store. Its `background` can be read while the reader is open."""
    with progress.step("Reading the evidence"):
        return apply_rules(read_raw(Statements(reader, minter)))


def read_raw(statements: Statements) -> RawEvidence:
    said = read_bodies(statements)
    given, reviews = said.filter(~pl.col("is_review")), said.filter("is_review")
    annotations = _annotations(given.filter("is_scorable"), statements)
    reviews = _reviews(reviews, statements)
    names = given.select(statements.minter.name("annotation", "s").unique()).to_series()
    known = pl.concat([names, annotations["id"]]).implode()
    people = given.select(pl.col("creator").drop_nulls().unique())
    counts = Counts(
        annotations=len(names),
        reviews=reviews["id"].n_unique(),
        annotators=people.select(statements.minter.name("agent", "creator")).n_unique(),
        targets=given.filter(~pl.col("on_annotation"))["whole"].drop_nulls().n_unique(),
        unscorable=len(names) - given.filter("is_scorable")["s"].n_unique(),
        orphan_reviews=reviews.filter(~pl.col("annotation").is_in(known))["id"].n_unique(),
    )
    statements.forget()
    return RawEvidence(annotations, reviews, Background(statements), counts)


def read_bodies(statements: Statements, elsewhere: pl.Series | None = None) -> pl.DataFrame:
    """A row for each body and target of each annotation `s`, reviews included, still as terms.

    `elsewhere` are other annotations, which these may be about.
    """
    statements.prefetch(dialects.ALL)
    said = structure.targets(statements).join(
        structure.bodies(statements), on="s", how="full", coalesce=True
    )
    for role, found in {
        "creator": _creators(statements),
        "time": statements.single(*dialects.TIME),
        "motivation": _motivations(statements),
    }.items():
        said = said.with_columns(pl.coalesce(lookup("own", found), lookup("s", found)).alias(role))
    annotations = said["s"] if elsewhere is None else pl.concat([said["s"], elsewhere])
    whole, motivation = pl.col("whole"), pl.col("motivation")
    said = said.with_columns(
        on_annotation=(whole.is_in(annotations.implode()) & (whole != pl.col("s"))).fill_null(False)
    )
    is_reply = pl.col("on_annotation") & ~motivation.is_in(dialects.CLAIMING).fill_null(False)
    # The link of a tag that is not in the store.
    is_orphan = ~pl.col("on_annotation") & whole.str.starts_with(
        f"<{statements.minter.base}annotation/"
    )
    return _with_entities(_with_reviews_marked(said, statements)).with_columns(
        is_scorable=whole.is_not_null()
        & pl.coalesce("text", "resource").is_not_null()
        & ~motivation.is_in(("painting", "replying")).fill_null(False)
        & ~is_reply
        & ~is_orphan
    )


def _creators(statements: Statements) -> pl.DataFrame:
    creators = statements.single(*dialects.CREATOR).filter(pl.col("o") != '""')
    known = structure.identities(creators["o"], statements)
    return creators.with_columns(o=pl.coalesce(lookup("o", known), "o"))


def _motivations(statements: Statements) -> pl.DataFrame:
    """One word for each subject. Of several, the one that matters to scoring."""
    pairs = statements.pairs(*dialects.MOTIVATION)
    word = terms.value_of("o").str.extract(r"([^/#:]+)$").str.to_lowercase()
    words = pairs.select(pl.col("o").unique()).select(s="o", o=word)
    pairs = pairs.with_columns(o=lookup("o", words))
    if pairs["s"].n_unique() == len(pairs):
        return pairs
    ranks = {name: rank for rank, name in enumerate((*dialects.REVIEWING, "painting", "tagging"))}
    rank = pl.col("o").replace_strict(ranks, default=len(ranks))
    return pairs.sort(rank, "o").unique("s", keep="first")


def _with_reviews_marked(said: pl.DataFrame, statements: Statements) -> pl.DataFrame:
    """Add `is_review`, and leave out the remarks that a review has beside its verdict."""
    is_bound = pl.col("s").is_in(statements.pairs(TG.verdict)["s"].implode())
    unexplained = pl.col("on_annotation") & (is_bound | ~verdicts.is_prose("text"))
    is_review = pl.col("motivation").is_in(dialects.REVIEWING).fill_null(unexplained)
    said = said.with_columns(is_review=is_review & pl.col("whole").is_not_null())
    reviews = said.filter("is_review")["s"].implode()
    return said.filter(pl.col("is_review") | ~pl.col("s").is_in(reviews))


def _with_entities(said: pl.DataFrame) -> pl.DataFrame:
    """Recogito writes the IRI of an entity as the text of a body."""
    is_link = pl.col("motivation").is_in(dialects.LINKING) & pl.col("own").is_not_null()
    if said.filter(is_link).is_empty():
        return said
    said = said.with_columns(entity=as_iri(pl.when(is_link).then("text")))
    return said.with_columns(
        resource=pl.coalesce("resource", "entity"),
        text=pl.when(pl.col("entity").is_null()).then("text"),
    ).drop("entity")


def claims(said: pl.DataFrame, minter: Minter) -> pl.DataFrame:
    """Add the names `annotator`, `target` and `tag` to rows of `read_bodies`."""
    on_annotation = pl.when("on_annotation")
    return said.with_columns(
        annotator=minter.name("agent", "creator"),
        target=on_annotation.then(minter.name("annotation", on_annotation.then("whole"))).otherwise(
            minter.name("artefact", "whole")
        ),
        tag=pl.coalesce("text", iri_name("resource")),
    )


def _annotations(said: pl.DataFrame, statements: Statements) -> pl.DataFrame:
    minter = statements.minter
    if said["s"].n_unique() < len(said):
        said = said.sort("time", "motivation", "own", nulls_last=True)
        said = said.unique(["s", "whole", "text", "resource", "creator"], keep="first")
    said = said.with_columns(
        activity=lookup("s", statements.single(PROV.wasGeneratedBy)),
        several=pl.col("s").is_duplicated(),
    )

    def detail(*properties: str) -> pl.Expr:
        found = statements.single(*properties)
        return pl.coalesce(lookup("s", found), lookup("activity", found))

    said = said.with_columns(
        creator=pl.coalesce("creator", detail(PROV.wasAssociatedWith)),
        started=detail(PROV.startedAtTime),
        ended=detail(PROV.endedAtTime),
        typing=detail(*dialects.TYPING_TIME),
        media=detail(TG.mediaTime),
        sitting=detail(TG.sitting),
        field=detail(*dialects.FIELD, RDF.predicate),
        confidence=detail(TG.confidence),
        given=minter.name("annotation", "s"),
    )
    content = pl.concat_str(
        pl.col("s", "whole", "text", "resource", "creator").fill_null(""), separator="\n"
    )
    derived = f"{minter.scores}annotation/" + digest(pl.when("several").then(content))
    started, ended = terms.time_of("started"), terms.time_of("ended")
    frame = claims(said, minter).select(
        "annotator",
        "tag",
        "part",
        "motivation",
        # By its IRI, since an artefact may have the same id as the tag.
        target=pl.when("on_annotation").then(iri_name("whole")).otherwise("target"),
        of_tag=pl.when("on_annotation").then("target"),
        image=terms.iri_of("image"),
        id=pl.coalesce(derived, "given"),
        parent=pl.when("several").then("given"),
        concept=pl.when(pl.col("text").is_null()).then("tag"),
        field=minter.name("field", "field"),
        time=pl.coalesce(terms.time_of("time"), ended, started),
        typing_ms=pl.coalesce(terms.number_of("typing"), (ended - started).dt.total_milliseconds()),
        media_ms=pl.coalesce(terms.number_of("media"), media_start(pl.col("part"))),
        sitting=minter.name("sitting", "sitting"),
        confidence=terms.number_of("confidence"),
    )
    return conform(frame, ANNOTATIONS)


def media_start(fragment: pl.Expr) -> pl.Expr:
    """Where a media fragment such as `t=npt:1:02.5,70` starts."""
    clock = fragment.str.extract_groups(
        r"(?:^|&)t=(?:npt:)?(?:(?:(\d+):)?(\d+):)?([\d.]*)(?:,|&|$)"
    )
    hours, minutes, seconds = (
        clock.struct[index].cast(pl.Float64, strict=False).fill_null(0) for index in range(3)
    )
    start = 1000 * (3600 * hours + 60 * minutes + seconds)
    return pl.when(clock.struct[2].is_not_null()).then(start)


def _reviews(said: pl.DataFrame, statements: Statements) -> pl.DataFrame:
    minter = statements.minter
    said = verdicts.interpret(said, statements).with_columns(
        pick=lookup("s", statements.single(TG.pickedFor)),
        prior=lookup("s", statements.single(TG.priorDecision)),
    )
    frame = said.select(
        "verdict",
        "value",
        id=minter.name("annotation", "s"),
        annotation=minter.name("annotation", "whole"),
        reviewer=minter.name("agent", "creator"),
        time=terms.time_of("time"),
        pick=terms.text_of("pick"),
        prior_decision=terms.text_of("prior"),
    )
    return conform(frame, REVIEWS).unique()
