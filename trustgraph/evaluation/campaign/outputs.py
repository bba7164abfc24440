"""Tools' results in the store: each an output, a collection of annotations by a software agent."""

import hashlib
from contextlib import suppress
from pathlib import Path

import polars as pl

from trustgraph.errors import InputError, NotFoundError
from trustgraph.evaluation.campaign.ledger import Ledger
from trustgraph.evidence import Statements, fold
from trustgraph.publishing.files import replacing
from trustgraph.rdf import terms, triples
from trustgraph.rdf.minting import digest
from trustgraph.rdf.namespaces import DCTERMS, OA, PROV, RDF, TG
from trustgraph.rdf.triples import Triples

_MEMBER = ("annotation", "record", "property", "entity", "literal")


def add_results(ledger: Ledger, tool: str, results: pl.DataFrame) -> int:
    """Store what `read_results` gave, and return the number of annotations that are new here."""
    minter = ledger.minter
    agent = minter.one("agent", tool)
    # A tool that reports a term each time it occurs has still made one enrichment.
    rows = (
        results.group_by("record", "property", "entity", folded=fold("literal"))
        .agg(pl.col("literal", "confidence").max())
        .drop("folded")
    )
    content = pl.concat_str(pl.lit(agent), pl.all().cast(pl.String).fill_null(""), separator="\n")
    rows = rows.with_columns(
        annotation=terms.iri(f"{minter.base}annotation/" + digest(content)),
        quote=terms.iri(f"{minter.base}quote/" + digest("literal")),
    ).with_columns(target=pl.col("annotation").str.head(-1) + "/target>")
    annotation: triples.Properties = {
        RDF.type: OA.Annotation,
        OA.motivatedBy: OA.identifying,
        OA.hasTarget: pl.col("target"),
        OA.hasBody: pl.col("entity"),
        DCTERMS.creator: agent,
        TG.field: pl.col("property"),
        TG.confidence: terms.double("confidence"),
    }
    target = {OA.hasSource: pl.col("record"), OA.hasSelector: pl.col("quote")}
    quote: triples.Properties = {
        RDF.type: OA.TextQuoteSelector,
        OA.exact: terms.literal("literal"),
    }
    data = [
        triples.describe(rows, pl.col("annotation"), annotation),
        triples.describe(rows, pl.col("target"), target),
        triples.describe(rows.unique("quote"), pl.col("quote"), quote),
    ]
    return _add(ledger, tool, rows, triples.concat(data))


def adopt(ledger: Ledger, tool: str) -> int:
    """Enter the links that a tool already has in the store, without copying them."""
    made = ledger.select("made-by", tool=ledger.minter.one("agent", tool))["annotation"]
    rows = _described(ledger, made)
    if rows.is_empty():
        raise InputError(
            f"The store holds no links by {tool!r}. Name a file of its results, "
            "or run `trustgraph link` and add trustgraph-linker."
        )
    return _add(ledger, tool, rows, triples.of())


def _add(ledger: Ledger, tool: str, rows: pl.DataFrame, annotations: Triples) -> int:
    content = rows["annotation"].sort().str.join().item().encode()
    output = f"<{ledger.iri}/output/{hashlib.blake2b(content, digest_size=10).hexdigest()}>"
    header = [
        (ledger.term, RDF.type, TG.Campaign),
        (ledger.term, DCTERMS.title, terms.constant(ledger.name)),
        (output, RDF.type, PROV.Collection),
        (output, DCTERMS.isPartOf, ledger.term),
        (output, PROV.wasAttributedTo, ledger.minter.one("agent", tool)),
    ]
    data = [
        triples.of(header),
        ledger.agents(pl.Series([tool]), PROV.SoftwareAgent),
        triples.describe(rows, output, {PROV.hadMember: pl.col("annotation")}),
        annotations,
    ]
    with ledger.store.locked():
        if not ledger.write("enrichments", tool, triples.concat(data), identity=output):
            return 0
        _remember(ledger, output, rows.select(_MEMBER))
    return len(rows)


def listed(ledger: Ledger) -> pl.DataFrame:
    """Each `output` with the name of its `tool`. A campaign with none does not exist."""
    found = ledger.select("outputs")
    if found.is_empty():
        raise NotFoundError(
            f"There is no campaign {ledger.name!r}. Start it with `trustgraph campaign add`, "
            "or see `trustgraph campaign list`."
        )
    return found.with_columns(tool=ledger.minter.name("agent", "tool")).sort("tool", "output")


def read_outputs(ledger: Ledger) -> pl.DataFrame:
    """`tool`, `literal`, and the terms `annotation`, `record`, `property` and `entity`."""
    return pl.concat(
        _members(ledger, output).with_columns(tool=pl.lit(tool))
        for output, tool in listed(ledger).iter_rows()
    )


def _members(ledger: Ledger, output: str) -> pl.DataFrame:
    """An output is named by its content, so a copy of it cannot go stale."""
    with suppress(FileNotFoundError):
        return pl.read_parquet(_copy(ledger, output).read_bytes())
    with ledger.store.locked():  # or the copy could outlive an erasure
        rows = _described(ledger, ledger.select("members", output=output)["annotation"])
        _remember(ledger, output, rows)
    return rows


def _copy(ledger: Ledger, output: str) -> Path:
    return ledger.store.cache / "campaigns" / hashlib.sha256(output.encode()).hexdigest()


def _remember(ledger: Ledger, output: str, rows: pl.DataFrame) -> None:
    path = _copy(ledger, output)
    with suppress(OSError, InputError):  # the store still has them
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            rows.write_parquet(file, compression="lz4", statistics=False)


def _described(ledger: Ledger, annotations: pl.Series) -> pl.DataFrame:
    steps = (
        ("annotation", OA.hasTarget, "target"),
        ("annotation", OA.hasBody, "entity"),
        ("annotation", TG.field, "property"),
        ("target", OA.hasSource, "record"),
        ("target", OA.hasSelector, "selector"),
        ("selector", OA.exact, "quote"),
        ("selector", OA.refinedBy, "refinement"),
        ("refinement", OA.exact, "timed_quote"),
    )
    rows = annotations.to_frame("annotation")
    with ledger.store.reading() as reader:
        statements = Statements(reader)
        statements.prefetch(property_ for _, property_, _ in steps)
        for subject, property_, name in steps:
            pairs = statements.pairs(property_).rename({"s": subject, "o": name})
            rows = rows.join(pairs, on=subject, how="left")
    return (
        rows.filter(terms.is_resource("entity"), pl.col("target").is_not_null())
        .with_columns(
            record=pl.coalesce("record", "target"),
            literal=terms.text_of(pl.coalesce("quote", "timed_quote")),
        )
        .group_by("annotation", "record", "entity")
        .agg(pl.col("property", "literal").min())
        .select(_MEMBER)
    )
