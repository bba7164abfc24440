"""Annotators' profiles as FOAF, and artefacts' metadata as Dublin Core."""

import re

import polars as pl

from trustgraph.evidence import verdicts
from trustgraph.ingest.tables.columns import Layout
from trustgraph.ingest.tables.reading import Table
from trustgraph.rdf import terms, triples
from trustgraph.rdf.minting import Minter, as_iri, segment
from trustgraph.rdf.namespaces import DC, DCTERMS, EDM, FOAF, RDF, TG, XSD
from trustgraph.rdf.triples import Triples

_PROFILE = {
    "name": FOAF.name,
    "given_name": FOAF.givenName,
    "family_name": FOAF.familyName,
    "email": FOAF.mbox,
    "age": FOAF.age,
    "gender": FOAF.gender,
    "homepage": FOAF.homepage,
    "interest": FOAF.topic_interest,
    "consent": TG.consentsToPublish,
}
_METADATA = {
    "title": DC.title,
    "description": DC.description,
    "creator": DC.creator,
    "date": DC.date,
    "subject": DC.subject,
    "type": DC.type,
    "place": DCTERMS.spatial,
    "medium": DCTERMS.medium,
    "language": DC.language,
    "image": EDM.isShownBy,
}
_LISTS = ("interest", "subject", "place", "medium")
_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "1", "x", "ja", "oui", "agree", "agreed"), "true"),
    **dict.fromkeys(("no", "n", "false", "0", "nee", "nein", "non", "disagree"), "false"),
}


def describe_records(table: Table, layout: Layout, minter: Minter) -> Triples:
    """A column with no role becomes a property under `{base}term/`, named after its header."""
    if layout.kind == "profiles":
        key, kind, class_, properties = "annotator", "agent", FOAF.Person, _PROFILE
    else:
        key, kind, class_, properties = "target", "artefact", EDM.ProvidedCHO, _METADATA
    names = table.cells[layout.columns[key]]
    table.require(names, f"the {key}")
    subjects = names.to_frame("name").select(s=minter.iri(kind, "name"))
    said = [triples.describe(subjects, pl.col("s"), {RDF.type: class_})]
    roles = {header: role for role, header in layout.columns.items()}
    for header in table.cells.columns:
        role = roles.get(header)
        if role == key and header.lower() != "name":
            continue
        role = "name" if role == key else role
        cells = subjects.with_columns(cell=table.cells[header])
        if role == "consent":
            cells = cells.with_columns(cell=_consent(table, header))
        elif role in _LISTS:
            cells = cells.with_columns(pl.col("cell").str.extract_all(r"[^;|\s]([^;|]*[^;|\s])?"))
            cells = cells.explode("cell")
        property_ = properties.get(role or "") or _own_property(header, minter)
        said.append(triples.describe(cells, pl.col("s"), {property_: _term(role)}))
    return triples.concat(said).unique()


def _own_property(header: str, minter: Minter) -> str:
    name = re.sub(r"\s+", "_", header.lower())
    return f"<{minter.base}term/{pl.select(segment(pl.lit(name))).item()}>"


def _term(role: str | None) -> pl.Expr:
    cell = pl.col("cell")
    if role == "consent":
        return pl.format(f'"{{}}"^^{XSD.boolean}', cell)
    if role == "email":
        return pl.coalesce(
            as_iri("mailto:" + cell.str.strip_prefix("mailto:")), terms.literal(cell)
        )
    if role == "age":
        return pl.coalesce(terms.integer(cell.cast(pl.Int64, strict=False)), terms.literal(cell))
    return pl.coalesce(as_iri(cell), terms.literal(cell))


def _consent(table: Table, header: str) -> pl.Series:
    written = table.cells[header]
    spelled = pl.select(verdicts.spelling(pl.lit(written))).to_series()
    answers = spelled.replace_strict(_ANSWERS, default=None, return_dtype=pl.String)
    if len(unread := (answers.is_null() & written.is_not_null()).arg_true()):
        cause = (
            f"the consent {written[unread[0]][:60]!r} is neither yes nor no. Write one of those."
        )
        raise table.error(unread[0], cause)
    return answers
