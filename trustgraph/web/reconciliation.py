"""The Reconciliation Service API, version 0.2, over the linker."""

from collections import defaultdict
from typing import Annotated, Any

from fastapi import APIRouter, Form
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from trustgraph.errors import InputError
from trustgraph.rdf.namespaces import SKOS
from trustgraph.web import limits, tasks
from trustgraph.web.site import AnySite

_TYPES = {
    kind: {"id": kind, "name": kind.capitalize()}
    for kind in ("concept", "place", "person", "organisation", "period")
}

router = APIRouter()


class _Query(BaseModel):
    query: str = Field("", max_length=1000)
    type: str | list[str] | None = None
    limit: int = Field(5, ge=1, le=100)

    @property
    def kind(self) -> str | None:
        kinds = self.type if isinstance(self.type, list) else [self.type]
        return kinds[0] if len(kinds) == 1 and kinds[0] in _TYPES else None


_BATCH = TypeAdapter(dict[str, _Query])


@router.get("/reconcile")
async def manifest(site: AnySite, queries: str = "") -> dict[str, Any]:
    """The service manifest that OpenRefine asks for or, with `queries`, their candidates."""
    if queries:
        return await reconcile(site, queries)
    settings = site.store.settings
    return {
        "versions": ["0.2"],
        "name": f"trustgraph at {settings.institution}",
        "identifierSpace": settings.base_iri,
        "schemaSpace": SKOS.iri,
        "defaultTypes": list(_TYPES.values()),
        "view": {"url": "{{id}}"},
        "batchSize": limits.RECONCILED_AT_ONCE,
    }


@router.post("/reconcile")
async def reconcile(site: AnySite, queries: Annotated[str, Form()]) -> dict[str, Any]:
    """The linker's candidates for a batch of texts, best first."""
    try:
        batch = _BATCH.validate_json(queries)
    except ValidationError as error:
        raise InputError(f"That is no batch of queries: {error.errors()[0]['msg']}.") from error
    if len(batch) > limits.RECONCILED_AT_ONCE:
        raise InputError(f"Send at most {limits.RECONCILED_AT_ONCE} queries at a time.")
    alike = defaultdict(list)
    for key, query in batch.items():
        alike[query.kind, query.limit].append(key)
    results: dict[str, Any] = {key: {"result": []} for key in batch}
    for (kind, limit), keys in alike.items():
        texts = [batch[key].query for key in keys]
        found = await site.ask(tasks.candidates, texts, {"limit": limit, "kind": kind})
        for row in found.iter_rows(named=True):
            results[keys[row["query"]]]["result"].append(_candidate(row))
    return results


def _candidate(row: dict[str, Any]) -> dict[str, Any]:
    return {
        "id": row["entity"],
        "name": row["label"],
        "description": row["description"] or "",
        "type": [_TYPES[row["kind"]]] if row["kind"] in _TYPES else [],
        "score": round(100 * row["score"], 2),
        "match": row["chosen"],
    }
