"""The public view: what may leave the institution.

A statement goes out only if its subject has one of the roles below and its property is listed
for that role. Tools put account names in fields of their own, so no list of bad ones would do.
"""

import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import polars as pl

from trustgraph.evidence import Statements, dialects, structure
from trustgraph.evidence.statements import lookup
from trustgraph.publishing.cube import stereotypes_prefix
from trustgraph.publishing.pseudonyms import Pseudonyms
from trustgraph.rdf import terms, triples
from trustgraph.rdf.minting import Minter
from trustgraph.rdf.namespaces import (
    AS,
    DC,
    DCTERMS,
    EDM,
    FOAF,
    HOONOH,
    OA,
    ORE,
    OWL,
    PROV,
    RDF,
    RDFS,
    SKOS,
    TG,
    Namespace,
)
from trustgraph.rdf.triples import Triples


def _terms(namespace: Namespace, names: str) -> tuple[str, ...]:
    return tuple(namespace[name] for name in names.split())


_NESTED = (
    *dialects.SELECTOR,
    *_terms(OA, "refinedBy hasStartSelector hasEndSelector item default"),
    *(AS.items, RDF.first, RDF.rest),
)
_REIFYING = (RDF.subject, RDF.predicate, RDF.object)
_ELEMENTS = (
    "title creator subject description publisher date type format identifier language relation "
    "coverage rights source"
)
ALLOWED = {
    "annotation": (
        *dialects.ALL,
        *dialects.FIELD,
        *_REIFYING,
        *_NESTED,
        dialects.INSTANT,
        *(RDF.type, DC.format, DC.language, DCTERMS.conformsTo),
        *_terms(OA, "start end exact prefix suffix"),
        *_terms(TG, "verdict confidence margin pickedFor nameMatch conceptMatch"),
    ),
    "artefact": (
        *(RDF.type, RDFS.label, FOAF.depiction, OWL.sameAs),
        *_terms(DC, _ELEMENTS),
        *_terms(DCTERMS, _ELEMENTS),
        *_terms(DCTERMS, "alternative created issued spatial temporal medium extent isPartOf"),
        *_terms(DCTERMS, "hasPart license"),
        *_terms(EDM, "type aggregatedCHO dataProvider provider isShownAt isShownBy object rights"),
        *_terms(EDM, "hasView hasType currentLocation"),
        *_terms(ORE, "proxyFor proxyIn"),
    ),
    "concept": (
        *(RDF.type, RDFS.label, OWL.sameAs, DCTERMS.title, TG.counts),
        *_terms(SKOS, "prefLabel altLabel hiddenLabel notation definition scopeNote inScheme"),
        *_terms(SKOS, "broader narrower related exactMatch closeMatch broadMatch narrowMatch"),
        *_terms(SKOS, "topConceptOf hasTopConcept"),
    ),
    "named": (RDF.type, FOAF.name),
}
_CLASSES = {
    "artefact": (EDM.ProvidedCHO, EDM.WebResource, ORE.Aggregation, ORE.Proxy),
    "concept": (SKOS.Concept, SKOS.ConceptScheme, TG.VerdictScheme, EDM.Place, EDM.TimeSpan),
}
_STRUCTURE = (
    *(*dialects.TARGET, *dialects.BODY, *dialects.TEXT, *dialects.SOURCE, *_REIFYING, *_NESTED),
    *(*dialects.CREATOR, *dialects.IDENTITY, HOONOH["from"], PROV.wasAssociatedWith),
    *(SKOS.broader, SKOS.inScheme, TG.consentsToPublish),
)
_PERSON = {RDF.type: FOAF.Person}
_TYPES = (*_CLASSES["artefact"], *_CLASSES["concept"], PROV.SoftwareAgent)


def public_view(chunks: Iterable[Triples], minter: Minter, key: bytes) -> Iterator[Triples]:
    """The public part of a store's triples, with pseudonyms for people who have not consented."""
    with tempfile.TemporaryDirectory() as folder:
        # Roles depend on statements anywhere in the data, so it is read twice.
        spool = []
        for number, chunk in enumerate(chunks):
            spool.append(Path(folder, f"{number}.arrow"))
            chunk.write_ipc(spool[-1], compression="lz4")
        if not spool:
            return
        data = pl.scan_ipc(spool)
        is_structure = pl.col("p").is_in(_STRUCTURE) | pl.col("o").is_in(_TYPES)
        statements = Statements(data.filter(is_structure).collect(), minter)
        pseudonyms = Pseudonyms.read(statements, key)
        roles, people = _roles(statements, pseudonyms)
        del statements
        public = _filtered(data, roles, people, pseudonyms).collect_batches(chunk_size=500_000)
        persons = triples.describe(people.unique("public"), pl.col("public"), _PERSON)
        # Sorted, since the order in the store follows people's real names.
        yield from (chunk.sort(pl.all()) for chunk in chain(public, [persons]))


def _roles(statements: Statements, pseudonyms: Pseudonyms) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A flag for each subject `s` and role, and the `public` term for each person `o`."""
    minter = statements.minter
    targets, bodies = structure.target_pairs(statements), structure.body_pairs(statements)
    annotations = _annotation_nodes(statements, pl.concat([targets, bodies]))
    made = statements.pairs(*dialects.CREATOR).filter(pl.col("s").is_in(annotations.implode()))
    agents = pl.concat([made, statements.pairs(HOONOH["from"], PROV.wasAssociatedWith)])
    identity = lookup("o", structure.identities(agents["o"], statements))
    agents = (
        agents.select(pl.col("o").unique())
        .with_columns(identity=pl.coalesce(identity, "o"))
        .with_columns(name=minter.name("agent", "identity"))
        .with_columns(public=minter.iri("agent", pseudonyms.person("name")))
    )
    is_named = pl.col("name").is_in(pseudonyms.named.implode())
    people = agents.filter(~is_named).select("o", "public")
    # Scores name a person who was given as text by an IRI.
    minted = agents.filter(~is_named).select(o=minter.iri("agent", "name"), public="public")
    people = pl.concat([people, minted]).unique("o")

    sources = statements.pairs(*dialects.SOURCE)["o"]
    members = {
        "annotation": [annotations],
        "artefact": [targets["o"], sources, statements.instances(*_CLASSES["artefact"])],
        "concept": [
            *(bodies["o"], sources, statements.instances(*_CLASSES["concept"])),
            statements.pairs(SKOS.broader, SKOS.inScheme)["s"],
        ],
        "named": [agents.filter(is_named)["o"]],
    }
    nodes = pl.concat(
        pl.DataFrame({"s": part, "role": role}) for role, parts in members.items() for part in parts
    )
    flags = {role: (pl.col("role") == role).any() for role in ALLOWED}
    roles = nodes.filter(terms.is_resource("s")).group_by("s").agg(**flags)
    roles = roles.join(people, left_on="s", right_on="o", how="anti")
    # A review targets an annotation, and that does not make the annotation an artefact.
    return roles.with_columns(pl.col("artefact", "concept") & ~pl.col("annotation")), people


def _annotation_nodes(statements: Statements, links: pl.DataFrame) -> pl.Series:
    """Annotations with their own bodies, regions and selectors."""
    described = statements.pairs(*dialects.TEXT, *dialects.SOURCE)["s"]
    is_own = pl.col("o").is_in(described.implode()) | structure.is_blank("o")
    nodes = newest = links.filter(is_own)["o"].unique()
    nested = statements.pairs(*_NESTED).filter(is_own | pl.col("s").is_in(nodes.implode()))
    while len(newest):
        found = nested.filter(pl.col("s").is_in(newest.implode()))["o"].unique()
        newest = found.filter(~found.is_in(nodes.implode()))
        nodes = pl.concat([nodes, newest])
    return pl.concat([links["s"], nodes]).unique()


def _filtered(
    data: pl.LazyFrame, roles: pl.DataFrame, people: pl.DataFrame, pseudonyms: Pseudonyms
) -> pl.LazyFrame:
    minter, subject, property_ = pseudonyms.minter, pl.col("s"), pl.col("p")
    is_score = minter.is_score("s") & ~subject.str.starts_with(f"<{stereotypes_prefix(minter)}")
    is_allowed = pl.any_horizontal(
        is_score, *(pl.col(role) & property_.is_in(allowed) for role, allowed in ALLOWED.items())
    )
    # A tag that happens to spell somebody's account name is still a tag.
    names_person = terms.is_resource("o") | (
        property_.is_in(dialects.CREATOR) & pl.col("annotation")
    )
    return (
        data.join(roles.lazy(), on="s", how="left", maintain_order="left")
        .filter(is_allowed)
        .join(people.lazy(), on="o", how="left", maintain_order="left")
        .select(
            s=pseudonyms.keyed("s"),
            p="p",
            o=pl.coalesce(pl.when(names_person).then("public"), pseudonyms.keyed("o")),
        )
    )
