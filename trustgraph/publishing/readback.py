"""Reading a sample of what was published back, to see that the store kept its values."""

from collections.abc import Iterable, Iterator

import polars as pl

from trustgraph.errors import StoreError
from trustgraph.rdf import sparql, terms, triples
from trustgraph.rdf.namespaces import XSD
from trustgraph.rdf.triples import Triples
from trustgraph.store.remote import syntax
from trustgraph.store.remote.dataset import Dataset
from trustgraph.store.remote.results import canonical

_SUBJECTS = 500
_TOLERANCE = 1e-6


class Sample:
    """Every statement about the subjects with the least hashes: in a small store, all of them."""

    def __init__(self) -> None:
        self._kept = triples.of()

    def tap(self, chunks: Iterable[Triples]) -> Iterator[Triples]:
        hashed = pl.col("s").hash()
        for chunk in chunks:
            limit = hashed.unique().bottom_k(_SUBJECTS).max()
            self._kept = pl.concat([self._kept, chunk]).filter(hashed <= limit)
            yield chunk

    def verify(self, dataset: Dataset) -> None:
        query = sparql.load("evidence/about", subjects=" ".join(self._kept["s"].unique()))
        found = _by_value(dataset.rows(syntax.parse(query).select))
        sent = _by_value(self._kept).with_row_index()
        is_close = pl.col("number").is_close(pl.col("number_right"), rel_tol=_TOLERANCE)
        arrived = sent.join(found, on=["s", "p", "text"]).filter(is_close)
        for subject, property_ in sent.join(arrived, on="index", how="anti")["s", "p"].rows():
            raise StoreError(
                f"{dataset.endpoint.name} does not give {property_} of {subject} back as it was "
                "sent, so nothing was published."
            )


def _by_value(data: Triples) -> pl.DataFrame:
    """Stores respell XSD's values. Numbers and times are compared as such, the rest by presence."""
    term = canonical(pl.col("o"))
    datatype = term.str.extract(rf'"\^\^<{XSD.iri}(\w+)>$')
    is_number = datatype.str.contains("(?i)double|float|decimal|int|long|short|byte")
    seconds = pl.when(datatype == "dateTime").then(terms.time_of(term).dt.epoch("s"))
    text = pl.coalesce(terms.text_of(term) + "@" + terms.language_of(term).fill_null(""), term)
    return data.select(
        "s",
        "p",
        text=pl.when(datatype.is_null())
        .then(text)
        .otherwise(seconds.cast(pl.String))
        .fill_null(""),
        number=pl.when(is_number).then(terms.number_of(term)).fill_null(0),
    )
