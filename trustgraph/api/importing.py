"""Files in, and out again."""

from collections.abc import Mapping
from dataclasses import astuple, fields

import polars as pl

from trustgraph.api.base import StoreOperations
from trustgraph.ingest import Erasure, ImportReport, Options, erasing, importing
from trustgraph.ingest.options import Values
from trustgraph.ingest.sources import Location
from trustgraph.publishing import inbox, tokens
from trustgraph.rdf.terms import TIME
from trustgraph.store import Entry


class Importing(StoreOperations):
    def import_files(
        self,
        *paths: Location,
        columns: Mapping[str, str] | None = None,
        accept: Values = (),
        reject: Values = (),
        ignore: Values = (),
        kind: str | None = None,
        dates: str | None = None,
        replace: bool = False,
        dry_run: bool = False,
    ) -> ImportReport:
        """Add tables, RDF and annotation tools' JSON, all or nothing. `-` is standard input.

        `columns` gives the header for a role, as in `{"tag": "Label"}`, or "" for none. `accept`,
        `reject` and `ignore` say what verdict values mean. With `replace`, a file takes the place
        of its earlier imports, and its ids that of the same ids with other content.
        """
        options = Options(columns or {}, accept, reject, ignore, kind, dates)
        return importing.import_files(self._store, paths, options, replace, dry_run)

    def imports(self) -> pl.DataFrame:
        """What can be withdrawn, oldest first: files, and reviews and links made in the store."""
        types = (pl.String(), pl.String(), pl.String(), TIME, pl.Int64())
        schema = dict(zip((field.name for field in fields(Entry)), types, strict=True))
        return pl.DataFrame(list(map(astuple, self._existing.entries())), schema, orient="row")

    def withdraw(self, *imports: Location) -> list[Entry]:
        """Take imports back, by id or by file. The scores go too, since they rest on them."""
        return importing.withdraw(self._existing, imports)

    def erase(self, person: str, dry_run: bool = False) -> Erasure:
        """Remove a person, all that they made, and the scores, leaving no trace in the store."""
        store = self._existing
        with store.locked():
            inbox.settle(store)
            erased = erasing.erase(store, person, dry_run)
            if not dry_run:
                tokens.revoke(store, person)
                erasing.check_erased(store, person)
        return erased
