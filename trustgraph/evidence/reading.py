"""From statements in any dialect to raw frames of annotations and reviews."""

import polars as pl

from trustgraph import progress
from trustgraph.evidence import dialects, verdicts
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
from trustgraph.evidence.statements import Statements
from trustgraph.rdf import terms
from trustgraph.rdf.minting import Minter, digest, iri_name
from trustgraph.rdf.namespaces import PROV, TG
from trustgraph.store import Reader

FRAGMENT = r"#((?:xywh|t|char|page|track)=[^>]*)>$"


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
    counts = Counts(
        annotations=len(names),
        reviews=reviews["id"].n_unique(),
        annotators=given["creator"].drop_nulls().n_unique(),
        targets=given.filter(~pl.col("on_annotation"))["whole"].drop_nulls().n_unique(),
        unscorable=len(names) - given.filter("is_scorable")["s"].n_unique(),
        orphan_reviews=reviews.filter(~pl.col("annotation").is_in(known))["id"].n_unique(),
    )
    statements.forget()
    return RawEvidence(annotations, reviews, Background(statements), counts)


def read_bodies(statements: Statements) -> pl.DataFrame:
    """A row for each body and target of each annotation `s`, reviews included, still as terms."""
    statements.prefetch(dialects.ALL)
    said = _targets(statements).join(_bodies(statements), on="s", how="full", coalesce=True)
    for role, properties in {
        "creator": dialects.CREATOR,
        "time": dialects.TIME,
        "motivation": dialects.MOTIVATION,
    }.items():
        found = statements.single(*properties)
        said = said.with_columns(
            pl.coalesce(_lookup("own", found), _lookup("s", found)).alias(role)
        )
    motivation = pl.col("motivation")
    said = said.with_columns(
        motivation=terms.value_of("motivation").str.extract(r"([^/#:]+)$").str.to_lowercase(),
        on_annotation=pl.col("whole").is_in(pl.col("s").implode()).fill_null(False),
    )
    is_review = motivation.is_in(dialects.REVIEWING).fill_null(pl.col("on_annotation"))
    is_reply = pl.col("on_annotation") & ~motivation.is_in(dialects.LINKING).fill_null(False)
    return said.with_columns(
        is_review=is_review & pl.col("whole").is_not_null(),
        is_scorable=pl.col("whole").is_not_null()
        & pl.coalesce("text", "resource").is_not_null()
        & motivation.ne_missing("painting")
        & ~is_reply,
    )


def _lookup(key: str | pl.Expr, pairs: pl.DataFrame) -> pl.Expr:
    """The object that `pairs` has for each subject in the column `key`."""
    if pairs.is_empty():
        return pl.lit(None, pl.String)
    return terms.column(key).replace_strict(pairs["s"], pairs["o"], default=None)


def _targets(statements: Statements) -> pl.DataFrame:
    """The `whole` of each target, and the `part` of it that is meant, on which `image`."""
    targets = statements.pairs(*dialects.TARGET).with_columns(
        source=_lookup("o", statements.single(*dialects.SOURCE)),
        selector=_lookup("o", statements.single(*dialects.SELECTOR)),
    )
    targets = targets.with_columns(
        resource=pl.coalesce("source", "o"),
        selected=_lookup("selector", statements.single(*dialects.TEXT)),
    ).select(
        "s",
        whole=pl.col("resource").str.replace(FRAGMENT, ">"),
        is_region=pl.col("source").is_not_null(),
        part=pl.coalesce(
            terms.text_of("selected").str.strip_prefix("#"),
            pl.col("resource").str.extract(FRAGMENT),
            terms.iri_of("selector"),
        ),
    )
    targets = targets.sort("part", "whole", nulls_last=True)
    # Beside a plain target, a region is a region of that artefact, drawn on a picture of it.
    plain, regions = targets.filter(~pl.col("is_region")), targets.filter("is_region")
    drawn = regions.unique("s", keep="first").select("s", image="whole", region="part")
    return pl.concat(
        [
            plain.join(drawn, on="s", how="left", maintain_order="left").select(
                "s", "whole", "image", part=pl.coalesce("part", "region")
            ),
            regions.join(plain, on="s", how="anti", maintain_order="left").select(
                "s", "whole", image=pl.lit(None, pl.String), part="part"
            ),
        ]
    ).unique(["s", "whole"], keep="first")


def _bodies(statements: Statements) -> pl.DataFrame:
    """Each body's `text` or else the `resource` it stands for; neither if it is empty.

    `own` is the body's node where that belongs to the annotation, so that what is said of it
    (a creator, a time) is said of the tagging and not of a concept.
    """
    bodies = statements.pairs(*dialects.BODY).with_columns(
        chars=_lookup("o", statements.single(*dialects.TEXT)),
        source=_lookup("o", statements.single(*dialects.SOURCE)),
    )
    body = pl.col("o")
    is_blank = body.str.starts_with("_:") | body.str.contains("/.well-known/genid/", literal=True)
    is_own = terms.is_resource(body) & (is_blank | pl.coalesce("chars", "source").is_not_null())
    text = terms.text_of(pl.coalesce("chars", body)).str.strip_chars()
    return bodies.select(
        "s",
        own=pl.when(is_own).then(body),
        text=pl.when(text != "").then(text),
        resource=pl.when(is_own).then("source").when(terms.is_resource(body)).then(body),
    ).unique()


def _annotations(said: pl.DataFrame, statements: Statements) -> pl.DataFrame:
    minter = statements.minter
    said = said.unique(["s", "whole", "text", "resource", "creator"], keep="first").with_columns(
        activity=_lookup("s", statements.single(PROV.wasGeneratedBy)),
        several=pl.col("s").is_duplicated(),
    )

    def detail(*properties: str) -> pl.Expr:
        found = statements.single(*properties)
        return pl.coalesce(_lookup("s", found), _lookup("activity", found))

    said = said.with_columns(
        creator=pl.coalesce("creator", detail(PROV.wasAssociatedWith)),
        started=detail(PROV.startedAtTime),
        ended=detail(PROV.endedAtTime),
        typing=detail(*dialects.TYPING_TIME),
        media=detail(TG.mediaTime),
        sitting=detail(TG.sitting),
        field=detail(*dialects.FIELD),
        confidence=detail(TG.confidence),
        given=minter.name("annotation", "s"),
    )
    content = pl.concat_str(
        pl.col("s", "whole", "text", "resource", "creator").fill_null(""), separator="\n"
    )
    derived = f"{minter.scores}annotation/" + digest(pl.when("several").then(content))
    started, ended = terms.time_of("started"), terms.time_of("ended")
    concept = pl.when(pl.col("text").is_null()).then(iri_name("resource"))
    frame = said.select(
        "part",
        "motivation",
        image=terms.iri_of("image"),
        id=pl.coalesce(derived, "given"),
        parent=pl.when("several").then("given"),
        annotator=minter.name("agent", "creator"),
        target=pl.when("on_annotation")
        .then(minter.name("annotation", pl.when("on_annotation").then("whole")))
        .otherwise(minter.name("artefact", "whole")),
        tag=pl.coalesce("text", concept),
        concept=concept,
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
        pick=_lookup("s", statements.single(TG.pickedFor)),
        prior=_lookup("s", statements.single(TG.priorDecision)),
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
    return conform(frame, REVIEWS)
