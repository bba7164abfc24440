"""The JSON API: read scores, and post Web Annotations and reviews."""

import io
import json
import uuid
from typing import Annotated, Any, Literal

import polars as pl
from fastapi import APIRouter, Body, Depends, Query, Request, Response
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field

from trustgraph.errors import InputError, NotFoundError
from trustgraph.publishing.browsing.listings import DECISIONS, ORDERS, Filters
from trustgraph.publishing.reviews import Review
from trustgraph.web import limits, tasks
from trustgraph.web.access import Reviewer, managers_only
from trustgraph.web.managing import import_streams
from trustgraph.web.rendering import page
from trustgraph.web.site import AnySite, Bench

reading = APIRouter(prefix="/api")
# The guard checks the token. This only says so in the OpenAPI description.
writing = APIRouter(prefix="/api", dependencies=[Depends(HTTPBearer(auto_error=False))])


class Opinion(BaseModel):
    belief: float
    disbelief: float
    uncertainty: float
    trust: float
    decision: Literal["accept", "review", "reject"]


class Score(Opinion):
    id: str
    annotator: str | None
    target: str
    tag: str


class ScorePage(BaseModel):
    total: int
    page: int
    pages: int
    scores: list[Score]


class Verdict(BaseModel):
    annotation: str = Field(min_length=1, description="The annotation's id or IRI.")
    verdict: str = Field(
        min_length=1, description="accept, reject, unsure, retract, or one of another scheme."
    )


class Recorded(BaseModel):
    reviewer: str
    recorded: int


class Added(BaseModel):
    ids: list[str]


@reading.get("", include_in_schema=False)
def reference(request: Request) -> Response:
    return page(request, "api", paths=request.app.openapi()["paths"])


@reading.get("/score")
async def score(site: AnySite, id: str) -> Score:
    """The opinion and the decision on one annotation, by its id or IRI."""
    rows = await site.ask(tasks.named_query, "annotation", None, {"annotation": id})
    if rows.is_empty():
        raise NotFoundError(f"The last run scored no annotation {id!r}.")
    named = rows.with_columns(id="annotation", target="artefact", tag=pl.col("tag").cast(pl.String))
    return Score(**named.row(0, named=True))


@reading.get("/queries/{name}")
async def named_query(
    request: Request,
    site: AnySite,
    name: str,
    limit: Annotated[int | None, Query(ge=1, lt=2**31)] = None,
) -> list[dict[str, Any]]:
    """The rows of a named query, such as `trusted-tags`. Give its parameters in the address."""
    values = {key: value for key, value in request.query_params.items() if key != "limit"}
    return (await site.ask(tasks.named_query, name, limit, values)).to_dicts()


@writing.get("/scores")
def scores(
    site: Bench,
    q: str = "",
    decision: Annotated[str, Query(description=", ".join(DECISIONS))] = "",
    annotator: str | None = None,
    target: str | None = None,
    order: Annotated[str, Query(description=", ".join(ORDERS))] = Filters.order,
    page: Annotated[int, Query(ge=1)] = 1,
) -> ScorePage:
    """Search the last run's scores, a page at a time."""
    filters = Filters(q, decision, annotator=annotator, target=target, order=order, page=page)
    found = site.store.search(filters).page
    rows = [Score(**row) for row in found.rows.to_dicts()] if page <= found.last else []
    return ScorePage(total=found.total, page=page, pages=found.last, scores=rows)


@writing.get("/explanation")
def explanation(site: Bench, id: str) -> dict[str, Any]:
    """Why an annotation or an annotator has its score."""
    return site.store.explain(id)


@writing.get("/queue")
def queue(
    site: Bench, reviewer: Reviewer, limit: Annotated[int, Query(ge=1, le=1000)] = 20
) -> list[dict[str, Any]]:
    """What the token's owner should review next."""
    return site.store.queue(limit, reviewer).to_dicts()


@writing.post("/reviews", status_code=201)
def post_reviews(
    site: Bench,
    reviewer: Reviewer,
    given: Annotated[Verdict | list[Verdict], Body()],
) -> Recorded:
    """Record one verdict or a list, all or none, by the token's owner. On disk when answered."""
    verdicts = given if isinstance(given, list) else [given]
    if not 0 < len(verdicts) <= limits.REVIEWS_AT_ONCE:
        raise InputError(f"Post from 1 to {limits.REVIEWS_AT_ONCE} verdicts at a time.")
    site.post(*(Review(one.annotation, one.verdict, reviewer) for one in verdicts))
    return Recorded(reviewer=reviewer, recorded=len(verdicts))


@writing.post("/annotations", status_code=201, dependencies=[managers_only])
def post_annotations(
    site: Bench, given: Annotated[dict[str, Any] | list[dict[str, Any]], Body()]
) -> Added:
    """Import a Web Annotation, a list or a page of them. One without an id is given one.

    They are scored in the background. This takes a manager's token.
    """
    base = site.store.settings.base_iri
    listed = given if isinstance(given, list) else given.get("items", [given])
    if not isinstance(listed, list):
        raise InputError("The items of a page must be a list.")
    annotations = [one for one in listed if isinstance(one, dict) and "target" in one]
    if not annotations:
        raise InputError("That holds no Web Annotation: nothing in it has a `target`.")
    for one in annotations:
        if "@id" not in one:
            one.setdefault("id", f"{base}annotation/{uuid.uuid4()}")
    import_streams(site, [("posted.jsonld", io.BytesIO(json.dumps(given).encode()))])
    site.scorer.ask_soon()
    return Added(ids=[str(one.get("id") or one.get("@id")) for one in annotations])
