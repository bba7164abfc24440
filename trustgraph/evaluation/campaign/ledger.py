"""Where one campaign is kept in a store."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from trustgraph.errors import InputError
from trustgraph.evidence import Statements
from trustgraph.rdf import sparql, terms, triples
from trustgraph.rdf.minting import Minter, segment
from trustgraph.rdf.namespaces import DCTERMS, FOAF, PROV, RDF, TG
from trustgraph.rdf.triples import Triples
from trustgraph.store import Batch, Store


@dataclass(frozen=True)
class Ledger:
    """A campaign only grows: new rules, samples and ratings supersede the old and remove none."""

    store: Store
    name: str

    @cached_property
    def minter(self) -> Minter:
        return self.store.settings.minter

    @cached_property
    def iri(self) -> str:
        return f"{self.minter.base}campaign/{pl.select(segment(pl.lit(self.name))).item()}"

    @property
    def term(self) -> str:
        return f"<{self.iri}>"

    def select(self, query: str, **parameters: str) -> pl.DataFrame:
        """Run one of `queries/campaign/`."""
        with self.store.reading() as reader:
            return reader.select(sparql.load(f"campaign/{query}", campaign=self.term, **parameters))

    def about(self, subjects: pl.Series) -> Statements:
        with self.store.reading() as reader:
            return Statements(Statements(reader).about(subjects), self.minter)

    def versions(self, class_: str) -> list[str]:
        """The campaign's samples, or its sets of rules, newest first."""
        return self._numbered(class_)["version"].to_list()

    def new_version(self, class_: str, kind: str) -> tuple[str, Triples]:
        """The term for the next one, and the triples that make it the newest. Hold the lock."""
        number = max(self._numbered(class_)["number"], default=0) + 1
        term = f"<{self.iri}/{kind}/{number}>"
        said = {RDF.type: class_, DCTERMS.isPartOf: self.term, TG.number: terms.constant(number)}
        return term, triples.of((term, *pair) for pair in said.items())

    def _numbered(self, class_: str) -> pl.DataFrame:
        found = self.select("versions", type=class_)
        return found.with_columns(terms.number_of("number").cast(pl.Int64)).sort(
            "number", descending=True
        )

    def agents(self, names: pl.Series, class_: str) -> Triples:
        """Declare people or tools. No name may be both, as the public view names tools."""
        agents = names.unique().to_frame("name").with_columns(s=self.minter.iri("agent", "name"))
        other, what = (
            (PROV.SoftwareAgent, "tool") if class_ == FOAF.Person else (FOAF.Person, "person")
        )
        taken = self.about(agents["s"]).instances(other)
        for name in agents.filter(pl.col("s").is_in(taken.implode()))["name"]:
            raise InputError(f"{name!r} is already a {what} in this store. Choose another name.")
        return triples.describe(agents, pl.col("s"), {RDF.type: class_})

    def write(self, kind: str, label: str, data: Triples, identity: str | None = None) -> bool:
        """Add a batch, unless it is there. `identity` saves hashing a large one."""
        identity = identity or triples.to_bytes(data.sort(pl.all())).decode()
        id_ = hashlib.blake2b(identity.encode(), digest_size=10).hexdigest()
        return bool(self.store.write([Batch(id_, kind, f"{self.name}: {label}", data)]))


def overview(store: Store) -> pl.DataFrame:
    """Each `campaign`, its number of `tools`, and whether it has been `sampled`."""
    with store.reading() as reader:
        found = reader.select(sparql.load("campaign/campaigns"))
    return (
        found.group_by(campaign=terms.text_of("name"))
        .agg(tools=pl.col("tool").n_unique(), sampled=pl.col("sample").is_not_null().any())
        .sort("campaign")
    )
