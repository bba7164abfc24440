"""A `Reader` over some graphs of an endpoint."""

from collections.abc import Callable, Iterator

import polars as pl

from trustgraph.errors import InputError
from trustgraph.rdf import sparql, terms, triples
from trustgraph.rdf.minting import Minter, segment
from trustgraph.rdf.triples import Triples
from trustgraph.store import oxigraph
from trustgraph.store.interface import Answer
from trustgraph.store.remote import layers, syntax
from trustgraph.store.remote.dataset import Dataset
from trustgraph.store.remote.endpoint import Endpoint
from trustgraph.store.remote.fragments import EVERYTHING, Fragments, Pattern
from trustgraph.store.remote.sources import Sources

_SUBJECTS_PER_REQUEST = 500


class RemoteReader:
    """`check` raises if a graph that is read has been replaced since the reader was made."""

    def __init__(
        self,
        endpoint: Endpoint,
        sources: Sources,
        minter: Minter,
        version: str | None,
        check: Callable[[], None],
    ) -> None:
        self.version, self._check = version, check
        self._stand_in = f"<{minter.blank_nodes}remote-"
        self._parts = [(Dataset(endpoint, names), "") for names in layers.grouped(sources.graphs)]
        if sources.unnamed:
            suffix = "-unnamed" if sources.unnamed == "in the union" else ""
            self._parts.append((Dataset(endpoint, None), suffix))
        (first, suffix), *others = self._parts or [(Dataset(endpoint, ()), "")]
        self._whole = None if others or suffix else first
        self._fragments = Fragments(self._matching)

    def select(self, sparql: str) -> pl.DataFrame:
        """Each row once, since a triple that is in two graphs would match twice."""
        query = syntax.parse(sparql)
        if query.form != "SELECT":
            raise InputError("The query is not a SELECT.")
        return self._rows(query.select, distinct=True)

    def query(self, sparql: str) -> Answer:
        query = syntax.parse(sparql)
        rows = self._rows(query.select, distinct=False)
        if query.form == "SELECT":
            return Answer(rows=rows)
        if query.form == "ASK":
            return Answer(truth=not rows.is_empty())
        made = _constructed(query, rows)
        return Answer(graph=made if query.form == "CONSTRUCT" else self._about(made["o"]))

    def triples(self) -> Iterator[Triples]:
        for property_ in self._properties():
            chunk = self._matching((None, property_, None))
            self._check()
            yield chunk
        self._check()

    def _rows(self, select: syntax.Select, distinct: bool) -> pl.DataFrame:
        if self._whole and self._stand_in not in select.body:
            rows = self._with_iris(self._whole.rows(select, distinct))
        else:
            found = self._fragments.query(select.prologue + select.body).rows
            assert found is not None
            rows = found.unique(maintain_order=True) if distinct else found
        self._check()
        return rows

    def _properties(self) -> list[str]:
        return sorted({one for dataset, _ in self._parts for one in dataset.ask("properties")["p"]})

    def _matching(self, pattern: Pattern) -> Triples:
        if pattern == EVERYTHING:
            return triples.concat(self.triples())
        known = {
            place: term
            for place, term in zip("spo", pattern, strict=True)
            if term and not term.startswith(self._stand_in)
        }
        places = {place: known.get(place, f"?{place}") for place in "spo"}
        found = triples.concat(
            dataset.ask(f"matching{suffix}", **places)
            .with_columns(pl.lit(term).alias(place) for place, term in known.items())
            .select("s", "p", "o")
            for dataset, suffix in self._parts
        )
        return self._with_iris(found.unique() if len(self._parts) > 1 else found)

    def _about(self, resources: pl.Series) -> Triples:
        iris = resources.filter(resources.str.starts_with("<")).unique().to_frame()
        return triples.concat(
            self.select(sparql.load("evidence/about", subjects=" ".join(group.to_series()))).select(
                "s", "p", "o"
            )
            for group in iris.iter_slices(_SUBJECTS_PER_REQUEST)
        )

    def _with_iris(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Blank nodes as IRIs, so that scores and reviews can point at them."""

        def named(term: pl.Expr) -> pl.Expr:
            label = pl.when(term.str.starts_with("_:")).then(
                term.str.replace("^_:(nodeID://)?", "")
            )
            return pl.coalesce(self._stand_in + segment(label) + ">", term)

        blank = [column.name for column in rows if column.str.starts_with("_:").any()]
        return rows.with_columns(named(terms.column(name)).alias(name) for name in blank)


def _constructed(query: syntax.Query, rows: pl.DataFrame) -> Triples:
    """The template, filled in for each row."""
    names = " ".join(f"?{name}" for name in rows.columns)
    values = "()"
    if rows.columns:
        cells = pl.concat_str(pl.all().fill_null("UNDEF"), separator=" ")
        values = "\n".join(rows.select("(" + cells + ")").to_series())
    filling = f"CONSTRUCT {query.template} WHERE {{ VALUES ({names}) {{ {values} }} }}"
    graph = oxigraph.in_memory(triples.of()).query(query.select.prologue + filling).graph
    assert graph is not None
    return graph.unique()
