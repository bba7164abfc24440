"""The knowledge base among the statements of a store, still as RDF terms."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields
from urllib.parse import unquote

import polars as pl

from trustgraph.evidence import Statements, dialects
from trustgraph.linking import properties as known
from trustgraph.rdf import sparql, terms, triples
from trustgraph.rdf.minting import Minter
from trustgraph.rdf.namespaces import DCTERMS, FOAF, OWL, RDF, SKOS, TG
from trustgraph.rdf.triples import Triples
from trustgraph.store import Reader

_ABOUT_ANNOTATIONS = ("annotation", "agent", "artefact", "field", "sitting", "activity", "scores")


@dataclass(frozen=True)
class Vocabulary:
    """Each frame has the entity in `s`, and most a value in `o`."""

    labels: pl.DataFrame
    """With the `role` of each, and for anchor texts a count of `anchors`."""
    descriptions: pl.DataFrame
    broader: pl.DataFrame
    categories: pl.DataFrame
    links: pl.DataFrame
    schemes: pl.DataFrame
    """The label of each scheme that an entity is in."""
    located: pl.DataFrame
    population: pl.DataFrame
    begin: pl.DataFrame
    end: pl.DataFrame

    @property
    def fingerprint(self) -> str:
        """The same for the same statements in any order."""
        sums = [getattr(self, field.name).hash_rows().sum() for field in fields(self)]
        return hashlib.sha256(repr(sums).encode()).hexdigest()[:20]


def read_vocabulary(reader: Reader, minter: Minter) -> Vocabulary:
    used = set(reader.select(sparql.load("linking/properties"))["p"])
    statements = Statements(reader, minter)
    statements.prefetch(sorted(used & known.KNOWN - {RDF.value}))

    def pairs(*properties: str) -> pl.DataFrame:
        present = used.intersection(properties)
        return statements.pairs(*present) if present else triples.of().drop("p")

    labels = pl.concat(
        _resolved(pairs(*properties), pairs(known.SKOSXL.literalForm)).with_columns(
            role=pl.lit(role), anchors=pl.lit(None, pl.String)
        )
        for role, properties in known.LABELS.items()
    )
    entities = _entities(statements, labels, _annotators(reader, used))
    pointers = [_pointed(pairs(by), labels, role) for role, by in known.POINTERS.items()]
    anchors = _anchors(*map(pairs, known.ANCHORS))

    def own(frame: pl.DataFrame) -> pl.DataFrame:
        return frame.join(entities, on="s", how="semi")

    def among(frame: pl.DataFrame) -> pl.DataFrame:
        return own(frame).join(entities, left_on="o", right_on="s", how="semi")

    def dates(properties: tuple[str, ...]) -> pl.DataFrame:
        # Getty gives dates in the biography of the person whom a concept stands for.
        biographies = _through(pairs(FOAF.focus), pairs(known.GVP.biographyPreferred))
        return own(pl.concat([pairs(*properties), _through(biographies, pairs(*properties))]))

    notes = own(pairs(*known.DESCRIPTION))
    has_nodes = notes.select(terms.is_resource("o").any()).item()
    categories = own(pairs(*known.CATEGORY).filter(~pl.col("o").is_in(known.EMPTY_CLASSES)))
    up = pl.concat([pairs(*known.BROADER), pairs(SKOS.narrower).select(s="o", o="s")])
    nodes = pl.concat([entities, categories.select(s="o"), up.select(s="o")])
    return Vocabulary(
        labels=own(pl.concat([labels, *pointers, anchors])),
        descriptions=_resolved(notes, pairs(RDF.value)) if has_nodes else notes,
        broader=up.filter(terms.is_resource("o")).join(nodes, on="s", how="semi"),
        categories=categories.filter(terms.is_resource("o")),
        links=among(_links(reader, used)),
        schemes=_through(own(pairs(*known.SCHEME)), pairs(*known.PREFERRED, *known.TITLE)),
        located=own(pairs(*known.LOCATED)).select("s"),
        population=own(pairs(*known.POPULATION)),
        begin=dates(known.BEGIN),
        end=dates(known.END),
    )


def may_change_vocabulary(added: Triples, entities: pl.Series, minter: Minter) -> bool:
    """Whether triples could alter a vocabulary of these entities. Tags and reviews do not."""
    statements = Statements(added, minter)
    annotators = statements.pairs(*dialects.CREATOR).select(s="o")
    named = _entities(statements, statements.pairs(*known.PREFERRED), annotators)
    indirect = (*known.POINTERS.values(), *known.ANCHORS, known.SKOSXL.literalForm)
    indirect += (SKOS.narrower, known.GVP.biographyPreferred, known.GVP.estStart, known.GVP.estEnd)
    return (
        not named.is_empty()
        or added["p"].is_in(indirect).any()
        or pl.concat([added["s"], annotators["s"]]).is_in(entities.implode()).any()
    )


def with_label_texts(said: Triples, about: Callable[[pl.Series], Triples]) -> Triples:
    """Statements with the text of each SKOS-XL label in place of its node."""
    is_node = pl.col("p").is_in(known.NAMES) & terms.is_resource("o")
    nodes = said.filter(is_node)
    forms = about(nodes["o"]).filter(p=known.SKOSXL.literalForm).select(o="s", form="o")
    texts = nodes.join(forms, on="o").select("s", "p", o="form")
    return triples.concat([said.filter(~is_node), texts])


def _entities(statements: Statements, labels: pl.DataFrame, people: pl.DataFrame) -> pl.DataFrame:
    """Whatever has a main label, but for records, annotators, verdicts and the like."""
    if "role" in labels:
        labels = labels.filter(role="preferred")
    titled = statements.pairs(*known.TITLE).join(
        statements.pairs(SKOS.prefLabel), on="s", how="anti"
    )
    classes = (*known.NOT_ENTITIES, *known.NOT_MEANT)
    # Somebody with an address or account has a profile here, even before their first tag.
    profiles = statements.pairs(*known.CONTACT).filter(
        pl.col("s").is_in(statements.instances(*known.KINDS["person"]).implode())
    )
    filed_under = statements.pairs(DCTERMS.subject).join(labels, on="s", how="semi").select(s="o")
    others = [
        statements.pairs(RDF.type, known.WDT.P31).filter(pl.col("o").is_in(classes)),
        statements.pairs(OWL.deprecated).filter(terms.text_of("o").is_in(["true", "1"])),
        filed_under.filter(pl.col("s").str.contains(known.WIKI_CATEGORY, literal=True)),
        profiles,
        statements.pairs(TG.counts, *known.POINTERS.values()),
        titled,
        people,
    ]
    minted = [f"<{statements.minter.base}{kind}/" for kind in _ABOUT_ANNOTATIONS]
    minted.append(f"<{statements.minter.blank_nodes}")
    return (
        labels.select("s")
        .unique()
        .filter(pl.col("s").str.starts_with("<"), ~pl.col("s").str.contains_any(minted))
        .join(pl.concat(other.select("s") for other in others), on="s", how="anti")
    )


def _annotators(reader: Reader, used: set[str]) -> pl.DataFrame:
    queries = (
        sparql.load("linking/annotators", target=target, creator=creator)
        for target in used.intersection(dialects.TARGET)
        for creator in used.intersection(dialects.CREATOR)
    )
    return pl.concat([triples.of().select("s"), *map(reader.select, queries)])


def _links(reader: Reader, used: set[str]) -> pl.DataFrame:
    others = (name for name in used - known.KNOWN if not name.startswith(known.MACHINERY))
    queries = [sparql.load("linking/links", property=name) for name in others]
    with ThreadPoolExecutor(4) as pool:
        return pl.concat([triples.of().drop("p"), *pool.map(reader.select, queries)])


def _through(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    return first.join(second, left_on="o", right_on="s").select("s", o="o_right")


def _resolved(pairs: pl.DataFrame, texts: pl.DataFrame) -> pl.DataFrame:
    """Literals, also where a node stands in between."""
    return pl.concat([pairs.filter(~terms.is_resource("o")), _through(pairs, texts)])


def _pointed(pointers: pl.DataFrame, labels: pl.DataFrame, role: str) -> pl.DataFrame:
    """The name of each page as a label of what it points to. DBpedia's IRIs hold that name."""
    from_iri = terms.iri_of("s").str.extract(r"([^/#]+)$").str.replace_all("_", " ")
    pages = pointers.join(labels.select("s", label="o"), on="s", how="left")
    escaped = pages.select(from_iri.filter(from_iri.str.contains("%")).unique()).to_series()
    from_iri = from_iri.replace({name: unquote(name) for name in escaped})
    return pages.select(
        s="o",
        o=pl.coalesce("label", terms.literal(from_iri)),
        role=pl.lit(role),
        anchors=pl.lit(None, pl.String),
    )


def _anchors(nodes: pl.DataFrame, texts: pl.DataFrame, counts: pl.DataFrame) -> pl.DataFrame:
    counted = texts.join(counts.rename({"o": "anchors"}), on="s")
    return nodes.join(counted, left_on="o", right_on="s").select(
        "s", o="o_right", role=pl.lit("anchor"), anchors="anchors"
    )
