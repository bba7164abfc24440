"""The pages that show scores."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from trustgraph.publishing.browsing.listings import Filters
from trustgraph.web.rendering import page, url
from trustgraph.web.site import AnySite, Bench

router = APIRouter(include_in_schema=False)
public = APIRouter(include_in_schema=False)


async def _filters(
    q: str = "",
    decision: str = "",
    reviewed: str = "",
    order: str = Filters.order,
    page: int = 1,
) -> Filters:
    is_reviewed = {"yes": True, "no": False}.get(reviewed)
    return Filters(q, decision, is_reviewed, order=order, page=page)


Chosen = Annotated[Filters, Depends(_filters)]


@public.get("/")
def welcome(request: Request, site: AnySite) -> Response:
    store = site.store
    return page(request, "welcome", settings=store.settings, run=store.last_run())


@router.get("/")
def overview(request: Request, site: Bench) -> Response:
    # Asked first: a run that ends meanwhile must not leave old figures that look final.
    is_scoring = site.scorer.is_busy or site.settler.is_busy
    return page(request, "overview", is_scoring=is_scoring, **site.store.overview())


@router.get("/annotations")
def annotations(request: Request, site: Bench, filters: Chosen) -> Response:
    found = site.store.search(filters) if site.store.last_run() else None
    return page(request, "annotations", found=found)


@router.get("/annotators")
def annotators(
    request: Request, site: Bench, filters: Chosen, least_first: bool = False
) -> Response:
    store = site.store
    rows = store.last_run() and store.list_annotators(filters.text, filters.page, least_first)
    return page(request, "annotators", listed=rows)


@router.get("/topics")
def topics(request: Request, site: Bench, filters: Chosen) -> Response:
    rows = site.store.last_run() and site.store.list_topics(filters.text, filters.page)
    return page(request, "topics", listed=rows)


@router.get("/annotation")
def annotation(request: Request, site: Bench, id: str) -> Response:
    explained = site.store.explain(id)
    if explained["kind"] == "annotator":
        return RedirectResponse(url("/annotator", name=id), 303)
    if explained["kind"] == "bodies":
        return page(request, "bodies", **explained)
    return page(request, "annotation", explained=explained, item=site.store.item(explained["id"]))


@router.get("/annotator")
def annotator(request: Request, site: Bench, name: str, filters: Chosen) -> Response:
    return page(request, "annotator", **site.store.annotator(name, filters))


@router.get("/artefact")
def artefact(request: Request, site: Bench, name: str, filters: Chosen) -> Response:
    return page(request, "artefact", **site.store.artefact(name, filters))


@router.get("/topic")
def topic(request: Request, site: Bench, name: str, filters: Chosen) -> Response:
    return page(request, "topic", **site.store.topic(name, filters))
