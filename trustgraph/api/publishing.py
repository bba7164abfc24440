"""Getting scores from one store into another."""

import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from trustgraph.api.base import StoreOperations
from trustgraph.publishing import copying, exports, files, runs
from trustgraph.scoring.options import Options
from trustgraph.scoring.scores import Summary
from trustgraph.store import Connection, open_store
from trustgraph.store.remote.address import Address, is_url

if TYPE_CHECKING:
    from trustgraph.publishing.publish import Publication


class Publishing(StoreOperations):
    def publish(
        self,
        url: str,
        include_personal: bool = False,
        replace: bool = False,
        connection: Connection | None = None,
    ) -> "Publication":
        """Put the public view into named graphs at a SPARQL endpoint, in place of the last one.

        `replace` allows that the last one under this base IRI came from another store.
        """
        from trustgraph.publishing.publish import publish

        target = Address.of(url, connection)
        return publish(self._existing, self.location, target, include_personal, replace)

    def score_into(
        self, destination: str | os.PathLike[str], include_personal: bool = False, **options: Any
    ) -> Summary:
        """Score without writing here: into another store, or into a file as `export` writes it."""
        chosen, path = Options(**options), Path(destination)
        if is_url(destination) or path.is_dir() or not files.extension(path):
            copy = open_store(destination)
            copying.copy_evidence(self._existing, self.location, copy)
            return runs.score_store(copy, chosen).summary
        is_table = exports.needs_scores(path, only_accepted=False)
        with tempfile.TemporaryDirectory() as folder:
            copy = open_store(folder)
            copying.copy_evidence(self._existing, self.location, copy)
            Path(folder, "pseudonym.key").write_text(self._store.key.hex())
            scores = runs.score_store(copy, chosen)
            exports.export(copy, path, scores if is_table else None, False, include_personal)
        return scores.summary
