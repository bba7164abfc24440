"""Setting a store up, scoring it, and scoring a frame without one."""

from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import polars as pl

from trustgraph.api.base import StoreOperations
from trustgraph.errors import InputError
from trustgraph.evidence import apply_rules
from trustgraph.publishing import runs
from trustgraph.publishing.status import count_evidence
from trustgraph.scoring.options import Options
from trustgraph.scoring.run import judge
from trustgraph.scoring.scores import MEASURES, SCORE_TABLE, Summary
from trustgraph.store import Settings

if TYPE_CHECKING:
    import pandas as pd


def score(
    frame: "pl.DataFrame | pd.DataFrame",
    method: str = "fused",
    precision: float = 0.9,
    **options: Any,
) -> pl.DataFrame:
    """The score table for an annotation table, row for row. No store is involved.

    >>> tags = pl.DataFrame({"annotator": ["ann"], "target": ["p1"], "tag": ["bird"]})
    >>> score(tags)["decision"].to_list()
    ['review']
    """
    from trustgraph.ingest.frames import raw_evidence

    chosen = Options(method=method, precision=precision, **options)
    raw, rows = raw_evidence(frame)
    if raw.annotations.is_empty():
        raise InputError("The frame has no annotations to score.")
    judged = judge(apply_rules(raw), chosen).annotations.select("id", *MEASURES, "decision")
    return rows.join(judged, on="id", how="left", maintain_order="left").select(SCORE_TABLE)


class Scoring(StoreOperations):
    def init(
        self,
        base_iri: str | None = None,
        institution: str | None = None,
        licence: str | None = None,
    ) -> Settings:
        """Create the store or change its settings. Any write creates it with the defaults."""
        given = {"base_iri": base_iri, "institution": institution, "licence": licence}
        before = self._store.settings
        settings = replace(before, **{name: value for name, value in given.items() if value})
        with self._store.locked():
            if settings.base_iri != before.base_iri and self._store.entries():
                raise InputError(
                    f"The store already has IRIs under {before.base_iri}. "
                    "To use another base IRI, import your files into a new store."
                )
            self._store.configure(settings)
        return settings

    def status(self) -> dict[str, Any]:
        """Counts of the evidence as it is now, and of the last run. All 0 without a store."""
        with self._store.reading() as reader:
            record = runs.last_run(reader, self._store) or {}
        return asdict(count_evidence(self._store)) | {
            "scored": record.get("scored", 0),
            "method": record.get("method"),
            "scored_at": record.get("time"),
        }

    def score(self, method: str = "fused", precision: float = 0.9, **options: Any) -> Summary:
        """Compute, validate and replace the scores. `options` are the fields of `Options`."""
        chosen = Options(method=method, precision=precision, **options)
        self._last_scores = runs.score_store(self._existing, chosen)
        return self._last_scores.summary
