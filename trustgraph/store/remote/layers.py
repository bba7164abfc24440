"""Batches as a few graphs that have no triple in common.

Each batch has a graph of its own, so that it can be withdrawn. Queries cannot read those: a
triple in two of them would match twice, and no store takes thousands of graphs in a request.
So they read layers. A batch that repeats nothing is its own layer; any other layer is a copy.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime

import polars as pl

from trustgraph.rdf import terms, triples
from trustgraph.rdf.namespaces import TG
from trustgraph.rdf.triples import Triples
from trustgraph.store.interface import Entry
from trustgraph.store.remote import graphs
from trustgraph.store.remote.dataset import Dataset
from trustgraph.store.remote.endpoint import Endpoint
from trustgraph.store.remote.ledger import Draft

MOST_LAYERS = 16
GRAPHS_PER_REQUEST = 200


@dataclass(frozen=True)
class Record:
    entry: Entry
    number: int
    graph: str


@dataclass(frozen=True)
class Layer:
    graph: str
    records: str
    """The graph that lists the batches."""
    size: int


def records_of(endpoint: Endpoint, layers: Sequence[Layer]) -> list[Record]:
    """Oldest first."""
    if not layers:
        return []
    rows = Dataset(endpoint, [layer.records for layer in layers]).ask("records")
    records = []
    for graph, text in rows.select(terms.iri_of("graph"), text=terms.text_of("record")).rows():
        fields = json.loads(text)
        number, time = fields.pop("number"), datetime.fromisoformat(fields.pop("time"))
        records.append(Record(Entry(**fields, time=time), number, graph))
    return sorted(records, key=lambda record: record.number)


def download(endpoint: Endpoint, names: Sequence[str]) -> Triples:
    return triples.concat(
        Dataset(endpoint, group).ask("triples").select("s", "p", "o") for group in grouped(names)
    ).unique()


def grouped(names: Sequence[str]) -> list[Sequence[str]]:
    size = GRAPHS_PER_REQUEST
    return [names[start : start + size] for start in range(0, len(names), size)]


@dataclass
class Stack:
    """The layers that a write is preparing."""

    endpoint: Endpoint
    draft: Draft
    layers: list[Layer]

    def add(self, records: Sequence[Record], data: Triples) -> None:
        """Lay the triples of batches, whose graphs are there, on top."""
        beneath = [layer.graph for layer in self.layers]
        fresh = data
        for group in grouped([record.graph for record in records]) if beneath else ():
            known = Dataset(self.endpoint, beneath, named=group).ask("same-subjects")
            fresh = fresh.join(known, on=["s", "p", "o"], how="anti")
        is_whole = len(records) == 1 and len(fresh) == len(data)
        self._push(records, fresh, records[0].graph if is_whole else None)

    def remove(self, batches: Sequence[str]) -> None:
        """Copies may hold triples of these batches or leave some to them, so all are made anew."""
        kept = [
            one for one in records_of(self.endpoint, self.layers) if one.entry.id not in batches
        ]
        whole = {layer.graph for layer in self.layers} & {record.graph for record in kept}
        self.layers = [layer for layer in self.layers if layer.graph in whole]
        if rest := [record for record in kept if record.graph not in whole]:
            self.add(rest, download(self.endpoint, [record.graph for record in rest]))

    def compact(self, most: int) -> list[str]:
        """Join the smallest layers if there are more than `most`, and give their graphs."""
        if len(self.layers) <= most:
            return []
        by_size = sorted(self.layers, key=lambda layer: -layer.size)
        self.layers, small = by_size[: MOST_LAYERS // 2], by_size[MOST_LAYERS // 2 :]
        joined = [layer.graph for layer in small]
        self._push(records_of(self.endpoint, small), download(self.endpoint, joined))
        return joined

    def _push(self, records: Sequence[Record], data: Triples, graph: str | None = None) -> None:
        layer = Layer(graph or self.draft.graph("layer"), self.draft.graph("records"), len(data))
        copy = [] if graph else [(layer.graph, data)]
        graphs.upload(self.endpoint, [*copy, (layer.records, _described(records))])
        self.layers.append(layer)


def _described(records: Sequence[Record]) -> pl.DataFrame:
    def text(record: Record) -> str:
        fields = asdict(record.entry) | {"number": record.number}
        return terms.constant(json.dumps(fields, default=datetime.isoformat))

    return triples.of((f"<{record.graph}>", TG.batchRecord, text(record)) for record in records)
