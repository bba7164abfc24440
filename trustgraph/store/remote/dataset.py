"""Whole answers from some graphs of an endpoint, whatever its row cap.

The rows are counted first. An answer with fewer is fetched again in pages: by position, which
is cheap, and by key where the store does not keep its order from one request to the next.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

import polars as pl

from trustgraph.errors import StoreError
from trustgraph.rdf import sparql
from trustgraph.store.remote import results, syntax
from trustgraph.store.remote.endpoint import Endpoint
from trustgraph.store.remote.results import SPELT, canonical
from trustgraph.store.remote.syntax import Select

OWN = "urn:trustgraph:"
"""Starts the name of every graph that trustgraph writes."""

_NOTHING = (f"{OWN}nothing",)
_PAGE_ROWS = 500_000
_ATTEMPTS = 3
_FLOATING = r"#(double|float)>$"


class Dataset:
    """The merge of `graphs`. With None, it is the data set that the endpoint has by itself."""

    def __init__(
        self, endpoint: Endpoint, graphs: Sequence[str] | None, named: Sequence[str] = ()
    ) -> None:
        self.endpoint = endpoint
        self._parameters = (
            {"default-graph-uri": graphs or _NOTHING, "named-graph-uri": named or _NOTHING}
            if graphs is not None
            else {}
        )

    def ask(self, name: str, /, **values: str) -> pl.DataFrame:
        """The distinct rows of one of `queries/remote/`."""
        return self.rows(syntax.parse(sparql.load(f"remote/{name}", **values)).select)

    def first(self, name: str) -> dict[str, str]:
        """The values in the first row of one of `queries/remote/`; none if it has no row."""
        query = sparql.load(f"remote/{name}")
        for _ in range(_ATTEMPTS):
            row = self.endpoint.query(query, self._parameters, results.first_row)
            if row or not self.size(name):  # a timeout may look like an empty result
                return row
        raise self._incomplete()

    def size(self, name: str, /, **values: str) -> int:
        """How many rows one of `queries/remote/` has."""
        return self._count(syntax.parse(sparql.load(f"remote/{name}", **values)).select)

    def rows(self, select: Select, distinct: bool = True) -> pl.DataFrame:
        """Every row, or an error. A blank node has the same label in every answer."""
        if not select.variables:
            return pl.DataFrame()
        for _ in range(_ATTEMPTS):
            found = self._attempt(select, distinct)
            if found is not None:
                found = found.select(canonical(pl.all()))
                return found.unique(maintain_order=True) if distinct else found
        raise self._incomplete()

    def _incomplete(self) -> StoreError:
        return StoreError(
            f"{self.endpoint.name} does not send as many rows as it counts. Its data may be "
            "changing, or its time limit too short. Try again, or ask for fewer rows."
        )

    def _attempt(self, select: Select, distinct: bool) -> pl.DataFrame | None:
        count = self._count(select)
        if count == 0:
            return pl.DataFrame(schema=dict.fromkeys(select.variables, pl.String))
        spelt: set[str] = set()
        first = self._page(select, spelt, "" if count <= _PAGE_ROWS else f"LIMIT {_PAGE_ROWS}")
        if not 0 < len(first) < count:
            return first if len(first) == count else None

        cap, unique = len(first), replace(select, body=_around(select, "DISTINCT *"))
        different = self._count(unique)
        found = pl.concat(
            self._page(select, spelt, f"LIMIT {cap} OFFSET {start}")
            for start in range(0, count, cap)
        )
        if len(found) == count and found.n_unique() == different:
            return found
        if not distinct or select.is_ordered:
            return None
        found = pl.concat(self._pages_by_key(unique, spelt, cap)).unique()
        return found if len(found) == different else None

    def _pages_by_key(self, select: Select, spelt: set[str], cap: int) -> Iterator[pl.DataFrame]:
        # A hash sorts alike in every store, which text beyond ASCII does not.
        texts = ', " ", '.join(f'COALESCE(STR(?{name}), "")' for name in select.variables)
        key, last = f"MD5(CONCAT({texts}))", '""'
        projection = f"{_listed(select.variables)} ({key} AS ?page_key)"
        while True:
            body = _around(select, projection, f"FILTER ({key} >= {last})")
            keyed = Select(
                select.prologue,
                f"{body} ORDER BY ({key}) LIMIT {cap}",
                (*select.variables, "page_key"),
            )
            page = self._page(keyed, spelt)
            yield page.drop("page_key")
            before, last = last, str(page["page_key"].max())
            if len(page) < cap or last == before:
                return

    def _count(self, select: Select) -> int:
        query = select.prologue + _around(select, "(COUNT(*) AS ?row_count)")
        for _ in range(_ATTEMPTS):
            row = self.endpoint.query(query, self._parameters, results.first_row)
            if row.get("row_count", "").isdecimal():
                return int(row["row_count"])
        raise StoreError(f"{self.endpoint.name} gives no COUNT. Its time limit may be too short.")

    def _page(self, select: Select, spelt: set[str], window: str = "") -> pl.DataFrame:
        """One answer. `spelt` gathers the variables whose terms only STR gives exactly."""
        page = self._answer(select, spelt, window)
        inexact = {column.name for column in page if self._is_inexact(column)} - spelt
        if not inexact:
            return page
        spelt |= inexact
        return self._answer(select, spelt, window)

    def _answer(self, select: Select, spelt: set[str], window: str) -> pl.DataFrame:
        texts = {
            f"{name}{SPELT}": f'IF(isBlank(?{name}) || isNumeric(?{name}), STR(?{name}), "")'
            for name in sorted(spelt)
        }
        projection = _listed(select.variables) + "".join(
            f" ({text} AS ?{name})" for name, text in texts.items()
        )
        body = f"{_around(select, projection)} {window}" if window or spelt else select.body
        read = partial(results.read, variables=(*select.variables, *texts))
        return self.endpoint.query(select.prologue + body, self._parameters, read)

    def _is_inexact(self, column: pl.Series) -> bool:
        if self.endpoint.dialect.rounds_doubles and column.str.contains(_FLOATING).any():
            return True
        return column.str.starts_with("_:").any() and self._relabels

    @cached_property
    def _relabels(self) -> bool:
        """Whether the store numbers blank nodes anew in each answer, as SPARQL allows."""
        select = syntax.parse(sparql.load("remote/blank-nodes")).select
        for spelt in (set(), {"node"}):
            pair = self._answer(select, spelt, "LIMIT 2")
            again = self._answer(select, spelt, f"LIMIT 1 OFFSET {max(len(pair) - 1, 0)}")
            if pair.tail(1).equals(again):
                return bool(spelt)
        raise StoreError(
            f"{self.endpoint.name} names blank nodes differently in each answer, so their "
            "statements cannot be joined. Load the files with `trustgraph import`, which gives "
            "them IRIs, and choose graphs without blank nodes with --evidence-graph."
        )


def _listed(variables: Sequence[str]) -> str:
    return " ".join(f"?{name}" for name in variables)


def _around(select: Select, projection: str, condition: str = "") -> str:
    return f"SELECT {projection} WHERE {{ {{ {select.body}\n}} {condition} }}"
