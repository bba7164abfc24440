"""Coreference, so that tools which link to different data sets can agree (section 4.1)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from trustgraph.errors import InputError
from trustgraph.evaluation.campaign import properties
from trustgraph.evaluation.campaign.ledger import Ledger
from trustgraph.evidence import Statements
from trustgraph.rdf import terms, triples
from trustgraph.rdf.namespaces import OWL, SKOS, TG

PREFERRED = ("geonames.org", "dbpedia.org")

_GEONAMES_ID = "<http://www.wikidata.org/prop/direct/P1566>"
_RESPELLINGS = {
    r"^<?(?:https?://)?(?:www\.)?|/?>?$": "",
    r"^(?:sws\.)?(geonames\.org(?:/\d+)?)(?:/.*)?$": "$1",
    r"^(?:live\.)?dbpedia\.org/(?:page|resource)/": "dbpedia.org/resource/",
    r"^wikidata\.org/wiki/": "wikidata.org/entity/",
}


@dataclass(frozen=True)
class Rules:
    prefer: tuple[str, ...] = PREFERRED
    """How the IRIs of the preferred data sets begin, best first."""
    via: tuple[str, ...] = ()
    """The terms of further properties that mean coreference."""


def current_rules(ledger: Ledger) -> Rules:
    newest = ledger.versions(TG.Normalisation)[:1]
    if not newest:
        return Rules()
    said = ledger.about(pl.Series(newest))
    prefer = said.pairs(TG.prefers).select(terms.text_of("o")).item()
    return Rules(tuple(prefer.split()), tuple(said.pairs(TG.coreferenceProperty)["o"].sort()))


def set_rules(ledger: Ledger, prefer: Sequence[str], via: Sequence[str]) -> None:
    """Record the rules that are given, and keep the others."""
    starts = pl.select(_address(pl.lit(pl.Series(prefer, dtype=pl.String)))).to_series()
    for name, start in zip(prefer, starts, strict=True):
        if start.split() != [start]:
            raise InputError(f"{name!r} is not how an IRI begins. Write, say, wikidata.org.")
    named = sorted({_coreference_property(ledger, name) for name in via})
    with ledger.store.locked():
        old = current_rules(ledger)
        new = Rules(tuple(starts) or old.prefer, tuple(named) or old.via)
        if new != old:
            term, header = ledger.new_version(TG.Normalisation, "normalisation")
            said = [(term, TG.prefers, terms.constant(" ".join(new.prefer)))]
            said += [(term, TG.coreferenceProperty, property_) for property_ in new.via]
            ledger.write("campaign", "normalisation", triples.concat([header, triples.of(said)]))


def _coreference_property(ledger: Ledger, name: str) -> str:
    term: str | None = pl.select(properties.expanded(pl.lit(name))).item()
    if term is None:
        raise InputError(f"The property {name!r} has no known prefix. Give its full IRI.")
    if term not in (OWL.sameAs, SKOS.exactMatch) and ledger.select("use", property=term).is_empty():
        raise InputError(f"No statement in the store has the property {name}. Import them first.")
    return term


def normalised(ledger: Ledger, outputs: pl.DataFrame) -> pl.DataFrame:
    """The outputs with each entity's `canonical` term and `outcome`, by the current rules."""
    rules = current_rules(ledger)
    with ledger.store.reading() as reader:
        statements = Statements(reader)
        links = statements.pairs(OWL.sameAs, SKOS.exactMatch, *rules.via)
        if _GEONAMES_ID in rules.via:  # Wikidata gives the number, not the IRI
            place = terms.text_of("o").str.extract(r"^(\d+)$")
            ids = statements.pairs(_GEONAMES_ID)
            links = pl.concat(
                [links, ids.with_columns(o="<https://sws.geonames.org/" + place + "/>")]
            )
    return outputs.join(mapping(outputs["entity"], links, rules.prefer), on="entity")


def mapping(entities: pl.Series, links: pl.DataFrame, prefer: Sequence[str]) -> pl.DataFrame:
    """For each `entity` its `canonical` term, and the `outcome`.

    That is `preferred`, `mapped`, `ambiguous` or `unmapped`. Links `s`-`o` hold both ways and in
    chains, but never merge two members of one preferred data set: DBpedia's Paris is "the same as"
    both the city and the département in GeoNames, and a tool that picks the wrong one is wrong.
    """
    links = links.filter(terms.is_resource("s"), terms.is_resource("o"))
    spellings = pl.concat([entities, links["s"], links["o"]]).unique().to_frame("entity")
    spellings = spellings.with_columns(address=_address(pl.col("entity")))
    spellings = spellings.with_columns(node=pl.col("address").rank("dense").cast(pl.Int64) - 1)
    nodes = spellings.group_by("node", "address").agg(pl.col("entity").min()).sort("node")
    edges = links.select(
        pl.all().replace_strict(spellings["entity"], spellings["node"], return_dtype=pl.Int64)
    ).to_numpy()
    edges = np.concatenate([edges, edges[:, ::-1]])

    own = np.arange(len(nodes))
    canonical, ambiguous = np.full(len(nodes), -1), np.zeros(len(nodes), bool)
    for start in prefer:
        is_member = nodes["address"].str.starts_with(start).to_numpy() & (canonical < 0)
        canonical[is_member] = own[is_member]
        is_open = canonical < 0
        group = _groups(edges[is_open[edges].all(1)], len(nodes))
        source, member = edges[is_open[edges[:, 0]] & is_member[edges[:, 1]]].T
        direct = _only(source, member, len(nodes))
        found = np.where(direct == -1, _only(group[source], member, len(nodes))[group], direct)
        canonical = np.where(found >= 0, found, canonical)
        ambiguous |= found == _SEVERAL
    outcome = np.select([canonical == own, canonical >= 0, ambiguous], [0, 1, 2], 3)
    # Entities outside the preferred data sets can still agree with each other.
    group = _groups(edges[(outcome == 3)[edges].all(1)], len(nodes))
    nodes = nodes.select(
        "node",
        canonical=nodes["entity"].gather(np.where(canonical >= 0, canonical, group)),
        outcome=pl.Series(["preferred", "mapped", "ambiguous", "unmapped"]).gather(outcome),
    )
    wanted = spellings.filter(pl.col("entity").is_in(entities.implode()))
    return wanted.join(nodes, on="node").select("entity", "canonical", "outcome")


_SEVERAL = -2
_Numbers = np.ndarray[tuple[int, ...], np.dtype[np.int64]]


def _only(keys: _Numbers, values: _Numbers, size: int) -> _Numbers:
    """For each key its one value; -1 if it has none, and `_SEVERAL` if more."""
    only = np.full(size, -1)
    only[keys] = values
    only[keys[only[keys] != values]] = _SEVERAL
    return only


def _groups(edges: _Numbers, size: int) -> _Numbers:
    """For each node, the lowest node that it is connected to."""
    if not len(edges):
        return np.arange(size)
    from scipy.sparse import coo_array, csgraph

    graph = coo_array((np.ones(len(edges), bool), (edges[:, 0], edges[:, 1])), shape=(size, size))
    _, labels = csgraph.connected_components(graph, directed=False)
    return np.unique(labels, return_index=True)[1][labels]


def _address(iris: pl.Expr) -> pl.Expr:
    """What the usual spellings of one resource's IRI have in common."""
    for pattern, replacement in _RESPELLINGS.items():
        iris = iris.str.replace_all(pattern, replacement)
    return iris


def data_set(column: str) -> pl.Expr:
    """A name for the data set that each entity is in: its host, or else its scheme."""
    return pl.col(column).str.extract(r"^<(?:\w+://(?:www\.|sws\.)?)?([^/:#>]+)")
