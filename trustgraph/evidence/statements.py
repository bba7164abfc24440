"""Statements by property: the one way in which evidence is read.

A scan per property is twice as fast as a star join, and pages well on a remote store.
"""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import polars as pl

from trustgraph.rdf import sparql, terms, triples
from trustgraph.rdf.minting import Minter
from trustgraph.rdf.namespaces import RDF
from trustgraph.rdf.triples import Triples
from trustgraph.store import Reader, Settings

_NO_PAIRS = triples.of().select("s", "o")


def lookup(key: terms.Column, pairs: pl.DataFrame) -> pl.Expr:
    """The object that `pairs` has for each subject in the column `key`."""
    if pairs.is_empty():
        return pl.lit(None, pl.String)
    return terms.column(key).replace_strict(pairs["s"], pairs["o"], default=None)


class Statements:
    """The statements in a store, or in triples that are about to enter one."""

    def __init__(self, source: Reader | Triples, minter: Minter | None = None) -> None:
        self._source = source
        self._scanned: dict[str, pl.DataFrame] = {}
        self.minter = minter or Settings().minter

    def pairs(self, *properties: str) -> pl.DataFrame:
        """Subject `s` and object `o` of the statements with any of these properties."""
        self.prefetch(properties)
        return pl.concat(self._scanned[property_] for property_ in properties)

    def single(self, *properties: str) -> pl.DataFrame:
        """As `pairs`, with one object a subject: the least of the first property that has any."""
        found = self.pairs(*properties)
        if found["s"].n_unique() == len(found):
            return found
        found = pl.concat(self._scanned[property_].sort("o") for property_ in properties)
        return found.unique("s", keep="first")

    def instances(self, *classes: str) -> pl.Series:
        if isinstance(self._source, pl.DataFrame):
            return self.pairs(RDF.type).filter(pl.col("o").is_in(classes))["s"].unique()
        queries = (sparql.load("evidence/instances", type=class_) for class_ in classes)
        return pl.concat(self._source.select(query)["s"] for query in queries).unique()

    def about(self, subjects: pl.Series) -> Triples:
        """Every statement about these subjects."""
        if subjects.is_empty():
            return triples.of()
        if isinstance(self._source, pl.DataFrame):
            return self._source.filter(pl.col("s").is_in(subjects.implode()))
        iris = subjects.filter(subjects.str.starts_with("<")).unique().sort()
        groups = (" ".join(iris[start : start + 500]) for start in range(0, len(iris), 500))
        queries = (sparql.load("evidence/about", subjects=group) for group in groups)
        return triples.concat(self._source.select(query) for query in queries)

    def everything(self) -> Triples:
        if isinstance(self._source, pl.DataFrame):
            return self._source
        return triples.concat(self._source.triples())

    def prefetch(self, properties: Iterable[str]) -> None:
        """Scan several properties side by side."""
        missing = [name for name in dict.fromkeys(properties) if name not in self._scanned]
        if isinstance(self._source, pl.DataFrame):
            self._scanned.update(zip(missing, map(self._scan, missing), strict=True))
        elif missing:
            with ThreadPoolExecutor(4) as pool:
                self._scanned.update(zip(missing, pool.map(self._scan, missing), strict=True))

    def forget(self) -> None:
        """Free what has been scanned."""
        self._scanned.clear()

    @cached_property
    def _present(self) -> frozenset[str]:
        return frozenset(self.everything()["p"].unique())

    def _scan(self, property_: str) -> pl.DataFrame:
        if isinstance(self._source, pl.DataFrame):
            if property_ not in self._present:
                return _NO_PAIRS
            return self._source.select("s", "o").filter(self._source["p"] == property_).unique()
        return self._source.select(sparql.load("evidence/pairs", property=property_))
